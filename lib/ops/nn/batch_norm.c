/* Batch normalization. Each direction reads its operands once for the channels' sums, which start
 * at the call, and once more for a result that is left pending, to fuse with what follows. */
#include "config.h"

#include "array/view.h"
#include "ops/nn/common.h"
#include "ops/nn/formula.h"
#include "ops/rng.h"

#define CHANNELS 1

static gpa_status check_vector(const char *operation, const char *name, gpa_array *const *address,
                               gpa_array *x, gpa_array **vector)
{
    return gpi_check_parameter(operation, name, address, x, CHANNELS, 1, vector);
}

static gpa_status check_running(const char *operation, const char *name, gpa_array *const *address,
                                gpa_array *x, gpa_array **vector)
{
    gpa_status status = check_vector(operation, name, address, x, vector);

    if (status == GPA_OK && *vector && !(*vector)->writable)
        return gpi_fail(GPA_ERROR_VALUE, "%s: the %s is read-only", operation, name);
    return status;
}

static double values_per_channel(const gpa_array *x)
{
    double count = 1;

    for (int axis = 0; axis < x->ndim; axis++)
        count *= axis == CHANNELS ? 1 : (double)x->shape[axis];
    return count;
}

static gpa_array *channel_sums(gpa_array *values, const gpa_array *x)
{
    return sum_over(values, axes_between(0, x->ndim) & ~(1u << CHANNELS), false);
}

static gpa_array *each_channel(const gpa_array *vector, const gpa_array *x)
{
    return gpi_along(vector, x, CHANNELS);
}

/* The cast is part of the subtraction, so that a 16-bit `centre` needs no kernel of its own. */
static gpa_array *centred(gpa_array *x, const gpa_array *centre)
{
    return minus(widened(x), each_channel(centre, x));
}

static gpa_array *normalized(gpa_array *x, gpa_array *mean, gpa_array *gain, gpa_array *bias)
{
    gpa_array *y = times(centred(x, mean), each_channel(gain, x));
    return gpi_laid_like(bias ? plus(y, each_channel(bias, x)) : y, x->dtype, x);
}

gpa_array *gpa_batch_norm(gpa_array *x, gpa_array *mean, gpa_array *variance,
                          gpa_array *const *optional_weight, gpa_array *const *optional_bias,
                          double epsilon)
{
    const char *operation = "batch_norm";
    gpa_array *weight, *bias;

    if (gpi_check_floats(operation, x, 2) || check_vector(operation, "mean", &mean, x, &mean) ||
        check_vector(operation, "variance", &variance, x, &variance) ||
        check_vector(operation, "weight", optional_weight, x, &weight) ||
        check_vector(operation, "bias", optional_bias, x, &bias) ||
        gpi_check_not_negative(operation, "epsilon", epsilon))
        return NULL;
    gpi_composite_begin();
    gpa_auto gpa_array *gain = times_optional(inverse_root(widened(variance), epsilon), weight);
    return gpi_composite_result(normalized(x, mean, gain, bias));
}

/* Each channel's element that lies `quarters` / 4 of the way along every other axis. */
static gpa_array *sample(const gpa_array *x, int quarters)
{
    gpi_geometry geometry = {1, x->offset, {x->shape[CHANNELS]}, {x->strides[CHANNELS]}};

    for (int axis = 0; axis < x->ndim && x->size > 0; axis++)
        if (axis != CHANNELS)
            geometry.offset += x->shape[axis] * quarters / 4 * x->strides[axis];
    return gpi_array_view(x, &geometry);
}

/* Sums of values and of squares share one pass, but cancel unless they are taken about a point near
 * the mean. The median of three elements is one, even if an element is far out. */
static gpa_array *typical_values(const gpa_array *x)
{
    gpa_auto gpa_array *a = sample(x, 1), *b = sample(x, 2), *c = sample(x, 3);
    gpa_auto gpa_array *low = gpa_minimum(a, b), *high = gpa_maximum(a, b);

    return gpa_clip(c, low, high);
}

static void measure(gpa_array *x, gpa_array **mean, gpa_array **variance)
{
    double count = values_per_channel(x);
    gpa_auto gpa_array *origin = typical_values(x);
    gpa_auto gpa_array *offsets = centred(x, origin);
    gpa_auto gpa_array *drift = over(channel_sums(ref(offsets), x), gpa_float(count));
    gpa_array *power = over(channel_sums(gpa_square(offsets), x), gpa_float(count));

    *mean = gpa_add(origin, drift);
    *variance = gpi_consume(GPI_OP_maximum, minus(power, gpa_square(drift)), gpa_float(0));
}

static gpa_status track(gpa_array *running, gpa_array *statistic, double correction,
                        double momentum)
{
    if (!running)
        return GPA_OK;
    gpa_auto gpa_array *next =
        plus(scaled(widened(running), 1 - momentum), scaled(ref(statistic), momentum * correction));
    return gpa_assign(running, next);
}

/* gpa_evaluate() for a list in which NULL stands for an array that is not needed. */
static gpa_status start_together(int count, gpa_array *const *arrays)
{
    gpa_array *needed[8];
    int found = 0;

    for (int i = 0; i < count; i++)
        if (arrays[i])
            needed[found++] = arrays[i];
    return gpa_evaluate(found, needed);
}

gpa_array *gpa_batch_norm_train(gpa_array *x, gpa_array *const *optional_mean,
                                gpa_array *const *optional_variance,
                                gpa_array *const *optional_weight, gpa_array *const *optional_bias,
                                double momentum, double epsilon, gpa_array **saved_mean,
                                gpa_array **saved_inverse_std)
{
    const char *operation = "batch_norm_train";
    gpa_array *running_mean, *running_variance, *weight, *bias, *mean, *y = NULL;

    if (gpi_check_floats(operation, x, 2) ||
        check_running(operation, "running mean", optional_mean, x, &running_mean) ||
        check_running(operation, "running variance", optional_variance, x, &running_variance) ||
        check_vector(operation, "weight", optional_weight, x, &weight) ||
        check_vector(operation, "bias", optional_bias, x, &bias) ||
        gpi_check_fraction(operation, "momentum", momentum) ||
        gpi_check_not_negative(operation, "epsilon", epsilon))
        return NULL;
    double count = values_per_channel(x);
    if (count < 2)
        return GPI_FAIL_NULL(GPA_ERROR_SHAPE, "%s: shape %s has fewer than 2 values to a channel",
                             operation, gpi_format_shape(x->ndim, x->shape).text);

    gpi_composite_begin();
    gpa_auto gpa_array *variance = NULL;
    measure(x, &mean, &variance);
    gpa_array *inverse_std = inverse_root(ref(variance), epsilon);
    gpa_auto gpa_array *gain = times_optional(ref(inverse_std), weight);
    bool started = mean && gain && track(running_mean, mean, 1, momentum) == GPA_OK &&
                   track(running_variance, variance, count / (count - 1), momentum) == GPA_OK &&
                   start_together(GPA_ARRAYS(mean, inverse_std, gain, running_mean,
                                             running_variance)) == GPA_OK;
    gpi_composite_results(
        3, (gpa_array *[]){started ? normalized(x, mean, gain, bias) : NULL, mean, inverse_std},
        (gpa_array * *[]){&y, saved_mean, saved_inverse_std});
    return y;
}

/* Ends the composite. `results` are for the gradients of `x`, the weight and the bias. */
static gpa_status differentiate(gpa_array *grad, gpa_array *x, gpa_array *mean,
                                gpa_array *inverse_std, gpa_array *weight, bool training,
                                gpa_array **const *results)
{
    gpa_dtype dtype = weight ? weight->dtype : x->dtype;
    gpa_auto gpa_array *total = channel_sums(ref(grad), x);
    gpa_auto gpa_array *moment =
        times(channel_sums(times(ref(grad), centred(x, mean)), x), ref(inverse_std));
    gpa_auto gpa_array *gain = times_optional(ref(inverse_std), weight);
    gpa_auto gpa_array *level = NULL, *slope = NULL;
    gpa_array *values[] = {NULL, results[1] ? gpi_consume_cast(ref(moment), dtype) : NULL,
                           results[2] ? gpi_consume_cast(ref(total), dtype) : NULL};

    if (results[0] && training) {
        level = over(ref(total), gpa_float(values_per_channel(x)));
        slope = over(gpa_multiply(moment, inverse_std), gpa_float(values_per_channel(x)));
    }
    gpa_status status =
        start_together(GPA_ARRAYS(values[1], values[2], level, slope, results[0] ? gain : NULL));
    if (status != GPA_OK) {
        gpi_composite_results(3, values, (gpa_array * *[3]){NULL});
        return status;
    }
    if (results[0]) {
        gpa_array *rest = widened(grad);
        if (training)
            rest = minus(minus(rest, each_channel(level, x)),
                         times(centred(x, mean), each_channel(slope, x)));
        values[0] = gpi_laid_like(times(rest, each_channel(gain, x)), x->dtype, x);
    }
    return gpi_composite_results(3, values, results);
}

gpa_status gpa_batch_norm_backward(gpa_array *grad, gpa_array *x, gpa_array *mean,
                                   gpa_array *variance, gpa_array *const *optional_weight,
                                   double epsilon, gpa_array **grad_x, gpa_array **grad_weight,
                                   gpa_array **grad_bias)
{
    const char *operation = "batch_norm_backward";
    gpa_array *weight;

    if (gpi_check_gradient(operation, grad, x, 2) ||
        check_vector(operation, "mean", &mean, x, &mean) ||
        check_vector(operation, "variance", &variance, x, &variance) ||
        check_vector(operation, "weight", optional_weight, x, &weight) ||
        gpi_check_not_negative(operation, "epsilon", epsilon))
        return gpa_error_status();
    gpi_composite_begin();
    gpa_auto gpa_array *inverse_std = inverse_root(widened(variance), epsilon);
    return differentiate(grad, x, mean, inverse_std, weight, false,
                         (gpa_array * *[]){grad_x, grad_weight, grad_bias});
}

gpa_status gpa_batch_norm_train_backward(gpa_array *grad, gpa_array *x, gpa_array *mean,
                                         gpa_array *inverse_std, gpa_array *const *optional_weight,
                                         gpa_array **grad_x, gpa_array **grad_weight,
                                         gpa_array **grad_bias)
{
    const char *operation = "batch_norm_train_backward";
    gpa_array *weight;

    if (gpi_check_gradient(operation, grad, x, 2) ||
        check_vector(operation, "mean", &mean, x, &mean) ||
        check_vector(operation, "inverse deviation", &inverse_std, x, &inverse_std) ||
        check_vector(operation, "weight", optional_weight, x, &weight))
        return gpa_error_status();
    gpi_composite_begin();
    gpa_auto gpa_array *wide = widened(inverse_std);
    return differentiate(grad, x, mean, wide, weight, true,
                         (gpa_array * *[]){grad_x, grad_weight, grad_bias});
}
