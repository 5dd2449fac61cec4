#include "config.h"

#include "ops/custom/statements.h"

#include "codegen/program.h"
#include "core/arith.h"
#include "kernels/embedded.h"
#include "ops/custom/build.h"

/* Sets of parameter kinds. */
enum {
    IN = 1 << GPA_PARAMETER_IN,
    OUT = 1 << GPA_PARAMETER_OUT,
    INOUT = 1 << GPA_PARAMETER_INOUT,
    SCALAR = 1 << GPA_PARAMETER_SCALAR
};

/* The lists that kernels/custom_sweep.h describes. */
static const struct {
    const char *name;
    unsigned kinds;
    bool by_value;
} lists[] = {
    {"VALUES", IN | SCALAR, true}, {"ARRAYS", IN | OUT | INOUT, false}, {"INPUTS", IN, false},
    {"UPDATES", INOUT, false},     {"OUTPUTS", OUT | INOUT, false},
};

/* Each statement becomes a function of the parameters that it may use. */
typedef struct function {
    gpi_section section;
    unsigned kinds;
    const char *heading, *opening, *closing; /* What it has beside those parameters. */
} function;

#define INDEX "const i64 gpa_index = gpa_at->index;"
#define HEADING ", accumulator *gpa_value"
#define OPENING "accumulator value = *gpa_value;"
#define CLOSING "*gpa_value = value;"

static const function functions[] = {
    {GPI_SECTION_STATEMENT, IN | OUT | INOUT | SCALAR, "", INDEX, ""},
    {GPI_SECTION_IDENTITY, SCALAR, HEADING, "accumulator value;", CLOSING},
    {GPI_SECTION_MAP, IN | SCALAR, HEADING, OPENING INDEX, CLOSING},
    {GPI_SECTION_COMBINE, SCALAR, HEADING ", const accumulator other", OPENING, CLOSING},
    {GPI_SECTION_POST, OUT | INOUT | SCALAR, HEADING, OPENING, ""},
};

static void write_function(gpi_text *source, const gpa_kernel *kernel, const function *f)
{
    gpi_text_printf(
        source, "FN void gpa_%s(gpa_point *gpa_at%s)\n{\nconst i64 gpa_size = gpa_at->size;\n%s\n",
        gpi_section_names[f->section], f->heading, f->opening);
    for (int i = 0; i < kernel->is.count; i++) {
        const gpa_parameter *parameter = &kernel->parameters[i];
        if (f->kinds >> parameter->kind & 1)
            gpi_text_printf(source, "%s%s %s = gpa_at->v%d;\n",
                            gpi_is_written(parameter) ? "" : "const ",
                            gpi_value_type_of(parameter->dtype).name, parameter->name, i);
    }
    /* A plain return would leave the outputs unset. */
    gpi_text_puts(source, "#define return goto gpa_done\n{\n");
    gpi_write_section(source, kernel, f->section, ";}");
    gpi_text_puts(source, "#undef return\ngpa_done:;\n");
    for (int i = 0; i < kernel->is.count; i++)
        if ((f->kinds & (OUT | INOUT)) >> kernel->parameters[i].kind & 1)
            gpi_text_printf(source, "gpa_at->v%d = %s;\n", i, kernel->parameters[i].name);
    gpi_text_printf(source, "%s\n}\n", f->closing);
}

/* Returns the number of slots. */
static int write_lists(gpi_text *source, const gpa_kernel *kernel, const gpi_variant *v)
{
    int slot = 0;

    for (int list = 0; list < GPI_COUNT(lists); list++) {
        gpi_text_printf(source, "#define GPA_%s(X)", lists[list].name);
        slot = 0;
        for (int i = 0; i < kernel->is.count; i++) {
            const gpa_parameter *parameter = &kernel->parameters[i];
            gpi_value_type type = gpi_value_type_of(parameter->dtype);
            bool by_value = v->passing[i] == GPI_PASS_VALUE;
            slot += !by_value;
            if (lists[list].kinds >> parameter->kind & 1 && lists[list].by_value == by_value)
                gpi_text_printf(source, " X(%d, %d, %s, %s, %s, %d)", i, slot,
                                gpi_dtypes[parameter->dtype].type, type.widen, type.narrow,
                                v->passing[i]);
        }
        gpi_text_puts(source, "\n");
    }
    return slot + 1;
}

static void write_variant(const gpi_program *program, gpi_dialect dialect, gpi_text *source)
{
    const gpa_kernel *kernel = program->data;
    const gpi_variant *v = program->key;
    bool reduces = kernel->is.kind == GPI_CUSTOM_REDUCTION;

    gpi_write_custom_preamble(source, kernel, dialect, v->wide);
    int slots = write_lists(source, kernel, v);
    gpi_text_printf(source, "#define GPA_SLOTS %d\n#define GPA_KEPT %d\n#define GPA_DIMS %d\n",
                    slots, v->nkept, v->ndim);
    gpi_text_printf(source, "#define GPA_GROUP %d\n#define GPA_WIDTH %d\n#define GPA_STEPS %d\n",
                    v->group_size, v->width, v->steps);
#define X(name) " i64 " #name ";"
    gpi_text_printf(source, "#define GPA_RUN %d\n#define GPA_SCHEDULE%s\n", GPI_REDUCTION_RUN,
                    reduces ? GPI_REDUCTION_NUMBERS(X) : X(whole_groups));
#undef X

    gpi_text_puts(source, "typedef struct {\ni64 index, size;\n");
    for (int i = 0; i < kernel->is.count; i++)
        gpi_text_printf(source, "%s v%d;\n", gpi_value_type_of(kernel->parameters[i].dtype).name,
                        i);
    gpi_text_printf(source, "} gpa_point;\n%s%s", gpi_embedded_custom_sweep_h,
                    reduces ? "typedef\n" : "");
    gpi_write_section(source, kernel, GPI_SECTION_TYPE, "accumulator;");
    gpi_text_puts(source, reduces ? gpi_embedded_custom_reduce_h : gpi_embedded_custom_map_h);

    /* The user's macros come after the kernel, where they cannot change it. */
    gpi_text_puts(source, gpi_embedded_custom_h);
    gpi_write_section(source, kernel, GPI_SECTION_PREAMBLE, "");
    for (int i = 0; i < GPI_COUNT(functions); i++)
        if (kernel->is.texts[functions[i].section])
            write_function(source, kernel, &functions[i]);
}

gpa_status gpi_variant_run(const gpa_kernel *kernel, const gpi_variant *variant,
                           const gpi_launch *launch)
{
    gpi_program program = {.name = kernel->is.name,
                           .write = write_variant,
                           .key = variant,
                           .key_bytes = offsetof(gpi_variant, passing) + (size_t)kernel->is.count,
                           .data = kernel};
    return gpi_custom_explain(&program, gpi_program_run(kernel->context, &program, launch));
}
