#include "config.h"

#include "core/host_interop.h"

#include "core/error.h"
#include "core/host.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static gpa_status record(gpi_endpoint at, bool timed, void **event)
{
    struct timespec *now = malloc(sizeof *now);

    (void)at, (void)timed;
    if (!now)
        return gpi_fail_host_memory();
    clock_gettime(CLOCK_MONOTONIC, now);
    *event = now;
    return GPA_OK;
}

static void forget(gpi_endpoint at, void *event)
{
    (void)at;
    free(event);
}

static gpa_status poll_event(gpi_endpoint at, void *event, bool wait, bool *reached)
{
    (void)at, (void)event, (void)wait;
    *reached = true;
    return GPA_OK;
}

static gpa_status elapsed(gpi_endpoint at, void *start, void *end, double *seconds)
{
    const struct timespec *from = start, *to = end;

    (void)at;
    *seconds = (double)(to->tv_sec - from->tv_sec) + 1e-9 * (double)(to->tv_nsec - from->tv_nsec);
    return GPA_OK;
}

static void drain(gpi_endpoint at)
{
    (void)at;
}

static gpa_status pin(gpi_endpoint at, size_t bytes, gpi_pinned *pinned)
{
    return gpi_host_backend.allocate(at.queue, bytes, &pinned->address);
}

static void unpin(gpi_endpoint at, const gpi_pinned *pinned)
{
    gpi_host_backend.release(at.queue, pinned->address);
}

static gpa_status start_upload(gpi_endpoint at, gpi_memory to, size_t offset, const void *from,
                               size_t bytes)
{
    (void)at;
    memmove((char *)to + offset, from, bytes); /* Both may be views of one pinned array. */
    return GPA_OK;
}

static gpa_status start_download(gpi_endpoint at, void *to, gpi_memory from, size_t offset,
                                 size_t bytes)
{
    return gpi_host_backend.download(at.queue, to, from, offset, bytes);
}

static gpa_status free_bytes(gpi_endpoint at, uint64_t *bytes)
{
    (void)at;
    *bytes = (uint64_t)sysconf(_SC_AVPHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    return GPA_OK;
}

const gpi_interop gpi_host_interop = {
    .record = record,
    .forget = forget,
    .poll = poll_event,
    .elapsed = elapsed,
    .drain = drain,
    .pin = pin,
    .unpin = unpin,
    .start_upload = start_upload,
    .start_download = start_download,
    .free_bytes = free_bytes,
};
