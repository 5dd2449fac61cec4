/* Choosing which copies of vendor libraries the modules use. */
#ifndef GPUARRAY_PRELOAD_H
#define GPUARRAY_PRELOAD_H

#include <gpuarray/status.h>

GPA_BEGIN_DECLS

/** Chooses a copy of a vendor library for the module named `module`, such as "cuda-blas".
 *
 *  The file `library` is loaded just before the module is, unless the process by then has a library
 *  of that file's name, which should be its soname. Several are loaded in the order of the calls,
 *  and one that does not load makes the module unusable. A module that is already open stays as it
 *  is. An unknown name is GPA_ERROR_VALUE. */
GPA_API gpa_status gpa_module_preload(const char *module, const char *library);

GPA_END_DECLS

#endif
