/* Forming a group: first its control line, and over that its data line. */
#include "config.h"

#include "ops/comm/start.h"

#include "ops/comm/agree.h"
#include "ops/comm/launcher.h"
#include "ops/comm/rendezvous.h"
#include "ops/comm/sockets.h"
#include "ops/comm/waiting.h"
#include "ops/comm/watchdog.h"

#include <inttypes.h>
#include <stdlib.h>

static bool is_on_cuda(const gpa_comm *comm)
{
    return comm->context->backend->dialect == GPI_DIALECT_CUDA;
}

static const gpi_transport *transport_of(gpi_module_id id)
{
    const gpi_module_state *state = gpi_module_get(id);
    return state->module ? state->module->transport
                         : GPI_FAIL_NULL(GPA_ERROR_UNSUPPORTED, "%s", state->info.problem);
}

/* From rank 0 to the others. */
static gpa_status share_id(gpa_comm *comm, gpa_comm_id *id)
{
    bool sending = comm->rank == 0;
    gpa_status status = GPA_OK;
    gpa_comm_id *copy = malloc(sizeof *copy);

    if (!copy)
        return gpi_fail_host_memory();
    *copy = *id;
    for (int peer = sending; peer < (sending ? comm->size : 1) && status == GPA_OK; peer++)
        status = gpi_comm_exchange(comm, &comm->control, GPI_FOR_ARRIVAL, 1,
                                   &(gpi_message){peer, sending, copy, sizeof *copy, false});
    *id = *copy;
    if (status == GPA_OK || !comm->control.transport->strands_memory)
        free(copy);
    return status; /* NOLINT(clang-analyzer-unix.Malloc) */
}

static gpa_status start_nccl(gpa_comm *comm)
{
    const gpi_transport *nccl = transport_of(GPI_MODULE_CUDA_NCCL);
    const gpi_native *native = &comm->context->native;
    gpi_membership membership = {NULL, comm->rank, comm->size};
    gpa_comm_id id = {{0}};

    if (!nccl || (comm->rank == 0 && nccl->new_id(native, &id)) || share_id(comm, &id))
        return gpa_error_status();
    gpi_waiting waiting = gpi_waiting_for(comm, GPI_FOR_STREAM);
    gpa_status status = nccl->join(native, &id, &waiting.patience, &membership);
    if (status != GPA_OK)
        return status;
    comm->data = (gpi_line){nccl, membership.channel};
    return gpi_watchdog_start(comm);
}

static gpa_status start_data(gpa_comm *comm, const gpi_transport *control, gpi_membership group)
{
    gpi_intent intent = {is_on_cuda(comm) ? GPI_JOIN_ON_CUDA : GPI_JOIN_ON_HOST,
                         .given = gpi_form_of(NULL)};

    comm->control = (gpi_line){control, group.channel};
    comm->rank = group.rank;
    comm->size = group.size;
    gpa_status status = gpi_agree_with_all(comm, &intent);
    if (status != GPA_OK || is_on_cuda(comm))
        return status == GPA_OK ? start_nccl(comm) : status;
    comm->data = comm->control;
    if (gpi_on_host(comm->context))
        return GPA_OK;
    gpa_release(comm->dock);
    comm->dock = gpa_context_new("cpu", NULL);
    return comm->dock ? GPA_OK : gpa_error_status();
}

static gpa_status start_with_mpi(gpa_comm *comm, int64_t handle)
{
    const gpi_transport *mpi = transport_of(GPI_MODULE_HOST_MPI);
    gpi_waiting waiting = gpi_waiting_for(comm, GPI_FOR_ARRIVAL);
    gpi_membership group;

    if (!mpi || mpi->adopt(handle, gpi_is_launched(), &waiting.patience, &group))
        return gpa_error_status();
    comm->control = (gpi_line){mpi, group.channel};
    if (handle == GPI_MPI_WORLD && group.size == 1 && gpi_launched_count() > 1)
        return gpi_fail(GPA_ERROR_NO_DEVICE,
                        "%d processes were launched, but MPI finds this one alone; use the mpirun "
                        "of %s",
                        gpi_launched_count(),
                        gpi_module_get(GPI_MODULE_HOST_MPI)->info.running_with);
    return start_data(comm, mpi, group);
}

static gpa_status start_with_id(gpa_comm *comm, const gpa_comm_id *id, int size, int rank)
{
    gpi_waiting waiting = gpi_waiting_for(comm, GPI_FOR_ARRIVAL);
    gpi_membership group = {NULL, rank, size};

    if (size < 1 || rank < 0 || rank >= size)
        return gpi_fail(GPA_ERROR_VALUE, "there is no rank %d in a group of %d", rank, size);
    gpa_status status = gpi_rendezvous(id, &waiting.patience, &group);
    return status == GPA_OK ? start_data(comm, &gpi_sockets, group) : status;
}

/* A new communicator, whose turn has been taken. */
static gpa_comm *begin(const char *operation, gpa_context *context, double timeout)
{
    gpa_comm *comm = gpi_comm_new(operation, context, timeout);

    if (comm)
        pthread_mutex_lock(&comm->turn);
    return comm;
}

static gpa_comm *finish(const char *operation, gpa_comm *comm, gpa_status status)
{
    if (gpi_comm_end(operation, comm, status) != GPA_OK) {
        gpa_release(comm);
        return NULL;
    }
    gpi_log(GPA_LOG_INFO, "rank %d of %d is on %s, with transport %s", comm->rank, comm->size,
            comm->context->device->info.name, gpa_comm_transport(comm));
    return comm;
}

static bool is_alone(void)
{
    if (gpi_is_launched())
        return false;
    const gpi_module *mpi = gpi_module_get(GPI_MODULE_HOST_MPI)->module;
    return !mpi || !mpi->transport->running();
}

gpa_comm *gpa_comm_world(gpa_context *context, double timeout)
{
    gpa_comm *comm = begin("comm_world", context, timeout);

    if (!comm)
        return NULL;
    return finish("comm_world", comm, is_alone() ? GPA_OK : start_with_mpi(comm, GPI_MPI_WORLD));
}

gpa_comm *gpa_comm_from_mpi(gpa_context *context, int64_t handle, double timeout)
{
    /* A Fortran handle has 32 bits, and MPICH's may be negative. */
    if (handle < INT32_MIN || handle > UINT32_MAX)
        return GPI_FAIL_NULL(GPA_ERROR_VALUE, "comm_from_mpi: %" PRId64 " is not from MPI_Comm_c2f",
                             handle);
    gpa_comm *comm = begin("comm_from_mpi", context, timeout);
    return comm ? finish("comm_from_mpi", comm, start_with_mpi(comm, (uint32_t)handle)) : NULL;
}

gpa_comm *gpa_comm_from_id(gpa_context *context, const gpa_comm_id *id, int size, int rank,
                           double timeout)
{
    if (context && !id)
        return GPI_FAIL_NULL(GPA_ERROR_VALUE, "comm_from_id: the id is NULL");
    gpa_comm *comm = begin("comm_from_id", context, timeout);
    return comm ? finish("comm_from_id", comm, start_with_id(comm, id, size, rank)) : NULL;
}

gpa_comm *gpi_comm_through_module(const char *operation, gpa_context *context)
{
    gpa_comm *comm = begin(operation, context, 0);

    if (!comm)
        return NULL;
    return finish(operation, comm,
                  is_on_cuda(comm) ? start_nccl(comm) : start_with_mpi(comm, GPI_MPI_SELF));
}
