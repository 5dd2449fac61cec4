/* How an elementwise or reduction kernel walks its arrays. */
#ifndef GPI_OPS_CUSTOM_SWEEP_H
#define GPI_OPS_CUSTOM_SWEEP_H

#include "ops/custom/call.h"
#include "ops/custom/statements.h"

typedef struct gpi_slot {
    int number; /* The parameter's. */
    int64_t offset;
    int64_t strides[GPI_PLAN_DIMS];
} gpi_slot;

/* As few dimensions as describe the call, in the order of memory: at least one that is kept and
 * then, in a reduction, at least one that is not. Slot 0 is gpa_index, and the others are the
 * arrays. */
typedef struct gpi_sweep {
    int nkept, ndim, nslots;
    int64_t shape[GPI_PLAN_DIMS];
    int64_t size; /* gpa_size. */
    gpi_slot slots[GPA_MAX_PARAMETERS + 1];
} gpi_sweep;

/* A reduction is over the axes in `mask`, which its outputs have with length 1 or not at all. */
void gpi_sweep_call(gpi_sweep *sweep, const gpi_call *call, int ndim, const int64_t *shape,
                    uint32_t mask);

/* The same for an elementwise call whose arrays all have `size` elements, in C order. */
void gpi_sweep_flat(gpi_sweep *sweep, const gpi_call *call, int64_t size);

/* The variant for contiguous vectors, or with a call and its sweep, for those. Every array has
 * GPI_PASS_STRIDE_ANY, and `width` and `steps` are 1. */
void gpi_variant_init(gpi_variant *variant, const gpa_kernel *kernel, const gpi_call *call,
                      const gpi_sweep *sweep);

/* Starts the variant on a call whose arrays are borrowed. `numbers` end its arguments. */
gpa_status gpi_sweep_launch(const gpi_sweep *sweep, const gpi_call *call,
                            const gpi_variant *variant, int64_t groups, int count,
                            const int64_t *numbers);

#endif
