/* Indices out of range, which are found on the device and reported later. */
#include "config.h"

#include "../engine/common.h"

#include <pthread.h>

#define SEVEN "take: index 7 is out of range for axis 0, of length 4"

/* take(arange(4), [1, index]) */
static gpa_array *take_with(gpa_context *context, int64_t index)
{
    gpa_auto gpa_array *x = gpa_arange(context, GPA_FLOAT32, 0, 4, 1);
    gpa_auto gpa_array *i = gpa_from_host(context, GPA_INT64, GPA_SHAPE(2), (int64_t[]){1, index});
    return gpa_take(x, i, 0);
}

static gpa_status read_last(gpa_array *x)
{
    double value;
    gpa_auto gpa_array *flat = gpa_reshape(x, GPA_SHAPE(-1));
    gpa_auto gpa_array *last = gpa_slice(flat, GPA_INDEX(GPA_AT(-1)));
    return gpa_item_float(last, &value);
}

static void reading_the_result_fails_every_time(gpa_context *context)
{
    gpa_array *bad = keep(take_with(context, 7));
    void *memory;
    size_t offset;

    CHECK_FAILS(read_last(bad), GPA_ERROR_INDEX, SEVEN);
    CHECK_OK(gpa_synchronize(context));
    CHECK_FAILS(read_last(bad), GPA_ERROR_INDEX, SEVEN);
    CHECK_FAILS(gpa_export_memory(bad, &memory, &offset), GPA_ERROR_INDEX, SEVEN);
    CHECK_FAILS(gpa_to_device(bad, keep(gpa_context_new("cpu", NULL))), GPA_ERROR_INDEX, SEVEN);
}

static void both_ends_of_the_range_are_exact(gpa_context *context)
{
    CHECK_VALUES(keep(take_with(context, 3)), 1, 3);
    CHECK_VALUES(keep(take_with(context, -4)), 1, 0);
    CHECK_FAILS(read_last(keep(take_with(context, 4))), GPA_ERROR_INDEX, "index 4 ");
    CHECK_FAILS(read_last(keep(take_with(context, -5))), GPA_ERROR_INDEX, "index -5 ");
    CHECK_FAILS(read_last(keep(take_with(context, INT64_MIN))), GPA_ERROR_INDEX,
                "index -9223372036854775808 ");
    CHECK_FAILS(read_last(keep(take_with(context, (int64_t)1 << 32))), GPA_ERROR_INDEX,
                "index 4294967296 ");
}

static void the_next_sync_reports_what_nobody_read(gpa_context *context)
{
    gpa_array *bad = take_with(context, 7);

    CHECK_OK(gpa_evaluate(1, &bad));
    gpa_release(bad);
    CHECK_VALUES(keep(take_with(context, 2)), 1, 2);
    CHECK_FAILS(gpa_synchronize(context), GPA_ERROR_INDEX, SEVEN);
    CHECK_OK(gpa_synchronize(context));
}

static void a_sync_reports_one_that_was_not_read_among_many_that_were(gpa_context *context)
{
    gpa_array *bad[100];

    for (int i = 0; i < 100; i++) {
        bad[i] = keep(take_with(context, 7));
        CHECK_OK(gpa_evaluate(1, &bad[i]));
    }
    CHECK_VALUES(keep(take_with(context, 2)), 1, 2);
    for (int i = 0; i < 99; i++)
        CHECK_FAILS(read_last(bad[i]), GPA_ERROR_INDEX, SEVEN);
    CHECK_FAILS(gpa_synchronize(context), GPA_ERROR_INDEX, SEVEN);
    CHECK_OK(gpa_synchronize(context));
}

static void dependants_fail_and_siblings_do_not(gpa_context *context)
{
    gpa_array *bad = keep(take_with(context, 7)), *good = keep(take_with(context, 2));
    gpa_array *fused = EXPR("bad + good", bad, good), *part = COUNTING(context, 5);

    CHECK_OK(gpa_evaluate(GPA_ARRAYS(bad, good, fused)));
    gpa_array *later = EXPR("sum(fused) * 2", fused);
    gpa_array *scanned = keep(gpa_cumulative_sum(bad, 0, GPA_NO_DTYPE, 0));
    CHECK_OK(gpa_assign(EXPR("part[:2]", part), bad));

    CHECK_VALUES(good, 1, 2);
    CHECK_FAILS(read_last(fused), GPA_ERROR_INDEX, SEVEN);
    CHECK_FAILS(read_last(later), GPA_ERROR_INDEX, SEVEN);
    CHECK_FAILS(read_last(scanned), GPA_ERROR_INDEX, SEVEN);
    CHECK_FAILS(read_last(part), GPA_ERROR_INDEX, SEVEN);
}

static void overwriting_all_of_an_array_makes_it_good(gpa_context *context)
{
    gpa_array *x = keep(take_with(context, 7));

    CHECK_FAILS(read_last(x), GPA_ERROR_INDEX, SEVEN);
    CHECK_OK(gpa_assign(x, keep(gpa_int(5))));
    CHECK_VALUES(x, 5, 5);
}

static void overwriting_all_of_an_exported_array_makes_it_good(gpa_context *context)
{
    gpa_array *x = VECTOR(context, GPA_FLOAT32, 0, 0), *five = keep(gpa_int(5));
    void *memory;
    size_t offset;

    CHECK_OK(gpa_export_memory(x, &memory, &offset));
    CHECK_OK(gpa_assign(x, keep(take_with(context, 7))));
    CHECK_OK(gpa_add_assign(x, five));
    CHECK_OK(gpa_assign(EXPR("x[:1]", x), five));
    CHECK_FAILS(read_last(x), GPA_ERROR_INDEX, SEVEN);
    CHECK_OK(gpa_assign(x, five));
    CHECK_VALUES(x, 5, 5);
}

static void a_product_or_an_upload_over_all_of_an_array_makes_it_good(gpa_context *context)
{
    gpa_array *c = keep(gpa_tile(keep(take_with(context, 7)), GPA_INTS(2, 1)));
    gpa_array *a = keep(gpa_ones(context, GPA_FLOAT32, GPA_SHAPE(2, 2)));
    gpa_array *x = keep(take_with(context, 7));
    gpa_array *pinned = keep(gpa_empty_pinned(context, GPA_FLOAT32, GPA_SHAPE(2)));

    CHECK_OK(gpa_gemm(1, a, a, 1, c));
    CHECK_FAILS(read_last(c), GPA_ERROR_INDEX, SEVEN);
    CHECK_OK(gpa_gemm(1, a, a, 0, c));
    CHECK_VALUES(c, 2, 2, 2, 2);

    CHECK_FAILS(read_last(x), GPA_ERROR_INDEX, SEVEN);
    CHECK_OK(gpa_assign(pinned, keep(gpa_int(5))));
    CHECK_OK(gpa_copy_async(x, pinned));
    CHECK_VALUES(x, 5, 5);
}

static void an_index_is_checked_though_its_slice_is_empty(gpa_context *context)
{
    gpa_array *x = keep(gpa_zeros(context, GPA_FLOAT32, GPA_SHAPE(4, 0)));

    CHECK_INT(gpa_size(keep(gpa_take(x, VECTOR(context, GPA_INT64, 1, 3), 0))), 0);
    CHECK_FAILS(gpa_take(x, VECTOR(context, GPA_INT64, 1, 7), 0), GPA_ERROR_INDEX, SEVEN);
    CHECK_OK(gpa_synchronize(context));
}

static void an_index_is_checked_though_its_element_is_not_used(gpa_context *context)
{
    gpa_array *bad = take_with(context, 7), *first = EXPR("bad[0] + 1", bad);

    gpa_release(bad);
    CHECK_FAILS(read_last(first), GPA_ERROR_INDEX, SEVEN);
}

static void the_error_names_the_axis(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 2, 3, 4), *i = VECTOR(context, GPA_INT64, 1, 3);

    CHECK_FAILS(read_last(keep(gpa_getitem(x, GPA_INDEX(GPA_AT(0), GPA_PICK(i), GPA_PICK(i))))),
                GPA_ERROR_INDEX, "getitem: index 3 is out of range for axis 1, of length 3");
}

/* Tiles hang over the edge, where the operands come from different points. */
static void indices_from_a_transposed_operand_raise_no_false_alarm(gpa_context *context)
{
    gpa_array *a = keep(gpa_astype(COUNTING(context, 70, 90), GPA_INT32));
    gpa_array *b =
        keep(gpa_reshape(keep(gpa_reshape(EXPR("a.T", a), GPA_SHAPE(-1))), GPA_SHAPE(90, 70)));
    gpa_array *x = VECTOR(context, GPA_FLOAT32, 3);

    CHECK_OK(gpa_synchronize(context));
    gpa_array *y = keep(gpa_take(x, EXPR("a - b.T", a, b), 0));
    CHECK_OK(gpa_synchronize(context));
    CHECK(item(EXPR("sum(y)", y)) == 3 * 70 * 90);
}

static void *read_many(void *context)
{
    enum {
        COUNT = 150
    }; /* More than can be awaited at once. */
    gpa_array *results[COUNT];

    for (int i = 0; i < COUNT; i++) {
        results[i] = take_with(context, i % 49 == 3 ? 7 : i % 4);
        CHECK_OK(gpa_evaluate(1, &results[i]));
    }
    for (int i = 0; i < COUNT; i++) {
        if (i % 49 == 3)
            CHECK_FAILS(read_last(results[i]), GPA_ERROR_INDEX, SEVEN);
        else
            CHECK_VALUES(results[i], 1, i % 4);
        gpa_release(results[i]);
    }
    return NULL;
}

static void in_four_threads(void *(*work)(void *), gpa_context *context)
{
    pthread_t threads[4];

    for (int i = 0; i < 4; i++)
        CHECK_INT(pthread_create(&threads[i], NULL, work, context), 0);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    CHECK_OK(gpa_synchronize(context));
}

static void many_checks_from_many_threads_each_mark_their_own(gpa_context *context)
{
    in_four_threads(read_many, context);
}

static void *read_each_at_once(void *context)
{
    for (int i = 0; i < 3000; i++) {
        gpa_auto gpa_array *bad = take_with(context, 7);
        CHECK_FAILS(read_last(bad), GPA_ERROR_INDEX, SEVEN);
    }
    return NULL;
}

/* ThreadSanitizer needs many rounds to see one thread's read meet another's write. */
static void threads_learn_of_faults_while_others_make_them(gpa_context *context)
{
    if (is_cpu(context))
        in_four_threads(read_each_at_once, context);
    else
        skip("a device's queue orders them");
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(reading_the_result_fails_every_time),
        TEST(both_ends_of_the_range_are_exact),
        TEST(the_next_sync_reports_what_nobody_read),
        TEST(a_sync_reports_one_that_was_not_read_among_many_that_were),
        TEST(dependants_fail_and_siblings_do_not),
        TEST(overwriting_all_of_an_array_makes_it_good),
        TEST(overwriting_all_of_an_exported_array_makes_it_good),
        TEST(a_product_or_an_upload_over_all_of_an_array_makes_it_good),
        TEST(an_index_is_checked_though_its_slice_is_empty),
        TEST(an_index_is_checked_though_its_element_is_not_used),
        TEST(the_error_names_the_axis),
        TEST(indices_from_a_transposed_operand_raise_no_false_alarm),
        TEST(many_checks_from_many_threads_each_mark_their_own),
        TEST(threads_learn_of_faults_while_others_make_them),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
