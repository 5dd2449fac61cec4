#include "config.h"

#include "cuda/peer.h"

#include "cuda/context.h"
#include "cuda/events.h"

/* Makes later work on one queue wait for what is on the other, which may be another GPU's. */
static gpa_status follow(gpi_endpoint then, gpi_endpoint first)
{
    void *event;
    gpa_status status = event_record(first, false, &event);
    if (status != GPA_OK)
        return status;
    status = event_await(then, event);
    event_forget(first, event);
    return status;
}

/* Without this access, the driver takes a copy through pinned memory of its own. So a refusal, as
 * when it is enabled already or a GPU has too many peers, is no failure. */
static void allow_access(const gpi_queue *queue, const gpi_queue *peer)
{
    int possible = 0;
    driver.cuDeviceCanAccessPeer(&possible, queue->gpu->handle, peer->gpu->handle);
    if (possible)
        IN_CONTEXT(queue->context, driver.cuCtxEnablePeerAccess(peer->context, 0));
}

static CUresult start_copy(gpi_place to, gpi_place from, size_t bytes)
{
    CUdeviceptr target = (uintptr_t)to.memory + to.offset;
    CUdeviceptr source = (uintptr_t)from.memory + from.offset;

    if (to.at.context == from.at.context)
        return driver.cuMemcpyDtoDAsync(target, source, bytes, to.at.stream);
    allow_access(to.at.queue, from.at.queue);
    allow_access(from.at.queue, to.at.queue);
    return driver.cuMemcpyPeerAsync(target, to.at.context, source, from.at.context, bytes,
                                    to.at.stream);
}

/* The source's stream waits in turn, because its later work may reuse the memory. */
gpa_status peer_copy(gpi_place to, gpi_place from, size_t bytes, bool *direct)
{
    (void)direct;
    /* What a cancelled collective left must not reach a context that knows nothing of it. */
    gpa_status status = from.at.queue->spoilage.possible ? queue_finish(from.at.queue) : GPA_OK;
    if (status == GPA_OK)
        status = follow(to.at, from.at);
    if (status == GPA_OK)
        status = driver_check(IN_CONTEXT(to.at.context, start_copy(to, from, bytes)),
                              "copying between contexts");
    return status == GPA_OK ? follow(from.at, to.at) : status;
}
