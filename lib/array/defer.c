#include "config.h"

#include "array/defer.h"

#include "array/shape.h"
#include "core/arith.h"
#include "cpu/cpu.h"

#include <stdlib.h>
#include <string.h>

static void begin_request(gpi_request *request, int code, gpa_dtype input, gpa_dtype dtype,
                          int ndim, const int64_t *shape, const int *order)
{
    request->reduces = false;
    request->code = code;
    request->input = input;
    request->dtype = dtype;
    request->nkept = request->ndim = ndim;
    request->count = 0;
    for (int i = 0; i < ndim; i++)
        request->shape[i] = shape[order[i]];
}

/* `strides` are those of `x` over the shape that the request began with. */
static void add_source(gpi_request *request, const gpa_array *x, const int64_t *strides,
                       const int *order)
{
    gpi_source *source = &request->sources[request->count];
    bool copies = request->reduces || request->code == GPI_OP_copy;

    if (x->storage) {
        source->origin = GPI_FROM_STORAGE;
        source->dtype = x->dtype;
        source->storage = x->storage;
        source->offset = x->offset;
        for (int i = 0; i < request->ndim; i++)
            source->strides[i] = strides[order[i]];
    } else {
        gpa_dtype dtype = gpi_op_operand((gpi_opcode)request->code, request->input, request->count);
        source->origin = GPI_FROM_CONSTANT;
        source->dtype = copies ? dtype : gpi_dtypes[dtype].computed;
        source->constant =
            gpi_cpu_cast(gpi_cpu_cast(x->constant, x->dtype, dtype), dtype, source->dtype);
    }
    request->count++;
}

static gpa_array *submit(gpa_context *context, const gpi_request *request,
                         const gpi_geometry *geometry)
{
    bool empty = gpi_product(request->nkept, request->shape) == 0;
    return gpi_array_new(empty ? gpi_storage_allocate(context, request->dtype, 0)
                               : gpi_storage_defer(context, request),
                         geometry);
}

static void fail_to_broadcast(const char *operation, int count, gpa_array *const *operands)
{
    gpi_text text = {0};

    for (int i = 0; i < count; i++)
        gpi_text_printf(&text, "%s%s",
                        i == 0           ? ""
                        : i == count - 1 ? " and "
                                         : ", ",
                        gpi_format_shape(operands[i]->ndim, operands[i]->shape).text);
    char *shapes = gpi_text_finish(&text);
    if (shapes)
        gpi_fail(GPA_ERROR_SHAPE, "%s: shapes %s do not broadcast", operation, shapes);
    free(shapes);
}

/* The commonest case: the arrays have the shape of `model`, and no gaps in C order. */
static bool are_alike(const gpa_array *model, int count, gpa_array *const *operands)
{
    for (int i = 0; i < count; i++) {
        const gpa_array *x = operands[i];
        int64_t step = 1;
        if (x->storage && x->ndim != model->ndim)
            return false;
        for (int axis = x->ndim - 1; axis >= 0; step *= x->shape[axis--])
            if (x->shape[axis] != model->shape[axis] || x->strides[axis] != step)
                return false;
    }
    return true;
}

/* Sets the request's shape and sources, and the result's geometry, for operands of any strides. */
static bool broadcast(const char *operation, gpi_request *request, gpi_geometry *geometry,
                      int count, gpa_array *const *operands)
{
    int64_t shape[GPA_MAX_DIMS], strides[GPI_MAX_ARITY][GPA_MAX_DIMS];
    int ndim = 0, order[GPA_MAX_DIMS];

    for (int i = 0; i < count; i++) {
        if (!gpi_broadcast_shape(&ndim, shape, operands[i]->ndim, operands[i]->shape)) {
            fail_to_broadcast(operation, count, operands);
            return false;
        }
    }
    if (gpi_check_shape(operation, request->dtype, ndim, shape))
        return false;
    for (int i = 0; i < count; i++)
        gpi_broadcast_strides(operands[i], ndim, shape, strides[i]);
    gpi_memory_order(ndim, shape, count, (const int64_t *[]){strides[0], strides[1], strides[2]},
                     order);

    begin_request(request, request->code, request->input, request->dtype, ndim, shape, order);
    for (int i = 0; i < count; i++)
        add_source(request, operands[i], strides[i], order);
    gpi_dense_geometry(geometry, ndim, shape, order);
    return true;
}

gpa_array *gpi_map(const char *operation, gpi_opcode op, gpa_dtype input, gpa_dtype dtype,
                   int count, gpa_array *const *operands)
{
    static const int flat[] = {0};
    const gpa_array *model = operands[0];
    gpi_request request;
    gpi_geometry geometry;

    for (int i = 0; i < count; i++) {
        if (!operands[i]) {
            gpi_fail_null_handle(operation);
            return NULL;
        }
        model = operands[i]->storage ? operands[i] : model;
    }
    gpa_context *context = gpa_context_of(model);
    if (gpi_context_check_dtype(context, operation, dtype) ||
        gpi_context_check_dtype(context, operation, input))
        return NULL;
    begin_request(&request, op, input, dtype, 1, &model->size, flat);
    if (gpi_itemsize(dtype) > gpi_itemsize(model->dtype) || !are_alike(model, count, operands))
        return broadcast(operation, &request, &geometry, count, operands)
                   ? submit(context, &request, &geometry)
                   : NULL;
    for (int i = 0; i < count; i++)
        add_source(&request, operands[i], (const int64_t[]){1}, flat);
    gpi_dense_geometry(&geometry, model->ndim, model->shape, NULL);
    return submit(context, &request, &geometry);
}

gpa_array *gpi_lay_out(gpa_context *context, gpa_array *x, gpa_dtype dtype,
                       const gpi_geometry *geometry)
{
    int64_t strides[GPA_MAX_DIMS];
    int order[GPA_MAX_DIMS];
    gpi_request request;

    if (!x)
        return NULL;
    gpi_broadcast_strides(x, geometry->ndim, geometry->shape, strides);
    gpi_memory_order(geometry->ndim, geometry->shape, 1, (const int64_t *[]){geometry->strides},
                     order);
    begin_request(&request, GPI_OP_copy, dtype, dtype, geometry->ndim, geometry->shape, order);
    add_source(&request, x, strides, order);
    return submit(context, &request, geometry);
}

gpa_array *gpi_positions(gpa_context *context, int ndim, const int64_t *shape, int64_t first,
                         int64_t step)
{
    gpi_geometry geometry;
    gpi_request request;

    gpi_dense_geometry(&geometry, ndim, shape, NULL);
    begin_request(&request, GPI_OP_copy, GPA_INT64, GPA_INT64, 1,
                  (int64_t[]){gpi_product(ndim, shape)}, (int[]){0});
    request.sources[request.count++] = (gpi_source){
        .origin = GPI_FROM_POSITION, .dtype = GPA_INT64, .offset = first, .strides = {step}};
    return submit(context, &request, &geometry);
}

gpa_array *gpi_positions_of(gpa_context *context, const gpi_geometry *geometry)
{
    int order[GPA_MAX_DIMS];
    gpi_geometry dense;
    gpi_request request;

    gpi_memory_order(geometry->ndim, geometry->shape, 0, NULL, order);
    begin_request(&request, GPI_OP_copy, GPA_INT64, GPA_INT64, geometry->ndim, geometry->shape,
                  order);
    gpi_source *source = &request.sources[request.count++];
    *source =
        (gpi_source){.origin = GPI_FROM_POSITION, .dtype = GPA_INT64, .offset = geometry->offset};
    memcpy(source->strides, geometry->strides, (size_t)geometry->ndim * sizeof *source->strides);
    gpi_dense_geometry(&dense, geometry->ndim, geometry->shape, NULL);
    return submit(context, &request, &dense);
}

/* A check or a gather, which each take int64 `numbers` and one more source. */
static gpa_array *submit_indexing(gpi_request *request, int code, gpa_dtype dtype,
                                  gpa_array *numbers, const gpi_source *second)
{
    int order[GPA_MAX_DIMS];
    gpi_geometry geometry;

    if (!numbers)
        return NULL;
    gpi_memory_order(numbers->ndim, numbers->shape, 1, (const int64_t *[]){numbers->strides},
                     order);
    begin_request(request, code, GPA_INT64, dtype, numbers->ndim, numbers->shape, order);
    add_source(request, numbers, numbers->strides, order);
    request->sources[request->count++] = *second;
    gpi_dense_geometry(&geometry, numbers->ndim, numbers->shape, order);
    return submit(gpi_context_of(numbers), request, &geometry);
}

gpa_array *gpi_check_indices(gpi_index_site site, gpa_array *indices, int64_t length)
{
    gpi_request request;

    if (indices && indices->size > 0 && length == 0)
        return GPI_FAIL_NULL(GPA_ERROR_INDEX, "%s: axis %d is empty, so no index is in range",
                             site.operation, site.axis);
    request.site = site;
    return submit_indexing(
        &request, GPI_OP_check, GPA_INT64, indices,
        &(gpi_source){.origin = GPI_FROM_CONSTANT, .dtype = GPA_INT64, .constant.i = length});
}

gpa_array *gpi_gather(gpi_storage *storage, int64_t offset, gpa_array *positions)
{
    gpi_request request;

    return submit_indexing(&request, GPI_OP_gather, storage->dtype, positions,
                           &(gpi_source){.origin = GPI_FROM_TABLE,
                                         .dtype = storage->dtype,
                                         .storage = storage,
                                         .offset = offset});
}

/* The geometry of a reduction's result, given the order of its input's axes. */
static void reduced_geometry(gpi_geometry *geometry, const gpa_array *x, uint32_t mask,
                             bool keepdims, const int *order)
{
    int64_t shape[GPA_MAX_DIMS];
    int kept = 0;

    for (int axis = 0; axis < x->ndim; axis++)
        shape[axis] = mask >> axis & 1 ? 1 : x->shape[axis];
    gpi_dense_geometry(geometry, x->ndim, shape, order);
    for (int axis = 0; axis < x->ndim; axis++) {
        if (!keepdims && (mask >> axis & 1))
            continue;
        geometry->shape[kept] = geometry->shape[axis];
        geometry->strides[kept++] = geometry->strides[axis];
    }
    geometry->ndim = kept;
}

/* Turns a request to reduce at most one element into a copy or a fill. */
static void simplify_reduction(gpi_request *request, int64_t length)
{
    gpi_reducer reducer = (gpi_reducer)request->code;
    gpi_source *source = &request->sources[0];

    if (length == 0 || gpi_gives_position(reducer)) {
        source->origin = GPI_FROM_CONSTANT;
        source->constant = length == 0 ? gpi_cpu_cast(gpi_reducer_identity(reducer, request->input),
                                                      request->input, request->dtype)
                                       : (gpi_constant){{0}};
        source->dtype = request->input = request->dtype;
    }
    request->reduces = false;
    request->code = GPI_OP_copy;
    request->ndim = request->nkept;
}

gpa_array *gpi_reduce(gpi_reducer reducer, gpa_array *x, uint32_t mask, bool keepdims,
                      gpa_dtype input, gpa_dtype dtype)
{
    int natural[GPA_MAX_DIMS], order[GPA_MAX_DIMS], nkept = 0;
    gpi_geometry geometry;
    gpi_request request;

    if (!x)
        return NULL;
    /* Axes are walked as they lie in memory, unless positions must be counted in C order. */
    gpi_memory_order(x->ndim, x->shape, 1, (const int64_t *[]){x->strides}, natural);
    for (int i = 0; i < x->ndim; i++)
        if (!(mask >> natural[i] & 1))
            order[nkept++] = natural[i];
    for (int i = 0, next = nkept; i < x->ndim; i++) {
        int axis = gpi_gives_position(reducer) ? i : natural[i];
        if (mask >> axis & 1)
            order[next++] = axis;
    }

    begin_request(&request, reducer, input, dtype, x->ndim, x->shape, order);
    request.reduces = true;
    request.nkept = nkept;
    add_source(&request, x, x->strides, order);
    int64_t length = gpi_product(x->ndim - nkept, request.shape + nkept);
    if (length <= 1)
        simplify_reduction(&request, length);
    reduced_geometry(&geometry, x, mask, keepdims, natural);
    return submit(gpi_context_of(x), &request, &geometry);
}

/* Whether each element would be written to itself, as at the end of Python's `x[1:] += y`. */
static bool is_self_assignment(const gpa_array *target, const gpa_array *value,
                               const int64_t *strides)
{
    if (value->storage != target->storage || value->offset != target->offset)
        return false;
    for (int axis = 0; axis < target->ndim; axis++)
        if (target->shape[axis] > 1 && strides[axis] != target->strides[axis])
            return false;
    return true;
}

gpa_status gpi_write(const char *operation, gpa_array *target, gpa_array *value)
{
    int64_t strides[GPA_MAX_DIMS], target_strides[GPA_MAX_DIMS], offset = target->offset;
    int order[GPA_MAX_DIMS];
    gpi_request request;

    if (!gpi_broadcast_strides(value, target->ndim, target->shape, strides))
        return gpi_fail(GPA_ERROR_SHAPE, "%s: shape %s does not broadcast to the target's %s",
                        operation, gpi_format_shape(value->ndim, value->shape).text,
                        gpi_format_shape(target->ndim, target->shape).text);
    if (target->size == 0 || is_self_assignment(target, value, strides))
        return GPA_OK;
    gpi_memory_order(target->ndim, target->shape, 1, (const int64_t *[]){target->strides}, order);
    begin_request(&request, GPI_OP_copy, target->dtype, target->dtype, target->ndim, target->shape,
                  order);
    add_source(&request, value, strides, order);

    /* Both sides are walked in the direction in which the target ascends. */
    gpi_source *source = &request.sources[0];
    for (int i = 0; i < target->ndim; i++) {
        int64_t stride = target->strides[order[i]], steps = request.shape[i] - 1;
        target_strides[i] = gpi_abs(stride);
        offset += stride < 0 ? stride * steps : 0;
        if (stride < 0 && value->storage) {
            source->offset += source->strides[i] * steps;
            source->strides[i] = -source->strides[i];
        }
    }
    return gpi_storage_write(target->storage, &request, offset, target_strides);
}
