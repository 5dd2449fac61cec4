/* A short program of each area of the library. */
#ifndef T_FAULTS_PROGRAMS_H
#define T_FAULTS_PROGRAMS_H

#include <gpuarray.h>

#define SIDE 4

typedef struct program {
    const char *name;
    /* From a float32 matrix of that side, which it leaves alone, to a real array or NULL. It checks
     * no call, since a chain of them keeps its first error. */
    gpa_array *(*run)(gpa_context *context, gpa_array *x);
} program;

extern const program programs[];
extern const int nprograms;

/* Releases all that programs have made, with their results. */
void release_temporaries(void);

#endif
