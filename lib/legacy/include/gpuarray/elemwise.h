/* The 0.7 API: a statement that runs for each element. */
#ifndef GPUARRAY_ELEMWISE_H
#define GPUARRAY_ELEMWISE_H

#include <gpuarray/buffer.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct _GpuElemwise GpuElemwise;

/** One variable of the statement. */
typedef struct _gpuelemwise_arg {
    const char *name;
    int typecode;
    int flags;
} gpuelemwise_arg;

/** Flags of a variable. */
#define GE_SCALAR 0x0001 /**< It is a value from the host, not an array. */
#define GE_READ 0x0002
#define GE_WRITE 0x0004

/** Flags of GpuElemwise_new(). */
#define GE_NOADDR64 0x0001    /**< No effect: code for large arrays is built when one comes. */
#define GE_CONVERT_F16 0x0002 /**< The statement sees an array of GA_HALF as floats. */

/** Compiles `expr`, which follows "cluda.h" and `preamble`. `nd` has no effect. On failure it gives
 *  NULL, and gpucontext_error() has the compiler's log. */
GPUARRAY_PUBLIC GpuElemwise *GpuElemwise_new(gpucontext *ctx, const char *preamble,
                                             const char *expr, unsigned int n,
                                             gpuelemwise_arg *args, unsigned int nd, int flags);

GPUARRAY_PUBLIC void GpuElemwise_free(GpuElemwise *ge);

/** Flags of GpuElemwise_call(). */
#define GE_BROADCAST 0x0100  /**< An input's axis of length 1 repeats. */
#define GE_NOCOLLAPSE 0x0200 /**< No effect. */
#define GE_PADSHAPE 0x0400   /**< An array with fewer axes gains leading ones of length 1. */

/** Starts it on the address of a GpuArray or a scalar for each variable. Arrays may overlap: the
 *  result is as if all were read before any was written. */
GPUARRAY_PUBLIC int GpuElemwise_call(GpuElemwise *ge, void **args, int flags);

#ifdef __cplusplus
}
#endif

#endif
