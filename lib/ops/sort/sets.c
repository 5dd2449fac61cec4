/* Sets, by sorting. */
#include "config.h"

#include "array/view.h"
#include "core/arith.h"
#include "ops/elementwise.h"
#include "ops/sort/common.h"
#include "ops/sort/compact.h"
#include "ops/sort/rows.h"

enum {
    VALUES,
    INDICES,
    INVERSE,
    COUNTS,
    RESULTS
};

/* A vector in order, cut into runs of equal elements. */
typedef struct runs {
    gpa_array *sorted;
    gpa_array *order;  /* Where each came from, if that is needed. */
    gpa_array *heads;  /* Whether each starts a run. */
    gpa_array *starts; /* The positions of those that do. */
} runs;

static gpa_array *find_heads(gpa_array *sorted, bool equal_nan)
{
    if (!sorted || sorted->size <= 1)
        return sorted ? gpa_ones(gpi_context_of(sorted), GPA_BOOL, 1, sorted->shape) : NULL;

    gpa_auto gpa_array *first = gpa_ones(gpi_context_of(sorted), GPA_BOOL, GPA_SHAPE(1));
    gpa_auto gpa_array *earlier = gpi_narrow(sorted, 0, 0, sorted->size - 1);
    gpa_auto gpa_array *differs = gpi_consume(GPI_OP_not_equal, gpa_retain(earlier),
                                              gpi_narrow(sorted, 0, 1, sorted->size - 1));
    /* Only NaNs follow a NaN. */
    if (equal_nan)
        gpa_replace(&differs, gpi_consume(GPI_OP_logical_and, gpa_retain(differs),
                                          gpa_equal(earlier, earlier)));
    return gpa_concat(GPA_ARRAYS(first, differs), 0);
}

static gpa_array *inverse_of(const gpa_array *x, const runs *r)
{
    gpa_auto gpa_array *inverse = gpa_empty_like(r->order);
    gpa_auto gpa_array *numbers =
        gpi_consume(GPI_OP_subtract, gpa_cumulative_sum(r->heads, 0, GPA_INT64, 0), gpa_int(1));

    return gpa_put_along_axis(inverse, r->order, numbers, 0) == GPA_OK
               ? gpa_reshape(inverse, x->ndim, x->shape)
               : NULL;
}

static gpa_array *result_of(int which, const gpa_array *x, const runs *r)
{
    if (which == VALUES || which == INDICES)
        return gpa_take(which == VALUES ? r->sorted : r->order, r->starts, 0);
    if (which == INVERSE)
        return inverse_of(x, r);
    gpa_auto gpa_array *end = gpa_int(x->size);
    return gpa_diff(r->starts, 1, 0, NULL, &end);
}

static gpa_status unique(const char *operation, gpa_array *x, unsigned flags,
                         gpa_array **const *results)
{
    gpa_array *made[RESULTS] = {NULL};
    bool ordered = results[INDICES] || results[INVERSE];

    if (gpi_check_flagged(operation, x, flags, GPA_EQUAL_NAN))
        return gpa_error_status();
    gpa_auto gpa_array *flat = gpa_reshape(x, GPA_SHAPE(x->size));
    gpa_auto gpa_array *order = ordered ? gpi_sort(flat, 0, false, true) : NULL;
    gpa_auto gpa_array *sorted =
        ordered ? gpa_take(flat, order, 0) : gpi_sort(flat, 0, false, false);
    gpa_auto gpa_array *heads = find_heads(sorted, flags & GPA_EQUAL_NAN);
    gpa_auto gpa_array *starts = gpi_flat_nonzero(heads);
    bool complete = starts != NULL;

    for (int i = 0; complete && i < RESULTS; i++)
        complete =
            !results[i] || (made[i] = result_of(i, x, &(runs){sorted, order, heads, starts}));
    for (int i = 0; i < RESULTS; i++) {
        if (complete && results[i])
            *results[i] = made[i];
        else
            gpa_release(made[i]);
    }
    return complete ? GPA_OK : gpa_error_status();
}

gpa_array *gpa_unique_values(gpa_array *x, unsigned flags)
{
    gpa_array *values = NULL;

    unique("unique_values", x, flags, (gpa_array * *[RESULTS]){[VALUES] = &values});
    return values;
}

gpa_status gpa_unique_all(gpa_array *x, unsigned flags, gpa_array **values, gpa_array **indices,
                          gpa_array **inverse, gpa_array **counts)
{
    return unique("unique_all", x, flags,
                  (gpa_array * *[RESULTS]){values, indices, inverse, counts});
}

gpa_status gpa_unique_counts(gpa_array *x, unsigned flags, gpa_array **values, gpa_array **counts)
{
    return unique("unique_counts", x, flags, (gpa_array * *[RESULTS]){values, [COUNTS] = counts});
}

gpa_status gpa_unique_inverse(gpa_array *x, unsigned flags, gpa_array **values, gpa_array **inverse)
{
    return unique("unique_inverse", x, flags,
                  (gpa_array * *[RESULTS]){values, [INVERSE] = inverse});
}

/* For each element of `x`, the one element of the set that it could equal. The set has some. */
static gpa_array *candidates(gpa_array *x, gpa_array *set, gpa_dtype dtype)
{
    gpa_context *context = gpi_context_of(set);
    gpa_auto gpa_array *cast = gpi_dense_as(context, set, dtype);
    gpa_auto gpa_array *sorted = gpa_sort(cast, GPA_FLAT, 0);
    gpa_auto gpa_array *all_but_last = gpi_narrow(sorted, 0, 0, set->size - 1);
    gpa_auto gpa_array *sought = gpi_dense_as(context, x, dtype);
    gpa_auto gpa_array *places = gpa_searchsorted(all_but_last, sought, GPA_SIDE_LEFT, NULL);

    return gpa_take(sorted, places, 0);
}

gpa_array *gpa_isin(gpa_array *x, gpa_array *set, unsigned flags)
{
    gpi_opcode compare = flags & GPA_INVERT ? GPI_OP_not_equal : GPI_OP_equal;
    gpa_context *context;

    if (gpi_common_context("isin", GPA_ARRAYS(x, set), &context) ||
        gpi_check_flagged("isin", x->storage ? x : set, flags, GPA_INVERT))
        return NULL;
    if (!set->storage)
        return gpi_apply(compare, (gpa_array *[]){x, set});
    if (set->size == 0)
        return (flags & GPA_INVERT ? gpa_ones : gpa_zeros)(context, GPA_BOOL, x->ndim, x->shape);

    /* An integer that wraps on its way to the set's dtype then fails the exact comparison. */
    bool integers = x->storage && gpi_kind_of(x->dtype) == GPI_KIND_INTEGER &&
                    gpi_kind_of(set->dtype) == GPI_KIND_INTEGER;
    gpa_dtype dtype = integers ? set->dtype : gpi_compared_dtype(x, set);
    if (gpi_context_check_dtype(context, "isin", dtype))
        return NULL;
    gpi_composite_begin();
    return gpi_composite_result(gpi_consume(compare, gpa_retain(x), candidates(x, set, dtype)));
}
