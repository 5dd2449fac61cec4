#include "config.h"

#include "cpu/program.h"

#include "core/arith.h"

/* Bytes in a register. A handful fit in a 32 KiB first-level cache, and a loop over one lasts long
 * enough to hide the cost of calling it. */
#define REGISTER_BYTES 4096

/* Reducing down columns merges a partial result for every tile, so its tiles are taller. */
#define COLUMN_TILE_FACTOR 8

/* A tile that needs no registers can be this much longer, which saves interpreting. */
#define ONE_LOOP_FACTOR 8

/* A table of offsets for each element costs more than lines this short, in tiles this small. One
 * for each line costs less than tiles below this share of their usual size. */
#define SHORTEST_LINE 16
#define SMALLEST_TILE 64
#define SMALL_SHARE 4

/* Lines this long are worth a call each, to reduce them without copying them first. */
#define SHORTEST_FOLDED_LINE 64

/* A tile of a transposed map reads this many cache lines at a time. */
#define TRANSPOSED_WIDTH 64

/* Up to this many elements, arrays are likely to be in a near cache already. */
#define CACHED_POINTS 131072

/* Rows are split until there are this many tasks, of at least this many tiles each. */
#define ENOUGH_TASKS 256
#define TILES_IN_SPLIT 16

/* One more cache line keeps registers from all falling in the same sets. */
static size_t padded(size_t bytes)
{
    return (bytes + 127) / 64 * 64;
}

static void set_axis(gpi_axis *axis, const gpi_plan *plan, int first, int end)
{
    *axis = (gpi_axis){
        .first = first, .end = end, .length = gpi_product(end - first, plan->shape + first)};
}

/* A tile that stays within the last dimension needs no table of offsets, so it does if that leaves
 * it at least `least` long. */
static void cut_axis(gpi_axis *axis, const gpi_plan *plan, int64_t most, int64_t least)
{
    bool within = axis->end > axis->first && plan->shape[axis->end - 1] >= least;

    axis->run = within ? plan->shape[axis->end - 1] : axis->length;
    axis->step = gpi_min(axis->run, gpi_max(most, 1));
    axis->tiles_in_run = gpi_ceil_div(axis->run, axis->step);
    axis->tiles = axis->length / axis->run * axis->tiles_in_run;
}

static bool is_one_loop(const gpi_plan *plan)
{
    int loops = 0;

    for (int i = 0; i < plan->ninstructions; i++)
        loops += plan->instructions[i].kind != GPI_LOAD;
    return loops <= 1 && !plan->columns;
}

static bool all_have_stride(const gpi_plan *plan, int dim, int64_t stride)
{
    for (int i = 0; i < plan->naccesses; i++)
        if (plan->accesses[i].level == GPI_LEVEL_ELEMENT &&
            gpi_access_stride(plan, &plan->accesses[i], dim) != stride)
            return false;
    return true;
}

static void choose_tiles(gpi_program *program, int widest)
{
    const gpi_plan *plan = program->plan;
    gpi_axis *rows = &program->axes[GPI_ROWS], *elements = &program->axes[GPI_ELEMENTS];
    gpi_axis *fast = plan->columns ? rows : elements, *slow = plan->columns ? elements : rows;
    int boundary = plan->reduces ? plan->nouter : plan->ndim - 1;
    int64_t points = REGISTER_BYTES / widest;
    int64_t width = points;

    set_axis(rows, plan, 0, boundary);
    set_axis(elements, plan, boundary, plan->ndim);
    if (plan->columns) {
        points *= COLUMN_TILE_FACTOR;
    } else if (plan->ndim > 1 && gpi_plan_transposed_dim(plan) == plan->ndim - 2) {
        width = TRANSPOSED_WIDTH;
        points = (int64_t)TRANSPOSED_WIDTH * TRANSPOSED_WIDTH;
    } else if (is_one_loop(plan) && all_have_stride(plan, plan->ndim - 1, 1)) {
        width *= ONE_LOOP_FACTOR;
        if (boundary > 0 && all_have_stride(plan, boundary - 1, plan->shape[plan->ndim - 1]))
            points = width;
    }
    if (plan->staged)
        cut_axis(fast, plan, fast->length, fast->length);
    else
        cut_axis(fast, plan, width, gpi_max(SMALLEST_TILE / slow->length, SHORTEST_LINE));
    cut_axis(slow, plan, points / fast->step, points / SMALL_SHARE / fast->step);

    program->splits =
        gpi_max(gpi_min(ENOUGH_TASKS / rows->tiles, elements->tiles / TILES_IN_SPLIT), 1);
    program->depth = gpi_ceil_log2(elements->tiles) + 2;
}

static void find_last_uses(gpi_program *program)
{
    const gpi_plan *plan = program->plan;
    gpi_step *steps = program->steps;

    for (int i = 0; i < plan->ninstructions; i++) {
        const gpi_instruction *instruction = &plan->instructions[i];
        steps[i] = (gpi_step){.last_use = (int16_t)i, .direct = -1};
        for (int k = 0; k < instruction->count; k++)
            steps[instruction->argument[k]].last_use = (int16_t)i;
        if (gpi_is_row_reduction(instruction))
            steps[i].reduction = (int16_t)program->nreductions++;
    }
    for (int i = 0; i < plan->naccesses; i++)
        if (gpi_is_store(&plan->accesses[i]))
            steps[plan->accesses[i].stored].last_use = (int16_t)plan->ninstructions;
}

static gpi_step *step_of_load(gpi_program *program, int access)
{
    const gpi_instruction *instructions = program->plan->instructions;
    int i = 0;

    while (instructions[i].kind != GPI_LOAD || instructions[i].source != access)
        i++;
    return &program->steps[i];
}

/* Registers point straight at contiguous memory, for loads and for results. A store that overwrites
 * an input must wait until that input has been used. */
static void find_direct_stores(gpi_program *program)
{
    const gpi_plan *plan = program->plan;

    for (int i = 0; i < plan->naccesses; i++) {
        const gpi_access *store = &plan->accesses[i];
        if (!gpi_is_store(store))
            continue;
        gpi_step *load = store->reuses >= 0 ? step_of_load(program, store->reuses) : NULL;
        if (load && load->last_use == plan->ninstructions)
            load->must_copy = true;
        if (store->level == GPI_LEVEL_ELEMENT &&
            plan->instructions[store->stored].kind == GPI_APPLY &&
            (!load || load->last_use <= store->stored))
            program->steps[store->stored].direct = (int16_t)i;
    }
}

static bool is_even_in_tiles(const gpi_axis *axis, const gpi_plan *plan)
{
    return axis->run == plan->shape[axis->end - 1];
}

static void find_loads_in_lines(gpi_program *program)
{
    const gpi_plan *plan = program->plan;

    if (!plan->columns || !is_even_in_tiles(&program->axes[GPI_ROWS], plan) ||
        !is_even_in_tiles(&program->axes[GPI_ELEMENTS], plan) ||
        program->axes[GPI_ROWS].step < SHORTEST_FOLDED_LINE)
        return;
    for (int i = 0; i < plan->ninstructions; i++) {
        const gpi_instruction *instruction = &plan->instructions[i];
        program->steps[i].in_lines =
            instruction->kind == GPI_LOAD && instruction->level == GPI_LEVEL_ELEMENT &&
            program->steps[i].last_use < plan->ninstructions &&
            gpi_access_stride(plan, &plan->accesses[instruction->source], plan->nouter - 1) == 1;
        for (int k = 0; instruction->kind != GPI_REDUCE && k < instruction->count; k++)
            program->steps[instruction->argument[k]].in_lines = false;
    }
}

/* Constants are filled once, and a row's values outlast its tiles. */
static bool is_lasting(const gpi_instruction *instruction)
{
    return instruction->kind == GPI_CONSTANT || instruction->level == GPI_LEVEL_ROW;
}

/* Returns the bytes that the registers take. */
static size_t assign_registers(gpi_program *program, size_t register_bytes)
{
    const gpi_plan *plan = program->plan;
    size_t free_slots[GPI_PLAN_INSTRUCTIONS], used = 0;
    int nfree = 0;

    for (int i = 0; i < plan->ninstructions; i++) {
        const gpi_instruction *instruction = &plan->instructions[i];
        if (nfree > 0 && !is_lasting(instruction)) {
            program->steps[i].slot = free_slots[--nfree];
        } else {
            program->steps[i].slot = used;
            used += instruction->level == GPI_LEVEL_ROW ? program->positions : register_bytes;
        }
        for (int k = 0; k < instruction->count; k++) {
            gpi_step *argument = &program->steps[instruction->argument[k]];
            if (argument->last_use == i &&
                !is_lasting(&plan->instructions[instruction->argument[k]])) {
                free_slots[nfree++] = argument->slot;
                argument->last_use = -1; /* It may be named again by this instruction. */
            }
        }
    }
    return used;
}

static int count_fetches(const gpi_plan *plan)
{
    int operations = 0;

    for (int i = 0; i < plan->ninstructions; i++)
        operations += plan->instructions[i].kind == GPI_APPLY &&
                      plan->instructions[i].level == GPI_LEVEL_ELEMENT;
    return operations > 1 && plan->rows * plan->elements > CACHED_POINTS ? operations : 0;
}

void gpi_program_prepare(gpi_program *program, const gpi_plan *plan)
{
    int widest = 1, widest_element = 1, cost = 0;

    for (int i = 0; i < plan->ninstructions; i++) {
        const gpi_instruction *instruction = &plan->instructions[i];
        int size = gpi_itemsize((gpa_dtype)instruction->dtype);
        widest = (int)gpi_max(widest, size);
        if (instruction->level == GPI_LEVEL_ELEMENT)
            widest_element = (int)gpi_max(widest_element, size);
        cost += instruction->kind == GPI_APPLY
                    ? gpi_op_cost((gpi_opcode)instruction->code, (gpa_dtype)instruction->input)
                    : 1;
    }
    program->plan = plan;
    program->loops = gpi_cpu_loops();
    program->nreductions = 0;
    program->fetches = count_fetches(plan);
    choose_tiles(program, widest_element);
    find_last_uses(program);
    find_direct_stores(program);
    find_loads_in_lines(program);

    size_t rows = (size_t)program->axes[GPI_ROWS].step,
           elements = (size_t)program->axes[GPI_ELEMENTS].step;
    size_t register_bytes = padded(rows * elements * (size_t)widest_element);
    program->positions = padded(rows * (size_t)widest);
    program->partial_bytes = program->positions + padded(rows * sizeof(int64_t));
    program->fold = assign_registers(program, register_bytes);
    program->tables = program->fold + (plan->columns ? register_bytes : 0);
    program->partials =
        program->tables + padded((size_t)plan->nlayouts * (rows + elements) * sizeof(int64_t));
    program->scratch_bytes = program->partials + (size_t)(program->nreductions * program->depth) *
                                                     program->partial_bytes;
    if (__builtin_mul_overflow(plan->rows * plan->elements, cost, &program->work))
        program->work = INT64_MAX;
}
