/* Rescaling: its checks, and where each method takes its samples. */
#include "config.h"

#include "array/shape.h"
#include "array/view.h"
#include "core/arith.h"
#include "ops/nn/common.h"
#include "ops/nn/window.h"

#include <float.h>

static const struct {
    int kind;
    bool centred; /* An element stands at its centre, not at its leading edge. */
} methods[] = {
    [GPA_RESCALE_NEAREST] = {WINDOW_NEAREST, false},
    [GPA_RESCALE_NEAREST_EXACT] = {WINDOW_NEAREST, true},
    [GPA_RESCALE_LINEAR] = {WINDOW_LINEAR, true},
    [GPA_RESCALE_LINEAR_CORNERS] = {WINDOW_LINEAR, false},
    [GPA_RESCALE_PERFORATED] = {WINDOW_PERFORATED, false},
};

static gpa_status check_rescale(const char *operation, const gpa_array *x, int count,
                                const int64_t *lengths, const double *factors,
                                gpa_rescale_method method)
{
    gpi_geometry geometry;

    if (gpi_check_array(operation, x))
        return gpa_error_status();
    if (count < 1 || count > WINDOW_AXES || !lengths)
        return gpi_fail(GPA_ERROR_VALUE, "%s: needs 1 to %d lengths, not %d", operation,
                        WINDOW_AXES, lengths ? count : 0);
    if ((unsigned)method >= (unsigned)GPI_COUNT(methods))
        return gpi_fail(GPA_ERROR_VALUE, "%s: %d is not a method", operation, (int)method);
    if (gpi_check_floats(operation, x, count))
        return gpa_error_status();
    gpi_geometry_of(&geometry, x);
    for (int i = 0, axis = x->ndim - count; i < count; i++, axis++) {
        if (lengths[i] < 1 || x->shape[axis] < 1)
            return gpi_fail(GPA_ERROR_SHAPE, "%s: cannot give shape %s the last lengths %s",
                            operation, gpi_format_shape(x->ndim, x->shape).text,
                            gpi_format_shape(count, lengths).text);
        if (factors && !(factors[i] >= FLT_MIN && factors[i] <= FLT_MAX))
            return gpi_fail(GPA_ERROR_VALUE, "%s: a factor must be positive and finite, not %g",
                            operation, factors[i]);
        geometry.shape[axis] = lengths[i];
    }
    return gpi_check_shape(operation, x->dtype, geometry.ndim, geometry.shape);
}

/* The old elements that one new element spans. */
static double scale_of(const window_numbers *axis, const double *factor, gpa_rescale_method method)
{
    if (method == GPA_RESCALE_LINEAR_CORNERS)
        return axis->after > 1 ? (double)(axis->before - 1) / (double)(axis->after - 1) : 0;
    if (method != GPA_RESCALE_NEAREST_EXACT && axis->after == axis->before)
        return 1;
    return factor ? 1 / *factor : (double)axis->before / (double)axis->after;
}

static gpa_array *rescale(const char *operation, bool backward, gpa_array *x, int count,
                          const int64_t *lengths, const double *factors, gpa_rescale_method method)
{
    if (check_rescale(operation, x, count, lengths, factors, method))
        return NULL;
    gpi_window window = {.kind = methods[method].kind,
                         .backward = backward,
                         .first = x->ndim - count,
                         .count = count};

    for (int i = 0; i < count; i++) {
        window_numbers *axis = &window.axes[i];
        *axis = (window_numbers){.before = backward ? lengths[i] : x->shape[window.first + i],
                                 .after = backward ? x->shape[window.first + i] : lengths[i],
                                 .size = window.kind == WINDOW_LINEAR ? 2 : 1,
                                 .stride = 1,
                                 .dilation = 1,
                                 .centre = methods[method].centred ? 0.5f : 0};
        axis->scale_f64 = scale_of(axis, factors ? &factors[i] : NULL, method);
        axis->scale_f32 = (float)axis->scale_f64;
    }
    gpi_composite_begin();
    return gpi_composite_result(gpi_apply_window(&window, x, x->dtype, NULL));
}

gpa_array *gpa_rescale(gpa_array *x, int count, const int64_t *lengths, const double *factors,
                       gpa_rescale_method method)
{
    return rescale("rescale", false, x, count, lengths, factors, method);
}

gpa_array *gpa_rescale_backward(gpa_array *grad, int count, const int64_t *lengths,
                                const double *factors, gpa_rescale_method method)
{
    return rescale("rescale_backward", true, grad, count, lengths, factors, method);
}
