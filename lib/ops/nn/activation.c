/* Elementwise activations. */
#include "config.h"

#include "ops/nn/common.h"
#include "ops/nn/formula.h"

#include <math.h>

/* The tanh form of gelu takes the tanh of GELU_SLOPE * (x + GELU_CUBIC * x ** 3). */
#define GELU_SLOPE (M_2_SQRTPI * M_SQRT1_2)
#define GELU_CUBIC 0.044715

static gpa_array *logistic(gpa_array *x)
{
    return APPLY(reciprocal, shifted(APPLY(exp, APPLY(negative, x)), 1));
}

static gpa_array *from_one(gpa_array *x)
{
    return minus(gpa_float(1), x);
}

gpa_array *gpa_relu(gpa_array *x)
{
    if (gpi_check_floats("relu", x, 0))
        return NULL;
    return gpi_consume(GPI_OP_maximum, ref(x), gpa_float(0));
}

gpa_array *gpa_relu_backward(gpa_array *grad, gpa_array *x)
{
    if (gpi_check_gradient("relu_backward", grad, x, 0))
        return NULL;
    gpi_composite_begin();
    gpa_array *flat = gpi_consume(GPI_OP_less_equal, ref(x), gpa_float(0));
    return gpi_result_like(either(flat, gpa_float(0), ref(grad)), x);
}

gpa_array *gpa_sigmoid(gpa_array *x)
{
    if (gpi_check_floats("sigmoid", x, 0))
        return NULL;
    gpi_composite_begin();
    return gpi_result_like(logistic(widened(x)), x);
}

gpa_array *gpa_sigmoid_backward(gpa_array *grad, gpa_array *y)
{
    if (gpi_check_gradient("sigmoid_backward", grad, y, 0))
        return NULL;
    gpi_composite_begin();
    return gpi_result_like(times(times(ref(grad), from_one(widened(y))), ref(y)), y);
}

gpa_array *gpa_tanh_backward(gpa_array *grad, gpa_array *y)
{
    if (gpi_check_gradient("tanh_backward", grad, y, 0))
        return NULL;
    gpi_composite_begin();
    return gpi_result_like(times(ref(grad), from_one(APPLY(square, widened(y)))), y);
}

static gpa_status check_softplus(const char *operation, double beta, double threshold)
{
    if (isfinite(beta) && beta != 0 && !isnan(threshold))
        return GPA_OK;
    return gpi_fail(GPA_ERROR_VALUE,
                    "%s: beta must be finite and not 0, and the threshold a number, not %g and %g",
                    operation, beta, threshold);
}

static gpa_array *is_above(gpa_array *z, double threshold)
{
    return gpi_consume(GPI_OP_greater, ref(z), gpa_float(threshold));
}

gpa_array *gpa_softplus(gpa_array *x, double beta, double threshold)
{
    if (gpi_check_floats("softplus", x, 0) || check_softplus("softplus", beta, threshold))
        return NULL;
    gpi_composite_begin();
    gpa_auto gpa_array *z = scaled(widened(x), beta);
    gpa_array *curve = scaled(gpi_consume(GPI_OP_logaddexp, ref(z), gpa_float(0)), 1 / beta);
    return gpi_result_like(either(is_above(z, threshold), ref(x), curve), x);
}

gpa_array *gpa_softplus_backward(gpa_array *grad, gpa_array *x, double beta, double threshold)
{
    if (gpi_check_gradient("softplus_backward", grad, x, 0) ||
        check_softplus("softplus_backward", beta, threshold))
        return NULL;
    gpi_composite_begin();
    gpa_auto gpa_array *z = scaled(widened(x), beta);
    gpa_array *curve = times(ref(grad), logistic(ref(z)));
    return gpi_result_like(either(is_above(z, threshold), ref(grad), curve), x);
}

/* The curve from -1 to 1 whose midpoint with 1 is the distribution function. */
static gpa_array *gelu_curve(gpa_array *x, unsigned flags)
{
    if (!(flags & GPA_GELU_TANH))
        return APPLY(erf, scaled(ref(x), M_SQRT1_2));
    gpa_array *bend = shifted(scaled(gpa_square(x), GELU_SLOPE * GELU_CUBIC), GELU_SLOPE);
    return APPLY(tanh, times(ref(x), bend));
}

/* The derivative of the distribution function. */
static gpa_array *gelu_density(gpa_array *x, gpa_array *curve, unsigned flags)
{
    if (!(flags & GPA_GELU_TANH))
        return scaled(APPLY(exp, scaled(gpa_square(x), -0.5)), GELU_SLOPE / 2);
    gpa_array *bend = shifted(scaled(gpa_square(x), 1.5 * GELU_SLOPE * GELU_CUBIC), GELU_SLOPE / 2);
    return times(from_one(gpa_square(curve)), bend);
}

gpa_array *gpa_gelu(gpa_array *x, unsigned flags)
{
    if (gpi_check_floats("gelu", x, 0) || gpi_check_flags("gelu", flags, GPA_GELU_TANH))
        return NULL;
    gpi_composite_begin();
    gpa_auto gpa_array *wide = widened(x);
    return gpi_result_like(times(scaled(ref(wide), 0.5), shifted(gelu_curve(wide, flags), 1)), x);
}

gpa_array *gpa_gelu_backward(gpa_array *grad, gpa_array *x, unsigned flags)
{
    if (gpi_check_gradient("gelu_backward", grad, x, 0) ||
        gpi_check_flags("gelu_backward", flags, GPA_GELU_TANH))
        return NULL;
    gpi_composite_begin();
    gpa_auto gpa_array *wide = widened(x);
    gpa_auto gpa_array *curve = gelu_curve(wide, flags);
    gpa_array *slope = plus(scaled(shifted(ref(curve), 1), 0.5),
                            times(ref(wide), gelu_density(wide, curve, flags)));
    return gpi_result_like(times(ref(grad), slope), x);
}
