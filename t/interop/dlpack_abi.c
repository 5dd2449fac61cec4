/* Our declarations of DLPack's structures, beside and against those of the system's dlpack.h. */
#include "interop/dlpack_abi.h"
#include "t/harness.h"

#if __has_include(<dlpack/dlpack.h>)
#include <dlpack/dlpack.h>
#endif

#define CHECK_MEMBER(ours, theirs, member)                                                         \
    CHECK(sizeof(ours) == sizeof(theirs) && offsetof(ours, member) == offsetof(theirs, member) &&  \
          sizeof(((ours *)0)->member) == sizeof(((theirs *)0)->member))

/* Older headers lack some of these names. */
#if defined DLPACK_MAJOR_VERSION || (defined DLPACK_VERSION && DLPACK_VERSION >= 60)
static void the_legacy_tensor_matches(gpa_context *context)
{
    CHECK_MEMBER(gpi_dl_tensor, DLTensor, data);
    CHECK_MEMBER(gpi_dl_tensor, DLTensor, device.device_type);
    CHECK_MEMBER(gpi_dl_tensor, DLTensor, device.device_id);
    CHECK_MEMBER(gpi_dl_tensor, DLTensor, ndim);
    CHECK_MEMBER(gpi_dl_tensor, DLTensor, dtype.code);
    CHECK_MEMBER(gpi_dl_tensor, DLTensor, dtype.bits);
    CHECK_MEMBER(gpi_dl_tensor, DLTensor, dtype.lanes);
    CHECK_MEMBER(gpi_dl_tensor, DLTensor, shape);
    CHECK_MEMBER(gpi_dl_tensor, DLTensor, strides);
    CHECK_MEMBER(gpi_dl_tensor, DLTensor, byte_offset);
    CHECK_MEMBER(gpi_dl_legacy, DLManagedTensor, dl_tensor);
    CHECK_MEMBER(gpi_dl_legacy, DLManagedTensor, manager_ctx);
    CHECK_MEMBER(gpi_dl_legacy, DLManagedTensor, deleter);

    const int pairs[][2] = {
        {GPI_DL_CPU, kDLCPU},
        {GPI_DL_CUDA, kDLCUDA},
        {GPI_DL_CUDA_HOST, kDLCUDAHost},
        {GPI_DL_OPENCL, kDLOpenCL},
        {GPI_DL_INT, kDLInt},
        {GPI_DL_CUDA_MANAGED, kDLCUDAManaged},
        {GPI_DL_UINT, kDLUInt},
        {GPI_DL_FLOAT, kDLFloat},
        {GPI_DL_BFLOAT, kDLBfloat},
        {GPI_DL_COMPLEX, kDLComplex},
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        CHECK_INT(pairs[i][0], pairs[i][1]);

    DLManagedTensor *tensor = gpa_to_dlpack_legacy(VECTOR(context, GPA_FLOAT32, 1.5), NULL, 0);
    CHECK(tensor && *(float *)tensor->dl_tensor.data == 1.5F);
    CHECK_VALUES(keep(gpa_from_dlpack_legacy(context, tensor, 0)), 1.5);
}
#else
static void the_legacy_tensor_matches(gpa_context *context)
{
    (void)context;
    skip("there is no dlpack.h of version 0.6 or later");
}
#endif

static void the_versioned_tensor_matches(gpa_context *context)
{
    (void)context;
#ifdef DLPACK_MAJOR_VERSION
    CHECK_MEMBER(gpi_dl_versioned, struct DLManagedTensorVersioned, version.major);
    CHECK_MEMBER(gpi_dl_versioned, struct DLManagedTensorVersioned, version.minor);
    CHECK_MEMBER(gpi_dl_versioned, struct DLManagedTensorVersioned, manager_ctx);
    CHECK_MEMBER(gpi_dl_versioned, struct DLManagedTensorVersioned, deleter);
    CHECK_MEMBER(gpi_dl_versioned, struct DLManagedTensorVersioned, flags);
    CHECK_MEMBER(gpi_dl_versioned, struct DLManagedTensorVersioned, dl_tensor);
    CHECK_INT(GPI_DL_MAJOR, DLPACK_MAJOR_VERSION);
    CHECK_INT(GPI_DL_BOOL, kDLBool);
    CHECK_INT(GPI_DL_READ_ONLY, DLPACK_FLAG_BITMASK_READ_ONLY);
    CHECK_INT(GPI_DL_IS_COPIED, DLPACK_FLAG_BITMASK_IS_COPIED);
#else
    skip("there is no dlpack.h of version 1.0 or later");
#endif
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(the_legacy_tensor_matches),
        TEST(the_versioned_tensor_matches),
    };

    return RUN_ONCE(tests, argc, argv);
}
