#include "config.h"

#include "cuda/interop.h"

#include "cuda/context.h"
#include "cuda/events.h"
#include "cuda/native.h"
#include "cuda/peer.h"
#include "cuda/ranges.h"

#include <string.h>

_Static_assert(sizeof(gpi_shared) == sizeof(CUipcMemHandle), "a gpi_shared is a CUipcMemHandle");

static gpa_status pin(gpi_endpoint at, size_t bytes, gpi_pinned *pinned)
{
    void *address = NULL;
    CUresult result =
        IN_CONTEXT(at.context, driver.cuMemHostAlloc(&address, bytes, CU_MEMHOSTALLOC_PORTABLE));
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        return FAIL(GPA_ERROR_MEMORY, "CUDA cannot pin %zu bytes of host memory", bytes);
    if (result == CUDA_SUCCESS)
        *pinned = (gpi_pinned){.address = address};
    return driver_check(result, "pinning host memory");
}

static void unpin(gpi_endpoint at, const gpi_pinned *pinned)
{
    if (!exiting())
        IN_CONTEXT(at.context, driver.cuMemFreeHost(pinned->address));
}

static gpa_status start_upload(gpi_endpoint at, gpi_memory to, size_t offset, const void *from,
                               size_t bytes)
{
    return driver_check(IN_CONTEXT(at.context, driver.cuMemcpyHtoDAsync((uintptr_t)to + offset,
                                                                        from, bytes, at.stream)),
                        "starting a copy to the GPU");
}

static gpa_status start_download(gpi_endpoint at, void *to, gpi_memory from, size_t offset,
                                 size_t bytes)
{
    return driver_check(IN_CONTEXT(at.context, driver.cuMemcpyDtoHAsync(
                                                   to, (uintptr_t)from + offset, bytes, at.stream)),
                        "starting a copy from the GPU");
}

/* Where an address lies. An address that the driver does not know has type 0. */
typedef struct residence {
    unsigned type, managed;
    int ordinal;
    CUdevice current;
} residence;

static CUresult find_residence(CUdeviceptr address, residence *r)
{
    CUpointer_attribute which[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                   CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                   CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    void *answers[] = {&r->type, &r->managed, &r->ordinal};
    CUresult result = driver.cuPointerGetAttributes(COUNT_OF(which), which, answers, address);
    return result == CUDA_SUCCESS ? driver.cuCtxGetDevice(&r->current) : result;
}

static gpa_status inspect_byte(gpi_endpoint at, CUdeviceptr address, const char *which)
{
    residence r = {0};
    CUresult result = IN_CONTEXT(at.context, find_residence(address, &r));

    if (result != CUDA_SUCCESS || r.managed)
        return driver_check(result, "examining a pointer");
    if (r.type != CU_MEMORYTYPE_DEVICE)
        return FAIL(GPA_ERROR_VALUE, "the %s element, at %#llx, is not in the memory of a GPU",
                    which, (unsigned long long)address);
    if (r.ordinal != r.current)
        return FAIL(GPA_ERROR_VALUE, "the memory is on cuda%d, not cuda%d", r.ordinal, r.current);
    return GPA_OK;
}

/* An array may span several mappings, so the bounds of one allocation would refuse good ones. */
static gpa_status inspect(gpi_endpoint at, gpi_memory memory, size_t first, size_t end,
                          bool *writable)
{
    (void)writable;
    gpa_status status = inspect_byte(at, (uintptr_t)memory + first, "lowest");
    return status == GPA_OK ? inspect_byte(at, (uintptr_t)memory + end - 1, "highest") : status;
}

static CUresult name_allocation(CUdeviceptr address, CUdeviceptr *base, CUipcMemHandle *handle)
{
    size_t bytes;
    CUresult result = driver.cuMemGetAddressRange(base, &bytes, address);
    return result == CUDA_SUCCESS ? driver.cuIpcGetMemHandle(handle, *base) : result;
}

static gpa_status share(gpi_endpoint at, gpi_memory memory, gpi_shared *shared, size_t *offset)
{
    CUdeviceptr base = 0;
    CUipcMemHandle handle;
    CUresult result = IN_CONTEXT(at.context, name_allocation((uintptr_t)memory, &base, &handle));
    if (result == CUDA_SUCCESS) {
        memcpy(shared, &handle, sizeof handle);
        *offset = (uintptr_t)memory - base;
    }
    return driver_check(result, "sharing memory with other processes");
}

static gpa_status open_shared(gpi_endpoint at, const gpi_shared *shared, gpi_memory *memory)
{
    CUdeviceptr base = 0;
    CUipcMemHandle handle;
    memcpy(&handle, shared, sizeof handle);
    CUresult result = IN_CONTEXT(
        at.context, driver.cuIpcOpenMemHandle(&base, handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    if (result == CUDA_SUCCESS)
        *memory = (gpi_memory)(uintptr_t)base;
    return driver_check(result, "opening another process's memory");
}

static void close_shared(gpi_endpoint at, gpi_memory memory)
{
    if (!exiting())
        IN_CONTEXT(at.context, driver.cuIpcCloseMemHandle((uintptr_t)memory));
}

static gpa_status mark(gpi_endpoint at, uint32_t *word, uint32_t value)
{
    at.queue->spoilage.possible = true;
    return driver_check(
        IN_CONTEXT(at.context, driver.cuStreamWriteValue32(at.stream, (uintptr_t)word, value, 0)),
        "marking a stream's progress");
}

static void spoil(gpi_endpoint at, const char *message)
{
    spoilage_set(&at.queue->spoilage, message);
}

const gpi_interop cuda_interop = {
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
    .rejoin = stream_rejoin,
    .inspect = inspect,
    .share = share,
    .open_shared = open_shared,
    .close_shared = close_shared,
    .free_bytes = native_free_bytes,
    .stack = native_stack,
    .set_waiting = native_set_waiting,
    .open_stream = native_open_stream,
    .close_stream = native_close_stream,
    .mark = mark,
    .spoil = spoil,
    .copy = peer_copy,
#ifdef HAVE_NVTX
    .has_tool = ranges_have_tool,
    .push_range = ranges_push,
    .pop_range = ranges_pop,
#endif
};
