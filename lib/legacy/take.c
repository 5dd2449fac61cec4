/* GpuArray_take1, which keeps GA_VALUE_ERROR for an index that is out of range. */
#include "config.h"

#include "array.h"

#include <inttypes.h>

static const char operation[] = "GpuArray_take1";

static int check_shapes(const GpuArray *a, const GpuArray *v, const GpuArray *i)
{
    if (gpi_ga_check_target(operation, a, GA_INVALID_ERROR) || gpi_ga_check_array(operation, v) ||
        gpi_ga_check_array(operation, i))
        return GA_INVALID_ERROR;
    if (a->nd == 0 || a->nd != v->nd || i->nd != 1)
        return gpi_ga_fail(
            a->data->ctx, GA_INVALID_ERROR,
            "%s: the target, the source and the indices have %u, %u and %u dimensions", operation,
            a->nd, v->nd, i->nd);
    for (unsigned axis = 0; axis < a->nd; axis++) {
        size_t wanted = (axis == 0 ? i : v)->dimensions[axis];
        if (a->dimensions[axis] != wanted)
            return gpi_ga_fail(a->data->ctx, GA_INVALID_ERROR,
                               "%s: axis %u of the target has length %zu, not %zu", operation, axis,
                               a->dimensions[axis], wanted);
    }
    return GA_NO_ERROR;
}

static int relay(gpucontext *ctx)
{
    int err = gpi_ga_relay(ctx, operation);
    return err == GA_VALUE_ERROR ? GA_INVALID_ERROR : err;
}

/* The gpa_ API would report a bad index at some later read, where old callers expect no error. */
static int check_range(gpucontext *ctx, gpa_array *indices, int64_t length)
{
    gpa_auto gpa_array *least = gpa_min(indices, GPA_ALL_AXES, 0),
                       *most = gpa_max(indices, GPA_ALL_AXES, 0);
    int64_t low, high;

    if (gpa_evaluate(GPA_ARRAYS(least, most)) || gpa_item_int(least, &low) ||
        gpa_item_int(most, &high))
        return relay(ctx);
    if (low >= -length && high < length)
        return GA_NO_ERROR;
    return gpi_ga_fail(ctx, GA_VALUE_ERROR,
                       "%s: index %" PRId64 " is out of bounds for an axis of length %" PRId64,
                       operation, high < length ? low : high, length);
}

static int take(gpucontext *ctx, gpa_array *to, gpa_array *from, gpa_array *given, bool checked)
{
    int64_t length = gpa_dim(from, 0);
    gpa_auto gpa_array *indices = gpa_astype(given, GPA_INT64);

    if (checked || length == 0) {
        int err = check_range(ctx, indices, length);
        if (err != GA_NO_ERROR)
            return err;
    } else {
        gpa_auto gpa_array *low = gpa_int(-length), *high = gpa_int(length - 1);
        gpa_replace(&indices, gpa_clip(indices, low, high));
    }
    gpa_auto gpa_array *rows = gpa_take(from, indices, 0);
    return gpa_assign(to, rows) ? relay(ctx) : GA_NO_ERROR;
}

int GpuArray_take1(GpuArray *a, const GpuArray *v, const GpuArray *i, int check_error)
{
    gpa_auto gpa_array *to = NULL, *from = NULL, *indices = NULL;

    int err = check_shapes(a, v, i);
    if (err || (err = gpi_ga_sides(operation, a, v, &to, &from)) ||
        (err = gpi_ga_elements(operation, i, &indices)))
        return err == GA_VALUE_ERROR ? GA_INVALID_ERROR : err;
    return gpa_size(indices) == 0 ? GA_NO_ERROR
                                  : take(a->data->ctx, to, from, indices, check_error);
}
