/* A context's public settings and counters. */
#include "config.h"

#include "core/context.h"
#include "core/error.h"

const gpa_device_info *gpa_context_device(const gpa_context *context)
{
    return context ? &context->device->info : NULL;
}

void *gpa_context_stream(const gpa_context *context)
{
    return context ? context->native.stream : NULL;
}

bool gpa_context_set_fusion(gpa_context *context, bool fuse)
{
    if (!context) {
        gpi_fail_null_handle("context_set_fusion");
        return false;
    }
    gpi_lock(context);
    bool previous = context->fuse;
    context->fuse = fuse;
    gpi_unlock(context);
    return previous;
}

gpa_status gpa_context_set_memory_limit(gpa_context *context, uint64_t bytes)
{
    if (!context)
        return gpi_fail_null_handle("context_set_memory_limit");
    gpi_lock(context);
    context->pool.limit = bytes;
    if (bytes)
        gpi_pool_trim(context);
    gpi_unlock(context);
    return GPA_OK;
}

gpa_status gpa_context_trim(gpa_context *context)
{
    if (!context)
        return gpi_fail_null_handle("context_trim");
    gpi_lock(context);
    gpi_pool_restart(context);
    gpi_unlock(context);
    return GPA_OK;
}

int64_t gpa_context_stat(gpa_context *context, gpa_stat stat)
{
    if (!context) {
        gpi_fail_null_handle("context_stat");
        return -1;
    }
    gpi_lock(context);
    const int64_t values[] = {
        [GPA_STAT_KERNELS_LAUNCHED] = context->launched,
        [GPA_STAT_KERNELS_COMPILED] = context->compiled,
        [GPA_STAT_KERNELS_LOADED] = context->loaded,
        [GPA_STAT_BYTES_IN_USE] = (int64_t)context->pool.in_use,
        [GPA_STAT_PEAK_BYTES] = (int64_t)context->pool.peak,
        [GPA_STAT_BYTES_CACHED] = (int64_t)context->pool.cached,
    };
    gpi_unlock(context);

    if ((unsigned)stat < sizeof values / sizeof *values)
        return values[stat];
    gpi_fail(GPA_ERROR_VALUE, "context_stat: %d is not a counter", (int)stat);
    return -1;
}
