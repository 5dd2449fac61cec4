#include "config.h"

#include "ops/linalg/site.h"

#include "array/shape.h"
#include "ops/elementwise.h"

static gpa_status check_right_side(const char *operation, const gpa_array *a, const gpa_array *b)
{
    int64_t batch[GPA_MAX_DIMS];
    int ndim = 0;

    if (b->ndim == 0 || (b->ndim == 1 ? b->shape[0] : gpi_height(b)) != gpi_height(a))
        return gpi_fail_misfit(operation, a, b, "the numbers of rows differ");
    gpi_broadcast_shape(&ndim, batch, a->ndim - 2, a->shape);
    if (b->ndim > 2 && !gpi_broadcast_shape(&ndim, batch, b->ndim - 2, b->shape))
        return gpi_fail_misfit(operation, a, b, "the batch axes do not broadcast");
    return GPA_OK;
}

static gpa_status choose_dtype(gpi_site *site, int count, gpa_array *const *operands)
{
    site->dtype = GPA_FLOAT32;
    for (int i = 0; i < count; i++) {
        gpa_dtype own = operands[i]->dtype;
        if (gpi_is_16bit_float(own))
            return gpi_fail(GPA_ERROR_DTYPE, "%s: not defined for %s; cast it to float32",
                            site->operation, gpi_dtypes[own].name);
        site->dtype =
            gpa_promote_types(site->dtype, gpi_kind_of(own) < GPI_KIND_REAL ? GPA_FLOAT64 : own);
    }
    return gpi_context_check_dtype(site->home, site->operation, site->dtype);
}

static gpa_status choose_context(gpi_site *site)
{
    static atomic_bool warned[GPI_DIALECT_OPENCL + 1];
    const gpi_module_state *own = gpi_vendor_find(site->home, GPI_ROLE_SOLVER);
    const char *device = site->home->device->info.name;

    if (own && own->module && own->module->solver->offers(site->routine)) {
        site->context = gpa_retain(site->home);
        site->solver = own->module->solver;
        return GPA_OK;
    }
    const gpi_module_state *host = gpi_module_get(GPI_MODULE_HOST_SOLVER);
    const char *why = !own          ? "OpenCL has no solver library"
                      : own->module ? "this version of cuSOLVER has no routine for it"
                                    : own->info.problem;
    if (gpi_on_host(site->home))
        return gpi_fail(GPA_ERROR_UNSUPPORTED, "%s: not available on %s: %s", site->operation,
                        device, host->info.problem);
    if (!host->module)
        return gpi_fail(GPA_ERROR_UNSUPPORTED, "%s: not available on %s (%s), nor on the host: %s",
                        site->operation, device, why, host->info.problem);
    if (!atomic_exchange(&warned[site->home->backend->dialect], true))
        gpi_log(GPA_LOG_WARNING, "%s on %s goes through the host, as others of its kind will: %s",
                site->operation, device, why);
    site->solver = host->module->solver;
    site->context = gpa_context_open("cpu");
    return site->context ? GPA_OK : gpa_error_status();
}

static gpa_array *bring(const gpi_site *site, gpa_array *x)
{
    return gpi_consume_cast(gpa_to_device(x, site->context), site->dtype);
}

gpa_status gpi_site_open(gpi_site *site, int count, gpa_array *const *operands)
{
    const char *operation = site->operation;

    gpi_composite_begin();
    if (gpi_common_context(operation, count, operands, &site->home) ||
        gpi_check_matrices(operation, operands[0], site->square) ||
        (count == 2 && check_right_side(operation, operands[0], operands[1])) ||
        gpi_check_flags(operation, site->flags, site->allowed_flags) ||
        choose_dtype(site, count, operands) || choose_context(site) ||
        !(site->a = bring(site, operands[0])) ||
        (count == 2 && !(site->b = bring(site, operands[1]))))
        return gpa_error_status();
    return GPA_OK;
}

/* Replaces each result that is wanted with one in C order at home, and drops the others. */
static gpa_status send_home(gpi_site *site, int count, gpa_array **const *outputs)
{
    for (int i = 0; i < count; i++) {
        gpa_array **result = &site->results[i];
        if (!outputs[i])
            gpa_release_variable(result);
        else if (!gpa_replace(result, gpa_ascontiguous(*result)) ||
                 !gpa_replace(result, gpa_to_device(*result, site->home)))
            return gpa_error_status();
    }
    return GPA_OK;
}

gpa_status gpi_site_close(gpi_site *site, gpa_status status, int count, gpa_array **const *outputs)
{
    if (status == GPA_OK)
        status = send_home(site, count, outputs);
    gpa_release(site->a);
    gpa_release(site->b);
    gpa_release(site->context);
    gpi_composite_end(NULL);

    /* A composite has one result, so each of ours ends one of its own. */
    for (int i = 0; i < count && status == GPA_OK; i++) {
        gpi_composite_begin();
        status = gpi_composite_end(outputs[i] ? site->results[i]->storage : NULL);
    }
    for (int i = 0; i < GPI_SITE_RESULTS; i++) {
        if (status == GPA_OK && i < count && outputs[i])
            *outputs[i] = site->results[i];
        else
            gpa_release(site->results[i]);
    }
    return status;
}

gpa_array *gpi_site_result(gpi_site *site, gpa_array *result)
{
    gpa_array *output = NULL;

    site->results[0] = result;
    gpi_site_close(site, GPA_OK, GPA_LIST(gpa_array **, &output));
    return output;
}
