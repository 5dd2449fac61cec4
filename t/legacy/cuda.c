/* The extensions for CUDA. No kernel runs, so the stand-in driver serves too. */
#include "config.h"

#include "support.h"

#include <dlfcn.h>
#include <gpuarray/ext_cuda.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#define AS_PEER "--peer"
#define DRIVER(name) ((__typeof__(name) *)driver_function(#name))

/* 0.7.6's header declares these two wrongly. */
typedef int get_handle(gpudata *, GpuArrayIpcMemHandle *);
typedef gpudata *open_handle(gpucontext *, GpuArrayIpcMemHandle *, size_t);

static void *driver_function(const char *name)
{
    return dlsym(dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD), name);
}

static bool needs_cuda(gpucontext *ctx)
{
    setup_ext_cuda();
    if (!is_on(ctx, "cuda"))
        skip("it is not a CUDA device");
    return is_on(ctx, "cuda");
}

static CUcontext current(void)
{
    CUcontext context = NULL;
    CHECK_INT(DRIVER(cuCtxGetCurrent)(&context), CUDA_SUCCESS);
    return context;
}

OLD_TEST(entering_nests_and_leaving_restores)
{
    if (!needs_cuda(ctx))
        return;
    CHECK_INT(DRIVER(cuCtxSetCurrent)(NULL), CUDA_SUCCESS);
    cuda_enter(ctx);
    cuda_enter(ctx);
    cuda_exit(ctx);
    CHECK(current() == gpa_context_native(gpucontext_to_gpa(ctx)));
    cuda_exit(ctx);
    CHECK(current() == NULL);
}

OLD_TEST(a_context_and_a_buffer_are_made_from_the_callers_own)
{
    if (!needs_cuda(ctx))
        return;
    gpucontext *other = kept_context(
        cuda_make_ctx(gpa_context_native(gpucontext_to_gpa(ctx)), GPUARRAY_CUDA_CTX_NOFREE));
    GpuArray *a = VALUES(ctx, GA_INT, 1, 2, 3), *b = slot();
    gpudata *wrapped = kept_buffer(cuda_make_buf(other, *(CUdeviceptr *)a->data + 4, 8));

    CHECK(device_of(other) == device_of(ctx) && cuda_get_sz(wrapped) == 8);
    CHECK(cuda_get_stream(other) && cuda_get_stream(other) != cuda_get_stream(ctx));
    CHECK_DONE(cuda_wait(wrapped, GPUARRAY_CUDA_WAIT_READ));
    CHECK_DONE(cuda_record(wrapped, GPUARRAY_CUDA_WAIT_WRITE));
    CHECK_DONE(GpuArray_fromdata(b, wrapped, 0, GA_INT, DIMS(2), STEPS(4), 1));
    CHECK_HOLDS(b, 2, 3);
    CHECK(!cuda_make_buf(other, (CUdeviceptr)&ctx, 8) &&
          strstr(gpucontext_error(other, 0), "not in the memory"));
}

OLD_TEST(the_stream_is_ordered_with_the_default_one)
{
    gpucontext *opened = NULL;
    unsigned flags = CU_STREAM_NON_BLOCKING;

    if (!needs_cuda(ctx) || !CHECK_DONE(gpucontext_init(&opened, "cuda", props_for(ctx))))
        return;
    cuda_enter(kept_context(opened));
    CHECK_INT(DRIVER(cuStreamGetFlags)(cuda_get_stream(opened), &flags), CUDA_SUCCESS);
    cuda_exit(opened);
    CHECK_INT(flags, CU_STREAM_DEFAULT);
}

/* The other process: it adds the first two integers of the buffer into the third. */
static int run_peer(const char *device)
{
    gpa_auto gpa_context *context = gpa_context_open(device);
    open_handle *open = gpuarray_get_extension("cuda_open_ipc_handle");
    GpuArrayIpcMemHandle handle;
    gpucontext *ctx = NULL;
    int numbers[2];

    if (fread(&handle, sizeof handle, 1, stdin) != 1 || gpucontext_from_gpa(&ctx, context))
        return 1;
    gpudata *shared = open(ctx, &handle, 3 * sizeof(int));
    int err = !shared || gpudata_read(numbers, shared, 0, sizeof numbers) ||
              gpudata_write(shared, sizeof numbers, &(int){numbers[0] + numbers[1]}, sizeof(int)) ||
              gpudata_sync(shared);
    if (err)
        printf("# the other process: %s\n", gpucontext_error(NULL, err));
    gpudata_release(shared);
    gpucontext_deref(ctx);
    return err;
}

OLD_TEST(another_process_opens_a_buffer)
{
    get_handle *get = gpuarray_get_extension("cuda_get_ipc_handle");
    char path[4096] = "", *arguments[] = {path, AS_PEER, (char *)device_of(ctx)->name, NULL};
    posix_spawn_file_actions_t actions;
    GpuArrayIpcMemHandle handle;
    int ends[2], status = -1;
    pid_t peer;

    if (!needs_cuda(ctx))
        return;
    GpuArray *a = VALUES(ctx, GA_INT, 3, 4, 0);
    if (!CHECK_DONE(get(a->data, &handle)) ||
        !CHECK(readlink("/proc/self/exe", path, sizeof path - 1) > 0) || !CHECK(pipe(ends) == 0))
        return;
    CHECK(write(ends[1], &handle, sizeof handle) == sizeof handle);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    if (CHECK_INT(posix_spawn(&peer, path, &actions, NULL, arguments, environ), 0))
        waitpid(peer, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[0]);
    close(ends[1]);
    CHECK_INT(status, 0);
    CHECK_HOLDS(a, 3, 4, 7);
    CHECK_CODE(get(kept_buffer(cuda_make_buf(ctx, *(CUdeviceptr *)a->data + 4, 4)), &handle),
               GA_UNSUPPORTED_ERROR, "4 bytes into");
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(entering_nests_and_leaving_restores),
        TEST(a_context_and_a_buffer_are_made_from_the_callers_own),
        TEST(the_stream_is_ordered_with_the_default_one),
        TEST(another_process_opens_a_buffer),
    };

    if (argc == 3 && strcmp(argv[1], AS_PEER) == 0)
        return run_peer(argv[2]);
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
