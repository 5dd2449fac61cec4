/* Finding elements. A function that returns an array gives a new reference, or NULL. */
#ifndef GPUARRAY_SEARCH_H
#define GPUARRAY_SEARCH_H

#include <gpuarray/reduce.h>
#include <gpuarray/status.h>

GPA_BEGIN_DECLS

/** The int64 coordinates of the non-zero elements, in C order: one vector for each axis, as new
 *  references in `indices`, which a failure leaves alone. NaN is not zero. It waits for `x`, on
 *  which their length depends. `count` must be gpa_ndim(), and not 0: GPA_ERROR_SHAPE. */
GPA_API gpa_status gpa_nonzero(gpa_array *x, int count, gpa_array **indices);

/** The int64 positions of the non-zero elements, counted in C order. It waits for `x`. */
GPA_API GPA_MUST_USE gpa_array *gpa_flatnonzero(gpa_array *x);

/** The int64 number of non-zero elements. It takes the axes and flags of gpa_sum(). */
GPA_API GPA_MUST_USE gpa_array *gpa_count_nonzero(gpa_array *x, int naxes, const int *axes,
                                                  unsigned flags);

/** Where a value goes among its equals. */
typedef enum gpa_side {
    GPA_SIDE_LEFT = 0,
    GPA_SIDE_RIGHT = 1
} gpa_side;

/** For each of `values`, which may be a weak scalar, the int64 position at which it could enter the
 *  vector `sorted` and keep it in the ascending order of gpa_sort(). They are compared in their
 *  promoted dtype. `sorter` is NULL, or the address of indices that put `sorted` in that order. A
 *  `sorted` that is no vector, or indices of another shape, are GPA_ERROR_SHAPE. */
GPA_API GPA_MUST_USE gpa_array *gpa_searchsorted(gpa_array *sorted, gpa_array *values,
                                                 gpa_side side, gpa_array *const *sorter);

GPA_END_DECLS

#endif
