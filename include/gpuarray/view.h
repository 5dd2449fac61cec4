/* Views: arrays that share their elements with another, and cost no device work. */
#ifndef GPUARRAY_VIEW_H
#define GPUARRAY_VIEW_H

#include <gpuarray/dtype.h>
#include <gpuarray/status.h>

GPA_BEGIN_DECLS

typedef enum gpa_index_kind {
    GPA_INDEX_AT = 0,       /**< The element at `start`; the axis goes. */
    GPA_INDEX_RANGE = 1,    /**< Python's `start:stop:step`. */
    GPA_INDEX_NEWAXIS = 2,  /**< A new axis of length 1. */
    GPA_INDEX_ELLIPSIS = 3, /**< As many whole axes as the other items leave. */
    GPA_INDEX_ARRAY = 4     /**< Integers or a mask, in `array`; see indexing.h. */
} gpa_index_kind;

/** One item between Python's square brackets. */
typedef struct gpa_index {
    gpa_index_kind kind;
    int64_t start, stop, step;
    gpa_array *array;
} gpa_index;

/* clang-format off */
#define GPA_AT(i)                   {GPA_INDEX_AT, (i), 0, 0, NULL}
#define GPA_RANGE(start, stop)      {GPA_INDEX_RANGE, (start), (stop), 1, NULL}
#define GPA_STEP(start, stop, step) {GPA_INDEX_RANGE, (start), (stop), (step), NULL}
#define GPA_WHOLE                   {GPA_INDEX_RANGE, GPA_NONE, GPA_NONE, 1, NULL}
#define GPA_NEWAXIS                 {GPA_INDEX_NEWAXIS, 0, 0, 0, NULL}
#define GPA_ELLIPSIS                {GPA_INDEX_ELLIPSIS, 0, 0, 0, NULL}
#define GPA_PICK(array)             {GPA_INDEX_ARRAY, 0, 0, 0, (array)}
/* clang-format on */

/** Index items as the two arguments `count, items`. */
#define GPA_INDEX(...) GPA_LIST(gpa_index, __VA_ARGS__)

/** NumPy's basic indexing. `x[1:-1, 0]` is `gpa_slice(x, GPA_INDEX(GPA_RANGE(1, -1), GPA_AT(0)))`.
 *  Ranges are clamped to the axis; a GPA_AT() outside it is GPA_ERROR_INDEX. */
GPA_API GPA_MUST_USE gpa_array *gpa_slice(gpa_array *x, int count, const gpa_index *items);

/** The elements of `x`, in C order, under a new shape, in which one length may be -1. It is a view
 *  if the strides allow one and a copy if not; gpa_shares_storage() tells which. */
GPA_API GPA_MUST_USE gpa_array *gpa_reshape(gpa_array *x, int ndim, const int64_t *shape);

/** gpa_reshape() that never copies. If the strides allow no view, it is GPA_ERROR_VALUE. */
GPA_API GPA_MUST_USE gpa_array *gpa_reshape_view(gpa_array *x, int ndim, const int64_t *shape);

/** A view of the bytes of `x` as another dtype: NumPy's `x.view(dtype)`.
 *
 *  If the sizes differ, the last axis changes its length. It must exist, have no gaps and hold
 *  whole new elements, and those must be aligned to their size; or else it is GPA_ERROR_VALUE. A
 *  bool must be the byte 0 or 1. Unless `dtype` is that of `x`, this computes `x`, and as after
 *  gpa_export_memory(), operations on its storage are no longer deferred. */
GPA_API GPA_MUST_USE gpa_array *gpa_view_as(gpa_array *x, gpa_dtype dtype);

/** Any view of the storage of `x`. It starts `offset` elements after the first of `x`, and its
 *  `strides` are in elements; both may be negative. It is read-only if its elements may overlap.
 *  One that reaches outside the storage is GPA_ERROR_INDEX. */
GPA_API GPA_MUST_USE gpa_array *gpa_as_strided(gpa_array *x, int ndim, const int64_t *shape,
                                               const int64_t *strides, int64_t offset);

/** A view whose axis `i` is axis `axes[i]` of `x`. */
GPA_API GPA_MUST_USE gpa_array *gpa_permute_dims(gpa_array *x, int naxes, const int *axes);

/** A view with the axes reversed: NumPy's `x.T`. */
GPA_API GPA_MUST_USE gpa_array *gpa_transpose(gpa_array *x);

/** A view with the last two axes exchanged: NumPy's `x.mT`. */
GPA_API GPA_MUST_USE gpa_array *gpa_matrix_transpose(gpa_array *x);

/** A view with axis `source[i]` at position `destination[i]`, and the others in their old order:
 *  `gpa_moveaxis(x, GPA_AXES(0), GPA_AXES(-1))`. The lists are of one length. */
GPA_API GPA_MUST_USE gpa_array *gpa_moveaxis(gpa_array *x, int nsource, const int *source,
                                             int ndestination, const int *destination);

/** A view with two axes exchanged. */
GPA_API GPA_MUST_USE gpa_array *gpa_swapaxes(gpa_array *x, int axis1, int axis2);

/** A view that runs backwards along the given axes, or along GPA_ALL_AXES. */
GPA_API GPA_MUST_USE gpa_array *gpa_flip(gpa_array *x, int naxes, const int *axes);

/** A view of the elements at `i` along `axis1` and `i + offset` along `axis2`. Those two axes go,
 *  and `i` runs along a new last one. Unlike NumPy's, it is writable if `x` is. */
GPA_API GPA_MUST_USE gpa_array *gpa_diagonal(gpa_array *x, int64_t offset, int axis1, int axis2);

/** A view with a new axis of length 1 at position `axis` of the result. */
GPA_API GPA_MUST_USE gpa_array *gpa_expand_dims(gpa_array *x, int axis);

/** gpa_expand_dims() for several positions of the result at once. */
GPA_API GPA_MUST_USE gpa_array *gpa_expand_axes(gpa_array *x, int naxes, const int *axes);

/** A view without the given axes, each of length 1. GPA_ALL_AXES drops all such axes. */
GPA_API GPA_MUST_USE gpa_array *gpa_squeeze(gpa_array *x, int naxes, const int *axes);

/** A read-only view that repeats `x` to fill `shape`. */
GPA_API GPA_MUST_USE gpa_array *gpa_broadcast_to(gpa_array *x, int ndim, const int64_t *shape);

/** The shape to which `count` shapes broadcast; shape `i` has `ndims[i]` lengths. `shape` needs
 *  room for the longest. Shapes that do not broadcast are GPA_ERROR_SHAPE. */
GPA_API gpa_status gpa_broadcast_shapes(int count, const int *ndims, const int64_t *const *shapes,
                                        int *ndim, int64_t *shape);

/* Each function below fills `results` with new references, for the caller to release. If it fails,
 * it leaves `results` as it was. */

/** `count` views of the shape to which the arrays broadcast. Those that did not have that shape
 *  already are read-only. */
GPA_API gpa_status gpa_broadcast_arrays(int count, gpa_array *const *arrays, gpa_array **results);

/** The views at each position along `axis`, without that axis. `count` must be its length. */
GPA_API gpa_status gpa_unstack(gpa_array *x, int axis, int64_t count, gpa_array **results);

/** `sections` views of equal length along `axis`. GPA_ERROR_SHAPE if that leaves a remainder. */
GPA_API gpa_status gpa_split(gpa_array *x, int64_t sections, int axis, gpa_array **results);

/** gpa_split(), except that a remainder makes the first views one longer. */
GPA_API gpa_status gpa_array_split(gpa_array *x, int64_t sections, int axis, gpa_array **results);

/** The `count + 1` views `:indices[0]`, `indices[0]:indices[1]`, ... `indices[count - 1]:` along
 *  `axis`, with the bounds that Python's slices have. */
GPA_API gpa_status gpa_split_at(gpa_array *x, int count, const int64_t *indices, int axis,
                                gpa_array **results);

GPA_END_DECLS

#endif
