/* What profiles hold, and the list of those that run. */
#ifndef GPI_PROFILE_RECORD_H
#define GPI_PROFILE_RECORD_H

#include "core/handle.h"
#include "core/list.h"

#include <gpuarray/profile.h>
#include <sys/types.h>

/* With this many rows, calls with new names share one row for each device and kind. */
#define GPI_PROFILE_ROWS 4096

/* One finished call. */
typedef struct gpi_profiled {
    const char *name;
    const char *device; /* It lives for ever. */
    gpa_activity kind;
    uint64_t bytes;
    uint64_t generation; /* gpi_record_generation() when it began. */
    int track;           /* Its line in a trace: one for each context and compiling thread. */
    double start, seconds;
} gpi_profiled;

typedef struct gpi_profile_entry {
    gpa_profile_row row;
    struct gpi_profile_entry *next; /* In its bucket. */
    char name[];
} gpi_profile_entry;

typedef struct gpi_trace_event {
    const gpa_profile_row *row;
    uint64_t bytes;
    double start; /* Since the profile's. */
    float seconds;
    int track;
} gpi_trace_event;

struct gpa_profile {
    gpi_handle handle;
    gpi_link link; /* Among those that run. */
    pid_t process;
    uint64_t generation;
    double start;
    atomic_bool stopped; /* From then on nothing changes. */
    int64_t lost;        /* Calls that could not be timed or stored. */

    int64_t nrows, row_room;
    gpi_profile_entry **rows;
    gpi_profile_entry *buckets[GPI_PROFILE_ROWS];

    int64_t nevents, event_room, trace_limit;
    gpi_trace_event *events;
};

/* Seconds on the host's monotonic clock. */
double gpi_profile_clock(void);

/* A running profile, or NULL with the error recorded. */
gpa_profile *gpi_record_start(int64_t trace_limit);

/* Ends it, if it runs, and sorts its rows. */
void gpi_record_stop(gpa_profile *profile);

/* The number of the profile that started last, or 0 if none runs. */
uint64_t gpi_record_generation(void);

/* Each tells the running profiles: of a call, or that one is missing. */
void gpi_record_call(const gpi_profiled *call);
void gpi_record_loss(void);

/* Fails unless the profile can be read. */
gpa_status gpi_record_check_stopped(const char *operation, const gpa_profile *profile);

#endif
