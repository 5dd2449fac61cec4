/* Max and average pooling. */
#include "config.h"

#include "common.h"

#define AXES GPA_POOL_MAX_AXES

/* The window as three axes, the first of them unused if it has fewer. */
typedef struct axis {
    int64_t length, size, stride, padding, dilation, windows;
} axis;

static axis axis_of(const layer *l, int number)
{
    const gpa_pool_window *w = l->settings;
    int i = number - (AXES - w->ndim);

    if (i < 0)
        return (axis){1, 1, 1, 0, 1, 1};
    axis a = {l->x.shape[l->x.ndim - w->ndim + i],      w->size[i],
              w->stride[i] ? w->stride[i] : w->size[i], w->padding[i],
              w->dilation[i] ? w->dilation[i] : 1,      0};
    int64_t slack = w->flags & GPA_POOL_CEIL ? a.stride - 1 : 0;
    for (int64_t start = -a.padding;
         start < a.length && start + (a.size - 1) * a.dilation < a.length + a.padding + slack;
         start += a.stride)
        a.windows++;
    return a;
}

static double pool_one(const gpa_pool_window *w, const axis *a, const double *image, int64_t window,
                       bool largest)
{
    double best = -INFINITY, sum = 0, count = 0;

    for (int64_t tap = 0; tap < a[0].size * a[1].size * a[2].size; tap++) {
        int64_t at = 0, step = 1, taps = tap, windows = window;
        bool inside = true, padded = true;
        for (int d = AXES - 1; d >= 0; d--) {
            int64_t p = windows % a[d].windows * a[d].stride - a[d].padding +
                        taps % a[d].size * a[d].dilation;
            inside &= p >= 0 && p < a[d].length;
            padded &= p < a[d].length + a[d].padding;
            at += p * step;
            step *= a[d].length;
            windows /= a[d].windows;
            taps /= a[d].size;
        }
        best = inside ? fmax(best, image[at]) : best;
        sum += inside ? image[at] : 0;
        count += w->flags & GPA_POOL_EXCLUDE_PADDING ? inside : padded;
    }
    return largest ? best : sum / (w->divisor ? (double)w->divisor : count);
}

static int64_t pool_all(const layer *l, const double *x, double *y, bool largest)
{
    axis a[AXES] = {axis_of(l, 0), axis_of(l, 1), axis_of(l, 2)};
    int64_t points = a[0].length * a[1].length * a[2].length;
    int64_t windows = a[0].windows * a[1].windows * a[2].windows;
    int64_t count = size_of(l->x) / points * windows;

    for (int64_t i = 0; i < count; i++)
        y[i] = pool_one(l->settings, a, x + i / windows * points, i % windows, largest);
    return count;
}

static int64_t max_reference(const layer *l, double *const *inputs, double *y)
{
    return pool_all(l, inputs[0], y, true);
}

static gpa_array *max_forward(const layer *l, gpa_array *const *inputs)
{
    gpa_auto gpa_array *choices = NULL;
    return gpa_max_pool(inputs[0], l->settings, &choices);
}

static void max_backward(const layer *l, gpa_array *grad, gpa_array *const *inputs, gpa_array **out)
{
    gpa_auto gpa_array *choices = NULL;

    gpa_release(gpa_max_pool(inputs[0], l->settings, &choices));
    *out = gpa_max_pool_backward(grad, choices, l->x.ndim, l->x.shape, l->settings);
}

static int64_t avg_reference(const layer *l, double *const *inputs, double *y)
{
    return pool_all(l, inputs[0], y, false);
}

static gpa_array *avg_forward(const layer *l, gpa_array *const *inputs)
{
    return gpa_avg_pool(inputs[0], l->settings);
}

static void avg_backward(const layer *l, gpa_array *grad, gpa_array *const *inputs, gpa_array **out)
{
    (void)inputs;
    *out = gpa_avg_pool_backward(grad, l->x.ndim, l->x.shape, l->settings);
}

static const method largest = {"max_pool", max_forward, max_backward, max_reference};
static const method average = {"avg_pool", avg_forward, avg_backward, avg_reference};

#define WINDOW(...) (&(gpa_pool_window){__VA_ARGS__})
#define CEIL GPA_POOL_CEIL
#define EXCLUDE GPA_POOL_EXCLUDE_PADDING

static void check_windows(gpa_context *context, const method *m)
{
    const layer layers[] = {
        {m, WINDOW(2, CEIL, .size = {3, 3}, {2, 2}, {1, 1}), .x = {4, {2, 11, 7, 8}}},
        {m, WINDOW(2, .size = {2, 2}), .x = {4, {3, 16, 6, 12}}},
        {m, WINDOW(1, EXCLUDE, .size = {5}, {1}, {2}), .x = {3, {2, 4, 300}}},
        {m, WINDOW(3, CEIL | EXCLUDE, .size = {2, 3, 2}, {1, 2, 3}, {1, 0, 1}),
         .x = {5, {2, 2, 3, 6, 7}}},
        {m, WINDOW(2, CEIL, .size = {3, 2}, {2, 1}, {2, 1}, {2, 3}), .x = {4, {1, 8, 9, 10}}},
        {m, WINDOW(2, .size = {6, 7}, {5, 1}, {3, 0}, .divisor = 5), .x = {4, {1, 9, 11, 9}}},
        {m, WINDOW(1, CEIL, .size = {4}, {3}), .x = {1, {3}}},
        {m, WINDOW(2, .size = {1, 1}, {2, 3}), .x = {4, {2, 3, 1, 8}}},
        {m, WINDOW(2, .size = {2, 2}, {INT32_MAX, 1}), .x = {4, {2, 4, 3, 5}}},
        {m, WINDOW(2, .size = {2, 2}), .x = {4, {0, 3, 4, 4}}},
    };

    check_layers(context, COUNT(layers), layers, 2);
}

static void max_pooling_agrees_with_loops(gpa_context *context)
{
    check_windows(context, &largest);
}

static void average_pooling_agrees_with_loops(gpa_context *context)
{
    check_windows(context, &average);
}

static void a_window_of_more_than_256_has_wide_choices(gpa_context *context)
{
    layer l = {&largest, WINDOW(2, .size = {17, 17}, {2, 2}), .x = {4, {2, 4, 19, 21}}};
    gpa_auto gpa_array *wide = NULL, *narrow = NULL;
    gpa_array *x = samples(context, GPA_FLOAT32, C_ORDER, l.x);

    if (left_to_full_check(context))
        return;
    check_layer(context, &l, GPA_FLOAT32, CHANNELS_LAST);
    keep(gpa_max_pool(x, l.settings, &wide));
    keep(gpa_max_pool(x, WINDOW(2, .size = {16, 16}), &narrow));
    CHECK(gpa_dtype_of(wide) == GPA_INT32 && gpa_dtype_of(narrow) == GPA_UINT8);
}

static void the_first_of_equals_wins_and_the_last_nan(gpa_context *context)
{
    const gpa_pool_window *w = WINDOW(1, .size = {3}, .padding = {1});
    gpa_array *x = VECTOR(context, GPA_FLOAT32, -INFINITY, -INFINITY, 2, 7, 7, NAN, 9, NAN);
    gpa_auto gpa_array *choices = NULL;

    CHECK_VALUES(keep(gpa_max_pool(x, w, &choices)), -INFINITY, 7, NAN);
    CHECK_VALUES(choices, 1, 1, 2);
    gpa_array *grad = VECTOR(context, GPA_FLOAT32, 1, INFINITY, 3);
    CHECK_VALUES(keep(gpa_max_pool_backward(grad, choices, GPA_SHAPE(8), w)), 1, 0, 0, INFINITY, 0,
                 0, 0, 3);
    CHECK_VALUES(
        keep(gpa_max_pool_backward(grad, VECTOR(context, GPA_UINT8, 0, 3, 255), GPA_SHAPE(8), w)),
        0, 0, 0, 0, 0, 0, 0, 0);
}

static void a_view_at_an_odd_offset_is_read_in_place(gpa_context *context)
{
    gpa_array *flat = samples(context, GPA_FLOAT32, C_ORDER, (extent){1, {9}});
    gpa_array *x = EXPR("flat[1:].reshape(1, 2, 4).mT", flat);
    int64_t before = launches(context);
    gpa_array *y = keep(gpa_max_pool(x, WINDOW(1, .size = {2}), NULL));

    CHECK_INT(launches(context) - before, !is_cpu(context));
    CHECK_VALUES(y, sample_value(5), sample_value(6), sample_value(3), sample_value(4));
}

static void shapes_are_known_beforehand(gpa_context *context)
{
    int64_t shape[3];

    (void)context;
    CHECK_OK(
        gpa_pool_shape(GPA_SHAPE(4, 5, 6), WINDOW(2, CEIL, .size = {2, 3}, {2, 2}, {1, 0}), shape));
    CHECK(shape[0] == 4 && shape[1] == 3 && shape[2] == 3);
    CHECK_OK(gpa_pool_shape(GPA_SHAPE(1L << 40), WINDOW(1, .size = {4}), shape));
    CHECK_INT(shape[0], 1L << 38);
}

static void bad_windows_are_named(gpa_context *context)
{
    gpa_array *x = keep(gpa_empty(context, GPA_FLOAT32, GPA_SHAPE(2, 3, 4, 4))), *choices = NULL;
    const gpa_pool_window *halve = WINDOW(2, .size = {2, 2});

    CHECK_FAILS(gpa_max_pool(x, WINDOW(2, .size = {2, 3}, .dilation = {1, 2}), &choices),
                GPA_ERROR_SHAPE, "spans (2, 5) does not fit in shape (2, 3, 4, 4)");
    CHECK(choices == NULL);
    CHECK_FAILS(gpa_avg_pool(EXPR("x[0, 0, 0]", x), halve), GPA_ERROR_SHAPE, "in shape (4,)");
    CHECK_FAILS(gpa_avg_pool(EXPR("x[:, :, :0]", x), WINDOW(2, .size = {2, 2}, .padding = {1, 1})),
                GPA_ERROR_SHAPE, "in shape (2, 3, 0, 4)");
    CHECK_FAILS(gpa_avg_pool(x, WINDOW(1, .size = {3}, .padding = {2})), GPA_ERROR_VALUE,
                "padding (2,) is more than half");
    CHECK_FAILS(gpa_avg_pool(x, WINDOW(2, .size = {2})), GPA_ERROR_VALUE, "size must be from 1");
    CHECK_FAILS(gpa_avg_pool(x, WINDOW(1, .size = {2}, {-1})), GPA_ERROR_VALUE, "not (-1,)");
    CHECK_FAILS(gpa_avg_pool(x, WINDOW(2, .size = {1 << 20, 1 << 20})), GPA_ERROR_VALUE,
                "more than");
    CHECK_FAILS(gpa_avg_pool(x, WINDOW(.ndim = 4)), GPA_ERROR_VALUE, "1 to 3 axes, not 4");
    CHECK_FAILS(gpa_avg_pool(x, WINDOW(1, 64, .size = {2})), GPA_ERROR_VALUE, "flag");
    CHECK_FAILS(gpa_avg_pool(x, NULL), GPA_ERROR_VALUE, "no window");
    CHECK_FAILS(gpa_max_pool(EXPR("x > 0", x), halve, NULL), GPA_ERROR_DTYPE, "not bool");
    CHECK_FAILS(gpa_avg_pool_backward(x, GPA_SHAPE(2, 3, 8, 6), halve), GPA_ERROR_SHAPE,
                "(2, 3, 8, 6) pools to (2, 3, 4, 3), but the gradient has shape (2, 3, 4, 4)");
    CHECK_FAILS(gpa_max_pool_backward(x, x, GPA_SHAPE(2, 3, 8, 8), halve), GPA_ERROR_DTYPE,
                "choices must be uint8");
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(max_pooling_agrees_with_loops),
        TEST(average_pooling_agrees_with_loops),
        TEST(a_window_of_more_than_256_has_wide_choices),
        TEST(the_first_of_equals_wins_and_the_last_nan),
        TEST(a_view_at_an_odd_offset_is_read_in_place),
        TEST(shapes_are_known_beforehand),
        TEST(bad_windows_are_named),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
