/* Forking, exiting, and releasing handles in any order. */
#include "config.h"

#include "common.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A child that takes longer than this has hung. */
#define PATIENCE_SECONDS 120

static gpa_array *released_at_exit;

static bool ends_well(pid_t child)
{
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status) &&
           WEXITSTATUS(status) == 0;
}

/* Large enough for the CPU's threads. */
static gpa_array *large_sum(gpa_context *context)
{
    gpa_auto gpa_array *x = gpa_arange_int(context, GPA_INT64, 0, 1 << 22, 1);
    return gpa_sum(x, GPA_ALL_AXES, 0);
}

static bool sums_rightly(gpa_array *sum)
{
    bool right = item(sum) == 0x1p43 - 0x1p21;
    gpa_release(sum);
    return right;
}

static bool blames_the_fork(bool failed)
{
    return failed && strstr(gpa_error_message(), "after fork()");
}

static bool child_behaves(gpa_context *context, gpa_array *pending)
{
    gpa_auto gpa_context *cpu = gpa_context_open("cpu");

    if (is_cpu(context))
        return sums_rightly(pending) && sums_rightly(large_sum(cpu));
    return blames_the_fork(!sums_rightly(pending)) &&
           blames_the_fork(gpa_synchronize(context) != GPA_OK) &&
           blames_the_fork(!gpa_context_new(gpa_context_device(context)->name, NULL)) &&
           sums_rightly(large_sum(cpu));
}

static void after_a_fork_the_cpu_works_and_other_devices_say_why_not(gpa_context *context)
{
    CHECK(sums_rightly(large_sum(context)));
    gpa_array *pending = large_sum(context);

    pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE_SECONDS);
        _exit(!child_behaves(context, pending));
    }
    CHECK(ends_well(child));
    CHECK(sums_rightly(pending));
}

static void an_array_outlives_its_contexts_handle(gpa_context *context)
{
    gpa_context *own = gpa_context_new(gpa_context_device(context)->name, NULL);
    gpa_array *pending = large_sum(own);

    gpa_release(own);
    CHECK(sums_rightly(pending));
}

static void release_at_exit(void)
{
    gpa_release(released_at_exit);
}

/* The handler is registered first, so it runs after those of the driver. */
static int exit_with_work_queued(const char *device)
{
    alarm(PATIENCE_SECONDS);
    atexit(release_at_exit);

    gpa_auto gpa_context *context = gpa_context_new(device, NULL);
    gpa_auto gpa_array *x = gpa_ones(context, GPA_FLOAT32, GPA_SHAPE(64, 64));
    bool blas_is_quick = context && !is_opencl(context);
    released_at_exit = blas_is_quick ? gpa_matmul(x, x) : gpa_copy(x);
    return gpa_evaluate(1, &released_at_exit) != GPA_OK;
}

static void an_array_may_be_released_in_an_exit_handler(gpa_context *context)
{
    pid_t child = fork();

    if (child == 0) {
        /* Once exit has begun, the library leaves the driver's objects alone. */
        setenv("LSAN_OPTIONS", "detect_leaks=0", 1);
        execl("/proc/self/exe", "process.t", "--exit", gpa_context_device(context)->name, NULL);
        _exit(127);
    }
    CHECK(ends_well(child));
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(after_a_fork_the_cpu_works_and_other_devices_say_why_not),
        TEST(an_array_outlives_its_contexts_handle),
        TEST(an_array_may_be_released_in_an_exit_handler),
    };

    if (argc == 3 && strcmp(argv[1], "--exit") == 0)
        return exit_with_work_queued(argv[2]);
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
