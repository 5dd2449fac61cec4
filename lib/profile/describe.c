#include "config.h"

#include "profile/describe.h"

#include "array/array.h"
#include "core/arith.h"
#include "core/plan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Enough for a product's operands and result. */
#define SHAPES_SHOWN 3
#define SHAPE_CHARACTERS 60

static _Thread_local struct {
    uint64_t bytes;
    char shapes[SHAPES_SHOWN * (sizeof " on " + SHAPE_CHARACTERS)];
} lent;

/* Elements of one buffer: how many are reached, and between which positions. */
typedef struct reach {
    int64_t count, lowest, highest;
} reach;

static void extend(reach *r, int64_t length, int64_t stride)
{
    if (stride == 0)
        return;
    r->count *= length;
    *(stride < 0 ? &r->lowest : &r->highest) += (length - 1) * stride;
}

/* Views that overlap, as a stencil's do, reach no more than lies between their ends. */
static int64_t distinct(reach r)
{
    return gpi_max(0, gpi_min(r.count, r.highest - r.lowest + 1));
}

static reach reach_of(const gpi_plan *plan, const gpi_access *access)
{
    reach r = {1, access->offset, access->offset};

    for (int dim = 0; dim < (access->level == GPI_LEVEL_ROW ? plan->nouter : plan->ndim); dim++)
        extend(&r, plan->shape[dim], gpi_access_stride(plan, access, dim));
    if (access->level == GPI_LEVEL_NESTED)
        extend(&r, plan->nested, plan->layouts[access->layout].nested);
    return r;
}

/* Of an access and the later ones that go the same way to the same buffer, which it marks done. */
static int64_t elements_with(const gpi_plan *plan, int first, bool *done)
{
    const gpi_access *access = &plan->accesses[first];
    reach all = reach_of(plan, access);

    for (int i = first + 1; i < plan->naccesses; i++) {
        const gpi_access *other = &plan->accesses[i];
        if (done[i] || other->memory != access->memory ||
            gpi_is_store(other) != gpi_is_store(access))
            continue;
        reach r = reach_of(plan, other);
        all = (reach){all.count + r.count, gpi_min(all.lowest, r.lowest),
                      gpi_max(all.highest, r.highest)};
        done[i] = true;
    }
    return distinct(all);
}

static uint64_t bytes_of_plan(const gpi_plan *plan)
{
    bool done[GPI_PLAN_ACCESSES] = {false};
    uint64_t bytes = 0;

    /* Which elements of a table are read is not known, so each read counts. */
    for (int i = 0; i < plan->ninstructions; i++) {
        const gpi_instruction *gather = &plan->instructions[i];
        if (gather->kind != GPI_GATHER)
            continue;
        done[gather->source] = true;
        bytes += (uint64_t)plan->rows * (gather->level >= GPI_LEVEL_ELEMENT ? plan->elements : 1) *
                 (gather->level == GPI_LEVEL_NESTED ? plan->nested : 1) *
                 gpi_itemsize(plan->accesses[gather->source].dtype);
    }
    for (int i = 0; i < plan->naccesses; i++)
        if (!done[i] && plan->accesses[i].memory && !plan->accesses[i].reports)
            bytes += (uint64_t)elements_with(plan, i, done) * gpi_itemsize(plan->accesses[i].dtype);
    return bytes;
}

static gpi_activity *begin_named(gpa_context *context, gpa_activity kind, gpi_text *name,
                                 uint64_t bytes)
{
    gpi_activity *activity =
        gpi_activity_begin(context, kind, name->failed ? "a kernel" : name->data, bytes);
    free(name->data);
    return activity;
}

gpi_activity *gpi_activity_begin_plan(gpa_context *context, const gpi_plan *plan)
{
    gpi_text name = {0};

    if (!gpi_watched())
        return NULL;
    gpi_plan_describe(plan, &name);
    return begin_named(context, GPA_ACTIVITY_FUSED, &name, bytes_of_plan(plan));
}

static bool is_repeated(gpa_array *const *arrays, int index)
{
    for (int i = 0; i < index; i++)
        if (arrays[i] == arrays[index])
            return true;
    return false;
}

void gpi_activity_note_loans(int count, gpa_array *const *arrays)
{
    if (!gpi_watched())
        return;
    lent.bytes = 0;
    lent.shapes[0] = '\0';
    for (int i = 0; i < count; i++) {
        const gpa_array *x = arrays[i];
        size_t used = strlen(lent.shapes);
        reach r = {x->size > 0, 0, 0};

        if (i < SHAPES_SHOWN)
            snprintf(lent.shapes + used, sizeof lent.shapes - used, "%s%.*s", i ? ", " : " on ",
                     SHAPE_CHARACTERS, gpi_format_shape(x->ndim, x->shape).text);
        for (int dim = 0; dim < x->ndim; dim++)
            extend(&r, x->shape[dim], x->strides[dim]);
        if (!is_repeated(arrays, i))
            lent.bytes += (uint64_t)distinct(r) * gpi_itemsize(x->dtype);
    }
}

bool gpi_activity_has_loans(void)
{
    return lent.shapes[0] != '\0';
}

gpi_activity *gpi_activity_begin_on_loans(gpa_context *context, gpa_activity kind, const char *name)
{
    gpi_text text = {0};

    if (!gpi_watched() || (kind == GPA_ACTIVITY_VENDOR && !gpi_activity_has_loans()))
        return NULL;
    gpi_text_printf(&text, "%s%s", name, lent.shapes);
    return begin_named(context, kind, &text, lent.bytes);
}
