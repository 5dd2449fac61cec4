/* A short program of each area of the library. */
#ifndef T_FAULTS_PROGRAMS_H
#define T_FAULTS_PROGRAMS_H

#include <gpuarray.h>

#define SIDE 4

/* From a float32 matrix of that side, which it leaves alone, to a real array or NULL. It need check
 * no call, since a chain of them keeps its first error. */
typedef gpa_array *program_function(gpa_context *context, gpa_array *x);

typedef struct program {
    const char *name;
    program_function *run;
    const char *not_on; /* A back end that cannot run it, or NULL. */
    bool has_peers;
} program;

/* The first few serve `make check` on a device that has to compile their kernels. */
extern const program programs[];
extern const int nprograms;
#define FEW_PROGRAMS 5

/* Keeps a handle until release_temporaries(), and returns it. A program's result is one. */
void *T(void *handle);
void release_temporaries(void);

#define TEMPORARY(...) T(GPA_EXPR(__VA_ARGS__))
#define JOINED(...) T(gpa_concat(GPA_ARRAYS(__VA_ARGS__), GPA_FLAT))

/* In sharing.c. */
program_function copying, lending, communicating;

/* In old_api.c. */
program_function old_arrays, old_kernels;

#endif
