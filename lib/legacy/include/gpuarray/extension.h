/* The 0.7 API: functions of one back end, found by name. ext_cuda.h declares CUDA's. */
#ifndef GPUARRAY_EXTENSIONS_H
#define GPUARRAY_EXTENSIONS_H

#include <gpuarray/config.h>

#ifdef __cplusplus
extern "C" {
#endif

/** For cuda_make_ctx, which never destroys the caller's context. */
#define GPUARRAY_CUDA_CTX_NOFREE 0x10000000

/** For cuda_wait and cuda_record. */
#define GPUARRAY_CUDA_WAIT_READ 0x10000
#define GPUARRAY_CUDA_WAIT_WRITE 0x20000

/** The bytes of a `CUipcMemHandle`. */
typedef struct _GpuArrayIpcMemHandle {
    char priv[64];
} GpuArrayIpcMemHandle;

/** The function of that name, or NULL. Those for OpenCL are:
 *
 *      gpucontext *cl_make_ctx(cl_context context, gpucontext_props *props);
 *      cl_command_queue cl_get_stream(gpucontext *ctx);
 *      gpudata *cl_make_buf(gpucontext *ctx, cl_mem buffer);
 *      cl_mem cl_get_buf(gpudata *data);
 *
 *  `props` may be NULL, and stays the caller's. cl_make_buf retains the buffer. */
GPUARRAY_PUBLIC void *gpuarray_get_extension(const char *name);

#ifdef __cplusplus
}
#endif

#endif
