/* Activations, softmax and dropout. */
#include "config.h"

#include "common.h"

#include <stdlib.h>

typedef enum curve {
    RELU,
    SIGMOID,
    TANH,
    SOFTPLUS,
    GELU,
    GELU_TANH,
    CURVES
} curve;

#define BETA 1.5
#define THRESHOLD 2.0

static int64_t curve_reference(const layer *l, double *const *inputs, double *y)
{
    for (int64_t i = 0; i < size_of(l->x); i++) {
        double x = inputs[0][i];
        const double values[] = {
            [RELU] = fmax(x, 0),
            [SIGMOID] = 1 / (1 + exp(-x)),
            [TANH] = tanh(x),
            [SOFTPLUS] = BETA * x > THRESHOLD ? x : log(1 + exp(BETA * x)) / BETA,
            [GELU] = x * erfc(-x / sqrt(2)) / 2,
            [GELU_TANH] = x / 2 * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))),
        };
        y[i] = values[*(const curve *)l->settings];
    }
    return size_of(l->x);
}

static gpa_array *curve_forward(const layer *l, gpa_array *const *inputs)
{
    curve c = *(const curve *)l->settings;
    gpa_array *x = inputs[0];

    return c == RELU       ? gpa_relu(x)
           : c == SIGMOID  ? gpa_sigmoid(x)
           : c == TANH     ? gpa_tanh(x)
           : c == SOFTPLUS ? gpa_softplus(x, BETA, THRESHOLD)
                           : gpa_gelu(x, c == GELU_TANH ? GPA_GELU_TANH : 0);
}

static void curve_backward(const layer *l, gpa_array *grad, gpa_array *const *inputs,
                           gpa_array **out)
{
    curve c = *(const curve *)l->settings;
    gpa_auto gpa_array *y = curve_forward(l, inputs);
    gpa_array *x = inputs[0];

    *out = c == RELU       ? gpa_relu_backward(grad, x)
           : c == SIGMOID  ? gpa_sigmoid_backward(grad, y)
           : c == TANH     ? gpa_tanh_backward(grad, y)
           : c == SOFTPLUS ? gpa_softplus_backward(grad, x, BETA, THRESHOLD)
                           : gpa_gelu_backward(grad, x, c == GELU_TANH ? GPA_GELU_TANH : 0);
}

static void activations_agree_with_their_formulas(gpa_context *context)
{
    static const method activation = {"activation", curve_forward, curve_backward, curve_reference};

    for (curve c = 0; c < CURVES; c++) {
        const layer layers[] = {
            {&activation, &c, .x = {4, {2, 5, 3, 9}}},
            {&activation, &c, .x = {2, {0, 3}}},
        };
        check_layers(context, COUNT(layers), layers, c == RELU || c == GELU);
    }
}

typedef struct direction {
    int axis;
    bool logarithm;
} direction;

static int64_t softmax_reference(const layer *l, double *const *inputs, double *y)
{
    const direction *d = l->settings;
    int64_t size = size_of(l->x), length = l->x.shape[d->axis], step = 1;

    for (int axis = d->axis + 1; axis < l->x.ndim; axis++)
        step *= l->x.shape[axis];
    for (int64_t line = 0; line * length < size; line++) {
        int64_t first = line / step * step * length + line % step;
        long double sum = 0;
        for (int64_t i = first; i < first + length * step; i += step)
            sum += exp(inputs[0][i]);
        for (int64_t i = first; i < first + length * step; i += step)
            y[i] = (double)(d->logarithm ? inputs[0][i] - logl(sum) : exp(inputs[0][i]) / sum);
    }
    return size;
}

static gpa_array *softmax_forward(const layer *l, gpa_array *const *inputs)
{
    const direction *d = l->settings;
    return (d->logarithm ? gpa_log_softmax : gpa_softmax)(inputs[0], d->axis - l->x.ndim);
}

static void softmax_backward(const layer *l, gpa_array *grad, gpa_array *const *inputs,
                             gpa_array **out)
{
    const direction *d = l->settings;
    gpa_auto gpa_array *y = softmax_forward(l, inputs);

    *out = (d->logarithm ? gpa_log_softmax_backward : gpa_softmax_backward)(grad, y, d->axis);
}

static void softmax_agrees_with_loops(gpa_context *context)
{
    static const method softmax = {"softmax", softmax_forward, softmax_backward, softmax_reference};

    for (int logarithm = 0; logarithm < 2; logarithm++) {
        const layer layers[] = {
            {&softmax, &(direction){1, logarithm}, .x = {2, {3, 700}}},
            {&softmax, &(direction){1, logarithm}, .x = {4, {2, 6, 3, 5}}},
            {&softmax, &(direction){0, logarithm}, .x = {2, {1, 4}}},
            {&softmax, &(direction){1, logarithm}, .x = {2, {3, 0}}},
        };
        check_layers(context, COUNT(layers), layers, 1);
    }
}

static void extremes_neither_overflow_nor_hide(gpa_context *context)
{
    gpa_array *x = VECTOR(context, GPA_FLOAT32, -1000, 0, 1000, NAN);
    gpa_array *ones = VECTOR(context, GPA_FLOAT32, 1, 1, 1, 1);
    gpa_array *masked = VECTOR(context, GPA_FLOAT32, 1000, -INFINITY, 1000, 0);

    if (left_to_full_check(context))
        return;
    CHECK_VALUES(keep(gpa_relu(x)), 0, 0, 1000, NAN);
    CHECK_VALUES(keep(gpa_relu_backward(ones, x)), 0, 0, 1, 1);
    CHECK_VALUES(keep(gpa_sigmoid(x)), 0, 0.5, 1, NAN);
    CHECK_CLOSE(keep(gpa_softplus(x, 1, INFINITY)), 1e-6, 0, M_LN2, 1000, NAN);
    CHECK_VALUES(keep(gpa_softplus_backward(ones, x, 1, INFINITY)), 0, 0.5, 1, NAN);
    for (unsigned flags = 0; flags <= GPA_GELU_TANH; flags++) {
        CHECK_VALUES(keep(gpa_gelu(x, flags)), 0, 0, 1000, NAN);
        CHECK_VALUES(keep(gpa_gelu_backward(ones, x, flags)), 0, 0.5, 1, NAN);
    }
    CHECK_VALUES(keep(gpa_softmax(masked, 0)), 0.5, 0, 0.5, 0);
    CHECK_CLOSE(keep(gpa_log_softmax(masked, 0)), 1e-6, -M_LN2, -INFINITY, -M_LN2, -1000 - M_LN2);
    CHECK_VALUES(keep(gpa_softmax(x, 0)), NAN, NAN, NAN, NAN);
}

static gpa_array *drop(gpa_array *x, double p, gpa_array **kept)
{
    gpa_auto gpa_rng *rng = gpa_rng_new(gpa_context_of(x), 7, 0);
    return gpa_dropout(rng, x, p, kept);
}

static double *drawn;

static int64_t dropout_reference(const layer *l, double *const *inputs, double *y)
{
    for (int64_t i = 0; i < size_of(l->x); i++)
        y[i] = drawn[i] ? inputs[0][i] / 0.7 : 0;
    return size_of(l->x);
}

static gpa_array *dropout_forward(const layer *l, gpa_array *const *inputs)
{
    (void)l;
    return drop(inputs[0], 0.3, NULL);
}

static void dropout_backward(const layer *l, gpa_array *grad, gpa_array *const *inputs,
                             gpa_array **out)
{
    gpa_auto gpa_array *kept = NULL;

    (void)l;
    gpa_release(drop(inputs[0], 0.3, &kept));
    *out = gpa_dropout_backward(grad, kept, 0.3);
}

static void dropout_keeps_what_bernoulli_draws_in_any_layout(gpa_context *context)
{
    static const method dropout = {"dropout", dropout_forward, dropout_backward, dropout_reference};
    const layer l = {&dropout, NULL, .x = {4, {3, 4, 5, 6}}};
    gpa_rng *rng = keep(gpa_rng_new(keep(gpa_context_open("cpu")), 7, 0));

    drawn = read_doubles(keep(gpa_random_bernoulli(rng, 4, l.x.shape, keep(gpa_float(0.7)))));
    if (CHECK(drawn))
        check_layers(context, 1, &l, 1);
    free(drawn);
}

static void dropout_may_keep_all_or_nothing(gpa_context *context)
{
    gpa_array *x = VECTOR(context, GPA_FLOAT32, 1, -2, NAN);

    if (left_to_full_check(context))
        return;
    CHECK_VALUES(keep(drop(x, 0, NULL)), 1, -2, NAN);
    CHECK_VALUES(keep(drop(x, 1, NULL)), 0, 0, NAN);
}

static void bad_arguments_are_named(gpa_context *context)
{
    gpa_array *x = keep(gpa_empty(context, GPA_FLOAT32, GPA_SHAPE(2, 3))), *kept = NULL;
    gpa_rng *foreign = keep(gpa_rng_new(keep(gpa_context_new("cpu", NULL)), 0, 0));

    CHECK_FAILS(gpa_relu(EXPR("x.astype(int32)", x)), GPA_ERROR_DTYPE, "relu: needs real floats");
    CHECK_FAILS(gpa_relu_backward(EXPR("x.T", x), x), GPA_ERROR_SHAPE,
                "the gradient must have shape (2, 3), not (3, 2)");
    CHECK_FAILS(gpa_tanh_backward(EXPR("x.astype(float16)", x), x), GPA_ERROR_DTYPE,
                "must be float32, not float16");
    CHECK_FAILS(gpa_sigmoid(gpa_softmax(x, 2)), GPA_ERROR_AXIS, "softmax: axis 2");
    CHECK_FAILS(gpa_softplus(x, 0, 20), GPA_ERROR_VALUE, "not 0 and 20");
    CHECK_FAILS(gpa_gelu(x, 2), GPA_ERROR_VALUE, "gelu");
    CHECK_FAILS(drop(x, 1.5, &kept), GPA_ERROR_VALUE, "from 0 to 1, not 1.5");
    CHECK_FAILS(gpa_dropout(foreign, x, 0.5, &kept), GPA_ERROR_VALUE, "different contexts");
    CHECK_FAILS(gpa_dropout_backward(x, x, 0.5), GPA_ERROR_DTYPE, "mask must be bool");
    CHECK(kept == NULL);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(activations_agree_with_their_formulas),
        TEST(softmax_agrees_with_loops),
        TEST(extremes_neither_overflow_nor_hide),
        TEST(dropout_keeps_what_bernoulli_draws_in_any_layout),
        TEST(dropout_may_keep_all_or_nothing),
        TEST(bad_arguments_are_named),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
