#include "config.h"

#include "common.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PERIOD 251

/* Half the gap between the closest samples, so that a step changes no maximum. */
#define STEP 0x1p-15

/* The most elements of one input whose gradient is checked. */
#define PROBES 160

/* No test's result is larger than this many times its input. */
#define GROWTH 32

static const gpa_dtype floats[] = {GPA_FLOAT64, GPA_FLOAT32, GPA_FLOAT16, GPA_BFLOAT16};

int64_t size_of(extent e)
{
    int64_t size = 1;

    for (int axis = 0; axis < e.ndim; axis++)
        size *= e.shape[axis];
    return size;
}

double sample_value(int64_t i)
{
    return (double)(2 * (i * 37 % PERIOD) - PERIOD) / 128;
}

bool left_to_full_check(gpa_context *context)
{
    if (!is_opencl_cpu(context) || testing_in_full())
        return false;
    skip("only in make check-full");
    return true;
}

int64_t launches(gpa_context *context)
{
    return gpa_context_stat(context, GPA_STAT_KERNELS_LAUNCHED);
}

gpa_array *array_of(gpa_context *context, gpa_dtype dtype, layout order, extent e,
                    const double *values)
{
    gpa_auto gpa_context *host = gpa_context_open("cpu");
    gpa_auto gpa_array *exact = gpa_from_host(host, GPA_FLOAT64, e.ndim, e.shape, values);
    gpa_auto gpa_array *x = gpa_astype(exact, dtype);

    if (order == SCATTERED && e.ndim > 0)
        gpa_replace(&x, GPA_EXPR("x[..., ::-1]", x));
    if (order == SCATTERED && e.ndim > 0)
        gpa_replace(&x, gpa_stack(GPA_ARRAYS(KEEP(gpa_zeros_like(x)), x), -1));
    if (order == CHANNELS_LAST && e.ndim > 2)
        gpa_replace(&x, gpa_moveaxis(x, GPA_AXES(1), GPA_AXES(-1)));
    gpa_replace(&x, gpa_ascontiguous(x));
    gpa_replace(&x, gpa_to_device(x, context));
    gpa_evaluate(1, &x);
    if (order == SCATTERED && e.ndim > 0)
        return EXPR("x[..., ::-1, 1]", x);
    if (order == CHANNELS_LAST && e.ndim > 2)
        return KEEP(gpa_moveaxis(x, GPA_AXES(-1), GPA_AXES(1)));
    return KEEP(gpa_retain(x));
}

/* The sequence from `first`, as `dtype` holds it; from malloc. */
static double *sequence(gpa_dtype dtype, int64_t count, int64_t first)
{
    double *values = calloc((size_t)count + 1, sizeof *values);

    for (int64_t i = 0; values && i < count; i++) {
        int64_t periods = gpa_dtype_size(dtype) > 2 ? i / PERIOD : 0;
        values[i] = sample_value(first + i) + (double)periods / 16384;
    }
    return values;
}

gpa_array *samples(gpa_context *context, gpa_dtype dtype, layout order, extent e)
{
    double *values = sequence(dtype, size_of(e), 0);
    gpa_array *x = array_of(context, dtype, order, e, values);

    free(values);
    return x;
}

typedef struct trial {
    const layer *layer;
    gpa_dtype dtype;
    layout order;
    char name[160];
    int count;
    int64_t sizes[MOST_INPUTS];
    double *values[MOST_INPUTS], *grad, *above, *below;
    gpa_array *inputs[MOST_INPUTS];
} trial;

/* A forward result may be off by one rounding to its dtype, and by the errors of the wider one that
 * it is computed in. A gradient may start from such a result, and the differences have errors too.
 */
static double tolerance(gpa_dtype dtype, double expected, bool backward)
{
    double rounding = dtype == GPA_FLOAT16 ? 0x1p-11 : dtype == GPA_BFLOAT16 ? 0x1p-8 : 0;
    double arithmetic = dtype != GPA_FLOAT64 ? 2e-5 : backward ? 2e-8 : 1e-13;

    return rounding * (backward ? 4 * fmax(fabs(expected), 1) : fabs(expected)) +
           arithmetic * fmax(fabs(expected), 1);
}

static bool check_form(const trial *t, const char *what, gpa_array *result, int64_t size,
                       bool image)
{
    if (!CHECK_THAT(result, "%s, %s: %s", t->name, what, gpa_error_message()))
        return false;
    bool wide = image && gpa_ndim(result) == t->layer->x.ndim && gpa_ndim(result) > 2 &&
                gpa_dim(result, 1) > 1 && size > gpa_dim(result, 0) * gpa_dim(result, 1);
    if (wide && t->order != SCATTERED)
        CHECK_THAT(t->order == C_ORDER ? gpa_is_contiguous(result) : gpa_strides(result)[1] == 1,
                   "%s, %s: its order in memory changed", t->name, what);
    return CHECK_THAT(gpa_size(result) == size && gpa_dtype_of(result) == t->dtype,
                      "%s, %s: wrong size or dtype", t->name, what);
}

static bool check_forward(trial *t, gpa_array *y)
{
    int64_t count = t->layer->method->reference(t->layer, t->values, t->above);
    double *found = check_form(t, "forward", y, count, true) ? read_doubles(y) : NULL;
    bool right = CHECK_THAT(found, "%s: %s", t->name, gpa_error_message());

    for (int64_t i = 0; found && right && i < count; i++)
        right =
            CHECK_THAT(fabs(found[i] - t->above[i]) <= tolerance(t->dtype, t->above[i], false),
                       "%s: result %d is %.17g, not %.17g", t->name, (int)i, found[i], t->above[i]);
    free(found);
    return right;
}

static double finite_difference(trial *t, double *element)
{
    double middle = *element, sum = 0;

    *element = middle + STEP;
    t->layer->method->reference(t->layer, t->values, t->above);
    *element = middle - STEP;
    int64_t count = t->layer->method->reference(t->layer, t->values, t->below);
    *element = middle;
    for (int64_t i = 0; i < count; i++)
        sum += t->grad[i] * (t->above[i] - t->below[i]);
    return sum / (2 * STEP);
}

static void check_gradient(trial *t, int input, gpa_array *result)
{
    int64_t size = t->sizes[input], probes = size < PROBES ? size : PROBES;
    double *found =
        check_form(t, "backward", result, size, input == 0) ? read_doubles(result) : NULL;
    bool right = CHECK_THAT(found, "%s: %s", t->name, gpa_error_message());

    for (int64_t probe = 0; found && right && probe < probes; probe++) {
        int64_t i = probes > 1 ? probe * (size - 1) / (probes - 1) : 0;
        double expected = finite_difference(t, &t->values[input][i]);
        right = CHECK_THAT(fabs(found[i] - expected) <= tolerance(t->dtype, expected, true),
                           "%s: the gradient of element %d of input %d is %.17g, not %.17g",
                           t->name, (int)i, input, found[i], expected);
    }
    free(found);
}

static void check_backward(trial *t, gpa_array *y)
{
    gpa_array *results[MOST_INPUTS] = {NULL};
    extent e = {gpa_ndim(y), {0}};

    memcpy(e.shape, gpa_shape(y), (size_t)e.ndim * sizeof *e.shape);
    t->grad = sequence(GPA_BFLOAT16, gpa_size(y), 100);
    gpa_array *grad = array_of(gpa_context_of(y), t->dtype, t->order, e, t->grad);
    t->layer->method->backward(t->layer, grad, t->inputs, results);
    for (int i = 0; i < t->count; i++)
        check_gradient(t, i, keep(results[i]));
    free(t->grad);
}

void check_layer(gpa_context *context, const layer *l, gpa_dtype dtype, layout order)
{
    trial t = {l, dtype, order, .count = l->parameters.ndim > 0 ? MOST_INPUTS : 1};
    int used = snprintf(t.name, sizeof t.name, "%s of %s, layout %d, shape", l->method->name,
                        gpa_dtype_name(dtype), (int)order);

    for (int axis = 0; axis < l->x.ndim; axis++)
        used += snprintf(t.name + used, sizeof t.name - (size_t)used, " %d", (int)l->x.shape[axis]);
    for (int i = 0; i < t.count; i++) {
        extent e = i == 0 ? l->x : l->parameters;
        t.sizes[i] = size_of(e);
        t.values[i] = sequence(dtype, t.sizes[i], 50L * i);
        t.inputs[i] = array_of(context, dtype, i == 0 || order == SCATTERED ? order : C_ORDER, e,
                               t.values[i]);
    }
    t.above = calloc((size_t)t.sizes[0] * GROWTH + 1, sizeof *t.above);
    t.below = calloc((size_t)t.sizes[0] * GROWTH + 1, sizeof *t.below);
    gpa_array *y = keep(l->method->forward(l, t.inputs));
    if (check_forward(&t, y))
        check_backward(&t, y);
    for (int i = 0; i < MOST_INPUTS; i++)
        free(t.values[i]);
    free(t.above);
    free(t.below);
}

void check_layers(gpa_context *context, int count, const layer *layers, int essential)
{
    bool all = is_cpu(context) || testing_in_full();

    for (int i = 0; i < (all ? count : essential); i++) {
        for (int d = !has_float64(context); d < COUNT(floats); d++) {
            for (int order = 0; order < LAYOUTS; order++) {
                /* A compiler sees every dtype and every layout, but not every pair of them. */
                bool chosen = order == (i + d) % LAYOUTS && (all || d == !has_float64(context));
                if (chosen || is_cpu(context))
                    check_layer(context, &layers[i], floats[d], (layout)order);
            }
        }
    }
}
