#include "config.h"

#include "t/linalg/support.h"

#include <float.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define MOST_OPERANDS 8

static char subject[256];

static gpa_context *cpu(void)
{
    return keep(gpa_context_open("cpu"));
}

gpa_dtype next_float(gpa_context *context, gpa_dtype dtype)
{
    while (++dtype <= GPA_COMPLEX128)
        if (has_dtype(context, dtype))
            return dtype;
    return GPA_NO_DTYPE;
}

bool is_sampled(gpa_context *context, gpa_dtype dtype)
{
    return has_dtype(context, dtype) &&
           (dtype == GPA_FLOAT32 || testing_in_full() || !is_opencl(context));
}

bool has_module(const char *name)
{
    int i = 0;

    while (strcmp(gpa_module_at(i)->name, name) != 0)
        i++;
    return gpa_module_at(i)->state == GPA_MODULE_USABLE;
}

bool has_solver(gpa_context *context)
{
    if (keep(gpa_eigvals(sample(context, GPA_FLOAT32, GPA_SHAPE(0, 0)))) ||
        has_module("host-solver"))
        return true;
    skip("no solver module serves this device");
    return false;
}

gpa_dtype real_of(gpa_dtype dtype)
{
    return dtype == GPA_COMPLEX64 ? GPA_FLOAT32 : dtype == GPA_COMPLEX128 ? GPA_FLOAT64 : dtype;
}

gpa_dtype complex_of(gpa_dtype dtype)
{
    return real_of(dtype) == GPA_FLOAT32 ? GPA_COMPLEX64 : GPA_COMPLEX128;
}

double rounding(gpa_dtype dtype, int64_t n)
{
    if (dtype == GPA_FLOAT16 || dtype == GPA_BFLOAT16)
        return dtype == GPA_FLOAT16 ? 0x1p-8 : 0x1p-5;
    if (dtype < GPA_FLOAT16)
        return 0;
    return 8 * (double)(n + 4) * (real_of(dtype) == GPA_FLOAT32 ? FLT_EPSILON : DBL_EPSILON);
}

double complex *elements(gpa_array *host)
{
    void *memory = NULL;
    size_t offset;

    gpa_export_memory(host, &memory, &offset);
    return memory;
}

gpa_array *on_host(gpa_array *x)
{
    gpa_array *here = keep(gpa_to_device(x, cpu()));
    return here ? keep(gpa_full(cpu(), GPA_COMPLEX128, gpa_ndim(x), gpa_shape(x), here)) : NULL;
}

gpa_array *on_device(gpa_array *x, gpa_context *context, gpa_dtype dtype)
{
    return keep(gpa_to_device(keep(gpa_astype(x, dtype)), context));
}

static double uniform(void)
{
    static uint64_t state = 1;

    state = state * 6364136223846793005U + 1442695040888963407U;
    return (double)(state >> 11) * 0x1p-52 - 1;
}

gpa_array *sample(gpa_context *context, gpa_dtype dtype, int ndim, const int64_t *shape)
{
    gpa_array *host = keep(gpa_empty(cpu(), GPA_COMPLEX128, ndim, shape));
    double complex *x = elements(host);

    for (int64_t i = 0; i < gpa_size(host); i++) {
        x[i] = dtype < GPA_FLOAT16 ? floor(2 + 2 * uniform()) : uniform();
        x[i] += dtype >= GPA_COMPLEX64 ? uniform() * I : 0;
    }
    return on_device(host, context, dtype);
}

gpa_array *regular(gpa_context *context, gpa_dtype dtype, int64_t batch, int64_t n)
{
    gpa_array *host = on_host(sample(cpu(), dtype, GPA_SHAPE(batch, n, n)));
    double complex *x = elements(host);

    for (int64_t row = 0; row < batch * n; row++)
        x[row * n + (row + row / n + 1) % n] += 4 * sqrt((double)n);
    return on_device(host, context, dtype);
}

gpa_array *definite(gpa_context *context, gpa_dtype dtype, int64_t batch, int64_t n)
{
    gpa_array *root = regular(cpu(), dtype, batch, n);
    return on_device(naive("bik,bjk*->bij", GPA_ARRAYS(root, root)), context, dtype);
}

gpa_array *identities(int64_t batch, int64_t n)
{
    gpa_array *host = keep(gpa_zeros(cpu(), GPA_COMPLEX128, GPA_SHAPE(batch, n, n)));
    double complex *x = elements(host);

    for (int64_t row = 0; row < batch * n; row++)
        x[row * n + row % n] = 1;
    return host;
}

gpa_array *scattered(gpa_array *x)
{
    int64_t shape[GPA_MAX_DIMS];
    gpa_index backwards[GPA_MAX_DIMS];
    int ndim = gpa_ndim(x);

    for (int axis = 0; axis < ndim; axis++) {
        shape[axis] = 2 * gpa_dim(x, axis);
        backwards[axis] = (gpa_index)GPA_STEP(GPA_NONE, GPA_NONE, -2);
    }
    gpa_array *whole = keep(gpa_ones(cpu(), gpa_dtype_of(x), ndim, shape));
    gpa_assign(keep(gpa_slice(whole, ndim, backwards)), keep(gpa_to_device(x, cpu())));
    return keep(gpa_slice(keep(gpa_to_device(whole, gpa_context_of(x))), ndim, backwards));
}

/* The loops of naive(), one for each letter. The last array is the output. */
typedef struct loops {
    int count;
    int64_t lengths[26], steps[MOST_OPERANDS + 1][26];
    bool conjugated[MOST_OPERANDS];
    double complex *at[MOST_OPERANDS + 1];
} loops;

static void run_loops(loops *l, int letter)
{
    while (letter < 26 && l->lengths[letter] == 1)
        letter++;
    if (letter == 26) {
        double complex term = 1;
        for (int i = 0; i < l->count; i++)
            term *= l->conjugated[i] ? conj(*l->at[i]) : *l->at[i];
        *l->at[l->count] += term;
        return;
    }
    for (int64_t n = 0; n < l->lengths[letter]; n++) {
        run_loops(l, letter + 1);
        for (int i = 0; i <= l->count; i++)
            l->at[i] += l->steps[i][letter];
    }
    for (int i = 0; i <= l->count; i++)
        l->at[i] -= l->steps[i][letter] * l->lengths[letter];
}

static bool add_array(loops *l, int i, gpa_array *x, const char *letters)
{
    if (!x || strcspn(letters, "*,-") != (size_t)gpa_ndim(x))
        return false;
    l->at[i] = elements(x);
    for (int axis = 0; axis < gpa_ndim(x); axis++) {
        int letter = letters[axis] - 'a';
        if (gpa_dim(x, axis) == 1)
            continue;
        if (l->lengths[letter] != 1 && l->lengths[letter] != gpa_dim(x, axis))
            return false;
        l->lengths[letter] = gpa_dim(x, axis);
        l->steps[i][letter] += gpa_strides(x)[axis];
    }
    return true;
}

gpa_array *naive(const char *subscripts, int count, gpa_array *const *operands)
{
    loops l = {.count = count};
    int64_t shape[GPA_MAX_DIMS];
    int ndim = 0;
    bool empty = false;

    for (int letter = 0; letter < 26; letter++)
        l.lengths[letter] = 1;
    for (int i = 0; i < count; i++) {
        if (!operands[i] || !add_array(&l, i, on_host(operands[i]), subscripts))
            return NULL;
        empty |= gpa_size(operands[i]) == 0;
        subscripts += gpa_ndim(operands[i]);
        l.conjugated[i] = *subscripts == '*';
        subscripts += strspn(subscripts, "*") + 1;
    }
    for (subscripts++; subscripts[ndim]; ndim++)
        shape[ndim] = l.lengths[subscripts[ndim] - 'a'];
    gpa_array *result = keep(gpa_zeros(cpu(), GPA_COMPLEX128, ndim, shape));
    if (!empty && add_array(&l, count, result, subscripts))
        run_loops(&l, 0);
    return result;
}

void describe(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(subject, sizeof subject, format, arguments);
    va_end(arguments);
}

bool check_near(const char *file, int line, const char *what, gpa_array *actual,
                gpa_array *expected, double tolerance)
{
    if (!actual || !expected || !(actual = on_host(actual)))
        return check_that(file, line, false, "%s: %s or its reference is missing: %s", subject,
                          what, gpa_error_message());
    if (!check_shape(file, line, what, actual, gpa_ndim(expected), gpa_shape(expected)))
        return check_that(file, line, false, "that was for %s", subject);

    const double complex *x = elements(actual), *y = elements(on_host(expected));
    double largest = 0, error = 0;
    int64_t worst = 0;
    for (int64_t i = 0; i < gpa_size(actual) && !isnan(error); i++) {
        largest = fmax(largest, cabs(y[i]));
        if (!(cabs(x[i] - y[i]) <= error))
            error = cabs(x[i] - y[i]), worst = i;
    }
    if (error <= tolerance * largest)
        return check_that(file, line, true, "%s", what);
    return check_that(file, line, false,
                      "%s: element %lld of %s is %.9g%+.9gj, not %.9g%+.9gj: off by %.3g, not %.3g",
                      subject, (long long)worst, what, creal(x[worst]), cimag(x[worst]),
                      creal(y[worst]), cimag(y[worst]), error, tolerance * largest);
}

bool check_result(const char *file, int line, const char *what, gpa_array *x, gpa_context *context,
                  gpa_dtype dtype)
{
    if (!x)
        return check_that(file, line, false, "%s: %s failed: %s", subject, what,
                          gpa_error_message());
    return check_that(file, line,
                      gpa_context_of(x) == context && gpa_dtype_of(x) == dtype &&
                          gpa_is_contiguous(x) && gpa_is_writable(x),
                      "%s: %s, of %s, is not a new C-order array of %s on this device", subject,
                      what, gpa_dtype_name(gpa_dtype_of(x)), gpa_dtype_name(dtype));
}
