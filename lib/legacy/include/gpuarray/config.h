/* What the headers of libgpuarray 0.7's API share. New code should use <gpuarray.h>, and
 * docs/migration.md maps one API to the other.
 *
 * Unless it says otherwise, a function that returns an int gives GA_NO_ERROR or a code from
 * error.h, and leaves a message for gpucontext_error(). */
#ifndef GPUARRAY_CONFIG
#define GPUARRAY_CONFIG

#include <gpuarray/abi_version.h>
#include <stdint.h>
#include <sys/types.h>

#define GPUARRAY_API_VERSION 2

#define GPUARRAY_PUBLIC __attribute__((visibility("default")))

#endif
