/* The 0.7 API: the extensions for CUDA. Call setup_ext_cuda() in each file that uses them. */
#ifndef LIBGPU_EXT_CUDA
#define LIBGPU_EXT_CUDA

#include <cuda.h>
#include <gpuarray/buffer.h>
#include <gpuarray/config.h>
#include <gpuarray/extension.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Make the context's `CUcontext` current on this thread, and restore the one before. */
static void (*cuda_enter)(gpucontext *);
static void (*cuda_exit)(gpucontext *);

/** A new context in a device's primary `CUcontext`. The flags are 0 or GPUARRAY_CUDA_CTX_NOFREE. */
static gpucontext *(*cuda_make_ctx)(CUcontext, int);

/** The stream of a gpucontext. It and the legacy default stream wait for each other. */
static CUstream (*cuda_get_stream)(void *);

/** A new buffer in a gpucontext, on so many bytes of device memory that stay the caller's. */
static gpudata *(*cuda_make_buf)(void *, CUdeviceptr, size_t);

static size_t (*cuda_get_sz)(gpudata *);

/** These bracket the caller's own work on a buffer, which goes on the context's stream. */
static int (*cuda_wait)(gpudata *, int);
static int (*cuda_record)(gpudata *, int);

/** Name a buffer for another process, and open so many bytes of one. */
static int (*cuda_get_ipc_handle)(gpudata *, GpuArrayIpcMemHandle *);
static gpudata *(*cuda_open_ipc_handle)(gpucontext *, GpuArrayIpcMemHandle *, size_t);

static inline void setup_ext_cuda(void)
{
#define GA_LOOK_UP(name) (name) = __extension__(__typeof__(name)) gpuarray_get_extension(#name)
    GA_LOOK_UP(cuda_enter);
    GA_LOOK_UP(cuda_exit);
    GA_LOOK_UP(cuda_make_ctx);
    GA_LOOK_UP(cuda_get_stream);
    GA_LOOK_UP(cuda_make_buf);
    GA_LOOK_UP(cuda_get_sz);
    GA_LOOK_UP(cuda_wait);
    GA_LOOK_UP(cuda_record);
    GA_LOOK_UP(cuda_get_ipc_handle);
    GA_LOOK_UP(cuda_open_ipc_handle);
#undef GA_LOOK_UP
}

#ifdef __cplusplus
}
#endif

#endif
