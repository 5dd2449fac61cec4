/* The members of gpi_interop that concern the driver's own objects. */
#ifndef OPENCL_NATIVE_H
#define OPENCL_NATIVE_H

#include "core/abi/interop.h"

gpa_status native_free_bytes(gpi_endpoint at, uint64_t *bytes);
gpa_status native_retain_buffer(gpi_memory memory, size_t *bytes);
void native_release_buffer(gpi_memory memory);
gpa_status native_open_stream(void *context, bool blocking, const gpi_device **device,
                              void **stream);
void native_close_stream(void *context, void *stream);

#endif
