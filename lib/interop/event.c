/* Events, and order between streams. */
#include "config.h"

#include "interop/event.h"

#include "array/array.h"

#include <stdlib.h>

struct gpa_event {
    gpi_handle handle;
    gpa_context *context;
    void *native;
    bool timed;
};

static void destroy(void *handle)
{
    gpa_event *event = handle;

    if (!event->context->forked)
        gpi_interop_of(event->context)->forget(gpi_endpoint_of(event->context), event->native);
    gpa_release(event->context);
    free(event);
}

gpa_event *gpa_event_record(gpa_context *context, unsigned flags)
{
    bool timed = !(flags & GPA_EVENT_ORDER_ONLY);

    if (gpi_check_usable("event_record", context) ||
        gpi_check_flags("event_record", flags, GPA_EVENT_ORDER_ONLY) ||
        (timed && gpi_storage_evaluate_all(context)))
        return NULL;
    gpa_event *event = malloc(sizeof *event);
    if (!event) {
        gpi_fail_host_memory();
        return NULL;
    }
    if (gpi_named("event_record", gpi_interop_of(context)->record(gpi_endpoint_of(context), timed,
                                                                  &event->native))) {
        free(event);
        return NULL;
    }
    gpi_handle_init(&event->handle, destroy);
    event->context = gpa_retain(context);
    event->timed = timed;
    return event;
}

static gpa_status poll_event(const char *operation, gpa_event *event, bool wait, bool *reached)
{
    if (!event)
        return gpi_fail_null_handle(operation);
    gpa_context *context = event->context;
    gpa_status status = gpi_context_check(context);
    if (status != GPA_OK)
        return status;
    return gpi_named(operation, gpi_interop_of(context)->poll(gpi_endpoint_of(context),
                                                              event->native, wait, reached));
}

static gpa_status wait_for(const char *operation, gpa_event *event)
{
    return poll_event(operation, event, true, &(bool){false});
}

gpa_status gpa_event_query(gpa_event *event, bool *reached)
{
    if (event && !reached)
        return gpi_fail(GPA_ERROR_VALUE, "event_query: the output pointer is NULL");
    return poll_event("event_query", event, false, reached);
}

gpa_status gpa_event_synchronize(gpa_event *event)
{
    return wait_for("event_synchronize", event);
}

gpa_status gpa_event_elapsed(gpa_event *start, gpa_event *end, double *seconds)
{
    if (!start || !end)
        return gpi_fail_null_handle("event_elapsed");
    if (!seconds)
        return gpi_fail(GPA_ERROR_VALUE, "event_elapsed: the output pointer is NULL");
    if (!start->timed || !end->timed)
        return gpi_fail(GPA_ERROR_VALUE,
                        "event_elapsed: an event was recorded with GPA_EVENT_ORDER_ONLY");

    gpa_context *context = start->context;
    if (context->device != end->context->device)
        return gpi_fail(GPA_ERROR_VALUE,
                        "event_elapsed: the events are on %s and %s, which share no clock",
                        context->device->info.name, end->context->device->info.name);
    if (wait_for("event_elapsed", start) || wait_for("event_elapsed", end))
        return gpa_error_status();
    return gpi_named("event_elapsed",
                     gpi_interop_of(context)->elapsed(gpi_endpoint_of(context), start->native,
                                                      end->native, seconds));
}

void *gpa_event_native(const gpa_event *event)
{
    return event && event->context->native.stream ? event->native : NULL;
}

gpa_status gpa_context_wait_event(gpa_context *context, gpa_event *event)
{
    if (gpi_check_usable("context_wait_event", context) ||
        gpi_check_usable("context_wait_event", event ? event->context : NULL) || !event)
        return gpa_error_status();
    if (context->backend != event->context->backend || !gpi_interop_of(context)->await)
        return wait_for("context_wait_event", event);
    return gpi_named("context_wait_event",
                     gpi_interop_of(context)->await(gpi_endpoint_of(context), event->native));
}

gpa_status gpi_order_streams(const char *operation, gpa_context *context, void *first, void *then)
{
    gpa_status status = gpi_check_usable(operation, context);

    if (status != GPA_OK || first == then)
        return status;
    if (!gpi_interop_of(context)->order)
        return gpi_fail(GPA_ERROR_VALUE, "%s: device %s has no streams", operation,
                        context->device->info.name);
    return gpi_named(operation,
                     gpi_interop_of(context)->order(gpi_endpoint_of(context), first, then));
}

gpa_status gpa_context_wait_stream(gpa_context *context, void *stream)
{
    return gpi_order_streams("context_wait_stream", context, stream, gpa_context_stream(context));
}

gpa_status gpa_stream_wait_context(void *stream, gpa_context *context)
{
    return gpi_order_streams("stream_wait_context", context, gpa_context_stream(context), stream);
}
