/* The programs of elementwise and reduction kernels. */
#ifndef GPI_OPS_CUSTOM_STATEMENTS_H
#define GPI_OPS_CUSTOM_STATEMENTS_H

#include "ops/custom/kernel.h"

/* The numbers that a reduction's launch passes; see kernels/custom_reduce.h. */
#define GPI_REDUCTION_NUMBERS(X)                                                                   \
    X(rows) X(length) X(columns) X(lanes) X(row_groups) X(splits) X(span) X(finishing)

/* Elements that a work item combines in sequence before it adds them to its total. */
#define GPI_REDUCTION_RUN 256

/* How an argument reaches the kernel. For an array, the first three tell its last stride. */
typedef enum gpi_passing {
    GPI_PASS_STRIDE_ZERO,
    GPI_PASS_STRIDE_ONE,
    GPI_PASS_STRIDE_ANY,
    GPI_PASS_VALUE
} gpi_passing;

/* What is compiled into one program of a kernel. It has no padding, so that its bytes are the key,
 * up to the last parameter's. */
typedef struct gpi_variant {
    uint64_t digest[2];
    uint16_t group_size;
    uint16_t wide; /* Indices take 64 bits. */
    uint8_t nkept, ndim;
    uint8_t width, steps;
    uint8_t passing[GPA_MAX_PARAMETERS];
} gpi_variant;

/* Builds the variant if need be, and starts it unless `launch` is NULL. */
gpa_status gpi_variant_run(const gpa_kernel *kernel, const gpi_variant *variant,
                           const gpi_launch *launch);

#endif
