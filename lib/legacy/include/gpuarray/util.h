/* The 0.7 API: questions about types and strides. */
#ifndef GPUARRAY_UTIL
#define GPUARRAY_UTIL

#include <gpuarray/config.h>
#include <gpuarray/elemwise.h>
#include <gpuarray/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Gives a type a new code, sets `t->typecode` and returns it. The library keeps `t` itself, which
 *  must last as long as the process. On failure it returns -1, and sets `*ret` if that is given. */
GPUARRAY_PUBLIC int gpuarray_register_type(gpuarray_type *t, int *ret);

/** The library's record of a type. For an unknown code, it has no name and a size of 0. */
GPUARRAY_PUBLIC const gpuarray_type *gpuarray_get_type(int typecode);

/** The `size` of that record. */
GPUARRAY_PUBLIC size_t gpuarray_get_elsize(int typecode);

/** The GA_USE_ flags that a kernel needs for a list of type codes that ends with -1. */
GPUARRAY_PUBLIC int gpuarray_type_flags(int init, ...);

/** The same for the types of `n` elementwise arguments. */
GPUARRAY_PUBLIC int gpuarray_type_flagsa(unsigned int n, gpuelemwise_arg *arg);

/** Rewrites a shape and `n` sets of strides with as few axes as walk the same elements, but at
 *  least one. A set may be NULL. */
GPUARRAY_PUBLIC void gpuarray_elemwise_collapse(unsigned int n, unsigned int *nd, size_t *dim,
                                                ssize_t **strs);

/** A GA_HALF on the host, as its bits. */
typedef struct _ga_half_t {
    uint16_t h;
} ga_half_t;

/** The nearest half, with ties to even. */
static inline ga_half_t ga_float2half(float f)
{
    uint32_t bits, size, kept, dropped, tie;
    int shift;
    ga_half_t result;

    __builtin_memcpy(&bits, &f, sizeof bits);
    size = bits & 0x7fffffffu;
    if (size >= 0x47800000u) {
        kept = size > 0x7f800000u ? 0x7e00u | (size >> 13 & 0x3ffu) : 0x7c00u;
    } else if (size < 0x33000000u) {
        kept = 0;
    } else {
        /* A subnormal half keeps fewer bits. A carry out of them raises the exponent. */
        shift = size < 0x38800000u ? 126 - (int)(size >> 23) : 13;
        size = size < 0x38800000u ? (size & 0x7fffffu) | 0x800000u : size - 0x38000000u;
        kept = size >> shift;
        dropped = size - (kept << shift);
        tie = 1u << (shift - 1);
        kept += dropped > tie || (dropped == tie && (kept & 1));
    }
    result.h = (uint16_t)((bits >> 16 & 0x8000u) | kept);
    return result;
}

#ifdef __cplusplus
}
#endif

#endif
