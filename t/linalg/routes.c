/* Where solvers run, whichever modules are installed, and what they leave behind. */
#include "config.h"

#include "t/linalg/support.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void count_detours(void *count, gpa_log_level level, const char *message)
{
    *(int *)count += level == GPA_LOG_WARNING && strstr(message, "goes through the host");
}

static void a_detour_is_logged_once_and_a_missing_module_is_named(gpa_context *context)
{
    static int detours[2];
    const char *backend = gpa_context_device(context)->backend;
    bool cuda = strcmp(backend, "cuda") == 0, opencl = strcmp(backend, "opencl") == 0;
    bool own = cuda && has_module("cuda-solver");
    gpa_array *x = ARRAY(context, GPA_FLOAT32, GPA_SHAPE(2, 2), 1, 2, 4, 4);

    if (!own && !has_module("host-solver")) {
        CHECK_FAILS(gpa_det(x), GPA_ERROR_UNSUPPORTED, "det: not available on");
        CHECK_FAILS(gpa_det(x), GPA_ERROR_UNSUPPORTED, "libgpuarray3-host");
        return;
    }
    int unexpected = 0, *count = opencl || (cuda && !own) ? &detours[cuda] : &unexpected;
    gpa_log_set_function(count_detours, count);
    CHECK_VALUES(keep(gpa_det(x)), -4);
    CHECK_VALUES(keep(gpa_inv(x)), -1, 0.5, 1, -0.25);
    gpa_log_set_function(NULL, NULL);
    CHECK_INT(*count, count != &unexpected);
}

static void results_are_the_same_without_fusion(gpa_context *context)
{
    gpa_array *x = sample(context, GPA_FLOAT32, GPA_SHAPE(6, 4, 3)), *q[2] = {NULL}, *p[2];

    if (!has_solver(context))
        return;
    for (int fuse = 0; fuse < 2; fuse++) {
        gpa_context_set_fusion(context, fuse);
        CHECK_OK(gpa_qr(x, 0, &q[fuse], NULL));
        keep(q[fuse]);
        p[fuse] = keep(gpa_pinv(x, NULL, 0));
    }
    CHECK_NEAR(q[0], q[1], rounding(GPA_FLOAT32, 4));
    CHECK_NEAR(p[0], p[1], rounding(GPA_FLOAT32, 4));
}

/* A device that goes through the host reports it sooner, in the copy. */
static void an_index_error_reaches_the_result(gpa_context *context)
{
    gpa_array *x = ARRAY(context, GPA_FLOAT32, GPA_SHAPE(2, 2), 1, 2, 4, 4);
    gpa_array *rows = VECTOR(context, GPA_INT64, 1, 7);
    double value;

    if (!has_solver(context))
        return;
    CHECK_FAILS(gpa_item_float(keep(gpa_det(keep(gpa_take(x, rows, 0)))), &value), GPA_ERROR_INDEX,
                "7");
    CHECK_FAILS(gpa_solve(x, keep(gpa_take(x, rows, 0))), GPA_ERROR_INDEX, "7");
    CHECK_FAILS(gpa_svdvals(keep(gpa_take(x, rows, 0))), GPA_ERROR_INDEX, "7");
}

/* Each allocation in turn is the one that fails. The harness checks that nothing leaks. */
static void lack_of_memory_sets_no_output(gpa_context *context)
{
    gpa_array *x = sample(context, GPA_FLOAT32, GPA_SHAPE(40, 30)), *out[4] = {NULL};
    gpa_status status = GPA_ERROR_MEMORY;
    int failures = -1;

    if (!has_solver(context))
        return;
    for (uint64_t spare = 1; status == GPA_ERROR_MEMORY; spare += spare / 8 + 256, failures++) {
        CHECK(!out[0] && !out[1] && !out[2] && !out[3]);
        gpa_context_trim(context);
        gpa_context_set_memory_limit(
            context, (uint64_t)gpa_context_stat(context, GPA_STAT_BYTES_IN_USE) + spare);
        status = gpa_lstsq(x, x, NULL, 0, &out[0], &out[1], &out[2], &out[3]);
    }
    gpa_context_set_memory_limit(context, 0);
    CHECK_OK(status);
    CHECK(failures > 0);
    CHECK_VALUES(out[2], 30);
    for (int i = 0; i < 4; i++)
        keep(out[i]);
}

static void lapack_works_on_both_sides_of_a_fork(gpa_context *context)
{
    if (!is_cpu(context))
        return skip("only the CPU survives a fork");
    if (!has_solver(context))
        return;
    /* It is large enough for LAPACK to start its threads. */
    gpa_array *a = regular(context, GPA_FLOAT64, 1, 300), *before = keep(gpa_inv(a));
    int status = -1;

    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(CHECK_NEAR(keep(gpa_inv(a)), before, rounding(GPA_FLOAT64, 300)) ? 0 : 1);
    }
    CHECK(child > 0 && waitpid(child, &status, 0) == child);
    CHECK_INT(status, 0);
    CHECK_NEAR(keep(gpa_inv(a)), before, rounding(GPA_FLOAT64, 300));
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(a_detour_is_logged_once_and_a_missing_module_is_named),
        TEST(results_are_the_same_without_fusion),
        TEST(an_index_error_reaches_the_result),
        TEST(lack_of_memory_sets_no_output),
        TEST(lapack_works_on_both_sides_of_a_fork),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
