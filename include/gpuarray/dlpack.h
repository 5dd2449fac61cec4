/* Exchanging arrays with other libraries through DLPack, without a copy.
 *
 * This header needs no dlpack.h, and may be included before or after one of any version. */
#ifndef GPUARRAY_DLPACK_H
#define GPUARRAY_DLPACK_H

#include <gpuarray/status.h>
#include <gpuarray/wrap.h>

/** For gpa_to_dlpack(): the consumer orders its own work. It is Python's `stream=-1`. */
#define GPA_NO_STREAM ((void *)(intptr_t)-1)

GPA_BEGIN_DECLS

struct DLManagedTensor;
struct DLManagedTensorVersioned;

/** The `DLDeviceType` and device id that a tensor of `x` has: Python's `__dlpack_device__`. */
GPA_API gpa_status gpa_dlpack_device(const gpa_array *x, int *type, int *id);

/** A new reference to the shared context for a `DLDeviceType` and device id. Ask the producer to
 *  order a tensor on its gpa_context_stream(). Pinned memory belongs to "cpu", and managed memory
 *  to CUDA. A type that no back end serves is GPA_ERROR_UNSUPPORTED. */
GPA_API GPA_MUST_USE gpa_context *gpa_dlpack_context(int type, int id);

/** Computes `x` and gives a tensor on its memory, which lasts until the caller or a consumer calls
 *  the tensor's deleter, from any thread. As after gpa_export_memory(), operations on this storage
 *  are no longer deferred.
 *
 *  `stream` is the consumer's `CUstream` or `cl_command_queue`. Its later work waits for `x`, and
 *  the context's work after the deleter waits for it in turn. On CUDA, NULL is the legacy default
 *  stream; on OpenCL, it makes this call wait for `x`. "cpu" takes only NULL and GPA_NO_STREAM.
 *
 *  The flags are GPA_SHARE_READ_ONLY, GPA_SHARE_NO_WAIT, GPA_SHARE_COPY and GPA_SHARE_AS_CPU. */
GPA_API GPA_MUST_USE struct DLManagedTensorVersioned *gpa_to_dlpack(gpa_array *x, void *stream,
                                                                    unsigned flags);

/** The same for a consumer older than DLPack 1.0. Such a tensor cannot say that it is read-only, so
 *  a read-only array needs GPA_SHARE_COPY. */
GPA_API GPA_MUST_USE struct DLManagedTensor *gpa_to_dlpack_legacy(gpa_array *x, void *stream,
                                                                  unsigned flags);

/** A new array on a tensor's memory, as gpa_wrap_memory() makes one. On success the array owns the
 *  tensor and will call its deleter; on failure the tensor stays the caller's.
 *
 *  `context` must be on the tensor's device, as that of gpa_dlpack_context() is. The flags are
 *  GPA_SHARE_READ_ONLY and GPA_SHARE_NO_WAIT. */
GPA_API GPA_MUST_USE gpa_array *
gpa_from_dlpack(gpa_context *context, struct DLManagedTensorVersioned *tensor, unsigned flags);

/** The same for a producer older than DLPack 1.0. */
GPA_API GPA_MUST_USE gpa_array *
gpa_from_dlpack_legacy(gpa_context *context, struct DLManagedTensor *tensor, unsigned flags);

GPA_END_DECLS

#endif
