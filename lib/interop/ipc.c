/* Arrays shared between processes. */
#include "config.h"

#include "interop/wrap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Change it with the layout of a description. */
#define MAGIC "gpuarray IPC 1"

/* The bytes of a gpa_ipc_handle. Both processes are on one machine, and agree on byte order. */
typedef struct description {
    char magic[16];
    char uuid[48];
    int32_t dtype, ndim, writable;
    uint64_t process, offset;
    int64_t shape[GPA_MAX_DIMS], strides[GPA_MAX_DIMS];
    gpi_shared shared; /* Not set for an empty array. */
} description;

_Static_assert(sizeof(description) <= sizeof(gpa_ipc_handle), "a description fits in a handle");

_Static_assert(sizeof(gpi_shared) == sizeof(gpa_ipc_native), "both are a CUipcMemHandle");

typedef struct mapping {
    gpa_context *context;
    gpi_memory memory; /* NULL for an empty array. */
} mapping;

static gpa_status check_shares(const char *operation, const gpa_context *context,
                               const void *handle)
{
    if (gpi_check_usable(operation, context))
        return gpa_error_status();
    if (!handle)
        return gpi_fail(GPA_ERROR_VALUE, "%s: the handle pointer is NULL", operation);
    if (!gpi_interop_of(context)->share)
        return gpi_fail(GPA_ERROR_UNSUPPORTED,
                        "%s: only CUDA shares memory between processes, and the device is %s",
                        operation, context->device->info.name);
    return GPA_OK;
}

/* Processes in two containers can have one id, but not in one namespace. */
static uint64_t this_process(void)
{
    struct stat namespace;
    uint64_t number = stat("/proc/self/ns/pid", &namespace) == 0 ? namespace.st_ino : 0;

    return number << 32 | (uint32_t)getpid();
}

static const char *uuid_of(const gpa_context *context)
{
    return context->device->info.uuid ? context->device->info.uuid : "";
}

static gpa_status share(gpa_array *x, description *d)
{
    gpa_context *context = gpi_context_of(x);
    size_t offset, before = 0;
    void *memory;

    gpa_status status = gpa_export_memory(x, &memory, &offset);
    if (status != GPA_OK || x->size == 0)
        return status;
    status = gpi_interop_of(context)->share(gpi_endpoint_of(context), memory, &d->shared, &before);
    if (status == GPA_OK)
        status = context->backend->finish(context->queue);
    d->offset = before + offset;
    return gpi_named("ipc_export", status);
}

gpa_status gpa_ipc_export(gpa_array *x, unsigned flags, gpa_ipc_handle *handle)
{
    description d = {.magic = MAGIC, .process = this_process()};

    if (gpi_check_array("ipc_export", x) ||
        gpi_check_flags("ipc_export", flags, GPA_SHARE_READ_ONLY) ||
        check_shares("ipc_export", gpi_context_of(x), handle) || share(x, &d))
        return gpa_error_status();
    snprintf(d.uuid, sizeof d.uuid, "%s", uuid_of(gpi_context_of(x)));
    d.dtype = x->dtype;
    d.ndim = x->ndim;
    d.writable = x->writable && !(flags & GPA_SHARE_READ_ONLY);
    memcpy(d.shape, x->shape, (size_t)x->ndim * sizeof(int64_t));
    memcpy(d.strides, x->strides, (size_t)x->ndim * sizeof(int64_t));
    memset(handle, 0, sizeof *handle);
    memcpy(handle, &d, sizeof d);
    return GPA_OK;
}

gpa_status gpa_ipc_export_native(gpa_array *x, gpa_ipc_native *handle, size_t *offset)
{
    description d = {.offset = 0};

    if (gpi_check_array("ipc_export", x) || check_shares("ipc_export", gpi_context_of(x), handle))
        return gpa_error_status();
    if (!offset || x->size == 0)
        return gpi_fail(GPA_ERROR_VALUE, "ipc_export: %s",
                        offset ? "an empty array has no memory" : "the offset pointer is NULL");
    gpa_status status = share(x, &d);
    if (status == GPA_OK) {
        memcpy(handle, &d.shared, sizeof *handle);
        *offset = d.offset;
    }
    return status;
}

static void unmap(void *argument)
{
    mapping *m = argument;

    if (m->memory && !m->context->forked)
        gpi_interop_of(m->context)->close_shared(gpi_endpoint_of(m->context), m->memory);
    gpa_release(m->context);
    free(m);
}

static gpa_status check_description(const gpa_context *context, const description *d)
{
    if (memcmp(d->magic, MAGIC, sizeof MAGIC) != 0 || d->ndim < 0 || d->ndim > GPA_MAX_DIMS)
        return gpi_fail(GPA_ERROR_VALUE, "ipc_open: the handle is not from gpa_ipc_export");
    if (strncmp(d->uuid, uuid_of(context), sizeof d->uuid) != 0)
        return gpi_fail(GPA_ERROR_VALUE, "ipc_open: the array is on %.*s, but %s is %s",
                        (int)sizeof d->uuid, d->uuid, context->device->info.name, uuid_of(context));
    return GPA_OK;
}

static gpa_status map(mapping *m, const description *d)
{
    for (int axis = 0; axis < d->ndim; axis++)
        if (d->shape[axis] == 0)
            return GPA_OK;
    if (d->process == this_process())
        return gpi_fail(GPA_ERROR_VALUE, "ipc_open: a process cannot open its own handle");

    const gpi_interop *interop = gpi_interop_of(m->context);
    return gpi_named("ipc_open",
                     interop->open_shared(gpi_endpoint_of(m->context), &d->shared, &m->memory));
}

static gpa_array *open_described(gpa_context *context, const description *d)
{
    gpa_array *x = NULL;
    mapping *m = malloc(sizeof *m);

    if (!m) {
        gpi_fail_host_memory();
        return NULL;
    }
    *m = (mapping){.context = gpa_retain(context)};
    if (map(m, d) == GPA_OK)
        x = gpi_wrap("ipc_open", context,
                     &(gpi_foreign){(gpa_dtype)d->dtype, d->ndim, d->shape, d->strides, m->memory,
                                    d->offset, d->writable ? 0 : GPA_SHARE_READ_ONLY, NULL, unmap,
                                    m});
    if (!x)
        unmap(m);
    return x;
}

gpa_array *gpa_ipc_open(gpa_context *context, const gpa_ipc_handle *handle)
{
    description d;

    if (check_shares("ipc_open", context, handle))
        return NULL;
    memcpy(&d, handle, sizeof d);
    return check_description(context, &d) ? NULL : open_described(context, &d);
}

gpa_array *gpa_ipc_open_native(gpa_context *context, const gpa_ipc_native *handle, size_t offset,
                               int64_t bytes)
{
    description d = {.dtype = GPA_UINT8,
                     .ndim = 1,
                     .writable = true,
                     .offset = offset,
                     .shape = {bytes},
                     .strides = {1}};

    if (check_shares("ipc_open", context, handle))
        return NULL;
    memcpy(&d.shared, handle, sizeof d.shared);
    return open_described(context, &d);
}
