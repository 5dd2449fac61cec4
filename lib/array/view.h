/* Parts of arrays, for arguments that have been checked. */
#ifndef GPI_ARRAY_VIEW_H
#define GPI_ARRAY_VIEW_H

#include "array/array.h"

/* An axis that is in range, counted from the first. */
static inline int gpi_axis_index(int axis, int ndim)
{
    return axis < 0 ? axis + ndim : axis;
}

void gpi_geometry_of(gpi_geometry *geometry, const gpa_array *x);

/* Keeps `length` positions along an axis, from `start`. */
void gpi_geometry_narrow(gpi_geometry *geometry, int axis, int64_t start, int64_t length);

void gpi_geometry_flip(gpi_geometry *geometry, int axis);

/* Whether two of its elements may be one. */
bool gpi_may_overlap(const gpi_geometry *geometry);

/* A view of `x` narrowed so. NULL passes through. */
gpa_array *gpi_narrow(const gpa_array *x, int axis, int64_t start, int64_t length);

#endif
