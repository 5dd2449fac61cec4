/* The convolutional network: twice a 3x3 convolution, batch norm, relu and 2x2 max pooling; then a
 * hidden layer with dropout, and a layer of logits. A function that fails leaves the library's
 * error for the caller to report, unless it says otherwise. */
#ifndef EXAMPLES_CONVNET_MODEL_H
#define EXAMPLES_CONVNET_MODEL_H

#include "options.h"

#include <gpuarray.h>

#define BLOCKS 2

/* Weights, with Adam's running means of their gradient and of its square. */
typedef struct parameter {
    gpa_array *w, *m, *v;
} parameter;

typedef struct block {
    parameter filters, gain, bias;
    gpa_array *mean, *variance; /* Batch norm's running statistics. */
} block;

typedef struct dense {
    parameter weights, bias;
} dense;

/* Where the network keeps an array, and what a checkpoint calls it. */
typedef struct entry {
    char name[32];
    gpa_array **array;
} entry;

#define ENTRIES (BLOCKS * (3 * 3 + 2) + 2 * 2 * 3)

/* It points into itself, so it is never copied. */
typedef struct network {
    block blocks[BLOCKS];
    dense hidden, output;
    int64_t epochs, steps; /* Done so far. */
    int count;
    entry entries[ENTRIES];
} network;

/* For `images` of shape (samples, channels, height, width). Free it even if this fails. */
bool init_network(network *net, gpa_array *images, int64_t classes, const options *o);
void free_network(network *net);

/* Learns from one batch, and adds the sum of its losses to `loss`. `rng` is for dropout. */
bool learn(network *net, gpa_array *images, gpa_array *labels, double rate, gpa_rng *rng,
           gpa_array *loss);

/* The likeliest class of each image. */
gpa_array *predict(const network *net, gpa_array *images);

/* These two say why they fail on stderr. */
bool save_network(const network *net, const char *path);
bool load_network(network *net, const char *path);

#endif
