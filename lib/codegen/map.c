/* Kernels without a reduction. */
#include "config.h"

#include "codegen/emit.h"

#include <stdio.h>

static void emit_batch(gpi_emitter *e, const gpi_selection *selection, gpi_batch batch)
{
    gpi_emit_loads(e, selection, batch);
    gpi_emit_operations(e, selection, batch);
    gpi_emit_stores(e, batch, "live[u]");
}

void gpi_emit_map(gpi_emitter *e)
{
    const gpi_form *form = e->form;
    gpi_selection selection = {{0}};

    gpi_select_stored(e->plan, &selection, GPI_LEVEL_ELEMENT);
    gpi_emit_offsets(e, GPI_LEVEL_ROW, 0, 0, -1);
    gpi_line(e, "const idx items = %d, first = group * items * %d + item;", form->group_size,
             form->steps);
    gpi_line(e, "if (first < a.vectors) {");
    gpi_emit_positions(e, form->steps, form->width, "first", "items", "a.vectors", "first");
    emit_batch(e, &selection, (gpi_batch){GPI_LEVEL_ELEMENT, form->steps, form->width});
    gpi_close(e);
    if (!form->tail)
        return;
    gpi_line(e,
             "if (group == 0) for (idx last = a.vectors * %d + item; last < a.elements; last += "
             "items) {",
             form->width);
    gpi_emit_positions(e, 1, 1, "last", "0", "a.elements", "last");
    emit_batch(e, &selection, (gpi_batch){GPI_LEVEL_ELEMENT, 1, 1});
    gpi_close(e);
}

/* Goes on from coordinate `c<last>` to `end`, for as long as a whole step fits. */
static void emit_run(gpi_emitter *e, const gpi_selection *selection, int width)
{
    int last = e->plan->ndim - 1;

    gpi_line(e, "%s for (; c%d + %d <= end; c%d += %d) {", gpi_rolled(e, width), last, width, last,
             width);
    gpi_declare_batch(e, 1);
    gpi_unroll(e, "u", 1);
    gpi_line(e, "live[u] = true;");
    gpi_emit_offsets(e, GPI_LEVEL_ELEMENT, last, last + 1, -1);
    gpi_close(e);
    emit_batch(e, selection, (gpi_batch){GPI_LEVEL_ELEMENT, 1, width});
    gpi_close(e);
}

void gpi_emit_run_map(gpi_emitter *e)
{
    int last = e->plan->ndim - 1;
    gpi_selection selection = {{0}};

    gpi_select_stored(e->plan, &selection, GPI_LEVEL_ELEMENT);
    gpi_line(e, "const idx run = group * %d + item;", e->form->group_size);
    gpi_line(e, "if (run >= a.row_groups * a.splits) return;");
    if (e->form->shape == GPI_SHAPE_CROSSWISE_RUNS)
        gpi_line(e, "const idx line = run %% a.row_groups, part = run / a.row_groups;");
    else
        gpi_line(e, "const idx line = run / a.splits, part = run %% a.splits;");
    gpi_emit_coordinates(e, "line", 0, last, -1);
    gpi_emit_offsets(e, GPI_LEVEL_ROW, 0, last, -1);
    gpi_line(e, "idx c%d = part * a.span;", last);
    gpi_line(e, "const idx end = min(c%d + a.span, a.shape[%d].length);", last, last);
    emit_run(e, &selection, e->form->width);
    if (e->form->tail)
        emit_run(e, &selection, 1);
}

/* Sets each `o<l>[u]` and `live[u]` for the point at (`y`, `x`) in the tile. */
static void emit_tile_positions(gpi_emitter *e, const char *y, const char *x)
{
    int down = e->form->tile_dim, across = e->plan->ndim - 1;

    gpi_unroll(e, "u", e->form->steps);
    gpi_line(e, "const idx y = top + %s, x = left + %s;", y, x);
    gpi_line(e, "live[u] = y < a.shape[%d].length && x < a.shape[%d].length;", down, across);
    gpi_line(e, "const idx cy = live[u] ? y : top, cx = live[u] ? x : left;");
    for (int layout = 0; layout < e->plan->nlayouts; layout++) {
        gpi_text_printf(&e->text, "%*so%d[u] = r%d", 4 * e->depth, "", layout, layout);
        gpi_add_term(e, &e->text, "cy", layout, down);
        gpi_add_term(e, &e->text, "cx", layout, across);
        gpi_text_puts(&e->text, ";\n");
    }
    gpi_close(e);
}

static bool is_tiled_load(const gpi_emitter *e, int i)
{
    const gpi_instruction *instruction = &e->plan->instructions[i];
    return instruction->kind == GPI_LOAD &&
           e->schedule->modes[instruction->source] == GPI_ACCESS_TILE;
}

/* Neighbouring work items go down the tile to fill it, and across it to use it. Its rows have a
 * spare element, so that neither direction falls in one bank. */
void gpi_emit_tiled_map(gpi_emitter *e)
{
    const gpi_plan *plan = e->plan;
    const gpi_form *form = e->form;
    gpi_batch batch = {GPI_LEVEL_ELEMENT, form->steps, 1};
    gpi_selection selection = {{0}};

    gpi_select_stored(plan, &selection, GPI_LEVEL_ELEMENT);
    for (int i = 0; i < plan->ninstructions; i++)
        if (is_tiled_load(e, i))
            gpi_line(e, "LOCAL_ARRAY %s tile%d[%d][%d];",
                     gpi_dtypes[plan->instructions[i].dtype].type, i, form->tile, form->tile + 1);
    gpi_line(e, "const idx side = %d, pitch = %d, near = item %% side, far = item / side;",
             form->tile, form->group_size / form->tile);
    gpi_line(e, "const idx left = group %% a.row_groups * side, top = group / a.row_groups %% "
                "a.splits * side;");
    gpi_emit_coordinates(e, "group / a.row_groups / a.splits", 0, plan->ndim - 1, form->tile_dim);
    gpi_emit_offsets(e, GPI_LEVEL_ROW, 0, plan->ndim - 1, form->tile_dim);

    gpi_declare_batch(e, form->steps);
    emit_tile_positions(e, "far + u * pitch", "near");
    gpi_emit_loads(e, &selection, batch);

    gpi_line(e, "{");
    gpi_declare_batch(e, form->steps);
    emit_tile_positions(e, "near", "far + u * pitch");
    for (int i = 0; i < plan->ninstructions; i++) {
        int access = plan->instructions[i].source;
        if (is_tiled_load(e, i))
            gpi_line(e,
                     "UNROLL for (int u = 0; u < %d; u++) tile%d[far + u * pitch][near] = "
                     "m%d[o%d[u]];",
                     form->steps, i, access, plan->accesses[access].layout);
    }
    gpi_close(e);
    gpi_line(e, "BARRIER();");

    for (int i = 0; i < plan->ninstructions; i++)
        if (is_tiled_load(e, i))
            gpi_line(
                e,
                "UNROLL for (int u = 0; u < %d; u++) v%d[u].e[0] = tile%d[near][far + u * pitch];",
                form->steps, i, i);
    gpi_emit_operations(e, &selection, batch);
    gpi_emit_stores(e, batch, "live[u]");
}
