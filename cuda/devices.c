#include "config.h"

#include "cuda/devices.h"

#include "cuda/compiler.h"
#include "cuda/context.h"

#include <ctype.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

/* What every GPU and driver allows; more takes Volta and CUDA 12.1. */
#define MAX_PARAMETER_BYTES 4096

/* Two arrays in step. */
static gpi_device *devices;
static cuda_gpu *gpus;
static int ngpus;

/* Leaves the first failure in `*result`, so that a run of queries needs one check. */
static int attribute(const cuda_gpu *gpu, CUdevice_attribute which, CUresult *result)
{
    int value = 0;
    if (*result == CUDA_SUCCESS)
        *result = driver.cuDeviceGetAttribute(&value, which, gpu->handle);
    return value;
}

static void identify(cuda_gpu *gpu, gpa_device_info *info)
{
    snprintf(gpu->name, sizeof gpu->name, "cuda%d", gpu->ordinal);
    snprintf(gpu->driver, sizeof gpu->driver, "CUDA %d.%d", MAJOR_MINOR(driver.version));
    info->name = gpu->name;
    info->backend = "cuda";
    info->product = gpu->product;
    info->driver = gpu->driver;

    if (driver.cuDeviceGetPCIBusId(gpu->pci_id, sizeof gpu->pci_id, gpu->handle) == CUDA_SUCCESS) {
        for (char *c = gpu->pci_id; *c; c++)
            *c = (char)tolower((unsigned char)*c);
        info->pci_id = gpu->pci_id;
    }
    CUuuid uuid;
    if (driver.cuDeviceGetUuid(&uuid, gpu->handle) == CUDA_SUCCESS) {
        format_uuid(gpu->uuid, (const unsigned char *)uuid.bytes);
        info->uuid = gpu->uuid;
    }
}

static CUresult describe(int ordinal, cuda_gpu *gpu, gpi_device *device)
{
    size_t memory = 0;
    CUresult result = driver.cuDeviceGet(&gpu->handle, ordinal);
    if (result == CUDA_SUCCESS)
        result = driver.cuDeviceGetName(gpu->product, sizeof gpu->product, gpu->handle);
    if (result == CUDA_SUCCESS)
        result = driver.cuDeviceTotalMem(&memory, gpu->handle);
    int major = attribute(gpu, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &result);
    int minor = attribute(gpu, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &result);
    device->info.compute_units = attribute(gpu, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &result);
    device->max_group_size = attribute(gpu, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, &result);
    device->local_memory = attribute(gpu, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, &result);
    if (result != CUDA_SUCCESS)
        return result;

    gpu->ordinal = ordinal;
    gpu->capability = 10 * major + minor;
    identify(gpu, &device->info);
    device->info.memory = memory;
    device->info.features =
        GPA_DEVICE_GPU | GPA_DEVICE_FLOAT64 | GPA_DEVICE_SUBNORMALS | GPA_DEVICE_EXACT_DIVISION;
    device->max_parameter_bytes = MAX_PARAMETER_BYTES;
    device->max_allocation = memory;
    device->tensor_cores = gpu->capability >= 80;

    compiler_describe(gpu->capability, gpu->toolchain, sizeof gpu->toolchain);
    append(gpu->toolchain, sizeof gpu->toolchain, "; %s; %s (%s)", gpu->product, gpu->driver,
           driver.path.text);
    device->toolchain = gpu->toolchain;
    return CUDA_SUCCESS;
}

gpa_status devices_list(const gpi_device **list, int *count)
{
    gpa_status status = driver_start(&ngpus);
    if (status != GPA_OK)
        return status;

    devices = calloc(ngpus, sizeof *devices);
    gpus = calloc(ngpus, sizeof *gpus);
    if (!devices || !gpus)
        status = FAIL_HOST_MEMORY();
    for (int i = 0; i < ngpus && status == GPA_OK; i++)
        status = driver_check(describe(i, &gpus[i], &devices[i]), "describing a GPU");
    if (status != GPA_OK) {
        free(gpus);
        free(devices);
        return status;
    }
    *list = devices;
    *count = ngpus;
    return GPA_OK;
}

const gpi_device *devices_with_handle(CUdevice handle)
{
    for (int i = 0; i < ngpus; i++)
        if (gpus[i].handle == handle)
            return &devices[i];
    return NULL;
}

static gpa_status explain_no_context(const cuda_gpu *gpu, CUresult failure)
{
    CUresult result = CUDA_SUCCESS;
    int mode = attribute(gpu, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, &result);
    if (failure == CUDA_ERROR_OUT_OF_MEMORY ||
        (failure != CUDA_ERROR_DEVICE_UNAVAILABLE && mode == CU_COMPUTEMODE_DEFAULT))
        return driver_check(failure, "opening a GPU");

    char names[512] = "";
    for (int i = 0; i < ngpus; i++)
        append(names, sizeof names, "%s%s", i ? ", " : "", gpus[i].name);
    const char *problem = "is busy or unavailable. See what nvidia-smi says of it";
    if (mode == CU_COMPUTEMODE_EXCLUSIVE_PROCESS)
        problem = "is in exclusive mode, and busy with another process. Wait for that process, or "
                  "allow sharing with nvidia-smi -c DEFAULT";
    else if (mode == CU_COMPUTEMODE_PROHIBITED)
        problem = "is set to prohibit computing. Allow it with nvidia-smi -c DEFAULT";
    return FAIL(GPA_ERROR_NO_DEVICE, "%s (%s) %s. The driver %s has these devices: %s", gpu->name,
                gpu->product, problem, driver.path.text, names);
}

/* Like the CUDA runtime, this holds a primary context until the process ends: it takes a long time
 * to make, and may be current on any thread. */
gpa_status devices_acquire(const gpi_device *device, const cuda_gpu **gpu)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    cuda_gpu *found = &gpus[device - devices];
    gpa_status status = compiler_check_gpu(&device->info, found->capability);
    if (status != GPA_OK)
        return status;

    CUresult result = CUDA_SUCCESS;
    pthread_mutex_lock(&lock);
    if (!found->context) {
        CUcontext context = NULL;
        result = driver.cuDevicePrimaryCtxRetain(&context, found->handle);
        found->context = result == CUDA_SUCCESS ? context : NULL;
        if (found->ordinal == 0)
            context_set_default(found->context);
    }
    pthread_mutex_unlock(&lock);
    if (result != CUDA_SUCCESS)
        return explain_no_context(found, result);

    watch_for_exit();
    *gpu = found;
    return GPA_OK;
}
