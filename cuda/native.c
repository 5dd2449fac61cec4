#include "config.h"

#include "cuda/native.h"

#include "cuda/context.h"
#include "cuda/devices.h"

gpa_status native_free_bytes(gpi_endpoint at, uint64_t *bytes)
{
    size_t available = 0, total = 0;
    CUresult result = IN_CONTEXT(at.context, driver.cuMemGetInfo(&available, &total));
    if (result == CUDA_SUCCESS)
        *bytes = available;
    return driver_check(result, "measuring free memory");
}

gpa_status native_stack(gpi_endpoint at, bool push)
{
    CUcontext current = NULL;

    if (push)
        return driver_check(driver.cuCtxPushCurrent(at.context), "making its context current");
    if (driver.cuCtxGetCurrent(&current) == CUDA_SUCCESS && current != at.context)
        return FAIL(GPA_ERROR_VALUE, "the context is not the current one of this thread");
    return driver_check(driver.cuCtxPopCurrent(&current), "restoring the current context");
}

static CUresult set_scheduling(unsigned scheduling)
{
    CUdevice device = 0;
    unsigned flags = 0;
    int active = 0;

    CUresult result = driver.cuCtxGetDevice(&device);
    if (result == CUDA_SUCCESS)
        result = driver.cuDevicePrimaryCtxGetState(device, &flags, &active);
    if (result != CUDA_SUCCESS)
        return result;
    /* Host memory is always mapped, and the flag that says so is deprecated. */
    flags &= ~(unsigned)(CU_CTX_SCHED_MASK | CU_CTX_MAP_HOST);
    return driver.cuDevicePrimaryCtxSetFlags(device, flags | scheduling);
}

gpa_status native_set_waiting(gpi_endpoint at, gpa_waiting waiting)
{
    static const unsigned scheduling[] = {[GPA_WAIT_AUTO] = CU_CTX_SCHED_AUTO,
                                          [GPA_WAIT_SPIN] = CU_CTX_SCHED_SPIN,
                                          [GPA_WAIT_SLEEP] = CU_CTX_SCHED_BLOCKING_SYNC};

    return driver_check(IN_CONTEXT(at.context, set_scheduling(scheduling[waiting])),
                        "choosing how to wait");
}

gpa_status native_open_stream(void *context, bool blocking, const gpi_device **device,
                              void **stream)
{
    unsigned flags = blocking ? CU_STREAM_DEFAULT : CU_STREAM_NON_BLOCKING;
    CUdevice handle = 0;
    CUstream made = NULL;

    CUresult result = IN_CONTEXT(context, driver.cuCtxGetDevice(&handle));
    if (result != CUDA_SUCCESS)
        return driver_check(result, "examining a CUcontext");
    const gpi_device *found = devices_with_handle(handle);
    if (!found)
        return FAIL(GPA_ERROR_VALUE, "the CUcontext is on none of the GPUs that the driver lists");
    result = IN_CONTEXT(context, driver.cuStreamCreate(&made, flags));
    if (result == CUDA_SUCCESS) {
        *device = found;
        *stream = made;
    }
    return driver_check(result, "creating a stream");
}

void native_close_stream(void *context, void *stream)
{
    if (!exiting())
        IN_CONTEXT(context, driver.cuStreamDestroy(stream));
}
