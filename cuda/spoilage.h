/* A stream goes on after work on it has been cancelled, with whatever that left in memory. This
 * keeps such results from being taken for good ones. */
#ifndef CUDA_SPOILAGE_H
#define CUDA_SPOILAGE_H

#include "modules/support.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct spoilage {
    atomic_bool possible; /* The stream has been given work that can be cancelled. */
    pthread_mutex_t lock;
    int causes;
    bool unreported;
    char message[1024];
} spoilage;

void spoilage_init(spoilage *state);

/* gpi_interop's `spoil`. */
void spoilage_set(spoilage *state, const char *message);

/* Passes on the status of a wait, or fails if what it waited for is not to be trusted. */
gpa_status spoilage_check(spoilage *state, gpa_status status);

#endif
