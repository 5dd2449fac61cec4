/* The `host-mpi` module: messages and collectives through MPI. Every call is one that does not
 * block, so that a wait can be given up. Loading the module does not initialize MPI. */
#include "config.h"

#include "host/mpi_channel.h"

#include <stdlib.h>
#include <string.h>

#ifdef OPEN_MPI
#define BUILT_AGAINST                                                                              \
    "Open MPI " VERSION_STRING(OMPI_MAJOR_VERSION, OMPI_MINOR_VERSION, OMPI_RELEASE_VERSION)
#else
#define BUILT_AGAINST "MPI " STRING_OF(MPI_VERSION) "." STRING_OF(MPI_SUBVERSION)
#endif

/* MPI counts in ints, so a longer message goes in pieces. */
#define PIECE_BYTES (1 << 30)

#define SIGNED_WORDS (1U << GPA_INT32 | 1U << GPA_INT64)
#define WORDS                                                                                      \
    (SIGNED_WORDS | 1U << GPA_UINT32 | 1U << GPA_UINT64 | 1U << GPA_FLOAT32 | 1U << GPA_FLOAT64)

static gpa_status wait_for_peers(gpi_channel *channel, gpi_patience *patience)
{
    gpa_status status = check_peers(channel);
    return status == GPA_OK ? pause_mpi(patience) : status;
}

static int next_piece(const gpi_message *message)
{
    return (int)smaller((int64_t)message->bytes, PIECE_BYTES);
}

/* Starts the message's next piece if none is under way, and takes a finished one off its front. */
static gpa_status advance(gpi_channel *channel, gpi_message *m, MPI_Request *request)
{
    int code = MPI_SUCCESS, finished = 0, bytes = next_piece(m);
    MPI_Status status;

    if (*request == MPI_REQUEST_NULL)
        code =
            m->sending
                ? MPI_Isend(m->data, bytes, MPI_BYTE, m->peer, TAG_MESSAGE, channel->comm, request)
                : MPI_Irecv(m->data, bytes, MPI_BYTE, m->peer, TAG_MESSAGE, channel->comm, request);
    if (code == MPI_SUCCESS)
        code = MPI_Test(request, &finished, &status);
    if (code != MPI_SUCCESS || !finished)
        return check_mpi(code, m->sending ? "sending" : "receiving");
    if (!m->sending && MPI_Get_count(&status, MPI_BYTE, &bytes) == MPI_SUCCESS && bytes == 0)
        return FAIL(GPA_ERROR_PEER, "rank %d has left: it ended or released the communicator",
                    m->peer);
    m->data = (char *)m->data + bytes;
    m->bytes -= (size_t)bytes;
    m->done = m->bytes == 0;
    return GPA_OK;
}

static gpa_status advance_all(gpi_channel *channel, int count, gpi_message *messages,
                              MPI_Request *requests, gpi_patience *patience)
{
    gpa_status status = GPA_OK;

    for (bool done = false; status == GPA_OK && !done;) {
        done = true;
        for (int i = 0; i < count && status == GPA_OK; i++) {
            if (!messages[i].done)
                status = advance(channel, &messages[i], &requests[i]);
            done &= messages[i].done;
        }
        if (status == GPA_OK && !done)
            status = wait_for_peers(channel, patience);
    }
    return status;
}

static gpa_status exchange(gpi_channel *channel, int count, gpi_message *messages,
                           gpi_patience *patience)
{
    MPI_Request *requests = malloc((size_t)count * sizeof(MPI_Request));
    gpa_status status = requests ? enter_mpi() : FAIL_HOST_MEMORY();

    if (status == GPA_OK) {
        for (int i = 0; i < count; i++)
            requests[i] = MPI_REQUEST_NULL;
        status = advance_all(channel, count, messages, requests, patience);
        for (int i = 0; i < count; i++) {
            if (requests[i] == MPI_REQUEST_NULL)
                continue;
            if (!messages[i].sending)
                MPI_Cancel(&requests[i]);
            MPI_Request_free(&requests[i]);
        }
        leave_mpi();
    }
    free(requests);
    return status;
}

static int start_collective(MPI_Comm comm, const gpi_collective *job, MPI_Request *request)
{
    const MPI_Datatype types[GPA_DTYPE_COUNT] = {
        [GPA_UINT8] = MPI_BYTE,      [GPA_INT32] = MPI_INT32_T,   [GPA_INT64] = MPI_INT64_T,
        [GPA_UINT32] = MPI_UINT32_T, [GPA_UINT64] = MPI_UINT64_T, [GPA_FLOAT32] = MPI_FLOAT,
        [GPA_FLOAT64] = MPI_DOUBLE};
    const MPI_Op ops[GPI_COMM_OP_COUNT] = {MPI_SUM, MPI_PROD, MPI_MAX, MPI_MIN};
    const void *from = job->from == job->to ? MPI_IN_PLACE : job->from;
    MPI_Datatype type = types[job->dtype];
    int count = (int)job->count;

    switch (job->pattern) {
    case GPI_ALL_REDUCE:
        return MPI_Iallreduce(from, job->to, count, type, ops[job->op], comm, request);
    case GPI_REDUCE_TO_ROOT:
        return MPI_Ireduce(from, job->to, count, type, ops[job->op], job->root, comm, request);
    case GPI_REDUCE_SCATTER:
        return MPI_Ireduce_scatter_block(from, job->to, count, type, ops[job->op], comm, request);
    case GPI_ALL_GATHER:
        return MPI_Iallgather(from, count, type, job->to, count, type, comm, request);
    default:
        if (job->from && job->from != job->to)
            memcpy(job->to, job->from, (size_t)count);
        return MPI_Ibcast(job->to, count, type, job->root, comm, request);
    }
}

static gpa_status collect(gpi_channel *channel, const gpi_collective *job, gpi_patience *patience)
{
    MPI_Request request;
    int done = 0;

    gpa_status status = enter_mpi();
    if (status != GPA_OK)
        return status;
    status = check_mpi(start_collective(channel->comm, job, &request), "starting a collective");
    while (status == GPA_OK && !done) {
        status = check_mpi(MPI_Test(&request, &done, MPI_STATUS_IGNORE), "running a collective");
        if (status == GPA_OK && !done)
            status = wait_for_peers(channel, patience);
    }
    leave_mpi();
    return status;
}

/* A program that links to an MPI of its own lends us its functions, whose handles differ between
 * the two families. */
static gpa_status init(const gpi_services *given, const char **running_with)
{
    static char version[1 << 14]; /* More than the MPI_MAX_LIBRARY_VERSION_STRING of either. */

    services = given;
    MPI_Get_library_version(version, &(int){0});
    const char *loaded =
        describe_library(MPI_Get_library_version, "%.*s", (int)strcspn(version, ",\n"), version);
    if (strstr(BUILT_AGAINST, "Open MPI") ? strstr(version, "MPICH") || strstr(version, "Intel")
                                          : strstr(version, "Open MPI") != NULL)
        return FAIL(GPA_ERROR_NO_DEVICE,
                    "%s is already loaded, but gpuarray was built with " BUILT_AGAINST
                    ". Use one MPI in the whole process, or rebuild with MPI_CFLAGS and MPI_LIBS",
                    loaded);
    *running_with = loaded;
    return GPA_OK;
}

/* MPI leaves open what a maximum does with NaN, and what a narrow integer does when it overflows.
 */
static const gpi_transport transport = {
    .name = "mpi",
    .strands_memory = true,
    .exchange = exchange,
    .collect = collect,
    .max_count = INT_MAX,
    .reduces = {[GPA_COMM_SUM] = WORDS,
                [GPA_COMM_PROD] = WORDS,
                [GPA_COMM_MAX] = SIGNED_WORDS,
                [GPA_COMM_MIN] = SIGNED_WORDS},
    .health = session_health,
    .abandon = session_abandon,
    .close = session_close,
    .running = session_running,
    .adopt = session_adopt,
};

MODULE = {
    .abi = GPI_MODULE_ABI,
    .name = "host-mpi",
    .built_against = BUILT_AGAINST,
    .init = init,
    .transport = &transport,
};
