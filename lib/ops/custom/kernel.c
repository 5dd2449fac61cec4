#include "config.h"

#include "ops/custom/kernel.h"

#include "core/hash.h"
#include "ops/custom/names.h"

#include <stdlib.h>
#include <string.h>

const char *const gpi_section_names[GPI_SECTION_COUNT] = {
    "preamble", "statement", "type", "identity", "map", "combine", "post", "body", "source"};

static const struct {
    const char *maker, *runner;
    gpi_section first, last; /* The sections that it must have. */
} kinds[] = {
    [GPI_CUSTOM_ELEMENTWISE] = {"elementwise_kernel", "gpa_kernel_map", GPI_SECTION_STATEMENT,
                                GPI_SECTION_STATEMENT},
    [GPI_CUSTOM_REDUCTION] = {"reduction_kernel", "gpa_kernel_reduce", GPI_SECTION_TYPE,
                              GPI_SECTION_POST},
    [GPI_CUSTOM_WHOLE] = {"whole_kernel", "gpa_kernel_launch", GPI_SECTION_BODY, GPI_SECTION_BODY},
    [GPI_CUSTOM_NATIVE] = {"native_kernel", "gpa_kernel_launch", GPI_SECTION_SOURCE,
                           GPI_SECTION_SOURCE},
};

static gpa_status check_parameter(const gpa_context *context, const gpi_definition *d, int number)
{
    const char *operation = kinds[d->kind].maker;
    const gpa_parameter *parameter = &d->parameters[number];
    bool native = d->kind == GPI_CUSTOM_NATIVE, local = parameter->kind == GPA_PARAMETER_LOCAL;

    if ((unsigned)parameter->kind > GPA_PARAMETER_BYTES)
        return gpi_fail(GPA_ERROR_VALUE, "%s: parameter %d is of the unknown kind %d", operation,
                        number, (int)parameter->kind);
    if (local && d->kind != GPI_CUSTOM_WHOLE)
        return gpi_fail(GPA_ERROR_VALUE,
                        "%s: parameter %d is GPA_LOCAL, which only gpa_whole_kernel takes",
                        operation, number);
    if (!native && parameter->kind == GPA_PARAMETER_BYTES)
        return gpi_fail(GPA_ERROR_VALUE,
                        "%s: parameter %d is GPA_BYTES, which only gpa_native_kernel takes",
                        operation, number);
    if (!native &&
        gpi_check_parameter_name(operation, parameter->name, d->kind == GPI_CUSTOM_REDUCTION))
        return GPA_ERROR_VALUE;
    for (int i = 0; i < number && !native; i++) {
        if (strcmp(d->parameters[i].name, parameter->name) == 0)
            return gpi_fail(GPA_ERROR_VALUE, "%s: two parameters are named %s", operation,
                            parameter->name);
        if (local && d->parameters[i].kind == GPA_PARAMETER_LOCAL)
            return gpi_fail(
                GPA_ERROR_VALUE,
                "%s: %s and %s are both GPA_LOCAL; a launch has one block of local memory",
                operation, d->parameters[i].name, parameter->name);
    }
    if (native && parameter->dtype == GPA_NO_DTYPE && parameter->kind != GPA_PARAMETER_SCALAR)
        return GPA_OK;
    gpa_status status = gpi_check_dtype(operation, parameter->dtype);
    return status == GPA_OK ? gpi_context_check_dtype(context, operation, parameter->dtype)
                            : status;
}

static gpa_status check_definition(const gpa_context *context, const gpi_definition *d)
{
    const char *operation = kinds[d->kind].maker;
    bool writes = false;

    if (!context)
        return gpi_fail_null_handle(operation);
    if (gpi_on_host(context))
        return gpi_fail(
            GPA_ERROR_UNSUPPORTED,
            "%s: the device \"cpu\" has no compiler. To run custom kernels on a CPU, install PoCL "
            "(the package pocl-opencl-icd or pocl) and use the device \"opencl\"",
            operation);
    if (d->count < 0 || d->count > GPA_MAX_PARAMETERS || (d->count > 0 && !d->parameters))
        return gpi_fail(GPA_ERROR_VALUE, "%s: needs a list of up to %d parameters, not %s%d",
                        operation, GPA_MAX_PARAMETERS, d->parameters ? "" : "NULL for ", d->count);
    for (int section = kinds[d->kind].first; section <= (int)kinds[d->kind].last; section++)
        if (!d->texts[section])
            return gpi_fail(GPA_ERROR_VALUE, "%s: the %s is NULL", operation,
                            gpi_section_names[section]);

    gpa_status status = gpi_check_identifier(operation, d->name);
    for (int i = 0; i < d->count && status == GPA_OK; i++) {
        status = check_parameter(context, d, i);
        writes |= gpi_is_written(&d->parameters[i]);
    }
    if (status == GPA_OK && !writes && d->kind <= GPI_CUSTOM_REDUCTION)
        return gpi_fail(GPA_ERROR_VALUE, "%s: %s has no GPA_OUT or GPA_INOUT parameter", operation,
                        d->name);
    return status;
}

static void destroy(void *handle)
{
    gpa_kernel *kernel = handle;
    gpa_release(kernel->context);
    free(kernel->strings);
    free(kernel);
}

/* Two hashes that read the bytes in different units, so that what collides in one does not in both.
 */
static void set_digest(gpa_kernel *kernel, const char *text, size_t bytes)
{
    kernel->digest[0] = gpi_hash(0, text, bytes);
    for (size_t i = 0; i < bytes; i++)
        kernel->digest[1] = gpi_hash_mix(kernel->digest[1], (unsigned char)text[i]);
}

/* Points each of the definition's strings at the kernel's own copy, and sets the digest. */
static gpa_status own_strings(gpa_kernel *kernel)
{
    const char **strings[1 + GPI_SECTION_COUNT + GPA_MAX_PARAMETERS] = {&kernel->is.name};
    int count = 1;
    gpi_text all = {0};

    for (int section = 0; section < GPI_SECTION_COUNT; section++)
        strings[count++] = &kernel->is.texts[section];
    for (int i = 0; i < kernel->is.count; i++)
        strings[count++] = &kernel->parameters[i].name;
    for (int i = 0; i < count; i++) {
        const char *string = *strings[i] ? *strings[i] : "";
        gpi_text_append(&all, string, strlen(string) + 1);
    }
    /* The numbers follow the strings, so that the digest covers them too. */
    gpi_text_printf(&all, "%d %u", (int)kernel->is.kind, kernel->is.flags);
    for (int i = 0; i < kernel->is.count; i++)
        gpi_text_printf(&all, " %d %d", (int)kernel->parameters[i].dtype,
                        (int)kernel->parameters[i].kind);

    size_t bytes = all.length;
    char *next = kernel->strings = gpi_text_finish(&all);
    if (!next)
        return GPA_ERROR_MEMORY;
    set_digest(kernel, next, bytes);
    for (int i = 0; i < count; i++, next += strlen(next) + 1) {
        kernel->uses_index |= strstr(next, "gpa_index") != NULL;
        *strings[i] = *strings[i] ? next : NULL;
    }
    return GPA_OK;
}

gpa_kernel *gpi_custom_new(gpa_context *context, const gpi_definition *definition)
{
    unsigned known = definition->kind == GPI_CUSTOM_NATIVE ? GPA_KERNEL_ANY_SIZES : 0;

    if ((context && gpi_check_flags(kinds[definition->kind].maker, definition->flags, known)) ||
        check_definition(context, definition))
        return NULL;
    gpa_kernel *kernel =
        calloc(1, sizeof *kernel + (size_t)definition->count * sizeof(gpa_parameter));
    if (!kernel) {
        gpi_fail_host_memory();
        return NULL;
    }
    gpi_handle_init(&kernel->handle, destroy);
    kernel->context = gpa_retain(context);
    kernel->is = *definition;
    kernel->is.parameters = kernel->parameters;
    for (int i = 0; i < definition->count; i++)
        kernel->parameters[i] = definition->parameters[i];
    return gpi_custom_result(kernel, own_strings(kernel));
}

gpa_kernel *gpi_custom_result(gpa_kernel *kernel, gpa_status status)
{
    if (status == GPA_OK)
        return kernel;
    gpa_release(kernel);
    return NULL;
}

gpa_status gpi_check_custom(const char *operation, const gpa_kernel *kernel, gpi_custom_kind kind)
{
    if (!kernel)
        return gpi_fail_null_handle(operation);
    if (kind == (kernel->is.kind == GPI_CUSTOM_NATIVE ? GPI_CUSTOM_WHOLE : kernel->is.kind))
        return GPA_OK;
    return gpi_fail(GPA_ERROR_VALUE, "%s: %s is from gpa_%s, and runs through %s", operation,
                    kernel->is.name, kinds[kernel->is.kind].maker, kinds[kernel->is.kind].runner);
}
