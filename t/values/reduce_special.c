/* Reductions of NaNs, infinities, the limits of integers, and nothing at all. */
#include "support/coverage.h"
#include "support/reducing.h"

static void check_rows(gpa_context *context, reducer kind, model values, const char *description)
{
    gpa_auto gpa_array *x = upload(context, values);
    check_reduction((reduction){.kind = kind, .axes = 2}, x, values, description);
}

static void nans_and_infinities_spread_as_in_numpy(gpa_context *context)
{
    static const double oddities[] = {NAN, -NAN, INFINITY, -INFINITY};
    dice d = {1};
    for (gpa_dtype dtype = GPA_FLOAT16; dtype <= GPA_COMPLEX128; dtype++) {
        for (reducer kind = 0; kind < REDUCER_COUNT; kind++) {
            if (!supports(context, dtype) || !sampled(context, kind * 15 + dtype, 12, 1))
                continue;
            reduction how = {.kind = kind, .axes = 2};
            model x = reducible_numbers(&d, how, dtype, GPA_SHAPE(64, 301));
            for (int i = 0; i < 100; i++) {
                double odd = ROLL_AMONG(&d, oddities);
                number value = is_complex(dtype) && i % 2 ? NUMBER(1, odd) : odd;
                model_set(&x, roll_between(&d, 0, x.size - 1), value);
            }
            check_rows(context, kind, x, "unusual");
            models_free();
        }
    }
}

/* Large enough for a CPU's OpenCL to search eight at a time. Most lines have ties, some NaNs. */
static void large_searches_find_the_first_extreme_or_nan(gpa_context *context)
{
    dice d = {2};
    for (int i = 0; i < 8; i++) {
        gpa_dtype dtype = i & 4 ? GPA_FLOAT64 : GPA_FLOAT32;
        reduction how = {.kind = i & 2 ? ARGMIN : ARGMAX, .axes = i & 1 ? 1 : 2};
        if (!supports(context, dtype) || (__builtin_parity(i) && !testing_in_full()))
            continue;
        model x = reducible_numbers(&d, how, dtype, GPA_SHAPE(131, 320));
        for (int n = 0; n < 300; n++)
            model_set(&x, roll_between(&d, 0, x.size - 1), NAN);
        check_reduction(how, keep(upload(context, x)), x, "tied");
        models_free();
    }
}

/* A kernel that starts from the dtype's limit must still find a row that holds nothing else. */
static void extremes_are_found_among_the_limits_of_a_dtype(gpa_context *context)
{
    for (gpa_dtype dtype = 0; dtype < GPA_DTYPE_COUNT; dtype++) {
        long double high = is_whole(dtype) ? greatest_of(dtype) : INFINITY;
        long double low = is_whole(dtype) ? least_of(dtype) : -INFINITY;
        model x = model_new(dtype, GPA_SHAPE(4, 301));
        for (int64_t i = 0; i < x.size; i++) {
            long double limit = (i / 301 % 2 == 0) == (i < 602 || i % 301 < 300) ? low : high;
            model_set(&x, i, is_complex(dtype) ? NUMBER(limit, limit) : limit);
        }
        for (reducer kind = MIN; kind <= ARGMAX; kind++)
            if (supports(context, dtype) && sampled(context, kind * 15 + dtype, 16, 1))
                check_rows(context, kind, x, "the limits in");
        models_free();
    }
}

static void integer_sums_widen_and_then_wrap(gpa_context *context)
{
    for (gpa_dtype dtype = GPA_INT8; dtype <= GPA_UINT64; dtype++)
        if (dtype == GPA_INT32 || sampled(context, dtype, 99, 1))
            check_rows(context, SUM,
                       model_reshape(awkward_numbers(dtype, 1), GPA_SHAPE(1, AWKWARD_COUNT)),
                       "awkward");
    models_free();
}

static void an_empty_axis_gives_the_identity_or_an_error(gpa_context *context)
{
    static const int64_t shapes[][2] = {{0, 3}, {3, 0}, {0, 0}};
    for (int s = 0; s < COUNT_OF(shapes); s++)
        for (reducer kind = 0; kind < REDUCER_COUNT; kind++)
            for (unsigned axes = 0; axes <= 3; axes++)
                if (kind == SUM || sampled(context, kind, 8, 1))
                    try_reduction(context, (reduction){kind, axes, s == 1, 0}, GPA_FLOAT32,
                                  ROW_MAJOR, 2, shapes[s]);
}

static void the_correction_leaves_the_divisor_at_least_zero(gpa_context *context)
{
    static const double corrections[] = {1, 0.5, 4, 5, 7, -1};
    for (int i = 0; i < COUNT_OF(corrections); i++)
        for (reducer kind = VAR; kind <= STD; kind++)
            try_reduction(context, (reduction){kind, 2, false, corrections[i]}, GPA_FLOAT32,
                          ROW_MAJOR, GPA_SHAPE(6, 5));
}

static void bad_axes_are_refused(gpa_context *context)
{
    gpa_array *x = keep(gpa_ones(context, GPA_FLOAT32, GPA_SHAPE(2, 3)));
    CHECK_FAILS(gpa_sum(x, GPA_AXES(2), 0), GPA_ERROR_AXIS, "sum");
    CHECK_FAILS(gpa_argmax(x, GPA_AXES(-3), 0), GPA_ERROR_AXIS, "-3");
    CHECK_FAILS(gpa_mean(x, GPA_AXES(1, -1), 0), GPA_ERROR_AXIS, "mean");
    CHECK_FAILS(gpa_std(x, GPA_AXES(0, 0), 0, 0), GPA_ERROR_AXIS, "std");
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(nans_and_infinities_spread_as_in_numpy),
        TEST(large_searches_find_the_first_extreme_or_nan),
        TEST(extremes_are_found_among_the_limits_of_a_dtype),
        TEST(integer_sums_widen_and_then_wrap),
        TEST(an_empty_axis_gives_the_identity_or_an_error),
        TEST(the_correction_leaves_the_divisor_at_least_zero),
        TEST(bad_axes_are_refused),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
