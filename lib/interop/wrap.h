/* The one path by which foreign memory becomes an array. */
#ifndef GPI_INTEROP_WRAP_H
#define GPI_INTEROP_WRAP_H

#include "array/array.h"

/* The arguments of gpa_wrap_memory(). */
typedef struct gpi_foreign {
    gpa_dtype dtype;
    int ndim;
    const int64_t *shape, *strides;
    void *memory;
    uint64_t offset;
    unsigned flags;
    const char *pinned_for; /* As in gpi_owner. */
    gpa_release_function *release;
    void *owner;
} gpi_foreign;

/* It checks all but the flags. */
gpa_array *gpi_wrap(const char *operation, gpa_context *context, const gpi_foreign *foreign);

#endif
