/* Finding and opening the loadable modules. */
#ifndef GPI_CORE_MODULE_H
#define GPI_CORE_MODULE_H

#include "core/module_abi.h"

typedef enum gpi_module_id {
    GPI_MODULE_CUDA,
    GPI_MODULE_CUDA_BLAS,
    GPI_MODULE_CUDA_DNN,
    GPI_MODULE_CUDA_FFT,
    GPI_MODULE_CUDA_NCCL,
    GPI_MODULE_CUDA_SOLVER,
    GPI_MODULE_CUDA_SORT,
    GPI_MODULE_OPENCL,
    GPI_MODULE_OPENCL_BLAS,
    GPI_MODULE_OPENCL_FFT,
    GPI_MODULE_HOST_BLAS,
    GPI_MODULE_HOST_FFT,
    GPI_MODULE_HOST_MPI,
    GPI_MODULE_HOST_SOLVER,
    GPI_MODULE_HOST_ZLIB,
    GPI_MODULE_COUNT
} gpi_module_id;

/* What became of the attempt to use a module. It lasts as long as the process. */
typedef struct gpi_module_state {
    gpa_module_info info;
    const gpi_module *module; /* NULL if `info.problem` is set. */
    const gpi_device *devices;
    int ndevices;
    bool inherited; /* It was opened before a fork, and its driver is of no use in this process. */
    bool starved;   /* The attempt lacked memory, so the next use makes another. */
} gpi_module_state;

/* Opens the module on first use, and lists its devices if it is a back end. It records no error. */
const gpi_module_state *gpi_module_get(gpi_module_id id);

/* That of the module which `info` came from, or NULL if it came from none. */
const gpi_module_state *gpi_module_of(const gpa_module_info *info);

#endif
