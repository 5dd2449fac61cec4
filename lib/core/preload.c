#include "config.h"

#include "core/preload.h"

#include "core/error.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

typedef struct preload {
    struct preload *next;
    char path[];
} preload;

/* Like the modules, these last as long as the process. */
static preload *lists[GPI_MODULE_COUNT];

gpa_status gpi_preload_add(gpi_module_id id, const char *path)
{
    size_t size = strlen(path) + 1;
    preload *added = calloc(1, sizeof *added + size);
    preload **end = &lists[id];

    if (!added)
        return gpi_fail_host_memory();
    memcpy(added->path, path, size);
    while (*end)
        end = &(*end)->next;
    *end = added;
    return GPA_OK;
}

/* Opening by path would load a second copy beside one of the same name from another folder. */
gpa_status gpi_preload_run(gpi_module_id id)
{
    for (const preload *library = lists[id]; library; library = library->next) {
        const char *slash = strrchr(library->path, '/');
        if (!dlopen(slash ? slash + 1 : library->path, RTLD_LAZY | RTLD_NOLOAD) &&
            !dlopen(library->path, RTLD_LAZY | RTLD_LOCAL))
            return gpi_fail(GPA_ERROR_NO_DEVICE,
                            "%s, which was chosen for this module, does not load: %s; reinstall it",
                            library->path, dlerror());
    }
    return GPA_OK;
}
