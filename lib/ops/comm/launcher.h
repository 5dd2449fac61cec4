/* What `mpirun` and its like tell the processes that they start. */
#ifndef GPI_OPS_COMM_LAUNCHER_H
#define GPI_OPS_COMM_LAUNCHER_H

#include <stdbool.h>

bool gpi_is_launched(void);

/* How many were started; 0 if the launcher does not say. */
int gpi_launched_count(void);

#endif
