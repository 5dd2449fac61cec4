#include "config.h"

#include "codegen/accumulate.h"

#include <stdio.h>

typedef struct reduction {
    gpa_dtype dtype;
    const char *type;
    gpi_name combine, identity;
    bool locates;
    /* A long sum of floats, whose rounding errors are carried along and added back. */
    bool compensated;
} reduction;

static reduction reduction_of(const gpi_emitter *e, int i)
{
    const gpi_instruction *instruction = &e->plan->instructions[i];
    gpa_dtype dtype = (gpa_dtype)instruction->input;
    reduction r = {
        .dtype = dtype,
        .type = gpi_dtypes[dtype].type,
        .combine = gpi_function_name(gpi_reducers[instruction->code].combine, dtype),
        .locates = gpi_gives_position((gpi_reducer)instruction->code),
        .compensated = instruction->code == GPI_REDUCE_SUM && gpi_kind_of(dtype) >= GPI_KIND_REAL &&
                       !e->form->resident,
    };
    snprintf(r.identity.text, sizeof r.identity.text, "a.k%d", instruction->source);
    return r;
}

/* Whether each point of a step has a total of its own. A CPU's compiler makes vectors of those. */
static bool totals_by_point(const gpi_emitter *e)
{
    return e->plan->columns || gpi_is_bundles(e, e->form->width);
}

/* A lane that meets nothing better than the identity claims position 0. That is right if every
 * element equals the identity, and loses otherwise. */
void gpi_begin_total(gpi_emitter *e, int i)
{
    reduction r = reduction_of(e, i);
    int rows = totals_by_point(e) ? e->form->width : 1;

    gpi_line(e, "%s total%d[%d];", r.type, i, rows);
    if (r.locates)
        gpi_line(e, "idx best%d[%d] = {0};", i, rows);
    if (r.compensated)
        gpi_line(e, "%s error%d[%d];", r.type, i, rows);
    gpi_unroll(e, "j", rows);
    gpi_line(e, "total%d[j] = %s;", i, r.identity.text);
    if (r.compensated)
        gpi_line(e, "error%d[j] = %s;", i, r.identity.text);
    gpi_close(e);
}

/* Adds `x`, found at `place`, to row `row`. With `in_order`, it comes after all added so far. */
static void add(gpi_emitter *e, int i, const char *row, bool in_order)
{
    reduction r = reduction_of(e, i);
    const char *part = gpi_dtypes[gpi_dtypes[r.dtype].part].type;

    if (r.locates) {
        gpi_name beats =
            gpi_function_name(gpi_reducers[e->plan->instructions[i].code].beats, r.dtype);
        gpi_name isnan = gpi_function_name(GPI_OP_isnan, r.dtype);
        gpi_line(e, "const %s y = total%d[%s];", r.type, i, row);
        gpi_line(e, "bool wins = BEATS(%s, %s, x, y);", beats.text, isnan.text);
        if (!in_order)
            gpi_line(e, "wins |= !BEATS(%s, %s, y, x) & (place < best%d[%s]);", beats.text,
                     isnan.text, i, row);
        gpi_line(e, "total%d[%s] = wins ? x : y;", i, row);
        gpi_line(e, "best%d[%s] = wins ? place : best%d[%s];", i, row, i, row);
    } else if (r.compensated && gpi_kind_of(r.dtype) == GPI_KIND_COMPLEX) {
        gpi_line(e, "add_compensated_%s(&total%d[%s].re, &error%d[%s].re, x.re);", part, i, row, i,
                 row);
        gpi_line(e, "add_compensated_%s(&total%d[%s].im, &error%d[%s].im, x.im);", part, i, row, i,
                 row);
    } else if (r.compensated) {
        gpi_line(e, "add_compensated_%s(&total%d[%s], &error%d[%s], x);", part, i, row, i, row);
    } else {
        gpi_line(e, "total%d[%s] = %s(total%d[%s], x);", i, row, r.combine.text, i, row);
    }
}

static bool adds_bundles(const gpi_emitter *e, const reduction *r, gpi_batch batch)
{
    return gpi_kind_of(r->dtype) == GPI_KIND_REAL && gpi_is_bundles(e, batch.width);
}

static void search_bundles(gpi_emitter *e, int i, int width, const char *value)
{
    reduction r = reduction_of(e, i);
    gpi_name beats = gpi_function_name(gpi_reducers[e->plan->instructions[i].code].beats, r.dtype);

    gpi_line(e, "%s terms[%d];", r.type, width);
    gpi_line(e, "UNROLL for (int j = 0; j < %d; j++) terms[j] = %s;", width, value);
    gpi_line(e,
             "UNROLL for (int j = 0; j < %d; j += %d) bundle_keep_%s(total%d + j, best%d + j, "
             "terms + j, %s);",
             width, GPI_BUNDLE, beats.text, i, i, e->plan->columns ? "at[u], 0" : "at[u] + j, 1");
}

static void add_each_point(gpi_emitter *e, int i, gpi_batch batch, const char *value)
{
    reduction r = reduction_of(e, i);

    gpi_line(e, "UNROLL for (int u = 0; u < %d; u++) if (live[u]) {", batch.steps);
    if (adds_bundles(e, &r, batch)) {
        search_bundles(e, i, batch.width, value);
    } else {
        gpi_unroll(e, "j", batch.width);
        gpi_line(e, "const %s x = %s;", r.type, value);
        gpi_line(e, "const idx place = at[u]%s;", e->plan->columns ? "" : " + j");
        add(e, i, totals_by_point(e) ? "j" : "0", true);
        gpi_close(e);
    }
    gpi_close(e);
}

/* A batch is combined on its own first, a step at a time, which keeps chains of additions short. */
void gpi_add_batch(gpi_emitter *e, int i, gpi_batch batch)
{
    reduction r = reduction_of(e, i);
    gpi_name value = gpi_value_name(e, e->plan->instructions[i].argument[0], batch);
    int along = totals_by_point(e) ? 1 : batch.width;
    bool bundled = r.compensated && adds_bundles(e, &r, batch);

    if (r.locates) {
        add_each_point(e, i, batch, value.text);
        return;
    }
    if (bundled)
        gpi_line(e, "%s terms%d[%d];", r.type, i, batch.width);
    gpi_unroll(e, "k", batch.width / along);
    gpi_line(e, "%s x = %s;", r.type, r.identity.text);
    gpi_unroll(e, "u", batch.steps);
    gpi_line(e, "int j = k;");
    gpi_line(e, "%s y = %s;", r.type, value.text);
    if (along > 1)
        gpi_line(e, "UNROLL for (j = 1; j < %d; j++) y = %s(y, %s);", along, r.combine.text,
                 value.text);
    gpi_line(e, "if (live[u]) x = %s(x, y);", r.combine.text);
    gpi_close(e);
    if (bundled)
        gpi_line(e, "terms%d[k] = x;", i);
    else
        add(e, i, "k", true);
    gpi_close(e);
    if (bundled)
        gpi_line(e,
                 "UNROLL for (int k = 0; k < %d; k += %d) bundle_add_compensated_%s(total%d + k, "
                 "error%d + k, terms%d + k);",
                 batch.width, GPI_BUNDLE, r.type, i, i, i);
}

void gpi_merge_points(gpi_emitter *e, int i)
{
    reduction r = reduction_of(e, i);

    if (e->plan->columns || !totals_by_point(e))
        return;
    gpi_line(e, "UNROLL for (int j = 1; j < %d; j++) {", e->form->width);
    gpi_line(e, "const %s x = total%d[j];", r.type, i);
    if (r.locates)
        gpi_line(e, "const idx place = best%d[j];", i);
    add(e, i, "0", false);
    gpi_close(e);
}

void gpi_add_neighbour(gpi_emitter *e, int i)
{
    reduction r = reduction_of(e, i);

    gpi_unroll(e, "j", gpi_row_width(e));
    gpi_line(e, "const %s x = exchange_%s(total%d[j], distance, board);", r.type, r.type, i);
    if (r.locates) {
        gpi_line(e, "const idx place = exchange_idx(best%d[j], distance, board);", i);
        add(e, i, "j", false);
    } else {
        /* Both combine in one order, so that they agree even on the sign of a zero. */
        gpi_line(e, "%s lower = x, upper = x;", r.type);
        gpi_line(e, "if (item & distance) upper = total%d[j]; else lower = total%d[j];", i, i);
        gpi_line(e, "total%d[j] = %s(lower, upper);", i, r.combine.text);
    }
    gpi_close(e);
}

static gpi_name partial(const char *type, int section)
{
    gpi_name name;
    snprintf(name.text, sizeof name.text, "PARTIAL(%s, %d)[slot + j]", type, section);
    return name;
}

int gpi_write_partial(gpi_emitter *e, int i, int section)
{
    reduction r = reduction_of(e, i);

    gpi_unroll(e, "j", gpi_row_width(e));
    gpi_line(e, "%s = total%d[j];", partial(r.type, section++).text, i);
    if (r.locates)
        gpi_line(e, "%s = best%d[j];", partial("idx", section++).text, i);
    gpi_close(e);
    return section;
}

int gpi_add_partial(gpi_emitter *e, int i, int section)
{
    reduction r = reduction_of(e, i);

    gpi_unroll(e, "j", gpi_row_width(e));
    gpi_line(e, "const %s x = %s;", r.type, partial(r.type, section++).text);
    if (r.locates)
        gpi_line(e, "const idx place = %s;", partial("idx", section++).text);
    add(e, i, "j", true);
    gpi_close(e);
    return section;
}

void gpi_end_total(gpi_emitter *e, int i)
{
    gpi_line(e, "UNROLL for (int j = 0; j < %d; j++) v%d[0].e[j] = %s%d[j];", gpi_row_width(e), i,
             reduction_of(e, i).locates ? "best" : "total", i);
}
