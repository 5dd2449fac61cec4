/* The driver's own context behind one of ours. */
#include "config.h"

#include "array/array.h"

#include <string.h>

void *gpa_context_native(const gpa_context *context)
{
    return context ? context->native.context : NULL;
}

typedef struct request {
    void *native;
    bool blocking;
    gpa_context *result;
} request;

/* Any device of the back end leads to its table. */
static gpa_status open_inside(const gpi_target *target, void *argument)
{
    const gpi_interop *interop = target->backend->interop;
    request *r = argument;
    const gpi_device *device;
    void *stream;

    if (gpi_named("context_from_native",
                  interop->open_stream(r->native, r->blocking, &device, &stream)))
        return gpa_error_status();
    r->result = gpa_context_new(device->info.name, stream);
    if (r->result)
        r->result->close_stream = interop->close_stream;
    else
        interop->close_stream(r->native, stream);
    return r->result ? GPA_OK : gpi_named("context_from_native", gpa_error_status());
}

gpa_context *gpa_context_from_native(const char *backend, void *native, unsigned flags)
{
    request r = {native, flags & GPA_STREAM_BLOCKING, NULL};

    if (gpi_check_flags("context_from_native", flags, GPA_STREAM_BLOCKING))
        return NULL;
    if (!backend || (strcmp(backend, "cuda") != 0 && strcmp(backend, "opencl") != 0))
        return GPI_FAIL_NULL(GPA_ERROR_VALUE,
                             "context_from_native: the back end must be cuda or opencl, not %.100s",
                             backend ? backend : "NULL");
    if (!native)
        return GPI_FAIL_NULL(GPA_ERROR_VALUE, "context_from_native: the native context is NULL");
    gpi_device_open(backend, open_inside, &r);
    return r.result;
}

static gpa_status stack(const char *operation, gpa_context *context, bool push)
{
    gpa_status status = gpi_check_usable(operation, context);

    if (status != GPA_OK || !gpi_interop_of(context)->stack)
        return status;
    return gpi_named(operation, gpi_interop_of(context)->stack(gpi_endpoint_of(context), push));
}

gpa_status gpa_context_push(gpa_context *context)
{
    return stack("context_push", context, true);
}

gpa_status gpa_context_pop(gpa_context *context)
{
    return stack("context_pop", context, false);
}

gpa_status gpa_context_set_waiting(gpa_context *context, gpa_waiting waiting)
{
    static const char operation[] = "context_set_waiting";

    if (gpi_check_usable(operation, context))
        return gpa_error_status();
    if ((unsigned)waiting > GPA_WAIT_SLEEP)
        return gpi_fail(GPA_ERROR_VALUE, "%s: there is no way of waiting %d", operation,
                        (int)waiting);
    if (gpi_interop_of(context)->set_waiting)
        return gpi_named(operation,
                         gpi_interop_of(context)->set_waiting(gpi_endpoint_of(context), waiting));
    return waiting == GPA_WAIT_AUTO
               ? GPA_OK
               : gpi_fail(GPA_ERROR_UNSUPPORTED, "%s: only CUDA has a choice, and the device is %s",
                          operation, context->device->info.name);
}

int64_t gpa_context_capacity(gpa_context *context, gpa_capacity capacity)
{
    uint64_t bytes;

    if (gpi_check_usable("context_capacity", context))
        return -1;
    switch (capacity) {
    case GPA_CAPACITY_FREE_BYTES:
        return gpi_named("context_capacity",
                         gpi_interop_of(context)->free_bytes(gpi_endpoint_of(context), &bytes))
                   ? -1
                   : (int64_t)bytes;
    case GPA_CAPACITY_ARRAY_BYTES:
        return (int64_t)context->device->max_allocation;
    case GPA_CAPACITY_LOCAL_BYTES:
        return context->device->local_memory;
    }
    gpi_fail(GPA_ERROR_VALUE, "context_capacity: there is no capacity %d", (int)capacity);
    return -1;
}
