/* Making and clearing GpuArrays. */
#include "config.h"

#include "array.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

size_t gpi_ga_count(unsigned nd, const size_t *dimensions)
{
    size_t count = 1;

    for (unsigned axis = 0; axis < nd; axis++)
        if (__builtin_mul_overflow(count, dimensions[axis], &count))
            count = SIZE_MAX;
    return count;
}

void gpi_ga_dense_strides(unsigned nd, const size_t *dimensions, size_t size, bool fortran,
                          ssize_t *strides)
{
    for (unsigned i = 0; i < nd; i++) {
        unsigned axis = fortran ? i : nd - 1 - i;
        strides[axis] = (ssize_t)size;
        size *= dimensions[axis];
    }
}

static bool is_dense(const GpuArray *a, size_t size, bool fortran)
{
    bool dense = true;

    for (unsigned i = 0; i < a->nd; i++) {
        unsigned axis = fortran ? i : a->nd - 1 - i;
        dense &= a->dimensions[axis] == 1 || a->strides[axis] == (ssize_t)size;
        size *= a->dimensions[axis];
    }
    return dense || size == 0;
}

void GpuArray_fix_flags(GpuArray *a)
{
    const gpuarray_type *type = gpuarray_get_type(a->typecode);
    ssize_t align = type->align > 0 ? (ssize_t)type->align : 1;
    bool aligned = (ssize_t)a->offset % align == 0;

    for (unsigned axis = 0; axis < a->nd; axis++)
        aligned &= a->strides[axis] % align == 0;
    a->flags = (a->flags & GA_WRITEABLE) | (aligned ? GA_ALIGNED : 0) |
               (is_dense(a, type->size, false) ? GA_C_CONTIGUOUS : 0) |
               (is_dense(a, type->size, true) ? GA_F_CONTIGUOUS : 0);
}

/* Callers may free or replace either list, so they are two blocks. */
int gpi_ga_set_layout(const char *operation, GpuArray *a, gpi_ga_layout layout)
{
    size_t bytes = layout.nd * sizeof(size_t);
    size_t *dimensions = malloc(bytes ? bytes : 1);
    ssize_t *strides = malloc(bytes ? bytes : 1);

    if (!dimensions || !strides) {
        free(dimensions);
        free(strides);
        return gpi_ga_fail_memory(GpuArray_context(a), operation);
    }
    for (unsigned axis = 0; axis < layout.nd; axis++) {
        dimensions[axis] = layout.dimensions[axis];
        strides[axis] = layout.strides ? layout.strides[axis] : 0;
    }
    free(a->dimensions);
    free(a->strides);
    *a = (GpuArray){a->data, dimensions, strides, layout.offset, layout.nd, a->flags, a->typecode};
    GpuArray_fix_flags(a);
    return GA_NO_ERROR;
}

static int check_new(const char *operation, const GpuArray *a, gpucontext *ctx, int typecode,
                     unsigned nd, const size_t *dims)
{
    if (!a || (nd > 0 && !dims))
        return gpi_ga_fail_null(ctx, operation, a ? "the shape" : "the output");
    if (typecode == GA_BUFFER || typecode == GA_SIZE || typecode == GA_SSIZE ||
        gpuarray_get_elsize(typecode) == 0)
        return gpi_ga_fail(ctx, GA_VALUE_ERROR, "%s: an array cannot have the type code %d",
                           operation, typecode);
    return GA_NO_ERROR;
}

/* Takes over a reference to `data`. */
static int make(const char *operation, GpuArray *a, gpudata *data, int typecode, int flags,
                gpi_ga_layout layout)
{
    GpuArray made = {.data = data, .flags = flags, .typecode = typecode};

    int err = gpi_ga_or_clear(&made, gpi_ga_set_layout(operation, &made, layout));
    *a = made;
    return err;
}

int GpuArray_empty(GpuArray *a, gpucontext *ctx, int typecode, unsigned int nd, const size_t *dims,
                   ga_order ord)
{
    size_t size = gpuarray_get_elsize(typecode), bytes;

    int err = check_new(__func__, a, ctx, typecode, nd, dims);
    if (err != GA_NO_ERROR)
        return err;
    if (ord < GA_ANY_ORDER || ord > GA_F_ORDER)
        return gpi_ga_fail(ctx, GA_VALUE_ERROR, "%s: there is no order %d", __func__, (int)ord);
    if (__builtin_mul_overflow(gpi_ga_count(nd, dims), size, &bytes) || bytes > SSIZE_MAX)
        return gpi_ga_fail(ctx, GA_XLARGE_ERROR, "%s: the shape has more bytes than can be counted",
                           __func__);

    gpudata *data = gpudata_alloc(ctx, bytes, NULL, 0, &err);
    if (!data ||
        (err = make(__func__, a, data, typecode, GA_WRITEABLE, (gpi_ga_layout){0, nd, dims, NULL})))
        return err;
    gpi_ga_dense_strides(nd, a->dimensions, size, ord == GA_F_ORDER, a->strides);
    GpuArray_fix_flags(a);
    return GA_NO_ERROR;
}

int GpuArray_zeros(GpuArray *a, gpucontext *ctx, int typecode, unsigned int nd, const size_t *dims,
                   ga_order ord)
{
    int err = GpuArray_empty(a, ctx, typecode, nd, dims, ord);
    return err ? err : gpi_ga_or_clear(a, GpuArray_memset(a, 0));
}

int GpuArray_fromdata(GpuArray *a, gpudata *data, size_t offset, int typecode, unsigned int nd,
                      const size_t *dims, const ssize_t *strides, int writeable)
{
    if (!data || (nd > 0 && !strides))
        return gpi_ga_fail_null(gpudata_context(data), __func__,
                                data ? "the list of strides" : "the buffer");
    int err = check_new(__func__, a, data->ctx, typecode, nd, dims);
    if (err != GA_NO_ERROR)
        return err;
    gpudata_retain(data);
    return make(__func__, a, data, typecode, writeable ? GA_WRITEABLE : 0,
                (gpi_ga_layout){offset, nd, dims, strides});
}

int GpuArray_view(GpuArray *v, const GpuArray *a)
{
    if (gpi_ga_check_array(__func__, a))
        return GA_VALUE_ERROR;
    if (!v)
        return gpi_ga_fail_null(a->data->ctx, __func__, "the output");
    gpudata_retain(a->data);
    return make(__func__, v, a->data, a->typecode, a->flags, gpi_ga_layout_of(a));
}

void GpuArray_clear(GpuArray *a)
{
    if (!a)
        return;
    gpudata_release(a->data);
    free(a->dimensions);
    free(a->strides);
    memset(a, 0, sizeof *a);
}

gpucontext *GpuArray_context(const GpuArray *a)
{
    return a ? gpudata_context(a->data) : NULL;
}

int GpuArray_sync(GpuArray *a)
{
    return gpi_ga_check_array(__func__, a) ? GA_VALUE_ERROR : gpudata_sync(a->data);
}

int GpuArray_share(const GpuArray *a, const GpuArray *b)
{
    return a && b && gpudata_share(a->data, b->data, NULL) == 1;
}
