/* A sliding window on the host. A task owns a box of what is written, small enough to stay in the
 * cache, and passes over it once for each tap: there, a strided block of x meets one of y. */
#include "config.h"

#include "core/arith.h"
#include "ops/conv/blocks.h"
#include "ops/conv/slide.h"
#include "ops/sort/launch.h"

/* A box, and what it meets, fit in the first-level cache. */
#define BOX_ELEMENTS 4096

/* The partial sums of weights: enough to share among any CPU's cores. It does not depend on how
 * many there are, and so neither does the result. */
#define MAX_PARTS 64

enum {
    IMAGE,
    PLACE, /* And the next two. */
    GROUP = PLACE + GPA_CONV_MAX_AXES,
    INPUT,
    OUTPUT
};

/* From the outermost loop to the innermost: channels first; channels last, for columns; and
 * channels last, where the groups are many and small. */
static const int orders[][GPI_BLOCK_DIMS] = {
    {IMAGE, GROUP, INPUT, OUTPUT, PLACE, PLACE + 1, PLACE + 2},
    {OUTPUT, IMAGE, PLACE, PLACE + 1, PLACE + 2, GROUP, INPUT},
    {INPUT, OUTPUT, IMAGE, PLACE, PLACE + 1, PLACE + 2, GROUP},
};

/* Each kind's two operands and its result, and what it does at a tap. */
static const struct kind {
    gpi_conv_tensor arrays[GPI_BLOCK_ARRAYS];
    gpi_block_work work;
} kinds[] = {
    [SLIDE_TO_X] = {{GPI_CONV_Y, GPI_CONV_W, GPI_CONV_X}, GPI_BLOCK_MULTIPLY},
    [SLIDE_TO_W] = {{GPI_CONV_X, GPI_CONV_Y, GPI_CONV_W}, GPI_BLOCK_MULTIPLY},
    [SLIDE_TO_Y] = {{GPI_CONV_X, GPI_CONV_W, GPI_CONV_Y}, GPI_BLOCK_MULTIPLY},
    [SLIDE_UNFOLD] = {{GPI_CONV_X, GPI_CONV_X, GPI_CONV_Y}, GPI_BLOCK_COPY},
    [SLIDE_FOLD] = {{GPI_CONV_Y, GPI_CONV_Y, GPI_CONV_X}, GPI_BLOCK_ADD},
};

typedef struct job {
    int kind;
    const slide_arguments *a;
    const int *order;
    bool owns_x; /* A box's places are those of x, not of y. */
    int64_t lengths[GPI_BLOCK_DIMS], box[GPI_BLOCK_DIMS], boxes[GPI_BLOCK_DIMS];
    int64_t parts; /* The tasks among which the boxes of one set of channels are dealt. */
    gpa_dtype dtype;
    char *memory[GPI_BLOCK_ARRAYS];
} job;

typedef struct box {
    int64_t start[GPI_BLOCK_DIMS], length[GPI_BLOCK_DIMS];
    int64_t part;
} box;

static job job_of(int kind, const slide_arguments *a)
{
    job j = {
        .kind = kind,
        .a = a,
        .order = orders[!a->channels_last      ? 0
                        : kind >= SLIDE_UNFOLD ? 1
                                               : 2],
        .owns_x = kind == SLIDE_TO_X || kind == SLIDE_FOLD,
        .lengths = {a->batch, [GROUP] = a->groups, a->inputs, a->outputs},
    };
    int summed = kind == SLIDE_TO_Y ? INPUT : kind == SLIDE_TO_X ? OUTPUT : -1;
    int64_t room = BOX_ELEMENTS;

    for (int i = 0; i < GPA_CONV_MAX_AXES; i++)
        j.lengths[PLACE + i] = j.owns_x ? a->axes[i].x : a->axes[i].y;
    for (int i = GPI_BLOCK_DIMS - 1; i >= 0; i--) {
        int d = j.order[i];
        j.boxes[d] = d == summed ? 1 : gpi_conv_cut(j.lengths[d], &room);
        j.box[d] = gpi_ceil_div(j.lengths[d], j.boxes[d]);
    }
    j.parts = kind == SLIDE_TO_W && a->parts ? a->parts : gpi_product(GROUP, j.boxes);
    return j;
}

void gpi_slide_share_on_host(slide_arguments *a, int64_t most)
{
    a->parts = gpi_min(job_of(SLIDE_TO_W, a).parts, gpi_min(most, MAX_PARTS));
}

/* Runs the block of box `b` that starts at these places of x and y, and at this tap. */
static void run_block(const job *j, const box *b, const int64_t *in_x, const int64_t *tap,
                      gpi_block_work work)
{
    const slide_layout *layouts[] = {&j->a->x, &j->a->w, &j->a->y};
    gpi_block block;

    for (int k = 0; k < GPI_BLOCK_ARRAYS; k++) {
        gpi_conv_tensor tensor = kinds[j->kind].arrays[k];
        const slide_layout *l = layouts[tensor];
        int64_t strides[] = {tensor == GPI_CONV_W ? 0 : l->image, [GROUP] = l->group, l->input,
                             l->output};
        int64_t at = l->offset + l->image * (tensor == GPI_CONV_W ? b->part : b->start[IMAGE]);

        for (int d = GROUP; d < GPI_BLOCK_DIMS; d++)
            at += strides[d] * b->start[d];
        for (int i = 0; i < GPA_CONV_MAX_AXES; i++) {
            bool skips =
                tensor == GPI_CONV_X && work != GPI_BLOCK_CLEAR && b->length[PLACE + i] > 1;
            strides[PLACE + i] = l->place[i] * (skips ? j->a->axes[i].stride : 1);
            at += l->place[i] * (tensor == GPI_CONV_X ? in_x[i] : b->start[PLACE + i]);
            at += l->tap[i] * tap[i];
        }
        /* Only what is cleared need be where such a box is. */
        bool used = work != GPI_BLOCK_CLEAR || k == GPI_BLOCK_ARRAYS - 1;
        block.first[k] = j->memory[k] + (used ? at * gpi_itemsize(j->dtype) : 0);
        for (int i = 0; i < GPI_BLOCK_DIMS; i++)
            block.strides[k][i] = used ? strides[j->order[i]] : 0;
    }
    for (int i = 0; i < GPI_BLOCK_DIMS; i++)
        block.lengths[i] = b->length[j->order[i]];
    gpi_block_run(&block, work, j->dtype);
}

/* Narrows a box to the places of y at which it has terms for a tap. Returns whether any are left.
 */
static bool meet(const job *j, box *b, const int64_t *tap, int64_t *in_x)
{
    for (int i = 0; i < GPA_CONV_MAX_AXES; i++) {
        const slide_axis *a = &j->a->axes[i];
        int64_t from = b->start[PLACE + i], to = from + b->length[PLACE + i];
        int64_t shift = tap[i] * a->dilation - a->padding;
        int64_t first = gpi_ceil_div(gpi_max((j->owns_x ? from : 0) - shift, 0), a->stride);
        int64_t end = gpi_ceil_div(gpi_max((j->owns_x ? to : a->x) - shift, 0), a->stride);

        b->start[PLACE + i] = first = gpi_max(first, j->owns_x ? 0 : from);
        b->length[PLACE + i] = gpi_min(end, j->owns_x ? a->y : to) - first;
        if (b->length[PLACE + i] <= 0)
            return false;
        in_x[i] = first * a->stride + shift;
    }
    return true;
}

static void run_tap(const job *j, const box *b, const int64_t *tap)
{
    int64_t in_x[GPA_CONV_MAX_AXES];
    box met = *b;
    bool any = meet(j, &met, tap, in_x);

    if (j->kind == SLIDE_UNFOLD && (!any || memcmp(met.length, b->length, sizeof b->length) != 0))
        run_block(j, b, b->start + PLACE, tap, GPI_BLOCK_CLEAR);
    if (any)
        run_block(j, &met, in_x, tap, kinds[j->kind].work);
}

static void run_box(const job *j, const box *b)
{
    const slide_axis *axes = j->a->axes;
    int64_t tap[GPA_CONV_MAX_AXES] = {0};

    if (j->kind == SLIDE_TO_X || j->kind == SLIDE_TO_Y)
        run_block(j, b, b->start + PLACE, tap, GPI_BLOCK_CLEAR);
    for (tap[0] = 0; tap[0] < axes[0].taps; tap[0]++)
        for (tap[1] = 0; tap[1] < axes[1].taps; tap[1]++)
            for (tap[2] = 0; tap[2] < axes[2].taps; tap[2]++)
                run_tap(j, b, tap);
}

static void place_box(const job *j, box *b, int from, int to, int64_t number)
{
    for (int d = to - 1; d >= from; number /= j->boxes[d--]) {
        b->start[d] = number % j->boxes[d] * j->box[d];
        b->length[d] = gpi_min(j->box[d], j->lengths[d] - b->start[d]);
    }
}

static void run_task(void *argument, int worker, int64_t task)
{
    const job *j = argument;
    int64_t channel_boxes = gpi_product(GPI_BLOCK_DIMS - GROUP, j->boxes + GROUP);
    box b = {.part = task / channel_boxes};

    (void)worker;
    place_box(j, &b, GROUP, GPI_BLOCK_DIMS, task % channel_boxes);
    for (int64_t number = b.part; number < gpi_product(GROUP, j->boxes); number += j->parts) {
        place_box(j, &b, IMAGE, GROUP, number);
        run_box(j, &b);
    }
}

gpa_status gpi_slide_on_host(int kind, const slide_arguments *a, gpa_array *const *arrays)
{
    gpi_loan loans[GPI_BLOCK_ARRAYS];
    job j = job_of(kind, a);
    int64_t taps = a->axes[0].taps * a->axes[1].taps * a->axes[2].taps;

    gpa_status status = gpi_borrow_for_loop("convolution", GPI_BLOCK_ARRAYS, arrays, 2, loans);
    if (status != GPA_OK)
        return status;
    j.dtype = arrays[0]->dtype;
    for (int k = 0; k < GPI_BLOCK_ARRAYS; k++)
        j.memory[k] = loans[k].memory;
    gpi_parallel(
        gpi_threads_for(gpi_context_of(arrays[0]), gpi_product(GPI_BLOCK_DIMS, j.lengths) * taps),
        j.parts * gpi_product(GPI_BLOCK_DIMS - GROUP, j.boxes + GROUP), run_task, &j);
    gpi_return(GPI_BLOCK_ARRAYS, loans);
    return GPA_OK;
}
