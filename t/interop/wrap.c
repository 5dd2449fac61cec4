/* Arrays in memory that other code owns. Another array's memory plays that part. */
#include "t/interop/support.h"

#include <stdlib.h>

#define STRIDES(...) ((const int64_t[]){__VA_ARGS__})

static void *memory_of(gpa_array *x)
{
    void *memory = NULL;
    CHECK_OK(gpa_export_memory(x, &memory, &(size_t){0}));
    return memory;
}

/* The int32 elements of a whole array, from number `first`, under another shape. */
static gpa_array *wrap(gpa_array *x, size_t first, int ndim, const int64_t *shape,
                       const int64_t *strides)
{
    return keep(gpa_wrap_memory(gpa_context_of(x), GPA_INT32, ndim, shape, strides, memory_of(x),
                                first * sizeof(int32_t), 0, NULL, NULL));
}

static void strides_of_either_sign_reach_the_owners_elements(gpa_context *context)
{
    gpa_array *x = INTS(context, 0, 1, 2, 3, 4, 5, 6, 7);
    gpa_array *backwards = wrap(x, 7, GPA_SHAPE(2, 2), STRIDES(-1, -4));

    CHECK_VALUES(wrap(x, 1, GPA_SHAPE(2, 3), NULL), 1, 2, 3, 4, 5, 6);
    CHECK_VALUES(wrap(x, 5, 0, NULL, NULL), 5);
    CHECK_VALUES(wrap(x, 2, GPA_SHAPE(1, 2), STRIDES(INT64_MIN, 1)), 2, 3);
    CHECK_VALUES(backwards, 7, 3, 6, 2);
    CHECK_OK(gpa_assign(backwards, keep(gpa_int(-1))));
    CHECK_VALUES(x, 0, 1, -1, -1, 4, 5, -1, -1);
}

/* Kernels take 16 bytes at a time from memory that they believe aligned. */
static void an_address_needs_only_its_elements_alignment(gpa_context *context)
{
    enum {
        COUNT = 70000
    };
    gpa_array *x = keep(gpa_arange_int(context, GPA_INT32, 0, COUNT + 3, 1));
    size_t bytes = 3 * sizeof(int32_t), moved = is_opencl(context) ? 0 : bytes;
    gpa_array *y =
        keep(gpa_wrap_memory(context, GPA_INT32, GPA_SHAPE(COUNT), NULL,
                             (char *)memory_of(x) + moved, bytes - moved, 0, NULL, NULL));

    CHECK_OK(gpa_add_assign(y, y));
    double *values = read_doubles(x);
    int right = 0;
    while (values && right < COUNT + 3 && values[right] == (right < 3 ? right : 2 * right))
        right++;
    CHECK_INT(right, COUNT + 3);
    free(values);
}

static void results_do_not_see_the_owners_later_writes(gpa_context *context)
{
    gpa_array *x = INTS(context, 1, 2), *y = alias_of(x, context, 0);
    gpa_array *sum = keep(gpa_add(y, y));

    CHECK_OK(gpa_assign(x, keep(gpa_int(7))));
    CHECK_VALUES(sum, 2, 4);
    CHECK_VALUES(y, 7, 7);
}

/* It is large enough that a kernel which read what it had already written would show it. */
static void check_overlap(gpa_context *context, bool import_target, bool import_source)
{
    enum {
        SIDE = 300
    };
    gpa_array *flat = keep(gpa_arange_int(context, GPA_INT32, 0, SIDE * SIDE, 1));
    gpa_array *x = keep(gpa_reshape(flat, GPA_SHAPE(SIDE, SIDE)));
    gpa_array *a = import_target ? alias_of(x, context, 0) : x;
    gpa_array *b = import_source ? alias_of(x, context, 0) : x;
    int wrong = 0;

    CHECK_OK(gpa_add_assign(a, keep(gpa_transpose(b))));
    CHECK_OK(gpa_assign(keep(GPA_EXPR("a[1:]", a)), keep(GPA_EXPR("b[:-1]", b))));
    double *values = read_doubles(x);
    for (int i = 0; values && i < SIDE * SIDE; i++) {
        int row = i < SIDE ? 0 : i / SIDE - 1, column = i % SIDE;
        wrong += values[i] != (row + column) * (SIDE + 1);
    }
    CHECK_THAT(values && wrong == 0, "%d elements are wrong", wrong);
    free(values);
}

static void overlap_between_storages_gives_the_eager_result(gpa_context *context)
{
    check_overlap(context, true, true);
    check_overlap(context, true, false);
    check_overlap(context, false, true);
}

static void elements_that_may_overlap_are_read_only(gpa_context *context)
{
    gpa_array *x = INTS(context, 0, 1, 2, 3, 4, 5);
    gpa_array *windows = wrap(x, 0, GPA_SHAPE(2, 2), STRIDES(1, 1));

    CHECK(!gpa_is_writable(wrap(x, 0, GPA_SHAPE(3), STRIDES(0))));
    CHECK(!gpa_is_writable(wrap(x, 0, GPA_SHAPE(2, 3), STRIDES(2, 1))));
    CHECK(!gpa_is_writable(alias_of(x, context, GPA_SHARE_READ_ONLY)));
    CHECK(gpa_is_writable(wrap(x, 2, GPA_SHAPE(2, 1, 3), STRIDES(3, 0, -1))));
    CHECK_FAILS(gpa_assign(windows, keep(gpa_int(9))), GPA_ERROR_VALUE, "read-only");
    CHECK_VALUES(x, 0, 1, 2, 3, 4, 5);
}

typedef struct owner {
    gpa_context *context;
    gate *g;
    int releases;
    bool early;
} owner;

static void note_release(void *argument)
{
    owner *o = argument;

    o->releases++;
    o->early = gate_is_closed(o->g);
    CHECK(gpa_context_stat(o->context, GPA_STAT_BYTES_IN_USE) > 0); /* It takes the lock. */
}

static void the_last_view_waits_for_queued_work_and_then_calls_back(gpa_context *context)
{
    gpa_array *x = INTS(context, 1, 2), *out = PINNED_INTS(context, 0);
    owner o = {.context = context};
    gpa_array *y = gpa_wrap_memory(context, GPA_INT32, GPA_SHAPE(2), NULL, memory_of(x), 0, 0,
                                   note_release, &o);
    gpa_array *view = GPA_EXPR("y[1:]", y);

    o.g = close_gate(context, BRIEFLY);
    gpa_release(y);
    CHECK_OK(gpa_copy_async(out, view));
    CHECK_INT(o.releases, 0);
    gpa_release(view);
    CHECK(o.releases == 1 && !o.early);
    CHECK_VALUES(out, 2);
    open_gate(o.g);
}

static void the_wait_can_be_turned_off(gpa_context *context)
{
    int releases = 0;
    gpa_array *y =
        gpa_wrap_memory(context, GPA_INT32, GPA_SHAPE(2), NULL, memory_of(INTS(context, 1, 2)), 0,
                        GPA_SHARE_NO_WAIT, count_release, &releases);

    gate *g = close_gate(context, UNTIL_OPENED);
    gpa_release(y);
    CHECK(releases == 1 && gate_has_held(g));
    open_gate(g);
}

static void an_empty_array_needs_no_memory_and_keeps_none(gpa_context *context)
{
    int releases = 0;
    gpa_array *x = keep(gpa_wrap_memory(context, GPA_INT32, GPA_SHAPE(2, 0), NULL, NULL, 0, 0,
                                        count_release, &releases));

    CHECK_SHAPE(x, 2, 0);
    CHECK_INT(releases, 1);
}

#define CHECK_REFUSED(length, strides, memory, offset, flags, words)                               \
    CHECK_FAILS(gpa_wrap_memory(context, GPA_INT32, GPA_SHAPE(length), strides, memory, offset,    \
                                flags, count_release, &releases),                                  \
                GPA_ERROR_VALUE, words)

static void bad_arguments_are_named_and_release_nothing(gpa_context *context)
{
    void *memory = memory_of(INTS(context, 1, 2));
    int releases = 0;

    CHECK_REFUSED(2, NULL, NULL, 0, 0, "wrap_memory: the memory is NULL");
    CHECK_REFUSED(1, NULL, memory, 2, 0, "not aligned to the 4 bytes of int32");
    CHECK_REFUSED(2, NULL, memory, SIZE_MAX - 3, 0, "offset");
    CHECK_REFUSED(2, STRIDES(INT64_MAX), memory, 0, 0, "stride 9223372036854775807 of axis 0");
    CHECK_REFUSED(2, STRIDES(-((int64_t)1 << 55)), memory, 0, 0, "before the memory");
    CHECK_REFUSED(2, NULL, memory, 0, GPA_SHARE_COPY, "flags 0x8");
    if (!is_cpu(context))
        CHECK_REFUSED(2, NULL, memory, 0, GPA_SHARE_PINNED, "wrap it on cpu");
    if (is_opencl(context))
        CHECK_REFUSED(1000, NULL, memory, 4, 0, "end 4004 bytes into a cl_mem of");
    if (is_cuda(context)) {
        CHECK_REFUSED(1, NULL, &releases, 0, 0, "lowest element");
        CHECK_REFUSED((int64_t)1 << 50, NULL, memory, 0, 0, "highest element");
    }
    CHECK_FAILS(gpa_wrap_memory(NULL, GPA_INT8, 0, NULL, NULL, memory, 0, 0, NULL, NULL),
                GPA_ERROR_VALUE, "wrap_memory");
    CHECK_INT(releases, 0);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(strides_of_either_sign_reach_the_owners_elements),
        TEST(an_address_needs_only_its_elements_alignment),
        TEST(results_do_not_see_the_owners_later_writes),
        TEST(overlap_between_storages_gives_the_eager_result),
        TEST(elements_that_may_overlap_are_read_only),
        TEST(the_last_view_waits_for_queued_work_and_then_calls_back),
        TEST(the_wait_can_be_turned_off),
        TEST(an_empty_array_needs_no_memory_and_keeps_none),
        TEST(bad_arguments_are_named_and_release_nothing),
    };

    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
