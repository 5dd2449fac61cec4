/* A back end's `poll` is never used: it would take a communicator's error away from the program. */
#include "config.h"

#include "profile/timeline.h"

#include "core/context.h"
#include "core/error.h"

#include <math.h>
#include <stdlib.h>

/* It bounds the events that exist. Reading a batch empties the stream, so it should be rare. */
#define BATCH 1024

typedef struct gpi_timeline {
    gpi_link link;
    gpa_context *context;
    int track;

    pthread_mutex_t lock; /* Guards what follows. */
    gpi_activity *first, **last;
    int count;
    /* An event, or NULL, and its time on the host's clock. It moves along with the activities,
     * because CUDA gives the time between two events in single precision. */
    void *origin;
    double origin_time;
} timeline;

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static gpi_link timelines = {&timelines, &timelines};
static atomic_int tracks;

static void after_fork_in_child(void)
{
    pthread_mutex_init(&list_lock, NULL);
    gpi_list_init(&timelines);
}

static void watch_for_fork(void)
{
    pthread_atfork(NULL, NULL, after_fork_in_child);
}

static timeline *timeline_of(gpa_context *context, bool create)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    timeline *found = NULL;

    pthread_once(&once, watch_for_fork);
    pthread_mutex_lock(&list_lock);
    GPI_LIST_EACH (link, &timelines)
        if (GPI_CONTAINER(link, timeline, link)->context == context)
            found = GPI_CONTAINER(link, timeline, link);
    if (!found && create && (found = malloc(sizeof *found))) {
        *found = (timeline){.context = context, .track = ++tracks, .last = &found->first};
        pthread_mutex_init(&found->lock, NULL);
        gpi_list_push(&timelines, &found->link);
    }
    pthread_mutex_unlock(&list_lock);
    return found;
}

/* NULL if it fails. */
static void *mark(const gpa_context *context)
{
    void *event = NULL;
    gpi_saved_error saved;

    gpi_error_save(&saved);
    gpi_interop_of(context)->record(gpi_endpoint_of(context), true, &event);
    gpi_error_restore(&saved);
    return event;
}

static void forget(const gpa_context *context, void *event)
{
    if (event)
        gpi_interop_of(context)->forget(gpi_endpoint_of(context), event);
}

static void discard(gpi_activity *activity)
{
    forget(activity->context, activity->start);
    forget(activity->context, activity->end);
    free(activity);
}

static void deliver(timeline *t, gpi_activity *activity)
{
    const gpi_interop *interop = gpi_interop_of(t->context);
    gpi_endpoint at = gpi_endpoint_of(t->context);
    void *previous = t->origin;
    double later, seconds;

    if (!previous || interop->elapsed(at, previous, activity->start, &later) ||
        interop->elapsed(at, activity->start, activity->end, &seconds)) {
        gpi_record_loss();
        return;
    }
    t->origin = activity->start;
    t->origin_time += later;
    activity->start = previous;
    activity->call.track = t->track;
    activity->call.start = t->origin_time;
    activity->call.seconds = fmax(seconds, 0);
    gpi_record_call(&activity->call);
}

/* It needs the timeline's lock. */
static void read_batch(timeline *t)
{
    gpi_saved_error saved;

    if (!t->first)
        return;
    gpi_error_save(&saved);
    gpi_interop_of(t->context)->drain(gpi_endpoint_of(t->context));
    while (t->first) {
        gpi_activity *activity = t->first;
        t->first = activity->next;
        deliver(t, activity);
        discard(activity);
    }
    t->last = &t->first;
    t->count = 0;
    gpi_error_restore(&saved);
}

/* It needs the timeline's lock. Only once the stream is empty do the two clocks tell one moment. */
static void set_origin(timeline *t)
{
    t->origin = mark(t->context);
    gpi_interop_of(t->context)->drain(gpi_endpoint_of(t->context));
    t->origin_time = gpi_profile_clock();
}

void gpi_timeline_begin(gpi_activity *activity)
{
    if (activity->call.kind == GPA_ACTIVITY_COMPILE) {
        activity->call.start = gpi_profile_clock();
        return;
    }
    timeline *t = activity->timeline = timeline_of(activity->context, true);
    if (!t)
        return;
    pthread_mutex_lock(&t->lock);
    if (t->count >= BATCH)
        read_batch(t);
    if (!t->origin)
        set_origin(t);
    pthread_mutex_unlock(&t->lock);
    activity->start = mark(activity->context);
}

static void end_on_host(gpi_profiled *call)
{
    static _Thread_local int track;

    if (!track)
        track = ++tracks;
    call->track = track;
    call->seconds = gpi_profile_clock() - call->start;
    gpi_record_call(call);
}

void gpi_timeline_end(gpi_activity *activity, bool succeeded)
{
    timeline *t = activity->timeline;

    if (succeeded && activity->start && (activity->end = mark(activity->context))) {
        pthread_mutex_lock(&t->lock);
        *t->last = activity;
        t->last = &activity->next;
        t->count++;
        pthread_mutex_unlock(&t->lock);
        return;
    }
    if (succeeded && activity->call.kind == GPA_ACTIVITY_COMPILE)
        end_on_host(&activity->call);
    else if (succeeded)
        gpi_record_loss();
    discard(activity);
}

gpa_status gpi_timeline_flush(gpa_context *context)
{
    timeline *t = timeline_of(context, false);

    if (t) {
        pthread_mutex_lock(&t->lock);
        read_batch(t);
        pthread_mutex_unlock(&t->lock);
    }
    return GPA_OK;
}

void gpi_timeline_close(gpa_context *context)
{
    timeline *t = timeline_of(context, false);

    if (!t)
        return;
    pthread_mutex_lock(&list_lock);
    gpi_list_remove(&t->link);
    pthread_mutex_unlock(&list_lock);
    read_batch(t);
    forget(context, t->origin);
    pthread_mutex_destroy(&t->lock);
    free(t);
}
