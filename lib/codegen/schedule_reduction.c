#include "config.h"

#include "codegen/schedule_reduction.h"

#include "codegen/preamble.h"
#include "codegen/sizing.h"
#include "core/arith.h"

#define WARP 32

/* Each work item keeps about this many bytes of loads in flight. */
#define REDUCE_BYTES 64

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

/* Work items to a row that is held in registers, each of which takes at most `most` steps. */
static int64_t resident_lanes(const gpi_schedule *s, const gpi_plan *plan, int most)
{
    int widest = 1;

    for (int i = 0; i < plan->naccesses; i++)
        if (plan->accesses[i].level == GPI_LEVEL_ELEMENT)
            widest = (int)gpi_max(widest, gpi_itemsize(plan->accesses[i].dtype));
    int64_t steps = widest * s->form.width < GPI_VECTOR_BYTES ? 2 * RESIDENT_STEPS : RESIDENT_STEPS;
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
    int most = gpi_affordable((int)gpi_min(RESIDENT_ELEMENTS / form->width, 2L * GPI_MOST_STEPS),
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

void gpi_schedule_reduction(gpi_schedule *s, const gpi_plan *plan, const gpa_context *context,
                            int cost)
{
    gpi_form *form = &s->form;
    int64_t row_items = plan->columns ? plan->rows / form->width : plan->rows;
    int64_t wanted_groups = (int64_t)context->device->info.compute_units * GROUPS_PER_UNIT;

    form->shape = plan->columns ? GPI_SHAPE_COLUMNS : GPI_SHAPE_ROWS;
    form->steps =
        (uint8_t)(plan->nested > 1 ? gpi_affordable(NESTED_STEPS, cost * form->nested_width)
                                   : gpi_choose_steps(plan, form->width, REDUCE_BYTES, cost));
    if (context->serial) {
        form->steps = (uint8_t)(form->width >= GPI_BUNDLE ? gpi_affordable(2, cost * form->width)
                                                          : gpi_min(form->steps, 2));
        form->group_size = (uint16_t)(row_items >= wanted_groups * GPI_SERIAL_GROUP
                                          ? gpi_min(GPI_SERIAL_GROUP, form->group_size)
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
            : s->vectors / (batch * (context->serial ? GPI_GROUP_SIZE : BATCHES_IN_SPLIT));
    int64_t splits = gpi_max(gpi_min(wanted_groups / s->row_groups, most_splits), 1);
    s->span = gpi_max(gpi_ceil_div(gpi_ceil_div(s->vectors, splits), batch), 1) * batch;
    s->splits = gpi_max(gpi_ceil_div(s->vectors, s->span), 1);
    s->groups = s->row_groups * s->splits;
    form->split = s->splits > 1;
    if (form->split)
        size_partials(s, plan);
}
