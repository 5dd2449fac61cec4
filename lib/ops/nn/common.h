/* The checks and results that this folder's public functions share. `name` is an argument's, for
 * messages. */
#ifndef GPI_OPS_NN_COMMON_H
#define GPI_OPS_NN_COMMON_H

#include "ops/checks.h"

/* Fails unless `x` is an array of real floats with at least `ndim` axes. */
gpa_status gpi_check_floats(const char *operation, const gpa_array *x, int ndim);

/* Fails unless `other` is an array in the context of `x`, of this dtype and shape. */
gpa_status gpi_check_partner(const char *operation, const char *name, gpa_array *other,
                             gpa_array *x, gpa_dtype dtype, int ndim, const int64_t *shape);

/* gpi_check_floats(), and that `grad` is like `x`. */
gpa_status gpi_check_gradient(const char *operation, gpa_array *grad, gpa_array *x, int ndim);

/* Sets `*parameter` as gpi_optional() does. It must have the shape of `count` axes of `x` from
 * `first`, and the dtype that `x` has or is computed in. */
gpa_status gpi_check_parameter(const char *operation, const char *name, gpa_array *const *address,
                               gpa_array *x, int first, int count, gpa_array **parameter);

/* Fails unless `value` is from 0 to 1. */
gpa_status gpi_check_fraction(const char *operation, const char *name, double value);

/* A view of the vector `v` that broadcasts along `axis` of `x`. NULL passes through. */
gpa_array *gpi_along(const gpa_array *v, const gpa_array *x, int axis);

/* `value`, which it takes over, in `dtype` and in the shape and order of `x`. */
gpa_array *gpi_laid_like(gpa_array *value, gpa_dtype dtype, const gpa_array *x);

/* gpi_composite_result() of that, in the dtype of `x`. */
gpa_array *gpi_result_like(gpa_array *value, const gpa_array *x);

/* Ends a composite with several results, whose references it takes over. It stores `values[i]`
 * through each `results[i]` that is not NULL, or fails and stores none. */
gpa_status gpi_composite_results(int count, gpa_array **values, gpa_array **const *results);

/* The same for one that is returned, and one more that may be wanted. */
gpa_array *gpi_composite_pair(gpa_array *result, gpa_array *extra, gpa_array **wanted);

/* The softmax of `x` and its logarithm, in the dtype that `x` is computed in. */
gpa_array *gpi_softmax(gpa_array *x, int axis);
gpa_array *gpi_log_softmax(gpa_array *x, int axis);

#endif
