/* The sorting loops for one type. sort.c reads this once for each, with T defined as the type. */

#include "kernels/order.h"

/* The keys of `count` elements, at most BATCH, shifted and masked. What follows them is undefined.
 * A fixed length and a single kind of key let each loop vectorize. */
FN void F(digits)(const pass *p, const T *from, int64_t count, T *restrict digits)
{
    const T infinity = (T)p->infinity, flip = (T)p->flip, mask = (T)p->mask;
    const int shift = p->shift & (int)(WIDTH - 1);
    T padded[BATCH];

    if (count < BATCH)
        from = memcpy(memset(padded, 0, sizeof padded), from, (size_t)count * sizeof(T));
    if (infinity == 0) {
        for (int i = 0; i < BATCH; i++)
            digits[i] = F(ordered)(from[i], 0, flip) >> shift & mask;
    } else {
        for (int i = 0; i < BATCH; i++)
            digits[i] = F(ordered)(from[i], infinity, flip) >> shift & mask;
    }
}

static void F(survey)(void *argument, int worker, int64_t piece)
{
    const pass p = *(const pass *)argument;
    const T *from = p.from, first = F(ordered)(from[0], (T)p.infinity, (T)p.flip);
    T keys[BATCH], varying = 0;

    (void)worker;
    for (int64_t at = piece_start(&p, piece), end = piece_start(&p, piece + 1); at < end;
         at += BATCH) {
        int count = (int)gpi_min(BATCH, end - at);
        F(digits)(&p, from + at, count, keys);
        for (int i = count; i < BATCH; i++)
            keys[i] = first;
        for (int i = 0; i < BATCH; i++)
            varying |= keys[i] ^ first;
    }
    p.counts[piece * p.radix] = (int64_t)varying;
}

static void F(count)(void *argument, int worker, int64_t piece)
{
    const pass p = *(const pass *)argument;
    int64_t *restrict counts = p.counts + piece * p.radix;
    T digits[BATCH];

    (void)worker;
    memset(counts, 0, (p.mask + 1) * sizeof *counts);
    for (int64_t at = piece_start(&p, piece), end = piece_start(&p, piece + 1); at < end;
         at += BATCH) {
        int64_t count = gpi_min(BATCH, end - at);
        F(digits)(&p, (const T *)p.from + at, count, digits);
#pragma GCC unroll 4
        for (int64_t i = 0; i < count; i++)
            counts[digits[i]]++;
    }
}

static void F(scatter)(void *argument, int worker, int64_t piece)
{
    const pass p = *(const pass *)argument;
    int64_t *restrict next = p.counts + piece * p.radix;
    T digits[BATCH];

    (void)worker;
    for (int64_t at = piece_start(&p, piece), end = piece_start(&p, piece + 1); at < end;
         at += BATCH) {
        const T *from = (const T *)p.from + at;
        int64_t count = gpi_min(BATCH, end - at);
        F(digits)(&p, from, count, digits);
        for (int64_t i = 0; i < count; i++) {
            int64_t place = next[digits[i]]++;
            /* The processor cannot foresee so many streams of writes. */
            __builtin_prefetch((char *)p.to + place * sizeof(T) + GPI_CACHE_LINE, 1);
            ((T *)p.to)[place] = from[i];
            if (p.positions)
                p.positions[place] = p.old_positions ? p.old_positions[at + i] : at + i;
        }
    }
}

static void F(insert)(const sort_arguments *a, bool positions, const void *source, void *to)
{
    const T *from = source;
    T keys[SHORT_ROW(sizeof(T))];
    u8 places[SHORT_ROW(sizeof(T))];
    int length = (int)a->length;

    for (int i = 0; i < length; i++) {
        T key = F(ordered)(from[i], (T)a->infinity, (T)a->flip);
        int j = i;
        for (; j > 0 && keys[j - 1] > key; j--) {
            keys[j] = keys[j - 1];
            places[j] = places[j - 1];
        }
        keys[j] = key;
        places[j] = (u8)i;
    }
    for (int i = 0; i < length; i++) {
        if (positions)
            ((int64_t *)to)[i] = places[i];
        else
            ((T *)to)[i] = from[places[i]];
    }
}

static const sort_loops F(loops) = {F(survey), F(count), F(scatter), F(insert)};
