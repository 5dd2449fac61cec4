/* Every pass against the plain loop. */
#include "config.h"

#include "reference.h"

#include <math.h>
#include <stdlib.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Batch, channels in and out, lengths, window, options, and whether it is transposed. */
static const layer dense[] = {
    {2, 1, 40, {11}, {3}, {.groups = 1}, false},
    {2, 7, 5, {19}, {4}, {.stride = {3}, .padding = {5}, .dilation = {2}}, false},
    {3, 7, 5, {9, 7}, {3, 3}, {.padding = {1, 1}}, false},
    {2, 8, 16, {12, 13}, {3, 2}, {.stride = {2, 1}, .padding = {1, 0}, .dilation = {1, 3}}, false},
    {2, 3, 16, {15, 16}, {7, 7}, {.stride = {2, 2}, .padding = {3, 3}}, false},
    {2, 1, 6, {8, 8}, {5, 5}, {.padding = {2, 2}}, false},
    {2, 8, 8, {5, 6}, {1, 1}, {.groups = 1}, false},
    {2, 8, 8, {6, 5}, {1, 1}, {.stride = {2, 2}}, false},
    {1, 40, 1, {4, 4}, {4, 4}, {.groups = 1}, false},
    {2, 6, 6, {6, 7}, {2, 4}, {.padding = {0, 3}, .end_padding = {1, -3}}, false},
    {2, 5, 7, {5, 6, 7}, {2, 3, 3}, {.stride = {1, 2, 2}, .padding = {1, 1, 0}}, false},
    {1, 4, 4, {1, 5, 6}, {1, 2, 3}, {.stride = {2}, .dilation = {3, 2, 1}}, false},
};

static const layer grouped[] = {
    {2, 16, 32, {7, 6}, {3, 3}, {.padding = {1, 1}, .groups = 2}, false},
    {2, 16, 24, {5, 4}, {1, 1}, {.groups = 2}, false},
    {2, 6, 9, {13}, {3}, {.stride = {2}, .dilation = {2}, .groups = 3}, false},
    {3, 8, 8, {9, 10}, {3, 3}, {.padding = {1, 1}, .groups = 8}, false},
    {2, 37, 37, {11, 35}, {5, 3}, {.stride = {2, 2}, .padding = {2, 1}, .groups = 37}, false},
    {2, 3, 6, {8, 9}, {3, 2}, {.stride = {1, 3}, .dilation = {2, 2}, .groups = 3}, false},
    {2, 6, 3, {7, 7}, {2, 2}, {.end_padding = {1, 1}, .groups = 3}, false},
    {2,
     4,
     4,
     {4, 5, 6},
     {3, 3, 3},
     {.stride = {2, 1, 2}, .padding = {1, 1, 1}, .groups = 4},
     false},
    {2, 2, 2, {3}, {2}, {.stride = {1 << 30}, .padding = {1 << 30}, .groups = 2}, false},
    {9, 70, 70, {9, 70}, {2, 2}, {.padding = {1, 0}, .groups = 70}, false},
    {2, 2, 2, {9000}, {4}, {.padding = {6}, .groups = 2}, false},
};

static const layer transposed[] = {
    {2, 3, 4, {7}, {3}, {.stride = {2}, .output_padding = {1}}, true},
    {2, 16, 3, {4, 5}, {4, 4}, {.stride = {2, 2}, .padding = {1, 1}}, true},
    {2, 4, 6, {3, 4}, {2, 2}, {.stride = {3, 4}, .output_padding = {2, 1}, .groups = 2}, true},
    {2, 6, 6, {5, 4}, {3, 3}, {.dilation = {3, 2}, .output_padding = {2, 1}}, true},
    {2, 5, 5, {5, 4}, {3, 3}, {.stride = {2, 2}, .end_padding = {1, 1}, .groups = 5}, true},
    {1, 4, 3, {3, 2, 4}, {2, 3, 2}, {.stride = {2, 2, 1}, .padding = {0, 1, 1}}, true},
};

/* A CPU's OpenCL takes long over each new kernel, so `make check` runs a sample there. */
static bool sampled(gpa_context *context)
{
    return !testing_in_full() && is_opencl_cpu(context);
}

static void check_layers(gpa_context *context, const layer *layers, size_t count)
{
    for (size_t i = 0; i < 2 * count; i++)
        if (!sampled(context) || i % 2 == i / 2 % 2)
            check_layer(context, &layers[i / 2], GPA_FLOAT32, i % 2);
}

static void dense_layers_match_the_plain_loop(gpa_context *context)
{
    check_layers(context, dense, COUNT(dense));
}

static void grouped_layers_match_the_plain_loop(gpa_context *context)
{
    check_layers(context, grouped, COUNT(grouped));
}

static void transposed_layers_match_the_plain_loop(gpa_context *context)
{
    check_layers(context, transposed, COUNT(transposed));
}

static void every_float_dtype_is_kept(gpa_context *context)
{
    static const gpa_dtype dtypes[] = {GPA_FLOAT16, GPA_BFLOAT16, GPA_FLOAT64};
    size_t count = COUNT(dtypes) - !has_float64(context);

    for (size_t d = 0; d < (sampled(context) ? 1 : count); d++)
        for (size_t i = 0; i < (testing_in_full() ? 2 * COUNT(dense) : 1); i++) {
            check_layer(context, &dense[(3 + i / 2) % COUNT(dense)], dtypes[d], (i + d) % 2);
            check_layer(context, &grouped[(3 + i / 2) % COUNT(grouped)], dtypes[d], (i + d) % 2);
            if (testing_in_full())
                check_layer(context, &transposed[i / 2 % COUNT(transposed)], dtypes[d], i % 2);
        }
}

/* These take kernels of their own on tensor cores. */
static void first_layers_in_16_bits_match_the_plain_loop(gpa_context *context)
{
    static const layer layers[] = {
        {3, 3, 64, {14, 24}, {7, 7}, {.stride = {2, 2}, .padding = {3, 3}}, false},
        {9, 1, 72, {21, 30}, {3, 3}, {.groups = 1}, false},
        {1, 4, 8, {9}, {2}, {.stride = {3}, .padding = {2}, .dilation = {2}}, false},
        {2, 2, 40, {3, 4, 8}, {2, 3, 3}, {.padding = {0, 1, 2}, .end_padding = {1, 0, -2}}, false},
        {2, 4, 16, {16, 32}, {8, 8}, {.stride = {8, 8}, .workspace_limit = 1}, false},
        {2, 24, 3, {3, 4}, {4, 4}, {.stride = {2, 2}, .padding = {1, 1}}, true},
    };
    gpa_array *arrays[PARTS];

    for (size_t i = 0; i < (sampled(context) ? 2 : 4 * COUNT(layers)); i++) {
        const layer *l = &layers[sampled(context) ? i : i / 4];
        for (part p = 0; p < PARTS; p++)
            arrays[p] = array_of(context, l, p, i / 2 % 2 ? GPA_BFLOAT16 : GPA_FLOAT16, i % 2);
        check_result(l, WEIGHT, run_pass(l, WEIGHT, arrays));
        part images = l->transposed ? INPUT : OUTPUT;
        check_result(l, images, run_pass(l, images, arrays));
    }
}

static void shapes_may_have_the_channels_last(gpa_context *context)
{
    layer layers[] = {dense[1], dense[3], dense[10], grouped[3], transposed[1]};

    for (size_t i = 0; i < COUNT(layers); i++)
        layers[i].options.flags = GPA_CONV_CHANNELS_LAST;
    check_layers(context, layers, COUNT(layers));
}

static void pieces_of_any_size_give_the_whole_result(gpa_context *context)
{
    layer layers[] = {dense[1], dense[3], dense[6], dense[10], grouped[0], transposed[1]};

    for (uint64_t limit = sampled(context) ? 6000 : 1; limit < 50000; limit *= 6) {
        for (size_t i = 0; i < COUNT(layers); i++)
            layers[i].options.workspace_limit = limit;
        check_layers(context, layers, COUNT(layers));
    }
}

static void opting_in_keeps_the_values(gpa_context *context)
{
    layer l = dense[3];

    l.options.flags = GPA_CONV_TUNE | GPA_CONV_TF32 | GPA_CONV_NONDETERMINISTIC;
    check_layers(context, &l, 1);
}

static int64_t below(int64_t limit)
{
    static uint64_t state = 1;

    state = state * 6364136223846793005U + 1;
    return (int64_t)(state >> 33) % limit;
}

static layer random_layer(void)
{
    int64_t groups = 1 + below(2) * below(4), most = below(2) ? 2 : 9;
    layer l = {1 + below(3), groups * (1 + below(most)), groups * (1 + below(most)),
               .options = {.groups = groups}, .transposed = below(3) == 0};
    gpa_conv_options *o = &l.options;

    o->workspace_limit = below(2) ? 0 : 500 + (uint64_t)below(10000);
    for (int64_t i = 0, rank = 1 + below(3); i < rank; i++) {
        l.window[i] = 1 + below(4);
        o->stride[i] = 1 + below(3);
        o->dilation[i] = 1 + below(2) * below(3);
        o->padding[i] = below(2) * below(4);
        o->end_padding[i] = below(4) ? 0 : below(5) - o->padding[i];
        o->output_padding[i] = l.transposed ? below(o->stride[i]) : 0;

        int64_t slack = 2 * o->padding[i] + o->end_padding[i] - (l.window[i] - 1) * o->dilation[i];
        int64_t least = l.transposed ? 2 + slack / o->stride[i] : 1 - slack;
        l.lengths[i] = (least > 1 ? least : 1) + below(rank == 3 ? 3 : 7);
    }
    return l;
}

static void random_layers_match_the_plain_loop(gpa_context *context)
{
    for (int i = 0; i < (testing_in_full() ? 400 : sampled(context) ? 4 : 60); i++) {
        layer l = random_layer();
        check_layer(context, &l, GPA_FLOAT32, below(2));
    }
}

/* The same elements, backwards in memory along two axes and with gaps along the last. */
static gpa_array *scattered(gpa_array *x)
{
    gpa_array *flipped = keep(gpa_flip(x, GPA_AXES(0, 2)));
    gpa_array *pairs = keep(gpa_stack(GPA_ARRAYS(keep(gpa_negative(flipped)), flipped), -1));

    pairs = keep(gpa_ascontiguous(pairs));
    return keep(
        gpa_flip(keep(gpa_slice(pairs, GPA_INDEX(GPA_ELLIPSIS, GPA_AT(1)))), GPA_AXES(0, 2)));
}

/* The same elements without gaps, one element into their storage. */
static gpa_array *misaligned(gpa_array *x)
{
    gpa_array *first = VECTOR(gpa_context_of(x), GPA_FLOAT32, NAN);
    gpa_array *longer = keep(gpa_concat(GPA_ARRAYS(first, keep(gpa_reshape(x, GPA_SHAPE(-1)))), 0));
    gpa_array *rest = keep(gpa_slice(longer, GPA_INDEX(GPA_RANGE(1, GPA_NONE))));

    return keep(gpa_reshape(rest, gpa_ndim(x), gpa_shape(x)));
}

static void operands_may_be_any_views(gpa_context *context)
{
    const layer layers[] = {dense[2], dense[6], grouped[3]};
    gpa_array *arrays[PARTS];

    for (size_t i = 0; i < 3 * COUNT(layers); i += sampled(context) ? 7 : 1) {
        const layer *l = &layers[i / 3];
        for (part p = 0; p < PARTS; p++) {
            gpa_array *x = array_of(context, l, p, GPA_FLOAT32, i % 3 == 2 && p != OUTPUT);
            arrays[p] = i % 3 == 0 ? scattered(x) : i % 3 == 1 ? misaligned(x) : x;
        }
        for (part p = 0; p < PARTS; p++)
            check_result(l, p, run_pass(l, p, arrays));
    }
}

static void a_bias_is_added_to_each_channel(gpa_context *context)
{
    gpa_array *x = keep(gpa_reshape(VECTOR(context, GPA_FLOAT32, 1, 2, 3), GPA_SHAPE(1, 1, 3)));
    gpa_array *w = keep(gpa_reshape(VECTOR(context, GPA_FLOAT32, 1, 0, 2, -1), GPA_SHAPE(2, 1, 2)));
    gpa_array *bias = keep(gpa_flip(VECTOR(context, GPA_INT32, 20, 10), GPA_ALL_AXES));
    const gpa_conv_options last = {.flags = GPA_CONV_CHANNELS_LAST};

    gpa_array *y = keep(gpa_conv(x, w, &bias, NULL));
    CHECK_VALUES(y, 11, 12, 20, 21);
    CHECK_INT(gpa_dtype_of(y), GPA_FLOAT32);
    CHECK_VALUES(keep(gpa_conv(keep(gpa_matrix_transpose(x)), w, &bias, &last)), 11, 20, 12, 21);
    CHECK_VALUES(keep(gpa_conv_transpose(x, keep(gpa_swapaxes(w, 0, 1)), &bias, NULL)), 11, 12, 13,
                 10, 22, 23, 24, 17);
    CHECK_VALUES(keep(gpa_conv_backward_bias(y, NULL)), 23, 41);
    CHECK_VALUES(keep(gpa_conv_backward_bias(y, &last)), 31, 33);
}

static void empty_operands_give_empty_results_or_zeros(gpa_context *context)
{
    static const layer layers[] = {
        {0, 3, 4, {5, 5}, {3, 3}, {.groups = 1}, false}, {0, 3, 4, {5}, {3}, {.stride = {2}}, true},
        {2, 0, 4, {5}, {3}, {.groups = 1}, false},       {2, 3, 0, {5}, {3}, {.groups = 1}, false},
        {2, 3, 4, {0}, {3}, {.padding = {2}}, false},
    };
    check_layers(context, layers, COUNT(layers));
}

static void sums_of_16_bit_floats_do_not_stall(gpa_context *context)
{
    for (int64_t groups = 1; groups <= 8; groups *= 8) {
        gpa_array *x = keep(gpa_ones(context, GPA_FLOAT16, GPA_SHAPE(6, 8, 1000)));
        gpa_array *dw = keep(gpa_conv_backward_weight(x, x, GPA_SHAPE(8, 8 / groups, 1),
                                                      &(gpa_conv_options){.groups = groups}));
        CHECK_VALUES(keep(gpa_min(dw, GPA_ALL_AXES, 0)), 6000);
    }
}

static void a_nan_reaches_its_windows_and_no_other_image(gpa_context *context)
{
    gpa_array *flat = VECTOR(context, GPA_FLOAT32, 1, NAN, 1, 1, 1, 2, 3, 4);
    gpa_array *x = keep(gpa_reshape(flat, GPA_SHAPE(2, 1, 4)));

    for (int64_t filters = 1; filters <= 16; filters *= 16) {
        gpa_array *w = keep(gpa_ones(context, GPA_FLOAT32, GPA_SHAPE(filters, 1, 3)));
        gpa_array *y = keep(gpa_conv(x, w, NULL, NULL));
        CHECK_CLOSE(keep(gpa_slice(y, GPA_INDEX(GPA_WHOLE, GPA_AT(-1)))), 1e-5, NAN, NAN, 6, 9);
    }
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(dense_layers_match_the_plain_loop),
        TEST(grouped_layers_match_the_plain_loop),
        TEST(transposed_layers_match_the_plain_loop),
        TEST(every_float_dtype_is_kept),
        TEST(first_layers_in_16_bits_match_the_plain_loop),
        TEST(shapes_may_have_the_channels_last),
        TEST(pieces_of_any_size_give_the_whole_result),
        TEST(opting_in_keeps_the_values),
        TEST(random_layers_match_the_plain_loop),
        TEST(operands_may_be_any_views),
        TEST(a_bias_is_added_to_each_channel),
        TEST(empty_operands_give_empty_results_or_zeros),
        TEST(sums_of_16_bit_floats_do_not_stall),
        TEST(a_nan_reaches_its_windows_and_no_other_image),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
