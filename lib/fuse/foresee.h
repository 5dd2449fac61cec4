/* Foreseeing the kernels of an evaluation, so that they compile at once.
 *
 * The evaluation is rehearsed: each plan's results are marked as computed, and nothing runs. The
 * marks are gone before the context's lock, which all of this needs, is next released. The real
 * evaluation plans everything again, so a wrong guess costs only a needless kernel. */
#ifndef GPI_FUSE_FORESEE_H
#define GPI_FUSE_FORESEE_H

#include "codegen/batch.h"
#include "fuse/planner.h"

/* Start it with the batch's context, and the rest zero. */
typedef struct gpi_rehearsal {
    gpi_batch batch;
    gpi_value **marked; /* From malloc. */
    size_t count;
} gpi_rehearsal;

/* Stands in for gpi_execute(). It fails, recording no error, once it has no more room. */
gpa_status gpi_rehearse(gpi_rehearsal *rehearsal, const gpi_planner *planner);

/* Restores the graph, and then builds the kernels as gpi_batch_build() does. */
void gpi_rehearsal_end(gpi_rehearsal *rehearsal);

#endif
