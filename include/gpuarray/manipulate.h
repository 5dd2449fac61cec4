/* Joining, repeating, rolling and padding. Each gives a new array in C order, and leaves its
 * operands alone. The functions that give views, such as split and flip, are in view.h. */
#ifndef GPUARRAY_MANIPULATE_H
#define GPUARRAY_MANIPULATE_H

#include <gpuarray/base.h>

GPA_BEGIN_DECLS

/** The arrays end to end along `axis`, which may be GPA_FLAT, in their promoted dtype:
 *  `gpa_concat(GPA_ARRAYS(a, b), 0)`. Other lengths that differ are GPA_ERROR_SHAPE. */
GPA_API GPA_MUST_USE gpa_array *gpa_concat(int count, gpa_array *const *arrays, int axis);

/** Arrays of one shape along a new axis, at position `axis` of the result. */
GPA_API GPA_MUST_USE gpa_array *gpa_stack(int count, gpa_array *const *arrays, int axis);

/** The whole of `x`, `repetitions[i]` times along axis `i`. Whichever of the shape and the list is
 *  shorter gains leading ones. A negative count is GPA_ERROR_VALUE. */
GPA_API GPA_MUST_USE gpa_array *gpa_tile(gpa_array *x, int count, const int64_t *repetitions);

/** Each element `repeats` times in a row along `axis`, which may be GPA_FLAT. */
GPA_API GPA_MUST_USE gpa_array *gpa_repeat(gpa_array *x, int64_t repeats, int axis);

/** `x` moved `shifts[i]` places up axis `axes[i]`; what leaves at one end enters at the other:
 *  `gpa_roll(x, GPA_INTS(1, -1), GPA_AXES(0, 1))`. A list of one item goes with every item of the
 *  other, and shifts along one axis add up. GPA_ALL_AXES rolls the elements in C order. */
GPA_API GPA_MUST_USE gpa_array *gpa_roll(gpa_array *x, int nshifts, const int64_t *shifts,
                                         int naxes, const int *axes);

/** What two places on each side of 1 2 3 are filled with. */
typedef enum gpa_pad_mode {
    GPA_PAD_CONSTANT = 0,  /**< 0 0 | 1 2 3 | 0 0 */
    GPA_PAD_EDGE = 1,      /**< 1 1 | 1 2 3 | 3 3 */
    GPA_PAD_REFLECT = 2,   /**< 3 2 | 1 2 3 | 2 1 */
    GPA_PAD_SYMMETRIC = 3, /**< 2 1 | 1 2 3 | 3 2 */
    GPA_PAD_WRAP = 4       /**< 2 3 | 1 2 3 | 1 2 */
} gpa_pad_mode;

/** `x` with a border. `widths` is one width for every side, a width before and one after for every
 *  axis, or such a pair for each axis in turn: `gpa_pad(x, GPA_INTS(1), GPA_PAD_EDGE)`. A width may
 *  exceed its axis. A negative one is GPA_ERROR_VALUE, and so is a border on an empty axis in any
 *  mode but GPA_PAD_CONSTANT. */
GPA_API GPA_MUST_USE gpa_array *gpa_pad(gpa_array *x, int count, const int64_t *widths,
                                        gpa_pad_mode mode);

/** gpa_pad() with `values`, cast to the dtype of `x`: a weak scalar, or an array that broadcasts to
 *  (ndim, 2), a value for each side of each axis. Corners take the later axis's value. */
GPA_API GPA_MUST_USE gpa_array *gpa_pad_constant(gpa_array *x, int count, const int64_t *widths,
                                                 gpa_array *values);

GPA_END_DECLS

#endif
