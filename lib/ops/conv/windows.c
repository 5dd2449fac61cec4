#include "config.h"

#include "ops/conv/windows.h"

#include "array/defer.h"
#include "array/view.h"
#include "core/arith.h"
#include "ops/elementwise.h"

/* The elements of x and of the columns that meet at one element of the window, as (group, channel,
 * image, lengths...). Returns whether there are any. */
static bool meet(const gpi_conv_pass *pass, const gpa_array *columns, int64_t tap, int64_t taps,
                 gpi_geometry *image, gpi_geometry *column)
{
    const gpi_conv_problem *p = &pass->problem;
    const gpa_array *x = pass->tensors[GPI_CONV_X];
    int64_t row = columns->strides[1], step = columns->strides[2];

    *image = (gpi_geometry){6,
                            x->offset,
                            {p->groups, p->inputs, p->batch},
                            {p->inputs * x->strides[1], x->strides[1], x->strides[0]}};
    *column = (gpi_geometry){6,
                             tap * row * (p->channels_last ? p->inputs : 1),
                             {p->groups, p->inputs, p->batch},
                             {columns->strides[0], row * (p->channels_last ? 1 : taps)}};
    for (int i = GPA_CONV_MAX_AXES - 1; i >= 0; i--) {
        const gpi_conv_axis *a = &p->axes[i];
        int64_t shift = tap % a->length[GPI_CONV_W] * a->dilation - a->padding;
        int64_t first = gpi_ceil_div(gpi_max(-shift, 0), a->stride);
        int64_t end = gpi_min(gpi_ceil_div(gpi_max(a->length[GPI_CONV_X] - shift, 0), a->stride),
                              a->length[GPI_CONV_Y]);
        if (first >= end)
            return false;
        image->shape[3 + i] = column->shape[3 + i] = end - first;
        image->strides[3 + i] = a->stride * x->strides[2 + i];
        image->offset += (first * a->stride + shift) * x->strides[2 + i];
        column->strides[3 + i] = step;
        column->offset += first * step;
        step *= a->length[GPI_CONV_Y];
        tap /= a->length[GPI_CONV_W];
    }
    column->strides[2] = step;
    return true;
}

static gpa_status move(const gpi_conv_pass *pass, gpa_array *columns, bool folds)
{
    int64_t taps = columns->shape[1] / pass->problem.inputs;
    gpa_status status = GPA_OK;
    gpi_geometry image, column;

    for (int64_t tap = 0; tap < taps && status == GPA_OK; tap++) {
        if (!meet(pass, columns, tap, taps, &image, &column))
            continue;
        gpa_auto gpa_array *x = gpi_array_view(pass->tensors[GPI_CONV_X], &image);
        gpa_auto gpa_array *c = gpi_array_view(columns, &column);
        gpa_auto gpa_array *value = folds ? gpa_add(x, c) : gpa_retain(x);
        status = value && c ? gpi_write(pass->operation, folds ? x : c, value) : gpa_error_status();
    }
    return status;
}

gpa_status gpi_conv_unfold(const gpi_conv_pass *pass, gpa_array *columns)
{
    gpa_auto gpa_array *zero = gpa_float(0);
    gpa_status status = gpa_assign(columns, zero);
    return status == GPA_OK ? move(pass, columns, false) : status;
}

gpa_status gpi_conv_fold(const gpi_conv_pass *pass, gpa_array *columns)
{
    return move(pass, columns, true);
}
