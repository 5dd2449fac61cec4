/* The host's loop for one type. window_host.c reads this once for each, with T defined as it. */

FN void F(load_values)(T *values, window_memory m, i64 at, int lanes)
{
    for (int lane = 0; lane < lanes; lane++)
        values[lane] = ((const T *)m.source)[at + lane * m.step];
}

#include "kernels/window_taps.h"

#include "kernels/window_point.h"

/* `from` and `to` are where the first lane's image starts in the source and in the result. */
FN void F(line)(const job *j, WINDOW w, int lanes, i64 from, i64 to, i64 row)
{
    i64 step = w.inner > 1 ? 1 : j->result_points;
    i64 point[WINDOW_AXES] = {row / j->lengths[1], row % j->lengths[1], 0};

    to += row * j->lengths[2] * w.inner;
    for (; point[2] < j->lengths[2]; point[2]++, to += w.inner) {
        T values[LANES];
        i32 places[LANES];
        F(window_point)(&w, j->memory, from, point, lanes, values, places);
        for (int lane = 0; lane < lanes; lane++)
            ((T *)j->result)[to + lane * step] = values[lane];
        if (w.kind == WINDOW_MAX && !w.backward && j->memory.choices)
            store_choices(places, j->memory, to, step, lanes);
    }
}

static void F(task)(void *argument, int worker, int64_t task)
{
    const job *j = argument;
    const gpi_window *window = j->pass->window;
    WINDOW w = F(window_of)(&j->pass->arguments, window->kind, window->backward, WINDOW_AXES);
    int64_t end = gpi_min((task + 1) * j->lines_per_task, j->lines);
    int64_t rows = j->lengths[0] * j->lengths[1];

    (void)worker;
    for (int64_t line = task * j->lines_per_task; line < end; line++) {
        /* Whichever of row and block is the nearer in memory changes faster. */
        int64_t row = (w.inner > 1 ? line / j->blocks : line) % rows;
        int64_t first = (w.inner > 1 ? line % j->blocks : line / rows) * LANES;
        int64_t image = line / j->blocks / rows;
        int64_t lanes = j->breadth - first >= LANES ? LANES : 1;

        for (int64_t lane = first; lane < gpi_min(first + LANES, j->breadth); lane += lanes) {
            int64_t start = w.inner > 1 ? image * w.inner : lane, offset = w.inner > 1 ? lane : 0;
            int64_t from = start * j->source_points + offset,
                    to = start * j->result_points + offset;
            if (lanes == LANES)
                F(line)(j, w, LANES, from, to, row);
            else
                F(line)(j, w, 1, from, to, row);
        }
    }
}
