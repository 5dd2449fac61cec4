/* Callers' elementwise statements, which are elementwise kernels of the gpa_ API. */
#ifndef GPI_LEGACY_ELEMWISE_H
#define GPI_LEGACY_ELEMWISE_H

#include "context.h"

/* A variable of the statement. One whose type is no dtype travels in pieces, as unsigned integers,
 * each of which is a parameter of the kernel. */
typedef struct gpi_ga_variable {
    int typecode, flags;
    gpa_dtype dtype; /* Its own, or that of a piece. */
    int npieces;
    bool in_pieces;
} gpi_ga_variable;

struct _GpuElemwise {
    gpucontext *ctx;
    gpa_kernel *kernel;
    unsigned count;
    gpi_ga_variable variables[];
};

static inline bool gpi_ga_is_written(const gpi_ga_variable *variable)
{
    return (variable->flags & (GE_SCALAR | GE_WRITE)) == GE_WRITE;
}

#endif
