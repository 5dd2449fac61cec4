/* Products of matrices in buffers. Every BLAS function of the 0.7 API on buffers is one. */
#ifndef GPI_LEGACY_PRODUCTS_H
#define GPI_LEGACY_PRODUCTS_H

#include "buffer.h"

#include <gpuarray/buffer_blas.h>

/* One operand of each product in a list. Sizes count elements. */
typedef struct gpi_ga_matrices {
    gpudata *const *buffers;
    const size_t *offsets;
    ssize_t row_stride, column_stride;
    size_t leading; /* The caller's, for a matrix; SIZE_MAX for a vector. */
    size_t stored;  /* The least that may be. */
    size_t skipped; /* A vector that runs backwards starts this far past its offset. */
    ssize_t batch_stride;
} gpi_ga_matrices;

/* c = alpha * a @ b + beta * c, with a of (m, k) and b of (k, n). Each of the `listed` entries is a
 * stack of `batch` matrices. */
typedef struct gpi_ga_products {
    size_t m, n, k;
    double alpha, beta;
    gpi_ga_matrices a, b, c;
    size_t listed, batch;
} gpi_ga_products;

int gpi_ga_multiply(const char *operation, gpa_dtype dtype, gpi_ga_products products, int flags);

#endif
