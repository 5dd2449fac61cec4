/* DLPack tensors from arrays. */
#include "config.h"

#include "interop/dlpack_types.h"
#include "interop/event.h"

#include <stdlib.h>
#include <string.h>

#define FLAGS (GPA_SHARE_READ_ONLY | GPA_SHARE_NO_WAIT | GPA_SHARE_COPY | GPA_SHARE_AS_CPU)

/* Either kind of managed tensor, at the same address as what it keeps alive. */
typedef struct lent {
    union {
        gpi_dl_legacy legacy;
        gpi_dl_versioned versioned;
    };
    gpi_dl_tensor tensor;
    gpa_array *x;
    bool rejoins; /* The context's stream is to wait for the consumer's. */
    void *stream;
    int64_t shape[GPA_MAX_DIMS], strides[GPA_MAX_DIMS];
} lent;

/* A consumer calls this with its own work still queued, and our pool may reuse the memory at once.
 */
static void take_back(lent *l)
{
    gpa_context *context = gpi_context_of(l->x);

    if (l->rejoins && !context->forked)
        gpi_interop_of(context)->rejoin(gpi_endpoint_of(context), l->stream);
    gpa_release(l->x);
    free(l);
}

static void delete_versioned(struct DLManagedTensorVersioned *tensor)
{
    take_back((lent *)tensor);
}

static void delete_legacy(struct DLManagedTensor *tensor)
{
    take_back((lent *)tensor);
}

static gpa_status describe(lent *l, unsigned flags)
{
    gpa_array *x = l->x;
    gpi_dl_device device = gpi_dl_device_of(x);
    size_t offset;
    void *memory;

    if (gpa_export_memory(x, &memory, &offset))
        return gpa_error_status();
    if (device.device_type == GPI_DL_CUDA_HOST && (flags & GPA_SHARE_AS_CPU))
        device.device_type = GPI_DL_CPU;
    /* Some consumers ignore the byte offset, so it is used only where there is no address. */
    if (x->size == 0) {
        memory = NULL;
    } else if (device.device_type != GPI_DL_OPENCL) {
        memory = (char *)memory + offset;
        offset = 0;
    }
    memcpy(l->shape, x->shape, (size_t)x->ndim * sizeof(int64_t));
    memcpy(l->strides, x->strides, (size_t)x->ndim * sizeof(int64_t));
    l->tensor = (gpi_dl_tensor){memory,   device,     x->ndim, gpi_dl_dtype_of(x->dtype),
                                l->shape, l->strides, offset};
    return GPA_OK;
}

static gpa_status hand_over(lent *l, void *stream, unsigned flags)
{
    gpa_context *context = gpi_context_of(l->x);

    if (stream == GPA_NO_STREAM || stream == context->native.stream ||
        l->tensor.device.device_type == GPI_DL_CUDA_HOST)
        return GPA_OK;
    if (!stream && context->backend->dialect == GPI_DIALECT_OPENCL)
        return gpi_named("to_dlpack", context->backend->finish(context->queue));
    if (gpi_order_streams("to_dlpack", context, context->native.stream, stream))
        return gpa_error_status();

    l->rejoins = !(flags & GPA_SHARE_NO_WAIT);
    l->stream = stream;
    if (l->rejoins && gpi_interop_of(context)->hold)
        gpi_interop_of(context)->hold(stream);
    return GPA_OK;
}

static lent *lend(gpa_array *x, void *stream, unsigned flags)
{
    if (gpi_check_array("to_dlpack", x) || gpi_check_flags("to_dlpack", flags, FLAGS))
        return NULL;
    lent *l = calloc(1, sizeof *l);
    if (!l) {
        gpi_fail_host_memory();
        return NULL;
    }
    l->x = flags & GPA_SHARE_COPY ? gpa_copy(x) : gpa_retain(x);
    if (l->x && describe(l, flags) == GPA_OK && hand_over(l, stream, flags) == GPA_OK)
        return l;
    gpa_release(l->x);
    free(l);
    return NULL;
}

static bool is_read_only(const gpa_array *x, unsigned flags)
{
    return (flags & GPA_SHARE_READ_ONLY) || !(x->writable || (flags & GPA_SHARE_COPY));
}

struct DLManagedTensorVersioned *gpa_to_dlpack(gpa_array *x, void *stream, unsigned flags)
{
    lent *l = lend(x, stream, flags);

    if (l)
        l->versioned = (gpi_dl_versioned){
            .version = {GPI_DL_MAJOR, GPI_DL_MINOR},
            .manager_ctx = l,
            .deleter = delete_versioned,
            .flags = (is_read_only(x, flags) ? GPI_DL_READ_ONLY : 0) |
                     (flags & GPA_SHARE_COPY ? GPI_DL_IS_COPIED : 0),
            .dl_tensor = l->tensor,
        };
    return (struct DLManagedTensorVersioned *)l;
}

struct DLManagedTensor *gpa_to_dlpack_legacy(gpa_array *x, void *stream, unsigned flags)
{
    if (x && x->storage && is_read_only(x, flags))
        return GPI_FAIL_NULL(GPA_ERROR_VALUE, "to_dlpack: a legacy tensor cannot be read-only; use "
                                              "a versioned one, or export a copy");

    lent *l = lend(x, stream, flags);
    if (l)
        l->legacy = (gpi_dl_legacy){l->tensor, l, delete_legacy};
    return (struct DLManagedTensor *)l;
}
