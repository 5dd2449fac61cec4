/* Which elements a point draws on along one axis, and with what weights. It follows
 * window_arguments.h, with T defined as the type of the arithmetic and I as that of positions. */

#define AXIS F(axis)
#define SPAN F(span)
#define TAP F(tap)

/* As unsigned, so that one comparison also refuses what is negative. */
#define NATURAL(x) ((PASTE(wrap_, I))(x))

typedef struct {
    I before, after, size, stride, padding, dilation, margin;
    f32 centre, rough_scale;
    T scale;
    I passed; /* Going backward, positions count from this many strides along. */
} AXIS;

/* `count` candidates, the first of them at `first`. */
typedef struct {
    I first, count;
} SPAN;

typedef struct {
    I at;    /* Its position in the source. */
    I place; /* Its number within the window. */
    bool live;
    T weight; /* For WINDOW_MEAN, the count of the window's taps. */
} TAP;

/* These two are for a dividend that is not negative, which makes division by a constant cheaper. */
FN I F(quotient)(I dividend, I by)
{
    return by == 1 ? dividend : (I)(NATURAL(dividend) / NATURAL(by));
}

FN I F(leftover)(I dividend, I by)
{
    return by == 1 ? 0 : (I)(NATURAL(dividend) % NATURAL(by));
}

/* Which of a window's taps, by number, lie within the axis and a `margin` at each end. */
FN SPAN F(inside)(const AXIS *x, I window, I margin)
{
    I start = window * x->stride - x->padding, early = x->padding > 0 ? -margin - start : 0;
    I skipped = F(quotient)((early > 0 ? early : 0) + x->dilation - 1, x->dilation);
    I reached = F(quotient)(x->before + margin - start + x->dilation - 1, x->dilation);
    SPAN span = {skipped, (reached < x->size ? reached : x->size) - skipped};

    return span;
}

/* The old element that new position `p` starts from, and the `share` that goes to the next. As in
 * PyTorch, the nearest element is found in float32 for every dtype. */
FN I F(origin)(const AXIS *x, int kind, I p, T *share)
{
    T at = kind == WINDOW_LINEAR ? ((T)p + x->centre) * x->scale - x->centre
                                 : (T)(((f32)p + x->centre) * x->rough_scale);
    int inside = at < (T)(x->before - 1);
    I whole = !inside ? x->before - 1 : at > 0 ? (I)at : 0;

    *share = kind == WINDOW_LINEAR && inside && at > 0 ? at - (T)whole : 0;
    return whole;
}

/* The first new position that starts from `old` or later. A search repeats the forward rounding,
 * which an inverse formula would not. */
FN I F(first_from)(const AXIS *x, int kind, I old)
{
    I low = 0;
    T share;

    for (I left = x->after; left > 0; left /= 2) {
        I middle = low + (left - 1) / 2;
        low = F(origin)(x, kind, middle, &share) < old ? middle + 1 : low;
    }
    return low;
}

/* `unrolled` keeps the count a constant, at the price of some candidates that are never live. */
FN SPAN F(span_of)(const AXIS *x, int kind, int backward, int unrolled, I p)
{
    SPAN span = {p * x->stride - x->padding, x->size};

    if (backward && kind >= WINDOW_NEAREST) {
        span.first = F(first_from)(x, kind, p - x->size + 1);
        span.count = F(first_from)(x, kind, p + 1) - span.first;
    } else if (backward) {
        I last = F(quotient)(p + x->padding, x->stride);
        span.first = unrolled || last < x->after ? 0 : last - x->after + 1;
        span.count = F(quotient)((x->size - 1) * x->dilation, x->stride) + 1;
        if (!unrolled)
            span.count = (span.count <= last ? span.count : last + 1) - span.first;
    }
    return span;
}

/* A tap in the padding repeats the nearest that is not, which changes no maximum and saves testing
 * each. Only a dilated window can have no such tap. */
FN TAP F(maximum_tap)(const AXIS *x, I p, I first, I i)
{
    SPAN inside = F(inside)(x, p, 0);
    I last = inside.first + inside.count - 1;
    I place = i < inside.first ? inside.first : i;
    bool live = x->dilation == 1 || inside.count > 0;

    place = !live ? 0 : place < last ? place : last;
    TAP tap = {first + place * x->dilation, place, live, 1};
    return tap;
}

FN TAP F(summing_tap)(const AXIS *x, int kind, I p, I first, I i)
{
    I at = first + i * x->dilation;
    TAP tap = {at, i, NATURAL(at) < NATURAL(x->before), 1};

    if (kind == WINDOW_MEAN)
        tap.weight = (T)F(inside)(x, p, x->margin).count;
    return tap;
}

/* The window that is `back` before the last to start by `p`. The remainder is a constant for each
 * point of a kernel's run, so the compiler drops the windows that miss it. */
FN TAP F(unpooling_tap)(const AXIS *x, int kind, I p, I back)
{
    I window = x->passed + F(quotient)(p + x->padding, x->stride) - back;
    I offset = F(leftover)(p + x->padding, x->stride) + back * x->stride;
    TAP tap = {window, F(quotient)(offset, x->dilation), NATURAL(window) < NATURAL(x->after), 1};

    tap.live = tap.live && tap.place < x->size && tap.place * x->dilation == offset;
    if (kind == WINDOW_MEAN)
        tap.weight = (T)F(inside)(x, window, x->margin).count;
    return tap;
}

FN TAP F(rescaling_tap)(const AXIS *x, int kind, int backward, I p, I first, I i)
{
    I after = backward ? first + i : p;
    T share, unused;
    I origin = F(origin)(x, kind, after, &share);
    int next = backward ? origin != p : i != 0;
    TAP tap = {backward ? after : origin + i, 0, !next || share > 0, next ? share : 1 - share};

    if (kind == WINDOW_PERFORATED)
        tap.live = after == 0 || F(origin)(x, kind, after - 1, &unused) != origin;
    return tap;
}

/* Candidate `i` of point `p` along this axis, within the tap `outer` of the slower axes. */
FN TAP F(tap_of)(const AXIS *x, int kind, int backward, I p, I first, I i, TAP outer)
{
    TAP tap = kind >= WINDOW_NEAREST ? F(rescaling_tap)(x, kind, backward, p, first, i)
              : backward             ? F(unpooling_tap)(x, kind, p, first + i)
              : kind == WINDOW_MAX   ? F(maximum_tap)(x, p, first, i)
                                     : F(summing_tap)(x, kind, p, first, i);

    tap.at = outer.at * (backward ? x->after : x->before) + (tap.live ? tap.at : 0);
    tap.live = tap.live && outer.live;
    tap.place += outer.place * x->size;
    tap.weight *= outer.weight;
    return tap;
}
