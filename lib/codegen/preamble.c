#include "config.h"

#include "codegen/preamble.h"

#include "kernels/embedded.h"

#include <stdio.h>
#include <string.h>

gpi_name gpi_function_name(gpi_opcode op, gpa_dtype dtype)
{
    gpi_name name;
    snprintf(name.text, sizeof name.text, "op_%s_%s", gpi_ops[op].name, gpi_dtypes[dtype].type);
    return name;
}

void gpi_need_function(gpi_needs *n, gpi_opcode op, gpa_dtype dtype)
{
    n->function[dtype][op] = n->arithmetic[dtype] = n->arithmetic[gpi_dtypes[dtype].part] = true;
    n->variates[dtype] |= gpi_op_is_variate(op);
    n->random |= n->variates[dtype] || op == GPI_OP_random32 || op == GPI_OP_random64 ||
                 op == GPI_OP_random_below;
}

/* Whether the operation is only a call of the maths library's function of its name, with one
 * operand. With two there is little but pow, for which PoCL 3 gets some vectors of float64 wrong.
 */
static bool calls_namesake(gpi_opcode op, gpa_dtype dtype)
{
    gpi_name call;

    if (gpi_kind_of(dtype) != GPI_KIND_REAL || gpi_ops[op].rule != GPI_RULE_FLOAT)
        return false;
    snprintf(call.text, sizeof call.text, "(M(%s)(a))", gpi_ops[op].name);
    return strcmp(gpi_op_code(op, dtype), call.text) == 0;
}

/* Whether angles.cu and angles.cl have it. */
static bool takes_angle(gpi_opcode op, gpa_dtype dtype)
{
    return dtype == GPA_FLOAT32 && (op == GPI_OP_sin || op == GPI_OP_cos || op == GPI_OP_tan);
}

/* What stands before the name of a vector function that angles.cl or bundles.cl replaces. */
static const char *bundle_prefix(gpi_opcode op, gpa_dtype dtype)
{
    return takes_angle(op, dtype) || (dtype == GPA_FLOAT32 && op == GPI_OP_tanh) ? "any_" : "";
}

bool gpi_has_bundle(gpi_opcode op, gpa_dtype dtype)
{
    return op == GPI_OP_from_float16 || op == GPI_OP_to_float16 || calls_namesake(op, dtype);
}

static void emit_function(gpi_text *text, gpi_opcode op, gpa_dtype dtype)
{
    gpi_text_printf(text, "FN %s %s(", gpi_dtypes[gpi_op_result(op, dtype)].type,
                    gpi_function_name(op, dtype).text);
    for (int i = 0; i < gpi_ops[op].arity; i++)
        gpi_text_printf(text, "%s%s %c", i ? ", " : "",
                        gpi_dtypes[gpi_op_operand(op, dtype, i)].type, 'a' + i);
    gpi_text_printf(text, ") { return %s; }\n", gpi_op_code(op, dtype));
}

static void emit_arithmetic(gpi_text *text, const gpi_needs *n, gpa_dtype dtype)
{
    gpi_kind kind = gpi_kind_of(dtype);

    gpi_text_printf(text, "#define T %s\n", gpi_dtypes[dtype].type);
    if (kind == GPI_KIND_INTEGER)
        gpi_text_puts(text, gpi_embedded_integer_h);
    if (kind == GPI_KIND_REAL && !gpi_is_16bit_float(dtype))
        gpi_text_puts(text, gpi_embedded_real_h);
    if (kind == GPI_KIND_COMPLEX) {
        gpi_text_puts(text, gpi_embedded_complex_h);
        gpi_text_puts(text, gpi_embedded_complex_math_h);
    }
    if (n->variates[dtype]) {
        gpi_text_puts(text, gpi_embedded_repeatable_h);
        gpi_text_puts(text, gpi_embedded_variates_h);
    }
    if (n->reduction[dtype])
        gpi_text_puts(text, gpi_embedded_exchange_h);
    if (n->reduction[dtype] && kind == GPI_KIND_REAL)
        gpi_text_printf(text, "%s%s", gpi_embedded_compensated_h,
                        n->bundles ? "BUNDLED_REDUCTIONS\n" : "");
    for (int op = 0; op < GPI_OP_COUNT; op++) {
        if (!n->function[dtype][op])
            continue;
        if (n->bundles && calls_namesake((gpi_opcode)op, dtype))
            gpi_text_printf(text, "BUNDLED(%s, %s%s)\n", gpi_ops[op].name,
                            bundle_prefix((gpi_opcode)op, dtype), gpi_ops[op].name);
        else
            emit_function(text, (gpi_opcode)op, dtype);
    }
    gpi_text_puts(text, "#undef T\n\n");
}

static void emit_packs(gpi_text *text, int width, gpa_dtype dtype)
{
    gpi_text_printf(text, "PACK(%s, 1);\n", gpi_dtypes[dtype].type);
    if (width > 1)
        gpi_text_printf(text, "PACK(%s, %d);\n", gpi_dtypes[dtype].type, width);
}

void gpi_write_preamble(gpi_text *text, gpi_dialect dialect, const gpi_needs *n)
{
    bool cuda = dialect == GPI_DIALECT_CUDA, angles = false;

    for (int op = 0; op < GPI_OP_COUNT; op++)
        angles |= n->function[GPA_FLOAT32][op] && takes_angle((gpi_opcode)op, GPA_FLOAT32);
    gpi_text_puts(text, cuda ? gpi_embedded_prelude_cu : gpi_embedded_prelude_cl);
    gpi_text_puts(text, gpi_embedded_types_h);
    gpi_text_printf(text, "#define INDEX_BITS %d\n%s", n->wide ? 64 : 32, gpi_embedded_index_h);
    if (n->exchanges_indices)
        gpi_text_printf(text, "#define T idx\n%s#undef T\n", gpi_embedded_exchange_h);
    if (n->random)
        gpi_text_puts(text, gpi_embedded_philox_h);
    if (angles && (cuda || n->bundles))
        gpi_text_puts(text, cuda ? gpi_embedded_angles_cu : gpi_embedded_angles_cl);
    if (n->bundles)
        gpi_text_puts(text, gpi_embedded_bundles_cl);
    /* The dtypes are numbered so that a complex one follows its part. */
    for (int dtype = 0; dtype < GPA_DTYPE_COUNT; dtype++) {
        if (n->arithmetic[dtype])
            emit_arithmetic(text, n, (gpa_dtype)dtype);
        if (n->value[dtype])
            emit_packs(text, n->width, (gpa_dtype)dtype);
    }
    if (angles && cuda)
        gpi_text_puts(text, "#undef sinf\n#undef cosf\n#undef tanf\n");
}
