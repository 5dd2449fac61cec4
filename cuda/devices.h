/* The GPUs that the driver shows. */
#ifndef CUDA_DEVICES_H
#define CUDA_DEVICES_H

#include "cuda/driver.h"

typedef struct cuda_gpu {
    CUdevice handle;
    int ordinal;
    int capability;    /* 10 * major + minor. */
    CUcontext context; /* The primary context, once it has been asked for. */

    /* The strings that its gpi_device points to. */
    char name[16], product[256], driver[32], pci_id[PCI_ID_SIZE], uuid[UUID_SIZE];
    char toolchain[2 * PATH_MAX];
} cuda_gpu;

/* gpi_backend.list. */
gpa_status devices_list(const gpi_device **list, int *count);

/* The GPU behind a listed device, with its primary context; or the reason why it is unusable. */
gpa_status devices_acquire(const gpi_device *device, const cuda_gpu **gpu);

/* The listed device that the driver knows by `handle`, or NULL. */
const gpi_device *devices_with_handle(CUdevice handle);

#endif
