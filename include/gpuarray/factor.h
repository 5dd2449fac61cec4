/* Factorizations of a matrix, or of each in a stack: the last two axes.
 *
 * These and the functions of solve.h work through cuSOLVER or LAPACK. Where a device has no such
 * routine, as on OpenCL, the matrices go through the host, with one warning in the log; if LAPACK's
 * module is missing too, they fail with GPA_ERROR_UNSUPPORTED. Most wait for the device.
 *
 * Bools and integers become float64, and 16-bit floats are GPA_ERROR_DTYPE. Results are new arrays
 * in C order. Where they come back through pointers, each is a new reference that is set only on
 * success, and a NULL pointer declines one. GPA_ERROR_LINALG names the first matrix at fault. */
#ifndef GPUARRAY_FACTOR_H
#define GPUARRAY_FACTOR_H

#include <gpuarray/status.h>

GPA_BEGIN_DECLS

/** Bits of `flags`. A function refuses those that it does not name. */
enum {
    GPA_UPPER = 1 << 8,        /**< Read a Hermitian matrix's upper triangle, not its lower. */
    GPA_FULL_MATRICES = 1 << 9 /**< Make the unitary factors square. */
};

/** The lower triangular `l` for which `l @ conj(l.mT)` is `x`; with GPA_UPPER, its adjoint. A
 *  matrix that is not positive definite, or not finite, is GPA_ERROR_LINALG. */
GPA_API GPA_MUST_USE gpa_array *gpa_cholesky(gpa_array *x, unsigned flags);

/** `x = q @ r`, where `q` has orthonormal columns and `r` is upper triangular. For `x` of (m, n),
 *  they are (m, k) and (k, n), where k is min(m, n), or m with GPA_FULL_MATRICES. */
GPA_API gpa_status gpa_qr(gpa_array *x, unsigned flags, gpa_array **q, gpa_array **r);

/** A Hermitian matrix's real eigenvalues, ascending, and its orthonormal eigenvectors, as columns.
 *  `flags` is 0 or GPA_UPPER. A matrix that is not finite is GPA_ERROR_LINALG, here and below. */
GPA_API gpa_status gpa_eigh(gpa_array *x, unsigned flags, gpa_array **values, gpa_array **vectors);
GPA_API GPA_MUST_USE gpa_array *gpa_eigvalsh(gpa_array *x, unsigned flags);

/** A square matrix's eigenvalues, in no fixed order, and its right eigenvectors, as columns of norm
 *  1. Both are complex, whatever their values. */
GPA_API gpa_status gpa_eig(gpa_array *x, gpa_array **values, gpa_array **vectors);
GPA_API GPA_MUST_USE gpa_array *gpa_eigvals(gpa_array *x);

/** `x = (u * s) @ vh`, where `s` is real and descends. For `x` of (m, n) and k = min(m, n), they
 *  are (m, k), (k) and (k, n). GPA_FULL_MATRICES extends `u` to (m, m) and `vh` to (n, n). */
GPA_API gpa_status gpa_svd(gpa_array *x, unsigned flags, gpa_array **u, gpa_array **s,
                           gpa_array **vh);
GPA_API GPA_MUST_USE gpa_array *gpa_svdvals(gpa_array *x);

GPA_END_DECLS

#endif
