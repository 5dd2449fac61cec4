/* Layers, their arrays, and the plain loop that convolutions are held against. */
#ifndef T_CONV_REFERENCE_H
#define T_CONV_REFERENCE_H

#include "t/harness.h"

/* A layer's arrays. Each pass computes one, or its gradient, from the others. */
typedef enum part {
    INPUT,
    WEIGHT,
    OUTPUT,
    PARTS
} part;

typedef struct layer {
    int64_t batch, inputs, outputs;                                /* Channels of all groups. */
    int64_t lengths[GPA_CONV_MAX_AXES], window[GPA_CONV_MAX_AXES]; /* 0 past the last axis. */
    gpa_conv_options options;
    bool transposed;
} layer;

int ndim_of(const layer *l);

/* With the channels first. Returns the number of elements. */
int64_t shape_of(const layer *l, part p, int64_t *shape);

/* Small whole numbers in C order, so that sums of their products are exact; from malloc. */
double *values_of(const layer *l, part p);

/* The right result of a pass on such values, in C order; from malloc. */
double *reference(const layer *l, part result);

/* A kept array of values_of(), with the channels first in its shape, and first or last in memory.
 */
gpa_array *array_of(gpa_context *context, const layer *l, part p, gpa_dtype dtype, bool last);

/* The kept result of a pass, for which `arrays[result]` is ignored. All have the channels first in
 * their shapes, whatever the library is given. */
gpa_array *run_pass(const layer *l, part result, gpa_array *const *arrays);

/* The result has the pass's shape, and the values of reference() to its dtype's precision. */
bool check_result(const layer *l, part p, gpa_array *result);

/* Checks each pass on new arrays. */
void check_layer(gpa_context *context, const layer *l, gpa_dtype dtype, bool last);

#endif
