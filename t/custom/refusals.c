/* Definitions and calls that are refused, and change nothing. */
#include "config.h"

#include "common.h"

#include <stdio.h>

static gpa_kernel *with(gpa_context *context, gpa_parameter parameter)
{
    return gpa_elementwise_kernel(
        context, "k", GPA_PARAMETERS(GPA_OUT("y", GPA_FLOAT32), parameter), "y = 1", NULL, 0);
}

static void the_cpu_points_to_pocl(gpa_context *context)
{
    gpa_context *cpu = is_cpu(context) ? context : keep(gpa_context_open("cpu"));
    gpa_kernel *(*const makers[])(gpa_context *) = {axpy, dot, transpose, native_sums};

    for (int i = 0; i < COUNT_OF(makers); i++)
        CHECK_FAILS(makers[i](cpu), GPA_ERROR_UNSUPPORTED, "PoCL");
    CHECK_FAILS(gpa_kernel_map(axpy(cpu), 0, NULL, NULL), GPA_ERROR_UNSUPPORTED, "PoCL");
}

static void names_must_be_free_identifiers(gpa_context *context)
{
    static const char *const names[][2] = {
        {"x = 1; f32 z", "not a C identifier"},
        {"", "not a C identifier"},
        {"2x", "not a C identifier"},
        {"x\n", "not a C identifier"},
        {"\xc3\xa9", "not a C identifier"},
        {NULL, "NULL"},
        {"class", "reserved"},
        {"local", "reserved"},
        {"f32", "reserved"},
        {"gpa_at", "reserved"},
        {"__shared__", "reserved"},
        {"y", "two parameters are named y"},
        {"a123456789b123456789c123456789d123456789e123456789f123456789g123", "over 63"},
    };

    if (!has_compiler(context))
        return;
    int64_t before = kernels_built(context);
    for (int i = 0; i < COUNT_OF(names); i++)
        CHECK_FAILS(with(context, (gpa_parameter)GPA_IN(names[i][0], GPA_INT8)), GPA_ERROR_VALUE,
                    names[i][1]);
    CHECK_FAILS(gpa_native_kernel(context, "f), 1", 0, NULL, "", 0), GPA_ERROR_VALUE,
                "not a C identifier");
    CHECK_FAILS(gpa_reduction_kernel(context, "k", GPA_PARAMETERS(GPA_OUT("other", GPA_INT8)),
                                     &(gpa_reduction){"", "", "", "", ""}, NULL, 0),
                GPA_ERROR_VALUE, "reserved");
    CHECK_INT(kernels_built(context), before);
}

static void a_definition_must_be_complete(gpa_context *context)
{
    const gpa_parameter out = GPA_OUT("y", GPA_FLOAT32);

    if (!has_compiler(context))
        return;
    CHECK_FAILS(with(context, (gpa_parameter)GPA_IN("x", GPA_NO_DTYPE)), GPA_ERROR_DTYPE, "-1");
    CHECK_FAILS(with(context, (gpa_parameter)GPA_LOCAL("x", GPA_INT8)), GPA_ERROR_VALUE,
                "GPA_LOCAL");
    CHECK_FAILS(with(context, (gpa_parameter){"x", GPA_INT8, 9}), GPA_ERROR_VALUE, "kind 9");
    CHECK_FAILS(gpa_elementwise_kernel(context, "k", 0, NULL, "", NULL, 0), GPA_ERROR_VALUE,
                "no GPA_OUT");
    CHECK_FAILS(gpa_elementwise_kernel(context, "k", 97, &out, "", NULL, 0), GPA_ERROR_VALUE, "97");
    CHECK_FAILS(gpa_elementwise_kernel(context, "k", 1, &out, NULL, NULL, 0), GPA_ERROR_VALUE,
                "statement is NULL");
    CHECK_FAILS(gpa_reduction_kernel(context, "k", 1, &out, NULL, NULL, 0), GPA_ERROR_VALUE,
                "type is NULL");
    CHECK_FAILS(gpa_reduction_kernel(
                    context, "k", 1, &out,
                    &(gpa_reduction){"f32", "value = 0", "1", "value += other", "y = value"}, NULL,
                    0),
                GPA_ERROR_VALUE, "the map of k must be a statement");
    CHECK_FAILS(gpa_reduction_kernel(
                    context, "k", 1, &out,
                    &(gpa_reduction){"struct { f32 e[17]; }", "value", "value", "value", "value"},
                    NULL, 0),
                GPA_ERROR_COMPILE, "must_fit_in_64_bytes");
    CHECK_FAILS(gpa_whole_kernel(context, "k",
                                 GPA_PARAMETERS(GPA_LOCAL("a", GPA_INT8), GPA_LOCAL("b", GPA_INT8)),
                                 "", NULL, 0),
                GPA_ERROR_VALUE, "a and b");
    CHECK_FAILS(gpa_native_kernel(context, "k", 0, NULL, "", 8), GPA_ERROR_VALUE, "0x8");
}

static void arguments_must_fit_their_parameters(gpa_context *context)
{
    if (!has_compiler(context))
        return;
    gpa_kernel *k = axpy(context);
    gpa_array *a = keep(gpa_int(2)), *x = COUNTING(context, 3), *y = COUNTING(context, 3),
              *result = NULL;

    CHECK_FAILS(gpa_kernel_map(k, GPA_ARRAYS(a, x), NULL), GPA_ERROR_VALUE,
                "axpy: takes 3 arguments, not 2");
    CHECK_FAILS(gpa_kernel_map(k, GPA_ARRAYS(a, NULL, y), NULL), GPA_ERROR_VALUE, "NULL");
    CHECK_FAILS(gpa_kernel_map(k, GPA_ARRAYS(x, x, y), NULL), GPA_ERROR_VALUE,
                "argument a: needs a weak scalar");
    CHECK_FAILS(gpa_kernel_map(k, GPA_ARRAYS(a, x, a), NULL), GPA_ERROR_VALUE,
                "argument y: needs an array");
    CHECK_FAILS(gpa_kernel_map(k, GPA_ARRAYS(keep(gpa_complex(0, 1)), x, y), NULL), GPA_ERROR_DTYPE,
                "argument a");
    CHECK_FAILS(gpa_kernel_map(k, GPA_ARRAYS(a, VECTOR(context, GPA_INT32, 1), y), NULL),
                GPA_ERROR_DTYPE, "axpy: argument x: needs float32, not int32");
    CHECK_FAILS(gpa_kernel_map(k, GPA_ARRAYS(a, COUNTING(context, 4), y), NULL), GPA_ERROR_SHAPE,
                "(3,) does not broadcast with the (4,)");
    CHECK_FAILS(gpa_kernel_map(k, GPA_ARRAYS(a, COUNTING(context, 2, 3), y), NULL), GPA_ERROR_SHAPE,
                "argument y: needs shape (2, 3), not (3,)");
    CHECK_FAILS(
        gpa_kernel_map(k, GPA_ARRAYS(a, x, keep(gpa_broadcast_to(y, GPA_SHAPE(2, 3)))), NULL),
        GPA_ERROR_VALUE, "read-only");
    CHECK_FAILS(
        gpa_kernel_map(k, GPA_ARRAYS(a, COUNTING(keep(gpa_context_open("cpu")), 3), y), NULL),
        GPA_ERROR_VALUE, "different context");
    CHECK_FAILS(gpa_kernel_map(dot(context), GPA_ARRAYS(a, x, y), NULL), GPA_ERROR_VALUE,
                "gpa_kernel_reduce");
    CHECK_FAILS(gpa_kernel_reduce(dot(context), GPA_ARRAYS(x, x), GPA_AXES(1), 0, &result),
                GPA_ERROR_AXIS, "dot: axis 1");
    CHECK_FAILS(gpa_kernel_reduce(dot(context), GPA_ARRAYS(x, x), GPA_AXES(0), 4, &result),
                GPA_ERROR_VALUE, "0x4");
    CHECK_FAILS(
        gpa_kernel_reduce(dot(context), GPA_ARRAYS(x, x, y), GPA_AXES(0), GPA_KEEPDIMS, NULL),
        GPA_ERROR_SHAPE, "needs shape (1,), not (3,)");
    CHECK_VALUES(y, 0, 1, 2);
    CHECK(result == NULL);
}

static void a_call_with_too_many_strides_says_so(gpa_context *context)
{
    enum {
        COUNT = 30,
        NDIM = 16
    };
    char names[COUNT][4];
    gpa_parameter parameters[COUNT];
    gpa_array *arguments[COUNT];
    int64_t shape[NDIM];

    if (!has_compiler(context))
        return;
    for (int axis = 0; axis < NDIM; axis++)
        shape[axis] = 2;
    gpa_array *x = counting(context, NDIM, shape),
              *y = keep(gpa_transpose(counting(context, NDIM, shape)));
    for (int i = 0; i < COUNT; i++) {
        snprintf(names[i], sizeof names[i], "x%d", i);
        parameters[i] =
            (gpa_parameter){names[i], GPA_FLOAT32, i ? GPA_PARAMETER_IN : GPA_PARAMETER_OUT};
        arguments[i] = i ? x : y;
    }
    gpa_kernel *kernel =
        keep(gpa_elementwise_kernel(context, "many", COUNT, parameters, "x0 = x29", NULL, 0));
    CHECK_FAILS(gpa_kernel_map(kernel, COUNT, arguments, NULL), GPA_ERROR_UNSUPPORTED,
                "30 arrays in 16 dimensions");
}

static void a_lack_of_memory_leaves_no_result(gpa_context *context)
{
    gpa_array *results[2] = {NULL, NULL};

    if (!has_compiler(context))
        return;
    gpa_array *x = COUNTING(context, 1 << 18);
    gpa_context_set_memory_limit(context, 5 << 19);
    CHECK_FAILS(
        gpa_kernel_map(copies(context, GPA_FLOAT32), GPA_ARRAYS(keep(gpa_int(1)), x), results),
        GPA_ERROR_MEMORY, "memory");
    CHECK(!results[0] && !results[1]);
}

static void a_bad_index_reaches_a_kernels_results(gpa_context *context)
{
    float data[1];

    if (!has_compiler(context))
        return;
    gpa_array *x = keep(gpa_take(COUNTING(context, 3), VECTOR(context, GPA_INT64, 7), 0)),
              *y = COUNTING(context, 1);
    gpa_status status = gpa_kernel_map(axpy(context), GPA_ARRAYS(keep(gpa_int(1)), x, y), NULL);
    CHECK_INT(status != GPA_OK ? status : gpa_to_host(y, data, sizeof data), GPA_ERROR_INDEX);
}

static void replacing_all_of_a_bad_array_makes_it_good(gpa_context *context)
{
    float data[1];

    if (!has_compiler(context))
        return;
    gpa_kernel *kernel = copies(context, GPA_FLOAT32);
    gpa_array *bad = keep(gpa_take(COUNTING(context, 3), VECTOR(context, GPA_INT64, 7), 0));
    gpa_array *five = keep(gpa_int(5)), *other = COUNTING(context, 1);
    CHECK_OK(gpa_kernel_map(kernel, GPA_ARRAYS(five, bad, other, bad), NULL));
    CHECK_FAILS(gpa_to_host(bad, data, sizeof data), GPA_ERROR_INDEX, "7");
    CHECK_OK(gpa_kernel_map(kernel, GPA_ARRAYS(five, COUNTING(context, 1), bad, other), NULL));
    CHECK_VALUES(bad, 5);
    CHECK_VALUES(other, 0);
}

static void a_grid_must_be_within_the_kernels_limits(gpa_context *context)
{
    if (!has_compiler(context))
        return;
    gpa_kernel *k = native_sums(context);
    gpa_array *y = VECTOR(context, GPA_INT32, 5), *arguments[] = {y, y, keep(gpa_int(0))};
    int64_t items = gpa_kernel_limit(k, GPA_LIMIT_GROUP_ITEMS),
            bytes = gpa_kernel_limit(k, GPA_LIMIT_LOCAL_BYTES);
    const struct {
        gpa_grid grid;
        const char *words;
    } grids[] = {
        {{0, {1}, {1}, 4, 0}, "dimensions must be from 1 to 3, not 0"},
        {{1, {-1}, {1}, 4, 0}, "groups along x"},
        {{2, {1, gpa_kernel_limit(k, GPA_LIMIT_GROUPS_Y) + 1}, {1, 1}, 4, 0}, "groups along y"},
        {{3, {1, 1, 1}, {1, 1, 0}, 4, 0}, "group size along z"},
        {{2, {1, 1}, {items / 2 + 1, 2}, 4, 0}, "work items in a group"},
        {{1, {1}, {1}, bytes + 1, 0}, "bytes of local memory"},
        {{1, {1}, {1}, 4, 1}, "unknown flags 0x1"},
    };

    for (int i = 0; i < COUNT_OF(grids); i++)
        CHECK_FAILS(gpa_kernel_launch(k, &grids[i].grid, 3, arguments), GPA_ERROR_VALUE,
                    grids[i].words);
    CHECK_FAILS(gpa_kernel_launch(k, NULL, 3, arguments), GPA_ERROR_VALUE, "NULL");
    CHECK_FAILS(gpa_kernel_launch(k, &(gpa_grid){1, {1}, {1}, 4, 0},
                                  GPA_ARRAYS(y, y, keep(gpa_int(40000)))),
                GPA_ERROR_OVERFLOW, "sums: argument 2: the integer 40000");
    CHECK_FAILS(gpa_kernel_launch(keep(gpa_whole_kernel(context, "idle", 0, NULL, "", NULL, 0)),
                                  &(gpa_grid){1, {1}, {1}, 4, 0}, 0, NULL),
                GPA_ERROR_VALUE, "has no parameter");
    CHECK_INT(gpa_kernel_limit(k, 9), -1);
    CHECK_INT(gpa_kernel_limit(axpy(context), GPA_LIMIT_GROUP_ITEMS), -1);
    CHECK_VALUES(y, 5);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(the_cpu_points_to_pocl),
        TEST(names_must_be_free_identifiers),
        TEST(a_definition_must_be_complete),
        TEST(arguments_must_fit_their_parameters),
        TEST(a_call_with_too_many_strides_says_so),
        TEST(a_lack_of_memory_leaves_no_result),
        TEST(a_bad_index_reaches_a_kernels_results),
        TEST(replacing_all_of_a_bad_array_makes_it_good),
        TEST(a_grid_must_be_within_the_kernels_limits),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
