/* This program's own malloc, write and so on, which the dynamic loader prefers to libc's. Only
 * calls from the library and its modules ever fail, since vendors' libraries do not all survive
 * that. */
#include "config.h"

#include "fault.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_SEGMENTS 32
#define MOST_BLOCKS 8192

/* A sanitizer calls some of these before it is ready for the code that it instruments. */
#ifdef __clang__
#define PLAIN __attribute__((disable_sanitizer_instrumentation, no_sanitize("undefined")))
#else
#define PLAIN __attribute__((no_sanitize("address", "thread", "undefined")))
#endif

static struct {
    uintptr_t start, bytes;
} segments[MOST_SEGMENTS];
static atomic_int nsegments;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *blocks[MOST_BLOCKS];
static atomic_int nblocks;

PLAIN static bool is_watched(uintptr_t address)
{
    for (int i = 0; i < nsegments; i++)
        if (address - segments[i].start < segments[i].bytes)
            return true;
    return false;
}

/* The module for VkFFT has all of that library compiled into it. */
static int watch_object(struct dl_phdr_info *object, size_t size, void *found)
{
    const char *name = strrchr(object->dlpi_name, '/');
    bool is_library = name && strstr(name, "/libgpuarray.so");
    bool is_module = name && name - object->dlpi_name >= 9 && !strncmp(name - 9, "/gpuarray", 9) &&
                     strcmp(name, "/opencl-fft.so") != 0;

    (void)size;
    *(bool *)found |= is_library;
    for (int i = 0; i < object->dlpi_phnum && (is_library || is_module); i++) {
        uintptr_t start = object->dlpi_addr + object->dlpi_phdr[i].p_vaddr;
        if (!(object->dlpi_phdr[i].p_flags & PF_X) || is_watched(start))
            continue;
        if (nsegments == MOST_SEGMENTS)
            abort();
        segments[nsegments].start = start;
        segments[nsegments].bytes = object->dlpi_phdr[i].p_memsz;
        nsegments++;
    }
    return 0;
}

bool libc_watch(void)
{
    bool found = false;

    dl_iterate_phdr(watch_object, &found);
    return found;
}

int libc_blocks_held(void)
{
    return nblocks;
}

PLAIN static void *remember(bool ours, void *block)
{
    if (!ours || !block)
        return block;
    pthread_mutex_lock(&lock);
    if (nblocks == MOST_BLOCKS)
        abort();
    blocks[nblocks++] = block;
    pthread_mutex_unlock(&lock);
    return block;
}

PLAIN static void forget(const void *block)
{
    if (!block || nblocks == 0)
        return;
    pthread_mutex_lock(&lock);
    for (int i = nblocks - 1; i >= 0; i--) {
        if (blocks[i] == block) {
            blocks[i] = blocks[--nblocks];
            break;
        }
    }
    pthread_mutex_unlock(&lock);
}

PLAIN static bool fails(bool ours, unsigned kind)
{
    if (!ours || !fault_strikes(kind))
        return false;
    errno = kind == HOST_MEMORY ? ENOMEM : ENOSPC;
    return true;
}

/* An older dlsym allocates, but can do without. */
PLAIN static void *find_next(const char *name)
{
    static _Thread_local volatile bool searching;

    if (searching)
        return NULL;
    searching = true;
    void *next = dlsym(RTLD_NEXT, name);
    searching = false;
    return next;
}

/* Defines the function `name`. Its body, which follows, has `next`, the function that it hides, and
 * `ours`, whether the caller is subject to faults. A sanitizer may have put the hidden one in this
 * very program, under another name. */
#define LIST(...) __VA_ARGS__
#define REPLACE(type, name, parameters, arguments)                                                 \
    extern __typeof__(name) __interceptor_##name __attribute__((weak, visibility("default")));     \
    PLAIN static type name##_body(__typeof__(name) *next, bool ours, LIST parameters);             \
    PLAIN __attribute__((visibility("default"))) type name(LIST parameters)                        \
    {                                                                                              \
        static __typeof__(name) *_Atomic next;                                                     \
        if (!next)                                                                                 \
            next = __interceptor_##name ? __interceptor_##name                                     \
                                        : (__typeof__(name) *)find_next(#name);                    \
        bool ours = is_watched((uintptr_t)__builtin_return_address(0)) && !fault_exempt;           \
        return name##_body(next, ours, LIST arguments);                                            \
    }                                                                                              \
    PLAIN static type name##_body(__typeof__(name) *next, bool ours, LIST parameters)

REPLACE(void *, malloc, (size_t bytes), (bytes))
{
    return !next || fails(ours, HOST_MEMORY) ? NULL : remember(ours, next(bytes));
}

REPLACE(void *, calloc, (size_t count, size_t size), (count, size))
{
    return !next || fails(ours, HOST_MEMORY) ? NULL : remember(ours, next(count, size));
}

REPLACE(void *, realloc, (void *old, size_t bytes), (old, bytes))
{
    if (fails(ours, HOST_MEMORY))
        return NULL;
    forget(old);
    return remember(ours, next(old, bytes));
}

REPLACE(void *, reallocarray, (void *old, size_t count, size_t size), (old, count, size))
{
    if (fails(ours, HOST_MEMORY))
        return NULL;
    forget(old);
    return remember(ours, next(old, count, size));
}

REPLACE(int, posix_memalign, (void **block, size_t alignment, size_t bytes),
        (block, alignment, bytes))
{
    int error = fails(ours, HOST_MEMORY) ? ENOMEM : next(block, alignment, bytes);

    remember(ours, error ? NULL : *block);
    return error;
}

REPLACE(char *, strdup, (const char *text), (text))
{
    return fails(ours, HOST_MEMORY) ? NULL : remember(ours, next(text));
}

REPLACE(char *, strndup, (const char *text, size_t most), (text, most))
{
    return fails(ours, HOST_MEMORY) ? NULL : remember(ours, next(text, most));
}

REPLACE(void, free, (void *block), (block))
{
    (void)ours;
    forget(block);
    if (next)
        next(block);
}

REPLACE(FILE *, open_memstream, (char **text, size_t *bytes), (text, bytes))
{
    return fails(ours, HOST_MEMORY) ? NULL : next(text, bytes);
}

REPLACE(int, pthread_create,
        (pthread_t * thread, const pthread_attr_t *attributes, void *(*run)(void *), void *data),
        (thread, attributes, run, data))
{
    return fails(ours, HOST_MEMORY) ? EAGAIN : next(thread, attributes, run, data);
}

static bool is_file_to_write(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
           (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

REPLACE(ssize_t, write, (int fd, const void *data, size_t bytes), (fd, data, bytes))
{
    return fails(ours && is_file_to_write(fd), FILE_WRITE) ? -1 : next(fd, data, bytes);
}

/* No test here outlives a crash, so it need not wait for the disk. */
REPLACE(int, fsync, (int fd), (fd))
{
    return fails(ours, FILE_WRITE) ? -1 : ours ? 0 : next(fd);
}

REPLACE(int, close, (int fd), (fd))
{
    bool written = ours && is_file_to_write(fd);
    int result = next(fd);

    return fails(written, FILE_WRITE) ? -1 : result;
}

REPLACE(int, renameat, (int from, const char *old, int to, const char *name), (from, old, to, name))
{
    return fails(ours, FILE_WRITE) ? -1 : next(from, old, to, name);
}
