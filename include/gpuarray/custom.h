/* Your own kernels, written once for CUDA and OpenCL. docs/kernels.md describes their language.
 *
 * A kernel is built for one context when it is made, through the same caches as the library's own.
 * Text that does not compile is GPA_ERROR_COMPILE, with the compiler's log and the lines that it
 * cites. On "cpu", which has no compiler, making one is GPA_ERROR_UNSUPPORTED.
 *
 * Running one computes its arguments, starts it, and does not wait. A call that is refused changes
 * no array. An array argument must be in the kernel's context and have exactly the parameter's
 * dtype. A weak scalar is cast to that dtype, which must not be of a lower kind. */
#ifndef GPUARRAY_CUSTOM_H
#define GPUARRAY_CUSTOM_H

#include <gpuarray/dtype.h>
#include <gpuarray/reduce.h>
#include <gpuarray/status.h>

GPA_BEGIN_DECLS

/** A handle, to release with gpa_release(). It has its own copy of the names and text. */
typedef struct gpa_kernel gpa_kernel;

typedef enum gpa_parameter_kind {
    GPA_PARAMETER_IN = 0,     /**< An array to read, or except in a whole kernel, a weak scalar. */
    GPA_PARAMETER_OUT = 1,    /**< An array that is written. */
    GPA_PARAMETER_INOUT = 2,  /**< An array that is read and written. */
    GPA_PARAMETER_SCALAR = 3, /**< A weak scalar. */
    GPA_PARAMETER_LOCAL = 4,  /**< A whole kernel's local memory. It takes no argument. */
    /** In gpa_native_kernel(), a struct or a vector by value: the bytes of an array on "cpu". */
    GPA_PARAMETER_BYTES = 5
} gpa_parameter_kind;

/** Its name is a C identifier of up to 63 characters. It must not be a word of C, C++, CUDA, OpenCL
 *  or docs/kernels.md, nor start with `_`, `gpa_` or `GPA_`. */
typedef struct gpa_parameter {
    const char *name;
    gpa_dtype dtype;
    gpa_parameter_kind kind;
} gpa_parameter;

/** The most parameters that a kernel can have. */
#define GPA_MAX_PARAMETERS 96

/* clang-format off */
#define GPA_IN(name, dtype)     {(name), (dtype), GPA_PARAMETER_IN}
#define GPA_OUT(name, dtype)    {(name), (dtype), GPA_PARAMETER_OUT}
#define GPA_INOUT(name, dtype)  {(name), (dtype), GPA_PARAMETER_INOUT}
#define GPA_SCALAR(name, dtype) {(name), (dtype), GPA_PARAMETER_SCALAR}
#define GPA_LOCAL(name, dtype)  {(name), (dtype), GPA_PARAMETER_LOCAL}
#define GPA_BYTES(name)         {(name), GPA_NO_DTYPE, GPA_PARAMETER_BYTES}
/* clang-format on */

/** Parameters as the two arguments `count, parameters`. */
#define GPA_PARAMETERS(...) GPA_LIST(gpa_parameter, __VA_ARGS__)

/** A kernel that runs `statement`, such as `y += a * x`, once for each element. `name`, an
 *  identifier, is for messages. `preamble`, which may be NULL, holds functions and macros for the
 *  statement. `flags` is 0. */
GPA_API GPA_MUST_USE gpa_kernel *gpa_elementwise_kernel(gpa_context *context, const char *name,
                                                        int count, const gpa_parameter *parameters,
                                                        const char *statement, const char *preamble,
                                                        unsigned flags);

/** Runs an elementwise kernel over the shape that its arguments broadcast to, which those that it
 *  writes must have. Whatever overlaps, the result is as if all were read before any was written.
 *
 *  If `results` is NULL, there is an argument for each parameter. Otherwise the GPA_OUT parameters
 *  have none, and on success `results` gets a new array for each of them, in order. */
GPA_API gpa_status gpa_kernel_map(gpa_kernel *kernel, int count, gpa_array *const *arguments,
                                  gpa_array **results);

/** The text of a reduction. All but the first are statements about a variable named `value`. */
typedef struct gpa_reduction {
    const char *type;     /**< That of `value`: `f32`, or a struct of up to 64 bytes. */
    const char *identity; /**< Sets it to the result for no elements: `value = 0`. */
    const char *map;      /**< Sets it from one element of the inputs: `value = x * x`. */
    const char *combine;  /**< Merges `other` in, in any order and grouping: `value += other`. */
    const char *post;     /**< Sets the outputs from it: `norm = sqrt(value)`. */
} gpa_reduction;

/** A kernel that reduces its inputs. `name`, `preamble` and `flags` are as in
 *  gpa_elementwise_kernel(). */
GPA_API GPA_MUST_USE gpa_kernel *gpa_reduction_kernel(gpa_context *context, const char *name,
                                                      int count, const gpa_parameter *parameters,
                                                      const gpa_reduction *reduction,
                                                      const char *preamble, unsigned flags);

/** Runs a reduction kernel over axes of the shape that its GPA_IN arguments broadcast to. The
 *  arrays that it writes must have the result's shape. Axes and `flags` are as in gpa_sum();
 *  overlap and `results` as in gpa_kernel_map(). The same call on the same device combines in the
 *  same order. */
GPA_API gpa_status gpa_kernel_reduce(gpa_kernel *kernel, int count, gpa_array *const *arguments,
                                     int naxes, const int *axes, unsigned flags,
                                     gpa_array **results);

/** A kernel whose every work item runs `body`, in which an array is a pointer to its elements in C
 *  order. It may have one GPA_LOCAL parameter. `name`, `preamble` and `flags` are as in
 *  gpa_elementwise_kernel(). */
GPA_API GPA_MUST_USE gpa_kernel *gpa_whole_kernel(gpa_context *context, const char *name, int count,
                                                  const gpa_parameter *parameters, const char *body,
                                                  const char *preamble, unsigned flags);

/** Bits of gpa_native_kernel()'s `flags`. */
enum {
    /** On CUDA, the function's parameters need match those given only in number, not in size. */
    GPA_KERNEL_ANY_SIZES = 1 << 0
};

/** A whole kernel in plain CUDA C++ or OpenCL C, whichever the context's back end compiles. `entry`
 *  names an `extern "C" __global__` or `__kernel` function in `source`, which takes a pointer for
 *  each array and a value for each scalar. The parameters' names, which may be NULL, are only for
 *  messages, and an array of GPA_NO_DTYPE may have any dtype. A launch's local memory is
 *  `extern __shared__` in CUDA, and in OpenCL one last `__local` parameter that is not among those
 *  given. */
GPA_API GPA_MUST_USE gpa_kernel *gpa_native_kernel(gpa_context *context, const char *entry,
                                                   int count, const gpa_parameter *parameters,
                                                   const char *source, unsigned flags);

/** The shape of a launch. Entries past `ndim` are ignored. Members that a later release adds will
 *  be read only if a new flag says so. */
typedef struct gpa_grid {
    int ndim;              /**< From 1 to 3. */
    int64_t groups[3];     /**< CUDA's blocks. If any count is 0, nothing runs. */
    int64_t group_size[3]; /**< Work items in each group. */
    int64_t local_bytes;   /**< Local memory for each group, beyond what the kernel declares. */
    unsigned flags;        /**< 0. */
} gpa_grid;

/** Runs a whole or native kernel. Nothing checks the elements that it touches, or whether its
 *  arguments overlap. An array that cannot be passed as a pointer goes through a copy, which is
 *  copied back if the parameter is written: one not in C order, or for a native OpenCL kernel, one
 *  that starts inside its buffer. A grid beyond the kernel's limits is GPA_ERROR_VALUE. */
GPA_API gpa_status gpa_kernel_launch(gpa_kernel *kernel, const gpa_grid *grid, int count,
                                     gpa_array *const *arguments);

typedef enum gpa_limit {
    GPA_LIMIT_GROUPS_X = 0, /**< The most of each entry of gpa_grid.groups. */
    GPA_LIMIT_GROUPS_Y = 1,
    GPA_LIMIT_GROUPS_Z = 2,
    GPA_LIMIT_GROUP_SIZE_X = 3, /**< The most of each entry of gpa_grid.group_size. */
    GPA_LIMIT_GROUP_SIZE_Y = 4,
    GPA_LIMIT_GROUP_SIZE_Z = 5,
    GPA_LIMIT_GROUP_ITEMS = 6,    /**< The most that those sizes may multiply to. */
    GPA_LIMIT_GROUP_MULTIPLE = 7, /**< What their product is best a multiple of: CUDA's warp. */
    GPA_LIMIT_LOCAL_BYTES = 8     /**< The most of gpa_grid.local_bytes. */
} gpa_limit;

/** One limit on launches of a whole or native kernel. Fails with -1. */
GPA_API int64_t gpa_kernel_limit(const gpa_kernel *kernel, gpa_limit limit);

GPA_END_DECLS

#endif
