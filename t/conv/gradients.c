/* Every backward function against finite differences of the forward one, in float64. */
#include "config.h"

#include "reference.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* The loss is quadratic in each element, so a central difference has only its rounding. */
#define STEP 1e-3
#define TOLERANCE 1e-6

/* How many elements of each operand are moved, unless all are. */
#define SAMPLES 12

enum {
    BIAS = OUTPUT
};

static gpa_array *forward(const layer *l, gpa_array *const *operands)
{
    return (l->transposed ? gpa_conv_transpose : gpa_conv)(operands[INPUT], operands[WEIGHT],
                                                           &operands[BIAS], &l->options);
}

/* Half the sum of squares of the output, with one element moved. Its gradient is the output. */
static double loss(const layer *l, gpa_array *const *operands, int which, int64_t element,
                   double step)
{
    gpa_array *x = operands[which], *moved[] = {operands[0], operands[1], operands[2]};
    double *values = read_doubles(x), sum = 0;

    if (!values)
        return NAN;
    values[element] += step;
    gpa_auto gpa_array *changed = moved[which] =
        gpa_from_host(gpa_context_of(x), GPA_FLOAT64, gpa_ndim(x), gpa_shape(x), values);
    gpa_auto gpa_array *y = forward(l, moved);
    free(values);
    values = read_doubles(y);
    for (int64_t i = 0; values && i < gpa_size(y); i++)
        sum += values[i] * values[i] / 2;
    free(values);
    return sum;
}

static void check_gradient(const layer *l, gpa_array *const *operands, int which,
                           gpa_array *gradient)
{
    double *got = read_doubles(gradient);
    int64_t size = gpa_size(operands[which]), skip = testing_in_full() ? 1 : size / SAMPLES + 1;

    if (CHECK_THAT(got, "%s", gpa_error_message()) && CHECK_INT(gpa_size(gradient), size))
        for (int64_t i = size - 1; i >= 0; i -= skip) {
            double slope =
                (loss(l, operands, which, i, STEP) - loss(l, operands, which, i, -STEP)) /
                (2 * STEP);
            CHECK_THAT(fabs(got[i] - slope) <= TOLERANCE * fmax(fabs(slope), 1),
                       "element %" PRId64 " of operand %d has gradient %.10g but slope %.10g", i,
                       which, got[i], slope);
        }
    free(got);
}

static void check_gradients(gpa_context *context, const layer *l)
{
    static const double biases[] = {0.3, -1.7, 2.9, 0.1, -0.6, 1.3};
    gpa_array *operands[] = {array_of(context, l, INPUT, GPA_FLOAT64, false),
                             array_of(context, l, WEIGHT, GPA_FLOAT64, false),
                             vector_of(context, GPA_FLOAT64, (int)l->outputs, biases)};
    gpa_array *arrays[] = {operands[INPUT], operands[WEIGHT], keep(forward(l, operands))};

    check_gradient(l, operands, INPUT, run_pass(l, INPUT, arrays));
    check_gradient(l, operands, WEIGHT, run_pass(l, WEIGHT, arrays));
    check_gradient(l, operands, BIAS, keep(gpa_conv_backward_bias(arrays[OUTPUT], &l->options)));
}

static void backward_functions_give_the_slopes(gpa_context *context)
{
    static const layer layers[] = {
        {2, 6, 6, {6, 5}, {3, 2}, {.stride = {2, 1}, .padding = {1}, .dilation = {1, 2}}, false},
        {2, 6, 6, {3, 2}, {3, 2}, {.stride = {2, 3}, .padding = {1}, .output_padding = {1}}, true},
        {2, 3, 6, {9}, {4}, {.stride = {2}, .padding = {3}, .groups = 3}, false},
        {2, 4, 4, {2, 3, 2}, {2, 2, 3}, {.stride = {2, 1, 2}, .groups = 2}, true},
        {1, 6, 6, {3, 4, 3}, {2, 3, 2}, {.padding = {1, 1}, .end_padding = {-1, 1}}, false},
    };

    if (needs_float64(context))
        for (size_t i = 0; i < sizeof layers / sizeof *layers; i++)
            check_gradients(context, &layers[i]);
}

int main(int argc, char **argv)
{
    static const test tests[] = {TEST(backward_functions_give_the_slopes)};
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
