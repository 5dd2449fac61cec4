#include "config.h"

#include "ops/linalg/routine.h"

#include "array/borrow.h"
#include "array/create.h"
#include "array/defer.h"
#include "array/shape.h"
#include "core/arith.h"
#include "ops/elementwise.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Info, the four operands and the workspace. */
#define MOST_LOANS 6

/* Between these and their reciprocals, squares of elements down to epsilon times the largest stay
 * normal. LAPACK scales matrices beyond them, but Jacobi's methods on a GPU need not. */
#define SAFE_IN_FLOAT32 0x1p39
#define SAFE_IN_FLOAT64 0x1p458

static gpa_status by_columns(gpi_geometry *geometry, gpa_dtype dtype, int ndim,
                             const int64_t *shape)
{
    int order[GPA_MAX_DIMS];

    gpa_status status = gpi_check_shape("linalg", dtype, ndim, shape);
    for (int i = 0; i < ndim; i++)
        order[i] = i < ndim - 2 ? i : 2 * ndim - 3 - i;
    if (status == GPA_OK)
        gpi_dense_geometry(geometry, ndim, shape, order);
    return status;
}

gpa_array *gpi_spread_by_columns(gpa_array *x, int ndim, const int64_t *shape)
{
    gpi_geometry geometry;

    if (!x || by_columns(&geometry, x->dtype, ndim, shape))
        return NULL;
    return gpi_lay_out(gpi_context_of(x), x, x->dtype, &geometry);
}

gpa_array *gpi_by_columns(gpa_array *x)
{
    return x ? gpi_spread_by_columns(x, x->ndim, x->shape) : NULL;
}

gpa_array *gpi_new_matrices(const gpa_array *x, int64_t rows, int64_t columns)
{
    gpi_geometry geometry;

    if (!x || by_columns(&geometry, x->dtype, x->ndim, gpi_stack_of(x, rows, columns).lengths))
        return NULL;
    return gpi_allocate(gpi_context_of(x), x->dtype, &geometry);
}

gpa_array *gpi_new_vectors(const gpa_array *x, gpa_dtype dtype, int64_t length)
{
    return x ? gpa_empty(gpi_context_of(x), dtype, x->ndim - 1, gpi_stack_of(x, length, 1).lengths)
             : NULL;
}

/* Offers the job to the module. `arrays` are info, the operands, and the workspace if it has one.
 */
static gpa_status attempt(const gpi_site *site, gpi_factoring job, int count,
                          gpa_array *const *arrays, size_t *needed)
{
    gpi_stack *stacks[MOST_LOANS - 1] = {&job.info, &job.a, &job.values, &job.b, &job.c};
    int nstacks = count - (job.workspace_bytes > 0);
    gpi_loan loans[MOST_LOANS];

    gpa_status status = gpi_borrow(count, arrays, 0, loans);
    if (status != GPA_OK)
        return status;
    for (int i = 0; i < nstacks; i++)
        *stacks[i] = (gpi_stack){loans[i].memory,
                                 arrays[i]->size / job.batch * gpi_itemsize(arrays[i]->dtype)};
    job.workspace = nstacks < count ? loans[nstacks].memory : NULL;

    const gpi_vendor *vendor = gpi_vendor_enter(site->context, GPI_ROLE_SOLVER, site->operation);
    *needed = 0;
    status = vendor
                 ? gpi_vendor_leave(site->context, site->solver->run(vendor->handle, &job, needed))
                 : gpa_error_status();
    gpi_return(count, loans);
    return vendor ? gpi_named(site->operation, status) : status;
}

gpa_array *gpi_run_routine(const gpi_site *site, gpi_routine routine, int64_t k, int count,
                           gpa_array *const *operands)
{
    gpa_array *a = operands[0], *arrays[MOST_LOANS];
    gpa_context *context;
    size_t needed;

    if (gpi_common_context(site->operation, count, operands, &context))
        return NULL;
    gpa_auto gpa_array *info = gpa_zeros(context, GPA_INT32, a->ndim - 2, a->shape);
    if (!info || a->size == 0)
        return gpa_retain(info);
    int64_t longest = gpi_max(gpi_max(gpi_height(a), gpi_width(a)), k);
    if (longest > INT_MAX)
        return GPI_FAIL_NULL(GPA_ERROR_SHAPE,
                             "%s: a matrix has at most %d rows or columns, not %lld",
                             site->operation, INT_MAX, (long long)longest);

    gpi_factoring job = {
        .routine = routine,
        .dtype = a->dtype,
        .item_size = gpi_itemsize(a->dtype),
        .batch = info->size,
        .m = (int)gpi_height(a),
        .n = (int)gpi_width(a),
        .k = (int)k,
    };
    arrays[0] = info;
    memcpy(arrays + 1, operands, (size_t)count * sizeof *operands);
    gpa_status status = attempt(site, job, count + 1, arrays, &needed);
    while (status == GPA_OK && needed > job.workspace_bytes) {
        gpa_auto gpa_array *workspace = gpa_empty(context, GPA_UINT8, GPA_SHAPE((int64_t)needed));
        job.workspace_bytes = needed;
        arrays[count + 1] = workspace;
        status = attempt(site, job, count + 2, arrays, &needed);
    }
    return status == GPA_OK ? gpa_retain(info) : NULL;
}

/* `position` counts through a batch to which the site's stack broadcasts. */
static gpa_status refuse(const gpi_site *site, int nbatch, const int64_t *batch, int64_t position,
                         const char *problem)
{
    const gpa_array *a = site->a;
    int64_t index[GPA_MAX_DIMS];
    char which[sizeof(gpi_shape_text) + 32] = "the matrix";

    for (int axis = nbatch - 1; axis >= 0; position /= batch[axis--])
        index[axis] = position % batch[axis];
    if (a->ndim == 3)
        snprintf(which, sizeof which, "matrix %lld in the stack", (long long)index[nbatch - 1]);
    else if (a->ndim > 3)
        snprintf(which, sizeof which, "matrix %s in the stack",
                 gpi_format_shape(a->ndim - 2, index + nbatch - (a->ndim - 2)).text);
    return gpi_fail(GPA_ERROR_LINALG, "%s: %s of shape %s %s", site->operation, which,
                    gpi_format_shape(a->ndim, a->shape).text, problem);
}

/* The elements, from malloc. */
static void *read_all(gpa_array *x)
{
    size_t bytes = x ? (size_t)(x->size * gpi_itemsize(x->dtype)) : 0;
    void *elements = malloc(bytes + 1);

    if (!elements)
        gpi_fail_host_memory();
    else if (gpa_to_host(x, elements, bytes) == GPA_OK)
        return elements;
    free(elements);
    return NULL;
}

gpa_status gpi_refuse_failures(const gpi_site *site, gpa_array *info, const char *problem)
{
    int32_t *codes = read_all(info);
    int64_t first = 0;

    if (!codes)
        return gpa_error_status();
    while (first < info->size && codes[first] == 0)
        first++;
    free(codes);
    return first < info->size ? refuse(site, info->ndim, info->shape, first, problem) : GPA_OK;
}

/* Given each matrix's largest magnitude. */
static gpa_status screen(const gpi_site *site, gpa_array *largest, bool *extreme)
{
    gpa_auto gpa_array *wide = gpi_consume_cast(gpa_retain(largest), GPA_FLOAT64);
    double *magnitudes = read_all(wide);
    int64_t i = 0;

    if (!magnitudes)
        return gpa_error_status();
    double safe = largest->dtype == GPA_FLOAT32 ? SAFE_IN_FLOAT32 : SAFE_IN_FLOAT64;
    for (; i < wide->size && isfinite(magnitudes[i]); i++)
        *extreme |= magnitudes[i] > safe || (magnitudes[i] > 0 && magnitudes[i] < 1 / safe);
    free(magnitudes);
    return i < wide->size ? refuse(site, wide->ndim - 2, wide->shape, i, "has a NaN or an infinity")
                          : GPA_OK;
}

gpa_array *gpi_finite_by_columns(const gpi_site *site, gpa_array *x, gpa_array **scale)
{
    bool extreme = false;

    if (!x || x->size == 0)
        return gpi_by_columns(x);
    gpa_auto gpa_array *largest = gpi_largest(gpa_abs(x), gpi_last_axes(x, 2), true);
    if (screen(site, largest, &extreme) != GPA_OK)
        return NULL;
    if (!extreme || !scale)
        return gpi_by_columns(x);

    gpa_auto gpa_array *divisor = gpi_as_divisor(gpa_retain(largest));
    gpa_auto gpa_array *scaled = gpa_divide(x, divisor);
    *scale = gpa_squeeze(divisor, GPA_AXES(-1));
    return *scale ? gpi_by_columns(scaled) : NULL;
}

gpa_array *gpi_unscale(gpa_array *values, gpa_array *scale)
{
    return scale ? gpi_consume(GPI_OP_multiply, values, gpa_retain(scale)) : values;
}
