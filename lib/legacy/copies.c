/* Copying the elements of GpuArrays. */
#include "config.h"

#include "array.h"

static int assign(const char *operation, const GpuArray *dst, const GpuArray *src, bool broadcasts)
{
    gpa_auto gpa_array *to = NULL, *from = NULL;

    if (gpi_ga_check_target(operation, dst, GA_VALUE_ERROR) || gpi_ga_check_array(operation, src))
        return GA_VALUE_ERROR;
    gpucontext *ctx = dst->data->ctx;
    if (broadcasts ? src->nd > dst->nd : src->nd != dst->nd)
        return gpi_ga_fail(ctx, GA_VALUE_ERROR,
                           "%s: the source has %u dimensions, and the target %u", operation,
                           src->nd, dst->nd);
    for (unsigned axis = 0; !broadcasts && axis < dst->nd; axis++)
        if (src->dimensions[axis] != dst->dimensions[axis])
            return gpi_ga_fail(ctx, GA_VALUE_ERROR,
                               "%s: axis %u has length %zu in the source, and %zu in the target",
                               operation, axis, src->dimensions[axis], dst->dimensions[axis]);

    int err = gpi_ga_sides(operation, dst, src, &to, &from);
    return err ? err : gpi_ga_check(ctx, operation, gpa_assign(to, from));
}

int GpuArray_setarray(GpuArray *a, const GpuArray *v)
{
    return assign(__func__, a, v, true);
}

int GpuArray_move(GpuArray *dst, const GpuArray *src)
{
    return assign(__func__, dst, src, false);
}

int GpuArray_copy(GpuArray *res, const GpuArray *a, ga_order order)
{
    if (gpi_ga_check_array(__func__, a))
        return GA_VALUE_ERROR;
    int err = GpuArray_empty(res, a->data->ctx, a->typecode, a->nd, a->dimensions, order);
    return err ? err : gpi_ga_or_clear(res, assign(__func__, res, a, false));
}

/* Sets `shape`, which has room for GPA_MAX_DIMS, to that of the arrays joined. */
static int join_shapes(const GpuArray **parts, size_t count, unsigned axis, size_t *shape)
{
    static const char operation[] = "GpuArray_concatenate";
    const GpuArray *first = parts[0];

    for (size_t i = 0; i < count; i++) {
        const GpuArray *part = parts[i];
        if (gpi_ga_check_array(operation, part))
            return GA_VALUE_ERROR;
        if (part->nd != first->nd || axis >= part->nd || part->nd > GPA_MAX_DIMS)
            return gpi_ga_fail(
                first->data->ctx, GA_VALUE_ERROR,
                "%s: array %zu has %u dimensions, the first has %u, and the axis is %u", operation,
                i, part->nd, first->nd, axis);
        for (unsigned other = 0; other < part->nd; other++) {
            if (other != axis && part->dimensions[other] != first->dimensions[other])
                return gpi_ga_fail(first->data->ctx, GA_VALUE_ERROR,
                                   "%s: axis %u has length %zu in array %zu, and %zu in the first",
                                   operation, other, part->dimensions[other], i,
                                   first->dimensions[other]);
            shape[other] = part->dimensions[other] + (other == axis && i > 0 ? shape[other] : 0);
        }
    }
    return GA_NO_ERROR;
}

int GpuArray_concatenate(GpuArray *r, const GpuArray **as, size_t n, unsigned int axis, int restype)
{
    size_t shape[GPA_MAX_DIMS];

    if (!as || n == 0)
        return gpi_ga_fail(NULL, GA_VALUE_ERROR, "%s: there are no arrays", __func__);
    int err = join_shapes(as, n, axis, shape);
    if (err || (err = GpuArray_empty(r, as[0]->data->ctx, restype, as[0]->nd, shape, GA_C_ORDER)))
        return err;

    GpuArray place = *r;
    for (size_t i = 0; i < n && err == GA_NO_ERROR; i++) {
        place.dimensions = as[i]->dimensions;
        err = assign(__func__, &place, as[i], false);
        place.offset += place.dimensions[axis] * (size_t)place.strides[axis];
    }
    return gpi_ga_or_clear(r, err);
}

static size_t bytes_of(const GpuArray *a)
{
    return gpi_ga_count(a->nd, a->dimensions) * GpuArray_ITEMSIZE(a);
}

int GpuArray_transfer(GpuArray *res, const GpuArray *a)
{
    int err = gpi_ga_check_dense(__func__, res);

    if (err || (err = gpi_ga_check_dense(__func__, a)))
        return err;
    if (res->typecode != a->typecode)
        return gpi_ga_fail(res->data->ctx, GA_UNSUPPORTED_ERROR,
                           "%s: the type codes %d and %d differ", __func__, res->typecode,
                           a->typecode);
    if (bytes_of(res) < bytes_of(a))
        return gpi_ga_fail(res->data->ctx, GA_VALUE_ERROR, "%s: %zu bytes do not fit in %zu",
                           __func__, bytes_of(a), bytes_of(res));
    return gpudata_transfer(res->data, res->offset, a->data, a->offset, bytes_of(a));
}

int GpuArray_write(GpuArray *dst, const void *src, size_t src_sz)
{
    int err = gpi_ga_check_target(__func__, dst, GA_VALUE_ERROR);

    if (err || (err = gpi_ga_check_dense(__func__, dst)))
        return err;
    return gpudata_write(dst->data, dst->offset, src, src_sz);
}

int GpuArray_read(void *dst, size_t dst_sz, const GpuArray *src)
{
    int err = gpi_ga_check_dense(__func__, src);
    return err ? err : gpudata_read(dst, src->data, src->offset, dst_sz);
}

int GpuArray_memset(GpuArray *a, int data)
{
    int err = gpi_ga_check_dense(__func__, a);
    return err ? err : gpi_ga_fill(__func__, a->data, a->offset, bytes_of(a), data);
}
