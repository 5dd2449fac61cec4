/* Pinned arrays, and the copies that use them. */
#include "config.h"

#include "array/borrow.h"
#include "array/create.h"
#include "array/defer.h"
#include "array/shape.h"
#include "array/transfer.h"
#include "core/arith.h"
#include "interop/owner.h"
#include "interop/wrap.h"
#include "ops/assign.h"
#include "profile/activity.h"

#include <stdlib.h>
#include <string.h>

typedef struct allocation {
    gpa_context *context;
    gpi_pinned pinned;
} allocation;

static void unpin(void *argument)
{
    allocation *a = argument;

    if (!a->context->forked)
        gpi_interop_of(a->context)->unpin(gpi_endpoint_of(a->context), &a->pinned);
    gpa_release(a->context);
    free(a);
}

static allocation *pin(gpa_context *context, size_t bytes)
{
    allocation *a = malloc(sizeof *a);

    if (!a) {
        gpi_fail_host_memory();
        return NULL;
    }
    if (gpi_named("empty_pinned",
                  gpi_interop_of(context)->pin(gpi_endpoint_of(context), bytes, &a->pinned))) {
        free(a);
        return NULL;
    }
    a->context = gpa_retain(context);
    return a;
}

gpa_array *gpa_empty_pinned(gpa_context *context, gpa_dtype dtype, int ndim, const int64_t *shape)
{
    if (gpi_check_usable("empty_pinned", context))
        return NULL;
    gpa_auto gpa_context *host = gpa_context_open("cpu");
    if (gpi_check_new("empty_pinned", host, dtype, ndim, shape))
        return NULL;
    size_t bytes = (size_t)(gpi_product(ndim, shape) * gpi_itemsize(dtype));
    if (bytes == 0)
        return gpa_empty(host, dtype, ndim, shape);

    allocation *a = pin(context, bytes);
    if (!a)
        return NULL;
    gpa_array *x = gpi_wrap("empty_pinned", host,
                            &(gpi_foreign){.dtype = dtype,
                                           .ndim = ndim,
                                           .shape = shape,
                                           .memory = a->pinned.address,
                                           .pinned_for = context->device->info.backend,
                                           .release = unpin,
                                           .owner = a});
    if (!x)
        unpin(a);
    return x;
}

bool gpa_is_pinned(const gpa_array *x)
{
    return gpi_pinned_owner(x) != NULL;
}

/* Neither array has gaps, and both have one order of axes. */
static gpa_status start(gpa_array *host, gpa_array *device, bool upload)
{
    gpa_context *context = gpi_context_of(device);
    const gpi_interop *interop = gpi_interop_of(context);
    size_t bytes = (size_t)(host->size * gpi_itemsize(host->dtype)), offset;
    gpi_loan loan;
    void *memory;

    if (gpa_export_memory(host, &memory, &offset) ||
        gpi_owner_add_user(gpi_pinned_owner(host), context) ||
        gpi_borrow(1, &device, !upload, &loan))
        return gpa_error_status();
    char *address = (char *)memory + offset;
    gpi_activity *activity = gpi_activity_begin(
        context, GPA_ACTIVITY_TRANSFER, upload ? "pinned upload" : "pinned download", bytes);
    gpa_status status = upload
                            ? interop->start_upload(gpi_endpoint_of(context), loan.memory,
                                                    gpi_byte_offset(device), address, bytes)
                            : interop->start_download(gpi_endpoint_of(context), address,
                                                      loan.memory, gpi_byte_offset(device), bytes);
    gpi_activity_end(activity, status);
    if (status == GPA_OK && upload && device->size == device->storage->size)
        gpi_storage_overwritten(1, &loan);
    gpi_return(1, &loan);
    return gpi_named("copy_async", status);
}

/* A temporary may be released at once: the pool hands it only to later work on the same stream. */
static gpa_status start_upload(gpa_array *target, gpa_array *host, const int *order)
{
    gpi_geometry geometry;

    if (gpi_is_dense(target->ndim, target->shape, target->strides, order, 1))
        return start(host, target, true);
    gpi_dense_geometry(&geometry, target->ndim, target->shape, order);
    gpa_auto gpa_array *dense = gpi_allocate(gpi_context_of(target), target->dtype, &geometry);
    if (!dense || start(host, dense, true) != GPA_OK)
        return gpa_error_status();
    return gpi_write("copy_async", target, dense);
}

static gpa_status start_download(gpa_array *host, gpa_array *source, const int *order)
{
    gpa_auto gpa_array *dense = gpi_dense_in_order(source, order);

    if (!dense || gpi_storage_verify(dense->storage) != GPA_OK)
        return gpa_error_status();
    return start(host, dense, false);
}

static gpa_status check_alike(const gpa_array *target, const gpa_array *source)
{
    if (target->dtype != source->dtype)
        return gpi_fail(GPA_ERROR_DTYPE, "copy_async: the target is %s and the source is %s",
                        gpi_dtypes[target->dtype].name, gpi_dtypes[source->dtype].name);
    if (target->ndim != source->ndim ||
        memcmp(target->shape, source->shape, (size_t)target->ndim * sizeof(int64_t)) != 0)
        return gpi_fail(GPA_ERROR_SHAPE, "copy_async: the target has shape %s and the source %s",
                        gpi_format_shape(target->ndim, target->shape).text,
                        gpi_format_shape(source->ndim, source->shape).text);
    return GPA_OK;
}

static gpa_status check_pinned(const gpa_array *host, const gpa_context *context, const int *order)
{
    const gpi_owner *owner = gpi_pinned_owner(host);

    if (!owner)
        return gpi_fail(GPA_ERROR_VALUE, "copy_async: neither array is pinned; make one with "
                                         "gpa_empty_pinned, or use gpa_to_device");
    if (!gpi_on_host(context) && strcmp(owner->pinned_for, context->device->info.backend) != 0)
        return gpi_fail(GPA_ERROR_VALUE, "copy_async: the memory is pinned for %s, not for %s",
                        owner->pinned_for, context->device->info.name);
    if (!gpi_is_dense(host->ndim, host->shape, host->strides, order, 1))
        return gpi_fail(
            GPA_ERROR_VALUE,
            "copy_async: the pinned array has gaps or runs backwards: its strides are %s",
            gpi_format_shape(host->ndim, host->strides).text);
    return GPA_OK;
}

gpa_status gpa_copy_async(gpa_array *target, gpa_array *source)
{
    int order[GPA_MAX_DIMS];

    if (gpi_check_array("copy_async", source) || gpi_check_target("copy_async", target) ||
        check_alike(target, source))
        return gpa_error_status();
    if (target->size == 0)
        return GPA_OK;

    bool upload = gpa_is_pinned(source);
    gpa_array *host = upload ? source : target, *device = upload ? target : source;
    gpi_memory_order(host->ndim, host->shape, 1, (const int64_t *[]){host->strides}, order);
    if (check_pinned(host, gpi_context_of(device), order))
        return gpa_error_status();
    return upload ? start_upload(device, host, order) : start_download(host, device, order);
}
