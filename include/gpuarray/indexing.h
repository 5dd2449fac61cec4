/* Indexing by arrays of integers and by masks, under NumPy's rules.
 *
 * A negative index counts from the end, and each is checked on the device. Reading is deferred and
 * fuses with whatever uses it, so an index out of range shows later: reading the result, or
 * anything computed from it, fails with GPA_ERROR_INDEX, and so does the next gpa_synchronize() if
 * nothing has. Writing waits for the check, and on a bad index fails having written nothing.
 *
 * A mask decides the result's shape, so using one waits for it. */
#ifndef GPUARRAY_INDEXING_H
#define GPUARRAY_INDEXING_H

#include <gpuarray/elementwise.h>
#include <gpuarray/view.h>

GPA_BEGIN_DECLS

/** `x[items]`. `x[rows, 2:]` is
 *  `gpa_getitem(x, GPA_INDEX(GPA_PICK(rows), GPA_RANGE(2, GPA_NONE)))`. With a GPA_PICK() among the
 *  items the result is a new array; without, it is gpa_slice()'s view. */
GPA_API GPA_MUST_USE gpa_array *gpa_getitem(gpa_array *x, int count, const gpa_index *items);

/** `x[items] = value`. The value broadcasts and casts as for gpa_assign(). Where an element is
 *  picked more than once, the last value stays. */
GPA_API gpa_status gpa_setitem(gpa_array *x, int count, const gpa_index *items, gpa_array *value);

/** Scatter-add, NumPy's `add.at(x, items, value)`: an element that is picked many times gets every
 *  one of its values added. A float result has the same bits each time on one device. */
GPA_API gpa_status gpa_add_at(gpa_array *x, int count, const gpa_index *items, gpa_array *value);

/** gpa_add_at() with subtract, multiply, maximum, minimum, or the bitwise or logical and, or and
 *  xor in place of add. Any other operation is GPA_ERROR_VALUE. */
GPA_API gpa_status gpa_op_apply_at(const gpa_op *op, gpa_array *x, int count,
                                   const gpa_index *items, gpa_array *value);

/** The slices of `x` at integer `indices` along `axis`, whose place the indices' axes take.
 *  `axis` may be GPA_FLAT. */
GPA_API GPA_MUST_USE gpa_array *gpa_take(gpa_array *x, gpa_array *indices, int axis);

/** For each line of `x` along `axis`, its elements at the same line of `indices`. Both have the
 *  same number of axes, and the others broadcast. */
GPA_API GPA_MUST_USE gpa_array *gpa_take_along_axis(gpa_array *x, gpa_array *indices, int axis);

/** Writes `value` to the elements that gpa_take_along_axis() would read. */
GPA_API gpa_status gpa_put_along_axis(gpa_array *x, gpa_array *indices, gpa_array *value, int axis);

/** Each slice of `x` along `axis`, which may be GPA_FLAT, as many times as its element of `counts`
 *  says. That is a vector of integers, none negative, that broadcasts to the axis. This waits for
 *  their total. */
GPA_API GPA_MUST_USE gpa_array *gpa_repeat_each(gpa_array *x, gpa_array *counts, int axis);

GPA_END_DECLS

#endif
