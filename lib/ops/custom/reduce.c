/* Reduction kernels; see kernels/custom_reduce.h. */
#include "config.h"

#include "array/shape.h"
#include "core/arith.h"
#include "ops/custom/sweep.h"

#include <string.h>

/* The most that a user's type may take, as the kernel checks. */
#define ACCUMULATOR_BYTES 64

/* Loads that a work item keeps in flight. */
#define STEPS 8

/* Work items that read side by side, along a row or across columns, so that their loads coalesce.
 */
#define WARP 32

/* Rows are split until each compute unit has this many groups, while each work item keeps this many
 * elements to pay for its share of the merging. */
#define GROUPS_PER_UNIT 8
#define LEAST_SHARE 32
#define LEAST_SERIAL_SHARE 4096

/* They are also split until no work item has more runs than a run has elements. */
#define MOST_SHARE ((int64_t)GPI_REDUCTION_RUN * GPI_REDUCTION_RUN)

typedef struct schedule {
#define X(name) int64_t name;
    GPI_REDUCTION_NUMBERS(X)
#undef X
} schedule;

static void init_variant(gpi_variant *v, const gpa_kernel *kernel, const gpi_call *call,
                         const gpi_sweep *s)
{
    gpi_variant_init(v, kernel, call, s);
    if (kernel->context->serial)
        v->group_size = 1;
    else
        v->steps = STEPS;
}

gpa_kernel *gpa_reduction_kernel(gpa_context *context, const char *name, int count,
                                 const gpa_parameter *parameters, const gpa_reduction *reduction,
                                 const char *preamble, unsigned flags)
{
    const gpa_reduction *r = reduction ? reduction : &(gpa_reduction){0};
    gpa_kernel *kernel =
        gpi_custom_new(context, &(gpi_definition){.kind = GPI_CUSTOM_REDUCTION,
                                                  .flags = flags,
                                                  .name = name,
                                                  .count = count,
                                                  .parameters = parameters,
                                                  .texts = {[GPI_SECTION_TYPE] = r->type,
                                                            [GPI_SECTION_IDENTITY] = r->identity,
                                                            [GPI_SECTION_MAP] = r->map,
                                                            [GPI_SECTION_COMBINE] = r->combine,
                                                            [GPI_SECTION_POST] = r->post,
                                                            [GPI_SECTION_PREAMBLE] = preamble}});
    gpi_variant v;

    if (!kernel)
        return NULL;
    /* A bare expression, as other libraries take, would compile and do nothing. */
    for (int section = GPI_SECTION_IDENTITY; section <= GPI_SECTION_POST; section++)
        if (!strstr(kernel->is.texts[section], "value"))
            return gpi_custom_result(kernel, gpi_fail(GPA_ERROR_VALUE,
                                                      "reduction_kernel: the %s of %s must be a "
                                                      "statement that uses `value`, not \"%.200s\"",
                                                      gpi_section_names[section], name,
                                                      kernel->is.texts[section]));
    init_variant(&v, kernel, NULL, NULL);
    return gpi_custom_result(kernel, gpi_variant_run(kernel, &v, NULL));
}

/* Whether most inputs have neighbouring rows closer in memory than neighbouring elements. */
static bool lies_in_columns(const gpi_sweep *s, const gpa_kernel *kernel)
{
    int votes = 0;

    for (const gpi_slot *slot = &s->slots[1]; slot < s->slots + s->nslots; slot++) {
        int64_t down = gpi_abs(slot->strides[s->nkept - 1]),
                along = gpi_abs(slot->strides[s->ndim - 1]);
        if (!gpi_is_written(&kernel->parameters[slot->number]) && down != 0 && along != 0)
            votes += down < along ? 1 : -1;
    }
    return votes > 0;
}

/* Completes a schedule from its `rows`, `length`, `columns` and `finishing`. */
static schedule spread(schedule s, const gpa_context *context, const gpi_variant *v)
{
    int64_t length = gpi_max(s.length, 1), useful = gpi_ceil_pow2(gpi_ceil_div(length, v->steps));
    int64_t wanted = s.columns ? v->group_size / gpi_min(gpi_ceil_pow2(s.rows), WARP)
                               : gpi_max(gpi_ceil_pow2(length / LEAST_SHARE), WARP);

    s.lanes = gpi_max(gpi_min(gpi_min(wanted, useful), v->group_size), 1);
    s.row_groups = gpi_ceil_div(s.rows, v->group_size / s.lanes);

    int64_t share = gpi_ceil_div(length, s.lanes), batch = s.lanes * v->steps;
    int64_t to_fill = (int64_t)context->device->info.compute_units * GROUPS_PER_UNIT / s.row_groups;
    int64_t worthwhile = share / (context->serial ? LEAST_SERIAL_SHARE : LEAST_SHARE);
    int64_t splits =
        s.finishing ? 1 : gpi_max(gpi_min(to_fill, worthwhile), gpi_ceil_div(share, MOST_SHARE));

    s.span = gpi_ceil_div(gpi_ceil_div(length, splits), batch) * batch;
    s.splits = gpi_ceil_div(length, s.span);
    return s;
}

static gpa_status launch(const gpi_sweep *sweep, const gpi_call *call, const gpi_variant *v,
                         schedule s)
{
#define X(name) s.name,
    return gpi_sweep_launch(sweep, call, v, s.row_groups * s.splits,
                            GPA_LIST(int64_t, GPI_REDUCTION_NUMBERS(X)));
#undef X
}

static gpa_status reduce(gpi_call *call, int ndim, const int64_t *shape, uint32_t mask)
{
    gpa_context *context = call->kernel->context;
    gpa_auto gpa_array *partials = NULL;
    gpi_sweep sweep;
    gpi_variant v;

    gpi_sweep_call(&sweep, call, ndim, shape, mask);
    init_variant(&v, call->kernel, call, &sweep);
    schedule s = {.rows = gpi_product(sweep.nkept, sweep.shape),
                  .length = sweep.size,
                  .columns = lies_in_columns(&sweep, call->kernel)};
    s = spread(s, context, &v);
    v.wide |= s.row_groups * s.splits > INT32_MAX;
    if (s.splits > 1 &&
        !(partials = gpa_empty(context, GPA_UINT8, GPA_SHAPE(s.splits, s.rows, ACCUMULATOR_BYTES))))
        return gpa_error_status();

    gpa_status status = gpi_call_borrow(call, partials);
    if (status == GPA_OK)
        status = launch(&sweep, call, &v, s);
    if (status != GPA_OK || s.splits == 1)
        return status;
    s = (schedule){.rows = s.rows, .length = s.splits, .columns = true, .finishing = true};
    return launch(&sweep, call, &v, spread(s, context, &v));
}

static gpa_status run(gpi_call *call, int naxes, const int *axes, unsigned flags)
{
    const char *name = call->kernel->is.name;
    int64_t shape[GPA_MAX_DIMS], kept[GPA_MAX_DIMS];
    int ndim, nkept = 0;
    uint32_t mask = 0;
    gpi_geometry geometry;

    if (gpi_check_flags(name, flags, GPA_KEEPDIMS) || gpi_call_shape(call, true, &ndim, shape) ||
        gpi_check_axes(name, ndim, naxes, axes, &mask))
        return gpa_error_status();
    for (int axis = 0; axis < ndim; axis++)
        if (!(mask >> axis & 1) || (flags & GPA_KEEPDIMS))
            kept[nkept++] = mask >> axis & 1 ? 1 : shape[axis];
    gpi_dense_geometry(&geometry, nkept, kept, NULL);

    gpa_status status = gpi_call_outputs(call, &geometry);
    if (status != GPA_OK || gpi_product(nkept, kept) == 0)
        return status;
    status = gpi_call_separate(call, false);
    return status == GPA_OK ? reduce(call, ndim, shape, mask) : status;
}

gpa_status gpa_kernel_reduce(gpa_kernel *kernel, int count, gpa_array *const *arguments, int naxes,
                             const int *axes, unsigned flags, gpa_array **results)
{
    gpi_call call;

    gpa_status status = gpi_check_custom("kernel_reduce", kernel, GPI_CUSTOM_REDUCTION);
    if (status == GPA_OK)
        status = gpi_call_begin(&call, kernel, count, arguments, results != NULL);
    return status == GPA_OK ? gpi_call_end(&call, run(&call, naxes, axes, flags), results) : status;
}
