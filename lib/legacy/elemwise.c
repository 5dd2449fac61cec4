/* Building elementwise kernels. The caller's variables are locals of the statement, so their names
 * and types are free of the rules for parameters. */
#include "config.h"

#include "elemwise.h"

#include "source.h"
#include "types.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char operation[] = "GpuElemwise_new";

typedef struct parameters {
    int count;
    gpa_parameter list[GPA_MAX_PARAMETERS];
    char names[GPA_MAX_PARAMETERS][32];
} parameters;

static bool is_in_name(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* In 0.7, blanks before a name did no harm. */
static bool is_identifier(const char *name)
{
    const char *start = name + strspn(name, " \t"), *end = start;

    while (is_in_name(*end))
        end++;
    return !*end && end > start && !isdigit((unsigned char)*start);
}

static int describe(gpucontext *ctx, const gpuelemwise_arg *arg, int flags, gpi_ga_variable *v)
{
    const gpuarray_type *type = gpuarray_get_type(arg->typecode);
    bool widens = arg->typecode == GA_HALF && flags & GE_CONVERT_F16 && !(arg->flags & GE_SCALAR);

    if (!arg->name)
        return gpi_ga_fail_null(ctx, operation, "an argument's name");
    if (!is_identifier(arg->name))
        return gpi_ga_fail(ctx, GA_VALUE_ERROR, "%s: the name \"%.100s\" is not a C identifier",
                           operation, arg->name);
    if (!type->cluda_name || type->size == 0)
        return gpi_ga_fail(ctx, GA_VALUE_ERROR, "%s: %s cannot have the type code %d", operation,
                           arg->name, arg->typecode);
    *v = (gpi_ga_variable){arg->typecode, arg->flags, gpi_ga_dtype(arg->typecode), 1, false};
    if (!widens && !gpi_ga_is_plain(v->dtype)) {
        v->in_pieces = true;
        v->dtype = gpi_ga_word(type->size | type->align);
        v->npieces = (int)(type->size / gpa_dtype_size(v->dtype));
    }
    return gpi_ga_check_dtype(ctx, operation, v->dtype);
}

static int add_parameters(gpucontext *ctx, unsigned number, const gpi_ga_variable *v, parameters *p)
{
    gpa_parameter_kind kind = v->flags & GE_SCALAR    ? GPA_PARAMETER_SCALAR
                              : !gpi_ga_is_written(v) ? GPA_PARAMETER_IN
                              : v->flags & GE_READ    ? GPA_PARAMETER_INOUT
                                                      : GPA_PARAMETER_OUT;

    if (v->npieces > GPA_MAX_PARAMETERS - p->count)
        return gpi_ga_fail(ctx, GA_XLARGE_ERROR, "%s: the arguments take over %d parameters",
                           operation, GPA_MAX_PARAMETERS);
    for (int piece = 0; piece < v->npieces; piece++, p->count++) {
        snprintf(p->names[p->count], sizeof *p->names, "ga_%u_%d", number, piece);
        p->list[p->count] = (gpa_parameter){p->names[p->count], v->dtype, kind};
    }
    return GA_NO_ERROR;
}

/* A ga_bool is a byte, in which 0.5 and 256 would be false. */
static const char *type_in_statement(const gpi_ga_variable *v)
{
    if (v->dtype == GPA_BOOL && gpi_ga_is_written(v) && !(v->flags & GE_READ))
        return "bool";
    return v->dtype == GPA_FLOAT16 ? "ga_float" : gpuarray_get_type(v->typecode)->cluda_name;
}

static void write_load(FILE *file, unsigned number, const char *name, const gpi_ga_variable *v)
{
    if (!v->in_pieces) {
        fprintf(file, "%s %s = ga_%u_0;\n", type_in_statement(v), name, number);
        return;
    }
    fprintf(file, "union { %s whole; %s pieces[%d]; } ga_%u;\n", type_in_statement(v),
            gpuarray_get_type(gpi_ga_typecode(v->dtype))->cluda_name, v->npieces, number);
    for (int piece = 0; piece < v->npieces; piece++)
        fprintf(file, "ga_%u.pieces[%d] = ga_%u_%d;\n", number, piece, number, piece);
    fprintf(file, "%s %s = ga_%u.whole;\n", type_in_statement(v), name, number);
}

static void write_store(FILE *file, unsigned number, const char *name, const gpi_ga_variable *v)
{
    fprintf(file, "ga_%u%s = %s;\n", number, v->in_pieces ? ".whole" : "_0", name);
    for (int piece = 0; v->in_pieces && piece < v->npieces; piece++)
        fprintf(file, "ga_%u_%d = ga_%u.pieces[%d];\n", number, piece, number, piece);
}

static bool mentions(const char *code, char name)
{
    for (const char *c = code; (c = strchr(c, name)); c++)
        if ((c == code || !is_in_name(c[-1])) && !is_in_name(c[1]))
            return true;
    return false;
}

/* In 0.7, a statement could see the index `i` of the loop around it, and its count `n`. */
static char *write_statement(const GpuElemwise *ge, const gpuelemwise_arg *args, const char *expr)
{
    gpi_ga_text text;

    if (!gpi_ga_begin_text(&text))
        return NULL;
    fprintf(text.file, "const ga_size n = gpa_size%s;\n{\n",
            mentions(expr, 'i') ? ", i = gpa_index" : "");
    for (unsigned i = 0; i < ge->count; i++)
        write_load(text.file, i, args[i].name, &ge->variables[i]);
    fprintf(text.file, "#line 1 \"expression\"\n%s\n;\n#line 1 \"stores\"\n", expr);
    for (unsigned i = 0; i < ge->count; i++)
        if (gpi_ga_is_written(&ge->variables[i]))
            write_store(text.file, i, args[i].name, &ge->variables[i]);
    fputs("}", text.file);
    return gpi_ga_end_text(&text);
}

static int build(GpuElemwise *ge, const char *preamble, const char *expr,
                 const gpuelemwise_arg *args, int flags)
{
    char *before = NULL;
    parameters p;
    int err = GA_NO_ERROR;

    p.count = 0;
    for (unsigned i = 0; i < ge->count && err == GA_NO_ERROR; i++)
        if (!(err = describe(ge->ctx, &args[i], flags, &ge->variables[i])))
            err = add_parameters(ge->ctx, i, &ge->variables[i], &p);
    if (err || (err = gpi_ga_expand(operation, ge->ctx, "preamble", preamble, expr, &before)))
        return err;

    char *statement = write_statement(ge, args, expr);
    if (!statement)
        err = gpi_ga_fail_memory(ge->ctx, operation);
    else if (!(ge->kernel = gpa_elementwise_kernel(ge->ctx->context, "elemwise", p.count, p.list,
                                                   statement, before, 0)))
        err = gpi_ga_relay(ge->ctx, operation);
    free(statement);
    free(before);
    return err;
}

GpuElemwise *GpuElemwise_new(gpucontext *ctx, const char *preamble, const char *expr,
                             unsigned int n, gpuelemwise_arg *args, unsigned int nd, int flags)
{
    (void)nd;
    if (!ctx || !expr || !args) {
        gpi_ga_fail_null(ctx, operation,
                         !ctx    ? "the context"
                         : !expr ? "the expression"
                                 : "the list of arguments");
        return NULL;
    }
    GpuElemwise *ge = calloc(1, sizeof *ge + n * sizeof(gpi_ga_variable));
    if (!ge) {
        gpi_ga_fail_memory(ctx, operation);
        return NULL;
    }
    ge->ctx = gpi_ga_retain_context(ctx);
    ge->count = n;
    if (build(ge, preamble ? preamble : "", expr, args, flags) == GA_NO_ERROR)
        return ge;
    GpuElemwise_free(ge);
    return NULL;
}

void GpuElemwise_free(GpuElemwise *ge)
{
    if (!ge)
        return;
    gpa_release(ge->kernel);
    gpucontext_deref(ge->ctx);
    free(ge);
}
