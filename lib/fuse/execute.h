/* Running a finished plan, and recording its results in the graph. */
#ifndef GPI_FUSE_EXECUTE_H
#define GPI_FUSE_EXECUTE_H

#include "fuse/planner.h"

/* If the plan's kernel is not loaded yet, or its checks have no room, this mends that without the
 * lock and runs nothing, since the graph may have changed meanwhile: the caller finds its roots
 * still pending, and plans again. Unless `missing` is NULL, a kernel is not loaded, and that is set
 * instead. */
gpa_status gpi_execute(gpi_planner *planner, bool *missing);

#endif
