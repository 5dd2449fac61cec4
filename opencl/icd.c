#include "config.h"

#include "opencl/icd.h"

#include "modules/support.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#define DRIVER_PACKAGES                                                                            \
    "nvidia-opencl-icd, intel-opencl-icd or mesa-opencl-icd on Debian, or pocl-opencl-icd to run " \
    "on the processor"

typedef struct survey {
    int nfiles;
    char faults[1024];
} survey;

int icd_platforms(cl_platform_id *platforms, int capacity)
{
    char *drivers = getenv("OCL_ICD_FILENAMES");
    size_t length = drivers ? strlen(drivers) : 0;
    cl_uint count = 0;
    cl_int code = clGetPlatformIDs((cl_uint)capacity, platforms, &count);

    /* CUDA's loader splits that list in place, which would leave a child process one driver. */
    for (size_t i = 0; i < length; i++)
        if (drivers[i] == '\0')
            drivers[i] = ':';
    return code == CL_SUCCESS ? (int)smaller(count, capacity) : 0;
}

/* A file, a folder or a library, as the loaders take it from the environment. */
static const char *vendors_place(void)
{
    static const char *const variables[] = {"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"};
    for (int i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        if (value && *value)
            return value;
    }
    return "/etc/OpenCL/vendors";
}

/* What is wrong with the library that a vendor file names, or NULL. */
static const char *fault_of(const char *vendor_file)
{
    char name[PATH_MAX] = "";
    FILE *file = fopen(vendor_file, "re");
    if (!file)
        return "the file cannot be read";
    bool has_line = fgets(name, sizeof name, file);
    fclose(file);
    name[strcspn(name, "\r\n")] = '\0';
    if (!has_line || !*name)
        return "the file names no library";

    /* It stays loaded: drivers do not expect to be unloaded. */
    void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return dlerror();
    return dlsym(library, "clGetExtensionFunctionAddress") ? NULL
                                                           : "its library is not an OpenCL driver";
}

static void survey_vendors(const char *place, survey *found)
{
    char pattern[PATH_MAX];
    const char *suffix = strrchr(place, '.');
    bool is_file = suffix && strcmp(suffix, ".icd") == 0;
    snprintf(pattern, sizeof pattern, "%s%s", place, is_file ? "" : "/*.icd");

    glob_t files = {0};
    if (glob(pattern, 0, NULL, &files) == 0)
        found->nfiles = (int)files.gl_pathc;
    for (int i = 0; i < found->nfiles; i++) {
        const char *fault = fault_of(files.gl_pathv[i]);
        if (fault)
            append(found->faults, sizeof found->faults, "%s%s: %s", *found->faults ? "; " : "",
                   files.gl_pathv[i], fault);
    }
    globfree(&files);
}

void icd_explain_no_device(const char *platforms)
{
    const char *place = vendors_place();
    survey found = {0};
    survey_vendors(place, &found);

    if (*found.faults)
        services->fail(GPA_ERROR_NO_DEVICE,
                       "an OpenCL driver is registered but does not load (%s). Reinstall that "
                       "driver, or remove its vendor file",
                       found.faults);
    else if (found.nfiles == 0 && !*platforms)
        services->fail(GPA_ERROR_NO_DEVICE,
                       "no OpenCL driver is installed: the loader %s finds no vendor file in %s. "
                       "Install " DRIVER_PACKAGES,
                       library_at(clGetPlatformIDs).text, place);
    else
        services->fail(GPA_ERROR_NO_DEVICE,
                       "the OpenCL drivers in %s load, but offer no device (platforms: %s). Check "
                       "that one is for this hardware, and that you may open its files in /dev",
                       place, *platforms ? platforms : "none");
}

gpa_status icd_check_environment(void)
{
    static const char *const prefixes[] = {"OCL_ICD_", "OPENCL_", "POCL_"};

    for (char **entry = getauxval(AT_SECURE) ? environ : NULL; entry && *entry; entry++)
        for (int i = 0; i < COUNT_OF(prefixes); i++)
            if (strncmp(*entry, prefixes[i], strlen(prefixes[i])) == 0)
                return FAIL(GPA_ERROR_NO_DEVICE,
                            "%.*s is set in a setuid or setgid program, and could choose the code "
                            "that OpenCL runs; unset it",
                            (int)strcspn(*entry, "="), *entry);
    return GPA_OK;
}
