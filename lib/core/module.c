#include "config.h"

#include "core/module.h"

#include "core/error.h"
#include "core/log.h"
#include "core/preload.h"
#include "core/probe.h"
#include "core/text.h"

#include <gpuarray/preload.h>

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define STRING_(x) #x
#define STRING(x) STRING_(x)

static const struct {
    const char *name, *backend, *package;
    const char *needs; /* What to build it with. */
    const char *option;
} known[GPI_MODULE_COUNT] = {
    [GPI_MODULE_CUDA] = {"cuda", "cuda", "libgpuarray3-cuda", "the CUDA toolkit", "--with-cuda"},
    [GPI_MODULE_CUDA_BLAS] = {"cuda-blas", "cuda", "libgpuarray3-cuda", "cuBLAS", "--with-cuda"},
    [GPI_MODULE_CUDA_DNN] = {"cuda-dnn", "cuda", "libgpuarray3-cudnn", "cuDNN", "--with-cudnn"},
    [GPI_MODULE_CUDA_FFT] = {"cuda-fft", "cuda", "libgpuarray3-cuda", "cuFFT", "--with-cuda"},
    [GPI_MODULE_CUDA_NCCL] = {"cuda-nccl", "cuda", "libgpuarray3-nccl", "NCCL", "--with-nccl"},
    [GPI_MODULE_CUDA_SOLVER] = {"cuda-solver", "cuda", "libgpuarray3-cuda", "cuSOLVER",
                                "--with-cuda"},
    [GPI_MODULE_CUDA_SORT] = {"cuda-sort", "cuda", "libgpuarray3-cuda", "nvcc and CUB",
                              "--with-cub"},
    [GPI_MODULE_OPENCL] = {"opencl", "opencl", "libgpuarray3-opencl", "an OpenCL ICD loader",
                           "--with-opencl"},
    [GPI_MODULE_OPENCL_BLAS] = {"opencl-blas", "opencl", "libgpuarray3-opencl", "CLBlast",
                                "--with-clblast"},
    [GPI_MODULE_OPENCL_FFT] = {"opencl-fft", "opencl", "libgpuarray3-opencl", "VkFFT",
                               "--with-vkfft"},
    [GPI_MODULE_HOST_BLAS] = {"host-blas", "cpu", "libgpuarray3-host", "a CBLAS such as OpenBLAS",
                              "--with-blas"},
    [GPI_MODULE_HOST_FFT] = {"host-fft", "cpu", "libgpuarray3-fftw", "FFTW", "--with-fftw"},
    [GPI_MODULE_HOST_MPI] = {"host-mpi", "cpu", "libgpuarray3-mpi", "an MPI such as Open MPI",
                             "--with-mpi"},
    [GPI_MODULE_HOST_SOLVER] = {"host-solver", "cpu", "libgpuarray3-host", "LAPACKE",
                                "--with-lapack"},
    [GPI_MODULE_HOST_ZLIB] = {"host-zlib", "cpu", "libgpuarray3-host", "zlib", "--with-zlib"},
};

static const gpi_services services = {gpi_fail, gpi_log};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static gpi_module_state states[GPI_MODULE_COUNT];
static atomic_bool tried[GPI_MODULE_COUNT];

/* What an attempt that lacked memory gives. The next may do better, and writes to `states`. */
static gpi_module_state starved[GPI_MODULE_COUNT];

/* The folder beside the shared library, or the configured one if we are linked statically. */
static void default_folder(char *folder, size_t size)
{
    Dl_info self;
    char path[PATH_MAX];

    snprintf(folder, size, "%s", GPI_MODULE_DIR);
    if (!dladdr(&services, &self) || !self.dli_fname || !realpath(self.dli_fname, path))
        return;
    char *slash = strrchr(path, '/');
    if (slash && strstr(slash, "libgpuarray") && strstr(slash, ".so"))
        snprintf(folder, size, "%.*s/" PACKAGE, (int)(slash - path), path);
}

/* The module's file, from malloc. */
static char *find_file(gpi_module_id id)
{
    char fallback[PATH_MAX + sizeof PACKAGE + 1];
    const char *folders = secure_getenv("GPUARRAY_MODULE_PATH");

    if (!folders || !*folders) {
        default_folder(fallback, sizeof fallback);
        folders = fallback;
    }
    for (const char *folder = folders; *folder;) {
        size_t length = folders == fallback ? strlen(folder) : strcspn(folder, ":");
        gpi_text text = {0};
        gpi_text_printf(&text, "%.*s/%s.so", (int)length, folder, known[id].name);
        char *path = gpi_text_finish(&text);
        if (!path || (length > 0 && access(path, F_OK) == 0))
            return path;
        free(path);
        folder += length + (folder[length] == ':');
    }
    return GPI_FAIL_NULL(GPA_ERROR_NO_DEVICE,
                         "gpuarray's %s module is not installed (no %s.so in %s); install the "
                         "package %s, or install %s and rebuild gpuarray %s",
                         known[id].name, known[id].name, folders, known[id].package,
                         known[id].needs, known[id].option);
}

static void *explain_failed_load(gpi_module_id id, const char *path, const char *reason)
{
    /* Such as the system's libstdc++, loaded before a vendor library that brings a later one. */
    if (strstr(reason, ": version `"))
        return GPI_FAIL_NULL(
            GPA_ERROR_NO_DEVICE,
            "%s does not load: %s; the copy of that library in this process is too "
            "old: upgrade it, or name a later one in LD_PRELOAD",
            path, reason);
    return GPI_FAIL_NULL(GPA_ERROR_NO_DEVICE,
                         "%s does not load: %s; install %s, in the version that it was built "
                         "with, or reinstall the package %s",
                         path, reason, known[id].needs, known[id].package);
}

static const gpi_module *open_file(gpi_module_id id, const char *path)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return explain_failed_load(id, path, dlerror());

    const gpi_module *module = dlsym(library, STRING(GPI_MODULE_SYMBOL));
    if (module && module->abi == GPI_MODULE_ABI && strcmp(module->name, known[id].name) == 0)
        return module;
    if (module && module->abi != GPI_MODULE_ABI)
        gpi_fail(GPA_ERROR_NO_DEVICE,
                 "%s has module ABI %d, but this library has %d; install both from one release",
                 path, module->abi, GPI_MODULE_ABI);
    else
        gpi_fail(GPA_ERROR_NO_DEVICE, "%s is not gpuarray's %s module; reinstall the package %s",
                 path, known[id].name, known[id].package);
    dlclose(library);
    return NULL;
}

static bool has_gpu_for(gpi_module_id id)
{
    gpi_gpus_present present = gpi_probe_gpus();
    return (id == GPI_MODULE_CUDA ? present.nvidia : present.other) != NULL;
}

static gpa_module_state load(gpi_module_id id, gpi_module_state *state)
{
    state->info.path = find_file(id);
    if (!state->info.path)
        return GPA_MODULE_ABSENT;
    if (gpi_preload_run(id) != GPA_OK)
        return GPA_MODULE_BROKEN;
    const gpi_module *module = open_file(id, state->info.path);
    if (!module)
        return GPA_MODULE_BROKEN;
    state->info.built_against = module->built_against;
    if (module->init(&services, &state->info.running_with) != GPA_OK)
        return GPA_MODULE_BROKEN;
    if (module->backend && module->backend->list(&state->devices, &state->ndevices) != GPA_OK)
        return has_gpu_for(id) ? GPA_MODULE_BROKEN : GPA_MODULE_NO_DEVICE;
    state->module = module;
    return GPA_MODULE_USABLE;
}

static gpa_module_info describe(gpi_module_id id)
{
    return (gpa_module_info){
        .name = known[id].name, .backend = known[id].backend, .package = known[id].package};
}

/* Returns false if the attempt lacked memory, and so says nothing about the module. */
static bool try_module(gpi_module_id id)
{
    gpi_module_state *state = &states[id];

    state->info = describe(id);
    state->info.state = load(id, state);
    if (state->module) {
        gpi_log(GPA_LOG_INFO, "loaded %s with %s", state->info.path, state->info.running_with);
        return true;
    }
    gpi_log(GPA_LOG_INFO, "%s", gpa_error_message());
    if (gpa_error_status() != GPA_ERROR_MEMORY &&
        (state->info.problem = strdup(gpa_error_message())))
        return true;
    free((char *)state->info.path);
    if (!starved[id].starved) {
        starved[id] = (gpi_module_state){.info = describe(id), .starved = true};
        starved[id].info.state = GPA_MODULE_BROKEN;
        starved[id].info.problem = "out of memory while loading its module";
    }
    return false;
}

/* It takes no lock before the fork, because vendor libraries may fork while we are opening them. A
 * module that another thread was opening is tried afresh. */
static void after_fork_in_child(void)
{
    pthread_mutex_init(&lock, NULL);
    for (int id = 0; id < GPI_MODULE_COUNT; id++)
        states[id].inherited = states[id].info.name != NULL;
}

static void watch_for_fork(void)
{
    pthread_atfork(NULL, NULL, after_fork_in_child);
}

const gpi_module_state *gpi_module_get(gpi_module_id id)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    gpi_saved_error saved;

    if (atomic_load(&tried[id]))
        return &states[id];
    pthread_once(&once, watch_for_fork);
    gpi_error_save(&saved);
    gpi_log_hold();
    pthread_mutex_lock(&lock);
    bool settled = atomic_load(&tried[id]) || try_module(id);
    atomic_store(&tried[id], settled);
    pthread_mutex_unlock(&lock);
    gpi_log_resume();
    gpi_error_restore(&saved);
    return settled ? &states[id] : &starved[id];
}

const gpi_module_state *gpi_module_of(const gpa_module_info *info)
{
    for (int id = 0; id < GPI_MODULE_COUNT; id++)
        if (info == &states[id].info || info == &starved[id].info)
            return gpi_module_get((gpi_module_id)id);
    return NULL;
}

const gpa_module_info *gpa_module_at(int index)
{
    if (index < 0 || index >= GPI_MODULE_COUNT)
        return NULL;
    return &gpi_module_get((gpi_module_id)index)->info;
}

gpa_status gpa_module_preload(const char *module, const char *library)
{
    int id = 0;

    if (!module || !library || !*library)
        return gpi_fail(GPA_ERROR_VALUE, "module_preload: it needs a module's name and a file");
    while (id < GPI_MODULE_COUNT && strcmp(module, known[id].name) != 0)
        id++;
    if (id == GPI_MODULE_COUNT)
        return gpi_fail(GPA_ERROR_VALUE, "module_preload: there is no module \"%s\"", module);
    pthread_mutex_lock(&lock);
    gpa_status status = gpi_preload_add((gpi_module_id)id, library);
    pthread_mutex_unlock(&lock);
    return status;
}
