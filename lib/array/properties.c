/* The public questions about an array. */
#include "config.h"

#include "array/array.h"
#include "array/shape.h"

int gpa_ndim(const gpa_array *x)
{
    return x ? x->ndim : -1;
}

const int64_t *gpa_shape(const gpa_array *x)
{
    return x ? x->shape : NULL;
}

int64_t gpa_dim(const gpa_array *x, int axis)
{
    if (!x) {
        gpi_fail_null_handle("dim");
        return -1;
    }
    return gpi_check_axis("dim", x->ndim, &axis) == GPA_OK ? x->shape[axis] : -1;
}

const int64_t *gpa_strides(const gpa_array *x)
{
    return x ? x->strides : NULL;
}

int64_t gpa_offset(const gpa_array *x)
{
    return x ? x->offset : -1;
}

int64_t gpa_size(const gpa_array *x)
{
    return x ? x->size : -1;
}

gpa_dtype gpa_dtype_of(const gpa_array *x)
{
    return x ? x->dtype : GPA_NO_DTYPE;
}

gpa_context *gpa_context_of(const gpa_array *x)
{
    return x && x->storage ? x->storage->context : NULL;
}

static bool is_dense_from(const gpa_array *x, bool last_axis)
{
    int order[GPA_MAX_DIMS];

    if (!x)
        return false;
    for (int i = 0; i < x->ndim; i++)
        order[i] = last_axis ? i : x->ndim - 1 - i;
    return x->size == 0 || gpi_is_dense(x->ndim, x->shape, x->strides, order, 1);
}

bool gpa_is_contiguous(const gpa_array *x)
{
    return is_dense_from(x, true);
}

bool gpa_is_fortran(const gpa_array *x)
{
    return is_dense_from(x, false);
}

bool gpa_is_writable(const gpa_array *x)
{
    return x && x->writable;
}

bool gpa_shares_storage(const gpa_array *a, const gpa_array *b)
{
    return a && b && a->storage && b->storage &&
           gpi_storage_root(a->storage) == gpi_storage_root(b->storage);
}

bool gpa_may_share_memory(const gpa_array *a, const gpa_array *b)
{
    return a && b && a->storage && gpa_context_of(a) == gpa_context_of(b) &&
           gpi_storages_may_share(a->storage, b->storage);
}
