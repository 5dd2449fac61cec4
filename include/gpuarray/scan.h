/* Running sums and products, and differences, along one axis, which may be GPA_FLAT. Each returns a
 * new reference, or NULL: with GPA_ERROR_AXIS for an axis that `x` lacks. */
#ifndef GPUARRAY_SCAN_H
#define GPUARRAY_SCAN_H

#include <gpuarray/dtype.h>

GPA_BEGIN_DECLS

/** Bits of `flags`. */
enum {
    GPA_INCLUDE_INITIAL = 1 << 1 /**< The axis gains a first element: 0, or 1 for a product. */
};

/** Element `i` of the result is the sum, or the product, of elements 0 to `i`, each cast to `dtype`
 *  first. With GPA_NO_DTYPE the dtype is that of gpa_sum().
 *
 *  Floats are combined in blocks, and 16-bit floats in float32, so a long sum stays accurate. The
 *  same call on the same device gives the same bits every time. */
GPA_API GPA_MUST_USE gpa_array *gpa_cumulative_sum(gpa_array *x, int axis, gpa_dtype dtype,
                                                   unsigned flags);
GPA_API GPA_MUST_USE gpa_array *gpa_cumulative_prod(gpa_array *x, int axis, gpa_dtype dtype,
                                                    unsigned flags);

/** The same, with each NaN taken as 0, or as 1. */
GPA_API GPA_MUST_USE gpa_array *gpa_nancumsum(gpa_array *x, int axis, gpa_dtype dtype,
                                              unsigned flags);
GPA_API GPA_MUST_USE gpa_array *gpa_nancumprod(gpa_array *x, int axis, gpa_dtype dtype,
                                               unsigned flags);

/** `x[i + 1] - x[i]`, taken `n` times; for bools, whether they differ. `prepend` and `append` are
 *  each NULL, or the address of an array. Unless `n` is 0 those extend `x` first, as in
 *  gpa_concat(), or by one position if they are scalars. A negative `n` is GPA_ERROR_VALUE. */
GPA_API GPA_MUST_USE gpa_array *gpa_diff(gpa_array *x, int64_t n, int axis,
                                         gpa_array *const *prepend, gpa_array *const *append);

GPA_END_DECLS

#endif
