/* Counting devices, and opening one. */
#include "config.h"

#include "context.h"

#include <stdlib.h>
#include <string.h>

static int check_backend(const char *operation, const char *name)
{
    if (name && (strcmp(name, "cuda") == 0 || strcmp(name, "opencl") == 0))
        return GA_NO_ERROR;
    return gpi_ga_fail(NULL, GA_INVALID_ERROR,
                       "%s: the back end must be cuda or opencl, not %.100s", operation,
                       name ? name : "NULL");
}

/* The back end's next device from `*index` on, or NULL. */
static const gpa_device_info *next_device(const char *backend, int *index)
{
    const gpa_device_info *device;

    while ((device = gpa_device_at((*index)++)) && strcmp(device->backend, backend) != 0)
        continue;
    return device;
}

static unsigned platform_of(const gpa_device_info *device)
{
    const char *numbers = device->name + strlen(device->backend);
    return strchr(numbers, ':') ? (unsigned)strtoul(numbers, NULL, 10) : 0;
}

static int survey(const char *operation, const char *backend, unsigned platform,
                  unsigned *nplatforms, unsigned *ndevices)
{
    unsigned platforms = 0, devices = 0;
    int index = 0;

    if (check_backend(operation, backend))
        return GA_INVALID_ERROR;
    if (!nplatforms || !ndevices)
        return gpi_ga_fail_null(NULL, operation, "the output");
    for (const gpa_device_info *device; (device = next_device(backend, &index));) {
        platforms = platform_of(device) + 1;
        devices += platform_of(device) == platform;
    }
    if (platforms == 0) {
        gpa_release(gpa_context_open(backend)); /* It fails, and says why there is none. */
        return gpi_ga_relay(NULL, operation);
    }
    if (platform >= platforms)
        return gpi_ga_fail(NULL, GA_VALUE_ERROR, "%s: %s has no platform %u; the last is %u",
                           operation, backend, platform, platforms - 1);
    *nplatforms = platforms;
    *ndevices = devices;
    return GA_NO_ERROR;
}

int gpu_get_platform_count(const char *name, unsigned int *platcount)
{
    return survey(__func__, name, 0, platcount, &(unsigned){0});
}

int gpu_get_device_count(const char *name, unsigned int platform, unsigned int *devcount)
{
    return survey(__func__, name, platform, &(unsigned){0}, devcount);
}

static gpa_status apply(gpucontext *ctx, const gpucontext_props *props)
{
    gpa_status status = GPA_OK;

    ctx->returns_memory = props->most_bytes == 0;
    if (props->most_bytes != SIZE_MAX)
        status = gpa_context_set_memory_limit(ctx->context, props->most_bytes);
    if (status == GPA_OK && ctx->is_cuda && props->sched != GA_CTX_SCHED_AUTO)
        status = gpa_context_set_waiting(
            ctx->context, props->sched == GA_CTX_SCHED_SINGLE ? GPA_WAIT_SPIN : GPA_WAIT_SLEEP);
    return status == GPA_OK && props->cache_path ? gpa_cache_set_path(props->cache_path) : status;
}

/* Callers put work of their own on CUDA's default stream, and count on its being ordered. */
int gpi_ga_open_native(const char *operation, const char *backend, void *native,
                       const gpucontext_props *props, gpucontext **res)
{
    gpa_auto gpa_context *context = gpa_context_from_native(backend, native, GPA_STREAM_BLOCKING);
    gpucontext *ctx = NULL;

    int err = context ? gpucontext_from_gpa(&ctx, context) : gpi_ga_relay(NULL, operation);
    if (err == GA_NO_ERROR && props)
        err = gpi_ga_check(NULL, operation, apply(ctx, props));
    if (err == GA_NO_ERROR)
        *res = ctx;
    else
        gpucontext_deref(ctx);
    return err;
}

static gpa_context *open_device(const char *backend, const gpucontext_props *props)
{
    char name[64];
    int index = 0;

    if (props && props->device != -1) {
        if (strcmp(backend, "cuda") == 0)
            snprintf(name, sizeof name, "cuda%d", props->device);
        else
            snprintf(name, sizeof name, "opencl%d:%d", props->platform, props->device);
        return gpa_context_new(name, NULL);
    }
    gpa_context *context = gpa_context_new(backend, NULL);
    for (const gpa_device_info *device; !context && (device = next_device(backend, &index));)
        context = gpa_context_new(device->name, NULL);
    return context;
}

int gpucontext_init(gpucontext **res, const char *name, gpucontext_props *props)
{
    int err = res ? check_backend(__func__, name) : gpi_ga_fail_null(NULL, __func__, "the output");

    if (err == GA_NO_ERROR) {
        gpa_auto gpa_context *opened = open_device(name, props);
        err = opened ? gpi_ga_open_native(__func__, name, gpa_context_native(opened), props, res)
                     : gpi_ga_relay(NULL, __func__);
    }
    gpucontext_props_del(props);
    return err;
}
