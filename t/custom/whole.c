/* Whole kernels, portable and native. */
#include "config.h"

#include "common.h"

static void check_transpose(gpa_context *context, gpa_array *x, gpa_array *y)
{
    int64_t rows = gpa_dim(x, 0), columns = gpa_dim(x, 1);
    gpa_grid grid = {2, {(columns + 7) / 8, (rows + 7) / 8}, {8, 8}, 64 * sizeof(float), 0};
    const double *old = elements(x);

    if (CHECK_OK(gpa_kernel_launch(transpose(context), &grid,
                                   GPA_ARRAYS(x, y, keep(gpa_int(rows)), keep(gpa_int(columns))))))
        CHECK_EACH(y, old[i % rows * columns + i / rows]);
}

static void groups_share_local_memory_across_a_barrier(gpa_context *context)
{
    if (!has_compiler(context))
        return;
    check_transpose(context, COUNTING(context, 37, 21), COUNTING(context, 21, 37));
    check_transpose(context, COUNTING(context, 0, 21), COUNTING(context, 21, 0));
}

static void views_appear_in_c_order(gpa_context *context)
{
    if (!has_compiler(context))
        return;
    gpa_array *x = COUNTING(context, 20, 20), *y = COUNTING(context, 2, 20, 19);
    check_transpose(context, EXPR("x[1:]", x), EXPR("y[1]", y));
    check_transpose(context, EXPR("x[::-1, ::2]", x), EXPR("y[1, :, :10].T", y));
    gpa_array *untouched = EXPR("y[0]", y);
    CHECK_EACH(untouched, i);
}

static void each_work_item_knows_its_place_in_three_dimensions(gpa_context *context)
{
    if (!has_compiler(context))
        return;
    gpa_kernel *kernel = keep(gpa_whole_kernel(
        context, "places", GPA_PARAMETERS(GPA_OUT("y", GPA_FLOAT32), GPA_SCALAR("h", GPA_FLOAT16)),
        "i64 at = (GLOBAL_INDEX(2) * GLOBAL_SIZE(1) + GLOBAL_INDEX(1)) * GLOBAL_SIZE(0) + "
        "GLOBAL_INDEX(0);\n"
        "y[at] = h + LOCAL_INDEX(2) + 10 * GROUP_INDEX(1) + 100 * GROUP_COUNT(2) + 1000 * "
        "GROUP_SIZE(0)",
        NULL, 0));
    gpa_array *y = COUNTING(context, 7 * 2, 5 * 3, 2 * 4);
    CHECK_OK(gpa_kernel_launch(kernel, &(gpa_grid){3, {2, 5, 7}, {4, 3, 2}, 0, 0},
                               GPA_ARRAYS(y, keep(gpa_float(0.5)))));
    CHECK_EACH(y, 4700.5 + (int)(i / 120 % 2) + 10 * (int)(i / 8 % 15 / 3));
}

static void atomics_count_in_local_and_global_memory(gpa_context *context)
{
    if (!has_compiler(context))
        return;
    gpa_kernel *kernel = keep(gpa_whole_kernel(
        context, "atomics",
        GPA_PARAMETERS(GPA_INOUT("n", GPA_INT32), GPA_INOUT("sum", GPA_FLOAT32)),
        "LOCAL_ARRAY i32 count[1];\n"
        "const i32 i = GLOBAL_INDEX(0);\n"
        "if (LOCAL_INDEX(0) == 0) count[0] = 0;\n"
        "BARRIER();\n"
        "ATOMIC_ADD(count, 1);\n"
        "BARRIER();\n"
        "if (LOCAL_INDEX(0) == 0) ATOMIC_ADD(&n[0], count[0]);\n"
        "ATOMIC_MIN(&n[1], -i); ATOMIC_MAX(&n[2], i); ATOMIC_EXCHANGE(&n[3], 9);\n"
        "if (ATOMIC_COMPARE_EXCHANGE(&n[4], 0, 5) == 0) ATOMIC_ADD_F32(&sum[1], 1.0f);\n"
        "ATOMIC_ADD_F32(sum, 0.25f);",
        NULL, 0));
    gpa_array *n = VECTOR(context, GPA_INT32, 0, 0, 0, 0, 0),
              *sum = VECTOR(context, GPA_FLOAT32, 0, 0);
    CHECK_OK(gpa_kernel_launch(kernel, &(gpa_grid){1, {50}, {64}, 0, 0}, GPA_ARRAYS(n, sum)));
    CHECK_VALUES(n, 3200, -3199, 3199, 9, 5);
    CHECK_VALUES(sum, 800, 1);
}

static void a_launch_may_go_up_to_its_limits(gpa_context *context)
{
    if (!has_compiler(context))
        return;
    gpa_kernel *kernel = keep(gpa_whole_kernel(
        context, "greedy",
        GPA_PARAMETERS(GPA_LOCAL("room", GPA_UINT8), GPA_SCALAR("last", GPA_INT32),
                       GPA_OUT("y", GPA_FLOAT32)),
        "LOCAL_ARRAY i32 own[100];\n"
        "if (LOCAL_INDEX(0) == GROUP_SIZE(0) - 1) room[last] = 3, own[last % 100] = 4;\n"
        "BARRIER();\n"
        "y[LOCAL_INDEX(0)] = room[last] + own[last % 100];",
        NULL, 0));
    int64_t items = gpa_kernel_limit(kernel, GPA_LIMIT_GROUP_ITEMS),
            bytes = gpa_kernel_limit(kernel, GPA_LIMIT_LOCAL_BYTES);
    if (!CHECK_THAT(items >= 1 && bytes >= 16384, "%s", gpa_error_message()))
        return;
    note("%lld work items and %lld bytes", (long long)items, (long long)bytes);
    gpa_array *y = COUNTING(context, items);
    CHECK_OK(gpa_kernel_launch(kernel, &(gpa_grid){1, {1}, {items}, bytes, 0},
                               GPA_ARRAYS(keep(gpa_int(bytes - 1)), y)));
    CHECK_EACH(y, 7);
    CHECK(gpa_kernel_limit(kernel, GPA_LIMIT_GROUP_MULTIPLE) >= 1);
}

static void native_source_takes_pointers_scalars_and_local_memory(gpa_context *context)
{
    const gpa_grid grid = {1, {3}, {4}, 4 * sizeof(int32_t), 0};

    if (!has_compiler(context))
        return;
    gpa_kernel *kernel = native_sums(context);
    gpa_array *x = VECTOR(context, GPA_INT32, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10),
              *y = VECTOR(context, GPA_INT32, 0, 0, 0, -1);
    CHECK_OK(gpa_kernel_launch(kernel, &grid, GPA_ARRAYS(x, y, keep(gpa_int(10)))));
    CHECK_VALUES(y, 10, 26, 19, -1);
    CHECK_OK(gpa_kernel_launch(kernel, &grid,
                               GPA_ARRAYS(EXPR("x[1:]", x), EXPR("y[1:]", y), keep(gpa_int(9)))));
    CHECK_VALUES(y, 10, 14, 30, 10);
    CHECK_OK(
        gpa_kernel_launch(kernel, &grid, GPA_ARRAYS(COUNTING(context, 0), y, keep(gpa_int(0)))));
    CHECK_VALUES(y, 0, 0, 0, 10);
}

static void one_native_source_may_have_several_entries(gpa_context *context)
{
    if (!has_compiler(context))
        return;
    gpa_kernel *idle = keep(gpa_native_kernel(context, "idle", 0, NULL, native_source(context), 0));
    int64_t before = gpa_context_stat(context, GPA_STAT_KERNELS_LAUNCHED);
    CHECK_OK(gpa_kernel_launch(idle, &(gpa_grid){1, {1}, {1}, 0, 0}, 0, NULL));
    CHECK_OK(gpa_synchronize(context));
    CHECK_INT(gpa_context_stat(context, GPA_STAT_KERNELS_LAUNCHED), before + 1);
}

#define FOR_BOTH_BACK_ENDS                                                                         \
    "#ifdef __CUDACC_RTC__\n#define __kernel extern \"C\" __global__\n#define __global\n#endif\n"

static void native_source_takes_a_struct_by_value(gpa_context *context)
{
    const gpa_grid grid = {1, {1}, {1}, 0, 0};

    if (!has_compiler(context))
        return;
    gpa_kernel *kernel = keep(gpa_native_kernel(
        context, "unpack", GPA_PARAMETERS(GPA_BYTES("t"), GPA_OUT("y", GPA_INT32)),
        FOR_BOTH_BACK_ENDS
        "typedef struct { int a, b, c; } triple;\n"
        "__kernel void unpack(triple t, __global int *y) { *y = t.a * t.b + t.c; }",
        0));
    gpa_context *cpu = keep(gpa_context_open("cpu"));
    gpa_array *y = VECTOR(context, GPA_INT32, 0);
    CHECK_OK(gpa_kernel_launch(kernel, &grid, GPA_ARRAYS(VECTOR(cpu, GPA_INT32, 3, 4, 5), y)));
    CHECK_VALUES(y, 17);
    CHECK_FAILS(gpa_kernel_launch(kernel, &grid, GPA_ARRAYS(y, y)), GPA_ERROR_VALUE, "on cpu");
    CHECK_FAILS(gpa_kernel_launch(kernel, &grid, GPA_ARRAYS(COUNTING(cpu, 1025), y)),
                GPA_ERROR_VALUE, "over 4096 bytes");
    CHECK_FAILS(gpa_whole_kernel(context, "k", GPA_PARAMETERS(GPA_BYTES("t")), "", NULL, 0),
                GPA_ERROR_VALUE, "only gpa_native_kernel");
}

static void an_error_is_listed_under_the_name_that_the_source_gives_it(gpa_context *context)
{
    if (has_compiler(context))
        CHECK_FAILS(gpa_native_kernel(context, "k", 0, NULL,
                                      FOR_BOTH_BACK_ENDS "#line 40 \"mine\"\n"
                                                         "__kernel void k() { missing = 1; }",
                                      0),
                    GPA_ERROR_COMPILE, "mine:\n   40 | __kernel void k()");
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(groups_share_local_memory_across_a_barrier),
        TEST(views_appear_in_c_order),
        TEST(each_work_item_knows_its_place_in_three_dimensions),
        TEST(atomics_count_in_local_and_global_memory),
        TEST(a_launch_may_go_up_to_its_limits),
        TEST(native_source_takes_pointers_scalars_and_local_memory),
        TEST(one_native_source_may_have_several_entries),
        TEST(native_source_takes_a_struct_by_value),
        TEST(an_error_is_listed_under_the_name_that_the_source_gives_it),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
