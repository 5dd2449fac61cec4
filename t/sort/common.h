/* Inputs and comparisons for the tests of ordering. All that these return lasts until the running
 * test ends. */
#ifndef T_SORT_COMMON_H
#define T_SORT_COMMON_H

#include "../harness.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* A 3-d shape, whose middle axis is the one under test. */
typedef struct block {
    int64_t outer, length, inner;
} block;

static inline int64_t size_of(block b)
{
    return b.outer * b.length * b.inner;
}

/* The position of element `i` of run number `run` along the middle axis. */
static inline int64_t position_in(block b, int64_t run, int64_t i)
{
    return (run / b.inner * b.length + i) * b.inner + run % b.inner;
}

/* Zeroed room for `count` doubles. */
double *doubles(int64_t count);

/* The next of a fixed series of well-mixed numbers. */
uint64_t next_random(void);

/* Whole numbers from `low` to `high`. */
double *random_wholes(int64_t count, int low, int high);

/* The values cast to `dtype`, without a kernel on the device. */
gpa_array *array_of(gpa_context *context, gpa_dtype dtype, int ndim, const int64_t *shape,
                    const double *values);
gpa_array *block_of(gpa_context *context, gpa_dtype dtype, block b, const double *values);

/* A vector of complex numbers, given as pairs. */
#define COMPLEX_VECTOR(context, dtype, ...)                                                        \
    complex_vector_of(context, dtype, GPA_LIST(double, __VA_ARGS__))
gpa_array *complex_vector_of(gpa_context *context, gpa_dtype dtype, int count, const double *parts);

/* The pairs of a complex vector, as a float64 vector on the CPU. */
gpa_array *parts_of(gpa_array *z);

/* Whether to run all cases. `make check` samples them on an OpenCL CPU, which compiles slowly. */
bool takes_all(gpa_context *context);

/* Whether the device has the dtype, and takes all or has its bit in `sample`. */
bool takes_dtype(gpa_context *context, int dtype, unsigned sample);

/* Skips the test unless the device has float64. */
bool require_float64(gpa_context *context);

/* The elements of `x` are the `count` values, within `tolerance`. A failure names the block. */
#define CHECK_BLOCK(x, b, tolerance, expected)                                                     \
    check_block(__FILE__, __LINE__, #x, (x), (b), (tolerance), (expected))
bool check_block(const char *file, int line, const char *what, gpa_array *x, block b,
                 double tolerance, const double *expected);

/* An optional argument; and one from a call that fails, on "axis 9". */
#define ADDRESS(array) ((gpa_array *[]){array})
#define FAILED(x) ADDRESS(gpa_sort(x, 9, 0))

#endif
