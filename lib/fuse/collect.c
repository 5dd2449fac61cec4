/* The planner's first step: finding every instance below the roots, and the kernel's domain. */
#include "config.h"

#include "core/arith.h"
#include "fuse/planner.h"

/* The longest reduction that one work item runs alone for each element. Its sum is sequential, so
 * this also bounds its rounding error. */
#define NESTED_LENGTH 32

/* A write adds two operations to an expression that may be at the limit. */
#define MAX_DEPTH (GPI_MAX_OPERATIONS + 4)

/* A pending value whose operands are being visited. */
typedef struct frame {
    gpi_instance instance;
    gpi_view views[GPI_MAX_ARITY];
    int visited;
    int first; /* The number of instances when it was entered. */
} frame;

typedef struct walker {
    gpi_planner *planner;
    int depth;
    frame stack[MAX_DEPTH];
} walker;

/* Makes the dimensions along which a reduction is broadcast the kernel's inner ones. */
static bool claim_broadcast_dims(gpi_domain *domain, gpi_view view, int64_t length)
{
    if (gpi_view_repeats(domain, view, GPI_LEVEL_ROW) != length)
        return false;
    for (int dim = 0; dim < domain->ndim; dim++)
        if (domain->strides[view.layout][dim] == 0)
            domain->role[dim] = GPI_LEVEL_ELEMENT;
    return true;
}

static bool add_reduced_dims(gpi_domain *domain, const gpi_value *value)
{
    for (int dim = value->nkept; dim < value->ndim; dim++)
        if (!gpi_domain_extend(domain, value->shape[dim], GPI_LEVEL_ELEMENT))
            return false;
    return true;
}

static bool can_nest(gpi_planner *planner, const gpi_value *value, int64_t length)
{
    int64_t nested = gpi_domain_span(&planner->domain, GPI_LEVEL_NESTED);

    /* The CPU works on whole blocks, and gains nothing from a loop inside each element. */
    if (gpi_on_host(planner->context) || length > NESTED_LENGTH ||
        value->ndim != value->nkept + 1 || gpi_gives_position((gpi_reducer)value->code))
        return false;
    return nested == 1 ? gpi_domain_extend(&planner->domain, length, GPI_LEVEL_NESTED)
                       : nested == length;
}

/* Finds dimensions of the domain for a reduction to run along, such that no result is computed
 * twice, and extends `*view` from its result to its whole shape. */
static bool place_reduction(gpi_planner *planner, const gpi_value *value, gpi_view *view)
{
    gpi_domain *domain = &planner->domain;
    int64_t length = gpi_product(value->ndim - value->nkept, value->shape + value->nkept);
    int64_t row = gpi_domain_span(domain, GPI_LEVEL_ELEMENT);
    gpi_level level = gpi_view_level(domain, *view);
    bool repeated = gpi_view_repeats(domain, *view, level) > 1, placed;

    if (row == 1)
        placed = repeated ? claim_broadcast_dims(domain, *view, length)
                          : add_reduced_dims(domain, value);
    else if (level == GPI_LEVEL_ROW)
        placed = !repeated && length == row;
    else
        placed = !repeated && level == GPI_LEVEL_ELEMENT && can_nest(planner, value, length);
    if (placed)
        *view = gpi_view_counting(domain, level + 1, *view, length);
    return placed;
}

/* Cuts at a reduction that does not fit, together with the operations on its result, such as the
 * division of a mean, which can then share its kernel. */
static bool cut_reduction(walker *w, gpi_value *value)
{
    for (int i = w->depth - 1; i > 0; i--) {
        gpi_value *reader = w->stack[i].instance.value;
        if (reader->reduces || reader->size != value->size)
            break;
        value = reader;
    }
    return gpi_cut(w->planner, value, GPI_CUT_REDUCTION);
}

bool gpi_cut_in_half(gpi_planner *planner)
{
    gpi_value *best = NULL;
    int best_score = -1;

    for (int i = 0; i < planner->ninstances; i++) {
        const gpi_instance *instance = &planner->instances[i];
        if (!gpi_is_computed(instance) || instance->root)
            continue;
        int score = (int)gpi_min(instance->extent, planner->ninstances - instance->extent);
        if (!gpi_is_oversized(instance->value) && instance->extent >= planner->ninstances / 8)
            score += GPI_MAX_INSTANCES;
        if (score > best_score) {
            best = instance->value;
            best_score = score;
        }
    }
    return gpi_cut(planner, best, GPI_CUT_PARAMETERS);
}

/* Cuts when a table is full. No operation may be finished yet, but then one is being visited. */
static bool overflow(walker *w, gpi_value *visiting)
{
    gpi_cut_in_half(w->planner);
    if (!w->planner->cut)
        w->planner->cut =
            w->depth > 1 ? w->stack[gpi_max(w->depth / 2, 1)].instance.value : visiting;
    return false;
}

static int find(const gpi_planner *planner, const gpi_value *value, gpi_view view)
{
    int i = value && value->mark == planner->walk ? value->instance : -1;
    while (i >= 0 && !gpi_same_view(planner->instances[i].view, view))
        i = planner->instances[i].sibling;
    return i;
}

/* Returns the new instance's number, or -1 if there is no room. */
static int add(gpi_planner *planner, const gpi_instance *instance, int first)
{
    if (planner->ninstances == GPI_MAX_INSTANCES)
        return -1;
    int index = planner->ninstances++;
    gpi_instance *added = &planner->instances[index];
    gpi_value *value = instance->value;

    *added = *instance;
    added->extent = planner->ninstances - first;
    added->sibling = value && value->mark == planner->walk ? value->instance : -1;
    if (value) {
        value->mark = planner->walk;
        value->instance = index;
        value->survives = value->escapes = false;
    }
    return index;
}

static bool enter(walker *w, gpi_value *value, const gpi_operand *operand, gpi_view view)
{
    gpi_planner *planner = w->planner;

    if (value->mark == planner->walk && !value->trivial)
        return gpi_cut(planner, value, GPI_CUT_SEVERAL_VIEWS);
    if (w->depth == MAX_DEPTH)
        return overflow(w, value);

    frame *f = &w->stack[w->depth];
    f->instance = (gpi_instance){.value = value, .operand = operand, .view = view};
    f->visited = 0;
    f->first = planner->ninstances;
    if (value->reduces && !place_reduction(planner, value, &view))
        return cut_reduction(w, value);
    if (view.layout < 0)
        return overflow(w, value);
    if (!gpi_view_operands(&planner->domain, view, value, f->views))
        return gpi_cut(planner, value, GPI_CUT_RESHAPE);
    for (int i = 0; i < value->count; i++)
        if (f->views[i].layout < 0)
            return overflow(w, value);
    w->depth++;
    return true;
}

/* Visits the next operand of the innermost frame, or leaves the frame if it has no more. */
static bool advance(walker *w)
{
    gpi_planner *planner = w->planner;
    frame *f = &w->stack[w->depth - 1];
    int index;

    if (f->visited == f->instance.value->count) {
        if ((index = add(planner, &f->instance, f->first)) < 0)
            return overflow(w, NULL);
        if (--w->depth == 0)
            return true;
        f--;
    } else {
        const gpi_operand *operand = &f->instance.value->operands[f->visited];
        gpi_instance leaf = {
            .value = operand->value, .operand = operand, .view = f->views[f->visited]};
        if (operand->origin == GPI_FROM_TABLE) {
            if (leaf.value->pending)
                return gpi_cut(planner, leaf.value, GPI_CUT_TABLE);
            leaf.view.offset = GPI_ANYWHERE;
        }
        index = find(planner, leaf.value, leaf.view);
        if (index < 0 && gpi_operand_is_pending(operand))
            return enter(w, leaf.value, operand, leaf.view);
        if (index < 0 && (index = add(planner, &leaf, planner->ninstances)) < 0)
            return overflow(w, NULL);
    }
    f->instance.argument[f->visited++] = index;
    return true;
}

bool gpi_collect(gpi_planner *planner, int nroots, gpi_value *const *roots)
{
    gpi_domain *domain = &planner->domain;
    walker w;

    w.planner = planner;
    w.depth = 0;
    planner->walk = gpi_new_walk(planner->context);
    planner->ninstances = domain->ndim = domain->nlayouts = 0;
    for (int dim = 0; dim < roots[0]->nkept; dim++)
        gpi_domain_extend(domain, roots[0]->shape[dim], GPI_LEVEL_ROW);
    gpi_view whole = gpi_view_counting(domain, GPI_LEVEL_ROW, (gpi_view){0}, 0);

    for (planner->culprit = 0; planner->culprit < nroots; planner->culprit++) {
        gpi_value *root = roots[planner->culprit];
        if (find(planner, root, whole) < 0 && !enter(&w, root, NULL, whole))
            return false;
        while (w.depth > 0)
            if (!advance(&w))
                return false;
        planner->instances[find(planner, root, whole)].root = true;
    }
    planner->culprit = -1;
    return true;
}
