/* Norms. They are real, bools and integers give float64, and `flags` is 0 or GPA_KEEPDIMS. The norm
 * of nothing is 0, except that one which takes a minimum is GPA_ERROR_VALUE. */
#ifndef GPUARRAY_NORM_H
#define GPUARRAY_NORM_H

#include <gpuarray/reduce.h>

GPA_BEGIN_DECLS

/** `sum(abs(x) ** order) ** (1 / order)` over the axes: `gpa_vector_norm(x, GPA_ALL_AXES, 2, 0)`.
 *  INFINITY gives the largest magnitude, -INFINITY the smallest, and 0 the count of non-zeros. */
GPA_API GPA_MUST_USE gpa_array *gpa_vector_norm(gpa_array *x, int naxes, const int *axes,
                                                double order, unsigned flags);

/** NumPy's `ord` for a matrix. */
typedef enum gpa_norm_kind {
    GPA_NORM_FROBENIUS = 0, /**< The root of the sum of squared magnitudes. */
    GPA_NORM_NUCLEAR = 1,   /**< The sum of the singular values. */
    GPA_NORM_1 = 2,         /**< The largest sum of a column's magnitudes. */
    GPA_NORM_MINUS_1 = 3,   /**< The smallest. */
    GPA_NORM_2 = 4,         /**< The largest singular value. */
    GPA_NORM_MINUS_2 = 5,   /**< The smallest. */
    GPA_NORM_INF = 6,       /**< The largest sum of a row's magnitudes. */
    GPA_NORM_MINUS_INF = 7  /**< The smallest. */
} gpa_norm_kind;

/** A norm over the last two axes. Those of singular values fail as gpa_svdvals() does. */
GPA_API GPA_MUST_USE gpa_array *gpa_matrix_norm(gpa_array *x, gpa_norm_kind norm, unsigned flags);

GPA_END_DECLS

#endif
