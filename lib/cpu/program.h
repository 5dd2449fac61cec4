/* A plan made ready for the CPU: cut into tiles that stay in cache, with a register for each value.
 *
 * A tile is a run of rows by a run of their elements. A register holds one value for each point of
 * the tile, densely, with whichever of the two lies closer in memory varying faster. For a map, the
 * last dimension serves as the elements and the others as the rows.
 */
#ifndef GPI_CPU_PROGRAM_H
#define GPI_CPU_PROGRAM_H

#include "core/plan.h"
#include "cpu/loops.h"

/* One of a tile's two directions. */
typedef struct gpi_axis {
    int first, end; /* The plan's dimensions that it spans. */
    int64_t length;
    int64_t run; /* No tile crosses a multiple of this: the length, or the last dimension's. */
    int64_t tiles_in_run;
    int64_t step;  /* A tile's length along it. */
    int64_t tiles; /* How many of those cover it. */
} gpi_axis;

enum {
    GPI_ROWS,
    GPI_ELEMENTS
};

typedef struct gpi_step {
    size_t slot;       /* Where its register is, in a worker's scratch memory. */
    int16_t last_use;  /* The last instruction that reads it; past them all if it is stored. */
    int16_t direct;    /* The store into whose memory it may be computed, or -1. */
    int16_t reduction; /* Its number among the row reductions. */
    bool must_copy;    /* A load whose memory is overwritten before it is last used. */
    bool in_lines;     /* A load that reductions down columns read where it lies. */
} gpi_step;

typedef struct gpi_program {
    const gpi_plan *plan;
    const gpi_loops *loops;
    gpi_axis axes[2];
    /* Each row's tiles are shared out in this many parts, so that few rows can keep many threads
     * busy. It follows from the shape alone, so that the thread count changes no result. */
    int64_t splits;
    int nreductions;
    int depth; /* Of a reduction's stack of partial results. */
    int64_t work;
    int fetches; /* How many times a tile asks for the next one's memory. */

    /* A worker's scratch memory: registers, then these, at these offsets. */
    size_t fold, tables, partials, scratch_bytes;
    size_t partial_bytes; /* One partial result for each row of a tile: values, then positions. */
    size_t positions;     /* Where in it the positions start. */
    gpi_step steps[GPI_PLAN_INSTRUCTIONS];
} gpi_program;

void gpi_program_prepare(gpi_program *program, const gpi_plan *plan);

#endif
