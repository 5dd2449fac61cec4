/* The stand-in NCCL. Each rank gets its own elements back, as if it were alone. */
#include "t/modules/standin/standin.h"

#pragma GCC visibility push(default)
#include <nccl.h>
#pragma GCC visibility pop

struct ncclComm {
    ncclComm_t earlier; /* Among those that were aborted. */
    CUcontext context;
    bool busy; /* A call has not taken effect, until its state has been asked for. */
    bool stalled, finalized;
    atomic_bool aborted;
};

ncclResult_t ncclGetVersion(int *version)
{
    *version = (int)setting("STANDIN_NCCL_VERSION", NCCL_VERSION_CODE);
    return ncclSuccess;
}

const char *ncclGetErrorString(ncclResult_t result)
{
    return result == ncclSuccess ? "no error" : "the stand-in refuses";
}

const char *ncclGetLastError(ncclComm_t communicator)
{
    (void)communicator;
    return "";
}

ncclResult_t ncclGetUniqueId(ncclUniqueId *id)
{
    *id = (ncclUniqueId){{1}};
    return ncclSuccess;
}

static ncclResult_t begin(ncclComm_t communicator)
{
    if (communicator->busy || communicator->aborted)
        return ncclInvalidUsage;
    communicator->busy = true;
    return ncclInProgress;
}

ncclResult_t ncclCommInitRankConfig(ncclComm_t *communicator, int ranks, ncclUniqueId id, int rank,
                                    ncclConfig_t *config)
{
    if (rank >= ranks || id.internal[0] != 1 || config->blocking != 0)
        return ncclInvalidArgument;
    *communicator = calloc(1, sizeof **communicator);
    if (!*communicator)
        return ncclSystemError;
    cuCtxGetCurrent(&(*communicator)->context);
    return begin(*communicator);
}

ncclResult_t ncclCommGetAsyncError(ncclComm_t communicator, ncclResult_t *state)
{
    CUcontext current = NULL;

    /* The error comes late: only a thread that watches from outside the context sees it. */
    cuCtxGetCurrent(&current);
    if (!current) {
        bool fails = communicator->stalled && setting("STANDIN_NCCL_STALLS", 0) == 2;
        *state = fails ? ncclRemoteError : ncclSuccess;
        return ncclSuccess;
    }
    *state = communicator->busy ? ncclInProgress : ncclSuccess;
    communicator->busy = false;
    return ncclSuccess;
}

ncclResult_t ncclCommFinalize(ncclComm_t communicator)
{
    communicator->finalized = true;
    return begin(communicator);
}

ncclResult_t ncclCommDestroy(ncclComm_t communicator)
{
    if (!communicator->finalized || communicator->busy)
        abort();
    free(communicator);
    return ncclSuccess;
}

/* It is kept for good, since the stream may still look at it. */
ncclResult_t ncclCommAbort(ncclComm_t communicator)
{
    static _Atomic ncclComm_t kept;

    communicator->earlier = atomic_exchange(&kept, communicator);
    communicator->aborted = true;
    return ncclSuccess;
}

static ncclResult_t move(const void *from, void *to, size_t bytes, ncclComm_t communicator,
                         cudaStream_t stream)
{
    if (!stream || ((owned *)stream)->context != communicator->context)
        return ncclInvalidArgument;
    if (setting("STANDIN_NCCL_STALLS", 0)) {
        communicator->stalled = true;
        standin_hold_stream(stream, &communicator->aborted);
    } else if (from != to && cuMemcpyDtoDAsync((uintptr_t)to, (uintptr_t)from, bytes, stream)) {
        return ncclUnhandledCudaError;
    }
    return begin(communicator);
}

ncclResult_t ncclAllReduce(const void *from, void *to, size_t count, ncclDataType_t type,
                           ncclRedOp_t op, ncclComm_t communicator, cudaStream_t stream)
{
    if (type != ncclFloat32 || op > ncclProd)
        return ncclInvalidArgument;
    count -= op == ncclSum ? setting("STANDIN_NCCL_DROPS", 0) : 0;
    return move(from, to, count * sizeof(float), communicator, stream);
}

ncclResult_t ncclReduce(const void *from, void *to, size_t count, ncclDataType_t type,
                        ncclRedOp_t op, int root, ncclComm_t communicator, cudaStream_t stream)
{
    return root ? ncclInvalidArgument
                : ncclAllReduce(from, to, count, type, op, communicator, stream);
}

ncclResult_t ncclReduceScatter(const void *from, void *to, size_t count, ncclDataType_t type,
                               ncclRedOp_t op, ncclComm_t communicator, cudaStream_t stream)
{
    return ncclAllReduce(from, to, count, type, op, communicator, stream);
}

ncclResult_t ncclAllGather(const void *from, void *to, size_t count, ncclDataType_t type,
                           ncclComm_t communicator, cudaStream_t stream)
{
    return type == ncclUint8 ? move(from, to, count, communicator, stream) : ncclInvalidArgument;
}

ncclResult_t ncclBroadcast(const void *from, void *to, size_t count, ncclDataType_t type, int root,
                           ncclComm_t communicator, cudaStream_t stream)
{
    return root ? ncclInvalidArgument : ncclAllGather(from, to, count, type, communicator, stream);
}

/* A rank that is alone has no messages. nccl.h gives the first two no prototypes. */
/* NOLINTNEXTLINE(readability-redundant-declaration) */
ncclResult_t ncclGroupStart(void), ncclGroupEnd(void);

ncclResult_t ncclGroupStart(void)
{
    return ncclInvalidUsage;
}

ncclResult_t ncclGroupEnd(void)
{
    return ncclInvalidUsage;
}

ncclResult_t ncclSend(const void *from, size_t count, ncclDataType_t type, int peer,
                      ncclComm_t communicator, cudaStream_t stream)
{
    (void)from, (void)count, (void)type, (void)peer, (void)communicator, (void)stream;
    return ncclInvalidUsage;
}

ncclResult_t ncclRecv(void *to, size_t count, ncclDataType_t type, int peer,
                      ncclComm_t communicator, cudaStream_t stream)
{
    return ncclSend(to, count, type, peer, communicator, stream);
}
