/* Views that read a storage afresh, and writing to an array from the host. */
#include "config.h"

#include "../engine/common.h"

#define STRIDES(...) ((const int64_t[]){__VA_ARGS__})

static void another_dtype_sees_the_same_bytes_and_their_changes(gpa_context *context)
{
    gpa_array *start = COUNTING(context, 2), *x = EXPR("start + 1", start),
              *earlier = EXPR("x * 2", x);
    gpa_array *bits = keep(gpa_view_as(x, GPA_UINT32)), *bytes = keep(gpa_view_as(bits, GPA_UINT8));

    CHECK_VALUES(bits, 0x3f800000, 0x40000000);
    CHECK_VALUES(bytes, 0, 0, 0x80, 0x3f, 0, 0, 0, 0x40);
    gpa_array *later = EXPR("bits >> 28", bits);
    CHECK_OK(gpa_assign(x, keep(gpa_int(-2))));
    CHECK_VALUES(bits, 0xc0000000, 0xc0000000);
    CHECK_OK(gpa_assign(bytes, keep(gpa_int(0))));
    CHECK_VALUES(x, 0, 0);
    CHECK_VALUES(earlier, 2, 4);
    CHECK_VALUES(later, 3, 4);
    CHECK(gpa_shares_storage(x, bytes) && gpa_may_share_memory(bits, bytes));
}

static void a_view_outlives_its_array_and_is_told_apart_from_others(gpa_context *context)
{
    gpa_array *x = gpa_arange(context, GPA_FLOAT32, 0, 4, 1);
    gpa_array *pairs = keep(gpa_view_as(x, GPA_COMPLEX64));

    gpa_release(x);
    gpa_array *other = keep(gpa_view_as(COUNTING(context, 4), GPA_INT32));
    CHECK_VALUES(keep(gpa_imag(pairs)), 1, 3);
    CHECK(!gpa_shares_storage(pairs, other) && !gpa_may_share_memory(pairs, other));
    CHECK(!gpa_may_share_memory(pairs, keep(gpa_int(1))) && !gpa_may_share_memory(NULL, pairs));
}

static void an_assignment_across_dtypes_copies_first(gpa_context *context)
{
    gpa_array *x = VECTOR(context, GPA_INT32, 1, 2, 3, 4), *y = keep(gpa_view_as(x, GPA_UINT32));

    CHECK_OK(gpa_assign(EXPR("y[1:]", y), EXPR("x[:-1]", x)));
    CHECK_VALUES(x, 1, 1, 2, 3);
}

static void only_a_whole_aligned_last_axis_changes_size(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 3, 4), *wide = keep(gpa_broadcast_to(x, GPA_SHAPE(2, 3, 4)));
    gpa_array *part = keep(gpa_view_as(EXPR("x[::-2, 2:]", x), GPA_COMPLEX64));

    CHECK_SHAPE(part, 2, 1);
    CHECK_VALUES(keep(gpa_real(part)), 10, 2);
    CHECK_SHAPE(keep(gpa_view_as(EXPR("x.T", x), GPA_INT32)), 4, 3);
    CHECK_SHAPE(keep(gpa_view_as(EXPR("x[:0]", x), GPA_INT8)), 0, 16);
    CHECK(!gpa_is_writable(keep(gpa_view_as(wide, GPA_INT16))));
    CHECK_FAILS(gpa_view_as(EXPR("x.T", x), GPA_INT8), GPA_ERROR_VALUE, "has gaps");
    CHECK_FAILS(gpa_view_as(EXPR("x[:, :3]", x), GPA_INT64), GPA_ERROR_VALUE, "whole elements");
    CHECK_FAILS(gpa_view_as(EXPR("x[:, 1:3]", x), GPA_INT64), GPA_ERROR_VALUE, "aligned");
    CHECK_FAILS(gpa_view_as(EXPR("x[0, 0]", x), GPA_INT8), GPA_ERROR_VALUE, "no axis");
}

static void any_strides_within_the_storage_make_a_view(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 6), *tail = EXPR("x[3:]", x);
    gpa_array *windows = keep(gpa_as_strided(x, GPA_SHAPE(3, 2), STRIDES(1, 1), 0));
    gpa_array *back = keep(gpa_as_strided(tail, GPA_SHAPE(3), STRIDES(-2), 1));

    CHECK_VALUES(windows, 0, 1, 1, 2, 2, 3);
    CHECK(!gpa_is_writable(windows));
    CHECK_OK(gpa_assign(back, VECTOR(context, GPA_FLOAT32, 7, 8, 9)));
    CHECK_VALUES(x, 9, 1, 8, 3, 7, 5);
    CHECK_VALUES(keep(gpa_as_strided(x, 0, NULL, NULL, 5)), 5);
    CHECK_SHAPE(keep(gpa_as_strided(x, GPA_SHAPE(0, 9), STRIDES(9, 9), 99)), 0, 9);

    CHECK_FAILS(gpa_as_strided(tail, GPA_SHAPE(4), STRIDES(1), 0), GPA_ERROR_INDEX, "6 elements");
    CHECK_FAILS(gpa_as_strided(x, GPA_SHAPE(2), STRIDES(-1), 0), GPA_ERROR_INDEX, "outside");
    CHECK_FAILS(gpa_as_strided(x, GPA_SHAPE(5), STRIDES((int64_t)1 << 62), 0), GPA_ERROR_INDEX,
                "outside");
    CHECK_FAILS(gpa_as_strided(x, GPA_SHAPE(2), NULL, 0), GPA_ERROR_VALUE, "NULL");
}

static void a_reshape_that_may_not_copy_says_when_it_would(gpa_context *context)
{
    gpa_array *x = COUNTING(context, 2, 3);

    CHECK(gpa_shares_storage(keep(gpa_reshape_view(x, GPA_SHAPE(3, -1))), x));
    CHECK_FAILS(gpa_reshape_view(EXPR("x.T", x), GPA_SHAPE(6)), GPA_ERROR_VALUE, "without a copy");
}

static void the_host_overwrites_any_view(gpa_context *context)
{
    const float values[] = {7, 8, 9};
    gpa_array *x = COUNTING(context, 2, 3), *earlier = EXPR("x + 1", x);

    CHECK_OK(gpa_assign_from_host(EXPR("x[1]", x), values, sizeof values));
    CHECK_OK(gpa_assign_from_host(EXPR("x[0, ::-1]", x), values, sizeof values));
    CHECK_OK(gpa_assign_from_host(EXPR("x[:0]", x), NULL, 0));
    CHECK_FAILS(gpa_assign_from_host(x, values, sizeof values), GPA_ERROR_VALUE,
                "24 bytes, not 12");
    CHECK_VALUES(x, 9, 8, 7, 7, 8, 9);
    CHECK_VALUES(earlier, 1, 2, 3, 4, 5, 6);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(another_dtype_sees_the_same_bytes_and_their_changes),
        TEST(a_view_outlives_its_array_and_is_told_apart_from_others),
        TEST(an_assignment_across_dtypes_copies_first),
        TEST(only_a_whole_aligned_last_axis_changes_size),
        TEST(any_strides_within_the_storage_make_a_view),
        TEST(a_reshape_that_may_not_copy_says_when_it_would),
        TEST(the_host_overwrites_any_view),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
