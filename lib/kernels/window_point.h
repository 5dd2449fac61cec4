/* One point of a window's result, for up to LANES channels at once. It follows window_taps.h. The
 * includer defines window_memory, load_values and load_choices, and EACH_TAP to precede a loop. */

#define WINDOW F(window)

typedef struct {
    AXIS axes[WINDOW_AXES];
    int kind, backward, unrolled;
    I inner;
    T divisor, reciprocal;
} WINDOW;

/* Only the last `count` axes are read, so that a compiler can drop the others. */
FN WINDOW F(window_of)(const window_arguments *a, int kind, int backward, int count)
{
    WINDOW w;

    UNROLL
    for (int i = 0; i < WINDOW_AXES; i++) {
        const window_numbers *n = &a->axes[i];
        AXIS unused = {1, 1, 1, 1, 0, 1, 0, 0, 1, 1, 0};
        AXIS used = {(I)n->before,
                     (I)n->after,
                     (I)n->size,
                     (I)n->stride,
                     (I)n->padding,
                     (I)n->dilation,
                     (I)n->margin,
                     n->centre,
                     n->scale_f32,
                     n->F(scale),
                     0};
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
    w.reciprocal = 1 / w.divisor;
    return w;
}

/* A tap that is not live is loaded all the same, from within the image, so that no branch keeps the
 * loads from overlapping. */
FN void F(take_tap)(const WINDOW *w, window_memory m, I image, TAP tap, bool first, int lanes,
                    T *values, i32 *places)
{
    T found[LANES];

    F(load_values)(found, m, image + tap.at * w->inner, lanes);
    if (w->kind == WINDOW_MAX && w->backward) {
        load_choices(places, m, image + tap.at * w->inner, lanes);
        UNROLL
        for (int lane = 0; lane < lanes; lane++) {
            bool chosen = tap.live && places[lane] == (i32)tap.place;
            values[lane] = chosen ? values[lane] + found[lane] : values[lane];
        }
    } else if (w->kind == WINDOW_MAX) {
        UNROLL
        for (int lane = 0; lane < lanes; lane++) {
            T x = tap.live ? found[lane] : (T)-INFINITY;
            bool wins = first || x > values[lane] || x != x;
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
            values[lane] = tap.live ? values[lane] + term : values[lane];
        }
    }
}

/* Turns the sums of taps into results. `count` is the weight of any of the taps. */
FN void F(finish_point)(const WINDOW *w, T count, int lanes, T *values)
{
    int divides = w->kind == WINDOW_SUM || w->kind == WINDOW_SQUARES;

    UNROLL
    for (int lane = 0; lane < lanes; lane++) {
        if (divides && w->backward)
            values[lane] *= w->reciprocal;
        else if (divides || (w->kind == WINDOW_MEAN && !w->backward))
            values[lane] /= divides ? w->divisor : count;
    }
}

#define SPAN_ALONG(d) F(span_of)(&w->axes[d], w->kind, w->backward, w->unrolled, point[d])
#define TAP_ALONG(d, i, outer)                                                                     \
    F(tap_of)(&w->axes[d], w->kind, w->backward, point[d], spans[d].first, i, outer)

/* `image` is where the first lane's image starts in the source. Only a forward WINDOW_MAX leaves
 * anything of use in `places`. */
FN void F(window_point)(const WINDOW *w, window_memory m, I image, const I *point, int lanes,
                        T *values, i32 *places)
{
    const SPAN spans[WINDOW_AXES] = {SPAN_ALONG(0), SPAN_ALONG(1), SPAN_ALONG(2)};
    const TAP whole = {0, 0, 1, 1};
    T count = 1;

    UNROLL
    for (int lane = 0; lane < lanes; lane++) {
        values[lane] = 0;
        places[lane] = 0;
    }
    EACH_TAP
    for (I i = 0; i < spans[0].count; i++) {
        TAP plane = TAP_ALONG(0, i, whole);
        EACH_TAP
        for (I j = 0; j < spans[1].count; j++) {
            TAP row = TAP_ALONG(1, j, plane);
            EACH_TAP
            for (I k = 0; k < spans[2].count; k++) {
                TAP tap = TAP_ALONG(2, k, row);
                F(take_tap)(w, m, image, tap, (i | j | k) == 0, lanes, values, places);
                count = tap.weight;
            }
        }
    }
    F(finish_point)(w, count, lanes, values);
}
