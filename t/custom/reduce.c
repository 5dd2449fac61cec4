/* Reduction kernels, against loops on the host. */
#include "config.h"

#include "common.h"

#include <math.h>
#include <stdlib.h>

/* Small whole numbers, whose sums are exact in any order. */
static gpa_array *digits(gpa_context *context, int ndim, const int64_t *shape)
{
    gpa_rng *rng = keep(gpa_rng_new(keep(gpa_context_open("cpu")), 1, (uint64_t)shape[0]));
    return keep(
        gpa_to_device(keep(gpa_astype(keep(gpa_random_integers(rng, GPA_INT8, ndim, shape, -9, 10)),
                                      GPA_FLOAT32)),
                      context));
}

/* Splits a position in C order into those among the axes outside `mask`, and inside it. */
static int64_t row_of(gpa_array *x, unsigned mask, int64_t position, int64_t *index)
{
    int64_t parts[2] = {0, 0}, scales[2] = {1, 1};

    for (int axis = gpa_ndim(x) - 1; axis >= 0; position /= gpa_dim(x, axis--)) {
        parts[mask >> axis & 1] += position % gpa_dim(x, axis) * scales[mask >> axis & 1];
        scales[mask >> axis & 1] *= gpa_dim(x, axis);
    }
    *index = parts[1];
    return parts[0];
}

static int axes_of(unsigned mask, int *axes)
{
    int count = 0;
    for (int axis = 0; mask >> axis; axis++)
        if (mask >> axis & 1)
            axes[count++] = axis;
    return count;
}

static void check_dot(gpa_context *context, gpa_array *x, gpa_array *y, unsigned mask)
{
    int axes[GPA_MAX_DIMS], naxes = axes_of(mask, axes);
    gpa_array *total;

    if (!CHECK_OK(gpa_kernel_reduce(dot(context), GPA_ARRAYS(x, y), naxes, axes, 0, &total)))
        return;
    const double *xs = elements(x),
                 *ys = elements(keep(gpa_broadcast_to(y, gpa_ndim(x), gpa_shape(x))));
    double *sums = calloc((size_t)gpa_size(keep(total)) + 1, sizeof *sums);
    if (!sums)
        abort();
    for (int64_t i = 0, index; i < gpa_size(x); i++)
        sums[row_of(x, mask, i, &index)] += xs[i] * ys[i];
    CHECK_INT(gpa_ndim(total), gpa_ndim(x) - naxes);
    CHECK_EACH(total, sums[i]);
    free(sums);
}

static void matrices_of_every_proportion_share_one_program(gpa_context *context)
{
    static const int64_t shapes[][2] = {{1, 1},     {3, 5},      {257, 33}, {3, 100003},
                                        {20001, 4}, {130, 2100}, {0, 3}};

    if (!has_compiler(context) || !CHECK(dot(context) != NULL))
        return;
    int64_t before = kernels_built(context);
    for (int n = 0; n < COUNT_OF(shapes); n++) {
        gpa_array *x = digits(context, 2, shapes[n]);
        for (unsigned mask = 0; mask < 4; mask++)
            check_dot(context, x, x, mask);
    }
    CHECK_INT(kernels_built(context), before);
}

static void any_axes_of_broadcast_views_reduce(gpa_context *context)
{
    if (!has_compiler(context))
        return;
    gpa_array *whole = digits(context, GPA_SHAPE(41, 14, 37));
    gpa_array *x = EXPR("whole[::-1, 1::2].T", whole), *y = digits(context, GPA_SHAPE(7, 1));
    for (unsigned mask = 0; mask < 8; mask++)
        if (testing_in_full() || mask == 2 || mask == 5)
            check_dot(context, x, y, mask);
}

static void a_struct_carries_the_index_among_the_reduced_axes(gpa_context *context)
{
    for (unsigned mask = 1; mask < 4 && has_compiler(context); mask++) {
        gpa_array *x = keep(gpa_transpose(digits(context, GPA_SHAPE(300, 211)))), *results[2];
        int axes[2], naxes = axes_of(mask, axes);
        double largest[300] = {0}, first[300] = {0};

        if (!CHECK_OK(gpa_kernel_reduce(extreme(context), GPA_ARRAYS(x), naxes, axes, GPA_KEEPDIMS,
                                        results)))
            return;
        const double *xs = elements(x);
        for (int64_t i = 0, index; i < gpa_size(x); i++) {
            int64_t row = row_of(x, mask, i, &index);
            if (index == 0 || xs[i] > largest[row]) {
                largest[row] = xs[i];
                first[row] = (double)index;
            }
        }
        gpa_array *best = keep(results[0]), *at = keep(results[1]);
        CHECK_SHAPE(at, mask & 1 ? 1 : 211, mask & 2 ? 1 : 300);
        CHECK_EACH(best, largest[i]);
        CHECK_EACH(at, first[i]);
    }
}

static void post_sees_scalars_the_count_and_old_outputs(gpa_context *context)
{
    static const gpa_reduction text = {"f32", "value = 0", "value = pow(x, p)", "value += other",
                                       "y += value / gpa_size + p"};

    if (!has_compiler(context))
        return;
    gpa_kernel *kernel = keep(
        gpa_reduction_kernel(context, "moment",
                             GPA_PARAMETERS(GPA_INOUT("y", GPA_FLOAT16),
                                            GPA_SCALAR("p", GPA_FLOAT32), GPA_IN("x", GPA_FLOAT32)),
                             &text, NULL, 0));
    gpa_array *x =
        keep(gpa_reshape(VECTOR(context, GPA_FLOAT32, 1, 3, NAN, 1, 2, 4), GPA_SHAPE(3, 2)));
    gpa_array *y = VECTOR(context, GPA_FLOAT16, 100, 200, 300);
    CHECK_OK(gpa_kernel_reduce(kernel, GPA_ARRAYS(EXPR("y[::-1]", y), keep(gpa_int(2)), x),
                               GPA_AXES(-1), 0, NULL));
    CHECK_VALUES(y, 112, NAN, 307);
}

static void an_output_may_lie_within_an_input(gpa_context *context)
{
    if (!has_compiler(context))
        return;
    gpa_array *x = COUNTING(context, 300, 300), *column = EXPR("x[::-1, 0]", x);
    gpa_array *one = VECTOR(context, GPA_FLOAT32, 1), *left = EXPR("x[:, :4]", x);
    CHECK_OK(gpa_kernel_reduce(dot(context), GPA_ARRAYS(left, one, column), GPA_AXES(1), 0, NULL));
    CHECK_EACH(column, 1200 * i + 6);
}

static void a_long_sum_keeps_its_small_terms(gpa_context *context)
{
    const int64_t n =
        gpa_context_device(context)->features & GPA_DEVICE_GPU ? ((int64_t)1 << 32) + 5 : 1 << 25;
    gpa_array *total = NULL;

    if (!has_compiler(context))
        return;
    gpa_array *x = keep(gpa_broadcast_to(VECTOR(context, GPA_FLOAT32, 0.1), GPA_SHAPE(n)));
    CHECK_OK(gpa_kernel_reduce(dot(context), GPA_ARRAYS(x, VECTOR(context, GPA_FLOAT32, 1)),
                               GPA_ALL_AXES, 0, &total));
    /* Three levels of at most 512 terms each, where one would lose a third of the sum. */
    CHECK_CLOSE(keep(total), 3 * 512 * 0x1p-24, 0.1 * (double)n);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(matrices_of_every_proportion_share_one_program),
        TEST(any_axes_of_broadcast_views_reduce),
        TEST(a_struct_carries_the_index_among_the_reduced_axes),
        TEST(post_sees_scalars_the_count_and_old_outputs),
        TEST(an_output_may_lie_within_an_input),
        TEST(a_long_sum_keeps_its_small_terms),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
