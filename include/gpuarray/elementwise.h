/* Elementwise functions: those of the Python array API standard, with NumPy 2's dtypes and values.
 *
 * Operands broadcast, share one context, and may be weak scalars. Integers wrap. A dtype for which
 * NumPy has no loop is GPA_ERROR_DTYPE. No value raises an error or a signal. */
#ifndef GPUARRAY_ELEMENTWISE_H
#define GPUARRAY_ELEMENTWISE_H

#include <gpuarray/status.h>

GPA_BEGIN_DECLS

/** Arithmetic. `divide` gives floats for integers. */
GPA_API GPA_MUST_USE gpa_array *gpa_add(gpa_array *a, gpa_array *b);
GPA_API GPA_MUST_USE gpa_array *gpa_subtract(gpa_array *a, gpa_array *b);
GPA_API GPA_MUST_USE gpa_array *gpa_multiply(gpa_array *a, gpa_array *b);
GPA_API GPA_MUST_USE gpa_array *gpa_divide(gpa_array *a, gpa_array *b);
GPA_API GPA_MUST_USE gpa_array *gpa_negative(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_positive(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_abs(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_sign(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_square(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_reciprocal(gpa_array *x);

/** Python's `//` and `%`. Both give 0 for an integer divided by 0. */
GPA_API GPA_MUST_USE gpa_array *gpa_floor_divide(gpa_array *a, gpa_array *b);
GPA_API GPA_MUST_USE gpa_array *gpa_remainder(gpa_array *a, gpa_array *b);

/** C's remainder, which has the sign of `a`; 0 for an integer divided by 0. */
GPA_API GPA_MUST_USE gpa_array *gpa_fmod(gpa_array *a, gpa_array *b);

/** The greatest common divisor of the magnitudes of two integers. */
GPA_API GPA_MUST_USE gpa_array *gpa_gcd(gpa_array *a, gpa_array *b);

/** `a ** b`. An integer to the power of a negative weak scalar is GPA_ERROR_VALUE; where the
 *  exponent is an array, such elements are the quotient `1 / a ** -b` truncated, or 0 for 0. */
GPA_API GPA_MUST_USE gpa_array *gpa_pow(gpa_array *a, gpa_array *b);

/** Roots, exponentials and logarithms. Integers give the smallest float that holds them. */
GPA_API GPA_MUST_USE gpa_array *gpa_sqrt(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_cbrt(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_exp(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_exp2(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_expm1(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_log(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_log1p(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_log2(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_log10(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_erf(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_logaddexp(gpa_array *a, gpa_array *b);
GPA_API GPA_MUST_USE gpa_array *gpa_hypot(gpa_array *a, gpa_array *b);

/** Trigonometric and hyperbolic functions. */
GPA_API GPA_MUST_USE gpa_array *gpa_sin(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_cos(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_tan(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_asin(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_acos(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_atan(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_sinh(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_cosh(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_tanh(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_asinh(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_acosh(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_atanh(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_atan2(gpa_array *a, gpa_array *b);

/** Rounding to whole numbers, in the operand's dtype. `round` takes halves to the even side. */
GPA_API GPA_MUST_USE gpa_array *gpa_ceil(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_floor(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_trunc(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_round(gpa_array *x);

/** The parts of a floating-point number. */
GPA_API GPA_MUST_USE gpa_array *gpa_isfinite(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_isinf(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_isnan(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_signbit(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_copysign(gpa_array *a, gpa_array *b);
GPA_API GPA_MUST_USE gpa_array *gpa_nextafter(gpa_array *a, gpa_array *b);

/** The binary exponent of `x`, as a float; and `a` times 2 to the power of `b`, truncated. */
GPA_API GPA_MUST_USE gpa_array *gpa_logb(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_scalb(gpa_array *a, gpa_array *b);

/** The parts of a complex number. They are copies, not views. */
GPA_API GPA_MUST_USE gpa_array *gpa_real(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_imag(gpa_array *x);
GPA_API GPA_MUST_USE gpa_array *gpa_conj(gpa_array *x);

/** Comparisons. Integers compare exactly whatever their dtypes; complex numbers by real part
 *  first. */
GPA_API GPA_MUST_USE gpa_array *gpa_equal(gpa_array *a, gpa_array *b);
GPA_API GPA_MUST_USE gpa_array *gpa_not_equal(gpa_array *a, gpa_array *b);
GPA_API GPA_MUST_USE gpa_array *gpa_less(gpa_array *a, gpa_array *b);
GPA_API GPA_MUST_USE gpa_array *gpa_less_equal(gpa_array *a, gpa_array *b);
GPA_API GPA_MUST_USE gpa_array *gpa_greater(gpa_array *a, gpa_array *b);
GPA_API GPA_MUST_USE gpa_array *gpa_greater_equal(gpa_array *a, gpa_array *b);

/** Logic on the truth of each element. */
GPA_API GPA_MUST_USE gpa_array *gpa_logical_and(gpa_array *a, gpa_array *b);
GPA_API GPA_MUST_USE gpa_array *gpa_logical_or(gpa_array *a, gpa_array *b);
GPA_API GPA_MUST_USE gpa_array *gpa_logical_xor(gpa_array *a, gpa_array *b);
GPA_API GPA_MUST_USE gpa_array *gpa_logical_not(gpa_array *x);

/** Bits. A shift by a negative count, or by the width or more, shifts every bit out. */
GPA_API GPA_MUST_USE gpa_array *gpa_bitwise_and(gpa_array *a, gpa_array *b);
GPA_API GPA_MUST_USE gpa_array *gpa_bitwise_or(gpa_array *a, gpa_array *b);
GPA_API GPA_MUST_USE gpa_array *gpa_bitwise_xor(gpa_array *a, gpa_array *b);
GPA_API GPA_MUST_USE gpa_array *gpa_bitwise_left_shift(gpa_array *a, gpa_array *b);
GPA_API GPA_MUST_USE gpa_array *gpa_bitwise_right_shift(gpa_array *a, gpa_array *b);
GPA_API GPA_MUST_USE gpa_array *gpa_bitwise_invert(gpa_array *x);

/** The larger or smaller operand; NaN if either is. */
GPA_API GPA_MUST_USE gpa_array *gpa_maximum(gpa_array *a, gpa_array *b);
GPA_API GPA_MUST_USE gpa_array *gpa_minimum(gpa_array *a, gpa_array *b);

/** `minimum(maximum(x, low), high)`. Both bounds are required. A weak integer bound beyond the
 *  range of an integer `x` clips nothing. */
GPA_API GPA_MUST_USE gpa_array *gpa_clip(gpa_array *x, gpa_array *low, gpa_array *high);

/** `a` where `condition` is non-zero, and `b` elsewhere. */
GPA_API GPA_MUST_USE gpa_array *gpa_where(gpa_array *condition, gpa_array *a, gpa_array *b);

/** One of the functions above as a value, for bindings and interpreters. It is constant, and is not
 *  a handle to release. */
typedef struct gpa_op gpa_op;

/** The function with this name, such as "add"; NULL, with no error recorded, if there is none. */
GPA_API const gpa_op *gpa_op_find(const char *name);

/** The function at `index`, or NULL past the last. The order may change between versions. */
GPA_API const gpa_op *gpa_op_at(int index);

/** The function's name, which is constant; NULL for NULL. */
GPA_API const char *gpa_op_name(const gpa_op *op);

/** How many operands the function takes; -1 for NULL. */
GPA_API int gpa_op_arity(const gpa_op *op);

/** Calls the function: `gpa_op_apply(op, GPA_ARRAYS(a, b))`. */
GPA_API GPA_MUST_USE gpa_array *gpa_op_apply(const gpa_op *op, int count,
                                             gpa_array *const *operands);

/** Calls the function with NumPy's `out=target`, under the rules of assign.h. */
GPA_API gpa_status gpa_op_apply_into(const gpa_op *op, int count, gpa_array *const *operands,
                                     gpa_array *target);

GPA_END_DECLS

#endif
