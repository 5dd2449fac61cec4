/* What shares a kernel, what is stored, and what is cut. */
#include "config.h"

#include "common.h"

#include <string.h>

static int64_t bytes_in_use(gpa_context *context)
{
    return gpa_context_stat(context, GPA_STAT_BYTES_IN_USE);
}

/* The most memory that evaluating `x` takes beyond what was in use. */
static int64_t extra_bytes_for(gpa_context *context, gpa_array *x)
{
    int64_t before = bytes_in_use(context);

    CHECK_OK(gpa_context_trim(context));
    CHECK_OK(gpa_evaluate(1, &x));
    return gpa_context_stat(context, GPA_STAT_PEAK_BYTES) - before;
}

static void views_of_pending_arrays_fuse(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 2, 3), *row = COUNTING(context, 3);
    gpa_array *transposed = EXPR("(x + row).T[::-1] * 2", x, row);
    gpa_array *flat = EXPR("reshape(x + row, -1) * 2", x, row);

    CHECK_INT(KERNELS_FOR(transposed), 1);
    CHECK_INT(KERNELS_FOR(flat), 1);
    CHECK_VALUES(transposed, 8, 14, 4, 10, 0, 6);
    CHECK_VALUES(flat, 0, 4, 8, 6, 10, 14);
}

static void assigning_a_view_to_itself_launches_nothing(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 2, 2), *tail = EXPR("x[1:]", x);
    int64_t before = gpa_context_stat(context, GPA_STAT_KERNELS_LAUNCHED);

    CHECK_OK(GPA_EXEC("x[1:] = tail", x, tail));
    CHECK_INT(gpa_context_stat(context, GPA_STAT_KERNELS_LAUNCHED), before);
    CHECK_OK(GPA_EXEC("x[...] = x.T", x));
    CHECK_VALUES(x, 0, 2, 1, 3);
}

static void a_periodic_stencil_is_one_kernel(gpa_context *context)
{
    if (is_cpu(context)) {
        skip("the CPU rolls by copying blocks");
        return;
    }
    gpa_array *x = keep(gpa_flip(COUNTING(context, 2, 3), GPA_AXES(1)));
    gpa_array *left = gpa_roll(x, GPA_INTS(-1), GPA_AXES(1));
    gpa_array *corner = gpa_roll(x, GPA_INTS(1), GPA_AXES(0, 1));
    gpa_array *sum = EXPR("left + 10 * corner", left, corner);

    gpa_release(left);
    gpa_release(corner);
    CHECK_INT(KERNELS_FOR(sum), 1);
    CHECK_VALUES(sum, 31, 50, 42, 4, 23, 15);
}

static void a_sum_that_grows_round_a_loop_does_not_hoard_its_terms(gpa_context *context)
{
    enum {
        COUNT = 4 << 20,
        BYTES = COUNT * sizeof(float)
    };
    gpa_auto gpa_array *total = gpa_zeros(context, GPA_FLOAT32, GPA_SHAPE(COUNT));

    CHECK_OK(gpa_context_trim(context));
    for (int i = 0; i < 12; i++) {
        gpa_auto gpa_array *term = gpa_ones_like(total);
        CHECK_OK(gpa_evaluate(1, &term));
        gpa_replace(&total, gpa_add(total, term));
    }
    CHECK_VALUES(EXPR("min(total)", total), 12);
    CHECK(gpa_context_stat(context, GPA_STAT_PEAK_BYTES) < 4L * BYTES);
}

static void without_fusion_each_operation_is_one_kernel_at_once(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 4);
    int64_t before = gpa_context_stat(context, GPA_STAT_KERNELS_LAUNCHED);

    CHECK(gpa_context_set_fusion(context, false));
    gpa_array *y = EXPR("mean(x * 2 + 1)", x);
    CHECK_INT(gpa_context_stat(context, GPA_STAT_KERNELS_LAUNCHED), before + 3);
    CHECK_VALUES(y, 4);
}

static void softmax_and_layer_norm_are_one_kernel_with_no_temporary(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 256, 1024), *gain = COUNTING(context, 1024);
    const char *texts[] = {
        "e = exp(x - max(x, axis=1, keepdims=True)); e / sum(e, axis=1, keepdims=True)",
        "(x - mean(x, axis=1, keepdims=True)) / sqrt(var(x, axis=1, keepdims=True) + 1e-5) * gain",
    };

    for (int i = 0; i < 2; i++) {
        CHECK_INT(KERNELS_FOR(EXPR(texts[i], x, gain)), 1);
        CHECK_INT(extra_bytes_for(context, EXPR(texts[i], x, gain)), 1 << 20);
    }
}

static void a_held_intermediate_is_stored_by_the_kernel_that_passes_through_it(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 4), *between = EXPR("x + 1", x),
              *end = EXPR("sum(between * between)", between);

    CHECK_INT(KERNELS_FOR(end), 1);
    CHECK_INT(KERNELS_FOR(between), 0);
    CHECK_VALUES(between, 1, 2, 3, 4);
    CHECK_VALUES(end, 30);
}

static void results_asked_for_together_share_a_kernel(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 2, 4), *low = EXPR("min(x, axis=1)", x),
              *high = EXPR("max(x, axis=1)", x);

    CHECK_INT(KERNELS_FOR(low, high), 1);
    CHECK_VALUES(low, 0, 4);
    CHECK_VALUES(high, 3, 7);
}

static void a_held_broadcast_far_larger_than_its_inputs_is_not_stored(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 1024), *outer = EXPR("x[:, None] - x", x),
              *sums = EXPR("sum(outer, axis=1)", outer);

    CHECK(extra_bytes_for(context, sums) < 1 << 20);
    CHECK_VALUES(EXPR("sums[1023]", sums), 1023 * 512);
}

static void updates_in_place_fuse_and_reuse_their_buffers(gpa_context *context)
{
    gpa_array *w = COUNTING(context, 4096), *m = COUNTING(context, 4096),
              *g = COUNTING(context, 4096);
    int64_t before = gpa_context_stat(context, GPA_STAT_KERNELS_LAUNCHED);

    CHECK_OK(GPA_EXEC("m *= 0.5; m += g; w -= 2 * m", w, m, g));
    CHECK_INT(extra_bytes_for(context, w), 0);
    CHECK_OK(gpa_synchronize(context));
    CHECK_INT(gpa_context_stat(context, GPA_STAT_KERNELS_LAUNCHED), before + 1);
    CHECK_VALUES(EXPR("m[:3]", m), 0, 1.5, 3);
    CHECK_VALUES(EXPR("w[:3]", w), 0, -2, -4);
}

static void a_buffer_that_something_else_reads_is_not_reused(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 4), *later = EXPR("x * 2", x);

    CHECK_OK(GPA_EXEC("x += 1", x));
    CHECK_VALUES(x, 1, 2, 3, 4);
    CHECK_VALUES(later, 0, 2, 4, 6);
}

static void a_slice_is_updated_in_one_kernel_with_no_temporary(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 8);
    int64_t before = gpa_context_stat(context, GPA_STAT_KERNELS_LAUNCHED),
            bytes = bytes_in_use(context);

    CHECK_OK(gpa_context_trim(context));
    CHECK_OK(GPA_EXEC("x[:4] += x[4:]", x));
    CHECK_INT(gpa_context_stat(context, GPA_STAT_KERNELS_LAUNCHED), before + 1);
    CHECK_INT(gpa_context_stat(context, GPA_STAT_PEAK_BYTES), bytes);
    CHECK_VALUES(x, 4, 6, 8, 10, 4, 5, 6, 7);
}

static void a_short_sum_inside_a_reduction_needs_no_kernel_of_its_own(gpa_context *context)
{
    gpa_array *p = COUNTING(context, 64, 16),
              *nearest = EXPR("argmin(sum((p[:, None] - p[::4]) ** 2, axis=2), axis=1)", p);

    CHECK_INT(KERNELS_FOR(nearest), is_cpu(context) ? 2 : 1);
    CHECK_VALUES(EXPR("nearest[:8]", nearest), 0, 0, 0, 1, 1, 1, 1, 2);
}

static void the_log_says_why_fusion_was_cut(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 256, 256);

    start_log();
    CHECK_INT(KERNELS_FOR(EXPR("y = x * x; y[1:] - y[:-1]", x)), 2);
    CHECK_INT(KERNELS_FOR(EXPR("x + exp(x[0])", x)), 2);
    CHECK(KERNELS_FOR(EXPR("x - mean(x, axis=0)", x)) > 1);
    const char *log = stop_log();

    CHECK_THAT(strstr(log, "cut at multiply (65536 float32): it is read through several views"),
               "%s", log);
    CHECK_THAT(strstr(log, "cut at exp (256 float32): a broadcast would compute it many times"),
               "%s", log);
    CHECK_THAT(strstr(log, "cut at divide (256 float32): its rows are too long or too scattered"),
               "%s", log);
    CHECK_THAT(strstr(log, "map over (256,), 1 read, 1 written: exp"), "%s", log);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(views_of_pending_arrays_fuse),
        TEST(assigning_a_view_to_itself_launches_nothing),
        TEST(a_periodic_stencil_is_one_kernel),
        TEST(a_sum_that_grows_round_a_loop_does_not_hoard_its_terms),
        TEST(without_fusion_each_operation_is_one_kernel_at_once),
        TEST(softmax_and_layer_norm_are_one_kernel_with_no_temporary),
        TEST(a_held_intermediate_is_stored_by_the_kernel_that_passes_through_it),
        TEST(results_asked_for_together_share_a_kernel),
        TEST(a_held_broadcast_far_larger_than_its_inputs_is_not_stored),
        TEST(updates_in_place_fuse_and_reuse_their_buffers),
        TEST(a_buffer_that_something_else_reads_is_not_reused),
        TEST(a_slice_is_updated_in_one_kernel_with_no_temporary),
        TEST(a_short_sum_inside_a_reduction_needs_no_kernel_of_its_own),
        TEST(the_log_says_why_fusion_was_cut),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
