/* bincount and histogram. Weights go through scatter-add, whose float sums repeat exactly. */
#include "config.h"

#include "array/shape.h"
#include "array/view.h"
#include "ops/elementwise.h"
#include "ops/sort/common.h"
#include "ops/sort/tally.h"

#include <math.h>
#include <string.h>

static gpa_status check_weights(const char *operation, gpa_array *x, gpa_array *weights)
{
    gpa_context *context;

    if (!weights)
        return GPA_OK;
    if (gpi_check_array(operation, weights) ||
        gpi_common_context(operation, GPA_ARRAYS(x, weights), &context))
        return gpa_error_status();
    if (weights->ndim != x->ndim ||
        memcmp(weights->shape, x->shape, (size_t)x->ndim * sizeof *x->shape) != 0)
        return gpi_fail(GPA_ERROR_SHAPE, "%s: the weights have shape %s, not %s", operation,
                        gpi_format_shape(weights->ndim, weights->shape).text,
                        gpi_format_shape(x->ndim, x->shape).text);
    return GPA_OK;
}

static gpa_array *sum_weights(gpa_array *numbers, int64_t bins, gpa_array *weights, gpa_dtype dtype)
{
    gpa_auto gpa_array *sums = gpa_zeros(gpi_context_of(weights), dtype, GPA_SHAPE(bins));
    gpa_auto gpa_array *terms = gpi_consume_cast(gpa_retain(weights), dtype);
    gpa_auto gpa_array *indices = gpi_consume_cast(gpa_retain(numbers), GPA_INT64);

    return indices && gpa_add_at(sums, GPA_INDEX(GPA_PICK(indices)), terms) == GPA_OK
               ? gpa_retain(sums)
               : NULL;
}

/* Waits for the least and the greatest element of `x`, which has some. */
static gpa_status read_extremes(gpa_array *x, double *extremes)
{
    gpa_auto gpa_array *low = gpa_min(x, GPA_ALL_AXES, 0), *high = gpa_max(x, GPA_ALL_AXES, 0);

    if (gpa_evaluate(GPA_ARRAYS(low, high)) || gpa_item_float(low, &extremes[0]) ||
        gpa_item_float(high, &extremes[1]))
        return gpa_error_status();
    return GPA_OK;
}

static gpa_status check_bincount(gpa_array *x, gpa_array *weights, int64_t minlength)
{
    if (gpi_check_array("bincount", x) || check_weights("bincount", x, weights))
        return gpa_error_status();
    if (x->ndim != 1)
        return gpi_fail(GPA_ERROR_SHAPE, "bincount: needs a vector, not shape %s",
                        gpi_format_shape(x->ndim, x->shape).text);
    if (gpi_kind_of(x->dtype) > GPI_KIND_INTEGER)
        return gpi_fail(GPA_ERROR_DTYPE, "bincount: needs integers, not %s",
                        gpi_dtypes[x->dtype].name);
    if (minlength < 0)
        return gpi_fail(GPA_ERROR_VALUE, "bincount: minlength is %lld, which is negative",
                        (long long)minlength);
    return weights ? gpi_check_real("bincount", weights) : GPA_OK;
}

gpa_array *gpa_bincount(gpa_array *x, gpa_array *const *optional_weights, int64_t minlength)
{
    gpa_array *weights;
    double extremes[2] = {0, -1};

    if (gpi_optional("bincount", optional_weights, &weights) ||
        check_bincount(x, weights, minlength) || (x->size > 0 && read_extremes(x, extremes)))
        return NULL;
    if (extremes[0] < 0)
        return GPI_FAIL_NULL(GPA_ERROR_VALUE, "bincount: the element %.0f is negative",
                             extremes[0]);
    if (extremes[1] >= 0x1p53)
        return GPI_FAIL_NULL(GPA_ERROR_SHAPE, "bincount: the element %.0f needs too many bins",
                             extremes[1]);

    int64_t bins = (int64_t)extremes[1] < minlength ? minlength : (int64_t)extremes[1] + 1;
    if (gpi_check_new("bincount", gpi_context_of(x), weights ? GPA_FLOAT64 : GPA_INT64, 1, &bins))
        return NULL;
    gpi_composite_begin();
    return gpi_composite_result(weights ? sum_weights(x, bins, weights, GPA_FLOAT64)
                                        : gpi_tally(x, bins));
}

/* Waits to learn whether `op` holds between each edge and the next. */
static gpa_status edges_ascend(gpa_array *edges, gpi_opcode op, bool *ascend)
{
    int64_t bins = edges ? edges->size - 1 : 0;
    return gpi_read_all(
        gpi_consume(op, gpi_narrow(edges, 0, 0, bins), gpi_narrow(edges, 0, 1, bins)), ascend);
}

gpa_array *gpa_histogram_bin_edges(gpa_array *x, int64_t bins, const double *range)
{
    static const char name[] = "histogram_bin_edges";
    double ends[2] = {range ? range[0] : 0, range ? range[1] : 1};
    bool ascend = false;

    if (gpi_check_array(name, x) || gpi_check_real(name, x))
        return NULL;
    if (bins < 1 || bins == INT64_MAX)
        return GPI_FAIL_NULL(GPA_ERROR_VALUE, "%s: there cannot be %lld bins", name,
                             (long long)bins);
    gpa_dtype dtype = gpi_mean_dtype(x->dtype);
    if (gpi_check_new(name, gpi_context_of(x), dtype, GPA_SHAPE(bins + 1)) ||
        (!range && x->size > 0 && read_extremes(x, ends)))
        return NULL;
    if (!isfinite(ends[0]) || !isfinite(ends[1]) || ends[0] > ends[1])
        return GPI_FAIL_NULL(GPA_ERROR_VALUE,
                             "%s: the range from %g to %g is not finite and ascending", name,
                             ends[0], ends[1]);

    double margin = ends[0] == ends[1] ? 0.5 : 0;
    gpa_auto gpa_array *edges =
        gpa_linspace(gpi_context_of(x), dtype, ends[0] - margin, ends[1] + margin, bins + 1, true);
    if (edges_ascend(edges, GPI_OP_less, &ascend) != GPA_OK)
        return NULL;
    if (!ascend)
        return GPI_FAIL_NULL(GPA_ERROR_VALUE,
                             "%s: %s cannot tell %lld bins apart from %.9g to %.9g", name,
                             gpi_dtypes[dtype].name, (long long)bins, ends[0], ends[1]);
    return gpa_retain(edges);
}

static gpa_status check_histogram(gpa_array *x, gpa_array *edges, gpa_array *weights,
                                  unsigned flags)
{
    gpa_context *context;
    bool ascend = false;

    if (gpi_check_flagged("histogram", x, flags, GPA_DENSITY) ||
        gpi_common_context("histogram", GPA_ARRAYS(x, edges), &context) ||
        gpi_check_real("histogram", x) || gpi_check_real("histogram", edges) ||
        check_weights("histogram", x, weights) ||
        gpi_context_check_dtype(context, "histogram",
                                flags & GPA_DENSITY ? GPA_FLOAT64 : gpi_compared_dtype(x, edges)))
        return gpa_error_status();
    if (edges->ndim != 1 || edges->size == 0)
        return gpi_fail(GPA_ERROR_SHAPE, "histogram: needs a vector of edges, not shape %s",
                        gpi_format_shape(edges->ndim, edges->shape).text);
    if (edges_ascend(edges, GPI_OP_less_equal, &ascend) != GPA_OK)
        return gpa_error_status();
    return ascend ? GPA_OK : gpi_fail(GPA_ERROR_VALUE, "histogram: the edges do not ascend");
}

/* A scatter may add one weight at a time, which a long float32 sum would not survive. */
static gpa_dtype summed_dtype(const gpa_array *weights)
{
    return gpi_kind_of(weights->dtype) < GPI_KIND_REAL
               ? weights->dtype
               : gpa_promote_types(weights->dtype, gpi_widest_float(gpi_context_of(weights)));
}

/* What lies outside the edges, NaNs too, goes to one more bin at either end. */
static gpa_array *fill_bins(gpa_array *x, gpa_array *edges, gpa_array *weights)
{
    int64_t bins = edges->size - 1;
    gpa_auto gpa_array *left_edges = gpi_narrow(edges, 0, 0, bins);
    gpa_auto gpa_array *last = gpa_slice(edges, GPA_INDEX(GPA_AT(-1)));
    gpa_auto gpa_array *inside = gpa_less_equal(x, last), *beyond = gpa_int(bins + 1);
    gpa_auto gpa_array *places = gpa_searchsorted(left_edges, x, GPA_SIDE_RIGHT, NULL);
    gpa_auto gpa_array *numbers = gpa_where(inside, places, beyond);
    gpa_auto gpa_array *sums = weights
                                   ? sum_weights(numbers, bins + 2, weights, summed_dtype(weights))
                                   : gpi_tally(numbers, bins + 2);
    gpa_auto gpa_array *inner = gpi_narrow(sums, 0, 1, bins);

    return gpa_astype(inner, weights ? weights->dtype : GPA_INT64);
}

gpa_array *gpa_histogram(gpa_array *x, gpa_array *edges, gpa_array *const *optional_weights,
                         unsigned flags)
{
    gpa_array *weights;

    if (gpi_optional("histogram", optional_weights, &weights) ||
        check_histogram(x, edges, weights, flags))
        return NULL;
    gpi_composite_begin();
    gpa_array *sums = fill_bins(x, edges, weights);
    if (flags & GPA_DENSITY) {
        gpa_auto gpa_array *wide = gpa_astype(edges, GPA_FLOAT64);
        gpa_array *total = gpa_sum(sums, GPA_ALL_AXES, 0);
        sums =
            gpi_consume(GPI_OP_divide,
                        gpi_consume(GPI_OP_divide, sums, gpa_diff(wide, 1, 0, NULL, NULL)), total);
    }
    return gpi_composite_result(sums);
}
