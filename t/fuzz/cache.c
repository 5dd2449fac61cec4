/* Entries of the kernel cache. The input is the difference from a true entry, and gives its length.
 */
#include "config.h"

#include "fuzz.h"

#include "codegen/cache_folder.h"
#include "codegen/disk_cache.h"
#include "core/log.h"

#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define KEY "toolchain", "source"

static const char binary[] = "a kernel";
static uint8_t entry[256];
static ssize_t entry_bytes;

/* The cache's only message is that its folder cannot be trusted. */
void gpi_log(gpa_log_level level, const char *format, ...)
{
    (void)level, (void)format;
    abort();
}

static int open_entry(void)
{
    glob_t found;

    gpi_cache_folder_choose("cache");
    gpi_disk_cache_store(KEY, binary, sizeof binary);
    if (glob("cache/*" GPI_CACHE_SUFFIX, 0, NULL, &found) != 0)
        abort();
    int fd = open(found.gl_pathv[0], O_RDWR);
    globfree(&found);
    if ((entry_bytes = read(fd, entry, sizeof entry)) <= 0)
        abort();
    return fd;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static int fd = -1;
    uint8_t changed[sizeof entry];
    size_t bytes;

    if (size > sizeof entry)
        return 0;
    fd = fd < 0 ? open_entry() : fd;
    for (size_t i = 0; i < size; i++)
        changed[i] = entry[i] ^ data[i];
    if (ftruncate(fd, 0) != 0 || pwrite(fd, changed, size, 0) != (ssize_t)size)
        abort();

    void *loaded = gpi_disk_cache_load(KEY, &bytes);
    bool is_true = (ssize_t)size == entry_bytes && memcmp(changed, entry, size) == 0;
    if (is_true != (loaded != NULL) ||
        (loaded && (bytes != sizeof binary || memcmp(loaded, binary, bytes) != 0)))
        abort();
    free(loaded);
    return 0;
}
