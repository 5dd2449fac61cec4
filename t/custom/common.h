/* What the tests of custom kernels share. */
#ifndef T_CUSTOM_COMMON_H
#define T_CUSTOM_COMMON_H

#include "../engine/common.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* Whether the device compiles kernels. If not, the test is skipped. */
bool has_compiler(gpa_context *context);

/* The array's elements in C order, in memory that lasts until the next ELEMENTS_KEPT calls. */
#define ELEMENTS_KEPT 8
const double *elements(gpa_array *x);

/* Each element of `x` is exactly `expected`, an expression in its position `i` in C order. */
#define CHECK_EACH(x, expected)                                                                    \
    do {                                                                                           \
        const double *got = elements(x);                                                           \
        int64_t i = 0;                                                                             \
        while (got && i < gpa_size(x) && got[i] == (expected))                                     \
            i++;                                                                                   \
        if (CHECK_THAT(got, "%s", gpa_error_message()))                                            \
            CHECK_THAT(i == gpa_size(x), "element %lld of %s is %.17g, not %.17g", (long long)i,   \
                       #x, i < gpa_size(x) ? got[i] : 0,                                           \
                       i < gpa_size(x) ? (double)(expected) : 0);                                  \
    } while (0)

/* Kept kernels that several programs use, all of float32. */
gpa_kernel *axpy(gpa_context *context);    /* (a, x, y): y += a * x. */
gpa_kernel *dot(gpa_context *context);     /* (x, y, total). */
gpa_kernel *extreme(gpa_context *context); /* (x, largest, at): the first largest; `at` is int64. */

/* (x, y, rows, columns): y = x.T, through local memory for one element of each work item. Its
 * groups are square, and lie across the columns and down the rows. */
gpa_kernel *transpose(gpa_context *context);

/* (x, sums, n), and int32 instead: the sum of each group's elements below `n`, in the back end's
 * own language. It takes local memory for one element of each work item. */
gpa_kernel *native_sums(gpa_context *context);
const char *native_source(gpa_context *context);

/* A kept elementwise kernel (s, x, y, z) of one dtype: y = s; z = x. */
gpa_kernel *copies(gpa_context *context, gpa_dtype dtype);

#endif
