/* What the tests of the 0.7 API share. .ci/legacy also builds them against 0.7.6's own headers. */
#ifndef T_LEGACY_SUPPORT_H
#define T_LEGACY_SUPPORT_H

#include "../harness.h"

#include <gpuarray/legacy.h>
#include <stdlib.h>
#include <string.h>

/* Defines a test whose body has `ctx`, the gpucontext of the harness's context. */
#define OLD_TEST(name)                                                                             \
    static void name##_in(gpucontext *ctx);                                                        \
    static void name(gpa_context *context)                                                         \
    {                                                                                              \
        run_old_test(context, name##_in);                                                          \
    }                                                                                              \
    static void name##_in(gpucontext *ctx)

void run_old_test(gpa_context *context, void (*body)(gpucontext *ctx));

const gpa_device_info *device_of(gpucontext *ctx);
bool is_on(gpucontext *ctx, const char *backend);

/* Whether the 0.7 API can name the device and compile for it. If not, the test is skipped. */
bool needs_compiler(gpucontext *ctx);

/* New settings that choose the device of `ctx`. */
gpucontext_props *props_for(gpucontext *ctx);

/* A struct of zeros, which is cleared when the test ends. */
GpuArray *slot(void);

/* A context and a buffer that are released when the test ends. NULL passes through. */
gpucontext *kept_context(gpucontext *ctx);
gpudata *kept_buffer(gpudata *buffer);

/* A shape as the two arguments `nd, dims`, and a list of bounds or strides. */
#define DIMS(...) GPA_LIST(size_t, __VA_ARGS__)
#define STEPS(...) ((const ssize_t[]){__VA_ARGS__})

/* An array in a slot: a vector of these values, or 0, 1, 2, ... in C order. They run no kernel. */
#define VALUES(ctx, typecode, ...) values(ctx, typecode, GPA_LIST(double, __VA_ARGS__))
#define RANGE(ctx, typecode, ...) range(ctx, typecode, DIMS(__VA_ARGS__))
GpuArray *values(gpucontext *ctx, int typecode, int count, const double *numbers);
GpuArray *range(gpucontext *ctx, int typecode, unsigned nd, const size_t *dims);

/* Views in a slot. */
GpuArray *part(const GpuArray *a, const ssize_t *starts, const ssize_t *stops,
               const ssize_t *steps);
GpuArray *turned(const GpuArray *a);

/* A kept copy on "cpu", gathered by the array's fields from the bytes of its buffer. */
gpa_array *gathered(const GpuArray *a);

#define CHECK_HOLDS(a, ...) CHECK_VALUES(gathered(a), __VA_ARGS__)

#define CHECK_DONE(call) check_code(__FILE__, __LINE__, #call, (call), GA_NO_ERROR, "")

/* The call returns `code`, and leaves a message with `words`. */
#define CHECK_CODE(call, code, words) check_code(__FILE__, __LINE__, #call, (call), code, words)

bool check_code(const char *file, int line, const char *what, int code, int expected,
                const char *words);

#endif
