/* concat, stack, tile, repeat, roll and pad. */
#include "config.h"

#include "../engine/common.h"

#include <math.h>
#include <stdlib.h>

/* Past one block of any kernel. */
enum {
    ROWS = 67,
    COLUMNS = 131
};

/* The position in an axis of `length` that position `i` of the result comes from. */
typedef int64_t origin(int64_t i, int64_t length, int64_t parameter);

/* A float32 matrix that is transposed, reversed and has gaps. */
static gpa_array *strided(gpa_context *context, int64_t rows, int64_t columns)
{
    gpa_array *x = COUNTING(context, columns, 2 * rows);
    return EXPR("x[::-1, 1::2].T", x);
}

static void check_rearranged(gpa_array *result, gpa_array *x, origin *from, int64_t down,
                             int64_t across)
{
    double *actual = read_doubles(result), *source = read_doubles(x);
    int64_t rows = gpa_dim(x, 0), columns = gpa_dim(x, 1), width = gpa_dim(result, 1);
    bool same = CHECK_THAT(actual && source, "%s", gpa_error_message());

    for (int64_t i = 0; actual && source && same && i < gpa_size(result); i++) {
        double expected =
            source[from(i / width, rows, down) * columns + from(i % width, columns, across)];
        same = actual[i] == expected ||
               CHECK_THAT(false, "element %lld is %g, not %g", (long long)i, actual[i], expected);
    }
    free(actual);
    free(source);
}

static int64_t wrapped(int64_t i, int64_t length, int64_t shift)
{
    return ((i - shift) % length + length) % length;
}

static int64_t repeated(int64_t i, int64_t length, int64_t times)
{
    (void)length;
    return i / times;
}

static int64_t clamped(int64_t i, int64_t length, int64_t before)
{
    return i < before ? 0 : i - before >= length ? length - 1 : i - before;
}

static int64_t reflected(int64_t i, int64_t length, int64_t before)
{
    int64_t at = length == 1 ? 0 : wrapped(i, 2 * length - 2, before);
    return at < length ? at : 2 * length - 2 - at;
}

static int64_t mirrored(int64_t i, int64_t length, int64_t before)
{
    int64_t at = wrapped(i, 2 * length, before);
    return at < length ? at : 2 * length - 1 - at;
}

static void concat_and_stack_join_along_any_axis(gpa_context *context)
{
    gpa_array *a = COUNTING(context, 2, 2), *b = EXPR("a.T + 10", a);
    gpa_array *none = COUNTING(context, 2, 0), *big = strided(context, ROWS, COLUMNS);

    CHECK_VALUES(keep(gpa_concat(GPA_ARRAYS(a, b), 0)), 0, 1, 2, 3, 10, 12, 11, 13);
    CHECK_VALUES(keep(gpa_concat(GPA_ARRAYS(a, none, b), -1)), 0, 1, 10, 12, 2, 3, 11, 13);
    CHECK_VALUES(keep(gpa_concat(GPA_ARRAYS(b, none, EXPR("a[1, 1]", a)), GPA_FLAT)), 10, 12, 11,
                 13, 3);
    CHECK_VALUES(keep(gpa_stack(GPA_ARRAYS(a, b), -1)), 0, 10, 1, 12, 2, 11, 3, 13);
    CHECK_SHAPE(keep(gpa_stack(GPA_ARRAYS(none, none, none), 1)), 2, 3, 0);
    CHECK(!gpa_shares_storage(keep(gpa_concat(GPA_ARRAYS(a), 0)), a));

    gpa_array *thrice = keep(gpa_concat(GPA_ARRAYS(big, big, big), 1));
    CHECK_SHAPE(thrice, ROWS, 3 * COLUMNS);
    check_rearranged(thrice, big, wrapped, 0, 0);
}

static void joined_arrays_promote(gpa_context *context)
{
    gpa_array *joined = keep(gpa_concat(
        GPA_ARRAYS(VECTOR(context, GPA_INT8, -1), VECTOR(context, GPA_FLOAT32, NAN, 0.5)), 0));

    CHECK_INT(gpa_dtype_of(joined), GPA_FLOAT32);
    CHECK_VALUES(joined, -1, NAN, 0.5);
}

static void bad_joins_are_named(gpa_context *context)
{
    gpa_array *a = COUNTING(context, 2, 3), *b = COUNTING(context, 2, 4);

    CHECK_FAILS(gpa_concat(GPA_ARRAYS(a, b), 0), GPA_ERROR_SHAPE,
                "shape (2, 4) of array 1 does not fit shape (2, 3)");
    CHECK_FAILS(gpa_concat(GPA_ARRAYS(a, COUNTING(context, 3)), 0), GPA_ERROR_SHAPE, "(3,)");
    CHECK_FAILS(gpa_concat(GPA_ARRAYS(a, b), 2), GPA_ERROR_AXIS, "concat: axis 2");
    CHECK_FAILS(gpa_concat(0, NULL, 0), GPA_ERROR_VALUE, "at least one");
    CHECK_FAILS(gpa_concat(GPA_ARRAYS(a, keep(gpa_int(1))), 0), GPA_ERROR_VALUE, "weak scalar");
    CHECK_FAILS(gpa_stack(GPA_ARRAYS(a, b), 1), GPA_ERROR_SHAPE, "stack: shape (2, 4)");
    CHECK_FAILS(gpa_stack(GPA_ARRAYS(a, a), GPA_FLAT), GPA_ERROR_AXIS, "stack: axis");
}

static void tile_repeats_the_whole(gpa_context *context)
{
    gpa_array *x = VECTOR(context, GPA_FLOAT32, 1, NAN), *big = strided(context, ROWS, COLUMNS);
    gpa_array *tiled = keep(gpa_tile(big, GPA_INTS(2, 3)));

    CHECK_SHAPE(tiled, 2 * ROWS, 3 * COLUMNS);
    check_rearranged(tiled, big, wrapped, 0, 0);
    CHECK_VALUES(keep(gpa_tile(x, GPA_INTS(2))), 1, NAN, 1, NAN);
    CHECK_SHAPE(keep(gpa_tile(x, GPA_INTS(3, 1, 2))), 3, 1, 4);
    CHECK_SHAPE(keep(gpa_tile(big, GPA_INTS(0))), ROWS, 0);
    CHECK(!gpa_shares_storage(keep(gpa_tile(x, 0, NULL)), x));
    CHECK_FAILS(gpa_tile(x, GPA_INTS(-1)), GPA_ERROR_VALUE, "count -1 is negative");
    CHECK_FAILS(gpa_tile(x, GPA_INTS(INT64_MAX)), GPA_ERROR_SHAPE, "too many");
}

static void repeat_repeats_each_element(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 2, 2), *big = strided(context, ROWS, COLUMNS);
    gpa_array *tall = keep(gpa_repeat(big, 3, 0));

    CHECK_SHAPE(tall, 3 * ROWS, COLUMNS);
    check_rearranged(tall, big, repeated, 3, 1);
    CHECK_VALUES(keep(gpa_repeat(x, 2, -1)), 0, 0, 1, 1, 2, 2, 3, 3);
    CHECK_VALUES(keep(gpa_repeat(EXPR("x.T", x), 2, GPA_FLAT)), 0, 0, 2, 2, 1, 1, 3, 3);
    CHECK_SHAPE(keep(gpa_repeat(x, 0, 1)), 2, 0);
    CHECK_FAILS(gpa_repeat(x, -2, 0), GPA_ERROR_VALUE, "count -2 is negative");
    CHECK_FAILS(gpa_repeat(x, 2, 2), GPA_ERROR_AXIS, "repeat: axis 2");
}

static void a_tile_fuses_with_its_reader(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 3), *y = COUNTING(context, 6);
    gpa_array *tiled = gpa_tile(x, GPA_INTS(2)), *sum = keep(gpa_add(tiled, y));

    gpa_release(tiled);
    CHECK_INT(KERNELS_FOR(sum), 1);
    CHECK_VALUES(sum, 0, 2, 4, 3, 5, 7);
}

static void roll_wraps_round(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 2, 3), *big = strided(context, ROWS, COLUMNS);
    gpa_array *twos = COUNTING(context, 2, 2, 2, 2);

    check_rearranged(keep(gpa_roll(big, GPA_INTS(-70, 5), GPA_AXES(0, -1))), big, wrapped, -70, 5);
    CHECK_VALUES(keep(gpa_roll(x, GPA_INTS(1), GPA_ALL_AXES)), 5, 0, 1, 2, 3, 4);
    CHECK_VALUES(keep(gpa_roll(x, GPA_INTS(1), GPA_AXES(1, 1))), 1, 2, 0, 4, 5, 3);
    CHECK_VALUES(keep(gpa_roll(x, GPA_INTS(INT64_MIN), GPA_AXES(1))), 2, 0, 1, 5, 3, 4);
    CHECK_VALUES(keep(gpa_roll(twos, GPA_INTS(1), GPA_AXES(0, 1, 2, 3))), 15, 14, 13, 12, 11, 10, 9,
                 8, 7, 6, 5, 4, 3, 2, 1, 0);
    CHECK(!gpa_shares_storage(keep(gpa_roll(x, GPA_INTS(3), GPA_AXES(1))), x));
    CHECK_SHAPE(keep(gpa_roll(COUNTING(context, 0, 3), GPA_INTS(1), GPA_AXES(0, 1))), 0, 3);
    CHECK_FAILS(gpa_roll(x, GPA_INTS(1, 2, 3), GPA_AXES(0, 1)), GPA_ERROR_VALUE, "3 shifts");
    CHECK_FAILS(gpa_roll(x, GPA_INTS(1), GPA_AXES(2)), GPA_ERROR_AXIS, "roll: axis 2");
}

static void pad_continues_each_pattern_however_wide(gpa_context *context)
{
    static origin *const origins[] = {[GPA_PAD_EDGE] = clamped,
                                      [GPA_PAD_REFLECT] = reflected,
                                      [GPA_PAD_SYMMETRIC] = mirrored,
                                      [GPA_PAD_WRAP] = wrapped};
    gpa_array *inputs[] = {strided(context, ROWS, COLUMNS), strided(context, 3, 2),
                           strided(context, 1, 4)};

    for (gpa_pad_mode mode = GPA_PAD_EDGE; mode <= GPA_PAD_WRAP; mode++) {
        for (int i = 0; i < 3; i++) {
            gpa_array *x = inputs[i], *padded = keep(gpa_pad(x, GPA_INTS(23, 2, 9, 30), mode));
            CHECK_SHAPE(padded, gpa_dim(x, 0) + 25, gpa_dim(x, 1) + 39);
            check_rearranged(padded, x, origins[mode], 23, 9);
        }
    }
}

static void pad_fills_with_constants(gpa_context *context)
{
    gpa_array *x = VECTOR(context, GPA_FLOAT32, 7), *cell = keep(gpa_reshape(x, GPA_SHAPE(1, 1)));

    CHECK_VALUES(keep(gpa_pad(x, GPA_INTS(1, 2), GPA_PAD_CONSTANT)), 0, 7, 0, 0);
    CHECK_VALUES(keep(gpa_pad_constant(x, GPA_INTS(1), keep(gpa_float(NAN)))), NAN, 7, NAN);
    CHECK_VALUES(keep(gpa_pad_constant(cell, GPA_INTS(1), COUNTING(context, 2, 2))), 2, 0, 3, 2, 7,
                 3, 2, 1, 3);
    CHECK_VALUES(keep(gpa_pad_constant(COUNTING(context, 0), GPA_INTS(1, 2), COUNTING(context, 2))),
                 0, 1, 1);
    CHECK_SHAPE(keep(gpa_pad(COUNTING(context, 0, 2), GPA_INTS(0, 0, 1, 1), GPA_PAD_WRAP)), 0, 4);
}

static void bad_padding_is_named(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 2, 3), *bytes = VECTOR(context, GPA_INT8, 1);

    CHECK_FAILS(gpa_pad(x, GPA_INTS(1, 2, 3), GPA_PAD_EDGE), GPA_ERROR_VALUE, "4 widths, not 3");
    CHECK_FAILS(gpa_pad(x, GPA_INTS(1, -2), GPA_PAD_EDGE), GPA_ERROR_VALUE, "-2 is negative");
    CHECK_FAILS(gpa_pad(x, GPA_INTS(INT64_MAX), GPA_PAD_EDGE), GPA_ERROR_SHAPE, "too large");
    CHECK_FAILS(gpa_pad(x, GPA_INTS(1), (gpa_pad_mode)9), GPA_ERROR_VALUE, "9 is not a mode");
    CHECK_FAILS(gpa_pad(COUNTING(context, 0), GPA_INTS(1), GPA_PAD_WRAP), GPA_ERROR_VALUE,
                "empty axis 0");
    CHECK_FAILS(gpa_pad_constant(x, GPA_INTS(1), x), GPA_ERROR_SHAPE, "broadcast to (2, 2)");
    CHECK_FAILS(gpa_pad_constant(bytes, GPA_INTS(1), keep(gpa_int(300))), GPA_ERROR_OVERFLOW,
                "300");
}

static void every_dtype_is_carried_through(gpa_context *context)
{
    for (gpa_dtype dtype = 0; dtype < GPA_DTYPE_COUNT; dtype++) {
        if (!has_dtype(context, dtype) ||
            !(testing_in_full() || is_cpu(context) || dtype == GPA_BOOL))
            continue;
        gpa_array *x = VECTOR(context, dtype, 1, 0);
        gpa_array *padded =
            keep(gpa_pad(keep(gpa_tile(x, GPA_INTS(2))), GPA_INTS(0, 1), GPA_PAD_CONSTANT));
        gpa_array *rolled = keep(gpa_roll(padded, GPA_INTS(1), GPA_AXES(0)));
        gpa_array *joined = keep(gpa_concat(GPA_ARRAYS(rolled, x), 0));
        CHECK_INT(gpa_dtype_of(joined), dtype);
        CHECK_VALUES(joined, 0, 1, 0, 1, 0, 1, 0);
    }
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(concat_and_stack_join_along_any_axis),
        TEST(joined_arrays_promote),
        TEST(bad_joins_are_named),
        TEST(tile_repeats_the_whole),
        TEST(repeat_repeats_each_element),
        TEST(a_tile_fuses_with_its_reader),
        TEST(roll_wraps_round),
        TEST(pad_continues_each_pattern_however_wide),
        TEST(pad_fills_with_constants),
        TEST(bad_padding_is_named),
        TEST(every_dtype_is_carried_through),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
