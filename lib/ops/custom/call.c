#include "config.h"

#include "ops/custom/call.h"

#include "array/borrow.h"
#include "array/create.h"
#include "array/defer.h"
#include "array/shape.h"
#include "cpu/cpu.h"
#include "ops/assign.h"

#include <string.h>

_Static_assert(GPA_MAX_PARAMETERS + 1 <= GPI_MAX_BUFFERS, "a launch must take every array");

/* Puts the kernel and the parameter before an error that was recorded for the operation "". */
static gpa_status blame(const gpa_kernel *kernel, int number, gpa_status status)
{
    const char *name = kernel->parameters[number].name;

    if (name)
        return gpi_fail(status, "%s: argument %s%s", kernel->is.name, name, gpa_error_message());
    return gpi_fail(status, "%s: argument %d%s", kernel->is.name, number, gpa_error_message());
}

static gpa_status check_argument(const gpa_kernel *kernel, const gpa_parameter *parameter,
                                 const gpa_array *x)
{
    bool scalar = parameter->kind == GPA_PARAMETER_SCALAR;
    bool either = parameter->kind == GPA_PARAMETER_IN && kernel->is.kind <= GPI_CUSTOM_REDUCTION;

    if (!x->storage && (scalar || either)) {
        if (gpi_kind_of(x->dtype) > gpi_kind_of(parameter->dtype))
            return gpi_fail(GPA_ERROR_DTYPE, ": needs %s, which a scalar of %s cannot become",
                            gpi_dtypes[parameter->dtype].name, gpi_dtypes[x->dtype].name);
        return gpi_check_weak_fits("", x, parameter->dtype);
    }
    if (scalar)
        return gpi_fail(GPA_ERROR_VALUE, ": needs a weak scalar, not an array");
    if (parameter->kind == GPA_PARAMETER_BYTES)
        return x->storage && x->size > 0 && gpi_on_host(gpi_context_of(x))
                   ? GPA_OK
                   : gpi_fail(GPA_ERROR_VALUE, ": needs an array on cpu that is not empty");

    gpa_status status =
        gpi_is_written(parameter) ? gpi_check_target("", x) : gpi_check_array("", x);
    if (status == GPA_OK)
        status = gpi_check_fill("", kernel->context, x->dtype, x);
    if (status == GPA_OK && parameter->dtype != GPA_NO_DTYPE && x->dtype != parameter->dtype)
        return gpi_fail(GPA_ERROR_DTYPE, ": needs %s, not %s", gpi_dtypes[parameter->dtype].name,
                        gpi_dtypes[x->dtype].name);
    return status;
}

static bool takes_argument(const gpa_parameter *parameter, bool makes_results)
{
    return parameter->kind != GPA_PARAMETER_LOCAL &&
           !(makes_results && parameter->kind == GPA_PARAMETER_OUT);
}

gpa_status gpi_call_begin(gpi_call *call, const gpa_kernel *kernel, int count,
                          gpa_array *const *arguments, bool makes_results)
{
    int wanted = 0;

    for (int i = 0; i < kernel->is.count; i++)
        wanted += takes_argument(&kernel->parameters[i], makes_results);
    if (count != wanted)
        return gpi_fail(GPA_ERROR_VALUE, "%s: takes %d argument%s%s, not %d", kernel->is.name,
                        wanted, wanted == 1 ? "" : "s",
                        makes_results ? " when it makes its results" : "", count);
    for (int i = 0, next = 0; i < kernel->is.count; i++) {
        call->given[i] = NULL;
        if (!takes_argument(&kernel->parameters[i], makes_results))
            continue;
        if (!arguments || !(call->given[i] = arguments[next++]))
            return gpi_fail_null_handle(kernel->is.name);
        gpa_status status = check_argument(kernel, &kernel->parameters[i], call->given[i]);
        if (status != GPA_OK)
            return blame(kernel, i, status);
    }
    call->kernel = kernel;
    call->nloans = 0;
    for (int i = 0; i < kernel->is.count; i++)
        call->used[i] = gpa_retain(call->given[i]);
    return GPA_OK;
}

gpa_status gpi_call_shape(const gpi_call *call, bool inputs_only, int *ndim, int64_t *shape)
{
    const gpa_kernel *kernel = call->kernel;
    int64_t before[GPA_MAX_DIMS];

    *ndim = 0;
    for (int i = 0; i < kernel->is.count; i++) {
        const gpa_array *x = call->given[i];
        int ndim_before = *ndim;
        if (!x || (inputs_only && gpi_is_written(&kernel->parameters[i])))
            continue;
        memcpy(before, shape, (size_t)*ndim * sizeof *shape);
        if (!gpi_broadcast_shape(ndim, shape, x->ndim, x->shape))
            return blame(kernel, i,
                         gpi_fail(GPA_ERROR_SHAPE,
                                  ": shape %s does not broadcast with the %s of those before it",
                                  gpi_format_shape(x->ndim, x->shape).text,
                                  gpi_format_shape(ndim_before, before).text));
    }
    return gpi_check_shape(kernel->is.name, GPA_BOOL, *ndim, shape);
}

gpa_status gpi_call_outputs(gpi_call *call, const gpi_geometry *geometry)
{
    const gpa_kernel *kernel = call->kernel;

    for (int i = 0; i < kernel->is.count; i++) {
        const gpa_array *x = call->given[i];
        gpa_dtype dtype = kernel->parameters[i].dtype;
        if (!gpi_is_written(&kernel->parameters[i]))
            continue;
        if (x && (x->ndim != geometry->ndim ||
                  memcmp(x->shape, geometry->shape, (size_t)x->ndim * sizeof *x->shape) != 0))
            return blame(kernel, i,
                         gpi_fail(GPA_ERROR_SHAPE, ": needs shape %s, not %s",
                                  gpi_format_shape(geometry->ndim, geometry->shape).text,
                                  gpi_format_shape(x->ndim, x->shape).text));
        if (!x && (gpi_check_shape(kernel->is.name, dtype, geometry->ndim, geometry->shape) ||
                   !(call->used[i] = gpi_allocate(kernel->context, dtype, geometry))))
            return gpa_error_status();
    }
    return GPA_OK;
}

gpa_status gpi_call_borrow(gpi_call *call, gpa_array *scratch)
{
    const gpa_kernel *kernel = call->kernel;
    gpa_array *arrays[GPA_MAX_PARAMETERS + 1];
    int *numbers = call->numbers, count = 0, nread = 0;

    for (int written = 0; written < 2; written++) {
        nread = count;
        for (int i = 0; i < kernel->is.count; i++) {
            if (gpi_call_has_array(call, i) && gpi_is_written(&kernel->parameters[i]) == written) {
                arrays[count] = call->used[i];
                numbers[count++] = i;
            }
        }
    }
    call->memory[GPA_MAX_PARAMETERS] = NULL;
    if (scratch) {
        arrays[count] = scratch;
        numbers[count++] = GPA_MAX_PARAMETERS;
    }

    gpa_status status = count > 0 ? gpi_borrow(count, arrays, nread, call->loans) : GPA_OK;
    call->nloans = status == GPA_OK ? count : 0;
    for (int i = 0; i < call->nloans; i++)
        call->memory[numbers[i]] = call->loans[i].memory;
    return status;
}

gpi_constant gpi_call_scalar(const gpi_call *call, int number)
{
    const gpa_array *x = call->used[number];
    return gpi_cpu_cast(x->constant, x->dtype, call->kernel->parameters[number].dtype);
}

/* An output that a statement has replaced in full keeps only the index errors of what was read. */
static void forget_old_errors(const gpi_call *call)
{
    const gpa_parameter *parameters = call->kernel->parameters;
    gpi_loan sources[GPA_MAX_PARAMETERS + 1];
    int nsources = 0, nloans = call->nloans - (call->memory[GPA_MAX_PARAMETERS] != NULL);

    for (int i = 0; i < nloans; i++)
        if (parameters[call->numbers[i]].kind != GPA_PARAMETER_OUT)
            sources[nsources++] = call->loans[i];
    for (int i = 0; i < nloans; i++) {
        const gpa_array *x = call->used[call->numbers[i]];
        bool replaced = call->given[call->numbers[i]] && x->size == x->storage->size;
        for (int source = 0; source < nsources; source++)
            replaced &= sources[source].value != call->loans[i].value;
        sources[nsources] = call->loans[i];
        if (replaced)
            gpi_storage_overwritten(nsources + 1, sources);
    }
}

gpa_status gpi_call_end(gpi_call *call, gpa_status status, gpa_array **results)
{
    const gpa_kernel *kernel = call->kernel;

    if (status == GPA_OK && call->nloans > 0 && kernel->is.kind <= GPI_CUSTOM_REDUCTION)
        forget_old_errors(call);
    gpi_return(call->nloans, call->loans);
    for (int i = 0; i < kernel->is.count && status == GPA_OK; i++)
        if (gpi_is_written(&kernel->parameters[i]) && call->given[i] &&
            call->given[i] != call->used[i])
            status = gpi_write(kernel->is.name, call->given[i], call->used[i]);
    for (int i = 0; i < kernel->is.count; i++) {
        if (status == GPA_OK && results && kernel->parameters[i].kind == GPA_PARAMETER_OUT)
            *results++ = call->used[i];
        else
            gpa_release(call->used[i]);
    }
    return status;
}
