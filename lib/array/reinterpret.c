/* Views that read a storage afresh: at any strides, or as another dtype. */
#include "config.h"

#include "array/create.h"
#include "array/shape.h"
#include "array/view.h"
#include "core/arith.h"

#include <inttypes.h>

/* Elements are surely distinct if each axis steps past all that the finer ones span. */
bool gpi_may_overlap(const gpi_geometry *g)
{
    for (int axis = 0; axis < g->ndim; axis++) {
        int64_t stride = gpi_abs(g->strides[axis]), finer = 0;
        for (int other = 0; other < g->ndim; other++)
            if (other != axis && gpi_abs(g->strides[other]) <= stride)
                finer += gpi_abs(g->strides[other]) * (g->shape[other] - 1);
        if (g->shape[axis] > 1 && stride <= finer)
            return true;
    }
    return false;
}

static bool is_inside(const gpi_geometry *g, const gpi_storage *storage)
{
    int64_t lowest = g->offset, highest = g->offset, span;

    for (int axis = 0; axis < g->ndim; axis++) {
        int64_t *end = g->strides[axis] < 0 ? &lowest : &highest;
        if (__builtin_mul_overflow(g->strides[axis], g->shape[axis] - 1, &span) ||
            __builtin_add_overflow(*end, span, end))
            return false;
    }
    return lowest >= storage->first && highest < storage->size;
}

gpa_array *gpa_as_strided(gpa_array *x, int ndim, const int64_t *shape, const int64_t *strides,
                          int64_t offset)
{
    gpi_geometry g;

    if (gpi_check_array("as_strided", x) || gpi_check_shape("as_strided", x->dtype, ndim, shape))
        return NULL;
    if (ndim > 0 && !strides)
        return GPI_FAIL_NULL(GPA_ERROR_VALUE, "as_strided: the strides are NULL");
    gpi_dense_geometry(&g, ndim, shape, NULL);
    if (gpi_product(ndim, shape) == 0)
        return gpi_array_view(x, &g);

    for (int axis = 0; axis < ndim; axis++)
        if (shape[axis] > 1)
            g.strides[axis] = strides[axis];
    if (__builtin_add_overflow(x->offset, offset, &g.offset) || !is_inside(&g, x->storage))
        return GPI_FAIL_NULL(GPA_ERROR_INDEX,
                             "as_strided: shape %s with strides %s and offset %" PRId64
                             " reaches outside the %" PRId64 " elements of the storage",
                             gpi_format_shape(ndim, shape).text,
                             gpi_format_shape(ndim, strides).text, offset,
                             x->storage->size - x->storage->first);
    gpa_array *view = gpi_array_view(x, &g);
    if (view && gpi_may_overlap(&g))
        view->writable = false;
    return view;
}

/* Counts the geometry in elements of `to` bytes instead of `from`. Returns what is wrong, or NULL.
 */
static const char *rescale(gpi_geometry *g, int from, int to)
{
    int last = g->ndim - 1;
    bool empty = gpi_product(g->ndim, g->shape) == 0;

    if (last < 0)
        return "it has no axis to change";
    if (!empty && g->shape[last] > 1 && g->strides[last] != 1)
        return "its last axis has gaps";
    if (g->shape[last] * from % to != 0)
        return "its last axis does not hold whole elements";

    bool aligned = g->offset * from % to == 0;
    for (int axis = 0; axis < last; axis++) {
        aligned &= empty || g->shape[axis] == 1 || g->strides[axis] * from % to == 0;
        g->strides[axis] = g->strides[axis] * from / to;
    }
    g->offset = g->offset * from / to;
    g->shape[last] = g->shape[last] * from / to;
    g->strides[last] = 1;
    return aligned ? NULL : "the elements would not be aligned";
}

gpa_array *gpa_view_as(gpa_array *x, gpa_dtype dtype)
{
    gpi_geometry g;

    if (gpi_check_array("view_as", x) ||
        gpi_check_new("view_as", gpi_context_of(x), dtype, 0, NULL))
        return NULL;
    if (dtype == x->dtype)
        return gpa_retain(x);

    int from = gpi_itemsize(x->dtype), to = gpi_itemsize(dtype);
    gpi_geometry_of(&g, x);
    const char *problem = from == to ? NULL : rescale(&g, from, to);
    if (problem)
        return GPI_FAIL_NULL(GPA_ERROR_VALUE, "view_as: shape %s of %s cannot be seen as %s: %s",
                             gpi_format_shape(x->ndim, x->shape).text, gpi_dtypes[x->dtype].name,
                             gpi_dtypes[dtype].name, problem);

    gpa_array *view = gpi_array_new(x->size == 0 ? gpi_storage_allocate(gpi_context_of(x), dtype, 0)
                                                 : gpi_storage_alias(x->storage, dtype),
                                    &g);
    if (view)
        view->writable = x->writable;
    return view;
}
