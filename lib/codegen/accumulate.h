/* The code for one reduction over the row, instruction `i`. Each work item keeps `total<i>[j]` for
 * each of its rows, and `best<i>[j]`, its position, if that is what the reduction gives. */
#ifndef GPI_CODEGEN_ACCUMULATE_H
#define GPI_CODEGEN_ACCUMULATE_H

#include "codegen/emit.h"

/* How many rows a work item has. */
static inline int gpi_row_width(const gpi_emitter *e)
{
    return e->plan->columns ? e->form->width : 1;
}

void gpi_begin_total(gpi_emitter *e, int i);

/* Adds the live points of a batch. */
void gpi_add_batch(gpi_emitter *e, int i, gpi_batch batch);

/* Leaves each row with one total, if it had one for each point of a step. */
void gpi_merge_points(gpi_emitter *e, int i);

/* Adds the total of the work item at `distance`, which does likewise. */
void gpi_add_neighbour(gpi_emitter *e, int i);

/* Writes the total to, or adds what is in, slot `slot` of the partial results. `section` is the
 * reduction's first array of those; each returns the next reduction's. */
int gpi_write_partial(gpi_emitter *e, int i, int section);
int gpi_add_partial(gpi_emitter *e, int i, int section);

/* Sets the instruction's value. */
void gpi_end_total(gpi_emitter *e, int i);

#endif
