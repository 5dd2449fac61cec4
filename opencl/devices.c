#include "config.h"

#include "opencl/devices.h"

#include "opencl/icd.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Queries of cl_khr_device_uuid and cl_khr_pci_bus_info, which older headers lack. */
#define DEVICE_UUID 0x106A
#define DEVICE_PCI_BUS_INFO 0x410F

/* Without -w, compilers built on Clang print a count of their warnings to stderr. */
#define BUILD_OPTIONS "-cl-std=CL1.2 -w"
#define EXACT_DIVISION_OPTION " -cl-fp32-correctly-rounded-divide-sqrt"

enum {
    MAX_PLATFORMS = 32,
    MAX_DEVICES = 256
};

/* Two arrays in step. */
static gpi_device *listed;
static opencl_device *devices;
static int ndevices;

/* A failed query leaves the variable as it was. */
#define QUERY(id, what, variable)                                                                  \
    (clGetDeviceInfo(id, what, sizeof(variable), &(variable), NULL) == CL_SUCCESS)

static int clamp_to_int(uint64_t value)
{
    return value < INT_MAX ? (int)value : INT_MAX;
}

static void append_platform_string(cl_platform_id platform, cl_platform_info what, char *buffer,
                                   size_t size)
{
    char text[512] = "";
    clGetPlatformInfo(platform, what, sizeof text - 1, text, NULL);
    append(buffer, size, "%s", text);
}

static void append_device_string(cl_device_id id, cl_device_info what, char *buffer, size_t size)
{
    char text[512] = "";
    clGetDeviceInfo(id, what, sizeof text - 1, text, NULL);
    append(buffer, size, "%s", text);
}

static unsigned features_of(cl_device_id id)
{
    cl_device_type type = 0;
    cl_device_fp_config narrow = 0, wide = 0;
    unsigned features = 0;
    if (QUERY(id, CL_DEVICE_TYPE, type) && !(type & CL_DEVICE_TYPE_CPU))
        features |= GPA_DEVICE_GPU;
    if (QUERY(id, CL_DEVICE_DOUBLE_FP_CONFIG, wide) && wide)
        features |= GPA_DEVICE_FLOAT64;
    if (QUERY(id, CL_DEVICE_SINGLE_FP_CONFIG, narrow) && (narrow & CL_FP_DENORM))
        features |= GPA_DEVICE_SUBNORMALS;
    if (narrow & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
        features |= GPA_DEVICE_EXACT_DIVISION;
    return features;
}

static const char *problem_of(cl_device_id id)
{
    cl_bool yes = CL_FALSE;
    if (QUERY(id, CL_DEVICE_AVAILABLE, yes) && !yes)
        return "its driver marks it as unavailable";
    if (QUERY(id, CL_DEVICE_COMPILER_AVAILABLE, yes) && !yes)
        return "its driver has no compiler; install the driver's compiler package";

    char version[512] = "";
    append_device_string(id, CL_DEVICE_OPENCL_C_VERSION, version, sizeof version);
    if (strstr(version, "OpenCL C 1.0") || strstr(version, "OpenCL C 1.1"))
        return "its driver is older than OpenCL 1.2; install a newer one";
    return NULL;
}

static void identify(opencl_device *device, gpa_device_info *info)
{
    append_device_string(device->id, CL_DEVICE_NAME, device->product, sizeof device->product);
    append_platform_string(device->platform, CL_PLATFORM_NAME, device->driver,
                           sizeof device->driver);
    append(device->driver, sizeof device->driver, " ");
    append_device_string(device->id, CL_DRIVER_VERSION, device->driver, sizeof device->driver);
    info->name = device->name;
    info->backend = "opencl";
    info->product = device->product;
    info->driver = device->driver;

    cl_uint pci[4];
    if (QUERY(device->id, DEVICE_PCI_BUS_INFO, pci)) {
        snprintf(device->pci_id, sizeof device->pci_id, "%04x:%02x:%02x.%x", pci[0], pci[1] & 0xff,
                 pci[2] & 0x1f, pci[3] & 7);
        info->pci_id = device->pci_id;
    }
    unsigned char uuid[16];
    if ((info->features & GPA_DEVICE_GPU) && QUERY(device->id, DEVICE_UUID, uuid)) {
        format_uuid(device->uuid, uuid);
        info->uuid = device->uuid;
    }
}

static void read_limits(cl_device_id id, gpi_device *out)
{
    cl_ulong bytes;
    cl_uint units;
    size_t size, sizes[8];
    if (QUERY(id, CL_DEVICE_GLOBAL_MEM_SIZE, bytes))
        out->info.memory = bytes;
    if (QUERY(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, bytes))
        out->max_allocation = bytes;
    if (QUERY(id, CL_DEVICE_LOCAL_MEM_SIZE, bytes))
        out->local_memory = clamp_to_int(bytes);
    if (QUERY(id, CL_DEVICE_MAX_COMPUTE_UNITS, units))
        out->info.compute_units = clamp_to_int(units);
    if (QUERY(id, CL_DEVICE_MAX_PARAMETER_SIZE, size))
        out->max_parameter_bytes = clamp_to_int(size);
    if (QUERY(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, size) &&
        QUERY(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizes))
        out->max_group_size = clamp_to_int(size < sizes[0] ? size : sizes[0]);
}

static void describe(opencl_device *device, gpi_device *out)
{
    out->info.features = features_of(device->id);
    identify(device, &out->info);
    read_limits(device->id, out);
    device->problem = problem_of(device->id);
    device->build_options = out->info.features & GPA_DEVICE_EXACT_DIVISION
                                ? BUILD_OPTIONS EXACT_DIVISION_OPTION
                                : BUILD_OPTIONS;
    /* PoCL 3.1 makes a binary by compiling again, which takes a small kernel's first run from
     * 0.29 s to 0.53 s. Its own cache serves a later process in 0.03 s. */
    device->binaries_are_cheap = !strstr(device->driver, "Portable Computing Language");

    char *toolchain = device->toolchain;
    const size_t size = sizeof device->toolchain;
    append(toolchain, size, "%s; %s; %s; ", device->build_options, device->product, device->driver);
    append_device_string(device->id, CL_DEVICE_VERSION, toolchain, size);
    append(toolchain, size, "; ");
    append_platform_string(device->platform, CL_PLATFORM_VERSION, toolchain, size);
    out->toolchain = toolchain;
}

/* What a pass over the platforms finds. */
typedef struct census {
    int count;
    struct {
        cl_platform_id platform;
        cl_device_id id;
        int platform_number, number;
    } entries[MAX_DEVICES];
    char platform_names[512];
} census;

static void add_platform(census *found, cl_platform_id platform, int platform_number)
{
    char *names = found->platform_names;
    append(names, sizeof found->platform_names, "%s", platform_number ? ", " : "");
    append_platform_string(platform, CL_PLATFORM_NAME, names, sizeof found->platform_names);

    cl_device_id ids[MAX_DEVICES];
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count) != CL_SUCCESS)
        return;
    for (int i = 0; i < (int)count && found->count < MAX_DEVICES; i++, found->count++) {
        found->entries[found->count].platform = platform;
        found->entries[found->count].id = ids[i];
        found->entries[found->count].platform_number = platform_number;
        found->entries[found->count].number = i;
    }
}

gpa_status devices_list(const gpi_device **list, int *count)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    census found = {0};

    if (icd_check_environment() != GPA_OK)
        return GPA_ERROR_NO_DEVICE;
    for (int i = 0, n = icd_platforms(platforms, MAX_PLATFORMS); i < n; i++)
        add_platform(&found, platforms[i], i);
    if (found.count == 0) {
        icd_explain_no_device(found.platform_names);
        return GPA_ERROR_NO_DEVICE;
    }

    listed = calloc(found.count, sizeof *listed);
    devices = calloc(found.count, sizeof *devices);
    if (!listed || !devices) {
        free(devices);
        free(listed);
        return FAIL_HOST_MEMORY();
    }
    for (int i = 0; i < found.count; i++) {
        devices[i].platform = found.entries[i].platform;
        devices[i].id = found.entries[i].id;
        snprintf(devices[i].name, sizeof devices[i].name, "opencl%d:%d",
                 found.entries[i].platform_number, found.entries[i].number);
        describe(&devices[i], &listed[i]);
    }
    *list = listed;
    *count = ndevices = found.count;
    return GPA_OK;
}

opencl_device *devices_find(const gpi_device *device)
{
    return &devices[device - listed];
}

const gpi_device *devices_with_id(cl_device_id id)
{
    for (int i = 0; i < ndevices; i++)
        if (devices[i].id == id)
            return &listed[i];
    return NULL;
}

/* CLBlast keeps the programs that it builds for a context, and so the context itself, until the
 * process ends. With one context for each queue, every queue would leak one and build again. */
gpa_status devices_context(opencl_device *device, cl_context *context)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                          (cl_context_properties)device->platform, 0};
    cl_int code = CL_SUCCESS;
    pthread_mutex_lock(&lock);
    if (!device->context)
        device->context = clCreateContext(properties, 1, &device->id, NULL, NULL, &code);
    if (code == CL_SUCCESS)
        *context = device->context;
    pthread_mutex_unlock(&lock);
    return opencl_check(code, "opening a device");
}
