"""The ufuncs that are each one operation of the library."""

import math

from gpuarray._ufunc import ufunc

__all__ = [
    "abs",
    "absolute",
    "acos",
    "acosh",
    "add",
    "arccos",
    "arccosh",
    "arcsin",
    "arcsinh",
    "arctan",
    "arctan2",
    "arctanh",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "bitwise_and",
    "bitwise_invert",
    "bitwise_left_shift",
    "bitwise_not",
    "bitwise_or",
    "bitwise_right_shift",
    "bitwise_xor",
    "cbrt",
    "ceil",
    "conj",
    "conjugate",
    "copysign",
    "cos",
    "cosh",
    "divide",
    "equal",
    "erf",
    "exp",
    "expm1",
    "floor",
    "floor_divide",
    "fmod",
    "gcd",
    "greater",
    "greater_equal",
    "hypot",
    "invert",
    "isfinite",
    "isinf",
    "isnan",
    "left_shift",
    "less",
    "less_equal",
    "log",
    "log1p",
    "log2",
    "log10",
    "logaddexp",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "maximum",
    "minimum",
    "mod",
    "multiply",
    "negative",
    "nextafter",
    "not_equal",
    "positive",
    "pow",
    "power",
    "reciprocal",
    "remainder",
    "right_shift",
    "sign",
    "signbit",
    "sin",
    "sinh",
    "sqrt",
    "square",
    "subtract",
    "tan",
    "tanh",
    "true_divide",
    "trunc",
]

add = ufunc("add", 2, "x1 + x2.", identity=0)
subtract = ufunc("subtract", 2, "x1 - x2.")
multiply = ufunc("multiply", 2, "x1 * x2.", identity=1)
divide = true_divide = ufunc("divide", 2, "x1 / x2. Integers give float64.")
floor_divide = ufunc("floor_divide", 2, "x1 // x2. An integer divided by 0 gives 0.")
remainder = mod = ufunc("remainder", 2, "x1 % x2, which has the sign of x2.")
fmod = ufunc("fmod", 2, "C's remainder, which has the sign of x1.")
power = pow = ufunc("power", 2, "x1 ** x2.", "pow")
negative = ufunc("negative", 1, "-x.")
positive = ufunc("positive", 1, "+x.")
absolute = abs = ufunc("absolute", 1, "The magnitude.", "abs")
sign = ufunc("sign", 1, "-1, 0 or 1; for a complex number, x / abs(x).")
square = ufunc("square", 1, "x * x.")
reciprocal = ufunc("reciprocal", 1, "1 / x, in the dtype of x.")
conjugate = conj = ufunc("conjugate", 1, "The complex conjugate.", "conj")
gcd = ufunc("gcd", 2, "The greatest common divisor.", identity=0)

sqrt = ufunc("sqrt", 1, "The square root.")
cbrt = ufunc("cbrt", 1, "The cube root.")
exp = ufunc("exp", 1, "e ** x.")
expm1 = ufunc("expm1", 1, "exp(x) - 1, accurate near 0.")
log = ufunc("log", 1, "The natural logarithm.")
log1p = ufunc("log1p", 1, "log(1 + x), accurate near 0.")
log2 = ufunc("log2", 1, "The logarithm to base 2.")
log10 = ufunc("log10", 1, "The logarithm to base 10.")
logaddexp = ufunc("logaddexp", 2, "log(exp(x1) + exp(x2)), without overflow.", identity=-math.inf)
hypot = ufunc("hypot", 2, "sqrt(x1**2 + x2**2), without overflow.", identity=0)
erf = ufunc("erf", 1, "The error function.")

sin = ufunc("sin", 1, "The sine.")
sinh = ufunc("sinh", 1, "The hyperbolic sine.")
arcsin = asin = ufunc("arcsin", 1, "The inverse sine.", "asin")
arcsinh = asinh = ufunc("arcsinh", 1, "The inverse hyperbolic sine.", "asinh")
cos = ufunc("cos", 1, "The cosine.")
cosh = ufunc("cosh", 1, "The hyperbolic cosine.")
arccos = acos = ufunc("arccos", 1, "The inverse cosine.", "acos")
arccosh = acosh = ufunc("arccosh", 1, "The inverse hyperbolic cosine.", "acosh")
tan = ufunc("tan", 1, "The tangent.")
tanh = ufunc("tanh", 1, "The hyperbolic tangent.")
arctan = atan = ufunc("arctan", 1, "The inverse tangent.", "atan")
arctanh = atanh = ufunc("arctanh", 1, "The inverse hyperbolic tangent.", "atanh")
arctan2 = atan2 = ufunc("arctan2", 2, "The angle of the point (x2, x1).", "atan2")

ceil = ufunc("ceil", 1, "Round up.")
floor = ufunc("floor", 1, "Round down.")
trunc = ufunc("trunc", 1, "Round towards zero.")
isfinite = ufunc("isfinite", 1, "Whether it is neither infinite nor NaN.")
isinf = ufunc("isinf", 1, "Whether it is infinite.")
isnan = ufunc("isnan", 1, "Whether it is NaN.")
signbit = ufunc("signbit", 1, "Whether the sign bit is set.")
copysign = ufunc("copysign", 2, "x1 with the sign of x2.")
nextafter = ufunc("nextafter", 2, "The neighbour of x1 towards x2.")

equal = ufunc("equal", 2, "x1 == x2.")
not_equal = ufunc("not_equal", 2, "x1 != x2.")
less = ufunc("less", 2, "x1 < x2.")
less_equal = ufunc("less_equal", 2, "x1 <= x2.")
greater = ufunc("greater", 2, "x1 > x2.")
greater_equal = ufunc("greater_equal", 2, "x1 >= x2.")
maximum = ufunc("maximum", 2, "The larger; NaN if either is.", reorderable=True)
minimum = ufunc("minimum", 2, "The smaller; NaN if either is.", reorderable=True)

logical_and = ufunc("logical_and", 2, "Whether both are true.", identity=True)
logical_or = ufunc("logical_or", 2, "Whether either is true.", identity=False)
logical_xor = ufunc("logical_xor", 2, "Whether just one is true.", identity=False)
logical_not = ufunc("logical_not", 1, "Whether it is false.")
bitwise_and = ufunc("bitwise_and", 2, "x1 & x2.", identity=-1)
bitwise_or = ufunc("bitwise_or", 2, "x1 | x2.", identity=0)
bitwise_xor = ufunc("bitwise_xor", 2, "x1 ^ x2.", identity=0)
invert = bitwise_invert = bitwise_not = ufunc("invert", 1, "~x.", "bitwise_invert")
left_shift = bitwise_left_shift = ufunc("left_shift", 2, "x1 << x2.", "bitwise_left_shift")
right_shift = bitwise_right_shift = ufunc("right_shift", 2, "x1 >> x2.", "bitwise_right_shift")
