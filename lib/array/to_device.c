/* Copies between contexts. */
#include "config.h"

#include "array/create.h"
#include "array/shape.h"
#include "array/transfer.h"
#include "profile/activity.h"

#include <stdlib.h>

/* A copy between devices that cannot reach each other goes through this much host memory at a time.
 */
#define RELAY_BYTES ((size_t)64 << 20)

static gpa_status relay(gpa_array *to, gpa_array *from)
{
    size_t total = (size_t)(from->size * gpi_itemsize(from->dtype));
    gpa_status status = GPA_OK;

    void *buffer = malloc(total < RELAY_BYTES ? total : RELAY_BYTES);
    if (!buffer)
        return gpi_fail_host_memory();
    for (size_t done = 0; done < total && status == GPA_OK; done += RELAY_BYTES) {
        size_t bytes = total - done < RELAY_BYTES ? total - done : RELAY_BYTES;
        status = gpi_download(from, done, buffer, bytes);
        if (status == GPA_OK)
            status = gpi_upload(to, done, buffer, bytes);
    }
    free(buffer);
    return status;
}

static gpi_place place_of(const gpa_array *x, const gpi_loan *loan)
{
    return (gpi_place){gpi_endpoint_of(loan->context), loan->memory, gpi_byte_offset(x)};
}

static gpa_status copy_between_devices(gpa_array *to, gpa_array *from, size_t bytes)
{
    const gpi_backend *backend = gpi_context_of(to)->backend;
    bool direct = backend == gpi_context_of(from)->backend && backend->interop->copy;
    gpi_loan source = {0}, target = {0};

    if (!direct)
        return relay(to, from);
    gpa_status status = gpi_storage_borrow(from->storage, GPI_TO_READ, &source);
    if (status == GPA_OK)
        status = gpi_storage_borrow(to->storage, GPI_TO_WRITE, &target);
    if (status == GPA_OK)
        status = GPI_TRANSFER(
            target.context, "copy between devices", bytes,
            backend->interop->copy(place_of(to, &target), place_of(from, &source), bytes, &direct));
    gpi_storage_return(&target);
    gpi_storage_return(&source);
    return status == GPA_OK && !direct ? relay(to, from) : status;
}

/* Copies between two arrays of one layout. If either is on the CPU, its memory is the host side. */
static gpa_status copy_across(gpa_array *to, gpa_array *from)
{
    bool to_host = gpi_on_host(gpi_context_of(to));
    size_t bytes = (size_t)(from->size * gpi_itemsize(from->dtype));
    gpi_loan loan = {0};

    if (!to_host && !gpi_on_host(gpi_context_of(from)))
        return copy_between_devices(to, from, bytes);
    gpa_status status = to_host ? gpi_storage_borrow(to->storage, GPI_TO_WRITE, &loan)
                                : gpi_storage_borrow(from->storage, GPI_TO_READ, &loan);
    if (status == GPA_OK)
        status = to_host ? gpi_download(from, 0, loan.memory, bytes)
                         : gpi_upload(to, 0, (char *)loan.memory + gpi_byte_offset(from), bytes);
    gpi_storage_return(&loan);
    return status;
}

gpa_array *gpa_to_device(gpa_array *x, gpa_context *context)
{
    int order[GPA_MAX_DIMS];
    gpi_geometry geometry;

    if (gpi_check_array("to_device", x) ||
        gpi_check_new("to_device", context, x->dtype, x->ndim, x->shape))
        return NULL;
    if (gpi_context_of(x) == context)
        return gpa_retain(x);
    gpi_memory_order(x->ndim, x->shape, 1, (const int64_t *[]){x->strides}, order);
    gpi_dense_geometry(&geometry, x->ndim, x->shape, order);

    gpa_auto gpa_array *dense = gpi_dense_in_order(x, order);
    gpa_auto gpa_array *copy = dense ? gpi_allocate(context, x->dtype, &geometry) : NULL;
    return copy && (x->size == 0 || copy_across(copy, dense) == GPA_OK) ? gpa_retain(copy) : NULL;
}
