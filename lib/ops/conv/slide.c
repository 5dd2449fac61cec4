/* From a pass to the arguments of a sliding window. */
#include "config.h"

#include "ops/conv/slide.h"

#include "array/create.h"
#include "array/defer.h"
#include "array/shape.h"
#include "core/arith.h"
#include "core/context.h"
#include "ops/elementwise.h"

static slide_layout layout_of_images(const gpa_array *x, int64_t channels, bool inputs)
{
    return (slide_layout){
        .offset = x->offset,
        .image = x->strides[0],
        .group = channels * x->strides[1],
        .input = inputs ? x->strides[1] : 0,
        .output = inputs ? 0 : x->strides[1],
        .place = {x->strides[2], x->strides[3], x->strides[4]},
    };
}

slide_arguments gpi_slide_arguments(const gpi_conv_problem *p, const gpa_array *x,
                                    const gpa_array *y)
{
    slide_arguments a = {p->batch,
                         p->groups,
                         p->inputs,
                         p->outputs,
                         .x = layout_of_images(x, p->inputs, true),
                         .channels_last = p->channels_last};

    for (int i = 0; i < GPA_CONV_MAX_AXES; i++) {
        const gpi_conv_axis *axis = &p->axes[i];
        a.axes[i] = (slide_axis){axis->length[GPI_CONV_X], axis->length[GPI_CONV_W],
                                 axis->length[GPI_CONV_Y], axis->stride,
                                 axis->dilation,           axis->padding};
    }
    if (y)
        a.y = layout_of_images(y, p->outputs, false);
    return a;
}

static gpa_status slide(int kind, slide_arguments *a, gpa_array *first, gpa_array *second,
                        gpa_array *written)
{
    gpa_array *arrays[] = {first, second, written};

    if (!first || !second || !written)
        return gpa_error_status();
    return gpi_on_host(gpi_context_of(written)) ? gpi_slide_on_host(kind, a, arrays)
                                                : gpi_slide_on_device(kind, a, arrays);
}

gpa_status gpi_conv_slide_columns(const gpi_conv_pass *pass, int kind, gpa_array *columns)
{
    const gpi_conv_problem *p = &pass->problem;
    gpa_array *x = pass->tensors[GPI_CONV_X];
    slide_arguments a = gpi_slide_arguments(p, x, NULL);
    int64_t tap = columns->strides[1] * (p->channels_last ? p->inputs : 1);

    a.outputs = 1;
    a.channels_last = p->channels_last && columns->strides[1] == 1;
    a.y = (slide_layout){columns->offset, columns->strides[2], columns->strides[0], .output = 0};
    for (int i = GPA_CONV_MAX_AXES - 1; i >= 0; i--) {
        a.y.place[i] = a.y.image;
        a.y.image *= a.axes[i].y;
        a.y.tap[i] = tap;
        tap *= a.axes[i].taps;
    }
    a.y.input = p->channels_last ? columns->strides[1] : tap;
    return kind == SLIDE_UNFOLD ? slide(kind, &a, x, x, columns)
                                : slide(kind, &a, columns, columns, x);
}

/* Weights as (part, group, output, input, taps...). Where the channels of the images lie last, so
 * do the groups here, for vector loads. */
static slide_layout layout_of_weights(const slide_arguments *a, int64_t parts, gpi_geometry *g)
{
    static const int groups_last[] = {0, 2, 3, 4, 5, 6, 1};

    gpi_dense_geometry(g,
                       GPA_SHAPE(parts, a->groups, a->outputs, a->inputs, a->axes[0].taps,
                                 a->axes[1].taps, a->axes[2].taps),
                       a->channels_last ? groups_last : NULL);
    return (slide_layout){.image = parts > 1 ? g->strides[0] : 0,
                          .group = g->strides[1],
                          .output = g->strides[2],
                          .input = g->strides[3],
                          .tap = {g->strides[4], g->strides[5], g->strides[6]}};
}

static gpa_array *slide_to_weights(const gpi_conv_pass *pass, slide_arguments *a, gpa_array *x,
                                   gpa_array *y)
{
    gpi_geometry result, parts;

    gpi_conv_geometry(&pass->problem, GPI_CONV_W, &result);
    int64_t bytes = gpi_product(result.ndim, result.shape) * gpi_itemsize(x->dtype);
    int64_t most = gpi_conv_pieces_in_scratch(&pass->problem, bytes);
    if (gpi_on_host(pass->context))
        gpi_slide_share_on_host(a, most);
    else
        gpi_slide_share_on_device(a, most, pass->context->serial);
    a->w = layout_of_weights(a, a->parts, &parts);

    gpa_auto gpa_array *sums = gpi_on_host(pass->context)
                                   ? gpi_conv_zeros(pass->context, x->dtype, &parts)
                                   : gpi_allocate(pass->context, x->dtype, &parts);
    if (!sums || slide(SLIDE_TO_W, a, x, y, sums) != GPA_OK ||
        !gpa_replace(&sums, gpa_sum(sums, GPA_AXES(0), 0)) ||
        !gpa_replace(&sums, gpa_reshape(sums, result.ndim, result.shape)))
        return NULL;
    return gpi_lay_out(pass->context, sums, x->dtype, &result);
}

static gpa_array *weights_for(const gpi_conv_pass *pass, slide_arguments *a, gpa_dtype dtype)
{
    gpi_geometry geometry;

    a->w = layout_of_weights(a, 1, &geometry);
    gpa_auto gpa_array *w = gpa_reshape(pass->tensors[GPI_CONV_W], geometry.ndim, geometry.shape);
    if (!w || w->dtype != dtype || a->channels_last || !gpa_is_contiguous(w))
        return w ? gpi_lay_out(pass->context, w, dtype, &geometry) : NULL;
    a->w.offset = w->offset;
    return gpa_retain(w);
}

static gpa_array *images_for(const gpi_conv_pass *pass, gpi_conv_tensor tensor, gpa_dtype dtype)
{
    return tensor == pass->problem.result
               ? gpi_conv_allocate(pass, tensor, dtype)
               : gpi_consume_cast(gpa_retain(pass->tensors[tensor]), dtype);
}

gpa_array *gpi_conv_directly(const gpi_conv_pass *pass)
{
    const gpi_conv_problem *p = &pass->problem;
    gpa_dtype dtype = gpi_dtypes[p->dtype].computed;

    gpa_auto gpa_array *x = images_for(pass, GPI_CONV_X, dtype);
    gpa_auto gpa_array *y = x ? images_for(pass, GPI_CONV_Y, dtype) : NULL;
    if (!y)
        return NULL;
    slide_arguments a = gpi_slide_arguments(p, x, y);
    if (p->result == GPI_CONV_W)
        return slide_to_weights(pass, &a, x, y);

    gpa_auto gpa_array *w = weights_for(pass, &a, dtype);
    gpa_status status =
        p->result == GPI_CONV_Y ? slide(SLIDE_TO_Y, &a, x, w, y) : slide(SLIDE_TO_X, &a, y, w, x);
    return status == GPA_OK ? gpa_retain(p->result == GPI_CONV_Y ? y : x) : NULL;
}
