/* Compiles the operation table into loops. GPI_LOOPS names the table for this instruction set. */
#include "config.h"

#include "cpu/loops.h"

#include "cpu/cpu.h"
#include "kernels/prelude_c.h"
#include "kernels/types.h"

#include "kernels/philox.h"

/* Accumulators in a reduction: enough for four of the widest vectors, or for one. With runs of at
 * most LONGEST_RUN, each adds 16 numbers in sequence, as NumPy's do. */
#define WIDE_LANES 64
#define NARROW_LANES 8L
#define LONGEST_RUN 1024

/* A reduction asks for memory this many bytes ahead, which then arrives between its calls too. */
#define LOOK_AHEAD 2048

FN void look_ahead(const void *from, const size_t bytes)
{
    UNROLL
    for (size_t at = 0; at < bytes; at += GPI_CACHE_LINE)
        __builtin_prefetch((const char *)from + LOOK_AHEAD + at);
}

#ifdef __clang__
#define INDEPENDENT
#define UNROLL_VECTORS
#else
#define INDEPENDENT _Pragma("GCC ivdep")
/* Fewer than any count of lanes, or GCC would unroll first and then fail to vectorize. */
#define UNROLL_VECTORS _Pragma("GCC unroll 4")
#endif

/* `macro` if the cell holds code, which is in parentheses; a macro that gives nothing if it is NO.
 */
#define IF_CODE(cell, macro) IF_CODE_(PROBE cell, macro)
#define IF_CODE_(probed, macro) THIRD(probed, macro, NOTHING, ~)
#define THIRD(a, b, c, ...) c
#define PROBE(...) ~, ~
#define NOTHING(...)

/* The type of the first operand, by rule. */
#define FIRST_EXACT T
#define FIRST_NUMBER T
#define FIRST_FLOAT T
#define FIRST_DOUBLE T
#define FIRST_COMPARE T
#define FIRST_TRUTH T
#define FIRST_SELECT b8

#define DEFINE_LOOP(op, loop, arity, A, B, Result, code)                                           \
    FN Result op(A a __attribute__((unused)), B b __attribute__((unused)),                         \
                 B c __attribute__((unused)))                                                      \
    {                                                                                              \
        return code;                                                                               \
    }                                                                                              \
                                                                                                   \
    static void loop(int64_t count, void *result, const void *const *operands)                     \
    {                                                                                              \
        const A *a = operands[0];                                                                  \
        const B *b = operands[(arity) > 1], *c = operands[(arity)-1];                              \
        INDEPENDENT                                                                                \
        for (int64_t i = 0; i < count; i++)                                                        \
            ((Result *)result)[i] = op(a[i], b[i], c[i]);                                          \
    }

#define TABLE_ENTRY(op, loop) [op] = (loop),
#define COMBINE(name, a, b) PASTE(op_##name##_, T)(a, b, b)

/* clang-format off */
#define CELL(b, i, r, c) b
#define T b8
#include "cpu/type_loops.h"
#undef T
#undef CELL

#define CELL(b, i, r, c) i
#define T i8
#include "kernels/integer.h"
#include "cpu/type_loops.h"
#undef T
#define T i16
#include "kernels/integer.h"
#include "cpu/type_loops.h"
#undef T
#define T i32
#include "kernels/integer.h"
#include "cpu/type_loops.h"
#undef T
#define T i64
#include "kernels/integer.h"
#include "cpu/type_loops.h"
#undef T
#define T u8
#include "kernels/integer.h"
#include "cpu/type_loops.h"
#undef T
#define T u16
#include "kernels/integer.h"
#include "cpu/type_loops.h"
#undef T
#define T u32
#include "kernels/integer.h"
#include "cpu/type_loops.h"
#undef T
#define T u64
#include "kernels/integer.h"
#include "cpu/type_loops.h"
#undef T
#undef CELL

#define CELL(b, i, r, c) r
#define T f32
#include "kernels/real.h"
#include "kernels/repeatable.h"
#include "kernels/variates.h"
#include "cpu/type_loops.h"
#undef T
#define T f64
#include "kernels/real.h"
#include "kernels/repeatable.h"
#include "kernels/variates.h"
#include "cpu/type_loops.h"
#undef T
#undef CELL

#define CELL(b, i, r, c) c
#define T c64
#include "kernels/complex.h"
#include "kernels/complex_math.h"
#include "cpu/type_loops.h"
#undef T
#define T c128
#include "kernels/complex.h"
#include "kernels/complex_math.h"
#include "cpu/type_loops.h"
#undef T
#undef CELL
/* clang-format on */

#define OP(...)
#define CAST(...)
#define STEP(name, arity, operand, result, code)                                                   \
    DEFINE_LOOP(op_##name, loop_##name, arity, operand, operand, result, code)
#define VARIATE(name, parameter, result, code)                                                     \
    DEFINE_LOOP(op_##name, loop_##name, 2, u64, parameter, result, code)
#include "core/ops.def"

#ifdef GPI_VECTOR_BYTES
/* A short tail is padded and goes through the same function, because the scalar one may round
 * differently, and an element's value must not depend on where it lies. */
#define DEFINE_VECTOR_LOOP(type)                                                                   \
    typedef type vector_##type __attribute__((vector_size(GPI_VECTOR_BYTES)));                     \
                                                                                                   \
    FN void call_##type(gpi_vector_function *function, int arity, size_t bytes, type *to,          \
                        const type *x, const type *y)                                              \
    {                                                                                              \
        vector_##type a = (vector_##type){0} + 1, b = a;                                           \
        memcpy(&a, x, bytes);                                                                      \
        memcpy(&b, y, bytes);                                                                      \
        a = arity == 1 ? ((vector_##type(*)(vector_##type))function)(a)                            \
                       : ((vector_##type(*)(vector_##type, vector_##type))function)(a, b);         \
        memcpy(to, &a, bytes);                                                                     \
    }                                                                                              \
                                                                                                   \
    static void vector_loop_##type(gpi_vector_function *function, int arity, int64_t count,        \
                                   void *result, const void *const *operands)                      \
    {                                                                                              \
        const int64_t lanes = GPI_VECTOR_BYTES / sizeof(type);                                     \
        const type *x = operands[0], *y = operands[arity - 1];                                     \
        int64_t i = 0;                                                                             \
        for (; i + lanes <= count; i += lanes)                                                     \
            call_##type(function, arity, GPI_VECTOR_BYTES, (type *)result + i, x + i, y + i);      \
        if (i < count)                                                                             \
            call_##type(function, arity, (size_t)(count - i) * sizeof(type), (type *)result + i,   \
                        x + i, y + i);                                                             \
    }

DEFINE_VECTOR_LOOP(f32)
DEFINE_VECTOR_LOOP(f64)
#endif

const gpi_loops GPI_LOOPS = {
    .types = {[GPA_BOOL] = &loops_b8,
              [GPA_INT8] = &loops_i8,
              [GPA_INT16] = &loops_i16,
              [GPA_INT32] = &loops_i32,
              [GPA_INT64] = &loops_i64,
              [GPA_UINT8] = &loops_u8,
              [GPA_UINT16] = &loops_u16,
              [GPA_UINT32] = &loops_u32,
              [GPA_UINT64] = &loops_u64,
              [GPA_FLOAT32] = &loops_f32,
              [GPA_FLOAT64] = &loops_f64,
              [GPA_COMPLEX64] = &loops_c64,
              [GPA_COMPLEX128] = &loops_c128},
    .steps =
        {
#define OP(...)
#define CAST(...)
#define STEP(name, ...) TABLE_ENTRY(GPI_OP_##name, loop_##name)
#include "core/ops.def"
        },
#ifdef GPI_VECTOR_BYTES
    .vector = {vector_loop_f32, vector_loop_f64},
    .vector_prefix = {GPI_VECTOR_BYTES == 64 ? "_ZGVeN16" : "_ZGVdN8",
                      GPI_VECTOR_BYTES == 64 ? "_ZGVeN8" : "_ZGVdN4"},
#endif
};
