/* The 0.7 API: contexts, untyped buffers and compiled kernels. */
#ifndef GPUARRAY_BUFFER_H
#define GPUARRAY_BUFFER_H

#include <gpuarray/config.h>
#include <stdarg.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Each of these counts its references, and a buffer or a kernel keeps its context alive. The first
 *  word of a gpudata is its `CUdeviceptr` or `cl_mem`, and the second is its context. */
typedef struct _gpucontext gpucontext;
typedef struct _gpudata gpudata;
typedef struct _gpukernel gpukernel;

/** Settings for gpucontext_init(). */
typedef struct _gpucontext_props gpucontext_props;

/** In these two, `name` is "cuda" or "opencl". If it has no device at all, they fail and say why.
 */
GPUARRAY_PUBLIC int gpu_get_platform_count(const char *name, unsigned int *platcount);
GPUARRAY_PUBLIC int gpu_get_device_count(const char *name, unsigned int platform,
                                         unsigned int *devcount);

/** Makes the default settings, to pass on to gpucontext_init() or to gpucontext_props_del(). */
GPUARRAY_PUBLIC int gpucontext_props_new(gpucontext_props **res);
GPUARRAY_PUBLIC void gpucontext_props_del(gpucontext_props *p);

/** These choose the device. The default, -1, is the first that opens. */
GPUARRAY_PUBLIC int gpucontext_props_cuda_dev(gpucontext_props *p, int devno);
GPUARRAY_PUBLIC int gpucontext_props_opencl_dev(gpucontext_props *p, int platno, int devno);

/** How a thread waits for a CUDA device: as it already does, by spinning, or asleep. */
#define GA_CTX_SCHED_AUTO 0
#define GA_CTX_SCHED_SINGLE 1
#define GA_CTX_SCHED_MULTI 2
GPUARRAY_PUBLIC int gpucontext_props_sched(gpucontext_props *p, int sched);

/** Asks for one stream, which every context has in any case. */
GPUARRAY_PUBLIC int gpucontext_props_set_single_stream(gpucontext_props *p);

/** Makes `path` the folder of compiled kernels, for the whole process, once the context opens. */
GPUARRAY_PUBLIC int gpucontext_props_kernel_cache(gpucontext_props *p, const char *path);

/** Limits the context's memory to `max` bytes. If that is 0 there is no limit, but no freed memory
 *  is kept for reuse. `initial` must not be larger, and reserves nothing. */
GPUARRAY_PUBLIC int gpucontext_props_alloc_cache(gpucontext_props *p, size_t initial, size_t max);

/** Opens a context on "cuda" or "opencl". It frees `props`, which may be NULL, even if it fails. */
GPUARRAY_PUBLIC int gpucontext_init(gpucontext **res, const char *name, gpucontext_props *props);

/** Gives up a reference. */
GPUARRAY_PUBLIC void gpucontext_deref(gpucontext *ctx);

/** The message of the context's last error, until its next. For NULL, that of the thread's last. */
GPUARRAY_PUBLIC const char *gpucontext_error(gpucontext *ctx, int err);

/** Flags of gpudata_alloc(). */
#define GA_BUFFER_READ_WRITE 0x00
#define GA_BUFFER_DEV 0x00
#define GA_BUFFER_READ_ONLY 0x01  /**< Kernels only read it, and gpudata_memset() refuses it. */
#define GA_BUFFER_WRITE_ONLY 0x02 /**< Kernels only write it. */
#define GA_BUFFER_INIT 0x04       /**< It starts as a copy of `data`. */
#define GA_BUFFER_HOST 0x08       /**< A hint on OpenCL, and GA_DEVSUP_ERROR on CUDA. */
#define GA_BUFFER_MASK 0xffff

/** A new buffer of `sz` bytes. On failure it is NULL, and the code goes to `ret` if that is given.
 */
GPUARRAY_PUBLIC gpudata *gpudata_alloc(gpucontext *ctx, size_t sz, void *data, int flags, int *ret);

/** Add and give up a reference. Work that is queued needs none. */
GPUARRAY_PUBLIC void gpudata_retain(gpudata *b);
GPUARRAY_PUBLIC void gpudata_release(gpudata *b);

/** The buffer's context, borrowed. */
GPUARRAY_PUBLIC gpucontext *gpudata_context(gpudata *b);

/** 1 if the two may have a byte in common, and 0 if not; or -1, with the code in `ret` if given. */
GPUARRAY_PUBLIC int gpudata_share(gpudata *a, gpudata *b, int *ret);

/** These copy `sz` bytes: within a context, between any two, to the host and from it. The two sides
 *  may overlap. A range that passes the end of its buffer is GA_VALUE_ERROR. */
GPUARRAY_PUBLIC int gpudata_move(gpudata *dst, size_t dstoff, gpudata *src, size_t srcoff,
                                 size_t sz);
GPUARRAY_PUBLIC int gpudata_transfer(gpudata *dst, size_t dstoff, gpudata *src, size_t srcoff,
                                     size_t sz);
GPUARRAY_PUBLIC int gpudata_read(void *dst, gpudata *src, size_t srcoff, size_t sz);
GPUARRAY_PUBLIC int gpudata_write(gpudata *dst, size_t dstoff, const void *src, size_t sz);

/** Sets each byte from `dstoff` to the end. */
GPUARRAY_PUBLIC int gpudata_memset(gpudata *dst, size_t dstoff, int data);

/** Waits for all work in the buffer's context. */
GPUARRAY_PUBLIC int gpudata_sync(gpudata *b);

/** What a kernel needs of its device. One that the device lacks is GA_DEVSUP_ERROR. */
typedef enum _ga_usefl {
    GA_USE_SMALL = 0x02,
    GA_USE_DOUBLE = 0x04,
    GA_USE_COMPLEX = 0x08,
    GA_USE_HALF = 0x10,
    GA_USE_CUDA = 0x2000,
    GA_USE_OPENCL = 0x4000
} ga_usefl;

/** Compiles the function `fname` from `count` strings joined together, which may include "cluda.h".
 *  A string ends at its NUL if `lengths` is NULL or its length is 0. On failure it gives NULL, the
 *  code in `ret` and the compiler's log in `err_str`, to release with free(); either may be NULL.
 */
GPUARRAY_PUBLIC gpukernel *gpukernel_init(gpucontext *ctx, unsigned int count, const char **strings,
                                          const size_t *lengths, const char *fname,
                                          unsigned int numargs, const int *typecodes, int flags,
                                          int *ret, char **err_str);

/** Add and give up a reference. */
GPUARRAY_PUBLIC void gpukernel_retain(gpukernel *k);
GPUARRAY_PUBLIC void gpukernel_release(gpukernel *k);

/** The kernel's context, borrowed. */
GPUARRAY_PUBLIC gpucontext *gpukernel_context(gpukernel *k);

/** Sets an argument for later calls: a gpudata itself, which is not retained, or a scalar's
 * address. OpenCL reads a scalar now, and CUDA at each call. */
GPUARRAY_PUBLIC int gpukernel_setarg(gpukernel *k, unsigned int i, void *a);

/** Starts `gs` groups of `ls` work items in each of `n` dimensions, with `shared` bytes of local
 *  memory for each group. If `args` is NULL, it takes those that were set. */
GPUARRAY_PUBLIC int gpukernel_call(gpukernel *k, unsigned int n, const size_t *gs, const size_t *ls,
                                   size_t shared, void **args);

/** These store a property at `res`, which has the type given below. A buffer and a kernel answer
 * for their context too. Handles and strings are borrowed. */
GPUARRAY_PUBLIC int gpucontext_property(gpucontext *ctx, int prop_id, void *res);
GPUARRAY_PUBLIC int gpudata_property(gpudata *buf, int prop_id, void *res);
GPUARRAY_PUBLIC int gpukernel_property(gpukernel *k, int prop_id, void *res);

#define GA_CTX_PROP_DEVNAME 1         /**< `char[256]`: the product. */
#define GA_CTX_PROP_LMEMSIZE 3        /**< `size_t`: bytes of local memory. */
#define GA_CTX_PROP_NUMPROCS 4        /**< `unsigned`: compute units. */
#define GA_CTX_PROP_BIN_ID 7          /**< `const char *`: what kernels are compiled for. */
#define GA_CTX_PROP_ERRBUF 8          /**< `gpudata *`: 8 bytes of zeros, to leave as zeros. */
#define GA_CTX_PROP_TOTAL_GMEM 9      /**< `size_t`: bytes of device memory. */
#define GA_CTX_PROP_FREE_GMEM 10      /**< `size_t`: those that are free. */
#define GA_CTX_PROP_NATIVE_FLOAT16 11 /**< `int`: 0, as kernels compute halves in float. */
#define GA_CTX_PROP_MAXGSIZE0 12      /**< `size_t`: the most groups along each dimension. */
#define GA_CTX_PROP_MAXGSIZE1 13
#define GA_CTX_PROP_MAXGSIZE2 14
#define GA_CTX_PROP_MAXLSIZE0 15 /**< `size_t`: the largest group along each dimension. */
#define GA_CTX_PROP_MAXLSIZE1 16
#define GA_CTX_PROP_MAXLSIZE2 17
#define GA_CTX_PROP_UNIQUE_ID 19        /**< `char[16]`: the PCI address, if there is one. */
#define GA_CTX_PROP_LARGEST_MEMBLOCK 20 /**< `size_t`: the most to ask for in one buffer now. */

#define GA_BUFFER_PROP_START 512
#define GA_BUFFER_PROP_CTX 512    /**< `gpucontext *` */
#define GA_BUFFER_PROP_REFCNT 513 /**< `unsigned` */
#define GA_BUFFER_PROP_SIZE 514   /**< `size_t`: its bytes, at least 1. */

#define GA_KERNEL_PROP_START 1024
#define GA_KERNEL_PROP_CTX 1024       /**< `gpucontext *` */
#define GA_KERNEL_PROP_MAXLSIZE 1025  /**< `size_t`: the most work items in a group. */
#define GA_KERNEL_PROP_PREFLSIZE 1026 /**< `size_t`: what that is best a multiple of. */
#define GA_KERNEL_PROP_NUMARGS 1027   /**< `unsigned` */
#define GA_KERNEL_PROP_TYPES 1028     /**< `const int *`: each parameter's type code. */

#ifdef __cplusplus
}
#endif

#endif
