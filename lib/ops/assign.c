#include "config.h"

#include "ops/assign.h"

#include "array/create.h"
#include "array/defer.h"
#include "array/transfer.h"

#include <inttypes.h>

gpa_status gpi_check_target(const char *operation, const gpa_array *target)
{
    gpa_status status = gpi_check_array(operation, target);

    if (status == GPA_OK && !target->writable)
        return gpi_fail(GPA_ERROR_VALUE,
                        "%s: the target is read-only: a broadcast view, or memory imported as such",
                        operation);
    return status;
}

gpa_status gpi_check_output_dtype(const char *operation, gpa_dtype dtype, const gpa_array *target)
{
    if (gpi_can_cast_same_kind(dtype, target->dtype))
        return GPA_OK;
    return gpi_fail(GPA_ERROR_DTYPE,
                    "%s: the result is %s, which cannot be stored in %s without a cast", operation,
                    gpi_dtypes[dtype].name, gpi_dtypes[target->dtype].name);
}

static gpa_status assign(const char *operation, gpa_array *target, gpa_array *value)
{
    gpa_status status = gpi_check_fill(operation, gpi_context_of(target), target->dtype, value);
    return status == GPA_OK ? gpi_write(operation, target, value) : status;
}

gpa_status gpa_assign(gpa_array *target, gpa_array *value)
{
    gpa_status status = value ? gpi_check_target("assign", target) : gpi_fail_null_handle("assign");
    return status == GPA_OK ? assign("assign", target, value) : status;
}

gpa_status gpa_assign_from_host(gpa_array *target, const void *data, size_t bytes)
{
    static const char operation[] = "assign_from_host";

    if (gpi_check_target(operation, target))
        return gpa_error_status();
    int64_t wanted = target->size * gpi_itemsize(target->dtype);
    if (bytes != (size_t)wanted)
        return gpi_fail(GPA_ERROR_VALUE, "%s: shape %s of %s takes %" PRId64 " bytes, not %zu",
                        operation, gpi_format_shape(target->ndim, target->shape).text,
                        gpi_dtypes[target->dtype].name, wanted, bytes);
    if (bytes == 0)
        return GPA_OK;
    if (!data)
        return gpi_fail(GPA_ERROR_VALUE, "%s: the data pointer is NULL", operation);
    if (gpa_is_contiguous(target))
        return gpi_upload(target, 0, data, bytes);

    gpa_auto gpa_array *copy =
        gpa_from_host(gpi_context_of(target), target->dtype, target->ndim, target->shape, data);
    return copy ? gpi_write(operation, target, copy) : gpa_error_status();
}

/* Unlike a plain assignment, an output may not drop leading axes of length 1. */
static gpa_status store_result(const char *operation, gpa_array *target, gpa_array *result)
{
    gpa_status status = gpi_check_target(operation, target);

    if (status == GPA_OK)
        status = gpi_check_output_dtype(operation, result->dtype, target);
    if (status == GPA_OK && result->ndim > target->ndim)
        status = gpi_fail(GPA_ERROR_SHAPE, "%s: shape %s does not broadcast to the target's %s",
                          operation, gpi_format_shape(result->ndim, result->shape).text,
                          gpi_format_shape(target->ndim, target->shape).text);
    return status == GPA_OK ? assign(operation, target, result) : status;
}

gpa_status gpa_op_apply_into(const gpa_op *op, int count, gpa_array *const *operands,
                             gpa_array *target)
{
    if (!target)
        return gpi_fail_null_handle("op_apply_into");

    gpi_composite_begin();
    gpa_array *result = gpa_op_apply(op, count, operands);
    gpa_status status = result ? store_result(op->name, target, result) : gpa_error_status();
    gpa_release(result);
    gpi_composite_end(NULL);
    return status;
}

gpa_status gpa_add_assign(gpa_array *target, gpa_array *x)
{
    return gpa_op_apply_into(&gpi_ops[GPI_OP_add], GPA_ARRAYS(target, x), target);
}

gpa_status gpa_subtract_assign(gpa_array *target, gpa_array *x)
{
    return gpa_op_apply_into(&gpi_ops[GPI_OP_subtract], GPA_ARRAYS(target, x), target);
}

gpa_status gpa_multiply_assign(gpa_array *target, gpa_array *x)
{
    return gpa_op_apply_into(&gpi_ops[GPI_OP_multiply], GPA_ARRAYS(target, x), target);
}

gpa_status gpa_divide_assign(gpa_array *target, gpa_array *x)
{
    return gpa_op_apply_into(&gpi_ops[GPI_OP_divide], GPA_ARRAYS(target, x), target);
}
