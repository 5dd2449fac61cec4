/* Sorts, against qsort on values and positions. */
#include "config.h"

#include "common.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct entry {
    long double value; /* It holds any 64-bit integer. */
    int64_t position;
} entry;

static int compare_entries(const void *first, const void *second)
{
    const entry *a = first, *b = second;

    if (isnan(a->value) != isnan(b->value))
        return isnan(a->value) ? 1 : -1;
    if (a->value < b->value || a->value > b->value)
        return a->value < b->value ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

/* Random bits, among them many repeats, both zeros, the extreme integers and NaNs of either sign.
 */
static char *random_elements(gpa_dtype dtype, int64_t count)
{
    size_t size = gpa_dtype_size(dtype);
    uint64_t sign = (uint64_t)1 << (8 * size - 1), specials[] = {0, sign, sign - 1, ~(uint64_t)0};
    char *bytes = (char *)doubles(count);

    for (int64_t i = 0; i < count; i++) {
        uint64_t kind = next_random() % 16, bits = kind < 4 ? specials[kind] : next_random();
        if (kind < 8 && kind >= 4 && i > 0)
            memcpy(&bits, bytes + next_random() % (uint64_t)i * size, size);
        bits = dtype == GPA_BOOL ? bits & 1 : bits;
        memcpy(bytes + i * size, &bits, size);
    }
    return bytes;
}

/* The position along the axis that each element of the result should come from. */
static double *reference_order(gpa_array *x, const void *bytes, block b, unsigned flags)
{
    double *values = read_doubles(x), *order = doubles(size_of(b));
    entry *run = malloc((size_t)b.length * sizeof *run + 1);

    for (int64_t r = 0; values && run && r < b.outer * b.inner; r++) {
        for (int64_t i = 0; i < b.length; i++) {
            int64_t at = position_in(b, r, i);
            long double value =
                gpa_dtype_of(x) == GPA_INT64    ? (long double)((const int64_t *)bytes)[at]
                : gpa_dtype_of(x) == GPA_UINT64 ? (long double)((const uint64_t *)bytes)[at]
                                                : values[at];
            run[i] = (entry){flags & GPA_DESCENDING ? -value : value, i};
        }
        qsort(run, (size_t)b.length, sizeof *run, compare_entries);
        for (int64_t i = 0; i < b.length; i++)
            order[position_in(b, r, i)] = (double)run[i].position;
    }
    free(run);
    free(values);
    return order;
}

/* All but NaNs must keep their bits, which tells the zeros apart. */
static void check_elements(gpa_array *sorted, gpa_array *x, const char *bytes, block b,
                           const double *order)
{
    size_t size = gpa_dtype_size(gpa_dtype_of(x));
    char *found = (char *)doubles(size_of(b));
    double *before = read_doubles(x), *after = read_doubles(sorted);
    bool same = CHECK_OK(gpa_to_host(sorted, found, (size_t)size_of(b) * size)) && before && after;

    for (int64_t i = 0; same && i < size_of(b); i++) {
        int64_t from = i + ((int64_t)order[i] - i / b.inner % b.length) * b.inner;
        same = isnan(before[from]) ? isnan(after[i])
                                   : !memcmp(found + i * size, bytes + from * size, size);
        if (!same)
            CHECK_THAT(false, "element %lld of sorted %s (%lld, %lld, %lld) is %g, not %g",
                       (long long)i, gpa_dtype_name(gpa_dtype_of(x)), (long long)b.outer,
                       (long long)b.length, (long long)b.inner, after[i], before[from]);
    }
    free(before);
    free(after);
}

enum {
    ELEMENTS = 1,
    POSITIONS = 2
};

/* The array starts one element into its storage. */
static void check_sort(gpa_context *context, gpa_dtype dtype, block b, unsigned flags, int wanted)
{
    char *storage = random_elements(dtype, size_of(b) + 1),
         *bytes = storage + gpa_dtype_size(dtype);
    gpa_array *whole = keep(gpa_from_host(context, dtype, GPA_SHAPE(size_of(b) + 1), storage));
    gpa_array *x =
        keep(gpa_reshape(EXPR("whole[1:]", whole), GPA_SHAPE(b.outer, b.length, b.inner)));
    double *order = reference_order(x, bytes, b, flags);

    if (wanted & POSITIONS) {
        gpa_array *positions = keep(gpa_argsort(x, 1, flags));
        CHECK_INT(gpa_dtype_of(positions), GPA_INT64);
        CHECK_BLOCK(positions, b, 0, order);
    }
    if (wanted & ELEMENTS)
        check_elements(keep(gpa_sort(x, 1, flags)), x, bytes, b, order);
}

static void rows_of_any_length_sort_stably_both_ways(gpa_context *context)
{
    static const block blocks[] = {
        {1, 2, 1},      {4500, 2, 1}, {1500, 3, 1}, {300, 17, 1}, {70, 64, 1},
        {70, 65, 1},    {3, 2000, 1}, {2, 4352, 1}, {1, 4353, 1}, {3, 9001, 1},
        {1, 150001, 1}, {2, 100, 3},  {3, 1, 2},    {0, 4, 1},    {2, 0, 3},
    };

    for (int i = 0; i < COUNT(blocks); i++) {
        check_sort(context, GPA_FLOAT32, blocks[i], 0, ELEMENTS | POSITIONS);
        check_sort(context, GPA_FLOAT32, blocks[i], GPA_DESCENDING, ELEMENTS | POSITIONS);
    }
}

static void every_real_dtype_sorts(gpa_context *context)
{
    for (int dtype = 0; dtype <= GPA_FLOAT64; dtype++) {
        if (!takes_dtype(context, dtype, 0))
            continue;
        for (unsigned flags = 0; flags <= GPA_DESCENDING; flags += GPA_DESCENDING) {
            check_sort(context, (gpa_dtype)dtype, (block){5, 31, 1}, flags, ELEMENTS | POSITIONS);
            check_sort(context, (gpa_dtype)dtype, (block){1, 20000, 1}, flags,
                       ELEMENTS | POSITIONS);
        }
    }
    check_sort(context, GPA_INT64, (block){2, 5000, 1}, GPA_DESCENDING, POSITIONS);
}

/* The host sorts only by the bits that vary. */
static void keys_that_share_most_bytes_sort(gpa_context *context)
{
    block b = {1, 1000, 1};
    double *values = doubles(b.length), *ascending = doubles(b.length);

    for (int64_t i = 0; i < b.length; i++) {
        values[i] = 1 + (double)(i * 7 % b.length) * 0x1p-23;
        ascending[i] = 1 + (double)i * 0x1p-23;
    }
    CHECK_BLOCK(keep(gpa_sort(block_of(context, GPA_FLOAT32, b, values), 1, 0)), b, 0, ascending);
    for (int64_t i = 0; i < b.length; i++)
        ascending[i] = (double)i;
    gpa_array *zeros = block_of(context, GPA_FLOAT32, b, doubles(b.length));
    CHECK_BLOCK(keep(gpa_argsort(zeros, 1, GPA_DESCENDING)), b, 0, ascending);
}

/* Only the last key has the highest bit that varies, and only the second has the lowest. */
static void keys_that_vary_in_any_run_of_bits_sort(gpa_context *context)
{
    static const int runs[][2] = {{0, 2}, {3, 11}, {20, 12}, {7, 23}, {1, 34}, {40, 13}};
    static const block blocks[] = {{2, 333, 1}, {1, 70001, 1}};

    for (int i = 0; i < 2 * COUNT(runs); i++) {
        block b = blocks[i % 2];
        int low = runs[i / 2][0], width = runs[i / 2][1];
        int64_t *keys = (int64_t *)doubles(size_of(b));
        for (int64_t k = 0; k < size_of(b); k++)
            keys[k] = (int64_t)(next_random() % ((uint64_t)1 << (width - 2))) << (low + 1);
        keys[1] = keys[2] | (int64_t)1 << low;
        keys[size_of(b) - 1] = (int64_t)1 << (low + width - 1);

        gpa_array *x =
            keep(gpa_from_host(context, GPA_INT64, GPA_SHAPE(b.outer, b.length, 1), keys));
        double *order = reference_order(x, keys, b, 0);
        CHECK_BLOCK(keep(gpa_argsort(x, 1, 0)), b, 0, order);
        check_elements(keep(gpa_sort(x, 1, 0)), x, (const char *)keys, b, order);
    }
}

static void nans_go_last_and_views_sort_as_they_appear(gpa_context *context)
{
    gpa_array *v = VECTOR(context, GPA_FLOAT32, 2, NAN, 7, -NAN, -INFINITY, INFINITY);
    gpa_array *x = EXPR("reshape(v, (2, 3)).T", v);

    CHECK_VALUES(keep(gpa_sort(v, 0, 0)), -INFINITY, 2, 7, INFINITY, NAN, NAN);
    CHECK_VALUES(keep(gpa_sort(v, -1, GPA_DESCENDING)), INFINITY, 7, 2, -INFINITY, NAN, NAN);
    CHECK_VALUES(keep(gpa_argsort(x, GPA_FLAT, 0)), 3, 0, 4, 5, 1, 2);
    CHECK_VALUES(keep(gpa_sort(x, 0, 0)), 2, -INFINITY, 7, INFINITY, NAN, NAN);
    CHECK_VALUES(keep(gpa_argsort(EXPR("v[::-2]", v), 0, 0)), 0, 1, 2);
    CHECK_VALUES(v, 2, NAN, 7, NAN, -INFINITY, INFINITY);
}

static void complex_numbers_sort_in_numpys_order(gpa_context *context)
{
    gpa_array *z = COMPLEX_VECTOR(context, GPA_COMPLEX64, NAN, NAN, NAN, 1, 0, NAN, 3, -1, 1, 5, 1,
                                  2, NAN, 0, 1, 2);

    CHECK_VALUES(keep(gpa_argsort(z, 0, 0)), 5, 7, 4, 3, 2, 6, 1, 0);
    CHECK_VALUES(keep(gpa_argsort(z, 0, GPA_DESCENDING)), 3, 4, 5, 7, 2, 1, 6, 0);
    CHECK_VALUES(parts_of(keep(gpa_sort(EXPR("z[2:6]", z), 0, 0))), 1, 2, 1, 5, 3, -1, 0, NAN);
}

static void top_k_is_the_start_of_a_sort(gpa_context *context)
{
    gpa_array *v = VECTOR(context, GPA_FLOAT32, 4, NAN, 9, 4, 1, 8, 2, 1), *values = NULL,
              *indices = NULL;
    gpa_array *x = EXPR("reshape(v, (2, 4))", v);

    CHECK_OK(gpa_top_k(x, 2, 1, 0, &values, &indices));
    CHECK_SHAPE(keep(values), 2, 2);
    CHECK_VALUES(values, 9, 4, 8, 2);
    CHECK_VALUES(keep(indices), 2, 0, 1, 2);
    if (CHECK_OK(gpa_top_k(x, 3, GPA_FLAT, GPA_SMALLEST, NULL, &indices)))
        CHECK_VALUES(keep(indices), 4, 7, 6);
    if (CHECK_OK(gpa_top_k(x, 0, 0, 0, &values, NULL)))
        CHECK_SHAPE(keep(values), 0, 4);
}

/* The first row is nearly all NaN, and the others are full of ties. */
static void top_k_of_long_rows_keeps_the_order_of_ties_and_nans(gpa_context *context)
{
    block b = {3, 30011, 1}, top = {3, 20, 1};
    double *values = random_wholes(size_of(b), 0, 3000), *expected = doubles(size_of(top));

    for (int64_t i = 0; i < b.length; i++)
        values[i] = i % 3001 == 1 ? values[i] : NAN;
    values[size_of(b) - 1] = 3001;
    gpa_array *x = block_of(context, GPA_FLOAT32, b, values), *indices = NULL;
    for (int smallest = 0; smallest <= takes_all(context); smallest++) {
        double *order = reference_order(x, NULL, b, smallest ? 0 : GPA_DESCENDING);
        for (int64_t i = 0; i < size_of(top); i++)
            expected[i] = order[position_in(b, i / top.length, i % top.length)];
        if (CHECK_OK(gpa_top_k(x, top.length, 1, smallest ? GPA_SMALLEST : 0, NULL, &indices)))
            CHECK_BLOCK(keep(indices), top, 0, expected);
    }
}

static void bad_arguments_are_named(gpa_context *context)
{
    gpa_array *x = VECTOR(context, GPA_FLOAT32, 1, 2), *values = NULL;

    CHECK_FAILS(gpa_sort(x, 1, 0), GPA_ERROR_AXIS, "sort: axis 1");
    CHECK_FAILS(gpa_argsort(x, 0, GPA_SMALLEST), GPA_ERROR_VALUE, "argsort: unknown flags");
    CHECK_FAILS(gpa_top_k(x, 3, 0, 0, &values, NULL), GPA_ERROR_VALUE,
                "k is 3, but axis 0 has length 2");
    CHECK_FAILS(gpa_top_k(x, -1, 0, 0, &values, NULL), GPA_ERROR_VALUE, "k is -1");
    CHECK(values == NULL);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(rows_of_any_length_sort_stably_both_ways),
        TEST(every_real_dtype_sorts),
        TEST(keys_that_share_most_bytes_sort),
        TEST(keys_that_vary_in_any_run_of_bits_sort),
        TEST(nans_go_last_and_views_sort_as_they_appear),
        TEST(complex_numbers_sort_in_numpys_order),
        TEST(top_k_is_the_start_of_a_sort),
        TEST(top_k_of_long_rows_keeps_the_order_of_ties_and_nans),
        TEST(bad_arguments_are_named),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
