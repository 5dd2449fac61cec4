/* Printing a plan as kernel source, in the dialect of lib/kernels that CUDA and OpenCL share.
 *
 * A work item handles a batch of points at a time: `steps` steps, counted by `u`, of `width`
 * consecutive points, counted by `j`. Instruction `i`'s value is `v<i>[u].e[j]`. A batch's position
 * under layout `l` is `o<l>[u]`, and its row's is `r<l>`. Steps past the end repeat a valid
 * position and have `live[u]` false, so that loads need no branch.
 */
#ifndef GPI_CODEGEN_EMIT_H
#define GPI_CODEGEN_EMIT_H

#include "codegen/preamble.h"
#include "codegen/schedule.h"

typedef struct gpi_emitter {
    gpi_text text;
    int depth; /* Of braces. */
    const gpi_plan *plan;
    const gpi_schedule *schedule;
    const gpi_form *form;
} gpi_emitter;

typedef struct gpi_batch {
    gpi_level level;
    int steps, width;
} gpi_batch;

/* A set of instructions. */
typedef struct gpi_selection {
    bool has[GPI_PLAN_INSTRUCTIONS];
} gpi_selection;

/* Whether steps of this width are the vectors of a CPU; see kernels/bundles.cl. */
static inline bool gpi_is_bundles(const gpi_emitter *e, int width)
{
    return e->form->serial && width >= GPI_BUNDLE;
}

/* What stands before a loop over steps of this width. */
static inline const char *gpi_rolled(const gpi_emitter *e, int width)
{
    return gpi_is_bundles(e, width) ? "ROLLED_BUNDLES" : "ROLLED";
}

/* The kernel's source. */
gpi_text gpi_generate(const gpi_plan *plan, const gpi_schedule *schedule, gpi_dialect dialect);

/* source.c. One line, indented by the braces that start and end lines. */
void gpi_line(gpi_emitter *e, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Opens an unrolled loop of `variable` up to `count`; gpi_close() ends it. */
void gpi_unroll(gpi_emitter *e, const char *variable, int count);
void gpi_close(gpi_emitter *e);

/* indexing.c. Declares coordinates `c<dim>` from a flat `index` over the dimensions from `first` to
 * `end`, other than `skipped`. */
void gpi_emit_coordinates(gpi_emitter *e, const char *index, int first, int end, int skipped);

/* Appends " + <term> * <stride>" to the text, in the simplest form that the stride's class allows.
 */
void gpi_add_term(const gpi_emitter *e, gpi_text *text, const char *term, int layout, int dim);

/* From those coordinates, declares each `r<l>`; or, for the element level, sets each `o<l>[u]`. */
void gpi_emit_offsets(gpi_emitter *e, gpi_level level, int first, int end, int skipped);

/* Declares `live` and each `o<l>` for a batch. */
void gpi_declare_batch(gpi_emitter *e, int steps);

/* The same, and sets them and `at[u]`, the flat index, for step `u` at `first + u * stride`, in
 * units of `unit` elements. Steps from `end` on are not live, and repeat step `spare`. */
void gpi_emit_positions(gpi_emitter *e, int steps, int unit, const char *first, const char *stride,
                        const char *end, const char *spare);

/* body.c. Adds an instruction to the selection, with all that it needs on its own level. */
void gpi_select(const gpi_plan *plan, gpi_selection *selection, int instruction);
void gpi_select_stored(const gpi_plan *plan, gpi_selection *selection, gpi_level level);

/* How to refer to an instruction's value from a batch. */
gpi_name gpi_value_name(const gpi_emitter *e, int instruction, gpi_batch batch);

/* Declares the selected values of the batch's level, and loads those that are in global memory. */
void gpi_emit_loads(gpi_emitter *e, const gpi_selection *selection, gpi_batch batch);

/* Computes the rest of them, apart from reductions over the row. */
void gpi_emit_operations(gpi_emitter *e, const gpi_selection *selection, gpi_batch batch);

/* Writes the level's outputs where `condition` holds. */
void gpi_emit_stores(gpi_emitter *e, gpi_batch batch, const char *condition);

/* The kernels' bodies: map.c and reduction.c. */
void gpi_emit_map(gpi_emitter *e);
void gpi_emit_run_map(gpi_emitter *e);
void gpi_emit_tiled_map(gpi_emitter *e);
void gpi_emit_reduction(gpi_emitter *e);

#endif
