#include "config.h"

#include "array.h"

static const char operation[] = "GpuArray_reshape";

/* Reshapes a view of each element's first byte, whose strides are then the array's own. */
static int restride(const GpuArray *a, unsigned nd, const size_t *dimensions, bool fortran,
                    ssize_t *strides)
{
    gpa_auto gpa_array *firsts = NULL;
    int64_t shape[GPA_MAX_DIMS];

    int err = gpi_ga_view(operation, a->data, GPA_UINT8, gpi_ga_layout_of(a), &firsts);
    if (err != GA_NO_ERROR)
        return err;
    if (fortran)
        gpa_replace(&firsts, gpa_transpose(firsts));
    for (unsigned i = 0; i < nd; i++)
        shape[i] = (int64_t)dimensions[fortran ? nd - 1 - i : i];
    if (!gpa_replace(&firsts, gpa_reshape_view(firsts, (int)nd, shape)))
        return gpa_error_status() == GPA_ERROR_VALUE
                   ? gpi_ga_fail(a->data->ctx, GA_COPY_ERROR,
                                 "%s: the strides do not allow the new shape without a copy",
                                 operation)
                   : gpi_ga_relay(a->data->ctx, operation);

    /* The fastest axes of length 1 got one byte. As in NumPy, they take their neighbour's stride.
     */
    unsigned fastest = 0;
    for (unsigned i = 0; i < nd; i++)
        fastest = shape[i] > 1 ? i : fastest;
    for (unsigned i = 0; i < nd; i++)
        strides[fortran ? nd - 1 - i : i] = gpa_strides(firsts)[i < fastest ? i : fastest];
    return GA_NO_ERROR;
}

static int check_shape(const GpuArray *a, unsigned nd, const size_t *dimensions, ga_order order)
{
    gpucontext *ctx = a->data->ctx;

    if (nd > 0 && !dimensions)
        return gpi_ga_fail_null(ctx, operation, "the shape");
    if (order < GA_ANY_ORDER || order > GA_F_ORDER)
        return gpi_ga_fail(ctx, GA_VALUE_ERROR, "%s: there is no order %d", operation, (int)order);

    size_t before = gpi_ga_count(a->nd, a->dimensions), after = gpi_ga_count(nd, dimensions);
    if (after == SIZE_MAX || nd > GPA_MAX_DIMS)
        return gpi_ga_fail(ctx, GA_XLARGE_ERROR,
                           "%s: the shape has too many elements, or over %d dimensions", operation,
                           GPA_MAX_DIMS);
    if (after != before)
        return gpi_ga_fail(ctx, GA_INVALID_ERROR, "%s: %zu elements cannot become %zu", operation,
                           before, after);
    return GA_NO_ERROR;
}

int GpuArray_reshape_inplace(GpuArray *a, unsigned int nd, const size_t *newdims, ga_order ord)
{
    ssize_t strides[GPA_MAX_DIMS];

    int err = gpi_ga_check_array(operation, a) ? GA_VALUE_ERROR : check_shape(a, nd, newdims, ord);
    if (err != GA_NO_ERROR)
        return err;

    GpuArray now = *a;
    GpuArray_fix_flags(&now);
    bool fortran = ord == GA_F_ORDER || (ord == GA_ANY_ORDER && GpuArray_ISFORTRAN(&now) &&
                                         !GpuArray_IS_C_CONTIGUOUS(&now));
    if (now.flags & (fortran ? GA_F_CONTIGUOUS : GA_C_CONTIGUOUS))
        gpi_ga_dense_strides(nd, newdims, GpuArray_ITEMSIZE(a), fortran, strides);
    else
        err = restride(a, nd, newdims, fortran, strides);
    return err ? err
               : gpi_ga_set_layout(operation, a, (gpi_ga_layout){a->offset, nd, newdims, strides});
}

int GpuArray_reshape(GpuArray *res, const GpuArray *a, unsigned int nd, const size_t *newdims,
                     ga_order ord, int nocopy)
{
    int err = GpuArray_view(res, a);

    if (err == GA_NO_ERROR)
        err = gpi_ga_or_clear(res, GpuArray_reshape_inplace(res, nd, newdims, ord));
    if (err != GA_COPY_ERROR || nocopy)
        return err;
    err = GpuArray_copy(res, a, ord);
    return err ? err : gpi_ga_or_clear(res, GpuArray_reshape_inplace(res, nd, newdims, ord));
}
