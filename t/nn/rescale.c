/* Rescaling. */
#include "config.h"

#include "common.h"

typedef struct settings {
    gpa_rescale_method method;
    int count;
    int64_t lengths[3];
    const double *factors;
} settings;

/* The weight of old position `i` in new position `p`. */
static double weight_of(const settings *s, int axis, int64_t old, int64_t i, int64_t p)
{
    int64_t length = s->lengths[axis];
    double scale = s->factors ? 1 / s->factors[axis] : (double)old / (double)length;
    double at = ((double)p + 0.5) * scale - 0.5, last = (double)old - 1;

    if (s->method == GPA_RESCALE_LINEAR_CORNERS)
        at = length > 1 ? (double)p * last / (double)(length - 1) : 0;
    if (s->method == GPA_RESCALE_LINEAR || s->method == GPA_RESCALE_LINEAR_CORNERS)
        return fmax(1 - fabs(fmin(fmax(at, 0), last) - (double)i), 0);

    float centre = s->method == GPA_RESCALE_NEAREST_EXACT ? 0.5f : 0;
    double own = fmin(floorf(((float)p + centre) * (float)scale), last);
    double previous = fmin(floorf((float)(p - 1) * (float)scale), last);
    return own == (double)i && (s->method != GPA_RESCALE_PERFORATED || own != previous);
}

static int64_t reference(const layer *l, double *const *inputs, double *y)
{
    const settings *s = l->settings;
    const int64_t *old = l->x.shape + l->x.ndim - s->count;
    int64_t before = 1, after = 1;

    for (int axis = 0; axis < s->count; axis++) {
        before *= old[axis];
        after *= s->lengths[axis];
    }
    int64_t images = size_of(l->x) / before;
    for (int64_t i = 0; i < images * after; i++)
        y[i] = 0;
    for (int64_t pair = 0; pair < before * after; pair++) {
        double weight = 1;
        int64_t from = pair % before, to = pair / before;
        for (int axis = s->count - 1; axis >= 0 && weight != 0; axis--) {
            weight *= weight_of(s, axis, old[axis], from % old[axis], to % s->lengths[axis]);
            from /= old[axis];
            to /= s->lengths[axis];
        }
        for (int64_t image = 0; weight != 0 && image < images; image++)
            y[image * after + pair / before] += weight * inputs[0][image * before + pair % before];
    }
    return images * after;
}

static gpa_array *forward(const layer *l, gpa_array *const *inputs)
{
    const settings *s = l->settings;
    return gpa_rescale(inputs[0], s->count, s->lengths, s->factors, s->method);
}

static void backward(const layer *l, gpa_array *grad, gpa_array *const *inputs, gpa_array **out)
{
    const settings *s = l->settings;

    (void)inputs;
    *out = gpa_rescale_backward(grad, s->count, l->x.shape + l->x.ndim - s->count, s->factors,
                                s->method);
}

static void each_method_agrees_with_loops(gpa_context *context)
{
    static const method rescale = {"rescale", forward, backward, reference};

    for (gpa_rescale_method m = 0; m <= GPA_RESCALE_PERFORATED; m++) {
        const layer layers[] = {
            {&rescale, &(settings){m, 2, {3, 12}, NULL}, .x = {4, {2, 12, 5, 4}}},
            {&rescale, &(settings){m, 1, {11}, (double[]){1.7}}, .x = {3, {3, 2, 7}}},
            {&rescale, &(settings){m, 3, {4, 1, 3}, NULL}, .x = {5, {1, 2, 1, 3, 3}}},
            {&rescale, &(settings){m, 1, {4}, NULL}, .x = {2, {0, 3}}},
        };
        check_layers(context, COUNT(layers), layers,
                     m == GPA_RESCALE_LINEAR || m == GPA_RESCALE_PERFORATED);
    }
}

static void doubling_gives_the_known_values(gpa_context *context)
{
    gpa_array *x = VECTOR(context, GPA_FLOAT32, 4, 8);

    if (left_to_full_check(context))
        return;
    CHECK_VALUES(keep(gpa_rescale(x, GPA_SHAPE(4), NULL, GPA_RESCALE_NEAREST)), 4, 4, 8, 8);
    CHECK_VALUES(keep(gpa_rescale(x, GPA_SHAPE(4), NULL, GPA_RESCALE_PERFORATED)), 4, 0, 8, 0);
    CHECK_VALUES(keep(gpa_rescale(x, GPA_SHAPE(4), NULL, GPA_RESCALE_LINEAR)), 4, 5, 7, 8);
    CHECK_VALUES(keep(gpa_rescale(x, GPA_SHAPE(5), NULL, GPA_RESCALE_LINEAR_CORNERS)), 4, 5, 6, 7,
                 8);
    CHECK_VALUES(keep(gpa_rescale(x, GPA_SHAPE(2), (double[]){1.4}, GPA_RESCALE_LINEAR)), 4, 8);
    CHECK_VALUES(keep(gpa_rescale(x, GPA_SHAPE(2), (double[]){1.4}, GPA_RESCALE_NEAREST)), 4, 8);
    CHECK_VALUES(keep(gpa_rescale(x, GPA_SHAPE(1), NULL, GPA_RESCALE_NEAREST_EXACT)), 8);
    CHECK_VALUES(keep(gpa_rescale(VECTOR(context, GPA_FLOAT32, 1, NAN, 3), GPA_SHAPE(3), NULL,
                                  GPA_RESCALE_LINEAR)),
                 1, NAN, 3);
}

static void bad_lengths_are_named(gpa_context *context)
{
    gpa_array *x = keep(gpa_empty(context, GPA_FLOAT32, GPA_SHAPE(3, 4)));

    CHECK_FAILS(gpa_rescale(x, GPA_SHAPE(2, 0), NULL, 0), GPA_ERROR_SHAPE,
                "shape (3, 4) the last lengths (2, 0)");
    CHECK_FAILS(gpa_rescale(x, GPA_SHAPE(2, 2, 2), NULL, 0), GPA_ERROR_SHAPE, "at least 3 axes");
    CHECK_FAILS(gpa_rescale(x, GPA_SHAPE(1L << 40, 1L << 40), NULL, 0), GPA_ERROR_SHAPE,
                "too large");
    CHECK_FAILS(gpa_rescale(x, 0, NULL, NULL, 0), GPA_ERROR_VALUE, "1 to 3 lengths");
    CHECK_FAILS(gpa_rescale(x, GPA_SHAPE(2), (double[]){NAN}, 0), GPA_ERROR_VALUE, "factor");
    CHECK_FAILS(gpa_rescale_backward(x, GPA_SHAPE(2), NULL, 9), GPA_ERROR_VALUE,
                "9 is not a method");
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(each_method_agrees_with_loops),
        TEST(doubling_gives_the_known_values),
        TEST(bad_lengths_are_named),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
