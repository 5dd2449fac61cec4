/* Fourier transforms by their definition, in double precision on the host. */
#ifndef T_FFT_REFERENCE_H
#define T_FFT_REFERENCE_H

#include "../engine/common.h"

#include <complex.h>

enum {
    MAX_AXES = 5
};

typedef enum transform_kind {
    FFT,
    IFFT,
    RFFT,
    IRFFT
} transform_kind;

/* The arguments of gpa_fftn() and its like. A length of 0 is left out. */
typedef struct transform {
    transform_kind kind;
    int count;
    int axes[MAX_AXES];
    int64_t lengths[MAX_AXES];
    gpa_fft_norm norm;
} transform;

/* Whether the context has its FFT module. If not, it skips the test. */
bool has_fft(gpa_context *context);

/* Whether to try every case, or a sample because each plan compiles kernels. */
bool try_all(const gpa_context *context);

/* A kept array of values from -1 to 1, with memory of its own. */
#define NOISE(context, dtype, ...) noise(context, dtype, GPA_SHAPE(__VA_ARGS__))
gpa_array *noise(gpa_context *context, gpa_dtype dtype, int ndim, const int64_t *shape);

/* The elements in C order, from malloc; NULL if reading fails. */
double complex *read_complex(gpa_array *x);

/* The error allowed in a result of the dtype of `y`, beside its root mean square. */
double tolerance_of(const gpa_array *y);

/* Checks that two arrays agree within that. */
#define CHECK_SAME(actual, expected) check_same(#actual, actual, expected)
void check_same(const char *what, gpa_array *actual, gpa_array *expected);

/* The library's transform, kept. */
gpa_array *apply(transform t, gpa_array *x);

/* Checks its shape, its dtype and its values, and that `x` is unchanged. */
void check_transform(transform t, gpa_array *x);

#endif
