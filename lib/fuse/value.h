/* Values: the nodes of the expression graph. Everything here needs the context's lock.
 *
 * A value is a flat run of elements that does not change while anything pending reads it. It starts
 * as an expression over other values, and becomes a buffer when a kernel stores it. It lives while
 * a storage, a pin or a pending reader refers to it.
 */
#ifndef GPI_FUSE_VALUE_H
#define GPI_FUSE_VALUE_H

#include "fuse/faults.h"
#include "fuse/storage.h"

typedef struct gpi_value gpi_value;

typedef struct gpi_operand {
    gpi_origin origin;
    gpa_dtype dtype;
    gpi_value *value; /* NULL unless it is from a storage. */
    gpi_value *reader;
    gpi_link link; /* Among the value's readers. */
    gpi_constant constant;
    int64_t offset;
    int64_t *strides;
} gpi_operand;

struct gpi_value {
    gpa_dtype dtype;
    int64_t size;
    gpi_buffer *buffer; /* NULL while it is pending, and if it is empty. */
    uint64_t serial;    /* Greater than those of its operands. */
    gpi_link link;      /* In the graph's list of pending values or of orphans, or in none. */
    gpi_link readers;
    int pins;
    bool bound;     /* A storage refers to it. */
    bool published; /* The storage is the user's, not a temporary inside one operation. */
    bool exported;  /* As its storage is. */
    bool in_pool;   /* Its memory is imported, but is another value's buffer from the pool. */
    gpi_taint taint;

    /* The expression, as in gpi_request but with dimensions merged where the strides allow. */
    bool pending, reduces;
    int code;
    gpa_dtype input;
    int nkept, ndim, count;
    int64_t *shape;
    gpi_operand operands[GPI_MAX_ARITY];
    /* For a write into part of another value: that value. The last operand gives the positions. */
    gpi_value *target;
    gpi_index_site site;

    int weight;      /* At least the number of pending values that it needs, itself included. */
    int64_t breadth; /* The most distinct elements that it draws from any one input. */
    bool trivial;    /* A fill or a range, which is cheaper to compute again than to load. */
    bool urgent;     /* It must not stay pending once the operation that made it returns. */

    /* Scratch for one walk over the graph: valid if `mark` is that walk's number. */
    uint64_t mark;
    gpi_value *next;
    int instance;
    bool survives, escapes;

    int64_t numbers[];
};

/* Each returns a value with one pin, or NULL with the error recorded. */
gpi_value *gpi_value_allocate(gpa_context *context, gpa_dtype dtype, int64_t size);
gpi_value *gpi_value_import(gpa_context *context, gpa_dtype dtype, int64_t size, gpi_memory memory);
gpi_value *gpi_value_defer(gpa_context *context, const gpi_request *request);

static inline gpi_value *gpi_value_pin(gpi_value *value)
{
    value->pins++;
    return value;
}

/* NULL is ignored. */
void gpi_value_unpin(gpa_context *context, gpi_value *value);

/* Turn a pin into a storage's reference, and give that reference up. */
void gpi_value_bind(gpa_context *context, gpi_value *value);
void gpi_value_unbind(gpa_context *context, gpi_value *value);

/* Marks a bound value as the user's. */
void gpi_value_publish(gpa_context *context, gpi_value *value);

/* Replaces the expression of a pinned value by the buffer that a kernel is filling. */
void gpi_value_settle(gpa_context *context, gpi_value *value, gpi_buffer *buffer);

/* Takes the buffer of a value whose last readers are about to be settled. */
gpi_buffer *gpi_value_surrender(gpa_context *context, gpi_value *value);

/* Whether two computed values, not the same one, may lie in the same memory. */
bool gpi_values_may_alias(const gpa_context *context, const gpi_value *a, const gpi_value *b);

/* The name of a pending value's operation, and its cost as gpi_op_cost() counts. */
const char *gpi_value_operation(const gpi_value *value);
int gpi_value_cost(const gpi_value *value);

static inline bool gpi_value_is(const gpi_value *value, int code)
{
    return value->pending && !value->reduces && value->code == code;
}

static inline bool gpi_operand_is_pending(const gpi_operand *operand)
{
    return operand->value && operand->value->pending;
}

/* The number of a new walk over the graph. */
static inline uint64_t gpi_new_walk(gpa_context *context)
{
    return ++context->graph.serial;
}

/* Pushes a value on a walk's stack unless the walk has seen it. */
static inline void gpi_walk_push(gpi_value **stack, gpi_value *value, uint64_t walk)
{
    if (value->mark == walk)
        return;
    value->mark = walk;
    value->next = *stack;
    *stack = value;
}

static inline gpi_value *gpi_walk_pop(gpi_value **stack)
{
    gpi_value *value = *stack;
    if (value)
        *stack = value->next;
    return value;
}

#endif
