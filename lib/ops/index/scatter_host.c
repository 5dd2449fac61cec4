/* A scatter on the CPU, row after row, so that repeated starts need no care. */
#include "config.h"

#include "array/borrow.h"
#include "core/arith.h"
#include "cpu/cpu.h"
#include "cpu/indexed.h"
#include "ops/index/scatter.h"

/* Elements at a time: their positions and values stay in the first-level cache. */
#define BLOCK 256

typedef struct block {
    int64_t count;
    int64_t to[BLOCK], from[BLOCK];
    gpi_constant values[BLOCK], stored[BLOCK], widened[BLOCK];
} block;

static void write_block(const gpi_scatter *s, block *b, void *target, const void *values)
{
    gpa_dtype stored = s->target->dtype, computed = s->values->dtype;

    gpi_cpu_gather(gpi_itemsize(computed), b->count, b->values, values, b->from);
    if (s->apply != GPI_OP_copy) {
        void *old = stored == computed ? b->stored : b->widened;
        gpi_cpu_gather(gpi_itemsize(stored), b->count, b->stored, target, b->to);
        if (stored != computed)
            gpi_cpu_apply(gpi_cast_step(stored, computed), stored, b->count, old,
                          (const void *[]){b->stored});
        gpi_cpu_apply(s->apply, computed, b->count, old, (const void *[]){old, b->values});
        if (stored != computed)
            gpi_cpu_apply(gpi_cast_step(computed, stored), computed, b->count, b->stored,
                          (const void *[]){old});
    }
    gpi_cpu_scatter(gpi_itemsize(stored), b->count, target, b->to,
                    s->apply == GPI_OP_copy ? b->values : b->stored);
    b->count = 0;
}

gpa_status gpi_scatter_on_host(const gpi_scatter *s)
{
    const gpa_array *values = s->values;
    gpi_loan loans[4];
    block b;

    gpa_status status = gpi_borrow_for_loop(
        "scatter", GPA_ARRAYS(s->starts, s->columns, s->values, s->target), 3, loans);
    if (status != GPA_OK)
        return status;
    const int64_t *starts = loans[0].memory, *columns = loans[1].memory;
    /* A block that is read before it is written must not hold one element twice. */
    bool row_by_row = s->apply != GPI_OP_copy && !s->distinct;

    b.count = 0;
    for (int64_t i = 0, rows = s->starts->size; i < rows; i++) {
        for (int64_t j = 0, width = s->columns->size; j < width; j++) {
            b.to[b.count] = starts[i] + columns[j];
            b.from[b.count++] = values->offset + i * values->strides[0] + j * values->strides[1];
            if (b.count == BLOCK || (j == width - 1 && (row_by_row || i == rows - 1)))
                write_block(s, &b, loans[3].memory, loans[2].memory);
        }
    }
    gpi_return(GPI_COUNT(loans), loans);
    return GPA_OK;
}
