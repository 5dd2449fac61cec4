/* Each operation takes as few kernels as it should, and keeps no array that nobody asked for. */
#include "config.h"

#include "common.h"

typedef struct meter {
    gpa_context *context;
    int64_t launches, bytes;
} meter;

static meter start(gpa_context *context)
{
    CHECK_OK(gpa_synchronize(context));
    CHECK_OK(gpa_context_trim(context));
    return (meter){context, launches(context), gpa_context_stat(context, GPA_STAT_BYTES_IN_USE)};
}

/* Since the start there have been at most `kernels` launches, and the peak of memory has had room
 * for no more than `arrays` arrays like `x`. */
static void check_cost(meter m, const char *what, int kernels, int arrays, gpa_array *x)
{
    CHECK_OK(gpa_synchronize(m.context));
    int64_t launched = launches(m.context) - m.launches;
    int64_t peak = gpa_context_stat(m.context, GPA_STAT_PEAK_BYTES) - m.bytes;
    int64_t held = peak / (gpa_size(x) * (int64_t)gpa_dtype_size(gpa_dtype_of(x)));

    CHECK_THAT(launched >= 1 && launched <= kernels, "%s: %d kernels", what, (int)launched);
    CHECK_THAT(held <= arrays, "%s: memory for %d arrays", what, (int)held);
}

#define CHECK_COST(kernels, arrays, call)                                                          \
    do {                                                                                           \
        meter m = start(context);                                                                  \
        CHECK_THAT(keep(call), "%s", gpa_error_message());                                         \
        check_cost(m, #call, kernels, arrays, x);                                                  \
    } while (0)

/* Large enough that the planner would rather cut than repeat work. */
static const extent rows = {2, {512, 128}}, images = {4, {8, 16, 32, 32}};

static void activations_take_one_pass(gpa_context *context)
{
    if (left_to_full_check(context))
        return;
    gpa_array *x = samples(context, GPA_FLOAT16, C_ORDER, rows);
    gpa_array *g = samples(context, GPA_FLOAT16, C_ORDER, rows), *kept = NULL;

    CHECK_COST(1, 1, gpa_sigmoid(x));
    CHECK_COST(1, 1, gpa_relu_backward(g, x));
    CHECK_COST(1, 1, gpa_softplus(x, 1, 20));
    CHECK_COST(1, 1, gpa_gelu_backward(g, x, GPA_GELU_TANH));
    CHECK_COST(1, 1, gpa_softmax(x, 1));
    CHECK_COST(1, 1, gpa_softmax_backward(g, x, 1));
    CHECK_COST(1, 1, gpa_log_softmax(x, 1));
    CHECK_COST(1, 1, gpa_log_softmax_backward(g, x, 1));
    CHECK_COST(1, 1, gpa_dropout(keep(gpa_rng_new(context, 0, 0)), x, 0.5, &kept));
    CHECK_COST(1, 1, gpa_dropout_backward(g, keep(kept), 0.5));
}

static void cross_entropy_takes_one_pass_each_way(gpa_context *context)
{
    if (left_to_full_check(context))
        return;
    gpa_array *x = samples(context, GPA_FLOAT32, C_ORDER, rows), *one = keep(gpa_float(1));
    gpa_array *labels = array_of(context, GPA_INT32, C_ORDER, (extent){1, {512}}, (double[512]){1});

    CHECK_COST(1, 0, gpa_cross_entropy(x, labels, NULL, GPA_NONE, 0, GPA_LOSS_EACH));
    CHECK_COST(2, 0, gpa_cross_entropy(x, labels, NULL, GPA_NONE, 0, GPA_LOSS_MEAN));
    CHECK_COST(1, 1, gpa_cross_entropy_backward(one, x, labels, NULL, GPA_NONE, 0, GPA_LOSS_MEAN));
    CHECK_COST(2, 1, gpa_one_hot(labels, 128, GPA_FLOAT32));
}

/* A long sum may finish in a second launch, which reads only the partial sums. */
#define SUM (is_cpu(context) ? 1 : 2)

static void layer_norm_reads_once_and_again_for_the_parameters(gpa_context *context)
{
    if (left_to_full_check(context))
        return;
    gpa_array *x = samples(context, GPA_FLOAT32, C_ORDER, rows), *out[3] = {NULL};
    gpa_array *g = samples(context, GPA_FLOAT32, C_ORDER, rows), *w = EXPR("x[0]", x);

    CHECK_COST(1, 1, gpa_layer_norm(x, 1, &w, &w, 1e-5));
    meter m = start(context);
    CHECK_OK(gpa_layer_norm_backward(g, x, 1, &w, 1e-5, &out[0], &out[1], &out[2]));
    check_cost(m, "backward", 1 + SUM, 1, x);
    for (int i = 0; i < 3; i++)
        keep(out[i]);
}

static gpa_array *rectified(gpa_array *y)
{
    gpa_replace(&y, gpa_relu(y));
    return y;
}

static void batch_norm_reads_twice_and_fuses_with_relu(gpa_context *context)
{
    if (left_to_full_check(context))
        return;
    for (layout order = C_ORDER; order <= CHANNELS_LAST; order++) {
        gpa_array *x = samples(context, GPA_FLOAT32, order, images), *v[4], *out[3] = {NULL};
        gpa_array *g = samples(context, GPA_FLOAT32, order, images);
        gpa_auto gpa_array *mean = NULL, *inverse_std = NULL;
        for (int i = 0; i < 4; i++)
            v[i] = samples(context, GPA_FLOAT32, C_ORDER, (extent){1, {16}});

        CHECK_COST(SUM + 1, 1,
                   rectified(gpa_batch_norm_train(x, &v[0], &v[1], &v[2], &v[3], 0.1, 1e-5, &mean,
                                                  &inverse_std)));
        CHECK_COST(2, 1, rectified(gpa_batch_norm(x, v[0], v[1], &v[2], &v[3], 1e-5)));
        meter m = start(context);
        CHECK_OK(gpa_batch_norm_train_backward(g, x, mean, inverse_std, &v[2], &out[0], &out[1],
                                               &out[2]));
        check_cost(m, "backward", SUM + 1, 1, x);
        for (int i = 0; i < 3; i++)
            keep(out[i]);
        m = start(context);
        CHECK_OK(gpa_batch_norm_backward(g, x, v[0], v[1], &v[2], 1e-5, &out[0], &out[1], &out[2]));
        check_cost(m, "backward in inference", SUM + 1, 1, x);
        for (int i = 0; i < 3; i++)
            keep(out[i]);
    }
}

static void local_response_norm_takes_a_window_and_a_map(gpa_context *context)
{
    if (left_to_full_check(context))
        return;
    gpa_array *x = samples(context, GPA_FLOAT32, CHANNELS_LAST, images);

    CHECK_COST(2, 1, gpa_local_response_norm(x, 5, 1e-4, 0.75, 1));
    CHECK_COST(4, 3, gpa_local_response_norm_backward(x, x, 5, 1e-4, 0.75, 1));
}

/* Returns whether a block's passes, both ways, found the memory that they need. */
static bool run_block(gpa_array *x)
{
    const gpa_pool_window w = {2, .size = {2, 2}};
    gpa_auto gpa_array *mean = NULL, *inverse_std = NULL, *choices = NULL, *dx = NULL, *dw = NULL;
    gpa_auto gpa_array *y =
        gpa_batch_norm_train(x, NULL, NULL, NULL, NULL, 0, 0, &mean, &inverse_std);

    gpa_replace(&y, gpa_local_response_norm(y, 3, 1, 1, 1));
    gpa_replace(&y, gpa_max_pool(y, &w, &choices));
    gpa_replace(&y, gpa_max_pool_backward(y, choices, images.ndim, images.shape, &w));
    gpa_replace(&y, gpa_local_response_norm_backward(y, x, 3, 1, 1, 1));
    gpa_batch_norm_train_backward(y, x, mean, inverse_std, NULL, &dx, &dw, NULL);
    return gpa_evaluate(GPA_ARRAYS(dx, dw)) == GPA_OK;
}

static void a_lack_of_memory_fails_cleanly(gpa_context *context)
{
    if (left_to_full_check(context))
        return;
    gpa_context *own = keep(gpa_context_new(gpa_context_device(context)->name, NULL));
    gpa_array *x = samples(own, GPA_FLOAT32, SCATTERED, images);
    int64_t held = start(own).bytes;
    bool done = false;

    for (int64_t room = 1; !done && CHECK(room < 16 * held); room += room / 4 + 256) {
        CHECK_OK(gpa_context_set_memory_limit(own, (uint64_t)(held + room)));
        done = run_block(x);
        CHECK(done ? room > held / 2 : gpa_error_status() == GPA_ERROR_MEMORY);
        CHECK_INT(gpa_context_stat(own, GPA_STAT_BYTES_IN_USE), held);
    }
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(activations_take_one_pass),
        TEST(cross_entropy_takes_one_pass_each_way),
        TEST(layer_norm_reads_once_and_again_for_the_parameters),
        TEST(batch_norm_reads_twice_and_fuses_with_relu),
        TEST(local_response_norm_takes_a_window_and_a_map),
        TEST(a_lack_of_memory_fails_cleanly),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
