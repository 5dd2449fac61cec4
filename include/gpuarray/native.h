/* The driver's own context behind one of ours, and what only the driver knows. */
#ifndef GPUARRAY_NATIVE_H
#define GPUARRAY_NATIVE_H

#include <gpuarray/status.h>

GPA_BEGIN_DECLS

/** The context's `CUcontext` or `cl_context`, borrowed; NULL on "cpu" and for NULL. */
GPA_API void *gpa_context_native(const gpa_context *context);

/** Bits of gpa_context_from_native()'s `flags`. */
enum {
    /** On CUDA, its stream and the legacy default stream wait for each other. */
    GPA_STREAM_BLOCKING = 1 << 0
};

/** A context of its own, with a new stream in the caller's `CUcontext` or `cl_context`. `backend`
 *  is "cuda" or "opencl". A `CUcontext` that is not its device's primary one is GPA_ERROR_VALUE. Of
 *  a `cl_context` with several devices, it takes the first. */
GPA_API GPA_MUST_USE gpa_context *gpa_context_from_native(const char *backend, void *native,
                                                          unsigned flags);

/** Make the context's `CUcontext` current on this thread, for the caller's own CUDA calls, and
 *  restore the one before. Pairs may nest. Other back ends have no current context to change. */
GPA_API gpa_status gpa_context_push(gpa_context *context);
GPA_API gpa_status gpa_context_pop(gpa_context *context);

typedef enum gpa_waiting {
    GPA_WAIT_AUTO = 0, /**< The driver chooses. */
    GPA_WAIT_SPIN = 1, /**< Keep a CPU busy, to go on as soon as possible. */
    GPA_WAIT_SLEEP = 2 /**< Leave the CPU to other threads. */
} gpa_waiting;

/** Sets how every thread of the process waits for the context's GPU. Only CUDA offers the choice;
 *  on other devices, any but GPA_WAIT_AUTO is GPA_ERROR_UNSUPPORTED. */
GPA_API gpa_status gpa_context_set_waiting(gpa_context *context, gpa_waiting waiting);

typedef enum gpa_capacity {
    /** Device memory that is free now, without what the pool keeps. OpenCL cannot see what other
     *  processes use. */
    GPA_CAPACITY_FREE_BYTES = 0,
    GPA_CAPACITY_ARRAY_BYTES = 1, /**< The largest allocation that the device allows. */
    GPA_CAPACITY_LOCAL_BYTES = 2  /**< Local memory that a kernel can declare; 0 on "cpu". */
} gpa_capacity;

/** How much the context's device has of something. Fails with -1. */
GPA_API int64_t gpa_context_capacity(gpa_context *context, gpa_capacity capacity);

GPA_END_DECLS

#endif
