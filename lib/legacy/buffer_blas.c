/* BLAS's arguments, as products of matrices. */
#include "config.h"

#include "products.h"

/* op(x), which has this many rows and columns. */
static gpi_ga_matrices matrix(cb_order order, cb_transpose transpose, size_t rows, size_t columns,
                              gpudata *const *buffers, const size_t *offsets, size_t leading)
{
    bool by_rows = (order == cb_row) == (transpose == cb_no_trans);

    return (gpi_ga_matrices){buffers,
                             offsets,
                             .row_stride = by_rows ? (ssize_t)leading : 1,
                             .column_stride = by_rows ? 1 : (ssize_t)leading,
                             .leading = leading,
                             .stored = by_rows ? columns : rows};
}

/* A vector, which serves as one row or as one column. */
static gpi_ga_matrices vector(size_t length, gpudata *const *buffers, const size_t *offsets,
                              ssize_t step)
{
    return (gpi_ga_matrices){buffers,
                             offsets,
                             step,
                             step,
                             .leading = SIZE_MAX,
                             .skipped = step < 0 && length > 0 ? (length - 1) * -(size_t)step : 0};
}

static gpi_ga_matrices stacked(gpi_ga_matrices x, ssize_t stride)
{
    x.batch_stride = stride;
    return x;
}

/* These use the names that all the functions below give their parameters. */
#define RUN(dtype, flags, ...)                                                                     \
    gpi_ga_multiply(__func__, dtype, (gpi_ga_products){__VA_ARGS__}, flags)
#define GEMM_A(buffers, offsets) matrix(order, transA, M, K, buffers, offsets, lda)
#define GEMM_B(buffers, offsets) matrix(order, transB, K, N, buffers, offsets, ldb)
#define GEMM_C(buffers, offsets) matrix(order, cb_no_trans, M, N, buffers, offsets, ldc)
#define GEMV_A(buffers, offsets) matrix(order, transA, m, k, buffers, offsets, lda)
#define GER_A(buffers, offsets) matrix(order, cb_no_trans, M, N, buffers, offsets, lda)

#define DEFINE_SINGLE(letter, real, dtype)                                                         \
    int gpublas_##letter##dot(size_t N, gpudata *X, size_t offX, size_t incX, gpudata *Y,          \
                              size_t offY, size_t incY, gpudata *Z, size_t offZ)                   \
    {                                                                                              \
        return RUN(dtype, 0, 1, 1, N, 1, 0, vector(N, &X, &offX, (ssize_t)incX),                   \
                   vector(N, &Y, &offY, (ssize_t)incY), vector(1, &Z, &offZ, 1), 1, 1);            \
    }                                                                                              \
    int gpublas_##letter##gemv(cb_order order, cb_transpose transA, size_t M, size_t N,            \
                               real alpha, gpudata *A, size_t offA, size_t lda, gpudata *X,        \
                               size_t offX, int incX, real beta, gpudata *Y, size_t offY,          \
                               int incY)                                                           \
    {                                                                                              \
        size_t m = transA == cb_no_trans ? M : N, k = transA == cb_no_trans ? N : M;               \
        return RUN(dtype, 0, m, 1, k, alpha, beta, GEMV_A(&A, &offA), vector(k, &X, &offX, incX),  \
                   vector(m, &Y, &offY, incY), 1, 1);                                              \
    }                                                                                              \
    int gpublas_##letter##gemm(cb_order order, cb_transpose transA, cb_transpose transB, size_t M, \
                               size_t N, size_t K, real alpha, gpudata *A, size_t offA,            \
                               size_t lda, gpudata *B, size_t offB, size_t ldb, real beta,         \
                               gpudata *C, size_t offC, size_t ldc)                                \
    {                                                                                              \
        return RUN(dtype, 0, M, N, K, alpha, beta, GEMM_A(&A, &offA), GEMM_B(&B, &offB),           \
                   GEMM_C(&C, &offC), 1, 1);                                                       \
    }                                                                                              \
    int gpublas_##letter##ger(cb_order order, size_t M, size_t N, real alpha, gpudata *X,          \
                              size_t offX, int incX, gpudata *Y, size_t offY, int incY,            \
                              gpudata *A, size_t offA, size_t lda)                                 \
    {                                                                                              \
        return RUN(dtype, 0, M, N, 1, alpha, 1, vector(M, &X, &offX, incX),                        \
                   vector(N, &Y, &offY, incY), GER_A(&A, &offA), 1, 1);                            \
    }

#define DEFINE_BATCHED(letter, real, dtype)                                                        \
    int gpublas_##letter##gemm3D(                                                                  \
        cb_order order, cb_transpose transA, cb_transpose transB, size_t M, size_t N, size_t K,    \
        real alpha, gpudata *A, size_t offA, size_t lda, ssize_t strideA, gpudata *B, size_t offB, \
        size_t ldb, ssize_t strideB, real beta, gpudata *C, size_t offC, size_t ldc,               \
        ssize_t strideC, size_t batchCount, int flags)                                             \
    {                                                                                              \
        return RUN(dtype, flags, M, N, K, alpha, beta, stacked(GEMM_A(&A, &offA), strideA),        \
                   stacked(GEMM_B(&B, &offB), strideB), stacked(GEMM_C(&C, &offC), strideC), 1,    \
                   batchCount);                                                                    \
    }                                                                                              \
    int gpublas_##letter##gemmBatch(                                                               \
        cb_order order, cb_transpose transA, cb_transpose transB, size_t M, size_t N, size_t K,    \
        real alpha, gpudata **A, size_t *offA, size_t lda, gpudata **B, size_t *offB, size_t ldb,  \
        real beta, gpudata **C, size_t *offC, size_t ldc, size_t batchCount, int flags)            \
    {                                                                                              \
        return RUN(dtype, flags, M, N, K, alpha, beta, GEMM_A(A, offA), GEMM_B(B, offB),           \
                   GEMM_C(C, offC), batchCount, 1);                                                \
    }                                                                                              \
    int gpublas_##letter##gemvBatch(                                                               \
        cb_order order, cb_transpose transA, size_t M, size_t N, real alpha, gpudata **A,          \
        size_t *offA, size_t lda, gpudata **x, size_t *offX, size_t incX, real beta, gpudata **y,  \
        size_t *offY, size_t incY, size_t batchCount, int flags)                                   \
    {                                                                                              \
        size_t m = transA == cb_no_trans ? M : N, k = transA == cb_no_trans ? N : M;               \
        return RUN(dtype, flags, m, 1, k, alpha, beta, GEMV_A(A, offA),                            \
                   vector(k, x, offX, (ssize_t)incX), vector(m, y, offY, (ssize_t)incY),           \
                   batchCount, 1);                                                                 \
    }                                                                                              \
    int gpublas_##letter##gerBatch(cb_order order, size_t M, size_t N, real alpha, gpudata **x,    \
                                   size_t *offX, size_t incX, gpudata **y, size_t *offY,           \
                                   size_t incY, gpudata **A, size_t *offA, size_t lda,             \
                                   size_t batchCount, int flags)                                   \
    {                                                                                              \
        return RUN(dtype, flags, M, N, 1, alpha, 1, vector(M, x, offX, (ssize_t)incX),             \
                   vector(N, y, offY, (ssize_t)incY), GER_A(A, offA), batchCount, 1);              \
    }

DEFINE_SINGLE(h, float, GPA_FLOAT16)
DEFINE_SINGLE(s, float, GPA_FLOAT32)
DEFINE_SINGLE(d, double, GPA_FLOAT64)
DEFINE_BATCHED(h, float, GPA_FLOAT16)
DEFINE_BATCHED(s, float, GPA_FLOAT32)
DEFINE_BATCHED(d, double, GPA_FLOAT64)
