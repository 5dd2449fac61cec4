#include "config.h"

#include "ops/nn/window.h"

#include "array/create.h"
#include "array/defer.h"
#include "array/shape.h"
#include "core/arith.h"
#include "core/context.h"
#include "ops/elementwise.h"

gpa_dtype gpi_choice_dtype(const gpi_window *window)
{
    int64_t elements = 1;

    for (int i = 0; i < window->count; i++)
        elements *= window->axes[i].size;
    return elements <= UINT8_MAX + 1 ? GPA_UINT8 : GPA_INT32;
}

static bool slides_along(const gpi_window *window, int axis)
{
    return axis >= window->first && axis < window->first + window->count;
}

/* The order nearest to that of `x` in which the window's axes lie together. Returns the number of
 * elements in the axes that are faster than they. */
static int64_t choose_order(const gpi_window *window, const gpa_array *x, int *order)
{
    int natural[GPA_MAX_DIMS], faster[GPA_MAX_DIMS], placed = 0, nfaster = 0;
    int64_t least = 0, inner = 1;

    for (int axis = 0; axis < x->ndim; axis++)
        if (slides_along(window, axis) && x->shape[axis] > 1 && x->strides[axis] != 0)
            least = gpi_min(least ? least : INT64_MAX, gpi_abs(x->strides[axis]));
    gpi_memory_order(x->ndim, x->shape, 1, (const int64_t *[]){x->strides}, natural);
    for (int i = 0; i < x->ndim; i++) {
        int axis = natural[i];
        if (slides_along(window, axis))
            continue;
        if (x->shape[axis] > 1 && x->strides[axis] != 0 && gpi_abs(x->strides[axis]) < least)
            faster[nfaster++] = axis;
        else
            order[placed++] = axis;
    }
    for (int i = 0; i < window->count; i++)
        order[placed++] = window->first + i;
    for (int i = 0; i < nfaster; i++) {
        order[placed++] = faster[i];
        inner *= x->shape[faster[i]];
    }
    return inner;
}

static gpa_array *dense(gpa_array *x, gpa_dtype dtype, const int *order)
{
    gpi_geometry geometry;

    if (x->dtype == dtype && gpi_is_dense(x->ndim, x->shape, x->strides, order, 1))
        return gpa_retain(x);
    gpi_dense_geometry(&geometry, x->ndim, x->shape, order);
    return gpi_lay_out(gpi_context_of(x), x, dtype, &geometry);
}

static gpa_array *allocate_result(const gpi_window *window, const gpa_array *source,
                                  gpa_dtype dtype, const int *order)
{
    int64_t shape[GPA_MAX_DIMS];
    gpi_geometry geometry;

    for (int axis = 0; axis < source->ndim; axis++)
        shape[axis] = source->shape[axis];
    for (int i = 0; i < window->count; i++)
        shape[window->first + i] =
            window->backward ? window->axes[i].before : window->axes[i].after;
    gpi_dense_geometry(&geometry, source->ndim, shape, order);
    return gpi_allocate(gpi_context_of(source), dtype, &geometry);
}

static gpa_status run(const gpi_window *window, int64_t inner, gpa_array *source,
                      gpa_array *choices, gpa_array *result)
{
    static const window_numbers unused = {1, 1, 1, 1, 0, 1, .scale_f32 = 1, .scale_f64 = 1};
    gpi_window_pass pass = {
        .window = window,
        .arguments = {.inner = inner,
                      .source_offset = source->offset,
                      .choices_offset = choices ? choices->offset : 0,
                      .divisor = window->divisor},
        .count = choices ? 3 : 2,
        .nread = choices && window->backward ? 2 : 1,
        .arrays = {source, choices ? choices : result, result},
    };

    for (int i = 0, spare = WINDOW_AXES - window->count; i < WINDOW_AXES; i++)
        pass.arguments.axes[i] = i < spare ? unused : window->axes[i - spare];
    return gpi_on_host(gpi_context_of(source)) ? gpi_window_on_host(&pass)
                                               : gpi_window_on_device(&pass);
}

gpa_array *gpi_apply_window(const gpi_window *window, gpa_array *source, gpa_dtype dtype,
                            gpa_array **choices)
{
    bool on_host = gpi_on_host(gpi_context_of(source)), reads = choices && window->backward;
    gpa_dtype wide = gpi_dtypes[dtype].computed;
    int order[GPA_MAX_DIMS];
    int64_t inner = choose_order(window, reads ? *choices : source, order);

    gpa_auto gpa_array *from = dense(source, on_host ? wide : source->dtype, order);
    /* Computing it first lets go of its own operands before the result takes memory. */
    if (gpa_evaluate(1, &from) != GPA_OK)
        return NULL;
    gpa_auto gpa_array *result = allocate_result(window, source, on_host ? wide : dtype, order);
    gpa_auto gpa_array *places =
        !choices ? NULL
        : reads  ? dense(*choices, (*choices)->dtype, order)
                 : allocate_result(window, source, gpi_choice_dtype(window), order);
    if (!result || (choices && !places) ||
        (result->size > 0 && run(window, inner, from, places, result) != GPA_OK))
        return NULL;
    if (choices && !reads)
        *choices = gpa_retain(places);
    return gpi_consume_cast(gpa_retain(result), dtype);
}
