/* Softmax and its logarithm. */
#include "config.h"

#include "array/shape.h"
#include "ops/nn/common.h"
#include "ops/nn/formula.h"

static gpa_array *below_largest(gpa_array *x, int axis)
{
    gpa_dtype wide = gpi_dtypes[x->dtype].computed;
    return minus(ref(x), gpi_reduce(GPI_REDUCE_MAX, x, 1u << axis, true, wide, wide));
}

static gpa_array *sum_along(gpa_array *x, int axis)
{
    return sum_over(x, 1u << axis, true);
}

gpa_array *gpi_softmax(gpa_array *x, int axis)
{
    gpa_auto gpa_array *powers = APPLY(exp, below_largest(x, axis));
    return over(ref(powers), sum_along(ref(powers), axis));
}

gpa_array *gpi_log_softmax(gpa_array *x, int axis)
{
    gpa_auto gpa_array *below = below_largest(x, axis);
    return minus(ref(below), APPLY(log, sum_along(gpa_exp(below), axis)));
}

gpa_array *gpa_softmax(gpa_array *x, int axis)
{
    if (gpi_check_floats("softmax", x, 0) || gpi_check_axis("softmax", x->ndim, &axis))
        return NULL;
    gpi_composite_begin();
    return gpi_result_like(gpi_softmax(x, axis), x);
}

gpa_array *gpa_log_softmax(gpa_array *x, int axis)
{
    if (gpi_check_floats("log_softmax", x, 0) || gpi_check_axis("log_softmax", x->ndim, &axis))
        return NULL;
    gpi_composite_begin();
    return gpi_result_like(gpi_log_softmax(x, axis), x);
}

gpa_array *gpa_softmax_backward(gpa_array *grad, gpa_array *y, int axis)
{
    if (gpi_check_gradient("softmax_backward", grad, y, 0) ||
        gpi_check_axis("softmax_backward", y->ndim, &axis))
        return NULL;
    gpi_composite_begin();
    gpa_array *expected = sum_along(times(widened(grad), ref(y)), axis);
    return gpi_result_like(times(minus(ref(grad), expected), ref(y)), y);
}

gpa_array *gpa_log_softmax_backward(gpa_array *grad, gpa_array *y, int axis)
{
    if (gpi_check_gradient("log_softmax_backward", grad, y, 0) ||
        gpi_check_axis("log_softmax_backward", y->ndim, &axis))
        return NULL;
    gpi_composite_begin();
    gpa_array *shares = times(APPLY(exp, widened(y)), sum_along(ref(grad), axis));
    return gpi_result_like(minus(ref(grad), shares), y);
}
