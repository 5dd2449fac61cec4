#include "config.h"

#include "core/context.h"

#include "core/contexts.h"
#include "core/dtype.h"
#include "core/error.h"
#include "profile/activity.h"

#include <stdlib.h>
#include <string.h>

static pthread_mutex_t registry_lock = PTHREAD_MUTEX_INITIALIZER;
static gpi_link registry = {&registry, &registry};

static gpa_context *context_of(gpi_link *link)
{
    return GPI_CONTAINER(link, gpa_context, link);
}

/* Holding the CPU contexts' locks across a fork leaves their graphs whole in the child. A GPU
 * context is of no use there, and its driver may itself fork while the lock is held.
 * vendor_lock is not taken: host modules stop their calls themselves, and their threads wait
 * holding it. */
static void before_fork(void)
{
    pthread_mutex_lock(&registry_lock);
    GPI_LIST_EACH (link, &registry) {
        if (gpi_on_host(context_of(link)))
            pthread_mutex_lock(&context_of(link)->lock);
    }
}

static void after_fork_in_parent(void)
{
    GPI_LIST_EACH (link, &registry) {
        if (gpi_on_host(context_of(link)))
            pthread_mutex_unlock(&context_of(link)->lock);
    }
    pthread_mutex_unlock(&registry_lock);
}

static void after_fork_in_child(void)
{
    GPI_LIST_EACH (link, &registry) {
        gpa_context *context = context_of(link);
        if (!gpi_on_host(context)) {
            context->forked = true;
            pthread_mutex_init(&context->lock, NULL);
        }
        pthread_mutex_init(&context->vendor_lock, NULL);
    }
    after_fork_in_parent();
}

static void watch_for_fork(void)
{
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

static void destroy(void *handle)
{
    gpa_context *context = handle;

    pthread_mutex_lock(&registry_lock);
    gpi_list_remove(&context->link);
    pthread_mutex_unlock(&registry_lock);

    gpi_unwatch_context(context);
    gpi_vendor_close_all(context);
    if (context->free_kernels)
        context->free_kernels(context);
    free(context->graph.recordings);
    if (context->graph.free_checks)
        context->graph.free_checks(context);
    gpi_pool_trim(context);
    if (!context->forked)
        context->backend->close(context->queue);
    if (!context->forked && context->close_stream)
        context->close_stream(context->native.context, context->native.stream);
    pthread_mutex_destroy(&context->vendor_lock);
    pthread_mutex_destroy(&context->lock);
    free(context);
}

/* Whether a variable that takes 0 or 1, and is on by default, is on. */
static bool is_left_on(const char *variable)
{
    const char *setting = getenv(variable);

    if (setting && *setting && strcmp(setting, "0") != 0 && strcmp(setting, "1") != 0)
        gpi_log(GPA_LOG_WARNING, "%s is \"%s\"; use 0 or 1", variable, setting);
    return !setting || strcmp(setting, "0") != 0;
}

/* The variable lets a machine without a GPU test the kernels that a GPU would get. */
static bool is_serial(const gpi_device *device)
{
    const char *as_gpu = getenv("GPUARRAY_OPENCL_AS_GPU");
    return !(device->info.features & GPA_DEVICE_GPU) && !(as_gpu && strcmp(as_gpu, "1") == 0);
}

static gpa_context *create(const gpi_target *target, void *stream)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    gpa_context *context = calloc(1, sizeof *context);
    if (!context) {
        gpi_fail_host_memory();
        return NULL;
    }
    if (target->backend->open(target->device, stream, &context->queue, &context->native) !=
        GPA_OK) {
        free(context);
        return NULL;
    }
    gpi_handle_init(&context->handle, destroy);
    context->backend = target->backend;
    context->device = target->device;
    context->fuse = is_left_on("GPUARRAY_FUSE");
    context->pool.off = !is_left_on("GPUARRAY_POOL");
    context->serial = is_serial(target->device);
    pthread_mutex_init(&context->lock, NULL);
    pthread_mutex_init(&context->vendor_lock, NULL);
    gpi_list_init(&context->graph.pending);
    gpi_list_init(&context->graph.orphans);

    pthread_once(&once, watch_for_fork);
    pthread_mutex_lock(&registry_lock);
    gpi_list_push(&registry, &context->link);
    pthread_mutex_unlock(&registry_lock);
    gpi_watch_context(context);
    gpi_log(GPA_LOG_INFO, "opened %s: %s", target->device->info.name, target->device->info.product);
    return context;
}

/* A new reference to the device's shared context. If there is none, `candidate` becomes it. */
static gpa_context *find_shared(const gpi_device *device, gpa_context *candidate)
{
    gpa_context *found = NULL;

    pthread_mutex_lock(&registry_lock);
    GPI_LIST_EACH (link, &registry)
        if (context_of(link)->shared && context_of(link)->device == device)
            found = context_of(link);
    if (!found && candidate) {
        found = gpa_retain(candidate);
        found->shared = true;
    }
    pthread_mutex_unlock(&registry_lock);
    return gpa_retain(found);
}

/* A context whose last reference has gone may still be in the list. */
static bool retain_if_alive(gpa_context *context)
{
    long count = atomic_load(&context->handle.references);

    while (count > 0)
        if (atomic_compare_exchange_weak(&context->handle.references, &count, count + 1))
            return true;
    return false;
}

/* A new reference to the next usable context in the list, or NULL. */
static gpa_context *next_context(gpi_link *link)
{
    pthread_mutex_lock(&registry_lock);
    do
        link = link->next;
    while (link != &registry && (context_of(link)->forked || !retain_if_alive(context_of(link))));
    pthread_mutex_unlock(&registry_lock);
    return link == &registry ? NULL : context_of(link);
}

gpa_status gpi_each_context(gpa_status (*visit)(gpa_context *context))
{
    gpa_status result = GPA_OK;

    for (gpa_context *context = next_context(&registry), *next; context; context = next) {
        gpa_status status = visit(context);
        result = status != GPA_OK ? status : result;
        next = next_context(&context->link);
        gpa_release(context);
    }
    return result;
}

typedef struct request {
    bool shared;
    void *stream;
    gpa_context *result;
} request;

static gpa_status open_target(const gpi_target *target, void *argument)
{
    request *r = argument;

    if (!r->shared) {
        r->result = create(target, r->stream);
    } else if (!(r->result = find_shared(target->device, NULL))) {
        gpa_auto gpa_context *candidate = create(target, NULL);
        r->result = find_shared(target->device, candidate);
    }
    return r->result ? GPA_OK : gpa_error_status();
}

gpa_context *gpa_context_open(const char *device)
{
    request r = {.shared = true};
    return gpi_device_open(device, open_target, &r) == GPA_OK ? r.result : NULL;
}

gpa_context *gpa_context_new(const char *device, void *stream)
{
    request r = {.stream = stream};

    if (stream && (!device || strcmp(device, "auto") == 0))
        return GPI_FAIL_NULL(GPA_ERROR_VALUE, "context_new: name the device that the stream is on");
    return gpi_device_open(device, open_target, &r) == GPA_OK ? r.result : NULL;
}

gpa_status gpi_context_check_dtype(const gpa_context *context, const char *operation,
                                   gpa_dtype dtype)
{
    const gpa_device_info *device = &context->device->info;

    if (gpi_dtypes[dtype].part != GPA_FLOAT64 || (device->features & GPA_DEVICE_FLOAT64))
        return GPA_OK;
    return gpi_fail(GPA_ERROR_UNSUPPORTED, "%s: %s (%s) does not support %s; cast to float32",
                    operation, device->name, device->product, gpi_dtypes[dtype].name);
}
