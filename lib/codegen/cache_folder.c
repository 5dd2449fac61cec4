#include <config.h>

#include "codegen/cache_folder.h"

#include "core/files.h"
#include "core/log.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* A process measures the folder at its first store, and again each time it has added this much.
 * Trimming leaves that much room, so one process alone never passes the limit. */
#define HEADROOM (GPI_CACHE_LIMIT / 16)

/* A draft takes milliseconds to write. One this old has lost its writer. */
#define ABANDONED_SECONDS 3600

typedef struct location {
    char path[PATH_MAX];
    size_t given; /* The length of the part that must exist already. */
} location;

typedef struct entry {
    char name[GPI_CACHE_NAME_SIZE];
    struct timespec used;
    uint64_t bytes;
} entry;

typedef struct listing {
    entry *entries;
    size_t count, capacity;
    uint64_t bytes;
} listing;

static struct {
    pthread_mutex_t lock;
    atomic_bool is_set;
    char path[PATH_MAX];
} chosen = {.lock = PTHREAD_MUTEX_INITIALIZER};

void gpi_cache_folder_choose(const char *path)
{
    pthread_mutex_lock(&chosen.lock);
    if (path)
        snprintf(chosen.path, sizeof chosen.path, "%s", path);
    chosen.is_set = path != NULL;
    pthread_mutex_unlock(&chosen.lock);
}

static bool locate(location *place)
{
    const char *base = secure_getenv("GPUARRAY_CACHE_PATH"), *rest = "";

    place->given = 0;
    if (chosen.is_set) {
        pthread_mutex_lock(&chosen.lock);
        memcpy(place->path, chosen.path, sizeof chosen.path);
        pthread_mutex_unlock(&chosen.lock);
        return place->path[0] != '\0';
    }
    if (!base) {
        base = secure_getenv("XDG_CACHE_HOME");
        rest = "/gpuarray";
        if (!base || base[0] != '/') {
            base = secure_getenv("HOME");
            rest = "/.cache/gpuarray";
            /* Services and package builds have a HOME that is meant not to exist. */
            place->given = base ? strlen(base) : 0;
        }
    }
    return base && base[0] && snprintf(place->path, PATH_MAX, "%s%s", base, rest) < PATH_MAX;
}

bool gpi_cache_folder_path(char path[PATH_MAX])
{
    location place;

    if (!locate(&place))
        return false;
    memcpy(path, place.path, strlen(place.path) + 1);
    return true;
}

/* Failures show when the folder is opened. */
static void make_folders(location *place)
{
    for (char *slash = place->path + place->given; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(place->path, 0700);
        *slash = '/';
    }
    mkdir(place->path, 0700);
}

bool gpi_cache_trusts(const struct stat *status)
{
    return (status->st_uid == geteuid() || status->st_uid == 0) &&
           !(status->st_mode & (S_IWGRP | S_IWOTH));
}

int gpi_cache_folder_open(bool create)
{
    static atomic_bool warned;
    const int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
    location place;
    struct stat status;

    if (!locate(&place)) {
        errno = ENOENT;
        return -1;
    }
    int folder = open(place.path, flags);
    if (folder < 0 && errno == ENOENT && create) {
        make_folders(&place);
        folder = open(place.path, flags);
    }
    if (folder < 0)
        return -1;
    if (fstat(folder, &status) == 0 && gpi_cache_trusts(&status))
        return folder;

    close(folder);
    if (!atomic_exchange(&warned, true))
        gpi_log(GPA_LOG_WARNING,
                "the kernel cache is off, because another user can write to %s; make it yours "
                "alone (chmod go-w), or set GPUARRAY_CACHE_PATH",
                place.path);
    errno = EPERM;
    return -1;
}

static bool is_entry_name(const char *name)
{
    return strspn(name, "0123456789abcdef") == 16 && strcmp(name + 16, GPI_CACHE_SUFFIX) == 0;
}

static bool add_entry(listing *list, const char *name, const struct stat *status)
{
    if (list->count == list->capacity) {
        size_t capacity = list->capacity ? 2 * list->capacity : 256;
        entry *entries = realloc(list->entries, capacity * sizeof *entries);

        if (!entries)
            return false;
        list->entries = entries;
        list->capacity = capacity;
    }
    entry *added = &list->entries[list->count++];
    memcpy(added->name, name, sizeof added->name);
    added->used = status->st_mtim;
    added->bytes = (uint64_t)status->st_size;
    list->bytes += added->bytes;
    return true;
}

/* Lists the entries, and removes abandoned drafts. The user may keep other files here. Returns 0
 * or an errno. */
static int sweep(int folder, listing *list)
{
    int fd = openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *files = fd < 0 ? NULL : fdopendir(fd);
    int error = files ? 0 : errno;
    struct stat status;

    if (!files) {
        if (fd >= 0)
            close(fd);
        return error;
    }
    for (const struct dirent *file; !error && (file = readdir(files));) {
        const char *name = file->d_name;
        bool draft = strncmp(name, GPI_DRAFT_PREFIX, strlen(GPI_DRAFT_PREFIX)) == 0;

        if (!(draft || is_entry_name(name)) || fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW))
            continue;
        if (draft && time(NULL) - status.st_mtime > ABANDONED_SECONDS)
            unlinkat(folder, name, 0);
        if (!draft && !add_entry(list, name, &status))
            error = ENOMEM;
    }
    closedir(files);
    return error;
}

static int compare_use(const void *left, const void *right)
{
    struct timespec a = ((const entry *)left)->used, b = ((const entry *)right)->used;

    if (a.tv_sec != b.tv_sec)
        return a.tv_sec < b.tv_sec ? -1 : 1;
    return (a.tv_nsec > b.tv_nsec) - (a.tv_nsec < b.tv_nsec);
}

int gpi_cache_folder_trim(int folder, uint64_t target, gpi_cache_usage *left)
{
    listing list = {0};
    int error = sweep(folder, &list);

    *left = (gpi_cache_usage){list.count, list.bytes};
    if (list.entries && list.bytes >= target)
        qsort(list.entries, list.count, sizeof *list.entries, compare_use);
    /* A crash can leave an entry of no bytes, which a target of 0 removes too. */
    for (size_t i = 0; list.entries && i < list.count && (left->bytes > target || target == 0);
         i++) {
        /* Another process may have removed it first, which serves as well. */
        if (unlinkat(folder, list.entries[i].name, 0) != 0 && errno != ENOENT) {
            error = errno;
            continue;
        }
        left->entries--;
        left->bytes -= list.entries[i].bytes;
    }
    free(list.entries);
    return error;
}

void gpi_cache_folder_grew(int folder, uint64_t bytes)
{
    static _Atomic uint64_t added = HEADROOM;

    if (atomic_fetch_add(&added, bytes) + bytes <= HEADROOM)
        return;
    added = 0;
    gpi_cache_folder_trim(folder, GPI_CACHE_LIMIT - HEADROOM, &(gpi_cache_usage){0});
}
