#include "config.h"

#include "codegen/sizing.h"

#include "codegen/preamble.h"
#include "codegen/schedule.h"
#include "core/arith.h"

/* Unrolling stops at about this many machine instructions, to bound registers and compile time. */
#define UNROLL_BUDGET 1024

int gpi_plan_cost(const gpi_plan *plan, bool bundles)
{
    int cost = 0;

    for (int i = 0; i < plan->ninstructions; i++) {
        const gpi_instruction *instruction = &plan->instructions[i];
        gpi_opcode op = (gpi_opcode)instruction->code;
        gpa_dtype input = (gpa_dtype)instruction->input;
        if (instruction->kind == GPI_APPLY && instruction->level != GPI_LEVEL_ROW)
            cost +=
                gpi_op_cost(op, input) / (bundles && gpi_has_bundle(op, input) ? GPI_BUNDLE : 1);
        else if (instruction->kind == GPI_CHECK)
            cost += 8;
        else if (instruction->kind == GPI_LOAD || instruction->kind == GPI_GATHER ||
                 instruction->kind == GPI_REDUCE)
            cost += 2;
    }
    return cost + 1;
}

int gpi_affordable(int most, int cost)
{
    while (most > 1 && most * cost > UNROLL_BUDGET)
        most /= 2;
    return most;
}

int gpi_choose_steps(const gpi_plan *plan, int width, int wanted, int cost)
{
    int bytes = 0, widest = 1;

    for (int i = 0; i < plan->naccesses; i++) {
        const gpi_access *access = &plan->accesses[i];
        bool streams = gpi_has_buffer(access) && !gpi_is_store(access);
        for (int dim = 0; dim < plan->ndim; dim++)
            streams &= gpi_access_stride(plan, access, dim) != 0;
        bytes += streams ? gpi_itemsize(access->dtype) : 0;
        widest = (int)gpi_max(widest, gpi_itemsize(access->dtype));
    }
    /* Unaligned operands are often shifted views of one array, which share their cache lines. */
    bytes = (bytes == 0 || width == 1 ? widest : bytes) * width;
    return gpi_affordable(
        (int)gpi_min(gpi_ceil_pow2(gpi_ceil_div(wanted, gpi_max(bytes, 1))), GPI_MOST_STEPS),
        cost * width);
}
