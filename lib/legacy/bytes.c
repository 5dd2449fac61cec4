/* Copying and setting the bytes of buffers. */
#include "config.h"

#include "buffer.h"

static int copy(const char *operation, gpudata *dst, size_t dstoff, gpudata *src, size_t srcoff,
                size_t size)
{
    gpa_auto gpa_array *to = NULL, *from = NULL;

    int err = gpi_ga_vector(operation, dst, GPA_UINT8, dstoff, size, &to);
    if (err == GA_NO_ERROR)
        err = gpi_ga_vector(operation, src, GPA_UINT8, srcoff, size, &from);
    if (err == GA_NO_ERROR) {
        gpa_auto gpa_array *near = gpa_to_device(from, gpa_context_of(to));
        err = gpi_ga_check(gpudata_context(dst), operation, gpa_assign(to, near));
    }
    return err;
}

int gpudata_move(gpudata *dst, size_t dstoff, gpudata *src, size_t srcoff, size_t sz)
{
    if (dst && src && dst->ctx != src->ctx)
        return gpi_ga_fail(dst->ctx, GA_VALUE_ERROR,
                           "%s: the buffers are in different contexts; use gpudata_transfer",
                           __func__);
    return copy(__func__, dst, dstoff, src, srcoff, sz);
}

int gpudata_transfer(gpudata *dst, size_t dstoff, gpudata *src, size_t srcoff, size_t sz)
{
    return copy(__func__, dst, dstoff, src, srcoff, sz);
}

int gpudata_read(void *dst, gpudata *src, size_t srcoff, size_t sz)
{
    gpa_auto gpa_array *from = NULL;

    int err = gpi_ga_vector(__func__, src, GPA_UINT8, srcoff, sz, &from);
    return err ? err : gpi_ga_check(src->ctx, __func__, gpa_to_host(from, dst, sz));
}

int gpudata_write(gpudata *dst, size_t dstoff, const void *src, size_t sz)
{
    gpa_auto gpa_array *to = NULL;

    int err = gpi_ga_vector(__func__, dst, GPA_UINT8, dstoff, sz, &to);
    return err ? err : gpi_ga_check(dst->ctx, __func__, gpa_assign_from_host(to, src, sz));
}

int gpi_ga_fill(const char *operation, gpudata *buffer, size_t offset, size_t count, int byte)
{
    gpa_auto gpa_array *to = NULL, *value = gpa_int(byte & 0xff);

    if (buffer->read_only)
        return gpi_ga_fail(buffer->ctx, GA_READONLY_ERROR, "%s: the buffer is read-only",
                           operation);
    int err = gpi_ga_vector(operation, buffer, GPA_UINT8, offset, count, &to);
    return err ? err : gpi_ga_check(buffer->ctx, operation, gpa_assign(to, value));
}

int gpudata_memset(gpudata *dst, size_t dstoff, int data)
{
    if (!dst)
        return gpi_ga_fail_null(NULL, __func__, "the buffer");
    if (dstoff > dst->size)
        return gpi_ga_fail(dst->ctx, GA_VALUE_ERROR, "%s: byte %zu is past a buffer of %zu",
                           __func__, dstoff, dst->size);
    return gpi_ga_fill(__func__, dst, dstoff, dst->size - dstoff, data);
}

int gpudata_sync(gpudata *b)
{
    return b ? gpi_ga_check(b->ctx, __func__, gpa_synchronize(b->ctx->context))
             : gpi_ga_fail_null(NULL, __func__, "the buffer");
}
