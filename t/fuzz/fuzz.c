#include "config.h"

#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MEMORY_LIMIT (16 << 20)
#define MOST_PRINTED 4096

gpa_context *fuzz_context(void)
{
    static gpa_context *context;

    if (!context && gpa_context_set_memory_limit(context = gpa_context_open("cpu"), MEMORY_LIMIT))
        abort();
    return context;
}

const char *as_text(const uint8_t *data, size_t size)
{
    static char *text;

    free(text);
    if (!(text = strndup((const char *)data, size)))
        abort();
    return text;
}

const char *as_file(const uint8_t *data, size_t size)
{
    static char path[32];
    static int fd;

    if (!*path) {
        fd = memfd_create("input", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    }
    if (ftruncate(fd, 0) != 0 || pwrite(fd, data, size, 0) != (ssize_t)size)
        abort();
    return path;
}

void examine_outcome(bool succeeded)
{
    if (!succeeded && (gpa_error_status() == GPA_OK || !*gpa_error_message()))
        abort();
    gpa_error_clear();
}

void examine(gpa_array *x)
{
    examine_outcome(x != NULL);
    if (x && gpa_size(x) <= MOST_PRINTED) {
        char *text = gpa_to_string(x);
        examine_outcome(text != NULL);
        free(text);
    }
    gpa_release(x);
}

void end_input(void)
{
    examine_outcome(gpa_synchronize(fuzz_context()) == GPA_OK);
    if (gpa_context_stat(fuzz_context(), GPA_STAT_BYTES_IN_USE) != 0)
        abort();
}
