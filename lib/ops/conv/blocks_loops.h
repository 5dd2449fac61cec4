/* The loops for one type. blocks.c reads this once for each, with T defined as the type. */

typedef T F(vector) __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(T)), may_alias));

#define LANES (VECTOR_BYTES / (int64_t)sizeof(T))
#define AT(array) (*(F(vector) *)&(array)[i])

/* One statement for the whole vectors of each row, if the strides allow them, and one for the rest.
 */
#define SWEEP(unit, for_vector, for_element)                                                       \
    for (int64_t whole = (unit) ? n - n % LANES : 0; rows > 0;                                     \
         rows--, a += p->down[0], b += p->down[1], c += p->down[2]) {                              \
        int64_t i = 0;                                                                             \
        for (; i < whole; i += LANES)                                                              \
            (for_vector);                                                                          \
        for (; i < n; i++)                                                                         \
            (for_element);                                                                         \
    }

static void F(run_plane)(const plane *p, gpi_block_work work, T *restrict a, T *restrict b,
                         T *restrict c)
{
    int64_t rows = p->rows, n = p->length, sa = p->along[0], sb = p->along[1], sc = p->along[2];
    F(vector) sums = {0};
    T sum = 0;

    if (work == GPI_BLOCK_CLEAR) {
        SWEEP(sc == 1, AT(c) = sums, c[i * sc] = 0)
    } else if (work == GPI_BLOCK_COPY) {
        SWEEP(sa == 1 && sc == 1, AT(c) = AT(a), c[i * sc] = a[i * sa])
    } else if (work == GPI_BLOCK_ADD) {
        SWEEP(sa == 1 && sc == 1, AT(c) += AT(a), c[i * sc] += a[i * sa])
    } else if (sc == 0 && p->down[2] == 0) {
        SWEEP(sa == 1 && sb == 1, sums += AT(a) * AT(b), sum += a[i * sa] * b[i * sb])
        for (int i = 0; i < LANES; i++)
            sum += sums[i];
        *c += sum;
    } else if (sb == 0 && p->down[1] == 0) {
        const T factor = *b;
        SWEEP(sa == 1 && sc == 1, AT(c) += AT(a) * factor, c[i * sc] += a[i * sa] * factor)
    } else {
        SWEEP(sa == 1 && sb == 1 && sc == 1, AT(c) += AT(a) * AT(b),
              c[i * sc] += a[i * sa] * b[i * sb])
    }
}

#undef LANES
#undef AT
#undef SWEEP
