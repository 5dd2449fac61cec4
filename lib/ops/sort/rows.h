/* Stable sorts of the rows of an array: its runs along the last axis. */
#ifndef GPI_OPS_SORT_ROWS_H
#define GPI_OPS_SORT_ROWS_H

#include "cpu/sort.h"
#include "ops/sort/launch.h"

/* `x` is contiguous and not complex, with at least one row of at least two elements. A result has
 * its shape, in C order: the sorted elements, or else the int32 or int64 positions that sort them.
 */
typedef struct gpi_rows {
    gpa_array *x;
    bool descending, positions;
    sort_arguments a;
} gpi_rows;

/* What kernels/order.h takes for the elements of `dtype`, or for their parts. */
uint64_t gpi_infinity_bits(gpa_dtype dtype);
uint64_t gpi_flipped_bits(gpa_dtype dtype, bool descending);

/* A kernel that starts with kernels/order.h for these rows. */
gpi_blueprint gpi_sort_kernel(const gpi_rows *rows, const char *name);

/* The portable sort, for CUDA and OpenCL. */
gpa_array *gpi_sort_portably(const gpi_rows *rows);

/* Whether the portable sort takes one launch. */
bool gpi_rows_fit_a_tile(const gpi_rows *rows);

/* The sort through the device's module. If there is none, or it does not take these rows, it sets
 * `*declined` and records no error. */
gpa_array *gpi_sort_by_module(const gpi_rows *rows, bool *declined);

/* Sorts a vector through that module for gpa_selftest(), and checks the result. */
gpa_status gpi_sort_selftest(gpa_context *context);

/* Sorts along any axis of any array, for arguments that have been checked. Positions are int64.
 * NULL passes through. */
gpa_array *gpi_sort(gpa_array *x, int axis, bool descending, bool positions);

#endif
