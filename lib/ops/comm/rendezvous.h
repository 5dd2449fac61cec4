/* How ranks that share an id find each other.
 *
 * The process that makes the id listens for them, as their broker. Each rank greets it with an
 * address of its own, and once all have, gets everyone's. It then greets each lower rank. */
#ifndef GPI_OPS_COMM_RENDEZVOUS_H
#define GPI_OPS_COMM_RENDEZVOUS_H

#include "ops/comm/net.h"

/* It changes whenever what ranks say to each other does. */
#define GPI_TICKET_MAGIC 0x67706101

/* What an id holds. */
typedef struct gpi_ticket {
    uint32_t magic;
    unsigned char secret[16];
    gpi_address broker;
} gpi_ticket;

typedef struct gpi_greeting {
    gpi_ticket ticket;
    int32_t rank, size;
    gpi_address address;
} gpi_greeting;

/* The broker's answer. Unless it names a problem, each rank's address follows. */
typedef struct gpi_verdict {
    char problem[128];
} gpi_verdict;

/* The next connection that greets with this ticket, and a rank within its size; others are dropped.
 * Fails with -1. */
int gpi_accept_greeting(int listener, const gpi_ticket *ticket, gpi_patience *patience,
                        gpi_greeting *greeting);

/* Sets the membership's channel, which is one of gpi_sockets. */
gpa_status gpi_rendezvous(const gpa_comm_id *id, gpi_patience *patience,
                          gpi_membership *membership);

#endif
