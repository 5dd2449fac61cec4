/* A stream and its memory: the parts of gpi_backend of the same names. */
#ifndef CUDA_QUEUE_H
#define CUDA_QUEUE_H

#include "cuda/devices.h"
#include "cuda/spoilage.h"
#include "cuda/staging.h"

struct gpi_queue {
    CUcontext context;
    CUstream stream;
    bool owns_stream;
    const cuda_gpu *gpu;
    staging staging;
    spoilage spoilage;
};

gpa_status queue_open(const gpi_device *device, void *stream, gpi_queue **opened,
                      gpi_native *native);
void queue_close(gpi_queue *queue);
gpa_status queue_allocate(gpi_queue *queue, size_t bytes, gpi_memory *memory);
void queue_release(gpi_queue *queue, gpi_memory memory);
gpa_status queue_upload(gpi_queue *queue, gpi_memory to, size_t offset, const void *from,
                        size_t bytes);
gpa_status queue_download(gpi_queue *queue, void *to, gpi_memory from, size_t offset, size_t bytes);
gpa_status queue_finish(gpi_queue *queue);

/* Enters the context and waits for queued work, which may use what is about to be released. Returns
 * false if the driver has shut down, and has released everything itself. */
bool queue_enter_to_release(const gpi_queue *queue, void **saved);

#endif
