#include "config.h"

#include "core/op.h"

#include <math.h>
#include <string.h>

enum {
    RESULT_T = -1,
    RESULT_R = -2,
    RESULT_b8 = GPA_BOOL,
    RESULT_i8 = GPA_INT8,
    RESULT_i16 = GPA_INT16,
    RESULT_i32 = GPA_INT32,
    RESULT_i64 = GPA_INT64,
    RESULT_u8 = GPA_UINT8,
    RESULT_u16 = GPA_UINT16,
    RESULT_u32 = GPA_UINT32,
    RESULT_u64 = GPA_UINT64,
    RESULT_f16 = GPA_FLOAT16,
    RESULT_bf16 = GPA_BFLOAT16,
    RESULT_f32 = GPA_FLOAT32,
    RESULT_f64 = GPA_FLOAT64,
    RESULT_c64 = GPA_COMPLEX64,
    RESULT_c128 = GPA_COMPLEX128
};

const gpa_op gpi_ops[GPI_OP_COUNT] = {
#define OP(name, arity, rule, result, b, i, r, c)                                                  \
    {#name, arity, GPI_RULE_##rule, RESULT_##result, {#b, #i, #r, #c}},
#define CAST(dtype, result, b, i, r, c)                                                            \
    {"to_" #dtype, 1, GPI_RULE_INTERNAL, RESULT_##result, {#b, #i, #r, #c}},
#define STEP(name, arity, operand, result, code)                                                   \
    {#name, arity, GPI_RULE_INTERNAL, RESULT_##result, {#code, #code, #code, #code}},
#include "core/ops.def"
};

const gpi_reducer_info gpi_reducers[GPI_REDUCER_COUNT] = {
    [GPI_REDUCE_SUM] = {"sum", GPI_OP_add, GPI_OP_copy},
    [GPI_REDUCE_PROD] = {"prod", GPI_OP_multiply, GPI_OP_copy},
    [GPI_REDUCE_MIN] = {"min", GPI_OP_minimum, GPI_OP_copy},
    [GPI_REDUCE_MAX] = {"max", GPI_OP_maximum, GPI_OP_copy},
    [GPI_REDUCE_ARGMIN] = {"argmin", GPI_OP_minimum, GPI_OP_less},
    [GPI_REDUCE_ARGMAX] = {"argmax", GPI_OP_maximum, GPI_OP_greater},
};

const char *gpi_op_code(gpi_opcode op, gpa_dtype dtype)
{
    const char *code = gpi_ops[op].code[gpi_kind_of(dtype)];
    return code[0] == '(' ? code : NULL;
}

bool gpi_op_is_variate(gpi_opcode op)
{
    static const bool is_variate[GPI_OP_copy + 1] = {
#define OP(...)
#define CAST(...)
#define STEP(...)
#define VARIATE(name, ...) [GPI_OP_##name] = true,
#include "core/ops.def"
    };
    return is_variate[op];
}

gpa_dtype gpi_op_operand(gpi_opcode op, gpa_dtype dtype, int index)
{
    if (index == 0 && gpi_op_is_variate(op))
        return GPA_UINT64;
    return op == GPI_OP_where && index == 0 ? GPA_BOOL : dtype;
}

gpa_dtype gpi_op_result(gpi_opcode op, gpa_dtype dtype)
{
    int result = op == GPI_OP_copy ? RESULT_T : gpi_ops[op].result;
    return result == RESULT_T   ? dtype
           : result == RESULT_R ? gpi_dtypes[dtype].part
                                : (gpa_dtype)result;
}

int gpi_op_cost(gpi_opcode op, gpa_dtype dtype)
{
    int cost = 1;

    if (op == GPI_OP_copy)
        return 0;
    if (gpi_op_is_variate(op))
        cost = 384;
    else if (op == GPI_OP_random32 || op == GPI_OP_random64 || op == GPI_OP_pow ||
             op == GPI_OP_floor_divide || op == GPI_OP_remainder || op == GPI_OP_fmod ||
             op == GPI_OP_gcd)
        cost = 64;
    else if (gpi_ops[op].rule == GPI_RULE_FLOAT)
        cost = 24;
    else if (gpi_ops[op].rule == GPI_RULE_DOUBLE || op == GPI_OP_reciprocal)
        cost = 12;
    return gpi_kind_of(dtype) == GPI_KIND_COMPLEX ? 4 * cost : cost;
}

gpi_opcode gpi_cast_step(gpa_dtype from, gpa_dtype to)
{
    static const gpi_opcode casts[GPA_DTYPE_COUNT] = {
        GPI_OP_to_bool,    GPI_OP_to_int8,      GPI_OP_to_int16,     GPI_OP_to_int32,
        GPI_OP_to_int64,   GPI_OP_to_uint8,     GPI_OP_to_uint16,    GPI_OP_to_uint32,
        GPI_OP_to_uint64,  GPI_OP_to_float16,   GPI_OP_to_bfloat16,  GPI_OP_to_float32,
        GPI_OP_to_float64, GPI_OP_to_complex64, GPI_OP_to_complex128};

    /* 16-bit floats convert to and from float32 alone. */
    if (gpi_is_16bit_float(from))
        return from == GPA_FLOAT16 ? GPI_OP_from_float16 : GPI_OP_from_bfloat16;
    if (!gpi_is_16bit_float(to) || from == GPA_FLOAT32)
        return casts[to];
    bool exact = gpi_dtypes[gpi_dtypes[from].floating].part != GPA_FLOAT64;
    return exact ? GPI_OP_to_float32 : GPI_OP_to_odd_float32;
}

static gpi_constant float_constant(gpa_dtype dtype, double real, double imag)
{
    gpi_constant constant = {.f = {real, imag}};
    if (gpi_dtypes[dtype].part == GPA_FLOAT32)
        memcpy(constant.bytes, (float[]){(float)real, (float)imag}, 2 * sizeof(float));
    return constant;
}

static gpi_constant integer_constant(gpa_dtype dtype, uint64_t value)
{
    gpi_constant constant = {{0}};
    size_t size = (size_t)gpi_itemsize(dtype);
    size_t low_end = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof value - size : 0;
    memcpy(constant.bytes, (const char *)&value + low_end, size);
    return constant;
}

gpi_constant gpi_reducer_identity(gpi_reducer reducer, gpa_dtype dtype)
{
    gpi_opcode op = gpi_reducers[reducer].combine;
    bool floating = gpi_kind_of(dtype) >= GPI_KIND_REAL;

    if (op == GPI_OP_minimum)
        return floating ? float_constant(dtype, INFINITY, INFINITY)
                        : integer_constant(dtype, gpi_integer_max(dtype));
    if (op == GPI_OP_maximum)
        return floating ? float_constant(dtype, -INFINITY, -INFINITY)
                        : integer_constant(dtype, (uint64_t)gpi_integer_min(dtype));
    return floating ? float_constant(dtype, op == GPI_OP_multiply, 0)
                    : integer_constant(dtype, op == GPI_OP_multiply);
}

const gpa_op *gpa_op_at(int index)
{
    bool is_public = index >= 0 && index < GPI_OP_COUNT && gpi_ops[index].rule != GPI_RULE_INTERNAL;
    return is_public ? &gpi_ops[index] : NULL;
}

const gpa_op *gpa_op_find(const char *name)
{
    for (const gpa_op *op = gpi_ops; name && op->rule != GPI_RULE_INTERNAL; op++)
        if (op->name[0] == name[0] && strcmp(op->name, name) == 0)
            return op;
    return NULL;
}

const char *gpa_op_name(const gpa_op *op)
{
    return op ? op->name : NULL;
}

int gpa_op_arity(const gpa_op *op)
{
    return op ? op->arity : -1;
}
