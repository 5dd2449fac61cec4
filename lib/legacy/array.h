/* GpuArrays. Callers change their fields, so each use makes its gpa_array afresh. */
#ifndef GPI_LEGACY_ARRAY_H
#define GPI_LEGACY_ARRAY_H

#include "buffer.h"
#include "types.h"

static inline gpi_ga_layout gpi_ga_layout_of(const GpuArray *a)
{
    return (gpi_ga_layout){a->offset, a->nd, a->dimensions, a->strides};
}

/* Fails for NULL, and for an array that is cleared. */
int gpi_ga_check_array(const char *operation, const GpuArray *a);

/* The same, and fails if it has gaps. */
int gpi_ga_check_dense(const char *operation, const GpuArray *a);

/* The same as the first, and fails with `code` unless it has GA_WRITEABLE. */
int gpi_ga_check_target(const char *operation, const GpuArray *a, int code);

/* The number of elements; SIZE_MAX if it is too large. */
size_t gpi_ga_count(unsigned nd, const size_t *dimensions);

/* The strides of an array without gaps. */
void gpi_ga_dense_strides(unsigned nd, const size_t *dimensions, size_t size, bool fortran,
                          ssize_t *strides);

/* Gives `a` a copy of this layout in the place of its own, and sets its flags. */
int gpi_ga_set_layout(const char *operation, GpuArray *a, gpi_ga_layout layout);

/* Sets `*view` to a new reference to the elements. */
int gpi_ga_elements(const char *operation, const GpuArray *a, gpa_array **view);

/* The same for the two sides of a copy. Where they are of one type, which need not be a dtype, the
 * views are of unsigned integers, and may have one more axis at the end. */
int gpi_ga_sides(const char *operation, const GpuArray *dst, const GpuArray *src, gpa_array **to,
                 gpa_array **from);

/* Passes on `err`, and first clears `a` if it is a failure. */
static inline int gpi_ga_or_clear(GpuArray *a, int err)
{
    if (err != GA_NO_ERROR)
        GpuArray_clear(a);
    return err;
}

#endif
