/* Reading through integer arrays and masks. The small cases hold what NumPy 2 gives. */
#include "config.h"

#include "../engine/common.h"

#include <math.h>
#include <stdlib.h>

#define GET(x, ...) ((gpa_array *)keep(gpa_getitem(x, GPA_INDEX(__VA_ARGS__))))
#define INTS(context, ...) VECTOR(context, GPA_INT64, __VA_ARGS__)
#define ALL GPA_WHOLE

static void arrays_that_stand_together_replace_their_axes(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 2, 3, 4), *i = INTS(context, 1, 0), *j = INTS(context, 0, 2);
    gpa_array *pairs = GET(x, ALL, GPA_PICK(i), GPA_PICK(i));
    gpa_array *grid = GET(x, ALL, GPA_PICK(EXPR("j[:, None]", j)), GPA_PICK(i));

    CHECK_SHAPE(pairs, 2, 2);
    CHECK_VALUES(pairs, 5, 0, 17, 12);
    CHECK_SHAPE(grid, 2, 2, 2);
    CHECK_VALUES(grid, 1, 0, 9, 8, 13, 12, 21, 20);
    CHECK_VALUES(GET(x, ALL, GPA_AT(1), GPA_PICK(i)), 5, 4, 17, 16);
    CHECK_SHAPE(GET(x, GPA_ELLIPSIS, GPA_NEWAXIS, GPA_PICK(i)), 2, 3, 1, 2);
    CHECK(!gpa_shares_storage(x, pairs));
    CHECK(gpa_shares_storage(x, GET(x, GPA_AT(0))));
}

static void arrays_that_stand_apart_come_first(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 2, 3, 4), *i = INTS(context, 1, 0);
    gpa_array *with_integer = GET(x, GPA_AT(1), ALL, GPA_PICK(i));

    CHECK_VALUES(GET(x, GPA_PICK(i), ALL, GPA_PICK(i)), 13, 17, 21, 0, 4, 8);
    CHECK_SHAPE(with_integer, 2, 3);
    CHECK_VALUES(with_integer, 13, 17, 21, 12, 16, 20);
    CHECK_SHAPE(GET(x, GPA_PICK(i), GPA_NEWAXIS, GPA_PICK(i)), 2, 1, 4);
    CHECK_VALUES(GET(x, ALL, GPA_PICK(i), GPA_ELLIPSIS, GPA_PICK(i)), 5, 17, 0, 12);
}

static void masks_pick_in_c_order_whatever_the_strides(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 2, 3, 4), *m = VECTOR(context, GPA_BOOL, 1, 0, 1);
    gpa_array *plane = EXPR("x[:, :, 0] % 8 == 0", x), *i = INTS(context, 1, 0);
    gpa_array *swapped = keep(gpa_permute_dims(x, GPA_AXES(1, 0, 2)));

    CHECK_VALUES(GET(x, GPA_STEP(GPA_NONE, GPA_NONE, -1), GPA_PICK(m), GPA_RANGE(1, 3)), 13, 14, 21,
                 22, 1, 2, 9, 10);
    CHECK_SHAPE(GET(x, GPA_PICK(plane)), 3, 4);
    CHECK_VALUES(GET(x, GPA_PICK(plane), GPA_AT(-1)), 3, 11, 19);
    CHECK_VALUES(GET(swapped, GPA_PICK(EXPR("plane.T", plane)), GPA_AT(0)), 0, 16, 8);
    CHECK_VALUES(GET(x, ALL, GPA_PICK(m), GPA_PICK(i)), 1, 8, 13, 20);
    CHECK_VALUES(GET(swapped, GPA_PICK(EXPR("swapped % 7 == 0", swapped))), 0, 14, 7, 21);
}

static void a_mask_of_length_0_fits_any_axis(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 2, 3, 4), *m = EXPR("x[:, :0, 0] > 0", x);

    CHECK_SHAPE(GET(x, GPA_PICK(m)), 0, 4);
    CHECK_SHAPE(GET(x, ALL, ALL, GPA_PICK(EXPR("m[0]", m))), 2, 3, 0);
    CHECK_FAILS(GET(x, ALL, GPA_PICK(m)), GPA_ERROR_INDEX, "(2, 0) does not match (3, 4)");
}

static void arrays_without_axes_pick_too(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 2, 3, 4), *m = VECTOR(context, GPA_BOOL, 1, 0),
              *i = INTS(context, 1);

    CHECK_SHAPE(GET(x, GPA_PICK(EXPR("m[0]", m)), GPA_AT(1)), 1, 3, 4);
    CHECK_SHAPE(GET(x, ALL, GPA_PICK(EXPR("m[1]", m))), 2, 0, 3, 4);
    CHECK_VALUES(GET(x, GPA_PICK(EXPR("i[0]", i)), GPA_STEP(0, 3, 2), GPA_AT(1)), 13, 21);
}

static void empty_picks_have_their_shape(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 2, 3), *i = INTS(context, 1, 0), *none = EXPR("i[:0]", i);

    CHECK_SHAPE(keep(gpa_take(x, none, 1)), 2, 0);
    CHECK_SHAPE(keep(gpa_take(EXPR("x[:, :0]", x), i, 0)), 2, 0);
    CHECK_SHAPE(keep(gpa_take(EXPR("x[:, :0]", x), none, 1)), 2, 0);
    CHECK_SHAPE(GET(x, GPA_PICK(EXPR("x < 0", x))), 0);
    CHECK_FAILS(gpa_take(EXPR("x[:, :0]", x), i, 1), GPA_ERROR_INDEX, "axis 1 is empty");
}

static void take_serves_every_dtype(gpa_context *context)
{
    gpa_array *x = VECTOR(context, GPA_FLOAT32, 1, 0, 0, 1, 1), *results[GPA_DTYPE_COUNT];
    gpa_array *i = VECTOR(context, GPA_INT8, -1, 1, 3, -4, 0);

    for (int dtype = 0; dtype < GPA_DTYPE_COUNT; dtype++) {
        gpa_array *taken = keep(gpa_take(keep(gpa_astype(x, (gpa_dtype)dtype)), i, 0));
        CHECK_INT(gpa_dtype_of(taken), dtype);
        results[dtype] = EXPR("taken != 0", taken);
    }
    CHECK_OK(gpa_evaluate(GPA_DTYPE_COUNT, results));
    for (int dtype = 0; dtype < GPA_DTYPE_COUNT; dtype++)
        CHECK_VALUES(results[dtype], 1, 0, 1, 0, 1);
    CHECK_VALUES(
        keep(gpa_take(VECTOR(context, GPA_FLOAT32, 2, NAN), VECTOR(context, GPA_UINT64, 1, 0), 0)),
        NAN, 2);
}

static void take_follows_strides_past_one_block(gpa_context *context)
{
    enum {
        ROWS = 301,
        COLUMNS = 257,
        PICKS = 1003
    };
    gpa_array *base = COUNTING(context, ROWS, 2L * COLUMNS), *x = EXPR("base[::-1, ::2]", base);
    gpa_array *n = keep(gpa_arange_int(context, GPA_INT32, 0, PICKS, 1));
    gpa_array *i = EXPR("n * 31 % 500 - 250", n);
    double *rows = read_doubles(keep(gpa_take(x, i, 0)));
    double *columns = read_doubles(keep(gpa_take(x, i, -1)));
    int wrong = 0;

    for (int k = 0; rows && columns && k < PICKS; k++) {
        int index = k * 31 % 500 - 250, row = (index + ROWS) % ROWS,
            column = (index + COLUMNS) % COLUMNS;
        for (int j = 0; j < COLUMNS; j++)
            wrong += rows[k * COLUMNS + j] != (ROWS - 1 - row) * 2 * COLUMNS + 2 * j;
        for (int j = 0; j < ROWS; j++)
            wrong += columns[j * PICKS + k] != (ROWS - 1 - j) * 2 * COLUMNS + 2 * column;
    }
    CHECK(rows && columns && wrong == 0);
    free(rows);
    free(columns);
}

static void take_along_axis_picks_from_each_line(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 2, 3), *i = INTS(context, 2, -3, 1, 1);
    gpa_array *square = keep(gpa_reshape(i, GPA_SHAPE(2, 2)));
    gpa_array *wavy = EXPR("x * 5 % 4", x),
              *top = EXPR("argmax(wavy, axis=1, keepdims=True)", wavy);

    CHECK_VALUES(keep(gpa_take_along_axis(x, square, 1)), 2, 0, 4, 4);
    CHECK_VALUES(keep(gpa_take_along_axis(EXPR("x.T", x), EXPR("square.T", square), 0)), 2, 4, 0,
                 4);
    CHECK_VALUES(keep(gpa_take_along_axis(x, EXPR("square[:1]", square), -1)), 2, 0, 5, 3);
    CHECK_VALUES(keep(gpa_take_along_axis(EXPR("x[:1]", x), square, 1)), 2, 0, 1, 1);
    CHECK_VALUES(keep(gpa_take_along_axis(x, top, 1)), 2, 3);
}

static void gathers_fuse_with_their_indices_and_consumers(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 100000), *table = COUNTING(context, 100, 4);
    gpa_array *n = keep(gpa_astype(x, GPA_INT32));

    CHECK_OK(gpa_synchronize(context));
    gpa_array *reversed = keep(gpa_take(x, EXPR("-1 - n", n), 0)),
              *y = EXPR("reversed + x", reversed, x);
    CHECK_INT(KERNELS_FOR(y), 1);
    CHECK(item(EXPR("min(y)", y)) == 99999 && item(EXPR("max(y)", y)) == 99999);

    gpa_array *rows = gpa_take(table, EXPR("n % 100", n), 0),
              *sums = EXPR("sum(rows, axis=1)", rows);
    gpa_release(rows);
    CHECK_INT(KERNELS_FOR(sums), 1);
    CHECK_VALUES(EXPR("sums[99:102]", sums), 1590, 6, 22);
}

static void a_gather_sees_the_array_as_it_was(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 4), *i = INTS(context, 3, 2, 1, 0);
    gpa_array *before = keep(gpa_take(x, i, 0));

    CHECK_OK(gpa_assign(EXPR("x[0]", x), keep(gpa_int(9))));
    CHECK_OK(gpa_assign(EXPR("i[1:]", i), EXPR("i[:3]", i)));
    CHECK_VALUES(before, 3, 2, 1, 0);
}

static void an_array_may_be_written_from_its_own_gather(gpa_context *context)
{
    enum {
        SIZE = 50000
    };
    gpa_array *x = COUNTING(context, SIZE), *old = COUNTING(context, SIZE);
    gpa_array *i = keep(gpa_arange_int(context, GPA_INT64, SIZE - 1, -1, -1));

    gpa_array *reversed = gpa_take(x, i, 0);
    CHECK_OK(gpa_add_assign(x, reversed));
    gpa_release(reversed);
    CHECK(item(EXPR("all(x == 49999)", x)) == 1);

    reversed = gpa_take(old, EXPR("i[1:]", i), 0);
    CHECK_OK(gpa_assign(EXPR("old[:-1]", old), reversed));
    gpa_release(reversed);
    CHECK(item(EXPR("all(old[:-1] == i[1:])", old, i)) == 1);
}

static void bad_indices_are_named(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 2, 3), *i = INTS(context, 1, 0),
              *three = INTS(context, 0, 0, 0);
    gpa_array *m = VECTOR(context, GPA_BOOL, 1, 0);
    gpa_context *other = keep(gpa_context_new("cpu", NULL));

    CHECK_FAILS(gpa_take(x, x, 0), GPA_ERROR_DTYPE, "take: indices must be integers, not float32");
    CHECK_FAILS(gpa_take(x, m, 0), GPA_ERROR_DTYPE, "not bool");
    CHECK_FAILS(gpa_take(x, i, 2), GPA_ERROR_AXIS, "take");
    CHECK_FAILS(gpa_take(x, INTS(other, 0), 0), GPA_ERROR_VALUE, "context");
    CHECK_FAILS(GET(x, ALL, GPA_PICK(m)), GPA_ERROR_INDEX,
                "a mask of shape (2,) does not match (3,)");
    CHECK_FAILS(GET(x, GPA_PICK(i), GPA_PICK(three)), GPA_ERROR_SHAPE,
                "getitem: shapes (2,) and (3,) do not broadcast");
    CHECK_FAILS(GET(x, GPA_PICK(i), ALL, ALL), GPA_ERROR_INDEX, "too many indices (3)");
    CHECK_FAILS(GET(x, GPA_PICK(i), GPA_AT(3)), GPA_ERROR_INDEX,
                "getitem: index 3 is out of range");
    CHECK_FAILS(GET(x, GPA_PICK(NULL)), GPA_ERROR_VALUE, "getitem");
    CHECK_FAILS(gpa_slice(x, GPA_INDEX(GPA_PICK(i))), GPA_ERROR_VALUE, "use gpa_getitem");
    CHECK_FAILS(gpa_take_along_axis(x, i, 1), GPA_ERROR_SHAPE, "indices of shape (2,) do not fit");
    CHECK_FAILS(gpa_take_along_axis(x, EXPR("three[:, None]", three), 1), GPA_ERROR_SHAPE,
                "(3, 1)");
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(arrays_that_stand_together_replace_their_axes),
        TEST(arrays_that_stand_apart_come_first),
        TEST(masks_pick_in_c_order_whatever_the_strides),
        TEST(a_mask_of_length_0_fits_any_axis),
        TEST(arrays_without_axes_pick_too),
        TEST(empty_picks_have_their_shape),
        TEST(take_serves_every_dtype),
        TEST(take_follows_strides_past_one_block),
        TEST(take_along_axis_picks_from_each_line),
        TEST(gathers_fuse_with_their_indices_and_consumers),
        TEST(a_gather_sees_the_array_as_it_was),
        TEST(an_array_may_be_written_from_its_own_gather),
        TEST(bad_indices_are_named),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
