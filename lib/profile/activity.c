#include "config.h"

#include "profile/activity.h"

#include "core/context.h"
#include "profile/environment.h"
#include "profile/timeline.h"

#include <stdlib.h>
#include <string.h>

/* It bounds a profile's memory. The longest expression's operations fit, but for the longest names.
 */
#define LONGEST_NAME 1000

atomic_int gpi_watchers;

static bool has_tool(const gpa_context *context)
{
    return gpi_interop_of(context)->has_tool && gpi_interop_of(context)->has_tool();
}

gpi_activity *gpi_activity_begin(gpa_context *context, gpa_activity kind, const char *name,
                                 uint64_t bytes)
{
    if (!gpi_watched())
        return NULL;
    size_t length = strnlen(name, LONGEST_NAME);
    gpi_activity *activity = calloc(1, sizeof *activity + length + 1);
    if (!activity) {
        gpi_record_loss();
        return NULL;
    }
    activity->context = context;
    activity->call = (gpi_profiled){.name = memcpy(activity->name, name, length),
                                    .device = context->device->info.name,
                                    .kind = kind,
                                    .bytes = bytes,
                                    .generation = gpi_record_generation()};
    if (has_tool(context))
        gpi_interop_of(context)->push_range(kind == GPA_ACTIVITY_COMPILE ? "compiling" : name);
    if (activity->call.generation)
        gpi_timeline_begin(activity);
    return activity;
}

void gpi_activity_finish(gpi_activity *activity, bool succeeded)
{
    const gpa_context *context = activity->context;

    if (activity->call.generation)
        gpi_timeline_end(activity, succeeded);
    else
        free(activity);
    if (has_tool(context))
        gpi_interop_of(context)->pop_range();
}

void gpi_watch_context(const gpa_context *context)
{
    static atomic_bool counted;

    if (has_tool(context) && !atomic_exchange(&counted, true))
        gpi_watchers++;
    gpi_profile_from_environment(context);
}

void gpi_unwatch_context(gpa_context *context)
{
    gpi_timeline_close(context);
}
