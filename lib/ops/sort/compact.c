/* One pass counts the flags in each tile of the mask. The running sum of the counts gives the size
 * of the result, and tells a second pass where each tile's elements go. */
#include "config.h"

#include "ops/sort/compact.h"

#include "core/arith.h"
#include "cpu/compact.h"
#include "kernels/embedded.h"
#include "ops/sort/launch.h"
#include "ops/sort/scan.h"

/* As in kernels/compact.h. */
#define FLAGS_PER_ITEM 16

typedef struct arguments {
    int64_t count, mask_offset, from_offset;
} arguments;

static gpi_blueprint compaction_kernel(const gpa_context *context)
{
    gpi_blueprint kernel = gpi_blueprint_new(context, "compaction");

    gpi_include(&kernel, gpi_embedded_group_scan_h);
    gpi_include(&kernel, gpi_embedded_compact_h);
    return kernel;
}

static gpa_status count_flags(gpa_array *mask, gpa_array *counts)
{
    gpa_context *context = gpi_context_of(mask);
    gpi_loan loans[2];

    if (!gpi_on_host(context)) {
        gpi_blueprint kernel = compaction_kernel(context);
        arguments a = {mask->size, mask->offset, 0};
        gpi_define(&kernel, "COUNTING", "1");
        return gpi_run_blueprint(&kernel, counts->size, &a, sizeof a, GPA_ARRAYS(mask, counts), 1);
    }
    gpa_status status = gpi_borrow_for_loop("count flags", GPA_ARRAYS(mask, counts), 1, loans);
    if (status != GPA_OK)
        return status;
    gpi_cpu_count_flags(gpi_threads_for(context, mask->size), gpi_first_element(mask, &loans[0]),
                        mask->size, loans[1].memory);
    gpi_return(2, loans);
    return GPA_OK;
}

static gpa_status select_elements(gpa_array *x, gpa_array *mask, gpa_array *ends, gpa_array *result)
{
    gpa_context *context = gpi_context_of(mask);
    gpa_array *arrays[] = {mask, ends, x ? x : ends, result};
    int size = gpi_itemsize(result->dtype);
    gpi_loan loans[GPI_COUNT(arrays)];

    if (!gpi_on_host(context)) {
        gpi_blueprint kernel = compaction_kernel(context);
        arguments a = {mask->size, mask->offset, x ? x->offset : 0};
        gpi_define(&kernel, "T", "%s",
                   size == 16 ? "sixteen_bytes" : gpi_dtypes[gpi_unsigned_of_size(size)].type);
        if (!x)
            gpi_define(&kernel, "POSITIONS", "1");
        return gpi_run_blueprint(&kernel, ends->size, &a, sizeof a, GPI_COUNT(arrays), arrays, 3);
    }
    gpa_status status = gpi_borrow_for_loop("compact", GPI_COUNT(arrays), arrays, 3, loans);
    if (status != GPA_OK)
        return status;
    gpi_cpu_compact(gpi_threads_for(context, mask->size), gpi_first_element(mask, &loans[0]),
                    mask->size, loans[1].memory, x ? gpi_first_element(x, &loans[2]) : NULL, size,
                    loans[3].memory);
    gpi_return(GPI_COUNT(arrays), loans);
    return GPA_OK;
}

/* Both are contiguous. Without `x` it gives positions. */
static gpa_array *compact(gpa_array *x, gpa_array *mask)
{
    gpa_context *context = gpi_context_of(mask);
    gpa_dtype dtype = x ? x->dtype : GPA_INT64;
    int64_t tile =
        gpi_on_host(context) ? GPI_CPU_COMPACT_TILE : gpi_group_size(context) * FLAGS_PER_ITEM;
    int64_t total = 0;

    if (mask->size == 0)
        return gpa_empty(context, dtype, GPA_SHAPE(0));
    gpa_auto gpa_array *ends =
        gpa_empty(context, GPA_INT64, GPA_SHAPE(gpi_ceil_div(mask->size, tile)));
    if (!ends || count_flags(mask, ends) != GPA_OK)
        return NULL;
    if (ends->size > 1)
        gpa_replace(&ends, gpi_scan(GPI_REDUCE_SUM, ends, 0, GPA_INT64, false));
    gpa_auto gpa_array *last = gpa_slice(ends, GPA_INDEX(GPA_AT(-1)));
    if (gpa_item_int(last, &total) != GPA_OK)
        return NULL;

    gpa_auto gpa_array *result = gpa_empty(context, dtype, GPA_SHAPE(total));
    if (!result || (total > 0 && select_elements(x, mask, ends, result) != GPA_OK))
        return NULL;
    return gpa_retain(result);
}

gpa_array *gpi_compress(gpa_array *x, gpa_array *mask)
{
    gpa_auto gpa_array *elements = gpa_ascontiguous(x), *flags = gpa_ascontiguous(mask);
    return elements && flags ? compact(elements, flags) : NULL;
}

gpa_array *gpi_flat_nonzero(gpa_array *mask)
{
    gpa_auto gpa_array *flags = gpa_ascontiguous(mask);
    return flags ? compact(NULL, flags) : NULL;
}
