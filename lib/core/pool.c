#include "config.h"

#include "core/pool.h"

#include "core/arith.h"
#include "core/context.h"
#include "core/error.h"

#include <inttypes.h>
#include <stdlib.h>

#define SMALLEST_BUFFER 256

/* The pool may always keep this much. Beyond it, it keeps no more than was ever in use at once, so
 * that a program whose sizes keep changing does not hoard the device. */
#define ALWAYS_CACHED ((uint64_t)64 << 20)

/* A loop through many sizes, such as a network's layers, would then wait for the device to free and
 * allocate them on every turn. So each size that is missed after it was given back earns that much
 * more room, up to this many times the peak. */
#define MOST_EXTRA_PEAKS 7

/* Rounds `*bytes` up to the size of a class, and returns the class. */
static int classify(size_t *bytes)
{
    int64_t size = gpi_max((int64_t)*bytes, SMALLEST_BUFFER);
    int shift = gpi_ceil_log2(size) - 1 - GPI_POOL_STEP_BITS;
    int64_t steps = ((size - 1) >> shift) + 1;

    *bytes = (size_t)steps << shift;
    return (shift << GPI_POOL_STEP_BITS) + (int)steps - (1 << GPI_POOL_STEP_BITS);
}

static void destroy(gpa_context *context, gpi_buffer *buffer)
{
    if (!context->forked)
        context->backend->release(context->queue, buffer->memory);
    free(buffer);
}

void gpi_pool_trim(gpa_context *context)
{
    gpi_pool *pool = &context->pool;

    for (int i = 0; pool->cached > 0 && i < GPI_POOL_CLASSES; i++) {
        while (pool->free[i]) {
            gpi_buffer *buffer = pool->free[i];
            pool->free[i] = buffer->next;
            pool->cached -= buffer->bytes;
            pool->dropped[i] = true;
            destroy(context, buffer);
        }
    }
}

void gpi_pool_restart(gpa_context *context)
{
    gpi_pool *pool = &context->pool;

    gpi_pool_trim(context);
    *pool = (gpi_pool){
        .in_use = pool->in_use, .peak = pool->in_use, .limit = pool->limit, .off = pool->off};
}

static gpa_status try_device(gpa_context *context, gpi_buffer *buffer, size_t bytes)
{
    const gpi_pool *pool = &context->pool;
    const gpi_device *device = context->device;
    bool over_limit = pool->limit && pool->in_use + pool->cached + bytes > pool->limit;

    if (over_limit || bytes > device->max_allocation)
        return gpi_fail(GPA_ERROR_MEMORY,
                        "out of memory on %s: %zu bytes are needed, %" PRIu64
                        " are in use, and %s is %" PRIu64,
                        device->info.name, bytes, pool->in_use,
                        over_limit ? "the context's limit" : "its largest buffer",
                        over_limit ? pool->limit : device->max_allocation);
    buffer->bytes = bytes;
    return context->backend->allocate(context->queue, bytes, &buffer->memory);
}

static gpi_buffer *allocate(gpa_context *context, size_t exact)
{
    gpi_pool *pool = &context->pool;
    size_t rounded = exact;
    int size_class = classify(&rounded);
    gpi_saved_error saved;

    gpi_buffer *buffer = malloc(sizeof *buffer);
    if (!buffer) {
        gpi_fail_host_memory();
        return NULL;
    }
    if (pool->off)
        rounded = exact ? exact : 1;
    if (pool->dropped[size_class])
        pool->extra = (uint64_t)gpi_min((int64_t)(pool->extra + rounded),
                                        MOST_EXTRA_PEAKS * (int64_t)pool->peak);
    if (pool->cached > ALWAYS_CACHED && pool->cached > pool->peak + pool->extra)
        gpi_pool_trim(context);

    gpi_error_save(&saved);
    gpa_status status = try_device(context, buffer, rounded);
    if (status == GPA_ERROR_MEMORY) {
        gpi_pool_trim(context);
        status = try_device(context, buffer, rounded);
    }
    if (status == GPA_ERROR_MEMORY && exact < rounded)
        status = try_device(context, buffer, exact);
    if (status == GPA_OK) {
        gpi_error_restore(&saved);
        return buffer;
    }
    free(buffer);
    return NULL;
}

gpi_buffer *gpi_pool_take(gpa_context *context, size_t bytes)
{
    gpi_pool *pool = &context->pool;
    size_t rounded = bytes;
    gpi_buffer **list = &pool->free[classify(&rounded)];
    gpi_buffer *buffer = *list;

    if (gpi_context_check(context) != GPA_OK)
        return NULL;
    if (buffer) {
        *list = buffer->next;
        pool->cached -= buffer->bytes;
    } else if (!(buffer = allocate(context, bytes))) {
        return NULL;
    }
    pool->in_use += buffer->bytes;
    if (pool->in_use > pool->peak)
        pool->peak = pool->in_use;
    return buffer;
}

void gpi_pool_give(gpa_context *context, gpi_buffer *buffer)
{
    if (!buffer || buffer->bytes == 0) {
        free(buffer);
        return;
    }

    gpi_pool *pool = &context->pool;
    size_t rounded = buffer->bytes;
    gpi_buffer **list = &pool->free[classify(&rounded)];

    pool->in_use -= buffer->bytes;
    if (pool->off || rounded != buffer->bytes) {
        destroy(context, buffer);
        return;
    }
    buffer->next = *list;
    *list = buffer;
    pool->cached += buffer->bytes;
}
