/* gpa_matmul() and gpa_gemm(). matmul_portable.sh runs this again without the BLAS modules. */
#include "support/bridge.h"
#include "support/coverage.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static dice shared_dice = {1};

static model operand(gpa_dtype dtype, int ndim, const int64_t *shape)
{
    return small_numbers(&shared_dice, dtype, 5, ndim, shape);
}

/* CLBlast takes seconds to compile each dtype, so `make check` gives it only float32 to do. */
static bool multiplies_in(gpa_context *context, gpa_dtype dtype)
{
    bool quick = dtype == GPA_INT32 || dtype == GPA_FLOAT16 || dtype == GPA_FLOAT32;
    return supports(context, dtype) && (quick || !is_sampling(context));
}

static bool has_blas(gpa_context *context)
{
    char name[32];
    snprintf(name, sizeof name, "%s-blas",
             !is_cpu(context) ? gpa_context_device(context)->backend : "host");
    for (int i = 0; gpa_module_at(i); i++)
        if (strcmp(gpa_module_at(i)->name, name) == 0)
            return gpa_module_at(i)->problem == NULL;
    return false;
}

/* CLBlast takes longer still to compile its batched routine, so that is left to the full run. */
static bool multiplies_stacks(gpa_context *context)
{
    return !is_sampling(context) || !is_opencl(context) || !has_blas(context);
}

static bool is_left_out(gpa_context *context, model a, model b)
{
    return (a.ndim > 2 || b.ndim > 2) && !is_whole(a.dtype) && !multiplies_stacks(context);
}

static void check_product(gpa_context *context, model a, layout a_order, model b, layout b_order)
{
    if (is_left_out(context, a, b))
        return;
    gpa_auto gpa_array *left = upload_as(context, a, a_order);
    gpa_auto gpa_array *right = upload_as(context, b, b_order), *product = gpa_matmul(left, right);
    CHECK_MODEL(product, model_matmul(a, b), "%s %s @ %s %s", layout_names[a_order],
                spell_shape(a.ndim, a.shape).text, layout_names[b_order],
                spell_shape(b.ndim, b.shape).text);
}

static void count_warning(void *count, gpa_log_level level, const char *message)
{
    if (level == GPA_LOG_WARNING && strstr(message, "-blas"))
        ++*(atomic_int *)count;
}

/* This must be the first test to multiply floats. */
static void a_missing_blas_is_named_once(gpa_context *context)
{
    atomic_int warnings = 0;
    gpa_log_set_function(count_warning, &warnings);
    check_product(context, operand(GPA_INT32, GPA_SHAPE(9, 7)), ROW_MAJOR,
                  operand(GPA_INT32, GPA_SHAPE(7, 5)), ROW_MAJOR);
    CHECK_INT(warnings, 0);
    for (int i = 0; i < 3; i++)
        check_product(context, operand(GPA_FLOAT32, GPA_SHAPE(9, 7)), ROW_MAJOR,
                      operand(GPA_FLOAT32, GPA_SHAPE(7, 5)), ROW_MAJOR);
    gpa_log_set_function(NULL, NULL);
    CHECK_INT(warnings, has_blas(context) ? 0 : 1);
}

static void every_dtype_multiplies(gpa_context *context)
{
    for (gpa_dtype dtype = 0; dtype < GPA_DTYPE_COUNT; dtype++) {
        if (!multiplies_in(context, dtype))
            continue;
        /* Integers wrap, and bools need a short sum to come out false. */
        int limit = is_whole(dtype) ? INT32_MAX : 5, k = dtype == GPA_BOOL ? 3 : 41;
        model a = small_numbers(&shared_dice, dtype, limit, GPA_SHAPE(2, 19, k));
        model b = small_numbers(&shared_dice, dtype, limit, GPA_SHAPE(2, k, 23));
        check_product(context, a, ROW_MAJOR, b, ROW_MAJOR);
        a = model_slice(a, GPA_INDEX(GPA_AT(0)));
        b = model_slice(b, GPA_INDEX(GPA_AT(1)));
        check_product(context, a, COLUMN_MAJOR, b, COLUMN_MAJOR);
    }
}

static void mixed_dtypes_promote(gpa_context *context)
{
    static const gpa_dtype pairs[][2] = {{GPA_INT8, GPA_FLOAT32},      {GPA_FLOAT16, GPA_BFLOAT16},
                                         {GPA_UINT8, GPA_INT8},        {GPA_FLOAT32, GPA_INT32},
                                         {GPA_FLOAT32, GPA_COMPLEX64}, {GPA_BOOL, GPA_UINT64}};
    for (int i = 0; i < COUNT_OF(pairs); i++)
        if (multiplies_in(context, promoted(pairs[i][0], pairs[i][1])))
            check_product(context, operand(pairs[i][0], GPA_SHAPE(6, 9)), ROW_MAJOR,
                          operand(pairs[i][1], GPA_SHAPE(9, 4)), ROW_MAJOR);
}

/* clang-format off */
static const struct {
    int ndim;
    int64_t shape[4];
} shapes[][2] = {
    {{1, {7}},          {1, {7}}},          {{1, {7}},          {2, {7, 5}}},
    {{2, {5, 7}},       {1, {7}}},          {{2, {5, 1}},       {2, {1, 6}}},
    {{2, {1, 7}},       {2, {7, 1}}},       {{2, {1, 1}},       {2, {1, 1}}},
    {{2, {33, 65}},     {2, {65, 17}}},     {{1, {7}},          {3, {4, 7, 5}}},
    {{3, {4, 5, 7}},    {1, {7}}},          {{3, {4, 5, 7}},    {3, {4, 7, 3}}},
    {{3, {4, 5, 7}},    {2, {7, 3}}},       {{2, {5, 7}},       {3, {4, 7, 3}}},
    {{4, {2, 1, 5, 7}}, {3, {3, 7, 4}}},    {{4, {2, 3, 5, 7}}, {4, {2, 1, 7, 4}}},
    {{2, {2, 0}},       {2, {0, 3}}},       {{1, {0}},          {1, {0}}},
    {{2, {0, 4}},       {2, {4, 3}}},       {{3, {0, 2, 4}},    {2, {4, 3}}},
};
/* clang-format on */

static void vectors_stacks_and_empty_operands_multiply_in_every_layout(gpa_context *context)
{
    static const gpa_dtype tried[] = {GPA_FLOAT32, GPA_INT32};
    uint64_t index = 0;
    for (int t = 0; t < COUNT_OF(tried); t++) {
        for (int s = 0; s < COUNT_OF(shapes); s++) {
            model a = operand(tried[t], shapes[s][0].ndim, shapes[s][0].shape);
            model b = operand(tried[t], shapes[s][1].ndim, shapes[s][1].shape);
            for (int pair = 0; pair < LAYOUT_COUNT * LAYOUT_COUNT; pair++)
                if ((t == 0 && pair == 0) || sampled(context, index++, 150, 12))
                    check_product(context, a, pair / LAYOUT_COUNT, b, pair % LAYOUT_COUNT);
            models_free();
        }
    }
}

static void broadcast_views_multiply(gpa_context *context)
{
    model row = operand(GPA_FLOAT32, GPA_SHAPE(6)), column = operand(GPA_FLOAT32, GPA_SHAPE(6, 1));
    gpa_array *a = keep(gpa_broadcast_to(keep(upload(context, row)), GPA_SHAPE(5, 6)));
    gpa_array *b = keep(gpa_broadcast_to(keep(upload(context, column)), GPA_SHAPE(6, 4)));
    CHECK_MODEL(keep(gpa_matmul(a, b)),
                model_matmul(model_broadcast(row, GPA_SHAPE(5, 6)),
                             model_broadcast(column, GPA_SHAPE(6, 4))),
                "the product");
}

static void large_and_long_products_are_whole(gpa_context *context)
{
    static const int64_t sizes[][3] = {{130, 129, 131}, {3, 50001, 2}, {70001, 3, 2}};
    for (int i = 0; i < COUNT_OF(sizes); i++)
        check_product(context, operand(GPA_FLOAT32, 2, sizes[i]), ROW_MAJOR,
                      operand(GPA_FLOAT32, 2, sizes[i] + 1), ROW_MAJOR);
    models_free();
}

static void a_batch_may_be_longer_than_a_grid(gpa_context *context)
{
    if (!multiplies_stacks(context)) {
        skip("left to make check-full");
        return;
    }
    gpa_array *ones = keep(gpa_ones(context, GPA_FLOAT32, GPA_SHAPE(70000, 2, 2)));
    model two = model_astype(model_weak(GPA_INT64, 2), GPA_FLOAT32);
    CHECK_MODEL(keep(gpa_matmul(ones, ones)), model_broadcast(two, GPA_SHAPE(70000, 2, 2)),
                "ones @ ones");
    model x = operand(GPA_FLOAT32, GPA_SHAPE(70000, 2, 2));
    check_product(context, x, ROW_MAJOR, x, ROW_MAJOR);
    models_free();
}

static void float32_keeps_all_24_bits(gpa_context *context)
{
    model x = fractions(&shared_dice, GPA_FLOAT32, 1, 2, GPA_SHAPE(128, 128));
    model identity = model_new(GPA_FLOAT32, GPA_SHAPE(128, 128));
    for (int i = 0; i < 128; i++)
        model_set(&identity, i * 129, 1);
    check_product(context, x, ROW_MAJOR, identity, ROW_MAJOR);
}

static void half_floats_accumulate_in_float32(gpa_context *context)
{
    for (gpa_dtype dtype = GPA_FLOAT16; dtype <= GPA_BFLOAT16; dtype++) {
        model x = model_astype(operand(GPA_UINT8, GPA_SHAPE(8, 4000)), dtype);
        if (multiplies_in(context, dtype))
            check_product(context, x, ROW_MAJOR, model_permute(x, (int[]){1, 0}), COLUMN_MAJOR);
    }
}

static void matmul_refuses_what_does_not_fit(gpa_context *context)
{
    gpa_array *a = keep(gpa_ones(context, GPA_FLOAT32, GPA_SHAPE(2, 3, 4)));
    gpa_array *b = keep(gpa_ones(context, GPA_FLOAT32, GPA_SHAPE(5, 4, 3)));
    gpa_array *point = keep(gpa_ones(context, GPA_FLOAT32, 0, NULL));
    CHECK_FAILS(gpa_matmul(a, a), GPA_ERROR_SHAPE, "(2, 3, 4)");
    CHECK_FAILS(gpa_matmul(a, b), GPA_ERROR_SHAPE, "(5, 4, 3)");
    CHECK_FAILS(gpa_matmul(a, VECTOR(context, GPA_FLOAT32, 1)), GPA_ERROR_SHAPE, "(1,)");
    CHECK_FAILS(gpa_matmul(point, a), GPA_ERROR_SHAPE, "matmul");
}

/* alpha * (a @ b) + beta * c, for factors and values that leave it exact. */
static model model_gemm(double alpha, model a, model b, double beta, model c)
{
    model product = model_matmul(a, b), result = model_new(c.dtype, c.ndim, c.shape);
    for (int64_t i = 0; i < c.size; i++) {
        model_set(&result, i,
                  alpha * model_get(&product, i) + (beta == 0 ? 0 : beta * model_get(&c, i)));
        model_allow(&result, i, (leeway){.any_sign = true});
    }
    return result;
}

static void check_gemm(gpa_context *context, double alpha, model a, model b, double beta, model c,
                       layout order)
{
    if (is_left_out(context, a, b))
        return;
    gpa_auto gpa_array *left = upload(context, a), *right = upload(context, b);
    gpa_auto gpa_array *target = upload_as(context, c, order);
    CHECK_OK(gpa_gemm(alpha, left, right, beta, target));
    CHECK_MODEL(target, model_gemm(alpha, a, b, beta, c), "%g * %s @ %s + %g * %s c", alpha,
                spell_shape(a.ndim, a.shape).text, spell_shape(b.ndim, b.shape).text, beta,
                layout_names[order]);
}

static void gemm_scales_and_adds_in_every_dtype(gpa_context *context)
{
    for (gpa_dtype dtype = GPA_INT8; dtype < GPA_DTYPE_COUNT; dtype++) {
        if (!multiplies_in(context, dtype))
            continue;
        /* Small enough for bfloat16 to hold every partial result. */
        model a = small_numbers(&shared_dice, dtype, 2, GPA_SHAPE(6, 7));
        model b = small_numbers(&shared_dice, dtype, 2, GPA_SHAPE(7, 5));
        check_gemm(context, is_whole(dtype) ? 3 : -0.5, a, b, 2, operand(dtype, GPA_SHAPE(6, 5)),
                   ROW_MAJOR);
    }
}

static void gemm_writes_to_any_shape_and_layout(gpa_context *context)
{
    for (int s = 0; s < COUNT_OF(shapes); s++) {
        model a = operand(GPA_FLOAT32, shapes[s][0].ndim, shapes[s][0].shape);
        model b = operand(GPA_FLOAT32, shapes[s][1].ndim, shapes[s][1].shape);
        model product = model_matmul(a, b), c = operand(GPA_FLOAT32, product.ndim, product.shape);
        for (layout order = 0; order < LAYOUT_COUNT; order++)
            if (sampled(context, s * LAYOUT_COUNT + order, 25, 3))
                check_gemm(context, 2, a, b, -1, c, order);
        models_free();
    }
}

static void gemm_without_beta_forgets_nans_in_the_output(gpa_context *context)
{
    model nan = model_astype(model_weak(GPA_FLOAT64, NAN), GPA_FLOAT32);
    for (int64_t k = 0; k <= 7; k += 7)
        for (layout order = ROW_MAJOR; order <= STEPPED; order += STEPPED)
            check_gemm(context, 1, operand(GPA_FLOAT32, GPA_SHAPE(6, k)),
                       operand(GPA_FLOAT32, GPA_SHAPE(k, 5)), 0,
                       model_broadcast(nan, GPA_SHAPE(6, 5)), order);
}

static void gemm_may_overwrite_its_operands(gpa_context *context)
{
    gpa_index upper = GPA_RANGE(0, 70), lower = GPA_RANGE(10, 80);
    model values = operand(GPA_FLOAT32, GPA_SHAPE(80, 70));
    model a = model_slice(values, 1, &upper), c = model_slice(values, 1, &lower);
    gpa_array *x = keep(upload(context, values));
    gpa_array *left = keep(gpa_slice(x, 1, &upper)), *target = keep(gpa_slice(x, 1, &lower));
    CHECK_OK(gpa_gemm(1, left, target, 1, target));
    model_assign(c, model_gemm(1, a, c, 1, c));
    CHECK_MODEL(x, values, "x[10:] += x[:70] @ x[10:]");
}

static void gemm_leaves_earlier_readers_the_old_values(gpa_context *context)
{
    model a = operand(GPA_FLOAT32, GPA_SHAPE(6, 6)), c = operand(GPA_FLOAT32, GPA_SHAPE(6, 6));
    gpa_array *factor = keep(upload(context, a)), *target = keep(upload(context, c));
    gpa_array *before = keep(gpa_negative(target));
    CHECK_OK(gpa_gemm(1, factor, factor, 1, target));
    CHECK_MODEL(target, model_gemm(1, a, a, 1, c), "c");
    CHECK_MODEL(before, model_apply(OP_negative, &c), "-c from before");
}

static void gemm_casts_to_the_dtype_of_its_output(gpa_context *context)
{
    model a = operand(GPA_FLOAT32, GPA_SHAPE(6, 6)), whole = model_astype(a, GPA_INT32);
    check_gemm(context, 1, a, a, 1, operand(GPA_FLOAT16, GPA_SHAPE(6, 6)), ROW_MAJOR);
    check_gemm(context, 0.5, whole, whole, 0.25, a, ROW_MAJOR);
}

static void gemm_refuses_a_bad_output_and_leaves_it_alone(gpa_context *context)
{
    gpa_array *floats = keep(gpa_ones(context, GPA_FLOAT32, GPA_SHAPE(2, 2)));
    gpa_array *integers = keep(gpa_ones(context, GPA_INT32, GPA_SHAPE(2, 2)));
    gpa_array *row = VECTOR(context, GPA_FLOAT32, 1, 2);
    CHECK_FAILS(gpa_gemm(1, floats, floats, 0, row), GPA_ERROR_SHAPE, "(2,)");
    CHECK_FAILS(gpa_gemm(1, floats, row, 0, floats), GPA_ERROR_SHAPE, "(2, 2)");
    CHECK_FAILS(gpa_gemm(1, floats, floats, 0, keep(gpa_broadcast_to(row, GPA_SHAPE(2, 2)))),
                GPA_ERROR_VALUE, "read-only");
    CHECK_FAILS(gpa_gemm(1, floats, floats, 0, integers), GPA_ERROR_DTYPE, "int32");
    CHECK_FAILS(gpa_gemm(0.5, integers, integers, 0, integers), GPA_ERROR_VALUE, "0.5");
    CHECK_VALUES(row, 1, 2);
    CHECK_VALUES(integers, 1, 1, 1, 1);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(a_missing_blas_is_named_once),
        TEST(every_dtype_multiplies),
        TEST(mixed_dtypes_promote),
        TEST(vectors_stacks_and_empty_operands_multiply_in_every_layout),
        TEST(broadcast_views_multiply),
        TEST(large_and_long_products_are_whole),
        TEST(a_batch_may_be_longer_than_a_grid),
        TEST(float32_keeps_all_24_bits),
        TEST(half_floats_accumulate_in_float32),
        TEST(matmul_refuses_what_does_not_fit),
        TEST(gemm_scales_and_adds_in_every_dtype),
        TEST(gemm_writes_to_any_shape_and_layout),
        TEST(gemm_without_beta_forgets_nans_in_the_output),
        TEST(gemm_may_overwrite_its_operands),
        TEST(gemm_leaves_earlier_readers_the_old_values),
        TEST(gemm_casts_to_the_dtype_of_its_output),
        TEST(gemm_refuses_a_bad_output_and_leaves_it_alone),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
