/* Convolution as neural networks use it, in one to three dimensions, with PyTorch's semantics: the
 * window is not flipped.
 *
 * Images have the shape (batch, channels, lengths...). A result's channels lie first or last in
 * memory, as those of the images do; operands without gaps in that order are read in place. The two
 * operands promote to the result's dtype, which must be a real floating-point one, or else it is
 * GPA_ERROR_DTYPE. 16-bit floats accumulate in float32. Shapes that do not fit are GPA_ERROR_SHAPE,
 * and options out of range GPA_ERROR_VALUE.
 *
 * CUDA uses cuDNN, but for a few cases that we do faster. OpenCL and the CPU use matrix products;
 * so does CUDA, with one warning in the log, where cuDNN is missing. Unless a flag says otherwise,
 * the same call on the same device gives the same bits every time, and float32 is never rounded to
 * TF32. */
#ifndef GPUARRAY_CONV_H
#define GPUARRAY_CONV_H

#include <gpuarray/status.h>

GPA_BEGIN_DECLS

/** The most axes along which a window slides. */
#define GPA_CONV_MAX_AXES 3

/** Bits of gpa_conv_options.flags. All but the first only affect cuDNN. */
enum {
    /** Images and their gradients have the shape (batch, lengths..., channels). The shape of the
     *  weights stays as it is. */
    GPA_CONV_CHANNELS_LAST = 1 << 0,
    /** float32 operands may be rounded to TF32, for tensor cores. */
    GPA_CONV_TF32 = 1 << 1,
    /** The first call with these shapes waits for the device, times the algorithms, and keeps the
     *  fastest. Another context or process may choose another, which rounds differently. */
    GPA_CONV_TUNE = 1 << 2,
    /** Allows algorithms whose sums come in a different order on each call. */
    GPA_CONV_NONDETERMINISTIC = 1 << 3
};

/** Zero is the default of each member, and a NULL pointer that of all:
 *  `&(gpa_conv_options){.stride = {2, 2}, .padding = {1, 1}}`. A list has an item for each axis of
 *  the window, and any further items are ignored. A backward function takes the options of the
 *  forward one. Members that a later release adds will be read only if a new flag says so. */
typedef struct gpa_conv_options {
    int64_t stride[GPA_CONV_MAX_AXES];         /**< 0 stands for 1. */
    int64_t padding[GPA_CONV_MAX_AXES];        /**< Zeros at each end of the axis. */
    int64_t end_padding[GPA_CONV_MAX_AXES];    /**< Added at its far end; may be negative. */
    int64_t dilation[GPA_CONV_MAX_AXES];       /**< The step within a window; 0 stands for 1. */
    int64_t output_padding[GPA_CONV_MAX_AXES]; /**< Only for gpa_conv_transpose(). */
    int64_t groups;                            /**< 0 stands for 1. */
    uint64_t workspace_limit;                  /**< Bytes of scratch memory; 0 lets us choose. */
    unsigned flags;
} gpa_conv_options;

/** The convolution of the images `x` with `weight`, of shape (output channels, input channels /
 *  groups, window...). `bias` is NULL, or the address of a vector with an element for each output
 *  channel, which is cast to the result's dtype and added. Along each axis the result has length
 *  `(length + 2 * padding + end_padding - dilation * (window - 1) - 1) / stride + 1`. */
GPA_API GPA_MUST_USE gpa_array *gpa_conv(gpa_array *x, gpa_array *weight, gpa_array *const *bias,
                                         const gpa_conv_options *options);

/** From the gradient `grad` of the result of gpa_conv(), that of its `x`, which has this shape. */
GPA_API GPA_MUST_USE gpa_array *gpa_conv_backward_input(gpa_array *grad, gpa_array *weight,
                                                        int ndim, const int64_t *shape,
                                                        const gpa_conv_options *options);

/** The same for its `weight`, which has this shape. */
GPA_API GPA_MUST_USE gpa_array *gpa_conv_backward_weight(gpa_array *grad, gpa_array *x, int ndim,
                                                         const int64_t *shape,
                                                         const gpa_conv_options *options);

/** The same for the `bias` of gpa_conv() or of gpa_conv_transpose(). */
GPA_API GPA_MUST_USE gpa_array *gpa_conv_backward_bias(gpa_array *grad,
                                                       const gpa_conv_options *options);

/** The transposed convolution: gpa_conv_backward_input() as a layer. `weight` has the shape (input
 *  channels, output channels / groups, window...). Along each axis the result has length
 *  `(length - 1) * stride - 2 * padding - end_padding + dilation * (window - 1) + output_padding +
 *  1`, where `output_padding` must be below the stride or the dilation. */
GPA_API GPA_MUST_USE gpa_array *gpa_conv_transpose(gpa_array *x, gpa_array *weight,
                                                   gpa_array *const *bias,
                                                   const gpa_conv_options *options);

/** From the gradient `grad` of the result of gpa_conv_transpose(), that of its `x`, and that of its
 *  `weight`; `shape` is the shape of that operand. */
GPA_API GPA_MUST_USE gpa_array *gpa_conv_transpose_backward_input(gpa_array *grad,
                                                                  gpa_array *weight, int ndim,
                                                                  const int64_t *shape,
                                                                  const gpa_conv_options *options);
GPA_API GPA_MUST_USE gpa_array *gpa_conv_transpose_backward_weight(gpa_array *grad, gpa_array *x,
                                                                   int ndim, const int64_t *shape,
                                                                   const gpa_conv_options *options);

GPA_END_DECLS

#endif
