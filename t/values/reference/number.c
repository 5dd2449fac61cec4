#include "number.h"

#include <stdio.h>
#include <string.h>

/* clang-format off */
const traits dtypes[GPA_DTYPE_COUNT] = {
    {"bool",       'b',  1,  1,    0},
    {"int8",       'i',  1,  7,    0},
    {"int16",      'i',  2, 15,    0},
    {"int32",      'i',  4, 31,    0},
    {"int64",      'i',  8, 63,    0},
    {"uint8",      'u',  1,  8,    0},
    {"uint16",     'u',  2, 16,    0},
    {"uint32",     'u',  4, 32,    0},
    {"uint64",     'u',  8, 64,    0},
    {"float16",    'f',  2, 11,   16},
    {"bfloat16",   'f',  2,  8,  128},
    {"float32",    'f',  4, 24,  128},
    {"float64",    'f',  8, 53, 1024},
    {"complex64",  'c',  8, 24,  128},
    {"complex128", 'c', 16, 53, 1024},
};

/* numpy.promote_types() in NumPy 2.4, with bfloat16 added beside float16. */
static const char *const promotions[GPA_DTYPE_COUNT] = {
    "?bhilBHILeEfdFD",
    "bbhilhildeEfdFD",
    "hhhilhildfffdFD",
    "iiiiliildddddDD",
    "lllllllldddddDD",
    "BhhilBHILeEfdFD",
    "HiiilHHILfffdFD",
    "IllllIIILddddDD",
    "LddddLLLLddddDD",
    "eefddefddeffdFD",
    "EEfddEfddfEfdFD",
    "fffddffddfffdFD",
    "dddddddddddddDD",
    "FFFDDFFDDFFFDFD",
    "DDDDDDDDDDDDDDD",
};

/* The dtype of an array plus a Python bool, int, float or complex, likewise. */
static const char *const weak_promotions[] = {
    "?bhilBHILeEfdFD",
    "lbhilBHILeEfdFD",
    "dddddddddeEfdFD",
    "DDDDDDDDDFFFDFD",
};
/* clang-format on */

gpa_dtype dtype_of_letter(char letter)
{
    const char *letters = DTYPE_LETTERS, *found = strchr(letters, letter);
    return found ? (gpa_dtype)(found - letters) : GPA_NO_DTYPE;
}

bool is_whole(gpa_dtype dtype)
{
    return dtypes[dtype].max_exponent == 0;
}

bool is_complex(gpa_dtype dtype)
{
    return dtypes[dtype].kind == 'c';
}

int kind_rank(gpa_dtype dtype)
{
    const char *kinds = "buifc";
    return (int)(strchr(kinds, dtypes[dtype].kind) - kinds);
}

gpa_dtype part_of(gpa_dtype dtype)
{
    return dtype == GPA_COMPLEX64 ? GPA_FLOAT32 : dtype == GPA_COMPLEX128 ? GPA_FLOAT64 : dtype;
}

gpa_dtype promoted(gpa_dtype a, gpa_dtype b)
{
    return dtype_of_letter(promotions[a][b]);
}

gpa_dtype promoted_weakly(gpa_dtype strong, gpa_dtype weak)
{
    int row = weak == GPA_BOOL ? 0 : is_whole(weak) ? 1 : is_complex(weak) ? 3 : 2;
    return dtype_of_letter(weak_promotions[row][strong]);
}

long double greatest_of(gpa_dtype dtype)
{
    const traits *type = &dtypes[dtype];
    if (is_whole(dtype))
        return UINT64_MAX >> (64 - type->digits);
    return ldexpl(1 - ldexpl(1, -type->digits), type->max_exponent);
}

long double least_of(gpa_dtype dtype)
{
    if (is_whole(dtype))
        return dtypes[dtype].kind == 'i' ? -greatest_of(dtype) - 1 : 0;
    return -greatest_of(dtype);
}

long double ulp_at(gpa_dtype dtype, long double magnitude)
{
    int least = 2 - dtypes[dtype].max_exponent;
    int exponent = isfinite(magnitude) && magnitude != 0 ? ilogbl(magnitude) : least;
    return ldexpl(1, (exponent > least ? exponent : least) + 1 - dtypes[dtype].digits);
}

static long double round_to(gpa_dtype dtype, long double x)
{
    if (dtypes[dtype].digits == FLT_MANT_DIG)
        return (float)x;
    if (dtypes[dtype].digits == DBL_MANT_DIG)
        return (double)x;
    long double step = ulp_at(dtype, x), rounded = rintl(x / step) * step;
    return fabsl(rounded) > greatest_of(dtype) ? x * INFINITY : rounded;
}

static uint64_t twos_complement(long double x)
{
    uint64_t magnitude = (uint64_t)fmodl(fabsl(x), 0x1p64L);
    return x < 0 ? -magnitude : magnitude;
}

number fit(gpa_dtype dtype, number x)
{
    int spare = 64 - 8 * dtypes[dtype].size;
    switch (dtypes[dtype].kind) {
    case 'b':
        return x != 0;
    case 'u':
        return twos_complement(creall(x)) << spare >> spare;
    case 'i':
        return (int64_t)(twos_complement(creall(x)) << spare) >> spare;
    case 'f':
        return round_to(dtype, creall(x));
    default:
        return NUMBER(round_to(dtype, creall(x)), round_to(dtype, cimagl(x)));
    }
}

number convert(number x, gpa_dtype from, gpa_dtype to)
{
    if (from == to)
        return x;
    if (is_whole(from) || !is_whole(to) || to == GPA_BOOL)
        return fit(to, x);
    long double whole = isnan(creall(x)) ? 0 : truncl(creall(x));
    return fit(to, fminl(fmaxl(whole, least_of(to)), greatest_of(to)));
}

/* Positive floats count upwards with their bits: each binade takes 2^(digits - 1) patterns. */
static long double decode_half(gpa_dtype dtype, uint16_t bits)
{
    int fraction_bits = dtypes[dtype].digits - 1, bias = dtypes[dtype].max_exponent - 1;
    int field = (bits & 0x7fff) >> fraction_bits, fraction = bits & ((1 << fraction_bits) - 1);
    double magnitude = fraction ? NAN : INFINITY;
    if (field == 0)
        magnitude = ldexp(fraction, 1 - bias - fraction_bits);
    else if (field <= 2 * bias)
        magnitude = ldexp(fraction + (1 << fraction_bits), field - bias - fraction_bits);
    return copysign(magnitude, bits >> 15 ? -1 : 1);
}

static uint16_t encode_half(gpa_dtype dtype, double x)
{
    int fraction_bits = dtype == GPA_FLOAT16 ? 10 : 7, bias = dtype == GPA_FLOAT16 ? 15 : 127;
    int sign = signbit(x) ? 0x8000 : 0;
    if (!isfinite(x))
        return sign | (2 * bias + 1) << fraction_bits | (isnan(x) ? 1 << (fraction_bits - 1) : 0);
    int exponent = x != 0 && ilogb(x) > -bias ? ilogb(x) : 1 - bias;
    int significand = (int)ldexp(fabs(x), fraction_bits - exponent);
    return sign | (((exponent + bias - 1) << fraction_bits) + significand);
}

/* clang-format off */
#define C_TYPES(X) \
    X(GPA_BOOL,  uint8_t) X(GPA_FLOAT32, float)   X(GPA_FLOAT64, double) \
    X(GPA_INT8,  int8_t)  X(GPA_INT16,  int16_t)  X(GPA_INT32,  int32_t)  X(GPA_INT64,  int64_t) \
    X(GPA_UINT8, uint8_t) X(GPA_UINT16, uint16_t) X(GPA_UINT32, uint32_t) X(GPA_UINT64, uint64_t) \
    X(GPA_COMPLEX64, float complex) X(GPA_COMPLEX128, double complex)
#define LOAD(dtype, type)  case dtype: return *(const type *)address;
#define STORE(dtype, type) case dtype: *(type *)address = (type)x; break;
/* clang-format on */

number load_number(gpa_dtype dtype, const void *address)
{
    switch (dtype) {
        C_TYPES(LOAD)
    default:
        return decode_half(dtype, *(const uint16_t *)address);
    }
}

void store_number(gpa_dtype dtype, void *address, number x)
{
    x = fit(dtype, x);
    switch (dtype) {
        C_TYPES(STORE)
    default:
        *(uint16_t *)address = encode_half(dtype, (double)creall(x));
    }
}

bool has_nan(number x)
{
    return isnan(creall(x)) || isnan(cimagl(x));
}

bool is_finite(number x)
{
    return isfinite(creall(x)) && isfinite(cimagl(x));
}

static bool part_matches(long double actual, long double expected, leeway allowed)
{
    if (isnan(expected))
        return isnan(actual);
    if (actual == expected)
        return allowed.any_sign || !signbit(actual) == !signbit(expected);
    return fabsl(actual - expected) <= allowed.error;
}

bool matches(number actual, number expected, leeway allowed)
{
    if (allowed.error == INFINITY)
        return true;
    if (allowed.any_sign && has_nan(expected)) {
        actual = NUMBER(fabsl(creall(actual)), fabsl(cimagl(actual)));
        expected = NUMBER(fabsl(creall(expected)), fabsl(cimagl(expected)));
    }
    return part_matches(creall(actual), creall(expected), allowed) &&
           part_matches(cimagl(actual), cimagl(expected), allowed);
}

spelling spell(gpa_dtype dtype, number x)
{
    spelling s;
    int digits = is_whole(dtype) ? 20 : dtypes[dtype].digits > FLT_MANT_DIG ? 17 : 9;
    if (is_complex(dtype))
        snprintf(s.text, sizeof s.text, "%.*Lg%+.*Lgj", digits, creall(x), digits, cimagl(x));
    else
        snprintf(s.text, sizeof s.text, "%.*Lg", digits, creall(x));
    return s;
}
