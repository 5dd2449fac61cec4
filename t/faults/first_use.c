/* Fails each host allocation of a process's first calls, which load modules and start threads.
 * Those happen once, so each trial is this program again, with `--trial` and run_trial()'s
 * arguments. */
#include "config.h"

#include "fault.h"

#include "t/harness.h"

#include <dlfcn.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A trial's exit status. */
enum {
    RECOVERED = 0,
    NOT_STRUCK = 10,
    NOT_SHARED,
    WRONG
};

static const char *opened = "";
static bool warned, warned_of_gpu;

static void notice_warning(void *user, gpa_log_level level, const char *message)
{
    (void)user;
    warned |= level == GPA_LOG_WARNING;
    warned_of_gpu |=
        level == GPA_LOG_WARNING && strstr(message, "does not open: out of host memory");
}

/* Off the CPU it runs no kernel, whose compilation would take most of a trial's time. */
static bool works(const char *device)
{
    gpa_auto gpa_context *context = gpa_context_open(device);
    gpa_auto gpa_array *x =
        gpa_from_host(context, GPA_FLOAT32, GPA_SHAPE(2, 2), (float[]){1, 2, 3, 4});
    double value = 0;

    if (!context)
        return false;
    opened = gpa_context_device(context)->backend;
    if (is_cpu(context)) {
        gpa_auto gpa_array *i = gpa_arange_int(context, GPA_INT32, 0, 1 << 19, 1);
        gpa_replace(&x, GPA_EXPR("max((x @ x)[0, 0] - i) - 3", x, i));
    } else {
        gpa_replace(&x, GPA_EXPR("x[1, 1]", x));
    }
    return gpa_item_float(x, &value) == GPA_OK && value == 4;
}

/* The fault must not have changed the device in silence, nor lost its module or a warning. */
static bool recovers(const char *device, int index)
{
    const char *first = opened;

    if (!works(device))
        return false;
    const gpa_module_info *module = gpa_module_at(index);
    return module->state == GPA_MODULE_USABLE && strcmp(opened, module->backend) == 0 &&
           (!*first || first == opened || warned_of_gpu) && (warned || strcmp(opened, "cpu") != 0);
}

/* A module is subject to faults only if it is in the process beforehand. */
static int run_trial(const char *device, int module, const char *path, int position)
{
    static const fault once = {HOST_MEMORY, false};

    if (!dlopen(path, RTLD_NOW | RTLD_LOCAL))
        return WRONG;
    if (!libc_watch())
        return NOT_SHARED;
    setenv("GPUARRAY_THREADS", "a word that the CPU warns of", 1);
    gpa_log_set_function(notice_warning, NULL);
    fault_arm(&once, position);
    bool worked = works(device);
    fault_disarm();
    if (!fault_struck())
        return worked ? NOT_STRUCK : WRONG;
    if ((worked || gpa_error_status() == GPA_ERROR_MEMORY) && recovers(device, module))
        return RECOVERED;
    note("the last error: %s", gpa_error_message());
    return WRONG;
}

static int spawn_trial(const char *device, int module, int position)
{
    char numbers[2][16];
    char *arguments[] = {
        "first_use", "--trial", (char *)device, numbers[0], (char *)gpa_module_at(module)->path,
        numbers[1],  NULL};
    pid_t child;
    int status;

    snprintf(numbers[0], sizeof *numbers, "%d", module);
    snprintf(numbers[1], sizeof *numbers, "%d", position);
    if (posix_spawn(&child, "/proc/self/exe", NULL, NULL, arguments, environ) != 0 ||
        waitpid(child, &status, 0) != child)
        abort();
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/* The first module of each back end is the one that works() loads. A GPU that "auto" would choose
 * is opened by that name. */
static void a_first_use_that_lacks_memory_can_be_repeated(gpa_context *context)
{
    const gpa_device_info *device = gpa_context_device(context);
    gpa_auto gpa_context *chosen = is_cpu(context) ? NULL : gpa_context_open("auto");
    const char *name = chosen == context ? "auto" : device->name;
    int module = 0, position = 1, status;

    while (strcmp(gpa_module_at(module)->backend, device->backend) != 0)
        module++;
    if (gpa_module_at(module)->state != GPA_MODULE_USABLE) {
        skip("it needs the host-blas module");
        return;
    }
    while ((status = spawn_trial(name, module, position)) == RECOVERED)
        position++;
    if (status == NOT_SHARED)
        skip("the library is not a shared one");
    else
        CHECK_THAT(status == NOT_STRUCK && position > 1, "call %d: status %d", position, status);
}

int main(int argc, char **argv)
{
    static const test tests[] = {TEST(a_first_use_that_lacks_memory_can_be_repeated)};

    if (argc == 6 && strcmp(argv[1], "--trial") == 0)
        return run_trial(argv[2], (int)strtol(argv[3], NULL, 10), argv[4],
                         (int)strtol(argv[5], NULL, 10));
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
