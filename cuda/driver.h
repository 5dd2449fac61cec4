/* The CUDA driver. It is opened at run time because it comes with the machine, not the toolkit: the
 * module builds without it, and can say what is wrong with it. */
#ifndef CUDA_DRIVER_H
#define CUDA_DRIVER_H

#include "modules/support.h"

#include <cuda.h>

/* cuda.h renames some of these to a versioned symbol, such as cuMemAlloc_v2. The table's members,
 * their types and the names looked up all pass through those macros, so they always agree. */
#define DRIVER_FUNCTIONS(X)                                                                        \
    X(cuCtxEnablePeerAccess)                                                                       \
    X(cuCtxGetCurrent)                                                                             \
    X(cuCtxGetDevice)                                                                              \
    X(cuCtxPopCurrent)                                                                             \
    X(cuCtxPushCurrent)                                                                            \
    X(cuCtxSetCurrent)                                                                             \
    X(cuCtxSynchronize)                                                                            \
    X(cuDeviceCanAccessPeer)                                                                       \
    X(cuDeviceGet)                                                                                 \
    X(cuDeviceGetAttribute)                                                                        \
    X(cuDeviceGetCount)                                                                            \
    X(cuDeviceGetName)                                                                             \
    X(cuDeviceGetPCIBusId)                                                                         \
    X(cuDeviceGetUuid)                                                                             \
    X(cuDevicePrimaryCtxGetState)                                                                  \
    X(cuDevicePrimaryCtxRetain)                                                                    \
    X(cuDevicePrimaryCtxSetFlags)                                                                  \
    X(cuDeviceTotalMem)                                                                            \
    X(cuDriverGetVersion)                                                                          \
    X(cuEventCreate)                                                                               \
    X(cuEventDestroy)                                                                              \
    X(cuEventElapsedTime)                                                                          \
    X(cuEventQuery)                                                                                \
    X(cuEventRecord)                                                                               \
    X(cuEventSynchronize)                                                                          \
    X(cuFuncGetAttribute)                                                                          \
    X(cuFuncSetAttribute)                                                                          \
    X(cuGetErrorName)                                                                              \
    X(cuGetErrorString)                                                                            \
    X(cuInit)                                                                                      \
    X(cuIpcCloseMemHandle)                                                                         \
    X(cuIpcGetMemHandle)                                                                           \
    X(cuIpcOpenMemHandle)                                                                          \
    X(cuLaunchKernel)                                                                              \
    X(cuMemAlloc)                                                                                  \
    X(cuMemFree)                                                                                   \
    X(cuMemFreeHost)                                                                               \
    X(cuMemGetAddressRange)                                                                        \
    X(cuMemGetInfo)                                                                                \
    X(cuMemHostAlloc)                                                                              \
    X(cuMemcpyDtoDAsync)                                                                           \
    X(cuMemcpyDtoHAsync)                                                                           \
    X(cuMemcpyHtoDAsync)                                                                           \
    X(cuMemcpyPeerAsync)                                                                           \
    X(cuModuleGetFunction)                                                                         \
    X(cuModuleLoadData)                                                                            \
    X(cuModuleUnload)                                                                              \
    X(cuPointerGetAttributes)                                                                      \
    X(cuStreamCreate)                                                                              \
    X(cuStreamDestroy)                                                                             \
    X(cuStreamGetCtx)                                                                              \
    X(cuStreamSynchronize)                                                                         \
    X(cuStreamWaitEvent)                                                                           \
    X(cuStreamWriteValue32)

typedef struct cuda_driver {
#define X(function) __typeof__(function) *(function);
    DRIVER_FUNCTIONS(X)
#undef X
    int version; /* The newest CUDA that it supports, in the form of CUDA_VERSION. */
    file_path path;
} cuda_driver;

extern cuda_driver driver;

/* The two arguments for "%d.%d" from a number in the form of CUDA_VERSION. */
#define MAJOR_MINOR(version) (version) / 1000, (version) % 1000 / 10

/* Fills `driver`, starts it and counts its GPUs; or explains why no GPU can be used. */
gpa_status driver_start(int *ngpus);

/* Records that `action`, such as "launching a kernel", ended in `result`. */
void driver_report(CUresult result, const char *action);

static inline gpa_status driver_check(CUresult result, const char *action)
{
    if (result == CUDA_SUCCESS)
        return GPA_OK;
    driver_report(result, action);
    return result == CUDA_ERROR_OUT_OF_MEMORY ? GPA_ERROR_MEMORY : GPA_ERROR_DEVICE;
}

#endif
