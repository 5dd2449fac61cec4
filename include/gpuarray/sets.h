/* Arrays as sets of their elements, whatever their shapes. The two zeros are one element. */
#ifndef GPUARRAY_SETS_H
#define GPUARRAY_SETS_H

#include <gpuarray/status.h>

GPA_BEGIN_DECLS

/** Bits of `flags`. */
enum {
    GPA_EQUAL_NAN = 1 << 4, /**< For the unique functions: all NaNs are one element. */
    GPA_INVERT = 1 << 5     /**< For gpa_isin(): the opposite answer. */
};

/** A new vector of the distinct elements of `x`, in ascending order. Like the three functions that
 *  follow, it waits for `x`, on which its length depends. */
GPA_API GPA_MUST_USE gpa_array *gpa_unique_values(gpa_array *x, unsigned flags);

/** gpa_unique_values(), with int64 arrays: for each value, its first position in `x` in C order and
 *  its count; and in the shape of `x`, each element's position among the values. Each result is a
 *  new reference, set only on success. One whose pointer is NULL is not computed. */
GPA_API gpa_status gpa_unique_all(gpa_array *x, unsigned flags, gpa_array **values,
                                  gpa_array **indices, gpa_array **inverse, gpa_array **counts);

/** gpa_unique_all() for two of its results. */
GPA_API gpa_status gpa_unique_counts(gpa_array *x, unsigned flags, gpa_array **values,
                                     gpa_array **counts);
GPA_API gpa_status gpa_unique_inverse(gpa_array *x, unsigned flags, gpa_array **values,
                                      gpa_array **inverse);

/** A new bool array that tells whether each element of `x` equals one of `set`. A NaN equals none.
 *  Either may be a weak scalar; both is GPA_ERROR_VALUE. */
GPA_API GPA_MUST_USE gpa_array *gpa_isin(gpa_array *x, gpa_array *set, unsigned flags);

GPA_END_DECLS

#endif
