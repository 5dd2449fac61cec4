/* Arrays from DLPack tensors. */
#include "config.h"

#include "interop/dlpack_types.h"
#include "interop/wrap.h"

static void delete_versioned(void *tensor)
{
    const gpi_dl_versioned *managed = tensor;
    if (managed->deleter)
        managed->deleter(tensor);
}

static void delete_legacy(void *tensor)
{
    const gpi_dl_legacy *managed = tensor;
    if (managed->deleter)
        managed->deleter(tensor);
}

static gpa_array *import(gpa_context *wanted, const gpi_dl_tensor *tensor, unsigned flags,
                         gpa_release_function *release, void *managed)
{
    if (gpi_check_flags("from_dlpack", flags, GPA_SHARE_READ_ONLY | GPA_SHARE_NO_WAIT))
        return NULL;
    gpa_dtype dtype = gpi_dtype_from_dl("from_dlpack", tensor->dtype);
    if (dtype == GPA_NO_DTYPE)
        return NULL;
    gpa_auto gpa_context *context = gpi_context_for_dl("from_dlpack", wanted, tensor->device);
    const char *pinned_for = tensor->device.device_type == GPI_DL_CUDA_HOST ? "cuda" : NULL;

    return gpi_wrap("from_dlpack", context,
                    &(gpi_foreign){dtype, tensor->ndim, tensor->shape, tensor->strides,
                                   tensor->data, tensor->byte_offset, flags, pinned_for, release,
                                   managed});
}

gpa_array *gpa_from_dlpack(gpa_context *context, struct DLManagedTensorVersioned *tensor,
                           unsigned flags)
{
    const gpi_dl_versioned *managed = (const gpi_dl_versioned *)tensor;

    if (!context || !managed) {
        gpi_fail_null_handle("from_dlpack");
        return NULL;
    }
    if (managed->version.major != GPI_DL_MAJOR)
        return GPI_FAIL_NULL(GPA_ERROR_UNSUPPORTED,
                             "from_dlpack: the tensor is of DLPack %u.%u, not %d.x",
                             managed->version.major, managed->version.minor, GPI_DL_MAJOR);
    if (managed->flags & GPI_DL_READ_ONLY)
        flags |= GPA_SHARE_READ_ONLY;
    return import(context, &managed->dl_tensor, flags, delete_versioned, tensor);
}

gpa_array *gpa_from_dlpack_legacy(gpa_context *context, struct DLManagedTensor *tensor,
                                  unsigned flags)
{
    if (!context || !tensor) {
        gpi_fail_null_handle("from_dlpack");
        return NULL;
    }
    return import(context, &((const gpi_dl_legacy *)tensor)->dl_tensor, flags, delete_legacy,
                  tensor);
}
