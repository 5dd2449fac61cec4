/* Histograms, quantiles, and reductions that skip NaNs. Each returns a new reference, or NULL.
 * Those with axes take them, and GPA_KEEPDIMS, as the functions of reduce.h do. */
#ifndef GPUARRAY_STATISTICS_H
#define GPUARRAY_STATISTICS_H

#include <gpuarray/reduce.h>

GPA_BEGIN_DECLS

/** Bits of `flags`. */
enum {
    GPA_DENSITY = 1 << 6 /**< For gpa_histogram(): each bin over its width and over their sum. */
};

/** How often each number from 0 to the largest occurs in a vector of integers, as int64; or the
 *  float64 sum of its weights. `weights` is NULL, or the address of a real vector as long as `x`.
 *  The result has at least `minlength` elements. It waits for `x`. A negative element or
 *  `minlength` is GPA_ERROR_VALUE. */
GPA_API GPA_MUST_USE gpa_array *gpa_bincount(gpa_array *x, gpa_array *const *weights,
                                             int64_t minlength);

/** The `bins + 1` edges of equal bins from `range[0]` to `range[1]`, in the dtype of a real `x`, or
 *  float64 for integers. If `range` is NULL, it waits for `x` and takes its extremes. Equal ends
 *  move apart by a half each. GPA_ERROR_VALUE if the ends are reversed or not finite, or if there
 *  are no bins or more than the dtype can tell apart. */
GPA_API GPA_MUST_USE gpa_array *gpa_histogram_bin_edges(gpa_array *x, int64_t bins,
                                                        const double *range);

/** How many elements of a real `x` lie in each bin, as int64; or the sum of their weights, in the
 *  weights' dtype. `weights` is NULL, or the address of an array in the shape of `x`. A bin
 *  includes its left edge, and the last its right one too. It waits for the vector `edges`, and if
 *  they descend anywhere fails with GPA_ERROR_VALUE. */
GPA_API GPA_MUST_USE gpa_array *gpa_histogram(gpa_array *x, gpa_array *edges,
                                              gpa_array *const *weights, unsigned flags);

/** The middle element, or the mean of the middle two, in the dtype of gpa_mean(). It is NaN if any
 *  element is, or if there is none. */
GPA_API GPA_MUST_USE gpa_array *gpa_median(gpa_array *x, int naxes, const int *axes,
                                           unsigned flags);

/** NumPy's ways to estimate a quantile. Those marked pick one element, and keep the dtype. */
typedef enum gpa_quantile_method {
    GPA_QUANTILE_LINEAR = 0,
    GPA_QUANTILE_LOWER = 1,   /**< Picks. */
    GPA_QUANTILE_HIGHER = 2,  /**< Picks. */
    GPA_QUANTILE_NEAREST = 3, /**< Picks. */
    GPA_QUANTILE_MIDPOINT = 4,
    GPA_QUANTILE_INVERTED_CDF = 5, /**< Picks. */
    GPA_QUANTILE_AVERAGED_INVERTED_CDF = 6,
    GPA_QUANTILE_CLOSEST_OBSERVATION = 7, /**< Picks. */
    GPA_QUANTILE_INTERPOLATED_INVERTED_CDF = 8,
    GPA_QUANTILE_HAZEN = 9,
    GPA_QUANTILE_WEIBULL = 10,
    GPA_QUANTILE_MEDIAN_UNBIASED = 11,
    GPA_QUANTILE_NORMAL_UNBIASED = 12
} gpa_quantile_method;

/** The quantiles `q` of a real `x`; NaN if any element is. `q` is a weak scalar, or an array, which
 *  is waited for and whose axes come first in the result. The dtype is theirs promoted, and float64
 *  for integers. A `q` outside 0 to 1, or a reduced axis of length 0, is GPA_ERROR_VALUE. */
GPA_API GPA_MUST_USE gpa_array *gpa_quantile(gpa_array *x, gpa_array *q, int naxes, const int *axes,
                                             gpa_quantile_method method, unsigned flags);

/** The functions without "nan" in their names, over the elements that are not NaN. Where there are
 *  none, a sum is 0, a product 1, and the others NaN. */
GPA_API GPA_MUST_USE gpa_array *gpa_nansum(gpa_array *x, int naxes, const int *axes,
                                           unsigned flags);
GPA_API GPA_MUST_USE gpa_array *gpa_nanprod(gpa_array *x, int naxes, const int *axes,
                                            unsigned flags);
GPA_API GPA_MUST_USE gpa_array *gpa_nanmin(gpa_array *x, int naxes, const int *axes,
                                           unsigned flags);
GPA_API GPA_MUST_USE gpa_array *gpa_nanmax(gpa_array *x, int naxes, const int *axes,
                                           unsigned flags);
GPA_API GPA_MUST_USE gpa_array *gpa_nanmean(gpa_array *x, int naxes, const int *axes,
                                            unsigned flags);
GPA_API GPA_MUST_USE gpa_array *gpa_nanmedian(gpa_array *x, int naxes, const int *axes,
                                              unsigned flags);
GPA_API GPA_MUST_USE gpa_array *gpa_nanquantile(gpa_array *x, gpa_array *q, int naxes,
                                                const int *axes, gpa_quantile_method method,
                                                unsigned flags);

/** Likewise. For floats they are NaN where no more than `correction` elements remain. */
GPA_API GPA_MUST_USE gpa_array *gpa_nanvar(gpa_array *x, int naxes, const int *axes,
                                           double correction, unsigned flags);
GPA_API GPA_MUST_USE gpa_array *gpa_nanstd(gpa_array *x, int naxes, const int *axes,
                                           double correction, unsigned flags);

/** Likewise. They wait for floats, and fail with GPA_ERROR_VALUE where all are NaN. */
GPA_API GPA_MUST_USE gpa_array *gpa_nanargmin(gpa_array *x, int naxes, const int *axes,
                                              unsigned flags);
GPA_API GPA_MUST_USE gpa_array *gpa_nanargmax(gpa_array *x, int naxes, const int *axes,
                                              unsigned flags);

GPA_END_DECLS

#endif
