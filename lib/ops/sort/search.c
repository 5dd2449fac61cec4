/* Binary search in a sorted vector. */
#include "config.h"

#include "core/arith.h"
#include "kernels/embedded.h"
#include "ops/elementwise.h"
#include "ops/sort/common.h"
#include "ops/sort/rows.h"

/* A search costs about as much as a pass over this many elements. */
#define COST_OF_SEARCH 32

static gpa_status search(gpa_array *sorted, gpa_array *values, gpa_side side, gpa_array *found)
{
    gpa_context *context = gpi_context_of(sorted);
    int size = gpi_itemsize(gpi_dtypes[sorted->dtype].part);
    search_arguments a = {
        .count = values->size,
        .length = sorted->size,
        .values_offset = values->offset,
        .sorted_offset = sorted->offset,
        .infinity = gpi_infinity_bits(sorted->dtype),
        .flip = gpi_flipped_bits(sorted->dtype, false),
        .parts = gpi_itemsize(sorted->dtype) / size,
        .right = side == GPA_SIDE_RIGHT,
    };
    gpi_loan loans[3];

    if (!gpi_on_host(context)) {
        gpi_blueprint kernel = gpi_blueprint_new(context, "binary search");
        gpi_include(&kernel, gpi_embedded_search_arguments_h);
        gpi_include(&kernel, gpi_embedded_order_h);
        gpi_include(&kernel, gpi_embedded_search_h);
        gpi_define(&kernel, "T", "u%d", 8 * size);
        return gpi_run_blueprint(&kernel, gpi_ceil_div(a.count, kernel.group_size), &a, sizeof a,
                                 GPA_ARRAYS(sorted, values, found), 2);
    }
    gpa_status status = gpi_borrow_for_loop("search", GPA_ARRAYS(sorted, values, found), 2, loans);
    if (status != GPA_OK)
        return status;
    gpi_cpu_search(gpi_threads_for(context, a.count * COST_OF_SEARCH), size, &a, loans[0].memory,
                   loans[1].memory, loans[2].memory);
    gpi_return(3, loans);
    return GPA_OK;
}

/* Both are contiguous, and of one dtype. */
static gpa_array *find(gpa_array *sorted, gpa_array *values, gpa_side side)
{
    if (!sorted || !values)
        return NULL;
    gpa_context *context = gpi_context_of(sorted);
    if (sorted->size == 0 || values->size == 0)
        return gpa_zeros(context, GPA_INT64, values->ndim, values->shape);

    gpa_auto gpa_array *found = gpa_empty(context, GPA_INT64, values->ndim, values->shape);
    return found && search(sorted, values, side, found) == GPA_OK ? gpa_retain(found) : NULL;
}

static gpa_status check_search(gpa_array *sorted, gpa_array *values, gpa_side side,
                               gpa_array *sorter)
{
    gpa_context *context;

    if (gpi_check_array("searchsorted", sorted) ||
        gpi_common_context("searchsorted", 2 + !!sorter, (gpa_array *[]){sorted, values, sorter},
                           &context))
        return gpa_error_status();
    if (side != GPA_SIDE_LEFT && side != GPA_SIDE_RIGHT)
        return gpi_fail(GPA_ERROR_VALUE, "searchsorted: %d is not a side", (int)side);
    if (sorted->ndim != 1)
        return gpi_fail(GPA_ERROR_SHAPE, "searchsorted: needs a sorted vector, not shape %s",
                        gpi_format_shape(sorted->ndim, sorted->shape).text);
    if (sorter && (sorter->ndim != 1 || sorter->size != sorted->size))
        return gpi_fail(GPA_ERROR_SHAPE, "searchsorted: the sorter has shape %s, not %s",
                        gpi_format_shape(sorter->ndim, sorter->shape).text,
                        gpi_format_shape(1, sorted->shape).text);
    if (sorter && gpi_kind_of(sorter->dtype) != GPI_KIND_INTEGER)
        return gpi_fail(GPA_ERROR_DTYPE, "searchsorted: the sorter is %s, not an integer dtype",
                        gpi_dtypes[sorter->dtype].name);
    return GPA_OK;
}

gpa_array *gpa_searchsorted(gpa_array *sorted, gpa_array *values, gpa_side side,
                            gpa_array *const *optional_sorter)
{
    gpa_array *sorter;

    if (gpi_optional("searchsorted", optional_sorter, &sorter) ||
        check_search(sorted, values, side, sorter))
        return NULL;
    gpa_context *context = gpi_context_of(sorted);
    gpa_dtype dtype = gpi_compared_dtype(sorted, values);
    if (gpi_context_check_dtype(context, "searchsorted", dtype))
        return NULL;

    gpi_composite_begin();
    gpa_auto gpa_array *ordered = sorter ? gpa_take(sorted, sorter, 0) : gpa_retain(sorted);
    gpa_auto gpa_array *haystack = gpi_dense_as(context, ordered, dtype);
    gpa_auto gpa_array *needles = gpi_dense_as(context, values, dtype);
    return gpi_composite_result(find(haystack, needles, side));
}
