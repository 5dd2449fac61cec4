#include "config.h"

#include "fuse/bounds.h"

#include "core/arith.h"
#include "fuse/evaluate.h"

#include <inttypes.h>

/* Pending expressions may keep this much alive that no array holds any more, or this many times the
 * largest such buffer: an optimizer's step in place replaces several arrays of one size at once. */
#define ORPHAN_BYTES ((uint64_t)256 << 20)
#define ORPHAN_BUFFERS 6

/* That allowance is for an expression that is being built. If other kernels have run meanwhile, it
 * is more likely a sum that grows round a loop, and is computed once that frees more than it takes.
 */
#define LINGERING_BYTES ((uint64_t)32 << 20)
#define LINGERING_BUFFERS 2

/* A broadcast is oversized at this many times its inputs, unless it is too small to matter. */
#define OVERSIZED_RATIO 8
#define OVERSIZED_ELEMENTS 65536

void gpi_log_cut(const gpi_value *value, gpi_cut_reason reason)
{
    static const char *const reasons[] = {
        [GPI_CUT_OPERATIONS] = "the expression has too many operations",
        [GPI_CUT_PARAMETERS] = "the kernel would have too many parameters",
        [GPI_CUT_MEMORY] = "pending expressions keep too much memory alive",
        [GPI_CUT_RESHAPE] = "it is read through a view that its operands' strides cannot follow",
        [GPI_CUT_REDUCTION] = "it needs a reduction that does not run along the kernel's rows",
        [GPI_CUT_LONG_ROWS] = "its rows are too long or too scattered to keep on chip",
        [GPI_CUT_REPEATED] = "a broadcast would compute it many times",
        [GPI_CUT_SEVERAL_VIEWS] = "it is read through several views",
        [GPI_CUT_HELD] = "it is still held, and the kernel could not store it",
        [GPI_CUT_TABLE] = "it is read at positions that are data",
        [GPI_CUT_UNCHECKED] = "the kernel would check only some of its indices",
        [GPI_CUT_OVERLAP] = "it overlaps the elements that it is written to",
    };

    gpi_log(GPA_LOG_DEBUG, "cut at %s (%" PRId64 " %s): %s", gpi_value_operation(value),
            value->size, gpi_dtypes[value->dtype].name, reasons[reason]);
}

bool gpi_is_oversized(const gpi_value *value)
{
    return value->size >= OVERSIZED_ELEMENTS && value->size / OVERSIZED_RATIO >= value->breadth;
}

static gpa_status bound_memory(gpa_context *context)
{
    gpi_graph *graph = &context->graph;
    uint64_t largest = 0;

    if (graph->lingering_bytes > graph->orphan_bytes)
        graph->lingering_bytes = graph->orphan_bytes;
    if (graph->orphan_bytes <= ORPHAN_BYTES && graph->lingering_bytes < LINGERING_BYTES)
        return GPA_OK;
    uint64_t walk = gpi_new_walk(context);
    gpi_value *stack = NULL;
    GPI_LIST_EACH (link, &graph->orphans) {
        gpi_value *orphan = GPI_CONTAINER(link, gpi_value, link);
        largest = orphan->buffer->bytes > largest ? orphan->buffer->bytes : largest;
        gpi_walk_push(&stack, orphan, walk);
    }
    bool too_many =
        graph->orphan_bytes > ORPHAN_BYTES && graph->orphan_bytes > ORPHAN_BUFFERS * largest;
    bool too_long = graph->lingering_bytes >= LINGERING_BYTES &&
                    graph->lingering_bytes >= LINGERING_BUFFERS * largest;
    if (!too_many && !too_long)
        return GPA_OK;
    gpa_status status = gpi_evaluate_readers(context, stack, walk, GPI_READERS_TO_FREE_MEMORY);
    graph->lingering_bytes = 0;
    return status;
}

static gpi_value *pending_source(const gpi_request *request, int index)
{
    const gpi_source *source = &request->sources[index];
    bool pending = gpi_source_has_storage(source) && source->storage->value->pending;
    return pending ? source->storage->value : NULL;
}

/* Counts the pending values that the stack's values need, themselves included. */
static int count_pending(gpi_value *stack, uint64_t walk)
{
    int count = 0;

    for (gpi_value *value; (value = gpi_walk_pop(&stack)); count++)
        for (int i = 0; i < value->count; i++)
            if (gpi_operand_is_pending(&value->operands[i]))
                gpi_walk_push(&stack, value->operands[i].value, walk);
    return count;
}

/* The source to compute first if the request would pass the limit; else NULL. Weights count a
 * shared value once for each path to it, so they are corrected before they are believed. */
static gpi_value *overweight_source(gpa_context *context, const gpi_request *request)
{
    gpi_value *heaviest = NULL, *all = NULL;
    int total = 1;

    for (int i = 0; i < request->count; i++)
        total += pending_source(request, i) ? pending_source(request, i)->weight : 0;
    if (total <= GPI_MAX_OPERATIONS)
        return NULL;

    for (int i = 0; i < request->count; i++) {
        gpi_value *value = pending_source(request, i), *stack = NULL;
        if (!value)
            continue;
        uint64_t walk = gpi_new_walk(context);
        gpi_walk_push(&stack, value, walk);
        value->weight = count_pending(stack, walk);
        if (!heaviest || value->weight > heaviest->weight)
            heaviest = value;
    }
    uint64_t walk = gpi_new_walk(context);
    for (int i = 0; i < request->count; i++)
        if (pending_source(request, i))
            gpi_walk_push(&all, pending_source(request, i), walk);
    return count_pending(all, walk) < GPI_MAX_OPERATIONS ? NULL : heaviest;
}

/* An oversized value is large to store, so the cut moves towards its inputs while that helps. */
static gpi_value *smaller_input(gpi_value *value)
{
    for (gpi_value *next = value; next;) {
        if (!gpi_is_oversized(next))
            return next->weight >= GPI_MAX_OPERATIONS / 4 ? next : value;
        const gpi_value *current = next;
        next = NULL;
        for (int i = 0; i < current->count; i++) {
            gpi_value *input = current->operands[i].value;
            if (input && input->pending && (!next || input->weight > next->weight))
                next = input;
        }
    }
    return value;
}

gpa_status gpi_make_room(gpa_context *context, const gpi_request *request)
{
    gpa_status status = bound_memory(context);

    for (gpi_value *value; status == GPA_OK && (value = overweight_source(context, request));) {
        value = gpi_value_pin(smaller_input(value));
        gpi_log_cut(value, GPI_CUT_OPERATIONS);
        status = gpi_evaluate(context, 1, &value);
        gpi_value_unpin(context, value);
    }
    return status;
}
