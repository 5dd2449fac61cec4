/* Elementwise kernels; see kernels/custom_map.h. */
#include "config.h"

#include "array/create.h"
#include "array/shape.h"
#include "core/arith.h"
#include "ops/custom/sweep.h"

/* As in the library's own maps: the widest load, and the bytes that a work item keeps in flight. */
#define VECTOR_BYTES 16
#define BYTES_IN_FLIGHT 32

/* Copies of a statement whose size we do not know, to bound registers and compile time. */
#define MOST_STEPS 8
#define MOST_COPIES 16

/* A run may be as long as any power of two that divides `alignment`. */
static void choose_runs(gpi_variant *v, const gpa_kernel *kernel, int64_t alignment)
{
    int64_t widest = 1, bytes_read = 0;

    for (int i = 0; i < kernel->is.count; i++) {
        int size = gpi_itemsize(kernel->parameters[i].dtype);
        if (v->passing[i] != GPI_PASS_STRIDE_ONE && v->passing[i] != GPI_PASS_STRIDE_ANY)
            continue;
        widest = gpi_max(widest, size);
        bytes_read += kernel->parameters[i].kind == GPA_PARAMETER_OUT ? 0 : size;
        alignment |= v->passing[i] == GPI_PASS_STRIDE_ANY;
    }
    while (widest * v->width < VECTOR_BYTES && (alignment & v->width) == 0)
        v->width *= 2;

    int64_t step_bytes = gpi_max(bytes_read, widest) * v->width;
    while (!kernel->context->serial && step_bytes * v->steps < BYTES_IN_FLIGHT &&
           v->steps < MOST_STEPS && v->steps * v->width < MOST_COPIES)
        v->steps *= 2;
}

gpa_kernel *gpa_elementwise_kernel(gpa_context *context, const char *name, int count,
                                   const gpa_parameter *parameters, const char *statement,
                                   const char *preamble, unsigned flags)
{
    gpa_kernel *kernel = gpi_custom_new(
        context,
        &(gpi_definition){
            .kind = GPI_CUSTOM_ELEMENTWISE,
            .flags = flags,
            .name = name,
            .count = count,
            .parameters = parameters,
            .texts = {[GPI_SECTION_STATEMENT] = statement, [GPI_SECTION_PREAMBLE] = preamble}});
    gpi_variant v;

    if (!kernel)
        return NULL;
    /* Building the commonest variant now puts an error in the text beside its cause. */
    gpi_variant_init(&v, kernel, NULL, NULL);
    for (int i = 0; i < count; i++)
        v.passing[i] = v.passing[i] == GPI_PASS_VALUE ? GPI_PASS_VALUE : GPI_PASS_STRIDE_ONE;
    choose_runs(&v, kernel, 0);
    return gpi_custom_result(kernel, gpi_variant_run(kernel, &v, NULL));
}

static gpa_status launch(const gpi_call *call, const gpi_sweep *s)
{
    gpi_variant v;

    gpi_variant_init(&v, call->kernel, call, s);

    int last = s->ndim - 1;
    int64_t alignment = last > 0 ? s->shape[last] : 0; /* A run stays within a row. */
    for (const gpi_slot *slot = &s->slots[1]; slot < s->slots + s->nslots; slot++) {
        int64_t stride = s->size == 1 ? 1 : slot->strides[last];
        if (stride == 0 || stride == 1)
            v.passing[slot->number] = stride ? GPI_PASS_STRIDE_ONE : GPI_PASS_STRIDE_ZERO;
        for (int dim = 0; dim <= last && stride == 1; dim++)
            alignment |= dim == last ? slot->offset : slot->strides[dim];
    }
    choose_runs(&v, call->kernel, alignment);

    int64_t batch = (int64_t)v.group_size * v.steps * v.width, whole_groups = s->size / batch;
    return gpi_sweep_launch(s, call, &v, whole_groups + gpi_ceil_div(s->size % batch, v.group_size),
                            1, &whole_groups);
}

/* New results take their order in memory from the first argument that has their shape. */
static void choose_geometry(gpi_geometry *geometry, const gpi_call *call, int ndim,
                            const int64_t *shape)
{
    for (int i = 0; i < call->kernel->is.count; i++) {
        const gpa_array *x = call->given[i];
        if (x && x->ndim == ndim && x->size > 0 && x->size == gpi_product(ndim, shape)) {
            gpi_geometry_like(geometry, x);
            return;
        }
    }
    gpi_dense_geometry(geometry, ndim, shape, NULL);
}

/* Sets the call's shape, and makes or checks its outputs. */
static gpa_status fit_shapes(gpi_call *call, int *ndim, int64_t *shape)
{
    gpi_geometry geometry;

    gpa_status status = gpi_call_shape(call, false, ndim, shape);
    if (status != GPA_OK)
        return status;
    choose_geometry(&geometry, call, *ndim, shape);
    return gpi_call_outputs(call, &geometry);
}

/* One of the arrays if all are given, have one shape and are in C order; or NULL. Such a call has
 * nothing to broadcast or to merge, which is a good part of the time that a small one takes. */
static const gpa_array *flat_model(const gpi_call *call)
{
    const gpa_array *model = NULL;

    for (int i = 0; i < call->kernel->is.count; i++) {
        const gpa_array *x = call->given[i];
        if (x && !x->storage)
            continue;
        if (!x || !gpa_is_contiguous(x) || (model && x->ndim != model->ndim))
            return NULL;
        for (int axis = 0; model && axis < x->ndim; axis++)
            if (x->shape[axis] != model->shape[axis])
                return NULL;
        model = x;
    }
    return model;
}

static gpa_status run(gpi_call *call)
{
    const gpa_array *flat = flat_model(call);
    int64_t shape[GPA_MAX_DIMS];
    int ndim = 0;
    gpi_sweep s;

    gpa_status status = flat ? GPA_OK : fit_shapes(call, &ndim, shape);
    if (status != GPA_OK || (flat ? flat->size : gpi_product(ndim, shape)) == 0)
        return status;
    status = gpi_call_separate(call, true);
    if (status == GPA_OK)
        status = gpi_call_borrow(call, NULL);
    if (status != GPA_OK)
        return status;
    if (flat)
        gpi_sweep_flat(&s, call, flat->size);
    else
        gpi_sweep_call(&s, call, ndim, shape, 0);
    return launch(call, &s);
}

gpa_status gpa_kernel_map(gpa_kernel *kernel, int count, gpa_array *const *arguments,
                          gpa_array **results)
{
    gpi_call call;

    gpa_status status = gpi_check_custom("kernel_map", kernel, GPI_CUSTOM_ELEMENTWISE);
    if (status == GPA_OK)
        status = gpi_call_begin(&call, kernel, count, arguments, results != NULL);
    return status == GPA_OK ? gpi_call_end(&call, run(&call), results) : status;
}
