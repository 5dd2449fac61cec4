/* The planner's second step: which instances are stored, and which are better cut than fused. */
#include "config.h"

#include "core/arith.h"
#include "fuse/planner.h"

/* In a domain smaller than this, a second launch costs more than any repeated arithmetic. */
#define SMALL_DOMAIN 32768

/* What an instance costs to compute again, in the currency of memory traffic. Storing it for a
 * later kernel costs a write and a read; up to REPEAT_COST, exp(x - m) for one, repeating it is no
 * worse. */
enum {
    LOAD_COST = 2,
    OPERATION_COST = 1,
    HEAVY_COST = 4,
    REPEAT_COST = 6,
    REDUCTION_COST = 100
};

/* The gpi_op_cost() from which an operation takes about as long as its memory traffic. */
#define HEAVY_OPERATION 64

static int cost_of(const gpi_planner *planner, const gpi_instance *instance)
{
    const gpi_value *value = instance->value;

    if (!value)
        return 0;
    if (!value->pending)
        return gpi_view_repeats(&planner->domain, instance->view, GPI_LEVEL_ELEMENT) > 1
                   ? 0
                   : LOAD_COST;
    if (value->reduces)
        return REDUCTION_COST;
    int cost = gpi_value_cost(value) >= HEAVY_OPERATION || value->code == GPI_OP_gather
                   ? HEAVY_COST
                   : OPERATION_COST;
    for (int i = 0; i < value->count; i++)
        cost += planner->instances[instance->argument[i]].cost;
    return (int)gpi_min(cost, REDUCTION_COST);
}

/* Works out what would need the value after this kernel, were it not stored. Its readers within the
 * kernel have been decided. */
static void trace_readers(const gpi_planner *planner, gpi_value *value)
{
    value->survives = value->bound || value->pins > 0;
    value->escapes = false;
    GPI_LIST_EACH (link, &value->readers) {
        const gpi_value *reader = GPI_CONTAINER(link, gpi_operand, link)->reader;
        if (!reader->pending) /* Only in a rehearsal: see foresee.h. */
            continue;
        bool outside = reader->mark != planner->walk;
        value->survives |= outside || reader->survives;
        value->escapes |= outside || reader->escapes;
        if (value->escapes)
            return;
    }
}

/* The instance of a write, which is always the only root; or NULL. */
static const gpi_instance *write_of(const gpi_planner *planner)
{
    const gpi_instance *last = &planner->instances[planner->ninstances - 1];
    return last->value->target ? last : NULL;
}

/* Whether the user holds the value, and it is worth its memory. The right side of an assignment is
 * nearly always a temporary that is held only for the call. */
static bool is_wanted(const gpi_planner *planner, const gpi_value *value)
{
    const gpi_instance *write = write_of(planner);

    if (!value->published || value->trivial || gpi_is_oversized(value))
        return false;
    return !write || write->value->operands[0].value != value;
}

/* As in eager evaluation, a bad index must be found even where no reader wants its element. And a
 * reduction's result is whole in only some work items, so the others would check nonsense. */
static bool decide_check(gpi_planner *planner, const gpi_instance *instance)
{
    const gpi_instance *indices = &planner->instances[instance->argument[0]];

    if (!gpi_view_covers(&planner->domain, instance->view, instance->value->size))
        return gpi_cut(planner, instance->value, GPI_CUT_UNCHECKED);
    return indices->cost < REDUCTION_COST || gpi_cut(planner, indices->value, GPI_CUT_REDUCTION);
}

static bool decide_computed(gpi_planner *planner, gpi_instance *instance, bool small)
{
    gpi_value *value = instance->value;

    if (gpi_value_is(value, GPI_OP_check) && !decide_check(planner, instance))
        return false;
    instance->stored = instance->root;
    if (!instance->root && !value->trivial) {
        bool repeated = gpi_view_repeats(&planner->domain, instance->view, instance->level) > 1;
        bool wanted = is_wanted(planner, value);
        bool worthwhile =
            wanted || (value->escapes && instance->cost > REPEAT_COST && !gpi_is_oversized(value));

        if (repeated && (wanted || !small))
            return gpi_cut(planner, value, GPI_CUT_REPEATED);
        instance->stored = worthwhile && !repeated && instance->level != GPI_LEVEL_NESTED &&
                           gpi_view_covers(&planner->domain, instance->view, value->size);
        if (wanted && !instance->stored)
            return gpi_cut(planner, value, GPI_CUT_HELD);
    }
    if (instance->stored)
        value->survives = value->escapes = false;
    return true;
}

/* A write may read its own target only at the element that it is writing, or clear of them all. */
static bool check_overlap(gpi_planner *planner, const gpi_instance *write)
{
    const gpi_value *target = write->value->target;
    gpi_view written = planner->instances[write->argument[1]].view;

    for (int i = 0; i < planner->ninstances; i++) {
        const gpi_value *value = planner->instances[i].value;
        gpi_view read = planner->instances[i].view;
        bool overlaps = value == target
                            ? read.offset == GPI_ANYWHERE ||
                                  (!gpi_same_view(read, written) &&
                                   gpi_views_overlap(&planner->domain, read, written))
                            : value && gpi_values_may_alias(planner->context, value, target);
        if (overlaps)
            return gpi_cut(planner, write->value->operands[0].value, GPI_CUT_OVERLAP);
    }
    return true;
}

bool gpi_decide(gpi_planner *planner)
{
    const gpi_domain *domain = &planner->domain;
    bool reduces = gpi_domain_span(domain, GPI_LEVEL_ELEMENT) > 1;
    bool small = gpi_product(domain->ndim, domain->shape) < SMALL_DOMAIN;

    for (int i = 0; i < planner->ninstances; i++) {
        gpi_instance *instance = &planner->instances[i];
        instance->level = reduces ? gpi_view_level(domain, instance->view) : GPI_LEVEL_ELEMENT;
        instance->cost = cost_of(planner, instance);
    }
    for (int i = planner->ninstances - 1; i >= 0; i--) {
        gpi_instance *instance = &planner->instances[i];
        if (!instance->value)
            continue;
        trace_readers(planner, instance->value);
        if (instance->value->pending && !decide_computed(planner, instance, small))
            return false;
    }
    return !write_of(planner) || check_overlap(planner, write_of(planner));
}
