/* The folder of the disk cache: where it is, whether to trust it, and how large it may grow. */
#ifndef GPI_CODEGEN_CACHE_FOLDER_H
#define GPI_CODEGEN_CACHE_FOLDER_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

/* The most bytes that entries may take. Tests build with less. */
#ifndef GPI_CACHE_LIMIT
#define GPI_CACHE_LIMIT (UINT64_C(256) << 20)
#endif

/* An entry is named by 16 hexadecimal digits and this. */
#define GPI_CACHE_SUFFIX ".kernel"
#define GPI_CACHE_NAME_SIZE (16 + sizeof GPI_CACHE_SUFFIX)

typedef struct gpi_cache_usage {
    uint64_t entries, bytes;
} gpi_cache_usage;

/* Puts a path shorter than PATH_MAX in the place of the environment's, or with NULL, stops. */
void gpi_cache_folder_choose(const char *path);

/* The folder that the environment names now; false if the cache is off. */
bool gpi_cache_folder_path(char path[PATH_MAX]);

/* Opens the folder that the environment names now, first making it if `create`. Fails with -1 and
 * errno, which is ENOENT if there is none and EPERM if it cannot be trusted. */
int gpi_cache_folder_open(bool create);

/* Whether only this user or root can have written a file or a folder. Entries are code that we run.
 */
bool gpi_cache_trusts(const struct stat *status);

/* Removes the least recently used entries until at most `target` bytes are left, and measures the
 * rest. Returns 0, or the errno of a step that failed. */
int gpi_cache_folder_trim(int folder, uint64_t target, gpi_cache_usage *left);

/* Accounts for a new entry, and removes the least recently used if the folder is over its limit. */
void gpi_cache_folder_grew(int folder, uint64_t bytes);

#endif
