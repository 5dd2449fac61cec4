/* A profile counts each piece of work once, with its bytes. */
#include "config.h"

#include "../harness.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static gpa_profile *started(void)
{
    return keep(gpa_profile_start(GPA_PROFILE_TRACE_LIMIT, 0));
}

static gpa_array *stored_ones(gpa_context *context, int ndim, const int64_t *shape)
{
    gpa_array *x = keep(gpa_empty(context, GPA_FLOAT32, ndim, shape));
    float *ones = malloc((size_t)gpa_size(x) * sizeof *ones);

    for (int64_t i = 0; i < gpa_size(x); i++)
        ones[i] = 1;
    CHECK_OK(gpa_assign_from_host(x, ones, (size_t)gpa_size(x) * sizeof *ones));
    free(ones);
    return x;
}

/* The sum of the rows of a kind whose names have these words. */
static gpa_profile_row total(const gpa_profile *profile, gpa_activity kind, const char *words)
{
    gpa_profile_row sum = {0};

    for (int i = 0; i < gpa_profile_count(profile); i++) {
        const gpa_profile_row *row = gpa_profile_at(profile, i);
        if (row->kind != kind || !strstr(row->name, words))
            continue;
        sum.calls += row->calls;
        sum.bytes += row->bytes;
        sum.seconds += row->seconds;
        sum.device = row->device;
        CHECK(0 <= row->shortest && row->shortest <= row->longest && row->longest <= row->seconds);
    }
    return sum;
}

static void negate_often(gpa_array *x, int times)
{
    for (int i = 0; i < times; i++) {
        gpa_auto gpa_array *y = gpa_negative(x);
        CHECK_OK(gpa_evaluate(GPA_ARRAYS(y)));
    }
}

static void a_fused_kernel_has_its_operations_bytes_and_time(gpa_context *context)
{
    gpa_array *x = stored_ones(context, GPA_SHAPE(300, 200)),
              *row = stored_ones(context, GPA_SHAPE(200));
    gpa_profile *profile = started();
    gpa_array *y = keep(GPA_EXPR("x * row + x", x, row));

    CHECK_OK(gpa_profile_stop(profile));
    gpa_profile_row found = total(profile, GPA_ACTIVITY_FUSED, "1 written: multiply add");
    CHECK_INT(found.calls, 1);
    CHECK_INT(found.bytes, 4 * (2 * 300 * 200 + 200));
    CHECK(found.seconds > 0 && found.seconds < 60);
    CHECK_STRING(found.device, gpa_context_device(context)->name);
    CHECK_VALUES(keep(GPA_EXPR("y[299, 199]", y)), 2);
}

static void overlapping_reads_count_once_and_a_reduction_writes_little(gpa_context *context)
{
    gpa_array *x = stored_ones(context, GPA_SHAPE(1000));
    gpa_profile *profile = started();

    keep(GPA_EXPR("sum(x[1:] * x[:-1])", x));
    CHECK_OK(gpa_profile_stop(profile));
    CHECK_INT(total(profile, GPA_ACTIVITY_FUSED, "multiply").bytes, 4 * (1000 + 1));
}

static void transfers_have_their_bytes(gpa_context *context)
{
    gpa_profile *profile = started();
    gpa_array *x = stored_ones(context, GPA_SHAPE(100));
    float back[100];

    CHECK_OK(gpa_to_host(x, back, sizeof back));
    CHECK_OK(gpa_to_host(x, back, sizeof back));
    CHECK_OK(gpa_profile_stop(profile));
    CHECK_INT(total(profile, GPA_ACTIVITY_TRANSFER, "upload").bytes, 400);
    CHECK_INT(total(profile, GPA_ACTIVITY_TRANSFER, "download").bytes, 800);
    CHECK_INT(total(profile, GPA_ACTIVITY_TRANSFER, "").calls, 3);
}

static void a_hand_written_kernel_has_its_arrays(gpa_context *context)
{
    gpa_array *x = stored_ones(context, GPA_SHAPE(100));
    gpa_profile *profile = started();

    keep(gpa_sort(x, 0, 0));
    CHECK_OK(gpa_profile_stop(profile));
    gpa_profile_row found = total(profile, GPA_ACTIVITY_KERNEL, " on (100,), (100,)");
    CHECK_INT(found.calls, 1);
    CHECK_INT(found.bytes, 800);
}

static void a_vendor_call_has_its_arrays(gpa_context *context)
{
    if (is_opencl(context) && !testing_in_full()) {
        skip("CLBlast compiles for long");
        return;
    }
    gpa_array *a = stored_ones(context, GPA_SHAPE(200, 300)),
              *b = stored_ones(context, GPA_SHAPE(300, 100));
    gpa_profile *profile = started();

    keep(gpa_matmul(a, b));
    CHECK_OK(gpa_profile_stop(profile));
    if (total(profile, GPA_ACTIVITY_FUSED, "multiply").calls > 0) {
        skip("there is no BLAS");
        return;
    }
    gpa_profile_row found = total(profile, GPA_ACTIVITY_VENDOR, "matmul on (200, 300), (300, 100)");
    CHECK_INT(found.calls, 1);
    CHECK_INT(found.bytes, 4 * (200 * 300 + 300 * 100 + 200 * 100));
}

static void each_profile_sees_only_what_ran_while_it_did(gpa_context *context)
{
    gpa_array *x = stored_ones(context, GPA_SHAPE(4));

    negate_often(x, 2);
    keep(gpa_negative(x));
    gpa_profile *outer = started();
    negate_often(x, 3);
    gpa_profile *inner = started();
    negate_often(x, 5);
    CHECK_OK(gpa_profile_stop(outer));
    negate_often(x, 7);
    CHECK_OK(gpa_profile_stop(inner));
    negate_often(x, 1);
    CHECK_OK(gpa_profile_stop(inner));
    CHECK_INT(total(outer, GPA_ACTIVITY_FUSED, "negative").calls, 8);
    CHECK_INT(total(inner, GPA_ACTIVITY_FUSED, "negative").calls, 12);
}

static void a_context_that_closes_leaves_its_work_and_compilations(gpa_context *context)
{
    gpa_profile *profile = started();
    gpa_context *own = gpa_context_new(gpa_context_device(context)->name, NULL);
    gpa_array *x = gpa_from_host(own, GPA_FLOAT32, GPA_SHAPE(4), (float[]){1, 2, 3, 4});

    negate_often(x, 3);
    gpa_release(x);
    gpa_release(own);
    CHECK_OK(gpa_profile_stop(profile));
    CHECK_INT(total(profile, GPA_ACTIVITY_FUSED, "negative").calls, 3);
    CHECK_INT(total(profile, GPA_ACTIVITY_COMPILE, "negative").calls, !is_cpu(context));
}

static void *negate_600_times(void *x)
{
    negate_often(x, 600);
    return NULL;
}

static void threads_lose_no_call_across_batches(gpa_context *context)
{
    gpa_array *x = stored_ones(context, GPA_SHAPE(4));
    gpa_profile *profile = keep(gpa_profile_start(10, 0));
    pthread_t other;

    if (!CHECK_INT(pthread_create(&other, NULL, negate_600_times, x), 0))
        return;
    negate_600_times(x);
    pthread_join(other, NULL);
    CHECK_OK(gpa_profile_stop(profile));
    CHECK_INT(total(profile, GPA_ACTIVITY_FUSED, "negative").calls, 1200);
}

static void rows_are_bounded_and_sorted(gpa_context *context)
{
    gpa_context *host = keep(gpa_context_open("cpu"));
    gpa_profile *profile = started();

    (void)context;
    for (int length = 2; length < 5002; length++) {
        gpa_auto gpa_array *x = gpa_ones(host, GPA_INT8, GPA_SHAPE(length));
        negate_often(x, 1);
    }
    CHECK_OK(gpa_profile_stop(profile));
    CHECK_INT(gpa_profile_count(profile), 4096 + 1);
    CHECK_INT(total(profile, GPA_ACTIVITY_FUSED, "(others)").calls, 5000 - 4096);
    for (int i = 1; i < gpa_profile_count(profile); i++)
        CHECK(gpa_profile_at(profile, i)->seconds <= gpa_profile_at(profile, i - 1)->seconds);
}

static void misuse_is_refused(gpa_context *context)
{
    gpa_profile *profile = started();

    (void)context;
    CHECK_FAILS(gpa_profile_start(-1, 0), GPA_ERROR_VALUE, "-1");
    CHECK_FAILS(gpa_profile_start(1, 4), GPA_ERROR_VALUE, "profile_start");
    CHECK_FAILS(gpa_profile_stop(NULL), GPA_ERROR_VALUE, "profile_stop");
    CHECK(!gpa_profile_table(profile) && strstr(gpa_error_message(), "still runs"));
    CHECK_INT(gpa_profile_count(profile), -1);
    CHECK_OK(gpa_profile_stop(profile));
    CHECK(!gpa_profile_at(profile, 0) && gpa_error_status() == GPA_ERROR_INDEX);
    CHECK_FAILS(gpa_profile_save(profile, NULL), GPA_ERROR_VALUE, "NULL");
    CHECK_FAILS(gpa_profile_save(profile, "/dev/null/trace"), GPA_ERROR_IO, "/dev/null/trace");
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(a_fused_kernel_has_its_operations_bytes_and_time),
        TEST(overlapping_reads_count_once_and_a_reduction_writes_little),
        TEST(transfers_have_their_bytes),
        TEST(a_hand_written_kernel_has_its_arrays),
        TEST(a_vendor_call_has_its_arrays),
        TEST(each_profile_sees_only_what_ran_while_it_did),
        TEST(a_context_that_closes_leaves_its_work_and_compilations),
        TEST(threads_lose_no_call_across_batches),
        TEST(rows_are_bounded_and_sorted),
        TEST(misuse_is_refused),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
