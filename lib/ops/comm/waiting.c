#include "config.h"

#include "ops/comm/waiting.h"

#include <sched.h>
#include <time.h>

/* Seconds for which a wait only yields. A sleep takes about 100 us however short it is asked to be,
 * which would slow down peers that are in step, and a transfer that is under way. */
static const double eager_for[] = {
    [GPI_FOR_ARRIVAL] = 0.002, [GPI_FOR_DATA] = 1, [GPI_FOR_STREAM] = 0.002};

#define NAP_NANOSECONDS 50000

/* A peer may have done its part before it went, so work gets this many seconds more to finish. */
#define GRACE 3

double gpi_comm_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static gpa_status check_peers(gpi_waiting *waiting, double now)
{
    const gpi_line *control = &waiting->comm->control;
    gpi_saved_error saved;

    gpi_error_save(&saved);
    if (!control->channel || control->transport->health(control->channel) == GPA_OK)
        waiting->lost_since = 0;
    else if (waiting->lost_since == 0)
        waiting->lost_since = now;
    else if (now - waiting->lost_since > GRACE)
        return gpa_error_status();
    gpi_error_restore(&saved);
    return GPA_OK;
}

gpa_status gpi_waiting_check(gpi_waiting *waiting)
{
    double now = gpi_comm_now(), limit = waiting->comm->timeout;

    waiting->timed_out = now - waiting->start > limit;
    if (waiting->timed_out)
        return gpi_fail(GPA_ERROR_PEER, "the other ranks did not all take part within %g s", limit);
    return waiting->kind == GPI_FOR_STREAM ? check_peers(waiting, now) : GPA_OK;
}

static gpa_status wait_a_little(gpi_patience *patience)
{
    gpi_waiting *waiting = GPI_CONTAINER(patience, gpi_waiting, patience);

    if (waiting->comm->broken)
        return gpi_fail(GPA_ERROR_PEER, "the communicator is broken: %s", waiting->comm->reason);
    if (gpi_comm_now() - waiting->start < eager_for[waiting->kind]) {
        sched_yield();
        return GPA_OK;
    }
    nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    return gpi_waiting_check(waiting);
}

gpi_waiting gpi_waiting_for(gpa_comm *comm, gpi_wait_kind kind)
{
    return (gpi_waiting){
        .patience = {wait_a_little}, .comm = comm, .kind = kind, .start = gpi_comm_now()};
}

static gpa_status name_the_absent(const gpa_comm *comm, int count, const gpi_message *messages)
{
    int first = -1, last = -1, absent = 0;

    for (int i = 0; i < count; i++) {
        if (messages[i].done || messages[i].peer == last)
            continue;
        last = messages[i].peer;
        first = absent++ ? first : last;
    }
    if (absent > 1)
        return gpi_fail(GPA_ERROR_PEER, "rank %d and %d more did not answer within %g s", first,
                        absent - 1, comm->timeout);
    return gpi_fail(GPA_ERROR_PEER, "rank %d did not answer within %g s", first, comm->timeout);
}

gpa_status gpi_comm_exchange(gpa_comm *comm, const gpi_line *line, gpi_wait_kind kind, int count,
                             gpi_message *messages)
{
    gpi_waiting waiting = gpi_waiting_for(comm, kind);

    if (count == 0)
        return GPA_OK;
    gpa_status status =
        line->transport->exchange(line->channel, count, messages, &waiting.patience);
    if (status != GPA_OK && waiting.timed_out && kind != GPI_FOR_STREAM)
        return name_the_absent(comm, count, messages);
    return status;
}
