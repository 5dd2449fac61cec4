/* A pass as matrix products with the columns of slide.h, which are made a piece of y at a time so
 * that they stay small. */
#include "config.h"

#include "array/create.h"
#include "array/defer.h"
#include "array/shape.h"
#include "array/view.h"
#include "core/arith.h"
#include "core/context.h"
#include "ops/conv/slide.h"
#include "ops/elementwise.h"

/* On the host a piece should stay in the cache, at this many bytes for each core; but with fewer
 * places than that, BLAS spends too long on packing the filters. */
#define HOST_BYTES_PER_CORE (1 << 20)
#define HOST_LEAST_PLACES 1024

/* Columns lie with the channels last only if that makes runs this long: a sector of a GPU's cache.
 */
#define LEAST_RUN 8

/* The batch, and the problem's axes. */
#define PLACE_DIMS (1 + GPA_CONV_MAX_AXES)

static gpa_dtype wide_of(const gpi_conv_problem *p)
{
    return gpi_dtypes[p->dtype].computed;
}

/* Whether x is its own columns. */
static bool is_pointwise(const gpi_conv_problem *p)
{
    for (const gpi_conv_axis *a = p->axes; a < p->axes + GPA_CONV_MAX_AXES; a++)
        if (a->length[GPI_CONV_W] > 1 || a->stride > 1 || a->padding != 0 ||
            a->length[GPI_CONV_X] != a->length[GPI_CONV_Y])
            return false;
    return true;
}

static gpa_array *channels_before_batch(const gpi_conv_pass *piece, gpi_conv_tensor tensor)
{
    return gpa_swapaxes(piece->tensors[tensor], 0, 1);
}

/* Images as a stack of matrices (group, channel, place): a view if their strides allow. */
static gpa_array *as_matrices(const gpi_conv_pass *piece, gpi_conv_tensor tensor)
{
    const gpi_conv_problem *p = &piece->problem;
    gpa_auto gpa_array *images = channels_before_batch(piece, tensor);

    return gpa_reshape(images,
                       GPA_SHAPE(p->groups, -1, p->batch * gpi_conv_size_along_axes(p, tensor)));
}

/* `images = a @ b`. */
static gpa_status multiply_into(const gpi_conv_pass *piece, gpi_conv_tensor tensor, gpa_array *a,
                                gpa_array *b)
{
    gpa_auto gpa_array *matrices = as_matrices(piece, tensor);

    if (!matrices || matrices->storage == piece->tensors[tensor]->storage)
        return gpa_gemm(1, a, b, 0, matrices);
    gpa_auto gpa_array *images = channels_before_batch(piece, tensor);
    if (!images || !gpa_replace(&matrices, gpa_matmul(a, b)) ||
        !gpa_replace(&matrices, gpa_reshape(matrices, images->ndim, images->shape)))
        return gpa_error_status();
    return gpi_write(piece->operation, images, matrices);
}

static gpa_array *new_columns(const gpi_conv_pass *piece)
{
    static const int channels_last[] = {2, 0, 1};
    const gpi_conv_problem *p = &piece->problem;
    gpi_geometry geometry;

    gpi_dense_geometry(&geometry,
                       GPA_SHAPE(p->groups, p->inputs * gpi_conv_size_along_axes(p, GPI_CONV_W),
                                 p->batch * gpi_conv_size_along_axes(p, GPI_CONV_Y)),
                       p->channels_last && p->inputs >= LEAST_RUN ? channels_last : NULL);
    return gpi_allocate(piece->context, wide_of(p), &geometry);
}

static gpa_array *columns_of(const gpi_conv_pass *piece)
{
    if (is_pointwise(&piece->problem))
        return gpi_consume_cast(as_matrices(piece, GPI_CONV_X), wide_of(&piece->problem));

    gpi_conv_pass wide = *piece;
    gpa_auto gpa_array *x = wide.tensors[GPI_CONV_X] =
        gpi_consume_cast(gpa_retain(piece->tensors[GPI_CONV_X]), wide_of(&piece->problem));
    gpa_auto gpa_array *columns = x ? new_columns(piece) : NULL;
    return columns && gpi_conv_slide_columns(&wide, SLIDE_UNFOLD, columns) == GPA_OK
               ? gpa_retain(columns)
               : NULL;
}

/* Without BLAS the sum is deferred, and would keep the columns of every piece. */
static gpa_status add_product(gpa_array *a, gpa_array *b, bool first, gpa_array *sum)
{
    gpa_status status = gpa_gemm(1, a, b, first ? 0 : 1, sum);
    return status == GPA_OK ? gpa_evaluate(1, &sum) : status;
}

/* `filters` is w as a stack of matrices (group, output channel, element of a filter). */
static gpa_status run_piece(const gpi_conv_pass *piece, gpa_array *filters, bool first)
{
    const gpi_conv_problem *p = &piece->problem;
    gpa_auto gpa_array *columns = p->result == GPI_CONV_X ? NULL : columns_of(piece);

    if (p->result == GPI_CONV_Y)
        return multiply_into(piece, GPI_CONV_Y, filters, columns);

    gpa_auto gpa_array *y = gpi_consume_cast(as_matrices(piece, GPI_CONV_Y), wide_of(p));
    gpa_auto gpa_array *other = gpa_matrix_transpose(p->result == GPI_CONV_W ? columns : filters);
    if (p->result == GPI_CONV_W)
        return add_product(y, other, first, filters);
    if (is_pointwise(p))
        return multiply_into(piece, GPI_CONV_X, other, y);
    columns = new_columns(piece);
    gpa_status status = gpa_gemm(1, other, y, 0, columns);
    return status == GPA_OK ? gpi_conv_slide_columns(piece, SLIDE_FOLD, columns) : status;
}

/* Runs the places of y in a box as a pass of its own, on the part of x that they meet. */
static gpa_status run_box(const gpi_conv_pass *pass, gpa_array *filters, const int64_t *start,
                          const int64_t *count, bool first)
{
    gpi_conv_pass piece = *pass;
    gpi_geometry x, y;

    gpi_geometry_of(&x, pass->tensors[GPI_CONV_X]);
    gpi_geometry_of(&y, pass->tensors[GPI_CONV_Y]);
    piece.problem.batch = gpi_min(count[0], pass->problem.batch - start[0]);
    gpi_geometry_narrow(&x, 0, start[0], piece.problem.batch);
    gpi_geometry_narrow(&y, 0, start[0], piece.problem.batch);
    for (int i = 0; i < GPA_CONV_MAX_AXES; i++) {
        gpi_conv_axis *a = &piece.problem.axes[i];
        int64_t places = gpi_min(count[1 + i], a->length[GPI_CONV_Y] - start[1 + i]);
        int64_t low = start[1 + i] * a->stride - a->padding, last = a->length[GPI_CONV_X] - 1;
        int64_t high = low + (places - 1) * a->stride + (a->length[GPI_CONV_W] - 1) * a->dilation;
        int64_t from = gpi_min(gpi_max(low, 0), last), to = gpi_min(gpi_max(high, 0), last);

        a->length[GPI_CONV_X] = to - from + 1;
        a->length[GPI_CONV_Y] = places;
        a->padding = from - low;
        gpi_geometry_narrow(&x, 2 + i, from, a->length[GPI_CONV_X]);
        gpi_geometry_narrow(&y, 2 + i, start[1 + i], places);
    }
    gpa_auto gpa_array *xs = gpi_array_view(pass->tensors[GPI_CONV_X], &x);
    gpa_auto gpa_array *ys = gpi_array_view(pass->tensors[GPI_CONV_Y], &y);
    piece.tensors[GPI_CONV_X] = xs;
    piece.tensors[GPI_CONV_Y] = ys;
    return xs && ys ? run_piece(&piece, filters, first) : gpa_error_status();
}

/* How many places of y a piece may have. Each takes a column, and perhaps a copy of its part of y.
 */
static int64_t places_in_piece(const gpi_conv_pass *pass)
{
    const gpi_conv_problem *p = &pass->problem;
    int64_t bytes = p->groups * (p->inputs * gpi_conv_size_along_axes(p, GPI_CONV_W) + p->outputs) *
                    gpi_itemsize(wide_of(p));
    int64_t allowed = gpi_conv_pieces_in_scratch(p, bytes);
    int64_t cached =
        (int64_t)pass->context->device->info.compute_units * HOST_BYTES_PER_CORE / bytes;

    return gpi_on_host(pass->context) ? gpi_min(allowed, gpi_max(cached, HOST_LEAST_PLACES))
                                      : allowed;
}

/* A box is whole along its last axes, and 1 long before the one that it cuts. */
static gpa_status run_boxes(const gpi_conv_pass *pass, gpa_array *filters)
{
    int64_t count[PLACE_DIMS], boxes[PLACE_DIMS], room = places_in_piece(pass);
    gpa_status status = GPA_OK;

    for (int i = PLACE_DIMS - 1; i >= 0; i--) {
        int64_t length = i ? pass->problem.axes[i - 1].length[GPI_CONV_Y] : pass->problem.batch;
        boxes[i] = gpi_conv_cut(length, &room);
        count[i] = gpi_ceil_div(length, boxes[i]);
    }
    for (int64_t box = 0; box < gpi_product(PLACE_DIMS, boxes) && status == GPA_OK; box++) {
        int64_t start[PLACE_DIMS];
        for (int64_t i = PLACE_DIMS - 1, rest = box; i >= 0; rest /= boxes[i--])
            start[i] = rest % boxes[i] * count[i];
        status = run_box(pass, filters, start, count, box == 0);
    }
    return status;
}

/* Folding adds to x, which therefore starts as zeros. */
static gpa_array *new_result(const gpi_conv_pass *pass)
{
    const gpi_conv_problem *p = &pass->problem;
    gpi_geometry geometry;

    gpi_conv_geometry(p, p->result, &geometry);
    if (p->result != GPI_CONV_X || is_pointwise(p))
        return gpi_allocate(pass->context, wide_of(p), &geometry);
    return gpi_conv_zeros(pass->context, wide_of(p), &geometry);
}

gpa_array *gpi_conv_by_products(const gpi_conv_pass *given)
{
    gpi_conv_pass pass = *given;
    const gpi_conv_problem *p = &pass.problem;
    gpi_geometry stack;

    gpa_auto gpa_array *result = pass.tensors[p->result] = new_result(given);
    gpa_auto gpa_array *w = result ? gpi_conv_operand(&pass, GPI_CONV_W, wide_of(p), 1) : NULL;
    if (!w)
        return NULL;
    gpi_dense_geometry(
        &stack,
        GPA_SHAPE(p->groups, p->outputs, p->inputs * gpi_conv_size_along_axes(p, GPI_CONV_W)),
        NULL);
    stack.offset = w->offset;
    gpa_auto gpa_array *filters = gpi_array_view(w, &stack);
    return filters && run_boxes(&pass, filters) == GPA_OK ? gpa_retain(result) : NULL;
}
