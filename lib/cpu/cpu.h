/* The built-in back end, which runs plans through precompiled loops. */
#ifndef GPI_CPU_CPU_H
#define GPI_CPU_CPU_H

#include "core/context.h"
#include "core/plan.h"

#define GPI_CACHE_LINE 64

/* Runs a plan to its end. It needs the context's lock, and fails only before writing anything. */
gpa_status gpi_cpu_run(gpa_context *context, const gpi_plan *plan);

/* Applies an operation that has code for `dtype` to `count` elements of each operand. The result
 * may be exactly where an operand is. */
void gpi_cpu_apply(gpi_opcode op, gpa_dtype dtype, int64_t count, void *result,
                   const void *const *operands);

/* One element, cast exactly as a kernel would cast it. */
gpi_constant gpi_cpu_cast(gpi_constant value, gpa_dtype from, gpa_dtype to);

/* Copies elements of `size` bytes between two strided blocks of host memory. Strides are in bytes.
 */
void gpi_cpu_copy(int size, int ndim, const int64_t *shape, void *to, const int64_t *to_strides,
                  const void *from, const int64_t *from_strides);

#endif
