/* Running a small lone operation on the host without a plan, which would take longer than its one
 * loop. */
#ifndef GPI_FUSE_DIRECT_H
#define GPI_FUSE_DIRECT_H

#include "fuse/value.h"

/* If a pinned, pending value is of that kind: computes it, sets `*status`, and returns true. It
 * needs the context's lock. */
bool gpi_run_directly(gpa_context *context, gpi_value *value, gpa_status *status);

#endif
