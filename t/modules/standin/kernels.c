/* The stand-in driver's streams, modules and launches. */
#include "t/modules/standin/standin.h"

#include <elf.h>
#include <stdio.h>
#include <string.h>

/* A module, which is also its one function. */
typedef struct loaded {
    owned owner;
    unsigned shared_bytes; /* The most that a launch may ask for. */
} loaded;

static CUresult create_owned(void *handle, size_t size)
{
    if (!standin_context())
        return CUDA_ERROR_INVALID_CONTEXT;
    owned *made = malloc(size);
    if (!made)
        return CUDA_ERROR_OUT_OF_MEMORY;
    made->context = standin_context();
    *(void **)handle = made;
    return CUDA_SUCCESS;
}

static CUresult destroy_owned(void *object)
{
    if (!standin_owns(object))
        return CUDA_ERROR_INVALID_CONTEXT;
    free(object);
    return CUDA_SUCCESS;
}

/* A blocking stream would wait for the rest of the process, and make it wait. */
CUresult cuStreamCreate(CUstream *stream, unsigned flags)
{
    return flags == CU_STREAM_NON_BLOCKING || setting("STANDIN_CUDA_BLOCKING", 0)
               ? create_owned(stream, sizeof(owned))
               : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuStreamDestroy(CUstream stream)
{
    return destroy_owned(stream);
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context)
{
    *context = ((owned *)stream)->context;
    return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream)
{
    if (!standin_owns(stream))
        return CUDA_ERROR_INVALID_CONTEXT;
    standin_complete_copies();
    return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    bool cubin = strncmp(image, ELFMAG, SELFMAG) == 0;
    if (!cubin && !strstr(image, ".target sm_"))
        return CUDA_ERROR_INVALID_IMAGE;
    if (setting("STANDIN_CUDA_TRACE", 0))
        fprintf(stderr, "stand-in: loading %s%s\n", cubin ? "a cubin" : "PTX:\n",
                cubin ? "" : (const char *)image);
    CUresult result = create_owned(module, sizeof(loaded));
    if (result == CUDA_SUCCESS)
        ((loaded *)*module)->shared_bytes = 48 << 10;
    return result;
}

CUresult cuModuleUnload(CUmodule module)
{
    return destroy_owned(module);
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    *function = (CUfunction)module;
    return standin_owns(module) && *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function)
{
    if (!standin_owns(function))
        return CUDA_ERROR_INVALID_HANDLE;
    *value = attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024 : 0;
    return *value || attribute == CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES ? CUDA_SUCCESS
                                                                      : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value)
{
    int most = 0;
    cuDeviceGetAttribute(&most, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 0);
    if (!standin_owns(function))
        return CUDA_ERROR_INVALID_HANDLE;
    if (attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES || value > most)
        return CUDA_ERROR_INVALID_VALUE;
    ((loaded *)function)->shared_bytes = value;
    return CUDA_SUCCESS;
}

static bool within(unsigned count, unsigned most)
{
    return count >= 1 && count <= most;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **parameters, void **extra)
{
    if (!standin_owns(function) || !standin_owns(stream))
        return CUDA_ERROR_INVALID_HANDLE;
    bool grid_fits = within(grid_x, INT32_MAX) && within(grid_y, 65535) && within(grid_z, 65535);
    bool block_fits = within(block_x, 1024) && within(block_y, 1024) && within(block_z, 64) &&
                      within(block_x * block_y * block_z, 1024);
    return grid_fits && block_fits && shared_bytes <= ((loaded *)function)->shared_bytes &&
                   parameters && !extra
               ? CUDA_SUCCESS
               : CUDA_ERROR_INVALID_VALUE;
}
