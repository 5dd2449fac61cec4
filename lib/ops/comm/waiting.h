/* How long, and how eagerly, a rank waits for its peers. */
#ifndef GPI_OPS_COMM_WAITING_H
#define GPI_OPS_COMM_WAITING_H

#include "ops/comm/comm.h"

typedef enum gpi_wait_kind {
    GPI_FOR_ARRIVAL, /* Peers may be busy with something else for long. */
    GPI_FOR_DATA,    /* They are all there, and the transport advances only while it is called. */
    GPI_FOR_STREAM   /* As for data, on a line that cannot see for itself that a peer is gone. */
} gpi_wait_kind;

typedef struct gpi_waiting {
    gpi_patience patience;
    gpa_comm *comm;
    gpi_wait_kind kind;
    double start;
    double lost_since; /* When the control line first showed a peer gone; 0 if it does not. */
    bool timed_out;
} gpi_waiting;

/* A wait that starts now. */
gpi_waiting gpi_waiting_for(gpa_comm *comm, gpi_wait_kind kind);

/* Fails if it is time to give up. It does not pause. */
gpa_status gpi_waiting_check(gpi_waiting *waiting);

/* Seconds on a clock that never steps. */
double gpi_comm_now(void);

/* A transport's `exchange`, whose error after a timeout names the ranks that were awaited. */
gpa_status gpi_comm_exchange(gpa_comm *comm, const gpi_line *line, gpi_wait_kind kind, int count,
                             gpi_message *messages);

#endif
