/* Elementwise kernels, against loops on the host. */
#include "config.h"

#include "common.h"

#include <math.h>
#include <pthread.h>

/* Runs y += 3 * x on views of one shape. */
static void check_axpy(gpa_context *context, gpa_array *x, gpa_array *y)
{
    const double *old_x = elements(keep(gpa_broadcast_to(x, gpa_ndim(y), gpa_shape(y)))),
                 *old_y = elements(y);

    if (CHECK_OK(gpa_kernel_map(axpy(context), GPA_ARRAYS(keep(gpa_int(3)), x, y), NULL)))
        CHECK_EACH(y, old_y[i] + 3 * old_x[i]);
}

static void vectors_of_any_length_share_one_program(gpa_context *context)
{
    static const int64_t lengths[] = {0, 1, 3, 255, 1024, 1025, 2047, 70001};

    if (!has_compiler(context) || !CHECK(axpy(context) != NULL))
        return;
    int64_t before = kernels_built(context);
    for (int n = 0; n < COUNT_OF(lengths); n++)
        check_axpy(context, COUNTING(context, lengths[n]), COUNTING(context, lengths[n]));
    CHECK_INT(kernels_built(context), before);
}

static void views_of_any_strides_broadcast(gpa_context *context)
{
    static const char *const views[][2] = {
        {"x[0]", "y"},
        {"x[:, :1]", "y"},
        {"x[1:, 1:]", "y[:-1, :-1]"},
        {"x.T", "y.T"},
        {"x[::-1, ::2]", "y[:, ::-2]"},
        {"x[3, 4]", "y[5, 6]"},
        {"reshape(x, (-1,))[1:]", "reshape(y, (-1,))[:-1]"},
        {"reshape(x, (20, 5, 68)).T", "reshape(y, (68, 5, 20))"},
    };

    for (int n = 0; n < COUNT_OF(views) && has_compiler(context); n++) {
        gpa_array *x = COUNTING(context, 100, 68), *y = COUNTING(context, 100, 68);
        check_axpy(context, EXPR(views[n][0], x), EXPR(views[n][1], y));
    }
}

static void elements_outside_a_view_are_left_alone(gpa_context *context)
{
    if (!has_compiler(context))
        return;
    gpa_array *y = COUNTING(context, 5000);
    CHECK_OK(gpa_kernel_map(
        axpy(context), GPA_ARRAYS(keep(gpa_int(-1)), EXPR("y[4:4101]", y), EXPR("y[4:4101]", y)),
        NULL));
    CHECK_EACH(y, i >= 4 && i < 4101 ? 0 : i);
}

static void overlapping_inputs_are_read_before_any_write(gpa_context *context)
{
    static const char *const views[][2] = {
        {"x", "x"}, {"x[:-1]", "x[1:]"}, {"x.T", "x"}, {"x[0]", "x"}};

    for (int n = 0; n < COUNT_OF(views) && has_compiler(context); n++) {
        gpa_array *x = COUNTING(context, 200, 200);
        check_axpy(context, EXPR(views[n][0], x), EXPR(views[n][1], x));
    }
}

static void only_real_overlap_costs_a_copy(gpa_context *context)
{
    if (!has_compiler(context))
        return;
    gpa_array *x = COUNTING(context, 2, 64);
    int64_t before = gpa_context_stat(context, GPA_STAT_KERNELS_LAUNCHED);
    check_axpy(context, x, x);
    check_axpy(context, EXPR("x[0]", x), EXPR("x[1]", x));
    CHECK_INT(gpa_context_stat(context, GPA_STAT_KERNELS_LAUNCHED), before + 2);
}

static void of_overlapping_outputs_the_later_stays(gpa_context *context)
{
    if (!has_compiler(context))
        return;
    gpa_array *x = COUNTING(context, 3000), *out = COUNTING(context, 3004);
    CHECK_OK(gpa_kernel_map(
        copies(context, GPA_FLOAT32),
        GPA_ARRAYS(keep(gpa_int(-1)), x, EXPR("out[:-4]", out), EXPR("out[4:]", out)), NULL));
    CHECK_EACH(out, i < 4 ? -1 : i - 4);
}

static void pending_arrays_see_the_order_of_calls(gpa_context *context)
{
    if (!has_compiler(context))
        return;
    gpa_array *y = COUNTING(context, 3), *earlier = EXPR("y + 1", y);
    CHECK_OK(gpa_kernel_map(axpy(context), GPA_ARRAYS(keep(gpa_float(0.5)), EXPR("y + 10", y), y),
                            NULL));
    CHECK_VALUES(y, 5, 6.5, 8);
    CHECK_VALUES(earlier, 1, 2, 3);
}

static void results_are_made_in_the_order_of_the_inputs(gpa_context *context)
{
    gpa_array *results[2] = {NULL, NULL};

    if (!has_compiler(context))
        return;
    gpa_kernel *kernel = copies(context, GPA_FLOAT32);
    gpa_array *x = keep(gpa_transpose(COUNTING(context, 2, 3)));
    CHECK_OK(gpa_kernel_map(kernel, GPA_ARRAYS(keep(gpa_float(NAN)), x), results));
    CHECK_VALUES(keep(results[0]), NAN, NAN, NAN, NAN, NAN, NAN);
    CHECK_VALUES(keep(results[1]), 0, 3, 1, 4, 2, 5);
    CHECK(gpa_is_fortran(results[1]));

    if (CHECK_OK(gpa_kernel_map(kernel, GPA_ARRAYS(keep(gpa_int(1)), COUNTING(context, 0, 3)),
                                results))) {
        CHECK_SHAPE(keep(results[0]), 0, 3);
        CHECK_SHAPE(keep(results[1]), 0, 3);
    }
    if (CHECK_OK(gpa_kernel_map(kernel, GPA_ARRAYS(keep(gpa_int(1)), keep(gpa_int(2))), results))) {
        CHECK_INT(gpa_ndim(keep(results[0])), 0);
        CHECK_VALUES(keep(results[1]), 2);
    }
}

static void every_dtype_passes_as_array_and_scalar(gpa_context *context)
{
    double values[4100];

    for (int i = 0; i < COUNT_OF(values); i++)
        values[i] = i % 101;
    for (gpa_dtype dtype = 0; dtype < GPA_DTYPE_COUNT && has_compiler(context); dtype++) {
        bool sampled = dtype == GPA_BOOL || dtype == GPA_INT8 || dtype == GPA_BFLOAT16 ||
                       dtype == GPA_COMPLEX128;
        gpa_array *results[2], *x = vector_of(context, dtype, COUNT_OF(values), values);
        gpa_array *s = keep(dtype == GPA_BOOL ? gpa_bool(true) : gpa_int(77));
        if (!has_dtype(context, dtype) || !(sampled || testing_in_full()) ||
            !CHECK_OK(gpa_kernel_map(copies(context, dtype), GPA_ARRAYS(s, x), results)))
            continue;
        gpa_array *y = keep(results[0]), *z = keep(results[1]);
        CHECK_EACH(y, dtype == GPA_BOOL ? 1 : 77);
        CHECK_EACH(z, dtype == GPA_BOOL ? values[i] != 0 : values[i]);
    }
}

static void values_have_their_own_types_in_a_statement(gpa_context *context)
{
    gpa_array *results[3];

    if (!has_compiler(context))
        return;
    gpa_kernel *kernel = keep(gpa_elementwise_kernel(
        context, "types",
        GPA_PARAMETERS(GPA_SCALAR("by", GPA_INT8), GPA_IN("h", GPA_FLOAT16),
                       GPA_SCALAR("z", GPA_COMPLEX64), GPA_OUT("flag", GPA_BOOL),
                       GPA_OUT("halved", GPA_FLOAT16), GPA_OUT("part", GPA_FLOAT32)),
        "flag = h; halved = h * 65536 / 131072; part = multiply_c64(z, make_c64(h, by)).im", NULL,
        0));
    if (!CHECK_OK(gpa_kernel_map(kernel,
                                 GPA_ARRAYS(keep(gpa_int(-2)),
                                            VECTOR(context, GPA_FLOAT16, 0, 0.5, 256, NAN),
                                            keep(gpa_complex(1, 4))),
                                 results)))
        return;
    CHECK_VALUES(keep(results[0]), 0, 1, 1, 1);
    CHECK_VALUES(keep(results[1]), 0, 0.25, 128, NAN);
    CHECK_VALUES(keep(results[2]), -2, 0, 1022, NAN);
}

static void the_index_counts_in_c_order_and_return_keeps_outputs(gpa_context *context)
{
    if (!has_compiler(context))
        return;
    gpa_kernel *kernel =
        keep(gpa_elementwise_kernel(context, "countdown", GPA_PARAMETERS(GPA_OUT("y", GPA_FLOAT32)),
                                    "if (gpa_index == 7) return;\n"
                                    "y = gpa_size - gpa_index;\n"
                                    "if (gpa_index % 2) return;\n"
                                    "y = -y; // even",
                                    NULL, 0));
    gpa_array *y = keep(gpa_transpose(COUNTING(context, 70, 64)));
    CHECK_OK(gpa_kernel_map(kernel, GPA_ARRAYS(y), NULL));
    CHECK_EACH(y, i == 7 ? 0 : i % 2 ? 4480 - i : i - 4480);
}

static void users_may_take_the_librarys_short_names(gpa_context *context)
{
    gpa_array *result = NULL;

    if (!has_compiler(context))
        return;
    gpa_kernel *kernel = keep(gpa_elementwise_kernel(
        context, "names",
        GPA_PARAMETERS(GPA_IN("M", GPA_FLOAT32), GPA_SCALAR("div", GPA_FLOAT32),
                       GPA_OUT("R", GPA_FLOAT32)),
        "int idx = item; R = divide(M, div) + fabs(floor(-M / 2)) * WIDTH + idx",
        "#define item 100\n#define WIDTH 10\nFN f32 divide(f32 K, f32 divisor) { return K / "
        "divisor; }",
        0));
    CHECK_OK(gpa_kernel_map(kernel, GPA_ARRAYS(COUNTING(context, 3), keep(gpa_int(4))), &result));
    CHECK_VALUES(keep(result), 100, 110.25, 110.5);
}

typedef struct worker {
    gpa_kernel *kernel;
    gpa_array *arguments[3];
    pthread_t thread;
} worker;

static void *add_often(void *argument)
{
    worker *w = argument;
    for (int i = 0; i < 50; i++)
        CHECK_OK(gpa_kernel_map(w->kernel, 3, w->arguments, NULL));
    return NULL;
}

static void threads_share_a_kernel(gpa_context *context)
{
    worker workers[4];

    if (!has_compiler(context))
        return;
    gpa_kernel *kernel = axpy(context);
    gpa_array *x = COUNTING(context, 2000);
    for (int n = 0; n < COUNT_OF(workers); n++) {
        workers[n] =
            (worker){.kernel = kernel, .arguments = {keep(gpa_int(n)), x, COUNTING(context, 2000)}};
        CHECK_INT(pthread_create(&workers[n].thread, NULL, add_often, &workers[n]), 0);
    }
    for (int n = 0; n < COUNT_OF(workers); n++) {
        pthread_join(workers[n].thread, NULL);
        CHECK_EACH(workers[n].arguments[2], i * (1 + 50 * n));
    }
}

static void elements_past_2_to_the_31_are_reached(gpa_context *context)
{
    const int64_t n = ((int64_t)1 << 31) + 8;

    if (!(gpa_context_device(context)->features & GPA_DEVICE_GPU) ||
        gpa_context_device(context)->memory < (uint64_t)n * 8) {
        skip("it takes a GPU with 16 GiB");
        return;
    }
    gpa_kernel *kernel = keep(gpa_elementwise_kernel(
        context, "far", GPA_PARAMETERS(GPA_OUT("y", GPA_UINT8)), "y = gpa_index % 251", NULL, 0));
    gpa_array *y = keep(gpa_empty(context, GPA_UINT8, GPA_SHAPE(n))), *end = EXPR("y[-5000:]", y);
    CHECK_OK(gpa_kernel_map(kernel, GPA_ARRAYS(y), NULL));
    CHECK_EACH(end, (n - 5000 + i) % 251);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(vectors_of_any_length_share_one_program),
        TEST(views_of_any_strides_broadcast),
        TEST(elements_outside_a_view_are_left_alone),
        TEST(overlapping_inputs_are_read_before_any_write),
        TEST(only_real_overlap_costs_a_copy),
        TEST(of_overlapping_outputs_the_later_stays),
        TEST(pending_arrays_see_the_order_of_calls),
        TEST(results_are_made_in_the_order_of_the_inputs),
        TEST(every_dtype_passes_as_array_and_scalar),
        TEST(values_have_their_own_types_in_a_statement),
        TEST(the_index_counts_in_c_order_and_return_keeps_outputs),
        TEST(users_may_take_the_librarys_short_names),
        TEST(threads_share_a_kernel),
        TEST(elements_past_2_to_the_31_are_reached),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
