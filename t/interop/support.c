#include "config.h"

#include "t/interop/support.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* From CL/cl.h, which need not be installed. */
enum {
    QUEUE_CONTEXT = 0x1090,
    COMPLETE = 0
};

struct gate {
    gpa_context *context;
    void *library, *user_event;
    bool works;
    atomic_bool closed;
    struct timespec deadline;
    sem_t asked, opened;
    pthread_t keeper;
};

gpa_context *sibling_of(gpa_context *context)
{
    return keep(gpa_context_new(gpa_context_device(context)->name, NULL));
}

gpa_array *ints_of(gpa_context *context, int count, const int32_t *values)
{
    return keep(gpa_from_host(context, GPA_INT32, GPA_SHAPE(count), values));
}

gpa_array *pinned_ints_of(gpa_context *context, int count, const int32_t *values)
{
    gpa_array *x = keep(gpa_empty_pinned(context, GPA_INT32, GPA_SHAPE(count)));
    size_t offset;
    void *memory;

    if (CHECK_OK(gpa_export_memory(x, &memory, &offset)))
        memcpy((char *)memory + offset, values, (size_t)count * sizeof *values);
    return x;
}

gpa_array *alias_of(gpa_array *x, gpa_context *context, unsigned flags)
{
    size_t offset;
    void *memory;

    if (!CHECK_OK(gpa_export_memory(x, &memory, &offset)))
        return NULL;
    return keep(gpa_wrap_memory(context, gpa_dtype_of(x), gpa_ndim(x), gpa_shape(x), gpa_strides(x),
                                memory, offset, flags, NULL, NULL));
}

void count_release(void *counter)
{
    ++*(int *)counter;
}

static void wait_until_opened(void *argument)
{
    gate *g = argument;
    while (sem_wait(&g->opened) != 0)
        continue;
}

static bool block_cuda(gate *g)
{
    g->library = dlopen("libcuda.so.1", RTLD_NOW);
    int (*launch)(void *, void (*)(void *), void *) = dlsym(g->library, "cuLaunchHostFunc");
    int (*context_of)(void *, void **) = dlsym(g->library, "cuStreamGetCtx");
    int (*set_current)(void *) = dlsym(g->library, "cuCtxSetCurrent");
    void *stream = gpa_context_stream(g->context), *owner = NULL;

    return launch && CHECK_INT(context_of(stream, &owner), 0) && CHECK_INT(set_current(owner), 0) &&
           CHECK_INT(launch(stream, wait_until_opened, g), 0);
}

static bool block_opencl(gate *g)
{
    g->library = dlopen("libOpenCL.so.1", RTLD_NOW);
    int (*query)(void *, unsigned, size_t, void *, size_t *) =
        dlsym(g->library, "clGetCommandQueueInfo");
    void *(*create)(void *, int *) = dlsym(g->library, "clCreateUserEvent");
    int (*barrier)(void *, unsigned, void **, void **) =
        dlsym(g->library, "clEnqueueBarrierWithWaitList");
    void *queue = gpa_context_stream(g->context), *owner = NULL;

    CHECK_INT(query(queue, QUEUE_CONTEXT, sizeof owner, &owner, NULL), 0);
    g->user_event = create(owner, NULL);
    return CHECK_INT(barrier(queue, 1, &g->user_event, NULL), 0);
}

static void *keep_gate(void *argument)
{
    gate *g = argument;

    while (sem_timedwait(&g->asked, &g->deadline) != 0 && errno == EINTR)
        continue;
    g->closed = false;
    sem_post(&g->opened);
    if (g->user_event) {
        int (*set_status)(void *, int) = dlsym(g->library, "clSetUserEventStatus");
        int (*release)(void *) = dlsym(g->library, "clReleaseEvent");
        set_status(g->user_event, COMPLETE);
        release(g->user_event);
    }
    return NULL;
}

gate *close_gate(gpa_context *context, int milliseconds)
{
    gate *g = calloc(1, sizeof *g);

    if (!g)
        abort();
    g->context = context;
    sem_init(&g->asked, 0, 0);
    sem_init(&g->opened, 0, 0);
    g->works = is_cuda(context) ? block_cuda(g) : is_opencl(context) && block_opencl(g);
    g->closed = g->works;
    clock_gettime(CLOCK_REALTIME, &g->deadline);
    int64_t nanoseconds = g->deadline.tv_nsec + (int64_t)milliseconds * 1000000;
    g->deadline.tv_sec += nanoseconds / 1000000000;
    g->deadline.tv_nsec = nanoseconds % 1000000000;
    if (pthread_create(&g->keeper, NULL, keep_gate, g) != 0)
        abort();
    return g;
}

bool gate_has_held(const gate *g)
{
    return !g->works || g->closed;
}

bool gate_is_closed(const gate *g)
{
    return g->closed;
}

void open_gate(gate *g)
{
    sem_post(&g->asked);
    pthread_join(g->keeper, NULL);
    CHECK_OK(gpa_synchronize(g->context));
    if (g->library)
        dlclose(g->library);
    free(g);
}
