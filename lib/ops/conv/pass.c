#include "config.h"

#include "ops/conv/pass.h"

#include "array/create.h"
#include "array/defer.h"
#include "array/shape.h"
#include "array/view.h"
#include "core/arith.h"

/* The default limit on the scratch memory of our own ways. */
#define SCRATCH_BYTES ((uint64_t)128 << 20)

static const int *order_of(const gpi_conv_problem *p)
{
    static const int channels_last[GPI_CONV_DIMS] = {0, 2, 3, 4, 1};
    return p->channels_last ? channels_last : NULL;
}

void gpi_conv_geometry(const gpi_conv_problem *p, gpi_conv_tensor tensor, gpi_geometry *geometry)
{
    int64_t shape[GPI_CONV_DIMS];

    gpi_conv_shape(p, tensor, shape);
    gpi_dense_geometry(geometry, GPI_CONV_DIMS, shape, order_of(p));
}

gpa_array *gpi_conv_allocate(const gpi_conv_pass *pass, gpi_conv_tensor tensor, gpa_dtype dtype)
{
    gpi_geometry geometry;

    gpi_conv_geometry(&pass->problem, tensor, &geometry);
    return gpi_allocate(pass->context, dtype, &geometry);
}

gpa_array *gpi_conv_original_part(const gpi_conv_pass *pass, const gpi_conv_problem *longer,
                                  const gpa_array *x)
{
    gpi_geometry part;

    if (!x)
        return NULL;
    gpi_geometry_of(&part, x);
    for (int i = 0; i < GPA_CONV_MAX_AXES; i++) {
        const gpi_conv_axis *a = &pass->problem.axes[i];
        gpi_geometry_narrow(&part, 2 + i, a->padding - longer->axes[i].padding,
                            a->length[GPI_CONV_X]);
    }
    return gpi_array_view(x, &part);
}

gpa_array *gpi_conv_lengthened(const gpi_conv_pass *pass, const gpi_conv_problem *longer)
{
    gpa_array *original = pass->tensors[GPI_CONV_X];
    gpi_geometry geometry;

    gpi_conv_geometry(longer, GPI_CONV_X, &geometry);
    if (gpi_product(geometry.ndim, geometry.shape) == original->size)
        return gpi_conv_operand(pass, GPI_CONV_X, longer->dtype, 1);
    gpa_auto gpa_array *x = gpi_conv_zeros(pass->context, longer->dtype, &geometry);
    gpa_auto gpa_array *part = gpi_conv_original_part(pass, longer, x);
    return part && gpi_write(pass->operation, part, original) == GPA_OK ? gpa_retain(x) : NULL;
}

gpa_array *gpi_conv_operand(const gpi_conv_pass *pass, gpi_conv_tensor tensor, gpa_dtype dtype,
                            int alignment)
{
    gpa_array *x = pass->tensors[tensor];
    gpi_geometry geometry;

    if (x->dtype == dtype && x->offset * gpi_itemsize(dtype) % alignment == 0 &&
        gpi_is_dense(x->ndim, x->shape, x->strides, order_of(&pass->problem), 1))
        return gpa_retain(x);
    gpi_conv_geometry(&pass->problem, tensor, &geometry);
    return gpi_lay_out(pass->context, x, dtype, &geometry);
}

gpa_array *gpi_conv_zeros(gpa_context *context, gpa_dtype dtype, const gpi_geometry *geometry)
{
    gpa_auto gpa_array *zero = gpa_float(0);
    return zero ? gpi_lay_out(context, zero, dtype, geometry) : NULL;
}

int64_t gpi_conv_pieces_in_scratch(const gpi_conv_problem *p, int64_t bytes)
{
    uint64_t limit = p->workspace_limit ? p->workspace_limit : SCRATCH_BYTES;
    return gpi_max((int64_t)(limit / (uint64_t)bytes), 1);
}

int64_t gpi_conv_cut(int64_t length, int64_t *room)
{
    int64_t boxes = gpi_ceil_div(length, *room);

    *room = gpi_max(*room / length, 1);
    return boxes;
}
