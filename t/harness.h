/* What every test program shares: TAP output, the loop over devices, and common checks. */
#ifndef T_HARNESS_H
#define T_HARNESS_H

#include "traits.h"

/* One TAP line for each device. A test passes unless a check in it fails or it skips; one that
 * makes no check, or leaves device memory in use, fails. */
typedef struct test {
    const char *name;
    void (*run)(gpa_context *context);
} test;

/* clang-format off */
#define TEST(function) {#function, function}
/* clang-format on */

/* The whole of a test program's main(): runs each test on each device found, and skips visibly for
 * a back end without one. If $GPUARRAY_TEST_DEVICES lists devices, it runs on exactly those, and
 * one that does not open is a failure. Arguments, if any, name the tests to run, and
 * $GPUARRAY_TEST_SKIP those to skip. */
#define RUN_ON_EACH_DEVICE(tests, argc, argv)                                                      \
    run_on_each_device(tests, sizeof(tests) / sizeof *(tests), argc, argv)

/* The same for tests that no device affects: each runs once, on "cpu". */
#define RUN_ONCE(tests, argc, argv) run_once(tests, sizeof(tests) / sizeof *(tests), argc, argv)

int run_on_each_device(const test *tests, size_t count, int argc, char **argv);
int run_once(const test *tests, size_t count, int argc, char **argv);

/* Whether this is `make check-full`, which runs what `make check` only samples. */
bool testing_in_full(void);

/* Marks the running test as skipped; the test then returns. */
void skip(const char *reason);

/* Whether the device has float64. If not, the test is skipped. */
bool needs_float64(const gpa_context *context);

/* A TAP comment. */
void note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Each check returns whether it held, and explains itself if not. They may run in any thread. */
#define CHECK(condition) check_that(__FILE__, __LINE__, (condition), "%s", #condition)
#define CHECK_THAT(condition, ...) check_that(__FILE__, __LINE__, (condition), __VA_ARGS__)
#define CHECK_INT(actual, expected) check_int(__FILE__, __LINE__, #actual, (actual), (expected))
#define CHECK_STRING(actual, expected)                                                             \
    check_string(__FILE__, __LINE__, #actual, (actual), (expected))

/* The call returned GPA_OK. */
#define CHECK_OK(call) check_ok(__FILE__, __LINE__, #call, (call))

/* The call, which returns a handle or a status, fails with `status` and a message that contains
 * `words`. */
#define CHECK_FAILS(call, status, words)                                                           \
    check_fails(__FILE__, __LINE__, #call,                                                         \
                (gpa_error_clear(), _Generic((call), gpa_status                                    \
                                             : status_failed, default                              \
                                             : handle_failed)(call)),                              \
                status, words)

/* The array's elements, in C order and cast to double, are these exactly. NaN matches NaN. */
#define CHECK_VALUES(array, ...)                                                                   \
    check_values(__FILE__, __LINE__, #array, (array), 0, GPA_LIST(double, __VA_ARGS__))

/* The same within `tolerance` times the larger of 1 and the expected value. */
#define CHECK_CLOSE(array, tolerance, ...)                                                         \
    check_values(__FILE__, __LINE__, #array, (array), tolerance, GPA_LIST(double, __VA_ARGS__))

#define CHECK_SHAPE(array, ...)                                                                    \
    check_shape(__FILE__, __LINE__, #array, (array), GPA_SHAPE(__VA_ARGS__))

/* Keeps a handle until the running test ends, and returns it, so that calls can nest. */
void *keep(void *handle);

/* The kept value of an expression. */
#define EXPR(...) ((gpa_array *)keep(GPA_EXPR(__VA_ARGS__)))

/* A kept vector of these values cast to `dtype`. */
#define VECTOR(context, dtype, ...) vector_of(context, dtype, GPA_LIST(double, __VA_ARGS__))

/* The elements of a real array as doubles, in C order, from malloc; NULL if reading fails. */
double *read_doubles(gpa_array *x);

bool check_that(const char *file, int line, bool held, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
bool check_int(const char *file, int line, const char *what, int64_t actual, int64_t expected);
bool check_string(const char *file, int line, const char *what, const char *actual,
                  const char *expected);
bool check_ok(const char *file, int line, const char *what, gpa_status status);
bool check_fails(const char *file, int line, const char *what, bool failed, gpa_status status,
                 const char *words);
bool check_values(const char *file, int line, const char *what, gpa_array *x, double tolerance,
                  int count, const double *expected);
bool check_shape(const char *file, int line, const char *what, gpa_array *x, int ndim,
                 const int64_t *shape);
bool status_failed(gpa_status status);
bool handle_failed(void *handle);
gpa_array *vector_of(gpa_context *context, gpa_dtype dtype, int count, const double *values);

#endif
