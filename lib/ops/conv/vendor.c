/* A pass through the device's library for neural networks. */
#include "config.h"

#include "array/borrow.h"
#include "core/arith.h"
#include "ops/conv/pass.h"

/* The default limit on the work area is this, or as much as the three arrays take times that
 * factor if it is more: for tensor cores, cuDNN transposes all of them into it. */
#define WORKSPACE_BYTES ((uint64_t)1 << 30)
#define WORKSPACE_FACTOR 2

static uint64_t default_limit(gpa_array *const *tensors)
{
    int64_t bytes = 0;

    for (int i = 0; i < GPI_CONV_TENSORS; i++)
        bytes += tensors[i]->size * gpi_itemsize(tensors[i]->dtype);
    return (uint64_t)gpi_max(WORKSPACE_BYTES, WORKSPACE_FACTOR * bytes);
}

static gpa_status enter_and_run(const gpi_conv_pass *pass, gpi_conv_job *job)
{
    const gpi_vendor *dnn = gpi_vendor_enter(pass->context, GPI_ROLE_DNN, pass->operation);

    return dnn ? gpi_vendor_leave(pass->context, dnn->module->dnn->convolve(dnn->handle, job))
               : gpa_error_status();
}

/* The work area comes from the pool, which cannot be asked while the module is entered. If the pool
 * cannot give it, the job's limit falls instead, for the next attempt. */
static gpa_status attempt(const gpi_conv_pass *pass, gpi_conv_job *job)
{
    gpi_loan loan;

    if (job->work_bytes == 0)
        return enter_and_run(pass, job);

    gpa_auto gpa_array *work =
        gpa_empty(pass->context, GPA_UINT8, GPA_SHAPE((int64_t)job->work_bytes));
    gpa_status status = gpi_borrow(1, &work, 0, &loan);
    if (status == GPA_OK) {
        job->work = loan.memory;
        status = enter_and_run(pass, job);
        gpi_return(1, &loan);
    } else if (status == GPA_ERROR_MEMORY) {
        gpi_log(GPA_LOG_INFO, "%s: no memory for a workspace of %zu bytes; trying with half",
                pass->operation, job->work_bytes);
        job->problem.workspace_limit = job->work_bytes / 2;
        job->work_bytes = 0;
    }
    job->work = NULL;
    return status;
}

/* It is tried once more if the library itself found no memory, which the pool may be keeping. */
static gpa_status run_job(const gpi_conv_pass *pass, gpi_conv_job *job)
{
    for (bool trimmed = false;;) {
        size_t offered = job->work_bytes;
        gpa_status status = attempt(pass, job);
        if (status != GPA_ERROR_MEMORY || (job->work_bytes == offered && trimmed))
            return status;
        if (job->work_bytes == offered) {
            gpa_context_trim(pass->context);
            trimmed = true;
        }
    }
}

/* `arrays` are the tensors that follow the result in turn, and then the result. */
static gpa_status run_on(const gpi_conv_pass *pass, gpa_array *const *arrays)
{
    gpi_conv_job job = {.problem = pass->problem,
                        .finish = pass->context->backend->finish,
                        .queue = pass->context->queue};
    gpi_loan loans[GPI_CONV_TENSORS];

    gpa_status status = gpi_borrow(GPI_CONV_TENSORS, arrays, 2, loans);
    if (status != GPA_OK)
        return status;
    for (int i = 0; i < GPI_CONV_TENSORS; i++) {
        int tensor = ((int)pass->problem.result + 1 + i) % GPI_CONV_TENSORS;
        job.memory[tensor] = loans[i].memory;
        job.offset[tensor] = (size_t)(arrays[i]->offset * gpi_itemsize(arrays[i]->dtype));
    }
    if (job.problem.workspace_limit == 0)
        job.problem.workspace_limit = default_limit(arrays);
    status = run_job(pass, &job);
    gpi_return(GPI_CONV_TENSORS, loans);
    return status;
}

static gpa_array *run_evenly_padded(const gpi_conv_pass *pass)
{
    const gpi_conv_problem *p = &pass->problem;
    gpa_auto gpa_array *a =
        gpi_conv_operand(pass, (p->result + 1) % GPI_CONV_TENSORS, p->dtype, GPI_CONV_ALIGNMENT);
    gpa_auto gpa_array *b =
        gpi_conv_operand(pass, (p->result + 2) % GPI_CONV_TENSORS, p->dtype, GPI_CONV_ALIGNMENT);
    gpa_auto gpa_array *result = a && b ? gpi_conv_allocate(pass, p->result, p->dtype) : NULL;

    return result && run_on(pass, (gpa_array *[]){a, b, result}) == GPA_OK ? gpa_retain(result)
                                                                           : NULL;
}

/* Few algorithms pad the two ends differently, so `even` has an x with the difference in it. */
static gpa_array *run_lengthened(const gpi_conv_pass *pass, gpi_conv_pass even)
{
    if (pass->problem.result == GPI_CONV_X) {
        gpa_auto gpa_array *longer = run_evenly_padded(&even);
        gpa_auto gpa_array *part = gpi_conv_original_part(pass, &even.problem, longer);
        return gpa_copy(part);
    }
    gpa_auto gpa_array *x = even.tensors[GPI_CONV_X] = gpi_conv_lengthened(pass, &even.problem);
    return x ? run_evenly_padded(&even) : NULL;
}

gpa_array *gpi_conv_by_vendor_only(const gpi_conv_pass *pass)
{
    gpi_conv_pass even = *pass;
    bool lengthened = false;

    for (gpi_conv_axis *a = even.problem.axes; a < even.problem.axes + GPA_CONV_MAX_AXES; a++) {
        /* The paddings at the far end that give y its length. */
        int64_t least = gpi_conv_reach(a) - a->length[GPI_CONV_X] - a->padding;
        int64_t most = least + a->stride - 1;
        int64_t difference = gpi_max(gpi_max(least - a->padding, a->padding - most), 0);

        if (most < 0)
            return GPI_FAIL_NULL(GPA_ERROR_UNSUPPORTED,
                                 "cuDNN takes no output_padding as large as the stride");
        lengthened |= difference > 0;
        a->length[GPI_CONV_X] += difference;
        a->padding = gpi_min(a->padding, most);
    }
    return lengthened ? run_lengthened(pass, even) : run_evenly_padded(pass);
}

static void warn_once(atomic_flag *warned, const gpi_conv_pass *pass, const char *reason)
{
    gpi_log(atomic_flag_test_and_set(warned) ? GPA_LOG_DEBUG : GPA_LOG_WARNING,
            "%s on %s does without cuDNN, and is slower for it: %s", pass->operation,
            pass->context->device->info.name, reason);
}

gpa_array *gpi_conv_by_vendor(const gpi_conv_pass *pass, bool *declined)
{
    static atomic_flag missing = ATOMIC_FLAG_INIT, unable = ATOMIC_FLAG_INIT;
    const gpi_module_state *state = gpi_vendor_find(pass->context, GPI_ROLE_DNN);
    gpi_saved_error saved;

    *declined = !state || !state->module;
    if (state && !state->module)
        warn_once(&missing, pass, state->info.problem);
    if (*declined)
        return NULL;

    gpi_error_save(&saved);
    gpa_array *result = gpi_conv_by_vendor_only(pass);
    *declined = !result && gpa_error_status() == GPA_ERROR_UNSUPPORTED;
    if (*declined)
        warn_once(&unable, pass, gpa_error_message());
    if (result || *declined)
        gpi_error_restore(&saved);
    return result;
}
