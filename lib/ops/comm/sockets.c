#include "config.h"

#include "ops/comm/sockets.h"

#include "core/error.h"
#include "ops/comm/net.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* A rank that leaves in good order says this last. One that dies or fails cannot. */
static const char farewell[1];

gpi_channel *gpi_sockets_new(int size)
{
    gpi_channel *channel = malloc(sizeof *channel + (size_t)size * sizeof *channel->sockets);

    if (!channel) {
        gpi_fail_host_memory();
        return NULL;
    }
    atomic_init(&channel->abandoned, false);
    channel->size = size;
    for (int peer = 0; peer < size; peer++)
        channel->sockets[peer] = -1;
    return channel;
}

static gpa_status fail_gone(int peer)
{
    return gpi_fail(GPA_ERROR_PEER,
                    "rank %d has left: it ended, failed or released the communicator", peer);
}

static gpa_status exchange(gpi_channel *channel, int count, gpi_message *messages,
                           gpi_patience *patience)
{
    struct pollfd *watched = malloc((size_t)count * sizeof *watched);
    gpa_status status = watched ? GPA_OK : gpi_fail_host_memory();

    while (status == GPA_OK) {
        int nwatched = 0, gone = -1;
        for (gpi_message *m = messages; m < messages + count; m++) {
            int socket = channel->sockets[m->peer];
            if (!m->done && !gpi_net_advance(socket, m) && gone < 0)
                gone = m->peer;
            if (!m->done)
                watched[nwatched++] = (struct pollfd){socket, m->sending ? POLLOUT : POLLIN, 0};
        }
        if (nwatched == 0)
            break;
        if (gone < 0)
            status = gpi_net_wait(nwatched, watched, patience);
        else /* The cause may be on this side, and then the patience knows it. */
            status =
                channel->abandoned && patience->wait(patience) ? GPA_ERROR_PEER : fail_gone(gone);
    }
    free(watched);
    return status;
}

static gpa_status health(gpi_channel *channel)
{
    for (int peer = 0; peer < channel->size && !channel->abandoned; peer++) {
        struct pollfd watched = {channel->sockets[peer], POLLRDHUP, 0};
        int unread = 0;
        if (poll(&watched, 1, 0) > 0 &&
            (ioctl(watched.fd, FIONREAD, &unread) != 0 || unread != sizeof farewell))
            return fail_gone(peer);
    }
    return channel->abandoned ? gpi_fail(GPA_ERROR_PEER, "the communicator is broken") : GPA_OK;
}

static void abandon(gpi_channel *channel, const char *reason)
{
    (void)reason;
    channel->abandoned = true;
    for (int peer = 0; peer < channel->size; peer++)
        if (channel->sockets[peer] >= 0)
            shutdown(channel->sockets[peer], SHUT_RDWR);
}

/* The shutdown reaches the peer even if a forked child holds a copy of the socket. */
static void close_channel(gpi_channel *channel, gpi_patience *patience)
{
    (void)patience;
    for (int peer = 0; peer < channel->size; peer++) {
        if (channel->sockets[peer] < 0)
            continue;
        send(channel->sockets[peer], farewell, sizeof farewell, MSG_NOSIGNAL);
        shutdown(channel->sockets[peer], SHUT_WR);
        close(channel->sockets[peer]);
    }
    free(channel);
}

const gpi_transport gpi_sockets = {
    .name = "tcp",
    .exchange = exchange,
    .health = health,
    .abandon = abandon,
    .close = close_channel,
};
