/* Cross-entropy and one-hot codes. */
#include "config.h"

#include "common.h"

#include <stdlib.h>

#define MOST_ELEMENTS 2048

typedef struct settings {
    gpa_loss_reduction reduction;
    bool soft, weighted;
    int64_t ignored;
    double smoothing;
} settings;

static int class_axis(const layer *l)
{
    return l->x.ndim > 1;
}

static double label_of(const layer *l, int64_t sample)
{
    int64_t ignored = ((const settings *)l->settings)->ignored;
    int64_t label = sample * 3 % l->x.shape[class_axis(l)];

    return (double)(ignored != GPA_NONE && sample % 4 == 1 ? ignored : label);
}

static double positive(int64_t i)
{
    return fabs(sample_value(i + 20)) / 2;
}

static int64_t reference(const layer *l, double *const *inputs, double *y)
{
    const settings *s = l->settings;
    int64_t classes = l->x.shape[class_axis(l)], count = size_of(l->x) / classes;
    int64_t step = l->x.ndim > 2 ? count / l->x.shape[0] : 1;
    double total = 0, divisor = 0;

    for (int64_t n = 0; n < count; n++) {
        int64_t first = n / step * step * classes + n % step, label = (int64_t)label_of(l, n);
        double sum = 0;
        y[n] = 0;
        if (label == s->ignored)
            continue;
        for (int64_t c = 0; c < classes; c++)
            sum += exp(inputs[0][first + c * step]);
        for (int64_t c = 0; c < classes; c++) {
            double share = s->soft ? positive(first + c * step) : c == label;
            y[n] -= (s->weighted ? positive(c) : 1) * (inputs[0][first + c * step] - log(sum)) *
                    (share * (1 - s->smoothing) + s->smoothing / (double)classes);
        }
        total += y[n];
        divisor += s->weighted && !s->soft ? positive(label) : 1;
    }
    if (s->reduction == GPA_LOSS_EACH)
        return count;
    y[0] = s->reduction == GPA_LOSS_MEAN ? total / divisor : total;
    return 1;
}

static gpa_array *call(const layer *l, gpa_array *grad, gpa_array *x)
{
    const settings *s = l->settings;
    gpa_context *context = gpa_context_of(x);
    static double positives[MOST_ELEMENTS], labels[MOST_ELEMENTS];
    extent e = {0};

    for (int axis = 0; axis < l->x.ndim; axis++)
        if (axis != class_axis(l))
            e.shape[e.ndim++] = l->x.shape[axis];
    for (int i = 0; i < MOST_ELEMENTS; i++) {
        positives[i] = positive(i);
        labels[i] = label_of(l, i);
    }
    gpa_array *target = s->soft ? array_of(context, gpa_dtype_of(x), C_ORDER, l->x, positives)
                                : array_of(context, GPA_INT32, C_ORDER, e, labels);
    gpa_array *weight = array_of(context, gpa_dtype_of(x), C_ORDER,
                                 (extent){1, {l->x.shape[class_axis(l)]}}, positives);
    gpa_array *const *optional = s->weighted ? &weight : NULL;
    return grad ? gpa_cross_entropy_backward(grad, x, target, optional, s->ignored, s->smoothing,
                                             s->reduction)
                : gpa_cross_entropy(x, target, optional, s->ignored, s->smoothing, s->reduction);
}

static gpa_array *forward(const layer *l, gpa_array *const *inputs)
{
    return call(l, NULL, inputs[0]);
}

static void backward(const layer *l, gpa_array *grad, gpa_array *const *inputs, gpa_array **out)
{
    *out = call(l, grad, inputs[0]);
}

static void cross_entropy_agrees_with_loops(gpa_context *context)
{
    static const method entropy = {"cross_entropy", forward, backward, reference};
    const layer layers[] = {
        {&entropy, &(settings){GPA_LOSS_MEAN, false, true, -100, 0.125}, .x = {2, {9, 10}}},
        {&entropy, &(settings){GPA_LOSS_MEAN, false, false, GPA_NONE, 0}, .x = {2, {5, 400}}},
        {&entropy, &(settings){GPA_LOSS_MEAN, false, false, 2, 0.25}, .x = {4, {2, 5, 3, 2}}},
        {&entropy, &(settings){GPA_LOSS_EACH, false, true, 99, 0}, .x = {3, {3, 4, 5}}},
        {&entropy, &(settings){GPA_LOSS_MEAN, true, true, GPA_NONE, 0.125}, .x = {3, {2, 4, 3}}},
        {&entropy, &(settings){GPA_LOSS_SUM, true, false, GPA_NONE, 0}, .x = {2, {4, 3}}},
        {&entropy, &(settings){GPA_LOSS_EACH, false, false, GPA_NONE, 0}, .x = {1, {6}}},
        {&entropy, &(settings){GPA_LOSS_SUM, false, true, GPA_NONE, 0}, .x = {2, {0, 3}}},
    };

    check_layers(context, COUNT(layers), layers, 1);
}

static void masked_classes_and_ignored_samples_spoil_nothing(gpa_context *context)
{
    gpa_array *x = array_of(context, GPA_FLOAT32, C_ORDER, (extent){2, {2, 3}},
                            (double[]){1000, -INFINITY, 1000, NAN, 0, 0});
    gpa_array *labels = VECTOR(context, GPA_UINT8, 2, 255), *one = keep(gpa_int(1));

    if (left_to_full_check(context))
        return;
    CHECK_CLOSE(keep(gpa_cross_entropy(x, labels, NULL, 255, 0, GPA_LOSS_MEAN)), 1e-6, M_LN2);
    CHECK_VALUES(keep(gpa_cross_entropy_backward(one, x, labels, NULL, 255, 0, GPA_LOSS_MEAN)), 0.5,
                 0, -0.5, 0, 0, 0);
}

static void one_hot_marks_each_label(gpa_context *context)
{
    gpa_array *labels = VECTOR(context, GPA_INT16, 2, 0);
    gpa_array *hot = keep(gpa_one_hot(EXPR("labels[::-1, None]", labels), 3, GPA_FLOAT16));

    CHECK_SHAPE(hot, 2, 1, 3);
    CHECK_VALUES(hot, 1, 0, 0, 0, 0, 1);
    CHECK(gpa_dtype_of(hot) == GPA_FLOAT16);
    CHECK_SHAPE(keep(gpa_one_hot(EXPR("labels[:0]", labels), 3, GPA_BOOL)), 0, 3);
}

static void a_label_out_of_range_fails_when_it_is_read(gpa_context *context)
{
    gpa_array *x = samples(context, GPA_FLOAT32, C_ORDER, (extent){2, {2, 3}});
    gpa_array *negative = VECTOR(context, GPA_INT32, 0, -1),
              *large = VECTOR(context, GPA_INT32, 3, 0);
    double loss;
    bool hot[6];

    CHECK_FAILS(gpa_item_float(keep(gpa_cross_entropy(x, negative, NULL, GPA_NONE, 0, 0)), &loss),
                GPA_ERROR_INDEX, "cross_entropy: label -1 is out of range for 3 classes");
    CHECK_FAILS(gpa_to_host(keep(gpa_one_hot(large, 3, GPA_BOOL)), hot, sizeof hot),
                GPA_ERROR_INDEX, "one_hot: label 3 is out of range for 3 classes");
}

static void bad_arguments_are_named(gpa_context *context)
{
    gpa_array *x = keep(gpa_empty(context, GPA_FLOAT32, GPA_SHAPE(2, 3)));
    gpa_array *labels = VECTOR(context, GPA_INT32, 0, 1), *two = VECTOR(context, GPA_FLOAT32, 1, 1);

    CHECK_FAILS(gpa_cross_entropy(EXPR("x.T", x), labels, NULL, GPA_NONE, 0, 0), GPA_ERROR_SHAPE,
                "for shape (3, 2), the labels must have shape (3,), not (2,)");
    CHECK_FAILS(gpa_cross_entropy(x, two, NULL, GPA_NONE, 0, 0), GPA_ERROR_SHAPE,
                "probabilities must have shape (2, 3)");
    CHECK_FAILS(gpa_cross_entropy(x, labels, &two, GPA_NONE, 0, 0), GPA_ERROR_SHAPE,
                "weight must have shape (3,)");
    CHECK_FAILS(gpa_cross_entropy(EXPR("x[:, :0]", x), labels, NULL, GPA_NONE, 0, 0),
                GPA_ERROR_SHAPE, "(2, 0) has no classes");
    CHECK_FAILS(gpa_cross_entropy(x, x, NULL, 1, 0, 0), GPA_ERROR_VALUE, "cannot be ignored");
    CHECK_FAILS(gpa_cross_entropy(x, labels, NULL, GPA_NONE, -1, 0), GPA_ERROR_VALUE, "smoothing");
    CHECK_FAILS(gpa_cross_entropy(x, labels, NULL, GPA_NONE, 0, 3), GPA_ERROR_VALUE,
                "not a reduction");
    CHECK_FAILS(gpa_cross_entropy_backward(two, x, labels, NULL, GPA_NONE, 0, 0), GPA_ERROR_SHAPE,
                "gradient must have shape (), not (2,)");
    CHECK_FAILS(gpa_one_hot(two, 3, GPA_BOOL), GPA_ERROR_DTYPE, "integers, not float32");
    CHECK_FAILS(gpa_one_hot(labels, 0, GPA_BOOL), GPA_ERROR_VALUE, "0 classes");
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(cross_entropy_agrees_with_loops),
        TEST(masked_classes_and_ignored_samples_spoil_nothing),
        TEST(one_hot_marks_each_label),
        TEST(a_label_out_of_range_fails_when_it_is_read),
        TEST(bad_arguments_are_named),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
