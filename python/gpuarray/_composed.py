"""The ufuncs that are built from others. Each still fuses into one kernel."""

from __future__ import annotations

import builtins
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from gpuarray import _core
from gpuarray import _operations as op
from gpuarray._convert import asarray, device_of
from gpuarray._promotion import result_type
from gpuarray._ufunc import real_floats, ufunc

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray

__all__ = [
    "bitwise_count",
    "deg2rad",
    "degrees",
    "divmod",
    "exp2",
    "fabs",
    "float_power",
    "fmax",
    "fmin",
    "frexp",
    "heaviside",
    "lcm",
    "ldexp",
    "logaddexp2",
    "modf",
    "rad2deg",
    "radians",
    "rint",
    "spacing",
]

_exp2 = _core.Elementwise("exp2")
_logb = _core.Elementwise("logb")
_round = _core.Elementwise("round")
_scalb = _core.Elementwise("scalb")
_where = _core.Elementwise("where")


def _composed(**options: Any) -> Callable[[Callable[..., Any]], ufunc]:
    def make(function: Callable[..., Any]) -> ufunc:
        nin = function.__code__.co_argcount
        return ufunc(function.__name__, nin, function.__doc__ or "", function, **options)

    return make


def _widened(x: ndarray) -> ndarray:
    """Several steps in a 16-bit float would each round."""
    return asarray(x, result_type(x, "float32"))


@_composed()
def exp2(x: ndarray) -> ndarray:
    """2 ** x."""
    return op.exp(x * math.log(2)) if x.dtype.kind == "c" else _exp2(x)


@_composed()
def rint(x: ndarray) -> ndarray:
    """The nearest whole number, as a float. Halves go to the even side."""
    return _round(x if x.dtype.kind == "c" else real_floats(x)[0])


@_composed()
def fabs(x: ndarray) -> ndarray:
    """The magnitude of a real number, as a float."""
    return op.absolute(real_floats(x)[0])


def _scaled(x: ndarray, factor: float) -> ndarray:
    (x,) = real_floats(x)
    return _core.cast_value(_widened(x) * factor, x.dtype)


@_composed()
def deg2rad(x: ndarray) -> ndarray:
    """Degrees as radians."""
    return _scaled(x, math.pi / 180)


@_composed()
def rad2deg(x: ndarray) -> ndarray:
    """Radians as degrees."""
    return _scaled(x, 180 / math.pi)


radians = deg2rad
degrees = rad2deg


@_composed()
def float_power(x1: Any, x2: Any) -> ndarray:
    """x1 ** x2 in double precision."""
    dtype, device = result_type(x1, x2, float), device_of(x1, x2)
    return asarray(x1, dtype, device=device) ** asarray(x2, dtype, device=device)


@_composed(nout=2)
def divmod(x1: Any, x2: Any) -> tuple[ndarray, ndarray]:
    """x1 // x2, and x1 % x2."""
    return builtins.divmod(x1, x2)  # type: ignore[no-any-return]


@_composed(reorderable=True)
def fmax(x1: Any, x2: Any) -> ndarray:
    """The larger, or the one that is not NaN."""
    return _where((x1 >= x2) | (x2 != x2), x1, x2)


@_composed(reorderable=True)
def fmin(x1: Any, x2: Any) -> ndarray:
    """The smaller, or the one that is not NaN."""
    return _where((x1 <= x2) | (x2 != x2), x1, x2)


@_composed()
def heaviside(x1: Any, x2: Any) -> ndarray:
    """0 where x1 is negative, x2 where it is zero, and 1 where it is positive."""
    x, at_zero = real_floats(x1, x2)
    return _where(x == 0, at_zero, _where(x != x, x, x > 0))


@_composed(reorderable=True)
def lcm(x1: Any, x2: Any) -> ndarray:
    """The least common multiple."""
    return op.absolute(x1 // op.gcd(x1, x2) * x2)


@_composed(identity=-math.inf)
def logaddexp2(x1: Any, x2: Any) -> ndarray:
    """log2(2**x1 + 2**x2), without overflow."""
    x1, x2 = real_floats(x1, x2)
    a, b = _widened(x1), _widened(x2)
    unequal = op.maximum(a, b) + op.log1p(_exp2(-abs(a - b))) / math.log(2)
    return _core.cast_value(_where(a == b, a + 1, unequal), x1.dtype)


@_composed(nout=2)
def modf(x: ndarray) -> tuple[ndarray, ndarray]:
    """The fractional part and the whole part, each with the sign of x."""
    (x,) = real_floats(x)
    whole = op.trunc(x)
    return op.copysign(_where(op.isinf(x), 0, x - whole), x), whole


@_composed(nout=2)
def frexp(x: ndarray) -> tuple[ndarray, ndarray]:
    """The mantissa, from a half up to 1, and the int32 exponent for which x is m * 2**e."""
    (x,) = real_floats(x)
    exponent = _where(op.isfinite(x) & (x != 0), _logb(x) + 1, 0)
    return _scalb(x, -exponent), _core.cast_value(exponent, "int32")


@_composed()
def ldexp(x1: Any, x2: Any) -> ndarray:
    """x1 * 2**x2, for an integer x2."""
    if result_type(x2).kind not in "biu":
        raise TypeError("ldexp needs integer exponents")
    (x,) = real_floats(asarray(x1, device=device_of(x1, x2)))
    wide = _widened(x)
    exponent = asarray(x2, wide.dtype, device=x.device)
    return _core.cast_value(_scalb(wide, exponent), x.dtype)


@_composed()
def spacing(x: ndarray) -> ndarray:
    """The step from x to its neighbour away from zero."""
    (x,) = real_floats(x)
    # NumPy steps a float16 upwards, whatever its sign.
    away = _where(
        (x < 0) & (x.dtype != "float16"), -math.inf, _core.full(x.device, x.dtype, (), math.inf)
    )
    return _where(op.isinf(x), math.nan, op.nextafter(x, away) - x)


@_composed()
def bitwise_count(x: ndarray) -> ndarray:
    """How many bits are set in the magnitude, as uint8."""
    if x.dtype.kind not in "biu":
        raise TypeError(f"bitwise_count is not defined for {x.dtype}")
    bits = _core.astype(_core.astype(abs(x), f"u{x.itemsize}"), "uint64")
    # Counts for pairs, nibbles and bytes; then the product adds the bytes up in the highest.
    bits = bits - (bits >> 1 & 0x5555555555555555)
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333)
    bits = bits + (bits >> 4) & 0x0F0F0F0F0F0F0F0F
    return _core.cast_value(bits * 0x0101010101010101 >> 56, "uint8")
