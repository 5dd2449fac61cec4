/* Activations, softmax and dropout, with PyTorch's values. They fuse like any other expression.
 *
 * These hold here and in pooling.h, normalization.h, loss.h and image.h:
 * - Operands are real floats; any other dtype is GPA_ERROR_DTYPE. 16-bit floats are computed in
 *   float32 and rounded once.
 * - A result has its operand's dtype and order of axes in memory, so channels-last stays so.
 * - A backward function takes `grad`, the gradient with respect to the forward result, whose shape
 *   and dtype it must have. It gives the gradient with respect to `x`. */
#ifndef GPUARRAY_ACTIVATION_H
#define GPUARRAY_ACTIVATION_H

#include <gpuarray/random.h>

GPA_BEGIN_DECLS

/** `maximum(x, 0)`. Its slope at 0 is 0, so the backward function may be given the result as
 *  `x`. */
GPA_API GPA_MUST_USE gpa_array *gpa_relu(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_relu_backward(gpa_array *grad, gpa_array *x);

/** `1 / (1 + exp(-x))`. The backward function takes the forward result, `y`. */
GPA_API GPA_MUST_USE gpa_array *gpa_sigmoid(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_sigmoid_backward(gpa_array *grad, gpa_array *y);

/** The backward function of `y = gpa_tanh(x)`. */
GPA_API GPA_MUST_USE gpa_array *gpa_tanh_backward(gpa_array *grad, gpa_array *y);

/** `log(1 + exp(beta * x)) / beta`, or `x` where `beta * x` is above `threshold`. PyTorch's
 *  defaults are 1 and 20. A `beta` that is 0 or not finite, or a NaN `threshold`, is
 *  GPA_ERROR_VALUE. */
GPA_API GPA_MUST_USE gpa_array *gpa_softplus(gpa_array *x, double beta, double threshold);
GPA_API GPA_MUST_USE gpa_array *gpa_softplus_backward(gpa_array *grad, gpa_array *x, double beta,
                                                      double threshold);

/** Bits of the `flags` of gpa_gelu(). */
enum {
    GPA_GELU_TANH = 1 << 0 /**< PyTorch's `approximate="tanh"`. */
};

/** `x` times the standard normal distribution function of `x`. */
GPA_API GPA_MUST_USE gpa_array *gpa_gelu(gpa_array *x, unsigned flags);
GPA_API GPA_MUST_USE gpa_array *gpa_gelu_backward(gpa_array *grad, gpa_array *x, unsigned flags);

/** `exp(x) / sum(exp(x))` along `axis`, without overflow. The backward function takes the
 *  result. */
GPA_API GPA_MUST_USE gpa_array *gpa_softmax(gpa_array *x, int axis);
GPA_API GPA_MUST_USE gpa_array *gpa_softmax_backward(gpa_array *grad, gpa_array *y, int axis);

/** The logarithm of gpa_softmax(), without underflow. The backward function takes the result. */
GPA_API GPA_MUST_USE gpa_array *gpa_log_softmax(gpa_array *x, int axis);
GPA_API GPA_MUST_USE gpa_array *gpa_log_softmax_backward(gpa_array *grad, gpa_array *y, int axis);

/** Multiplies each element by 0 with probability `p`, from 0 to 1, and otherwise by `1 / (1 - p)`.
 *  It draws as gpa_random_bernoulli() does from `rng`, which must be of the context of `x`.
 *
 *  Unless `kept` is NULL, success sets `*kept` to a new reference to the bools that were drawn. */
GPA_API GPA_MUST_USE gpa_array *gpa_dropout(gpa_rng *rng, gpa_array *x, double p, gpa_array **kept);
GPA_API GPA_MUST_USE gpa_array *gpa_dropout_backward(gpa_array *grad, gpa_array *kept, double p);

GPA_END_DECLS

#endif
