#include "config.h"

#include "fuse/evaluate.h"

#include "core/error.h"
#include "fuse/direct.h"
#include "fuse/execute.h"
#include "fuse/replay.h"

#include <stdlib.h>
#include <string.h>

/* How far past a value to look for others of its size that can share its kernel. */
#define SIBLING_WINDOW 128

/* Each goal is strictly below the one before, so the deepest expression bounds them. */
#define MAX_GOALS (GPI_MAX_OPERATIONS + 8)

static bool plan(gpi_planner *planner, int nroots, gpi_value *const *roots)
{
    return gpi_collect(planner, nroots, roots) && gpi_decide(planner) && gpi_lower(planner);
}

/* Computes one value, after each value at which the planner cuts it. */
static gpa_status evaluate_alone(gpi_planner *planner, gpi_value *value)
{
    gpi_value *goals[MAX_GOALS];
    int depth = 0;
    gpa_status status = GPA_OK;

    goals[depth++] = gpi_value_pin(value);
    while (depth > 0) {
        gpi_value *goal = goals[depth - 1];
        if (status != GPA_OK || !goal->pending) {
            gpi_value_unpin(planner->context, goals[--depth]);
        } else if (plan(planner, 1, &goal)) {
            status = gpi_execute(planner);
        } else if (planner->cut && planner->cut != goal && depth < MAX_GOALS) {
            gpi_log_cut(planner->cut, planner->reason);
            goals[depth++] = gpi_value_pin(planner->cut);
        } else {
            status = gpi_fail(GPA_ERROR_UNSUPPORTED,
                              "an operation has too many dimensions for one kernel");
        }
    }
    return status;
}

/* Drops the roots that are no longer pending. Returns whether the first still is. */
static bool keep_pending(int *nroots, gpi_value **roots)
{
    int kept = 0;

    if (!roots[0]->pending)
        return false;
    for (int i = 0; i < *nroots; i++)
        if (roots[i]->pending)
            roots[kept++] = roots[i];
    *nroots = kept;
    return true;
}

/* Computes the first root, and with it as many of the others as fit in its kernel. */
static gpa_status evaluate_together(gpi_planner *planner, int nroots, gpi_value **roots)
{
    bool plans_alone = false;
    gpa_status status = GPA_OK;

    while (status == GPA_OK && keep_pending(&nroots, roots)) {
        if (nroots == 1)
            return evaluate_alone(planner, roots[0]);
        if (!plans_alone && !(plans_alone = plan(planner, 1, roots))) {
            if (!planner->cut || planner->cut == roots[0])
                return evaluate_alone(planner, roots[0]);
            gpi_log_cut(planner->cut, planner->reason);
            status = evaluate_alone(planner, planner->cut);
        } else if (plan(planner, nroots, roots)) {
            /* Together they may need more memory than there is, and the first alone may not. */
            if (gpi_execute(planner) != GPA_OK)
                nroots = 1;
        } else if (planner->culprit > 0 && planner->reason != GPI_CUT_PARAMETERS) {
            gpi_value **misfit = roots + planner->culprit;
            memmove(misfit, misfit + 1,
                    (size_t)(--nroots - planner->culprit) * sizeof(gpi_value *));
        } else {
            nroots = planner->culprit > 0 ? planner->culprit : nroots - 1;
        }
    }
    return status;
}

static int newest_first(const void *a, const void *b)
{
    uint64_t first = (*(gpi_value *const *)a)->serial, second = (*(gpi_value *const *)b)->serial;
    return (first < second) - (first > second);
}

/* Not inlined, so that a replay does not touch the pages of its large frame. */
__attribute__((noinline)) static gpa_status plan_and_run(gpa_context *context, size_t count,
                                                         gpi_value **values)
{
    gpi_planner planner;
    gpi_value *roots[GPI_MAX_ROOTS];
    gpa_status result = GPA_OK;

    planner.context = context;
    /* A later value's kernel then stores the earlier ones that it passes through. */
    if (count > 1)
        qsort(values, count, sizeof(gpi_value *), newest_first);
    for (size_t i = 0; i < count; i++) {
        int nroots = 0;
        if (!values[i]->pending)
            continue;
        for (size_t j = i; j < count && j < i + SIBLING_WINDOW && nroots < GPI_MAX_ROOTS; j++)
            if (values[j]->pending && values[j]->size == values[i]->size)
                roots[nroots++] = values[j];
        gpa_status status = evaluate_together(&planner, nroots, roots);
        result = status != GPA_OK ? status : result;
    }
    return result;
}

gpa_status gpi_evaluate(gpa_context *context, size_t count, gpi_value **values)
{
    gpa_status status;

    if (count != 1 || !values[0]->pending ||
        !(context->backend->dialect == GPI_DIALECT_NONE ? gpi_run_directly
                                                        : gpi_replay)(context, values[0], &status))
        status = plan_and_run(context, count, values);
    context->graph.lingering_bytes = context->graph.orphan_bytes;
    return status;
}

gpa_status gpi_evaluate_list(gpa_context *context, gpi_value *list)
{
    gpi_value *few[GPI_MAX_ROOTS];
    size_t count = 0;

    for (const gpi_value *value = list; value; value = value->next)
        count++;
    if (count == 0)
        return GPA_OK;
    gpi_value **values = count <= GPI_MAX_ROOTS ? few : malloc(count * sizeof(gpi_value *));
    if (!values)
        return gpi_fail_host_memory();
    for (size_t i = 0; i < count; i++, list = list->next)
        values[i] = gpi_value_pin(list);

    gpa_status status = gpi_evaluate(context, count, values);
    for (size_t i = 0; i < count; i++)
        gpi_value_unpin(context, values[i]);
    if (values != few)
        free(values);
    return status;
}

gpa_status gpi_evaluate_readers(gpa_context *context, gpi_value *stack, uint64_t walk,
                                gpi_readers_purpose purpose)
{
    gpi_value *held = NULL;

    for (gpi_value *value; (value = gpi_walk_pop(&stack));) {
        GPI_LIST_EACH (link, &value->readers)
            gpi_walk_push(&stack, GPI_CONTAINER(link, gpi_operand, link)->reader, walk);
        if (!value->pending || !value->published)
            continue;
        if (purpose == GPI_READERS_TO_FREE_MEMORY) {
            if (gpi_is_oversized(value))
                continue;
            gpi_log_cut(value, GPI_CUT_MEMORY);
        }
        value->next = held;
        held = value;
    }
    return gpi_evaluate_list(context, held);
}

gpa_status gpi_prepare_to_change(gpa_context *context, gpi_value *value)
{
    gpa_status status = gpi_evaluate_one(context, value);
    if (status != GPA_OK || gpi_list_empty(&value->readers))
        return status;

    uint64_t walk = gpi_new_walk(context);
    gpi_value *stack = NULL;
    gpi_walk_push(&stack, value, walk);
    return gpi_evaluate_readers(context, stack, walk, GPI_READERS_BEFORE_WRITE);
}
