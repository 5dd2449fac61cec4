#include "config.h"

#include "ops/conv/blocks.h"

#include "kernels/prelude_c.h"
#include "kernels/types.h"

/* Every processor has vectors this wide, and rows are often too short for wider ones. */
#define VECTOR_BYTES 16

/* The last two axes of a block that are longer than 1. */
typedef struct plane {
    int64_t rows, length;
    int64_t down[GPI_BLOCK_ARRAYS], along[GPI_BLOCK_ARRAYS];
} plane;

#define T f32
#include "ops/conv/blocks_loops.h"
#undef T
#define T f64
#include "ops/conv/blocks_loops.h"
#undef T

/* Takes the last axis before `*axis` that is longer than 1, if there is one. */
static int64_t take_axis(const gpi_block *block, int *axis, int64_t *strides)
{
    while (*axis > 0)
        if (block->lengths[--*axis] > 1) {
            for (int k = 0; k < GPI_BLOCK_ARRAYS; k++)
                strides[k] = block->strides[k][*axis];
            return block->lengths[*axis];
        }
    return 1;
}

void gpi_block_run(const gpi_block *block, gpi_block_work work, gpa_dtype dtype)
{
    int64_t index[GPI_BLOCK_DIMS] = {0}, at[GPI_BLOCK_ARRAYS] = {0};
    void *const *first = block->first;
    int outer = GPI_BLOCK_DIMS;
    plane p = {0};

    p.length = take_axis(block, &outer, p.along);
    p.rows = take_axis(block, &outer, p.down);
    for (int axis = 0; axis >= 0;) {
        if (dtype == GPA_FLOAT32)
            run_plane_f32(&p, work, (f32 *)first[0] + at[0], (f32 *)first[1] + at[1],
                          (f32 *)first[2] + at[2]);
        else
            run_plane_f64(&p, work, (f64 *)first[0] + at[0], (f64 *)first[1] + at[1],
                          (f64 *)first[2] + at[2]);
        for (axis = outer - 1; axis >= 0; index[axis--] = 0) {
            bool carry = ++index[axis] == block->lengths[axis];
            for (int k = 0; k < GPI_BLOCK_ARRAYS; k++)
                at[k] += block->strides[k][axis] * (carry ? 1 - block->lengths[axis] : 1);
            if (!carry)
                break;
        }
    }
}
