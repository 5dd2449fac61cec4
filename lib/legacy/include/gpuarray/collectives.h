/* The 0.7 API: the collectives of buffer_collectives.h on arrays.
 *
 * An array stands for its elements as they lie in memory, so only its size matters. One with gaps
 * is GA_UNSUPPORTED_ERROR. */
#ifndef GPUARRAY_COLLECTIVES_H
#define GPUARRAY_COLLECTIVES_H

#include <gpuarray/array.h>
#include <gpuarray/buffer_collectives.h>
#include <gpuarray/config.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A rank other than `root` may pass NULL for `dest`, or call the second. */
GPUARRAY_PUBLIC int GpuArray_reduce(const GpuArray *src, GpuArray *dest, int opcode, int root,
                                    gpucomm *comm);
GPUARRAY_PUBLIC int GpuArray_reduce_from(const GpuArray *src, int opcode, int root, gpucomm *comm);

GPUARRAY_PUBLIC int GpuArray_all_reduce(const GpuArray *src, GpuArray *dest, int opcode,
                                        gpucomm *comm);

/** `src` has as many elements as all the ranks' `dest` together. */
GPUARRAY_PUBLIC int GpuArray_reduce_scatter(const GpuArray *src, GpuArray *dest, int opcode,
                                            gpucomm *comm);

GPUARRAY_PUBLIC int GpuArray_broadcast(GpuArray *array, int root, gpucomm *comm);

/** `dest` has as many elements as all the ranks' `src` together. */
GPUARRAY_PUBLIC int GpuArray_all_gather(const GpuArray *src, GpuArray *dest, gpucomm *comm);

#ifdef __cplusplus
}
#endif

#endif
