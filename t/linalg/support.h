/* Inputs, a reference in plain loops, and comparisons. Every array here is kept. */
#ifndef T_LINALG_SUPPORT_H
#define T_LINALG_SUPPORT_H

#include "t/harness.h"

#include <complex.h>
#include <math.h>

/* The dtype after this one that solvers take and the device has, or GPA_NO_DTYPE. */
gpa_dtype next_float(gpa_context *context, gpa_dtype dtype);

/* Whether products in this dtype are to be tried. On OpenCL each costs seconds to compile. */
bool is_sampled(gpa_context *context, gpa_dtype dtype);

/* Whether this module is usable. */
bool has_module(const char *name);

/* Whether some module solves for the device. If none does, the test is skipped. */
bool has_solver(gpa_context *context);

/* The dtype of the real part, and the complex dtype of the same precision. */
gpa_dtype real_of(gpa_dtype dtype);
gpa_dtype complex_of(gpa_dtype dtype);

/* The error to allow a stable algorithm on matrices of order `n`, relative to their magnitude. */
double rounding(gpa_dtype dtype, int64_t n);

/* Fresh pseudo-random elements: floats with parts in (-1, 1), or integers from 0 to 3. */
gpa_array *sample(gpa_context *context, gpa_dtype dtype, int ndim, const int64_t *shape);

/* A stack of well-conditioned matrices whose elimination exchanges rows, and one of Hermitian
 * positive definite ones. */
gpa_array *regular(gpa_context *context, gpa_dtype dtype, int64_t batch, int64_t n);
gpa_array *definite(gpa_context *context, gpa_dtype dtype, int64_t batch, int64_t n);

/* A stack of identity matrices, on the host. */
gpa_array *identities(int64_t batch, int64_t n);

/* These values under a shape. */
#define ARRAY(context, dtype, shape, ...)                                                          \
    keep(gpa_reshape(VECTOR(context, dtype, __VA_ARGS__), shape))

/* The same elements in a view with gaps, that runs backwards along every axis. */
gpa_array *scattered(gpa_array *x);

/* A complex128 copy in C order on the host, its elements, and the way back. */
gpa_array *on_host(gpa_array *x);
double complex *elements(gpa_array *host);
gpa_array *on_device(gpa_array *x, gpa_context *context, gpa_dtype dtype);

/* einsum by its definition, on the host, for lower-case letters and an explicit output. A `*` after
 * an operand's letters conjugates it. NULL if an operand is, or does not fit. */
gpa_array *naive(const char *subscripts, int count, gpa_array *const *operands);

/* What the next comparisons are about, for their messages. */
void describe(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The shapes are equal, and the elements within `tolerance` times the largest expected magnitude.
 */
#define CHECK_NEAR(actual, expected, tolerance)                                                    \
    check_near(__FILE__, __LINE__, #actual, (actual), (expected), tolerance)
bool check_near(const char *file, int line, const char *what, gpa_array *actual,
                gpa_array *expected, double tolerance);

/* It is in this context and dtype, in C order, and writable. */
#define CHECK_RESULT(x, context, dtype) check_result(__FILE__, __LINE__, #x, (x), context, dtype)
bool check_result(const char *file, int line, const char *what, gpa_array *x, gpa_context *context,
                  gpa_dtype dtype);

#endif
