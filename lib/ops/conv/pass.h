/* The ways to compute a pass. */
#ifndef GPI_OPS_CONV_PASS_H
#define GPI_OPS_CONV_PASS_H

#include "array/array.h"
#include "core/abi/dnn.h"

typedef struct gpi_conv_pass {
    const char *operation;
    gpa_context *context;
    gpi_conv_problem problem;
    /* Borrowed. They have the problem's shapes, and any strides and dtype; the result is NULL until
     * a way has made it. None is empty. */
    gpa_array *tensors[GPI_CONV_TENSORS];
} gpi_conv_pass;

static inline int64_t gpi_conv_size_along_axes(const gpi_conv_problem *p, gpi_conv_tensor tensor)
{
    return p->axes[0].length[tensor] * p->axes[1].length[tensor] * p->axes[2].length[tensor];
}

/* From the start of the first window to the end of the last. */
static inline int64_t gpi_conv_reach(const gpi_conv_axis *a)
{
    return (a->length[GPI_CONV_Y] - 1) * a->stride + (a->length[GPI_CONV_W] - 1) * a->dilation + 1;
}

/* The geometry of one of the problem's arrays. */
void gpi_conv_geometry(const gpi_conv_problem *p, gpi_conv_tensor tensor, gpi_geometry *geometry);

/* An array with that geometry and undefined elements. */
gpa_array *gpi_conv_allocate(const gpi_conv_pass *pass, gpi_conv_tensor tensor, gpa_dtype dtype);

/* For a problem like the pass's, but with some of the padding in its x: that x, in the problem's
 * dtype; and a view of the part of such an x that is not padding, for which NULL passes through. */
gpa_array *gpi_conv_lengthened(const gpi_conv_pass *pass, const gpi_conv_problem *longer);
gpa_array *gpi_conv_original_part(const gpi_conv_pass *pass, const gpi_conv_problem *longer,
                                  const gpa_array *x);

/* An operand with that geometry's strides and `dtype`, whose offset is a multiple of `alignment`
 * bytes: itself, or else a copy. */
gpa_array *gpi_conv_operand(const gpi_conv_pass *pass, gpi_conv_tensor tensor, gpa_dtype dtype,
                            int alignment);

/* Zeros in a geometry without gaps. */
gpa_array *gpi_conv_zeros(gpa_context *context, gpa_dtype dtype, const gpi_geometry *geometry);

/* How many pieces of `bytes` the problem's limit on scratch memory allows; at least 1. */
int64_t gpi_conv_pieces_in_scratch(const gpi_conv_problem *p, int64_t bytes);

/* Cuts an array into boxes of at most `*room` elements, when called for each axis from the last to
 * the first. Returns the number of boxes along this one. */
int64_t gpi_conv_cut(int64_t length, int64_t *room);

/* Each gives a result that lies in memory in the problem's order. The first sets `*declined`
 * instead, and records no error, if the device has no library that does this problem. The others
 * leave 16-bit floats in float32. */
gpa_array *gpi_conv_by_vendor(const gpi_conv_pass *pass, bool *declined);
gpa_array *gpi_conv_by_products(const gpi_conv_pass *pass);
gpa_array *gpi_conv_directly(const gpi_conv_pass *pass);

/* One more, for the passes that gpi_conv_is_stem() accepts. It keeps their dtype. */
bool gpi_conv_is_stem(const gpi_conv_pass *pass);
gpa_array *gpi_conv_stem(const gpi_conv_pass *pass);

/* gpi_conv_by_vendor(), for which declining is GPA_ERROR_UNSUPPORTED. */
gpa_array *gpi_conv_by_vendor_only(const gpi_conv_pass *pass);

/* Checks the context's library on a small convolution. */
gpa_status gpi_conv_selftest(gpa_context *context);

#endif
