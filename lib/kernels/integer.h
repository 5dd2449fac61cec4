/* Integer arithmetic that is defined for every input, as NumPy defines it. See types.h. */

FN T F(negate)(T a)
{
    return (T)((W)0 - (W)a);
}

FN int F(is_negative)(T a)
{
    return SIGNED && ((W)a >> (WIDTH - 1) & 1);
}

/* The divisor to use: 0 would trap, and so would the least value over -1. Returning early for those
 * instead sends NVRTC 13.0 into an endless loop on `a // b % c` in int64. */
FN T F(safe_divisor)(T b)
{
    return (T)(b == 0 || (SIGNED && b == (T)-1) ? 1 : b);
}

FN T F(floor_divide)(T a, T b)
{
    T by = F(safe_divisor)(b), quotient = (T)(a / by);
    int inexact = (T)(quotient * by) != a;

    quotient = (T)(quotient - (inexact && F(is_negative)(a) != F(is_negative)(b)));
    return (T)(b == 0 ? 0 : b != by ? F(negate)(a) : quotient);
}

FN T F(remainder)(T a, T b)
{
    T rest = (T)(a % F(safe_divisor)(b));
    return (T)(rest != 0 && F(is_negative)(rest) != F(is_negative)(b) ? rest + b : rest);
}

FN T F(gcd)(T a, T b)
{
    W larger = F(is_negative)(a) ? (W)0 - (W)a : (W)a;
    W smaller = F(is_negative)(b) ? (W)0 - (W)b : (W)b;

    while (smaller != 0) {
        W rest = larger % smaller;
        larger = smaller;
        smaller = rest;
    }
    return (T)larger;
}

FN T F(reciprocal)(T a)
{
    return (T)(a == 1 || (SIGNED && a == (T)-1) ? a : 0);
}

FN T F(pow)(T a, T b)
{
    if (F(is_negative)(b))
        return (T)((b & 1) ? F(reciprocal)(a) : F(reciprocal)(a) != 0);
    W result = 1, base = (W)a;
    for (W exponent = (W)b; exponent != 0; exponent >>= 1, base *= base)
        result *= (exponent & 1) ? base : 1;
    return (T)result;
}

/* As a W, a negative count is past the width too. */
FN T F(shift_left)(T a, T b)
{
    return (T)((W)b < WIDTH ? (W)a << (W)b : 0);
}

FN T F(shift_right)(T a, T b)
{
    return (T)((W)b < WIDTH ? a >> (W)b : (T)-F(is_negative)(a));
}

/* As round_to_odd() in types.h. */
FN f32 F(round_to_odd)(T a)
{
    f32 nearest = (f32)a;
    int beyond = nearest >= (SIGNED ? 1.0f : 2.0f) * (f32)((W)1 << (WIDTH - 1));
    T rounded = (T)(beyond ? 0 : nearest);
    int grew = beyond || (F(is_negative)(a) ? rounded < a : rounded > a);

    return f32_of_bits((bits_of_f32(nearest) - grew) | (beyond || rounded != a));
}
