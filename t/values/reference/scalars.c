/* The value of each elementwise function, from wider arithmetic and the C library. */
#include "operations.h"

__extension__ typedef __int128 wide;

bool precedes(number a, number b)
{
    if (creall(a) == creall(b))
        return cimagl(a) < cimagl(b);
    return !has_nan(a) && !has_nan(b) && creall(a) < creall(b);
}

static number larger(number a, number b)
{
    return has_nan(a) || precedes(b, a) ? a : b;
}

static number smaller(number a, number b)
{
    return has_nan(a) || precedes(a, b) ? a : b;
}

static wide floor_quotient(wide a, wide b)
{
    wide quotient = a / b;
    return (b > 0 ? quotient * b > a : quotient * b < a) ? quotient - 1 : quotient;
}

static wide common_divisor(wide a, wide b)
{
    while (a && b)
        if ((a %= b))
            b %= a;
    return a + b < 0 ? -(a + b) : a + b;
}

/* Right in its low 64 bits, which are all that any dtype keeps. */
static wide whole_power(wide a, wide b)
{
    if (b < 0)
        return a == 1 || a == -1 ? (b % 2 ? a : 1) : 0;
    uint64_t power = 1;
    for (int bit = 63; bit >= 0; bit--)
        power *= power * (b >> bit & 1 ? (uint64_t)a : 1);
    return power;
}

static long double real_remainder(double a, double b)
{
    double rest = fmod(a, b);
    return rest == 0 ? copysign(0, b) : signbit(rest) != signbit(b) ? rest + b : rest;
}

static long double real_floor_quotient(long double a, long double b)
{
    if (b == 0)
        return a / b;
    long double rest = fmodl(a, b);
    return copysignl(rintl((a - rest) / b) - (rest * b < 0), a / b);
}

static long double next_after(gpa_dtype dtype, long double a, long double b)
{
    if (isnan(a) || isnan(b) || a == b)
        return a == b ? b : NAN;
    if (isinf(a))
        return copysignl(greatest_of(dtype), a);
    /* Below a power of two the gaps are half as wide. */
    bool inwards = (b < a) == (a > 0);
    long double gap = ulp_at(dtype, inwards ? nextafterl(a, 0) : a),
                next = b < a ? a - gap : a + gap;
    return next == 0 ? copysignl(0, a) : next;
}

static long double log_of_sum(long double a, long double b)
{
    long double high = a > b ? a : b, low = a > b ? b : a;
    return isinf(high) && !isnan(low) ? high : high + log1pl(expl(low - high));
}

/* The four products are rounded, as they are without FMA. */
static number complex_product(gpa_dtype dtype, double complex a, double complex b)
{
    double complex straight = fit(dtype, NUMBER(creal(a) * creal(b), cimag(a) * cimag(b)));
    double complex crossed = fit(dtype, NUMBER(creal(a) * cimag(b), cimag(a) * creal(b)));
    return NUMBER(creal(straight) - cimag(straight), creal(crossed) + cimag(crossed));
}

static number complex_power(number a, number b)
{
    if (b == 0 || a == 0)
        return b == 0 ? 1 : creall(b) > 0 ? 0 : NUMBER(NAN, NAN);
    return cpowl(a, b);
}

static number complex_expm1(number z)
{
    return is_finite(z) && fabsl(creall(z)) < 1 ? 2 * cexpl(z / 2) * csinhl(z / 2) : cexpl(z) - 1;
}

static number complex_log1p(number z)
{
    if (!(cabsl(z) < 0.5L))
        return clogl(NUMBER(1 + creall(z), cimagl(z)));
    number w = z == 0 ? z : 2 * catanhl(z / (2 + z));
    return NUMBER(creall(w), copysignl(cimagl(w), cimagl(z)));
}

/* clang-format off */

static wide whole_result(operation op, gpa_dtype dtype, wide a, wide b)
{
    bool shifts_out = b < 0 || b >= 8 * dtypes[dtype].size;
    switch (op) {
    case OP_add:                 return a + b;
    case OP_subtract:            return a - b;
    case OP_multiply:            return (uint64_t)a * (uint64_t)b;
    case OP_negative:            return -a;
    case OP_square:              return (uint64_t)a * (uint64_t)a;
    case OP_reciprocal:          return a ? 1 / a : 0;
    case OP_floor_divide:        return b ? floor_quotient(a, b) : 0;
    case OP_remainder:           return b ? a - floor_quotient(a, b) * b : 0;
    case OP_fmod:                return b ? a % b : 0;
    case OP_gcd:                 return common_divisor(a, b);
    case OP_pow:                 return whole_power(a, b);
    case OP_abs:                 return a < 0 ? -a : a;
    case OP_sign:                return (a > 0) - (a < 0);
    case OP_bitwise_and:         return a & b;
    case OP_bitwise_or:          return a | b;
    case OP_bitwise_xor:         return a ^ b;
    case OP_bitwise_invert:      return dtype == GPA_BOOL ? !a : ~a;
    case OP_bitwise_left_shift:  return shifts_out ? 0 : (uint64_t)a << b;
    case OP_bitwise_right_shift: return floor_quotient(a, (wide)1 << (shifts_out ? 64 : b));
    default:                     return a; /* Rounding and conjugation. */
    }
}

/* What must round correctly is done in double. A second rounding from there to 24 bits or fewer
 * is harmless, which one from long double to double is not. */
static long double real_result(operation op, gpa_dtype dtype, double a, double b)
{
    switch (op) {
    case OP_add:          return a + b;
    case OP_subtract:     return a - b;
    case OP_multiply:     return a * b;
    case OP_divide:       return a / b;
    case OP_negative:     return -a;
    case OP_square:       return a * a;
    case OP_reciprocal:   return 1 / a;
    case OP_floor_divide: return real_floor_quotient(a, b);
    case OP_remainder:    return real_remainder(a, b);
    case OP_pow:          return isinf(a) ? pow(a, b) : powl(a, b); /* glibc errs at -inf ** -2^63. */
    case OP_abs:          return fabs(a);
    case OP_sign:         return isnan(a) ? a : (a > 0) - (a < 0);
    case OP_sqrt:         return sqrt(a);
    case OP_cbrt:         return cbrtl(a);
    case OP_exp2:         return exp2l(a);
    case OP_logb:         return logbl(a);
    case OP_scalb:        return isnan(b) ? b : a * exp2l(truncl(fmaxl(-9999, fminl(b, 9999))));
    case OP_fmod:         return fmodl(a, b);
    case OP_exp:          return expl(a);
    case OP_expm1:        return expm1l(a);
    case OP_log:          return logl(a);
    case OP_log1p:        return log1pl(a);
    case OP_log2:         return log2l(a);
    case OP_log10:        return log10l(a);
    case OP_erf:          return erfl(a);
    case OP_logaddexp:    return log_of_sum(a, b);
    case OP_hypot:        return hypotl(a, b);
    case OP_sin:          return sinl(a);
    case OP_cos:          return cosl(a);
    case OP_tan:          return tanl(a);
    case OP_asin:         return asinl(a);
    case OP_acos:         return acosl(a);
    case OP_atan:         return atanl(a);
    case OP_atan2:        return atan2l(a, b);
    case OP_sinh:         return sinhl(a);
    case OP_cosh:         return coshl(a);
    case OP_tanh:         return tanhl(a);
    case OP_asinh:        return asinhl(a);
    case OP_acosh:        return acoshl(a);
    case OP_atanh:        return atanhl(a);
    case OP_ceil:         return ceil(a);
    case OP_floor:        return floor(a);
    case OP_trunc:        return trunc(a);
    case OP_round:        return rint(a);
    case OP_signbit:      return signbit(a) != 0;
    case OP_copysign:     return copysign(a, b);
    case OP_nextafter:    return next_after(dtype, a, b);
    default:              return a; /* Conjugation. */
    }
}

static number complex_result(operation op, gpa_dtype dtype, number a, number b)
{
    switch (op) {
    case OP_add:        return (double complex)a + (double complex)b;
    case OP_subtract:   return (double complex)a - (double complex)b;
    case OP_multiply:   return complex_product(dtype, a, b);
    case OP_divide:     return a / b;
    case OP_negative:   return -a;
    case OP_square:     return complex_product(dtype, a, a);
    case OP_reciprocal: return 1 / a;
    case OP_pow:        return complex_power(a, b);
    case OP_abs:        return cabsl(a);
    case OP_sign:       return a == 0 ? 0 : a / cabsl(a);
    case OP_sqrt:       return csqrtl(a);
    case OP_exp:        return cexpl(a);
    case OP_expm1:      return complex_expm1(a);
    case OP_log:        return clogl(a);
    case OP_log1p:      return complex_log1p(a);
    case OP_log2:       return clogl(a) / logl(2);
    case OP_log10:      return clogl(a) / logl(10);
    case OP_sin:        return csinl(a);
    case OP_cos:        return ccosl(a);
    case OP_tan:        return ctanl(a);
    case OP_asin:       return casinl(a);
    case OP_acos:       return cacosl(a);
    case OP_atan:       return catanl(a);
    case OP_sinh:       return csinhl(a);
    case OP_cosh:       return ccoshl(a);
    case OP_tanh:       return ctanhl(a);
    case OP_asinh:      return casinhl(a);
    case OP_acosh:      return cacoshl(a);
    case OP_atanh:      return catanhl(a);
    case OP_round:      return NUMBER(rintl(creall(a)), rintl(cimagl(a)));
    default:            return conjl(a);
    }
}

number scalar_result(operation op, gpa_dtype dtype, const number *x)
{
    number a = x[0], b = x[1], c = x[2];
    switch (op) {
    case OP_positive:      return a;
    case OP_isfinite:      return is_finite(a);
    case OP_isinf:         return isinf(creall(a)) || isinf(cimagl(a));
    case OP_isnan:         return has_nan(a);
    case OP_real:          return creall(a);
    case OP_imag:          return cimagl(a);
    case OP_equal:         return a == b;
    case OP_not_equal:     return a != b;
    case OP_less:          return precedes(a, b);
    case OP_less_equal:    return precedes(a, b) || a == b;
    case OP_greater:       return precedes(b, a);
    case OP_greater_equal: return precedes(b, a) || a == b;
    case OP_logical_and:   return a != 0 && b != 0;
    case OP_logical_or:    return a != 0 || b != 0;
    case OP_logical_xor:   return a != b;
    case OP_logical_not:   return a == 0;
    case OP_maximum:       return larger(a, b);
    case OP_minimum:       return smaller(a, b);
    case OP_clip:          return smaller(larger(a, b), c);
    case OP_where:         return a != 0 ? b : c;
    default:               break;
    }
    if (is_whole(dtype))
        return (uint64_t)whole_result(op, dtype, (wide)creall(a), (wide)creall(b));
    if (is_complex(dtype))
        return complex_result(op, dtype, a, b);
    return real_result(op, dtype, (double)creall(a), (double)creall(b));
}

/* clang-format on */
