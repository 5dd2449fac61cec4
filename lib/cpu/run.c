/* Running a program: sharing its tiles among threads, and interpreting its instructions on each. */
#include "config.h"

#include "core/arith.h"
#include "core/error.h"
#include "cpu/cpu.h"
#include "cpu/indexed.h"
#include "cpu/move.h"
#include "cpu/reduce.h"
#include "cpu/threads.h"

#include <stdlib.h>
#include <string.h>

/* Another thread is worth waking for about this many simple operations on elements. */
#define WORK_PER_THREAD 200000

/* More tasks than threads even out their finishing times. */
#define TASKS_PER_THREAD 16

typedef struct run {
    gpi_program program;
    char *workers; /* For each: a `worker`, then its scratch memory. */
    size_t worker_bytes;
    char *partials; /* If rows are split: one for each part of each tile of rows, and reduction. */
    int64_t units, tasks;
} run;

typedef struct worker {
    gpi_tile tile;
    bool ready;
} worker;

#define WORKER_HEADER ((sizeof(worker) + 63) / 64 * 64)

/* Which instructions a pass over the program runs. */
typedef enum pass {
    EVERYTHING,  /* The tile holds whole rows. */
    BEFORE_ROWS, /* What each row needs before its elements. */
    ELEMENTS,    /* One tile of the rows' elements. */
    AFTER_ROWS   /* What follows from the rows' reductions. */
} pass;

static pass pass_of(const gpi_instruction *instruction)
{
    if (instruction->level == GPI_LEVEL_ELEMENT || instruction->kind == GPI_REDUCE)
        return ELEMENTS;
    return instruction->stage == 0 ? BEFORE_ROWS : AFTER_ROWS;
}

static void apply(gpi_tile *tile, int index, char *slot)
{
    const gpi_plan *plan = tile->program->plan;
    const gpi_instruction *instruction = &plan->instructions[index];
    int direct = tile->program->steps[index].direct;
    char *result = direct >= 0 ? gpi_tile_dense(tile, &plan->accesses[direct]) : NULL;
    const void *operands[GPI_MAX_ARITY];

    for (int k = 0; k < instruction->count; k++)
        operands[k] = tile->values[instruction->argument[k]];
    result = result ? result : slot;
    gpi_cpu_apply((gpi_opcode)instruction->code, (gpa_dtype)instruction->input,
                  gpi_tile_points(tile, (gpi_level)instruction->level), result, operands);
    tile->values[index] = result;
}

static void load(gpi_tile *tile, int index, char *slot)
{
    const gpi_plan *plan = tile->program->plan;
    const gpi_access *access = &plan->accesses[plan->instructions[index].source];
    char *dense = tile->program->steps[index].must_copy ? NULL : gpi_tile_dense(tile, access);

    if (!dense)
        gpi_tile_load(tile, access, slot);
    tile->values[index] = dense ? dense : slot;
}

static void check_or_gather(gpi_tile *tile, int index, char *slot)
{
    const gpi_plan *plan = tile->program->plan;
    const gpi_instruction *instruction = &plan->instructions[index];
    const gpi_access *access = &plan->accesses[instruction->source];
    const int64_t *argument = tile->values[instruction->argument[0]];
    int64_t points = gpi_tile_points(tile, (gpi_level)instruction->level);
    int size = gpi_itemsize(access->dtype);
    void *first = (char *)access->memory + access->offset * size;

    if (instruction->kind == GPI_GATHER)
        gpi_cpu_gather(size, points, slot, first, argument);
    else
        gpi_cpu_check(points, (int64_t *)slot, argument,
                      *(const int64_t *)tile->values[instruction->argument[1]], first);
}

/* Memory would stand idle while a tile is computed, so each operation asks for a share of what
 * follows the tile in each dense array. All at once would only fill the processor's queue. */
static void fetch_ahead(gpi_tile *tile)
{
    for (int i = 0; i < tile->nstreams; i++) {
        gpi_stream *stream = &tile->streams[i];
        const char *at = stream->next;
        for (stream->next += stream->share; at < stream->next; at += GPI_CACHE_LINE)
            __builtin_prefetch(at);
    }
}

static void find_streams(gpi_tile *tile)
{
    const gpi_program *program = tile->program;
    int64_t points = gpi_tile_points(tile, GPI_LEVEL_ELEMENT);

    tile->nstreams = 0;
    for (int i = 0; program->fetches > 0 && i < program->plan->naccesses; i++) {
        const gpi_access *access = &program->plan->accesses[i];
        const char *dense = access->memory && access->level == GPI_LEVEL_ELEMENT
                                ? gpi_tile_dense(tile, access)
                                : NULL;
        int64_t bytes = points * gpi_itemsize(access->dtype);
        if (dense)
            tile->streams[tile->nstreams++] = (gpi_stream){
                dense + bytes,
                gpi_ceil_div(bytes, (int64_t)program->fetches * GPI_CACHE_LINE) * GPI_CACHE_LINE};
    }
}

/* `done` counts the tiles of these rows that this thread has already reduced. */
static void interpret(gpi_tile *tile, pass wanted, int64_t done)
{
    const gpi_plan *plan = tile->program->plan;

    for (int i = 0; i < plan->ninstructions; i++) {
        const gpi_instruction *instruction = &plan->instructions[i];
        char *slot = tile->scratch + tile->program->steps[i].slot;
        if (wanted != EVERYTHING && pass_of(instruction) != wanted)
            continue;
        switch ((gpi_instruction_kind)instruction->kind) {
        case GPI_LOAD:
            if (!tile->program->steps[i].in_lines)
                load(tile, i, slot);
            break;
        case GPI_POSITION:
            gpi_tile_positions(tile, &plan->accesses[instruction->source], (int64_t *)slot);
            break;
        case GPI_CONSTANT:
            break;
        case GPI_APPLY:
            if (instruction->level == GPI_LEVEL_ELEMENT)
                fetch_ahead(tile);
            apply(tile, i, slot);
            break;
        case GPI_SPREAD:
            gpi_tile_spread(tile, gpi_itemsize((gpa_dtype)instruction->dtype), slot,
                            tile->values[instruction->argument[0]]);
            break;
        case GPI_CHECK:
        case GPI_GATHER:
            check_or_gather(tile, i, slot);
            break;
        case GPI_REDUCE:
            gpi_reduce_tile(tile, i, done);
            if (wanted == EVERYTHING)
                gpi_reduce_total(tile, i, 1);
            break;
        }
    }
}

static void store(const gpi_tile *tile, gpi_level level)
{
    const gpi_plan *plan = tile->program->plan;

    for (int i = 0; i < plan->naccesses; i++) {
        const gpi_access *access = &plan->accesses[i];
        if (gpi_is_store(access) && access->level == level &&
            tile->values[access->stored] != gpi_tile_dense(tile, access))
            gpi_tile_store(tile, access, tile->values[access->stored]);
    }
}

static gpi_tile *tile_of(const run *r, int number)
{
    worker *w = (worker *)(r->workers + (size_t)number * r->worker_bytes);
    const gpi_program *program = &r->program;
    const gpi_plan *plan = program->plan;

    if (w->ready)
        return &w->tile;
    w->ready = true;
    w->tile.program = program;
    w->tile.scratch = (char *)w + WORKER_HEADER;
    for (int i = 0; i < plan->ninstructions; i++) {
        const gpi_instruction *instruction = &plan->instructions[i];
        char *slot = w->tile.scratch + program->steps[i].slot;
        int size = gpi_itemsize((gpa_dtype)instruction->dtype);
        int64_t points =
            program->axes[GPI_ROWS].step *
            (instruction->level == GPI_LEVEL_ROW ? 1 : program->axes[GPI_ELEMENTS].step);

        w->tile.values[i] = slot;
        if (instruction->kind == GPI_CONSTANT)
            gpi_move(size, 1, points, slot, (gpi_spacing){size, 0},
                     &plan->constants[instruction->source], (gpi_spacing){0});
    }
    return &w->tile;
}

static char *shared_partial(const run *r, int64_t unit, int index)
{
    const gpi_program *program = &r->program;
    return r->partials + (size_t)(unit * program->nreductions + program->steps[index].reduction) *
                             program->partial_bytes;
}

/* Runs one part of one tile of rows. */
static void run_unit(const run *r, gpi_tile *tile, int64_t unit)
{
    const gpi_program *program = &r->program;
    const gpi_plan *plan = program->plan;
    int64_t tiles = program->axes[GPI_ELEMENTS].tiles, part = unit % program->splits;
    int64_t first = tiles * part / program->splits, end = tiles * (part + 1) / program->splits;
    bool in_passes = plan->reduces && tiles > 1;

    gpi_tile_move(tile, GPI_ROWS, unit / program->splits);
    if (in_passes)
        interpret(tile, BEFORE_ROWS, 0);
    for (int64_t i = first; i < end; i++) {
        gpi_tile_move(tile, GPI_ELEMENTS, i);
        find_streams(tile);
        interpret(tile, in_passes ? ELEMENTS : EVERYTHING, i - first);
        store(tile, GPI_LEVEL_ELEMENT);
    }
    for (int i = 0; in_passes && i < plan->ninstructions; i++) {
        if (!gpi_is_row_reduction(&plan->instructions[i]))
            continue;
        const char *total = gpi_reduce_total(tile, i, end - first);
        if (r->partials)
            memcpy(shared_partial(r, unit, i), total, program->partial_bytes);
    }
    if (in_passes && !r->partials)
        interpret(tile, AFTER_ROWS, 0);
    if (plan->reduces && !r->partials)
        store(tile, GPI_LEVEL_ROW);
}

static void run_task(void *argument, int number, int64_t task)
{
    const run *r = argument;
    gpi_tile *tile = tile_of(r, number);
    int64_t share = gpi_ceil_div(r->units, r->tasks);

    for (int64_t unit = task * share; unit < gpi_min((task + 1) * share, r->units); unit++)
        run_unit(r, tile, unit);
}

/* Merges the parts of one tile of split rows. */
static void finish_rows(const run *r, gpi_tile *tile, int64_t rows)
{
    const gpi_program *program = &r->program;

    gpi_tile_move(tile, GPI_ROWS, rows);
    interpret(tile, BEFORE_ROWS, 0);
    for (int i = 0; i < program->plan->ninstructions; i++) {
        if (!gpi_is_row_reduction(&program->plan->instructions[i]))
            continue;
        for (int64_t part = 0; part < program->splits; part++)
            gpi_reduce_partial(tile, i, part, shared_partial(r, rows * program->splits + part, i));
        gpi_reduce_total(tile, i, program->splits);
    }
    interpret(tile, AFTER_ROWS, 0);
    store(tile, GPI_LEVEL_ROW);
}

gpa_status gpi_cpu_run(gpa_context *context, const gpi_plan *plan)
{
    run r;
    const gpi_program *program = &r.program;

    gpi_program_prepare(&r.program, plan);
    r.units = program->axes[GPI_ROWS].tiles * program->splits;
    int threads = (int)gpi_min(gpi_min(context->device->info.compute_units, r.units),
                               program->work / WORK_PER_THREAD + 1);
    r.tasks = threads > 1 ? gpi_min(r.units, (int64_t)threads * TASKS_PER_THREAD) : 1;
    r.worker_bytes = WORKER_HEADER + program->scratch_bytes;

    size_t workers = (size_t)threads * r.worker_bytes;
    size_t partials =
        program->splits > 1 ? (size_t)(r.units * program->nreductions) * program->partial_bytes : 0;
    char *memory = malloc(workers + partials + 64);
    if (!memory)
        return gpi_fail_host_memory();
    r.workers = memory + (64 - (uintptr_t)memory % 64) % 64;
    r.partials = partials ? r.workers + workers : NULL;
    for (int i = 0; i < threads; i++)
        ((worker *)(r.workers + (size_t)i * r.worker_bytes))->ready = false;

    gpi_parallel(threads, r.tasks, run_task, &r);
    for (int64_t rows = 0; r.partials && rows < program->axes[GPI_ROWS].tiles; rows++)
        finish_rows(&r, tile_of(&r, 0), rows);
    free(memory);
    context->launched++;
    return GPA_OK;
}
