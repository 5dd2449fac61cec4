/* The public running sums and products, and differences. */
#include "config.h"

#include "array/create.h"
#include "array/defer.h"
#include "array/shape.h"
#include "array/view.h"
#include "ops/elementwise.h"
#include "ops/sort/common.h"
#include "ops/sort/scan.h"

#include <string.h>

static gpa_dtype default_dtype(gpa_dtype dtype)
{
    return gpi_kind_of(dtype) >= GPI_KIND_REAL ? dtype
           : gpi_is_unsigned(dtype)            ? GPA_UINT64
                                               : GPA_INT64;
}

/* The dtype of the scan that gives `dtype` once it is cast. A count of bools must not wrap to 0. */
static gpa_dtype scanned_dtype(gpa_dtype dtype)
{
    if (gpi_kind_of(dtype) >= GPI_KIND_REAL)
        return gpi_dtypes[dtype].computed;
    return dtype == GPA_BOOL ? GPA_INT64 : gpi_itemsize(dtype) < 4 ? GPA_INT32 : dtype;
}

static gpa_status check_result(const char *operation, const gpa_array *x, int axis, gpa_dtype dtype,
                               bool initial)
{
    int64_t shape[GPA_MAX_DIMS];

    memcpy(shape, x->shape, (size_t)x->ndim * sizeof *shape);
    shape[axis] += initial && shape[axis] < INT64_MAX;
    gpa_status status = gpi_check_dtype(operation, dtype);
    return status == GPA_OK
               ? gpi_check_new(operation, gpi_context_of(x), scanned_dtype(dtype), x->ndim, shape)
               : status;
}

static gpa_array *accumulate(gpi_reducer reducer, gpa_array *x, int axis, gpa_dtype dtype,
                             bool initial)
{
    /* Integers wrap, so narrowing them before the scan would change nothing. */
    bool wraps =
        gpi_kind_of(dtype) == GPI_KIND_INTEGER && x && gpi_kind_of(x->dtype) < GPI_KIND_REAL;
    gpa_auto gpa_array *terms = wraps ? gpa_retain(x) : gpi_consume_cast(gpa_retain(x), dtype);
    gpa_auto gpa_array *result = gpi_scan(reducer, terms, axis, scanned_dtype(dtype), initial);

    if (result && initial) {
        gpa_auto gpa_array *first = gpi_narrow(result, axis, 0, 1);
        gpa_auto gpa_array *identity = gpa_int(reducer == GPI_REDUCE_PROD);
        if (gpa_assign(first, identity) != GPA_OK)
            return NULL;
    }
    return gpi_consume_cast(gpa_retain(result), dtype);
}

static gpa_array *cumulative(const char *operation, gpi_reducer reducer, bool skip_nans,
                             gpa_array *given, int axis, gpa_dtype dtype, unsigned flags)
{
    bool initial = flags & GPA_INCLUDE_INITIAL;
    gpa_auto gpa_array *x = gpi_operand_along(operation, given, &axis, flags, GPA_INCLUDE_INITIAL);

    if (!x)
        return NULL;
    dtype = dtype == GPA_NO_DTYPE ? default_dtype(x->dtype) : dtype;
    if (check_result(operation, x, axis, dtype, initial))
        return NULL;

    gpi_composite_begin();
    gpa_auto gpa_array *terms =
        skip_nans ? gpi_replace_nans(x, gpa_int(reducer == GPI_REDUCE_PROD)) : gpa_retain(x);
    return gpi_composite_result(accumulate(reducer, terms, axis, dtype, initial));
}

gpa_array *gpa_cumulative_sum(gpa_array *x, int axis, gpa_dtype dtype, unsigned flags)
{
    return cumulative("cumulative_sum", GPI_REDUCE_SUM, false, x, axis, dtype, flags);
}

gpa_array *gpa_cumulative_prod(gpa_array *x, int axis, gpa_dtype dtype, unsigned flags)
{
    return cumulative("cumulative_prod", GPI_REDUCE_PROD, false, x, axis, dtype, flags);
}

gpa_array *gpa_nancumsum(gpa_array *x, int axis, gpa_dtype dtype, unsigned flags)
{
    return cumulative("nancumsum", GPI_REDUCE_SUM, true, x, axis, dtype, flags);
}

gpa_array *gpa_nancumprod(gpa_array *x, int axis, gpa_dtype dtype, unsigned flags)
{
    return cumulative("nancumprod", GPI_REDUCE_PROD, true, x, axis, dtype, flags);
}

/* What goes before or after `x` along the axis. A scalar fills one position. */
static gpa_array *border(gpa_array *x, int axis, gpa_array *value, gpa_dtype dtype)
{
    int64_t shape[GPA_MAX_DIMS];
    bool fits = value->ndim == x->ndim;

    memcpy(shape, x->shape, (size_t)x->ndim * sizeof *shape);
    shape[axis] = 1;
    if (value->ndim == 0)
        return gpi_check_fill("diff", gpi_context_of(x), dtype, value)
                   ? NULL
                   : gpa_full(gpi_context_of(x), dtype, x->ndim, shape, value);
    for (int i = 0; fits && i < x->ndim; i++)
        fits = i == axis || value->shape[i] == shape[i];
    if (!fits)
        return GPI_FAIL_NULL(GPA_ERROR_SHAPE, "diff: shape %s cannot extend %s along axis %d",
                             gpi_format_shape(value->ndim, value->shape).text,
                             gpi_format_shape(x->ndim, x->shape).text, axis);
    return gpa_retain(value);
}

static gpa_array *extend(gpa_array *x, int axis, gpa_array *prepend, gpa_array *append)
{
    gpa_array *given[] = {prepend ? prepend : x, x, append ? append : x};
    gpa_context *context;

    if (gpi_common_context("diff", 3, given, &context))
        return NULL;
    gpa_dtype dtype = gpa_result_type(3, given, 0, NULL);
    gpa_auto gpa_array *before = prepend ? border(x, axis, prepend, dtype) : NULL;
    gpa_auto gpa_array *after = append ? border(x, axis, append, dtype) : NULL;
    gpa_array *parts[] = {before, x, after};

    return gpa_concat(1 + !!prepend + !!append, parts + !prepend, axis);
}

gpa_array *gpa_diff(gpa_array *x, int64_t n, int axis, gpa_array *const *prepend,
                    gpa_array *const *append)
{
    gpa_array *before, *after;

    if (gpi_optional("diff", prepend, &before) || gpi_optional("diff", append, &after))
        return NULL;
    gpa_auto gpa_array *y = gpi_operand_along("diff", x, &axis, 0, 0);

    if (y && n < 0)
        return GPI_FAIL_NULL(GPA_ERROR_VALUE, "diff: the order is %lld, which is negative",
                             (long long)n);
    if (!y || n == 0)
        return y ? gpa_copy(y) : NULL;
    if (prepend || append)
        gpa_replace(&y, extend(y, axis, before, after));
    if (y && n >= y->shape[axis]) {
        gpa_auto gpa_array *nothing = gpi_narrow(y, axis, 0, 0);
        return gpa_copy(nothing);
    }
    for (; y && n > 0; n--) {
        int64_t length = y->shape[axis] - 1;
        gpa_replace(&y,
                    gpi_consume(y->dtype == GPA_BOOL ? GPI_OP_not_equal : GPI_OP_subtract,
                                gpi_narrow(y, axis, 1, length), gpi_narrow(y, axis, 0, length)));
    }
    return gpa_retain(y);
}
