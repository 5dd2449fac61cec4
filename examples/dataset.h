/* Samples: read from .npy files, checked, shuffled and scaled. */
#ifndef EXAMPLES_DATASET_H
#define EXAMPLES_DATASET_H

#include "options.h"

#include <gpuarray.h>

typedef struct samples {
    gpa_array *x; /* float32, with a row for each sample. */
    gpa_array *y; /* int32 classes. */
    int ndim;     /* The shape that `x` had in its file. */
    int64_t shape[GPA_MAX_DIMS];
} samples;

typedef struct dataset {
    samples train, test;
    int64_t classes;
} dataset;

/* On failure it says why on stderr, and leaves nothing to free. */
bool load_dataset(gpa_context *context, const options *o, dataset *data);

void free_dataset(dataset *data);

#endif
