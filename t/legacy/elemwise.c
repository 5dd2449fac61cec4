/* Elementwise statements. */
#include "support.h"

#include <math.h>
#include <pthread.h>

#define AUTO_ELEMWISE __attribute__((cleanup(free_variable))) GpuElemwise
#define ARGUMENTS(...) ((void *[]){__VA_ARGS__})

/* A kernel for these variables; or NULL, with the test failed or skipped. */
#define BUILD(preamble, expression, flags, ...)                                                    \
    build(ctx, preamble, expression, flags, GPA_LIST(gpuelemwise_arg, __VA_ARGS__))

static void free_variable(GpuElemwise **variable)
{
    GpuElemwise_free(*variable);
}

static GpuElemwise *build(gpucontext *ctx, const char *preamble, const char *expression, int flags,
                          unsigned count, const gpuelemwise_arg *variables)
{
    if (!needs_compiler(ctx))
        return NULL;
    GpuElemwise *kernel =
        GpuElemwise_new(ctx, preamble, expression, count, (gpuelemwise_arg *)variables, 1, flags);
    CHECK_DONE(kernel ? GA_NO_ERROR : GA_IMPL_ERROR);
    return kernel;
}

static GpuElemwise *sum(gpucontext *ctx)
{
    return BUILD(NULL, "c = a + b", 0, {"a", GA_INT, GE_READ}, {"b", GA_INT, GE_READ},
                 {"c", GA_INT, GE_WRITE});
}

OLD_TEST(shapes_broadcast_and_pad_only_when_asked)
{
    AUTO_ELEMWISE *add = sum(ctx);
    GpuArray *a = RANGE(ctx, GA_INT, 2, 3), *c = RANGE(ctx, GA_INT, 2, 3);
    GpuArray *row = RANGE(ctx, GA_INT, 1, 3), *vector = VALUES(ctx, GA_INT, 10, 20, 30);

    if (!add)
        return;
    CHECK_CODE(GpuElemwise_call(add, ARGUMENTS(a, row, c), 0), GA_VALUE_ERROR,
               "length 1 along axis 0");
    CHECK_CODE(GpuElemwise_call(add, ARGUMENTS(a, vector, c), GE_BROADCAST), GA_VALUE_ERROR,
               "GE_PADSHAPE");
    CHECK_CODE(GpuElemwise_call(add, ARGUMENTS(a, a, row), GE_BROADCAST), GA_VALUE_ERROR,
               "length 2");
    CHECK_CODE(GpuElemwise_call(add, ARGUMENTS(a, RANGE(ctx, GA_BYTE, 2, 3), c), 0), GA_VALUE_ERROR,
               "type code 1");
    CHECK_HOLDS(c, 0, 1, 2, 3, 4, 5);
    CHECK_DONE(GpuElemwise_call(add, ARGUMENTS(a, vector, c), GE_BROADCAST | GE_PADSHAPE));
    CHECK_HOLDS(c, 10, 21, 32, 13, 24, 35);
    CHECK_DONE(GpuElemwise_call(add, ARGUMENTS(row, row, vector), GE_PADSHAPE | GE_NOCOLLAPSE));
    CHECK_HOLDS(vector, 0, 2, 4);
    a = RANGE(ctx, GA_INT, 0, 3);
    CHECK_DONE(GpuElemwise_call(add, ARGUMENTS(a, row, a), GE_BROADCAST));
}

OLD_TEST(operands_may_overlap_and_one_in_place_takes_one_kernel)
{
    AUTO_ELEMWISE *add = sum(ctx);
    GpuArray *a = RANGE(ctx, GA_INT, 5001), *back = part(a, STEPS(5000), STEPS(-1), STEPS(-1));

    if (!add)
        return;
    CHECK_DONE(GpuElemwise_call(add, ARGUMENTS(a, back, a), 0));
    int64_t before = gpa_context_stat(gpucontext_to_gpa(ctx), GPA_STAT_KERNELS_LAUNCHED);
    CHECK_DONE(GpuElemwise_call(add, ARGUMENTS(a, a, a), 0));
    CHECK_INT(gpa_context_stat(gpucontext_to_gpa(ctx), GPA_STAT_KERNELS_LAUNCHED), before + 1);
    CHECK_VALUES(keep(gpa_min(gathered(a), GPA_ALL_AXES, 0)), 10000);
    CHECK_VALUES(keep(gpa_max(gathered(a), GPA_ALL_AXES, 0)), 10000);
}

OLD_TEST(whole_buffers_of_one_size_still_keep_their_shapes_and_orders)
{
    AUTO_ELEMWISE *add = sum(ctx);
    GpuArray *a = RANGE(ctx, GA_INT, 2, 2), *c = RANGE(ctx, GA_INT, 2, 2);

    if (!add)
        return;
    CHECK_DONE(GpuElemwise_call(add, ARGUMENTS(a, a, c), 0));
    CHECK_DONE(GpuElemwise_call(add, ARGUMENTS(a, c, c), 0));
    CHECK_HOLDS(c, 0, 3, 6, 9);
    CHECK_DONE(GpuElemwise_call(add, ARGUMENTS(turned(a), c, c), 0));
    CHECK_HOLDS(c, 0, 5, 7, 12);
    CHECK_CODE(GpuElemwise_call(add, ARGUMENTS(RANGE(ctx, GA_INT, 1, 4), a, c), 0), GA_VALUE_ERROR,
               "length 4");
}

OLD_TEST(a_statement_has_its_preamble_its_own_names_and_the_index)
{
    AUTO_ELEMWISE *kernel =
        BUILD("#include \"cluda.h\"\nWITHIN_KERNEL ga_float grow(ga_float x) { return 10 * x; }",
              "_by += 1; div = floor(value / _by), mod = grow(fmod(fabs(value), _by)) + abs((int)i "
              "- (int)n)",
              0, {"div", GA_FLOAT, GE_WRITE}, {"mod", GA_FLOAT, GE_WRITE},
              {"value", GA_FLOAT, GE_READ}, {"_by", GA_FLOAT, GE_SCALAR});
    GpuArray *whole = RANGE(ctx, GA_FLOAT, 2), *rest = RANGE(ctx, GA_FLOAT, 2);

    if (!kernel)
        return;
    CHECK_DONE(GpuElemwise_call(
        kernel, ARGUMENTS(whole, rest, VALUES(ctx, GA_FLOAT, 7, -5), &(float){2}), 0));
    CHECK_HOLDS(whole, 2, -2);
    CHECK_HOLDS(rest, 12, 21);
    CHECK_DONE(GpuElemwise_call(kernel, ARGUMENTS(whole, rest, whole, &(float){0}), 0));
    CHECK_HOLDS(whole, 2, -2);
    CHECK_HOLDS(rest, 2, 1);
}

OLD_TEST(halves_are_floats_only_when_asked_and_any_number_is_true)
{
    AUTO_ELEMWISE *widened = BUILD("", "x = x * ga_half2float(k), t = x", GE_CONVERT_F16,
                                   {"x", GA_HALF, GE_READ | GE_WRITE}, {"k", GA_HALF, GE_SCALAR},
                                   {"t", GA_BOOL, GE_WRITE});
    AUTO_ELEMWISE *raw = BUILD("", "x.data ^= sign", GE_NOADDR64,
                               {"x", GA_HALF, GE_READ | GE_WRITE}, {"sign", GA_SIZE, GE_SCALAR});
    GpuArray *x = VALUES(ctx, GA_HALF, 0.25, 128, 0, NAN), *truth = RANGE(ctx, GA_BOOL, 4);

    if (!widened || !raw)
        return;
    CHECK_DONE(GpuElemwise_call(widened, ARGUMENTS(x, &(uint16_t){0x4000}, truth), 0));
    CHECK_DONE(GpuElemwise_call(raw, ARGUMENTS(x, &(size_t){0x8000}), 0));
    CHECK_HOLDS(x, -0.5, -256, 0, NAN);
    CHECK_HOLDS(truth, 1, 1, 0, 1);
}

OLD_TEST(a_registered_type_is_a_variable_like_any_other)
{
    static gpuarray_type point = {"point", 12, 4, 0};
    int typecode = point.typecode ? point.typecode : gpuarray_register_type(&point, NULL);
    AUTO_ELEMWISE *kernel =
        BUILD("typedef struct { int x, y, z; } point;", "p.x += by.z, p.z = -p.y", 0,
              {"p", typecode, GE_READ | GE_WRITE}, {"by", typecode, GE_SCALAR});
    GpuArray *numbers = RANGE(ctx, GA_INT, 6), *points = slot();

    if (!kernel)
        return;
    CHECK_DONE(GpuArray_fromdata(points, numbers->data, 0, typecode, DIMS(2), STEPS(12), 1));
    CHECK_DONE(GpuElemwise_call(kernel, ARGUMENTS(points, (int[]){0, 0, 10}), 0));
    CHECK_HOLDS(numbers, 10, 1, -1, 13, 4, -4);
}

OLD_TEST(a_statement_that_does_not_compile_is_shown)
{
    gpuelemwise_arg variable = {"x", GA_INT, GE_WRITE};

    if (!needs_compiler(ctx))
        return;
    CHECK(!GpuElemwise_new(ctx, "", "x = 1;\nx += missing", 1, &variable, 0, 0));
    CHECK_THAT(strstr(gpucontext_error(ctx, 0), "    2 | x += missing"), "%s",
               gpucontext_error(ctx, 0));
}

OLD_TEST(a_name_must_be_an_identifier)
{
    static const char *const names[] = {"", "1x", "x = 1; int y", "x[2]", "x\n#error"};

    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        gpuelemwise_arg variable = {names[i], GA_INT, GE_WRITE};
        CHECK(!GpuElemwise_new(ctx, "", "", 1, &variable, 0, 0));
        CHECK(strstr(gpucontext_error(ctx, 0), "is not a C identifier"));
    }
    if (!is_on(ctx, "cpu"))
        GpuElemwise_free(BUILD(NULL, "x = 1", 0, {" x", GA_INT, GE_WRITE}));
}

typedef struct job {
    GpuElemwise *add;
    GpuArray *input, *total;
} job;

static void *accumulate(void *argument)
{
    const job *j = argument;

    for (int i = 0; i < 100; i++) {
        GpuArray view;
        CHECK_DONE(GpuArray_view(&view, j->input));
        CHECK_DONE(GpuElemwise_call(j->add, ARGUMENTS(&view, j->total, j->total), 0));
        GpuArray_clear(&view);
    }
    return NULL;
}

OLD_TEST(threads_share_a_kernel_and_an_input)
{
    AUTO_ELEMWISE *add = sum(ctx);
    GpuArray *input = VALUES(ctx, GA_INT, 1, 2);
    pthread_t threads[4];
    job jobs[4];

    for (int i = 0; add && i < 4; i++) {
        jobs[i] = (job){add, input, VALUES(ctx, GA_INT, i, 0)};
        CHECK_INT(pthread_create(&threads[i], NULL, accumulate, &jobs[i]), 0);
    }
    for (int i = 0; add && i < 4; i++) {
        pthread_join(threads[i], NULL);
        CHECK_HOLDS(jobs[i].total, 100 + i, 200);
    }
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(shapes_broadcast_and_pad_only_when_asked),
        TEST(operands_may_overlap_and_one_in_place_takes_one_kernel),
        TEST(whole_buffers_of_one_size_still_keep_their_shapes_and_orders),
        TEST(a_statement_has_its_preamble_its_own_names_and_the_index),
        TEST(halves_are_floats_only_when_asked_and_any_number_is_true),
        TEST(a_registered_type_is_a_variable_like_any_other),
        TEST(a_statement_that_does_not_compile_is_shown),
        TEST(a_name_must_be_an_identifier),
        TEST(threads_share_a_kernel_and_an_input),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
