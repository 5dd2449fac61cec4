/* What a module for neural networks provides. */
#ifndef GPI_CORE_ABI_DNN_H
#define GPI_CORE_ABI_DNN_H

#include "core/module_abi.h"

#include <gpuarray/conv.h>

/* The three arrays of y = conv(x, w). A pass computes one, or its gradient, from the other two. */
typedef enum gpi_conv_tensor {
    GPI_CONV_X,
    GPI_CONV_W,
    GPI_CONV_Y,
    GPI_CONV_TENSORS
} gpi_conv_tensor;

/* Along it, element `j` of y meets element `j * stride + t * dilation - padding` of x at element
 * `t` of w. */
typedef struct gpi_conv_axis {
    int64_t length[GPI_CONV_TENSORS];
    int64_t stride, dilation, padding;
} gpi_conv_axis;

/* It has no padding bytes, so that it can be hashed and compared whole. */
typedef struct gpi_conv_problem {
    gpi_conv_tensor result;
    gpa_dtype dtype;
    int channels_last; /* In the memory of all three, which have no gaps. */
    unsigned flags;    /* Those of gpa_conv_options that choose among algorithms. */
    int64_t batch, groups;
    int64_t inputs, outputs; /* The channels of x, and of y, in one group. */
    gpi_conv_axis
        axes[GPA_CONV_MAX_AXES]; /* The first ones have lengths of 1 if there are fewer. */
    uint64_t workspace_limit;
} gpi_conv_problem;

/* The axes of each array, as a problem sees it: two for the batch and channels, and its own. */
#define GPI_CONV_DIMS (2 + GPA_CONV_MAX_AXES)

static inline void gpi_conv_shape(const gpi_conv_problem *p, gpi_conv_tensor tensor,
                                  int64_t shape[GPI_CONV_DIMS])
{
    shape[0] = tensor == GPI_CONV_W ? p->groups * p->outputs : p->batch;
    shape[1] =
        (tensor == GPI_CONV_W ? 1 : p->groups) * (tensor == GPI_CONV_Y ? p->outputs : p->inputs);
    for (int i = 0; i < GPA_CONV_MAX_AXES; i++)
        shape[2 + i] = p->axes[i].length[tensor];
}

/* The bytes of which each array's address is a multiple. Tensor cores need that. */
#define GPI_CONV_ALIGNMENT 16

/* No array is empty, and y is as long as the same padding at both ends of x makes it. */
typedef struct gpi_conv_job {
    gpi_conv_problem problem;
    gpi_memory memory[GPI_CONV_TENSORS], work;
    size_t offset[GPI_CONV_TENSORS], work_bytes;

    /* For timing: the back end's `finish`, and its argument. */
    gpa_status (*finish)(gpi_queue *queue);
    gpi_queue *queue;
} gpi_conv_job;

typedef struct gpi_dnn {
    /* Starts the pass on the native stream. If it needs a larger work area, it only raises
     * `work_bytes`, never past the limit, and returns GPA_ERROR_MEMORY, and records no error. A
     * problem that the library has no algorithm for is GPA_ERROR_UNSUPPORTED. */
    gpa_status (*convolve)(gpi_vendor_handle *handle, gpi_conv_job *job);
} gpi_dnn;

#endif
