/* Eight points of an operation at once, for OpenCL on a CPU. Its compiler vectorizes arithmetic,
 * but not calls of the maths library. Those round differently for vectors than for scalars, so a
 * lone point goes through the vector function too. See types.h. */

#define BUNDLED(name, call)                                                                        \
    FN T F(op_##name)(T a)                                                                         \
    {                                                                                              \
        return call((BUNDLE)a).s0;                                                                 \
    }                                                                                              \
    FN void F(bundle_op_##name)(T * out, const T *a)                                               \
    {                                                                                              \
        vstore8(call(vload8(0, a)), 0, out);                                                       \
    }

#define BUNDLE PASTE(bundle_, T)
#define bundle_f32 float8
#define bundle_f64 double8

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
        BUNDLE before = vload8(0, total), corrected = vload8(0, term) - vload8(0, error);          \
        BUNDLE sum = before + corrected;                                                           \
        vstore8(fabs(sum) <= LARGEST ? (sum - before) - corrected : (BUNDLE)0, 0, error);          \
        vstore8(sum, 0, total);                                                                    \
    }

/* A loop over steps that are vectors already. Clang would make gathers of them. */
#ifdef __clang__
#define ROLLED_BUNDLES _Pragma("clang loop unroll(disable) vectorize(disable)")
#else
#define ROLLED_BUNDLES ROLLED
#endif
