/* A window that slides over the images x, and what it does there with the weights w and with y. */
#ifndef GPI_KERNELS_SLIDE_ARGUMENTS_H
#define GPI_KERNELS_SLIDE_ARGUMENTS_H

/* The first three are the passes of a convolution. In the others y stands for the columns of
 * lib/ops/conv/slide.h, there is one output, and w is not used. */
#define SLIDE_TO_X 0
#define SLIDE_TO_W 1 /* It gives `parts` partial sums, which w has in place of images. */
#define SLIDE_TO_Y 2
#define SLIDE_UNFOLD 3
#define SLIDE_FOLD 4

/* Strides, which are 0 for what an array does not depend on. */
typedef struct {
    i64 offset, image, group, input, output, place[3], tap[3];
} slide_layout;

/* Place `j` of y meets place `j * stride + t * dilation - padding` of x at tap `t`. */
typedef struct {
    i64 x, taps, y; /* Lengths. */
    i64 stride, dilation, padding;
} slide_axis;

typedef struct {
    i64 batch, groups, inputs, outputs; /* The last two are the channels in one group. */
    slide_axis axes[3];
    slide_layout x, w, y;
    i64 channels_last;
    i64 parts;
    i64 items, lanes; /* On a device: the work items, and the parts that share one row of y. */
} slide_arguments;

#endif
