/* Sliding a window along neighbouring axes of an array: the work of pooling, rescaling and local
 * response normalization, forward and backward. See kernels/window_arguments.h. */
#ifndef GPI_OPS_NN_WINDOW_H
#define GPI_OPS_NN_WINDOW_H

#include "array/array.h"
#include "kernels/prelude_c.h"

#include "kernels/types.h"
#include "kernels/window_arguments.h"

typedef struct gpi_window {
    int kind;
    bool backward;
    int first, count; /* The array's axes that it slides along. */
    int64_t divisor;
    window_numbers axes[WINDOW_AXES];
} gpi_window;

/* From a window's first element to its last, both included. */
static inline int64_t gpi_window_span(const window_numbers *axis)
{
    return (axis->size - 1) * axis->dilation + 1;
}

gpa_dtype gpi_choice_dtype(const gpi_window *window);

/* The result, of `dtype`, for arguments that have been checked. A forward WINDOW_MAX sets
 * `*choices` unless that is NULL, and a backward one reads it. It belongs inside a composite. */
gpa_array *gpi_apply_window(const gpi_window *window, gpa_array *source, gpa_dtype dtype,
                            gpa_array **choices);

/* The arrays of one pass. They have no gaps, and one order of axes. */
typedef struct gpi_window_pass {
    const gpi_window *window;
    window_arguments arguments;
    int count, nread;
    gpa_array *arrays[3]; /* The source, the choices if there are any, and the result. */
} gpi_window_pass;

gpa_status gpi_window_on_device(gpi_window_pass *pass);

/* It takes float32 or float64, for both source and result. */
gpa_status gpi_window_on_host(const gpi_window_pass *pass);

#endif
