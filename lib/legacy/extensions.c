/* The functions of one back end, which callers find by name. */
#include "config.h"

#include "buffer.h"

#include <gpuarray/extension.h>
#include <string.h>

_Static_assert(sizeof(GpuArrayIpcMemHandle) == sizeof(gpa_ipc_native), "both are a CUipcMemHandle");

/* The name of an extension starts with "cuda" or "cl". */
static int check_backend(const char *name, gpucontext *ctx)
{
    if (!ctx)
        return gpi_ga_fail_null(NULL, name, "the handle");
    if (strncmp(name, "cuda", 4) == 0 ? ctx->is_cuda : ctx->is_opencl)
        return GA_NO_ERROR;
    return gpi_ga_fail(ctx, GA_DEVSUP_ERROR, "%s: the device is %s", name,
                       gpa_context_device(ctx->context)->name);
}

static void cuda_enter(gpucontext *ctx)
{
    if (check_backend(__func__, ctx) == GA_NO_ERROR)
        gpi_ga_check(ctx, __func__, gpa_context_push(ctx->context));
}

static void cuda_exit(gpucontext *ctx)
{
    if (check_backend(__func__, ctx) == GA_NO_ERROR)
        gpi_ga_check(ctx, __func__, gpa_context_pop(ctx->context));
}

/* ext_cuda.h has always declared an int of flags here, but 0.7.6 read a pointer to properties.
 * Either arrives in the same register, of which an int defines only the low half. */
static gpucontext *cuda_make_ctx(void *native, gpucontext_props *props)
{
    bool is_flags = ((uint32_t)(uintptr_t)props & ~(uint32_t)GPUARRAY_CUDA_CTX_NOFREE) == 0;
    gpucontext *ctx = NULL;

    gpi_ga_open_native(__func__, "cuda", native, is_flags ? NULL : props, &ctx);
    return ctx;
}

static gpucontext *cl_make_ctx(void *native, gpucontext_props *props)
{
    gpucontext *ctx = NULL;

    gpi_ga_open_native(__func__, "opencl", native, props, &ctx);
    return ctx;
}

static void *cuda_get_stream(gpucontext *ctx)
{
    return check_backend(__func__, ctx) ? NULL : gpa_context_stream(ctx->context);
}

static void *cl_get_stream(gpucontext *ctx)
{
    return check_backend(__func__, ctx) ? NULL : gpa_context_stream(ctx->context);
}

static gpudata *buffer_on(const char *name, gpucontext *ctx, gpa_array *bytes)
{
    gpudata *buffer = NULL;

    gpi_ga_new_buffer(name, ctx, bytes, &buffer);
    return buffer;
}

static gpudata *cuda_make_buf(gpucontext *ctx, void *address, size_t size)
{
    if (check_backend(__func__, ctx))
        return NULL;
    return buffer_on(__func__, ctx,
                     gpa_wrap_memory(ctx->context, GPA_UINT8, GPA_SHAPE((int64_t)size), NULL,
                                     address, 0, 0, NULL, NULL));
}

static gpudata *cl_make_buf(gpucontext *ctx, void *memory)
{
    return check_backend(__func__, ctx)
               ? NULL
               : buffer_on(__func__, ctx, gpa_wrap_buffer(ctx->context, memory, 0));
}

static size_t cuda_get_sz(gpudata *buffer)
{
    return check_backend(__func__, gpudata_context(buffer)) ? 0 : buffer->size;
}

static void *cl_get_buf(gpudata *buffer)
{
    return check_backend(__func__, gpudata_context(buffer)) ? NULL : buffer->memory;
}

/* All work on a buffer goes on the context's one stream when it is asked for. The caller's goes
 * there too, so these two find the order that they promise already kept. */
static int cuda_wait(gpudata *buffer, int flags)
{
    (void)flags;
    return check_backend(__func__, gpudata_context(buffer));
}

static int cuda_record(gpudata *buffer, int flags)
{
    (void)flags;
    return check_backend(__func__, gpudata_context(buffer));
}

static int cuda_get_ipc_handle(gpudata *buffer, GpuArrayIpcMemHandle *handle)
{
    gpa_ipc_native native;
    size_t offset = 0;

    int err = check_backend(__func__, gpudata_context(buffer));
    if (err != GA_NO_ERROR)
        return err;
    if (!handle)
        return gpi_ga_fail_null(buffer->ctx, __func__, "the output");
    if (gpa_ipc_export_native(buffer->vectors[GPA_UINT8], &native, &offset))
        return gpi_ga_relay(buffer->ctx, __func__);
    if (offset != 0)
        return gpi_ga_fail(buffer->ctx, GA_UNSUPPORTED_ERROR,
                           "%s: the buffer starts %zu bytes into its allocation, which a handle "
                           "cannot say; gpa_ipc_export can",
                           __func__, offset);
    memcpy(handle, &native, sizeof native);
    return GA_NO_ERROR;
}

static gpudata *cuda_open_ipc_handle(gpucontext *ctx, GpuArrayIpcMemHandle *handle, size_t size)
{
    if (check_backend(__func__, ctx))
        return NULL;
    return buffer_on(__func__, ctx,
                     gpa_ipc_open_native(ctx->context, (void *)handle, 0, (int64_t)size));
}

void *gpuarray_get_extension(const char *name)
{
/* clang-format off */
#define EXTENSION(function) {#function, (void *)(function)}
    /* clang-format on */
    static const struct {
        const char *name;
        void *function;
    } extensions[] = {
        EXTENSION(cuda_enter),          EXTENSION(cuda_exit),
        EXTENSION(cuda_make_ctx),       EXTENSION(cuda_get_stream),
        EXTENSION(cuda_make_buf),       EXTENSION(cuda_get_sz),
        EXTENSION(cuda_wait),           EXTENSION(cuda_record),
        EXTENSION(cuda_get_ipc_handle), EXTENSION(cuda_open_ipc_handle),
        EXTENSION(cl_make_ctx),         EXTENSION(cl_get_stream),
        EXTENSION(cl_make_buf),         EXTENSION(cl_get_buf),
    };

    for (size_t i = 0; name && i < sizeof extensions / sizeof *extensions; i++)
        if (strcmp(extensions[i].name, name) == 0)
            return extensions[i].function;
    return NULL;
}
