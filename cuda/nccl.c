/* The `cuda-nccl` module: messages and collectives through NCCL. Its communicators are of the kind
 * whose calls do not block, which is the only kind that may be aborted at any time. */
#include "config.h"

#include "core/abi/transport.h"
#include "modules/support.h"

#include <nccl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

_Static_assert(sizeof(ncclUniqueId) == sizeof(gpa_comm_id), "an id holds NCCL's");

#define INTEGERS                                                                                   \
    (1U << GPA_INT8 | 1U << GPA_UINT8 | 1U << GPA_INT32 | 1U << GPA_UINT32 | 1U << GPA_INT64 |     \
     1U << GPA_UINT64)
#define FLOATS (1U << GPA_FLOAT32 | 1U << GPA_FLOAT64)

struct gpi_channel {
    gpi_native native;
    pthread_mutex_t lock;     /* Held during each call on the communicator. */
    _Atomic(ncclComm_t) comm; /* NULL once it has been aborted. */
};

static const ncclDataType_t types[GPA_DTYPE_COUNT] = {
    [GPA_INT8] = ncclInt8,       [GPA_UINT8] = ncclUint8,    [GPA_INT32] = ncclInt32,
    [GPA_UINT32] = ncclUint32,   [GPA_INT64] = ncclInt64,    [GPA_UINT64] = ncclUint64,
    [GPA_FLOAT32] = ncclFloat32, [GPA_FLOAT64] = ncclFloat64};

static const ncclRedOp_t ops[GPI_COMM_OP_COUNT] = {ncclSum, ncclProd, ncclMax, ncclMin};

static bool is_failure(ncclResult_t result)
{
    return result != ncclSuccess && result != ncclInProgress;
}

static gpa_status check(ncclResult_t result, const char *action)
{
    if (!is_failure(result))
        return GPA_OK;
    const char *detail = ncclGetLastError(NULL);
    return FAIL(result == ncclRemoteError ? GPA_ERROR_PEER : GPA_ERROR_DEVICE,
                "NCCL failed while %s: %s%s%s", action, ncclGetErrorString(result),
                *detail ? ": " : "", detail);
}

/* A call on a communicator. */
typedef ncclResult_t step(ncclComm_t comm, cudaStream_t stream, void *argument);

static gpa_status take(gpi_channel *channel, step *call, void *argument, const char *action)
{
    void *saved;
    gpa_status status = channel->native.enter(channel->native.context, &saved);
    if (status != GPA_OK)
        return status;
    pthread_mutex_lock(&channel->lock);
    ncclComm_t comm = channel->comm;
    status = comm ? check(call(comm, channel->native.stream, argument), action)
                  : FAIL(GPA_ERROR_PEER, "the communicator's work was cancelled");
    pthread_mutex_unlock(&channel->lock);
    channel->native.leave(saved);
    return status;
}

static ncclResult_t get_state(ncclComm_t comm, cudaStream_t stream, void *argument)
{
    ncclResult_t *state = argument;

    (void)stream;
    ncclResult_t result = ncclCommGetAsyncError(comm, state);
    return result == ncclSuccess ? *state : result;
}

/* Waits until a call has taken effect; for one that moves data, until that is on the stream. */
static gpa_status settle(gpi_channel *channel, gpi_patience *patience, const char *action)
{
    for (;;) {
        ncclResult_t state = ncclSuccess;
        gpa_status status = take(channel, get_state, &state, action);
        if (status != GPA_OK || state == ncclSuccess || (status = patience->wait(patience)))
            return status;
    }
}

static gpa_status perform(gpi_channel *channel, step *call, void *argument, gpi_patience *patience,
                          const char *action)
{
    gpa_status status = take(channel, call, argument, action);
    return status == GPA_OK ? settle(channel, patience, action) : status;
}

typedef struct batch {
    int count;
    const gpi_message *messages;
} batch;

static ncclResult_t start_messages(ncclComm_t comm, cudaStream_t stream, void *argument)
{
    const batch *b = argument;
    ncclResult_t result = ncclGroupStart();

    if (is_failure(result))
        return result;
    for (const gpi_message *m = b->messages; m < b->messages + b->count && !is_failure(result); m++)
        result = m->sending ? ncclSend(m->data, m->bytes, ncclUint8, m->peer, comm, stream)
                            : ncclRecv(m->data, m->bytes, ncclUint8, m->peer, comm, stream);
    ncclResult_t ended = ncclGroupEnd();
    return is_failure(result) ? result : ended;
}

static gpa_status exchange(gpi_channel *channel, int count, gpi_message *messages,
                           gpi_patience *patience)
{
    return perform(channel, start_messages, &(batch){count, messages}, patience,
                   "sending and receiving");
}

static ncclResult_t start_collective(ncclComm_t comm, cudaStream_t stream, void *argument)
{
    const gpi_collective *job = argument;
    void *from = job->from ? job->from : job->to, *to = job->to;
    ncclDataType_t type = types[job->dtype];
    size_t count = (size_t)job->count;

    switch (job->pattern) {
    case GPI_ALL_REDUCE:
        return ncclAllReduce(from, to, count, type, ops[job->op], comm, stream);
    case GPI_REDUCE_TO_ROOT:
        return ncclReduce(from, to, count, type, ops[job->op], job->root, comm, stream);
    case GPI_REDUCE_SCATTER:
        return ncclReduceScatter(from, to, count, type, ops[job->op], comm, stream);
    case GPI_ALL_GATHER:
        return ncclAllGather(from, to, count, type, comm, stream);
    default:
        return ncclBroadcast(from, to, count, type, job->root, comm, stream);
    }
}

static gpa_status collect(gpi_channel *channel, const gpi_collective *job, gpi_patience *patience)
{
    return perform(channel, start_collective, (void *)job, patience, "starting a collective");
}

/* It does not make the context current, or wait for the lock: either might wait for the stream. */
static gpa_status health(gpi_channel *channel)
{
    ncclResult_t state = ncclSuccess;

    if (pthread_mutex_trylock(&channel->lock) != 0)
        return GPA_OK;
    ncclComm_t comm = channel->comm;
    gpa_status status = comm ? check(get_state(comm, NULL, &state), "moving data") : GPA_OK;
    pthread_mutex_unlock(&channel->lock);
    return status;
}

/* A call that holds the lock for a second is stuck behind the stream, and only this will free it.
 */
static void abandon(gpi_channel *channel, const char *reason)
{
    struct timespec limit;
    void *saved;

    (void)reason;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec++;
    bool locked = pthread_mutex_timedlock(&channel->lock, &limit) == 0;
    ncclComm_t comm = atomic_exchange(&channel->comm, NULL);
    if (locked)
        pthread_mutex_unlock(&channel->lock);
    if (comm && !exiting() && channel->native.enter(channel->native.context, &saved) == GPA_OK) {
        ncclCommAbort(comm);
        channel->native.leave(saved);
    }
}

static ncclResult_t finalize(ncclComm_t comm, cudaStream_t stream, void *argument)
{
    (void)stream, (void)argument;
    return ncclCommFinalize(comm);
}

static ncclResult_t destroy(ncclComm_t comm, cudaStream_t stream, void *argument)
{
    (void)stream, (void)argument;
    return ncclCommDestroy(comm);
}

/* An abort could drop what the GPU has handed over, but the network has not yet taken. */
static void close_channel(gpi_channel *channel, gpi_patience *patience)
{
    if (!exiting() && perform(channel, finalize, NULL, patience, "leaving") == GPA_OK)
        take(channel, destroy, NULL, "leaving");
    else
        abandon(channel, NULL);
    free(channel);
}

static gpa_status new_id(const gpi_native *native, gpa_comm_id *id)
{
    ncclUniqueId own;
    void *saved;

    gpa_status status = native->enter(native->context, &saved);
    if (status != GPA_OK)
        return status;
    status = check(ncclGetUniqueId(&own), "making an id");
    native->leave(saved);
    if (status == GPA_OK)
        memcpy(id, &own, sizeof own);
    return status;
}

/* The communicator is for the GPU of the current context. */
static gpa_status start_joining(gpi_channel *channel, const gpa_comm_id *id,
                                const gpi_membership *membership)
{
    ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
    ncclComm_t comm = NULL;
    ncclUniqueId own;
    void *saved;

    gpa_status status = channel->native.enter(channel->native.context, &saved);
    if (status != GPA_OK)
        return status;
    config.blocking = 0;
    memcpy(&own, id, sizeof own);
    status = check(ncclCommInitRankConfig(&comm, membership->size, own, membership->rank, &config),
                   "joining");
    channel->native.leave(saved);
    channel->comm = comm;
    return status;
}

static gpa_status join(const gpi_native *native, const gpa_comm_id *id, gpi_patience *patience,
                       gpi_membership *membership)
{
    gpi_channel *channel = malloc(sizeof *channel);
    if (!channel)
        return FAIL_HOST_MEMORY();
    *channel = (gpi_channel){.native = *native, .lock = PTHREAD_MUTEX_INITIALIZER};

    gpa_status status = start_joining(channel, id, membership);
    if (status == GPA_OK)
        status = settle(channel, patience, "joining");
    watch_for_exit();
    if (status == GPA_OK) {
        membership->channel = channel;
        return GPA_OK;
    }
    abandon(channel, NULL);
    free(channel);
    return status;
}

/* If the process already has an NCCL, as it does after importing PyTorch, that one is used. */
static gpa_status init(const gpi_services *given, const char **running_with)
{
    services = given;
    int code = 0;
    ncclGetVersion(&code);

    /* Up to 2.8 the minor version has one digit in the code, and since then two. */
    int scale = code < 10000 ? 1000 : 10000;
    int major = code / scale, minor = code % scale / 100;
    const char *loaded =
        describe_library(ncclGetVersion, "NCCL %d.%d.%d", major, minor, code % 100);
    if (major != NCCL_MAJOR || minor < GPI_NCCL_OLDEST_MINOR)
        return FAIL(GPA_ERROR_NO_DEVICE,
                    "%s is already loaded, but gpuarray was built with NCCL %d.%d (%s). Use %d.%d "
                    "or a later %d.x in the whole process",
                    loaded, NCCL_MAJOR, NCCL_MINOR, GPI_NCCL_FILE, NCCL_MAJOR,
                    GPI_NCCL_OLDEST_MINOR, NCCL_MAJOR);
    *running_with = loaded;
    return GPA_OK;
}

/* NCCL's extremes pass over NaN, and it rounds 16-bit floats after each rank. */
static const gpi_transport transport = {
    .name = "nccl",
    .exchange = exchange,
    .collect = collect,
    .max_count = INT64_MAX,
    .reduces = {[GPA_COMM_SUM] = INTEGERS | FLOATS,
                [GPA_COMM_PROD] = INTEGERS | FLOATS,
                [GPA_COMM_MAX] = INTEGERS,
                [GPA_COMM_MIN] = INTEGERS},
    .health = health,
    .abandon = abandon,
    .close = close_channel,
    .new_id = new_id,
    .join = join,
};

MODULE = {
    .abi = GPI_MODULE_ABI,
    .name = "cuda-nccl",
    .built_against = "NCCL " VERSION_STRING(NCCL_MAJOR, NCCL_MINOR, NCCL_PATCH),
    .init = init,
    .transport = &transport,
};
