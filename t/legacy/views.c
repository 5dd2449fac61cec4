/* Making GpuArrays, and views of them. */
#include "support.h"

#define CHECK_LAYOUT(a, ...) CHECK(has_layout(a, GPA_LIST(ssize_t, __VA_ARGS__)))

/* `numbers` are the dimensions, and then the strides. */
static bool has_layout(const GpuArray *a, unsigned count, const ssize_t *numbers)
{
    return count == 2 * a->nd && memcmp(a->dimensions, numbers, a->nd * sizeof *numbers) == 0 &&
           memcmp(a->strides, numbers + a->nd, a->nd * sizeof *numbers) == 0;
}

OLD_TEST(new_arrays_have_their_order_and_flags)
{
    GpuArray *c = slot(), *f = slot(), *scalar = slot(), *none = slot();

    CHECK_DONE(GpuArray_empty(c, ctx, GA_SHORT, DIMS(2, 3), GA_ANY_ORDER));
    CHECK_DONE(GpuArray_zeros(f, ctx, GA_FLOAT, DIMS(2, 3), GA_F_ORDER));
    CHECK_DONE(GpuArray_zeros(scalar, ctx, GA_LONG, 0, NULL, GA_C_ORDER));
    CHECK_DONE(GpuArray_zeros(none, ctx, GA_INT, DIMS(3, 0), GA_C_ORDER));
    CHECK_LAYOUT(c, 2, 3, 6, 2);
    CHECK_LAYOUT(f, 2, 3, 4, 8);
    CHECK(c->flags == GA_CARRAY && f->flags == GA_FARRAY &&
          scalar->flags == (GA_CARRAY | GA_FARRAY));
    CHECK(GpuArray_context(f) == ctx && f->typecode == GA_FLOAT && f->offset == 0);
    CHECK_DONE(GpuArray_sync(f));
    CHECK_HOLDS(f, 0, 0, 0, 0, 0, 0);
    CHECK_HOLDS(scalar, 0);

    GpuArray_clear(c);
    CHECK(!c->data && !c->dimensions && !c->strides && c->nd == 0);
    CHECK_CODE(GpuArray_sync(c), GA_VALUE_ERROR, "cleared");
}

OLD_TEST(an_array_that_cannot_be_is_refused)
{
    GpuArray *a = slot();

    CHECK_CODE(GpuArray_empty(a, ctx, GA_INT, DIMS((size_t)1 << 32, (size_t)1 << 32), GA_C_ORDER),
               GA_XLARGE_ERROR, "more bytes");
    CHECK_CODE(GpuArray_empty(a, ctx, GA_SIZE, DIMS(1), GA_C_ORDER), GA_VALUE_ERROR,
               "type code 24");
    CHECK_CODE(GpuArray_empty(a, ctx, 17, DIMS(1), GA_C_ORDER), GA_VALUE_ERROR, "type code 17");
    CHECK_CODE(GpuArray_zeros(a, ctx, GA_INT, DIMS(1), (ga_order)2), GA_VALUE_ERROR, "no order 2");
    CHECK(!a->data && strstr(GpuArray_error(RANGE(ctx, GA_INT, 1), GA_VALUE_ERROR), "no order 2"));
}

OLD_TEST(the_fields_are_the_truth)
{
    GpuArray *a = RANGE(ctx, GA_INT, 6), *b = slot(), *view = slot(), *copy = slot();

    CHECK_DONE(GpuArray_fromdata(b, a->data, 4, GA_INT, DIMS(2, 2), STEPS(8, 4), 0));
    CHECK(b->flags == (GA_C_CONTIGUOUS | GA_ALIGNED) && GpuArray_share(a, b));
    CHECK_DONE(GpuArray_view(view, a));
    view->dimensions[0] = 3;
    view->strides[0] = 8;
    GpuArray_fix_flags(view);
    CHECK(view->flags == GA_BEHAVED && a->dimensions[0] == 6);
    CHECK_DONE(GpuArray_copy(copy, view, GA_C_ORDER));
    CHECK_HOLDS(copy, 0, 2, 4);
    CHECK(!GpuArray_share(copy, a));

    view->offset = 8;
    CHECK_CODE(GpuArray_move(copy, view), GA_VALUE_ERROR, "outside");
    view->offset = 1;
    GpuArray_fix_flags(view);
    CHECK(!GpuArray_ISALIGNED(view));
    CHECK_CODE(GpuArray_move(RANGE(ctx, GA_FLOAT, 3), view), GA_UNALIGNED_ERROR, "multiples of 4");
}

OLD_TEST(an_index_takes_ranges_and_drops_axes)
{
    GpuArray *a = RANGE(ctx, GA_INT, 3, 4), *bad = slot();

    CHECK_HOLDS(part(a, STEPS(2, 1), STEPS(-1, 4), STEPS(-2, 2)), 9, 11, 1, 3);
    CHECK_LAYOUT(part(a, STEPS(3, 0), STEPS(3, 3), STEPS(1, 1)), 0, 3, 16, 4);
    CHECK_CODE(GpuArray_index(bad, a, STEPS(3, 0), STEPS(0, 4), STEPS(0, 1)), GA_VALUE_ERROR,
               "axis 0");
    CHECK_CODE(GpuArray_index(bad, a, STEPS(0, 4), STEPS(3, 0), STEPS(1, -1)), GA_VALUE_ERROR,
               "4:0:-1");
    CHECK_CODE(GpuArray_index_inplace(a, STEPS(1, 0), STEPS(3, 5), STEPS(1, 1)), GA_VALUE_ERROR,
               "0:5:1");
    CHECK_DONE(GpuArray_index_inplace(a, STEPS(0, 2), STEPS(3, 0), STEPS(1, 0)));
    CHECK_LAYOUT(a, 3, 16);
    CHECK_HOLDS(a, 2, 6, 10);
    CHECK(!bad->data && !GpuArray_ISONESEGMENT(a));
}

OLD_TEST(axes_are_permuted)
{
    GpuArray *a = RANGE(ctx, GA_BYTE, 2, 3, 4), *moved = slot();

    CHECK(GpuArray_ISFORTRAN(turned(a)));
    CHECK_CODE(GpuArray_transpose(moved, a, (unsigned[]){0, 3, 1}), GA_VALUE_ERROR, "axis 3");
    CHECK_CODE(GpuArray_transpose_inplace(a, (unsigned[]){1, 0, 1}), GA_VALUE_ERROR, "repeated");
    CHECK_DONE(GpuArray_transpose_inplace(a, (unsigned[]){2, 0, 1}));
    CHECK_LAYOUT(a, 4, 2, 3, 1, 12, 4);
}

OLD_TEST(a_reshape_copies_only_if_it_must_and_may)
{
    GpuArray *a = RANGE(ctx, GA_INT, 2, 3), *flat = slot(), *columns = slot();
    GpuArray *even = part(RANGE(ctx, GA_INT, 8), STEPS(0), STEPS(8), STEPS(2)), *square = slot();

    CHECK_CODE(GpuArray_reshape(flat, turned(a), DIMS(6), GA_C_ORDER, 1), GA_COPY_ERROR, "a copy");
    CHECK_DONE(GpuArray_reshape(flat, turned(a), DIMS(6), GA_C_ORDER, 0));
    CHECK_HOLDS(flat, 0, 3, 1, 4, 2, 5);
    CHECK_DONE(GpuArray_reshape(columns, turned(a), DIMS(2, 3), GA_ANY_ORDER, 1));
    CHECK_HOLDS(columns, 0, 2, 4, 1, 3, 5);
    CHECK_DONE(GpuArray_reshape(square, even, DIMS(1, 2, 2), GA_F_ORDER, 1));
    CHECK_LAYOUT(square, 1, 2, 2, 8, 8, 16);
    CHECK_DONE(GpuArray_reshape_inplace(even, DIMS(2, 2, 1), GA_C_ORDER));
    CHECK_LAYOUT(even, 2, 2, 1, 16, 8, 8);
    CHECK_CODE(GpuArray_reshape_inplace(a, DIMS(5), GA_C_ORDER), GA_INVALID_ERROR,
               "cannot become 5");
}

OLD_TEST(a_split_gives_consecutive_views)
{
    GpuArray *a = RANGE(ctx, GA_INT, 2, 4), *parts[] = {slot(), slot(), slot()};

    CHECK_CODE(GpuArray_split(parts, a, 2, (size_t[]){3, 1}, 1), GA_VALUE_ERROR, "cut at 1");
    CHECK_CODE(GpuArray_split(parts, a, 1, (size_t[]){1}, 2), GA_VALUE_ERROR, "axis 2");
    CHECK_DONE(GpuArray_split(parts, a, 2, (size_t[]){1, 1}, 1));
    CHECK_HOLDS(parts[0], 0, 4);
    CHECK_LAYOUT(parts[1], 2, 0, 16, 4);
    CHECK_HOLDS(parts[2], 1, 2, 3, 5, 6, 7);
}

OLD_TEST(fields_and_elements_are_printed)
{
    GpuArray *a = VALUES(ctx, GA_SHORT, -1, 2), *back = part(a, STEPS(1), STEPS(-1), STEPS(-1));
    char *text = NULL;
    size_t size;
    FILE *file = open_memstream(&text, &size);

    CHECK_DONE(GpuArray_fdump(file, a));
    CHECK_DONE(GpuArray_fdump(file, VALUES(ctx, GA_FLOAT, 0.5)));
    CHECK_CODE(GpuArray_fdump(file, back), GA_UNSUPPORTED_ERROR, "gaps");
    back->flags |= GA_C_CONTIGUOUS;
    GpuArray_fprintf(file, back);
    fclose(file);
    CHECK(strstr(text, "[0] = -1\n[1] = 2\n[0] = 0.500000\nGpuArray of ga_short") == text);
    CHECK(
        strstr(text, "strides: -2\n  flags: GA_C_CONTIGUOUS (wrongly) GA_ALIGNED GA_WRITEABLE\n"));
    free(text);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(new_arrays_have_their_order_and_flags),
        TEST(an_array_that_cannot_be_is_refused),
        TEST(the_fields_are_the_truth),
        TEST(an_index_takes_ranges_and_drops_axes),
        TEST(axes_are_permuted),
        TEST(a_reshape_copies_only_if_it_must_and_may),
        TEST(a_split_gives_consecutive_views),
        TEST(fields_and_elements_are_printed),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
