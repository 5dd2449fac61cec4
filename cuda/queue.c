#include "config.h"

#include "cuda/queue.h"

#include "cuda/context.h"

#include <stdlib.h>

_Static_assert(sizeof(gpi_memory) == sizeof(CUdeviceptr), "a gpi_memory holds a CUdeviceptr");

static gpa_status enter_native(void *context, void **saved)
{
    return driver_check(context_enter(context, saved), "making its context current");
}

bool queue_enter_to_release(const gpi_queue *queue, void **saved)
{
    *saved = NULL;
    if (exiting() || context_enter(queue->context, saved) != CUDA_SUCCESS)
        return false;
    driver.cuStreamSynchronize(queue->stream);
    return true;
}

static gpa_status attach_stream(gpi_queue *queue)
{
    void *saved;
    CUcontext owner = queue->context;
    CUresult result = context_enter(queue->context, &saved);
    if (result == CUDA_SUCCESS)
        result = queue->owns_stream ? driver.cuStreamCreate(&queue->stream, CU_STREAM_NON_BLOCKING)
                                    : driver.cuStreamGetCtx(queue->stream, &owner);
    context_leave(saved);
    if (result == CUDA_SUCCESS && owner != queue->context)
        return FAIL(GPA_ERROR_VALUE, "the stream does not belong to the primary context of %s",
                    queue->gpu->name);
    return driver_check(result, "setting up a stream");
}

gpa_status queue_open(const gpi_device *device, void *stream, gpi_queue **opened,
                      gpi_native *native)
{
    if (stream == CU_STREAM_PER_THREAD)
        return FAIL(GPA_ERROR_VALUE, "a context needs one stream for all threads, which "
                                     "CU_STREAM_PER_THREAD is not");
    const cuda_gpu *gpu;
    gpa_status status = devices_acquire(device, &gpu);
    if (status != GPA_OK)
        return status;

    gpi_queue *queue = malloc(sizeof *queue);
    if (!queue)
        return FAIL_HOST_MEMORY();
    *queue =
        (gpi_queue){.context = gpu->context, .stream = stream, .owns_stream = !stream, .gpu = gpu};
    status = attach_stream(queue);
    if (status != GPA_OK) {
        free(queue);
        return status;
    }
    staging_init(&queue->staging);
    spoilage_init(&queue->spoilage);
    *opened = queue;
    *native = (gpi_native){queue->context, queue->stream, enter_native, context_leave};
    return GPA_OK;
}

void queue_close(gpi_queue *queue)
{
    void *saved;
    if (queue_enter_to_release(queue, &saved)) {
        staging_destroy(&queue->staging);
        if (queue->owns_stream)
            driver.cuStreamDestroy(queue->stream);
    }
    context_leave(saved);
    free(queue);
}

gpa_status queue_allocate(gpi_queue *queue, size_t bytes, gpi_memory *memory)
{
    void *saved;
    CUdeviceptr address = 0;
    size_t available = 0, total = 0;
    CUresult result = context_enter(queue->context, &saved);
    if (result == CUDA_SUCCESS)
        result = driver.cuMemAlloc(&address, bytes ? bytes : 1);
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        driver.cuMemGetInfo(&available, &total);
    context_leave(saved);

    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        return FAIL(GPA_ERROR_MEMORY,
                    "out of memory on %s: %zu bytes were needed, and %zu of its %zu are free",
                    queue->gpu->name, bytes, available, total);
    if (result == CUDA_SUCCESS)
        *memory = (gpi_memory)(uintptr_t)address;
    return driver_check(result, "allocating memory");
}

void queue_release(gpi_queue *queue, gpi_memory memory)
{
    void *saved;
    if (queue_enter_to_release(queue, &saved))
        driver.cuMemFree((uintptr_t)memory);
    context_leave(saved);
}

static CUresult copy(gpi_queue *queue, bool upload, void *host, CUdeviceptr device, size_t bytes)
{
    void *saved;
    CUresult result = context_enter(queue->context, &saved);
    if (result == CUDA_SUCCESS)
        result = staging_copy(&queue->staging, &(transfer){queue->context, queue->stream, upload,
                                                           host, device, bytes});
    context_leave(saved);
    return result;
}

gpa_status queue_upload(gpi_queue *queue, gpi_memory to, size_t offset, const void *from,
                        size_t bytes)
{
    return driver_check(copy(queue, true, (void *)from, (uintptr_t)to + offset, bytes),
                        "copying to the GPU");
}

gpa_status queue_download(gpi_queue *queue, void *to, gpi_memory from, size_t offset, size_t bytes)
{
    CUresult result = copy(queue, false, to, (uintptr_t)from + offset, bytes);
    return spoilage_check(&queue->spoilage, driver_check(result, "copying from the GPU"));
}

gpa_status queue_finish(gpi_queue *queue)
{
    void *saved;
    CUresult result = context_enter(queue->context, &saved);
    if (result == CUDA_SUCCESS)
        result = driver.cuStreamSynchronize(queue->stream);
    context_leave(saved);
    return spoilage_check(&queue->spoilage, driver_check(result, "waiting for the GPU"));
}
