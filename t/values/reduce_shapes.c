/* Reductions of the shapes that reach each kind of kernel, with lengths on both sides of the sizes
 * of vectors, warps, work groups and blocks. */
#include "support/coverage.h"
#include "support/reducing.h"

/* A sum shows any element that is missed, and a position any that is misplaced. */
static const struct {
    reducer kind;
    gpa_dtype dtype;
} probes[] = {{SUM, GPA_FLOAT32}, {ARGMAX, GPA_FLOAT32}, {SUM, GPA_UINT8},
              {MIN, GPA_FLOAT16}, {ARGMIN, GPA_INT64},   {SUM, GPA_COMPLEX128}};

static bool is_wanted(gpa_context *context, int shape_number, int64_t size, int probe_number)
{
    if (is_sampling(context))
        return probe_number < 2 && (2 * shape_number + probe_number) % 3 == 0;
    if (!testing_in_full()) /* The reference is slow. */
        return probe_number == 0 || size < 200000;
    return probe_number < 2 || sampled(context, size + probe_number, 1, 4);
}

static void probe(gpa_context *context, int shape_number, unsigned axes, int ndim,
                  const int64_t *shape)
{
    int64_t size = 1;
    for (int axis = 0; axis < ndim; axis++)
        size *= shape[axis];
    for (int i = 0; i < COUNT_OF(probes); i++)
        if (is_wanted(context, shape_number, size, i))
            try_reduction(context, (reduction){.kind = probes[i].kind, .axes = axes},
                          probes[i].dtype, ROW_MAJOR, ndim, shape);
}

static void reduces_whole_arrays_of_any_length(gpa_context *context)
{
    static const int64_t lengths[] = {1,    2,    3,     31,    32,     33,      255,    256,
                                      1023, 4097, 16384, 65537, 262147, 1 << 20, 3000017};
    for (int i = 0; i < COUNT_OF(lengths); i++)
        probe(context, i, 1, 1, &lengths[i]);
}

static void reduces_rows_of_any_length(gpa_context *context)
{
    static const int64_t lengths[] = {1,    2,    3,    4,    7,    10,    16,    17,    31,
                                      32,   33,   64,   100,  128,  255,   256,   257,   1000,
                                      1024, 1025, 2048, 4096, 4099, 16384, 32769, 100000};
    for (int i = 0; i < COUNT_OF(lengths); i++)
        probe(context, i, 2, GPA_SHAPE(3 + 20000 / lengths[i], lengths[i]));
}

static void reduces_very_many_short_rows(gpa_context *context)
{
    static const int64_t shapes[][2] = {{140001, 2}, {100003, 3}, {70000, 8}};
    for (int i = 0; i < COUNT_OF(shapes); i++)
        probe(context, i, 2, 2, shapes[i]);
}

static void reduces_columns_wide_and_narrow(gpa_context *context)
{
    static const int64_t shapes[][2] = {{2, 100003}, {3, 70000},   {17, 4096},  {100, 100},
                                        {513, 257},  {1024, 1024}, {5001, 33},  {10000, 32},
                                        {20011, 10}, {70001, 4},   {100003, 3}, {300007, 2}};
    for (int i = 0; i < COUNT_OF(shapes); i++)
        probe(context, i, 1, 2, shapes[i]);
}

static void reduces_a_middle_axis(gpa_context *context)
{
    static const int64_t shapes[][3] = {{3, 20011, 2}, {7, 300, 65}, {2, 9, 8192}, {70001, 2, 3}};
    for (int i = 0; i < COUNT_OF(shapes); i++)
        probe(context, i, 2, 3, shapes[i]);
}

static void reduces_the_axes_around_a_middle_one(gpa_context *context)
{
    static const int64_t shapes[][3] = {{64, 3, 1024}, {301, 17, 49}, {20011, 5, 2}, {2, 9001, 3}};
    for (int i = 0; i < COUNT_OF(shapes); i++)
        probe(context, i, 5, 3, shapes[i]);
}

static void reduces_long_axes_that_are_strided(gpa_context *context)
{
    for (layout order = COLUMN_MAJOR; order < LAYOUT_COUNT; order++)
        for (unsigned axes = 1; axes <= 3; axes++)
            for (int i = 0; i < 2; i++)
                if (order != ROTATED && sampled(context, order * 8 + axes * 2 + i, 10, 1))
                    try_reduction(context, (reduction){.kind = probes[i].kind, .axes = axes},
                                  GPA_FLOAT32, order, GPA_SHAPE(260, 772));
}

/* The CPU cuts its tiles at the ends of a last axis that is long enough, and else uses tables. */
static void reduces_padded_blocks_along_any_axes(gpa_context *context)
{
    static const int64_t shapes[][3] = {{3, 5, 1100}, {9, 21, 70}, {4, 300, 17}, {30, 40, 5}};
    for (int i = 0; i < COUNT_OF(shapes); i++)
        for (unsigned axes = 1; axes <= 7; axes++)
            for (int k = 0; k < 2; k++)
                if (sampled(context, (i * 8 + axes) * 2 + k, 14, 1))
                    try_reduction(context, (reduction){.kind = probes[k].kind, .axes = axes},
                                  GPA_FLOAT32, INSET, 3, shapes[i]);
}

/* Ties, or NaNs, start at a different place in each row and recur in later blocks. */
static void positions_are_the_first_in_long_rows_and_columns(gpa_context *context)
{
    const int64_t rows = 70, length = 9000, again = 1100;
    model values = model_new(GPA_FLOAT32, GPA_SHAPE(rows, length));

    for (int64_t row = 0; row < rows; row++) {
        model_set(&values, row * length + row, 1);
        for (int64_t i = row * 127 + 1; i < length; i += again)
            model_set(&values, row * length + i, row % 3 ? 2 : NAN);
    }
    for (layout order = ROW_MAJOR; order <= COLUMN_MAJOR; order++)
        check_reduction((reduction){.kind = ARGMAX, .axes = 2},
                        keep(upload_as(context, values, order)), values, layout_names[order]);
    models_free();
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(reduces_whole_arrays_of_any_length),
        TEST(reduces_rows_of_any_length),
        TEST(reduces_very_many_short_rows),
        TEST(reduces_columns_wide_and_narrow),
        TEST(reduces_a_middle_axis),
        TEST(reduces_the_axes_around_a_middle_one),
        TEST(reduces_long_axes_that_are_strided),
        TEST(reduces_padded_blocks_along_any_axes),
        TEST(positions_are_the_first_in_long_rows_and_columns),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
