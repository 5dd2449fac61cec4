#include "config.h"

#include "array/shape.h"
#include "core/arith.h"

/* Checks the caller's shape, and works out a length of -1. */
static gpa_status resolve_shape(const gpa_array *x, int ndim, const int64_t *wanted, int64_t *shape)
{
    int unknown = -1;

    if (ndim < 0 || ndim > GPA_MAX_DIMS || (ndim > 0 && !wanted))
        return gpi_check_shape("reshape", x->dtype, ndim, wanted);
    for (int axis = 0; axis < ndim; axis++) {
        if (wanted[axis] == -1 && unknown >= 0)
            return gpi_fail(GPA_ERROR_SHAPE, "reshape: shape %s has more than one -1",
                            gpi_format_shape(ndim, wanted).text);
        unknown = wanted[axis] == -1 ? axis : unknown;
        shape[axis] = wanted[axis] == -1 ? 1 : wanted[axis];
    }
    if (gpi_check_shape("reshape", x->dtype, ndim, shape))
        return GPA_ERROR_SHAPE;

    int64_t known = gpi_product(ndim, shape);
    if (unknown >= 0 ? known == 0 || x->size % known != 0 : known != x->size)
        return gpi_fail(GPA_ERROR_SHAPE, "reshape: shape %s cannot become %s",
                        gpi_format_shape(x->ndim, x->shape).text,
                        gpi_format_shape(ndim, wanted).text);
    if (unknown >= 0)
        shape[unknown] = x->size / known;
    return GPA_OK;
}

/* Finds strides under which the geometry's shape walks `x` in C order. Working from the last axis,
 * each new axis takes its length out of a run of old axes that follow each other in memory. */
static bool restride(const gpa_array *x, gpi_geometry *geometry)
{
    int64_t left = 1, stride = 1;
    int old = x->ndim;

    for (int axis = geometry->ndim - 1; axis >= 0; axis--) {
        while (left % geometry->shape[axis] != 0) {
            if (x->shape[--old] == 1)
                continue;
            if (left == 1)
                stride = x->strides[old];
            else if (x->strides[old] != stride * left)
                return false;
            left *= x->shape[old];
        }
        geometry->strides[axis] = stride;
        stride *= geometry->shape[axis];
        left /= geometry->shape[axis];
    }
    geometry->offset = x->offset;
    return true;
}

static gpa_array *reshape(gpa_array *x, int ndim, const int64_t *shape, bool may_copy)
{
    int64_t resolved[GPA_MAX_DIMS];
    gpi_geometry geometry;

    if (gpi_check_array("reshape", x) || resolve_shape(x, ndim, shape, resolved))
        return NULL;
    gpi_dense_geometry(&geometry, ndim, resolved, NULL);
    if (x->size == 0 || restride(x, &geometry))
        return gpi_array_view(x, &geometry);
    if (!may_copy)
        return GPI_FAIL_NULL(
            GPA_ERROR_VALUE, "reshape: shape %s with strides %s cannot become %s without a copy",
            gpi_format_shape(x->ndim, x->shape).text, gpi_format_shape(x->ndim, x->strides).text,
            gpi_format_shape(ndim, resolved).text);

    gpa_auto gpa_array *copy = gpa_ascontiguous(x);
    gpi_dense_geometry(&geometry, ndim, resolved, NULL);
    return copy ? gpi_array_view(copy, &geometry) : NULL;
}

gpa_array *gpa_reshape(gpa_array *x, int ndim, const int64_t *shape)
{
    return reshape(x, ndim, shape, true);
}

gpa_array *gpa_reshape_view(gpa_array *x, int ndim, const int64_t *shape)
{
    return reshape(x, ndim, shape, false);
}
