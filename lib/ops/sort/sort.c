/* The public sorts, and the choice of who sorts the rows. */
#include "config.h"

#include "ops/sort/rows.h"

#include "array/shape.h"
#include "ops/elementwise.h"
#include "ops/sort/common.h"

uint64_t gpi_infinity_bits(gpa_dtype dtype)
{
    static const uint64_t bits[GPA_DTYPE_COUNT] = {
        [GPA_FLOAT16] = 0x7c00,
        [GPA_BFLOAT16] = 0x7f80,
        [GPA_FLOAT32] = 0x7f800000,
        [GPA_FLOAT64] = 0x7ff0000000000000,
    };
    return bits[gpi_dtypes[dtype].part];
}

uint64_t gpi_flipped_bits(gpa_dtype dtype, bool descending)
{
    uint64_t sign =
        gpi_dtypes[dtype].letter == 'i' ? (uint64_t)1 << (8 * gpi_itemsize(dtype) - 1) : 0;
    return descending ? ~sign : sign;
}

static gpa_array *sort_on_host(const gpi_rows *rows)
{
    gpa_array *x = rows->x;
    gpa_context *context = gpi_context_of(x);
    gpa_auto gpa_array *result =
        gpa_empty(context, rows->positions ? GPA_INT64 : x->dtype, x->ndim, x->shape);
    gpi_loan loans[2];

    if (gpi_borrow_for_loop("sort", GPA_ARRAYS(x, result), 1, loans) != GPA_OK)
        return NULL;
    int size = gpi_itemsize(x->dtype);
    gpa_status status = gpi_cpu_sort(gpi_threads_for(context, x->size * size), size, &rows->a,
                                     rows->positions, loans[0].memory, loans[1].memory);
    gpi_return(2, loans);
    return status == GPA_OK ? gpa_retain(result) : NULL;
}

static gpi_rows rows_of(gpa_array *x, bool descending, bool positions)
{
    int64_t length = x->shape[x->ndim - 1];
    sort_arguments a = {
        .rows = x->size / length,
        .length = length,
        .from_offset = x->offset,
        .infinity = gpi_infinity_bits(x->dtype),
        .flip = gpi_flipped_bits(x->dtype, descending),
    };
    return (gpi_rows){x, descending, positions, a};
}

static gpa_array *sort_real_rows(gpa_array *x, bool descending, bool positions)
{
    gpa_auto gpa_array *dense = gpa_ascontiguous(x);
    bool declined;

    if (!dense)
        return NULL;
    gpi_rows rows = rows_of(dense, descending, positions);
    if (gpi_on_host(gpi_context_of(dense)))
        return sort_on_host(&rows);
    gpa_array *result = gpi_sort_by_module(&rows, &declined);
    return declined ? gpi_sort_portably(&rows) : result;
}

/* Each stable sort keeps the order of the one before among its equals, so the keys go from the
 * least significant to the most. */
static gpa_array *sort_complex_rows(gpa_array *x, bool descending, bool positions)
{
    gpa_auto gpa_array *real = gpa_real(x), *imag = gpa_imag(x);
    gpa_auto gpa_array *nans = gpi_consume(
        GPI_OP_add,
        gpi_consume(GPI_OP_multiply, gpi_consume_cast(gpa_isnan(real), GPA_UINT8), gpa_int(2)),
        gpa_isnan(imag));
    gpa_auto gpa_array *order = sort_real_rows(imag, descending, true);

    for (int i = 0; i < 2; i++) {
        gpa_auto gpa_array *keys = gpa_take_along_axis(i == 0 ? real : nans, order, -1);
        gpa_auto gpa_array *next = sort_real_rows(keys, i == 0 && descending, true);
        gpa_replace(&order, gpa_take_along_axis(order, next, -1));
    }
    return positions ? gpa_retain(order) : gpa_take_along_axis(x, order, -1);
}

gpa_array *gpi_sort(gpa_array *x, int axis, bool descending, bool positions)
{
    if (!x)
        return NULL;
    if (x->size == 0 || x->shape[axis] == 1)
        return positions ? gpa_zeros(gpi_context_of(x), GPA_INT64, x->ndim, x->shape) : gpa_copy(x);

    gpi_composite_begin();
    gpa_auto gpa_array *rows = gpa_moveaxis(x, GPA_AXES(axis), GPA_AXES(-1));
    gpa_auto gpa_array *sorted = gpi_kind_of(x->dtype) == GPI_KIND_COMPLEX
                                     ? sort_complex_rows(rows, descending, positions)
                                     : sort_real_rows(rows, descending, positions);
    return gpi_composite_result(gpi_consume_cast(gpa_moveaxis(sorted, GPA_AXES(-1), GPA_AXES(axis)),
                                                 positions ? GPA_INT64 : x->dtype));
}

gpa_array *gpa_sort(gpa_array *x, int axis, unsigned flags)
{
    gpa_auto gpa_array *y = gpi_operand_along("sort", x, &axis, flags, GPA_DESCENDING);
    return gpi_sort(y, axis, flags & GPA_DESCENDING, false);
}

gpa_array *gpa_argsort(gpa_array *x, int axis, unsigned flags)
{
    gpa_auto gpa_array *y = gpi_operand_along("argsort", x, &axis, flags, GPA_DESCENDING);
    return gpi_sort(y, axis, flags & GPA_DESCENDING, true);
}
