/* One point of a window's result, for up to LANES channels at once. It follows window_taps.h. The
 * includer defines window_memory, load_values and load_choices, and EACH_TAP to precede a loop. */

typedef struct {
    F(axis) axes[WINDOW_AXES];
    int kind, backward, unrolled;
    I inner;
    T divisor;
} F(window);

/* Only the last `count` axes are read, so that a compiler can drop the others. */
FN F(window) F(window_of)(const window_arguments *a, int kind, int backward, int count)
{
    F(window) w;

    UNROLL
    for (int i = 0; i < WINDOW_AXES; i++) {
        const window_numbers *n = &a->axes[i];
        F(axis) unused = {1, 1, 1, 1, 0, 1, 0, 0, 1, 1};
        F(axis)
        used = {(I)n->before,   (I)n->after,  (I)n->size, (I)n->stride, (I)n->padding,
                (I)n->dilation, (I)n->margin, n->centre,  n->scale_f32, n->F(scale)};
        if (i < WINDOW_AXES - count)
            w.axes[i] = unused;
        else
            w.axes[i] = used;
    }
    w.kind = kind;
    w.backward = backward;
    w.unrolled = 0;
    w.inner = (I)a->inner;
    w.divisor = (T)a->divisor;
    return w;
}

/* A tap that is not live is loaded all the same, from the image's first point, so that no branch
 * keeps the loads from overlapping. `seen` tells whether an earlier one was live. */
FN void F(take_tap)(const F(window) * w, window_memory m, I image, F(tap) tap, int seen, int lanes,
                    T *values, i32 *places)
{
    T found[LANES];

    F(load_values)(found, m, image + tap.at * w->inner, lanes);
    if (w->kind == WINDOW_MAX && w->backward) {
        load_choices(places, m, image + tap.at * w->inner, lanes);
        UNROLL
        for (int lane = 0; lane < lanes; lane++)
            values[lane] += (tap.live & (places[lane] == (i32)tap.place)) ? found[lane] : 0;
    } else if (w->kind == WINDOW_MAX) {
        UNROLL
        for (int lane = 0; lane < lanes; lane++) {
            T x = found[lane];
            int wins = tap.live & ((x > values[lane]) | (x != x) | !seen);
            values[lane] = wins ? x : values[lane];
            places[lane] = wins ? (i32)tap.place : places[lane];
        }
    } else {
        T weight = w->kind == WINDOW_LINEAR                ? tap.weight
                   : w->kind == WINDOW_MEAN && w->backward ? 1 / tap.weight
                                                           : 1;
        UNROLL
        for (int lane = 0; lane < lanes; lane++) {
            T term = found[lane] * (w->kind == WINDOW_SQUARES ? found[lane] : weight);
            values[lane] += tap.live ? term : 0;
        }
    }
}

/* Turns the sums of taps into results. `count` is the weight of any of the taps. */
FN void F(finish_point)(const F(window) * w, T count, int lanes, T *values)
{
    int divides = w->kind == WINDOW_SUM || w->kind == WINDOW_SQUARES;

    UNROLL
    for (int lane = 0; lane < lanes; lane++) {
        if (divides && w->backward)
            values[lane] *= 1 / w->divisor;
        else if (divides || (w->kind == WINDOW_MEAN && !w->backward))
            values[lane] /= divides ? w->divisor : count;
    }
}

#define SPAN(d) F(span_of)(&w->axes[d], w->kind, w->backward, w->unrolled, point[d])
#define TAP(d, i, outer)                                                                           \
    F(tap_of)(&w->axes[d], w->kind, w->backward, point[d], spans[d].first, i, outer)

/* `image` is where the first lane's image starts in the source. Only a forward WINDOW_MAX leaves
 * anything of use in `places`. */
FN void F(window_point)(const F(window) * w, window_memory m, I image, const I *point, int lanes,
                        T *values, i32 *places)
{
    const F(span) spans[WINDOW_AXES] = {SPAN(0), SPAN(1), SPAN(2)};
    const F(tap) whole = {0, 0, 1, 1};
    int seen = 0;
    T count = 1;

    UNROLL
    for (int lane = 0; lane < lanes; lane++) {
        values[lane] = w->kind == WINDOW_MAX && !w->backward ? (T)-INFINITY : 0;
        places[lane] = 0;
    }
    EACH_TAP
    for (I i = 0; i < spans[0].count; i++) {
        F(tap) plane = TAP(0, i, whole);
        EACH_TAP
        for (I j = 0; j < spans[1].count; j++) {
            F(tap) row = TAP(1, j, plane);
            EACH_TAP
            for (I k = 0; k < spans[2].count; k++) {
                F(tap) tap = TAP(2, k, row);
                F(take_tap)(w, m, image, tap, seen, lanes, values, places);
                seen |= tap.live;
                count = tap.weight;
            }
        }
    }
    F(finish_point)(w, count, lanes, values);
}

#undef SPAN
#undef TAP
