#include "config.h"

#include "ops/conv/call.h"

#include "array/shape.h"
#include "core/arith.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Sums of a few lengths below this cannot overflow. Only empty and broadcast arrays reach it. */
#define MAX_LENGTH ((int64_t)1 << 60)

static gpi_conv_tensor input_of(const gpi_conv_call *c)
{
    return c->transposed ? GPI_CONV_Y : GPI_CONV_X;
}

static gpi_conv_tensor output_of(const gpi_conv_call *c)
{
    return c->transposed ? GPI_CONV_X : GPI_CONV_Y;
}

static int64_t length_of(const gpi_conv_call *c, gpi_conv_tensor tensor, int axis)
{
    return c->shape[tensor][gpi_conv_axis_of(c, tensor, axis)];
}

__attribute__((format(printf, 2, 3), cold)) static gpa_status misfit(const gpi_conv_call *c,
                                                                     const char *format, ...)
{
    char reason[GPI_MESSAGE_MAX / 4];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    return gpi_fail(GPA_ERROR_SHAPE, "%s: input %s and weight %s do not fit: %s", c->operation,
                    gpi_format_shape(c->ndim[input_of(c)], c->shape[input_of(c)]).text,
                    gpi_format_shape(c->ndim[GPI_CONV_W], c->shape[GPI_CONV_W]).text, reason);
}

gpa_status gpi_conv_check_dtype(const char *operation, gpa_dtype dtype)
{
    if (gpi_kind_of(dtype) == GPI_KIND_REAL)
        return GPA_OK;
    return gpi_fail(GPA_ERROR_DTYPE, "%s: needs a real floating-point dtype, not %s", operation,
                    gpi_dtypes[dtype].name);
}

static gpa_status check_operands(gpi_conv_call *c)
{
    gpa_array *operands[2];

    for (int i = 0; i < 2; i++) {
        int tensor = ((int)c->result + 1 + i) % GPI_CONV_TENSORS;
        operands[i] = c->given[tensor];
        if (gpi_check_array(c->operation, operands[i]))
            return gpa_error_status();
        c->ndim[tensor] = operands[i]->ndim;
        c->shape[tensor] = operands[i]->shape;
    }
    c->problem.dtype = gpa_promote_types(operands[0]->dtype, operands[1]->dtype);
    if (gpi_common_context(c->operation, 2, operands, &c->context) ||
        gpi_conv_check_dtype(c->operation, c->problem.dtype) ||
        gpi_check_shape(c->operation, c->problem.dtype, c->ndim[c->result], c->shape[c->result]))
        return gpa_error_status();

    int ndim = c->ndim[GPI_CONV_W];
    if (ndim < 3 || ndim > GPI_CONV_DIMS || c->ndim[input_of(c)] != ndim)
        return misfit(c, "both need 3, both 4 or both 5 dimensions");
    return GPA_OK;
}

static gpa_status check_option(const gpi_conv_call *c, const char *name, int64_t value)
{
    if (value >= 0 && value <= INT32_MAX)
        return GPA_OK;
    return gpi_fail(GPA_ERROR_VALUE, "%s: %s is %" PRId64 ", which is %s", c->operation, name,
                    value, value < 0 ? "negative" : "more than 32 bits hold");
}

static gpa_status check_options(gpi_conv_call *c)
{
    gpa_conv_options *o = &c->options;

    if (gpi_check_flags(c->operation, o->flags, GPI_CONV_FLAGS) ||
        check_option(c, "groups", o->groups))
        return gpa_error_status();
    o->groups = gpi_max(o->groups, 1);
    for (int i = 0; i < c->ndim[GPI_CONV_W] - 2; i++) {
        if (check_option(c, "stride", o->stride[i]) || check_option(c, "padding", o->padding[i]) ||
            check_option(c, "padding + end_padding",
                         o->padding[i] + gpi_min(o->end_padding[i], MAX_LENGTH)) ||
            check_option(c, "dilation", o->dilation[i]) ||
            check_option(c, "output_padding", o->output_padding[i]))
            return gpa_error_status();
        o->stride[i] = gpi_max(o->stride[i], 1);
        o->dilation[i] = gpi_max(o->dilation[i], 1);
        if (o->output_padding[i] && !c->transposed)
            return gpi_fail(GPA_ERROR_VALUE, "%s: only a transposed convolution has output_padding",
                            c->operation);
        if (o->output_padding[i] >= gpi_max(o->stride[i], o->dilation[i]))
            return gpi_fail(GPA_ERROR_VALUE,
                            "%s: output_padding %" PRId64 " must be below the stride, %" PRId64
                            ", or the dilation, %" PRId64,
                            c->operation, o->output_padding[i], o->stride[i], o->dilation[i]);
    }
    return GPA_OK;
}

static gpa_status check_channels(gpi_conv_call *c)
{
    gpi_conv_problem *p = &c->problem;
    int64_t filters = c->shape[GPI_CONV_W][0], channels = length_of(c, input_of(c), 1), grouped;

    p->batch = length_of(c, input_of(c), 0);
    p->groups = c->options.groups;
    p->inputs = c->shape[GPI_CONV_W][1];
    p->outputs = filters / p->groups;
    if (filters % p->groups)
        return misfit(c, "%" PRId64 " groups do not divide the weight's %" PRId64 " %s channels",
                      p->groups, filters, c->transposed ? "input" : "output");
    if (__builtin_mul_overflow(p->inputs, p->groups, &grouped))
        return misfit(c, "%" PRId64 " groups make too many channels", p->groups);
    if (channels != (c->transposed ? filters : grouped))
        return misfit(c,
                      "the input has %" PRId64 " channels, but with groups=%" PRId64
                      " the weight takes %" PRId64,
                      channels, p->groups, c->transposed ? filters : grouped);
    c->output_shape[0] = p->batch;
    c->output_shape[gpi_conv_axis_of(c, output_of(c), 1)] = c->transposed ? grouped : filters;
    return GPA_OK;
}

static gpa_status check_axis(gpi_conv_call *c, int i, gpi_conv_axis *a)
{
    const gpa_conv_options *o = &c->options;
    int64_t window = c->shape[GPI_CONV_W][2 + i], length = length_of(c, input_of(c), 2 + i);
    int64_t padding = 2 * o->padding[i] + o->end_padding[i], result;
    int named = gpi_conv_axis_of(c, input_of(c), 2 + i);

    if (window == 0)
        return misfit(c, "the window is empty");
    if (window > MAX_LENGTH / o->dilation[i] || length > MAX_LENGTH / o->stride[i])
        return misfit(c, "axis %d is too long", named);

    int64_t span = o->dilation[i] * (window - 1) + 1;
    if (c->transposed) {
        result = (length - 1) * o->stride[i] + span + o->output_padding[i] - padding;
        if (length == 0)
            return misfit(c, "axis %d is empty", named);
        if (result < 1)
            return misfit(c, "along axis %d, a padding of %" PRId64 " in all leaves no output",
                          named, padding);
    } else {
        result = (length + padding - span) / o->stride[i] + 1;
        if (span > length + padding)
            return misfit(
                c, "along axis %d the window spans %" PRId64 ", but the padded input only %" PRId64,
                named, span, length + padding);
    }
    *a = (gpi_conv_axis){{[GPI_CONV_W] = window}, o->stride[i], o->dilation[i], o->padding[i]};
    a->length[input_of(c)] = length;
    a->length[output_of(c)] = c->output_shape[named] = result;
    return GPA_OK;
}

static gpa_status check_output(gpi_conv_call *c)
{
    gpi_conv_tensor output = output_of(c);
    int ndim = c->ndim[GPI_CONV_W];

    if (output == c->result) {
        c->ndim[output] = ndim;
        c->shape[output] = c->output_shape;
    } else if (c->ndim[output] != ndim ||
               memcmp(c->shape[output], c->output_shape, (size_t)ndim * sizeof(int64_t)) != 0) {
        return misfit(c, "their output has shape %s, but its gradient has %s",
                      gpi_format_shape(ndim, c->output_shape).text,
                      gpi_format_shape(c->ndim[output], c->shape[output]).text);
    }
    return gpi_check_new(c->operation, c->context, c->problem.dtype, ndim, c->shape[c->result]);
}

gpa_status gpi_conv_check(gpi_conv_call *call, const gpa_conv_options *options)
{
    gpi_conv_problem *p = &call->problem;

    if (options)
        call->options = *options;
    if (check_operands(call) || check_options(call) || check_channels(call))
        return gpa_error_status();
    for (int i = 0, missing = gpi_conv_missing_axes(call); i < GPA_CONV_MAX_AXES; i++) {
        p->axes[i] = (gpi_conv_axis){.length = {1, 1, 1}, .stride = 1, .dilation = 1};
        if (i >= missing && check_axis(call, i - missing, &p->axes[i]))
            return gpa_error_status();
    }
    p->result = call->result;
    p->flags = call->options.flags & ~(unsigned)GPA_CONV_CHANNELS_LAST;
    p->workspace_limit = call->options.workspace_limit;
    return check_output(call);
}
