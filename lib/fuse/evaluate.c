#include "config.h"

#include "fuse/evaluate.h"

#include "core/error.h"
#include "core/log.h"
#include "fuse/direct.h"
#include "fuse/execute.h"
#include "fuse/foresee.h"
#include "fuse/replay.h"

#include <stdlib.h>
#include <string.h>

/* How far past a value to look for others of its size that can share its kernel. */
#define SIBLING_WINDOW 128

/* Each goal is strictly below the one before, so the deepest expression bounds them. */
#define MAX_GOALS (GPI_MAX_OPERATIONS + 8)

typedef struct evaluation {
    size_t count;
    gpi_value **values;       /* Pinned, and newest first. */
    gpi_rehearsal *rehearsal; /* NULL for the real thing. */
    bool foreseen;
    gpi_planner planner;
} evaluation;

static gpa_status evaluate_all(evaluation *e);

/* Builds the kernels that the rest of the evaluation is likely to need. Nothing depends on it. */
__attribute__((noinline)) static void foresee(evaluation *e)
{
    gpi_rehearsal rehearsal = {.batch.context = e->planner.context};
    gpi_saved_error saved;

    gpi_error_save(&saved);
    e->foreseen = true;
    e->rehearsal = &rehearsal;
    evaluate_all(e);
    e->rehearsal = NULL;
    gpi_rehearsal_end(&rehearsal);
    gpi_error_restore(&saved);
}

/* As with gpi_execute(), the roots may still be pending after a success. */
static gpa_status perform(evaluation *e)
{
    bool missing = false;

    if (e->rehearsal)
        return gpi_rehearse(e->rehearsal, &e->planner);
    gpa_status status = gpi_execute(&e->planner, e->foreseen ? NULL : &missing);
    if (missing)
        foresee(e);
    return status;
}

static void log_cut(const evaluation *e)
{
    if (!e->rehearsal)
        gpi_log_cut(e->planner.cut, e->planner.reason);
}

static void log_parting(const evaluation *e, int nroots)
{
    if (!e->rehearsal)
        gpi_log(GPA_LOG_INFO, "%d results are tried apart, as their kernel failed: %s", nroots,
                gpa_error_message());
}

static bool plan(gpi_planner *planner, int nroots, gpi_value *const *roots)
{
    return gpi_collect(planner, nroots, roots) && gpi_decide(planner) && gpi_lower(planner);
}

/* Computes one value, after each value at which the planner cuts it. */
static gpa_status evaluate_alone(evaluation *e, gpi_value *value)
{
    gpi_planner *planner = &e->planner;
    gpi_value *goals[MAX_GOALS];
    int depth = 0;
    gpa_status status = GPA_OK;

    goals[depth++] = gpi_value_pin(value);
    while (depth > 0) {
        gpi_value *goal = goals[depth - 1];
        if (status != GPA_OK || !goal->pending) {
            gpi_value_unpin(planner->context, goals[--depth]);
        } else if (plan(planner, 1, &goal)) {
            status = perform(e);
        } else if (planner->cut && planner->cut != goal && depth < MAX_GOALS) {
            log_cut(e);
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
static gpa_status evaluate_together(evaluation *e, int nroots, gpi_value **roots)
{
    gpi_planner *planner = &e->planner;
    bool plans_alone = false;
    gpa_status status = GPA_OK;

    while (status == GPA_OK && keep_pending(&nroots, roots)) {
        if (nroots == 1)
            return evaluate_alone(e, roots[0]);
        if (!plans_alone && !(plans_alone = plan(planner, 1, roots))) {
            if (!planner->cut || planner->cut == roots[0])
                return evaluate_alone(e, roots[0]);
            log_cut(e);
            status = evaluate_alone(e, planner->cut);
        } else if (plan(planner, nroots, roots)) {
            /* Together they may need more memory than there is, and the first alone may not. */
            if (perform(e) != GPA_OK) {
                log_parting(e, nroots);
                nroots = 1;
            }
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

static gpa_status evaluate_all(evaluation *e)
{
    gpi_value *roots[GPI_MAX_ROOTS], **values = e->values;
    gpa_status result = GPA_OK;

    for (size_t i = 0; i < e->count; i++) {
        int nroots = 0;
        if (!values[i]->pending)
            continue;
        for (size_t j = i; j < e->count && j < i + SIBLING_WINDOW && nroots < GPI_MAX_ROOTS; j++)
            if (values[j]->pending && values[j]->size == values[i]->size)
                roots[nroots++] = values[j];
        gpa_status status = evaluate_together(e, nroots, roots);
        result = status != GPA_OK ? status : result;
    }
    return result;
}

/* Not inlined, so that a replay does not touch the pages of its large frame. */
__attribute__((noinline)) static gpa_status plan_and_run(gpa_context *context, size_t count,
                                                         gpi_value **values)
{
    evaluation e; /* Clearing its planner would take longer than a small launch. */

    e.count = count;
    e.values = values;
    e.rehearsal = NULL;
    e.foreseen = false;
    e.planner.context = context;
    /* A later value's kernel then stores the earlier ones that it passes through. */
    if (count > 1)
        qsort(values, count, sizeof(gpi_value *), newest_first);
    return evaluate_all(&e);
}

gpa_status gpi_evaluate(gpa_context *context, size_t count, gpi_value **values)
{
    gpa_status status;

    if (count != 1 || !values[0]->pending ||
        !(gpi_on_host(context) ? gpi_run_directly : gpi_replay)(context, values[0], &status))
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
