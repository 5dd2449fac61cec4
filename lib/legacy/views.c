/* Slices and transposes, which change only a GpuArray's fields. */
#include "config.h"

#include "array.h"

/* The number of elements that a range takes, or -1 if it is not one of the axis. */
static ssize_t length_of(ssize_t start, ssize_t stop, ssize_t step, ssize_t size)
{
    if (start < -1 || start > size || (step != 0 && (stop < -1 || stop > size)))
        return -1;
    ssize_t length = step == 0 ? 1 : (stop - start) / step;
    if (step != 0 && (stop - start) % step != 0 && (stop > start) == (step > 0))
        length++;
    return length > 0 && (start == -1 || start == size) ? -1 : length;
}

static int check_ranges(const GpuArray *a, const ssize_t *starts, const ssize_t *stops,
                        const ssize_t *steps)
{
    static const char operation[] = "GpuArray_index";

    if (gpi_ga_check_array(operation, a))
        return GA_VALUE_ERROR;
    if (a->nd > 0 && (!starts || !stops || !steps))
        return gpi_ga_fail_null(a->data->ctx, operation, "a list of bounds");
    for (unsigned axis = 0; axis < a->nd; axis++)
        if (length_of(starts[axis], stops[axis], steps[axis], (ssize_t)a->dimensions[axis]) < 0)
            return gpi_ga_fail(a->data->ctx, GA_VALUE_ERROR,
                               "%s: %zd:%zd:%zd is not a range of axis %u, of length %zu",
                               operation, starts[axis], stops[axis], steps[axis], axis,
                               a->dimensions[axis]);
    return GA_NO_ERROR;
}

int GpuArray_index_inplace(GpuArray *a, const ssize_t *starts, const ssize_t *stops,
                           const ssize_t *steps)
{
    unsigned kept = 0;

    if (check_ranges(a, starts, stops, steps))
        return GA_VALUE_ERROR;
    for (unsigned axis = 0; axis < a->nd; axis++) {
        size_t stride = (size_t)a->strides[axis];
        a->offset += (size_t)starts[axis] * stride;
        if (steps[axis] == 0)
            continue;
        a->dimensions[kept] =
            (size_t)length_of(starts[axis], stops[axis], steps[axis], (ssize_t)a->dimensions[axis]);
        a->strides[kept++] = (ssize_t)((size_t)steps[axis] * stride);
    }
    a->nd = kept;
    GpuArray_fix_flags(a);
    return GA_NO_ERROR;
}

int GpuArray_index(GpuArray *r, const GpuArray *a, const ssize_t *starts, const ssize_t *stops,
                   const ssize_t *steps)
{
    int err = GpuArray_view(r, a);
    return err ? err : gpi_ga_or_clear(r, GpuArray_index_inplace(r, starts, stops, steps));
}

static int check_axes(const GpuArray *a, const unsigned *axes)
{
    for (unsigned i = 0; axes && i < a->nd; i++) {
        bool bad = axes[i] >= a->nd;
        for (unsigned earlier = 0; earlier < i; earlier++)
            bad |= axes[earlier] == axes[i];
        if (bad)
            return gpi_ga_fail(a->data->ctx, GA_VALUE_ERROR,
                               "GpuArray_transpose: axis %u is repeated, or is not one of %u",
                               axes[i], a->nd);
    }
    return GA_NO_ERROR;
}

int GpuArray_transpose(GpuArray *res, const GpuArray *a, const unsigned int *new_axes)
{
    int err = GpuArray_view(res, a);

    if (err != GA_NO_ERROR || (err = gpi_ga_or_clear(res, check_axes(a, new_axes))))
        return err;
    for (unsigned axis = 0; axis < a->nd; axis++) {
        unsigned source = new_axes ? new_axes[axis] : a->nd - 1 - axis;
        res->dimensions[axis] = a->dimensions[source];
        res->strides[axis] = a->strides[source];
    }
    GpuArray_fix_flags(res);
    return GA_NO_ERROR;
}

int GpuArray_transpose_inplace(GpuArray *a, const unsigned int *new_axes)
{
    GpuArray moved;

    int err = GpuArray_transpose(&moved, a, new_axes);
    if (err == GA_NO_ERROR) {
        GpuArray_clear(a);
        *a = moved;
    }
    return err;
}

static int check_cuts(const GpuArray *a, size_t count, const size_t *cuts, unsigned axis)
{
    gpucontext *ctx = a->data->ctx;

    if (axis >= a->nd)
        return gpi_ga_fail(ctx, GA_VALUE_ERROR, "GpuArray_split: axis %u is not one of %u", axis,
                           a->nd);
    for (size_t i = 0; i < count; i++)
        if (cuts[i] > a->dimensions[axis] || (i > 0 && cuts[i] < cuts[i - 1]))
            return gpi_ga_fail(
                ctx, GA_VALUE_ERROR,
                "GpuArray_split: the cut at %zu is out of order, or past the length %zu", cuts[i],
                a->dimensions[axis]);
    return GA_NO_ERROR;
}

int GpuArray_split(GpuArray **rs, const GpuArray *a, size_t n, size_t *p, unsigned int axis)
{
    if (!rs || (n > 0 && !p))
        return gpi_ga_fail_null(GpuArray_context(a), __func__, "a list");
    if (gpi_ga_check_array(__func__, a) || check_cuts(a, n, p, axis))
        return GA_VALUE_ERROR;

    for (size_t i = 0; i <= n; i++) {
        size_t start = i > 0 ? p[i - 1] : 0, stop = i < n ? p[i] : a->dimensions[axis];
        int err = GpuArray_view(rs[i], a);
        if (err != GA_NO_ERROR) {
            while (i > 0)
                GpuArray_clear(rs[--i]);
            return err;
        }
        rs[i]->offset += start * (size_t)a->strides[axis];
        rs[i]->dimensions[axis] = stop - start;
        GpuArray_fix_flags(rs[i]);
    }
    return GA_NO_ERROR;
}
