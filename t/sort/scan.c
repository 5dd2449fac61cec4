/* Running sums and products. */
#include "config.h"

#include "common.h"

#include <math.h>
#include <stdlib.h>

static gpa_array *cumsum(gpa_array *x, int axis)
{
    return keep(gpa_cumulative_sum(x, axis, GPA_NO_DTYPE, 0));
}

/* Small whole numbers keep every float sum exact in any order. */
static void check_sums(gpa_context *context, gpa_dtype dtype, block b, unsigned flags)
{
    int gap = flags == GPA_INCLUDE_INITIAL;
    block grown = {b.outer, b.length + gap, b.inner};
    bool positive = dtype == GPA_BOOL || gpa_dtype_kind(dtype) == 'u';
    double *values = random_wholes(size_of(b), positive ? 0 : -1, 1);
    double *sums = doubles(size_of(grown));

    for (int64_t run = 0; run < b.outer * b.inner; run++) {
        double sum = 0;
        for (int64_t i = 0; i < b.length; i++)
            sums[position_in(grown, run, i + gap)] = sum += values[position_in(b, run, i)];
    }
    gpa_array *x = block_of(context, dtype, b, values);
    gpa_array *result = keep(gpa_cumulative_sum(x, 1, GPA_NO_DTYPE, flags));
    CHECK_SHAPE(result, grown.outer, grown.length, grown.inner);
    CHECK_BLOCK(result, grown, 0, sums);
}

static const block blocks[] = {
    {1, 1, 1},    {1, 4096, 1},    {1, 4097, 1}, {3, 20001, 1}, {2, 12288, 1}, {5000, 1, 1},
    {3001, 3, 1}, {700, 16, 1},    {90, 101, 1}, {5, 2049, 1},  {1, 7, 300},   {3, 2100, 5},
    {2, 33, 515}, {1, 1100000, 1}, {0, 5, 2},    {2, 0, 3},
};

static void sums_run_along_rows_and_columns_of_any_length(gpa_context *context)
{
    for (int i = 0; i < COUNT(blocks); i++)
        check_sums(context, GPA_FLOAT32, blocks[i], 0);
}

static void the_initial_element_starts_each_run(gpa_context *context)
{
    for (int i = 0; i < COUNT(blocks); i++)
        if (i % 3 == 0 || testing_in_full())
            check_sums(context, GPA_FLOAT32, blocks[i], GPA_INCLUDE_INITIAL);
    gpa_array *x = VECTOR(context, GPA_FLOAT32, 2, 3, 4);
    CHECK_VALUES(keep(gpa_cumulative_prod(x, 0, GPA_NO_DTYPE, GPA_INCLUDE_INITIAL)), 1, 2, 6, 24);
}

static void every_dtype_gives_the_dtype_of_its_sum(gpa_context *context)
{
    for (int dtype = 0; dtype < GPA_DTYPE_COUNT; dtype++) {
        if (!takes_dtype(context, dtype, 1 << GPA_INT8))
            continue;
        gpa_array *x = VECTOR(context, (gpa_dtype)dtype, 1, 0, 1);
        gpa_auto gpa_array *sum = gpa_sum(x, GPA_ALL_AXES, 0);
        CHECK_INT(gpa_dtype_of(cumsum(x, 0)), gpa_dtype_of(sum));
        check_sums(context, (gpa_dtype)dtype, (block){2, dtype == GPA_BFLOAT16 ? 250 : 9001, 1}, 0);
    }
}

static void elements_are_cast_before_they_are_combined(gpa_context *context)
{
    gpa_array *x = VECTOR(context, GPA_FLOAT32, 0.5, 100.5, 100.5, -1);
    gpa_array *small = VECTOR(context, GPA_INT8, 0, 1, -1, 0);

    CHECK_VALUES(keep(gpa_cumulative_sum(x, 0, GPA_INT8, 0)), 0, 100, -56, -57);
    CHECK_VALUES(keep(gpa_cumulative_sum(small, 0, GPA_BOOL, 0)), 0, 1, 1, 1);
}

static void views_are_scanned_as_they_appear(gpa_context *context)
{
    gpa_array *x =
        keep(gpa_reshape(VECTOR(context, GPA_FLOAT32, 1, 2, 3, 4, 5, 6), GPA_SHAPE(2, 3)));

    CHECK_VALUES(cumsum(EXPR("x.T", x), 0), 1, 4, 3, 9, 6, 15);
    CHECK_VALUES(cumsum(EXPR("x.T", x), -1), 1, 5, 2, 7, 3, 9);
    CHECK_VALUES(cumsum(EXPR("x[:, ::-2]", x), 1), 3, 4, 6, 10);
    CHECK_VALUES(cumsum(EXPR("x[1]", x), 0), 4, 9, 15);
    CHECK_VALUES(cumsum(EXPR("x.T", x), GPA_FLAT), 1, 5, 7, 12, 15, 21);
    CHECK_VALUES(cumsum(keep(gpa_broadcast_to(EXPR("x[1, 1]", x), GPA_SHAPE(3))), 0), 5, 10, 15);
}

static void products_carry_across_blocks(gpa_context *context)
{
    block b = {1, 9000, 1};
    double *values = random_wholes(b.length, 0, 1), *products = doubles(b.length), product = 1;

    for (int64_t i = 0; i < b.length; i++) {
        values[i] = (2 * values[i] - 1) * (i % 500 == 0 ? 2 : 1);
        products[i] = product *= values[i];
    }
    gpa_array *x = block_of(context, GPA_FLOAT32, b, values);
    CHECK_BLOCK(keep(gpa_cumulative_prod(x, 1, GPA_NO_DTYPE, 0)), b, 0, products);

    gpa_array *z = COMPLEX_VECTOR(context, GPA_COMPLEX64, 0, 1, 1, 1, 2, -1);
    CHECK_VALUES(parts_of(keep(gpa_cumulative_prod(z, 0, GPA_NO_DTYPE, 0))), 0, 1, -1, 1, -1, 3);
}

static void a_nan_spoils_only_what_follows_it_in_its_run(gpa_context *context)
{
    gpa_array *flat = VECTOR(context, GPA_FLOAT32, 2, NAN, 3, -0.0, INFINITY, 1);
    gpa_array *x = keep(gpa_reshape(flat, GPA_SHAPE(2, 3)));
    float raw[6];

    CHECK_VALUES(cumsum(x, 1), 2, NAN, NAN, 0, INFINITY, INFINITY);
    CHECK(gpa_to_host(cumsum(x, 1), raw, sizeof raw) == GPA_OK && signbit(raw[3]));
    CHECK_VALUES(keep(gpa_nancumsum(x, 1, GPA_NO_DTYPE, 0)), 2, 2, 5, 0, INFINITY, INFINITY);
    CHECK_VALUES(keep(gpa_nancumprod(EXPR("x[0]", x), 0, GPA_NO_DTYPE, 0)), 2, 2, 6);
}

/* One running float32 total would be wrong in its third digit here. */
static void long_sums_stay_accurate_and_repeat_exactly(gpa_context *context)
{
    static const block shapes[] = {{1, 1100000, 1}, {1, 300000, 2}};

    for (int i = 0; i < COUNT(shapes); i++) {
        block b = shapes[i];
        double *values = doubles(size_of(b)), *sums = doubles(size_of(b));
        for (int64_t j = 0; j < size_of(b); j++) {
            values[j] = (float)(0.1 + 1e-3 * (double)(next_random() % 3));
            sums[j] = values[j] + (j < b.inner ? 0 : sums[j - b.inner]);
        }
        gpa_array *x = block_of(context, GPA_FLOAT32, b, values), *first = cumsum(x, 1);
        CHECK_BLOCK(first, b, 2e-6, sums);
        double *once = read_doubles(first);
        if (CHECK(once != NULL))
            CHECK_BLOCK(cumsum(x, 1), b, 0, once);
        free(once);
    }
}

static void differences_shorten_the_axis(gpa_context *context)
{
    gpa_array *v = VECTOR(context, GPA_FLOAT32, 1, 2, 4, 7, 0, NAN),
              *x = EXPR("reshape(v, (2, 3))", v);
    gpa_array *ten = keep(gpa_int(10)), *first = EXPR("x[:, :1]", x);

    CHECK_VALUES(keep(gpa_diff(v, 2, 0, NULL, NULL)), 1, 1, -10, NAN);
    CHECK_VALUES(keep(gpa_diff(EXPR("x.T", x), 1, -1, NULL, NULL)), 6, -2, NAN);
    CHECK_VALUES(keep(gpa_diff(x, 1, 1, &ten, &first)), -9, 1, 2, -3, -3, -7, NAN, NAN);
    CHECK_VALUES(keep(gpa_diff(x, 0, 0, &ten, NULL)), 1, 2, 4, 7, 0, NAN);
    CHECK_SHAPE(keep(gpa_diff(x, INT64_MAX, 1, NULL, NULL)), 2, 0);
    CHECK_VALUES(keep(gpa_diff(VECTOR(context, GPA_BOOL, 1, 0, 0, 1), 1, 0, NULL, NULL)), 1, 0, 1);
    CHECK_FAILS(gpa_diff(x, 1, 0, FAILED(x), NULL), GPA_ERROR_AXIS, "axis 9");
    CHECK_FAILS(gpa_diff(x, 1, 0, NULL, FAILED(x)), GPA_ERROR_AXIS, "axis 9");
    CHECK_FAILS(gpa_diff(x, -1, 0, NULL, NULL), GPA_ERROR_VALUE, "diff: the order is -1");
    CHECK_FAILS(gpa_diff(x, 1, 0, &v, NULL), GPA_ERROR_SHAPE, "shape (6,) cannot extend (2, 3)");
}

static void bad_arguments_are_named(gpa_context *context)
{
    gpa_array *x = VECTOR(context, GPA_FLOAT32, 1, 2);

    CHECK_FAILS(gpa_cumulative_sum(x, 1, GPA_NO_DTYPE, 0), GPA_ERROR_AXIS,
                "cumulative_sum: axis 1");
    CHECK_FAILS(gpa_cumulative_sum(EXPR("x[0]", x), 0, GPA_NO_DTYPE, 0), GPA_ERROR_AXIS, "axis 0");
    CHECK_FAILS(gpa_cumulative_prod(x, 0, (gpa_dtype)99, 0), GPA_ERROR_DTYPE, "cumulative_prod");
    CHECK_FAILS(gpa_nancumsum(x, 0, GPA_NO_DTYPE, GPA_KEEPDIMS), GPA_ERROR_VALUE, "flags 0x1");
    CHECK_FAILS(gpa_nancumprod(keep(gpa_int(1)), 0, GPA_NO_DTYPE, 0), GPA_ERROR_VALUE, "weak");
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(sums_run_along_rows_and_columns_of_any_length),
        TEST(the_initial_element_starts_each_run),
        TEST(every_dtype_gives_the_dtype_of_its_sum),
        TEST(elements_are_cast_before_they_are_combined),
        TEST(views_are_scanned_as_they_appear),
        TEST(products_carry_across_blocks),
        TEST(a_nan_spoils_only_what_follows_it_in_its_run),
        TEST(long_sums_stay_accurate_and_repeat_exactly),
        TEST(differences_shorten_the_axis),
        TEST(bad_arguments_are_named),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
