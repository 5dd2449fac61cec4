/* The folder in which compiled kernels are kept for later processes.
 *
 * It is $GPUARRAY_CACHE_PATH, or else `gpuarray` in $XDG_CACHE_HOME or in `$HOME/.cache`. None of
 * these functions creates it, and other processes may use it meanwhile. */
#ifndef GPUARRAY_CACHE_H
#define GPUARRAY_CACHE_H

#include <gpuarray/status.h>

GPA_BEGIN_DECLS

/** Sets `*path` to the folder's name, to release with free(), or to NULL if the cache is off. */
GPA_API gpa_status gpa_cache_path(char **path);

/** Makes `path` the folder for the whole process, whatever the environment says. "" turns the cache
 *  off, and NULL goes back to the environment. A path that is too long is GPA_ERROR_VALUE. */
GPA_API gpa_status gpa_cache_set_path(const char *path);

/** The size in bytes beyond which the least recently used kernels are removed. */
GPA_API uint64_t gpa_cache_limit(void);

/** Counts the kernels in the folder, and their bytes. Both are 0 if there is no folder. One that
 *  cannot be read, or that another user can write to, is GPA_ERROR_IO. */
GPA_API gpa_status gpa_cache_usage(uint64_t *kernels, uint64_t *bytes);

/** Removes the kernels from the folder, and leaves any other file. Kernels that a context has
 *  loaded stay loaded. It fails as gpa_cache_usage() does, or if a kernel cannot be removed. */
GPA_API gpa_status gpa_cache_clear(void);

GPA_END_DECLS

#endif
