#include "config.h"

#include "core/vendor.h"

#include "core/context.h"
#include "core/error.h"
#include "profile/describe.h"

#define NONE GPI_MODULE_COUNT

static const gpi_module_id modules[][GPI_ROLE_COUNT] = {
    [GPI_DIALECT_NONE] = {GPI_MODULE_HOST_BLAS, GPI_MODULE_HOST_SOLVER, GPI_MODULE_HOST_FFT, NONE,
                          NONE},
    [GPI_DIALECT_CUDA] = {GPI_MODULE_CUDA_BLAS, GPI_MODULE_CUDA_SOLVER, GPI_MODULE_CUDA_FFT,
                          GPI_MODULE_CUDA_SORT, GPI_MODULE_CUDA_DNN},
    [GPI_DIALECT_OPENCL] = {GPI_MODULE_OPENCL_BLAS, NONE, GPI_MODULE_OPENCL_FFT, NONE, NONE},
};

/* The call that this thread has entered. */
static _Thread_local gpi_activity *activity;

const gpi_module_state *gpi_vendor_find(const gpa_context *context, gpi_role role)
{
    gpi_module_id id = modules[context->backend->dialect][role];
    return id == NONE ? NULL : gpi_module_get(id);
}

static void unlock(gpa_context *context)
{
    pthread_mutex_unlock(&context->vendor_lock);
    gpi_log_resume();
}

const gpi_vendor *gpi_vendor_enter(gpa_context *context, gpi_role role, const char *operation)
{
    const gpi_module_state *state = gpi_vendor_find(context, role);
    gpi_vendor *vendor = &context->vendors[role];

    if (gpi_context_check(context) != GPA_OK)
        return NULL;
    if (!state || !state->module)
        return GPI_FAIL_NULL(GPA_ERROR_UNSUPPORTED, "%s: not available on %s: %s", operation,
                             context->device->info.name,
                             state ? state->info.problem : "no library offers it there");

    gpi_log_hold();
    pthread_mutex_lock(&context->vendor_lock);
    if (!vendor->module && state->module->open(&context->native, &vendor->handle) != GPA_OK) {
        unlock(context);
        return NULL;
    }
    vendor->module = state->module;
    gpi_log(GPA_LOG_DEBUG, "%s: %s by %s", context->device->info.name, operation,
            state->module->name);
    activity = gpi_activity_begin_on_loans(context, GPA_ACTIVITY_VENDOR, operation);
    return vendor;
}

gpa_status gpi_vendor_leave(gpa_context *context, gpa_status status)
{
    gpi_activity_end(activity, status);
    unlock(context);
    gpi_lock(context);
    context->launched += status == GPA_OK;
    gpi_unlock(context);
    return status;
}

void gpi_vendor_close_all(gpa_context *context)
{
    for (int role = 0; role < GPI_ROLE_COUNT && !context->forked; role++)
        if (context->vendors[role].module)
            context->vendors[role].module->close(context->vendors[role].handle);
}
