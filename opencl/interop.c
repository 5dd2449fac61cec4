#include "config.h"

#include "opencl/interop.h"

#include "opencl/events.h"
#include "opencl/native.h"
#include "opencl/queue.h"

/* OpenCL has no call for pinned memory, but drivers pin a buffer that they allocate on the host,
 * and know its mapped address when it is the host's side of a copy. */
static gpa_status pin(gpi_endpoint at, size_t bytes, gpi_pinned *pinned)
{
    cl_int code;
    void *address = NULL;
    cl_mem buffer =
        clCreateBuffer(at.context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &code);

    if (code == CL_SUCCESS)
        address = clEnqueueMapBuffer(at.queue->side, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                     bytes, 0, NULL, NULL, &code);
    if (code == CL_SUCCESS) {
        *pinned = (gpi_pinned){address, buffer};
        return GPA_OK;
    }
    if (buffer)
        clReleaseMemObject(buffer);
    if (queue_lacks_memory(code))
        return FAIL(GPA_ERROR_MEMORY, "%s cannot pin %zu bytes of host memory",
                    at.queue->device->name, bytes);
    return opencl_check(code, "pinning host memory");
}

static void unpin(gpi_endpoint at, const gpi_pinned *pinned)
{
    if (exiting())
        return;
    clEnqueueUnmapMemObject(at.queue->side, pinned->buffer, pinned->address, 0, NULL, NULL);
    clFinish(at.queue->side);
    clReleaseMemObject(pinned->buffer);
}

static gpa_status start_upload(gpi_endpoint at, gpi_memory to, size_t offset, const void *from,
                               size_t bytes)
{
    cl_int code = clEnqueueWriteBuffer(at.stream, to, CL_FALSE, offset, bytes, from, 0, NULL, NULL);
    return opencl_check(code == CL_SUCCESS ? clFlush(at.stream) : code,
                        "starting a copy to the device");
}

static gpa_status start_download(gpi_endpoint at, void *to, gpi_memory from, size_t offset,
                                 size_t bytes)
{
    cl_int code = clEnqueueReadBuffer(at.stream, from, CL_FALSE, offset, bytes, to, 0, NULL, NULL);
    return opencl_check(code == CL_SUCCESS ? clFlush(at.stream) : code,
                        "starting a copy from the device");
}

typedef struct buffer_facts {
    cl_mem_object_type type;
    cl_mem_flags flags;
    cl_context context;
    size_t bytes;
    void *host;
    cl_device_type device_type;
} buffer_facts;

static cl_int examine(const gpi_queue *queue, cl_mem buffer, buffer_facts *facts)
{
    const struct {
        cl_mem_info what;
        size_t bytes;
        void *answer;
    } queries[] = {
        {CL_MEM_TYPE, sizeof facts->type, &facts->type},
        {CL_MEM_FLAGS, sizeof facts->flags, &facts->flags},
        {CL_MEM_CONTEXT, sizeof(cl_context), &facts->context},
        {CL_MEM_SIZE, sizeof facts->bytes, &facts->bytes},
        {CL_MEM_HOST_PTR, sizeof facts->host, &facts->host},
    };
    cl_int code = clGetDeviceInfo(queue->device->id, CL_DEVICE_TYPE, sizeof facts->device_type,
                                  &facts->device_type, NULL);

    for (int i = 0; i < COUNT_OF(queries) && code == CL_SUCCESS; i++)
        code =
            clGetMemObjectInfo(buffer, queries[i].what, queries[i].bytes, queries[i].answer, NULL);
    return code;
}

static gpa_status inspect(gpi_endpoint at, gpi_memory memory, size_t first, size_t end,
                          bool *writable)
{
    buffer_facts facts = {0};
    cl_int code = examine(at.queue, memory, &facts);

    (void)first;
    if (code != CL_SUCCESS)
        return opencl_check(code, "examining a cl_mem");
    if (facts.context != at.context)
        return FAIL(GPA_ERROR_VALUE, "the cl_mem belongs to another cl_context; give "
                                     "gpa_context_new a command queue of that one");
    if (facts.type != CL_MEM_OBJECT_BUFFER || (facts.flags & CL_MEM_WRITE_ONLY))
        return FAIL(GPA_ERROR_VALUE, "the cl_mem is not a buffer that kernels can read");
    if (end > facts.bytes)
        return FAIL(GPA_ERROR_VALUE, "the elements end %zu bytes into a cl_mem of %zu", end,
                    facts.bytes);
    /* A CPU device works on the host's memory where it is, and faults on a misaligned vector. */
    if ((facts.device_type & CL_DEVICE_TYPE_CPU) &&
        (uintptr_t)facts.host % GPI_MEMORY_ALIGNMENT != 0)
        return FAIL(GPA_ERROR_VALUE, "the cl_mem uses host memory that is not aligned to %d bytes",
                    GPI_MEMORY_ALIGNMENT);
    if (facts.flags & CL_MEM_READ_ONLY)
        *writable = false;
    return GPA_OK;
}

/* The source's queue waits in turn, because its later work may reuse the buffer. */
static gpa_status copy(gpi_place to, gpi_place from, size_t bytes, bool *direct)
{
    *direct = to.at.context == from.at.context;
    if (!*direct)
        return GPA_OK;
    gpa_status status = stream_order(to.at, from.at.stream, to.at.stream);
    if (status == GPA_OK)
        status = opencl_check(clEnqueueCopyBuffer(to.at.stream, from.memory, to.memory, from.offset,
                                                  to.offset, bytes, 0, NULL, NULL),
                              "copying between contexts");
    return status == GPA_OK ? stream_order(from.at, to.at.stream, from.at.stream) : status;
}

const gpi_interop opencl_interop = {
    .record = event_record,
    .forget = event_forget,
    .poll = event_poll,
    .elapsed = event_elapsed,
    .drain = stream_drain,
    .pin = pin,
    .unpin = unpin,
    .start_upload = start_upload,
    .start_download = start_download,
    .await = event_await,
    .order = stream_order,
    .hold = stream_hold,
    .rejoin = stream_rejoin,
    .inspect = inspect,
    .copy = copy,
    .free_bytes = native_free_bytes,
    .retain_buffer = native_retain_buffer,
    .release_buffer = native_release_buffer,
    .open_stream = native_open_stream,
    .close_stream = native_close_stream,
};
