/* The `cuda-dnn` module: convolutions through cuDNN. A handle is a bounded cache of plans. */
#include "config.h"

#include "cuda/dnn.h"

#include "core/hash.h"

#include <dlfcn.h>
#include <stdlib.h>

/* Three passes of each of a deep network's distinct layers, at a few batch sizes. */
#define MAX_CHOICES 1024

/* libcudnn opens these on the first call that needs them, and may abort if it cannot. */
static const char *const parts[] = {
    "libcudnn_graph.so." STRING_OF(CUDNN_MAJOR),
    "libcudnn_ops.so." STRING_OF(CUDNN_MAJOR),
};

/* The hashes stand apart, so that a search reads little memory. */
struct gpi_vendor_handle {
    gpi_native native;
    cudnnHandle_t cudnn;
    int count;
    uint64_t clock;
    uint64_t hashes[MAX_CHOICES], last_used[MAX_CHOICES];
    choice *choices[MAX_CHOICES];
};

/* A free slot, for which the choice that has gone unused longest may make way. */
static int free_slot(gpi_vendor_handle *h)
{
    int oldest = 0;

    if (h->count < MAX_CHOICES)
        return h->count++;
    for (int i = 1; i < h->count; i++)
        oldest = h->last_used[i] < h->last_used[oldest] ? i : oldest;
    choice_destroy(h->choices[oldest]);
    return oldest;
}

static gpa_status find_slot(gpi_vendor_handle *h, const gpi_conv_problem *problem, int *slot)
{
    uint64_t hash = gpi_hash(0, problem, sizeof *problem);
    choice *c;

    for (*slot = 0; *slot < h->count; ++*slot)
        if (h->hashes[*slot] == hash &&
            memcmp(&h->choices[*slot]->problem, problem, sizeof *problem) == 0)
            return GPA_OK;
    gpa_status status = choice_create(h->cudnn, problem, &c);
    if (status != GPA_OK)
        return status;
    *slot = free_slot(h);
    h->hashes[*slot] = hash;
    h->choices[*slot] = c;
    return GPA_OK;
}

static gpa_status convolve(gpi_vendor_handle *h, gpi_conv_job *job)
{
    void *saved;
    int slot;

    gpa_status status = h->native.enter(h->native.context, &saved);
    if (status != GPA_OK)
        return status;
    status = find_slot(h, &job->problem, &slot);
    if (status == GPA_OK) {
        h->last_used[slot] = ++h->clock;
        status = choice_run(h->cudnn, h->choices[slot], job);
    }
    h->native.leave(saved);
    return status;
}

static gpa_status start(gpi_vendor_handle *h)
{
    gpa_status status = check(cudnnCreate(&h->cudnn), "starting");
    if (status != GPA_OK)
        return status;
    watch_for_exit();
    status = check(cudnnSetStream(h->cudnn, h->native.stream), "joining the stream");
    if (status != GPA_OK)
        cudnnDestroy(h->cudnn);
    return status;
}

static gpa_status open_handle(const gpi_native *native, gpi_vendor_handle **opened)
{
    gpi_vendor_handle *h = calloc(1, sizeof *h);
    void *saved;

    if (!h)
        return FAIL_HOST_MEMORY();
    h->native = *native;
    gpa_status status = native->enter(native->context, &saved);
    if (status == GPA_OK) {
        status = start(h);
        native->leave(saved);
    }
    if (status == GPA_OK)
        *opened = h;
    else
        free(h);
    return status;
}

static void close_handle(gpi_vendor_handle *h)
{
    void *saved;

    if (!exiting() && h->native.enter(h->native.context, &saved) == GPA_OK) {
        while (h->count > 0)
            choice_destroy(h->choices[--h->count]);
        cudnnDestroy(h->cudnn);
        h->native.leave(saved);
    }
    free(h);
}

static gpa_status load_parts(void)
{
    for (int i = 0; i < COUNT_OF(parts); i++)
        if (!load_companion(cudnnGetVersion, parts[i]))
            return FAIL(GPA_ERROR_NO_DEVICE,
                        "%s cannot run without %s, which does not load (%s). Reinstall cuDNN",
                        library_at(cudnnGetVersion).text, parts[i], dlerror());
    return GPA_OK;
}

/* If the process already has a cuDNN, as it does after importing PyTorch, that one is used. Every
 * function and attribute that this module names is in 9.0, so any minor version serves. */
static gpa_status init(const gpi_services *given, const char **running_with)
{
    services = given;
    gpa_status status = load_parts();
    if (status != GPA_OK)
        return status;

    int major = 0, minor = 0, patch = 0, cuda = (int)(cudnnGetCudartVersion() / 1000);
    cudnnGetProperty(MAJOR_VERSION, &major);
    cudnnGetProperty(MINOR_VERSION, &minor);
    cudnnGetProperty(PATCH_LEVEL, &patch);
    const char *loaded =
        describe_library(cudnnGetVersion, "cuDNN %d.%d.%d for CUDA %d", major, minor, patch, cuda);
    if (major != CUDNN_MAJOR || cuda != GPI_CUDA_MAJOR)
        return FAIL(GPA_ERROR_NO_DEVICE,
                    "%s is already loaded, but gpuarray was built with cuDNN %d.%d (%s) and CUDA "
                    "%d. Use a %d.x for that CUDA in the whole process, or rebuild with "
                    "--with-cudnn=DIR to match",
                    loaded, CUDNN_MAJOR, CUDNN_MINOR, GPI_CUDNN_FILE, GPI_CUDA_MAJOR, CUDNN_MAJOR);
    *running_with = loaded;
    return GPA_OK;
}

static const gpi_dnn dnn = {.convolve = convolve};

MODULE = {
    .abi = GPI_MODULE_ABI,
    .name = "cuda-dnn",
    .built_against = "cuDNN " VERSION_STRING(CUDNN_MAJOR, CUDNN_MINOR, CUDNN_PATCHLEVEL),
    .init = init,
    .open = open_handle,
    .close = close_handle,
    .dnn = &dnn,
};
