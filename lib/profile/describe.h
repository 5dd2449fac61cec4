/* The names and bytes of activities. Each `begin` gives NULL if nobody watches. */
#ifndef GPI_PROFILE_DESCRIBE_H
#define GPI_PROFILE_DESCRIBE_H

#include "profile/activity.h"

struct gpi_plan;

/* For a plan whose stores have their memory. */
gpi_activity *gpi_activity_begin_plan(gpa_context *context, const struct gpi_plan *plan);

/* Notes the arrays that this thread's next work is on, until they are returned: a count of 0. */
void gpi_activity_note_loans(int count, gpa_array *const *arrays);
bool gpi_activity_has_loans(void);

/* For work on those arrays. A vendor call on none only answers a question, and gives NULL. */
gpi_activity *gpi_activity_begin_on_loans(gpa_context *context, gpa_activity kind,
                                          const char *name);

#endif
