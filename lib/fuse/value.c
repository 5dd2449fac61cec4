#include "config.h"

#include "fuse/value.h"

#include "core/arith.h"
#include "core/error.h"

#include <stdlib.h>

/* A range takes four operations: a cast, a product, a sum, and a cast for 16-bit floats. */
#define TRIVIAL_WEIGHT 4

/* Of a check or a gather: enough that neither is trivial. */
#define INDEXING_COST 8

static bool is_orphan(const gpi_value *value)
{
    return value->buffer && !value->bound;
}

/* Every change to `buffer` or `bound` stands between these two. */
static void unfile(gpa_context *context, gpi_value *value)
{
    if (is_orphan(value))
        context->graph.orphan_bytes -= value->buffer->bytes;
    gpi_list_remove(&value->link);
}

static void file(gpa_context *context, gpi_value *value)
{
    if (is_orphan(value)) {
        context->graph.orphan_bytes += value->buffer->bytes;
        gpi_list_push(&context->graph.orphans, &value->link);
    } else if (value->pending && value->published) {
        gpi_list_push(&context->graph.pending, &value->link);
    }
}

static gpi_value *create(gpa_context *context, gpa_dtype dtype, int64_t size, int numbers)
{
    gpi_value *value = malloc(sizeof *value + (size_t)numbers * sizeof(int64_t));
    if (!value) {
        gpi_fail_host_memory();
        return NULL;
    }
    value->dtype = dtype;
    value->size = value->breadth = size;
    value->buffer = NULL;
    value->serial = ++context->graph.serial;
    gpi_list_init(&value->link);
    gpi_list_init(&value->readers);
    value->pins = 1;
    value->bound = value->published = value->pending = value->trivial = value->urgent = false;
    value->exported = value->in_pool = false;
    gpi_taint_init(&value->taint);
    value->count = value->weight = 0;
    value->target = NULL;
    value->mark = 0;
    return value;
}

gpi_value *gpi_value_allocate(gpa_context *context, gpa_dtype dtype, int64_t size)
{
    gpi_value *value = create(context, dtype, size, 0);
    if (!value || size == 0)
        return value;
    value->buffer = gpi_pool_take(context, (size_t)(size * gpi_itemsize(dtype)));
    if (!value->buffer) {
        free(value);
        return NULL;
    }
    file(context, value);
    return value;
}

gpi_value *gpi_value_import(gpa_context *context, gpa_dtype dtype, int64_t size, gpi_memory memory)
{
    gpi_value *value = create(context, dtype, size, 0);
    if (!value)
        return NULL;
    value->buffer = malloc(sizeof *value->buffer);
    if (!value->buffer) {
        free(value);
        gpi_fail_host_memory();
        return NULL;
    }
    *value->buffer = (gpi_buffer){.memory = memory};
    value->exported = true;
    file(context, value);
    return value;
}

/* Whether dimension `dim` of the request continues the value's last one in every source. */
static bool continues(const gpi_value *value, const gpi_request *request, int dim)
{
    for (int i = 0; i < request->count; i++) {
        const gpi_source *source = &request->sources[i];
        if (source->origin != GPI_FROM_CONSTANT && value->operands[i].strides[value->ndim - 1] !=
                                                       source->strides[dim] * request->shape[dim])
            return false;
    }
    return true;
}

/* Appends the request's dimensions from `first` to `end`, in as few as will describe them. */
static void append_dims(gpi_value *value, const gpi_request *request, int first, int end)
{
    int start = value->ndim;

    for (int dim = first; dim < end; dim++) {
        if (request->shape[dim] == 1)
            continue;
        if (value->ndim == start || !continues(value, request, dim))
            value->shape[value->ndim++] = 1;
        value->shape[value->ndim - 1] *= request->shape[dim];
        for (int i = 0; i < request->count; i++)
            value->operands[i].strides[value->ndim - 1] =
                request->sources[i].origin == GPI_FROM_CONSTANT ? 0
                                                                : request->sources[i].strides[dim];
    }
}

static void attach(gpi_value *value, gpi_operand *operand, const gpi_source *source)
{
    operand->origin = source->origin;
    operand->dtype = source->dtype;
    operand->reader = value;
    operand->value = NULL;
    operand->offset = 0;
    if (source->origin == GPI_FROM_CONSTANT)
        operand->constant = source->constant;
    else
        operand->offset = source->offset;
    if (gpi_source_has_storage(source)) {
        operand->value = source->storage->value;
        gpi_list_push(&operand->value->readers, &operand->link);
        value->urgent |= source->storage->exported;
    }
}

const char *gpi_value_operation(const gpi_value *value)
{
    static const char *const beyond_the_table[] = {"copy", "check", "gather"};

    if (value->reduces)
        return gpi_reducers[value->code].name;
    return value->code < GPI_OP_COUNT ? gpi_ops[value->code].name
                                      : beyond_the_table[value->code - GPI_OP_COUNT];
}

int gpi_value_cost(const gpi_value *value)
{
    return value->code > GPI_OP_copy ? INDEXING_COST
                                     : gpi_op_cost((gpi_opcode)value->code, value->input);
}

/* Works out what the planner and the bounds ask about an expression. */
static void summarize(gpi_value *value)
{
    int64_t breadth = 0;

    value->weight = 1;
    value->trivial = !value->reduces && gpi_value_cost(value) <= 4;
    for (int i = 0; i < value->count; i++) {
        const gpi_operand *operand = &value->operands[i];
        int64_t distinct = operand->origin != GPI_FROM_CONSTANT;

        for (int dim = 0; dim < value->ndim; dim++)
            distinct *= operand->strides[dim] ? value->shape[dim] : 1;
        if (operand->origin == GPI_FROM_TABLE)
            distinct = gpi_min(value->size, operand->value->size);
        if (gpi_operand_is_pending(operand)) {
            distinct = gpi_min(distinct, operand->value->breadth);
            value->weight += operand->value->weight;
            value->urgent |= operand->value->urgent;
        }
        if (operand->value)
            value->trivial &= operand->value->pending && operand->value->trivial;
        breadth = gpi_max(breadth, distinct);
    }
    value->trivial &= value->weight <= TRIVIAL_WEIGHT;
    if (!value->reduces)
        value->breadth = breadth;
}

gpi_value *gpi_value_defer(gpa_context *context, const gpi_request *request)
{
    gpi_value *value = create(context, request->dtype, gpi_product(request->nkept, request->shape),
                              (request->count + 1) * request->ndim);
    if (!value)
        return NULL;
    value->pending = true;
    value->urgent = !context->fuse;
    value->reduces = request->reduces;
    value->code = request->code;
    value->input = request->input;
    value->count = request->count;
    value->shape = value->numbers;
    if (gpi_value_is(value, GPI_OP_check))
        value->site = request->site;
    for (int i = 0; i < request->count; i++) {
        value->operands[i].strides = value->numbers + (ptrdiff_t)(i + 1) * request->ndim;
        attach(value, &value->operands[i], &request->sources[i]);
    }
    value->ndim = 0;
    append_dims(value, request, 0, request->nkept);
    value->nkept = value->ndim;
    append_dims(value, request, request->nkept, request->ndim);
    summarize(value);
    return value;
}

static void push_if_dead(gpi_value **dead, gpi_value *value)
{
    if (!value->bound && value->pins == 0 && gpi_list_empty(&value->readers)) {
        value->next = *dead;
        *dead = value;
    }
}

static void drop_expression(gpi_value **dead, gpi_value *value)
{
    for (int i = 0; i < value->count; i++) {
        gpi_operand *operand = &value->operands[i];
        if (operand->value) {
            gpi_list_remove(&operand->link);
            push_if_dead(dead, operand->value);
        }
    }
    value->count = 0;
    value->pending = false;
}

static void bury(gpa_context *context, gpi_value *dead)
{
    for (gpi_value *value; (value = gpi_walk_pop(&dead));) {
        unfile(context, value);
        drop_expression(&dead, value);
        gpi_list_remove(&value->taint.link);
        gpi_pool_give(context, value->buffer);
        free(value);
    }
}

void gpi_value_unpin(gpa_context *context, gpi_value *value)
{
    gpi_value *dead = NULL;

    if (!value)
        return;
    value->pins--;
    push_if_dead(&dead, value);
    bury(context, dead);
}

void gpi_value_bind(gpa_context *context, gpi_value *value)
{
    unfile(context, value);
    value->bound = true;
    value->pins--;
}

void gpi_value_unbind(gpa_context *context, gpi_value *value)
{
    unfile(context, value);
    value->bound = value->published = false;
    file(context, value);
    gpi_value_unpin(context, gpi_value_pin(value));
}

void gpi_value_publish(gpa_context *context, gpi_value *value)
{
    if (value->published)
        return;
    value->published = true;
    file(context, value);
}

void gpi_value_settle(gpa_context *context, gpi_value *value, gpi_buffer *buffer)
{
    gpi_value *dead = NULL;

    unfile(context, value);
    drop_expression(&dead, value);
    value->buffer = buffer;
    file(context, value);
    bury(context, dead);
}

gpi_buffer *gpi_value_surrender(gpa_context *context, gpi_value *value)
{
    gpi_buffer *buffer = value->buffer;

    unfile(context, value);
    value->buffer = NULL;
    return buffer;
}

bool gpi_values_may_alias(const gpa_context *context, const gpi_value *a, const gpi_value *b)
{
    if (!a->exported || !b->exported || !a->buffer || !b->buffer)
        return false;
    if ((a->buffer->bytes > 0 || a->in_pool) && (b->buffer->bytes > 0 || b->in_pool))
        return a->buffer->memory == b->buffer->memory;
    if (context->backend->dialect == GPI_DIALECT_OPENCL) /* One may be a sub-buffer. */
        return true;
    uintptr_t first = (uintptr_t)a->buffer->memory, second = (uintptr_t)b->buffer->memory;
    return first < second + (uintptr_t)(b->size * gpi_itemsize(b->dtype)) &&
           second < first + (uintptr_t)(a->size * gpi_itemsize(a->dtype));
}
