/* Real functions that the maths libraries lack, or define differently from NumPy. See types.h. */

FN int F(isinf)(T a)
{
    return M(fabs)(a) > LARGEST;
}

FN int F(isfinite)(T a)
{
    return M(fabs)(a) <= LARGEST;
}

FN int F(signbit)(T a)
{
    return M(copysign)(K(1.0), a) < 0;
}

FN T F(sign)(T a)
{
    return a > 0 ? K(1.0) : a < 0 ? K(-1.0) : a == 0 ? K(0.0) : a;
}

FN T F(maximum)(T a, T b)
{
    return a > b || a != a ? a : b;
}

FN T F(minimum)(T a, T b)
{
    return a < b || a != a ? a : b;
}

/* The result takes the sign of the divisor. */
FN T F(remainder)(T a, T b)
{
    T rest = M(fmod)(a, b);
    if (rest == 0)
        return M(copysign)(K(0.0), b);
    return (rest < 0) != (b < 0) ? rest + b : rest;
}

/* Consistent with the remainder, which floor(a / b) is not: 1 // 0.1 is 9. */
FN T F(floor_divide)(T a, T b)
{
    if (b == 0)
        return a / b;
    T rest = M(fmod)(a, b);
    T quotient = (a - rest) / b;
    if (rest != 0 && (rest < 0) != (b < 0))
        quotient -= 1;
    if (quotient == 0)
        return M(copysign)(K(0.0), a / b);
    T whole = M(floor)(quotient);
    return quotient - whole > K(0.5) ? whole + 1 : whole;
}

/* Beyond these exponents, every number has overflowed or vanished. */
FN T F(scalb)(T a, T b)
{
    return b != b ? b : M(ldexp)(a, (i32)M(fmax)(K(-4096.0), M(fmin)(b, K(4096.0))));
}

FN T F(logaddexp)(T a, T b)
{
    if (a == b) /* Equal infinities have no difference. */
        return a + K(0.6931471805599453);
    return F(maximum)(a, b) + M(log1p)(M(exp)(-M(fabs)(a - b)));
}

/* CUDA's may round the largest number, beside a negligible one, up to infinity. */
FN T F(hypot)(T a, T b)
{
    T larger = M(fmax)(M(fabs)(a), M(fabs)(b)), smaller = M(fmin)(M(fabs)(a), M(fabs)(b));
    return smaller < larger * EPSILON ? larger : M(hypot)(a, b);
}
