/* Collectives out of messages. In a reduction each rank combines one share of the elements, so that
 * it moves no more bytes than a ring does, and every rank ends with the same bits. */
#include "config.h"

#include "core/arith.h"
#include "ops/comm/move.h"

#include <stdlib.h>

static gpa_array *(*const reducers[GPI_COMM_OP_COUNT])(gpa_array *, int, const int *, unsigned) = {
    [GPA_COMM_SUM] = gpa_sum,
    [GPA_COMM_PROD] = gpa_prod,
    [GPA_COMM_MAX] = gpa_max,
    [GPA_COMM_MIN] = gpa_min,
};

static gpi_span share_of(const gpa_comm *comm, int64_t total, int rank)
{
    int64_t each = total / comm->size, extra = total % comm->size;
    return (gpi_span){each * rank + gpi_min(rank, extra), each + (rank < extra)};
}

static gpa_status broadcast(gpa_comm *comm, const gpi_cargo *cargo, int root, gpi_route *routes)
{
    int64_t count = cargo->to->size;

    for (int peer = 0; peer < comm->size; peer++)
        routes[peer] =
            (gpi_route){peer, {0, cargo->from ? count : 0}, {0, peer == root ? count : 0}};
    return gpi_move_along(comm, cargo, comm->size, routes);
}

/* Brings each rank's share to `root`, or to all if that is -1. */
static gpa_status gather(gpa_comm *comm, const gpi_cargo *cargo, int root, gpi_route *routes)
{
    for (int peer = 0; peer < comm->size; peer++)
        routes[peer] = (gpi_route){peer,
                                   {0, root < 0 || peer == root ? cargo->from->size : 0},
                                   share_of(comm, cargo->to ? cargo->to->size : 0, peer)};
    return gpi_move_along(comm, cargo, comm->size, routes);
}

/* This rank's share of the result, as a vector. */
static gpa_array *reduce_share(gpa_comm *comm, gpa_array *x, gpa_comm_op op, gpi_route *routes)
{
    int64_t length = share_of(comm, x->size, comm->rank).count;
    gpa_auto gpa_array *rows = gpa_empty(comm->dock, x->dtype, GPA_SHAPE(comm->size, length));

    for (int peer = 0; peer < comm->size; peer++)
        routes[peer] = (gpi_route){peer, share_of(comm, x->size, peer), {peer * length, length}};
    if (!rows || gpi_move_along(comm, &(gpi_cargo){x, rows}, comm->size, routes) != GPA_OK)
        return NULL;
    gpi_composite_begin();
    gpa_array *wide = reducers[op](rows, GPA_AXES(0), 0);
    gpa_array *share = gpa_astype(wide, x->dtype);
    gpa_release(wide);
    return gpi_composite_result(share);
}

static gpa_status reduce(gpa_comm *comm, const gpi_cargo *cargo, const gpi_collective *job,
                         gpi_route *routes)
{
    gpa_auto gpa_array *share = reduce_share(comm, cargo->from, job->op, routes);
    gpi_cargo onward = {share, cargo->to};

    if (!share)
        return gpa_error_status();
    if (job->pattern != GPI_REDUCE_SCATTER)
        return gather(comm, &onward, job->pattern == GPI_REDUCE_TO_ROOT ? job->root : -1, routes);
    return gpi_move_along(comm, &onward, 1,
                          &(gpi_route){comm->rank, {0, share->size}, {0, share->size}});
}

gpa_status gpi_compose_collective(gpa_comm *comm, const gpi_cargo *cargo, const gpi_collective *job)
{
    gpi_route *routes = malloc((size_t)comm->size * sizeof *routes);

    if (!routes)
        return gpi_fail_host_memory();
    gpa_status status = job->pattern == GPI_BROADCAST    ? broadcast(comm, cargo, job->root, routes)
                        : job->pattern == GPI_ALL_GATHER ? gather(comm, cargo, -1, routes)
                                                         : reduce(comm, cargo, job, routes);
    free(routes);
    return status;
}
