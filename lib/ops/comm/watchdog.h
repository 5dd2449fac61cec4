/* Ends NCCL's work if it cannot finish, since its kernels would wait for a lost peer for ever, and
 * so would every later wait for the stream. */
#ifndef GPI_OPS_COMM_WATCHDOG_H
#define GPI_OPS_COMM_WATCHDOG_H

#include "ops/comm/comm.h"

gpa_status gpi_watchdog_start(gpa_comm *comm);

/* The rest also serve a communicator that has no watchdog. */

/* Comes before each call that puts work on the stream, and again after it. */
gpa_status gpi_watchdog_mark(gpa_comm *comm);

/* Breaks the communicator, and cancels its work. If any was unfinished, waits for the context fail
 * from then on. */
void gpi_watchdog_cancel(gpa_comm *comm, const char *reason);

/* Waits until the work has finished or has been cancelled. */
void gpi_watchdog_stop(gpa_comm *comm);

#endif
