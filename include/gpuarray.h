/* gpuarray: NumPy-style arrays on CUDA, OpenCL and the CPU.
 *
 * These rules hold for every function unless its comment says otherwise:
 *
 *  - It borrows its arguments. A handle that it returns is a new reference, which the caller gives
 *    up with gpa_release() or gpa_auto.
 *  - It fails by returning NULL or a status other than GPA_OK, and changes no array when it does.
 *    gpa_error_message() then says why.
 *  - A NULL handle makes it fail and keeps the error that produced the NULL, so a chain of calls
 *    needs one check at its end.
 *  - So an optional array is passed by address, and it is the address that may be NULL.
 *  - Shapes and dtypes are checked at once; the work itself may wait until its result is needed.
 *  - It may be called from any thread.
 *  - It sets the results behind its pointers only on success.
 *  - A flag or an enumerator that it does not know is an error.
 *
 * Later versions only add to this interface. Any enum may gain values, and any limit but
 * GPA_MAX_DIMS may rise. Fill a struct with designated initializers, so that the rest is zero.
 */
#ifndef GPUARRAY_H
#define GPUARRAY_H

#include <gpuarray/activation.h>
#include <gpuarray/assign.h>
#include <gpuarray/base.h>
#include <gpuarray/cache.h>
#include <gpuarray/comm.h>
#include <gpuarray/context.h>
#include <gpuarray/conv.h>
#include <gpuarray/create.h>
#include <gpuarray/custom.h>
#include <gpuarray/device.h>
#include <gpuarray/dlpack.h>
#include <gpuarray/dtype.h>
#include <gpuarray/einsum.h>
#include <gpuarray/elementwise.h>
#include <gpuarray/event.h>
#include <gpuarray/expr.h>
#include <gpuarray/factor.h>
#include <gpuarray/fft.h>
#include <gpuarray/image.h>
#include <gpuarray/indexing.h>
#include <gpuarray/ipc.h>
#include <gpuarray/linalg.h>
#include <gpuarray/log.h>
#include <gpuarray/loss.h>
#include <gpuarray/manipulate.h>
#include <gpuarray/native.h>
#include <gpuarray/ndarray.h>
#include <gpuarray/norm.h>
#include <gpuarray/normalization.h>
#include <gpuarray/npy.h>
#include <gpuarray/npz.h>
#include <gpuarray/pinned.h>
#include <gpuarray/pooling.h>
#include <gpuarray/preload.h>
#include <gpuarray/print.h>
#include <gpuarray/profile.h>
#include <gpuarray/random.h>
#include <gpuarray/reduce.h>
#include <gpuarray/scalar.h>
#include <gpuarray/scan.h>
#include <gpuarray/search.h>
#include <gpuarray/selftest.h>
#include <gpuarray/sets.h>
#include <gpuarray/solve.h>
#include <gpuarray/sort.h>
#include <gpuarray/statistics.h>
#include <gpuarray/status.h>
#include <gpuarray/transfer.h>
#include <gpuarray/view.h>
#include <gpuarray/wrap.h>

#endif
