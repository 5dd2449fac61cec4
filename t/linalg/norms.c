/* Vector and matrix norms. */
#include "config.h"

#include "t/linalg/support.h"

static double norm_of(const double complex *x, int64_t count, double order)
{
    double total = order == -INFINITY ? INFINITY : 0;

    for (int64_t i = 0; i < count; i++)
        total = order == INFINITY    ? fmax(total, cabs(x[i]))
                : order == -INFINITY ? fmin(total, cabs(x[i]))
                : order == 0         ? total + (x[i] != 0)
                                     : total + pow(cabs(x[i]), order);
    return isinf(order) || order == 0 ? total : pow(total, 1 / order);
}

static void vector_norms_match_plain_loops(gpa_context *context)
{
    static const double orders[] = {2, 1, 0, INFINITY, -INFINITY, 3.5, -1};
    static const gpa_dtype dtypes[] = {GPA_FLOAT32, GPA_INT16, GPA_FLOAT16, GPA_COMPLEX64,
                                       GPA_COMPLEX128};

    for (size_t d = 0; d < sizeof dtypes / sizeof *dtypes; d++) {
        if (!is_sampled(context, dtypes[d]))
            continue;
        gpa_dtype dtype = dtypes[d] == GPA_INT16 ? GPA_FLOAT64 : real_of(dtypes[d]);
        gpa_array *x = scattered(sample(context, dtypes[d], GPA_SHAPE(3, 50, 100))),
                  *host = on_host(x);
        gpa_array *expected = on_host(sample(context, GPA_FLOAT32, GPA_SHAPE(3, 1, 1)));
        for (size_t i = 0; i < sizeof orders / sizeof *orders; i++) {
            gpa_array *norms = keep(gpa_vector_norm(x, GPA_AXES(1, -1), orders[i], GPA_KEEPDIMS));
            for (int row = 0; row < 3; row++)
                elements(expected)[row] = norm_of(elements(host) + 5000 * row, 5000, orders[i]);
            describe("%s, order %g", gpa_dtype_name(dtypes[d]), orders[i]);
            CHECK_INT(gpa_dtype_of(norms), dtype);
            CHECK_NEAR(norms, on_device(expected, gpa_context_of(expected), dtype),
                       rounding(dtype, 4));
        }
    }
}

static void squares_of_float16_do_not_overflow(gpa_context *context)
{
    CHECK_VALUES(
        keep(gpa_vector_norm(VECTOR(context, GPA_FLOAT16, 3000, 4000), GPA_ALL_AXES, 2, 0)), 5000);
}

static void matrix_norms_sum_rows_or_columns(gpa_context *context)
{
    static const struct {
        gpa_norm_kind norm;
        double expected;
    } cases[] = {{GPA_NORM_FROBENIUS, 10},
                 {GPA_NORM_1, 7},
                 {GPA_NORM_MINUS_1, 6},
                 {GPA_NORM_INF, 17},
                 {GPA_NORM_MINUS_INF, 3}};
    gpa_array *x = ARRAY(context, GPA_FLOAT32, GPA_SHAPE(1, 2, 3), 1, -1, 1, -5, 6, 6);

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        gpa_array *norm = keep(gpa_matrix_norm(x, cases[i].norm, GPA_KEEPDIMS));
        CHECK_SHAPE(norm, 1, 1, 1);
        CHECK_VALUES(norm, cases[i].expected);
    }
}

static void matrix_norms_take_singular_values(gpa_context *context)
{
    /* The rows are orthogonal, of lengths 5 and 10. */
    gpa_array *x = ARRAY(context, GPA_COMPLEX64, GPA_SHAPE(1, 2, 3), 3, 0, 4, -8, 0, 6);

    if (!has_solver(context))
        return;
    CHECK_CLOSE(keep(gpa_matrix_norm(x, GPA_NORM_2, 0)), 1e-6, 10);
    CHECK_CLOSE(keep(gpa_matrix_norm(x, GPA_NORM_MINUS_2, 0)), 1e-6, 5);
    CHECK_CLOSE(keep(gpa_matrix_norm(x, GPA_NORM_NUCLEAR, 0)), 1e-6, 15);
    CHECK_RESULT(keep(gpa_matrix_norm(x, GPA_NORM_2, 0)), context, GPA_FLOAT32);
    CHECK_VALUES(
        keep(gpa_matrix_norm(sample(context, GPA_FLOAT32, GPA_SHAPE(3, 0)), GPA_NORM_2, 0)), 0);
}

static void nothing_has_norm_zero_and_nans_spread(gpa_context *context)
{
    gpa_array *empty = sample(context, GPA_FLOAT32, GPA_SHAPE(2, 0));
    gpa_array *x = ARRAY(context, GPA_FLOAT32, GPA_SHAPE(2, 2), 1, NAN, 1, -INFINITY);

    CHECK_VALUES(keep(gpa_vector_norm(empty, GPA_AXES(1), INFINITY, 0)), 0, 0);
    CHECK_VALUES(keep(gpa_matrix_norm(empty, GPA_NORM_1, 0)), 0);
    CHECK_VALUES(keep(gpa_matrix_norm(empty, GPA_NORM_MINUS_INF, 0)), 0);
    CHECK_VALUES(keep(gpa_vector_norm(x, GPA_AXES(1), 2, 0)), NAN, INFINITY);
    CHECK_VALUES(keep(gpa_vector_norm(x, GPA_AXES(1), INFINITY, 0)), NAN, INFINITY);
}

static void bad_arguments_are_named(gpa_context *context)
{
    gpa_array *empty = sample(context, GPA_FLOAT32, GPA_SHAPE(2, 0));

    CHECK_FAILS(gpa_vector_norm(empty, GPA_ALL_AXES, -INFINITY, 0), GPA_ERROR_VALUE,
                "vector_norm: shape (2, 0) has no minimum along its empty axis 1");
    CHECK_FAILS(gpa_vector_norm(empty, GPA_AXES(2), 2, 0), GPA_ERROR_AXIS, "vector_norm: axis 2");
    CHECK_FAILS(gpa_vector_norm(empty, GPA_AXES(0), NAN, 0), GPA_ERROR_VALUE, "the order is NaN");
    CHECK_FAILS(gpa_vector_norm(empty, GPA_AXES(0), 2, 6), GPA_ERROR_VALUE, "unknown flags 0x6");
    CHECK_FAILS(gpa_matrix_norm(empty, GPA_NORM_MINUS_1, 0), GPA_ERROR_VALUE, "no minimum");
    CHECK_FAILS(gpa_matrix_norm(empty, GPA_NORM_MINUS_2, 0), GPA_ERROR_VALUE, "no minimum");
    CHECK_FAILS(gpa_matrix_norm(empty, (gpa_norm_kind)8, 0), GPA_ERROR_VALUE, "8 is not a norm");
    CHECK_FAILS(gpa_matrix_norm(VECTOR(context, GPA_FLOAT32, 1), GPA_NORM_1, 0), GPA_ERROR_SHAPE,
                "matrix_norm: shape (1,)");
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(vector_norms_match_plain_loops),        TEST(squares_of_float16_do_not_overflow),
        TEST(matrix_norms_sum_rows_or_columns),      TEST(matrix_norms_take_singular_values),
        TEST(nothing_has_norm_zero_and_nans_spread), TEST(bad_arguments_are_named),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
