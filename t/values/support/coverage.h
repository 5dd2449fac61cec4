/* How much of a test a device runs. "cpu" compiles nothing, so it runs everything. */
#ifndef T_SUPPORT_COVERAGE_H
#define T_SUPPORT_COVERAGE_H

#include <gpuarray.h>

/* Whether this is `make check` on a device that compiles. */
bool is_sampling(gpa_context *context);

/* Whether to run the case numbered `index`. A device that compiles runs about one in `quick` under
 * `make check` and one in `full` under `make check-full`: the same ones every time. */
bool sampled(gpa_context *context, uint64_t index, int quick, int full);

/* Whether the device computes in `dtype`. It says in the log what is left out for lack of it. */
bool supports(gpa_context *context, gpa_dtype dtype);

/* These skip the running test if the answer is no. */
bool require_dtype(gpa_context *context, gpa_dtype dtype);
bool require_ieee_float32(gpa_context *context);

#endif
