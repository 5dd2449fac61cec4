/* How much of a plan one work item takes at a time, in a map or in a reduction. */
#ifndef GPI_CODEGEN_SIZING_H
#define GPI_CODEGEN_SIZING_H

#include "core/plan.h"

#define GPI_GROUP_SIZE 256
#define GPI_VECTOR_BYTES 16
#define GPI_MOST_STEPS 8

/* A CPU's work items run one after another, so each takes whole rows, and a group has this many. */
#define GPI_SERIAL_GROUP 64

/* Machine instructions for one element, roughly. */
int gpi_plan_cost(const gpi_plan *plan, bool bundles);

/* The largest power of two, up to `most`, whose copies of the code fit the budget for unrolling. */
int gpi_affordable(int most, int cost);

/* Steps that keep `wanted` bytes in flight. Broadcast operands stay in cache, and do not count. */
int gpi_choose_steps(const gpi_plan *plan, int width, int wanted, int cost);

#endif
