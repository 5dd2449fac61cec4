/* Building several kernels at once, on several threads. These need the context's lock. */
#ifndef GPI_CODEGEN_BATCH_H
#define GPI_CODEGEN_BATCH_H

#include "core/context.h"
#include "core/plan.h"

/* It bounds the memory for copies of plans, and what a wrong guess can waste. */
#define GPI_BATCH_KERNELS 64

/* Start it with its context, and the rest zero. */
typedef struct gpi_batch {
    gpa_context *context;
    int count;
    atomic_int taken;
    struct gpi_batch_item *items[GPI_BATCH_KERNELS];
} gpi_batch;

/* Adds the plan's kernel, unless it is loaded or in the batch. Returns false if there is no room.
 */
bool gpi_batch_add(gpi_batch *batch, const gpi_plan *plan);

/* Loads the kernels, and frees the batch's memory. It releases the lock meanwhile. A kernel that
 * fails is left for whoever needs it to build again; the thread's error may change. */
void gpi_batch_build(gpi_batch *batch);

#endif
