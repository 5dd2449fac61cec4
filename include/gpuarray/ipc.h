/* Sharing an array on a CUDA GPU with other processes. Other devices are GPA_ERROR_UNSUPPORTED. */
#ifndef GPUARRAY_IPC_H
#define GPUARRAY_IPC_H

#include <gpuarray/status.h>
#include <gpuarray/wrap.h>

GPA_BEGIN_DECLS

/** An array's memory, dtype, shape and strides, as plain bytes to send to another process. */
typedef struct gpa_ipc_handle {
    unsigned char bytes[1024];
} gpa_ipc_handle;

/** Computes `x`, waits for it, and fills `*handle`. The one flag is GPA_SHARE_READ_ONLY.
 *
 *  Hold a view of `x` until every other process has released its own. As after gpa_export_memory(),
 *  operations on this storage are no longer deferred. */
GPA_API gpa_status gpa_ipc_export(gpa_array *x, unsigned flags, gpa_ipc_handle *handle);

/** A new array on the memory that another process exported. `context` must be on the same GPU.
 *  Nothing orders the work of two processes: each must synchronize before it lets the other on. */
GPA_API GPA_MUST_USE gpa_array *gpa_ipc_open(gpa_context *context, const gpa_ipc_handle *handle);

/** The bytes of a `CUipcMemHandle`, which names a whole allocation, for peers that use CUDA
 *  itself. */
typedef struct gpa_ipc_native {
    unsigned char bytes[64];
} gpa_ipc_native;

/** gpa_ipc_export() for such a peer. The first element of `x` lies `*offset` bytes into the
 *  allocation. An empty array has none, and is GPA_ERROR_VALUE. */
GPA_API gpa_status gpa_ipc_export_native(gpa_array *x, gpa_ipc_native *handle, size_t *offset);

/** gpa_ipc_open() from such a peer: `bytes` bytes from `offset` on, as a vector of uint8. */
GPA_API GPA_MUST_USE gpa_array *gpa_ipc_open_native(gpa_context *context,
                                                    const gpa_ipc_native *handle, size_t offset,
                                                    int64_t bytes);

GPA_END_DECLS

#endif
