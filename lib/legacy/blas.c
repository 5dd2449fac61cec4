/* BLAS on GpuArrays. */
#include "config.h"

#include "array.h"

#include <gpuarray/blas.h>

typedef struct operand {
    const GpuArray *array;
    unsigned nd;
    cb_transpose transpose;
    int new_axis; /* For a vector of an outer product, the axis that it gains, plus 1. */
} operand;

static int check_operand(const char *operation, const GpuArray *first, operand x)
{
    if (gpi_ga_check_array(operation, x.array))
        return GA_VALUE_ERROR;
    gpucontext *ctx = first->data->ctx;
    if (first->typecode != GA_HALF && first->typecode != GA_FLOAT && first->typecode != GA_DOUBLE)
        return gpi_ga_fail(ctx, GA_INVALID_ERROR,
                           "%s: needs halves, floats or doubles, not type code %d", operation,
                           first->typecode);
    if (x.array->typecode != first->typecode)
        return gpi_ga_fail(ctx, GA_VALUE_ERROR, "%s: the type codes %d and %d differ", operation,
                           first->typecode, x.array->typecode);
    if (x.array->nd != x.nd)
        return gpi_ga_fail(ctx, GA_VALUE_ERROR, "%s: an array has %u dimensions, not %u", operation,
                           x.array->nd, x.nd);
    if (x.nd == 3 && x.array->dimensions[0] != first->dimensions[0])
        return gpi_ga_fail(ctx, GA_VALUE_ERROR, "%s: the stacks have %zu and %zu matrices",
                           operation, first->dimensions[0], x.array->dimensions[0]);
    return GA_NO_ERROR;
}

static int view_of(const char *operation, const GpuArray *first, operand x, gpa_array **view)
{
    int err = check_operand(operation, first, x);

    if (err || (err = gpi_ga_elements(operation, x.array, view)))
        return err;
    if (x.transpose != cb_no_trans)
        gpa_replace(view, gpa_matrix_transpose(*view));
    if (x.new_axis)
        gpa_replace(view, gpa_expand_dims(*view, x.new_axis - 1));
    return GA_NO_ERROR;
}

/* Whether BLAS can read the matrices where they lie. */
static bool is_addressable(const gpa_array *x)
{
    int nd = gpa_ndim(x);
    bool forwards = true, has_unit = false;

    for (int axis = 0; axis < nd; axis++) {
        forwards &= gpa_shape(x)[axis] <= 1 || gpa_strides(x)[axis] >= 0;
        has_unit |= axis >= nd - 2 && (gpa_shape(x)[axis] <= 1 || gpa_strides(x)[axis] == 1);
    }
    return forwards && has_unit;
}

static int multiply(const char *operation, double alpha, operand left, operand right, double beta,
                    operand result, bool nocopy)
{
    gpa_auto gpa_array *a = NULL, *b = NULL, *c = NULL;
    const GpuArray *first = left.array;

    int err = view_of(operation, first, left, &a);
    if (err || (err = view_of(operation, first, right, &b)) ||
        (err = view_of(operation, first, result, &c)))
        return err;
    if (nocopy && right.nd > 1 && a && b && !(is_addressable(a) && is_addressable(b)))
        return gpi_ga_fail(first->data->ctx, GA_COPY_ERROR, "%s: the strides of %s need a copy",
                           operation, is_addressable(a) ? "B" : "A");
    return gpi_ga_check(first->data->ctx, operation, gpa_gemm(alpha, a, b, beta, c));
}

#define PLAIN(x, dimensions) ((operand){.array = (x), .nd = (dimensions)})
#define TURNED(x, dimensions, how) ((operand){.array = (x), .nd = (dimensions), .transpose = (how)})

int GpuArray_rdot(GpuArray *X, GpuArray *Y, GpuArray *Z, int nocopy)
{
    return multiply(__func__, 1, PLAIN(X, 1), PLAIN(Y, 1), 0, PLAIN(Z, 0), nocopy);
}

int GpuArray_rgemv(cb_transpose transA, double alpha, GpuArray *A, GpuArray *X, double beta,
                   GpuArray *Y, int nocopy)
{
    return multiply(__func__, alpha, TURNED(A, 2, transA), PLAIN(X, 1), beta, PLAIN(Y, 1), nocopy);
}

int GpuArray_rgemm(cb_transpose transA, cb_transpose transB, double alpha, GpuArray *A, GpuArray *B,
                   double beta, GpuArray *C, int nocopy)
{
    return multiply(__func__, alpha, TURNED(A, 2, transA), TURNED(B, 2, transB), beta, PLAIN(C, 2),
                    nocopy);
}

int GpuArray_rger(double alpha, GpuArray *X, GpuArray *Y, GpuArray *A, int nocopy)
{
    return multiply(__func__, alpha, (operand){X, 1, .new_axis = 2}, (operand){Y, 1, .new_axis = 1},
                    1, PLAIN(A, 2), nocopy);
}

int GpuArray_rgemmBatch_3d(cb_transpose transA, cb_transpose transB, double alpha, GpuArray *A,
                           GpuArray *B, double beta, GpuArray *C, int nocopy)
{
    return multiply(__func__, alpha, TURNED(A, 3, transA), TURNED(B, 3, transB), beta, PLAIN(C, 3),
                    nocopy);
}
