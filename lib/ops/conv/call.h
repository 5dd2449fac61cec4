/* A call of a public function, checked and turned into a problem. */
#ifndef GPI_OPS_CONV_CALL_H
#define GPI_OPS_CONV_CALL_H

#include "array/array.h"
#include "core/abi/dnn.h"

/* A transposed convolution is a plain one whose input is y and whose output is x. */
typedef struct gpi_conv_call {
    const char *operation;
    bool transposed;
    gpi_conv_tensor result;
    gpa_array *given[GPI_CONV_TENSORS]; /* As the caller passed them; nothing for the result. */
    /* The caller's shapes. Of these, the result's comes with a backward call. */
    int ndim[GPI_CONV_TENSORS];
    const int64_t *shape[GPI_CONV_TENSORS];

    /* gpi_conv_check() fills in the rest, and a forward call's missing shape. */
    gpa_context *context;
    gpa_conv_options options; /* With ones for the zeros that stand for them. */
    int64_t output_shape[GPI_CONV_DIMS];
    gpi_conv_problem problem; /* But for `channels_last`. */
} gpi_conv_call;

gpa_status gpi_conv_check(gpi_conv_call *call, const gpa_conv_options *options);

/* Fails unless `dtype` is one that convolutions have. */
gpa_status gpi_conv_check_dtype(const char *operation, gpa_dtype dtype);

#define GPI_CONV_FLAGS                                                                             \
    (GPA_CONV_CHANNELS_LAST | GPA_CONV_TF32 | GPA_CONV_TUNE | GPA_CONV_NONDETERMINISTIC)

/* Which of the caller's axes is axis `axis` of (batch, channels, lengths...). */
static inline int gpi_conv_axis_of(const gpi_conv_call *call, gpi_conv_tensor tensor, int axis)
{
    if (axis == 0 || tensor == GPI_CONV_W || !(call->options.flags & GPA_CONV_CHANNELS_LAST))
        return axis;
    return axis == 1 ? call->ndim[GPI_CONV_W] - 1 : axis - 1;
}

/* The axes that a problem has and the call lacks. */
static inline int gpi_conv_missing_axes(const gpi_conv_call *call)
{
    return GPI_CONV_DIMS - call->ndim[GPI_CONV_W];
}

#endif
