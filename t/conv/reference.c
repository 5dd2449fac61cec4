#include "config.h"

#include "reference.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define MAX_DIMS (2 + GPA_CONV_MAX_AXES)

static int64_t or_one(int64_t n)
{
    return n ? n : 1;
}

int ndim_of(const layer *l)
{
    return 3 + (l->window[1] > 0) + (l->window[2] > 0);
}

static int64_t output_length(const layer *l, int i)
{
    const gpa_conv_options *o = &l->options;
    int64_t span = or_one(o->dilation[i]) * (l->window[i] - 1) + 1;
    int64_t padding = 2 * o->padding[i] + o->end_padding[i], stride = or_one(o->stride[i]);

    return l->transposed ? (l->lengths[i] - 1) * stride + span - padding + o->output_padding[i]
                         : (l->lengths[i] + padding - span) / stride + 1;
}

int64_t shape_of(const layer *l, part p, int64_t *shape)
{
    int64_t groups = or_one(l->options.groups);

    shape[0] = p != WEIGHT ? l->batch : l->transposed ? l->inputs : l->outputs;
    shape[1] = p == INPUT    ? l->inputs
               : p == OUTPUT ? l->outputs
                             : (l->transposed ? l->outputs : l->inputs) / groups;
    int64_t size = shape[0] * shape[1];
    for (int i = 0; i < ndim_of(l) - 2; i++) {
        shape[2 + i] = p == INPUT    ? l->lengths[i]
                       : p == WEIGHT ? l->window[i]
                                     : output_length(l, i);
        size *= shape[2 + i];
    }
    return size;
}

double *values_of(const layer *l, part p)
{
    int64_t shape[MAX_DIMS], size = shape_of(l, p, shape);
    double *values = calloc((size_t)size + 1, sizeof *values);
    uint64_t state = p + 1;

    for (int64_t i = 0; i < size; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        values[i] = (double)((state >> 33) % 7) - 3;
    }
    return values;
}

/* The element of the `spread` images that element `place` of the others meets at element `tap` of
 * the weights of its channel; or -1 in the padding. */
static int64_t element_met(const layer *l, int64_t shapes[PARTS][MAX_DIMS], part spread,
                           int64_t place, int64_t tap)
{
    const int64_t *wide = shapes[spread], *narrow = shapes[OUTPUT - spread], *w = shapes[WEIGHT];
    int64_t met = 0, step = 1;

    for (int a = ndim_of(l) - 1; a >= 2; step *= wide[a], place /= narrow[a], tap /= w[a], a--) {
        int64_t i = place % narrow[a] * or_one(l->options.stride[a - 2]) +
                    tap % w[a] * or_one(l->options.dilation[a - 2]) - l->options.padding[a - 2];
        if (i < 0 || i >= wide[a])
            return -1;
        met += i * step;
    }
    int64_t group = place % narrow[1] / (narrow[1] / or_one(l->options.groups));
    return met + (place / narrow[1] * wide[1] + group * w[1] + tap) * step;
}

double *reference(const layer *l, part result)
{
    part spread = l->transposed ? OUTPUT : INPUT, other = OUTPUT - spread;
    int64_t shapes[PARTS][MAX_DIMS], sizes[PARTS], at[PARTS];
    double *values[PARTS];

    for (part p = 0; p < PARTS; p++) {
        sizes[p] = shape_of(l, p, shapes[p]);
        values[p] = p == result ? calloc((size_t)sizes[p] + 1, sizeof(double)) : values_of(l, p);
    }
    for (at[other] = 0; at[other] < sizes[other]; at[other]++) {
        int64_t filters = shapes[WEIGHT][0], taps = sizes[WEIGHT] / filters;
        int64_t filter = at[other] / (sizes[other] / l->batch / filters) % filters;
        for (int64_t tap = 0; tap < taps; tap++) {
            part a = (result + 1) % PARTS, b = (result + 2) % PARTS;
            at[WEIGHT] = filter * taps + tap;
            at[spread] = element_met(l, shapes, spread, at[other], tap);
            if (at[spread] >= 0)
                values[result][at[result]] += values[a][at[a]] * values[b][at[b]];
        }
    }
    free(values[(result + 1) % PARTS]);
    free(values[(result + 2) % PARTS]);
    return values[result];
}

static gpa_array *moved(gpa_array *x, int from, int to)
{
    return keep(gpa_moveaxis(x, GPA_AXES(from), GPA_AXES(to)));
}

gpa_array *array_of(gpa_context *context, const layer *l, part p, gpa_dtype dtype, bool last)
{
    int64_t shape[MAX_DIMS], size = shape_of(l, p, shape);
    double *values = values_of(l, p);
    gpa_array *flat = vector_of(context, dtype, (int)size, values);
    gpa_array *x = keep(gpa_reshape(flat, ndim_of(l), shape));

    free(values);
    return last ? moved(keep(gpa_ascontiguous(moved(x, 1, -1))), -1, 1) : x;
}

gpa_array *run_pass(const layer *l, part result, gpa_array *const *arrays)
{
    const gpa_conv_options *o = &l->options;
    bool last = o->flags & GPA_CONV_CHANNELS_LAST;
    gpa_array *x = last && result != INPUT ? moved(arrays[INPUT], 1, -1) : arrays[INPUT];
    gpa_array *y = last && result != OUTPUT ? moved(arrays[OUTPUT], 1, -1) : arrays[OUTPUT];
    gpa_array *w = arrays[WEIGHT], *r;
    int64_t shape[MAX_DIMS];
    int ndim = ndim_of(l);

    shape_of(l, result, shape);
    for (int i = 1; last && result == INPUT && i < ndim; i++)
        shape[i] = i < ndim - 1 ? shape[i + 1] : l->inputs;
    if (result == OUTPUT)
        r = (l->transposed ? gpa_conv_transpose : gpa_conv)(x, w, NULL, o);
    else if (result == INPUT)
        r = (l->transposed ? gpa_conv_transpose_backward_input
                           : gpa_conv_backward_input)(y, w, ndim, shape, o);
    else
        r = (l->transposed ? gpa_conv_transpose_backward_weight
                           : gpa_conv_backward_weight)(y, x, ndim, shape, o);
    return last && result != WEIGHT ? moved(keep(r), -1, 1) : keep(r);
}

/* A few roundings of the largest element: cuDNN may transform the operands, as Winograd does. */
static double tolerance_of(gpa_dtype dtype)
{
    return dtype == GPA_BFLOAT16  ? 0x1p-7
           : dtype == GPA_FLOAT16 ? 0x1p-10
           : dtype == GPA_FLOAT32 ? 0x1p-16
                                  : 0x1p-44;
}

bool check_result(const layer *l, part p, gpa_array *result)
{
    int64_t shape[MAX_DIMS], size = shape_of(l, p, shape), i = 0;

    if (!check_shape(__FILE__, __LINE__, "the result", result, ndim_of(l), shape))
        return false;
    double *got = read_doubles(result), *expected = reference(l, p), largest = 1;
    for (int64_t j = 0; j < size; j++)
        largest = fmax(largest, fabs(expected[j]));
    while (got && i < size &&
           fabs(got[i] - expected[i]) <= largest * tolerance_of(gpa_dtype_of(result)))
        i++;
    bool right = CHECK_THAT(i == size, "element %" PRId64 " is %g instead of %g (%s)", i,
                            got && i < size ? got[i] : NAN, expected[i], gpa_error_message());
    free(got);
    free(expected);
    return right;
}

void check_layer(gpa_context *context, const layer *l, gpa_dtype dtype, bool last)
{
    static const char *const names[] = {"input", "weight", "output"};
    gpa_array *arrays[PARTS];

    for (part p = 0; p < PARTS; p++)
        arrays[p] = array_of(context, l, p, dtype, last);
    for (part p = 0; p < PARTS; p++) {
        gpa_array *result = run_pass(l, p, arrays);
        if (!check_result(l, p, result) || !CHECK_INT(gpa_dtype_of(result), dtype))
            note("the %s of %s%d-d, %" PRId64 " to %" PRId64 " channels %s, length %" PRId64
                 ", window %" PRId64 ", in %s",
                 names[p], l->transposed ? "transposed " : "", ndim_of(l) - 2, l->inputs,
                 l->outputs, last ? "last" : "first", l->lengths[0], l->window[0],
                 gpa_dtype_name(dtype));
    }
}
