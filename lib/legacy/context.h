/* The 0.7 API's contexts, and its errors. This folder uses only the public gpa_ API. */
#ifndef GPI_LEGACY_CONTEXT_H
#define GPI_LEGACY_CONTEXT_H

#include <gpuarray/legacy.h>
#include <pthread.h>
#include <stdatomic.h>

/* Room for the longest message of the gpa_ API, and the name of a function before it. */
#define GPI_GA_MESSAGE_BYTES 4200

struct _gpucontext {
    atomic_long references;
    gpa_context *context;
    bool is_cuda, is_opencl;
    bool returns_memory; /* Freed memory is not kept for reuse. */
    atomic_bool blas_started;
    gpucontext *next; /* In the list of all. */

    /* Guards these, which are made when they are first asked for. */
    pthread_mutex_t lock;
    gpudata *errbuf;
    gpa_kernel *probe;
    char bin_id[256];

    char message[GPI_GA_MESSAGE_BYTES];
};

struct _gpucontext_props {
    int platform, device, sched;
    size_t most_bytes;
    char *cache_path;
};

static inline gpucontext *gpi_ga_retain_context(gpucontext *ctx)
{
    atomic_fetch_add_explicit(&ctx->references, 1, memory_order_relaxed);
    return ctx;
}

/* Opens a context in a CUcontext or a cl_context. `props` may be NULL, and stays the caller's. */
int gpi_ga_open_native(const char *operation, const char *backend, void *native,
                       const gpucontext_props *props, gpucontext **res);

/* A limit that holds for a kernel which needs nothing. */
int gpi_ga_device_limit(gpucontext *ctx, gpa_limit limit, size_t *value);

/* Records the thread's error and, unless `ctx` is NULL, the context's. Returns `code`. */
int gpi_ga_fail(gpucontext *ctx, int code, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));

/* The same for the last error of the gpa_ API. */
int gpi_ga_relay(gpucontext *ctx, const char *operation) __attribute__((cold));

int gpi_ga_fail_null(gpucontext *ctx, const char *operation, const char *what)
    __attribute__((cold));
int gpi_ga_fail_memory(gpucontext *ctx, const char *operation) __attribute__((cold));

/* The static analyzer cannot see that these never give GA_NO_ERROR. */
#if defined __clang_analyzer__ && !defined GPI_GA_DEFINES_ERRORS
static inline int gpi_ga_failure(int code)
{
    if (code == GA_NO_ERROR)
        __builtin_unreachable();
    return code;
}
#define gpi_ga_fail(...) gpi_ga_failure(gpi_ga_fail(__VA_ARGS__))
#define gpi_ga_relay(...) gpi_ga_failure(gpi_ga_relay(__VA_ARGS__))
#define gpi_ga_fail_null(...) gpi_ga_failure(gpi_ga_fail_null(__VA_ARGS__))
#define gpi_ga_fail_memory(...) gpi_ga_failure(gpi_ga_fail_memory(__VA_ARGS__))
#endif

/* The code for what a function of the gpa_ API returned. */
static inline int gpi_ga_check(gpucontext *ctx, const char *operation, gpa_status status)
{
    return status == GPA_OK ? GA_NO_ERROR : gpi_ga_relay(ctx, operation);
}

/* Fails if the device cannot compute in `dtype`. */
int gpi_ga_check_dtype(gpucontext *ctx, const char *operation, gpa_dtype dtype);

#endif
