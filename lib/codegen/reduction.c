/* Kernels that reduce over rows. Each stage makes one pass over a row: its lanes accumulate their
 * shares, exchange totals so that each has the result, and compute what follows from it. */
#include "config.h"

#include "codegen/accumulate.h"
#include "core/arith.h"

typedef struct pass {
    int stage;
    bool last;
    int count;
    int reductions[GPI_PLAN_CONSTANTS]; /* Those that it finishes. Each has a constant. */
    gpi_selection selection;            /* The element values that it computes. */
} pass;

/* Whether a row has one work item, which exchanges nothing. */
static bool is_solo(const gpi_form *form)
{
    return form->lanes == 1;
}

static int count_passes(const gpi_plan *plan)
{
    int passes = 0;

    for (int i = 0; i < plan->ninstructions; i++)
        passes = (int)gpi_max(passes, plan->instructions[i].stage +
                                          (plan->instructions[i].level != GPI_LEVEL_ROW));
    return passes;
}

/* Elements are stored only in the last pass, since an output may overwrite an input. Those that
 * `kept` holds are still in registers. */
static void plan_pass(const gpi_emitter *e, pass *p, gpi_selection *kept)
{
    const gpi_plan *plan = e->plan;

    for (int i = 0; i < plan->ninstructions; i++) {
        if (gpi_is_row_reduction(&plan->instructions[i]) &&
            plan->instructions[i].stage == p->stage + 1) {
            p->reductions[p->count++] = i;
            gpi_select(plan, &p->selection, plan->instructions[i].argument[0]);
        }
    }
    if (p->last)
        gpi_select_stored(plan, &p->selection, GPI_LEVEL_ELEMENT);
    for (int i = 0; e->form->resident && i < plan->ninstructions; i++) {
        p->selection.has[i] &= !kept->has[i];
        kept->has[i] |= p->selection.has[i];
    }
}

static void emit_placement(gpi_emitter *e)
{
    const gpi_form *form = e->form;

    if (form->lanes)
        gpi_line(e, "const idx lanes_log2 = %d;", form->lanes - 1);
    else
        gpi_line(e, "const idx lanes_log2 = a.lanes_log2;");
    gpi_line(e, "const idx items = %d, lanes = (idx)1 << lanes_log2;", form->group_size);
    gpi_line(e, "const idx across = items >> lanes_log2, part = %s;",
             form->split ? "group / a.row_groups" : "0");
    if (e->plan->columns)
        gpi_line(e, "const idx lane = item >> (%d - lanes_log2), column = item & (across - 1);",
                 gpi_ceil_log2(form->group_size));
    else
        gpi_line(e, "const idx lane = item & (lanes - 1), column = item >> lanes_log2;");
    gpi_line(e, "const idx wanted = ((group - part * a.row_groups) * across + column) * %d;",
             gpi_row_width(e));
    gpi_line(e, "const bool row_live = wanted < a.rows;");
    gpi_line(e, "const idx row = row_live ? wanted : 0;");
    gpi_line(e, "const idx begin = part * a.span;");
    gpi_line(
        e,
        "const idx end = !row_live ? 0 : a.vectors - begin < a.span ? a.vectors : begin + a.span;");
    gpi_emit_coordinates(e, "row", 0, e->plan->nouter, -1);
    gpi_emit_offsets(e, GPI_LEVEL_ROW, 0, e->plan->nouter, -1);
}

static void emit_batch(gpi_emitter *e, const pass *p, int steps, int width)
{
    gpi_batch batch = {GPI_LEVEL_ELEMENT, steps, width};

    gpi_emit_loads(e, &p->selection, batch);
    gpi_emit_operations(e, &p->selection, batch);
    for (int k = 0; k < p->count; k++)
        gpi_add_batch(e, p->reductions[k], batch);
    if (p->last)
        gpi_emit_stores(e, batch, "row_live && live[u]");
}

static void emit_loop(gpi_emitter *e, const pass *p)
{
    const gpi_form *form = e->form;

    gpi_line(e, "%s for (idx first = begin + lane; first < end; first += %d * lanes) {",
             gpi_rolled(e, form->width), form->steps);
    gpi_emit_positions(e, form->steps, e->plan->columns ? 1 : form->width, "first", "lanes", "end",
                       "first");
    emit_batch(e, p, form->steps, form->width);
    gpi_close(e);
    for (int k = 0; k < p->count; k++)
        gpi_merge_points(e, p->reductions[k]);
    if (!form->tail)
        return;
    gpi_line(e, "if (row_live && part == a.splits - 1) {");
    gpi_line(e, "ROLLED for (idx last = a.vectors * %d + lane; last < a.elements; last += lanes) {",
             form->width);
    gpi_emit_positions(e, 1, 1, "last", "0", "a.elements", "last");
    emit_batch(e, p, 1, 1);
    gpi_close(e);
    gpi_close(e);
}

/* The first launch of a split reduction loops over elements, and the second over partial results.
 */
static void emit_split_loop(gpi_emitter *e, const pass *p)
{
    gpi_line(e, "if (!a.finishing) {");
    emit_loop(e, p);
    gpi_line(e, "} else {");
    gpi_line(
        e,
        "for (idx slot = lane * a.rows + row; slot < a.splits * a.rows; slot += lanes * a.rows) {");
    for (int k = 0, section = 0; k < p->count; k++)
        section = gpi_add_partial(e, p->reductions[k], section);
    gpi_close(e);
    gpi_close(e);
}

static void emit_exchange(gpi_emitter *e, const pass *p)
{
    if (is_solo(e->form) || p->count == 0)
        return;
    if (e->plan->columns)
        gpi_line(e, "for (idx distance = across; distance < items; distance *= 2) {");
    else
        gpi_line(e, "for (idx distance = 1; distance < lanes; distance *= 2) {");
    for (int k = 0; k < p->count; k++)
        gpi_add_neighbour(e, p->reductions[k]);
    gpi_close(e);
}

static void emit_partials(gpi_emitter *e, const pass *p)
{
    gpi_line(e, "if (!a.finishing && row_live && lane == 0) {");
    gpi_line(e, "const idx slot = part * a.rows + row;");
    for (int k = 0, section = 0; k < p->count; k++)
        section = gpi_write_partial(e, p->reductions[k], section);
    gpi_close(e);
}

/* Computes the row's values of one stage, given the pass that has just ended, if any. */
static void emit_row_stage(gpi_emitter *e, int stage, const pass *ended)
{
    gpi_batch batch = {GPI_LEVEL_ROW, 1, gpi_row_width(e)};
    gpi_selection selection;

    for (int i = 0; i < e->plan->ninstructions; i++)
        selection.has[i] = e->plan->instructions[i].stage == stage;
    gpi_emit_loads(e, &selection, batch);
    for (int k = 0; ended && k < ended->count; k++)
        gpi_end_total(e, ended->reductions[k]);
    gpi_emit_operations(e, &selection, batch);
}

static void emit_pass(gpi_emitter *e, const pass *p)
{
    const gpi_form *form = e->form;

    for (int k = 0; k < p->count; k++)
        gpi_begin_total(e, p->reductions[k]);
    if (form->resident)
        emit_batch(e, p, form->steps, form->width);
    else if (form->split)
        emit_split_loop(e, p);
    else
        emit_loop(e, p);
    emit_exchange(e, p);
    if (form->split)
        emit_partials(e, p);
    emit_row_stage(e, p->stage + 1, p);
}

void gpi_emit_reduction(gpi_emitter *e)
{
    const gpi_form *form = e->form;
    int passes = count_passes(e->plan);
    gpi_selection kept = {{0}};

    if (!is_solo(form))
        gpi_line(e, "LOCAL_ARRAY u32 board[%d];", form->group_size);
    emit_placement(e);
    emit_row_stage(e, 0, NULL);
    if (form->resident) {
        /* Only the last step can lie past the end, so the others' positions need no test. */
        gpi_line(e, "const idx steps = %d;", form->steps);
        gpi_emit_positions(e, form->steps, form->width, "lane", "lanes",
                           "(u < steps - 1 ? steps * lanes : a.vectors)", "0");
    }
    for (int stage = 0; stage < passes; stage++) {
        pass p = {.stage = stage, .last = stage == passes - 1};
        plan_pass(e, &p, &kept);
        emit_pass(e, &p);
    }
    gpi_emit_stores(e, (gpi_batch){GPI_LEVEL_ROW, 1, gpi_row_width(e)},
                    form->split ? "a.finishing && row_live && lane == 0" : "row_live && lane == 0");
}
