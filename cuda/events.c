#include "config.h"

#include "cuda/events.h"

#include "cuda/context.h"
#include "cuda/queue.h"

static CUresult record_on(CUstream stream, bool timed, CUevent *recorded)
{
    CUevent event;
    CUresult result =
        driver.cuEventCreate(&event, timed ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING);
    if (result != CUDA_SUCCESS)
        return result;
    result = driver.cuEventRecord(event, stream);
    if (result == CUDA_SUCCESS)
        *recorded = event;
    else
        driver.cuEventDestroy(event);
    return result;
}

gpa_status event_record(gpi_endpoint at, bool timed, void **event)
{
    CUevent recorded = NULL;
    CUresult result = IN_CONTEXT(at.context, record_on(at.stream, timed, &recorded));
    if (result == CUDA_SUCCESS)
        *event = recorded;
    return driver_check(result, "recording an event");
}

void event_forget(gpi_endpoint at, void *event)
{
    if (!exiting())
        IN_CONTEXT(at.context, driver.cuEventDestroy(event));
}

gpa_status event_poll(gpi_endpoint at, void *event, bool wait, bool *reached)
{
    CUresult result = IN_CONTEXT(at.context, wait ? driver.cuEventSynchronize(event)
                                                  : driver.cuEventQuery(event));
    if (result != CUDA_SUCCESS && result != CUDA_ERROR_NOT_READY)
        return driver_check(result, "waiting for an event");
    *reached = result == CUDA_SUCCESS;
    return spoilage_check(&at.queue->spoilage, GPA_OK);
}

gpa_status event_elapsed(gpi_endpoint at, void *start, void *end, double *seconds)
{
    float milliseconds = 0;
    CUresult result = IN_CONTEXT(at.context, driver.cuEventElapsedTime(&milliseconds, start, end));
    if (result == CUDA_SUCCESS)
        *seconds = milliseconds / 1e3;
    return driver_check(result, "timing two events");
}

gpa_status event_await(gpi_endpoint at, void *event)
{
    return driver_check(IN_CONTEXT(at.context, driver.cuStreamWaitEvent(at.stream, event, 0)),
                        "making a stream wait for an event");
}

/* The driver keeps a destroyed event for as long as a stream waits for it. */
static CUresult order(CUstream first, CUstream then)
{
    CUevent event;
    CUresult result = record_on(first, false, &event);
    if (result != CUDA_SUCCESS)
        return result;
    result = driver.cuStreamWaitEvent(then, event, 0);
    driver.cuEventDestroy(event);
    return result;
}

gpa_status stream_order(gpi_endpoint at, void *first, void *then)
{
    return driver_check(IN_CONTEXT(at.context, order(first, then)),
                        "making one stream wait for another");
}

/* CUDA cannot keep a stream alive, and a call on a destroyed one may crash, so only a wait for the
 * whole context is safe. The default streams always exist, and the legacy one follows the others.
 */
void stream_rejoin(gpi_endpoint at, void *stream)
{
    bool is_default = !stream || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD;
    if (!exiting())
        IN_CONTEXT(at.context,
                   is_default ? order(CU_STREAM_LEGACY, at.stream) : driver.cuCtxSynchronize());
}

void stream_drain(gpi_endpoint at)
{
    if (!exiting())
        IN_CONTEXT(at.context, driver.cuStreamSynchronize(at.stream));
}
