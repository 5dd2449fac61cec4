/* Settings for a context that is yet to open. */
#include "config.h"

#include "context.h"

#include <stdlib.h>
#include <string.h>

int gpucontext_props_new(gpucontext_props **res)
{
    if (!res)
        return gpi_ga_fail_null(NULL, __func__, "the output");
    gpucontext_props *p = malloc(sizeof *p);
    if (!p)
        return gpi_ga_fail_memory(NULL, __func__);
    *p = (gpucontext_props){.device = -1, .sched = GA_CTX_SCHED_AUTO, .most_bytes = SIZE_MAX};
    *res = p;
    return GA_NO_ERROR;
}

void gpucontext_props_del(gpucontext_props *p)
{
    if (p)
        free(p->cache_path);
    free(p);
}

static int check_props(const char *operation, const gpucontext_props *p)
{
    return p ? GA_NO_ERROR : gpi_ga_fail_null(NULL, operation, "the properties object");
}

int gpucontext_props_opencl_dev(gpucontext_props *p, int platno, int devno)
{
    if (check_props(__func__, p))
        return GA_VALUE_ERROR;
    p->platform = platno;
    p->device = devno;
    return GA_NO_ERROR;
}

int gpucontext_props_cuda_dev(gpucontext_props *p, int devno)
{
    return check_props(__func__, p) ? GA_VALUE_ERROR : gpucontext_props_opencl_dev(p, 0, devno);
}

int gpucontext_props_sched(gpucontext_props *p, int sched)
{
    if (check_props(__func__, p))
        return GA_VALUE_ERROR;
    if (sched < GA_CTX_SCHED_AUTO || sched > GA_CTX_SCHED_MULTI)
        return gpi_ga_fail(NULL, GA_INVALID_ERROR, "%s: there is no mode %d", __func__, sched);
    p->sched = sched;
    return GA_NO_ERROR;
}

int gpucontext_props_set_single_stream(gpucontext_props *p)
{
    return check_props(__func__, p);
}

int gpucontext_props_kernel_cache(gpucontext_props *p, const char *path)
{
    if (check_props(__func__, p))
        return GA_VALUE_ERROR;
    char *copy = path ? strdup(path) : NULL;
    if (path && !copy)
        return gpi_ga_fail_memory(NULL, __func__);
    free(p->cache_path);
    p->cache_path = copy;
    return GA_NO_ERROR;
}

/* The pool does not divide its buffers, so one that was taken in advance would serve nothing. */
int gpucontext_props_alloc_cache(gpucontext_props *p, size_t initial, size_t max)
{
    if (check_props(__func__, p))
        return GA_VALUE_ERROR;
    if (initial > max)
        return gpi_ga_fail(NULL, GA_VALUE_ERROR,
                           "%s: the initial %zu bytes are over the limit, %zu", __func__, initial,
                           max);
    p->most_bytes = max;
    return GA_NO_ERROR;
}
