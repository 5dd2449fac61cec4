/* The transport of a group that starts from an id: a TCP connection between each pair of ranks. */
#ifndef GPI_OPS_COMM_SOCKETS_H
#define GPI_OPS_COMM_SOCKETS_H

#include "core/abi/transport.h"

#include <stdatomic.h>

struct gpi_channel {
    atomic_bool abandoned;
    int size;
    int sockets[]; /* -1 for this rank, and until a peer is connected. */
};

extern const gpi_transport gpi_sockets;

/* A channel with no connections yet. */
gpi_channel *gpi_sockets_new(int size);

#endif
