#include "config.h"

#include "reference.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A transform's error is a few roundings for each of its stages, and the worst element of a million
 * is several times the mean. */
#define ROUNDINGS 64

typedef struct signal {
    int ndim;
    int64_t shape[GPA_MAX_DIMS];
    double complex *values;
} signal;

static void *allocate(int64_t count, size_t size)
{
    void *memory = calloc((size_t)count + 1, size);
    if (!memory)
        abort();
    return memory;
}

bool has_fft(gpa_context *context)
{
    const gpa_module_info *module;

    for (int i = 0; (module = gpa_module_at(i)); i++) {
        if (strstr(module->name, "-fft") && !module->path &&
            strcmp(module->backend, gpa_context_device(context)->backend) == 0) {
            skip("the FFT module is not built");
            return false;
        }
    }
    return true;
}

bool try_all(const gpa_context *context)
{
    return testing_in_full() || !is_opencl(context);
}

gpa_array *noise(gpa_context *context, gpa_dtype dtype, int ndim, const int64_t *shape)
{
    gpa_auto gpa_context *cpu = gpa_context_open("cpu");
    gpa_auto gpa_rng *rng = gpa_rng_new(cpu, 1, 0);
    gpa_auto gpa_array *a = gpa_random_uniform(rng, GPA_FLOAT64, ndim, shape, -1, 1);
    gpa_auto gpa_array *b = gpa_random_uniform(rng, GPA_FLOAT64, ndim, shape, -1, 1);
    gpa_auto gpa_array *i = gpa_complex(0, 1), *z = GPA_EXPR("a + b * i", a, b, i);
    gpa_auto gpa_array *cast = gpa_astype(z, dtype);

    gpa_evaluate(GPA_ARRAYS(cast));
    return keep(gpa_to_device(cast, context));
}

double complex *read_complex(gpa_array *x)
{
    gpa_auto gpa_context *cpu = gpa_context_open("cpu");
    gpa_auto gpa_array *here = gpa_to_device(x, cpu), *wide = gpa_astype(here, GPA_COMPLEX128);
    double complex *values = wide ? allocate(gpa_size(wide), sizeof *values) : NULL;

    if (values && gpa_to_host(wide, values, (size_t)gpa_size(wide) * sizeof *values) == GPA_OK)
        return values;
    free(values);
    return NULL;
}

double tolerance_of(const gpa_array *y)
{
    gpa_float_info info = {0};

    gpa_finfo(gpa_dtype_of(y), &info);
    return ROUNDINGS * info.eps;
}

static void compare(const char *what, gpa_array *y, const signal *expected)
{
    double complex *actual = read_complex(y);
    double power = 0;
    int64_t i = 0, size = gpa_size(y);

    if (!actual) {
        CHECK_THAT(false, "%s failed: %s", what, gpa_error_message());
    } else if (check_shape(__FILE__, __LINE__, what, y, expected->ndim, expected->shape)) {
        for (int64_t j = 0; j < size; j++)
            power += creal(expected->values[j] * conj(expected->values[j])) / (double)size;
        double allowed = tolerance_of(y) * sqrt(power);
        while (i < size && cabs(actual[i] - expected->values[i]) <= allowed)
            i++;
        CHECK_THAT(i == size, "element %lld of %s is %.17g%+.17gi, not %.17g%+.17gi", (long long)i,
                   what, creal(actual[i]), cimag(actual[i]), creal(expected->values[i]),
                   cimag(expected->values[i]));
    }
    free(actual);
}

static signal read_signal(gpa_array *x)
{
    signal s = {.ndim = gpa_ndim(x), .values = read_complex(x)};

    CHECK_THAT(s.values, "an array cannot be read: %s", gpa_error_message());
    for (int axis = 0; axis < s.ndim; axis++)
        s.shape[axis] = gpa_dim(x, axis);
    return s;
}

void check_same(const char *what, gpa_array *actual, gpa_array *expected)
{
    signal s = read_signal(expected);

    if (s.values)
        compare(what, actual, &s);
    free(s.values);
}

/* Point `j` of `n`, along a line of `stored` values. */
static double complex point(transform_kind kind, const double complex *line, int64_t stride,
                            int64_t stored, int64_t n, int64_t j)
{
    if (kind == IRFFT && j > n / 2)
        return n - j < stored ? conj(line[(n - j) * stride]) : 0;
    return j < stored ? line[j * stride] : 0;
}

static void transform_axis(signal *s, transform_kind kind, int axis, int64_t n, gpa_fft_norm norm)
{
    bool inverse = kind == IFFT || kind == IRFFT;
    double divisor = norm == GPA_FFT_ORTHO                   ? sqrt((double)n)
                     : (norm == GPA_FFT_BACKWARD) == inverse ? (double)n
                                                             : 1;
    int64_t outer = 1, inner = 1, stored = s->shape[axis], count = kind == RFFT ? n / 2 + 1 : n;

    for (int i = 0; i < s->ndim; i++)
        *(i < axis ? &outer : &inner) *= i == axis ? 1 : s->shape[i];
    double complex *result = allocate(outer * count * inner, sizeof *result);
    double complex *roots = allocate(n, sizeof *roots);
    for (int64_t j = 0; j < n; j++)
        roots[j] = cexp((inverse ? 2 : -2) * M_PI * I * ((double)j / (double)n));

    for (int64_t i = 0; i < outer * count * inner; i++) {
        const double complex *line = s->values + i / inner / count * stored * inner + i % inner;
        int64_t k = i / inner % count;
        long double complex sum = 0;
        for (int64_t j = 0; j < n; j++)
            sum += point(kind, line, inner, stored, n, j) * roots[j * k % n];
        result[i] = (double complex)(kind == IRFFT ? creall(sum) : sum) / divisor;
    }
    free(roots);
    free(s->values);
    s->values = result;
    s->shape[axis] = count;
}

/* As NumPy defines them: a real transform's last axis goes first, or last if it is inverse. */
static void transform_signal(signal *s, transform t)
{
    for (int step = 0; step < t.count; step++) {
        int i = t.kind == IRFFT ? step : t.count - 1 - step, axis = t.axes[i];
        transform_kind kind = i == t.count - 1 ? t.kind : t.kind % 2;
        int64_t whole = kind == IRFFT ? 2 * s->shape[axis] - 2 : s->shape[axis];
        transform_axis(s, kind, axis, t.lengths[i] ? t.lengths[i] : whole, t.norm);
    }
}

gpa_array *apply(transform t, gpa_array *x)
{
    static __typeof__(gpa_fftn) *const functions[] = {gpa_fftn, gpa_ifftn, gpa_rfftn, gpa_irfftn};

    for (int i = 0; i < t.count; i++)
        t.lengths[i] = t.lengths[i] ? t.lengths[i] : GPA_NONE;
    return keep(functions[t.kind](x, t.count, t.lengths, t.count, t.axes, t.norm));
}

static void describe(char *text, size_t size, transform t, const gpa_array *x)
{
    static const char *const names[] = {"fftn", "ifftn", "rfftn", "irfftn"};
    FILE *stream = fmemopen(text, size, "w");

    if (!stream)
        abort();
    fprintf(stream, "%s of %s, with shape/strides", names[t.kind], gpa_dtype_name(gpa_dtype_of(x)));
    for (int axis = 0; axis < gpa_ndim(x); axis++)
        fprintf(stream, " %lld/%lld", (long long)gpa_dim(x, axis), (long long)gpa_strides(x)[axis]);
    fprintf(stream, ", norm %d and axes/lengths", (int)t.norm);
    for (int i = 0; i < t.count; i++)
        fprintf(stream, " %d/%lld", t.axes[i], (long long)t.lengths[i]);
    fclose(stream);
}

void check_transform(transform t, gpa_array *x)
{
    signal s = read_signal(x);
    char what[512];

    if (!s.values)
        return;
    describe(what, sizeof what, t, x);
    gpa_array *y = apply(t, x);
    double complex *after = read_complex(x);
    CHECK_THAT(after && memcmp(after, s.values, (size_t)gpa_size(x) * sizeof *after) == 0,
               "%s changed its input", what);
    transform_signal(&s, t);
    compare(what, y, &s);

    gpa_dtype from = gpa_dtype_of(x);
    bool single = (from >= GPA_FLOAT16 && from <= GPA_FLOAT32) || from == GPA_COMPLEX64;
    gpa_dtype dtype = t.kind == IRFFT ? GPA_FLOAT64 - single : GPA_COMPLEX128 - single;
    CHECK_THAT(!y || (gpa_dtype_of(y) == dtype && !gpa_shares_storage(x, y)),
               "%s is not a new array of %s", what, gpa_dtype_name(dtype));
    free(after);
    free(s.values);
}
