/* Moving elements between the host, contexts and other libraries.
 *
 * Host strides count bytes, as NumPy's do and an array's do not. They may have either sign; NULL
 * means C order. Each of these functions has finished with the host memory when it returns. */
#ifndef GPUARRAY_TRANSFER_H
#define GPUARRAY_TRANSFER_H

#include <gpuarray/dtype.h>
#include <gpuarray/status.h>

GPA_BEGIN_DECLS

/** A new array with a copy of the elements at `data`, which are in C order. */
GPA_API GPA_MUST_USE gpa_array *gpa_from_host(gpa_context *context, gpa_dtype dtype, int ndim,
                                              const int64_t *shape, const void *data);

/** gpa_from_host() for elements at any strides. The array keeps their order of axes in memory. */
GPA_API GPA_MUST_USE gpa_array *gpa_from_host_strided(gpa_context *context, gpa_dtype dtype,
                                                      int ndim, const int64_t *shape,
                                                      const void *data,
                                                      const int64_t *byte_strides);

/** Overwrites `target` with the elements at `data`, which are in C order. It fails if those of
 *  `target` do not take exactly `bytes` bytes. */
GPA_API gpa_status gpa_assign_from_host(gpa_array *target, const void *data, size_t bytes);

/** Computes `x`, waits, and copies its elements to `data` in C order. It fails if they do not take
 *  exactly `bytes` bytes, which catches a mistaken dtype or shape. */
GPA_API gpa_status gpa_to_host(gpa_array *x, void *data, size_t bytes);

/** gpa_to_host() into elements at any strides. */
GPA_API gpa_status gpa_to_host_strided(gpa_array *x, void *data, const int64_t *byte_strides);

/** The only element of `x`, cast as gpa_astype() would. A complex `x` is GPA_ERROR_DTYPE. */
GPA_API gpa_status gpa_item_float(gpa_array *x, double *value);
GPA_API gpa_status gpa_item_int(gpa_array *x, int64_t *value);

/** A copy of `x` in another context, on any back end; `x` itself if it is there already. */
GPA_API GPA_MUST_USE gpa_array *gpa_to_device(gpa_array *x, gpa_context *context);

/** Computes `x` and lends its memory to other code for as long as any view of it is held.
 *
 *  `*memory` is a host pointer, a `CUdeviceptr` or a `cl_mem`, by back end, and the first element
 *  lies `*offset` bytes into it. Order your work on gpa_context_stream(), or synchronize first.
 *  From here on, operations that read or write this storage are not deferred. */
GPA_API gpa_status gpa_export_memory(gpa_array *x, void **memory, size_t *offset);

GPA_END_DECLS

#endif
