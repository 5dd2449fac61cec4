/* The stream counts the marks that it passes in a word of host memory, which is odd while it is
 * inside an operation. So the thread makes no call to the driver, where it could be held up by a
 * thread that waits for the stream. */
#include "config.h"

#include "ops/comm/watchdog.h"

#include "ops/comm/thread.h"
#include "ops/comm/waiting.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* Far below any useful time limit, and too rare to cost anything. */
#define LOOK_EVERY_NANOSECONDS 20000000

typedef struct gpi_watchdog {
    gpi_pinned word;
    _Atomic uint32_t issued;
    atomic_bool stopping, cancelled, spoiled;
    pthread_t thread;
} watchdog;

static uint32_t passed(const watchdog *dog)
{
    return *(const volatile uint32_t *)dog->word.address;
}

static void *watch(void *argument)
{
    gpa_comm *comm = argument;
    watchdog *dog = comm->watchdog;
    gpi_waiting waiting = gpi_waiting_for(comm, GPI_FOR_STREAM);
    uint32_t seen = 0;

    while (!dog->stopping && !dog->cancelled) {
        nanosleep(&(struct timespec){.tv_nsec = LOOK_EVERY_NANOSECONDS}, NULL);
        uint32_t now = passed(dog);
        if (now != seen || now % 2 == 0) {
            waiting = gpi_waiting_for(comm, GPI_FOR_STREAM);
            seen = now;
        } else if (comm->data.transport->health(comm->data.channel) ||
                   gpi_waiting_check(&waiting)) {
            gpi_watchdog_cancel(comm, gpa_error_message());
        }
    }
    return NULL;
}

gpa_status gpi_watchdog_start(gpa_comm *comm)
{
    const gpi_interop *interop = gpi_interop_of(comm->context);
    watchdog *dog = calloc(1, sizeof *dog);

    if (!dog)
        return gpi_fail_host_memory();
    gpa_status status = interop->pin(gpi_endpoint_of(comm->context), sizeof(uint32_t), &dog->word);
    if (status == GPA_OK) {
        *(uint32_t *)dog->word.address = 0;
        comm->watchdog = dog;
        status = gpi_start_thread(&dog->thread, watch, comm);
        if (status != GPA_OK)
            interop->unpin(gpi_endpoint_of(comm->context), &dog->word);
    }
    if (status != GPA_OK) {
        comm->watchdog = NULL;
        free(dog);
    }
    return status;
}

gpa_status gpi_watchdog_mark(gpa_comm *comm)
{
    watchdog *dog = comm->watchdog;

    if (!dog)
        return GPA_OK;
    /* In this order, either a cancellation sees the work or the work sees the cancellation. */
    uint32_t number = ++dog->issued;
    if (dog->cancelled)
        return gpi_fail(GPA_ERROR_PEER, "the communicator is broken: %s", comm->reason);
    return gpi_interop_of(comm->context)
        ->mark(gpi_endpoint_of(comm->context), dog->word.address, number);
}

void gpi_watchdog_cancel(gpa_comm *comm, const char *reason)
{
    watchdog *dog = comm->watchdog;
    char message[GPI_REASON_SIZE];

    gpi_comm_break(comm, reason);
    if (!dog || atomic_exchange(&dog->cancelled, true))
        return;
    /* First, because the cancellation lets waits return. */
    if (passed(dog) != dog->issued) {
        snprintf(message, sizeof message,
                 "work of a communicator was cancelled, and its results are undefined: %s", reason);
        gpi_interop_of(comm->context)->spoil(gpi_endpoint_of(comm->context), message);
        dog->spoiled = true;
    }
    comm->data.transport->abandon(comm->data.channel, reason);
}

void gpi_watchdog_stop(gpa_comm *comm)
{
    const gpi_interop *interop = gpi_interop_of(comm->context);
    gpi_endpoint at = gpi_endpoint_of(comm->context);
    watchdog *dog = comm->watchdog;

    if (!dog)
        return;
    interop->drain(at);
    dog->stopping = true;
    pthread_join(dog->thread, NULL);
    if (dog->spoiled)
        interop->spoil(at, NULL);
    interop->unpin(at, &dog->word);
    comm->watchdog = NULL;
    free(dog);
}
