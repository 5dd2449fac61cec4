/* Sines, cosines and tangents of float32 for bundles.cl. PoCL 3's own are slow, and one large angle
 * in a vector spoils the results for the small ones. Here those from FAR_ANGLE on go one by one. */
#define FAR_ANGLE 65536.0f

/* The sine of `x` plus some right angles. Pi / 2 has three parts, which leave an accurate remainder
 * even beside a multiple of it. Taylor's series then err by less than 3e-9. */
FN float8 turned_sine(float8 x, int right_angles)
{
    const float whole = 0x1.8p23f; /* Adding it rounds to an integer, which is in the low bits. */
    float8 shifted = fma(x, 0.63661977f, whole), turns = shifted - whole;
    int8 quadrant = as_int8(shifted) + right_angles;
    float8 r = fma(turns, -0x1.921fb6p+0f, x);
    r = fma(turns, 0x1.ee59dap-50f, fma(turns, 0x1.777a5cp-25f, r));
    float8 s = r * r;
    float8 odd = fma(fma(fma(s, 1.0f / 362880, -1.0f / 5040), s, 1.0f / 120), s, -1.0f / 6);
    float8 even = fma(fma(fma(s, -1.0f / 3628800, 1.0f / 40320), s, -1.0f / 720), s, 1.0f / 24);
    float8 y = (quadrant & 1) != 0 ? fma(fma(even, s, -0.5f), s, 1.0f) : fma(odd, s * r, r);

    return (quadrant & 2) != 0 ? -y : y;
}

#define ANY_ANGLE(name, near)                                                                      \
    OUTLINE float8 with_far_##name(float8 x, float8 y)                                             \
    {                                                                                              \
        float angles[8], results[8];                                                               \
        vstore8(x, 0, angles);                                                                     \
        vstore8(y, 0, results);                                                                    \
        ROLLED for (int j = 0; j < 8; j++) results[j] =                                            \
            fabs(angles[j]) < FAR_ANGLE ? results[j] : name(angles[j]);                            \
        return vload8(0, results);                                                                 \
    }                                                                                              \
    FN float8 any_##name(float8 angles)                                                            \
    {                                                                                              \
        int8 is_near = fabs(angles) < FAR_ANGLE;                                                   \
        float8 x = is_near ? angles : (float8)0, y = near;                                         \
        long2 folded = as_long2(is_near.lo & is_near.hi);                                          \
        return (folded.x & folded.y) == -1 ? y : with_far_##name(angles, y);                       \
    }

ANY_ANGLE(sin, x == 0 ? x : turned_sine(x, 0))
ANY_ANGLE(cos, turned_sine(x, 1))
ANY_ANGLE(tan, tan(x))
