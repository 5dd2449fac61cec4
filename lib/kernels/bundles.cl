/* Eight points of an operation at once, for OpenCL on a CPU. Its compiler vectorizes arithmetic,
 * but not calls of the maths library. Those round differently for vectors than for scalars, so a
 * lone point goes through the vector function too. See types.h. */

/* PoCL builds vload8() and vstore8() from pairs, which hold the code around them to two lanes. */
#define LOAD8(type, p) ((type)((p)[0], (p)[1], (p)[2], (p)[3], (p)[4], (p)[5], (p)[6], (p)[7]))
#define STORE8(p, v)                                                                               \
    ((p)[0] = (v).s0, (p)[1] = (v).s1, (p)[2] = (v).s2, (p)[3] = (v).s3, (p)[4] = (v).s4,          \
     (p)[5] = (v).s5, (p)[6] = (v).s6, (p)[7] = (v).s7)

#define BUNDLED(name, call)                                                                        \
    FN T F(op_##name)(T a)                                                                         \
    {                                                                                              \
        return call((BUNDLE)a).s0;                                                                 \
    }                                                                                              \
    FN void F(bundle_op_##name)(T * out, const T *a)                                               \
    {                                                                                              \
        BUNDLE y = call(LOAD8(BUNDLE, a));                                                         \
        STORE8(out, y);                                                                            \
    }

#define BUNDLE PASTE(bundle_, T)
#define bundle_f32 float8
#define bundle_f64 double8
#define mask_f32 int8
#define mask_f64 long8

/* PoCL's stops one step short of 1, to which the true value rounds from here on. */
FN float8 any_tanh(float8 x)
{
    return fabs(x) > 9.011f ? copysign((float8)1, x) : tanh(x);
}

/* As widen_f16() and narrow_f16(). */
FN void bundle_op_from_float16_f16(f32 *out, const f16 *a)
{
    uint8 sign = (convert_uint8(vload8(0, a)) & 0x8000) << 16;
    vstore8(as_float8(as_uint8(vload_half8(0, (const half *)a)) | sign), 0, out);
}

FN void bundle_op_to_float16_f32(f16 *out, const f32 *a)
{
    float8 x = vload8(0, a);
    vstore_half8_rte(x, 0, (half *)out);
    vstore8(vload8(0, out) | convert_ushort8(as_uint8(x) >> 16 & 0x8000), 0, out);
}

/* As compensated.h. */
#define BUNDLED_SUM                                                                                \
    FN void F(bundle_add_compensated)(T * total, T * error, const T *term)                         \
    {                                                                                              \
        BUNDLE before = LOAD8(BUNDLE, total);                                                      \
        BUNDLE corrected = LOAD8(BUNDLE, term) - LOAD8(BUNDLE, error), sum = before + corrected;   \
        BUNDLE lost = fabs(sum) <= LARGEST ? (sum - before) - corrected : (BUNDLE)0;               \
        STORE8(error, lost);                                                                       \
        STORE8(total, sum);                                                                        \
    }

#if INDEX_BITS == 32
#define PLACES int8
#else
#define PLACES long8
#endif

/* Keeps each term that beats its total, with its place. As in BEATS(), the first NaN wins. */
#define BUNDLED_SEARCH(name, beats)                                                                \
    FN void F(bundle_keep_##name)(T * total, idx * best, const T *term, idx first, idx step)       \
    {                                                                                              \
        BUNDLE x = LOAD8(BUNDLE, term), y = LOAD8(BUNDLE, total);                                  \
        PASTE(mask_, T) wins = (x beats y) | ((x != x) & (y == y));                                \
        BUNDLE kept = wins ? x : y;                                                                \
        PLACES places = first + step * (PLACES)(0, 1, 2, 3, 4, 5, 6, 7);                           \
        PLACES at = PASTE(convert_, PLACES)(wins) ? places : LOAD8(PLACES, best);                  \
        STORE8(total, kept);                                                                       \
        STORE8(best, at);                                                                          \
    }

#define BUNDLED_REDUCTIONS BUNDLED_SUM BUNDLED_SEARCH(op_less, <) BUNDLED_SEARCH(op_greater, >)

/* A loop over steps that are vectors already. Clang would make gathers of them. */
#ifdef __clang__
#define ROLLED_BUNDLES _Pragma("clang loop unroll(disable) vectorize(disable)")
#else
#define ROLLED_BUNDLES ROLLED
#endif
