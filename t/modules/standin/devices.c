/* The stand-in driver's start-up, devices and contexts. */
#include "t/modules/standin/standin.h"

#include <stdio.h>

#define MAX_GPUS 8

struct CUctx_st {
    char unused;
};

static struct CUctx_st primary_contexts[MAX_GPUS];
static _Thread_local CUcontext current;

CUcontext standin_context(void)
{
    return current;
}

bool standin_owns(const void *object)
{
    return current && object && ((const owned *)object)->context == current;
}

CUresult cuInit(unsigned flags)
{
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (flags != 0)
        return CUDA_ERROR_INVALID_VALUE;
    if (setting("STANDIN_CUDA_GPUS", 1) == 0 || (visible && (*visible < '0' || *visible > '9')))
        return CUDA_ERROR_NO_DEVICE;
    return (CUresult)setting("STANDIN_CUDA_INIT", CUDA_SUCCESS);
}

CUresult cuDriverGetVersion(int *version)
{
    if (setting("STANDIN_CUDA_INIT", CUDA_SUCCESS) == CUDA_ERROR_STUB_LIBRARY)
        return CUDA_ERROR_STUB_LIBRARY;
    *version = (int)setting("STANDIN_CUDA_VERSION", CUDA_VERSION);
    return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char **name)
{
    *name = error == CUDA_SUCCESS ? "CUDA_SUCCESS" : "CUDA_ERROR_STANDIN";
    return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char **description)
{
    *description = error == CUDA_SUCCESS ? "no error" : "the stand-in refuses";
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count)
{
    long gpus = setting("STANDIN_CUDA_GPUS", 1);
    *count = gpus < MAX_GPUS ? (int)gpus : MAX_GPUS;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    int count;
    cuDeviceGetCount(&count);
    *device = ordinal;
    return ordinal >= 0 && ordinal < count ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device)
{
    snprintf(name, size, "Stand-in %c", 'A' + device);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetPCIBusId(char *id, int size, CUdevice device)
{
    snprintf(id, size, "0000:%02X:00.0", 0x3b + device);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device)
{
    for (int i = 0; i < 16; i++)
        uuid->bytes[i] = (char)(0x11 * i + device);
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device)
{
    (void)device;
    *bytes = (size_t)setting("STANDIN_CUDA_MEMORY", 16384) << 20;
    return CUDA_SUCCESS;
}

static long attribute_value(CUdevice_attribute attribute)
{
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
        return setting("STANDIN_CUDA_CAPABILITY", 90) / 10;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
        return setting("STANDIN_CUDA_CAPABILITY", 90) % 10;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_MODE:
        return setting("STANDIN_CUDA_MODE", CU_COMPUTEMODE_DEFAULT);
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
        return 132;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
        return 1024;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK:
        return 48 << 10;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN:
        return 227 << 10;
    default:
        return -1;
    }
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
    (void)device;
    *value = (int)attribute_value(attribute);
    return *value < 0 ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    if (attribute_value(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) != CU_COMPUTEMODE_DEFAULT)
        return CUDA_ERROR_DEVICE_UNAVAILABLE;
    *context = &primary_contexts[device];
    return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context)
{
    *context = current;
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context)
{
    current = context;
    return CUDA_SUCCESS;
}

#define MOST_PUSHED 8

static _Thread_local CUcontext covered[MOST_PUSHED];
static _Thread_local int ncovered;

CUresult cuCtxPushCurrent(CUcontext context)
{
    if (ncovered == MOST_PUSHED)
        return CUDA_ERROR_OUT_OF_MEMORY;
    covered[ncovered++] = current;
    return cuCtxSetCurrent(context);
}

CUresult cuCtxPopCurrent(CUcontext *context)
{
    *context = current;
    return cuCtxSetCurrent(ncovered > 0 ? covered[--ncovered] : NULL);
}

static unsigned primary_flags;

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active)
{
    (void)device;
    *flags = primary_flags;
    *active = 1;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags)
{
    (void)device;
    primary_flags = flags;
    return CUDA_SUCCESS;
}
