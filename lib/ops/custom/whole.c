#include "config.h"

#include "ops/custom/whole.h"

#include "kernels/embedded.h"
#include "ops/custom/build.h"

bool gpi_takes_local(const gpa_kernel *kernel)
{
    if (kernel->is.kind == GPI_CUSTOM_NATIVE)
        return kernel->limits.nparameters > kernel->is.count;
    for (int i = 0; i < kernel->is.count; i++)
        if (kernel->parameters[i].kind == GPA_PARAMETER_LOCAL)
            return true;
    return false;
}

static void write_heading(gpi_text *source, const gpa_kernel *kernel, gpi_dialect dialect)
{
    const char *comma = "";

    gpi_text_puts(source, "GPA_ENTRY " GPI_KERNEL_NAME "(");
    for (int i = 0; i < kernel->is.count; i++) {
        const gpa_parameter *parameter = &kernel->parameters[i];
        const char *type = gpi_dtypes[parameter->dtype].type;
        if (parameter->kind == GPA_PARAMETER_LOCAL)
            continue;
        if (parameter->kind == GPA_PARAMETER_SCALAR)
            gpi_text_printf(source, "%s%s gpa_%d", comma, type, i);
        else
            gpi_text_printf(source, "%sGLOBAL %s *gpa_%d, i64 gpa_offset%d", comma, type, i, i);
        comma = ", ";
    }
    if (dialect == GPI_DIALECT_OPENCL && gpi_takes_local(kernel))
        gpi_text_printf(source, "%sLOCAL uint4 *gpa_local", comma);
    gpi_text_puts(source, ")\n{\n");
}

/* OpenCL allows local arrays only in a kernel's outermost block, so the body gets no block of its
 * own. */
static void write_whole(const gpi_program *program, gpi_dialect dialect, gpi_text *source)
{
    const gpa_kernel *kernel = program->data;

    gpi_write_custom_preamble(source, kernel, dialect, false);
    gpi_text_puts(source, gpi_embedded_custom_h);
    gpi_write_section(source, kernel, GPI_SECTION_PREAMBLE, "");
    write_heading(source, kernel, dialect);
    for (int i = 0; i < kernel->is.count; i++) {
        const gpa_parameter *p = &kernel->parameters[i];
        const char *type = gpi_dtypes[p->dtype].type;
        gpi_value_type value = gpi_value_type_of(p->dtype);
        if (p->kind == GPA_PARAMETER_LOCAL)
            gpi_text_printf(source, "LOCAL %s *%s = (LOCAL %s *)gpa_local;\n", type, p->name, type);
        else if (p->kind == GPA_PARAMETER_SCALAR)
            gpi_text_printf(source, "%s %s = %s(gpa_%d);\n", value.name, p->name, value.widen, i);
        else
            gpi_text_printf(source, "GLOBAL %s%s *%s = gpa_%d + gpa_offset%d;\n",
                            gpi_is_written(p) ? "" : "const ", type, p->name, i, i);
    }
    gpi_write_section(source, kernel, GPI_SECTION_BODY, ";}");
}

static void write_native(const gpi_program *program, gpi_dialect dialect, gpi_text *source)
{
    const gpa_kernel *kernel = program->data;

    if (dialect == GPI_DIALECT_CUDA)
        gpi_text_puts(source, gpi_embedded_custom_native_cu);
    gpi_write_section(source, kernel, GPI_SECTION_SOURCE, "");
    if (dialect != GPI_DIALECT_CUDA)
        return;

    bool exact = !(kernel->is.flags & GPA_KERNEL_ANY_SIZES);
    for (int i = 0; i < kernel->is.count; i++)
        exact &= kernel->parameters[i].kind != GPA_PARAMETER_BYTES;
    gpi_text_printf(source, "static_assert(gpa_takes<decltype(%s), %s", kernel->is.name,
                    exact ? "true" : "false");
    for (int i = 0; i < kernel->is.count; i++) {
        const gpa_parameter *p = &kernel->parameters[i];
        gpi_text_printf(source, ", %d",
                        p->kind == GPA_PARAMETER_SCALAR ? gpi_itemsize(p->dtype)
                                                        : (int)sizeof(gpi_memory));
    }
    gpi_text_puts(
        source, ">::gpa_holds,\n\"its parameters differ in number or size from those given\");\n");
}

gpi_program gpi_whole_program(const gpa_kernel *kernel)
{
    bool native = kernel->is.kind == GPI_CUSTOM_NATIVE;

    return (gpi_program){.name = kernel->is.name,
                         .write = native ? write_native : write_whole,
                         .key = kernel->digest,
                         .key_bytes = sizeof kernel->digest,
                         .data = kernel,
                         .entry = native ? kernel->is.name : NULL};
}

static gpa_kernel *create(gpa_context *context, const gpi_definition *definition)
{
    gpa_kernel *kernel = gpi_custom_new(context, definition);
    if (!kernel)
        return NULL;

    gpi_program program = gpi_whole_program(kernel);
    gpa_status status =
        gpi_custom_explain(&program, gpi_program_limits(context, &program, &kernel->limits));
    int found = kernel->limits.nparameters, given = definition->count;
    if (status == GPA_OK && definition->kind == GPI_CUSTOM_NATIVE && found >= 0 && found != given &&
        found != given + 1)
        status = gpi_fail(GPA_ERROR_COMPILE,
                          "%s: its parameters differ in number from those given: %d, not %d",
                          definition->name, found, given);
    return gpi_custom_result(kernel, status);
}

gpa_kernel *gpa_whole_kernel(gpa_context *context, const char *name, int count,
                             const gpa_parameter *parameters, const char *body,
                             const char *preamble, unsigned flags)
{
    return create(
        context,
        &(gpi_definition){.kind = GPI_CUSTOM_WHOLE,
                          .flags = flags,
                          .name = name,
                          .count = count,
                          .parameters = parameters,
                          .texts = {[GPI_SECTION_BODY] = body, [GPI_SECTION_PREAMBLE] = preamble}});
}

gpa_kernel *gpa_native_kernel(gpa_context *context, const char *entry, int count,
                              const gpa_parameter *parameters, const char *source, unsigned flags)
{
    return create(context, &(gpi_definition){.kind = GPI_CUSTOM_NATIVE,
                                             .flags = flags,
                                             .name = entry,
                                             .count = count,
                                             .parameters = parameters,
                                             .texts = {[GPI_SECTION_SOURCE] = source}});
}
