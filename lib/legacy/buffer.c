/* The lifetime of buffers, and their views. */
#include "config.h"

#include "buffer.h"

#include <stdlib.h>

int gpi_ga_new_buffer(const char *operation, gpucontext *ctx, gpa_array *bytes, gpudata **res)
{
    gpa_auto gpa_array *held = bytes;
    void *memory;
    size_t offset;

    if (gpa_export_memory(bytes, &memory, &offset))
        return gpi_ga_relay(ctx, operation);
    gpudata *buffer = calloc(1, sizeof *buffer);
    if (!buffer)
        return gpi_ga_fail_memory(ctx, operation);
    buffer->memory = (void *)((uintptr_t)memory + offset);
    buffer->ctx = gpi_ga_retain_context(ctx);
    buffer->size = (size_t)gpa_size(bytes);
    atomic_init(&buffer->references, 1);
    atomic_init(&buffer->vectors[GPA_UINT8], gpa_retain(bytes));
    *res = buffer;
    return GA_NO_ERROR;
}

void gpi_ga_free_buffer(gpudata *buffer)
{
    for (int dtype = 0; dtype < GPA_DTYPE_COUNT; dtype++)
        gpa_release(buffer->vectors[dtype]);
    free(buffer);
}

static int check_allocation(gpucontext *ctx, size_t size, const void *data, int flags)
{
    static const char operation[] = "gpudata_alloc";

    if (!ctx || (flags & GA_BUFFER_INIT && !data))
        return gpi_ga_fail_null(ctx, operation,
                                ctx ? "the data for GA_BUFFER_INIT" : "the context");
    if (flags & GA_BUFFER_READ_ONLY && flags & GA_BUFFER_WRITE_ONLY)
        return gpi_ga_fail(ctx, GA_VALUE_ERROR, "%s: a buffer cannot be read-only and write-only",
                           operation);
    if (flags & GA_BUFFER_HOST && ctx->is_cuda)
        return gpi_ga_fail(ctx, GA_DEVSUP_ERROR,
                           "%s: CUDA has no GA_BUFFER_HOST; gpa_empty_pinned gives pinned memory",
                           operation);
    if (size > (uint64_t)gpa_context_capacity(ctx->context, GPA_CAPACITY_ARRAY_BYTES))
        return gpi_ga_fail(ctx, GA_MEMORY_ERROR, "%s: out of memory: %s has no room for %zu bytes",
                           operation, gpa_context_device(ctx->context)->name, size);
    return GA_NO_ERROR;
}

gpudata *gpudata_alloc(gpucontext *ctx, size_t sz, void *data, int flags, int *ret)
{
    int64_t size = sz > 0 ? (int64_t)sz : 1; /* So that it has a native handle. */
    gpudata *buffer = NULL;

    int err = check_allocation(ctx, sz, data, flags);
    if (err == GA_NO_ERROR)
        err = gpi_ga_new_buffer(__func__, ctx,
                                flags & GA_BUFFER_INIT && sz > 0
                                    ? gpa_from_host(ctx->context, GPA_UINT8, 1, &size, data)
                                    : gpa_empty(ctx->context, GPA_UINT8, 1, &size),
                                &buffer);
    if (buffer)
        buffer->read_only = flags & GA_BUFFER_READ_ONLY;
    else if (ret)
        *ret = err;
    return buffer;
}

void gpudata_retain(gpudata *b)
{
    if (b && b->is_errbuf)
        gpi_ga_retain_context(b->ctx);
    else if (b)
        atomic_fetch_add_explicit(&b->references, 1, memory_order_relaxed);
}

void gpudata_release(gpudata *b)
{
    gpucontext *ctx = gpudata_context(b);

    if (b && !b->is_errbuf) {
        if (atomic_fetch_sub_explicit(&b->references, 1, memory_order_acq_rel) > 1)
            return;
        gpi_ga_free_buffer(b);
        if (ctx->returns_memory)
            gpa_context_trim(ctx->context);
    }
    gpucontext_deref(ctx);
}

gpucontext *gpudata_context(gpudata *b)
{
    return b ? b->ctx : NULL;
}

int gpudata_share(gpudata *a, gpudata *b, int *ret)
{
    if (a && b)
        return gpa_may_share_memory(a->vectors[GPA_UINT8], b->vectors[GPA_UINT8]);
    int err = gpi_ga_fail_null(gpudata_context(a ? a : b), __func__, "a buffer");
    if (ret)
        *ret = err;
    return -1;
}

static int add_vector(const char *operation, gpudata *buffer, gpa_dtype dtype)
{
    int64_t end = (int64_t)(buffer->size - buffer->size % gpa_dtype_size(dtype));
    gpa_array *absent = NULL;

    int err = gpi_ga_check_dtype(buffer->ctx, operation, dtype);
    if (err != GA_NO_ERROR)
        return err;
    gpa_auto gpa_array *whole = gpa_slice(buffer->vectors[GPA_UINT8], GPA_INDEX(GPA_RANGE(0, end)));
    gpa_array *vector = gpa_view_as(whole, dtype);
    if (!vector)
        return gpi_ga_relay(buffer->ctx, operation);
    if (!atomic_compare_exchange_strong(&buffer->vectors[dtype], &absent, vector))
        gpa_release(vector);
    return GA_NO_ERROR;
}

int gpi_ga_view(const char *operation, gpudata *buffer, gpa_dtype dtype, gpi_ga_layout layout,
                gpa_array **view)
{
    int64_t shape[GPA_MAX_DIMS], strides[GPA_MAX_DIMS];
    size_t size = gpa_dtype_size(dtype), all_steps = layout.offset;
    int shift = __builtin_ctzl(size), err;
    bool empty = false;

    if (!buffer)
        return gpi_ga_fail_null(NULL, operation, "a buffer");
    if (layout.nd > GPA_MAX_DIMS)
        return gpi_ga_fail(buffer->ctx, GA_XLARGE_ERROR, "%s: needs up to %d dimensions, not %u",
                           operation, GPA_MAX_DIMS, layout.nd);
    for (unsigned axis = 0; axis < layout.nd; axis++) {
        shape[axis] = (int64_t)layout.dimensions[axis];
        strides[axis] = layout.strides[axis] >> shift;
        all_steps |= shape[axis] > 1 ? (size_t)layout.strides[axis] : 0;
        empty |= shape[axis] == 0;
    }
    if (!empty && all_steps & (size - 1))
        return gpi_ga_fail(buffer->ctx, GA_UNALIGNED_ERROR,
                           "%s: the offset %zu and the strides must be multiples of %zu for %s",
                           operation, layout.offset, size, gpa_dtype_name(dtype));
    if (!buffer->vectors[dtype] && (err = add_vector(operation, buffer, dtype)))
        return err;
    *view = gpa_as_strided(buffer->vectors[dtype], (int)layout.nd, shape, strides,
                           (int64_t)layout.offset >> shift);
    return *view ? GA_NO_ERROR : gpi_ga_relay(buffer->ctx, operation);
}

int gpi_ga_vector(const char *operation, gpudata *buffer, gpa_dtype dtype, size_t offset,
                  size_t count, gpa_array **view)
{
    size_t size = gpa_dtype_size(dtype);

    if (buffer && count > 0 && (offset > buffer->size || count > (buffer->size - offset) / size))
        return gpi_ga_fail(buffer->ctx, GA_VALUE_ERROR,
                           "%s: %zu elements of %s from byte %zu pass the end of a buffer of %zu",
                           operation, count, gpa_dtype_name(dtype), offset, buffer->size);
    return gpi_ga_view(operation, buffer, dtype,
                       (gpi_ga_layout){offset, 1, &count, &(ssize_t){(ssize_t)size}}, view);
}
