#include "config.h"

#include "codegen/schedule.h"

#include "codegen/preamble.h"
#include "core/arith.h"

#include <string.h>

#define GROUP_SIZE 256
/* For a map without vectors. On an H200, the stencil takes 161 us with 128, and 170 with 256. */
#define UNALIGNED_GROUP_SIZE 128
#define VECTOR_BYTES 16
#define WARP 32

/* Each work item of a map, and of a reduction, keeps about this many bytes of loads in flight. On
 * an H200, the stencil takes 246 us with 4, 180 with 8 or 16, and 172 with 32. */
#define MAP_BYTES 32
#define REDUCE_BYTES 64
#define MOST_STEPS 8

/* Unrolling stops at about this many machine instructions, to bound registers and compile time. */
#define UNROLL_BUDGET 1024

/* A row stays in registers if each work item holds at most this many of its elements. Each takes
 * about RESIDENT_STEPS whole vectors, or twice as many narrower ones. On an H200, softmax over rows
 * of 100 takes 219 us with 1 step, 139 with 4 and 166 with 7; over rows of 1001, 293 with 4 and 218
 * with 8. */
#define RESIDENT_ELEMENTS 32
#define RESIDENT_STEPS 4

/* Rows are split until each compute unit has this many groups, of at least this many batches. On
 * an H200, 32 groups were slower than 8. */
#define GROUPS_PER_UNIT 8
#define BATCHES_IN_SPLIT 4

/* A row gets enough lanes that each loops about this often. */
#define BATCHES_PER_LANE 2

/* Work items that lie side by side, across columns, in a group. */
#define COLUMNS_ACROSS 32

/* With a nested loop, few work items to a row let a warp's loads fall in few cache lines. On an
 * H200, nearest_centre takes 55 us with 1 or 2, and 79 with 4. */
#define NESTED_LANES 2
#define NESTED_STEPS 4

#define LARGE_TILE 64
#define SMALL_TILE 32

/* A CPU's work items run one after another, so each takes whole rows, and a group takes this many.
 */
#define SERIAL_GROUP 64

/* There, steps are this wide at any alignment, and wider across columns, where each is far from the
 * last. A small plan keeps narrow ones, which compile faster. */
#define SERIAL_WIDTH 16
#define SERIAL_COLUMNS 64
#define SERIAL_LEAST_POINTS 16384

/* The elements of a run. Neighbouring runs share the cache lines of a transposed operand. */
#define RUN 1024
#define TRANSPOSED_RUN 32

/* Leaves room for the steps that a work item takes past the end. */
#define NARROW_LIMIT (INT32_MAX - (1 << 20))

static bool needs_wide_indices(const gpi_plan *plan)
{
    if (plan->rows > NARROW_LIMIT || plan->elements > NARROW_LIMIT)
        return true;
    for (int i = 0; i < plan->naccesses; i++) {
        const gpi_access *access = &plan->accesses[i];
        int64_t reach = gpi_has_buffer(access) ? access->offset : 0;
        for (int dim = 0; dim <= plan->ndim; dim++)
            reach += gpi_abs(gpi_layout_stride(plan, access->layout, dim)) *
                     ((dim < plan->ndim ? plan->shape[dim] : plan->nested) - 1);
        if (reach > NARROW_LIMIT)
            return true;
    }
    return false;
}

/* Machine instructions for one element, roughly. */
static int cost_of(const gpi_plan *plan, bool bundles)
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

/* Whether every step of the access is an aligned vector of `width` elements. */
static bool is_aligned(const gpi_plan *plan, const gpi_access *access, int width)
{
    int along = gpi_step_dim(plan, access->level);
    int64_t bits = access->offset;

    for (int dim = 0; dim <= plan->ndim; dim++)
        bits |= dim == along ? 0 : gpi_layout_stride(plan, access->layout, dim);
    return gpi_layout_stride(plan, access->layout, along) == 1 && (bits & (width - 1)) == 0;
}

/* The widest step at which each buffer of one level is read as a vector or as one element. */
static int choose_width(const gpi_plan *plan, gpi_level level, int most, bool may_have_tail)
{
    int along = gpi_step_dim(plan, level), width = most, widest = 0;
    int64_t length = along == plan->ndim ? plan->nested : plan->shape[along];

    for (int i = 0; i < plan->naccesses; i++) {
        const gpi_access *access = &plan->accesses[i];
        if (access->level != level || !gpi_has_buffer(access) ||
            gpi_layout_stride(plan, access->layout, along) == 0)
            continue;
        widest = (int)gpi_max(widest, gpi_itemsize(access->dtype));
        while (width > 1 && !is_aligned(plan, access, width))
            width /= 2;
    }
    width = (int)gpi_min(width, VECTOR_BYTES / (widest ? widest : (int)sizeof(float)));
    while (!may_have_tail && length % width != 0)
        width /= 2;
    return width;
}

/* The largest power of two, up to `most`, whose copies of the code fit the budget. */
static int affordable(int most, int cost)
{
    while (most > 1 && most * cost > UNROLL_BUDGET)
        most /= 2;
    return most;
}

/* Steps that keep `wanted` bytes in flight. Broadcast operands stay in cache, and do not count. */
static int choose_steps(const gpi_plan *plan, int width, int wanted, int cost)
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
    return affordable((int)gpi_min(gpi_ceil_pow2(gpi_ceil_div(wanted, bytes)), MOST_STEPS),
                      cost * width);
}

static void set_modes(gpi_schedule *s, const gpi_plan *plan)
{
    for (int i = 0; i < plan->naccesses; i++) {
        const gpi_access *access = &plan->accesses[i];
        int width = access->level == GPI_LEVEL_NESTED ? s->form.nested_width : s->form.width;
        bool vector =
            width > 1 && access->level != GPI_LEVEL_ROW && is_aligned(plan, access, width);
        s->modes[i] = vector ? GPI_ACCESS_VECTOR : GPI_ACCESS_EACH;
    }
}

/* Gives tiles to as many transposed loads as fit in local memory. Returns whether all did. */
static bool assign_tiles(gpi_schedule *s, const gpi_plan *plan, int room)
{
    for (int i = 0; i < plan->naccesses; i++) {
        s->modes[i] = GPI_ACCESS_EACH;
        if (gpi_access_is_transposed(plan, &plan->accesses[i], s->form.tile_dim) &&
            (room -= s->form.tile * (s->form.tile + 1) * gpi_itemsize(plan->accesses[i].dtype)) >=
                0)
            s->modes[i] = GPI_ACCESS_TILE;
    }
    return room >= 0;
}

static void schedule_tiles(gpi_schedule *s, const gpi_plan *plan, const gpa_context *context,
                           int dim, int cost)
{
    gpi_form *form = &s->form;
    int64_t height = plan->shape[dim], length = plan->shape[plan->ndim - 1];
    int large_steps = LARGE_TILE * LARGE_TILE / form->group_size;

    form->shape = GPI_SHAPE_TILED;
    form->tile_dim = (uint8_t)dim;
    form->tile = LARGE_TILE;
    if (gpi_min(height, length) < LARGE_TILE || affordable(large_steps, cost) < large_steps ||
        !assign_tiles(s, plan, context->device->local_memory / 2)) {
        form->tile = SMALL_TILE;
        assign_tiles(s, plan, context->device->local_memory);
    }
    form->steps = (uint8_t)(form->tile * form->tile / form->group_size);
    s->row_groups = gpi_ceil_div(length, form->tile);
    s->splits = gpi_ceil_div(height, form->tile);
    s->groups = s->row_groups * s->splits * (plan->elements / height / length);
}

/* The width of a CPU's steps, if they can be whole bundles; otherwise 0. */
static int serial_width(const gpi_plan *plan)
{
    int64_t length = plan->shape[gpi_step_dim(plan, GPI_LEVEL_ELEMENT)];
    bool may_have_tail = !plan->reduces || (plan->ndim - plan->nouter == 1 && !plan->columns);
    int width = affordable(plan->columns ? SERIAL_COLUMNS : SERIAL_WIDTH, cost_of(plan, true) / 2);

    if (plan->nested > 1 || plan->rows * plan->elements < SERIAL_LEAST_POINTS)
        return 0;
    while (width > 1 && (may_have_tail ? length < 2 * width : length % width != 0))
        width /= 2;
    return width < GPI_BUNDLE ? 0 : width;
}

static void schedule_runs(gpi_schedule *s, const gpi_plan *plan)
{
    gpi_form *form = &s->form;
    int64_t length = plan->shape[plan->ndim - 1];

    form->shape = GPI_SHAPE_RUNS;
    form->group_size = (uint16_t)gpi_min(SERIAL_GROUP, form->group_size);
    form->tile = gpi_plan_transposed_dim(plan) >= 0;
    form->tail = length % form->width != 0;
    s->span = form->tile ? TRANSPOSED_RUN : RUN;
    s->row_groups = plan->elements / length;
    s->splits = gpi_ceil_div(length, s->span);
    s->groups = gpi_ceil_div(s->row_groups * s->splits, form->group_size);
}

static void choose_vectors(gpi_schedule *s, const gpi_plan *plan, int cost, int wide_steps)
{
    bool may_have_tail = plan->ndim - plan->nouter == 1 && !plan->columns && !plan->staged;
    int most = affordable(VECTOR_BYTES, cost / 2);

    if (wide_steps)
        s->form.width = (uint8_t)wide_steps;
    else if (plan->nested > 1)
        s->form.nested_width = (uint8_t)choose_width(plan, GPI_LEVEL_NESTED, most, false);
    else
        s->form.width = (uint8_t)choose_width(plan, GPI_LEVEL_ELEMENT, most, may_have_tail);
    s->vectors = plan->columns ? plan->elements : plan->elements / s->form.width;
    s->form.tail = !plan->columns && plan->elements % s->form.width != 0;
    set_modes(s, plan);
}

/* Work items to a row that is held in registers, each of which takes at most `most` steps. */
static int64_t resident_lanes(const gpi_schedule *s, const gpi_plan *plan, int most)
{
    int widest = 1;

    for (int i = 0; i < plan->naccesses; i++)
        if (plan->accesses[i].level == GPI_LEVEL_ELEMENT)
            widest = (int)gpi_max(widest, gpi_itemsize(plan->accesses[i].dtype));
    int64_t steps = widest * s->form.width < VECTOR_BYTES ? 2 * RESIDENT_STEPS : RESIDENT_STEPS;
    int64_t lanes = gpi_ceil_pow2(gpi_ceil_div(s->vectors, gpi_min(steps, most)));

    /* A few more steps are better than a barrier: 203 us against 240 for rows of 301. */
    if (lanes > WARP && gpi_ceil_div(s->vectors, WARP) <= gpi_min(steps * 3 / 2, most))
        return WARP;
    /* One lane's stores leave gaps in every cache line: 317 us against 192 for rows of 10. */
    if (plan->staged && s->vectors >= RESIDENT_STEPS)
        lanes = gpi_max(lanes, 2);
    return gpi_min(lanes, plan->staged ? s->form.group_size : gpi_min(WARP, s->form.group_size));
}

/* Tries to hold each row in the registers of at most one group. */
static bool fit_in_registers(gpi_schedule *s, const gpi_plan *plan, int cost)
{
    gpi_form *form = &s->form;
    int most = affordable((int)gpi_min(RESIDENT_ELEMENTS / form->width, 2L * MOST_STEPS),
                          cost * form->width / 2);

    if (form->tail || plan->nested > 1)
        return false;
    int64_t lanes = resident_lanes(s, plan, most), steps = gpi_ceil_div(s->vectors, lanes);
    if (steps > most)
        return false;
    form->resident = true;
    form->steps = (uint8_t)steps;
    s->lanes_log2 = gpi_ceil_log2(lanes);
    return true;
}

/* Fewer, if a quarter of them would lie past the last column: 84 us against 99 for 37 columns. */
static int64_t columns_across(int64_t columns)
{
    int64_t across = COLUMNS_ACROSS;

    while (across > COLUMNS_ACROSS / 4 && columns > across &&
           3 * gpi_ceil_div(columns, across) * across > 4 * columns)
        across /= 2;
    return across;
}

/* Work items to a row, when each loops over its share. */
static int64_t choose_lanes(const gpi_schedule *s, const gpi_plan *plan, int64_t row_items,
                            int64_t wanted_items)
{
    const gpi_form *form = &s->form;
    int64_t useful = gpi_ceil_pow2(gpi_ceil_div(s->vectors, form->steps));
    int64_t to_fill_device = gpi_ceil_pow2(gpi_ceil_div(wanted_items, row_items));
    int64_t lanes = gpi_max(useful / BATCHES_PER_LANE, WARP);

    if (plan->columns) /* Lanes are taken from the neighbours that make loads contiguous. */
        lanes = gpi_max(form->group_size / gpi_ceil_pow2(row_items),
                        gpi_min(to_fill_device, form->group_size / columns_across(row_items)));
    else if (plan->nested > 1)
        lanes = gpi_max(to_fill_device, NESTED_LANES);
    return gpi_max(gpi_min(gpi_min(lanes, useful), form->group_size), 1);
}

static void size_partials(gpi_schedule *s, const gpi_plan *plan)
{
    int sections = 0;

    for (int i = 0; i < plan->ninstructions; i++)
        if (gpi_is_row_reduction(&plan->instructions[i]))
            sections += 1 + gpi_gives_position((gpi_reducer)plan->instructions[i].code);
    s->section = s->splits * plan->rows * (int64_t)sizeof(gpi_constant);
    s->partial_bytes = (size_t)(sections * s->section);
}

static void schedule_reduction(gpi_schedule *s, const gpi_plan *plan, const gpa_context *context,
                               int cost)
{
    gpi_form *form = &s->form;
    int64_t row_items = plan->columns ? plan->rows / form->width : plan->rows;
    int64_t wanted_groups = (int64_t)context->device->info.compute_units * GROUPS_PER_UNIT;

    form->shape = plan->columns ? GPI_SHAPE_COLUMNS : GPI_SHAPE_ROWS;
    form->steps = (uint8_t)(plan->nested > 1 ? affordable(NESTED_STEPS, cost * form->nested_width)
                                             : choose_steps(plan, form->width, REDUCE_BYTES, cost));
    if (context->serial) {
        form->steps = (uint8_t)(form->width >= GPI_BUNDLE ? affordable(2, cost * form->width)
                                                          : gpi_min(form->steps, 2));
        form->group_size = (uint16_t)(row_items >= wanted_groups * SERIAL_GROUP
                                          ? gpi_min(SERIAL_GROUP, form->group_size)
                                          : 1);
    } else if (plan->columns || !fit_in_registers(s, plan, cost)) {
        s->lanes_log2 =
            gpi_ceil_log2(choose_lanes(s, plan, row_items, wanted_groups * form->group_size));
    }
    /* Rows in registers have so little to do that a loop over the lanes would be half of it. */
    form->lanes = (uint8_t)(form->resident || s->lanes_log2 == 0 ? 1 + s->lanes_log2 : 0);
    s->row_groups = gpi_ceil_div(row_items, form->group_size >> s->lanes_log2);

    int64_t batch = (int64_t)form->steps << s->lanes_log2;
    int64_t most_splits =
        plan->staged || form->resident
            ? 1
            : s->vectors / (batch * (context->serial ? GROUP_SIZE : BATCHES_IN_SPLIT));
    int64_t splits = gpi_max(gpi_min(wanted_groups / s->row_groups, most_splits), 1);
    s->span = gpi_max(gpi_ceil_div(gpi_ceil_div(s->vectors, splits), batch), 1) * batch;
    s->splits = gpi_max(gpi_ceil_div(s->vectors, s->span), 1);
    s->groups = s->row_groups * s->splits;
    form->split = s->splits > 1;
    if (form->split)
        size_partials(s, plan);
}

void gpi_schedule_plan(gpi_schedule *s, const gpi_plan *plan, const gpa_context *context)
{
    int cost = cost_of(plan, false), group_size = GROUP_SIZE;

    while (group_size > context->device->max_group_size)
        group_size /= 2;
    memset(s, 0, sizeof *s);
    s->form = (gpi_form){
        .group_size = (uint16_t)group_size,
        .nouter = (uint8_t)plan->nouter,
        .ndim = (uint8_t)plan->ndim,
        .wide = needs_wide_indices(plan),
        .width = 1,
        .nested_width = 1,
        .serial = context->serial,
    };
    s->rows = plan->rows;
    s->elements = plan->elements;
    s->nested = plan->nested;

    int transposed =
        context->serial || group_size < LARGE_TILE ? -1 : gpi_plan_transposed_dim(plan);
    if (transposed >= 0) {
        schedule_tiles(s, plan, context, transposed, cost);
        return;
    }
    int wide_steps = context->serial ? serial_width(plan) : 0;
    choose_vectors(s, plan, cost, wide_steps);
    if (plan->reduces) {
        schedule_reduction(s, plan, context, cost);
        return;
    }
    if (wide_steps) {
        schedule_runs(s, plan);
        return;
    }
    s->form.steps =
        (uint8_t)(context->serial ? 1 : choose_steps(plan, s->form.width, MAP_BYTES, cost));
    if (s->form.width == 1 && !context->serial)
        s->form.group_size = (uint16_t)gpi_min(group_size, UNALIGNED_GROUP_SIZE);
    s->groups = gpi_max(gpi_ceil_div(s->vectors, (int64_t)s->form.group_size * s->form.steps), 1);
}
