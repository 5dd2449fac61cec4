#include "config.h"

#include "codegen/schedule.h"

#include "codegen/preamble.h"
#include "codegen/schedule_reduction.h"
#include "codegen/sizing.h"
#include "core/arith.h"

#include <string.h>

/* For a map without vectors. On an H200, the stencil takes 161 us with 128, and 170 with 256. */
#define UNALIGNED_GROUP_SIZE 128

/* Each work item of a map keeps about this many bytes of loads in flight. On an H200, the stencil
 * takes 246 us with 4, 180 with 8 or 16, and 172 with 32. */
#define MAP_BYTES 32

#define LARGE_TILE 64
#define SMALL_TILE 32

/* On a CPU, steps are this wide at any alignment, and wider across columns, where each is far from
 * the last. A small plan keeps narrow ones, which compile faster. */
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
    width = (int)gpi_min(width, GPI_VECTOR_BYTES / (widest ? widest : (int)sizeof(float)));
    while (!may_have_tail && length % width != 0)
        width /= 2;
    return width;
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
    if (gpi_min(height, length) < LARGE_TILE || gpi_affordable(large_steps, cost) < large_steps ||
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
    int width = gpi_affordable(plan->columns ? SERIAL_COLUMNS : SERIAL_WIDTH,
                               gpi_plan_cost(plan, true) / 2);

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
    bool crosswise = gpi_plan_transposed_dim(plan) >= 0;

    form->shape = crosswise ? GPI_SHAPE_CROSSWISE_RUNS : GPI_SHAPE_RUNS;
    form->group_size = (uint16_t)gpi_min(GPI_SERIAL_GROUP, form->group_size);
    form->tail = length % form->width != 0;
    s->span = crosswise ? TRANSPOSED_RUN : RUN;
    s->row_groups = plan->elements / length;
    s->splits = gpi_ceil_div(length, s->span);
    s->groups = gpi_ceil_div(s->row_groups * s->splits, form->group_size);
}

static void choose_vectors(gpi_schedule *s, const gpi_plan *plan, int cost, int wide_steps)
{
    bool may_have_tail = plan->ndim - plan->nouter == 1 && !plan->columns && !plan->staged;
    int most = gpi_affordable(GPI_VECTOR_BYTES, cost / 2);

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

void gpi_schedule_plan(gpi_schedule *s, const gpi_plan *plan, const gpa_context *context)
{
    int cost = gpi_plan_cost(plan, false), group_size = GPI_GROUP_SIZE;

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
        gpi_schedule_reduction(s, plan, context, cost);
        return;
    }
    if (wide_steps) {
        schedule_runs(s, plan);
        return;
    }
    s->form.steps =
        (uint8_t)(context->serial ? 1 : gpi_choose_steps(plan, s->form.width, MAP_BYTES, cost));
    if (s->form.width == 1 && !context->serial)
        s->form.group_size = (uint16_t)gpi_min(group_size, UNALIGNED_GROUP_SIZE);
    s->groups = gpi_max(gpi_ceil_div(s->vectors, (int64_t)s->form.group_size * s->form.steps), 1);
}
