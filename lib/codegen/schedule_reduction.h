/* How a reduction's rows are shared among work items and groups. */
#ifndef GPI_CODEGEN_SCHEDULE_REDUCTION_H
#define GPI_CODEGEN_SCHEDULE_REDUCTION_H

#include "codegen/schedule.h"

/* Completes a schedule whose widths have been chosen. `cost` is gpi_plan_cost()'s. */
void gpi_schedule_reduction(gpi_schedule *s, const gpi_plan *plan, const gpa_context *context,
                            int cost);

#endif
