/* Linear systems, inverses, determinants and ranks. The rules at the top of factor.h hold here. */
#ifndef GPUARRAY_SOLVE_H
#define GPUARRAY_SOLVE_H

#include <gpuarray/factor.h>

GPA_BEGIN_DECLS

/** The `x` for which `a @ x` is `b`. `a` is (..., n, n), and `b` is either one vector or
 *  (..., n, k); stacks broadcast. A matrix with a pivot of exactly 0 is GPA_ERROR_LINALG. NaNs and
 *  infinities pass into the result. */
GPA_API GPA_MUST_USE gpa_array *gpa_solve(gpa_array *a, gpa_array *b);

/** gpa_solve() with the identity for `b`. */
GPA_API GPA_MUST_USE gpa_array *gpa_inv(gpa_array *x);

/** The determinant of each square matrix. It is 0 for a singular one. */
GPA_API GPA_MUST_USE gpa_array *gpa_det(gpa_array *x);

/** The determinant as `sign * exp(logabsdet)`, which does not overflow. `sign` has magnitude 1, or
 *  is 0 where `logabsdet` is -inf. */
GPA_API gpa_status gpa_slogdet(gpa_array *x, gpa_array **sign, gpa_array **logabsdet);

/** Bits of `flags` for the functions below, which take singular values up to a limit for 0, and
 *  fail as gpa_svd() does.
 *
 *  With one of the first two, `tolerance` is a real weak scalar, or an array that broadcasts
 *  against the stack's shape. With neither it is NULL, and the limit is `max(m, n)` times the
 *  dtype's epsilon times the largest singular value. */
enum {
    GPA_RTOL = 1 << 10,     /**< The limit is `tolerance` times the largest singular value. */
    GPA_ATOL = 1 << 11,     /**< The limit is `tolerance`. */
    GPA_HERMITIAN = 1 << 12 /**< The matrix is Hermitian: use gpa_eigh() on its lower triangle. */
};

/** The Moore-Penrose pseudo-inverse: `gpa_pinv(x, NULL, 0)`. */
GPA_API GPA_MUST_USE gpa_array *gpa_pinv(gpa_array *x, gpa_array *tolerance, unsigned flags);

/** The int64 count of singular values above the limit. A vector counts as a matrix of one row. */
GPA_API GPA_MUST_USE gpa_array *gpa_matrix_rank(gpa_array *x, gpa_array *tolerance, unsigned flags);

/** The shortest `x` that minimizes the norm of `b - a @ x`. `a` is (..., m, n), and `b` is either
 *  one vector or (..., m, k); stacks broadcast. GPA_HERMITIAN is refused.
 *
 *  `residuals`, of (..., k), or (..., 1) for a vector, is the square of that norm for each column,
 *  whatever the rank. `rank` and `singular_values` are those of `a`. */
GPA_API gpa_status gpa_lstsq(gpa_array *a, gpa_array *b, gpa_array *tolerance, unsigned flags,
                             gpa_array **x, gpa_array **residuals, gpa_array **rank,
                             gpa_array **singular_values);

GPA_END_DECLS

#endif
