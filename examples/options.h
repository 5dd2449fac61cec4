/* The command lines of the classifier and the convolutional network. */
#ifndef EXAMPLES_OPTIONS_H
#define EXAMPLES_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct options {
    const char *features, *labels;
    const char *test_features, *test_labels; /* NULL to hold out some of the others. */
    const char *device;                      /* NULL for the default. */
    const char *checkpoint, *resume;         /* Only for convnet; NULL for none. */
    int64_t hidden, epochs, batch;
    uint64_t seed;
    double rate;
} options;

/* Each exits after --help, or with status 2 if the command line is wrong. */
options read_options(int argc, char **argv);
options read_convnet_options(int argc, char **argv);

/* Prints a line to stderr. Returns false. */
bool complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
