/* Products of 16-bit floats on tensor cores, summed in float32. T is f16 or bf16, MMA_TYPE its name
 * in PTX, and ITEMS the size of a group.
 *
 * The 32 work items of a warp multiply 16 rows by 8 columns, 16 terms deep. Item `4 * g + t` gives
 * terms `4 * t` to `4 * t + 3` of rows `g` and `g + 8` and of column `g`. It gets the sums of those
 * two rows with columns `2 * t` and `2 * t + 1`. */

typedef struct __attribute__((aligned(8))) {
    u32 low, high;
} quad;

typedef struct __attribute__((aligned(16))) {
    u32 pairs[4];
} octet;

FN u32 pair_of(u16 first, u16 second)
{
    return first | (u32)second << 16;
}

FN quad quad_of(u16 first, u16 second, u16 third, u16 fourth)
{
    const quad q = {pair_of(first, second), pair_of(third, fourth)};
    return q;
}

#ifdef __CUDA_ARCH__

FN u32 narrow_pair(f32 first, f32 second)
{
    u32 pair;
    asm("cvt.rn." MMA_TYPE "x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
    return pair;
}

/* The compiler is apt to split a plain store in four. */
FN void store_octet(T *to, octet o)
{
    asm volatile("st.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(to), "r"(o.pairs[0]), "r"(o.pairs[1]),
                 "r"(o.pairs[2]), "r"(o.pairs[3])
                 : "memory");
}

#define MMA_STORAGE
#define MMA(sums, upper, lower, column)                                                            \
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32." MMA_TYPE "." MMA_TYPE ".f32 "            \
                 "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                 \
                 : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])                      \
                 : "r"(upper.low), "r"(lower.low), "r"(upper.high), "r"(lower.high),               \
                   "r"(column.low), "r"(column.high))
#define EACH_PRODUCT UNROLL

#else

FN u32 narrow_pair(f32 first, f32 second)
{
    return pair_of(F(narrow)(first), F(narrow)(second));
}

FN void store_octet(GLOBAL T *to, octet o)
{
    *(GLOBAL octet *)to = o;
}

/* The product through local memory, so that a machine without a GPU can test the kernels. Every
 * work item of the group must take part. */
FN f32 quad_dot(quad p, quad q)
{
    const u32 words[] = {p.low, p.high, q.low, q.high};
    f32 sum = 0;

    for (int i = 0; i < 4; i++)
        sum += F(widen)((u16)(words[i / 2] >> i % 2 * 16)) *
               F(widen)((u16)(words[2 + i / 2] >> i % 2 * 16));
    return sum;
}

#define MMA_STORAGE LOCAL_ARRAY quad given[3][ITEMS];
#define MMA(sums, upper, lower, column)                                                            \
    do {                                                                                           \
        given[0][ITEM_ID] = upper;                                                                 \
        given[1][ITEM_ID] = lower;                                                                 \
        given[2][ITEM_ID] = column;                                                                \
        BARRIER();                                                                                 \
        for (int i_ = 0; i_ < 16; i_++)                                                            \
            sums[i_ / 4] += quad_dot(given[i_ / 8][ITEM_ID / 4 * 4 + i_ % 4],                      \
                                     given[2][ITEM_ID / 32 * 32 + ITEM_ID % 4 * 8 + i_ % 8]);      \
        BARRIER();                                                                                 \
    } while (0)
#define EACH_PRODUCT ROLLED

#endif
