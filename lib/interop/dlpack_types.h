/* Our dtypes and devices as DLPack numbers them. */
#ifndef GPI_INTEROP_DLPACK_TYPES_H
#define GPI_INTEROP_DLPACK_TYPES_H

#include "array/array.h"
#include "interop/dlpack_abi.h"

gpi_dl_dtype gpi_dl_dtype_of(gpa_dtype dtype);

/* Fails with GPA_NO_DTYPE. */
gpa_dtype gpi_dtype_from_dl(const char *operation, gpi_dl_dtype dtype);

/* The device of an array that is not a weak scalar. */
gpi_dl_device gpi_dl_device_of(const gpa_array *x);

/* A new reference to `wanted` if it can hold memory of this device, or to the device's shared
 * context if `wanted` is NULL. */
gpa_context *gpi_context_for_dl(const char *operation, gpa_context *wanted, gpi_dl_device device);

#endif
