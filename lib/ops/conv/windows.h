/* Between images and their columns: a stack, by group, of matrices with a row for each element of a
 * filter and a column for each place of the window. */
#ifndef GPI_OPS_CONV_WINDOWS_H
#define GPI_OPS_CONV_WINDOWS_H

#include "ops/conv/pass.h"

/* Fills `columns` from the pass's x. Both have one dtype. */
gpa_status gpi_conv_unfold(const gpi_conv_pass *pass, gpa_array *columns);

/* Adds each element of `columns` to the element of x that it would be filled from. */
gpa_status gpi_conv_fold(const gpi_conv_pass *pass, gpa_array *columns);

#endif
