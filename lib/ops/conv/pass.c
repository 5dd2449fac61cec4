#include "config.h"

#include "ops/conv/pass.h"

#include "array/defer.h"
#include "array/shape.h"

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
