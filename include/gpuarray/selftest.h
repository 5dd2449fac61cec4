/* Checking that an installation computes the right answers. */
#ifndef GPUARRAY_SELFTEST_H
#define GPUARRAY_SELFTEST_H

#include <gpuarray/device.h>
#include <gpuarray/status.h>

GPA_BEGIN_DECLS

/** Runs a small operation in `context`, waits, and compares the result with the host's.
 *
 *  The operation goes through `module`, which is from gpa_module_at() and has the back end of the
 *  context's device. NULL tests the device's own copies and kernels. A module that is not usable is
 *  GPA_ERROR_NO_DEVICE, and a wrong result is GPA_ERROR_DEVICE. Testing "host-mpi" initializes MPI,
 *  as gpa_comm_world() does. */
GPA_API gpa_status gpa_selftest(gpa_context *context, const gpa_module_info *module);

GPA_END_DECLS

#endif
