/* Our own loops and kernels that slide a window over images. They take float32 and float64. */
#ifndef GPI_OPS_CONV_SLIDE_H
#define GPI_OPS_CONV_SLIDE_H

#include "kernels/prelude_c.h"
#include "kernels/slide_arguments.h"
#include "ops/conv/pass.h"

/* All but the layout of w and the sharing of work. `y` may be NULL. */
slide_arguments gpi_slide_arguments(const gpi_conv_problem *p, const gpa_array *x,
                                    const gpa_array *y);

/* The columns of x are a stack, by group, of matrices with a row for each element of a filter, in
 * the order that those have in memory, and a column for each place of y. SLIDE_UNFOLD fills them,
 * and SLIDE_FOLD adds each of their elements to the one of x that it would be filled from. */
gpa_status gpi_conv_slide_columns(const gpi_conv_pass *pass, int kind, gpa_array *columns);

/* These take the two arrays that are read, and then the one that is written. Where that is w, the
 * host needs it to start as zeros. */
gpa_status gpi_slide_on_host(int kind, const slide_arguments *a, gpa_array *const *arrays);
gpa_status gpi_slide_on_device(int kind, slide_arguments *a, gpa_array *const *arrays);

/* Sets the `parts`, and the `lanes`, of SLIDE_TO_W. There are at most `most` parts. */
void gpi_slide_share_on_host(slide_arguments *a, int64_t most);
void gpi_slide_share_on_device(slide_arguments *a, int64_t most, bool serial);

#endif
