/* A context's state, and its lock. */
#ifndef GPI_CORE_CONTEXT_H
#define GPI_CORE_CONTEXT_H

#include "core/abi/interop.h"
#include "core/device.h"
#include "core/error.h"
#include "core/handle.h"
#include "core/list.h"
#include "core/log.h"
#include "core/pool.h"
#include "core/vendor.h"

#include <gpuarray/context.h>
#include <pthread.h>

/* The expression graph's roots; lib/fuse keeps it. */
typedef struct gpi_graph {
    gpi_link pending; /* Values that are held and not yet computed, newest first. */
    gpi_link orphans; /* Buffers that no storage holds, but pending expressions still read. */
    uint64_t orphan_bytes;
    uint64_t lingering_bytes;         /* What `orphan_bytes` was after the last evaluation. */
    uint64_t serial;                  /* Numbers values, and walks over them. */
    struct gpi_recording *recordings; /* Launches that can be repeated, from malloc; or NULL. */
    /* The index checks whose outcome is awaited, or NULL before the first; and how to free them. */
    struct gpi_checks *checks;
    void (*free_checks)(gpa_context *context);
} gpi_graph;

struct gpa_context {
    gpi_handle handle;
    gpi_link link; /* In the list of all contexts. */
    const gpi_backend *backend;
    const gpi_device *device;
    gpi_queue *queue;
    gpi_native native;
    /* Unless it is NULL, the stream was made for the context, and this ends it. */
    void (*close_stream)(void *native_context, void *stream);
    bool shared; /* It is what gpa_context_open() gives, and lives as long as the process. */
    /* Its work items run one after another, as on a CPU, and want long runs of their own. */
    bool serial;
    bool forked; /* Its driver belongs to a parent process. */

    /* Guards all that follows, and every storage and value of the context. */
    pthread_mutex_t lock;
    bool fuse;
    gpi_pool pool;
    gpi_graph graph;
    int64_t launched, compiled, loaded;
    /* lib/codegen's cache of loaded kernels, and how to free it. */
    struct gpi_kernel_cache *kernels;
    void (*free_kernels)(gpa_context *context);

    /* Guards the vendors' handles. Never held with the other. */
    pthread_mutex_t vendor_lock;
    gpi_vendor vendors[GPI_ROLE_COUNT];
};

static inline void gpi_lock(gpa_context *context)
{
    gpi_log_hold();
    pthread_mutex_lock(&context->lock);
}

static inline void gpi_unlock(gpa_context *context)
{
    pthread_mutex_unlock(&context->lock);
    gpi_log_resume();
}

/* True for `cpu` alone: a CPU behind OpenCL is a device like any other. */
static inline bool gpi_on_host(const gpa_context *context)
{
    return context->backend->dialect == GPI_DIALECT_NONE;
}

/* Comes before any call into the back end. */
static inline gpa_status gpi_context_check(const gpa_context *context)
{
    return context->forked ? gpi_fail_forked(context->device->info.name) : GPA_OK;
}

static inline const gpi_interop *gpi_interop_of(const gpa_context *context)
{
    return context->backend->interop;
}

static inline gpi_endpoint gpi_endpoint_of(const gpa_context *context)
{
    return (gpi_endpoint){context->queue, context->native.context, context->native.stream};
}

/* Fails for NULL, and for a context whose driver belongs to a parent process. */
static inline gpa_status gpi_check_usable(const char *operation, const gpa_context *context)
{
    return context ? gpi_context_check(context) : gpi_fail_null_handle(operation);
}

/* Fails if the device cannot hold or compute in `dtype`. */
gpa_status gpi_context_check_dtype(const gpa_context *context, const char *operation,
                                   gpa_dtype dtype);

#endif
