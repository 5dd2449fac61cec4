/* Windows on the host, through the code that the kernels use. */
#include "config.h"

#include "ops/nn/window.h"

#include "core/arith.h"
#include "ops/sort/launch.h"

/* This many channels, or without faster axes this many images, share a point's index arithmetic. */
#define LANES 8

/* Enough to outweigh handing a task out. */
#define POINTS_PER_TASK 256

/* A point costs about as much as a pass over this many elements. */
#define COST_OF_POINT 8

/* What window_point.h loads from. */
typedef struct window_memory {
    const void *source;
    void *choices;
    bool wide_choices;
    int64_t step; /* Between lanes. */
} window_memory;

/* Lanes run through `breadth` channels or images, in blocks of LANES. A line is the points along
 * the last axis, for one block. */
typedef struct job {
    const gpi_window_pass *pass;
    window_memory memory;
    void *result;
    int64_t lengths[WINDOW_AXES], source_points, result_points;
    int64_t breadth, blocks, lines, lines_per_task;
} job;

FN void load_choices(i32 *places, window_memory m, i64 at, int lanes)
{
    for (int lane = 0; lane < lanes; lane++, at += m.step)
        places[lane] = m.wide_choices ? ((const i32 *)m.choices)[at] : ((const u8 *)m.choices)[at];
}

FN void store_choices(const i32 *places, window_memory m, i64 at, i64 step, int lanes)
{
    for (int lane = 0; lane < lanes; lane++, at += step) {
        if (m.wide_choices)
            ((i32 *)m.choices)[at] = places[lane];
        else
            ((u8 *)m.choices)[at] = (u8)places[lane];
    }
}

#define I i64
#define EACH_TAP
#define T f32
#include "ops/nn/window_loop.h"
#undef T
#define T f64
#include "ops/nn/window_loop.h"
#undef T

static void divide_work(job *j, int64_t elements)
{
    const window_arguments *a = &j->pass->arguments;
    bool backward = j->pass->window->backward;

    j->source_points = j->result_points = 1;
    for (int i = 0; i < WINDOW_AXES; i++) {
        j->lengths[i] = backward ? a->axes[i].before : a->axes[i].after;
        j->result_points *= j->lengths[i];
        j->source_points *= backward ? a->axes[i].after : a->axes[i].before;
    }
    int64_t images = elements / j->result_points / a->inner;
    j->memory.step = a->inner > 1 ? 1 : j->source_points;
    j->breadth = a->inner > 1 ? a->inner : images;
    j->blocks = gpi_ceil_div(j->breadth, LANES);
    j->lines = (a->inner > 1 ? images : 1) * j->blocks * j->lengths[0] * j->lengths[1];
    j->lines_per_task = gpi_ceil_div(POINTS_PER_TASK, j->lengths[2]);
}

gpa_status gpi_window_on_host(const gpi_window_pass *pass)
{
    const gpa_array *source = pass->arrays[0], *result = pass->arrays[2];
    gpi_loan loans[3];

    gpa_status status =
        gpi_borrow_for_loop("window", pass->count, pass->arrays, pass->nread, loans);
    if (status != GPA_OK)
        return status;
    job j = {.pass = pass,
             .memory.source = gpi_first_element(source, &loans[0]),
             .result = loans[pass->count - 1].memory};
    if (pass->count == 3) {
        j.memory.choices = gpi_first_element(pass->arrays[1], &loans[1]);
        j.memory.wide_choices = pass->arrays[1]->dtype == GPA_INT32;
    }
    divide_work(&j, result->size);
    gpi_parallel(
        gpi_threads_for(gpi_context_of(source), source->size + COST_OF_POINT * result->size),
        gpi_ceil_div(j.lines, j.lines_per_task), source->dtype == GPA_FLOAT64 ? task_f64 : task_f32,
        &j);
    gpi_return(pass->count, loans);
    return GPA_OK;
}
