#include "config.h"

#include "ops/comm/move.h"

#include "array/borrow.h"
#include "array/transfer.h"
#include "ops/comm/waiting.h"
#include "ops/comm/watchdog.h"

#include <stdlib.h>

/* A cargo's memory, lent to the data line. */
typedef struct lease {
    int count;
    gpa_array *arrays[2];
    gpi_loan loans[2];
    char *from, *to;
} lease;

static gpi_wait_kind wait_kind(const gpa_comm *comm)
{
    return comm->watchdog ? GPI_FOR_STREAM : GPI_FOR_DATA;
}

static char *address_of(const gpa_array *x, const gpi_loan *loan)
{
    return x && loan->memory ? (char *)loan->memory + gpi_byte_offset(x) : NULL;
}

static gpa_status begin(gpa_comm *comm, const gpi_cargo *cargo, lease *l)
{
    *l = (lease){0};
    if (cargo->from)
        l->arrays[l->count++] = cargo->from;
    if (cargo->to)
        l->arrays[l->count++] = cargo->to;
    gpa_status status = gpi_borrow(l->count, l->arrays, cargo->from != NULL, l->loans);
    if (status != GPA_OK)
        return status;
    l->from = address_of(cargo->from, &l->loans[0]);
    l->to = address_of(cargo->to, &l->loans[cargo->from != NULL]);
    status = gpi_watchdog_mark(comm);
    if (status != GPA_OK)
        gpi_return(l->count, l->loans);
    return status;
}

static gpa_status end(gpa_comm *comm, const gpi_cargo *cargo, lease *l, gpa_status status)
{
    if (status == GPA_OK)
        status = gpi_watchdog_mark(comm);
    if (status != GPA_OK && comm->watchdog)
        gpi_watchdog_cancel(comm, gpa_error_message());
    if (status != GPA_OK && comm->data.transport->strands_memory) {
        gpa_retain(comm->dock);
        return status;
    }
    if (status == GPA_OK && cargo->to && cargo->to->size == cargo->to->storage->size)
        gpi_storage_overwritten(l->count, l->loans);
    gpi_return(l->count, l->loans);
    return status;
}

static gpa_array *view_of(gpa_array *x, gpi_span span)
{
    return gpi_array_view(
        x, &(gpi_geometry){1, x->offset + span.first, .shape = {span.count}, .strides = {1}});
}

static gpa_status keep_own(const gpi_cargo *cargo, const gpi_route *route)
{
    if (route->sent.count == 0)
        return GPA_OK;
    gpa_auto gpa_array *from = view_of(cargo->from, route->sent);
    gpa_auto gpa_array *to = view_of(cargo->to, route->received);
    if (from && to && from->storage == to->storage && from->offset == to->offset)
        return GPA_OK;
    return gpa_assign(to, from);
}

static gpi_message message_of(int peer, bool sending, char *base, const gpa_array *x, gpi_span span)
{
    int size = gpi_itemsize(x->dtype);
    return (gpi_message){peer, sending, base + span.first * size, (size_t)(span.count * size),
                         false};
}

static gpa_status send_and_receive(gpa_comm *comm, const gpi_cargo *cargo, int count,
                                   const gpi_route *routes, gpi_message *messages)
{
    int used = 0;
    lease l;

    gpa_status status = begin(comm, cargo, &l);
    if (status != GPA_OK)
        return status;
    for (const gpi_route *r = routes; r < routes + count; r++) {
        if (r->peer != comm->rank && r->sent.count > 0)
            messages[used++] = message_of(r->peer, true, l.from, cargo->from, r->sent);
        if (r->peer != comm->rank && r->received.count > 0)
            messages[used++] = message_of(r->peer, false, l.to, cargo->to, r->received);
    }
    return end(comm, cargo, &l,
               gpi_comm_exchange(comm, &comm->data, wait_kind(comm), used, messages));
}

gpa_status gpi_move_along(gpa_comm *comm, const gpi_cargo *cargo, int count,
                          const gpi_route *routes)
{
    gpa_status status = GPA_OK;
    bool travels = false;

    for (int i = 0; i < count && status == GPA_OK; i++) {
        if (routes[i].peer == comm->rank)
            status = keep_own(cargo, &routes[i]);
        else
            travels |= routes[i].sent.count > 0 || routes[i].received.count > 0;
    }
    if (status != GPA_OK || !travels)
        return status;

    gpi_message *messages = malloc(2 * (size_t)count * sizeof *messages);
    if (!messages)
        return gpi_fail_host_memory();
    status = send_and_receive(comm, cargo, count, routes, messages);
    free(messages);
    return status;
}

/* Puts the job in the terms that transports know. Returns whether this one can do it. */
static bool translate(const gpi_transport *transport, gpi_collective *job)
{
    bool reduces = job->pattern != GPI_BROADCAST && job->pattern != GPI_ALL_GATHER;
    gpa_dtype unit = !reduces                  ? GPA_UINT8
                     : job->op == GPA_COMM_SUM ? gpi_dtypes[job->dtype].part
                                               : job->dtype;

    job->count *= gpi_itemsize(job->dtype) / gpi_itemsize(unit);
    job->dtype = unit;
    return transport && transport->collect && job->count <= transport->max_count &&
           (!reduces || (transport->reduces[job->op] >> unit & 1));
}

gpa_status gpi_move_collectively(gpa_comm *comm, const gpi_cargo *cargo, gpi_collective job)
{
    gpi_collective native = job;
    lease l;

    if (job.count == 0)
        return GPA_OK;
    if (!translate(comm->data.transport, &native))
        return gpi_compose_collective(comm, cargo, &job);
    gpa_status status = begin(comm, cargo, &l);
    if (status != GPA_OK)
        return status;
    gpi_waiting waiting = gpi_waiting_for(comm, wait_kind(comm));
    native.from = l.from;
    native.to = l.to;
    return end(comm, cargo, &l,
               comm->data.transport->collect(comm->data.channel, &native, &waiting.patience));
}
