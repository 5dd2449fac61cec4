/* What the engine's tests share. */
#ifndef T_ENGINE_COMMON_H
#define T_ENGINE_COMMON_H

#include "../harness.h"

/* A kept float32 array of 0, 1, 2, ... in C order, with memory of its own. */
#define COUNTING(context, ...) counting(context, GPA_SHAPE(__VA_ARGS__))
gpa_array *counting(gpa_context *context, int ndim, const int64_t *shape);

/* The one element of `x`; NaN if it cannot be read. */
double item(gpa_array *x);

/* How many kernels evaluating the arrays launches; -1 if it fails. */
#define KERNELS_FOR(...) kernels_for(GPA_ARRAYS(__VA_ARGS__))
int64_t kernels_for(int count, gpa_array *const *arrays);

/* Kernels that the context has compiled or taken from the disk cache. */
int64_t kernels_built(gpa_context *context);

/* Collects the log, down to debug messages, until stop_log(), which returns it. The text lasts
 * until the next start_log(). */
void start_log(void);
const char *stop_log(void);

#endif
