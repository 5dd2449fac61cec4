#include "config.h"

#include "codegen/preamble.h"

#include "kernels/embedded.h"

#include <stdio.h>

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
        gpi_text_puts(text, gpi_embedded_compensated_h);
    for (int op = 0; op < GPI_OP_COUNT; op++)
        if (n->function[dtype][op])
            emit_function(text, (gpi_opcode)op, dtype);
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
    const bool *single = n->function[GPA_FLOAT32];
    bool angles = dialect == GPI_DIALECT_CUDA &&
                  (single[GPI_OP_sin] || single[GPI_OP_cos] || single[GPI_OP_tan]);

    gpi_text_puts(text,
                  dialect == GPI_DIALECT_CUDA ? gpi_embedded_prelude_cu : gpi_embedded_prelude_cl);
    gpi_text_puts(text, gpi_embedded_types_h);
    gpi_text_printf(text, "#define INDEX_BITS %d\n%s", n->wide ? 64 : 32, gpi_embedded_index_h);
    if (n->exchanges_indices)
        gpi_text_printf(text, "#define T idx\n%s#undef T\n", gpi_embedded_exchange_h);
    if (n->random)
        gpi_text_puts(text, gpi_embedded_philox_h);
    if (angles)
        gpi_text_puts(text, gpi_embedded_angles_cu);
    /* The dtypes are numbered so that a complex one follows its part. */
    for (int dtype = 0; dtype < GPA_DTYPE_COUNT; dtype++) {
        if (n->arithmetic[dtype])
            emit_arithmetic(text, n, (gpa_dtype)dtype);
        if (n->value[dtype])
            emit_packs(text, n->width, (gpa_dtype)dtype);
    }
    if (angles)
        gpi_text_puts(text, "#undef sinf\n#undef cosf\n#undef tanf\n");
}
