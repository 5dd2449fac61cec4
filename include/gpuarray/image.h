/* Rescaling signals, images and volumes. The rules at the top of activation.h apply. */
#ifndef GPUARRAY_IMAGE_H
#define GPUARRAY_IMAGE_H

#include <gpuarray/status.h>

GPA_BEGIN_DECLS

/** All but the last are modes of PyTorch's `interpolate`. */
typedef enum gpa_rescale_method {
    GPA_RESCALE_NEAREST = 0,        /**< The element that holds the new one's leading edge. */
    GPA_RESCALE_NEAREST_EXACT = 1,  /**< The element that holds the new one's centre. */
    GPA_RESCALE_LINEAR = 2,         /**< Linear, bilinear or trilinear. */
    GPA_RESCALE_LINEAR_CORNERS = 3, /**< The same with `align_corners=True`. */
    GPA_RESCALE_PERFORATED = 4 /**< As NEAREST, with 0 for every copy but an element's first. */
} gpa_rescale_method;

/** Resamples the last `count` axes of `x`, from 1 to 3, to new `lengths`:
 *  `gpa_rescale(x, GPA_SHAPE(224, 224), NULL, GPA_RESCALE_LINEAR)`. No length, old or new, is 0.
 *
 *  `factors` is NULL to magnify each axis by the ratio of its lengths. Otherwise it has `count`
 *  positive magnifications, as PyTorch's `scale_factor` has. Aligned corners ignore them, and only
 *  NEAREST_EXACT heeds that of an axis whose length stays. */
GPA_API GPA_MUST_USE gpa_array *gpa_rescale(gpa_array *x, int count, const int64_t *lengths,
                                            const double *factors, gpa_rescale_method method);

/** Here `lengths` are those that `x` had. The result's order in memory is that of `grad`. */
GPA_API GPA_MUST_USE gpa_array *gpa_rescale_backward(gpa_array *grad, int count,
                                                     const int64_t *lengths, const double *factors,
                                                     gpa_rescale_method method);

GPA_END_DECLS

#endif
