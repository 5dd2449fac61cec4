/* Stand-ins for libcuda.so.1, cuBLAS, cuDNN and NCCL, to test the CUDA modules without a GPU.
 *
 * Device memory is host memory. Copies are real, kernels are loaded and their launches checked but
 * not run, and of products and convolutions only float32 ones are computed. Each call is as strict
 * as the real one about the current context. Put $top_builddir/t/modules/standin/.libs in
 * LD_LIBRARY_PATH to use them. These variables, all numbers, choose the machine:
 *
 *   STANDIN_CUDA_INIT        what cuInit returns (0)
 *   STANDIN_CUDA_VERSION     the driver's CUDA_VERSION (that of the header)
 *   STANDIN_CUDA_GPUS        how many GPUs there are (1)
 *   STANDIN_CUDA_CAPABILITY  their compute capability, as 10 * major + minor (90)
 *   STANDIN_CUDA_MODE        their CUcomputemode; any but the default refuses a context (0)
 *   STANDIN_CUDA_MEMORY      their memory in MiB (16384)
 *   STANDIN_CUDA_PINNING     0 to refuse pinned memory (1)
 *   STANDIN_CUDA_BLOCKING    1 to allow blocking streams (0)
 *   STANDIN_CUDA_TRACE       1 to print each kernel loaded and each pinned allocation (0)
 *   STANDIN_CUBLAS_MAJOR     the major version that cuBLAS reports (that of the header)
 *   STANDIN_CUBLAS_DECLINES  1 to say that no matrix product is supported (0)
 *   STANDIN_CUDNN_AHEAD      by how many minor versions cuDNN is later than its header (0)
 *   STANDIN_CUDNN_CUDA       the CUDA_VERSION that cuDNN was built for (that of the header)
 *   STANDIN_CUDNN_DECLINES   1 to suggest no engine (0)
 *   STANDIN_CUDNN_STARTS     0 to refuse a cuDNN handle (1)
 *   STANDIN_NCCL_VERSION     NCCL's version code (that of the header)
 *   STANDIN_NCCL_DROPS       how many elements a sum leaves out (0)
 *   STANDIN_NCCL_STALLS      1 for work that ends only if aborted; 2 to report an error as well (0)
 *
 * CUDA_VISIBLE_DEVICES hides every GPU unless it starts with a digit.
 */
#ifndef T_STANDIN_H
#define T_STANDIN_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#pragma GCC visibility push(default)
#include <cuda.h>
#pragma GCC visibility pop

static inline long setting(const char *name, long otherwise)
{
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : otherwise;
}

/* Whatever belongs to a context: a stream, a module or a function. */
typedef struct owned {
    CUcontext context;
} owned;

/* The calling thread's context, or NULL. */
CUcontext standin_context(void);

/* Whether the thread has a context, and the object belongs to it. */
bool standin_owns(const void *object);

/* Carries out the copies that are still queued. */
void standin_complete_copies(void);

/* Holds up later copies, and waits for them, until `*gate` is set. */
__attribute__((visibility("default"))) CUresult standin_hold_stream(CUstream stream,
                                                                    const atomic_bool *gate);

#endif
