/* Batch, layer and local response normalization, with PyTorch's values. The rules at the top of
 * activation.h apply.
 *
 * Weights, biases and statistics have the dtype of `x`, or float32 if that is a 16-bit float. An
 * optional one goes by address, which is NULL if there is none. `epsilon` is at least 0.
 *
 * A parameter of type `gpa_array **` is a result. It is NULL if that is not wanted; otherwise
 * success sets it to a new reference, and failure leaves it alone. The gradients of weight and bias
 * have the weight's dtype, or without one that of `x`. */
#ifndef GPUARRAY_NORMALIZATION_H
#define GPUARRAY_NORMALIZATION_H

#include <gpuarray/status.h>

GPA_BEGIN_DECLS

/** For inference: `(x - mean) / sqrt(variance + epsilon) * weight + bias`. `x` has at least two
 *  axes, and the others are vectors along its axis 1. */
GPA_API GPA_MUST_USE gpa_array *gpa_batch_norm(gpa_array *x, gpa_array *mean, gpa_array *variance,
                                               gpa_array *const *weight, gpa_array *const *bias,
                                               double epsilon);

/** Its gradients, with the statistics held constant. */
GPA_API gpa_status gpa_batch_norm_backward(gpa_array *grad, gpa_array *x, gpa_array *mean,
                                           gpa_array *variance, gpa_array *const *weight,
                                           double epsilon, gpa_array **grad_x,
                                           gpa_array **grad_weight, gpa_array **grad_bias);

/** For training: gpa_batch_norm() by the mean and variance of each channel of `x` itself. Fewer
 *  than two values to a channel is GPA_ERROR_SHAPE.
 *
 *  Each running statistic is overwritten: it moves the fraction `momentum`, from 0 to 1, of the way
 *  to the batch's mean or unbiased variance. `mean` and `inverse_std`, which is
 *  `1 / sqrt(variance + epsilon)`, are for the backward function; for 16-bit floats they are
 *  float32. */
GPA_API GPA_MUST_USE gpa_array *gpa_batch_norm_train(gpa_array *x, gpa_array *const *running_mean,
                                                     gpa_array *const *running_variance,
                                                     gpa_array *const *weight,
                                                     gpa_array *const *bias, double momentum,
                                                     double epsilon, gpa_array **mean,
                                                     gpa_array **inverse_std);

/** Its gradients, which pass through the statistics too. */
GPA_API gpa_status gpa_batch_norm_train_backward(gpa_array *grad, gpa_array *x, gpa_array *mean,
                                                 gpa_array *inverse_std, gpa_array *const *weight,
                                                 gpa_array **grad_x, gpa_array **grad_weight,
                                                 gpa_array **grad_bias);

/** `(x - mean) / sqrt(variance + epsilon) * weight + bias`, with the statistics taken over the last
 *  `naxes` axes of `x`, at least one. The weight and the bias have the shape of those axes. */
GPA_API GPA_MUST_USE gpa_array *gpa_layer_norm(gpa_array *x, int naxes, gpa_array *const *weight,
                                               gpa_array *const *bias, double epsilon);

/** Its gradients. It works the statistics out again, in the pass that it makes anyway. */
GPA_API gpa_status gpa_layer_norm_backward(gpa_array *grad, gpa_array *x, int naxes,
                                           gpa_array *const *weight, double epsilon,
                                           gpa_array **grad_x, gpa_array **grad_weight,
                                           gpa_array **grad_bias);

/** `x / (k + alpha * m) ** beta`, where `m` is the mean of `x ** 2` over `size` neighbours along
 *  axis 1, starting `size / 2` before. Channels past either end count as zeros. */
GPA_API GPA_MUST_USE gpa_array *gpa_local_response_norm(gpa_array *x, int64_t size, double alpha,
                                                        double beta, double k);
GPA_API GPA_MUST_USE gpa_array *gpa_local_response_norm_backward(gpa_array *grad, gpa_array *x,
                                                                 int64_t size, double alpha,
                                                                 double beta, double k);

GPA_END_DECLS

#endif
