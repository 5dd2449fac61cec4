#include "support.h"

#include <stdatomic.h>

#define MOST_KEPT 1024

static struct {
    atomic_int narrays, ncontexts, nbuffers;
    GpuArray arrays[MOST_KEPT];
    gpucontext *contexts[MOST_KEPT];
    gpudata *buffers[MOST_KEPT];
} kept;

static int next_place(atomic_int *count)
{
    int place = (*count)++;
    if (place >= MOST_KEPT)
        abort();
    return place;
}

void run_old_test(gpa_context *context, void (*body)(gpucontext *ctx))
{
    gpucontext *ctx = NULL;

    if (gpucontext_from_gpa(&ctx, context) == GA_NO_ERROR)
        body(kept_context(ctx));
    /* Contexts go first, to show that what was made in them keeps them alive. */
    while (kept.ncontexts > 0)
        gpucontext_deref(kept.contexts[--kept.ncontexts]);
    while (kept.nbuffers > 0)
        gpudata_release(kept.buffers[--kept.nbuffers]);
    while (kept.narrays > 0)
        GpuArray_clear(&kept.arrays[--kept.narrays]);
}

GpuArray *slot(void)
{
    return &kept.arrays[next_place(&kept.narrays)];
}

gpucontext *kept_context(gpucontext *ctx)
{
    return kept.contexts[next_place(&kept.ncontexts)] = ctx;
}

gpudata *kept_buffer(gpudata *buffer)
{
    return kept.buffers[next_place(&kept.nbuffers)] = buffer;
}

const gpa_device_info *device_of(gpucontext *ctx)
{
    return gpa_context_device(gpucontext_to_gpa(ctx));
}

bool is_on(gpucontext *ctx, const char *backend)
{
    return strcmp(device_of(ctx)->backend, backend) == 0;
}

bool needs_compiler(gpucontext *ctx)
{
    if (is_on(ctx, "cpu"))
        skip("it takes CUDA or OpenCL");
    return !is_on(ctx, "cpu");
}

gpucontext_props *props_for(gpucontext *ctx)
{
    const gpa_device_info *device = device_of(ctx);
    gpucontext_props *props = NULL;
    char *rest;
    int first = (int)strtol(device->name + strlen(device->backend), &rest, 10);

    CHECK_DONE(gpucontext_props_new(&props));
    if (*rest == ':')
        CHECK_DONE(gpucontext_props_opencl_dev(props, first, (int)strtol(rest + 1, NULL, 10)));
    else
        CHECK_DONE(gpucontext_props_cuda_dev(props, first));
    return props;
}

static gpa_dtype dtype_of(int typecode)
{
    static const gpa_dtype dtypes[GA_NBASE] = {
        [GA_BOOL] = GPA_BOOL,     [GA_BYTE] = GPA_INT8,      [GA_UBYTE] = GPA_UINT8,
        [GA_SHORT] = GPA_INT16,   [GA_USHORT] = GPA_UINT16,  [GA_INT] = GPA_INT32,
        [GA_UINT] = GPA_UINT32,   [GA_LONG] = GPA_INT64,     [GA_ULONG] = GPA_UINT64,
        [GA_FLOAT] = GPA_FLOAT32, [GA_DOUBLE] = GPA_FLOAT64, [GA_CFLOAT] = GPA_COMPLEX64,
        [GA_HALF] = GPA_FLOAT16};
    return dtypes[typecode];
}

static GpuArray *upload(gpucontext *ctx, int typecode, unsigned nd, const size_t *dims,
                        gpa_array *x)
{
    gpa_auto gpa_array *cast = gpa_astype(x, dtype_of(typecode));
    GpuArray *a = slot();
    void *host = NULL;
    size_t offset = 0;

    CHECK_OK(gpa_export_memory(cast, &host, &offset));
    CHECK_DONE(GpuArray_empty(a, ctx, typecode, nd, dims, GA_C_ORDER));
    CHECK_DONE(GpuArray_write(a, host, (size_t)gpa_size(cast) * GpuArray_ITEMSIZE(a)));
    return a;
}

GpuArray *values(gpucontext *ctx, int typecode, int count, const double *numbers)
{
    gpa_auto gpa_context *cpu = gpa_context_open("cpu");
    gpa_auto gpa_array *x = gpa_from_host(cpu, GPA_FLOAT64, GPA_SHAPE(count), numbers);
    return upload(ctx, typecode, DIMS((size_t)count), x);
}

GpuArray *range(gpucontext *ctx, int typecode, unsigned nd, const size_t *dims)
{
    size_t count = 1;

    for (unsigned axis = 0; axis < nd; axis++)
        count *= dims[axis];
    gpa_auto gpa_context *cpu = gpa_context_open("cpu");
    gpa_auto gpa_array *x = gpa_arange(cpu, GPA_FLOAT64, 0, (double)count, 1);
    return upload(ctx, typecode, nd, dims, x);
}

GpuArray *part(const GpuArray *a, const ssize_t *starts, const ssize_t *stops, const ssize_t *steps)
{
    GpuArray *view = slot();
    CHECK_DONE(GpuArray_index(view, a, starts, stops, steps));
    return view;
}

GpuArray *turned(const GpuArray *a)
{
    GpuArray *view = slot();
    CHECK_DONE(GpuArray_transpose(view, a, NULL));
    return view;
}

gpa_array *gathered(const GpuArray *a)
{
    int64_t shape[GPA_MAX_DIMS], strides[GPA_MAX_DIMS];
    size_t size = 0;

    if (!CHECK_DONE(gpudata_property(a->data, GA_BUFFER_PROP_SIZE, &size)))
        return NULL;
    for (unsigned axis = 0; axis < a->nd; axis++) {
        shape[axis] = (int64_t)a->dimensions[axis];
        strides[axis] = a->strides[axis];
    }
    char *bytes = malloc(size);
    gpa_auto gpa_context *cpu = gpa_context_open("cpu");
    gpa_array *x = CHECK_DONE(gpudata_read(bytes, a->data, 0, size))
                       ? gpa_from_host_strided(cpu, dtype_of(a->typecode), (int)a->nd, shape,
                                               bytes + a->offset, strides)
                       : NULL;
    free(bytes);
    return keep(x);
}

bool check_code(const char *file, int line, const char *what, int code, int expected,
                const char *words)
{
    const char *message = code == GA_NO_ERROR ? "" : gpucontext_error(NULL, code);

    return check_that(file, line, code == expected && strstr(message, words),
                      "%s returned %d, not %d with \"%s\": %s", what, code, expected, words,
                      message);
}
