/* Vector and matrix norms. */
#include "config.h"

#include "array/defer.h"
#include "array/shape.h"
#include "core/arith.h"
#include "ops/elementwise.h"
#include "ops/linalg/spectral.h"

#include <math.h>

/* Takes over `x`, which is real. */
static gpa_array *reduce(gpi_reducer reducer, gpa_array *x, uint32_t mask, bool keepdims)
{
    gpa_array *result = x ? gpi_reduce(reducer, x, mask, keepdims, x->dtype, x->dtype) : NULL;
    gpa_release(x);
    return result;
}

/* For floats in the dtype that they are computed in. */
static gpa_array *norm_over(gpa_array *x, uint32_t mask, double order, bool keepdims)
{
    if (!x)
        return NULL;
    if (order == 2)
        return gpi_consume_unary(GPI_OP_sqrt, gpi_sum_of_squares(gpa_retain(x), mask, keepdims));
    if (order == INFINITY)
        return gpi_largest(gpa_abs(x), mask, keepdims);
    if (order == -INFINITY)
        return reduce(GPI_REDUCE_MIN, gpa_abs(x), mask, keepdims);
    if (order == 1)
        return reduce(GPI_REDUCE_SUM, gpa_abs(x), mask, keepdims);
    if (order == 0)
        return reduce(GPI_REDUCE_SUM, gpi_consume_cast(gpa_astype(x, GPA_BOOL), GPA_INT64), mask,
                      keepdims);
    gpa_array *powers = gpi_consume(GPI_OP_pow, gpa_abs(x), gpa_float(order));
    return gpi_consume(GPI_OP_pow, reduce(GPI_REDUCE_SUM, powers, mask, keepdims),
                       gpa_float(1 / order));
}

static gpa_dtype float_dtype(const gpa_array *x)
{
    return gpi_kind_of(x->dtype) < GPI_KIND_REAL ? GPA_FLOAT64 : x->dtype;
}

static gpa_array *widen(gpa_array *x)
{
    return gpi_consume_cast(gpa_retain(x), gpi_dtypes[float_dtype(x)].computed);
}

static gpa_status check(const char *operation, const gpa_array *x, unsigned flags,
                        uint32_t minimized)
{
    for (int axis = 0; axis < x->ndim; axis++)
        if ((minimized >> axis & 1) && x->shape[axis] == 0)
            return gpi_fail(GPA_ERROR_VALUE, "%s: shape %s has no minimum along its empty axis %d",
                            operation, gpi_format_shape(x->ndim, x->shape).text, axis);
    gpa_status status = gpi_check_flags(operation, flags, GPA_KEEPDIMS);
    return status ? status : gpi_context_check_dtype(gpi_context_of(x), operation, float_dtype(x));
}

gpa_array *gpa_vector_norm(gpa_array *x, int naxes, const int *axes, double order, unsigned flags)
{
    const char *operation = "vector_norm";
    uint32_t mask;

    if (gpi_check_array(operation, x) || gpi_check_axes(operation, x->ndim, naxes, axes, &mask) ||
        check(operation, x, flags, order == -INFINITY ? mask : 0))
        return NULL;
    if (isnan(order))
        return GPI_FAIL_NULL(GPA_ERROR_VALUE, "%s: the order is NaN", operation);

    gpi_composite_begin();
    gpa_auto gpa_array *wide = widen(x);
    return gpi_composite_result(
        gpi_consume_cast(norm_over(wide, mask, order, flags), gpi_dtypes[float_dtype(x)].part));
}

typedef enum measure {
    ROW_LENGTHS,
    ROW_SUMS,
    COLUMN_SUMS,
    SINGULAR_VALUES
} measure;

/* Each matrix norm is a vector norm of some measures of the matrix. */
static const struct {
    measure measure;
    double order;
} norms[] = {
    [GPA_NORM_FROBENIUS] = {ROW_LENGTHS, 2},    [GPA_NORM_NUCLEAR] = {SINGULAR_VALUES, 1},
    [GPA_NORM_1] = {COLUMN_SUMS, INFINITY},     [GPA_NORM_MINUS_1] = {COLUMN_SUMS, -INFINITY},
    [GPA_NORM_2] = {SINGULAR_VALUES, INFINITY}, [GPA_NORM_MINUS_2] = {SINGULAR_VALUES, -INFINITY},
    [GPA_NORM_INF] = {ROW_SUMS, INFINITY},      [GPA_NORM_MINUS_INF] = {ROW_SUMS, -INFINITY},
};

static gpa_array *matrix_norm(gpa_array *x, measure by, double order, uint32_t summed)
{
    gpa_auto gpa_array *wide = widen(x);

    if (by == ROW_LENGTHS)
        return norm_over(wide, gpi_last_axes(x, 2), order, false);
    gpa_auto gpa_array *measures = by == SINGULAR_VALUES ? gpi_singular_values("matrix_norm", x)
                                                         : norm_over(wide, summed, 1, false);
    return measures ? norm_over(measures, gpi_last_axes(measures, 1), order, false) : NULL;
}

gpa_array *gpa_matrix_norm(gpa_array *x, gpa_norm_kind norm, unsigned flags)
{
    if (gpi_check_matrices("matrix_norm", x, false))
        return NULL;
    if ((unsigned)norm >= (unsigned)GPI_COUNT(norms))
        return GPI_FAIL_NULL(GPA_ERROR_VALUE, "matrix_norm: %d is not a norm", (int)norm);
    measure by = norms[norm].measure;
    uint32_t both = gpi_last_axes(x, 2), last = gpi_last_axes(x, 1);
    uint32_t summed = by == ROW_SUMS ? last : by == COLUMN_SUMS ? both ^ last : 0;
    if (check("matrix_norm", x, flags, norms[norm].order == -INFINITY ? both ^ summed : 0))
        return NULL;

    gpi_composite_begin();
    gpa_array *result = gpi_consume_cast(matrix_norm(x, by, norms[norm].order, summed),
                                         gpi_dtypes[float_dtype(x)].part);
    if (flags & GPA_KEEPDIMS)
        gpa_replace(&result, gpa_reshape(result, x->ndim, gpi_stack_of(x, 1, 1).lengths));
    return gpi_composite_result(result);
}
