/* Contexts: where arrays live and their work runs. */
#ifndef GPUARRAY_CONTEXT_H
#define GPUARRAY_CONTEXT_H

#include <gpuarray/device.h>
#include <gpuarray/status.h>

GPA_BEGIN_DECLS

/** The process's shared context for a device, opened on first use.
 *
 *  `device` is "cpu", "cuda", "cudaN", "cuda:N", "opencl", "openclP:D" or "auto"; NULL stands for
 *  $GPUARRAY_DEVICE, or "auto" if that is unset. "auto" takes a CUDA GPU, else an OpenCL GPU, else
 *  the CPU, and logs a warning if it passes over a GPU that is present but unusable. A device asked
 *  for by name opens or fails. */
GPA_API GPA_MUST_USE gpa_context *gpa_context_open(const char *device);

/** A context of its own, with its own stream, memory pool and counters. Arrays of different
 *  contexts do not mix; gpa_to_device() copies between them.
 *
 *  `stream` is NULL, or the caller's `CUstream` (of the device's primary context) or in-order
 *  `cl_command_queue`, which must outlive the context. For CUDA's default stream, pass
 *  `CU_STREAM_LEGACY`. A queue brings its `cl_context`, whose buffers can then be wrapped. */
GPA_API GPA_MUST_USE gpa_context *gpa_context_new(const char *device, void *stream);

/** The context's device; NULL for a NULL context. */
GPA_API const gpa_device_info *gpa_context_device(const gpa_context *context);

/** The context's `CUstream` or `cl_command_queue`, borrowed; NULL on "cpu". */
GPA_API void *gpa_context_stream(const gpa_context *context);

/** Computes every pending array of the context that is still held, then waits for the device. An
 *  array that could not be computed stays pending. */
GPA_API gpa_status gpa_synchronize(gpa_context *context);

/** Turns fusion on or off for later operations, and returns the previous setting. Off, each
 *  operation starts at once as a kernel of its own. It starts as on unless $GPUARRAY_FUSE is 0. */
GPA_API bool gpa_context_set_fusion(gpa_context *context, bool fuse);

/** Makes an allocation fail if it would take the context's device memory past `bytes`. 0, the
 *  default, means no limit. */
GPA_API gpa_status gpa_context_set_memory_limit(gpa_context *context, uint64_t bytes);

/** Gives the memory that the pool keeps for reuse back to the device, and restarts the peak. */
GPA_API gpa_status gpa_context_trim(gpa_context *context);

/** What a context counts. */
typedef enum gpa_stat {
    GPA_STAT_KERNELS_LAUNCHED = 0, /**< Kernels and BLAS calls started. */
    GPA_STAT_KERNELS_COMPILED = 1, /**< Kernels built from source; always 0 on "cpu". */
    GPA_STAT_KERNELS_LOADED = 2,   /**< Kernels taken from the disk cache. */
    GPA_STAT_BYTES_IN_USE = 3,     /**< Device memory that arrays and expressions hold. */
    GPA_STAT_PEAK_BYTES = 4,       /**< The most that was in use at once. */
    GPA_STAT_BYTES_CACHED = 5      /**< Free device memory that the pool keeps for reuse. */
} gpa_stat;

/** One of the context's counters. Fails with -1. */
GPA_API int64_t gpa_context_stat(gpa_context *context, gpa_stat stat);

GPA_END_DECLS

#endif
