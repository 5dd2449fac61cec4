/* Helpers for callers that generate kernels of their own. */
#include "config.h"

#include "types.h"

static int flags_for(int typecode)
{
    return (gpuarray_get_elsize(typecode) < 4 ? GA_USE_SMALL : 0) |
           (typecode == GA_DOUBLE || typecode == GA_CDOUBLE ? GA_USE_DOUBLE : 0) |
           (typecode == GA_CFLOAT || typecode == GA_CDOUBLE ? GA_USE_COMPLEX : 0) |
           (typecode == GA_HALF ? GA_USE_HALF : 0);
}

int gpuarray_type_flags(int init, ...)
{
    va_list rest;
    int flags = 0;

    va_start(rest, init);
    for (int typecode = init; typecode != -1; typecode = va_arg(rest, int))
        flags |= flags_for(typecode);
    va_end(rest);
    return flags;
}

int gpuarray_type_flagsa(unsigned int n, gpuelemwise_arg *arg)
{
    int flags = 0;

    while (n > 0)
        flags |= flags_for(arg[--n].typecode);
    return flags;
}

void gpuarray_elemwise_collapse(unsigned int n, unsigned int *nd, size_t *dim, ssize_t **strs)
{
    unsigned kept = 0;

    for (unsigned axis = 0; axis < *nd; axis++) {
        size_t length = dim[axis];
        bool continues = kept > 0;
        if (length == 1)
            continue;
        for (unsigned i = 0; i < n && continues; i++)
            continues = !strs[i] || strs[i][kept - 1] == strs[i][axis] * (ssize_t)length;
        if (!continues)
            dim[kept++] = 1;
        dim[kept - 1] *= length;
        for (unsigned i = 0; i < n; i++)
            if (strs[i])
                strs[i][kept - 1] = strs[i][axis];
    }
    *nd = kept == 0 && *nd > 0 ? 1 : kept;
}
