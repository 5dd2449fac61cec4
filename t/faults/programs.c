#include "config.h"

#include "programs.h"

#include <stdlib.h>
#include <string.h>

static void *temporaries[256];
static size_t ntemporaries;

static void *T(void *handle)
{
    if (ntemporaries == sizeof temporaries / sizeof *temporaries)
        abort();
    return temporaries[ntemporaries++] = handle;
}

void release_temporaries(void)
{
    while (ntemporaries > 0)
        gpa_release(temporaries[--ntemporaries]);
}

#define EXPR(...) T(GPA_EXPR(__VA_ARGS__))
#define JOINED(...) T(gpa_concat(GPA_ARRAYS(__VA_ARGS__), GPA_FLAT))

static gpa_array *fusing(gpa_context *context, gpa_array *x)
{
    gpa_array *y = EXPR("e = exp(x - max(x, axis=1, keepdims=True)); e / sum(e, axis=0)", x);

    (void)context;
    return EXPR("y.T * argmax(x, axis=1) + mean(y)", x, y);
}

/* The pending `before` must keep the old elements. */
static gpa_array *writing(gpa_context *context, gpa_array *x)
{
    gpa_array *y = T(gpa_zeros(context, GPA_FLOAT32, GPA_SHAPE(SIDE, SIDE)));
    gpa_array *before = EXPR("y + 1", y);

    return GPA_EXEC("y += x; y[1:] = y[:-1]; y += y.T", x, y) ? NULL : JOINED(before, y);
}

static gpa_array *arranging(gpa_context *context, gpa_array *x)
{
    return JOINED(T(gpa_pad(x, GPA_INTS(1), GPA_PAD_EDGE)), T(gpa_tile(x, GPA_INTS(2))),
                  T(gpa_roll(x, GPA_INTS(1), GPA_AXES(0))),
                  T(gpa_eye(context, GPA_FLOAT32, SIDE, SIDE, 0)));
}

static gpa_array *indexing(gpa_context *context, gpa_array *x)
{
    gpa_array *i = T(gpa_from_host(context, GPA_INT64, GPA_SHAPE(3), (int64_t[]){2, 0, 2}));
    gpa_array *y = EXPR("copy(x)", x);

    if (gpa_add_at(y, GPA_INDEX(GPA_PICK(i)), EXPR("x[i]", x, i)) || GPA_EXEC("y[i[:2]] = 7", y, i))
        return NULL;
    return EXPR("y[y > 2]", y);
}

static gpa_array *sorting(gpa_context *context, gpa_array *x)
{
    gpa_array *values = NULL, *counts = NULL;

    (void)context;
    gpa_unique_counts(x, 0, &values, &counts);
    return JOINED(T(values), T(counts), EXPR("cumsum(argsort(x), axis=1)", x),
                  T(gpa_median(x, GPA_AXES(1), 0)), T(gpa_histogram(x, values, NULL, 0)));
}

static gpa_array *multiplying(gpa_context *context, gpa_array *x)
{
    gpa_array *whole = EXPR("astype(x, int32)", x);

    (void)context;
    return JOINED(EXPR("x @ x.T", x), T(gpa_einsum("ij,jk,kl", GPA_ARRAYS(whole, whole, whole))));
}

static gpa_array *factoring(gpa_context *context, gpa_array *x)
{
    gpa_array *q = NULL, *r = NULL;

    (void)context;
    gpa_qr(x, 0, &q, &r);
    return JOINED(T(q), T(r), T(gpa_solve(x, x)), T(gpa_svdvals(x)), T(gpa_eigvalsh(x, 0)));
}

static gpa_array *transforming(gpa_context *context, gpa_array *x)
{
    (void)context;
    return EXPR("abs(fft(x))", x);
}

static gpa_array *drawing(gpa_context *context, gpa_array *x)
{
    gpa_rng *rng = T(gpa_rng_new(context, 1, 2));
    gpa_array *uniform = T(gpa_random_uniform(rng, GPA_FLOAT32, GPA_SHAPE(SIDE), 0, 1));

    return JOINED(uniform, T(gpa_random_permutation(rng, x, 0)));
}

static gpa_array *training(gpa_context *context, gpa_array *x)
{
    const gpa_pool_window window = {.ndim = 2, .size = {2, 2}};
    gpa_array *image = EXPR("x[None, None]", x), *choices = NULL;
    gpa_array *y = T(gpa_conv(image, EXPR("image[..., :3, :3]", image), NULL, NULL));
    gpa_array *pooled = T(gpa_max_pool(y, &window, &choices));
    gpa_array *labels = T(gpa_arange_int(context, GPA_INT64, 0, SIDE, 1));

    return JOINED(T(gpa_max_pool_backward(pooled, T(choices), GPA_SHAPE(1, 1, 2, 2), &window)),
                  T(gpa_conv_backward_weight(y, image, GPA_SHAPE(1, 1, 3, 3), NULL)),
                  T(gpa_cross_entropy(x, labels, NULL, GPA_NONE, 0, GPA_LOSS_MEAN)));
}

static gpa_array *running_kernels(gpa_context *context, gpa_array *x)
{
    const gpa_parameter parameters[] = {GPA_IN("x", GPA_FLOAT32), GPA_OUT("y", GPA_FLOAT32)};
    const gpa_reduction sum = {"f32", "value = 0", "value = x", "value += other", "y = value"};
    gpa_array *y = NULL, *total = NULL;

    gpa_kernel_map(T(gpa_elementwise_kernel(context, "twice", 2, parameters, "y = 2 * x", NULL, 0)),
                   GPA_ARRAYS(x), &y);
    gpa_kernel_reduce(T(gpa_reduction_kernel(context, "total", 2, parameters, &sum, NULL, 0)),
                      GPA_ARRAYS(T(y)), GPA_AXES(0), 0, &total);
    return T(total);
}

static gpa_array *exchanging(gpa_context *context, gpa_array *x)
{
    gpa_array *pinned = T(gpa_empty_pinned(context, GPA_FLOAT32, GPA_SHAPE(SIDE, SIDE)));
    gpa_array *back = T(gpa_empty(context, GPA_FLOAT32, GPA_SHAPE(SIDE, SIDE)));

    if (gpa_copy_async(pinned, EXPR("x.T + 1", x)) || gpa_copy_async(back, pinned) ||
        gpa_event_synchronize(T(gpa_event_record(context, 0))))
        return NULL;
    gpa_array *reduced = T(gpa_comm_all_reduce(T(gpa_comm_world(context, 0)), back, GPA_COMM_SUM));
    return JOINED(reduced, T(gpa_to_device(T(gpa_to_device(x, gpa_context_of(pinned))), context)));
}

static gpa_array *saving(gpa_context *context, gpa_array *x)
{
    const char *const names[] = {"a", "b"};

    if (gpa_save("x.npy", EXPR("x.T[::2]", x)) || gpa_savez("x.npz", GPA_ARRAYS(x, x), names))
        return NULL;
    return JOINED(T(gpa_load(context, "x.npy")),
                  T(gpa_npz_load(context, T(gpa_npz_open("x.npz")), "b")));
}

static gpa_array *compressing(gpa_context *context, gpa_array *x)
{
    if (gpa_savez_compressed("x.npz", GPA_ARRAYS(x), (const char *[]){"a"}))
        return NULL;
    return T(gpa_npz_load(context, T(gpa_npz_open("x.npz")), "a"));
}

static gpa_array *printing(gpa_context *context, gpa_array *x)
{
    char *text = gpa_to_string(EXPR("x / 3", x));
    gpa_array *bytes =
        text ? gpa_from_host(context, GPA_UINT8, GPA_SHAPE((int64_t)strlen(text)), text) : NULL;

    free(text);
    return T(bytes);
}

static gpa_array *profiling(gpa_context *context, gpa_array *x)
{
    gpa_profile *profile = T(gpa_profile_start(GPA_PROFILE_TRACE_LIMIT, 0));
    gpa_array *y = EXPR("x * x", x);

    if (!y || gpa_synchronize(context) || gpa_profile_stop(profile) ||
        gpa_profile_save(profile, "trace.json"))
        return NULL;
    return y;
}

/* clang-format off */
#define PROGRAM(name) {#name, name}
/* clang-format on */

const program programs[] = {
    PROGRAM(fusing),  PROGRAM(writing),     PROGRAM(arranging),       PROGRAM(indexing),
    PROGRAM(sorting), PROGRAM(multiplying), PROGRAM(factoring),       PROGRAM(transforming),
    PROGRAM(drawing), PROGRAM(training),    PROGRAM(running_kernels), PROGRAM(exchanging),
    PROGRAM(saving),  PROGRAM(compressing), PROGRAM(printing),        PROGRAM(profiling),
};
const int nprograms = sizeof programs / sizeof *programs;
