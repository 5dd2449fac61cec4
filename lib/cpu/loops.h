/* The precompiled loops: loops.c is built once for each instruction set. */
#ifndef GPI_CPU_LOOPS_H
#define GPI_CPU_LOOPS_H

#include "core/op.h"

/* The result may be exactly where an operand is, but must not otherwise overlap one. */
typedef void gpi_apply_loop(int64_t count, void *result, const void *const *operands);

/* Reduces each of `rows` dense rows of `length` elements, pairwise, to one. */
typedef void gpi_across_loop(int64_t rows, int64_t length, void *result, const void *from);

/* The first of `count` elements that equals `*value`, NaNs being equal; `count` if none does. */
typedef int64_t gpi_locate_loop(int64_t count, const void *from, int64_t stride, const void *value);

/* For each of `count` columns, `start` plus the first of `lines` lines that holds its element of
 * `values`. One does. Lines are `pitch` elements apart. */
typedef void gpi_locate_down_loop(int64_t lines, int64_t count, const void *from, int64_t pitch,
                                  const void *values, int64_t start, int64_t *positions);

/* Replaces each position by the later one, where the two values differ as they do for locating. */
typedef void gpi_update_loop(int64_t count, const void *before, const void *after,
                             int64_t *positions, const int64_t *later);

/* An apply loop around one of libmvec's functions. */
typedef void gpi_vector_function(void);
typedef void gpi_vector_loop(gpi_vector_function *function, int arity, int64_t count, void *result,
                             const void *const *operands);

typedef struct gpi_type_loops {
    gpi_apply_loop *apply[GPI_OP_COUNT];
    gpi_across_loop *across[GPI_REDUCER_COUNT];
    gpi_locate_loop *locate;
    gpi_locate_down_loop *locate_down;
    gpi_update_loop *update;
} gpi_type_loops;

typedef struct gpi_loops {
    const gpi_type_loops *types[GPA_DTYPE_COUNT]; /* NULL for 16-bit floats. */
    gpi_apply_loop *steps[GPI_OP_COUNT];          /* Operations on one type only. */
    /* For float32 and float64: the loop, and what starts libmvec's names. NULL if it has none. */
    gpi_vector_loop *vector[2];
    const char *vector_prefix[2];
} gpi_loops;

extern const gpi_loops gpi_loops_baseline, gpi_loops_avx2, gpi_loops_avx512;

/* The best that this processor runs. */
const gpi_loops *gpi_cpu_loops(void);

#endif
