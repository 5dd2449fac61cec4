/* Ids, and the thread that introduces the ranks which come with one. */
#include "config.h"

#include "core/error.h"
#include "ops/comm/rendezvous.h"
#include "ops/comm/sockets.h"
#include "ops/comm/thread.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

_Static_assert(sizeof(gpi_ticket) <= sizeof(gpa_comm_id), "an id holds a ticket");

typedef struct broker {
    gpi_ticket ticket;
    int listener;
    gpi_channel *ranks; /* NULL until the first has come. */
    gpi_address *addresses;
    gpi_verdict verdict;
} broker;

/* The ranks have time limits of their own. */
static gpa_status wait_on(gpi_patience *patience)
{
    (void)patience;
    return GPA_OK;
}

static gpi_patience endless = {wait_on};

/* Returns false, with a verdict, if the rank does not fit in with those before it. */
static bool admit(broker *b, int socket, const gpi_greeting *greeting)
{
    char *problem = b->verdict.problem;
    const size_t room = sizeof b->verdict.problem;

    if (!b->ranks) {
        b->ranks = gpi_sockets_new(greeting->size);
        b->addresses = calloc((size_t)greeting->size, sizeof *b->addresses);
    }
    if (!b->ranks || !b->addresses) {
        snprintf(problem, room, "the process that made the id is out of memory");
    } else if (greeting->size != b->ranks->size) {
        snprintf(problem, room,
                 "the ranks disagree: rank %d joins a group of %d, and another of %d",
                 greeting->rank, greeting->size, b->ranks->size);
    } else if (b->ranks->sockets[greeting->rank] >= 0) {
        snprintf(problem, room, "the ranks disagree: two of them join as rank %d", greeting->rank);
    } else {
        b->ranks->sockets[greeting->rank] = socket;
        b->addresses[greeting->rank] = greeting->address;
    }
    return !*problem;
}

static void answer(const broker *b, int socket)
{
    if (gpi_net_send(socket, &b->verdict, sizeof b->verdict, &endless) == GPA_OK &&
        !*b->verdict.problem)
        gpi_net_send(socket, b->addresses, (size_t)b->ranks->size * sizeof *b->addresses, &endless);
    close(socket);
}

static void *introduce(void *argument)
{
    broker *b = argument;
    gpi_greeting greeting;

    for (int count = 0; !*b->verdict.problem && (!b->ranks || count < b->ranks->size); count++) {
        int socket = gpi_accept_greeting(b->listener, &b->ticket, &endless, &greeting);
        if (socket < 0)
            snprintf(b->verdict.problem, sizeof b->verdict.problem,
                     "the process that made the id %.90s", gpa_error_message());
        else if (!admit(b, socket, &greeting))
            answer(b, socket);
    }
    /* Closing alone would leave it listening in children that were forked meanwhile. */
    shutdown(b->listener, SHUT_RDWR);
    close(b->listener);
    for (int rank = 0; b->ranks && rank < b->ranks->size; rank++)
        if (b->ranks->sockets[rank] >= 0)
            answer(b, b->ranks->sockets[rank]);
    free(b->addresses);
    free(b->ranks);
    free(b);
    return NULL;
}

/* On success the thread owns the broker. */
static gpa_status open_broker(broker *b, gpi_ticket *ticket)
{
    pthread_t thread;

    b->ticket.magic = GPI_TICKET_MAGIC;
    if (getentropy(b->ticket.secret, sizeof b->ticket.secret) != 0)
        return gpi_fail(GPA_ERROR_IO, "the system gives no random bytes");
    if (gpi_net_own_address(&b->ticket.broker) ||
        (b->listener = gpi_net_listen(&b->ticket.broker)) < 0)
        return gpa_error_status();
    *ticket = b->ticket;
    gpa_status status = gpi_start_thread(&thread, introduce, b);
    if (status == GPA_OK)
        pthread_detach(thread);
    else
        close(b->listener);
    return status;
}

gpa_status gpa_comm_id_new(gpa_comm_id *id)
{
    gpi_ticket ticket;

    if (!id)
        return gpi_fail(GPA_ERROR_VALUE, "comm_id_new: the output pointer is NULL");
    broker *b = calloc(1, sizeof *b);
    gpa_status status = b ? open_broker(b, &ticket) : gpi_fail_host_memory();
    if (status != GPA_OK) {
        free(b);
        return gpi_named("comm_id_new", status);
    }
    *id = (gpa_comm_id){{0}};
    memcpy(id, &ticket, sizeof ticket);
    return GPA_OK;
}
