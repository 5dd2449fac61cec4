/* Telling profiles, and NVIDIA's tools, of each piece of work. None of this changes the thread's
 * error, and it may be called with the context's locks or without. */
#ifndef GPI_PROFILE_ACTIVITY_H
#define GPI_PROFILE_ACTIVITY_H

#include <gpuarray/profile.h>
#include <stdatomic.h>

typedef struct gpi_activity gpi_activity;

/* The profiles that run, and the tools that are attached. */
extern atomic_int gpi_watchers __attribute__((visibility("hidden")));

/* All that unwatched work pays. */
static inline bool gpi_watched(void)
{
    return __builtin_expect(atomic_load_explicit(&gpi_watchers, memory_order_relaxed) > 0, 0);
}

/* These bracket, on one thread, the calls that put the work on the context's stream. `begin` gives
 * NULL if nobody watches, and `end` ignores that. Work that failed is not counted. */
gpi_activity *gpi_activity_begin(gpa_context *context, gpa_activity kind, const char *name,
                                 uint64_t bytes);
void gpi_activity_finish(gpi_activity *activity, bool succeeded);

/* Returns `status`. */
static inline gpa_status gpi_activity_end(gpi_activity *activity, gpa_status status)
{
    if (activity)
        gpi_activity_finish(activity, status == GPA_OK);
    return status;
}

/* The status of `call`, which copies so many bytes. */
#define GPI_TRANSFER(context, name, bytes, call)                                                   \
    __extension__({                                                                                \
        gpi_activity *transfer_ = gpi_activity_begin(context, GPA_ACTIVITY_TRANSFER, name, bytes); \
        gpi_activity_end(transfer_, call);                                                         \
    })

/* For a context that has just been opened, and one that is being destroyed. */
void gpi_watch_context(const gpa_context *context);
void gpi_unwatch_context(gpa_context *context);

#endif
