/* The 0.7 API: BLAS on arrays, all of GA_HALF, of GA_FLOAT or of GA_DOUBLE.
 *
 * They may have any strides. Only a product of matrices ever copies an input, if neither of its
 * last two strides is one element or if one is negative. With `nocopy`, that is GA_COPY_ERROR. */
#ifndef GPUARRAY_BLAS_H
#define GPUARRAY_BLAS_H

#include <gpuarray/array.h>
#include <gpuarray/buffer_blas.h>

#ifdef __cplusplus
extern "C" {
#endif

/** `Z = X . Y`, where Z has no axes. */
GPUARRAY_PUBLIC int GpuArray_rdot(GpuArray *X, GpuArray *Y, GpuArray *Z, int nocopy);
#define GpuArray_hdot GpuArray_rdot
#define GpuArray_sdot GpuArray_rdot
#define GpuArray_ddot GpuArray_rdot

/** `Y = alpha * op(A) @ X + beta * Y` */
GPUARRAY_PUBLIC int GpuArray_rgemv(cb_transpose transA, double alpha, GpuArray *A, GpuArray *X,
                                   double beta, GpuArray *Y, int nocopy);
#define GpuArray_hgemv GpuArray_rgemv
#define GpuArray_sgemv GpuArray_rgemv
#define GpuArray_dgemv GpuArray_rgemv

/** `C = alpha * op(A) @ op(B) + beta * C` */
GPUARRAY_PUBLIC int GpuArray_rgemm(cb_transpose transA, cb_transpose transB, double alpha,
                                   GpuArray *A, GpuArray *B, double beta, GpuArray *C, int nocopy);
#define GpuArray_hgemm GpuArray_rgemm
#define GpuArray_sgemm GpuArray_rgemm
#define GpuArray_dgemm GpuArray_rgemm

/** `A += alpha * outer(X, Y)` */
GPUARRAY_PUBLIC int GpuArray_rger(double alpha, GpuArray *X, GpuArray *Y, GpuArray *A, int nocopy);
#define GpuArray_hger GpuArray_rger
#define GpuArray_sger GpuArray_rger
#define GpuArray_dger GpuArray_rger

/** GpuArray_rgemm() at each position along the first of three axes. */
GPUARRAY_PUBLIC int GpuArray_rgemmBatch_3d(cb_transpose transA, cb_transpose transB, double alpha,
                                           GpuArray *A, GpuArray *B, double beta, GpuArray *C,
                                           int nocopy);
#define GpuArray_hgemmBatch_3d GpuArray_rgemmBatch_3d
#define GpuArray_sgemmBatch_3d GpuArray_rgemmBatch_3d
#define GpuArray_dgemmBatch_3d GpuArray_rgemmBatch_3d

#ifdef __cplusplus
}
#endif

#endif
