/* Where results lie, what a pass takes besides, and what repeats. */
#include "config.h"

#include "reference.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define THREADS 4

static const layer plain = {4, 8, 8, {12, 10}, {3, 3}, {.padding = {1, 1}}, false};
static const layer depthwise = {4, 8, 8, {12, 10}, {3, 3}, {.padding = {1, 1}, .groups = 8}, false};

/* Without gaps, and with its channels last in memory or else first. */
static bool lies(gpa_array *x, bool last)
{
    return gpa_is_contiguous(keep(gpa_moveaxis(x, GPA_AXES(1), GPA_AXES(last ? -1 : 1))));
}

static void make_arrays(gpa_context *context, const layer *l, bool last, gpa_array **arrays)
{
    for (part p = 0; p < PARTS; p++)
        arrays[p] = array_of(context, l, p, GPA_FLOAT32, last);
    CHECK_OK(gpa_synchronize(context));
}

static void results_lie_in_the_order_of_the_images(gpa_context *context)
{
    gpa_array *arrays[PARTS];

    for (int i = 0; i < 4; i++) {
        const layer *l = i / 2 ? &depthwise : &plain;
        make_arrays(context, l, i % 2, arrays);
        arrays[WEIGHT] = array_of(context, l, WEIGHT, GPA_FLOAT32, false);
        for (part p = 0; p < PARTS; p++)
            CHECK(lies(run_pass(l, p, arrays), i % 2));
        gpa_array *bias = keep(gpa_ones(context, GPA_FLOAT32, GPA_SHAPE(8)));
        gpa_array *y = keep(gpa_conv(arrays[INPUT], arrays[WEIGHT], &bias, &l->options));
        CHECK(lies(y, i % 2));
    }
}

static void one_channel_leaves_the_order_to_the_weights_or_the_shape(gpa_context *context)
{
    layer l = {2, 1, 8, {6, 5}, {3, 3}, {.groups = 1}, false};
    gpa_array *arrays[PARTS];

    make_arrays(context, &l, false, arrays);
    CHECK(gpa_is_contiguous(run_pass(&l, OUTPUT, arrays)));
    l.options.flags = GPA_CONV_CHANNELS_LAST;
    CHECK(lies(run_pass(&l, OUTPUT, arrays), true));
    l.options.flags = 0;
    l.transposed = true;
    make_arrays(context, &l, true, arrays);
    CHECK(lies(run_pass(&l, OUTPUT, arrays), true));
}

/* The most that a pass held at once beyond its operands and its result. */
static int64_t scratch_of(gpa_context *context, const layer *l, part p, gpa_array *const *arrays)
{
    CHECK_OK(gpa_context_trim(context));
    gpa_array *result = run_pass(l, p, arrays);
    CHECK_OK(gpa_evaluate(1, &result));
    return gpa_context_stat(context, GPA_STAT_PEAK_BYTES) -
           gpa_context_stat(context, GPA_STAT_BYTES_IN_USE);
}

/* Whole columns would take 2.3 MB, and a copy of the images 256 KB. The pool rounds sizes up. */
static void scratch_memory_stays_within_the_limit(gpa_context *context)
{
    const layer l = {2,    8, 8, {64, 64}, {3, 3}, {.padding = {1, 1}, .workspace_limit = 100000},
                     false};
    gpa_array *arrays[PARTS];

    for (int last = 0; last < 2; last++) {
        make_arrays(context, &l, last, arrays);
        for (part p = 0; p < PARTS; p++) {
            int64_t bytes = scratch_of(context, &l, p, arrays);
            CHECK_THAT(bytes <= 125000, "pass %d took %" PRId64 " bytes", p, bytes);
        }
    }
}

static void a_lack_of_memory_is_an_error_and_passes(gpa_context *context)
{
    gpa_array *arrays[PARTS];

    make_arrays(context, &plain, false, arrays);
    CHECK_OK(gpa_context_trim(context));
    int64_t used = gpa_context_stat(context, GPA_STAT_BYTES_IN_USE);
    CHECK_OK(gpa_context_set_memory_limit(context, (uint64_t)used + 1));
    CHECK_FAILS(gpa_conv(arrays[INPUT], arrays[WEIGHT], NULL, NULL), GPA_ERROR_MEMORY, "memory");
    CHECK_INT(gpa_context_stat(context, GPA_STAT_BYTES_IN_USE), used);
    CHECK_OK(gpa_context_set_memory_limit(context, 0));
    check_result(&plain, OUTPUT, run_pass(&plain, OUTPUT, arrays));
}

static void depthwise_layers_take_a_few_launches(gpa_context *context)
{
    const layer l = {2, 200, 200, {5, 5}, {3, 3}, {.groups = 200}, false};
    gpa_array *arrays[PARTS];

    make_arrays(context, &l, false, arrays);
    for (part p = 0; p < PARTS; p++) {
        int64_t before = gpa_context_stat(context, GPA_STAT_KERNELS_LAUNCHED);
        gpa_array *result = run_pass(&l, p, arrays);
        CHECK_OK(gpa_evaluate(1, &result));
        CHECK(gpa_context_stat(context, GPA_STAT_KERNELS_LAUNCHED) - before <= 4);
    }
}

/* The same array with values whose sums round. */
static gpa_array *roughened(gpa_array *x)
{
    return keep(GPA_EXPR("x * 0.3217 + 0.1", x));
}

static void a_pass_gives_the_same_bits_each_time(gpa_context *context)
{
    gpa_array *arrays[PARTS];

    for (int i = 0; i < 2; i++) {
        const layer l = {16, 8, 8, {40, 40}, {3, 3}, {.stride = {2}, .groups = i ? 8 : 1}, false};
        make_arrays(context, &l, false, arrays);
        for (part p = 0; p < PARTS; p++)
            arrays[p] = roughened(arrays[p]);
        for (part p = 0; p < PARTS; p++) {
            gpa_array *result = run_pass(&l, p, arrays);
            double *first = read_doubles(result), *second = read_doubles(run_pass(&l, p, arrays));
            CHECK(first && second &&
                  memcmp(first, second, (size_t)gpa_size(result) * sizeof *first) == 0);
            free(first);
            free(second);
        }
    }
}

/* TF32 has no room for the last bit of 1 + 2^-12. */
static void float32_keeps_all_its_bits(gpa_context *context)
{
    gpa_array *value = keep(gpa_float(1 + 0x1p-12));
    gpa_array *x = keep(gpa_full(context, GPA_FLOAT32, GPA_SHAPE(8, 16, 16, 64), value));
    gpa_array *w = keep(gpa_ones(context, GPA_FLOAT32, GPA_SHAPE(64, 64, 1, 1)));
    gpa_array *y = keep(gpa_conv(x, w, NULL, &(gpa_conv_options){.flags = GPA_CONV_CHANNELS_LAST}));

    CHECK_VALUES(keep(gpa_slice(y, GPA_INDEX(GPA_AT(3), GPA_AT(4), GPA_AT(5), GPA_AT(6)))),
                 64 + 0x1p-6);
}

static void a_later_write_does_not_reach_the_result(gpa_context *context)
{
    gpa_array *arrays[PARTS], *zero = keep(gpa_float(0));

    make_arrays(context, &depthwise, false, arrays);
    gpa_array *results[] = {run_pass(&depthwise, INPUT, arrays),
                            run_pass(&depthwise, WEIGHT, arrays)};
    for (part p = 0; p < PARTS; p++)
        CHECK_OK(gpa_assign(arrays[p], zero));
    check_result(&depthwise, INPUT, results[0]);
    check_result(&depthwise, WEIGHT, results[1]);
}

static void *convolve_often(void *argument)
{
    gpa_array *const *arrays = argument;

    for (int i = 0; i < 3; i++) {
        gpa_auto gpa_array *y = gpa_conv(arrays[INPUT], arrays[WEIGHT], NULL, &plain.options);
        check_result(&plain, OUTPUT, y);
    }
    return NULL;
}

static void threads_may_share_a_context(gpa_context *context)
{
    gpa_array *arrays[PARTS];
    pthread_t threads[THREADS];
    int started = 0;

    make_arrays(context, &plain, false, arrays);
    while (started < THREADS &&
           pthread_create(&threads[started], NULL, convolve_often, arrays) == 0)
        started++;
    CHECK_INT(started, THREADS);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(results_lie_in_the_order_of_the_images),
        TEST(one_channel_leaves_the_order_to_the_weights_or_the_shape),
        TEST(scratch_memory_stays_within_the_limit),
        TEST(a_lack_of_memory_is_an_error_and_passes),
        TEST(depthwise_layers_take_a_few_launches),
        TEST(a_pass_gives_the_same_bits_each_time),
        TEST(float32_keeps_all_its_bits),
        TEST(a_later_write_does_not_reach_the_result),
        TEST(threads_may_share_a_context),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
