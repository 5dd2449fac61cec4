#include "config.h"

#include "opencl/native.h"

#include "opencl/queue.h"

/* More than any platform puts in one context. */
#define MOST_DEVICES 64

gpa_status native_free_bytes(gpi_endpoint at, uint64_t *bytes)
{
    uint64_t held = at.queue->device->allocated;
    *bytes = held < at.queue->capacity ? at.queue->capacity - held : 0;
    return GPA_OK;
}

gpa_status native_retain_buffer(gpi_memory memory, size_t *bytes)
{
    cl_int code = clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof *bytes, bytes, NULL);
    return opencl_check(code == CL_SUCCESS ? clRetainMemObject(memory) : code,
                        "retaining a cl_mem");
}

void native_release_buffer(gpi_memory memory)
{
    if (!exiting())
        clReleaseMemObject(memory);
}

gpa_status native_open_stream(void *context, bool blocking, const gpi_device **device,
                              void **stream)
{
    cl_device_id ids[MOST_DEVICES] = {0};
    cl_int code = clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof ids, ids, NULL);

    (void)blocking;
    if (code != CL_SUCCESS)
        return opencl_check(code, "examining a cl_context");
    const gpi_device *found = devices_with_id(ids[0]);
    if (!found)
        return FAIL(GPA_ERROR_VALUE, "the cl_context is on a sub-device, which is not supported");
    cl_command_queue commands = clCreateCommandQueue(context, ids[0], 0, &code);
    if (code == CL_SUCCESS) {
        *device = found;
        *stream = commands;
    }
    return opencl_check(code, "creating a command queue");
}

void native_close_stream(void *context, void *stream)
{
    (void)context;
    if (!exiting())
        clReleaseCommandQueue(stream);
}
