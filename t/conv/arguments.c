/* What convolutions refuse, and what their errors say. */
#include "config.h"

#include "t/harness.h"

#define ONES(...) keep(gpa_ones(context, GPA_FLOAT32, GPA_SHAPE(__VA_ARGS__)))
#define OPTIONS(...) (&(gpa_conv_options){__VA_ARGS__})

static void channels_that_do_not_fit_are_named(gpa_context *context)
{
    gpa_array *x = ONES(2, 6, 5, 4), *w = ONES(4, 3, 3, 3), *bias = ONES(3);

    CHECK_FAILS(gpa_conv(x, w, NULL, NULL), GPA_ERROR_SHAPE,
                "conv: input (2, 6, 5, 4) and weight (4, 3, 3, 3) do not fit: the input has 6 "
                "channels, but with groups=1 the weight takes 3");
    CHECK_FAILS(gpa_conv(x, w, NULL, OPTIONS(.groups = 2, .flags = GPA_CONV_CHANNELS_LAST)),
                GPA_ERROR_SHAPE, "the input has 4 channels, but with groups=2 the weight takes 6");
    CHECK_FAILS(gpa_conv(x, ONES(4, 2, 3, 3), NULL, OPTIONS(.groups = 3)), GPA_ERROR_SHAPE,
                "3 groups do not divide the weight's 4 output channels");
    CHECK_FAILS(gpa_conv_transpose(x, w, NULL, NULL), GPA_ERROR_SHAPE, "the weight takes 4");
    CHECK_FAILS(gpa_conv(x, w, &bias, OPTIONS(.groups = 2)), GPA_ERROR_SHAPE,
                "the bias has shape (3,), but the output (2, 4, 3, 2) has 4 channels");
}

static void windows_that_do_not_fit_are_named(gpa_context *context)
{
    gpa_array *x = ONES(1, 1, 7, 4), *w = ONES(1, 1, 3, 3);

    CHECK_FAILS(gpa_conv(x, w, NULL, OPTIONS(.dilation = {3, 3}, .padding = {0, 1})),
                GPA_ERROR_SHAPE, "along axis 3 the window spans 7, but the padded input only 6");
    CHECK_FAILS(gpa_conv(x, ONES(1, 1, 0, 3), NULL, NULL), GPA_ERROR_SHAPE, "the window is empty");
    CHECK_FAILS(gpa_conv_transpose(x, w, NULL, OPTIONS(.padding = {0, 3})), GPA_ERROR_SHAPE,
                "along axis 3, a padding of 6 in all leaves no output");
    CHECK_FAILS(gpa_conv_transpose(ONES(1, 1, 0, 2), w, NULL, NULL), GPA_ERROR_SHAPE,
                "axis 2 is empty");
    CHECK_FAILS(gpa_conv(x, ONES(1, 1, 3), NULL, NULL), GPA_ERROR_SHAPE, "both need 3");
    CHECK_FAILS(gpa_conv(ONES(2, 2), ONES(2, 2), NULL, NULL), GPA_ERROR_SHAPE, "both need 3");
    x = ONES(1, 1, 1, 1, 1, 1);
    CHECK_FAILS(gpa_conv(x, x, NULL, NULL), GPA_ERROR_SHAPE, "both need 3");
}

static void a_gradient_must_have_the_shape_of_the_output(gpa_context *context)
{
    gpa_array *x = ONES(2, 3, 8), *w = ONES(4, 3, 3), *dy = ONES(2, 4, 5);

    CHECK_FAILS(gpa_conv_backward_input(dy, w, GPA_SHAPE(2, 3, 8), NULL), GPA_ERROR_SHAPE,
                "conv_backward_input: input (2, 3, 8) and weight (4, 3, 3) do not fit: their "
                "output has shape (2, 4, 6), but its gradient has (2, 4, 5)");
    CHECK_FAILS(gpa_conv_backward_weight(ONES(4, 6), x, GPA_SHAPE(4, 3, 3), NULL), GPA_ERROR_SHAPE,
                "its gradient has (4, 6)");
    CHECK_FAILS(gpa_conv_transpose_backward_input(x, w, GPA_SHAPE(2, 4, 5), NULL), GPA_ERROR_SHAPE,
                "their output has shape (2, 3, 7), but its gradient has (2, 3, 8)");
    CHECK_FAILS(gpa_conv_backward_input(dy, w, GPA_SHAPE(2, 3, -7), NULL), GPA_ERROR_SHAPE, "-7");
    CHECK_FAILS(gpa_conv_backward_input(dy, w, 0, NULL, NULL), GPA_ERROR_SHAPE, "input ()");
    CHECK_FAILS(gpa_conv_backward_bias(ONES(4, 6), NULL), GPA_ERROR_SHAPE, "(4, 6) needs 3 to 5");
}

static void options_out_of_range_are_named(gpa_context *context)
{
    gpa_array *x = ONES(1, 1, 5), *w = ONES(1, 1, 2);

    CHECK_FAILS(gpa_conv(x, w, NULL, OPTIONS(.stride = {-1})), GPA_ERROR_VALUE, "stride is -1");
    CHECK_FAILS(gpa_conv(x, w, NULL, OPTIONS(.padding = {INT64_MAX})), GPA_ERROR_VALUE, "32 bits");
    CHECK_FAILS(gpa_conv(x, w, NULL, OPTIONS(.padding = {1}, .end_padding = {-2})), GPA_ERROR_VALUE,
                "padding + end_padding is -1");
    CHECK_FAILS(gpa_conv(x, w, NULL, OPTIONS(.dilation = {-2})), GPA_ERROR_VALUE, "dilation is -2");
    CHECK_FAILS(gpa_conv(x, w, NULL, OPTIONS(.groups = -3)), GPA_ERROR_VALUE, "groups is -3");
    CHECK_FAILS(gpa_conv(x, w, NULL, OPTIONS(.flags = 1 << 20)), GPA_ERROR_VALUE, "flag");
    CHECK_FAILS(gpa_conv(x, w, NULL, OPTIONS(.stride = {2}, .output_padding = {1})),
                GPA_ERROR_VALUE, "only a transposed convolution has output_padding");
    CHECK_FAILS(gpa_conv_transpose(x, w, NULL, OPTIONS(.stride = {2}, .output_padding = {2})),
                GPA_ERROR_VALUE, "output_padding 2 must be below the stride, 2");
    CHECK_SHAPE(keep(gpa_conv(x, w, NULL, OPTIONS(.stride = {2, -1, -1}))), 1, 1, 2);
}

static void sizes_that_overflow_are_refused(gpa_context *context)
{
    const int64_t huge = (int64_t)1 << 40;
    gpa_array *one = ONES(1, 1, 1, 1, 1),
              *wide = keep(gpa_broadcast_to(ONES(1), GPA_SHAPE(1, 1, huge)));

    CHECK_FAILS(gpa_conv(one, one, NULL, OPTIONS(.padding = {1 << 30, 1 << 30, 1 << 30})),
                GPA_ERROR_SHAPE, "conv: ");
    CHECK_FAILS(gpa_conv(wide, wide, NULL, OPTIONS(.dilation = {1 << 30})), GPA_ERROR_SHAPE,
                "axis 2 is too long");
    CHECK_FAILS(gpa_conv_transpose(wide, ONES(1, 1, 1), NULL, OPTIONS(.stride = {1 << 30})),
                GPA_ERROR_SHAPE, "axis 2 is too long");
    CHECK_FAILS(gpa_conv(ONES(1, 0, 1), ONES(0, huge, 1), NULL, OPTIONS(.groups = 1 << 30)),
                GPA_ERROR_SHAPE, "too many channels");
}

static void operands_promote_to_a_real_float(gpa_context *context)
{
    gpa_array *w = ONES(1, 1, 2), *x = keep(gpa_ones(context, GPA_UINT8, GPA_SHAPE(1, 1, 3)));
    gpa_array *complex = keep(gpa_ones(context, GPA_COMPLEX64, GPA_SHAPE(1)));
    gpa_array *y = keep(gpa_conv(x, w, NULL, NULL));

    CHECK_INT(gpa_dtype_of(y), GPA_FLOAT32);
    CHECK_VALUES(y, 2, 2);
    CHECK_FAILS(gpa_conv(x, x, NULL, NULL), GPA_ERROR_DTYPE, "floating-point dtype, not uint8");
    CHECK_FAILS(gpa_conv(x, w, &complex, NULL), GPA_ERROR_DTYPE, "not complex64");
    CHECK_FAILS(gpa_conv_backward_bias(x, NULL), GPA_ERROR_DTYPE, "not uint8");
}

static void a_failed_operand_keeps_its_error(gpa_context *context)
{
    gpa_array *x = ONES(1, 1, 3), *bias;

    CHECK_FAILS(gpa_conv(gpa_reshape(x, GPA_SHAPE(7)), x, NULL, NULL), GPA_ERROR_SHAPE, "reshape");
    CHECK_FAILS((bias = gpa_reshape(x, GPA_SHAPE(7)), gpa_conv(x, x, &bias, NULL)), GPA_ERROR_SHAPE,
                "reshape");
    CHECK_FAILS(gpa_conv_backward_bias(gpa_reshape(x, GPA_SHAPE(7)), NULL), GPA_ERROR_SHAPE,
                "reshape");
}

static void arrays_of_two_contexts_do_not_mix(gpa_context *context)
{
    gpa_array *x = ONES(1, 1, 3);

    context = keep(gpa_context_new("cpu", NULL));
    gpa_array *bias = ONES(1);
    CHECK_FAILS(gpa_conv(x, ONES(1, 1, 3), NULL, NULL), GPA_ERROR_VALUE, "conv: ");
    CHECK_FAILS(gpa_conv(x, x, &bias, NULL), GPA_ERROR_VALUE, "conv: ");
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(channels_that_do_not_fit_are_named),
        TEST(windows_that_do_not_fit_are_named),
        TEST(a_gradient_must_have_the_shape_of_the_output),
        TEST(options_out_of_range_are_named),
        TEST(sizes_that_overflow_are_refused),
        TEST(operands_promote_to_a_real_float),
        TEST(a_failed_operand_keeps_its_error),
        TEST(arrays_of_two_contexts_do_not_mix),
    };
    return RUN_ONCE(tests, argc, argv);
}
