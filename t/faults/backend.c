/* A back end that passes each call on to a real one, unless a fault strikes it. */
#include "config.h"

#include "fault.h"

#include "core/abi/interop.h"
#include "core/context.h"

#include <stdlib.h>
#include <string.h>

atomic_int device_objects_held;

static const gpi_backend *real;

/* Every trial has a new context, so that it compiles again. These make that cheap. */
typedef struct known_kernel {
    struct known_kernel *next;
    const gpi_backend *backend;
    gpi_kernel *kernel;
    char source[];
} known_kernel;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static known_kernel *known;

#define UNLESS_STRUCK(kind, call) (fault_strikes(kind) ? fault_record_error(INJECTED) : (call))

static gpa_status held(gpa_status status)
{
    device_objects_held += status == GPA_OK;
    return status;
}

/* The pool retries after a lack of memory, so that error is a real one. */
static gpa_status allocate(gpi_queue *queue, size_t bytes, gpi_memory *memory)
{
    return held(real->allocate(queue, fault_strikes(DEVICE_MEMORY) ? SIZE_MAX / 4 : bytes, memory));
}

static void release(gpi_queue *queue, gpi_memory memory)
{
    device_objects_held--;
    real->release(queue, memory);
}

static gpa_status upload(gpi_queue *queue, gpi_memory to, size_t offset, const void *from,
                         size_t bytes)
{
    return UNLESS_STRUCK(TRANSFER, real->upload(queue, to, offset, from, bytes));
}

static gpa_status download(gpi_queue *queue, void *to, gpi_memory from, size_t offset, size_t bytes)
{
    return UNLESS_STRUCK(TRANSFER, real->download(queue, to, from, offset, bytes));
}

static gpa_status finish(gpi_queue *queue)
{
    return UNLESS_STRUCK(TRANSFER, real->finish(queue));
}

static gpa_status find_or_compile(gpi_queue *queue, const char *source, const char *entry,
                                  gpi_kernel **kernel)
{
    known_kernel *k = known;

    while (k && (k->backend != real || strcmp(k->source, source) != 0))
        k = k->next;
    if (!k) {
        size_t bytes = strlen(source) + 1;
        gpa_status status = real->compile(queue, source, entry, kernel, NULL, NULL);
        if (status != GPA_OK)
            return status;
        if (!(k = malloc(sizeof *k + bytes)))
            abort();
        *k = (known_kernel){known, real, *kernel};
        memcpy(k->source, source, bytes);
        known = k;
    }
    *kernel = k->kernel;
    return GPA_OK;
}

/* Its binary is a token, so that the disk cache is written and read whatever the driver. */
static gpa_status compile(gpi_queue *queue, const char *source, const char *entry,
                          gpi_kernel **kernel, void **binary, size_t *bytes)
{
    if (fault_strikes(COMPILATION))
        return fault_record_error(INJECTED);
    pthread_mutex_lock(&lock);
    fault_exempt = true;
    gpa_status status = find_or_compile(queue, source, entry, kernel);
    fault_exempt = false;
    pthread_mutex_unlock(&lock);
    if (status == GPA_OK && binary) {
        *binary = strdup(entry);
        *bytes = strlen(entry);
    }
    return held(status);
}

static gpa_status load(gpi_queue *queue, const void *binary, size_t bytes, const char *entry,
                       gpi_kernel **kernel)
{
    (void)queue, (void)binary, (void)bytes, (void)entry, (void)kernel;
    return fault_record_error(INJECTED);
}

static void unload(gpi_queue *queue, gpi_kernel *kernel)
{
    (void)queue, (void)kernel;
    device_objects_held--;
}

static gpa_status launch(gpi_queue *queue, gpi_kernel *kernel, const gpi_launch *work)
{
    return UNLESS_STRUCK(LAUNCH, real->launch(queue, kernel, work));
}

static gpa_status record(gpi_endpoint at, bool timed, void **event)
{
    return held(UNLESS_STRUCK(TRANSFER, real->interop->record(at, timed, event)));
}

static void forget(gpi_endpoint at, void *event)
{
    device_objects_held--;
    real->interop->forget(at, event);
}

static gpa_status poll(gpi_endpoint at, void *event, bool wait, bool *reached)
{
    return UNLESS_STRUCK(TRANSFER, real->interop->poll(at, event, wait, reached));
}

static gpa_status pin(gpi_endpoint at, size_t bytes, gpi_pinned *pinned)
{
    return held(UNLESS_STRUCK(DEVICE_MEMORY, real->interop->pin(at, bytes, pinned)));
}

static void unpin(gpi_endpoint at, const gpi_pinned *pinned)
{
    device_objects_held--;
    real->interop->unpin(at, pinned);
}

static gpa_status start_upload(gpi_endpoint at, gpi_memory to, size_t offset, const void *from,
                               size_t bytes)
{
    return UNLESS_STRUCK(TRANSFER, real->interop->start_upload(at, to, offset, from, bytes));
}

static gpa_status start_download(gpi_endpoint at, void *to, gpi_memory from, size_t offset,
                                 size_t bytes)
{
    return UNLESS_STRUCK(TRANSFER, real->interop->start_download(at, to, from, offset, bytes));
}

gpa_context *faulty_context(const char *device)
{
    static gpi_backend backend;
    static gpi_interop interop;
    gpa_context *context = gpa_context_new(device, NULL);

    if (!context)
        return NULL;
    real = context->backend;
    interop = *real->interop;
    interop.record = record;
    interop.forget = forget;
    interop.poll = poll;
    interop.pin = pin;
    interop.unpin = unpin;
    interop.start_upload = start_upload;
    interop.start_download = start_download;
    backend = *real;
    backend.allocate = allocate;
    backend.release = release;
    backend.upload = upload;
    backend.download = download;
    backend.finish = finish;
    backend.compile = compile;
    backend.load = load;
    backend.unload = unload;
    backend.launch = launch;
    backend.interop = &interop;
    context->backend = &backend;
    return context;
}
