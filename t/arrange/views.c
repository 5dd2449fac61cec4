/* The views that move, flip, split and broadcast. No device takes part in making one. */
#include "config.h"

#include "../engine/common.h"

static void keep_all(int count, gpa_array **arrays)
{
    for (int i = 0; i < count; i++)
        keep(arrays[i]);
}

static void axes_move_swap_and_appear(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 2, 3, 4, 5), *small = COUNTING(context, 2, 1, 3);

    CHECK_SHAPE(keep(gpa_moveaxis(x, GPA_AXES(0), GPA_AXES(-1))), 3, 4, 5, 2);
    CHECK_SHAPE(keep(gpa_moveaxis(x, GPA_AXES(-1, 1), GPA_AXES(2, 0))), 3, 2, 5, 4);
    CHECK_SHAPE(keep(gpa_moveaxis(x, 0, NULL, 0, NULL)), 2, 3, 4, 5);
    CHECK_VALUES(keep(gpa_moveaxis(small, GPA_AXES(2), GPA_AXES(0))), 0, 3, 1, 4, 2, 5);
    CHECK_SHAPE(keep(gpa_swapaxes(x, 1, -1)), 2, 5, 4, 3);
    CHECK_SHAPE(keep(gpa_expand_axes(x, GPA_AXES(-1, 0, 3))), 1, 2, 3, 1, 4, 5, 1);
    CHECK_FAILS(gpa_moveaxis(x, GPA_AXES(0, 1), GPA_AXES(1)), GPA_ERROR_AXIS, "2 axes cannot move");
    CHECK_FAILS(gpa_moveaxis(x, GPA_AXES(0, 1), GPA_AXES(3, -1)), GPA_ERROR_AXIS, "3 is repeated");
    CHECK_FAILS(gpa_swapaxes(x, 0, 4), GPA_ERROR_AXIS, "swapaxes: axis 4");
    CHECK_FAILS(gpa_expand_axes(x, GPA_AXES(0, -6)), GPA_ERROR_AXIS, "0 is repeated");
}

static void flip_is_a_view_that_runs_backwards(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 2, 3), *flipped = keep(gpa_flip(x, GPA_AXES(-1)));

    CHECK(gpa_shares_storage(x, flipped));
    CHECK(gpa_offset(x) == 0 && gpa_offset(flipped) == 2 && gpa_offset(NULL) == -1);
    CHECK_VALUES(flipped, 2, 1, 0, 5, 4, 3);
    CHECK_VALUES(keep(gpa_flip(x, GPA_ALL_AXES)), 5, 4, 3, 2, 1, 0);
    CHECK_VALUES(keep(gpa_flip(EXPR("x[:, ::-2]", x), GPA_AXES(1))), 0, 2, 3, 5);
    CHECK_SHAPE(keep(gpa_flip(COUNTING(context, 0, 3), GPA_ALL_AXES)), 0, 3);
    CHECK_FAILS(gpa_flip(x, GPA_AXES(2)), GPA_ERROR_AXIS, "flip: axis 2");
}

static void a_diagonal_is_a_writable_view(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 3, 4), *cube = COUNTING(context, 2, 3, 2);

    CHECK_VALUES(keep(gpa_diagonal(x, 0, 0, 1)), 0, 5, 10);
    CHECK_VALUES(keep(gpa_diagonal(x, 2, -2, -1)), 2, 7);
    CHECK_VALUES(keep(gpa_diagonal(x, 1, 1, 0)), 4, 9);
    CHECK_VALUES(keep(gpa_diagonal(EXPR("x[::-1]", x), -1, 0, 1)), 4, 1);
    CHECK_VALUES(keep(gpa_diagonal(cube, 0, 0, 2)), 0, 7, 2, 9, 4, 11);
    CHECK_SHAPE(keep(gpa_diagonal(x, INT64_MAX, 0, 1)), 0);
    CHECK_SHAPE(keep(gpa_diagonal(x, INT64_MIN, 0, 1)), 0);
    CHECK_OK(gpa_assign(keep(gpa_diagonal(x, 1, 0, 1)), keep(gpa_int(-1))));
    CHECK_VALUES(x, 0, -1, 2, 3, 4, 5, -1, 7, 8, 9, 10, -1);
    CHECK_FAILS(gpa_diagonal(x, 0, 1, -1), GPA_ERROR_AXIS, "diagonal: axis 1 is repeated");
    CHECK_FAILS(gpa_diagonal(COUNTING(context, 3), 0, 0, 1), GPA_ERROR_AXIS, "out of range");
}

static void splits_are_views_of_consecutive_parts(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 2, 4), *parts[13] = {0};

    CHECK_OK(gpa_split(x, 2, -1, parts));
    CHECK_OK(gpa_array_split(x, 3, 1, parts + 2));
    CHECK_OK(gpa_split_at(x, GPA_INTS(1, -1, 9), 1, parts + 5));
    CHECK_OK(gpa_unstack(x, 1, 4, parts + 9));
    keep_all(13, parts);
    for (int i = 0; i < 13; i++)
        CHECK(gpa_shares_storage(parts[i], x));
    CHECK_VALUES(parts[1], 2, 3, 6, 7);
    CHECK_VALUES(parts[2], 0, 1, 4, 5);
    CHECK_VALUES(parts[3], 2, 6);
    CHECK_VALUES(parts[4], 3, 7);
    CHECK_VALUES(parts[5], 0, 4);
    CHECK_VALUES(parts[6], 1, 2, 5, 6);
    CHECK_VALUES(parts[7], 3, 7);
    CHECK_SHAPE(parts[8], 2, 0);
    CHECK_SHAPE(parts[11], 2);
    CHECK_VALUES(parts[11], 2, 6);
}

static void a_bad_split_sets_no_result(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 2, 4), *parts[4] = {0};

    CHECK_FAILS(gpa_split(x, 3, 1, parts), GPA_ERROR_SHAPE, "of length 4, has no 3 equal sections");
    CHECK_FAILS(gpa_array_split(x, 0, 1, parts), GPA_ERROR_VALUE, "0 sections");
    CHECK_FAILS(gpa_split_at(x, 1, NULL, 0, parts), GPA_ERROR_VALUE, "no list of 1 indices");
    CHECK_FAILS(gpa_unstack(x, 0, 4, parts), GPA_ERROR_SHAPE, "axis 0 has length 2, not 4");
    CHECK_FAILS(gpa_unstack(x, 2, 4, parts), GPA_ERROR_AXIS, "unstack: axis 2");
    CHECK_FAILS(gpa_split(x, 2, 0, NULL), GPA_ERROR_VALUE, "NULL");
    CHECK(!parts[0]);
    CHECK_OK(gpa_unstack(COUNTING(context, 0, 2), 0, 0, NULL));
}

static void arrays_and_shapes_broadcast_together(gpa_context *context)
{
    gpa_array *column = COUNTING(context, 2, 1), *whole = COUNTING(context, 2, 3), *wide[3] = {0};
    const int64_t *shapes[] = {(int64_t[]){5, 1, 0}, (int64_t[]){4, 1}, (int64_t[]){3}};
    int64_t shape[GPA_MAX_DIMS];
    int ndim = -1;

    CHECK_FAILS(gpa_broadcast_arrays(GPA_ARRAYS(whole, COUNTING(context, 2)), wide),
                GPA_ERROR_SHAPE, "shapes (2, 3) and (2,) do not broadcast");
    CHECK_OK(gpa_broadcast_arrays(GPA_ARRAYS(column, COUNTING(context, 3), whole), wide));
    keep_all(3, wide);
    CHECK_VALUES(wide[0], 0, 0, 0, 1, 1, 1);
    CHECK_VALUES(wide[1], 0, 1, 2, 0, 1, 2);
    CHECK(!gpa_is_writable(wide[0]) && gpa_is_writable(wide[2]));

    CHECK_OK(gpa_broadcast_shapes(2, (int[]){3, 2}, shapes, &ndim, shape));
    CHECK(ndim == 3 && shape[0] == 5 && shape[1] == 4 && shape[2] == 0);
    CHECK_FAILS(gpa_broadcast_shapes(3, ((int[]){3, 2, 1}), shapes, &ndim, shape), GPA_ERROR_SHAPE,
                "(5, 4, 0) and (3,)");
    CHECK_OK(gpa_broadcast_shapes(0, NULL, NULL, &ndim, shape));
    CHECK_INT(ndim, 0);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(axes_move_swap_and_appear),     TEST(flip_is_a_view_that_runs_backwards),
        TEST(a_diagonal_is_a_writable_view), TEST(splits_are_views_of_consecutive_parts),
        TEST(a_bad_split_sets_no_result),    TEST(arrays_and_shapes_broadcast_together),
    };
    return RUN_ONCE(tests, argc, argv);
}
