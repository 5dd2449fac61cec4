#include "config.h"

#include "fuse/storage.h"

#include "core/arith.h"
#include "core/error.h"
#include "fuse/bounds.h"
#include "fuse/evaluate.h"

#include <stdlib.h>
#include <string.h>

static _Thread_local int composite_depth;

static void destroy(void *handle)
{
    gpi_storage *storage = handle;
    gpa_context *context = storage->context;

    gpi_lock(context);
    gpi_value_unbind(context, storage->value);
    gpi_unlock(context);
    gpa_release(storage->owner);
    free(storage);
    gpa_release(context);
}

/* Gives the pin on a new value to a new storage. */
static gpi_storage *wrap(gpa_context *context, gpi_value *value)
{
    gpi_storage *storage = value ? malloc(sizeof *storage) : NULL;

    if (!storage) {
        if (value)
            gpi_fail_host_memory();
        gpi_value_unpin(context, value);
        return NULL;
    }
    gpi_handle_init(&storage->handle, destroy);
    storage->context = gpa_retain(context);
    storage->dtype = value->dtype;
    storage->size = value->size;
    storage->value = value;
    atomic_init(&storage->exported, false);
    storage->owner = NULL;
    storage->first = 0;
    storage->root = NULL;
    gpi_value_bind(context, value);
    if (composite_depth == 0)
        gpi_value_publish(context, value);
    return storage;
}

/* A pinned value for the request. If it may not wait and `final` is set, it is computed. */
static gpi_value *defer(gpa_context *context, const gpi_request *request, bool final)
{
    gpi_value *value =
        gpi_make_room(context, request) == GPA_OK ? gpi_value_defer(context, request) : NULL;

    if (value && final && value->urgent && gpi_evaluate_one(context, value) != GPA_OK) {
        gpi_value_unpin(context, value);
        return NULL;
    }
    return value;
}

gpi_storage *gpi_storage_allocate(gpa_context *context, gpa_dtype dtype, int64_t size)
{
    gpi_lock(context);
    gpi_storage *storage = wrap(context, gpi_value_allocate(context, dtype, size));
    gpi_unlock(context);
    return storage;
}

gpi_storage *gpi_storage_import(gpa_context *context, gpa_dtype dtype, int64_t size,
                                gpi_memory memory, void *owner)
{
    gpi_lock(context);
    gpi_storage *storage = wrap(context, gpi_value_import(context, dtype, size, memory));
    if (storage) {
        storage->exported = true;
        storage->owner = gpa_retain(owner);
    }
    gpi_unlock(context);
    return storage;
}

gpi_storage *gpi_storage_alias(gpi_storage *storage, gpa_dtype dtype)
{
    gpi_storage *root = gpi_storage_root(storage);
    int old_size = gpi_itemsize(root->dtype), size = gpi_itemsize(dtype);
    gpi_loan loan = {0};

    if (root->dtype == dtype)
        return gpa_retain(root);
    if (gpi_storage_borrow(root, GPI_TO_EXPORT, &loan) != GPA_OK)
        return NULL;
    gpi_storage *alias =
        gpi_storage_import(root->context, dtype, root->size * old_size / size, loan.memory, root);
    if (alias) {
        alias->root = root;
        alias->first = (int)gpi_ceil_div((int64_t)root->first * old_size, size);
        alias->value->in_pool = loan.value->buffer->bytes > 0;
    }
    gpi_storage_return(&loan);
    return alias;
}

gpi_storage *gpi_storage_defer(gpa_context *context, const gpi_request *request)
{
    gpi_lock(context);
    gpi_storage *storage = wrap(context, defer(context, request, composite_depth == 0));
    gpi_unlock(context);
    return storage;
}

void gpi_composite_begin(void)
{
    gpi_log_hold(); /* A log function that used arrays would become part of the operation. */
    composite_depth++;
}

gpa_status gpi_composite_end(gpi_storage *result)
{
    gpa_status status = GPA_OK;

    if (--composite_depth == 0 && result) {
        gpi_lock(result->context);
        gpi_value *value = gpi_value_pin(result->value);
        gpi_value_publish(result->context, value);
        if (value->urgent)
            status = gpi_evaluate_one(result->context, value);
        gpi_value_unpin(result->context, value);
        gpi_unlock(result->context);
    }
    gpi_log_resume();
    return status;
}

static gpa_status rebind(gpi_storage *storage, const gpi_request *request)
{
    gpa_context *context = storage->context;
    gpi_value *value = defer(context, request, true);
    if (!value)
        return gpa_error_status();

    gpi_value *old = storage->value;
    storage->value = value;
    gpi_value_bind(context, value);
    if (old->published)
        gpi_value_publish(context, value);
    gpi_value_unbind(context, old);
    return GPA_OK;
}

static void set_dense_strides(const gpi_request *request, int64_t *strides)
{
    int64_t step = 1;
    for (int dim = request->ndim - 1; dim >= 0; step *= request->shape[dim--])
        strides[dim] = step;
}

/* The pinned value that writes the request's source to the positions in its second source. */
static gpi_value *defer_write(gpi_storage *storage, gpi_request *request)
{
    gpa_context *context = storage->context;
    gpi_source *source = &request->sources[0];
    gpi_storage copy = {.value = NULL};

    /* If the two sides overlap, the planner needs something between them to cut at. */
    if (source->origin == GPI_FROM_STORAGE &&
        (source->storage == storage ||
         gpi_values_may_alias(context, source->storage->value, storage->value))) {
        if (!(copy.value = gpi_value_defer(context, request)))
            return NULL;
        source->storage = &copy;
        source->offset = 0;
        set_dense_strides(request, source->strides);
    }
    request->count = 2;
    gpi_value *write = gpi_value_defer(context, request);
    gpi_value_unpin(context, copy.value);
    source->storage = NULL;
    return write;
}

static gpa_status write_in_place(gpi_storage *storage, gpi_request *request)
{
    gpa_context *context = storage->context;
    gpi_value *target = gpi_value_pin(storage->value), *write = NULL;

    gpa_status status = gpi_prepare_to_change(context, target);
    if (status == GPA_OK && !(write = defer_write(storage, request)))
        status = gpa_error_status();
    if (write) {
        write->target = target;
        status = gpi_evaluate_one(context, write);
    }
    gpi_value_unpin(context, write);
    gpi_value_unpin(context, target);
    return status;
}

gpa_status gpi_storage_write(gpi_storage *storage, gpi_request *request, int64_t offset,
                             const int64_t *strides)
{
    gpi_source *positions = &request->sources[1];
    bool whole = gpi_product(request->ndim, request->shape) == storage->size;

    positions->origin = GPI_FROM_POSITION;
    positions->dtype = GPA_INT64;
    positions->offset = offset;
    memcpy(positions->strides, strides, (size_t)request->ndim * sizeof *strides);

    gpi_lock(storage->context);
    gpa_status status =
        whole && !storage->exported ? rebind(storage, request) : write_in_place(storage, request);
    gpi_unlock(storage->context);
    return status;
}

gpa_status gpi_storage_evaluate(gpa_context *context, int count, gpi_storage *const *storages)
{
    gpi_value *list = NULL;

    gpi_lock(context);
    uint64_t walk = gpi_new_walk(context);
    for (int i = 0; i < count; i++)
        if (storages[i] && storages[i]->value->pending)
            gpi_walk_push(&list, storages[i]->value, walk);
    gpa_status status = gpi_evaluate_list(context, list);
    gpi_unlock(context);
    return status;
}

gpa_status gpi_storage_evaluate_all(gpa_context *context)
{
    gpi_value *list = NULL;

    gpa_status status = gpi_context_check(context);
    if (status != GPA_OK)
        return status;
    gpi_lock(context);
    uint64_t walk = gpi_new_walk(context);
    GPI_LIST_EACH (link, &context->graph.pending)
        gpi_walk_push(&list, GPI_CONTAINER(link, gpi_value, link), walk);
    status = gpi_evaluate_list(context, list);
    gpi_unlock(context);
    return status;
}

gpa_status gpa_synchronize(gpa_context *context)
{
    if (!context)
        return gpi_fail_null_handle("synchronize");
    gpa_status status = gpi_storage_evaluate_all(context);
    if (context->forked)
        return status;

    gpa_status waited = context->backend->finish(context->queue);
    if (waited != GPA_OK || status != GPA_OK)
        return waited != GPA_OK ? waited : status;
    gpi_lock(context);
    status = gpi_checks_report(context);
    gpi_unlock(context);
    return status;
}
