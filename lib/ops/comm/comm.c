/* A communicator's lifetime, properties and failure. */
#include "config.h"

#include "ops/comm/comm.h"

#include "ops/comm/waiting.h"
#include "ops/comm/watchdog.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Long enough for one rank to load data or save a checkpoint while the others wait. */
#define DEFAULT_TIMEOUT 600

static void close_line(gpa_comm *comm, const gpi_line *line)
{
    gpi_waiting waiting = gpi_waiting_for(comm, GPI_FOR_ARRIVAL);

    if (line->channel)
        line->transport->close(line->channel, &waiting.patience);
}

static void destroy(void *handle)
{
    gpa_comm *comm = handle;
    gpi_saved_error saved;

    /* The connections, and the watchdog's thread, are the parent's. */
    if (comm->process == getpid()) {
        gpi_error_save(&saved);
        gpi_watchdog_stop(comm);
        if (comm->data.channel != comm->control.channel) {
            if (comm->broken && comm->data.channel)
                comm->data.transport->abandon(comm->data.channel, comm->reason);
            close_line(comm, &comm->data);
        }
        close_line(comm, &comm->control);
        gpi_error_restore(&saved);
    }
    gpa_release(comm->dock);
    gpa_release(comm->context);
    free(comm);
}

static gpa_status resolve_timeout(const char *operation, double *timeout)
{
    const char *setting = getenv("GPUARRAY_COMM_TIMEOUT");
    char *end;

    if (!(*timeout >= 0))
        return gpi_fail(GPA_ERROR_VALUE, "%s: the timeout is %g seconds", operation, *timeout);
    if (*timeout > 0)
        return GPA_OK;
    *timeout = setting && *setting ? (double)strtol(setting, &end, 10) : DEFAULT_TIMEOUT;
    if (setting && *setting && (*end || *timeout <= 0))
        return gpi_fail(GPA_ERROR_VALUE,
                        "%s: GPUARRAY_COMM_TIMEOUT is \"%s\"; use a whole number of seconds from 1",
                        operation, setting);
    return GPA_OK;
}

gpa_comm *gpi_comm_new(const char *operation, gpa_context *context, double timeout)
{
    if ((context ? gpi_context_check(context) : gpi_fail_null_handle(operation)) ||
        resolve_timeout(operation, &timeout))
        return NULL;
    gpa_comm *comm = malloc(sizeof *comm);
    if (!comm) {
        gpi_fail_host_memory();
        return NULL;
    }
    *comm = (gpa_comm){.context = gpa_retain(context),
                       .size = 1,
                       .process = getpid(),
                       .timeout = timeout,
                       .turn = PTHREAD_MUTEX_INITIALIZER,
                       .failure_lock = PTHREAD_MUTEX_INITIALIZER};
    gpi_handle_init(&comm->handle, destroy);
    comm->dock = gpa_retain(context);
    return comm;
}

gpa_status gpi_comm_check(const char *operation, const gpa_comm *comm)
{
    if (!comm)
        return gpi_fail_null_handle(operation);
    if (comm->process != getpid())
        return gpi_fail(GPA_ERROR_VALUE, "%s: the communicator was made before a fork", operation);
    if (comm->broken)
        return gpi_fail(GPA_ERROR_PEER, "%s: the communicator is broken: %s", operation,
                        comm->reason);
    return GPA_OK;
}

gpa_status gpi_comm_check_rank(const char *operation, const gpa_comm *comm, const char *role,
                               int rank)
{
    if (rank >= 0 && rank < comm->size)
        return GPA_OK;
    return gpi_fail(GPA_ERROR_VALUE, "%s: the %s is %d, but the ranks are 0 to %d", operation, role,
                    rank, comm->size - 1);
}

gpa_status gpi_comm_begin(const char *operation, gpa_comm *comm)
{
    pthread_mutex_lock(&comm->turn);
    gpa_status status = gpi_comm_check(operation, comm);
    if (status != GPA_OK)
        pthread_mutex_unlock(&comm->turn);
    return status;
}

gpa_status gpi_comm_end(const char *operation, gpa_comm *comm, gpa_status status)
{
    if (gpi_named(operation, status) != GPA_OK)
        gpi_comm_break(comm, gpa_error_message());
    pthread_mutex_unlock(&comm->turn);
    return status;
}

void gpi_comm_break(gpa_comm *comm, const char *reason)
{
    pthread_mutex_lock(&comm->failure_lock);
    if (!comm->broken)
        snprintf(comm->reason, sizeof comm->reason, "%s", reason);
    comm->broken = true;
    pthread_mutex_unlock(&comm->failure_lock);
    if (comm->control.channel)
        comm->control.transport->abandon(comm->control.channel, comm->reason);
}

void gpa_comm_abort(gpa_comm *comm)
{
    if (comm && comm->process == getpid())
        gpi_watchdog_cancel(comm, "it was aborted");
}

int gpa_comm_rank(const gpa_comm *comm)
{
    return comm ? comm->rank : (gpi_fail_null_handle("comm_rank"), -1);
}

int gpa_comm_size(const gpa_comm *comm)
{
    return comm ? comm->size : (gpi_fail_null_handle("comm_size"), -1);
}

gpa_context *gpa_comm_context(const gpa_comm *comm)
{
    return comm ? comm->context : NULL;
}

const char *gpa_comm_transport(const gpa_comm *comm)
{
    if (!comm)
        return NULL;
    return comm->data.transport ? comm->data.transport->name : "none";
}

gpa_status gpa_comm_set_timeout(gpa_comm *comm, double timeout)
{
    gpa_status status = comm ? resolve_timeout("comm_set_timeout", &timeout)
                             : gpi_fail_null_handle("comm_set_timeout");
    if (status == GPA_OK)
        comm->timeout = timeout;
    return status;
}
