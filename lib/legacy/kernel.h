/* Callers' whole kernels, which are native kernels of the gpa_ API. */
#ifndef GPI_LEGACY_KERNEL_H
#define GPI_LEGACY_KERNEL_H

#include "context.h"

#include <gpuarray/kernel.h>

struct _gpukernel {
    gpucontext *ctx;
    atomic_long references;
    gpa_kernel *kernel;
    unsigned count;
    int typecodes[GPA_MAX_PARAMETERS];
    gpa_parameter parameters[GPA_MAX_PARAMETERS];
    void *arguments[GPA_MAX_PARAMETERS]; /* From gpukernel_setarg(). */
    void *copies[GPA_MAX_PARAMETERS];    /* From malloc: where OpenCL's scalars among those lie. */
};

#endif
