/* Holding a layer against plain loops, and its backward function against their finite differences.
 */
#ifndef T_NN_COMMON_H
#define T_NN_COMMON_H

#include "../harness.h"

#include <math.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define KEEP(call) ((gpa_array *)keep(call))

#define MOST_INPUTS 3

typedef enum layout {
    C_ORDER,
    CHANNELS_LAST,
    SCATTERED, /* With gaps and an offset, and the last axis backwards. */
    LAYOUTS
} layout;

typedef struct extent {
    int ndim;
    int64_t shape[5];
} extent;

typedef struct layer layer;

typedef struct method {
    const char *name;
    gpa_array *(*forward)(const layer *l, gpa_array *const *inputs);
    /* Sets a new reference to each input's gradient. */
    void (*backward)(const layer *l, gpa_array *grad, gpa_array *const *inputs,
                     gpa_array **results);
    /* In C order. It returns how many results it wrote. */
    int64_t (*reference)(const layer *l, double *const *inputs, double *results);
} method;

struct layer {
    const method *method;
    const void *settings;
    extent x;
    extent parameters; /* Of a weight and a bias, unless it has no axes. */
};

int64_t size_of(extent e);

/* Value `i` of a fixed sequence in (-2, 2), none 0, that bfloat16 holds. Its period is 251. */
double sample_value(int64_t i);

/* A kept array of these values in C order, made without a kernel on the device. */
gpa_array *array_of(gpa_context *context, gpa_dtype dtype, layout order, extent e,
                    const double *values);

/* The same for that sequence. Beyond one period, only 16-bit floats repeat a value. */
gpa_array *samples(gpa_context *context, gpa_dtype dtype, layout order, extent e);

/* Checks values, dtype and order in memory, forward and backward. */
void check_layer(gpa_context *context, const layer *l, gpa_dtype dtype, layout order);

/* Every layer in every dtype and layout. A device that compiles its kernels takes only the first
 * `essential`, each in one of them, unless this is `make check-full`. */
void check_layers(gpa_context *context, int count, const layer *layers, int essential);

/* Skips the test, and returns true, on a CPU's OpenCL outside `check-full`: it compiles slowly. */
bool left_to_full_check(gpa_context *context);

int64_t launches(gpa_context *context);

#endif
