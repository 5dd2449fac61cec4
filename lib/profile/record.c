#include "config.h"

#include "profile/record.h"

#include "core/arith.h"
#include "core/error.h"
#include "core/hash.h"
#include "profile/activity.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Nothing else is locked, and no driver is called, while it is held. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static gpi_link running = {&running, &running};
static atomic_int nrunning;
static _Atomic uint64_t generation;

double gpi_profile_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* A child leaves its parent's running profiles alone: another thread may have been changing them.
 */
static void after_fork_in_child(void)
{
    pthread_mutex_init(&lock, NULL);
    gpi_list_init(&running);
    gpi_watchers -= atomic_exchange(&nrunning, 0);
}

static void watch_for_fork(void)
{
    pthread_atfork(NULL, NULL, after_fork_in_child);
}

static void destroy(void *handle)
{
    gpa_profile *profile = handle;

    if (!profile->stopped && profile->process != getpid())
        return;
    gpi_record_stop(profile);
    for (int64_t i = 0; i < profile->nrows; i++)
        free(profile->rows[i]);
    free(profile->rows);
    free(profile->events);
    free(profile);
}

gpa_profile *gpi_record_start(int64_t trace_limit)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    gpa_profile *profile = calloc(1, sizeof *profile);

    if (!profile) {
        gpi_fail_host_memory();
        return NULL;
    }
    gpi_handle_init(&profile->handle, destroy);
    profile->process = getpid();
    profile->start = gpi_profile_clock();
    profile->trace_limit = trace_limit;

    pthread_once(&once, watch_for_fork);
    pthread_mutex_lock(&lock);
    profile->generation = ++generation;
    gpi_list_push(&running, &profile->link);
    nrunning++;
    gpi_watchers++;
    pthread_mutex_unlock(&lock);
    return profile;
}

static int slowest_first(const void *a, const void *b)
{
    double first = (*(gpi_profile_entry *const *)a)->row.seconds,
           second = (*(gpi_profile_entry *const *)b)->row.seconds;
    return (first < second) - (first > second);
}

void gpi_record_stop(gpa_profile *profile)
{
    pthread_mutex_lock(&lock);
    if (!profile->stopped) {
        gpi_list_remove(&profile->link);
        nrunning--;
        gpi_watchers--;
        if (profile->nrows > 1)
            qsort(profile->rows, (size_t)profile->nrows, sizeof(gpi_profile_entry *),
                  slowest_first);
        profile->stopped = true;
    }
    pthread_mutex_unlock(&lock);
}

uint64_t gpi_record_generation(void)
{
    return nrunning > 0 ? generation : 0;
}

/* The list with room for one more than `count`, and for no more than `most`; or NULL. */
static void *with_room(void *list, size_t size, int64_t count, int64_t *room, int64_t most)
{
    if (count < *room)
        return list;
    int64_t larger = gpi_min(2 * count + 64, most);
    void *grown = reallocarray(list, (size_t)larger, size);
    if (grown)
        *room = larger;
    return grown;
}

static gpi_profile_entry **place_of(gpa_profile *profile, const gpi_profiled *call,
                                    const char *name)
{
    gpi_profile_entry **e = &profile->buckets[gpi_hash(0, name, strlen(name)) % GPI_PROFILE_ROWS];

    while (*e && ((*e)->row.device != call->device || (*e)->row.kind != call->kind ||
                  strcmp((*e)->name, name) != 0))
        e = &(*e)->next;
    return e;
}

static gpa_profile_row *row_for(gpa_profile *profile, const gpi_profiled *call)
{
    const char *name = call->name;
    gpi_profile_entry **place = place_of(profile, call, name);

    if (!*place && profile->nrows >= GPI_PROFILE_ROWS)
        place = place_of(profile, call, name = "(others)");
    if (*place)
        return &(*place)->row;

    gpi_profile_entry **rows = with_room(profile->rows, sizeof(gpi_profile_entry *), profile->nrows,
                                         &profile->row_room, INT64_MAX);
    if (!rows)
        return NULL;
    profile->rows = rows;
    size_t size = strlen(name) + 1;
    gpi_profile_entry *entry = calloc(1, sizeof *entry + size);
    if (!entry)
        return NULL;
    entry->row = (gpa_profile_row){.name = memcpy(entry->name, name, size),
                                   .device = call->device,
                                   .kind = call->kind,
                                   .shortest = INFINITY};
    *place = rows[profile->nrows++] = entry;
    return &entry->row;
}

static void add(gpa_profile *profile, const gpi_profiled *call)
{
    gpa_profile_row *row = row_for(profile, call);

    if (!row) {
        profile->lost++;
        return;
    }
    row->calls++;
    row->bytes += call->bytes;
    row->seconds += call->seconds;
    row->shortest = fmin(row->shortest, call->seconds);
    row->longest = fmax(row->longest, call->seconds);
    if (profile->nevents == profile->trace_limit)
        return;

    gpi_trace_event *events = with_room(profile->events, sizeof *events, profile->nevents,
                                        &profile->event_room, profile->trace_limit);
    if (!events)
        return;
    profile->events = events;
    events[profile->nevents++] = (gpi_trace_event){row, call->bytes, call->start - profile->start,
                                                   (float)call->seconds, call->track};
}

void gpi_record_call(const gpi_profiled *call)
{
    pthread_mutex_lock(&lock);
    GPI_LIST_EACH (link, &running) {
        gpa_profile *profile = GPI_CONTAINER(link, gpa_profile, link);
        if (call->generation >= profile->generation)
            add(profile, call);
    }
    pthread_mutex_unlock(&lock);
}

void gpi_record_loss(void)
{
    pthread_mutex_lock(&lock);
    GPI_LIST_EACH (link, &running)
        GPI_CONTAINER(link, gpa_profile, link)->lost++;
    pthread_mutex_unlock(&lock);
}

gpa_status gpi_record_check_stopped(const char *operation, const gpa_profile *profile)
{
    if (!profile)
        return gpi_fail_null_handle(operation);
    return profile->stopped
               ? GPA_OK
               : gpi_fail(GPA_ERROR_VALUE, "%s: the profile still runs; stop it first", operation);
}
