/* Arrays in memory that other code owns. gpa_export_memory() goes the other way. */
#ifndef GPUARRAY_WRAP_H
#define GPUARRAY_WRAP_H

#include <gpuarray/dtype.h>

GPA_BEGIN_DECLS

/** Flags for sharing memory with other code. Each function says which it takes. */
enum {
    /** The side that receives the memory must not write to it. */
    GPA_SHARE_READ_ONLY = 1 << 0,
    /** Do not wait for the borrower's queued work when the memory goes back to its owner. The
     *  caller knows that the work is done, or that the owner's next use is ordered after it. */
    GPA_SHARE_NO_WAIT = 1 << 1,
    /** It is host memory that CUDA has pinned, so gpa_copy_async() may use it. */
    GPA_SHARE_PINNED = 1 << 2,
    /** Share a new copy, not the array's own memory. */
    GPA_SHARE_COPY = 1 << 3,
    /** Describe pinned memory as ordinary host memory, for a consumer that knows no other kind. */
    GPA_SHARE_AS_CPU = 1 << 4
};

/** Gives memory back to its owner. It may call this library. */
typedef void gpa_release_function(void *owner);

/** A new array on the caller's memory, without a copy.
 *
 *  `memory` is a host pointer, a `CUdeviceptr` or a `cl_mem`, by back end. The element at index 0
 *  lies `offset` bytes into it, aligned to its own size. `strides` are in elements and may have
 *  either sign; NULL means C order. Memory that the device cannot use is GPA_ERROR_VALUE. The array
 *  is read-only if its elements may overlap, or if the `cl_mem` is. The flags are
 *  GPA_SHARE_READ_ONLY, GPA_SHARE_NO_WAIT and, on "cpu", GPA_SHARE_PINNED.
 *
 *  The thread that releases the last view waits for the context's queued work, and then calls
 *  `release(owner)` unless `release` is NULL. For an empty array that happens before this returns.
 *  On failure it never does, and the memory stays the caller's.
 *
 *  Operations that read or write the array are not deferred. To order them after work on another
 *  stream, use gpa_context_wait_stream(). */
GPA_API GPA_MUST_USE gpa_array *gpa_wrap_memory(gpa_context *context, gpa_dtype dtype, int ndim,
                                                const int64_t *shape, const int64_t *strides,
                                                void *memory, size_t offset, unsigned flags,
                                                gpa_release_function *release, void *owner);

/** The whole of a `cl_mem` as a vector of uint8, which holds a reference to it. The flags and the
 *  rules are those of gpa_wrap_memory(). Other back ends are GPA_ERROR_UNSUPPORTED. */
GPA_API GPA_MUST_USE gpa_array *gpa_wrap_buffer(gpa_context *context, void *buffer, unsigned flags);

GPA_END_DECLS

#endif
