#include "config.h"

#define GPI_GA_DEFINES_ERRORS
#include "context.h"

#include <errno.h>
#include <gpuarray/buffer_blas.h>
#include <gpuarray/buffer_collectives.h>
#include <gpuarray/kernel.h>
#include <string.h>

static _Thread_local char last_message[GPI_GA_MESSAGE_BYTES];

int gpi_ga_fail(gpucontext *ctx, int code, const char *format, ...)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(last_message, sizeof last_message, format, arguments);
    va_end(arguments);
    if (ctx) {
        pthread_mutex_lock(&lock);
        memcpy(ctx->message, last_message, strlen(last_message) + 1);
        pthread_mutex_unlock(&lock);
    }
    return code;
}

static int code_for(gpa_status status)
{
    switch (status) {
    case GPA_ERROR_MEMORY:
        return GA_MEMORY_ERROR;
    case GPA_ERROR_NO_DEVICE:
        return GA_NODEV_ERROR;
    case GPA_ERROR_DEVICE:
    case GPA_ERROR_COMPILE:
        return GA_IMPL_ERROR;
    case GPA_ERROR_UNSUPPORTED:
        return GA_DEVSUP_ERROR;
    case GPA_ERROR_PEER:
    case GPA_ERROR_IO: /* Only communicators use files or sockets here. */
        return GA_COMM_ERROR;
    default:
        return GA_VALUE_ERROR;
    }
}

int gpi_ga_relay(gpucontext *ctx, const char *operation)
{
    return gpi_ga_fail(ctx, code_for(gpa_error_status()), "%s: %s", operation, gpa_error_message());
}

int gpi_ga_fail_null(gpucontext *ctx, const char *operation, const char *what)
{
    return gpi_ga_fail(ctx, GA_VALUE_ERROR, "%s: %s is NULL", operation, what);
}

int gpi_ga_fail_memory(gpucontext *ctx, const char *operation)
{
    return gpi_ga_fail(ctx, GA_MEMORY_ERROR, "%s: the host is out of memory", operation);
}

/* pygpu looks for these words. */
int gpi_ga_check_dtype(gpucontext *ctx, const char *operation, gpa_dtype dtype)
{
    const gpa_device_info *device = gpa_context_device(ctx->context);

    if ((dtype != GPA_FLOAT64 && dtype != GPA_COMPLEX128) || device->features & GPA_DEVICE_FLOAT64)
        return GA_NO_ERROR;
    return gpi_ga_fail(ctx, GA_DEVSUP_ERROR,
                       "%s: This device does not support double precision: %s (%s)", operation,
                       device->name, device->product);
}

const char *gpuarray_error_str(int err)
{
    static const char *const descriptions[] = {
        [GA_NO_ERROR] = "No error",
        [GA_MEMORY_ERROR] = "Out of memory",
        [GA_VALUE_ERROR] = "An argument has a bad value",
        [GA_IMPL_ERROR] = "The driver or the compiler failed",
        [GA_INVALID_ERROR] = "The request is not valid",
        [GA_UNSUPPORTED_ERROR] = "The operation is not supported",
        [GA_RUN_ERROR] = "A program could not be run",
        [GA_DEVSUP_ERROR] = "This device cannot do it",
        [GA_READONLY_ERROR] = "The buffer cannot be written",
        [GA_WRITEONLY_ERROR] = "The buffer cannot be read",
        [GA_BLAS_ERROR] = "BLAS failed",
        [GA_UNALIGNED_ERROR] = "The elements are not aligned",
        [GA_COPY_ERROR] = "It would take a copy",
        [GA_NODEV_ERROR] = "There is no such device",
        [GA_MISC_ERROR] = "Something else failed",
        [GA_COMM_ERROR] = "A collective failed",
        [GA_XLARGE_ERROR] = "A size is too large",
        [GA_LOAD_ERROR] = "A library could not be loaded",
    };

    if (err == GA_SYS_ERROR)
        return strerror(errno);
    return err >= 0 && err <= GA_LOAD_ERROR ? descriptions[err] : "No such error code";
}

const char *gpucontext_error(gpucontext *ctx, int err)
{
    const char *message = ctx ? ctx->message : last_message;
    return *message ? message : gpuarray_error_str(err);
}

const char *GpuArray_error(const GpuArray *a, int err)
{
    return gpucontext_error(GpuArray_context(a), err);
}

const char *GpuKernel_error(const GpuKernel *k, int err)
{
    return gpucontext_error(k ? gpukernel_context(k->k) : NULL, err);
}

const char *gpublas_error(gpucontext *ctx)
{
    return gpucontext_error(ctx, GA_NO_ERROR);
}

const char *gpucomm_error(gpucontext *ctx)
{
    return gpucontext_error(ctx, GA_NO_ERROR);
}
