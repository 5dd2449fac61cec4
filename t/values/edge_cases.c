/* Small inputs that array libraries have been known to get wrong. */
#include "support/bridge.h"
#include "support/coverage.h"

#define INF INFINITY

static gpa_array *shaped(gpa_array *x, int ndim, const int64_t *shape)
{
    return keep(gpa_reshape(x, ndim, shape));
}

/* The same values in memory, so that kernels have to read them. */
static gpa_array *stored(gpa_array *x)
{
    CHECK_OK(gpa_evaluate(GPA_ARRAYS(x)));
    return x;
}

static void positions_past_two_to_the_31_are_kept(gpa_context *context)
{
    const int64_t length = (INT64_C(1) << 31) + 8, position = length - 3;
    if (!testing_in_full()) {
        skip("left to make check-full");
        return;
    }
    gpa_array *x = keep(gpa_zeros(context, GPA_UINT8, GPA_SHAPE(length)));
    gpa_status status = gpa_evaluate(GPA_ARRAYS(x));
    if (status == GPA_ERROR_MEMORY) {
        skip("the device cannot hold 2 GiB in one array");
        return;
    }
    CHECK_OK(status);
    CHECK_OK(gpa_assign(keep(gpa_slice(x, GPA_INDEX(GPA_AT(position)))), keep(gpa_int(1))));
    CHECK_VALUES(keep(gpa_argmax(x, GPA_ALL_AXES, 0)), (double)position);
    CHECK_VALUES(keep(gpa_sum(x, GPA_ALL_AXES, 0)), 1);
}

static void a_fused_search_of_floats_passes_two_to_the_31(gpa_context *context)
{
    const int64_t side = 48000;
    if (!testing_in_full()) {
        skip("left to make check-full");
        return;
    }
    gpa_array *x = stored(keep(gpa_arange_int(context, GPA_FLOAT32, 0, side, 1)));
    CHECK_VALUES(keep(GPA_EXPR("argmax(x[:, None] - abs(x - 13))", x)),
                 (double)((side - 1) * side + 13));
}

static void a_size_that_overflows_is_refused(gpa_context *context)
{
    const int64_t length = INT64_C(1) << 32;
    CHECK_FAILS(gpa_empty(context, GPA_UINT8, GPA_SHAPE(length, length)), GPA_ERROR_SHAPE,
                "4294967296");
}

static void negative_strides_run_backwards(gpa_context *context)
{
    gpa_array *sources[] = {keep(gpa_arange(context, GPA_INT32, 0, 4, 1)),
                            stored(VECTOR(context, GPA_INT32, 0, 1, 2, 3))};
    for (int i = 0; i < COUNT_OF(sources); i++) {
        gpa_array *x = keep(gpa_slice(sources[i], GPA_INDEX(GPA_STEP(GPA_NONE, GPA_NONE, -1))));
        CHECK_VALUES(keep(gpa_multiply(keep(gpa_int(3)), x)), 9, 6, 3, 0);
    }
}

static void operands_may_differ_in_order(gpa_context *context)
{
    gpa_array *by_rows = shaped(VECTOR(context, GPA_FLOAT32, 1, 2, 3, 4), GPA_SHAPE(2, 2));
    gpa_array *by_columns =
        keep(gpa_transpose(shaped(VECTOR(context, GPA_FLOAT32, 1, 3, 2, 4), GPA_SHAPE(2, 2))));
    CHECK(gpa_is_fortran(by_columns));
    CHECK_VALUES(keep(gpa_add(by_rows, by_columns)), 2, 4, 6, 8);
}

static void argmax_counts_within_the_view(gpa_context *context)
{
    gpa_array *x = shaped(keep(gpa_arange(context, GPA_INT32, 0, 16, 1)), GPA_SHAPE(4, 4));
    gpa_array *middle = keep(gpa_slice(x, GPA_INDEX(GPA_RANGE(1, 3), GPA_RANGE(1, 3))));
    CHECK_VALUES(keep(gpa_argmax(middle, GPA_ALL_AXES, 0)), 3);
}

/* Large, so that a kernel which works in place would meet its own results. */
static void an_overlapping_write_reads_the_old_values(gpa_context *context)
{
    model values = small_numbers(&(dice){1}, GPA_FLOAT32, 99, GPA_SHAPE(300, 300));
    gpa_array *x = keep(upload(context, values));
    CHECK_OK(gpa_add_assign(x, keep(gpa_transpose(x))));
    values = model_apply(OP_add, (model[]){values, model_permute(values, (int[]){1, 0})});
    CHECK_MODEL(x, values, "x += x.T");

    gpa_array *a = shaped(x, GPA_SHAPE(-1));
    gpa_index tail = GPA_RANGE(1, GPA_NONE), head = GPA_RANGE(GPA_NONE, -1);
    CHECK_OK(gpa_assign(keep(gpa_slice(a, 1, &tail)), keep(gpa_slice(a, 1, &head))));
    values = model_reshape(values, GPA_SHAPE(values.size));
    model_assign(model_slice(values, 1, &tail), model_slice(values, 1, &head));
    CHECK_MODEL(a, values, "a[1:] = a[:-1]");
    models_free();
}

static void a_bad_output_is_refused_and_left_alone(gpa_context *context)
{
    gpa_array *row = shaped(VECTOR(context, GPA_INT32, 1, 2, 3, 4), GPA_SHAPE(1, 4));
    gpa_array *rows = keep(gpa_ones(context, GPA_INT32, GPA_SHAPE(3, 4)));
    CHECK_FAILS(gpa_add_assign(row, rows), GPA_ERROR_SHAPE, "(1, 4)");
    CHECK_FAILS(gpa_assign(keep(gpa_broadcast_to(row, GPA_SHAPE(3, 4))), rows), GPA_ERROR_VALUE,
                "read-only");
    CHECK_FAILS(gpa_add_assign(row, keep(gpa_float(0.5))), GPA_ERROR_DTYPE, "int32");
    CHECK_VALUES(row, 1, 2, 3, 4);
}

static void the_first_nan_is_the_extreme(gpa_context *context)
{
    gpa_array *x = VECTOR(context, GPA_FLOAT32, 2, NAN, 7, NAN);
    CHECK_VALUES(keep(gpa_max(x, GPA_ALL_AXES, 0)), NAN);
    CHECK_VALUES(keep(gpa_argmax(x, GPA_ALL_AXES, 0)), 1);
}

static void tanh_reaches_one(gpa_context *context)
{
    gpa_array *x = VECTOR(context, GPA_FLOAT32, -INFINITY, -10, 0, 10, 1000, NAN);
    CHECK_VALUES(keep(gpa_tanh(x)), -1, -1, 0, 1, 1, NAN);
}

static void halves_round_to_even(gpa_context *context)
{
    gpa_array *rounded = keep(gpa_round(VECTOR(context, GPA_FLOAT32, 0.5, 1.5, 2.5, -0.5)));
    CHECK_VALUES(rounded, 0, 2, 2, -0.0);
    CHECK_VALUES(keep(gpa_signbit(rounded)), 0, 0, 0, 1);
}

static void anything_but_zero_casts_to_true(gpa_context *context)
{
    gpa_array *x = VECTOR(context, GPA_FLOAT32, NAN, 0.5, 256, -0.0);
    CHECK_VALUES(keep(gpa_astype(x, GPA_BOOL)), 1, 1, 1, 0);
}

static void a_float16_sum_does_not_stall_at_2048(gpa_context *context)
{
    gpa_array *ones = stored(keep(gpa_ones(context, GPA_FLOAT16, GPA_SHAPE(30000))));
    CHECK_VALUES(keep(gpa_sum(ones, GPA_ALL_AXES, 0)), 30000);
}

static void subnormals_are_not_flushed(gpa_context *context)
{
    if (!require_ieee_float32(context))
        return;
    uint32_t bits = 0;
    gpa_array *half = keep(gpa_divide(VECTOR(context, GPA_FLOAT32, 0x1p-126), keep(gpa_int(2))));
    CHECK_OK(gpa_to_host(half, &bits, sizeof bits));
    CHECK_INT(bits, 0x00400000);
}

static void integer_division_floors_and_never_traps(gpa_context *context)
{
    gpa_array *a = VECTOR(context, GPA_INT32, 5, -5, 0, INT32_MIN, -9);
    gpa_array *b = VECTOR(context, GPA_INT32, 0, 0, 0, -1, 4);
    CHECK_VALUES(keep(gpa_floor_divide(a, b)), 0, 0, 0, INT32_MIN, -3);
    CHECK_VALUES(keep(gpa_remainder(a, b)), 0, 0, 0, 0, 3);
}

static void integer_powers_keep_every_digit(gpa_context *context)
{
    int64_t power = 0;
    CHECK_OK(gpa_item_int(keep(gpa_pow(VECTOR(context, GPA_INT64, 3), keep(gpa_int(39)))), &power));
    CHECK_INT(power, 4052555153018976267);
}

static void empty_arrays_broadcast_but_have_no_maximum(gpa_context *context)
{
    gpa_array *none = keep(gpa_zeros(context, GPA_FLOAT32, GPA_SHAPE(0, 3)));
    gpa_array *sum = keep(gpa_add(none, keep(gpa_ones(context, GPA_FLOAT32, GPA_SHAPE(1, 3)))));
    CHECK_SHAPE(stored(sum), 0, 3);
    CHECK_FAILS(gpa_max(shaped(none, GPA_SHAPE(0)), GPA_ALL_AXES, 0), GPA_ERROR_VALUE, "max");
}

/* What no standard fixes, as NumPy 2.4 has it. */
static const struct {
    operation op;
    float a[2], b[2], result[2];
} complex_corners[] = {
    {OP_divide, {1, -1}, {0, 0}, {INF, -INF}},
    {OP_divide, {1, 0}, {0, 0}, {INF, NAN}},
    {OP_divide, {0, 0}, {0, 0}, {NAN, NAN}},
    {OP_divide, {1, 1}, {INF, 0}, {0, 0}},
    {OP_divide, {1, 1}, {INF, INF}, {NAN, NAN}},
    {OP_divide, {INF, 1}, {1, 1}, {INF, -INF}},
    {OP_divide, {INF, 0}, {2, 0}, {INF, NAN}},
    {OP_divide, {NAN, 1}, {1, 0}, {NAN, NAN}},
    {OP_reciprocal, {0, 0}, {0, 0}, {NAN, NAN}},
    {OP_reciprocal, {INF, 1}, {0, 0}, {0, -0}},
    {OP_reciprocal, {1, -INF}, {0, 0}, {0, 0}},
    {OP_reciprocal, {INF, INF}, {0, 0}, {NAN, NAN}},
    {OP_sign, {-INF, 1}, {0, 0}, {-1, 0}},
    {OP_sign, {1, INF}, {0, 0}, {0, 1}},
    {OP_sign, {INF, INF}, {0, 0}, {NAN, NAN}},
    {OP_sign, {NAN, -INF}, {0, 0}, {0, -1}},
    {OP_sign, {NAN, 1}, {0, 0}, {NAN, NAN}},
    {OP_pow, {NAN, NAN}, {0, 0}, {1, 0}},
    {OP_pow, {0, 0}, {INF, 0}, {0, 0}},
    {OP_pow, {0, 0}, {-1, 0}, {NAN, NAN}},
    {OP_pow, {0, 0}, {1, 1}, {0, 0}},
    {OP_pow, {INF, 1}, {1, 0}, {INF, 1}},
    {OP_pow, {INF, 1}, {2, 0}, {INF, INF}},
    {OP_pow, {INF, 0}, {0.5F, 0}, {INF, NAN}},
    {OP_pow, {INF, 0}, {-0.5F, 0}, {0, -0}},
    {OP_pow, {1, 1}, {4, 0}, {-4, 0}},
    {OP_pow, {1, 1}, {-2, 0}, {0, -0.5F}},
    {OP_pow, {2, 1}, {5, 0}, {-38, 41}},
};

static void complex_infinities_behave_as_in_numpy(gpa_context *context)
{
    for (int i = 0; i < COUNT_OF(complex_corners); i++) {
        operation op = complex_corners[i].op;
        gpa_array *operands[] = {
            keep(gpa_from_host(context, GPA_COMPLEX64, 0, NULL, complex_corners[i].a)),
            keep(gpa_from_host(context, GPA_COMPLEX64, 0, NULL, complex_corners[i].b))};
        model expected = model_new(GPA_COMPLEX64, 0, NULL);
        model_set(&expected, 0, NUMBER(complex_corners[i].result[0], complex_corners[i].result[1]));
        model_allow(&expected, 0, (leeway){.any_sign = true});
        CHECK_MODEL(keep(call_operation(op, operands)), expected, "%s in row %d",
                    operations[op].name, i);
    }
    models_free();
}

/* Lines on both sides of the lengths at which the CPU copies, repeats and transposes them in other
 * ways, for each size of element. */
static void operands_of_any_layout_and_line_length_meet(gpa_context *context)
{
    static const gpa_dtype kinds[] = {GPA_INT8, GPA_INT16, GPA_FLOAT32, GPA_INT64, GPA_COMPLEX128};
    static const int64_t shapes[][2] = {{5, 3}, {3, 4}, {7, 5}, {6, 17}, {67, 70}, {2, 301}};
    dice d = {1};

    for (int i = 0; i < COUNT_OF(kinds) * COUNT_OF(shapes) * LAYOUT_COUNT; i++) {
        gpa_dtype dtype = kinds[i % COUNT_OF(kinds)];
        const int64_t *shape = shapes[i / COUNT_OF(kinds) % COUNT_OF(shapes)];
        layout how = (layout)(i / COUNT_OF(kinds) / COUNT_OF(shapes));
        if (!sampled(context, i, 70, 7) || !supports(context, dtype))
            continue;
        model pair[2] = {small_numbers(&d, dtype, 60, 2, shape)};
        for (int axis = 0; axis <= 2; axis++) {
            pair[1] = small_numbers(&d, dtype, 60,
                                    GPA_SHAPE(axis == 0 ? 1 : shape[0], axis == 1 ? 1 : shape[1]));
            gpa_auto gpa_array *a = upload(context, pair[0]), *b = upload_as(context, pair[1], how);
            gpa_auto gpa_array *sum = gpa_add(a, b);
            check_operation(OP_add, pair, sum);
        }
        models_free();
    }
}

/* Lengths on both sides of those at which the CPU plans a lone operation, and cuts it into runs. */
static void a_lone_operation_of_any_length_meets_its_scalar(gpa_context *context)
{
    static const int64_t lengths[] = {255, 256, 257, 1000, 4096, 4097};
    model seven = model_weak(GPA_INT64, 7);

    for (int i = 0; i < COUNT_OF(lengths); i++) {
        model values = small_numbers(&(dice){1}, GPA_INT32, 999, GPA_SHAPE(lengths[i] + 1));
        gpa_array *x = keep(upload(context, values));
        model tail = model_slice(values, GPA_INDEX(GPA_RANGE(1, GPA_NONE)));
        CHECK_MODEL(EXPR("7 - x[1:]", x), model_apply(OP_subtract, (model[]){seven, tail}),
                    "7 - x[1:]");
    }
    models_free();
}

/* The CPU copies in pieces where the target is just ahead of the source within a page. These shifts
 * come to that wherever the two arrays lie. */
static void a_copy_is_whole_at_any_shift(gpa_context *context)
{
    model values = small_numbers(&(dice){1}, GPA_INT32, 999, GPA_SHAPE(2000));
    gpa_array *x = keep(upload(context, values));
    gpa_array *y = stored(keep(gpa_zeros(context, GPA_INT32, GPA_SHAPE(3100))));

    for (int shift = 1; shift < 1024; shift += 16) {
        gpa_array *place = EXPR("y[shift:shift + 2000]", y, shift);
        CHECK_OK(gpa_assign(place, x));
        CHECK_MODEL(place, values, "a shift of %d", shift);
    }
    models_free();
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(positions_past_two_to_the_31_are_kept),
        TEST(a_fused_search_of_floats_passes_two_to_the_31),
        TEST(a_size_that_overflows_is_refused),
        TEST(negative_strides_run_backwards),
        TEST(operands_may_differ_in_order),
        TEST(argmax_counts_within_the_view),
        TEST(an_overlapping_write_reads_the_old_values),
        TEST(a_bad_output_is_refused_and_left_alone),
        TEST(the_first_nan_is_the_extreme),
        TEST(tanh_reaches_one),
        TEST(halves_round_to_even),
        TEST(anything_but_zero_casts_to_true),
        TEST(a_float16_sum_does_not_stall_at_2048),
        TEST(subnormals_are_not_flushed),
        TEST(integer_division_floors_and_never_traps),
        TEST(integer_powers_keep_every_digit),
        TEST(empty_arrays_broadcast_but_have_no_maximum),
        TEST(complex_infinities_behave_as_in_numpy),
        TEST(operands_of_any_layout_and_line_length_meet),
        TEST(a_lone_operation_of_any_length_meets_its_scalar),
        TEST(a_copy_is_whole_at_any_shift),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
