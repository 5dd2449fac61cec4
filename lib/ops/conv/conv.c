/* The public functions: from the caller's axes to a problem's and back, and the bias. */
#include "config.h"

#include "array/defer.h"
#include "array/view.h"
#include "core/arith.h"
#include "core/context.h"
#include "ops/checks.h"
#include "ops/conv/call.h"
#include "ops/conv/pass.h"
#include "ops/elementwise.h"

#include <inttypes.h>

/* Up to this many pairs of an input and an output channel in a group, direct sums beat matrix
 * products. A device's BLAS pads each matrix to a large tile. */
#define HOST_SMALL_GROUP 4
#define DEVICE_SMALL_GROUP 32

/* Which of a problem's axes is axis `axis` of (batch, channels, lengths...). */
static int problem_axis(const gpi_conv_call *c, int axis)
{
    return axis < 2 ? axis : axis + gpi_conv_missing_axes(c);
}

static gpa_array *as_problem_sees(const gpi_conv_call *c, gpi_conv_tensor tensor)
{
    const gpa_array *x = c->given[tensor];
    gpi_geometry view = {.ndim = GPI_CONV_DIMS, .offset = x->offset};

    gpi_conv_shape(&c->problem, tensor, view.shape);
    for (int axis = 0; axis < x->ndim; axis++)
        view.strides[problem_axis(c, axis)] = x->strides[gpi_conv_axis_of(c, tensor, axis)];
    return gpi_array_view(x, &view);
}

static gpa_array *as_caller_sees(const gpi_conv_call *c, const gpa_array *result)
{
    gpi_geometry view = {.ndim = c->ndim[c->result], .offset = result->offset};

    for (int axis = 0; axis < view.ndim; axis++) {
        int theirs = gpi_conv_axis_of(c, c->result, axis);
        view.shape[theirs] = result->shape[problem_axis(c, axis)];
        view.strides[theirs] = result->strides[problem_axis(c, axis)];
    }
    return gpi_array_view(result, &view);
}

/* 1 if the channels lie last in memory, 0 if they do not, and -1 if the strides cannot tell. */
static int channel_order(const gpa_array *x)
{
    int last = -1;

    if (!x || x->shape[1] == 1 || x->strides[1] == 0)
        return -1;
    for (int axis = 2; axis < x->ndim && last != 0; axis++)
        if (x->shape[axis] > 1 && x->strides[axis] != 0)
            last = gpi_abs(x->strides[1]) < gpi_abs(x->strides[axis]);
    return last;
}

/* The weights cost least to copy, so they only decide where the images do not. */
static bool has_channels_last(const gpi_conv_call *c, gpa_array *const *tensors)
{
    static const gpi_conv_tensor deciders[] = {GPI_CONV_X, GPI_CONV_Y, GPI_CONV_W};

    for (int i = 0; i < GPI_COUNT(deciders); i++) {
        int order = channel_order(tensors[deciders[i]]);
        if (order >= 0)
            return order;
    }
    return c->options.flags & GPA_CONV_CHANNELS_LAST;
}

static bool has_small_groups(const gpi_conv_pass *pass)
{
    return pass->problem.inputs * pass->problem.outputs <=
           (gpi_on_host(pass->context) ? HOST_SMALL_GROUP : DEVICE_SMALL_GROUP);
}

/* With a stride and without tensor cores, cuDNN's fast backward algorithms are nondeterministic,
 * and its others are slower than cuBLAS. */
static bool products_beat_vendor(const gpi_conv_pass *pass)
{
    const gpi_conv_problem *p = &pass->problem;

    return p->dtype == GPA_FLOAT32 && p->result != GPI_CONV_Y &&
           !(p->flags & (GPA_CONV_TF32 | GPA_CONV_NONDETERMINISTIC)) && p->groups == 1 &&
           (p->axes[0].stride > 1 || p->axes[1].stride > 1 || p->axes[2].stride > 1) &&
           !has_small_groups(pass) && gpi_vendor_find(pass->context, GPI_ROLE_BLAS)->module;
}

static gpa_array *run_pass(const gpi_conv_pass *pass)
{
    if (gpi_conv_is_stem(pass))
        return gpi_conv_stem(pass);

    bool declined = true;
    gpa_array *result = products_beat_vendor(pass) ? NULL : gpi_conv_by_vendor(pass, &declined);

    if (!declined)
        return result;
    result = has_small_groups(pass) ? gpi_conv_directly(pass) : gpi_conv_by_products(pass);
    return gpi_consume_cast(result, pass->problem.dtype);
}

static gpa_array *compute(const gpi_conv_call *c)
{
    gpi_conv_pass pass = {c->operation, c->context, c->problem, {NULL}};
    gpi_conv_tensor first = (c->result + 1) % GPI_CONV_TENSORS;
    gpi_conv_tensor second = (c->result + 2) % GPI_CONV_TENSORS;
    int ndim = c->ndim[c->result];

    if (!c->given[first]->size || !c->given[second]->size ||
        !gpi_product(ndim, c->shape[c->result]))
        return gpa_zeros(c->context, c->problem.dtype, ndim, c->shape[c->result]);

    gpa_auto gpa_array *a = pass.tensors[first] = as_problem_sees(c, first);
    gpa_auto gpa_array *b = pass.tensors[second] = as_problem_sees(c, second);
    pass.problem.channels_last = has_channels_last(c, pass.tensors);
    gpa_auto gpa_array *result = a && b ? run_pass(&pass) : NULL;
    return result ? as_caller_sees(c, result) : NULL;
}

static gpa_status check_bias(const gpi_conv_call *c, gpa_array *bias)
{
    int64_t channels = c->output_shape[gpi_conv_axis_of(c, c->result, 1)];
    gpa_context *context;

    if (gpi_check_array(c->operation, bias) ||
        gpi_common_context(c->operation, GPA_ARRAYS(c->given[GPI_CONV_W], bias), &context) ||
        gpi_conv_check_dtype(c->operation, gpa_promote_types(bias->dtype, c->problem.dtype)))
        return gpa_error_status();
    if (bias->ndim == 1 && bias->size == channels)
        return GPA_OK;
    return gpi_fail(GPA_ERROR_SHAPE,
                    "%s: the bias has shape %s, but the output %s has %" PRId64 " channels",
                    c->operation, gpi_format_shape(bias->ndim, bias->shape).text,
                    gpi_format_shape(c->ndim[c->result], c->output_shape).text, channels);
}

/* The sum is deferred, so that it fuses with an activation. */
static gpa_array *add_bias(const gpi_conv_call *c, gpa_array *y, gpa_array *bias)
{
    gpi_geometry view;

    gpi_geometry_of(&view, y);
    view.offset = bias->offset;
    for (int axis = 0; axis < y->ndim; axis++)
        view.strides[gpi_conv_axis_of(c, c->result, axis)] = axis == 1 ? bias->strides[0] : 0;
    gpa_auto gpa_array *spread = gpi_consume_cast(gpi_array_view(bias, &view), y->dtype);
    return gpa_add(y, spread);
}

static gpa_array *convolve(gpi_conv_call *c, gpa_array *const *optional_bias,
                           const gpa_conv_options *options)
{
    gpa_array *bias;

    if (gpi_conv_check(c, options) || gpi_optional(c->operation, optional_bias, &bias) ||
        (bias && check_bias(c, bias)))
        return NULL;
    gpi_composite_begin();
    gpa_array *result = compute(c);
    if (result && bias)
        gpa_replace(&result, add_bias(c, result, bias));
    return gpi_composite_result(result);
}

static gpa_array *backward(gpi_conv_call *c, int ndim, const int64_t *shape,
                           const gpa_conv_options *options)
{
    c->ndim[c->result] = ndim;
    c->shape[c->result] = shape;
    return convolve(c, NULL, options);
}

#define CALL(name, is_transposed, tensor, x, w, y)                                                 \
    &(gpi_conv_call)                                                                               \
    {                                                                                              \
        .operation = (name), .transposed = (is_transposed), .result = (tensor), .given = {         \
            x,                                                                                     \
            w,                                                                                     \
            y                                                                                      \
        }                                                                                          \
    }

gpa_array *gpa_conv(gpa_array *x, gpa_array *weight, gpa_array *const *bias,
                    const gpa_conv_options *options)
{
    return convolve(CALL("conv", false, GPI_CONV_Y, x, weight, NULL), bias, options);
}

gpa_array *gpa_conv_backward_input(gpa_array *grad, gpa_array *weight, int ndim,
                                   const int64_t *shape, const gpa_conv_options *options)
{
    return backward(CALL("conv_backward_input", false, GPI_CONV_X, NULL, weight, grad), ndim, shape,
                    options);
}

gpa_array *gpa_conv_backward_weight(gpa_array *grad, gpa_array *x, int ndim, const int64_t *shape,
                                    const gpa_conv_options *options)
{
    return backward(CALL("conv_backward_weight", false, GPI_CONV_W, x, NULL, grad), ndim, shape,
                    options);
}

gpa_array *gpa_conv_transpose(gpa_array *x, gpa_array *weight, gpa_array *const *bias,
                              const gpa_conv_options *options)
{
    return convolve(CALL("conv_transpose", true, GPI_CONV_X, NULL, weight, x), bias, options);
}

gpa_array *gpa_conv_transpose_backward_input(gpa_array *grad, gpa_array *weight, int ndim,
                                             const int64_t *shape, const gpa_conv_options *options)
{
    return backward(CALL("conv_transpose_backward_input", true, GPI_CONV_Y, grad, weight, NULL),
                    ndim, shape, options);
}

gpa_array *gpa_conv_transpose_backward_weight(gpa_array *grad, gpa_array *x, int ndim,
                                              const int64_t *shape, const gpa_conv_options *options)
{
    return backward(CALL("conv_transpose_backward_weight", true, GPI_CONV_W, grad, NULL, x), ndim,
                    shape, options);
}

gpa_array *gpa_conv_backward_bias(gpa_array *grad, const gpa_conv_options *options)
{
    const char *operation = "conv_backward_bias";
    unsigned flags = options ? options->flags : 0;

    if (gpi_check_flagged(operation, grad, flags, GPI_CONV_FLAGS) ||
        gpi_conv_check_dtype(operation, grad->dtype))
        return NULL;
    if (grad->ndim < 3 || grad->ndim > GPI_CONV_DIMS)
        return GPI_FAIL_NULL(GPA_ERROR_SHAPE, "%s: the gradient %s needs 3 to 5 dimensions",
                             operation, gpi_format_shape(grad->ndim, grad->shape).text);

    int axes[GPI_CONV_DIMS] = {0};
    for (int i = 1; i < grad->ndim - 1; i++)
        axes[i] = flags & GPA_CONV_CHANNELS_LAST ? i : i + 1;
    return gpa_sum(grad, grad->ndim - 1, axes, 0);
}
