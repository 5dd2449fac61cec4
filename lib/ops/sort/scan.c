/* A long axis takes two passes: a reduction totals its chunks, the totals are scanned in turn, and
 * each chunk is scanned on from the total of those before it. No group waits for another, and the
 * order of the additions depends on the shape and the device alone. */
#include "config.h"

#include "ops/sort/scan.h"

#include "array/create.h"
#include "array/defer.h"
#include "array/shape.h"
#include "core/arith.h"
#include "cpu/scan.h"
#include "kernels/embedded.h"
#include "ops/elementwise.h"
#include "ops/sort/launch.h"

#include <string.h>

/* Each work item keeps this many bytes of loads in flight, as a reduction's do. On an H200, 32
 * costs OpenCL 8%, and 128 gains 2% but needs more local memory than OpenCL promises. */
#define ITEM_BYTES 64

/* One thread or work item walks at most this far, which bounds the rounding error. Columns are cut
 * shorter until each compute unit has enough work items. */
#define LONGEST_WALK 1024
#define SHORTEST_WALK 32
#define ITEMS_PER_UNIT 1024

typedef struct scan {
    gpa_context *context;
    gpi_reducer reducer;
    gpa_dtype dtype;
    bool tiled; /* It takes scan_rows.h. */
    scan_arguments a;
} scan;

static int steps_of(const scan *s)
{
    return ITEM_BYTES / gpi_itemsize(s->dtype);
}

static void cut_into_chunks(scan *s)
{
    bool parallel = !gpi_on_host(s->context) && !s->context->serial;
    int64_t wanted = parallel ? s->context->device->info.compute_units * ITEMS_PER_UNIT : 0;
    int group = gpi_group_size(s->context);
    scan_arguments *a = &s->a;

    s->tiled = parallel && a->inner == 1;
    a->chunk = s->tiled ? group * steps_of(s) : LONGEST_WALK;
    while (!s->tiled && a->chunk > SHORTEST_WALK &&
           a->outer * a->inner * gpi_ceil_div(a->length, a->chunk) < wanted)
        a->chunk /= 2;
    a->chunks = gpi_ceil_div(a->length, a->chunk);
    a->groups = s->tiled ? gpi_ceil_div(a->outer, gpi_max(a->chunk / a->length, 1)) * a->chunks
                         : gpi_ceil_div(a->outer * a->chunks * a->inner, group);
}

static gpa_array *carries_of(const scan *s, gpa_array *x)
{
    const scan_arguments *a = &s->a;
    gpi_geometry whole_chunks = {
        .ndim = 4,
        .offset = x->offset,
        .shape = {a->outer, a->chunks - 1, a->chunk, a->inner},
        .strides = {a->length * a->inner, a->chunk * a->inner, a->inner, 1},
    };
    gpa_auto gpa_array *chunks = gpi_array_view(x, &whole_chunks);
    gpa_auto gpa_array *totals = gpi_reduce(s->reducer, chunks, 1 << 2, false, s->dtype, s->dtype);

    return a->chunks == 2 ? gpa_retain(totals) : gpi_scan(s->reducer, totals, 1, s->dtype, false);
}

static gpa_status scan_on_device(const scan *s, gpa_array *x, gpa_array *carries, gpa_array *result)
{
    gpi_blueprint kernel =
        gpi_blueprint_new(s->context, s->tiled ? "scan of rows" : "scan of columns");

    gpi_include(&kernel, gpi_embedded_scan_arguments_h);
    if (s->tiled) {
        gpi_include(&kernel, gpi_embedded_scan_part_h);
        gpi_include(&kernel, gpi_embedded_group_scan_h);
    }
    gpi_include(&kernel, s->tiled ? gpi_embedded_scan_rows_h : gpi_embedded_scan_columns_h);
    gpi_define_combine(&kernel, gpi_reducers[s->reducer].combine, s->dtype);
    gpi_define(&kernel, "IN", "%s", gpi_dtypes[x->dtype].type);
    gpi_define(&kernel, "STEPS", "%d", steps_of(s));
    return gpi_run_blueprint(&kernel, s->a.groups, &s->a, sizeof s->a,
                             GPA_ARRAYS(x, carries, result), 2);
}

static gpa_status scan_on_host(const scan *s, gpa_array *x, gpa_array *carries, gpa_array *result)
{
    gpi_loan loans[3];

    gpa_status status = gpi_borrow_for_loop("scan", GPA_ARRAYS(x, carries, result), 2, loans);
    if (status != GPA_OK)
        return status;
    gpi_cpu_scan(gpi_threads_for(s->context, x->size), s->reducer, s->dtype, &s->a, loans[0].memory,
                 loans[1].memory, loans[2].memory);
    gpi_return(3, loans);
    return GPA_OK;
}

/* `x` without gaps, and in a dtype that the scan can read: a kernel widens integers itself. */
static gpa_array *readable(const scan *s, gpa_array *x, const int *order)
{
    bool widens = !gpi_on_host(s->context) && gpi_kind_of(x->dtype) <= GPI_KIND_INTEGER &&
                  gpi_kind_of(s->dtype) == GPI_KIND_INTEGER &&
                  gpi_itemsize(x->dtype) <= gpi_itemsize(s->dtype);
    gpa_dtype dtype = widens ? x->dtype : s->dtype;
    gpi_geometry dense;

    if (x->dtype == dtype && gpi_is_dense(x->ndim, x->shape, x->strides, order, 1))
        return gpa_retain(x);
    gpi_dense_geometry(&dense, x->ndim, x->shape, order);
    return gpi_lay_out(s->context, x, dtype, &dense);
}

gpa_array *gpi_scan(gpi_reducer reducer, gpa_array *x, int axis, gpa_dtype dtype, bool gap)
{
    int order[GPA_MAX_DIMS];
    int64_t shape[GPA_MAX_DIMS];
    gpi_geometry geometry;

    if (!x)
        return NULL;
    scan s = {.context = gpi_context_of(x), .reducer = reducer, .dtype = dtype};
    gpi_memory_order(x->ndim, x->shape, 1, (const int64_t *[]){x->strides}, order);
    memcpy(shape, x->shape, (size_t)x->ndim * sizeof *shape);
    shape[axis] += gap;
    gpi_dense_geometry(&geometry, x->ndim, shape, order);
    gpa_auto gpa_array *result = gpi_allocate(s.context, dtype, &geometry);
    if (!result || x->size == 0)
        return gpa_retain(result);

    gpa_auto gpa_array *dense = readable(&s, x, order);
    if (!dense)
        return NULL;
    s.a = (scan_arguments){.length = x->shape[axis], .inner = 1, .gap = gap};
    for (int i = x->ndim - 1; order[i] != axis; i--)
        s.a.inner *= x->shape[order[i]];
    s.a.outer = x->size / s.a.length / s.a.inner;
    s.a.from_offset = dense->offset;
    cut_into_chunks(&s);

    gpa_auto gpa_array *carries = s.a.chunks > 1 ? carries_of(&s, dense) : gpa_retain(dense);
    gpa_status status = gpi_on_host(s.context) ? scan_on_host(&s, dense, carries, result)
                                               : scan_on_device(&s, dense, carries, result);
    return status == GPA_OK ? gpa_retain(result) : NULL;
}
