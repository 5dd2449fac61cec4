/* Every kind of custom kernel compiles and launches. compiles_nvrtc.sh runs this on a stand-in
 * driver, which runs no kernel, so only statuses mean anything here. */
#include "config.h"

#include "common.h"

static void elementwise_kernels_compile(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 8, 8), *one = keep(gpa_int(1));
    gpa_array *huge = keep(gpa_empty(context, GPA_BOOL, GPA_SHAPE((int64_t)1 << 31)));

    for (gpa_dtype dtype = 0; dtype < GPA_DTYPE_COUNT; dtype++)
        CHECK_THAT(copies(context, dtype), "%s", gpa_error_message());
    CHECK_OK(gpa_kernel_map(
        axpy(context), GPA_ARRAYS(one, EXPR("x[::2, :1]", x), EXPR("x[1::2, ::-1]", x)), NULL));
    CHECK_OK(gpa_kernel_map(copies(context, GPA_BOOL),
                            GPA_ARRAYS(keep(gpa_bool(true)), huge, huge, huge), NULL));
}

static void reductions_compile(gpa_context *context)
{
    gpa_array *x = keep(gpa_broadcast_to(COUNTING(context, 1024), GPA_SHAPE(3, 1 << 22, 1024))),
              *results[2];

    if (CHECK_OK(gpa_kernel_reduce(dot(context), GPA_ARRAYS(x, keep(gpa_int(1))), GPA_AXES(1), 0,
                                   results)))
        keep(results[0]);
    if (CHECK_OK(gpa_kernel_reduce(extreme(context), GPA_ARRAYS(x), GPA_ALL_AXES, 0, results)))
        CHECK(keep(results[0]) && keep(results[1]));
}

static void whole_kernels_compile_and_get_all_local_memory(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 1), *one = keep(gpa_int(1));
    gpa_kernel *kernel = transpose(context);
    gpa_grid grid = {
        3, {2, 65535, 3}, {4, 4, 64}, gpa_kernel_limit(kernel, GPA_LIMIT_LOCAL_BYTES), 0};

    CHECK_OK(gpa_kernel_launch(kernel, &grid, GPA_ARRAYS(x, x, one, one)));
    CHECK(grid.local_bytes > 48 << 10);
    CHECK_THAT(keep(gpa_whole_kernel(
                   context, "atomics",
                   GPA_PARAMETERS(GPA_INOUT("n", GPA_UINT32), GPA_INOUT("x", GPA_FLOAT32)),
                   "ATOMIC_ADD(n, 1); ATOMIC_MIN(n, 1); ATOMIC_MAX(n, 1); ATOMIC_EXCHANGE(n, 1);\n"
                   "ATOMIC_COMPARE_EXCHANGE(n, 1, 2); ATOMIC_ADD_F32(x, sqrt(x[GLOBAL_SIZE(2)]));",
                   NULL, 0)),
               "%s", gpa_error_message());
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(elementwise_kernels_compile),
        TEST(reductions_compile),
        TEST(whole_kernels_compile_and_get_all_local_memory),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
