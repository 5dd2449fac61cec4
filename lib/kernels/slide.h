/* The kernels of lib/ops/conv/slide_device.c. KIND is one of slide_arguments.h, T the type of the
 * elements, and I one that holds every position. The array that is written comes last. */

typedef struct {
    I image, group, channel, place[3];
} position;

/* The place of x that a place of y meets, which may be outside it. */
FN I met_in_x(slide_axis axis, I place, I tap)
{
    return place * (I)axis.stride + tap * (I)axis.dilation - (I)axis.padding;
}

#if KIND != SLIDE_TO_W

#if KIND == SLIDE_TO_Y || KIND == SLIDE_UNFOLD
#define OWN y /* The array of whose places a work item has one. */
#define OTHER x

/* The place of the other that it meets at a tap; negative if there is none. */
FN I met(slide_axis axis, I place, I tap)
{
    const I i = met_in_x(axis, place, tap);
    return i < (I)axis.x ? i : -1;
}
#else
#define OWN x
#define OTHER y

FN I met(slide_axis axis, I place, I tap)
{
    I j = place + (I)axis.padding - tap * (I)axis.dilation;
    return j >= 0 && take(&j, axis.stride) == 0 && j < (I)axis.y ? j : -1;
}
#endif

#if KIND == SLIDE_TO_Y
#define KEPT output /* The channel of a group that a work item has, and those that it sums. */
#define SUMMED input
#else
#define KEPT input
#define SUMMED output
#endif

#define EACH_TAP(i)                                                                                \
    ROLLED for (t[i] = 0; t[i] < (I)a.axes[i].taps;                                                \
                t[i]++) if ((m[i] = met(a.axes[i], p.place[i], t[i])) >= 0 ||                      \
                            KIND == SLIDE_UNFOLD)

KERNEL(GROUP)
gpa_kernel(GLOBAL const T *other, GLOBAL const T *w, GLOBAL T *own, const slide_arguments a)
{
    const i64 item = (i64)GROUP_ID * GROUP + ITEM_ID;
    if (item >= a.items)
        return;

    position p;
    I rest = (I)item, t[3], m[3];
    I channel = take(&rest, a.channels_last ? a.groups * a.PASTE(KEPT, s) : 1);
    UNROLL
    for (int i = 2; i >= 0; i--)
        p.place[i] = take(&rest, a.axes[i].OWN);
    p.group = channel + take(&rest, a.channels_last ? 1 : a.groups * a.PASTE(KEPT, s));
    p.channel = take(&p.group, a.PASTE(KEPT, s));
    p.image = rest;
    own += START(OWN, p, KEPT) + ALONG(OWN, place, p.place);
    other += START(OTHER, p, KEPT);
    w += START(w, p, KEPT);

#if KIND == SLIDE_UNFOLD
    EACH_TAP(0) EACH_TAP(1) EACH_TAP(2)
    {
        own[ALONG(y, tap, t)] = (m[0] | m[1] | m[2]) >= 0 ? other[ALONG(x, place, m)] : 0;
    }
#elif KIND == SLIDE_FOLD
    T sum = *own;
    EACH_TAP(0) EACH_TAP(1) EACH_TAP(2)
    {
        sum += other[ALONG(y, place, m) + ALONG(y, tap, t)];
    }
    *own = sum;
#else
    T sum = 0;
    ROLLED
    for (I c = 0; c < (I)a.PASTE(SUMMED, s); c++) {
        EACH_TAP(0) EACH_TAP(1) EACH_TAP(2)
        {
            sum += other[STEP(OTHER, SUMMED, c) + ALONG(OTHER, place, m)] *
                   w[STEP(w, SUMMED, c) + ALONG(w, tap, t)];
        }
    }
    *own = sum;
#endif
}

#else

/* A work item sums one weight's terms over every so many rows of y, and places in a row. Its
 * neighbours have the next places, or the next groups if those lie nearer in memory. */
KERNEL(GROUP)
gpa_kernel(GLOBAL const T *x, GLOBAL const T *y, GLOBAL T *w, const slide_arguments a)
{
    const i64 item = (i64)GROUP_ID * GROUP + ITEM_ID;
    if (item >= a.items)
        return;

    I rest = (I)item, t[3];
    I group = take(&rest, a.channels_last ? a.groups : 1);
    const I lane = take(&rest, a.lanes);
    UNROLL
    for (int i = 2; i >= 0; i--)
        t[i] = take(&rest, a.axes[i].taps);
    const I input = take(&rest, a.inputs), output = take(&rest, a.outputs);
    group += take(&rest, a.channels_last ? 1 : a.groups);
    x += a.x.offset + STEP(x, group, group) + STEP(x, input, input);
    y += a.y.offset + STEP(y, group, group) + STEP(y, output, output);

    const I rows = (I)(a.batch * a.axes[0].y * a.axes[1].y), skip = (I)a.parts / (I)a.lanes;
    T sum = 0;
    ROLLED
    for (I row = rest; row < rows; row += skip) {
        I image = row, j[3], m[3];
        j[1] = take(&image, a.axes[1].y);
        j[0] = take(&image, a.axes[0].y);
        m[0] = met_in_x(a.axes[0], j[0], t[0]);
        m[1] = met_in_x(a.axes[1], j[1], t[1]);
        if (m[0] < 0 || m[0] >= (I)a.axes[0].x || m[1] < 0 || m[1] >= (I)a.axes[1].x)
            continue;
        for (j[2] = lane; j[2] < (I)a.axes[2].y; j[2] += (I)a.lanes) {
            m[2] = met_in_x(a.axes[2], j[2], t[2]);
            if (m[2] >= 0 && m[2] < (I)a.axes[2].x)
                sum += x[STEP(x, image, image) + ALONG(x, place, m)] *
                       y[STEP(y, image, image) + ALONG(y, place, j)];
        }
    }
    w[a.w.offset + STEP(w, image, rest * (I)a.lanes + lane) + STEP(w, group, group) +
      STEP(w, input, input) + STEP(w, output, output) + ALONG(w, tap, t)] = sum;
}

#endif
