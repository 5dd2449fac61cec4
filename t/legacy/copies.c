/* Copying, taking and reducing the elements of GpuArrays, and passing them between the two APIs. */
#include "support.h"

#include <math.h>

OLD_TEST(an_assignment_broadcasts_and_casts)
{
    GpuArray *a = RANGE(ctx, GA_INT, 2, 3), *truth = RANGE(ctx, GA_BOOL, 4);

    CHECK_DONE(GpuArray_setarray(a, VALUES(ctx, GA_HALF, 7.5, -8, 9)));
    CHECK_HOLDS(a, 7, -8, 9, 7, -8, 9);
    CHECK_DONE(GpuArray_move(truth, VALUES(ctx, GA_FLOAT, NAN, 0.5, 256, 0)));
    CHECK_HOLDS(truth, 1, 1, 1, 0);
    CHECK_CODE(GpuArray_setarray(a, RANGE(ctx, GA_INT, 2)), GA_VALUE_ERROR, "does not broadcast");
    CHECK_CODE(GpuArray_move(a, RANGE(ctx, GA_INT, 1, 3)), GA_VALUE_ERROR, "axis 0 has length 1");
    CHECK_CODE(GpuArray_move(a, RANGE(ctx, GA_INT, 3)), GA_VALUE_ERROR, "1 dimensions");
    a->flags &= ~GA_WRITEABLE;
    CHECK_CODE(GpuArray_setarray(a, RANGE(ctx, GA_INT, 3)), GA_VALUE_ERROR, "read-only");
    CHECK_HOLDS(a, 7, -8, 9, 7, -8, 9);
}

OLD_TEST(the_two_sides_of_a_move_may_overlap)
{
    GpuArray *a = RANGE(ctx, GA_INT, 70, 70);

    CHECK_DONE(GpuArray_move(a, turned(a)));
    double *found = read_doubles(gathered(a));
    int wrong = 0;
    for (int row = 0; found && row < 70; row++)
        for (int column = 0; column < 70; column++)
            wrong += found[70 * row + column] != 70 * column + row;
    CHECK(found && wrong == 0);
    free(found);
}

OLD_TEST(elements_of_any_type_are_copied_whole)
{
    GpuArray *shorts = RANGE(ctx, GA_SHORT, 9), *backwards = slot(), *copy = slot(),
             *plain = slot();

    CHECK_DONE(GpuArray_fromdata(backwards, shorts->data, 12, GA_SHORT3, DIMS(3), STEPS(-6), 1));
    CHECK_DONE(GpuArray_copy(copy, backwards, GA_F_ORDER));
    CHECK_DONE(GpuArray_fromdata(plain, copy->data, 0, GA_SHORT, DIMS(9), STEPS(2), 1));
    CHECK_HOLDS(plain, 6, 7, 8, 3, 4, 5, 0, 1, 2);
    CHECK_CODE(GpuArray_move(RANGE(ctx, GA_INT, 3), copy), GA_UNSUPPORTED_ERROR,
               "not computed with");
}

OLD_TEST(arrays_join_along_an_axis)
{
    const GpuArray *parts[] = {RANGE(ctx, GA_INT, 2, 1), RANGE(ctx, GA_INT, 2, 0),
                               turned(RANGE(ctx, GA_FLOAT, 2, 2))};
    GpuArray *joined = slot();

    CHECK_CODE(GpuArray_concatenate(joined, parts, 3, 0, GA_INT), GA_VALUE_ERROR, "in array 1");
    CHECK_CODE(GpuArray_concatenate(joined, parts, 3, 2, GA_INT), GA_VALUE_ERROR, "axis is 2");
    CHECK_DONE(GpuArray_concatenate(joined, parts, 3, 1, GA_INT));
    CHECK_SHAPE(gathered(joined), 2, 3);
    CHECK_HOLDS(joined, 0, 0, 2, 1, 1, 3);
}

OLD_TEST(arrays_without_gaps_are_bytes)
{
    gpa_auto gpa_context *cpu = gpa_context_new("cpu", NULL);
    GpuArray *a = RANGE(ctx, GA_SHORT, 5), *middle = part(a, STEPS(1), STEPS(3), STEPS(1));
    GpuArray *even = part(a, STEPS(0), STEPS(4), STEPS(2));
    gpucontext *other = NULL;
    int16_t host[2] = {0};

    CHECK_DONE(gpucontext_from_gpa(&other, cpu));
    CHECK_DONE(GpuArray_memset(middle, 0xff));
    CHECK_HOLDS(a, 0, -1, -1, 3, 4);
    CHECK_DONE(GpuArray_transfer(middle, VALUES(kept_context(other), GA_SHORT, 8, 9)));
    CHECK(!GpuArray_read(host, sizeof host, middle) && host[0] == 8 && host[1] == 9);

    CHECK_CODE(GpuArray_read(host, sizeof host, even), GA_UNSUPPORTED_ERROR, "gaps");
    CHECK_CODE(GpuArray_write(even, host, sizeof host), GA_UNSUPPORTED_ERROR, "gaps");
    CHECK_CODE(GpuArray_memset(even, 0), GA_UNSUPPORTED_ERROR, "gaps");
    CHECK_CODE(GpuArray_transfer(middle, a), GA_VALUE_ERROR, "10 bytes do not fit in 4");
    CHECK_CODE(GpuArray_move(middle, RANGE(other, GA_SHORT, 2)), GA_INVALID_ERROR, "contexts");
    CHECK_HOLDS(a, 0, 8, 9, 3, 4);
}

OLD_TEST(rows_are_taken_and_a_bad_index_is_reported_only_if_asked)
{
    GpuArray *v = turned(RANGE(ctx, GA_FLOAT, 2, 3)), *a = RANGE(ctx, GA_FLOAT, 2, 2);
    GpuArray *bad = VALUES(ctx, GA_INT, 1, 7);

    CHECK_DONE(GpuArray_take1(a, v, VALUES(ctx, GA_INT, -1, 0), 1));
    CHECK_CODE(GpuArray_take1(a, v, bad, 1), GA_VALUE_ERROR, "index 7 is out of bounds");
    CHECK_CODE(GpuArray_take1(a, v, RANGE(ctx, GA_INT, 3), 1), GA_INVALID_ERROR, "length 2, not 3");
    CHECK_HOLDS(a, 2, 5, 0, 3);
    CHECK_DONE(GpuArray_take1(a, v, bad, 0));
    CHECK_DONE(GpuArray_sync(a));
    CHECK_HOLDS(a, 1, 4, 2, 5);
    CHECK_DONE(GpuArray_take1(RANGE(ctx, GA_FLOAT, 0, 2), v, RANGE(ctx, GA_INT, 0), 1));
}

OLD_TEST(a_maximum_is_placed_in_the_order_of_the_axes_given)
{
    GpuArray *x = VALUES(ctx, GA_FLOAT, 0, 1, 9, 3, 4, 5, 6, 7, 8, 2, 8, 1);
    GpuArray *largest = RANGE(ctx, GA_FLOAT, 2), *where = RANGE(ctx, GA_ULONG, 2);

    CHECK_DONE(GpuArray_reshape_inplace(x, DIMS(2, 2, 3), GA_C_ORDER));
    CHECK_DONE(GpuArray_maxandargmax(largest, where, x, 2, (unsigned[]){2, 0}));
    CHECK_HOLDS(largest, 9, 8);
    CHECK_HOLDS(where, 4, 3);
    CHECK_CODE(GpuArray_maxandargmax(largest, where, x, 2, (unsigned[]){0, 0}), GA_INVALID_ERROR,
               "repeated");
    CHECK_CODE(GpuArray_maxandargmax(largest, where, x, 2, (unsigned[]){0, 1}), GA_INVALID_ERROR,
               "each output");
}

OLD_TEST(an_old_array_is_a_new_one_without_a_copy)
{
    GpuArray *a = RANGE(ctx, GA_FLOAT, 4), *odd = part(a, STEPS(3), STEPS(-1), STEPS(-2));
    gpa_auto gpa_array *x = NULL, *constant = NULL;

    CHECK_DONE(GpuArray_to_gpa(&x, odd));
    CHECK_OK(gpa_add_assign(x, keep(gpa_int(10))));
    CHECK_HOLDS(a, 0, 11, 2, 13);
    a->flags &= ~GA_WRITEABLE;
    CHECK_DONE(GpuArray_to_gpa(&constant, a));
    GpuArray_clear(a);
    GpuArray_clear(odd);
    CHECK_VALUES(x, 13, 11);
    CHECK(gpa_context_of(x) == gpucontext_to_gpa(ctx) && !gpa_is_writable(constant));
}

OLD_TEST(a_new_array_is_an_old_one_without_a_copy)
{
    gpa_context *context = gpucontext_to_gpa(ctx);
    gpa_array *x = keep(gpa_arange(context, GPA_FLOAT32, 0, 6, 1)),
              *earlier = keep(GPA_EXPR("x + 1", x));
    GpuArray *a = slot(), *none = slot();
    gpa_auto gpa_array *back = NULL;

    CHECK_DONE(GpuArray_from_gpa(a, keep(GPA_EXPR("x[4:1:-2]", x))));
    CHECK_HOLDS(a, 4, 2);
    CHECK_DONE(GpuArray_move(a, VALUES(ctx, GA_FLOAT, 8, 9)));
    CHECK_VALUES(x, 0, 1, 9, 3, 8, 5);
    CHECK_VALUES(earlier, 1, 2, 3, 4, 5, 6);
    CHECK(GpuArray_context(a) == ctx && !GpuArray_to_gpa(&back, a) && gpa_shares_storage(back, x));

    CHECK_CODE(GpuArray_from_gpa(none, keep(gpa_astype(x, GPA_BFLOAT16))), GA_UNSUPPORTED_ERROR,
               "bfloat16");
    CHECK_CODE(GpuArray_from_gpa(none, keep(gpa_int(1))), GA_VALUE_ERROR, "weak scalar");
    CHECK(!GpuArray_from_gpa(none, keep(GPA_EXPR("x[:0]", x))) && none->dimensions[0] == 0);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(an_assignment_broadcasts_and_casts),
        TEST(the_two_sides_of_a_move_may_overlap),
        TEST(elements_of_any_type_are_copied_whole),
        TEST(arrays_join_along_an_axis),
        TEST(arrays_without_gaps_are_bytes),
        TEST(rows_are_taken_and_a_bad_index_is_reported_only_if_asked),
        TEST(a_maximum_is_placed_in_the_order_of_the_axes_given),
        TEST(an_old_array_is_a_new_one_without_a_copy),
        TEST(a_new_array_is_an_old_one_without_a_copy),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
