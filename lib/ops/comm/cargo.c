#include "config.h"

#include "ops/comm/cargo.h"

#include "array/shape.h"
#include "array/transfer.h"
#include "ops/assign.h"

gpa_status gpi_cargo_check(const char *operation, const gpa_comm *comm, const gpa_array *x)
{
    gpa_status status = gpi_check_array(operation, x);

    if (status != GPA_OK || gpi_context_of(x) == comm->context)
        return status;
    return gpi_fail(GPA_ERROR_VALUE,
                    "%s: an array on %s is not in the communicator's context, on %s; copy it with "
                    "gpa_to_device()",
                    operation, gpi_context_of(x)->device->info.name,
                    comm->context->device->info.name);
}

gpa_status gpi_cargo_check_target(const char *operation, const gpa_comm *comm,
                                  const gpa_array *target, const gpi_form *form)
{
    if (gpi_cargo_check(operation, comm, target) || gpi_check_target(operation, target))
        return gpa_error_status();

    gpi_form own = gpi_form_of(target);
    if (gpi_forms_fit(&own, form))
        return GPA_OK;
    return gpi_fail(own.dtype == form->dtype ? GPA_ERROR_SHAPE : GPA_ERROR_DTYPE,
                    "%s: the result is %s %s, but the target is %s %s", operation,
                    gpi_dtypes[form->dtype].name, gpi_format_shape(form->ndim, form->shape).text,
                    gpi_dtypes[own.dtype].name, gpi_format_shape(own.ndim, own.shape).text);
}

/* An index error has to show here, because it cannot follow the elements to another rank. */
gpa_status gpi_cargo_load(gpi_cargo *cargo, const gpa_comm *comm, gpa_array *x)
{
    gpa_auto gpa_array *dense = gpi_dense_in_order(x, NULL);

    cargo->from = gpa_to_device(dense, comm->dock);
    return cargo->from ? gpi_storage_verify(cargo->from->storage) : gpa_error_status();
}

static bool can_take(const gpi_cargo *cargo, const gpa_comm *comm, gpa_array *target, bool in_place)
{
    const gpa_array *from = cargo->from;

    if (!target || comm->dock != comm->context ||
        !gpi_is_dense(target->ndim, target->shape, target->strides, NULL, 1))
        return false;
    if (!from || !gpi_storages_may_share(from->storage, target->storage))
        return true;
    return in_place && from->storage == target->storage && from->offset == target->offset;
}

gpa_status gpi_cargo_make_room(gpi_cargo *cargo, const gpa_comm *comm, const gpi_form *form,
                               gpa_array *target, bool in_place)
{
    cargo->to = can_take(cargo, comm, target, in_place)
                    ? gpa_retain(target)
                    : gpa_empty(comm->dock, form->dtype, form->ndim, form->shape);
    return cargo->to ? GPA_OK : gpa_error_status();
}

gpa_status gpi_cargo_unload(gpi_cargo *cargo, const gpa_comm *comm, gpa_status status,
                            gpa_array *target, gpa_array **result)
{
    gpa_auto gpa_array *from = cargo->from;
    gpa_auto gpa_array *to = cargo->to;

    if (status != GPA_OK || !to || to == target)
        return status;
    gpa_auto gpa_array *arrived = gpa_to_device(to, comm->context);
    if (target)
        return gpa_assign(target, arrived);
    *result = gpa_retain(arrived);
    return arrived ? GPA_OK : gpa_error_status();
}
