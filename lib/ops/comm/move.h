/* Moving cargo over the data line, once the ranks have agreed. */
#ifndef GPI_OPS_COMM_MOVE_H
#define GPI_OPS_COMM_MOVE_H

#include "ops/comm/cargo.h"

/* A run of an array's elements in C order. It may be empty. */
typedef struct gpi_span {
    int64_t first, count;
} gpi_span;

/* What goes to one rank, which may be this one, and what comes from it. */
typedef struct gpi_route {
    int peer;
    gpi_span sent, received;
} gpi_route;

/* Moves along all the routes at once. What is received fills `to`. */
gpa_status gpi_move_along(gpa_comm *comm, const gpi_cargo *cargo, int count,
                          const gpi_route *routes);

/* A collective, for which the job has all but its addresses. It is the transport's own if that
 * gives the right result. */
gpa_status gpi_move_collectively(gpa_comm *comm, const gpi_cargo *cargo, gpi_collective job);

/* The same out of messages and local reductions, for any dtype and transport. */
gpa_status gpi_compose_collective(gpa_comm *comm, const gpi_cargo *cargo,
                                  const gpi_collective *job);

#endif
