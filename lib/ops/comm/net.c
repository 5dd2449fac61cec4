#include "config.h"

#include "ops/comm/net.h"

#include "core/error.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* How late a time limit or an abort may be noticed. */
#define POLL_MILLISECONDS 50

static socklen_t size_of(const gpi_address *address)
{
    return address->any.sa_family == AF_INET ? sizeof address->v4 : sizeof address->v6;
}

typedef struct address_text {
    char text[INET6_ADDRSTRLEN + 16];
} address_text;

static address_text format_address(const gpi_address *address)
{
    bool v4 = address->any.sa_family == AF_INET;
    char host[INET6_ADDRSTRLEN] = "";
    address_text result;

    inet_ntop(address->any.sa_family,
              v4 ? (const void *)&address->v4.sin_addr : (const void *)&address->v6.sin6_addr, host,
              sizeof host);
    snprintf(result.text, sizeof result.text, "%s port %d", host,
             ntohs(v4 ? address->v4.sin_port : address->v6.sin6_port));
    return result;
}

static int give_up(int fd, gpa_status status, const char *action, const gpi_address *address,
                   int error)
{
    gpi_fail(status, "cannot %s %s: %s", action, format_address(address).text, strerror(error));
    if (fd >= 0)
        close(fd);
    return -1;
}

static int new_socket(const gpi_address *address)
{
    return socket(address->any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

/* A rank waits for the answer to each small message, so none may be held back. */
static int without_delay(int fd)
{
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return fd;
}

int gpi_net_listen(gpi_address *address)
{
    socklen_t size = size_of(address);
    int fd = new_socket(address);

    *(address->any.sa_family == AF_INET ? &address->v4.sin_port : &address->v6.sin6_port) = 0;
    if (fd < 0 || bind(fd, &address->any, size) || listen(fd, SOMAXCONN) ||
        getsockname(fd, &address->any, &size))
        return give_up(fd, GPA_ERROR_IO, "listen on", address, errno);
    return fd;
}

gpa_status gpi_net_wait(int count, struct pollfd *sockets, gpi_patience *patience)
{
    return poll(sockets, (nfds_t)count, POLL_MILLISECONDS) > 0 ? GPA_OK : patience->wait(patience);
}

int gpi_net_accept(int listener, gpi_patience *patience)
{
    do {
        int fd = accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (fd >= 0)
            return without_delay(fd);
        if (errno != EAGAIN && errno != EINTR && errno != ECONNABORTED) {
            gpi_fail(GPA_ERROR_IO, "cannot accept a connection: %s", strerror(errno));
            return -1;
        }
    } while (gpi_net_wait(1, &(struct pollfd){listener, POLLIN, 0}, patience) == GPA_OK);
    return -1;
}

int gpi_net_connect(const gpi_address *address, gpi_patience *patience)
{
    struct pollfd watched = {new_socket(address), POLLOUT, 0};
    int error = 0;

    if (watched.fd < 0)
        return give_up(-1, GPA_ERROR_IO, "open a socket for", address, errno);
    if (connect(watched.fd, &address->any, size_of(address)) && errno != EINPROGRESS)
        error = errno;
    while (!error && !watched.revents)
        error = gpi_net_wait(1, &watched, patience) == GPA_OK ? 0 : ETIMEDOUT;
    if (!error)
        getsockopt(watched.fd, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){sizeof error});
    return error ? give_up(watched.fd, GPA_ERROR_PEER, "reach", address, error)
                 : without_delay(watched.fd);
}

bool gpi_net_advance(int socket, gpi_message *message)
{
    ssize_t moved = message->sending ? send(socket, message->data, message->bytes, MSG_NOSIGNAL)
                                     : recv(socket, message->data, message->bytes, 0);
    if (moved <= 0)
        return moved < 0 && (errno == EAGAIN || errno == EINTR);
    message->data = (char *)message->data + moved;
    message->bytes -= (size_t)moved;
    message->done = message->bytes == 0;
    return true;
}

static gpa_status move_all(int socket, gpi_message message, gpi_patience *patience)
{
    struct pollfd watched = {socket, message.sending ? POLLOUT : POLLIN, 0};
    gpa_status status = GPA_OK;

    while (status == GPA_OK && !message.done) {
        if (!gpi_net_advance(socket, &message))
            return gpi_fail(GPA_ERROR_PEER, "a connection ended before the group had formed");
        status = message.done ? GPA_OK : gpi_net_wait(1, &watched, patience);
    }
    return status;
}

gpa_status gpi_net_send(int socket, const void *data, size_t bytes, gpi_patience *patience)
{
    return move_all(socket, (gpi_message){.sending = true, .data = (void *)data, .bytes = bytes},
                    patience);
}

gpa_status gpi_net_receive(int socket, void *data, size_t bytes, gpi_patience *patience)
{
    return move_all(socket, (gpi_message){.data = data, .bytes = bytes}, patience);
}
