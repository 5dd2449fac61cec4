/* Pinned arrays and asynchronous copies. */
#include "t/interop/support.h"

static void copies_go_both_ways_while_the_host_goes_on(gpa_context *context)
{
    gpa_array *in = PINNED_INTS(context, 1, 2, 3, 4), *out = PINNED_INTS(context, 0, 0, 0, 0, 0);
    gpa_array *x = INTS(context, 9, 9, 9, 9);
    gpa_array *middle = keep(GPA_EXPR("x[1:3]", x));

    gate *g = close_gate(context, UNTIL_OPENED);
    CHECK_OK(gpa_copy_async(middle, keep(GPA_EXPR("in[2:]", in))));
    CHECK_OK(gpa_copy_async(keep(GPA_EXPR("out[1:]", out)), x));
    CHECK(gate_has_held(g));
    if (gate_is_closed(g))
        CHECK_VALUES(out, 0, 0, 0, 0, 0);
    open_gate(g);
    CHECK_VALUES(out, 0, 9, 3, 4, 9);
    CHECK(gpa_is_pinned(out) && !gpa_is_pinned(x) && !gpa_is_pinned(NULL));
    CHECK(gpa_context_of(out) == keep(gpa_context_open("cpu")));
}

static void large_copies_arrive_whole(gpa_context *context)
{
    const int64_t count = (3 << 20) + 5;
    gpa_context *host = keep(gpa_context_open("cpu"));
    gpa_array *expected = keep(gpa_arange_int(host, GPA_INT32, 0, count, 1));
    gpa_array *pinned = keep(gpa_empty_pinned(context, GPA_INT32, GPA_SHAPE(count)));
    gpa_array *back = keep(gpa_empty_pinned(context, GPA_INT32, GPA_SHAPE(count)));
    gpa_array *x = keep(gpa_empty(context, GPA_INT32, GPA_SHAPE(count)));

    CHECK_OK(gpa_assign(pinned, expected));
    CHECK_OK(gpa_copy_async(x, pinned));
    CHECK_OK(gpa_copy_async(back, x));
    CHECK_OK(gpa_event_synchronize(keep(gpa_event_record(context, GPA_EVENT_ORDER_ONLY))));
    CHECK_VALUES(keep(GPA_EXPR("sum(back != expected)", back, expected)), 0);
}

static void the_devices_side_may_be_any_view(gpa_context *context)
{
    gpa_array *flat = PINNED_INTS(context, 1, 2, 3, 4, 5, 6);
    gpa_array *pinned = keep(gpa_reshape(flat, GPA_SHAPE(2, 3)));
    gpa_array *x = keep(gpa_zeros(context, GPA_INT32, GPA_SHAPE(3, 4)));

    CHECK_OK(gpa_copy_async(keep(GPA_EXPR("x[:, ::-2]", x)), keep(gpa_transpose(pinned))));
    CHECK_VALUES(x, 0, 4, 0, 1, 0, 5, 0, 2, 0, 6, 0, 3);
    CHECK_OK(gpa_copy_async(pinned, keep(GPA_EXPR("(x * 10)[1:, 1:]", x))));
    CHECK_OK(gpa_synchronize(context));
    CHECK_VALUES(flat, 50, 0, 20, 60, 0, 30);
}

static void earlier_readers_keep_the_old_values(gpa_context *context)
{
    gpa_array *x = INTS(context, 1, 2);
    gpa_array *before = keep(gpa_add(x, x));

    CHECK_OK(gpa_copy_async(x, PINNED_INTS(context, 5, 6)));
    CHECK_VALUES(keep(gpa_add(x, x)), 10, 12);
    CHECK_VALUES(before, 2, 4);
}

static void views_of_one_pinned_array_may_overlap(gpa_context *context)
{
    gpa_array *x = PINNED_INTS(context, 1, 2, 3, 4);

    CHECK_OK(gpa_copy_async(keep(GPA_EXPR("x[1:]", x)), keep(GPA_EXPR("x[:-1]", x))));
    CHECK_VALUES(x, 1, 1, 2, 3);
}

static void release_waits_for_every_context_that_copies(gpa_context *context)
{
    gpa_context *other = sibling_of(context);
    gpa_array *pinned = gpa_empty_pinned(context, GPA_INT32, GPA_SHAPE(2));
    gpa_array *x = INTS(other, 0, 0);

    CHECK_OK(gpa_assign(pinned, keep(gpa_int(3))));
    gate *g = close_gate(other, BRIEFLY);
    CHECK_OK(gpa_copy_async(x, pinned));
    gpa_release(pinned);
    CHECK(!gate_is_closed(g));
    open_gate(g);
    CHECK_VALUES(x, 3, 3);
}

static void empty_and_zero_dimensional_arrays_copy(gpa_context *context)
{
    gpa_array *none = keep(gpa_empty_pinned(context, GPA_INT32, GPA_SHAPE(0, 3)));
    gpa_array *one = keep(gpa_empty_pinned(context, GPA_INT32, 0, NULL)), *x = INTS(context, 4, 5);

    CHECK_OK(gpa_copy_async(keep(gpa_empty(context, GPA_INT32, GPA_SHAPE(0, 3))), none));
    CHECK_OK(gpa_copy_async(one, keep(GPA_EXPR("x[1]", x))));
    CHECK_OK(gpa_synchronize(context));
    CHECK_VALUES(one, 5);
}

static void a_bad_index_does_not_reach_the_host(gpa_context *context)
{
    gpa_array *out = PINNED_INTS(context, 5);
    gpa_array *taken = keep(gpa_take(INTS(context, 1, 2), INTS(context, 7), 0));

    CHECK_FAILS(gpa_copy_async(out, taken), GPA_ERROR_INDEX, "7");
    gpa_synchronize(context); /* It may report the index again. */
    CHECK_VALUES(out, 5);
}

static void bad_arguments_are_named_and_change_nothing(gpa_context *context)
{
    gpa_array *x = INTS(context, 1, 2), *pinned = PINNED_INTS(context, 5, 6, 7, 8);
    gpa_array *pair = PINNED_INTS(context, 5, 6);
    gpa_context *host = keep(gpa_context_open("cpu"));

    CHECK_FAILS(gpa_copy_async(x, pinned), GPA_ERROR_SHAPE, "(2,) and the source (4,)");
    CHECK_FAILS(gpa_copy_async(keep(gpa_empty(context, GPA_INT8, GPA_SHAPE(2))), pair),
                GPA_ERROR_DTYPE, "int8 and the source is int32");
    CHECK_FAILS(gpa_copy_async(x, keep(GPA_EXPR("pinned[::2]", pinned))), GPA_ERROR_VALUE, "gaps");
    CHECK_FAILS(gpa_copy_async(x, keep(GPA_EXPR("pair[::-1]", pair))), GPA_ERROR_VALUE, "(-1,)");
    CHECK_FAILS(gpa_copy_async(x, INTS(host, 3, 4)), GPA_ERROR_VALUE, "neither array is pinned");
    CHECK_FAILS(gpa_copy_async(alias_of(x, context, GPA_SHARE_READ_ONLY), pair), GPA_ERROR_VALUE,
                "read-only");
    CHECK_FAILS(gpa_copy_async(x, keep(gpa_int(1))), GPA_ERROR_VALUE, "weak scalar");
    if (!is_cpu(context))
        CHECK_FAILS(gpa_copy_async(x, PINNED_INTS(host, 3, 4)), GPA_ERROR_VALUE, "pinned for cpu");
    CHECK_FAILS(gpa_empty_pinned(NULL, GPA_INT8, 0, NULL), GPA_ERROR_VALUE, "empty_pinned");
    CHECK_FAILS(gpa_empty_pinned(context, GPA_INT8, GPA_SHAPE(-1)), GPA_ERROR_SHAPE, "negative");
    CHECK_VALUES(x, 1, 2);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(copies_go_both_ways_while_the_host_goes_on),
        TEST(large_copies_arrive_whole),
        TEST(the_devices_side_may_be_any_view),
        TEST(earlier_readers_keep_the_old_values),
        TEST(views_of_one_pinned_array_may_overlap),
        TEST(release_waits_for_every_context_that_copies),
        TEST(empty_and_zero_dimensional_arrays_copy),
        TEST(a_bad_index_does_not_reach_the_host),
        TEST(bad_arguments_are_named_and_change_nothing),
    };

    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
