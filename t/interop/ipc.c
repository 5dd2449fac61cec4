/* Arrays shared between processes. The other process is this program, run again. */
#include "config.h"

#include "t/interop/support.h"

#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define AS_PEER "--as-peer"

/* Opens the handle on standard input, twice. It exits with the sum of the int32 elements, or with
 * 100 more if they are read-only. If they are not, it first sets them all to 9. */
static int run_peer(const char *device)
{
    gpa_ipc_handle handle;
    int32_t values[8] = {0};
    int sum = 0;

    if (fread(&handle, sizeof handle, 1, stdin) != 1)
        return 255;
    gpa_auto gpa_context *context = gpa_context_open(device);
    gpa_array *first = gpa_ipc_open(context, &handle);
    gpa_auto gpa_array *x = gpa_ipc_open(context, &handle);
    gpa_release(first);
    gpa_auto gpa_array *nines = gpa_empty_pinned(context, GPA_INT32, gpa_ndim(x), gpa_shape(x));
    gpa_auto gpa_array *nine = gpa_int(9);

    if (gpa_to_host(x, values, (size_t)gpa_size(x) * sizeof *values) || gpa_assign(nines, nine) ||
        (gpa_is_writable(x) && gpa_copy_async(x, nines)) || gpa_synchronize(context)) {
        printf("# the other process: %s\n", gpa_error_message());
        return 255;
    }
    for (int i = 0; i < 8; i++)
        sum += values[i];
    return sum + (gpa_is_writable(x) ? 0 : 100);
}

static int send_to_peer(gpa_array *x, unsigned flags)
{
    char *device = (char *)gpa_context_device(gpa_context_of(x))->name, path[4096] = "";
    posix_spawn_file_actions_t actions;
    gpa_ipc_handle handle;
    int ends[2], status = -1;
    pid_t peer;

    if (!CHECK_OK(gpa_ipc_export(x, flags, &handle)) ||
        !CHECK(readlink("/proc/self/exe", path, sizeof path - 1) > 0) || !CHECK(pipe(ends) == 0))
        return -1;
    CHECK(write(ends[1], &handle, sizeof handle) == sizeof handle);
    close(ends[1]);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    if (CHECK_INT(posix_spawn(&peer, path, &actions, NULL, (char *[]){path, AS_PEER, device, NULL},
                              environ),
                  0))
        waitpid(peer, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[0]);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static bool needs_cuda(gpa_context *context)
{
    if (!is_cuda(context))
        skip("only CUDA shares memory between processes");
    return is_cuda(context);
}

static void another_process_reads_and_writes_a_view(gpa_context *context)
{
    if (!needs_cuda(context))
        return;
    gpa_array *neighbour = INTS(context, 5, 5), *x = INTS(context, 0, 0, 0, 0);

    CHECK_OK(gpa_copy_async(x, PINNED_INTS(context, 1, 2, 4, 8)));
    CHECK_INT(send_to_peer(keep(GPA_EXPR("x[1:3]", x)), 0), 6);
    CHECK_VALUES(x, 1, 9, 9, 8);
    CHECK_VALUES(neighbour, 5, 5);
}

static void wrapped_memory_is_found_within_its_allocation_and_may_be_read_only(gpa_context *context)
{
    int32_t values[100] = {[70] = 3, [71] = 4};

    if (!needs_cuda(context))
        return;
    gpa_array *x = ints_of(context, 100, values);
    gpa_array *part = alias_of(keep(GPA_EXPR("x[70:72]", x)), context, 0);
    CHECK_INT(send_to_peer(part, GPA_SHARE_READ_ONLY), 107);
}

static void an_empty_array_travels_without_memory(gpa_context *context)
{
    gpa_ipc_handle handle;

    if (!needs_cuda(context))
        return;
    CHECK_OK(gpa_ipc_export(keep(gpa_empty(context, GPA_INT8, GPA_SHAPE(3, 0))), 0, &handle));
    CHECK_SHAPE(keep(gpa_ipc_open(context, &handle)), 3, 0);
}

static void a_native_handle_comes_with_the_offset_in_its_allocation(gpa_context *context)
{
    gpa_array *x = INTS(context, 1, 2, 3);
    gpa_ipc_native handle = {0};
    size_t whole = 0, part = 0;

    if (!is_cuda(context)) {
        CHECK_FAILS(gpa_ipc_export_native(x, &handle, &whole), GPA_ERROR_UNSUPPORTED, "only CUDA");
        CHECK_FAILS(gpa_ipc_open_native(context, &handle, 0, 4), GPA_ERROR_UNSUPPORTED, "CUDA");
        return;
    }
    CHECK_OK(gpa_ipc_export_native(x, &handle, &whole));
    CHECK_OK(gpa_ipc_export_native(keep(GPA_EXPR("x[2:]", x)), &handle, &part));
    CHECK_INT((int64_t)(part - whole), 8);
    CHECK_FAILS(gpa_ipc_export_native(keep(GPA_EXPR("x[:0]", x)), &handle, &part), GPA_ERROR_VALUE,
                "empty");
}

static void what_cannot_be_shared_is_refused_by_name(gpa_context *context)
{
    gpa_array *x = INTS(context, 1);
    gpa_ipc_handle handle = {0};

    CHECK_FAILS(gpa_ipc_export(x, 0, NULL), GPA_ERROR_VALUE, "ipc_export");
    if (!is_cuda(context)) {
        CHECK_FAILS(gpa_ipc_export(x, 0, &handle), GPA_ERROR_UNSUPPORTED, "only CUDA");
        CHECK_FAILS(gpa_ipc_open(context, &handle), GPA_ERROR_UNSUPPORTED, "only CUDA");
        return;
    }
    CHECK_FAILS(gpa_ipc_open(context, &handle), GPA_ERROR_VALUE, "not from gpa_ipc_export");
    CHECK_OK(gpa_ipc_export(x, 0, &handle));
    CHECK_FAILS(gpa_ipc_open(context, &handle), GPA_ERROR_VALUE, "its own handle");
}

static void memory_of_another_gpu_is_refused(gpa_context *context)
{
    gpa_context *other = is_cuda(context) ? keep(gpa_context_open("cuda1")) : NULL;
    gpa_ipc_handle handle;

    if (!other || other == context) {
        skip("it takes a second CUDA GPU");
        return;
    }
    gpa_array *x = INTS(context, 1);
    CHECK_OK(gpa_ipc_export(x, 0, &handle));
    CHECK_FAILS(gpa_ipc_open(other, &handle), GPA_ERROR_VALUE, "but cuda1 is GPU-");
    CHECK_FAILS(alias_of(x, other, 0), GPA_ERROR_VALUE, "not cuda1");
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(another_process_reads_and_writes_a_view),
        TEST(wrapped_memory_is_found_within_its_allocation_and_may_be_read_only),
        TEST(an_empty_array_travels_without_memory),
        TEST(a_native_handle_comes_with_the_offset_in_its_allocation),
        TEST(what_cannot_be_shared_is_refused_by_name),
        TEST(memory_of_another_gpu_is_refused),
    };

    if (argc == 3 && strcmp(argv[1], AS_PEER) == 0)
        return run_peer(argv[2]);
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
