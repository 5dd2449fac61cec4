#include "config.h"

#include "array/defer.h"
#include "array/shape.h"
#include "array/view.h"
#include "ops/elementwise.h"

/* Rolling `n` axes in one pass over memory copies 2^n blocks, each with a plan. */
#define AXES_PER_PASS 3

/* Bit `i` of `block` picks the part along `axes[i]` that wraps round. */
static gpa_status copy_block(gpa_array *result, gpa_array *x, const int64_t *shifts, int count,
                             const int *axes, int block)
{
    gpi_geometry to, from;

    gpi_geometry_of(&to, result);
    gpi_geometry_of(&from, x);
    for (int i = 0; i < count; i++) {
        int64_t shift = shifts[axes[i]], rest = x->shape[axes[i]] - shift;
        bool wraps = block >> i & 1;
        gpi_geometry_narrow(&to, axes[i], wraps ? 0 : shift, wraps ? shift : rest);
        gpi_geometry_narrow(&from, axes[i], wraps ? rest : 0, wraps ? shift : rest);
    }
    gpa_auto gpa_array *place = gpi_array_view(result, &to), *part = gpi_array_view(x, &from);
    return place && part ? gpi_write("roll", place, part) : gpa_error_status();
}

static gpa_array *roll_pass(gpa_array *x, const int64_t *shifts, int count, const int *axes)
{
    gpa_auto gpa_array *result = gpa_empty(gpi_context_of(x), x->dtype, x->ndim, x->shape);

    for (int block = 0; result && block < 1 << count; block++)
        if (copy_block(result, x, shifts, count, axes, block))
            return NULL;
    return gpa_retain(result);
}

/* How far each element's source lies from it in memory, for a shift along one axis. */
static gpa_array *distances(const gpa_array *x, int axis, int64_t shift)
{
    gpi_geometry counting;

    gpi_geometry_of(&counting, x);
    counting.offset = 0;
    for (int i = 0; i < x->ndim; i++)
        counting.strides[i] = i == axis;
    gpa_auto gpa_array *wraps =
        gpi_consume(GPI_OP_less, gpi_positions_of(gpi_context_of(x), &counting), gpa_int(shift));
    gpa_auto gpa_array *around = gpa_int((x->shape[axis] - shift) * x->strides[axis]);
    gpa_auto gpa_array *back = gpa_int(-shift * x->strides[axis]);
    return gpa_where(wraps, around, back);
}

/* A gather fuses with whatever uses it, so a periodic stencil is one kernel. */
static gpa_array *roll_deferred(gpa_array *x, const int64_t *shifts, int count, const int *axes)
{
    gpi_geometry geometry;

    gpi_composite_begin();
    gpi_geometry_of(&geometry, x);
    geometry.offset = 0;
    gpa_auto gpa_array *positions = gpi_positions_of(gpi_context_of(x), &geometry);
    for (int i = 0; i < count; i++)
        positions = gpi_consume(GPI_OP_add, positions, distances(x, axes[i], shifts[axes[i]]));
    return gpi_composite_result(gpi_gather(x->storage, x->offset, positions));
}

/* There is a shift for each axis, from 0 up to its length. */
static gpa_array *roll(gpa_array *x, const int64_t *shifts)
{
    int axes[GPA_MAX_DIMS], count = 0;

    for (int axis = 0; axis < x->ndim; axis++)
        if (shifts[axis] != 0)
            axes[count++] = axis;
    if (count == 0)
        return gpa_full(gpi_context_of(x), x->dtype, x->ndim, x->shape, x);
    /* A CPU copies blocks several times as fast as it gathers. */
    if (!gpi_on_host(gpi_context_of(x)))
        return roll_deferred(x, shifts, count, axes);

    /* A stencil rolls one array several times, and each block would compute its part again. */
    gpa_array *result = gpa_evaluate(1, &x) == GPA_OK ? gpa_retain(x) : NULL;
    for (int done = 0; result && done < count; done += AXES_PER_PASS) {
        int now = count - done < AXES_PER_PASS ? count - done : AXES_PER_PASS;
        gpa_replace(&result, roll_pass(result, shifts, now, axes + done));
    }
    return result;
}

static gpa_array *roll_axes(gpa_array *x, int nshifts, const int64_t *shifts, int naxes,
                            const int *axes)
{
    int64_t totals[GPA_MAX_DIMS] = {0};

    if (nshifts < 0 || naxes < 0 || (nshifts > 0 && !shifts) || (naxes > 0 && !axes) ||
        (nshifts != naxes && nshifts != 1 && naxes != 1))
        return GPI_FAIL_NULL(GPA_ERROR_VALUE, "roll: a list of %d shifts does not go with %d axes",
                             nshifts, naxes);
    for (int i = 0; i < (nshifts == 1 ? naxes : nshifts); i++) {
        int axis = axes[naxes == 1 ? 0 : i];
        if (gpi_check_axis("roll", x->ndim, &axis))
            return NULL;
        int64_t length = x->shape[axis];
        if (x->size > 0)
            totals[axis] = (totals[axis] + shifts[nshifts == 1 ? 0 : i] % length + length) % length;
    }
    return roll(x, totals);
}

gpa_array *gpa_roll(gpa_array *x, int nshifts, const int64_t *shifts, int naxes, const int *axes)
{
    if (gpi_check_array("roll", x))
        return NULL;
    if (naxes != -1)
        return roll_axes(x, nshifts, shifts, naxes, axes);

    gpa_auto gpa_array *flat = gpa_reshape(x, 1, &x->size);
    gpa_auto gpa_array *rolled = flat ? roll_axes(flat, nshifts, shifts, GPA_AXES(0)) : NULL;
    return gpa_reshape(rolled, x->ndim, x->shape);
}
