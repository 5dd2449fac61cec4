/* The input is cut into slices, each with a row of 32-bit counters, and the rows are summed. A
 * thread on the host has a slice to itself; a device needs a second only where a counter could
 * wrap. */
#include "config.h"

#include "ops/sort/tally.h"

#include "array/defer.h"
#include "core/arith.h"
#include "kernels/embedded.h"
#include "ops/sort/common.h"
#include "ops/sort/launch.h"

#define LONGEST_SLICE ((int64_t)1 << 31)

/* These take half of the least local memory that OpenCL promises. */
#define LOCAL_BINS 4096

/* A group takes at least this many elements, and several for each counter that it has to clear and
 * pass on. */
#define SHORTEST_SPAN 8192
#define ELEMENTS_PER_BIN 8

/* As in kernels/tally_bins.h. */
typedef struct arguments {
    int64_t count, offset, bins, span, slice;
} arguments;

typedef struct job {
    arguments a;
    const uint64_t *numbers;
    uint32_t *counts;
} job;

static void count_slice(void *argument, int worker, int64_t slice)
{
    const job *j = argument;
    uint32_t *counts = j->counts + slice * j->a.bins;
    int64_t end = gpi_min((slice + 1) * j->a.slice, j->a.count);

    (void)worker;
    for (int64_t i = slice * j->a.slice; i < end; i++)
        if (j->numbers[i] < (uint64_t)j->a.bins)
            counts[j->numbers[i]]++;
}

static gpa_status count_on_host(int threads, arguments a, gpa_array *x, gpa_array *counts)
{
    gpi_loan loans[2];

    gpa_status status = gpi_borrow_for_loop("tally", GPA_ARRAYS(x, counts), 1, loans);
    if (status != GPA_OK)
        return status;
    gpi_parallel(threads, counts->shape[0], count_slice,
                 &(job){a, gpi_first_element(x, &loans[0]), loans[1].memory});
    gpi_return(2, loans);
    return GPA_OK;
}

static gpa_status count_on_device(arguments a, gpa_array *x, gpa_array *counts)
{
    gpi_blueprint kernel = gpi_blueprint_new(gpi_context_of(x), "counts of integers");

    gpi_include(&kernel, gpi_embedded_tally_h);
    gpi_include(&kernel, gpi_embedded_tally_bins_h);
    gpi_define(&kernel, "IN", "%s", gpi_dtypes[x->dtype].type);
    a.span = SHORTEST_SPAN;
    if (a.bins <= LOCAL_BINS) {
        gpi_define(&kernel, "LOCAL_BINS", "%d", LOCAL_BINS);
        a.span = gpi_max(a.span, gpi_ceil_pow2(a.bins * ELEMENTS_PER_BIN));
    }
    return gpi_run_blueprint(&kernel, gpi_ceil_div(a.count, a.span), &a, sizeof a,
                             GPA_ARRAYS(x, counts), 1);
}

gpa_array *gpi_tally(gpa_array *x, int64_t bins)
{
    if (!x)
        return NULL;
    gpa_context *context = gpi_context_of(x);
    if (x->size == 0 || bins == 0)
        return gpa_zeros(context, GPA_INT64, GPA_SHAPE(bins));

    bool host = gpi_on_host(context);
    gpa_auto gpa_array *numbers = gpi_dense_as(context, x, host ? GPA_INT64 : x->dtype);
    if (!numbers)
        return NULL;
    int threads = (int)gpi_min(gpi_threads_for(context, x->size), x->size / bins + 1);
    arguments a = {x->size, numbers->offset, bins, .slice = LONGEST_SLICE};
    if (host)
        a.slice = gpi_min(a.slice, gpi_ceil_div(x->size, threads));

    gpa_auto gpa_array *counts =
        gpa_zeros(context, GPA_UINT32, GPA_SHAPE(gpi_ceil_div(a.count, a.slice), bins));
    if (!counts ||
        (host ? count_on_host(threads, a, numbers, counts) : count_on_device(a, numbers, counts)))
        return NULL;
    return gpi_reduce(GPI_REDUCE_SUM, counts, 1, false, GPA_INT64, GPA_INT64);
}
