/* The contract between the library and its loadable modules: with core/abi/, the only header of
 * ours, beside the public ones, that a module includes.
 *
 * A module exports one gpi_module named GPI_MODULE_SYMBOL, does nothing in a constructor, and calls
 * the library only through the gpi_services that it is handed. A function that fails returns
 * services->fail(...), and sets its outputs only on success. Modules are never unloaded.
 */
#ifndef GPI_CORE_MODULE_ABI_H
#define GPI_CORE_MODULE_ABI_H

#include <gpuarray/device.h>
#include <gpuarray/dtype.h>
#include <gpuarray/log.h>
#include <gpuarray/status.h>

/* Raise it with every change to this file or to core/abi/. The loader refuses any other number. */
#define GPI_MODULE_ABI 8

#define GPI_MODULE_SYMBOL gpuarray_module

/* The name of the one entry point in a generated program. */
#define GPI_KERNEL_NAME "gpa_kernel"

/* The most buffers that one launch passes. */
#define GPI_MAX_BUFFERS 128

typedef struct gpi_services {
    /* Records the calling thread's error, and returns `status`. */
    gpa_status (*fail)(gpa_status status, const char *format, ...)
        __attribute__((format(printf, 2, 3)));
    void (*log)(gpa_log_level level, const char *format, ...) __attribute__((format(printf, 2, 3)));
} gpi_services;

typedef enum gpi_dialect {
    GPI_DIALECT_NONE, /* The CPU back end, which compiles nothing. */
    GPI_DIALECT_CUDA,
    GPI_DIALECT_OPENCL
} gpi_dialect;

typedef struct gpi_device {
    gpa_device_info info;
    int max_group_size;      /* Work items in a group. */
    int max_parameter_bytes; /* All of a kernel's arguments together. */
    int local_memory;        /* Bytes that a group can declare statically. */
    bool tensor_cores;       /* It has the instruction of kernels/mma.h. */
    uint64_t max_allocation;
    /* Everything but the source that decides a compiled kernel: device, compiler, driver, options.
     */
    const char *toolchain;
} gpi_device;

typedef struct gpi_queue gpi_queue;   /* An open device with one in-order stream. */
typedef struct gpi_kernel gpi_kernel; /* A loaded program. */

/* A whole allocation, aligned to at least 64 bytes: a host pointer, a CUdeviceptr or a cl_mem. */
typedef void *gpi_memory;

/* The vendor's own handles behind a queue, through which other modules join it. */
typedef struct gpi_native {
    void *context; /* CUcontext or cl_context. */
    void *stream;  /* CUstream or cl_command_queue. */
    /* Bracket vendor calls: `enter` makes the context current on this thread, and `leave` restores
     * what it stored in `*saved`. NULL where there is no current context. */
    gpa_status (*enter)(void *context, void **saved);
    void (*leave)(void *saved);
} gpi_native;

/* A launch of any shape, for a kernel with any parameters. */
typedef struct gpi_general_launch {
    int64_t groups[3];
    int group_size[3];
    /* Dynamic local memory. Unless it is 0, OpenCL passes it as one more parameter. */
    int local_bytes;
    int count;
    void **values; /* The address of each argument; for a buffer, of its gpi_memory. */
    const size_t *sizes;
} gpi_general_launch;

/* A one-dimensional launch. The kernel takes each buffer as a pointer, then one struct by value. */
typedef struct gpi_launch {
    int64_t groups;
    int group_size;
    int nbuffers;
    const gpi_memory *buffers;
    const void *arguments;
    size_t argument_bytes;
    const gpi_general_launch *general; /* Unless it is NULL, it stands for all of the above. */
} gpi_launch;

/* What a loaded kernel can be launched with. */
typedef struct gpi_kernel_limits {
    int64_t groups[3];
    int64_t group_size[3];
    int64_t group_items;    /* The product of the three sizes. */
    int64_t group_multiple; /* Work items that run in step. */
    int64_t local_bytes;    /* Beyond those that it declares. */
    int nparameters;        /* -1 if the driver does not say. */
} gpi_kernel_limits;

/* Any of these may be called from any thread, and at the same time as any other on the same queue,
 * except that launches on one queue never overlap each other. */
typedef struct gpi_backend {
    gpi_dialect dialect;

    /* Lists the devices, once for each process; the list lives for ever. Finding none is a failure
     * (GPA_ERROR_NO_DEVICE), whose message says why and what to do. */
    gpa_status (*list)(const gpi_device **devices, int *count);

    /* `stream` is the caller's own, or NULL for a new one. */
    gpa_status (*open)(const gpi_device *device, void *stream, gpi_queue **queue,
                       gpi_native *native);
    /* Like `release` and `unload`, it is safe while work is queued and after the driver has shut
     * down at exit. */
    void (*close)(gpi_queue *queue);

    /* Lack of memory is GPA_ERROR_MEMORY, and shows here, not at the memory's first use. */
    gpa_status (*allocate)(gpi_queue *queue, size_t bytes, gpi_memory *memory);
    void (*release)(gpi_queue *queue, gpi_memory memory);

    /* Both are ordered on the stream, and have finished with the host memory when they return. */
    gpa_status (*upload)(gpi_queue *queue, gpi_memory to, size_t offset, const void *from,
                         size_t bytes);
    gpa_status (*download)(gpi_queue *queue, void *to, gpi_memory from, size_t offset,
                           size_t bytes);

    /* Waits for all work on the stream. */
    gpa_status (*finish)(gpi_queue *queue);

    /* Builds and loads the kernel named `entry` with IEEE arithmetic: no contraction, no flush to
     * zero, and correctly rounded division and roots. Unless `binary` is NULL it also gives bytes
     * for `load`, from malloc, or NULL if there are none worth keeping. */
    gpa_status (*compile)(gpi_queue *queue, const char *source, const char *entry,
                          gpi_kernel **kernel, void **binary, size_t *bytes);
    gpa_status (*load)(gpi_queue *queue, const void *binary, size_t bytes, const char *entry,
                       gpi_kernel **kernel);
    gpa_status (*limits)(gpi_queue *queue, gpi_kernel *kernel, gpi_kernel_limits *limits);
    void (*unload)(gpi_queue *queue, gpi_kernel *kernel);

    /* Starts a kernel, and does not wait. */
    gpa_status (*launch)(gpi_queue *queue, gpi_kernel *kernel, const gpi_launch *launch);

    /* Events, pinned memory and foreign memory: see core/abi/interop.h. */
    const struct gpi_interop *interop;
} gpi_backend;

/* A stack of row-major matrices. Sizes are in elements. */
typedef struct gpi_matrix {
    gpi_memory memory;
    int64_t offset;
    int64_t leading;      /* From one stored row to the next: at least a stored row's length. */
    int64_t batch_stride; /* Not negative; 0 repeats one matrix. */
    bool transposed;      /* What is stored is the transpose of the operand. */
} gpi_matrix;

/* c = alpha * a @ b + beta * c for each of `batch` triples, with a of (m, k) and b of (k, n).
 * m, n, k, batch and the leading sizes are from 1 to INT_MAX. c is not transposed and overlaps
 * nothing. If beta is 0, NaNs that c held must not reach the result. */
typedef struct gpi_gemm {
    gpa_dtype dtype;
    int64_t m, n, k, batch;
    double alpha, beta;
    gpi_matrix a, b, c;
} gpi_gemm;

/* What a vendor library keeps for one context. Calls on one handle never overlap. */
typedef struct gpi_vendor_handle gpi_vendor_handle;

typedef struct gpi_blas {
    unsigned dtypes; /* Bit `1 << dtype` is set for each dtype that `gemm` takes. */
    /* Starts the product on the native stream. */
    gpa_status (*gemm)(gpi_vendor_handle *handle, const gpi_gemm *gemm);
} gpi_blas;

typedef struct gpi_module {
    int abi; /* GPI_MODULE_ABI. It stays the first member. */
    const char *name;
    const char *built_against; /* Such as "CUDA 13.0". */

    /* Called once, before all else, to check the vendor library that was loaded. `*running_with`
     * gets its version and path, in a string that lives for ever. */
    gpa_status (*init)(const gpi_services *services, const char **running_with);

    /* For a library that works on a context's stream, and keeps something for each context. */
    gpa_status (*open)(const gpi_native *native, gpi_vendor_handle **handle);
    void (*close)(gpi_vendor_handle *handle);

    /* What the module provides; the others are NULL. core/abi/ defines those that this file does
     * not. */
    const gpi_backend *backend;
    const gpi_blas *blas;
    const struct gpi_solver *solver;
    const struct gpi_fft *fft;
    const struct gpi_sort *sort;
    const struct gpi_zlib *zlib;
    const struct gpi_dnn *dnn;
    const struct gpi_transport *transport;
} gpi_module;

#endif
