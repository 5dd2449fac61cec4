/* What an array is, and when it is computed. An array's shape, strides and dtype never change. */
#ifndef GPUARRAY_NDARRAY_H
#define GPUARRAY_NDARRAY_H

#include <gpuarray/dtype.h>
#include <gpuarray/status.h>

GPA_BEGIN_DECLS

/** The number of dimensions; -1 for NULL. */
GPA_API int gpa_ndim(const gpa_array *x);

/** The gpa_ndim() lengths, valid as long as `x` is; NULL for NULL. */
GPA_API const int64_t *gpa_shape(const gpa_array *x);

/** The length of one axis; a negative axis counts from the last. Fails with -1. */
GPA_API int64_t gpa_dim(const gpa_array *x, int axis);

/** The gpa_ndim() strides in elements, not bytes, valid as long as `x` is; NULL for NULL. */
GPA_API const int64_t *gpa_strides(const gpa_array *x);

/** How many elements into its storage the element at index 0 lies; -1 for NULL. With the strides,
 *  it tells which elements two views of one storage have in common. */
GPA_API int64_t gpa_offset(const gpa_array *x);

/** The number of elements; -1 for NULL. */
GPA_API int64_t gpa_size(const gpa_array *x);

/** The element type; GPA_NO_DTYPE for NULL. */
GPA_API gpa_dtype gpa_dtype_of(const gpa_array *x);

/** The array's context, borrowed; NULL for NULL and for a weak scalar. */
GPA_API gpa_context *gpa_context_of(const gpa_array *x);

/** Whether the elements lie without gaps in row-major (C) order. */
GPA_API bool gpa_is_contiguous(const gpa_array *x);

/** Whether the elements lie without gaps in column-major (Fortran) order. */
GPA_API bool gpa_is_fortran(const gpa_array *x);

/** Whether the array can be assigned to. Weak scalars, broadcasts, read-only imports and their
 *  views cannot. */
GPA_API bool gpa_is_writable(const gpa_array *x);

/** Whether two arrays are views of one storage. They need not have an element in common. */
GPA_API bool gpa_shares_storage(const gpa_array *a, const gpa_array *b);

/** Whether a write to one may change the other: they share a storage, or memory that other code
 *  owns may join them. It is false for arrays of different contexts. */
GPA_API bool gpa_may_share_memory(const gpa_array *a, const gpa_array *b);

/** Starts computing the arrays, together in as few kernels as possible, and does not wait:
 *  `gpa_evaluate(GPA_ARRAYS(a, b))`. It is never needed for a right result. An array that could
 *  not be computed stays pending, and may be tried again. */
GPA_API gpa_status gpa_evaluate(int count, gpa_array *const *arrays);

GPA_END_DECLS

#endif
