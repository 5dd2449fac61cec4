/* Copies between arrays and host memory. */
#include "config.h"

#include "array/transfer.h"

#include "array/create.h"
#include "array/defer.h"
#include "array/shape.h"
#include "core/arith.h"
#include "cpu/cpu.h"
#include "profile/activity.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Elements in the caller's memory, with their axes sorted from the slowest. */
typedef struct host_block {
    int ndim, size;
    int order[GPA_MAX_DIMS];
    int64_t shape[GPA_MAX_DIMS], strides[GPA_MAX_DIMS], packed[GPA_MAX_DIMS];
    size_t bytes;
    bool dense;
} host_block;

static void describe_host(host_block *block, gpa_dtype dtype, int ndim, const int64_t *shape,
                          const int64_t *strides)
{
    int64_t step = gpi_itemsize(dtype);

    block->ndim = ndim;
    block->size = gpi_itemsize(dtype);
    gpi_memory_order(ndim, shape, strides != NULL, &strides, block->order);
    for (int i = ndim - 1; i >= 0; i--) {
        block->shape[i] = shape[block->order[i]];
        block->strides[i] = strides ? strides[block->order[i]] : step;
        block->packed[i] = step;
        step *= block->shape[i];
    }
    block->bytes = (size_t)step;
    block->dense = gpi_is_dense(ndim, block->shape, block->strides, NULL, block->size);
}

gpa_status gpi_upload(gpa_array *x, size_t skip, const void *data, size_t bytes)
{
    gpa_context *context = gpi_context_of(x);
    gpi_loan loan = {0};

    gpa_status status = gpi_storage_borrow(x->storage, GPI_TO_WRITE, &loan);
    if (status == GPA_OK)
        status = GPI_TRANSFER(context, "upload", bytes,
                              context->backend->upload(context->queue, loan.memory,
                                                       gpi_byte_offset(x) + skip, data, bytes));
    if (status == GPA_OK && bytes == (size_t)(x->storage->size * gpi_itemsize(x->storage->dtype)))
        gpi_storage_overwritten(1, &loan);
    gpi_storage_return(&loan);
    return status;
}

gpa_status gpi_download(gpa_array *x, size_t skip, void *data, size_t bytes)
{
    gpa_context *context = gpi_context_of(x);
    gpi_loan loan = {0};

    gpa_status status = gpi_storage_borrow(x->storage, GPI_TO_READ, &loan);
    if (status == GPA_OK)
        status = GPI_TRANSFER(context, "download", bytes,
                              context->backend->download(context->queue, data, loan.memory,
                                                         gpi_byte_offset(x) + skip, bytes));
    gpi_storage_return(&loan);
    return status;
}

static gpa_status upload_block(gpa_array *x, const host_block *block, const void *data)
{
    if (block->dense)
        return gpi_upload(x, 0, data, block->bytes);

    void *packed = malloc(block->bytes);
    if (!packed)
        return gpi_fail_host_memory();
    gpi_cpu_copy(block->size, block->ndim, block->shape, packed, block->packed, data,
                 block->strides);
    gpa_status status = gpi_upload(x, 0, packed, block->bytes);
    free(packed);
    return status;
}

static gpa_status download_block(gpa_array *x, const host_block *block, void *data)
{
    if (block->dense)
        return gpi_download(x, 0, data, block->bytes);

    void *packed = malloc(block->bytes);
    if (!packed)
        return gpi_fail_host_memory();
    gpa_status status = gpi_download(x, 0, packed, block->bytes);
    if (status == GPA_OK)
        gpi_cpu_copy(block->size, block->ndim, block->shape, data, block->strides, packed,
                     block->packed);
    free(packed);
    return status;
}

gpa_array *gpa_from_host_strided(gpa_context *context, gpa_dtype dtype, int ndim,
                                 const int64_t *shape, const void *data,
                                 const int64_t *byte_strides)
{
    gpi_geometry geometry;
    host_block block;

    if (gpi_check_new("from_host", context, dtype, ndim, shape))
        return NULL;
    describe_host(&block, dtype, ndim, shape, byte_strides);
    if (!data && block.bytes > 0)
        return GPI_FAIL_NULL(GPA_ERROR_VALUE, "from_host: the data pointer is NULL");
    gpi_dense_geometry(&geometry, ndim, shape, block.order);

    gpa_auto gpa_array *x = gpi_allocate(context, dtype, &geometry);
    return x && (block.bytes == 0 || upload_block(x, &block, data) == GPA_OK) ? gpa_retain(x)
                                                                              : NULL;
}

gpa_array *gpa_from_host(gpa_context *context, gpa_dtype dtype, int ndim, const int64_t *shape,
                         const void *data)
{
    return gpa_from_host_strided(context, dtype, ndim, shape, data, NULL);
}

gpa_array *gpi_dense_in_order(gpa_array *x, const int *order)
{
    gpi_geometry geometry;

    if (gpi_is_dense(x->ndim, x->shape, x->strides, order, 1))
        return gpa_retain(x);
    gpi_dense_geometry(&geometry, x->ndim, x->shape, order);
    return gpi_lay_out(gpi_context_of(x), x, x->dtype, &geometry);
}

gpa_status gpa_to_host_strided(gpa_array *x, void *data, const int64_t *byte_strides)
{
    host_block block;

    if (!x)
        return gpi_fail_null_handle("to_host");
    if (x->size == 0)
        return GPA_OK;
    if (!data)
        return gpi_fail(GPA_ERROR_VALUE, "to_host: the data pointer is NULL");
    if (!x->storage) {
        memcpy(data, &x->constant, (size_t)gpi_itemsize(x->dtype));
        return GPA_OK;
    }
    describe_host(&block, x->dtype, x->ndim, x->shape, byte_strides);
    gpa_auto gpa_array *dense = gpi_dense_in_order(x, block.order);
    return dense ? download_block(dense, &block, data) : gpa_error_status();
}

gpa_status gpa_to_host(gpa_array *x, void *data, size_t bytes)
{
    if (x && bytes != (size_t)(x->size * gpi_itemsize(x->dtype)))
        return gpi_fail(GPA_ERROR_VALUE, "to_host: shape %s of %s takes %" PRId64 " bytes, not %zu",
                        gpi_format_shape(x->ndim, x->shape).text, gpi_dtypes[x->dtype].name,
                        x->size * gpi_itemsize(x->dtype), bytes);
    return gpa_to_host_strided(x, data, NULL);
}

static gpa_status item(gpa_array *x, gpa_dtype dtype, void *value)
{
    gpi_constant element = {{0}};

    if (!x || !value)
        return gpi_fail_null_handle("item");
    if (x->size != 1)
        return gpi_fail(GPA_ERROR_SHAPE, "item: shape %s does not have exactly one element",
                        gpi_format_shape(x->ndim, x->shape).text);
    if (gpi_kind_of(x->dtype) == GPI_KIND_COMPLEX)
        return gpi_fail(GPA_ERROR_DTYPE, "item: %s has two parts; use gpa_to_host",
                        gpi_dtypes[x->dtype].name);
    gpa_status status = gpa_to_host_strided(x, &element, NULL);
    if (status == GPA_OK)
        memcpy(value, gpi_cpu_cast(element, x->dtype, dtype).bytes, (size_t)gpi_itemsize(dtype));
    return status;
}

gpa_status gpa_item_float(gpa_array *x, double *value)
{
    return item(x, GPA_FLOAT64, value);
}

gpa_status gpa_item_int(gpa_array *x, int64_t *value)
{
    return item(x, GPA_INT64, value);
}

gpa_status gpa_export_memory(gpa_array *x, void **memory, size_t *offset)
{
    gpi_loan loan = {0};

    gpa_status status = gpi_check_array("export_memory", x);
    if (status != GPA_OK)
        return status;
    if (!memory || !offset)
        return gpi_fail(GPA_ERROR_VALUE, "export_memory: an output pointer is NULL");
    status = gpi_storage_borrow(x->storage, GPI_TO_EXPORT, &loan);
    if (status != GPA_OK)
        return status;
    *memory = loan.memory;
    *offset = gpi_byte_offset(x);
    gpi_storage_return(&loan);
    return GPA_OK;
}
