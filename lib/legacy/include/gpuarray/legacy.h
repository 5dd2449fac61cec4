/* Passing arrays and contexts between the 0.7 API and <gpuarray.h>, without a copy.
 *
 * Both then use one stream, so their work is in order. Errors are reported as in the 0.7 API. */
#ifndef GPUARRAY_LEGACY_H
#define GPUARRAY_LEGACY_H

#include <gpuarray.h>
#include <gpuarray/array.h>
#include <gpuarray/error.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The context behind `ctx`, borrowed; NULL for NULL. */
GPUARRAY_PUBLIC gpa_context *gpucontext_to_gpa(gpucontext *ctx);

/** Sets `*res` to the one gpucontext that stands for `context`, for gpucontext_deref(). That of
 *  "cpu" can do all but compile kernels. */
GPUARRAY_PUBLIC int gpucontext_from_gpa(gpucontext **res, gpa_context *context);

/** Sets `*res` to a new view of the elements of `a`, for gpa_release(). A type that is no gpa_dtype
 *  is GA_UNSUPPORTED_ERROR. */
GPUARRAY_PUBLIC int GpuArray_to_gpa(gpa_array **res, const GpuArray *a);

/** Computes `x`, and makes `*res` an array of its elements, for GpuArray_clear(). From then on, as
 *  after gpa_export_memory(), operations on them are not deferred. bfloat16 has no type code, and
 *  is GA_UNSUPPORTED_ERROR. */
GPUARRAY_PUBLIC int GpuArray_from_gpa(GpuArray *res, gpa_array *x);

#ifdef __cplusplus
}
#endif

#endif
