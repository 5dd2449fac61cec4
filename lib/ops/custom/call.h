/* The arguments of one run of a user's kernel. */
#ifndef GPI_OPS_CUSTOM_CALL_H
#define GPI_OPS_CUSTOM_CALL_H

#include "ops/custom/kernel.h"

/* The arrays are indexed by parameter. */
typedef struct gpi_call {
    const gpa_kernel *kernel;
    /* The caller's. NULL for local memory, and for a result that the call makes. */
    gpa_array *given[GPA_MAX_PARAMETERS];
    /* What the kernel gets, held: that, a copy that stands in for it, or the result. */
    gpa_array *used[GPA_MAX_PARAMETERS];
    /* Between gpi_call_borrow() and gpi_call_end(). The last is the scratch array's. */
    gpi_memory memory[GPA_MAX_PARAMETERS + 1];
    int nloans;
    gpi_loan loans[GPA_MAX_PARAMETERS + 1];
    int numbers[GPA_MAX_PARAMETERS + 1]; /* Each loan's index in `memory`. */
} gpi_call;

/* Matches the arguments with the parameters, and checks all but their shapes. Unless it fails,
 * gpi_call_end() must follow. */
gpa_status gpi_call_begin(gpi_call *call, const gpa_kernel *kernel, int count,
                          gpa_array *const *arguments, bool makes_results);

/* The shape that the arguments broadcast to; with `inputs_only`, those that are not written. */
gpa_status gpi_call_shape(const gpi_call *call, bool inputs_only, int *ndim, int64_t *shape);

/* Checks that the written arguments have the geometry's shape, and makes the results in it. */
gpa_status gpi_call_outputs(gpi_call *call, const gpi_geometry *geometry);

/* Has a copy in C order stand in for an argument. */
gpa_status gpi_call_copy(gpi_call *call, int number);

/* Does so wherever a written argument may overlap another. If `pointwise`, two that are the same
 * view are left alone. */
gpa_status gpi_call_separate(gpi_call *call, bool pointwise);

/* Borrows the arrays' memory, and that of `scratch` unless it is NULL. */
gpa_status gpi_call_borrow(gpi_call *call, gpa_array *scratch);

/* A weak scalar argument as its parameter's dtype. */
gpi_constant gpi_call_scalar(const gpi_call *call, int number);

/* If `status` is GPA_OK, writes the copies back and hands over the results. Returns the outcome. */
gpa_status gpi_call_end(gpi_call *call, gpa_status status, gpa_array **results);

static inline bool gpi_call_has_array(const gpi_call *call, int number)
{
    return call->used[number] && call->used[number]->storage &&
           call->kernel->parameters[number].kind != GPA_PARAMETER_BYTES;
}

#endif
