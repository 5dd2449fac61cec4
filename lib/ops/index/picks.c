#include "config.h"

#include "ops/index/picks.h"

#include "array/defer.h"
#include "array/shape.h"
#include "array/slice.h"
#include "ops/elementwise.h"
#include "ops/sort/compact.h"

#include <string.h>

/* Each axis of the array, each new axis, and an ellipsis. */
#define MAX_ITEMS (2 * GPA_MAX_DIMS + 1)

/* An array among the items, and the axes that it indexes: of `x`, and of the view in which arrays
 * leave their axes whole. A 0-d mask indexes none, and picks once or never. */
typedef struct term {
    gpa_array *array;
    int axis, view_axis;
} term;

/* The items, split into a basic index and the arrays. */
typedef struct parsed {
    int nitems, nterms;
    gpa_index items[MAX_ITEMS + GPA_MAX_DIMS];
    term terms[MAX_ITEMS];
    int first; /* As in gpi_picks. */
} parsed;

static bool is_mask(const gpa_array *array)
{
    return array->dtype == GPA_BOOL;
}

static bool is_pick(const gpa_index *item)
{
    return item->kind == GPA_INDEX_ARRAY;
}

bool gpi_has_picks(int count, const gpa_index *items)
{
    for (int i = 0; items && i < count; i++)
        if (is_pick(&items[i]))
            return true;
    return false;
}

bool gpi_is_whole_mask(const gpa_array *x, int count, const gpa_index *items)
{
    const gpa_array *mask = count == 1 && items && is_pick(items) ? items->array : NULL;

    return x && x->storage && mask && mask->storage && is_mask(mask) &&
           gpi_context_of(mask) == gpi_context_of(x) && mask->ndim == x->ndim &&
           memcmp(mask->shape, x->shape, (size_t)x->ndim * sizeof *x->shape) == 0;
}

gpa_status gpi_check_integers(const char *operation, const char *what, gpa_array *x,
                              gpa_array *indices)
{
    gpa_context *context;

    if (gpi_check_array(operation, indices) ||
        gpi_common_context(operation, GPA_ARRAYS(x, indices), &context))
        return gpa_error_status();
    if (gpi_kind_of(indices->dtype) == GPI_KIND_INTEGER)
        return GPA_OK;
    return gpi_fail(GPA_ERROR_DTYPE, "%s: %s must be integers, not %s", operation, what,
                    gpi_dtypes[indices->dtype].name);
}

static gpa_status check_pick(const char *operation, gpa_array *x, gpa_array *array)
{
    gpa_context *context;

    if (gpi_check_array(operation, array))
        return gpa_error_status();
    if (is_mask(array))
        return gpi_common_context(operation, GPA_ARRAYS(x, array), &context);
    return gpi_check_integers(operation, "indices", x, array);
}

/* How many axes of the array an item other than an ellipsis takes. */
static int axes_taken(const gpa_index *item)
{
    if (is_pick(item))
        return is_mask(item->array) ? item->array->ndim : 1;
    return item->kind == GPA_INDEX_AT || item->kind == GPA_INDEX_RANGE;
}

static gpa_status count_axes(const char *operation, gpa_array *x, int count, const gpa_index *items,
                             int *taken)
{
    if (count < 0 || (count > 0 && !items))
        return gpi_fail(GPA_ERROR_VALUE, "%s: there is no list of %d items", operation, count);
    *taken = 0;
    for (int i = 0; i < count && i < MAX_ITEMS; i++) {
        if (is_pick(&items[i]) && check_pick(operation, x, items[i].array))
            return gpa_error_status();
        *taken += axes_taken(&items[i]);
    }
    if (*taken > x->ndim || count > MAX_ITEMS)
        return gpi_fail(GPA_ERROR_INDEX, "%s: too many indices (%d) for shape %s", operation,
                        count > MAX_ITEMS ? count : *taken,
                        gpi_format_shape(x->ndim, x->shape).text);
    return GPA_OK;
}

/* The arrays' axes replace them in the result if they stand together, and otherwise come first.
 * For that question, an integer counts as an array. */
static void parse(parsed *p, int count, const gpa_index *items, int spare)
{
    int axis = 0, view_axis = 0, last = -1;

    p->nitems = p->nterms = p->first = 0;
    for (int i = 0; i < count; i++) {
        const gpa_index *item = &items[i];
        int taken = item->kind == GPA_INDEX_ELLIPSIS ? spare : axes_taken(item);

        if (is_pick(item) || item->kind == GPA_INDEX_AT) {
            p->first = last < 0 ? view_axis : last == i - 1 ? p->first : 0;
            last = i;
        }
        if (is_pick(item)) {
            p->terms[p->nterms++] = (term){item->array, axis, view_axis};
            for (int k = 0; k < taken; k++)
                p->items[p->nitems++] = (gpa_index)GPA_WHOLE;
        } else {
            p->items[p->nitems++] = *item;
        }
        axis += taken;
        view_axis += item->kind == GPA_INDEX_AT ? 0 : item->kind == GPA_INDEX_NEWAXIS ? 1 : taken;
    }
}

/* It takes over the reference. */
static gpa_array *scaled(gpa_array *numbers, int64_t stride)
{
    return stride == 1 ? numbers : gpi_consume(GPI_OP_multiply, numbers, gpa_int(stride));
}

/* It takes over both references. `sum` is NULL only for a first term. */
static gpa_array *plus(gpa_array *sum, gpa_array *addend)
{
    return sum ? gpi_consume(GPI_OP_add, sum, addend) : addend;
}

/* As in NumPy and the array API standard, a length of 0 fits any axis. */
static bool mask_fits(const gpa_array *mask, const int64_t *shape)
{
    for (int axis = 0; axis < mask->ndim; axis++)
        if (mask->shape[axis] != shape[axis] && mask->shape[axis] != 0)
            return false;
    return true;
}

static gpa_array *starts_of_mask(const char *operation, const term *t, const gpi_geometry *view)
{
    const gpa_array *mask = t->array;
    const int64_t *shape = view->shape + t->view_axis, *strides = view->strides + t->view_axis;
    gpa_array *starts = NULL;
    int axis = mask->ndim - 1;

    if (!mask_fits(mask, shape))
        return GPI_FAIL_NULL(GPA_ERROR_INDEX,
                             "%s: a mask of shape %s does not match %s, from axis %d", operation,
                             gpi_format_shape(mask->ndim, mask->shape).text,
                             gpi_format_shape(mask->ndim, shape).text, t->axis);
    gpa_array *rest = gpi_flat_nonzero(t->array);
    /* Axes are peeled off until one stride walks all that remain. */
    for (; rest && axis > 0 && !gpi_is_dense(axis + 1, shape, strides, NULL, strides[axis]);
         axis--) {
        gpa_array *place = gpi_consume(GPI_OP_remainder, gpa_retain(rest), gpa_int(shape[axis]));
        starts = plus(starts, scaled(place, strides[axis]));
        rest = gpi_consume(GPI_OP_floor_divide, rest, starts ? gpa_int(shape[axis]) : NULL);
    }
    return plus(starts, scaled(rest, axis < 0 ? 0 : strides[axis]));
}

static gpa_array *starts_of(const char *operation, const term *t, const gpi_geometry *view)
{
    if (is_mask(t->array))
        return starts_of_mask(operation, t, view);
    return scaled(gpi_check_indices((gpi_index_site){operation, t->axis}, t->array,
                                    view->shape[t->view_axis]),
                  view->strides[t->view_axis]);
}

static gpa_array *sum_starts(const char *operation, gpa_context *context, const parsed *p,
                             const gpi_geometry *view)
{
    gpa_array *sum = NULL;

    for (int i = 0; i < p->nterms; i++) {
        gpa_array *starts = starts_of(operation, &p->terms[i], view);
        if (starts && sum)
            gpa_replace(&sum, gpi_map(operation, GPI_OP_add, GPA_INT64, GPA_INT64,
                                      GPA_ARRAYS(sum, starts)));
        else
            gpa_replace(&sum, gpa_retain(starts));
        gpa_release(starts);
        if (!sum)
            return NULL;
    }
    return sum ? sum : gpa_zeros(context, GPA_INT64, 0, NULL);
}

/* The view without the axes that arrays index. */
static void cut_slice(gpi_geometry *slice, const parsed *p, const gpi_geometry *view)
{
    bool indexed[GPA_MAX_DIMS] = {false};

    for (const term *t = p->terms; t < p->terms + p->nterms; t++)
        for (int k = 0; k < (is_mask(t->array) ? t->array->ndim : 1); k++)
            indexed[t->view_axis + k] = true;
    slice->ndim = 0;
    slice->offset = view->offset;
    for (int axis = 0; axis < view->ndim; axis++) {
        if (indexed[axis])
            continue;
        slice->shape[slice->ndim] = view->shape[axis];
        slice->strides[slice->ndim++] = view->strides[axis];
    }
}

/* Fails if what is picked could not be an array. */
static gpa_status check_picked(const char *operation, const gpa_array *x, const gpi_picks *picks)
{
    int64_t shape[2 * GPA_MAX_DIMS];

    if (!picks->starts)
        return gpa_error_status();
    return gpi_check_shape(operation, x->dtype, gpi_picked_shape(picks, shape), shape);
}

gpa_status gpi_pick_items(const char *operation, gpa_array *x, int count, const gpa_index *items,
                          gpi_picks *picks)
{
    gpi_geometry view;
    parsed p;
    int taken = 0;

    picks->starts = NULL;
    if (gpi_check_array(operation, x) || count_axes(operation, x, count, items, &taken))
        return gpa_error_status();
    parse(&p, count, items, x->ndim - taken);
    if (gpi_slice_geometry(operation, x, p.nitems, p.items, &view))
        return gpa_error_status();
    cut_slice(&picks->slice, &p, &view);
    picks->first = p.first;
    picks->distinct = true;
    for (int i = 0; i < p.nterms; i++)
        picks->distinct &= is_mask(p.terms[i].array);
    picks->starts = sum_starts(operation, gpi_context_of(x), &p, &view);
    return check_picked(operation, x, picks);
}

gpa_status gpi_pick_along_axis(const char *operation, gpa_array *x, gpa_array *indices, int axis,
                               gpi_picks *picks)
{
    gpi_geometry lines;

    *picks = (gpi_picks){.starts = NULL};
    if (gpi_check_array(operation, x) || gpi_check_integers(operation, "indices", x, indices) ||
        gpi_check_axis(operation, x->ndim, &axis))
        return gpa_error_status();

    bool fits = indices->ndim == x->ndim;
    lines = (gpi_geometry){.ndim = x->ndim, .offset = x->offset};
    for (int i = 0; fits && i < x->ndim; i++) {
        lines.shape[i] = i == axis ? 1 : x->shape[i];
        lines.strides[i] = x->strides[i];
        fits = lines.shape[i] == 1 || indices->shape[i] == 1 || lines.shape[i] == indices->shape[i];
    }
    if (!fits)
        return gpi_fail(GPA_ERROR_SHAPE,
                        "%s: indices of shape %s do not fit shape %s along axis %d", operation,
                        gpi_format_shape(indices->ndim, indices->shape).text,
                        gpi_format_shape(x->ndim, x->shape).text, axis);
    gpa_array *places =
        gpi_check_indices((gpi_index_site){operation, axis}, indices, x->shape[axis]);
    picks->starts = gpi_consume(GPI_OP_add, scaled(places, x->strides[axis]),
                                gpi_positions_of(gpi_context_of(x), &lines));
    return check_picked(operation, x, picks);
}

int gpi_picked_shape(const gpi_picks *picks, int64_t *shape)
{
    int ndim = 0;

    for (int axis = 0; axis <= picks->slice.ndim; axis++) {
        for (int i = 0; axis == picks->first && i < picks->starts->ndim; i++)
            shape[ndim++] = picks->starts->shape[i];
        if (axis < picks->slice.ndim)
            shape[ndim++] = picks->slice.shape[axis];
    }
    return ndim;
}
