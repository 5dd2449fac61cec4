/* The manual's C samples, each among the variables that it assumes. See extract.awk. */
#include "config.h"

#include "t/text/support.h"

#include <stdio.h>
#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wmisleading-indentation"

/* NOLINTBEGIN(readability-duplicate-include) */
#include "t/docs/samples/arrays-1.inc"
/* NOLINTEND(readability-duplicate-include) */
#define softmax softmax_as_text
#include "t/docs/samples/expressions-1.inc"
#undef softmax

#define ONES(...) keep(gpa_ones(context, GPA_FLOAT32, GPA_SHAPE(__VA_ARGS__)))

/* Returns whether the test can go on: the last call succeeded, or else lacked a module. */
static bool is_supported(const void *result)
{
    if (!result && gpa_error_status() == GPA_ERROR_UNSUPPORTED)
        skip("the device lacks a compiler or a module");
    return result || gpa_error_status() != GPA_ERROR_UNSUPPORTED;
}

static void arrays_and_expressions(gpa_context *context)
{
    gpa_array *w = ONES(4), *m = ONES(4), *y = keep(softmax(w));

#include "t/docs/samples/arrays-2.inc"
    CHECK_VALUES(y, 0.25, 0.25, 0.25, 0.25);
    CHECK_VALUES(keep(softmax_as_text(w)), 0.25, 0.25, 0.25, 0.25);
    CHECK_OK(momentum(w, m, y, 1));
    CHECK_CLOSE(w, 1e-6, -0.15, -0.15, -0.15, -0.15);
}

static void convolution(gpa_context *context)
{
    gpa_array *x = ONES(1, 1, 2, 2), *w = ONES(1, 1, 3, 3), *bias = ONES(1), *dy = ONES(1, 1, 1, 1);

#include "t/docs/samples/convolution-1.inc"
    CHECK_VALUES(y, 5);
    CHECK_VALUES(dx, 1, 1, 1, 1);
    CHECK_VALUES(dw, 0, 0, 0, 0, 1, 1, 0, 1, 1);
    CHECK_VALUES(dbias, 1);
}

static void neural_networks(gpa_context *context)
{
    gpa_array *x = counting(context, GPA_FLOAT32, GPA_SHAPE(2, 2)), *dy = ONES(1, 1);

#include "t/docs/samples/nn-1.inc"
    CHECK_VALUES(dx, 0, 0, 0, 1);
}

static void collectives(gpa_context *device)
{
    gpa_array *gradient = VECTOR(device, GPA_FLOAT32, 1, 2);

    setenv("GPUARRAY_DEVICE", gpa_context_device(device)->name, 1);
#include "t/docs/samples/distributed-1.inc"
    CHECK_INT(gpa_error_status(), GPA_OK);
    CHECK_VALUES(gradient, 1, 2);
}

static void transforms(gpa_context *context)
{
    const int64_t rows = 2, columns = 3;
    gpa_array *images = counting(context, GPA_FLOAT32, GPA_SHAPE(1, rows, columns));

#include "t/docs/samples/fft-1.inc"
    if (is_supported(again))
        CHECK_CLOSE(again, 1e-5, 0, 1, 2, 3, 4, 5);
}

static void files(gpa_context *context)
{
    gpa_array *y = VECTOR(context, GPA_INT8, 1, 2), *w = y, *b = ONES(1);

    enter_scratch_folder();
#include "t/docs/samples/files-2.inc"
    CHECK(rename("y.npy", "x.npy") == 0);
#include "t/docs/samples/files-1.inc"
#include "t/docs/samples/files-3.inc"
    CHECK_VALUES(x, 1, 2);
    CHECK_VALUES(weights, 1, 2);
}

static void free_it(void *pointer)
{
    free(pointer);
}

static void wrapping(gpa_context *device)
{
    gpa_context *context = keep(gpa_context_open("cpu"));
    const int64_t rows = 1, columns = 2;
    float *pointer = calloc(2, sizeof *pointer);

    (void)device;
#include "t/docs/samples/interop-1.inc"
    CHECK_VALUES(x, 0, 0); /* NOLINT(clang-analyzer-unix.Malloc): the array owns it. */
}

static void events_and_pinned_memory(gpa_context *context)
{
    gpa_array *x = ONES(256, 784);
    double seconds = -1;

#include "t/docs/samples/interop-2.inc"
#include "t/docs/samples/interop-3.inc"
    CHECK(y && seconds >= 0);
    CHECK_INT(gpa_error_status(), GPA_OK);
}

static void elementwise_kernels(gpa_context *context)
{
    gpa_array *row = VECTOR(context, GPA_FLOAT32, 0, 3), *column = VECTOR(context, GPA_FLOAT32, 0);

#include "t/docs/samples/kernels-1.inc"
    if (is_supported(escape) && CHECK_OK(status))
        CHECK_VALUES(steps, 100, 1);
}

static void reduction_kernels(gpa_context *context)
{
    gpa_array *matrix = counting(context, GPA_FLOAT32, GPA_SHAPE(2, 3));

#include "t/docs/samples/kernels-2.inc"
    if (!is_supported(kernel) || !CHECK_OK(status))
        return;
    CHECK_VALUES(keep(results[0]), 2, 5);
    CHECK_VALUES(keep(results[1]), 2, 2);
}

static void whole_kernels(gpa_context *context)
{
    gpa_array *x = counting(context, GPA_FLOAT32, GPA_SHAPE(128));

#include "t/docs/samples/kernels-3.inc"
    if (is_supported(reverse) && CHECK_OK(status))
        CHECK_VALUES(EXPR("x[::64]", x), 63, 127);
}

static void native_kernels(gpa_context *context)
{
    gpa_array *x = ONES(2);
    const gpa_grid grid = {.ndim = 1, .groups = {1}, .group_size = {2}};

    if (!is_cuda(context)) {
        skip("the sample is CUDA C");
        return;
    }
#include "t/docs/samples/kernels-4.inc"
    CHECK_OK(gpa_kernel_launch(scale, &grid, GPA_ARRAYS(x, keep(gpa_int(3)))));
    CHECK_VALUES(x, 3, 3);
}

static void linear_algebra(gpa_context *context)
{
    gpa_array *a = keep(gpa_eye(context, GPA_FLOAT32, 2, 2, 0)), *b = ONES(2);
    gpa_array *queries = ONES(1, 1, 3), *keys = ONES(1, 2, 3);

#include "t/docs/samples/linalg-1.inc"

    /* NOLINTNEXTLINE(*-misleading-indentation): the sample starts at the margin. */
    if (is_supported(x)) {
        CHECK_VALUES(x, 1, 1);
        CHECK_VALUES(scores, 3, 3);
        CHECK_CLOSE(s, 1e-6, 1, 1);
    }
}

static void manipulation(gpa_context *context)
{
    gpa_array *a = VECTOR(context, GPA_INT32, 1), *b = VECTOR(context, GPA_INT32, 2);

#include "t/docs/samples/manipulation-1.inc"
    CHECK_VALUES(keep(halves[0]), 2, 1);
    CHECK_VALUES(keep(halves[1]), 2, 1);
}

static void profiling(gpa_context *context)
{
    (void)context;
#include "t/docs/samples/profiling-1.inc"
    CHECK_INT(gpa_profile_count(profile), 0);
}

static void random_numbers(gpa_context *context)
{
    gpa_context *other_context = context;
    gpa_array *images = ONES(100, 2);

#include "t/docs/samples/random-1.inc"
#include "t/docs/samples/random-2.inc"
    gpa_array *next = keep(gpa_random_bits(rng, GPA_UINT32, GPA_SHAPE(4)));
    gpa_array *again = keep(gpa_random_bits(resumed, GPA_UINT32, GPA_SHAPE(4)));
    CHECK_SHAPE(noise, 64, 784);
    CHECK_SHAPE(batch, 64, 2);
    CHECK_VALUES(EXPR("all(next == again)", next, again), 1);
}

static void sorting(gpa_context *context)
{
    gpa_array *x = VECTOR(context, GPA_FLOAT32, 1, 3, 2);

#include "t/docs/samples/sorting-1.inc"
    CHECK_VALUES(totals, 1, 4, 6);
    CHECK_VALUES(order, 1, 2, 0);
    CHECK_VALUES(EXPR("sum(counts)", counts), 3);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(arrays_and_expressions),
        TEST(convolution),
        TEST(neural_networks),
        TEST(collectives),
        TEST(transforms),
        TEST(files),
        TEST(wrapping),
        TEST(events_and_pinned_memory),
        TEST(elementwise_kernels),
        TEST(reduction_kernels),
        TEST(whole_kernels),
        TEST(native_kernels),
        TEST(linear_algebra),
        TEST(manipulation),
        TEST(profiling),
        TEST(random_numbers),
        TEST(sorting),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
