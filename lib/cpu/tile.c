#include "config.h"

#include "cpu/tile.h"

#include "core/arith.h"
#include "cpu/indexed.h"
#include "cpu/move.h"
#include "kernels/prelude_c.h"

#include <string.h>

/* A register as `lines` runs of `length` elements, and where those are in memory. */
typedef struct pattern {
    int64_t lines, length;
    gpi_offsets slow, fast;
    int64_t base;
} pattern;

static void fill_table(const gpi_plan *plan, const gpi_axis *axis, const int64_t *strides,
                       const int64_t *start, int64_t count, int64_t *table)
{
    int64_t index[GPI_PLAN_DIMS], offset = 0;
    int last = axis->end - 1;

    memcpy(index + axis->first, start + axis->first,
           (size_t)(axis->end - axis->first) * sizeof *index);
    for (int64_t i = 0; i < count; index[last] = 0) {
        int64_t run = gpi_min(plan->shape[last] - index[last], count - i), stride = strides[last];
        for (int64_t j = 0; j < run; j++)
            table[i++] = offset + j * stride;
        offset -= index[last] * stride;
        for (int dim = last - 1; dim >= axis->first; dim--) {
            offset += strides[dim];
            if (++index[dim] < plan->shape[dim])
                break;
            offset -= strides[dim] * plan->shape[dim];
            index[dim] = 0;
        }
    }
}

/* Whether one stride describes the layout along the whole axis. */
static bool is_even(const gpi_plan *plan, const gpi_axis *axis, const int64_t *strides)
{
    for (int dim = axis->first; dim < axis->end - 1; dim++)
        if (strides[dim] != strides[dim + 1] * plan->shape[dim + 1])
            return false;
    return true;
}

void gpi_tile_move(gpi_tile *tile, int axis_number, int64_t index)
{
    const gpi_program *program = tile->program;
    const gpi_plan *plan = program->plan;
    const gpi_axis *axis = &program->axes[axis_number];
    int64_t within = index % axis->tiles_in_run * axis->step;
    int64_t start = index / axis->tiles_in_run * axis->run + within;
    int64_t count = gpi_min(axis->step, axis->run - within);
    int64_t coordinates[GPI_PLAN_DIMS], rest = start;
    int64_t *tables = (int64_t *)(tile->scratch + program->tables) +
                      (axis_number == GPI_ROWS ? 0 : plan->nlayouts * program->axes[GPI_ROWS].step);
    int last = axis->end - 1;

    tile->start[axis_number] = start;
    tile->count[axis_number] = count;
    for (int dim = last; dim > axis->first; dim--) {
        coordinates[dim] = rest % plan->shape[dim];
        rest /= plan->shape[dim];
    }
    coordinates[axis->first] = rest;
    bool wraps = last > axis->first && coordinates[last] + count > plan->shape[last];

    for (int i = 0; i < plan->nlayouts; i++) {
        const int64_t *strides = plan->layouts[i].strides;
        gpi_offsets *offsets = &tile->offsets[axis_number][i];
        *offsets = (gpi_offsets){.stride = last >= axis->first ? strides[last] : 0};
        for (int dim = axis->first; dim <= last; dim++)
            offsets->base += coordinates[dim] * strides[dim];
        if (wraps && !is_even(plan, axis, strides)) {
            offsets->table = tables + i * axis->step;
            fill_table(plan, axis, strides, coordinates, count, offsets->table);
        }
    }
}

FN pattern make_pattern(const gpi_tile *tile, gpi_offsets rows, gpi_offsets elements)
{
    int64_t nrows = tile->count[GPI_ROWS], nelements = tile->count[GPI_ELEMENTS];

    if (tile->program->plan->columns)
        return (pattern){nelements, nrows, elements, rows, rows.base + elements.base};
    return (pattern){nrows, nelements, rows, elements, rows.base + elements.base};
}

FN pattern pattern_of(const gpi_tile *tile, const gpi_access *access)
{
    gpi_offsets rows = tile->offsets[GPI_ROWS][access->layout];
    pattern p = access->level == GPI_LEVEL_ROW
                    ? (pattern){.lines = 1,
                                .length = tile->count[GPI_ROWS],
                                .fast = rows,
                                .base = rows.base}
                    : make_pattern(tile, rows, tile->offsets[GPI_ELEMENTS][access->layout]);
    p.base += access->offset;
    return p;
}

static int64_t offset_at(const gpi_offsets *offsets, int64_t i)
{
    return offsets->table ? offsets->table[i] : i * offsets->stride;
}

/* Whether the whole pattern is one evenly spaced run. */
static bool is_one_run(const pattern *p)
{
    return !p->fast.table &&
           (p->lines == 1 || (!p->slow.table && p->slow.stride == p->length * p->fast.stride));
}

char *gpi_tile_dense(const gpi_tile *tile, const gpi_access *access)
{
    pattern p = pattern_of(tile, access);
    bool dense = is_one_run(&p) && p.fast.stride == 1;
    return dense ? (char *)access->memory + p.base * gpi_itemsize(access->dtype) : NULL;
}

const char *gpi_tile_lines(const gpi_tile *tile, const gpi_access *access, int64_t *pitch)
{
    pattern p = pattern_of(tile, access);
    int size = gpi_itemsize(access->dtype);

    *pitch = p.slow.stride * size;
    return (const char *)access->memory + p.base * size;
}

/* Copies between a register and the memory that the pattern describes, in blocks as large as it
 * has. */
static void transfer(pattern p, int size, char *reg, char *memory, bool storing)
{
    if (is_one_run(&p)) {
        p.length *= p.lines;
        p.lines = 1;
    }
    int64_t lines = p.slow.table || p.fast.table ? 1 : p.lines;
    gpi_spacing dense = {size, p.length * size},
                spaced = {p.fast.stride * size, p.slow.stride * size};

    for (int64_t i = 0; i < p.lines; i += lines, reg += dense.pitch) {
        char *line = memory + (p.base + offset_at(&p.slow, i)) * size;
        if (p.fast.table && storing)
            gpi_cpu_scatter(size, p.length, line, p.fast.table, reg);
        else if (p.fast.table)
            gpi_cpu_gather(size, p.length, reg, line, p.fast.table);
        else if (storing)
            gpi_move(size, lines, p.length, line, spaced, reg, dense);
        else
            gpi_move(size, lines, p.length, reg, dense, line, spaced);
    }
}

void gpi_tile_load(const gpi_tile *tile, const gpi_access *access, void *to)
{
    transfer(pattern_of(tile, access), gpi_itemsize(access->dtype), to, access->memory, false);
}

void gpi_tile_store(const gpi_tile *tile, const gpi_access *access, const void *from)
{
    transfer(pattern_of(tile, access), gpi_itemsize(access->dtype), (char *)from, access->memory,
             true);
}

void gpi_tile_spread(const gpi_tile *tile, int size, void *to, const void *from)
{
    transfer(make_pattern(tile, (gpi_offsets){.stride = 1}, (gpi_offsets){0}), size, to,
             (char *)from, false);
}

void gpi_tile_positions(const gpi_tile *tile, const gpi_access *access, int64_t *to)
{
    pattern p = pattern_of(tile, access);

    for (int64_t i = 0; i < p.lines; i++)
        for (int64_t j = 0, line = p.base + offset_at(&p.slow, i); j < p.length; j++)
            *to++ = line + offset_at(&p.fast, j);
}
