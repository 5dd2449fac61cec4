/* GpuArrays as the operands of gpa_ functions, and the other way round. */
#include "config.h"

#include "array.h"

int gpi_ga_check_array(const char *operation, const GpuArray *a)
{
    return a && a->data ? GA_NO_ERROR
                        : gpi_ga_fail(NULL, GA_VALUE_ERROR, "%s: an array is %s", operation,
                                      a ? "cleared" : "NULL");
}

int gpi_ga_check_dense(const char *operation, const GpuArray *a)
{
    if (gpi_ga_check_array(operation, a))
        return GA_VALUE_ERROR;
    if (GpuArray_ISONESEGMENT(a))
        return GA_NO_ERROR;
    return gpi_ga_fail(a->data->ctx, GA_UNSUPPORTED_ERROR,
                       "%s: needs an array without gaps, in C or Fortran order", operation);
}

int gpi_ga_check_target(const char *operation, const GpuArray *a, int code)
{
    if (gpi_ga_check_array(operation, a))
        return GA_VALUE_ERROR;
    return GpuArray_ISWRITEABLE(a)
               ? GA_NO_ERROR
               : gpi_ga_fail(a->data->ctx, code, "%s: the target is read-only", operation);
}

int gpi_ga_elements(const char *operation, const GpuArray *a, gpa_array **view)
{
    if (gpi_ga_check_array(operation, a))
        return GA_VALUE_ERROR;
    gpa_dtype dtype = gpi_ga_dtype(a->typecode);
    if (dtype == GPA_NO_DTYPE)
        return gpi_ga_fail(a->data->ctx, GA_UNSUPPORTED_ERROR,
                           "%s: elements of type code %d can be copied, but not computed with",
                           operation, a->typecode);
    return gpi_ga_view(operation, a->data, dtype, gpi_ga_layout_of(a), view);
}

/* A number whose low bits are clear as far as all the array's addresses have them clear. */
static size_t steps_of(const GpuArray *a)
{
    size_t steps = a->offset;

    for (unsigned axis = 0; axis < a->nd; axis++)
        steps |= a->dimensions[axis] > 1 ? (size_t)a->strides[axis] : 0;
    return steps;
}

static int words_of(const char *operation, const GpuArray *a, gpa_dtype word, gpa_array **view)
{
    size_t dimensions[GPA_MAX_DIMS + 1], count = GpuArray_ITEMSIZE(a) / gpa_dtype_size(word);
    ssize_t strides[GPA_MAX_DIMS + 1];

    if (count == 1 || a->nd > GPA_MAX_DIMS)
        return gpi_ga_view(operation, a->data, word, gpi_ga_layout_of(a), view);
    for (unsigned axis = 0; axis <= a->nd; axis++) {
        dimensions[axis] = axis < a->nd ? a->dimensions[axis] : count;
        strides[axis] = axis < a->nd ? a->strides[axis] : (ssize_t)gpa_dtype_size(word);
    }
    return gpi_ga_view(operation, a->data, word,
                       (gpi_ga_layout){a->offset, a->nd + 1, dimensions, strides}, view);
}

int gpi_ga_sides(const char *operation, const GpuArray *dst, const GpuArray *src, gpa_array **to,
                 gpa_array **from)
{
    if (dst->data->ctx != src->data->ctx)
        return gpi_ga_fail(dst->data->ctx, GA_INVALID_ERROR,
                           "%s: the arrays are in different contexts; use GpuArray_transfer",
                           operation);
    if (dst->typecode != src->typecode) {
        int err = gpi_ga_elements(operation, dst, to);
        return err ? err : gpi_ga_elements(operation, src, from);
    }
    gpa_dtype word = gpi_ga_word(GpuArray_ITEMSIZE(dst) | steps_of(dst) | steps_of(src));
    int err = words_of(operation, dst, word, to);
    return err ? err : words_of(operation, src, word, from);
}

int GpuArray_to_gpa(gpa_array **res, const GpuArray *a)
{
    gpa_auto gpa_array *x = NULL;

    int err = res ? gpi_ga_elements(__func__, a, &x)
                  : gpi_ga_fail_null(GpuArray_context(a), __func__, "the output");
    if (err != GA_NO_ERROR)
        return err;
    if (!GpuArray_ISWRITEABLE(a) &&
        !gpa_replace(&x, gpa_broadcast_to(x, gpa_ndim(x), gpa_shape(x))))
        return gpi_ga_relay(a->data->ctx, __func__);
    *res = gpa_retain(x);
    return GA_NO_ERROR;
}

/* The bytes that `x` spans, of which `*offset` come before its first element. */
static gpa_array *span_of(const gpucontext *ctx, gpa_array *x, size_t *offset)
{
    int64_t size = (int64_t)gpa_dtype_size(gpa_dtype_of(x)), lowest = 0, highest = 0;
    void *memory;

    if (gpa_export_memory(x, &memory, offset))
        return NULL;
    for (int axis = 0; axis < gpa_ndim(x); axis++) {
        int64_t span = gpa_strides(x)[axis] * (gpa_shape(x)[axis] - 1);
        *(span < 0 ? &lowest : &highest) += span;
    }
    if (ctx->is_opencl) /* A cl_mem cannot point into its buffer. */
        lowest = -(int64_t)*offset / size;
    *offset = (size_t)(-lowest * size);
    gpa_auto gpa_array *span =
        gpa_as_strided(x, GPA_SHAPE(highest - lowest + 1), (const int64_t[]){1}, lowest);
    return gpa_view_as(span, GPA_UINT8);
}

static int share(GpuArray *res, gpucontext *ctx, gpa_array *x, int typecode)
{
    size_t dimensions[GPA_MAX_DIMS], offset = 0;
    ssize_t strides[GPA_MAX_DIMS];
    unsigned nd = (unsigned)gpa_ndim(x);
    gpudata *data = NULL;

    for (unsigned axis = 0; axis < nd; axis++) {
        dimensions[axis] = (size_t)gpa_shape(x)[axis];
        strides[axis] = gpa_strides(x)[axis] * (ssize_t)gpuarray_get_elsize(typecode);
    }
    if (gpa_size(x) == 0)
        return GpuArray_empty(res, ctx, typecode, nd, dimensions, GA_C_ORDER);
    int err = gpi_ga_new_buffer("GpuArray_from_gpa", ctx, span_of(ctx, x, &offset), &data);
    if (err == GA_NO_ERROR)
        err = GpuArray_fromdata(res, data, offset, typecode, nd, dimensions, strides,
                                gpa_is_writable(x));
    gpudata_release(data);
    return err;
}

int GpuArray_from_gpa(GpuArray *res, gpa_array *x)
{
    int typecode = gpi_ga_typecode(gpa_dtype_of(x));
    gpucontext *ctx = NULL;

    if (!gpa_context_of(x))
        return gpi_ga_fail(NULL, GA_VALUE_ERROR, "%s: needs an array, not %s", __func__,
                           x ? "a weak scalar" : "NULL");
    int err = gpucontext_from_gpa(&ctx, gpa_context_of(x));
    if (err == GA_NO_ERROR)
        err = typecode < 0 ? gpi_ga_fail(ctx, GA_UNSUPPORTED_ERROR, "%s: %s has no type code",
                                         __func__, gpa_dtype_name(gpa_dtype_of(x)))
                           : share(res, ctx, x, typecode);
    gpucontext_deref(ctx);
    return err;
}
