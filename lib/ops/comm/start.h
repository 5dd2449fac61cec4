/* Checking a transport's module. */
#ifndef GPI_OPS_COMM_START_H
#define GPI_OPS_COMM_START_H

#include "ops/comm/comm.h"

/* A group of this rank alone whose collectives still go through the module for the context's
 * device. For MPI that starts it. */
gpa_comm *gpi_comm_through_module(const char *operation, gpa_context *context);

#endif
