/* Max and average pooling: their checks and shapes. */
#include "config.h"

#include "array/shape.h"
#include "ops/nn/common.h"
#include "ops/nn/window.h"

#include <inttypes.h>
#include <string.h>

/* Bounds each field and a window's elements, so that no arithmetic on them overflows. */
#define LARGEST_FIELD INT32_MAX

static gpa_status check_field(const char *operation, const char *name, int ndim,
                              const int64_t *values, int least)
{
    for (int i = 0; i < ndim; i++)
        if (values[i] < least || values[i] > LARGEST_FIELD)
            return gpi_fail(GPA_ERROR_VALUE, "%s: the window's %s must be from %d to %d, not %s",
                            operation, name, least, LARGEST_FIELD,
                            gpi_format_shape(ndim, values).text);
    return GPA_OK;
}

static gpa_status check_fields(const char *operation, const gpa_pool_window *w)
{
    int64_t elements = 1;

    if (!w)
        return gpi_fail(GPA_ERROR_VALUE, "%s: there is no window", operation);
    if (w->ndim < 1 || w->ndim > GPA_POOL_MAX_AXES)
        return gpi_fail(GPA_ERROR_VALUE, "%s: a window has 1 to %d axes, not %d", operation,
                        GPA_POOL_MAX_AXES, w->ndim);
    if (gpi_check_flags(operation, w->flags, GPA_POOL_CEIL | GPA_POOL_EXCLUDE_PADDING) ||
        check_field(operation, "size", w->ndim, w->size, 1) ||
        check_field(operation, "stride", w->ndim, w->stride, 0) ||
        check_field(operation, "padding", w->ndim, w->padding, 0) ||
        check_field(operation, "dilation", w->ndim, w->dilation, 0))
        return gpa_error_status();
    for (int i = 0; i < w->ndim; i++)
        if ((elements *= w->size[i]) > LARGEST_FIELD)
            return gpi_fail(GPA_ERROR_VALUE, "%s: a window of %s has more than %d elements",
                            operation, gpi_format_shape(w->ndim, w->size).text, LARGEST_FIELD);
    return GPA_OK;
}

/* How many windows fit along the axis. */
static int64_t count_windows(const window_numbers *axis, bool overhang)
{
    int64_t room = axis->before + 2 * axis->padding - gpi_window_span(axis);

    room += overhang ? axis->stride - 1 : 0;
    if (room < 0 || axis->before == 0)
        return 0;
    int64_t last = room / axis->stride;
    return overhang && last * axis->stride >= axis->before + axis->padding ? last : last + 1;
}

/* Checks the window against the shape before pooling, and describes it as that of an average. */
static gpa_status describe(const char *operation, int ndim, const int64_t *shape,
                           const gpa_pool_window *w, gpi_window *window)
{
    int64_t spans[GPA_POOL_MAX_AXES];
    bool padded_too_far = false, fits, even = true;

    if (check_fields(operation, w) || gpi_check_shape(operation, GPA_FLOAT16, ndim, shape))
        return gpa_error_status();
    *window = (gpi_window){.first = ndim - w->ndim, .count = w->ndim, .divisor = 1};
    fits = window->first >= 0;
    for (int i = 0; i < w->ndim; i++) {
        window_numbers *axis = &window->axes[i];
        *axis = (window_numbers){.before = window->first >= 0 ? shape[window->first + i] : 0,
                                 .size = w->size[i],
                                 .stride = w->stride[i] ? w->stride[i] : w->size[i],
                                 .padding = w->padding[i],
                                 .dilation = w->dilation[i] ? w->dilation[i] : 1,
                                 .margin = w->flags & GPA_POOL_EXCLUDE_PADDING ? 0 : w->padding[i]};
        spans[i] = gpi_window_span(axis);
        axis->after = count_windows(axis, w->flags & GPA_POOL_CEIL);
        padded_too_far |= axis->padding > spans[i] / 2;
        fits &= axis->after > 0;
        even &= axis->margin == axis->padding && axis->after == count_windows(axis, false);
        window->divisor *= axis->size;
    }
    if (padded_too_far)
        return gpi_fail(GPA_ERROR_VALUE,
                        "%s: padding %s is more than half of a window that spans %s", operation,
                        gpi_format_shape(w->ndim, w->padding).text,
                        gpi_format_shape(w->ndim, spans).text);
    if (!fits)
        return gpi_fail(
            GPA_ERROR_SHAPE, "%s: a window that spans %s does not fit in shape %s with padding %s",
            operation, gpi_format_shape(w->ndim, spans).text, gpi_format_shape(ndim, shape).text,
            gpi_format_shape(w->ndim, w->padding).text);
    window->kind = even || w->divisor ? WINDOW_SUM : WINDOW_MEAN;
    window->divisor = w->divisor ? w->divisor : window->divisor;
    return GPA_OK;
}

static void set_pooled_shape(const gpi_window *window, const int64_t *shape, int64_t *pooled)
{
    for (int axis = 0; axis < window->first + window->count; axis++)
        pooled[axis] =
            axis < window->first ? shape[axis] : window->axes[axis - window->first].after;
}

gpa_status gpa_pool_shape(int ndim, const int64_t *shape, const gpa_pool_window *w, int64_t *pooled)
{
    gpi_window window;

    if (describe("pool_shape", ndim, shape, w, &window))
        return gpa_error_status();
    if (!pooled)
        return gpi_fail(GPA_ERROR_VALUE, "pool_shape: there is nowhere to put the shape");
    set_pooled_shape(&window, shape, pooled);
    return GPA_OK;
}

static gpa_status describe_forward(const char *operation, const gpa_array *x,
                                   const gpa_pool_window *w, gpi_window *window)
{
    gpa_status status = gpi_check_floats(operation, x, 0);
    return status == GPA_OK ? describe(operation, x->ndim, x->shape, w, window) : status;
}

static gpa_status describe_backward(const char *operation, const gpa_array *grad, int ndim,
                                    const int64_t *shape, const gpa_pool_window *w,
                                    gpi_window *window)
{
    int64_t pooled[GPA_MAX_DIMS];

    if (gpi_check_floats(operation, grad, 0) ||
        gpi_check_shape(operation, grad->dtype, ndim, shape) ||
        describe(operation, ndim, shape, w, window))
        return gpa_error_status();
    set_pooled_shape(window, shape, pooled);
    if (grad->ndim != ndim || memcmp(grad->shape, pooled, (size_t)ndim * sizeof *pooled) != 0)
        return gpi_fail(GPA_ERROR_SHAPE, "%s: shape %s pools to %s, but the gradient has shape %s",
                        operation, gpi_format_shape(ndim, shape).text,
                        gpi_format_shape(ndim, pooled).text,
                        gpi_format_shape(grad->ndim, grad->shape).text);
    window->backward = true;
    return GPA_OK;
}

gpa_array *gpa_max_pool(gpa_array *x, const gpa_pool_window *w, gpa_array **choices)
{
    gpa_array *made = NULL;
    gpi_window window;

    if (describe_forward("max_pool", x, w, &window))
        return NULL;
    window.kind = WINDOW_MAX;
    gpi_composite_begin();
    gpa_array *result = gpi_apply_window(&window, x, x->dtype, choices ? &made : NULL);
    return gpi_composite_pair(result, made, choices);
}

gpa_array *gpa_max_pool_backward(gpa_array *grad, gpa_array *choices, int ndim,
                                 const int64_t *shape, const gpa_pool_window *w)
{
    const char *operation = "max_pool_backward";
    gpi_window window;

    if (describe_backward(operation, grad, ndim, shape, w, &window) ||
        gpi_check_partner(operation, "choices", choices, grad, gpi_choice_dtype(&window),
                          grad->ndim, grad->shape))
        return NULL;
    window.kind = WINDOW_MAX;
    gpi_composite_begin();
    return gpi_composite_result(gpi_apply_window(&window, grad, grad->dtype, &choices));
}

gpa_array *gpa_avg_pool(gpa_array *x, const gpa_pool_window *w)
{
    gpi_window window;

    if (describe_forward("avg_pool", x, w, &window))
        return NULL;
    gpi_composite_begin();
    return gpi_composite_result(gpi_apply_window(&window, x, x->dtype, NULL));
}

gpa_array *gpa_avg_pool_backward(gpa_array *grad, int ndim, const int64_t *shape,
                                 const gpa_pool_window *w)
{
    gpi_window window;

    if (describe_backward("avg_pool_backward", grad, ndim, shape, w, &window))
        return NULL;
    gpi_composite_begin();
    return gpi_composite_result(gpi_apply_window(&window, grad, grad->dtype, NULL));
}
