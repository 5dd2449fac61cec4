/* TCP sockets that never block. A function that gives a socket fails with -1. */
#ifndef GPI_OPS_COMM_NET_H
#define GPI_OPS_COMM_NET_H

#include "core/abi/transport.h"

#include <netinet/in.h>
#include <poll.h>

typedef union gpi_address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} gpi_address;

/* An address at which other machines are likely to reach this one. */
gpa_status gpi_net_own_address(gpi_address *address);

/* Listens on a free port, which it writes to the address. */
int gpi_net_listen(gpi_address *address);
int gpi_net_accept(int listener, gpi_patience *patience);
int gpi_net_connect(const gpi_address *address, gpi_patience *patience);

/* Returns when one of the sockets is ready or it is time to look again; or fails. */
gpa_status gpi_net_wait(int count, struct pollfd *sockets, gpi_patience *patience);

/* Moves as much of the message as it can at once, and takes that off its front. Returns false if
 * the connection has ended, and records no error. */
bool gpi_net_advance(int socket, gpi_message *message);

/* Move all of the bytes. */
gpa_status gpi_net_send(int socket, const void *data, size_t bytes, gpi_patience *patience);
gpa_status gpi_net_receive(int socket, void *data, size_t bytes, gpi_patience *patience);

#endif
