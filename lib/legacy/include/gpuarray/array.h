/* The 0.7 API: arrays.
 *
 * The caller owns each GpuArray. A function that makes one overwrites the struct, and the caller
 * passes it to GpuArray_clear() in the end. An array that reaches outside its buffer is
 * GA_VALUE_ERROR wherever its elements are used. */
#ifndef GPUARRAY_ARRAY_H
#define GPUARRAY_ARRAY_H

#include <gpuarray/buffer.h>
#include <gpuarray/util.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct _GpuArray {
    gpudata *data;
    size_t *dimensions;
    ssize_t *strides; /**< In bytes. */
    size_t offset;    /**< Of the first element, in bytes. */
    unsigned int nd;
    int flags;
    int typecode;
} GpuArray;

#define GA_C_CONTIGUOUS 0x0001
#define GA_F_CONTIGUOUS 0x0002
#define GA_ALIGNED 0x0100
#define GA_WRITEABLE 0x0400
#define GA_BEHAVED (GA_ALIGNED | GA_WRITEABLE)
#define GA_CARRAY (GA_C_CONTIGUOUS | GA_BEHAVED)
#define GA_FARRAY (GA_F_CONTIGUOUS | GA_BEHAVED)

typedef enum _ga_order {
    GA_ANY_ORDER = -1,
    GA_C_ORDER = 0,
    GA_F_ORDER = 1
} ga_order;

/** Whether the array has all of these flags. */
static inline int GpuArray_CHKFLAGS(const GpuArray *a, int flags)
{
    return !(flags & ~a->flags);
}

#define GpuArray_ISWRITEABLE(a) GpuArray_CHKFLAGS(a, GA_WRITEABLE)
#define GpuArray_ISALIGNED(a) GpuArray_CHKFLAGS(a, GA_ALIGNED)
#define GpuArray_ISFORTRAN(a) GpuArray_CHKFLAGS(a, GA_F_CONTIGUOUS)
#define GpuArray_IS_C_CONTIGUOUS(a) (GA_C_CONTIGUOUS & (a)->flags)
#define GpuArray_IS_F_CONTIGUOUS(a) (GA_F_CONTIGUOUS & (a)->flags)
#define GpuArray_ISONESEGMENT(a) (GpuArray_IS_C_CONTIGUOUS(a) | GpuArray_IS_F_CONTIGUOUS(a))
#define GpuArray_ITEMSIZE(a) gpuarray_get_elsize((a)->typecode)

/** Works out every flag but GA_WRITEABLE, after the caller has changed a field. */
GPUARRAY_PUBLIC void GpuArray_fix_flags(GpuArray *a);

/** These make an array with a buffer of its own. GA_ANY_ORDER is C order. */
GPUARRAY_PUBLIC int GpuArray_empty(GpuArray *a, gpucontext *ctx, int typecode, unsigned int nd,
                                   const size_t *dims, ga_order ord);
GPUARRAY_PUBLIC int GpuArray_zeros(GpuArray *a, gpucontext *ctx, int typecode, unsigned int nd,
                                   const size_t *dims, ga_order ord);
GPUARRAY_PUBLIC int GpuArray_copy(GpuArray *res, const GpuArray *a, ga_order order);

/** Makes an array on a buffer, to which it adds a reference. */
GPUARRAY_PUBLIC int GpuArray_fromdata(GpuArray *a, gpudata *data, size_t offset, int typecode,
                                      unsigned int nd, const size_t *dims, const ssize_t *strides,
                                      int writeable);

/** Makes `v` a second array of the elements of `a`. */
GPUARRAY_PUBLIC int GpuArray_view(GpuArray *v, const GpuArray *a);

/** Releases what the array holds, and fills it with zeros. It may be all zeros already. */
GPUARRAY_PUBLIC void GpuArray_clear(GpuArray *a);

/** gpudata_sync(), gpudata_context() and gpucontext_error() for an array's buffer. */
GPUARRAY_PUBLIC int GpuArray_sync(GpuArray *a);
GPUARRAY_PUBLIC gpucontext *GpuArray_context(const GpuArray *a);
GPUARRAY_PUBLIC const char *GpuArray_error(const GpuArray *a, int err);

/** 1 if their buffers may overlap, or else 0. */
GPUARRAY_PUBLIC int GpuArray_share(const GpuArray *a, const GpuArray *b);

/** A view of `start:stop:step` along each axis. Nothing counts from the end: -1 is the place before
 *  the first element. A step of 0 takes the element at `start`, and drops the axis. */
GPUARRAY_PUBLIC int GpuArray_index(GpuArray *r, const GpuArray *a, const ssize_t *starts,
                                   const ssize_t *stops, const ssize_t *steps);
GPUARRAY_PUBLIC int GpuArray_index_inplace(GpuArray *a, const ssize_t *starts, const ssize_t *stops,
                                           const ssize_t *steps);

/** The elements, read and placed in the order `ord`, under a new shape. If that needs a copy, it is
 *  GA_COPY_ERROR with `nocopy` or in place. */
GPUARRAY_PUBLIC int GpuArray_reshape(GpuArray *res, const GpuArray *a, unsigned int nd,
                                     const size_t *newdims, ga_order ord, int nocopy);
GPUARRAY_PUBLIC int GpuArray_reshape_inplace(GpuArray *a, unsigned int nd, const size_t *newdims,
                                             ga_order ord);

/** A view whose axis `i` is `new_axes[i]`. NULL reverses the axes. */
GPUARRAY_PUBLIC int GpuArray_transpose(GpuArray *res, const GpuArray *a,
                                       const unsigned int *new_axes);
GPUARRAY_PUBLIC int GpuArray_transpose_inplace(GpuArray *a, const unsigned int *new_axes);

/** Makes `n + 1` views, by cutting an axis at the `n` positions in `p`. */
GPUARRAY_PUBLIC int GpuArray_split(GpuArray **rs, const GpuArray *a, size_t n, size_t *p,
                                   unsigned int axis);

/** Makes an array of `restype` from `n` arrays joined along an axis. */
GPUARRAY_PUBLIC int GpuArray_concatenate(GpuArray *r, const GpuArray **as, size_t n,
                                         unsigned int axis, int restype);

/** `a[...] = v`, with NumPy's broadcasting and the casts of gpa_astype(). They may overlap. */
GPUARRAY_PUBLIC int GpuArray_setarray(GpuArray *a, const GpuArray *v);

/** The same for arrays of one shape. */
GPUARRAY_PUBLIC int GpuArray_move(GpuArray *dst, const GpuArray *src);

/** These take arrays without gaps, and treat them as bytes in memory. The first copies between any
 *  two contexts. */
GPUARRAY_PUBLIC int GpuArray_transfer(GpuArray *res, const GpuArray *a);
GPUARRAY_PUBLIC int GpuArray_write(GpuArray *dst, const void *src, size_t src_sz);
GPUARRAY_PUBLIC int GpuArray_read(void *dst, size_t dst_sz, const GpuArray *src);
GPUARRAY_PUBLIC int GpuArray_memset(GpuArray *a, int data);

/** `a[...] = v[i]` for a vector of integers `i`, where a negative one counts from the end. With
 *  `check_error` it waits, and an index out of range is GA_VALUE_ERROR, which nothing else is.
 *  Without, such an index takes the nearest row. */
GPUARRAY_PUBLIC int GpuArray_take1(GpuArray *a, const GpuArray *v, const GpuArray *i,
                                   int check_error);

/** Writes the largest elements over `reduxLen` axes, and their positions, to two existing arrays. A
 *  position counts over those axes in the order listed, with the last the fastest. */
GPUARRAY_PUBLIC int GpuArray_maxandargmax(GpuArray *dstMax, GpuArray *dstArgmax,
                                          const GpuArray *src, unsigned reduxLen,
                                          const unsigned *reduxList);

/** Prints the array's fields. */
GPUARRAY_PUBLIC void GpuArray_fprintf(FILE *fd, const GpuArray *a);

/** Prints the elements of a real array without gaps, one to a line, as they lie in memory. */
GPUARRAY_PUBLIC int GpuArray_fdump(FILE *fd, const GpuArray *a);

#ifdef __cplusplus
}
#endif

#endif
