/* The kernels of lib/ops/conv/stem.c, on mma.h. KIND is SLIDE_TO_Y or SLIDE_TO_W, and LAST says
 * whether the channels lie last.
 *
 * x has its padding in it, so every element of a window is at a fixed offset from its first. A
 * group has 64 outputs and one of `parts` shares of the places of y, which are taken four at a
 * time. */

#define DEPTH ((I)(a.inputs * a.axes[0].taps * a.axes[1].taps * a.axes[2].taps))
#define QUADS ((I)a.items)

/* Where element `d` of a filter meets x. */
FN I offset_of(I d, const slide_arguments a)
{
    I t[3], input = LAST ? take(&d, a.inputs) : 0;

    UNROLL
    for (int i = 2; i >= 0; i--)
        t[i] = take(&d, a.axes[i].taps) * (I)a.axes[i].dilation;
    return STEP(x, input, input + d) + ALONG(x, place, t);
}

/* Where the first of four places is in y, and its window in x. */
FN void locate(I number, const slide_arguments a, I *in_x, I *in_y)
{
    I image = 4 * number, j[3], m[3];

    UNROLL
    for (int i = 2; i >= 0; i--) {
        j[i] = take(&image, a.axes[i].y);
        m[i] = j[i] * (I)a.axes[i].stride;
    }
    *in_x = (I)a.x.offset + STEP(x, image, image) + ALONG(x, place, m);
    *in_y = (I)a.y.offset + STEP(y, image, image) + ALONG(y, place, j);
}

#if KIND == SLIDE_TO_Y

/* A warp's rows are places, and the terms STEPS times 16 elements of a filter. Its columns are the
 * outputs, in an order that leaves each work item with runs of eight. */
#define OUTPUT(tile, column) ((tile) / 4 * 32 + (column) / 2 * 8 + (tile) % 4 * 2 + (column) % 2)
#define SUM(place, tile, e) sums[(place) / 2][tile][(place) % 2 * 2 + (e)]

FN void store(GLOBAL T *y, f32 sums[2][8][4], I outputs, const slide_arguments a)
{
    const int t = ITEM_ID % 4;

    UNROLL
    for (int i = 0; i < (LAST ? 8 : 16); i++) {
        const int tile = LAST ? i % 2 * 4 : i / 2, place = i / 2, e = LAST ? 0 : i % 2;
        const I output = OUTPUT(tile, 2 * t + e);
        if (output >= outputs)
            continue;
#if LAST
        octet run;
        UNROLL
        for (int k = 0; k < 4; k++)
            run.pairs[k] = narrow_pair(SUM(place, tile + k, 0), SUM(place, tile + k, 1));
        store_octet(y + STEP(y, place[2], place) + output, run);
#else
        const quad run = {narrow_pair(SUM(0, tile, e), SUM(1, tile, e)),
                          narrow_pair(SUM(2, tile, e), SUM(3, tile, e))};
        *(GLOBAL quad *)(y + STEP(y, output, output)) = run;
#endif
    }
}

KERNEL(ITEMS)
gpa_kernel(GLOBAL const T *__restrict x, GLOBAL const T *__restrict w, GLOBAL T *__restrict y,
           const slide_arguments a)
{
    LOCAL_ARRAY quad filters[STEPS * 8 * 32];
    LOCAL_ARRAY I offsets[STEPS * 16];
    MMA_STORAGE
    const I first = (I)GROUP_ID / (I)a.parts * 64, part = (I)GROUP_ID % (I)a.parts;
    const I next = STEP(x, place[2], (I)a.axes[2].stride), depth = DEPTH;
    const int t = ITEM_ID % 4;

    for (int i = ITEM_ID; i < STEPS * 16; i += ITEMS)
        offsets[i] = offset_of(i < depth ? i : 0, a);
    for (int i = ITEM_ID; i < STEPS * 8 * 32; i += ITEMS) {
        const I output = first + OUTPUT(i / 32 % 8, i % 32 / 4), d = i / 256 * 16 + 4 * t;
#define WEIGHT(e)                                                                                  \
    (output < (I)a.outputs && d + e < depth ? w[a.w.offset + output * depth + d + e] : 0)
        filters[i] = quad_of(WEIGHT(0), WEIGHT(1), WEIGHT(2), WEIGHT(3));
    }
    BARRIER();

    for (I start = part * (ITEMS / 4); start < QUADS; start += (I)a.parts * (ITEMS / 4)) {
        const I number = start + (I)ITEM_ID / 4;
        f32 sums[2][8][4] = {{{0}}};
        I in_x, in_y;

        locate(number < QUADS ? number : 0, a, &in_x, &in_y);
        ROLLED
        for (int step = 0; step < STEPS; step++) {
            /* Terms past the filter's end are loaded all the same, which takes no branch. */
#define KEPT(e) (u16)(16 * step + 4 * t + e < depth ? 0xffff : 0)
#define PIXEL(e) x[in_x + place * next + offsets[16 * step + 4 * t + e]]
            const quad kept = quad_of(KEPT(0), KEPT(1), KEPT(2), KEPT(3));
            quad rows[4];
            UNROLL
            for (int place = 0; place < 4; place++) {
                rows[place] = quad_of(PIXEL(0), PIXEL(1), PIXEL(2), PIXEL(3));
                rows[place].low &= kept.low;
                rows[place].high &= kept.high;
            }
            EACH_PRODUCT
            for (int i = 0; i < 16; i++) {
                const quad column = filters[(step * 8 + i / 2) * 32 + ITEM_ID % 32];
                MMA(sums[i % 2][i / 2], rows[i % 2 * 2], rows[i % 2 * 2 + 1], column);
            }
        }
        if (number < QUADS)
            store(y + in_y + STEP(y, output, first), sums, (I)a.outputs - first, a);
    }
}

#else

/* Four places of each of eight outputs. */
FN void load(GLOBAL const T *y, quad rows[8], const slide_arguments a)
{
#if LAST
    octet runs[4];

    UNROLL
    for (int place = 0; place < 4; place++)
        runs[place] = *(GLOBAL const octet *)(y + STEP(y, place[2], place));
#define TERM(place) (u16)(runs[place].pairs[i / 2] >> i % 2 * 16)
    UNROLL
    for (int i = 0; i < 8; i++)
        rows[i] = quad_of(TERM(0), TERM(1), TERM(2), TERM(3));
#else
    UNROLL
    for (int i = 0; i < 8; i++)
        rows[i] = *(GLOBAL const quad *)(y + STEP(y, output, i));
#endif
}

/* A warp's rows are the outputs, its columns 32 elements of a filter, and the terms places. Rows
 * and columns past the last repeat the first, and are not stored. */
KERNEL(ITEMS)
gpa_kernel(GLOBAL const T *__restrict x, GLOBAL const T *__restrict y, GLOBAL f32 *__restrict w,
           const slide_arguments a)
{
    MMA_STORAGE
    const int g = ITEM_ID % 32 / 4, t = ITEM_ID % 4;
    const I output = (I)GROUP_ID / (I)a.parts * 64 + 8 * g, part = (I)GROUP_ID % (I)a.parts;
    const I next = STEP(x, place[2], (I)a.axes[2].stride), depth = DEPTH, d = ITEM_ID / 32 * 32;
    const I share = ((QUADS - 1) / (4 * (I)a.parts) + 1) * 4;
    const quad zeros = {0, 0};
    f32 sums[4][4][4] = {{{0}}};
    I offsets[4];

    UNROLL
    for (int tile = 0; tile < 4; tile++)
        offsets[tile] = offset_of(d + 8 * tile + g < depth ? d + 8 * tile + g : 0, a);
    y += STEP(y, output, output < (I)a.outputs ? output : 0);

    ROLLED
    for (I start = part * share; start < (part + 1) * share && start < QUADS; start += 4) {
        const bool live = start + t < QUADS;
        quad rows[8], columns[4];
        I in_x, in_y;

        locate(live ? start + t : 0, a, &in_x, &in_y);
        load(y + in_y, rows, a);
#define PIXEL(place) x[in_x + place * next + offsets[tile]]
        UNROLL
        for (int tile = 0; tile < 4; tile++)
            columns[tile] = quad_of(PIXEL(0), PIXEL(1), PIXEL(2), PIXEL(3));
        UNROLL
        for (int i = 0; i < 8; i++)
            if (!live)
                rows[i] = columns[i / 2] = zeros;
        EACH_PRODUCT
        for (int i = 0; i < 16; i++)
            MMA(sums[i / 4][i % 4], rows[i / 4 * 2], rows[i / 4 * 2 + 1], columns[i % 4]);
    }
    UNROLL
    for (int i = 0; i < 64; i++) {
        const I row = output + i / 16 * 2 + i % 4 / 2, column = d + i / 4 % 4 * 8 + 2 * t + i % 2;
        if (row < (I)a.outputs && column < depth)
            w[(part * a.outputs + row) * depth + column] = sums[i / 16][i / 4 % 4][i % 4];
    }
}

#endif
