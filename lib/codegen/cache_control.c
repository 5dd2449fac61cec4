/* The public view of the disk cache. Unlike the cache itself, it reports what goes wrong. */
#include <config.h>

#include "codegen/cache_folder.h"
#include "core/error.h"

#include <errno.h>
#include <gpuarray/cache.h>
#include <string.h>
#include <unistd.h>

static gpa_status fail(const char *operation, int error)
{
    char path[PATH_MAX] = "";

    gpi_cache_folder_path(path);
    return gpi_fail(GPA_ERROR_IO, "%s: %s: %s", operation, path, strerror(error));
}

/* Measures what is left after trimming the folder to `target` bytes. */
static gpa_status survey(const char *operation, uint64_t target, gpi_cache_usage *left)
{
    int folder = gpi_cache_folder_open(false);

    *left = (gpi_cache_usage){0};
    if (folder < 0)
        return errno == ENOENT ? GPA_OK : fail(operation, errno);
    int error = gpi_cache_folder_trim(folder, target, left);
    close(folder);
    return error ? fail(operation, error) : GPA_OK;
}

gpa_status gpa_cache_path(char **path)
{
    char found[PATH_MAX], *copy = NULL;

    if (!path)
        return gpi_fail(GPA_ERROR_VALUE, "cache_path: the output is NULL");
    if (gpi_cache_folder_path(found) && !(copy = strdup(found)))
        return gpi_fail_host_memory();
    *path = copy;
    return GPA_OK;
}

gpa_status gpa_cache_set_path(const char *path)
{
    if (path && strlen(path) >= PATH_MAX)
        return gpi_fail(GPA_ERROR_VALUE,
                        "cache_set_path: the path has %zu bytes, and %d are allowed", strlen(path),
                        PATH_MAX - 1);
    gpi_cache_folder_choose(path);
    return GPA_OK;
}

uint64_t gpa_cache_limit(void)
{
    return GPI_CACHE_LIMIT;
}

gpa_status gpa_cache_usage(uint64_t *kernels, uint64_t *bytes)
{
    gpi_cache_usage usage;

    if (!kernels || !bytes)
        return gpi_fail(GPA_ERROR_VALUE, "cache_usage: an output is NULL");
    gpa_status status = survey("cache_usage", UINT64_MAX, &usage);
    if (status == GPA_OK) {
        *kernels = usage.entries;
        *bytes = usage.bytes;
    }
    return status;
}

gpa_status gpa_cache_clear(void)
{
    gpi_cache_usage left;
    return survey("cache_clear", 0, &left);
}
