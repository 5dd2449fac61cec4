/* The stand-in driver's memory, copies and events. A copy happens as late as CUDA allows, when
 * something waits for it, so that a missing wait shows as wrong data. */
#include "config.h"

#include "t/modules/standin/standin.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/queue.h>
#include <time.h>
#include <unistd.h>

typedef struct block {
    LIST_ENTRY(block) link;
    char *start;
    size_t bytes;
    CUdevice device;
} block;

typedef struct copy {
    STAILQ_ENTRY(copy) link;
    void *to;
    const void *from; /* NULL to write `word`. */
    size_t bytes;
    uint32_t word;
    const atomic_bool *gate; /* Unless it is NULL, all that happens is a wait for it to open. */
} copy;

struct CUevent_st {
    uint64_t copies_before;
    bool timed;
    double milliseconds;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, block) blocks;
static size_t bytes_in_use;
static STAILQ_HEAD(, copy) queued = STAILQ_HEAD_INITIALIZER(queued);
static uint64_t copies_queued, copies_done;

CUresult cuMemGetInfo(size_t *available, size_t *total)
{
    cuDeviceTotalMem(total, 0);
    pthread_mutex_lock(&lock);
    *available = bytes_in_use < *total ? *total - bytes_in_use : 0;
    pthread_mutex_unlock(&lock);
    return standin_context() ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuCtxGetDevice(CUdevice *device)
{
    CUcontext primary = NULL;
    if (!standin_context())
        return CUDA_ERROR_INVALID_CONTEXT;
    *device = 0;
    while (cuDevicePrimaryCtxRetain(&primary, *device) == CUDA_SUCCESS &&
           primary != standin_context())
        ++*device;
    return CUDA_SUCCESS;
}

/* Maps a file, or new pages if `fd` is -1. They cost nothing until a copy touches them, and kernels
 * never do. */
static CUresult map_block(CUdeviceptr *address, size_t bytes, int fd)
{
    block *made = malloc(sizeof *made);
    if (!made)
        return CUDA_ERROR_OUT_OF_MEMORY;
    made->bytes = bytes;
    cuCtxGetDevice(&made->device);
    made->start = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       fd < 0 ? MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE : MAP_SHARED, fd, 0);
    if (made->start == MAP_FAILED) {
        free(made);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    pthread_mutex_lock(&lock);
    LIST_INSERT_HEAD(&blocks, made, link);
    bytes_in_use += bytes;
    pthread_mutex_unlock(&lock);
    *address = (uintptr_t)made->start;
    return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes)
{
    size_t available, total;
    CUresult result = cuMemGetInfo(&available, &total);
    if (result != CUDA_SUCCESS)
        return result;
    if (bytes == 0)
        return CUDA_ERROR_INVALID_VALUE;
    return bytes <= available ? map_block(address, bytes, -1) : CUDA_ERROR_OUT_OF_MEMORY;
}

/* Call it with the lock held. */
static block *block_holding(CUdeviceptr address, size_t bytes)
{
    for (block *b = LIST_FIRST(&blocks); b; b = LIST_NEXT(b, link))
        if (address >= (uintptr_t)b->start && address + bytes <= (uintptr_t)b->start + b->bytes)
            return b;
    return NULL;
}

CUresult cuMemFree(CUdeviceptr address)
{
    standin_complete_copies();
    pthread_mutex_lock(&lock);
    block *found = block_holding(address, 1);
    if (!found || (uintptr_t)found->start != address) {
        fputs("stand-in: cuMemFree of an address that cuMemAlloc did not give\n", stderr);
        abort();
    }
    LIST_REMOVE(found, link);
    bytes_in_use -= found->bytes;
    pthread_mutex_unlock(&lock);
    munmap(found->start, found->bytes);
    free(found);
    return CUDA_SUCCESS;
}

CUresult cuMemHostAlloc(void **memory, size_t bytes, unsigned flags)
{
    if (!standin_context() || (flags & ~(unsigned)CU_MEMHOSTALLOC_PORTABLE))
        return CUDA_ERROR_INVALID_CONTEXT;
    if (setting("STANDIN_CUDA_TRACE", 0))
        fputs("stand-in: pinning memory\n", stderr);
    *memory = setting("STANDIN_CUDA_PINNING", 1) ? malloc(bytes) : NULL;
    return *memory ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuMemFreeHost(void *memory)
{
    free(memory);
    return CUDA_SUCCESS;
}

/* A copy of the block that holds an address; one of no bytes if none does. */
static block find_block(CUdeviceptr address)
{
    pthread_mutex_lock(&lock);
    const block *found = block_holding(address, 1);
    block result = found ? *found : (block){0};
    pthread_mutex_unlock(&lock);
    return result;
}

/* All host memory passes for pageable, for which the answers are 0. */
CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **answers,
                                CUdeviceptr address)
{
    block found = find_block(address);
    for (unsigned i = 0; i < count; i++) {
        if (attributes[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
            *(unsigned *)answers[i] = found.bytes ? CU_MEMORYTYPE_DEVICE : 0;
        else if (attributes[i] == CU_POINTER_ATTRIBUTE_IS_MANAGED)
            *(unsigned *)answers[i] = 0;
        else if (attributes[i] == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL)
            *(int *)answers[i] = found.device;
        else
            return CUDA_ERROR_INVALID_VALUE;
    }
    return CUDA_SUCCESS;
}

CUresult cuMemGetAddressRange(CUdeviceptr *base, size_t *bytes, CUdeviceptr address)
{
    block found = find_block(address);
    *base = (uintptr_t)found.start;
    *bytes = found.bytes;
    return standin_context() && found.bytes ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

/* An IPC handle names a descriptor, so only the exporter's children can open it. */
typedef struct shared_file {
    pid_t process;
    int fd;
    size_t bytes;
} shared_file;

CUresult cuIpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr base)
{
    block found = find_block(base);
    if (!standin_context() || (uintptr_t)found.start != base)
        return CUDA_ERROR_INVALID_VALUE;
    shared_file file = {getpid(), memfd_create("stand-in", 0), found.bytes};
    if (write(file.fd, found.start, found.bytes) != (ssize_t)found.bytes ||
        mmap(found.start, found.bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file.fd,
             0) == MAP_FAILED)
        return CUDA_ERROR_MAP_FAILED;
    *handle = (CUipcMemHandle){0};
    memcpy(handle, &file, sizeof file);
    return CUDA_SUCCESS;
}

CUresult cuIpcOpenMemHandle(CUdeviceptr *base, CUipcMemHandle handle, unsigned flags)
{
    shared_file file;
    memcpy(&file, &handle, sizeof file);
    if (!standin_context() || file.process == getpid())
        return CUDA_ERROR_INVALID_CONTEXT;
    return flags == CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS ? map_block(base, file.bytes, file.fd)
                                                       : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuIpcCloseMemHandle(CUdeviceptr base)
{
    return cuMemFree(base);
}

static CUresult enqueue(copy wanted, CUdeviceptr device_side, CUstream stream)
{
    if (!standin_owns(stream))
        return CUDA_ERROR_INVALID_CONTEXT;
    pthread_mutex_lock(&lock);
    bool fits = !wanted.from || block_holding(device_side, wanted.bytes);
    copy *made = fits ? malloc(sizeof *made) : NULL;
    if (made) {
        *made = wanted;
        STAILQ_INSERT_TAIL(&queued, made, link);
        copies_queued++;
    }
    pthread_mutex_unlock(&lock);
    return made ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes, CUstream stream)
{
    return enqueue((copy){.to = (void *)(uintptr_t)to, .from = from, .bytes = bytes}, to, stream);
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    return enqueue((copy){.to = to, .from = (void *)(uintptr_t)from, .bytes = bytes}, from, stream);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    if (find_block(to).device != find_block(from).device)
        return CUDA_ERROR_INVALID_VALUE;
    return cuMemcpyHtoDAsync(to, (void *)(uintptr_t)from, bytes, stream);
}

static bool lies_in(CUdeviceptr address, CUcontext context)
{
    CUcontext owner = NULL;
    cuDevicePrimaryCtxRetain(&owner, find_block(address).device);
    return owner == context;
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                           CUcontext from_context, size_t bytes, CUstream stream)
{
    if (!lies_in(to, to_context) || !lies_in(from, from_context))
        return CUDA_ERROR_INVALID_CONTEXT;
    return cuMemcpyHtoDAsync(to, (void *)(uintptr_t)from, bytes, stream);
}

CUresult cuDeviceCanAccessPeer(int *possible, CUdevice device, CUdevice peer)
{
    *possible = device != peer;
    return CUDA_SUCCESS;
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags)
{
    return peer == standin_context() || flags ? CUDA_ERROR_INVALID_VALUE
                                              : CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED;
}

CUresult cuStreamWriteValue32(CUstream stream, CUdeviceptr to, cuuint32_t value, unsigned flags)
{
    copy write = {.to = (void *)(uintptr_t)to, .bytes = sizeof value, .word = value};
    return flags ? CUDA_ERROR_INVALID_VALUE : enqueue(write, 0, stream);
}

CUresult standin_hold_stream(CUstream stream, const atomic_bool *gate)
{
    return enqueue((copy){.gate = gate}, 0, stream);
}

static void complete_first(uint64_t count)
{
    pthread_mutex_lock(&lock);
    for (; copies_done < count && !STAILQ_EMPTY(&queued); copies_done++) {
        copy *next = STAILQ_FIRST(&queued);
        STAILQ_REMOVE_HEAD(&queued, link);
        while (next->gate && !*next->gate)
            usleep(1000); /* NOLINT(clang-analyzer-unix.BlockInCriticalSection) */
        if (!next->gate)
            memcpy(next->to, next->from ? next->from : &next->word, next->bytes);
        free(next);
    }
    pthread_mutex_unlock(&lock);
}

void standin_complete_copies(void)
{
    complete_first(UINT64_MAX);
}

CUresult cuCtxSynchronize(void)
{
    standin_complete_copies();
    return standin_context() ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuEventCreate(CUevent *event, unsigned flags)
{
    if (!standin_context())
        return CUDA_ERROR_INVALID_CONTEXT;
    *event = calloc(1, sizeof **event);
    if (*event)
        (*event)->timed = !(flags & CU_EVENT_DISABLE_TIMING);
    return *event ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

static CUresult check_stream(CUstream stream)
{
    bool is_default = !stream || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD;
    return standin_context() && (is_default || standin_owns(stream)) ? CUDA_SUCCESS
                                                                     : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuEventRecord(CUevent event, CUstream stream)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    pthread_mutex_lock(&lock);
    event->copies_before = copies_queued;
    event->milliseconds = 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
    pthread_mutex_unlock(&lock);
    return check_stream(stream);
}

/* The copies of all streams are in one queue, so they are in order already. */
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags)
{
    return event && flags == 0 ? check_stream(stream) : CUDA_ERROR_INVALID_VALUE;
}

/* Copies that a query finds unfinished are done by the next one. */
CUresult cuEventQuery(CUevent event)
{
    pthread_mutex_lock(&lock);
    bool reached = copies_done >= event->copies_before;
    pthread_mutex_unlock(&lock);
    complete_first(event->copies_before);
    return reached ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end)
{
    if (!start->timed || !end->timed)
        return CUDA_ERROR_INVALID_HANDLE;
    *milliseconds = (float)(end->milliseconds - start->milliseconds);
    return cuEventQuery(start) == CUDA_SUCCESS ? cuEventQuery(end) : CUDA_ERROR_NOT_READY;
}

CUresult cuEventSynchronize(CUevent event)
{
    complete_first(event->copies_before);
    return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent event)
{
    free(event);
    return CUDA_SUCCESS;
}
