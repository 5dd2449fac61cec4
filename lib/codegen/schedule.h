/* How a plan is spread over a device's work items. */
#ifndef GPI_CODEGEN_SCHEDULE_H
#define GPI_CODEGEN_SCHEDULE_H

#include "core/context.h"
#include "core/plan.h"

typedef enum gpi_kernel_shape {
    GPI_SHAPE_MAP,
    GPI_SHAPE_TILED,          /* A map whose transposed operands pass through local memory. */
    GPI_SHAPE_RUNS,           /* A map whose work items each loop along part of a line. */
    GPI_SHAPE_CROSSWISE_RUNS, /* The same, with neighbouring work items on neighbouring lines. */
    GPI_SHAPE_ROWS,           /* Neighbouring work items share a row, and read along it. */
    GPI_SHAPE_COLUMNS         /* Neighbouring work items take neighbouring rows. */
} gpi_kernel_shape;

/* How a work item reads or writes the `width` consecutive points of one step. */
typedef enum gpi_access_mode {
    GPI_ACCESS_EACH,   /* One by one, at any stride. */
    GPI_ACCESS_VECTOR, /* As one aligned vector. */
    GPI_ACCESS_TILE    /* Through local memory. */
} gpi_access_mode;

/* The choices that are compiled into a kernel. It has no padding, so its bytes are part of the key.
 */
typedef struct gpi_form {
    uint16_t group_size;
    uint8_t shape;
    uint8_t nouter, ndim;
    uint8_t wide;         /* Indices take 64 bits, not 32. */
    uint8_t width;        /* Consecutive points that a work item takes in one step. */
    uint8_t steps;        /* Steps whose loads are all issued before any is used. */
    uint8_t nested_width; /* The same as `width`, for the nested loop. */
    uint8_t tail;         /* The last few elements do not fill a step. */
    uint8_t resident; /* A row fits in its work items' registers, so there is no loop over it. */
    uint8_t lanes;    /* 1 + `lanes_log2`, if the kernel has that as a constant; or 0. */
    uint8_t split;    /* A row has several groups, and a second launch merges their results. */
    uint8_t tile_dim;
    uint8_t tile;   /* The side of a tile. */
    uint8_t serial; /* It is for a CPU, which runs work items one after another. */
} gpi_form;

/* The numbers that a launch passes beside the plan's own. */
#define GPI_LAUNCH_NUMBERS(X)                                                                      \
    X(rows)                                                                                        \
    X(elements)                                                                                    \
    X(nested)                                                                                      \
    X(vectors)    /* Whole steps in a row. */                                                      \
    X(lanes_log2) /* Of the work items in a group that share a row. */                             \
    X(row_groups) /* Groups that cover the rows once; tiles across; or lines. */                   \
    X(splits)     /* Groups that share a row; tiles down; or runs in a line. */                    \
    X(span)       /* Steps in one group's share of a row; or elements in a run. */                 \
    X(section)    /* Bytes in one array of partial results. */                                     \
    X(finishing)  /* 1 in the second launch of a split reduction. */

typedef struct gpi_schedule {
    gpi_form form;
    uint8_t modes[GPI_PLAN_ACCESSES];
    int64_t groups;
    size_t partial_bytes; /* Device memory for a split reduction's partial results. */
#define X(name) int64_t name;
    GPI_LAUNCH_NUMBERS(X)
#undef X
} gpi_schedule;

void gpi_schedule_plan(gpi_schedule *schedule, const gpi_plan *plan, const gpa_context *context);

/* All that a kernel knows of a stride. */
typedef enum gpi_stride_class {
    GPI_STRIDE_ZERO,
    GPI_STRIDE_ONE,
    GPI_STRIDE_ANY
} gpi_stride_class;

/* Dimension `plan->ndim` stands for the nested loop. */
static inline int64_t gpi_layout_stride(const gpi_plan *plan, int layout, int dim)
{
    return dim == plan->ndim ? plan->layouts[layout].nested : plan->layouts[layout].strides[dim];
}

static inline gpi_stride_class gpi_classify_stride(const gpi_plan *plan, int layout, int dim)
{
    int64_t stride = gpi_layout_stride(plan, layout, dim);
    return stride == 0 ? GPI_STRIDE_ZERO : stride == 1 ? GPI_STRIDE_ONE : GPI_STRIDE_ANY;
}

/* The dimension along which the points of one step at `level` lie. */
static inline int gpi_step_dim(const gpi_plan *plan, gpi_level level)
{
    return level == GPI_LEVEL_NESTED ? plan->ndim
           : plan->columns           ? plan->nouter - 1
                                     : plan->ndim - 1;
}

/* Whether the access is one of the kernel's buffers, and not a position. */
static inline bool gpi_has_buffer(const gpi_access *access)
{
    return access->memory || access->reports || gpi_is_store(access);
}

#endif
