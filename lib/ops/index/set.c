/* Writing to what an index picks. */
#include "config.h"

#include "array/create.h"
#include "array/defer.h"
#include "array/shape.h"
#include "core/arith.h"
#include "ops/assign.h"
#include "ops/elementwise.h"
#include "ops/index/picks.h"
#include "ops/index/scatter.h"

/* The operations whose values for one element can be totalled first, in any grouping. */
static const struct {
    gpi_opcode apply, combine;
} accumulations[] = {
    {GPI_OP_add, GPI_OP_add},
    {GPI_OP_subtract, GPI_OP_add},
    {GPI_OP_multiply, GPI_OP_multiply},
    {GPI_OP_maximum, GPI_OP_maximum},
    {GPI_OP_minimum, GPI_OP_minimum},
    {GPI_OP_bitwise_and, GPI_OP_bitwise_and},
    {GPI_OP_bitwise_or, GPI_OP_bitwise_or},
    {GPI_OP_bitwise_xor, GPI_OP_bitwise_xor},
    {GPI_OP_logical_and, GPI_OP_logical_and},
    {GPI_OP_logical_or, GPI_OP_logical_or},
    {GPI_OP_logical_xor, GPI_OP_logical_xor},
};

static gpa_status check_write(const char *operation, gpa_array *x, gpa_array *value)
{
    if (!value)
        return gpi_fail_null_handle(operation);
    if (gpi_check_target(operation, x))
        return gpa_error_status();
    return gpi_check_fill(operation, gpi_context_of(x), x->dtype, value);
}

/* `value` in `dtype`, in memory that writing to `x` leaves alone. */
static gpa_array *set_aside(gpa_array *value, gpa_dtype dtype, gpa_array *x)
{
    gpi_geometry geometry;

    if (value->storage && value->dtype == dtype &&
        !gpi_storages_may_share(value->storage, x->storage))
        return gpa_retain(value);
    gpi_geometry_like(&geometry, value);
    return gpi_lay_out(gpi_context_of(x), value, dtype, &geometry);
}

/* The values as a matrix, with a row for each start and a column for each element of the slice. */
static gpa_array *as_matrix(const char *operation, gpa_array *values, const gpi_picks *picks)
{
    int64_t shape[GPA_MAX_DIMS], strides[GPA_MAX_DIMS];
    int ndim = gpi_picked_shape(picks, shape), nstarts = picks->starts->ndim;

    if (!values)
        return NULL;
    if (!gpi_broadcast_strides(values, ndim, shape, strides))
        return GPI_FAIL_NULL(
            GPA_ERROR_SHAPE, "%s: shape %s does not broadcast to the %s that is picked", operation,
            gpi_format_shape(values->ndim, values->shape).text, gpi_format_shape(ndim, shape).text);
    gpi_geometry geometry = {.ndim = ndim, .offset = values->offset};
    for (int i = 0; i < ndim; i++) {
        int axis = i < nstarts ? picks->first + i : i < nstarts + picks->first ? i - nstarts : i;
        geometry.shape[i] = shape[axis];
        geometry.strides[i] = strides[axis];
    }
    gpa_auto gpa_array *spread = gpi_array_view(values, &geometry);
    return gpa_reshape(
        spread, GPA_SHAPE(picks->starts->size, gpi_product(picks->slice.ndim, picks->slice.shape)));
}

/* Waits for the indices' check. On a device it also learns whether the starts ascend, as they often
 * do, which saves sorting them. */
static gpa_status examine_starts(gpi_scatter *s, bool on_host)
{
    int64_t ascending = 0;

    gpa_status status = gpi_storage_evaluate(gpi_context_of(s->starts), 1, &s->starts->storage);
    if (status != GPA_OK || on_host || s->starts->size == 1)
        return status == GPA_OK ? gpi_storage_verify(s->starts->storage) : status;
    gpa_auto gpa_array *rises =
        gpi_consume(GPI_OP_less, gpa_slice(s->starts, GPA_INDEX(GPA_RANGE(0, -1))),
                    gpa_slice(s->starts, GPA_INDEX(GPA_RANGE(1, GPA_NONE))));
    gpa_auto gpa_array *always = gpa_all(rises, GPA_ALL_AXES, 0);
    status = gpa_item_int(always, &ascending);
    s->distinct = ascending != 0;
    return status;
}

/* It takes over the reference. */
static gpa_array *flattened(gpa_array *x)
{
    gpa_replace(&x, gpa_reshape(x, GPA_SHAPE(-1)));
    return x;
}

static gpa_status scatter(const char *operation, gpi_scatter s, const gpi_picks *picks,
                          gpa_array *value)
{
    gpa_context *context = gpi_context_of(s.target);
    gpa_dtype dtype = s.target->dtype;
    bool on_host = gpi_on_host(context);

    gpa_auto gpa_array *own =
        set_aside(value, s.apply == GPI_OP_copy ? dtype : gpi_dtypes[dtype].computed, s.target);
    gpa_auto gpa_array *values = as_matrix(operation, own, picks);
    if (!values || values->size == 0)
        return values ? gpi_storage_verify(picks->starts->storage) : gpa_error_status();
    gpa_auto gpa_array *starts = flattened(gpa_retain(picks->starts));
    gpa_auto gpa_array *columns = flattened(gpi_positions_of(context, &picks->slice));
    if (!starts || !columns)
        return gpa_error_status();

    s.values = values;
    s.starts = starts;
    s.columns = columns;
    s.distinct = picks->distinct;
    gpa_status status = s.distinct ? GPA_OK : examine_starts(&s, on_host);
    if (status != GPA_OK)
        return status;
    return on_host ? gpi_scatter_on_host(&s) : gpi_scatter_on_device(&s);
}

/* Ends the composite operation in which the picks were made, with `status`. */
static gpa_status finish_writing(const char *operation, gpi_scatter s, gpi_picks *picks,
                                 gpa_array *value, gpa_status status)
{
    if (status == GPA_OK)
        status = scatter(operation, s, picks, value);
    gpa_release(picks->starts);
    gpi_composite_end(NULL);
    return status;
}

static gpi_scatter copying_to(gpa_array *x)
{
    return (gpi_scatter){.target = x, .apply = GPI_OP_copy, .combine = GPI_OP_copy};
}

/* One value under a mask is a `where`, which waits for nothing and fuses. */
static gpa_status fill_masked(gpa_array *x, gpa_array *mask, gpa_array *value)
{
    gpi_composite_begin();
    gpa_array *one = set_aside(value, x->dtype, x), *filled = gpa_where(mask, one, x);
    gpa_status status = gpa_assign(x, filled);
    gpa_release(filled);
    gpa_release(one);
    gpi_composite_end(NULL);
    return status;
}

gpa_status gpa_setitem(gpa_array *x, int count, const gpa_index *items, gpa_array *value)
{
    gpi_picks picks;

    if (check_write("setitem", x, value))
        return gpa_error_status();
    if (!gpi_has_picks(count, items)) {
        gpa_auto gpa_array *view = gpa_slice(x, count, items);
        return gpa_assign(view, value);
    }
    if (value->ndim == 0 && gpi_is_whole_mask(x, count, items))
        return fill_masked(x, items->array, value);
    gpi_composite_begin();
    return finish_writing("setitem", copying_to(x), &picks, value,
                          gpi_pick_items("setitem", x, count, items, &picks));
}

gpa_status gpa_put_along_axis(gpa_array *x, gpa_array *indices, gpa_array *value, int axis)
{
    const char *operation = "put_along_axis";
    gpi_picks picks;

    if (check_write(operation, x, value))
        return gpa_error_status();
    gpi_composite_begin();
    return finish_writing(operation, copying_to(x), &picks, value,
                          gpi_pick_along_axis(operation, x, indices, axis, &picks));
}

static gpa_status accumulate(const char *operation, gpi_opcode op, gpa_array *x, int count,
                             const gpa_index *items, gpa_array *value)
{
    gpi_scatter s = copying_to(x);
    gpi_picks picks;

    if (check_write(operation, x, value) ||
        gpi_check_output_dtype(operation, gpa_result_type(GPA_ARRAYS(x, value), 0, NULL), x))
        return gpa_error_status();
    for (int i = 0; i < GPI_COUNT(accumulations); i++) {
        if (accumulations[i].apply == op) {
            s.apply = op;
            s.combine = accumulations[i].combine;
        }
    }
    if (s.apply != op)
        return gpi_fail(GPA_ERROR_VALUE, "%s: %s does not accumulate", operation, gpi_ops[op].name);
    if (!gpi_op_code(op, gpi_dtypes[x->dtype].computed))
        return gpi_fail(GPA_ERROR_DTYPE, "%s: %s does not take %s", operation, gpi_ops[op].name,
                        gpi_dtypes[x->dtype].name);
    gpi_composite_begin();
    return finish_writing(operation, s, &picks, value,
                          gpi_pick_items(operation, x, count, items, &picks));
}

gpa_status gpa_add_at(gpa_array *x, int count, const gpa_index *items, gpa_array *value)
{
    return accumulate("add_at", GPI_OP_add, x, count, items, value);
}

gpa_status gpa_op_apply_at(const gpa_op *op, gpa_array *x, int count, const gpa_index *items,
                           gpa_array *value)
{
    return op ? accumulate("op_apply_at", gpi_opcode_of(op), x, count, items, value)
              : gpi_fail_null_handle("op_apply_at");
}
