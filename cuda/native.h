/* The members of gpi_interop that concern the CUcontext itself. */
#ifndef CUDA_NATIVE_H
#define CUDA_NATIVE_H

#include "core/abi/interop.h"

gpa_status native_free_bytes(gpi_endpoint at, uint64_t *bytes);
gpa_status native_stack(gpi_endpoint at, bool push);
gpa_status native_set_waiting(gpi_endpoint at, gpa_waiting waiting);
gpa_status native_open_stream(void *context, bool blocking, const gpi_device **device,
                              void **stream);
void native_close_stream(void *context, void *stream);

#endif
