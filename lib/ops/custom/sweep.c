#include "config.h"

#include "ops/custom/sweep.h"

#include "array/shape.h"
#include "codegen/arguments.h"
#include "core/arith.h"

#include <string.h>

/* As for the library's own kernels. */
#define GROUP_SIZE 256

/* Leaves room for the steps that a work item takes past the end. */
#define NARROW_LIMIT (INT32_MAX - (1 << 20))

/* What every CUDA driver takes, and most OpenCL drivers. */
#define PARAMETER_BYTES 4096

/* The strides of each slot over the call's own axes. */
typedef int64_t axis_strides[GPA_MAX_PARAMETERS + 1][GPA_MAX_DIMS];

static void find_slots(gpi_sweep *s, axis_strides strides, const gpi_call *call, int ndim,
                       const int64_t *shape, uint32_t mask)
{
    const gpa_kernel *kernel = call->kernel;

    /* An index that nothing reads must not keep axes apart. */
    s->size = 1;
    for (int axis = ndim - 1; axis >= 0; axis--) {
        bool counted = kernel->is.kind != GPI_CUSTOM_REDUCTION || (mask >> axis & 1);
        strides[0][axis] = counted && kernel->uses_index ? s->size : 0;
        s->size *= counted ? shape[axis] : 1;
    }
    s->slots[0].offset = 0;
    s->nslots = 1;
    for (int i = 0; i < kernel->is.count; i++) {
        if (!gpi_call_has_array(call, i))
            continue;
        const gpa_array *x = call->used[i];
        int64_t *own = strides[s->nslots];
        if (gpi_is_written(&kernel->parameters[i]) && x->ndim < ndim)
            for (int axis = 0, kept = 0; axis < ndim; axis++)
                own[axis] = mask >> axis & 1 ? 0 : x->strides[kept++];
        else
            gpi_broadcast_strides(x, ndim, shape, own);
        s->slots[s->nslots].number = i;
        s->slots[s->nslots++].offset = x->offset;
    }
}

/* Appends the axes in `mask`, in `order`, joining each to the last if it continues that in every
 * slot. */
static void append_axes(gpi_sweep *s, axis_strides strides, int ndim, const int64_t *shape,
                        const int *order, uint32_t mask)
{
    int dim = s->ndim++;

    s->shape[dim] = 1;
    for (int slot = 0; slot < s->nslots; slot++)
        s->slots[slot].strides[dim] = 0;
    for (int i = 0; i < ndim; i++) {
        int axis = order[i];
        bool continues = true;
        if (!(mask >> axis & 1) || shape[axis] == 1)
            continue;
        for (int slot = 0; slot < s->nslots; slot++)
            continues &= s->slots[slot].strides[dim] == strides[slot][axis] * shape[axis];
        if (!continues && s->shape[dim] != 1)
            s->shape[dim = s->ndim++] = 1;
        s->shape[dim] *= shape[axis];
        for (int slot = 0; slot < s->nslots; slot++)
            s->slots[slot].strides[dim] = strides[slot][axis];
    }
}

void gpi_sweep_call(gpi_sweep *s, const gpi_call *call, int ndim, const int64_t *shape,
                    uint32_t mask)
{
    const int64_t *arrays[GPA_MAX_PARAMETERS];
    int order[GPA_MAX_DIMS];
    axis_strides strides;

    find_slots(s, strides, call, ndim, shape, mask);
    for (int slot = 1; slot < s->nslots; slot++)
        arrays[slot - 1] = strides[slot];
    gpi_memory_order(ndim, shape, s->nslots - 1, arrays, order);
    s->ndim = 0;
    append_axes(s, strides, ndim, shape, order, ~mask);
    s->nkept = s->ndim;
    if (call->kernel->is.kind == GPI_CUSTOM_REDUCTION)
        append_axes(s, strides, ndim, shape, order, mask);
}

void gpi_sweep_flat(gpi_sweep *s, const gpi_call *call, int64_t size)
{
    s->nkept = s->ndim = s->nslots = 1;
    s->shape[0] = s->size = size;
    s->slots[0].offset = 0;
    s->slots[0].strides[0] = call->kernel->uses_index;
    for (int i = 0; i < call->kernel->is.count; i++) {
        if (!gpi_call_has_array(call, i))
            continue;
        gpi_slot *slot = &s->slots[s->nslots++];
        slot->number = i;
        slot->offset = call->used[i]->offset;
        slot->strides[0] = 1;
    }
}

void gpi_variant_init(gpi_variant *v, const gpa_kernel *kernel, const gpi_call *call,
                      const gpi_sweep *s)
{
    int group_size = GROUP_SIZE;

    while (group_size > kernel->context->device->max_group_size)
        group_size /= 2;
    *v = (gpi_variant){
        .digest = {kernel->digest[0], kernel->digest[1]},
        .group_size = (uint16_t)group_size,
        .wide = s && gpi_max(s->size, gpi_product(s->nkept, s->shape)) > NARROW_LIMIT,
        .nkept = (uint8_t)(s ? s->nkept : 1),
        .ndim = (uint8_t)(s ? s->ndim : 1 + (kernel->is.kind == GPI_CUSTOM_REDUCTION)),
        .width = 1,
        .steps = 1};
    for (int i = 0; i < kernel->is.count; i++) {
        bool array =
            call ? gpi_call_has_array(call, i) : kernel->parameters[i].kind != GPA_PARAMETER_SCALAR;
        v->passing[i] = array ? GPI_PASS_STRIDE_ANY : GPI_PASS_VALUE;
        v->wide |= call && array && call->used[i]->storage->size > NARROW_LIMIT;
    }
}

/* The struct of kernels/custom_sweep.h. It goes on counting once it is full. */
typedef struct packed {
    size_t bytes;
    _Alignas(16) char data[PARAMETER_BYTES];
} packed;

static void put(packed *p, const void *words, int count)
{
    size_t bytes = (size_t)count * sizeof(int64_t);

    if (p->bytes + bytes <= sizeof p->data)
        memcpy(p->data + p->bytes, words, bytes);
    p->bytes += bytes;
}

static void pack(packed *p, const gpi_sweep *s, const gpi_call *call, bool wide)
{
    p->bytes = 0;
    for (int i = 0; i < call->kernel->is.count; i++) {
        if (gpi_call_has_array(call, i))
            continue;
        gpi_constant value = gpi_call_scalar(call, i);
        put(p, &value, call->kernel->parameters[i].dtype == GPA_COMPLEX128 ? 2 : 1);
    }
    for (int slot = 0; slot < s->nslots; slot++)
        put(p, &s->slots[slot].offset, 1);
    for (int slot = 0; slot < s->nslots; slot++)
        put(p, s->slots[slot].strides, s->ndim);
    for (int dim = 0; dim < s->ndim; dim++) {
        int64_t length = gpi_max(s->shape[dim], 1);
        /* Beside an empty axis, another may be too long for narrow indices. Nothing divides by it.
         */
        bool divides = !wide && length <= NARROW_LIMIT;
        put(p,
            (int64_t[]){length, divides ? gpi_divisor_multiplier(length) : 0,
                        gpi_ceil_log2(length)},
            3);
    }
    put(p, &s->size, 1);
}

gpa_status gpi_sweep_launch(const gpi_sweep *s, const gpi_call *call, const gpi_variant *v,
                            int64_t groups, int count, const int64_t *numbers)
{
    const gpa_kernel *kernel = call->kernel;
    gpi_memory buffers[GPA_MAX_PARAMETERS + 1];
    int nbuffers = 0;
    packed arguments;

    for (int slot = 1; slot < s->nslots; slot++)
        buffers[nbuffers++] = call->memory[s->slots[slot].number];
    if (kernel->is.kind == GPI_CUSTOM_REDUCTION)
        buffers[nbuffers++] = call->memory[GPA_MAX_PARAMETERS];
    pack(&arguments, s, call, v->wide);
    put(&arguments, numbers, count);

    size_t bytes = arguments.bytes + (size_t)nbuffers * sizeof *buffers;
    int room = (int)gpi_min(kernel->context->device->max_parameter_bytes, PARAMETER_BYTES);
    if (bytes > (size_t)room)
        return gpi_fail(GPA_ERROR_UNSUPPORTED,
                        "%s: %d arrays in %d dimensions take %zu bytes of parameters, and %s "
                        "allows %d; use fewer arrays, or contiguous ones",
                        kernel->is.name, s->nslots - 1, s->ndim, bytes,
                        kernel->context->device->info.name, room);
    return gpi_variant_run(kernel, v,
                           &(gpi_launch){.groups = groups,
                                         .group_size = v->group_size,
                                         .nbuffers = nbuffers,
                                         .buffers = buffers,
                                         .arguments = arguments.data,
                                         .argument_bytes = arguments.bytes});
}
