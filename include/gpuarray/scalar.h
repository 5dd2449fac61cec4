/* Weak scalars: numbers that behave as Python's do in NumPy 2.
 *
 * A weak scalar is a 0-d gpa_array that belongs to no context. Beside an array it takes the array's
 * dtype unless it is of a higher kind, so a float32 array times gpa_float(0.5) is float32. An
 * integer that does not fit is GPA_ERROR_OVERFLOW. An elementwise function of weak scalars alone
 * gives a weak scalar. They can be operands, assigned from, read and printed; gpa_full() makes an
 * array of one. */
#ifndef GPUARRAY_SCALAR_H
#define GPUARRAY_SCALAR_H

#include <gpuarray/base.h>

GPA_BEGIN_DECLS

/** A new weak scalar. These fail only if the host is out of memory. */
GPA_API GPA_MUST_USE gpa_array *gpa_bool(bool value);
GPA_API GPA_MUST_USE gpa_array *gpa_int(int64_t value);
GPA_API GPA_MUST_USE gpa_array *gpa_uint(uint64_t value);
GPA_API GPA_MUST_USE gpa_array *gpa_float(double value);
GPA_API GPA_MUST_USE gpa_array *gpa_complex(double real, double imag);

/** Whether `x` is a weak scalar. */
GPA_API bool gpa_is_weak(const gpa_array *x);

GPA_END_DECLS

#endif
