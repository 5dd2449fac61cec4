#include "config.h"

#include "products.h"

#include <stdlib.h>

static int view_of(const char *operation, gpa_dtype dtype, const gpi_ga_matrices *x, size_t entry,
                   const size_t *shape, gpa_array **view)
{
    size_t size = gpa_dtype_size(dtype), offset;
    ssize_t strides[3];

    bool overflows = __builtin_mul_overflow(x->offsets[entry] + x->skipped, size, &offset);
    overflows |= __builtin_mul_overflow(shape[0] > 1 ? x->batch_stride : 0, size, &strides[0]);
    overflows |= __builtin_mul_overflow(x->row_stride, size, &strides[1]);
    overflows |= __builtin_mul_overflow(x->column_stride, size, &strides[2]);
    if (overflows)
        return gpi_ga_fail(gpudata_context(x->buffers[entry]), GA_XLARGE_ERROR,
                           "%s: an offset or a stride is too large", operation);
    if (x->leading < x->stored && shape[1] * shape[2] > x->stored)
        return gpi_ga_fail(gpudata_context(x->buffers[entry]), GA_VALUE_ERROR,
                           "%s: a leading dimension is %zu, and must be at least %zu", operation,
                           x->leading, x->stored);
    return gpi_ga_view(operation, x->buffers[entry], dtype,
                       (gpi_ga_layout){offset, 3, shape, strides}, view);
}

static int multiply_entry(const char *operation, gpa_dtype dtype, const gpi_ga_products *p,
                          size_t entry)
{
    gpa_auto gpa_array *a = NULL, *b = NULL, *c = NULL;

    int err = view_of(operation, dtype, &p->a, entry, (size_t[]){p->batch, p->m, p->k}, &a);
    if (err ||
        (err = view_of(operation, dtype, &p->b, entry, (size_t[]){p->batch, p->k, p->n}, &b)) ||
        (err = view_of(operation, dtype, &p->c, entry, (size_t[]){p->batch, p->m, p->n}, &c)))
        return err;
    return gpi_ga_check(p->a.buffers[entry]->ctx, operation, gpa_gemm(p->alpha, a, b, p->beta, c));
}

/* Whether the entries are evenly spaced in one buffer. It sets the batch stride to that space. */
static bool is_regular(gpi_ga_matrices *x, size_t count)
{
    size_t step = x->offsets[1] - x->offsets[0];

    for (size_t i = 1; i < count; i++)
        if (x->buffers[i] != x->buffers[0] || x->offsets[i] - x->offsets[i - 1] != step)
            return false;
    x->batch_stride = (ssize_t)step;
    return true;
}

/* Whether a list can be one stack: its products neither read nor write what another writes. */
static bool stacks(gpi_ga_products *p)
{
    size_t span =
        (p->m - 1) * (size_t)labs(p->c.row_stride) + (p->n - 1) * (size_t)labs(p->c.column_stride);

    return p->listed > 1 && is_regular(&p->a, p->listed) && is_regular(&p->b, p->listed) &&
           is_regular(&p->c, p->listed) && (size_t)labs(p->c.batch_stride) > span &&
           p->c.buffers[0] != p->a.buffers[0] && p->c.buffers[0] != p->b.buffers[0];
}

int gpi_ga_multiply(const char *operation, gpa_dtype dtype, gpi_ga_products p, int flags)
{
    int err = GA_NO_ERROR;

    if (p.listed == 0)
        return GA_NO_ERROR;
    if (!p.a.buffers || !p.b.buffers || !p.c.buffers || !p.a.offsets || !p.b.offsets ||
        !p.c.offsets)
        return gpi_ga_fail_null(NULL, operation, "a list");
    if (flags != 0)
        return gpi_ga_fail(gpudata_context(p.a.buffers[0]), GA_INVALID_ERROR,
                           "%s: the flags are %d, not 0", operation, flags);
    if (stacks(&p)) {
        p.batch = p.listed;
        p.listed = 1;
    }
    for (size_t entry = 0; entry < p.listed && err == GA_NO_ERROR; entry++)
        err = multiply_entry(operation, dtype, &p, entry);
    return err;
}

int gpublas_setup(gpucontext *ctx)
{
    if (!ctx)
        return gpi_ga_fail_null(NULL, __func__, "the context");
    if (ctx->blas_started)
        return GA_NO_ERROR;

    gpa_auto gpa_array *x =
        gpa_from_host(ctx->context, GPA_FLOAT32, GPA_SHAPE(2, 2), (float[4]){0});
    gpa_auto gpa_array *product = gpa_matmul(x, x);
    ctx->blas_started = product != NULL;
    return product ? GA_NO_ERROR : gpi_ga_relay(ctx, __func__);
}

void gpublas_teardown(gpucontext *ctx)
{
    if (ctx)
        gpa_context_trim(ctx->context);
}
