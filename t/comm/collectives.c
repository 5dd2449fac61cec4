/* Every rank checks its own part against a plain loop over all the ranks' elements. Run directly,
 * it is a group of one; groups.sh runs larger ones. */
#include "config.h"

#include "t/comm/ranks.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TIMEOUT 120

static gpa_comm *comm;
static int rank, size;

static bool join(gpa_context *context)
{
    if (gpa_comm_context(comm) != context) {
        gpa_release(comm);
        comm = join_ranks(context, TIMEOUT);
    }
    rank = gpa_comm_rank(comm);
    size = gpa_comm_size(comm);
    return CHECK_THAT(comm != NULL, "%s", gpa_error_message());
}

/* Whole numbers whose sums and products overflow a byte, and are exact in float32. */
static double complex element(gpa_dtype dtype, int owner, int64_t i)
{
    int n = (int)((3 * owner + 5 * i + owner * (i / 7)) % 11);

    switch (gpa_dtype_kind(dtype)) {
    case 'b':
        return n % 4 > i % 3;
    case 'u':
        return n == 10 && owner < 2 ? 200 : n;
    case 'c':
        return n % 6 - 2 + (double)((owner + i) % 3 - 1) * I;
    default:
        return n == 10 && owner < 2 ? 100 : n - 5;
    }
}

static double complex combined(gpa_dtype dtype, gpa_comm_op op, int64_t i)
{
    double complex a = element(dtype, 0, i);

    for (int owner = 1; owner < size; owner++) {
        double complex b = element(dtype, owner, i);
        bool larger = creal(b) != creal(a) ? creal(b) > creal(a) : cimag(b) > cimag(a);
        a = op == GPA_COMM_SUM               ? a + b
            : op == GPA_COMM_PROD            ? a * b
            : larger == (op == GPA_COMM_MAX) ? b
                                             : a;
    }
    return a;
}

enum {
    COMBINED = -1
};

/* A kept vector on the CPU: the elements from `first` on of one rank, or of all COMBINED. */
static gpa_array *expected(gpa_dtype dtype, int owner, gpa_comm_op op, int64_t first, int64_t count)
{
    double complex *values = malloc((size_t)(count + 1) * sizeof *values);

    for (int64_t i = 0; i < count; i++)
        values[i] = owner < 0 ? combined(dtype, op, first + i) : element(dtype, owner, first + i);
    gpa_array *x = keep(
        gpa_from_host(keep(gpa_context_open("cpu")), GPA_COMPLEX128, GPA_SHAPE(count), values));
    free(values);
    if (gpa_isdtype(dtype, GPA_KIND_INTEGRAL))
        x = keep(gpa_astype(x, GPA_INT64));
    return keep(gpa_astype(x, dtype));
}

static gpa_array *elements_of(gpa_dtype dtype, int owner, int64_t count)
{
    return expected(dtype, owner, 0, 0, count);
}

static gpa_array *mine(gpa_dtype dtype, int64_t rows, int64_t columns)
{
    gpa_array *x = keep(gpa_copy(elements_of(dtype, rank, rows * columns)));
    return keep(
        gpa_reshape(keep(gpa_to_device(x, gpa_comm_context(comm))), GPA_SHAPE(rows, columns)));
}

#define CHECK_SAME(got, wanted, what) check_same(__LINE__, got, wanted, what)

static void check_same(int line, gpa_array *got, gpa_array *wanted, const char *what)
{
    int64_t wrong = -1;

    if (!check_that(__FILE__, line, got != NULL, "%s: %s", what, gpa_error_message()))
        return;
    gpa_array *a = keep(gpa_to_device(keep(gpa_ascontiguous(got)), gpa_context_of(wanted)));
    a = keep(gpa_reshape(a, GPA_SHAPE(gpa_size(wanted))));
    gpa_item_int(keep(GPA_EXPR("sum(a != wanted)", a, wanted)), &wrong);
    check_that(__FILE__, line, wrong == 0 && gpa_dtype_of(got) == gpa_dtype_of(wanted),
               "rank %d: %s of %lld %s has %lld wrong %s", rank, what, (long long)gpa_size(wanted),
               gpa_dtype_name(gpa_dtype_of(wanted)), (long long)wrong, gpa_error_message());
}

static void check_reductions(gpa_dtype dtype, gpa_comm_op op, int64_t rows, int64_t columns)
{
    static const char *const names[] = {"sum", "prod", "max", "min"};
    gpa_array *x = mine(dtype, rows, columns);
    gpa_array *whole = expected(dtype, COMBINED, op, 0, rows * columns);
    int root = (int)(op + dtype) % size;

    gpa_array *all = keep(gpa_comm_all_reduce(comm, x, op));
    CHECK_SHAPE(all, rows, columns);
    CHECK_SAME(all, whole, names[op]);
    gpa_array *one = keep(gpa_comm_reduce(comm, x, op, root));
    if (rank == root)
        CHECK_SAME(one, whole, names[op]);
    else
        CHECK_SHAPE(one, 0);
    gpa_array *share = keep(gpa_comm_reduce_scatter(comm, mine(dtype, size, columns), op));
    CHECK_SHAPE(share, columns);
    CHECK_SAME(share, expected(dtype, COMBINED, op, rank * columns, columns), names[op]);
}

static void check_stack(gpa_array *stack, gpa_dtype dtype, int64_t count)
{
    for (int owner = 0; owner < size; owner++)
        CHECK_SAME(keep(gpa_slice(stack, GPA_INDEX(GPA_AT(owner)))),
                   elements_of(dtype, owner, count), "all_gather");
}

static void check_copies(gpa_dtype dtype, int64_t rows, int64_t columns)
{
    gpa_array *x = mine(dtype, rows, columns);
    int root = (int)dtype % size, left = (rank + size - 1) % size;

    gpa_array *copy = keep(gpa_comm_broadcast(comm, rank == root ? x : NULL, root));
    CHECK_SHAPE(copy, rows, columns);
    CHECK_SAME(copy, elements_of(dtype, root, rows * columns), "broadcast");
    gpa_array *stack = keep(gpa_comm_all_gather(comm, x));
    CHECK_SHAPE(stack, size, rows, columns);
    check_stack(stack, dtype, rows * columns);
    gpa_array *passed = keep(gpa_comm_send_receive(comm, x, (rank + 1) % size, left));
    CHECK_SHAPE(passed, rows, columns);
    CHECK_SAME(passed, elements_of(dtype, left, rows * columns), "send_receive");
}

static void every_dtype_reduces_as_a_serial_loop_does(gpa_context *context)
{
    for (gpa_dtype dtype = 0; dtype < GPA_DTYPE_COUNT && join(context); dtype++)
        for (gpa_comm_op op = 0; op <= GPA_COMM_MIN && has_dtype(context, dtype); op++)
            check_reductions(dtype, op, 5, 23);
}

static void every_dtype_is_copied_unchanged(gpa_context *context)
{
    for (gpa_dtype dtype = 0; dtype < GPA_DTYPE_COUNT && join(context); dtype++)
        if (has_dtype(context, dtype))
            check_copies(dtype, 3, 7);
}

/* The transports reduce float32 sums themselves, but not int16 ones. */
static void arrays_may_be_empty_shorter_than_the_group_or_large(gpa_context *context)
{
    const int64_t lengths[] = {0, 1, 3, testing_in_full() ? 3000017 : 70001};

    for (int i = 0; i < 4 && join(context); i++) {
        check_reductions(GPA_FLOAT32, GPA_COMM_SUM, 1, lengths[i]);
        check_reductions(GPA_INT16, GPA_COMM_SUM, 1, lengths[i]);
        check_copies(GPA_FLOAT32, 1, lengths[i]);
    }
}

static void a_broadcast_may_pass_two_gibibytes(gpa_context *context)
{
    const int64_t length = (1LL << 31) + 8;

    if (!testing_in_full() || !join(context) || size != 2 || is_opencl(context)) {
        skip("only in make check-full, with two ranks, and not on OpenCL");
        return;
    }
    gpa_array *x = keep(gpa_zeros(context, GPA_UINT8, GPA_SHAPE(length)));
    gpa_array *tail = keep(gpa_slice(x, GPA_INDEX(GPA_RANGE(length - 2, length))));
    CHECK_OK(gpa_assign(tail, VECTOR(context, GPA_UINT8, 3, 5 + rank)));
    CHECK_OK(gpa_comm_broadcast_into(comm, x, 1, x));
    CHECK_VALUES(tail, 3, 6);
    CHECK_VALUES(keep(gpa_sum(x, GPA_ALL_AXES, 0)), 9);
}

static void a_scalar_gathers_into_a_vector_and_scatters_back(gpa_context *context)
{
    if (!join(context))
        return;
    gpa_array *x = keep(gpa_from_host(context, GPA_INT32, 0, NULL, &(int32_t){rank + 1}));
    gpa_array *all = keep(gpa_comm_all_gather(comm, x));
    CHECK_SHAPE(all, size);
    gpa_array *back = keep(gpa_comm_reduce_scatter(comm, all, GPA_COMM_SUM));
    CHECK_INT(gpa_ndim(back), 0);
    CHECK_VALUES(back, size * (rank + 1));
}

static void nan_on_any_rank_reaches_the_extremes(gpa_context *context)
{
    if (!join(context))
        return;
    gpa_array *x =
        VECTOR(context, GPA_FLOAT32, rank == 0 ? NAN : 1, rank == size - 1 ? NAN : 1, rank);
    CHECK_VALUES(keep(gpa_comm_all_reduce(comm, x, GPA_COMM_MAX)), NAN, NAN, size - 1);
    CHECK_VALUES(keep(gpa_comm_all_reduce(comm, x, GPA_COMM_MIN)), NAN, NAN, 0);
}

static void unsigned_extremes_see_the_top_bit(gpa_context *context)
{
    if (!join(context))
        return;
    uint64_t own = rank == 0 ? 1ULL << 63 : 1;
    gpa_array *x = keep(gpa_from_host(context, GPA_UINT64, 0, NULL, &own));
    CHECK_VALUES(keep(gpa_comm_all_reduce(comm, x, GPA_COMM_MAX)), 0x1p63);
}

/* 2048 + 1 is 2048 in float16. */
static void half_precision_is_rounded_once(gpa_context *context)
{
    if (!join(context))
        return;
    gpa_array *x = VECTOR(context, GPA_FLOAT16, rank == 0 ? 2048 : rank < 3);
    CHECK_VALUES(keep(gpa_comm_all_reduce(comm, x, GPA_COMM_SUM)), size < 3 ? 2048 : 2050);
}

/* The same elements, in memory that runs backwards and in Fortran order. */
static gpa_array *twisted(gpa_array *x)
{
    gpa_array *turned = keep(gpa_flip(keep(gpa_transpose(x)), GPA_ALL_AXES));
    gpa_array *stored = keep(gpa_copy(keep(gpa_ascontiguous(turned))));
    return keep(gpa_transpose(keep(gpa_flip(stored, GPA_ALL_AXES))));
}

static void views_are_read_and_written_in_c_order(gpa_context *context)
{
    if (!join(context))
        return;
    gpa_array *x = twisted(mine(GPA_FLOAT32, 3, 5)), *y = twisted(mine(GPA_FLOAT32, 3, 5));
    gpa_array *stack = twisted(keep(gpa_zeros(context, GPA_FLOAT32, GPA_SHAPE(size, 3, 5))));

    CHECK_OK(gpa_comm_all_reduce_into(comm, x, GPA_COMM_SUM, y));
    CHECK_SAME(y, expected(GPA_FLOAT32, COMBINED, GPA_COMM_SUM, 0, 15), "all_reduce_into");
    CHECK_OK(gpa_comm_broadcast_into(comm, x, size - 1, y));
    CHECK_SAME(y, elements_of(GPA_FLOAT32, size - 1, 15), "broadcast_into");
    CHECK_OK(gpa_comm_all_gather_into(comm, x, stack));
    check_stack(stack, GPA_FLOAT32, 15);
}

static void a_target_within_a_larger_array_leaves_the_rest(gpa_context *context)
{
    if (!join(context))
        return;
    gpa_array *x = VECTOR(context, GPA_FLOAT32, 1, 2, 3, 4, 5, 6);
    gpa_array *from = keep(gpa_slice(x, GPA_INDEX(GPA_RANGE(1, 4))));
    gpa_array *to = keep(gpa_slice(x, GPA_INDEX(GPA_RANGE(2, 5))));
    gpa_array *apart = VECTOR(context, GPA_FLOAT32, 7, 8, 9);

    CHECK_OK(gpa_comm_all_reduce_into(comm, from, GPA_COMM_SUM, to));
    CHECK_VALUES(x, 1, 2, 2 * size, 3 * size, 4 * size, 6);
    CHECK_OK(gpa_comm_all_reduce_into(comm, apart, GPA_COMM_SUM, to));
    CHECK_VALUES(x, 1, 2, 7 * size, 8 * size, 9 * size, 6);
}

static void check_in_place(gpa_dtype dtype)
{
    gpa_array *sum = expected(dtype, COMBINED, GPA_COMM_SUM, 0, 45), *x = mine(dtype, 5, 9);
    gpa_array *earlier = keep(gpa_copy(x));
    int last = size - 1, left = (rank + last) % size;

    CHECK_OK(gpa_comm_all_reduce_into(comm, x, GPA_COMM_SUM, x));
    CHECK_SAME(x, sum, "all_reduce");
    CHECK_SAME(earlier, elements_of(dtype, rank, 45), "an earlier copy");
    x = mine(dtype, 5, 9);
    CHECK_OK(gpa_comm_reduce_into(comm, x, GPA_COMM_SUM, last, x));
    CHECK_SAME(x, rank == last ? sum : elements_of(dtype, rank, 45), "reduce");
    CHECK_OK(gpa_comm_broadcast_into(comm, x, last, x));
    CHECK_SAME(x, sum, "broadcast");
    x = mine(dtype, 5, 9);
    CHECK_OK(gpa_comm_send_receive_into(comm, x, (rank + 1) % size, left, x));
    CHECK_SAME(x, elements_of(dtype, left, 45), "send_receive");

    x = mine(dtype, size, 9);
    gpa_array *row = keep(gpa_slice(x, GPA_INDEX(GPA_AT(0))));
    CHECK_OK(gpa_comm_reduce_scatter_into(comm, x, GPA_COMM_SUM, row));
    CHECK_OK(gpa_comm_all_gather_into(comm, row, x));
    CHECK_SAME(x, expected(dtype, COMBINED, GPA_COMM_SUM, 0, 9L * size), "scatter and gather");
}

static void the_target_may_be_the_operand(gpa_context *context)
{
    if (!join(context))
        return;
    check_in_place(GPA_FLOAT32);
    check_in_place(GPA_INT16);
}

static void messages_arrive_in_order_with_their_shapes(gpa_context *context)
{
    if (!join(context) || size == 1) {
        skip("it takes two ranks");
        return;
    }
    if (rank > 0) {
        CHECK_OK(gpa_comm_send(comm, mine(GPA_INT8, rank, 3), 0));
        CHECK_OK(gpa_comm_send(comm, mine(GPA_FLOAT32, 0, 2), 0));
        CHECK_OK(gpa_comm_send(comm, mine(GPA_FLOAT32, 2, 2), 0));
    }
    for (int from = size - 1; rank == 0 && from > 0; from--) {
        gpa_array *first = keep(gpa_comm_receive(comm, from)), *last = mine(GPA_FLOAT32, 2, 2);
        CHECK_SHAPE(first, from, 3);
        CHECK_SAME(first, elements_of(GPA_INT8, from, 3L * from), "receive");
        CHECK_SHAPE(keep(gpa_comm_receive(comm, from)), 0, 2);
        CHECK_OK(gpa_comm_receive_into(comm, from, last));
        CHECK_SAME(last, elements_of(GPA_FLOAT32, from, 4), "receive_into");
    }
    CHECK_OK(gpa_comm_barrier(comm));
}

static void collectives_keep_their_place_among_other_work(gpa_context *context)
{
    if (!join(context))
        return;
    gpa_array *x = VECTOR(context, GPA_FLOAT32, 0, 1), *one = keep(gpa_float(1));
    gpa_array *ranks = keep(gpa_float(size));

    for (int step = 0; step < 50; step++) {
        CHECK_OK(gpa_add_assign(x, one));
        CHECK_OK(gpa_comm_all_reduce_into(comm, x, GPA_COMM_SUM, x));
        CHECK_OK(gpa_divide_assign(x, ranks));
    }
    CHECK_VALUES(x, 50, 51);
}

static void the_group_is_the_one_that_was_started(gpa_context *context)
{
    const char *count = getenv(getenv("RANKS") ? "RANKS" : "OMPI_COMM_WORLD_SIZE");
    bool on_cuda = is_cuda(context);

    if (!join(context))
        return;
    CHECK_INT(size, count ? strtol(count, NULL, 10) : 1);
    CHECK_STRING(gpa_comm_transport(comm), !count            ? "none"
                                           : on_cuda         ? "nccl"
                                           : getenv("RANKS") ? "tcp"
                                                             : "mpi");
    CHECK_INT(gpa_comm_local_rank(), getenv("RANKS") ? 0 : rank);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(the_group_is_the_one_that_was_started),
        TEST(every_dtype_reduces_as_a_serial_loop_does),
        TEST(every_dtype_is_copied_unchanged),
        TEST(arrays_may_be_empty_shorter_than_the_group_or_large),
        TEST(a_broadcast_may_pass_two_gibibytes),
        TEST(a_scalar_gathers_into_a_vector_and_scatters_back),
        TEST(nan_on_any_rank_reaches_the_extremes),
        TEST(unsigned_extremes_see_the_top_bit),
        TEST(half_precision_is_rounded_once),
        TEST(views_are_read_and_written_in_c_order),
        TEST(a_target_within_a_larger_array_leaves_the_rest),
        TEST(the_target_may_be_the_operand),
        TEST(messages_arrive_in_order_with_their_shapes),
        TEST(collectives_keep_their_place_among_other_work),
    };

    become_ranks();
    int status = RUN_ON_EACH_DEVICE(tests, argc, argv);
    gpa_release(comm);
    return status;
}
