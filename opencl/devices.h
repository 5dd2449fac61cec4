/* The devices of every OpenCL platform. */
#ifndef OPENCL_DEVICES_H
#define OPENCL_DEVICES_H

#include "opencl/errors.h"

#include <stdatomic.h>

typedef struct opencl_device {
    cl_platform_id platform;
    cl_device_id id;
    cl_context context; /* Made when first asked for. */
    const char *build_options;
    const char *problem;        /* Why it cannot be opened, or NULL. */
    bool binaries_are_cheap;    /* Whether asking for a program's binary is worth its cost. */
    _Atomic uint64_t allocated; /* Bytes, over all of its queues. */

    /* The strings that its gpi_device points to. */
    char name[32], product[256], driver[512], pci_id[PCI_ID_SIZE], uuid[UUID_SIZE];
    char toolchain[2048];
} opencl_device;

/* gpi_backend.list. */
gpa_status devices_list(const gpi_device **list, int *count);

/* What lies behind a listed device. */
opencl_device *devices_find(const gpi_device *device);

/* The listed device that the driver knows by `id`, or NULL. */
const gpi_device *devices_with_id(cl_device_id id);

/* The context that all of our own queues on the device share. It lasts as long as the process. */
gpa_status devices_context(opencl_device *device, cl_context *context);

#endif
