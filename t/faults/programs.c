#include "config.h"

#include "programs.h"

#include <stdlib.h>
#include <string.h>

static void *temporaries[256];
static size_t ntemporaries;

void *T(void *handle)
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

static gpa_array *fusing(gpa_context *context, gpa_array *x)
{
    gpa_array *y = TEMPORARY("e = exp(x - max(x, axis=1, keepdims=True)); e / sum(e, axis=0)", x);

    (void)context;
    return TEMPORARY("y.T * argmax(x, axis=1) + mean(y)", x, y);
}

/* It is large enough for the CPU's threads, and for a reduction in two launches. */
static gpa_array *spreading(gpa_context *context, gpa_array *x)
{
    gpa_array *i = T(gpa_arange_int(context, GPA_INT32, 0, 1 << 15, 1));

    return TEMPORARY("max(i[:, None] * x[0], axis=0)", i, x);
}

/* The pending `before` must keep the old elements. */
static gpa_array *writing(gpa_context *context, gpa_array *x)
{
    gpa_array *y = T(gpa_zeros(context, GPA_FLOAT32, GPA_SHAPE(SIDE, SIDE)));
    gpa_array *before = TEMPORARY("y + 1", y);

    return GPA_EXEC("y += x; y[1:] = y[:-1]; y += y.T", x, y) ? NULL : JOINED(before, y);
}

static gpa_array *arranging(gpa_context *context, gpa_array *x)
{
    gpa_array *halves[2] = {NULL, NULL};

    gpa_split(x, 2, 1, halves);
    return JOINED(T(halves[1]), T(halves[0]), T(gpa_pad(x, GPA_INTS(1), GPA_PAD_EDGE)),
                  T(gpa_tile(x, GPA_INTS(2))), T(gpa_roll(x, GPA_INTS(1), GPA_AXES(0))),
                  T(gpa_eye(context, GPA_FLOAT32, SIDE, SIDE, 0)));
}

static gpa_array *indexing(gpa_context *context, gpa_array *x)
{
    gpa_array *i = T(gpa_from_host(context, GPA_INT64, GPA_SHAPE(3), (int64_t[]){2, 0, 2}));
    gpa_array *y = TEMPORARY("copy(x)", x);

    if (gpa_add_at(y, GPA_INDEX(GPA_PICK(i)), TEMPORARY("x[i]", x, i)) ||
        GPA_EXEC("y[i[:2]] = 7", y, i))
        return NULL;
    return TEMPORARY("y[y > 2]", y);
}

static gpa_array *sorting(gpa_context *context, gpa_array *x)
{
    gpa_array *values = NULL, *counts = NULL;

    (void)context;
    gpa_unique_counts(x, 0, &values, &counts);
    return JOINED(T(values), T(counts), TEMPORARY("cumsum(argsort(x), axis=1)", x),
                  T(gpa_median(x, GPA_AXES(1), 0)), T(gpa_histogram(x, values, NULL, 0)));
}

static gpa_array *multiplying(gpa_context *context, gpa_array *x)
{
    gpa_array *whole = TEMPORARY("astype(x, int32)", x);

    (void)context;
    return JOINED(TEMPORARY("x @ x.T", x),
                  T(gpa_einsum("ij,jk,kl", GPA_ARRAYS(whole, whole, whole))));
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
    return TEMPORARY("abs(fft(x))", x);
}

static gpa_array *drawing(gpa_context *context, gpa_array *x)
{
    gpa_rng *rng = T(gpa_rng_new(context, 1, 2));
    gpa_array *uniform = T(gpa_random_uniform(rng, GPA_FLOAT32, GPA_SHAPE(SIDE), 0, 1));
    gpa_array *many = T(gpa_arange_int(context, GPA_INT32, 0, 100000, 1));

    return JOINED(uniform, T(gpa_random_permutation(rng, x, 0)),
                  T(gpa_random_choice(rng, many, GPA_SHAPE(2), false, NULL, 0)));
}

static gpa_array *training(gpa_context *context, gpa_array *x)
{
    const gpa_pool_window window = {.ndim = 2, .size = {2, 2}};
    gpa_array *image = TEMPORARY("x[None, None]", x), *choices = NULL;
    gpa_array *y = T(gpa_conv(image, TEMPORARY("image[..., :3, :3]", image), NULL, NULL));
    gpa_array *pooled = T(gpa_max_pool(y, &window, &choices));
    gpa_array *labels = T(gpa_arange_int(context, GPA_INT64, 0, SIDE, 1));

    return JOINED(T(gpa_max_pool_backward(pooled, T(choices), GPA_SHAPE(1, 1, 2, 2), &window)),
                  T(gpa_conv_backward_weight(y, image, GPA_SHAPE(1, 1, 3, 3), NULL)),
                  T(gpa_cross_entropy(x, labels, NULL, GPA_NONE, 0, GPA_LOSS_MEAN)));
}

static gpa_array *normalizing(gpa_context *context, gpa_array *x)
{
    gpa_array *running_mean = T(gpa_zeros(context, GPA_FLOAT32, GPA_SHAPE(SIDE)));
    gpa_array *running_variance = T(gpa_ones(context, GPA_FLOAT32, GPA_SHAPE(SIDE)));
    gpa_array *mean = NULL, *inverse_std = NULL, *dx = NULL, *dweight = NULL;
    gpa_array *y = T(gpa_batch_norm_train(x, &running_mean, &running_variance, NULL, NULL, 0.1,
                                          1e-5, &mean, &inverse_std));

    /* A failure can change the order of a sum, so each has one term that is not zero. */
    gpa_array *dy = T(gpa_multiply(y, T(gpa_eye(context, GPA_FLOAT32, SIDE, SIDE, 0))));
    gpa_batch_norm_train_backward(dy, x, T(mean), T(inverse_std), NULL, &dx, &dweight, NULL);
    return JOINED(T(dx), T(dweight), running_mean, running_variance);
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

static gpa_array *saving(gpa_context *context, gpa_array *x)
{
    const char *const names[] = {"a", "b"};

    if (gpa_save("x.npy", TEMPORARY("x.T[::2]", x)) || gpa_savez("x.npz", GPA_ARRAYS(x, x), names))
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
    char *text = gpa_to_string(TEMPORARY("x / 3", x));
    gpa_array *bytes =
        text ? gpa_from_host(context, GPA_UINT8, GPA_SHAPE((int64_t)strlen(text)), text) : NULL;

    free(text);
    return T(bytes);
}

static gpa_array *profiling(gpa_context *context, gpa_array *x)
{
    gpa_profile *profile = T(gpa_profile_start(GPA_PROFILE_TRACE_LIMIT, 0));
    gpa_array *y = TEMPORARY("x * x", x);

    if (!y || gpa_synchronize(context) || gpa_profile_stop(profile) ||
        gpa_profile_save(profile, "trace.json"))
        return NULL;
    return y;
}

static void ignore_message(void *user, gpa_log_level level, const char *message)
{
    (void)user, (void)level, (void)message;
}

static gpa_array *logging(gpa_context *context, gpa_array *x)
{
    gpa_array *y = TEMPORARY("y = x * x; y + y.T", x);

    gpa_log_set_function(ignore_message, NULL);
    gpa_log_level level = gpa_log_set_level(GPA_LOG_DEBUG);
    gpa_status status = y ? gpa_synchronize(context) : gpa_error_status();
    gpa_log_set_level(level);
    gpa_log_set_function(NULL, NULL);
    return status == GPA_OK ? y : NULL;
}

/* clang-format off */
#define PROGRAM(name) {#name, name, NULL, false}
#define PROGRAM_NOT_ON(backend, name) {#name, name, backend, false}

const program programs[] = {
    PROGRAM(fusing),
    PROGRAM(indexing),
    PROGRAM_NOT_ON("cpu", running_kernels),
    PROGRAM(copying),
    PROGRAM(lending),
    PROGRAM(spreading),
    PROGRAM(writing),
    PROGRAM(arranging),
    PROGRAM(sorting),
    PROGRAM(multiplying),
    PROGRAM(factoring),
    PROGRAM(transforming),
    PROGRAM(drawing),
    PROGRAM(training),
    PROGRAM(normalizing),
    PROGRAM(saving),
    PROGRAM(compressing),
    PROGRAM(printing),
    PROGRAM(profiling),
    PROGRAM(logging),
    /* NCCL has no two ranks on a GPU in one process. */
    {"communicating", communicating, .not_on = "cuda", .has_peers = true},
    PROGRAM(old_arrays),
    PROGRAM_NOT_ON("cpu", old_kernels),
};
/* clang-format on */
const int nprograms = sizeof programs / sizeof *programs;
