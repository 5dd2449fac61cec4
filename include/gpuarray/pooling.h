/* Max and average pooling over the last one to three axes, with PyTorch's values. The rules at the
 * top of activation.h apply. The same call on the same device gives the same bits every time. */
#ifndef GPUARRAY_POOLING_H
#define GPUARRAY_POOLING_H

#include <gpuarray/status.h>

/** The most axes that a window can have. */
#define GPA_POOL_MAX_AXES 3

GPA_BEGIN_DECLS

/** Bits of the `flags` of a gpa_pool_window. */
enum {
    /** A last window that overhangs the padded axis stays, if it starts before the far padding. */
    GPA_POOL_CEIL = 1 << 0,
    /** An average leaves the padding out of its count: PyTorch's `count_include_pad=False`. */
    GPA_POOL_EXCLUDE_PADDING = 1 << 1
};

/** A window. All but `ndim` and `size` may be 0: `&(gpa_pool_window){.ndim = 2, .size = {2, 2}}`.
 *
 *  A field out of range is GPA_ERROR_VALUE. An axis that is empty, or that has no room for the
 *  window, is GPA_ERROR_SHAPE. Members that a later release adds will be read only if a new flag
 *  says so. */
typedef struct gpa_pool_window {
    int ndim; /**< How many of the array's last axes it slides along. */
    unsigned flags;
    int64_t size[GPA_POOL_MAX_AXES];
    int64_t stride[GPA_POOL_MAX_AXES];   /**< 0 stands for the size. */
    int64_t padding[GPA_POOL_MAX_AXES];  /**< At each end; at most half of what the window spans. */
    int64_t dilation[GPA_POOL_MAX_AXES]; /**< The step between its elements; 0 stands for 1. */
    int64_t divisor;                     /**< Unless it is 0, an average's divisor. */
} gpa_pool_window;

/** Writes the `ndim` lengths that pooling gives an array of `shape` to `pooled`. */
GPA_API gpa_status gpa_pool_shape(int ndim, const int64_t *shape, const gpa_pool_window *window,
                                  int64_t *pooled);

/** The largest element of each window, or NaN if it has one. Padding never wins.
 *
 *  Unless `choices` is NULL, success sets `*choices` to a new reference to each winner's place in
 *  its window, counted in C order: uint8 for a window of up to 256 elements, and otherwise int32.
 *  Of equals the first wins, and of NaNs the last. */
GPA_API GPA_MUST_USE gpa_array *gpa_max_pool(gpa_array *x, const gpa_pool_window *window,
                                             gpa_array **choices);

/** `ndim` and `shape` are those of `x`. The result's order in memory is that of `choices`. A choice
 *  outside its window passes no gradient. */
GPA_API GPA_MUST_USE gpa_array *gpa_max_pool_backward(gpa_array *grad, gpa_array *choices, int ndim,
                                                      const int64_t *shape,
                                                      const gpa_pool_window *window);

/** The mean of each window. Padding counts as zeros; an overhang past it does not count. */
GPA_API GPA_MUST_USE gpa_array *gpa_avg_pool(gpa_array *x, const gpa_pool_window *window);

/** `ndim` and `shape` are those of `x`. The result's order in memory is that of `grad`. */
GPA_API GPA_MUST_USE gpa_array *gpa_avg_pool_backward(gpa_array *grad, int ndim,
                                                      const int64_t *shape,
                                                      const gpa_pool_window *window);

GPA_END_DECLS

#endif
