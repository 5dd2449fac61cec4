/* Which elements a point draws on along one axis, and with what weights. It follows
 * window_arguments.h, with T defined as the type of the arithmetic and I as that of positions. */

typedef struct {
    I before, after, size, stride, padding, dilation, margin;
    f32 centre, rough_scale;
    T scale;
} F(axis);

/* A point has `count` candidates, the first of them at `first`. */
typedef struct {
    I first, count;
} F(span);

typedef struct {
    I at;    /* Its position in the source. */
    I place; /* Its number within the window. */
    int live;
    T weight; /* For WINDOW_MEAN, the count of the window's taps. */
} F(tap);

/* For a dividend that is not negative, which makes division by a constant cheaper. */
FN I F(quotient)(I dividend, I by)
{
    typedef PASTE(wrap_, I) natural;
    return by == 1 ? dividend : (I)((natural)dividend / (natural)by);
}

/* The taps of a window that lie within the axis and its margins. */
FN T F(counted)(const F(axis) * x, I window)
{
    I start = window * x->stride - x->padding;
    I early = -x->margin - start, room = x->before + x->margin - start;
    I skipped = F(quotient)((early > 0 ? early : 0) + x->dilation - 1, x->dilation);
    I reached = F(quotient)(room + x->dilation - 1, x->dilation);

    return (T)((reached < x->size ? reached : x->size) - skipped);
}

/* The old element that new position `p` starts from, and the `share` that goes to the next. As in
 * PyTorch, the nearest element is found in float32 for every dtype. */
FN I F(origin)(const F(axis) * x, int kind, I p, T *share)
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
FN I F(first_from)(const F(axis) * x, int kind, I old)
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
FN F(span) F(span_of)(const F(axis) * x, int kind, int backward, int unrolled, I p)
{
    F(span) span = {p * x->stride - x->padding, x->size};

    if (backward && kind >= WINDOW_NEAREST) {
        span.first = F(first_from)(x, kind, p - x->size + 1);
        span.count = F(first_from)(x, kind, p + 1) - span.first;
    } else if (backward) {
        I last = F(quotient)(p + x->padding, x->stride);
        span.count = F(quotient)((x->size - 1) * x->dilation, x->stride) + 1;
        span.first = last - span.count + 1;
        if (!unrolled) {
            span.first = span.first > 0 ? span.first : 0;
            span.count = (last < x->after ? last + 1 : x->after) - span.first;
        }
    }
    return span;
}

FN F(tap) F(pooling_tap)(const F(axis) * x, int kind, int backward, I p, I first, I i)
{
    F(tap) tap = {first + i * (backward ? 1 : x->dilation), i, 0, 1};

    tap.live = tap.at >= 0 && tap.at < (backward ? x->after : x->before);
    if (backward) {
        I offset = p + x->padding - tap.at * x->stride;
        tap.place = F(quotient)(offset, x->dilation);
        tap.live &= tap.place < x->size && tap.place * x->dilation == offset;
    }
    if (kind == WINDOW_MEAN)
        tap.weight = F(counted)(x, backward ? tap.at : p);
    return tap;
}

FN F(tap) F(rescaling_tap)(const F(axis) * x, int kind, int backward, I p, I first, I i)
{
    I after = backward ? first + i : p;
    T share, unused;
    I origin = F(origin)(x, kind, after, &share);
    int next = backward ? origin != p : i != 0;
    F(tap) tap = {backward ? after : origin + i, 0, !next || share > 0, next ? share : 1 - share};

    if (kind == WINDOW_PERFORATED)
        tap.live = after == 0 || F(origin)(x, kind, after - 1, &unused) != origin;
    return tap;
}

/* Candidate `i` of point `p` along this axis, within the tap `outer` of the slower axes. */
FN F(tap) F(tap_of)(const F(axis) * x, int kind, int backward, I p, I first, I i, F(tap) outer)
{
    F(tap)
    tap = kind >= WINDOW_NEAREST ? F(rescaling_tap)(x, kind, backward, p, first, i)
                                 : F(pooling_tap)(x, kind, backward, p, first, i);

    tap.live &= outer.live;
    tap.at = tap.live ? outer.at * (backward ? x->after : x->before) + tap.at : 0;
    tap.place += outer.place * x->size;
    tap.weight *= outer.weight;
    return tap;
}
