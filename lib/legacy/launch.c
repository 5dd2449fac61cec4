/* Running whole kernels. */
#include "config.h"

#include "buffer.h"
#include "kernel.h"
#include "types.h"

#include <stdlib.h>
#include <string.h>

/* As for the library's own kernels. */
#define GROUP_SIZE 256

/* Callers use the answer along any dimension, and CUDA's second and third allow no more. It also
 * leaves room for a kernel that strides over the grid with a 32-bit index. */
#define MOST_GROUPS 65535

int gpukernel_setarg(gpukernel *k, unsigned int i, void *a)
{
    if (!k)
        return gpi_ga_fail_null(NULL, __func__, "the kernel");
    if (i >= k->count)
        return gpi_ga_fail(k->ctx, GA_VALUE_ERROR, "%s: there is no parameter %u among %u",
                           __func__, i, k->count);
    if (a && k->ctx->is_opencl && k->typecodes[i] != GA_BUFFER) {
        size_t size = gpuarray_get_elsize(k->typecodes[i]);
        if (!k->copies[i] && !(k->copies[i] = malloc(size)))
            return gpi_ga_fail_memory(k->ctx, __func__);
        a = memcpy(k->copies[i], a, size);
    }
    k->arguments[i] = a;
    return GA_NO_ERROR;
}

static gpa_array *argument(const gpukernel *k, unsigned i, void *given)
{
    if (k->parameters[i].kind == GPA_PARAMETER_IN)
        return gpa_retain(((gpudata *)given)->vectors[GPA_UINT8]);
    if (k->parameters[i].kind == GPA_PARAMETER_SCALAR)
        return gpi_ga_scalar(k->parameters[i].dtype, given);

    gpa_auto gpa_context *cpu = gpa_context_open("cpu");
    return gpa_from_host(cpu, GPA_UINT8, GPA_SHAPE((int64_t)gpuarray_get_elsize(k->typecodes[i])),
                         given);
}

int gpukernel_call(gpukernel *k, unsigned int n, const size_t *gs, const size_t *ls, size_t shared,
                   void **args)
{
    gpa_grid grid = {.ndim = (int)n, .local_bytes = (int64_t)shared};
    gpa_array *arguments[GPA_MAX_PARAMETERS];

    if (!k || !gs || !ls)
        return gpi_ga_fail_null(gpukernel_context(k), __func__,
                                k ? "a list of sizes" : "the kernel");
    for (unsigned dim = 0; dim < n && dim < 3; dim++) {
        grid.groups[dim] = (int64_t)gs[dim];
        grid.group_size[dim] = (int64_t)ls[dim];
    }
    args = args ? args : k->arguments;
    for (unsigned i = 0; i < k->count; i++)
        if (!args[i])
            return gpi_ga_fail(k->ctx, GA_VALUE_ERROR, "%s: argument %u is not set", __func__, i);

    for (unsigned i = 0; i < k->count; i++)
        arguments[i] = argument(k, i, args[i]);
    gpa_status status = gpa_kernel_launch(k->kernel, &grid, (int)k->count, arguments);
    for (unsigned i = 0; i < k->count; i++)
        gpa_release(arguments[i]);
    return gpi_ga_check(k->ctx, __func__, status);
}

int GpuKernel_setarg(GpuKernel *k, unsigned int i, void *val)
{
    return gpukernel_setarg(k ? k->k : NULL, i, val);
}

int GpuKernel_call(GpuKernel *k, unsigned int n, const size_t *gs, const size_t *ls, size_t shared,
                   void **args)
{
    return gpukernel_call(k ? k->k : NULL, n, gs, ls, shared, args);
}

/* How many `unit`s cover `n`, but from 1 to `most`. */
static size_t units_for(size_t n, size_t unit, size_t most)
{
    size_t units = n / unit + (n % unit > 0);
    units = units < most ? units : most;
    return units > 0 ? units : 1;
}

int GpuKernel_sched(GpuKernel *k, size_t n, size_t *gs, size_t *ls)
{
    if (!k || !k->k || !gs || !ls)
        return gpi_ga_fail_null(GpuKernel_context(k), __func__, gs && ls ? "the kernel" : "a size");

    size_t largest = (size_t)gpa_kernel_limit(k->k->kernel, GPA_LIMIT_GROUP_ITEMS);
    size_t multiple = (size_t)gpa_kernel_limit(k->k->kernel, GPA_LIMIT_GROUP_MULTIPLE);
    if (*ls == 0) {
        size_t wanted = *gs > 0 ? units_for(n, *gs, largest) : units_for(n, 1, GROUP_SIZE);
        *ls = multiple == 0 || multiple > largest
                  ? largest
                  : multiple * units_for(wanted, multiple, largest / multiple);
    }
    if (*gs == 0)
        *gs = units_for(n, *ls, MOST_GROUPS);
    return GA_NO_ERROR;
}
