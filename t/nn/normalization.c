/* Batch, layer and local response normalization. */
#include "config.h"

#include "common.h"

#include <stdlib.h>

#define EPS 1e-3
#define MOST_GROUPS 64

static int64_t inner_size(const layer *l)
{
    int64_t size = 1;

    for (int axis = 2; axis < l->x.ndim; axis++)
        size *= l->x.shape[axis];
    return size;
}

/* Element `i` is in group `i / run % groups`. */
static void measure(const double *x, int64_t size, int64_t run, int64_t groups, double *mean,
                    double *variance)
{
    double count = (double)size / (double)groups;

    for (int64_t group = 0; group < groups; group++)
        mean[group] = variance[group] = 0;
    for (int64_t i = 0; i < size; i++)
        mean[i / run % groups] += x[i] / count;
    for (int64_t i = 0; i < size; i++)
        variance[i / run % groups] += pow(x[i] - mean[i / run % groups], 2) / count;
}

static double affine(const layer *l, double *const *inputs, int64_t i, double standard)
{
    return l->parameters.ndim ? standard * inputs[1][i] + inputs[2][i] : standard;
}

static gpa_array *const *optional(const layer *l, gpa_array *const *inputs, int i)
{
    return l->parameters.ndim ? &inputs[i] : NULL;
}

/* The gradients that a layer without parameters does not ask for. */
static gpa_array **wanted(const layer *l, gpa_array **out, int i)
{
    return l->parameters.ndim ? &out[i] : NULL;
}

static void fixed_statistics(double *mean, double *variance)
{
    for (int c = 0; c < MOST_GROUPS; c++) {
        mean[c] = sample_value(c + 7);
        variance[c] = fabs(sample_value(c + 9));
    }
}

/* Its settings say whether it is training. */
static int64_t batch_reference(const layer *l, double *const *inputs, double *y)
{
    double mean[MOST_GROUPS] = {0}, variance[MOST_GROUPS] = {0};
    int64_t size = size_of(l->x), run = inner_size(l), channels = l->x.shape[1];

    fixed_statistics(mean, variance);
    if (*(const bool *)l->settings)
        measure(inputs[0], size, run, channels, mean, variance);
    for (int64_t i = 0; i < size; i++) {
        int64_t c = i / run % channels;
        y[i] = affine(l, inputs, c, (inputs[0][i] - mean[c]) / sqrt(variance[c] + EPS));
    }
    return size;
}

static gpa_array *fixed(gpa_array *x, int which)
{
    double values[2][MOST_GROUPS];

    fixed_statistics(values[0], values[1]);
    return array_of(gpa_context_of(x), gpa_dtype_of(x), C_ORDER, (extent){1, {gpa_dim(x, 1)}},
                    values[which]);
}

static gpa_array *batch_forward(const layer *l, gpa_array *const *in)
{
    gpa_array *const *weight = optional(l, in, 1), *const *bias = optional(l, in, 2);

    if (*(const bool *)l->settings)
        return gpa_batch_norm_train(in[0], NULL, NULL, weight, bias, 0.1, EPS, NULL, NULL);
    return gpa_batch_norm(in[0], fixed(in[0], 0), fixed(in[0], 1), weight, bias, EPS);
}

static void batch_backward(const layer *l, gpa_array *grad, gpa_array *const *in, gpa_array **out)
{
    gpa_array *const *weight = optional(l, in, 1);
    gpa_auto gpa_array *mean = NULL, *inverse_std = NULL;

    if (!*(const bool *)l->settings) {
        CHECK_OK(gpa_batch_norm_backward(grad, in[0], fixed(in[0], 0), fixed(in[0], 1), weight, EPS,
                                         out, wanted(l, out, 1), wanted(l, out, 2)));
        return;
    }
    gpa_release(gpa_batch_norm_train(in[0], NULL, NULL, weight, NULL, 0, EPS, &mean, &inverse_std));
    CHECK_OK(gpa_batch_norm_train_backward(grad, in[0], mean, inverse_std, weight, out,
                                           wanted(l, out, 1), wanted(l, out, 2)));
}

static void batch_norm_agrees_with_loops(gpa_context *context)
{
    static const method batch = {"batch_norm", batch_forward, batch_backward, batch_reference};

    for (int mode = 0; mode < 2; mode++) {
        bool training = mode;
        const layer layers[] = {
            {&batch, &training, {4, {5, 8, 6, 10}}, {1, {8}}},
            {&batch, &training, {2, {7, 3}}, {1, {3}}},
            {&batch, &training, .x = {5, {1, 2, 3, 2, 5}}},
            {&batch, &training, {3, {4, 0, 2}}, {1, {0}}},
        };
        check_layers(context, COUNT(layers), layers, 1);
    }
}

static void running_statistics_move_towards_the_unbiased_ones(gpa_context *context)
{
    gpa_array *x = array_of(context, GPA_FLOAT16, C_ORDER, (extent){2, {3, 2}},
                            (double[]){1, 10, 2, 10, 6, 10});
    gpa_array *running_mean = VECTOR(context, GPA_FLOAT32, 1, 2);
    gpa_array *running_variance = VECTOR(context, GPA_FLOAT16, 3, 4);
    gpa_auto gpa_array *mean = NULL, *inverse_std = NULL;

    keep(gpa_batch_norm_train(x, &running_mean, &running_variance, NULL, NULL, 0.25, 0.25, &mean,
                              &inverse_std));
    CHECK_CLOSE(running_mean, 1e-6, 1.5, 4);
    CHECK_VALUES(running_variance, 4, 3);
    CHECK_CLOSE(mean, 1e-6, 3, 10);
    CHECK_CLOSE(inverse_std, 1e-6, 1 / sqrt(14.0 / 3 + 0.25), 2);
    CHECK(gpa_dtype_of(mean) == GPA_FLOAT32 && gpa_dtype_of(inverse_std) == GPA_FLOAT32);
}

/* A plain sum of squares would lose every digit here, and a shift by one element most of them. */
static void the_variance_survives_a_large_mean_and_an_outlier(gpa_context *context)
{
    enum {
        LENGTH = 1 << 17
    };
    static double values[LENGTH];
    double mean, variance;

    if (left_to_full_check(context))
        return;
    for (int outlier = 0; outlier < LENGTH; outlier += LENGTH / 4) {
        gpa_auto gpa_array *inverse_std = NULL;
        for (int i = 0; i < LENGTH; i++)
            values[i] = i == outlier ? 0 : 4096 + sample_value(i);
        measure(values, LENGTH, 1, 1, &mean, &variance);
        gpa_array *x = array_of(context, GPA_FLOAT32, C_ORDER, (extent){2, {LENGTH, 1}}, values);
        keep(gpa_batch_norm_train(x, NULL, NULL, NULL, NULL, 0, 0, NULL, &inverse_std));
        CHECK_CLOSE(EXPR("inverse_std * sqrt(variance)", inverse_std, variance), 1e-6, 1);
    }
}

static void a_nan_spoils_only_its_channel(gpa_context *context)
{
    gpa_array *x =
        array_of(context, GPA_FLOAT32, C_ORDER, (extent){2, {2, 2}}, (double[]){NAN, 1, 2, 3});

    if (left_to_full_check(context))
        return;
    CHECK_VALUES(keep(gpa_batch_norm_train(x, NULL, NULL, NULL, NULL, 0, 0, NULL, NULL)), NAN, -1,
                 NAN, 1);
    CHECK_VALUES(keep(gpa_layer_norm(x, 1, NULL, NULL, 0)), NAN, NAN, -1, 1);
}

/* Its settings are the number of axes. */
static int64_t layer_reference(const layer *l, double *const *inputs, double *y)
{
    double mean[MOST_GROUPS] = {0}, variance[MOST_GROUPS] = {0};
    int64_t size = size_of(l->x), run = 1;

    for (int i = 1; i <= *(const int *)l->settings; i++)
        run *= l->x.shape[l->x.ndim - i];
    measure(inputs[0], size, run, size / run, mean, variance);
    for (int64_t i = 0; i < size; i++)
        y[i] = affine(l, inputs, i % run,
                      (inputs[0][i] - mean[i / run]) / sqrt(variance[i / run] + EPS));
    return size;
}

static gpa_array *layer_forward(const layer *l, gpa_array *const *in)
{
    return gpa_layer_norm(in[0], *(const int *)l->settings, optional(l, in, 1), optional(l, in, 2),
                          EPS);
}

static void layer_backward(const layer *l, gpa_array *grad, gpa_array *const *in, gpa_array **out)
{
    CHECK_OK(gpa_layer_norm_backward(grad, in[0], *(const int *)l->settings, optional(l, in, 1),
                                     EPS, out, wanted(l, out, 1), wanted(l, out, 2)));
}

static void layer_norm_agrees_with_loops(gpa_context *context)
{
    static const method rows = {"layer_norm", layer_forward, layer_backward, layer_reference};
    const layer layers[] = {
        {&rows, &(int){1}, {2, {3, 300}}, {1, {300}}},
        {&rows, &(int){2}, {4, {2, 3, 4, 5}}, {2, {4, 5}}},
        {&rows, &(int){3}, .x = {4, {2, 3, 2, 3}}},
        {&rows, &(int){1}, {1, {6}}, {1, {6}}},
        {&rows, &(int){1}, {2, {0, 4}}, {1, {4}}},
    };

    check_layers(context, COUNT(layers), layers, 1);
}

/* Its settings are the size. */
static int64_t response_reference(const layer *l, double *const *inputs, double *y)
{
    int64_t size = *(const int *)l->settings, run = inner_size(l), channels = l->x.shape[1];

    for (int64_t i = 0; i < size_of(l->x); i++) {
        int64_t c = i / run % channels;
        double sum = 0;
        for (int64_t other = c - size / 2; other <= c + (size - 1) / 2; other++)
            sum += other >= 0 && other < channels ? pow(inputs[0][i + (other - c) * run], 2) : 0;
        y[i] = inputs[0][i] / pow(2 + 0.5 * sum / (double)size, 0.75);
    }
    return size_of(l->x);
}

static gpa_array *response_forward(const layer *l, gpa_array *const *in)
{
    return gpa_local_response_norm(in[0], *(const int *)l->settings, 0.5, 0.75, 2);
}

static void response_backward(const layer *l, gpa_array *grad, gpa_array *const *in,
                              gpa_array **out)
{
    *out = gpa_local_response_norm_backward(grad, in[0], *(const int *)l->settings, 0.5, 0.75, 2);
}

static void local_response_norm_agrees_with_loops(gpa_context *context)
{
    static const method response = {"local_response_norm", response_forward, response_backward,
                                    response_reference};
    const layer layers[] = {
        {&response, &(int){4}, .x = {4, {2, 8, 3, 4}}}, {&response, &(int){5}, .x = {3, {3, 2, 5}}},
        {&response, &(int){40}, .x = {3, {1, 3, 2}}},   {&response, &(int){1}, .x = {2, {3, 4}}},
        {&response, &(int){3}, .x = {3, {2, 0, 5}}},
    };

    check_layers(context, COUNT(layers), layers, 1);
}

static void bad_arguments_are_named_and_change_nothing(gpa_context *context)
{
    gpa_array *x = keep(gpa_empty(context, GPA_FLOAT32, GPA_SHAPE(2, 3, 4))), *out = NULL;
    gpa_array *three = VECTOR(context, GPA_FLOAT32, 1, 2, 3), *two = EXPR("three[:2]", three);
    gpa_array *stuck = keep(gpa_broadcast_to(EXPR("three[0]", three), GPA_SHAPE(3)));
    gpa_array *half = VECTOR(context, GPA_FLOAT16, 1, 2, 3), *failed = NULL;

    CHECK_FAILS(gpa_batch_norm(x, three, two, NULL, NULL, 0), GPA_ERROR_SHAPE,
                "for shape (2, 3, 4), the variance must have shape (3,), not (2,)");
    CHECK_FAILS(gpa_batch_norm(three, three, three, NULL, NULL, 0), GPA_ERROR_SHAPE,
                "at least 2 axes");
    CHECK_FAILS(gpa_batch_norm(x, three, three, &half, NULL, 0), GPA_ERROR_DTYPE, "not float16");
    CHECK_FAILS(gpa_batch_norm(x, three, three, &failed, NULL, 0), GPA_ERROR_VALUE, "NULL");
    CHECK_FAILS(gpa_batch_norm_train(x, &three, &stuck, NULL, NULL, 0.1, 0, &out, NULL),
                GPA_ERROR_VALUE, "running variance is read-only");
    CHECK_FAILS(gpa_batch_norm_train(x, &three, NULL, NULL, NULL, 2, 0, &out, NULL),
                GPA_ERROR_VALUE, "momentum");
    CHECK_FAILS(
        gpa_batch_norm_train(EXPR("x[:1, :, :1]", x), &three, NULL, NULL, NULL, 0.1, 0, &out, NULL),
        GPA_ERROR_SHAPE, "(1, 3, 1) has fewer than 2 values");
    CHECK_FAILS(gpa_batch_norm_train_backward(three, x, three, three, NULL, &out, NULL, NULL),
                GPA_ERROR_SHAPE, "gradient must have shape (2, 3, 4)");
    CHECK_FAILS(gpa_layer_norm(x, 2, &three, NULL, 0), GPA_ERROR_SHAPE, "must have shape (3, 4)");
    CHECK_FAILS(gpa_layer_norm(x, 4, NULL, NULL, 0), GPA_ERROR_AXIS,
                "last 4 axes of shape (2, 3, 4)");
    CHECK_FAILS(gpa_layer_norm_backward(x, x, 1, NULL, -1, &out, NULL, NULL), GPA_ERROR_VALUE,
                "epsilon");
    CHECK_FAILS(gpa_local_response_norm(x, 0, 1, 1, 1), GPA_ERROR_VALUE, "size must be from 1");
    CHECK_FAILS(gpa_local_response_norm(x, 3, NAN, 1, 1), GPA_ERROR_VALUE, "finite");
    CHECK_VALUES(three, 1, 2, 3);
    CHECK(out == NULL);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(batch_norm_agrees_with_loops),
        TEST(running_statistics_move_towards_the_unbiased_ones),
        TEST(the_variance_survives_a_large_mean_and_an_outlier),
        TEST(a_nan_spoils_only_its_channel),
        TEST(layer_norm_agrees_with_loops),
        TEST(local_response_norm_agrees_with_loops),
        TEST(bad_arguments_are_named_and_change_nothing),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
