/* The version, handles and their lifetime, and the macros that the other headers share. */
#ifndef GPUARRAY_BASE_H
#define GPUARRAY_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GPA_VERSION_MAJOR 1
#define GPA_VERSION_MINOR 0
#define GPA_VERSION_PATCH 0

#define GPA_API __attribute__((visibility("default")))
#define GPA_MUST_USE __attribute__((warn_unused_result))

/* GPA_LIST(type, a, b, ...) expands to two arguments: a count and a pointer to the items, which
 * live until the end of the statement. */
#ifdef __cplusplus
#include <initializer_list>
#define GPA_BEGIN_DECLS extern "C" {
#define GPA_END_DECLS }
#define GPA_LIST(type, ...)                                                                        \
    static_cast<int>(sizeof(gpa_count_<type>({__VA_ARGS__}))),                                     \
        std::initializer_list<type>{__VA_ARGS__}.begin()
template <typename T, size_t N> char (&gpa_count_(T const (&)[N]))[N];
#else
#define GPA_BEGIN_DECLS
#define GPA_END_DECLS
#define GPA_LIST(type, ...)                                                                        \
    (int)(sizeof((type[]){__VA_ARGS__}) / sizeof(type)), ((type const[]){__VA_ARGS__})
#endif

/** The most dimensions that an array can have. */
#define GPA_MAX_DIMS 32

/** A shape as the two arguments `ndim, shape`: `GPA_SHAPE(3, 4)`. For a 0-d array, `0, NULL`. */
#define GPA_SHAPE(...) GPA_LIST(int64_t, __VA_ARGS__)

/** Axes as the two arguments `naxes, axes`. A negative axis counts from the last. */
#define GPA_AXES(...) GPA_LIST(int, __VA_ARGS__)

/** Every axis: NumPy's `axis=None`. */
#define GPA_ALL_AXES -1, NULL

/** As the one `axis` of a function that allows it, NumPy's `axis=None`: the elements are taken in C
 *  order, as a vector. */
#define GPA_FLAT INT32_MIN

/** An int64_t that is left out, where a function allows it: Python's `None`, or the bound in
 *  `1:`. */
#define GPA_NONE INT64_MIN

/** Counts, shifts or widths as the two arguments `count, numbers`. */
#define GPA_INTS(...) GPA_LIST(int64_t, __VA_ARGS__)

/** Arrays as the two arguments `count, arrays`. */
#define GPA_ARRAYS(...) GPA_LIST(gpa_array *, __VA_ARGS__)

/** Releases the handle in a variable when its block ends: `gpa_auto gpa_array *y = ...;` */
#define gpa_auto __attribute__((cleanup(gpa_release_variable), unused))

GPA_BEGIN_DECLS

/** One device and one in-order stream of work on it. */
typedef struct gpa_context gpa_context;

/** A strided view of typed elements in a context, or a weak scalar (see scalar.h). */
typedef struct gpa_array gpa_array;

/** The version of the library that is running, as "1.0.0". */
GPA_API const char *gpa_version(void);

/** Adds a reference to any handle of this library, and returns the handle. NULL passes through. */
GPA_API void *gpa_retain(void *handle);

/** Gives up one reference to any handle. NULL is ignored. Handles may be released in any order:
 *  an array keeps its context alive. */
GPA_API void gpa_release(void *handle);

/** Releases the handle in the variable at `address` and sets the variable to NULL. */
GPA_API void gpa_release_variable(void *address);

/** Releases `*variable` and moves the reference `value` into it, for values carried round a loop:
 *  `gpa_replace(&x, gpa_add(x, step))`. Returns whether `value` is not NULL. */
GPA_API bool gpa_replace(gpa_array **variable, gpa_array *value);

GPA_END_DECLS

#endif
