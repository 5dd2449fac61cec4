/* A rank's side. */
#include "config.h"

#include "ops/comm/rendezvous.h"

#include "ops/comm/sockets.h"
#include "ops/comm/waiting.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A rank greets as soon as it has connected. What stays silent for this many seconds is not one. */
#define GREETING_TIMEOUT 5

typedef struct brief_wait {
    gpi_patience patience;
    double end;
} brief_wait;

static gpa_status wait_briefly(gpi_patience *patience)
{
    return gpi_comm_now() < GPI_CONTAINER(patience, brief_wait, patience)->end ? GPA_OK
                                                                               : GPA_ERROR_PEER;
}

int gpi_accept_greeting(int listener, const gpi_ticket *ticket, gpi_patience *patience,
                        gpi_greeting *greeting)
{
    for (int fd; (fd = gpi_net_accept(listener, patience)) >= 0; close(fd)) {
        brief_wait brief = {{wait_briefly}, gpi_comm_now() + GREETING_TIMEOUT};
        if (gpi_net_receive(fd, greeting, sizeof *greeting, &brief.patience) == GPA_OK &&
            memcmp(greeting->ticket.secret, ticket->secret, sizeof ticket->secret) == 0 &&
            greeting->rank >= 0 && greeting->rank < greeting->size)
            return fd;
    }
    return -1;
}

/* Listens on the interface by which the broker was reached, and learns where the others do. */
static gpa_status consult(int broker, gpi_greeting *own, int *listener, gpi_address *addresses,
                          gpi_patience *patience)
{
    gpi_verdict verdict;

    getsockname(broker, &own->address.any, &(socklen_t){sizeof own->address});
    *listener = gpi_net_listen(&own->address);
    if (*listener < 0 || gpi_net_send(broker, own, sizeof *own, patience) ||
        gpi_net_receive(broker, &verdict, sizeof verdict, patience))
        return gpa_error_status();
    if (*verdict.problem)
        return gpi_fail(GPA_ERROR_PEER, "%.*s", (int)sizeof verdict.problem, verdict.problem);
    return gpi_net_receive(broker, addresses, (size_t)own->size * sizeof *addresses, patience);
}

static gpa_status connect_all(gpi_channel *channel, const gpi_greeting *own, int listener,
                              const gpi_address *addresses, gpi_patience *patience)
{
    gpi_greeting other;

    for (int peer = 0; peer < own->rank; peer++) {
        int fd = channel->sockets[peer] = gpi_net_connect(&addresses[peer], patience);
        if (fd < 0 || gpi_net_send(fd, own, sizeof *own, patience))
            return gpi_fail(gpa_error_status(), "rank %d: %s", peer, gpa_error_message());
    }
    for (int awaited = own->size - 1 - own->rank; awaited > 0;) {
        int fd = gpi_accept_greeting(listener, &own->ticket, patience, &other);
        if (fd < 0)
            return gpa_error_status();
        if (other.size != own->size || other.rank <= own->rank ||
            channel->sockets[other.rank] >= 0) {
            close(fd);
            continue;
        }
        channel->sockets[other.rank] = fd;
        awaited--;
    }
    return GPA_OK;
}

static gpa_status meet(gpi_channel *channel, gpi_greeting *own, gpi_patience *patience)
{
    int listener = -1, broker = gpi_net_connect(&own->ticket.broker, patience);

    if (broker < 0)
        return gpi_fail(gpa_error_status(),
                        "%s; an id serves one group, and the process that made it must be running",
                        gpa_error_message());
    gpi_address *addresses = malloc((size_t)own->size * sizeof *addresses);
    gpa_status status =
        addresses ? consult(broker, own, &listener, addresses, patience) : gpi_fail_host_memory();
    close(broker);
    if (status == GPA_OK)
        status = connect_all(channel, own, listener, addresses, patience);
    if (listener >= 0)
        close(listener);
    free(addresses);
    return status;
}

gpa_status gpi_rendezvous(const gpa_comm_id *id, gpi_patience *patience, gpi_membership *membership)
{
    gpi_greeting own = {.rank = membership->rank, .size = membership->size};

    memcpy(&own.ticket, id, sizeof own.ticket);
    if (own.ticket.magic != GPI_TICKET_MAGIC)
        return gpi_fail(GPA_ERROR_VALUE, "the id is not from gpa_comm_id_new() of this version");
    gpi_channel *channel = gpi_sockets_new(own.size);
    if (!channel)
        return gpa_error_status();
    gpa_status status = meet(channel, &own, patience);
    if (status == GPA_OK)
        membership->channel = channel;
    else
        gpi_sockets.close(channel, patience);
    return status;
}
