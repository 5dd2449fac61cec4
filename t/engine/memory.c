/* The memory pool, and running out of memory. */
#include "config.h"

#include "common.h"

#include <stdlib.h>
#include <string.h>

enum {
    MIB = 1 << 20,
    FLOATS_IN_MIB = MIB / sizeof(float)
};

static int64_t cached(gpa_context *context)
{
    return gpa_context_stat(context, GPA_STAT_BYTES_CACHED);
}

static gpa_array *bytes(gpa_context *context, int64_t count)
{
    return gpa_empty(context, GPA_UINT8, 1, &count);
}

static void released_memory_is_reused_until_it_is_trimmed(gpa_context *context)
{
    CHECK_OK(gpa_context_trim(context));
    gpa_release(bytes(context, MIB));
    CHECK_INT(cached(context), MIB);

    gpa_array *again = bytes(context, MIB - 100);
    CHECK_INT(cached(context), 0);
    CHECK_INT(gpa_context_stat(context, GPA_STAT_BYTES_IN_USE), MIB);
    gpa_release(again);
    CHECK_OK(gpa_context_trim(context));
    CHECK_INT(cached(context), 0);
}

static void the_pool_trims_itself_before_it_gives_up(gpa_context *context)
{
    CHECK_OK(gpa_context_set_memory_limit(context, 4L * MIB + 1));
    gpa_release(bytes(context, 3L * MIB));
    CHECK(keep(bytes(context, 4L * MIB + 1)) != NULL);
    CHECK_INT(cached(context), 0);
    CHECK_INT(gpa_error_status(), GPA_OK);
}

static void changing_sizes_do_not_pile_up_in_the_pool(gpa_context *context)
{
    CHECK_OK(gpa_context_trim(context));
    for (int64_t size = 16L * MIB; size < 64L * MIB; size += size / 8)
        gpa_release(bytes(context, size));
    CHECK(cached(context) <= 128L * MIB);
}

static void a_loop_through_many_sizes_settles_in_the_pool(gpa_context *context)
{
    CHECK_OK(gpa_context_trim(context));
    for (int turn = 0; turn < 3; turn++)
        for (int64_t size = 32L * MIB; size < 56L * MIB; size += 4L * MIB)
            gpa_release(bytes(context, size));
    CHECK_INT(cached(context), (32L + 36 + 40 + 44 + 48 + 52) * MIB);
}

static void without_the_pool_each_array_has_its_own_bytes(gpa_context *context)
{
    setenv("GPUARRAY_POOL", "0", 1);
    gpa_context *plain = keep(gpa_context_new(gpa_context_device(context)->name, NULL));
    unsetenv("GPUARRAY_POOL");

    CHECK_OK(gpa_context_trim(plain));
    gpa_release(bytes(plain, MIB));
    CHECK_INT(cached(plain), 0);
    keep(bytes(plain, 1001));
    CHECK_INT(gpa_context_stat(plain, GPA_STAT_BYTES_IN_USE), 1001);

    gpa_array *x = COUNTING(plain, 3), *none = COUNTING(plain, 0);
    CHECK_VALUES(EXPR("cumsum(x + 1) + sum(none)", x, none), 1, 3, 6);
    CHECK_INT(cached(plain), 0);
}

static void a_result_without_memory_stays_pending_and_can_be_retried(gpa_context *context)
{
    gpa_array *x = COUNTING(context, FLOATS_IN_MIB), *y = EXPR("x + 1", x);

    CHECK_OK(gpa_context_set_memory_limit(context, MIB + MIB / 2));
    CHECK_FAILS(gpa_evaluate(1, &y), GPA_ERROR_MEMORY, "1048576 bytes are needed");
    CHECK_FAILS(gpa_synchronize(context), GPA_ERROR_MEMORY, "the context's limit is 1572864");
    CHECK_OK(gpa_context_set_memory_limit(context, 0));
    CHECK_VALUES(EXPR("y[:2]", y), 1, 2);
}

static void results_that_do_not_fit_together_are_tried_apart(gpa_context *context)
{
    gpa_array *x = COUNTING(context, FLOATS_IN_MIB);
    gpa_array *results[] = {EXPR("x + 1", x), EXPR("x * 2", x)};

    CHECK_OK(gpa_context_set_memory_limit(context, 2 * MIB + MIB / 2));
    start_log();
    CHECK_FAILS(gpa_evaluate(2, results), GPA_ERROR_MEMORY, "out of memory");
    CHECK(strstr(stop_log(), "2 results are tried apart, as their kernel failed: out of memory"));
    CHECK_INT(gpa_context_stat(context, GPA_STAT_BYTES_IN_USE), 2 * (int64_t)MIB);
}

static void a_write_without_memory_changes_nothing(gpa_context *context)
{
    gpa_array *x = COUNTING(context, FLOATS_IN_MIB);

    CHECK_OK(gpa_context_set_memory_limit(context, MIB + MIB / 2));
    CHECK_FAILS(GPA_EXEC("x[1:] = x[:-1]", x), GPA_ERROR_MEMORY, "out of memory");
    gpa_array *y = EXPR("x + 1", x);
    CHECK_FAILS(GPA_EXEC("x[0] = 9", x), GPA_ERROR_MEMORY, "out of memory");
    gpa_context_set_fusion(context, false);
    CHECK_FAILS(GPA_EXEC("x += 1", x), GPA_ERROR_MEMORY, "out of memory");

    CHECK_OK(gpa_context_set_memory_limit(context, 0));
    CHECK_VALUES(EXPR("x[:2]", x), 0, 1);
    CHECK_VALUES(EXPR("y[:2]", y), 1, 2);
}

static void more_than_the_device_has_is_refused(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 2);

    CHECK_FAILS(bytes(context, (int64_t)1 << 50), GPA_ERROR_MEMORY, "out of memory on");
    CHECK_VALUES(x, 0, 1);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(released_memory_is_reused_until_it_is_trimmed),
        TEST(the_pool_trims_itself_before_it_gives_up),
        TEST(changing_sizes_do_not_pile_up_in_the_pool),
        TEST(a_loop_through_many_sizes_settles_in_the_pool),
        TEST(without_the_pool_each_array_has_its_own_bytes),
        TEST(a_result_without_memory_stays_pending_and_can_be_retried),
        TEST(results_that_do_not_fit_together_are_tried_apart),
        TEST(a_write_without_memory_changes_nothing),
        TEST(more_than_the_device_has_is_refused),
    };
    unsetenv("GPUARRAY_POOL");
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
