/* The loops for one type. loops.c reads this once for each, with T defined as the type and CELL as
 * the choice of its column in the operation table. */

#define OP(name, arity, rule, result, ...)                                                         \
    IF_CODE(CELL(__VA_ARGS__), DEFINE_LOOP)                                                        \
    (PASTE(op_##name##_, T), PASTE(loop_##name##_, T), arity, FIRST_##rule, T, result,             \
     CELL(__VA_ARGS__))
#define CAST(dtype, result, ...)                                                                   \
    DEFINE_LOOP(PASTE(op_to_##dtype##_, T), PASTE(loop_to_##dtype##_, T), 1, T, T, result,         \
                CELL(__VA_ARGS__))
#define STEP(...)
#include "core/ops.def"

/* lanes_*() sums `lanes` interleaved runs of equal length, which vectorizes without reordering
 * anything, and then folds them in halves. */
#define DEFINE_ACROSS(name)                                                                        \
    FN T F(lanes_##name)(const T *from, int64_t length, const int lanes)                           \
    {                                                                                              \
        T lane[WIDE_LANES];                                                                        \
        const T *so_far = from;                                                                    \
        look_ahead(from, lanes * sizeof(T));                                                       \
        for (int64_t done = lanes; done < length; done += lanes, so_far = lane) {                  \
            look_ahead(from + done, lanes * sizeof(T));                                            \
            INDEPENDENT                                                                            \
            UNROLL_VECTORS                                                                         \
            for (int j = 0; j < lanes; j++)                                                        \
                lane[j] = COMBINE(name, so_far[j], from[done + j]);                                \
        }                                                                                          \
        INDEPENDENT                                                                                \
        for (int j = 0; j < lanes / 2; j++)                                                        \
            lane[j] = COMBINE(name, so_far[j], so_far[j + lanes / 2]);                             \
        UNROLL                                                                                     \
        for (int half = lanes / 4; half > 0; half /= 2)                                            \
            for (int j = 0; j < half; j++)                                                         \
                lane[j] = COMBINE(name, lane[j], lane[j + half]);                                  \
        return lane[0];                                                                            \
    }                                                                                              \
                                                                                                   \
    FN T F(few_##name)(const T *from, int64_t length)                                              \
    {                                                                                              \
        int64_t done = length < NARROW_LANES ? 1 : length & -NARROW_LANES;                         \
        T total = length < NARROW_LANES ? from[0] : F(lanes_##name)(from, done, NARROW_LANES);     \
        for (; done < length; done++)                                                              \
            total = COMBINE(name, total, from[done]);                                              \
        return total;                                                                              \
    }                                                                                              \
                                                                                                   \
    static T F(many_##name)(const T *from, int64_t length)                                         \
    {                                                                                              \
        int64_t first = (length > LONGEST_RUN ? length / 2 : length) & -(int64_t)WIDE_LANES;       \
        if (first == 0)                                                                            \
            return F(few_##name)(from, length);                                                    \
        T total = length > LONGEST_RUN ? F(many_##name)(from, first)                               \
                                       : F(lanes_##name)(from, first, WIDE_LANES);                 \
        if (first == length)                                                                       \
            return total;                                                                          \
        T rest = F(many_##name)(from + first, length - first);                                     \
        return COMBINE(name, total, rest);                                                         \
    }                                                                                              \
                                                                                                   \
    static void F(across_##name)(int64_t rows, int64_t length, void *result, const void *source)   \
    {                                                                                              \
        const T *from = source;                                                                    \
        for (T *to = result; rows > 0; rows--, from += length, to++)                               \
            *to =                                                                                  \
                length < WIDE_LANES ? F(few_##name)(from, length) : F(many_##name)(from, length);  \
    }

DEFINE_ACROSS(add)
DEFINE_ACROSS(multiply)
DEFINE_ACROSS(minimum)
DEFINE_ACROSS(maximum)
#undef DEFINE_ACROSS

FN int F(same)(T a, T b)
{
    return F(op_equal)(a, b, b) | (F(op_isnan)(a, a, a) & F(op_isnan)(b, b, b));
}

static int64_t F(locate)(int64_t count, const void *source, int64_t stride, const void *value)
{
    const T *from = source, wanted = *(const T *)value;
    int64_t i = 0;

    /* A loop with no early exit vectorizes, so whole groups are ruled out first. Four
     * runs at a time leave too few turns to be worth a branch. */
    for (; stride == 1 && !F(op_isnan)(wanted, wanted, wanted) && i + WIDE_LANES <= count;
         i += WIDE_LANES) {
        int found = 0;
        /* The next tile arrives meanwhile. */
        look_ahead(from + count + i, sizeof(T[WIDE_LANES]));
        for (int j = 0; j < WIDE_LANES / 4; j++) {
            UNROLL
            for (int k = 0; k < WIDE_LANES; k += WIDE_LANES / 4)
                found |= -F(op_equal)(from[i + k + j], wanted, wanted);
        }
        if (!found)
            continue;
        int first = WIDE_LANES;
        for (int j = 0; j < WIDE_LANES; j++) {
            int here = F(op_equal)(from[i + j], wanted, wanted) ? j : WIDE_LANES;
            first = here < first ? here : first;
        }
        return i + first;
    }
    while (i < count && !F(same)(from[i * stride], wanted))
        i++;
    return i;
}

static void F(locate_down)(int64_t lines, int64_t count, const void *source, int64_t pitch,
                           const void *values, int64_t start, int64_t *restrict positions)
{
    const T *wanted = values;

    while (lines-- > 0) {
        const T *from = (const T *)source + lines * pitch;
        for (int64_t j = 0; j < count; j++)
            positions[j] ^=
                (positions[j] ^ (start + lines)) & -(int64_t)F(same)(from[j], wanted[j]);
    }
}

static void F(update)(int64_t count, const void *before, const void *after,
                      int64_t *restrict positions, const int64_t *later)
{
    for (int64_t j = 0; j < count; j++) {
        int64_t kept = -(int64_t)F(same)(((const T *)before)[j], ((const T *)after)[j]);
        positions[j] = (positions[j] & kept) | (later[j] & ~kept);
    }
}

static const gpi_type_loops F(loops) = {
    .apply =
        {
#define OP(name, arity, rule, result, ...)                                                         \
    IF_CODE(CELL(__VA_ARGS__), TABLE_ENTRY)(GPI_OP_##name, PASTE(loop_##name##_, T))
#define CAST(dtype, ...) TABLE_ENTRY(GPI_OP_to_##dtype, PASTE(loop_to_##dtype##_, T))
#define STEP(...)
#include "core/ops.def"
        },
    .across =
        {
            [GPI_REDUCE_SUM] = F(across_add),
            [GPI_REDUCE_PROD] = F(across_multiply),
            [GPI_REDUCE_MIN] = F(across_minimum),
            [GPI_REDUCE_MAX] = F(across_maximum),
            [GPI_REDUCE_ARGMIN] = F(across_minimum),
            [GPI_REDUCE_ARGMAX] = F(across_maximum),
        },
    .locate = F(locate),
    .locate_down = F(locate_down),
    .update = F(update),
};
