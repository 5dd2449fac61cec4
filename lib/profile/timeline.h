/* Timing activities with a pair of events each, which are read in batches. None of this changes
 * the thread's error. */
#ifndef GPI_PROFILE_TIMELINE_H
#define GPI_PROFILE_TIMELINE_H

#include "profile/activity.h"
#include "profile/record.h"

struct gpi_activity {
    gpi_activity *next;
    gpa_context *context;
    struct gpi_timeline *timeline;
    void *start, *end; /* The back end's events. */
    gpi_profiled call;
    char name[];
};

/* `end` takes the activity, which is from malloc. */
void gpi_timeline_begin(gpi_activity *activity);
void gpi_timeline_end(gpi_activity *activity, bool succeeded);

/* Waits for the context's activities, and hands them to the profiles. It always gives GPA_OK. */
gpa_status gpi_timeline_flush(gpa_context *context);

/* The same for a context that is being destroyed. */
void gpi_timeline_close(gpa_context *context);

#endif
