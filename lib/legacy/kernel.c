/* Building whole kernels. */
#include "config.h"

#include "kernel.h"

#include "source.h"
#include "types.h"

#include <stdlib.h>
#include <string.h>

static const char operation[] = "gpukernel_init";

static int check_flags(gpucontext *ctx, int flags)
{
    if ((flags & GA_USE_CUDA && !ctx->is_cuda) || (flags & GA_USE_OPENCL && !ctx->is_opencl))
        return gpi_ga_fail(ctx, GA_DEVSUP_ERROR, "%s: the kernel is in another language than %s's",
                           operation, gpa_context_device(ctx->context)->name);
    return flags & GA_USE_DOUBLE ? gpi_ga_check_dtype(ctx, operation, GPA_FLOAT64) : GA_NO_ERROR;
}

/* Nothing says which buffers a kernel writes. Theirs is shared memory, which the engine expects to
 * change at any time, so they pass as inputs. Scalars pass as their bits. */
static int describe(gpukernel *k, unsigned count, const int *typecodes)
{
    if (count > GPA_MAX_PARAMETERS)
        return gpi_ga_fail(k->ctx, GA_XLARGE_ERROR, "%s: takes up to %d parameters, not %u",
                           operation, GPA_MAX_PARAMETERS, count);
    if (count > 0 && !typecodes)
        return gpi_ga_fail_null(k->ctx, operation, "the list of types");
    for (unsigned i = 0; i < count; i++) {
        size_t size = gpuarray_get_elsize(typecodes[i]);
        gpa_dtype word = gpi_ga_word(size);
        if (size == 0)
            return gpi_ga_fail(k->ctx, GA_VALUE_ERROR,
                               "%s: parameter %u has the unknown type code %d", operation, i,
                               typecodes[i]);
        k->typecodes[i] = typecodes[i];
        k->parameters[i] = typecodes[i] == GA_BUFFER ? (gpa_parameter)GPA_IN(NULL, GPA_NO_DTYPE)
                           : size == gpa_dtype_size(word) ? (gpa_parameter)GPA_SCALAR(NULL, word)
                                                          : (gpa_parameter)GPA_BYTES(NULL);
    }
    k->count = count;
    return GA_NO_ERROR;
}

static int join(gpucontext *ctx, unsigned count, const char **strings, const size_t *lengths,
                char **code)
{
    bool complete = strings && count > 0;
    gpi_ga_text text;

    for (unsigned i = 0; complete && i < count; i++)
        complete = strings[i] != NULL;
    if (!complete)
        return gpi_ga_fail(ctx, GA_VALUE_ERROR, "%s: the source is missing", operation);
    if (gpi_ga_begin_text(&text))
        for (unsigned i = 0; i < count; i++)
            fwrite(strings[i], 1,
                   lengths && lengths[i] ? strnlen(strings[i], lengths[i]) : strlen(strings[i]),
                   text.file);
    return (*code = gpi_ga_end_text(&text)) ? GA_NO_ERROR : gpi_ga_fail_memory(ctx, operation);
}

static int compile(gpukernel *k, const char *code, const char *name, char **log)
{
    char *source = NULL;

    int err = gpi_ga_expand(operation, k->ctx, "source", code, NULL, &source);
    if (err != GA_NO_ERROR)
        return err;
    k->kernel = gpa_native_kernel(k->ctx->context, name, (int)k->count, k->parameters, source,
                                  GPA_KERNEL_ANY_SIZES);
    free(source);
    if (!k->kernel && log && gpa_error_status() == GPA_ERROR_COMPILE)
        *log = strdup(gpa_error_message());
    return k->kernel ? GA_NO_ERROR : gpi_ga_relay(k->ctx, operation);
}

gpukernel *gpukernel_init(gpucontext *ctx, unsigned int count, const char **strings,
                          const size_t *lengths, const char *fname, unsigned int numargs,
                          const int *typecodes, int flags, int *ret, char **err_str)
{
    gpukernel *k = NULL;
    char *code = NULL;

    int err = ctx ? check_flags(ctx, flags) : gpi_ga_fail_null(NULL, operation, "the context");
    if (err == GA_NO_ERROR && !(k = calloc(1, sizeof *k)))
        err = gpi_ga_fail_memory(ctx, operation);
    if (k) {
        k->ctx = gpi_ga_retain_context(ctx);
        k->references = 1;
        if (!(err = describe(k, numargs, typecodes)) &&
            !(err = join(ctx, count, strings, lengths, &code)))
            err = compile(k, code, fname, err_str);
        free(code);
    }
    if (err == GA_NO_ERROR)
        return k;
    gpukernel_release(k);
    if (ret)
        *ret = err;
    return NULL;
}

void gpukernel_retain(gpukernel *k)
{
    if (k)
        atomic_fetch_add_explicit(&k->references, 1, memory_order_relaxed);
}

void gpukernel_release(gpukernel *k)
{
    if (!k || atomic_fetch_sub_explicit(&k->references, 1, memory_order_acq_rel) > 1)
        return;
    for (unsigned i = 0; i < k->count; i++)
        free(k->copies[i]);
    gpa_release(k->kernel);
    gpucontext_deref(k->ctx);
    free(k);
}

gpucontext *gpukernel_context(gpukernel *k)
{
    return k ? k->ctx : NULL;
}

int gpukernel_property(gpukernel *k, int prop_id, void *res)
{
    switch (k && res ? prop_id : 0) {
    case GA_KERNEL_PROP_CTX:
        *(gpucontext **)res = k->ctx;
        return GA_NO_ERROR;
    case GA_KERNEL_PROP_MAXLSIZE:
        *(size_t *)res = (size_t)gpa_kernel_limit(k->kernel, GPA_LIMIT_GROUP_ITEMS);
        return GA_NO_ERROR;
    case GA_KERNEL_PROP_PREFLSIZE:
        *(size_t *)res = (size_t)gpa_kernel_limit(k->kernel, GPA_LIMIT_GROUP_MULTIPLE);
        return GA_NO_ERROR;
    case GA_KERNEL_PROP_NUMARGS:
        *(unsigned *)res = k->count;
        return GA_NO_ERROR;
    case GA_KERNEL_PROP_TYPES:
        *(const int **)res = k->typecodes;
        return GA_NO_ERROR;
    default:
        return gpucontext_property(gpukernel_context(k), prop_id, res);
    }
}

int GpuKernel_init(GpuKernel *k, gpucontext *ctx, unsigned int count, const char **strs,
                   const size_t *lens, const char *name, unsigned int argcount, const int *types,
                   int flags, char **err_str)
{
    int err = GA_NO_ERROR;

    if (!k)
        return gpi_ga_fail_null(ctx, __func__, "the output");
    k->k = gpukernel_init(ctx, count, strs, lens, name, argcount, types, flags, &err, err_str);
    k->args = k->k ? calloc(argcount + 1, sizeof(void *)) : NULL;
    if (k->args || !k->k)
        return err;
    GpuKernel_clear(k);
    return gpi_ga_fail_memory(ctx, __func__);
}

void GpuKernel_clear(GpuKernel *k)
{
    if (!k)
        return;
    gpukernel_release(k->k);
    free(k->args);
    *k = (GpuKernel){0};
}

gpucontext *GpuKernel_context(GpuKernel *k)
{
    return k ? gpukernel_context(k->k) : NULL;
}
