/* Cross-entropy and one-hot codes, with PyTorch's values. The rules at the top of activation.h
 * apply.
 *
 * Labels have any integer dtype. One below 0 or past the last class shows as a bad index does (see
 * indexing.h): reading what was computed from it fails with GPA_ERROR_INDEX. */
#ifndef GPUARRAY_LOSS_H
#define GPUARRAY_LOSS_H

#include <gpuarray/dtype.h>

GPA_BEGIN_DECLS

/** What becomes of the samples' losses. */
typedef enum gpa_loss_reduction {
    GPA_LOSS_MEAN = 0, /**< Their sum over their number, or over the sum of the labels' weights. */
    GPA_LOSS_SUM = 1,
    GPA_LOSS_EACH = 2 /**< They are the result. */
} gpa_loss_reduction;

/** `-sum(weight * target * log_softmax(logits))` along the classes, which are axis 1 of `logits`,
 *  or its only axis.
 *
 *  `target` has labels, in the shape of `logits` without that axis; or probabilities, in its shape
 *  and dtype. `weight` is NULL, or the address of a vector along the classes. Samples whose label
 *  is `ignored` have no loss and do not count; GPA_NONE ignores none, as probabilities require.
 *  `smoothing`, from 0 to 1, is the share of each target that is spread evenly over the classes.
 *
 *  The usual call is `gpa_cross_entropy(logits, labels, NULL, GPA_NONE, 0, GPA_LOSS_MEAN)`. */
GPA_API GPA_MUST_USE gpa_array *gpa_cross_entropy(gpa_array *logits, gpa_array *target,
                                                  gpa_array *const *weight, int64_t ignored,
                                                  double smoothing, gpa_loss_reduction reduction);

/** The gradient with respect to `logits`. `grad` may also be a real weak scalar, usually 1. */
GPA_API GPA_MUST_USE gpa_array *gpa_cross_entropy_backward(gpa_array *grad, gpa_array *logits,
                                                           gpa_array *target,
                                                           gpa_array *const *weight,
                                                           int64_t ignored, double smoothing,
                                                           gpa_loss_reduction reduction);

/** An array of any `dtype` with a new last axis of length `classes`, at least 1, along which it is
 *  1 at the label and 0 elsewhere. */
GPA_API GPA_MUST_USE gpa_array *gpa_one_hot(gpa_array *labels, int64_t classes, gpa_dtype dtype);

GPA_END_DECLS

#endif
