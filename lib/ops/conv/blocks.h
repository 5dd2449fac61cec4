/* The host's innermost loops, over a strided block of three arrays. */
#ifndef GPI_OPS_CONV_BLOCKS_H
#define GPI_OPS_CONV_BLOCKS_H

#include <gpuarray/dtype.h>

/* The two that are read come first. */
#define GPI_BLOCK_ARRAYS 3

#define GPI_BLOCK_DIMS 7

/* The last axis is the innermost loop's. Strides are in elements, and any may be 0. */
typedef struct gpi_block {
    int64_t lengths[GPI_BLOCK_DIMS];
    void *first[GPI_BLOCK_ARRAYS];
    int64_t strides[GPI_BLOCK_ARRAYS][GPI_BLOCK_DIMS];
} gpi_block;

typedef enum gpi_block_work {
    GPI_BLOCK_CLEAR,   /* c = 0 */
    GPI_BLOCK_COPY,    /* c = a */
    GPI_BLOCK_ADD,     /* c += a */
    GPI_BLOCK_MULTIPLY /* c += a * b */
} gpi_block_work;

/* `dtype` is float32 or float64. */
void gpi_block_run(const gpi_block *block, gpi_block_work work, gpa_dtype dtype);

#endif
