/* The lifetime of contexts. There is at most one for each gpa_context. */
#include "config.h"

#include "buffer.h"

#include <stdlib.h>
#include <string.h>

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static gpucontext *all;

/* One whose last reference has gone stays in the list for a moment. */
static bool retain_if_alive(gpucontext *ctx)
{
    long references = ctx->references;

    while (references > 0 &&
           !atomic_compare_exchange_weak(&ctx->references, &references, references + 1))
        continue;
    return references > 0;
}

static gpucontext *find_or_add(gpa_context *context)
{
    const char *backend = gpa_context_device(context)->backend;

    for (gpucontext *ctx = all; ctx; ctx = ctx->next)
        if (ctx->context == context && retain_if_alive(ctx))
            return ctx;

    gpucontext *ctx = calloc(1, sizeof *ctx);
    if (!ctx)
        return NULL;
    ctx->references = 1;
    ctx->context = gpa_retain(context);
    ctx->is_cuda = strcmp(backend, "cuda") == 0;
    ctx->is_opencl = strcmp(backend, "opencl") == 0;
    pthread_mutex_init(&ctx->lock, NULL);
    ctx->next = all;
    return all = ctx;
}

int gpucontext_from_gpa(gpucontext **res, gpa_context *context)
{
    if (!res || !context)
        return gpi_ga_fail_null(NULL, __func__, res ? "the context" : "the output");
    pthread_mutex_lock(&list_lock);
    gpucontext *ctx = find_or_add(context);
    pthread_mutex_unlock(&list_lock);
    if (!ctx)
        return gpi_ga_fail_memory(NULL, __func__);
    *res = ctx;
    return GA_NO_ERROR;
}

gpa_context *gpucontext_to_gpa(gpucontext *ctx)
{
    return ctx ? ctx->context : NULL;
}

void gpucontext_deref(gpucontext *ctx)
{
    if (!ctx || atomic_fetch_sub_explicit(&ctx->references, 1, memory_order_acq_rel) > 1)
        return;

    pthread_mutex_lock(&list_lock);
    gpucontext **link = &all;
    while (*link != ctx)
        link = &(*link)->next;
    *link = ctx->next;
    pthread_mutex_unlock(&list_lock);

    if (ctx->errbuf)
        gpi_ga_free_buffer(ctx->errbuf);
    gpa_release(ctx->probe);
    gpa_release(ctx->context);
    pthread_mutex_destroy(&ctx->lock);
    free(ctx);
}
