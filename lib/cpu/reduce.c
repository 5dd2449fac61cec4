#include "config.h"

#include "cpu/reduce.h"

#include "cpu/cpu.h"

#include <string.h>

/* With this many, it is faster to search all the columns of a tile together. */
#define MANY_COLUMNS 16

typedef struct reduction {
    gpi_reducer reducer;
    gpa_dtype dtype;
    int64_t size, rows;
    const gpi_type_loops *loops;
    const gpi_program *program;
    char *stack;
} reduction;

static reduction reduction_of(const gpi_tile *tile, int index)
{
    const gpi_program *program = tile->program;
    const gpi_instruction *instruction = &program->plan->instructions[index];
    size_t before = (size_t)program->steps[index].reduction * (size_t)program->depth;

    return (reduction){
        .reducer = (gpi_reducer)instruction->code,
        .dtype = (gpa_dtype)instruction->input,
        .size = gpi_itemsize((gpa_dtype)instruction->input),
        .rows = tile->count[GPI_ROWS],
        .loops = program->loops->types[instruction->input],
        .program = program,
        .stack = tile->scratch + program->partials + before * program->partial_bytes,
    };
}

static char *partial_at(const reduction *r, int height)
{
    return r->stack + (size_t)height * r->program->partial_bytes;
}

static int64_t *positions_of(const reduction *r, char *partial)
{
    return (int64_t *)(partial + r->program->positions);
}

static void combine(const reduction *r, int64_t count, void *result, const void *a, const void *b)
{
    gpi_cpu_apply(gpi_reducers[r->reducer].combine, r->dtype, count, result,
                  (const void *[]){a, b});
}

/* Merges the partial result at `height` into the one below, which is of earlier elements. */
static void merge(const reduction *r, int height)
{
    char *earlier = partial_at(r, height - 1), *later = partial_at(r, height);

    if (!gpi_gives_position(r->reducer)) {
        combine(r, r->rows, earlier, earlier, later);
        return;
    }
    combine(r, r->rows, later, earlier, later);
    r->loops->update(r->rows, earlier, later, positions_of(r, earlier), positions_of(r, later));
    memcpy(earlier, later, (size_t)(r->rows * r->size));
}

static int height_after(int64_t done)
{
    return __builtin_popcountll((unsigned long long)done);
}

static void carry(const reduction *r, int64_t done)
{
    for (int height = height_after(done); done & 1; done >>= 1)
        merge(r, height--);
}

/* Reduces `lines` runs of one value for each row, `pitch` bytes apart, by folding them in halves.
 */
static void fold_down(const reduction *r, int64_t lines, char *result, const char *from,
                      int64_t pitch, char *scratch)
{
    int64_t line_bytes = r->rows * r->size;

    if (lines == 1)
        memcpy(result, from, (size_t)line_bytes);
    for (; lines > 1; from = scratch, pitch = line_bytes) {
        int64_t pairs = lines / 2, at_once = pitch == line_bytes ? pairs : 1;
        char *to = lines == 2 ? result : scratch;
        lines -= pairs;
        for (int64_t i = 0; i < pairs; i += at_once)
            combine(r, at_once * r->rows, to + i * line_bytes, from + i * pitch,
                    from + (lines + i) * pitch);
        if (lines > pairs)
            memmove(to + pairs * line_bytes, from + pairs * pitch, (size_t)line_bytes);
    }
}

/* Whether the earliest partial result of a row is as good as this later one. */
static bool is_beaten(const reduction *r, int64_t row, const char *partial)
{
    gpi_constant best;

    combine(r, 1, &best, r->stack + row * r->size, partial + row * r->size);
    return r->loops->locate(1, r->stack + row * r->size, 1, &best) == 0;
}

/* Finds where in the tile the values of its partial result are. */
static void find_positions(const reduction *r, const gpi_tile *tile, const char *from,
                           int64_t pitch, char *partial)
{
    int64_t length = tile->count[GPI_ELEMENTS], start = tile->start[GPI_ELEMENTS];
    int64_t *positions = positions_of(r, partial);
    bool columns = r->program->plan->columns;

    if (columns && r->rows >= MANY_COLUMNS) {
        r->loops->locate_down(length, r->rows, from, pitch / r->size, partial, start, positions);
        return;
    }
    for (int64_t i = 0; i < r->rows; i++) {
        positions[i] = start;
        if (partial == r->stack || !is_beaten(r, i, partial))
            positions[i] += r->loops->locate(length, from + i * (columns ? 1 : length) * r->size,
                                             columns ? pitch / r->size : 1, partial + i * r->size);
    }
}

void gpi_reduce_tile(const gpi_tile *tile, int index, int64_t done)
{
    const gpi_program *program = tile->program;
    reduction r = reduction_of(tile, index);
    int argument = program->plan->instructions[index].argument[0];
    const char *from = tile->values[argument];
    char *partial = partial_at(&r, height_after(done));
    int64_t length = tile->count[GPI_ELEMENTS], pitch = r.rows * r.size;

    if (program->steps[argument].in_lines)
        from = gpi_tile_lines(
            tile, &program->plan->accesses[program->plan->instructions[argument].source], &pitch);
    if (program->plan->columns)
        fold_down(&r, length, partial, from, pitch, tile->scratch + program->fold);
    else
        r.loops->across[r.reducer](r.rows, length, partial, from);
    if (gpi_gives_position(r.reducer))
        find_positions(&r, tile, from, pitch, partial);
    carry(&r, done);
}

void gpi_reduce_partial(const gpi_tile *tile, int index, int64_t done, const char *partial)
{
    reduction r = reduction_of(tile, index);

    memcpy(partial_at(&r, height_after(done)), partial, tile->program->partial_bytes);
    carry(&r, done);
}

const char *gpi_reduce_total(gpi_tile *tile, int index, int64_t done)
{
    reduction r = reduction_of(tile, index);

    for (int height = height_after(done) - 1; height > 0; height--)
        merge(&r, height);
    if (r.reducer == GPI_REDUCE_SUM && gpi_kind_of(r.dtype) >= GPI_KIND_REAL) {
        /* A sum starts from +0 in NumPy and on the other back ends, so it is never -0. */
        memset(partial_at(&r, 1), 0, (size_t)(r.rows * r.size));
        merge(&r, 1);
    }
    tile->values[index] =
        gpi_gives_position(r.reducer) ? (char *)positions_of(&r, r.stack) : r.stack;
    return r.stack;
}
