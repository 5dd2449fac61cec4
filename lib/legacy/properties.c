/* What contexts and buffers say of themselves. */
#include "config.h"

#include "buffer.h"

#include <ctype.h>

/* The sizes of results that callers allocate. */
#define DEVNAME_BYTES 256
#define UNIQUE_ID_BYTES 16
#define ERRBUF_BYTES 16

static const char cuda_probe[] =
    "extern \"C\" __global__ void probe(int *target) { *target = __CUDA_ARCH__; }";
static const char opencl_probe[] = "__kernel void probe(__global int *target) { *target = 0; }";

/* It needs the context's lock. */
static gpa_kernel *probe_of(gpucontext *ctx)
{
    if (!ctx->probe)
        ctx->probe =
            gpa_native_kernel(ctx->context, "probe", GPA_PARAMETERS(GPA_OUT("target", GPA_INT32)),
                              ctx->is_cuda ? cuda_probe : opencl_probe, 0);
    return ctx->probe;
}

static int give_size(gpucontext *ctx, int64_t size, size_t *res)
{
    if (size < 0)
        return gpi_ga_relay(ctx, "gpucontext_property");
    *res = (size_t)size;
    return GA_NO_ERROR;
}

int gpi_ga_device_limit(gpucontext *ctx, gpa_limit limit, size_t *value)
{
    pthread_mutex_lock(&ctx->lock);
    int64_t found = gpa_kernel_limit(probe_of(ctx), limit);
    pthread_mutex_unlock(&ctx->lock);
    return give_size(ctx, found, value);
}

/* Callers read CUDA's compute capability from the end of it. */
static gpa_status find_bin_id(gpucontext *ctx)
{
    const gpa_device_info *device = gpa_context_device(ctx->context);
    int64_t architecture;

    if (!ctx->is_cuda) {
        snprintf(ctx->bin_id, sizeof ctx->bin_id, "%s; %s", device->product, device->driver);
        return GPA_OK;
    }
    gpa_auto gpa_array *target = gpa_empty(ctx->context, GPA_INT32, 0, NULL);
    if (gpa_kernel_launch(probe_of(ctx), &(gpa_grid){1, {1}, {1}, 0, 0}, GPA_ARRAYS(target)) ||
        gpa_item_int(target, &architecture))
        return gpa_error_status();
    snprintf(ctx->bin_id, sizeof ctx->bin_id, "compute_%d", (int)(architecture / 10));
    return GPA_OK;
}

static int give_bin_id(gpucontext *ctx, const char **res)
{
    pthread_mutex_lock(&ctx->lock);
    gpa_status status = *ctx->bin_id ? GPA_OK : find_bin_id(ctx);
    pthread_mutex_unlock(&ctx->lock);
    if (status == GPA_OK)
        *res = ctx->bin_id;
    return gpi_ga_check(ctx, "gpucontext_property", status);
}

static int give_errbuf(gpucontext *ctx, gpudata **res)
{
    int err = GA_NO_ERROR;

    pthread_mutex_lock(&ctx->lock);
    if (!ctx->errbuf && (ctx->errbuf = gpudata_alloc(ctx, ERRBUF_BYTES, (char[ERRBUF_BYTES]){0},
                                                     GA_BUFFER_INIT, &err))) {
        ctx->errbuf->is_errbuf = true;
        atomic_fetch_sub(&ctx->references, 1); /* The caller has another. */
    }
    if (err == GA_NO_ERROR)
        *res = ctx->errbuf;
    pthread_mutex_unlock(&ctx->lock);
    return err;
}

static int give_unique_id(gpucontext *ctx, char *res)
{
    const gpa_device_info *device = gpa_context_device(ctx->context);

    if (!device->pci_id)
        return gpi_ga_fail(ctx, GA_DEVSUP_ERROR, "gpucontext_property: %s has no PCI address",
                           device->name);
    snprintf(res, UNIQUE_ID_BYTES, "%s", device->pci_id);
    for (; *res; res++)
        *res = (char)toupper((unsigned char)*res);
    return GA_NO_ERROR;
}

static int64_t largest_block(gpa_context *context)
{
    int64_t allowed = gpa_context_capacity(context, GPA_CAPACITY_ARRAY_BYTES);
    int64_t room = gpa_context_capacity(context, GPA_CAPACITY_FREE_BYTES);

    if (room >= 0)
        room += gpa_context_stat(context, GPA_STAT_BYTES_CACHED);
    return room < allowed ? room : allowed;
}

int gpucontext_property(gpucontext *ctx, int prop_id, void *res)
{
    if (!ctx || !res)
        return gpi_ga_fail_null(ctx, __func__, ctx ? "the output" : "the handle");
    const gpa_device_info *device = gpa_context_device(ctx->context);

    switch (prop_id) {
    case GA_CTX_PROP_DEVNAME:
        snprintf(res, DEVNAME_BYTES, "%s", device->product);
        return GA_NO_ERROR;
    case GA_CTX_PROP_NUMPROCS:
        *(unsigned *)res = (unsigned)device->compute_units;
        return GA_NO_ERROR;
    case GA_CTX_PROP_NATIVE_FLOAT16:
        *(int *)res = 0;
        return GA_NO_ERROR;
    case GA_CTX_PROP_BIN_ID:
        return give_bin_id(ctx, res);
    case GA_CTX_PROP_ERRBUF:
        return give_errbuf(ctx, res);
    case GA_CTX_PROP_UNIQUE_ID:
        return give_unique_id(ctx, res);
    case GA_CTX_PROP_LMEMSIZE:
        return give_size(ctx, gpa_context_capacity(ctx->context, GPA_CAPACITY_LOCAL_BYTES), res);
    case GA_CTX_PROP_TOTAL_GMEM:
        return give_size(ctx, (int64_t)device->memory, res);
    case GA_CTX_PROP_FREE_GMEM:
        return give_size(ctx, gpa_context_capacity(ctx->context, GPA_CAPACITY_FREE_BYTES), res);
    case GA_CTX_PROP_LARGEST_MEMBLOCK:
        return give_size(ctx, largest_block(ctx->context), res);
    case GA_CTX_PROP_MAXGSIZE0 ... GA_CTX_PROP_MAXLSIZE2:
        return gpi_ga_device_limit(ctx, GPA_LIMIT_GROUPS_X + (prop_id - GA_CTX_PROP_MAXGSIZE0),
                                   res);
    default:
        return gpi_ga_fail(ctx, prop_id < GA_BUFFER_PROP_START ? GA_INVALID_ERROR : GA_VALUE_ERROR,
                           "%s: this handle has no property %d", __func__, prop_id);
    }
}

int gpudata_property(gpudata *buf, int prop_id, void *res)
{
    switch (buf && res ? prop_id : 0) {
    case GA_BUFFER_PROP_CTX:
        *(gpucontext **)res = buf->ctx;
        return GA_NO_ERROR;
    case GA_BUFFER_PROP_REFCNT:
        *(unsigned *)res = buf->references;
        return GA_NO_ERROR;
    case GA_BUFFER_PROP_SIZE:
        *(size_t *)res = buf->size;
        return GA_NO_ERROR;
    default:
        return gpucontext_property(gpudata_context(buf), prop_id, res);
    }
}
