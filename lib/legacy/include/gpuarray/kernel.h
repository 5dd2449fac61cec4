/* The 0.7 API: kernels in a struct that the caller owns. The new API's are in custom.h. */
#ifndef GPUARRAY_KERNEL_H
#define GPUARRAY_KERNEL_H

#include <gpuarray/array.h>
#include <gpuarray/buffer.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct _GpuKernel {
    gpukernel *k;
    void **args; /**< Room for a pointer to each argument, for the caller to use. */
} GpuKernel;

/** Fills `k` from gpukernel_init(), or with zeros if that fails. */
GPUARRAY_PUBLIC int GpuKernel_init(GpuKernel *k, gpucontext *ctx, unsigned int count,
                                   const char **strs, const size_t *lens, const char *name,
                                   unsigned int argcount, const int *types, int flags,
                                   char **err_str);

/** Releases what `k` holds, and fills it with zeros. It may be all zeros already. */
GPUARRAY_PUBLIC void GpuKernel_clear(GpuKernel *k);

/** Chooses whichever of the groups `*gs` and their size `*ls` is 0, for `n` elements. That may give
 *  more work items than `n`, and for a large `n` fewer. */
GPUARRAY_PUBLIC int GpuKernel_sched(GpuKernel *k, size_t n, size_t *gs, size_t *ls);

/** gpukernel_setarg(), gpukernel_call(), gpukernel_context() and gpucontext_error() for `k->k`. */
GPUARRAY_PUBLIC int GpuKernel_setarg(GpuKernel *k, unsigned int i, void *val);
GPUARRAY_PUBLIC int GpuKernel_call(GpuKernel *k, unsigned int n, const size_t *gs, const size_t *ls,
                                   size_t shared, void **args);
GPUARRAY_PUBLIC gpucontext *GpuKernel_context(GpuKernel *k);
GPUARRAY_PUBLIC const char *GpuKernel_error(const GpuKernel *k, int err);

#ifdef __cplusplus
}
#endif

#endif
