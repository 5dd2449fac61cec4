"""Elementwise functions that are not ufuncs: rounding, clipping, complex parts and closeness."""

from __future__ import annotations

import math
import operator
from typing import TYPE_CHECKING, Any

import numpy

from gpuarray import _core
from gpuarray import _operations as op
from gpuarray._convert import asarray, asarrays, device_of, is_array, is_weak
from gpuarray._dtypes import kind_of
from gpuarray._out import store
from gpuarray._promotion import finfo, result_type
from gpuarray._ufunc import ufunc

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike

__all__ = [
    "allclose",
    "angle",
    "around",
    "array_equal",
    "array_equiv",
    "clip",
    "fix",
    "i0",
    "imag",
    "isclose",
    "iscomplex",
    "iscomplexobj",
    "isfortran",
    "isneginf",
    "isposinf",
    "isreal",
    "isrealobj",
    "isscalar",
    "iterable",
    "nan_to_num",
    "real",
    "real_if_close",
    "round",
    "sinc",
]

_clip = ufunc("clip", 3, "minimum(maximum(x, low), high).")
_round = _core.Elementwise("round")
_real = _core.Elementwise("real")
_imag = _core.Elementwise("imag")


def _is_complex(x: ndarray) -> bool:
    return x.dtype.kind == "c"


def _part(x: ndarray, which: int) -> ndarray:
    if x._is_scalar:
        return (_imag if which else _real)(x)
    return _core.view_as(x[..., None], finfo(x).dtype)[..., which]


def real(val: ArrayLike) -> ndarray:
    """A view of the real parts; a real array itself."""
    x = asarray(val)
    return _part(x, 0) if _is_complex(x) else x


def imag(val: ArrayLike) -> ndarray:
    """A view of the imaginary parts; for a real array, zeros that cannot be written."""
    x = asarray(val)
    if _is_complex(x) or x._is_scalar:
        return _part(x, 1)
    return _core.broadcast_to(_core.full(x.device, x.dtype, (), False), x.shape)


def complex_of(real_part: ndarray, imaginary_part: ndarray) -> ndarray:
    """Arithmetic would turn one infinite part into a NaN in the other."""
    pairs = _core.ascontiguous(_core.stack((real_part, imaginary_part), -1))
    joined = _core.view_as(pairs, result_type(pairs, 1j))[..., 0]
    return _core.cast_value(joined, joined.dtype)


def angle(z: ArrayLike, deg: bool = False) -> ndarray:
    """The angle of a complex number, from -pi to pi; with `deg`, in degrees."""
    x = asarray(z)
    radians = op.arctan2(_imag(x), _real(x))
    return radians * (180 / math.pi) if deg else radians


def iscomplex(x: ArrayLike) -> ndarray:
    """Where the imaginary part is not zero."""
    return _imag(asarray(x)) != 0


def isreal(x: ArrayLike) -> ndarray:
    """Where the imaginary part is zero."""
    return _imag(asarray(x)) == 0


def iscomplexobj(x: ArrayLike) -> bool:
    """Whether the dtype is complex."""
    return _is_complex(x) if is_array(x) else bool(numpy.iscomplexobj(x))


def isrealobj(x: ArrayLike) -> bool:
    """Whether the dtype is not complex."""
    return not iscomplexobj(x)


def real_if_close(a: ArrayLike, tol: float = 100) -> ndarray:
    """The real parts, if no imaginary part reaches `tol`, in epsilons if above 1. It waits."""
    x = asarray(a)
    if not _is_complex(x):
        return x
    limit = tol * finfo(x).eps if tol > 1 else tol
    return real(x) if _core.all(abs(_imag(x)) < limit, None, False) else x


def isscalar(element: object) -> bool:
    """Whether it is a number, or one of the results that NumPy would give as a scalar."""
    return element._is_scalar if is_array(element) else bool(numpy.isscalar(element))


def iterable(y: object) -> bool:
    """Whether it can be iterated over."""
    return y.ndim > 0 if is_array(y) else bool(numpy.iterable(y))


def isfortran(a: ndarray) -> bool:
    """Whether the elements are in Fortran order, and not in C order too."""
    return bool(a.flags.f_contiguous and not a.flags.c_contiguous)


def _is_infinity(x: ArrayLike, which: float, out: ndarray | None) -> ndarray:
    x = asarray(x)
    if _is_complex(x):
        raise TypeError(f"This operation is not supported for {x.dtype} values")
    return store(x == which, out)


def isposinf(x: ArrayLike, out: ndarray | None = None) -> ndarray:
    """Where it is plus infinity."""
    return _is_infinity(x, math.inf, out)


def isneginf(x: ArrayLike, out: ndarray | None = None) -> ndarray:
    """Where it is minus infinity."""
    return _is_infinity(x, -math.inf, out)


def fix(x: ArrayLike, out: ndarray | None = None) -> ndarray:
    """Round towards zero."""
    return op.trunc(x, out=out)


def round(a: ArrayLike, decimals: int = 0, out: ndarray | None = None) -> ndarray:
    """Round to a number of decimal places, which may be negative. Halves go to the even side."""
    x, decimals = asarray(a), operator.index(decimals)
    if decimals == 0 or (decimals > 0 and x.dtype.kind in "iu"):
        return store(_round(x), out)
    if _is_complex(x):
        return store(complex_of(round(_real(x), decimals), round(_imag(x), decimals)), out)
    factor = float(10 ** min(abs(decimals), 308))
    rounded = _round(x * factor) / factor if decimals > 0 else _round(x / factor) * factor
    return store(_core.cast_value(rounded, x.dtype), out)


around = round

_ABSENT: Any = object()


def clip(
    a: ArrayLike,
    min: ArrayLike = None,
    max: ArrayLike = None,
    out: ndarray | None = None,
    *,
    a_min: ArrayLike = _ABSENT,
    a_max: ArrayLike = _ABSENT,
    **keywords: Any,
) -> ndarray:
    """Limit the elements to an interval, either end of which may be None."""
    if (a_min is not _ABSENT and min is not None) or (a_max is not _ABSENT and max is not None):
        raise ValueError("give each bound once: as `a_min` and `a_max`, or as `min` and `max`")
    low, high = (min if a_min is _ABSENT else a_min), (max if a_max is _ABSENT else a_max)
    x = asarray(a, device=device_of(a, low, high))
    if x.dtype.kind in "iu":
        # A bound beyond the dtype's range clips nothing.
        limits = numpy.iinfo(x.dtype)
        if low is None or (type(low) is int and low < limits.min):
            low = limits.min
        if high is None or (type(high) is int and high > limits.max):
            high = limits.max
    if low is None and high is None:
        return op.positive(x, out=out, **keywords)
    if low is None or high is None:
        one_sided, bound = (op.minimum, high) if low is None else (op.maximum, low)
        return one_sided(x, bound, out=out, **keywords)
    return _clip(x, low, high, out=out, **keywords)


def nan_to_num(
    x: ArrayLike,
    copy: bool | None = True,
    nan: ArrayLike = 0.0,
    posinf: ArrayLike = None,
    neginf: ArrayLike = None,
) -> ndarray:
    """Replace NaN by `nan`, and the infinities by the given or the largest finite numbers."""
    x = asarray(x)
    if kind_of(x.dtype) not in "fc":
        return asarray(x, copy=copy or None)
    limits = finfo(x)

    def mend(part: ndarray) -> ndarray:
        result = _core.where(part != part, nan, part)
        result = _core.where(part == math.inf, limits.max if posinf is None else posinf, result)
        result = _core.where(part == -math.inf, limits.min if neginf is None else neginf, result)
        return _core.cast_value(result, part.dtype)

    mended = complex_of(mend(_real(x)), mend(_imag(x))) if _is_complex(x) else mend(x)
    return mended if copy else store(mended, x)


def sinc(x: ArrayLike) -> ndarray:
    """sin(pi * x) / (pi * x), which is 1 at 0."""
    turned = asarray(x) * math.pi
    return _core.cast_value(_core.where(turned == 0, 1, op.sin(turned) / turned), turned.dtype)


def isclose(
    a: ArrayLike,
    b: ArrayLike,
    rtol: ArrayLike = 1e-5,
    atol: ArrayLike = 1e-8,
    equal_nan: bool = False,
) -> ndarray:
    """Where `abs(a - b) <= atol + rtol * abs(b)`, or the two are the same infinity."""
    device = device_of(a, b, rtol, atol)
    x = a if is_weak(a) and not is_weak(b) else asarray(a, device=device)
    y = b * 1.0 if is_weak(b) else asarray(b, device=device)
    if is_array(y):
        y = asarray(y, result_type(y, 1.0))
    close: ndarray = (abs(x - y) <= atol + rtol * abs(y)) & (abs(y) < math.inf) | (x == y)
    return close | ((x != x) & (y != y)) if equal_nan else close


def allclose(
    a: ArrayLike,
    b: ArrayLike,
    rtol: ArrayLike = 1e-5,
    atol: ArrayLike = 1e-8,
    equal_nan: bool = False,
) -> bool:
    """Whether isclose() holds everywhere. It waits."""
    return bool(_core.all(isclose(a, b, rtol, atol, equal_nan), None, False))


def array_equal(a1: ArrayLike, a2: ArrayLike, equal_nan: bool = False) -> bool:
    """Whether the shapes and the elements are equal. It waits."""
    x, y = asarrays(a1, a2)
    if x.shape != y.shape:
        return False
    return bool(_core.all((x == y) | ((x != x) & (y != y)) if equal_nan else x == y, None, False))


def array_equiv(a1: ArrayLike, a2: ArrayLike) -> bool:
    """Whether the arrays broadcast together and are then equal. It waits."""
    x, y = asarrays(a1, a2)
    try:
        numpy.broadcast_shapes(x.shape, y.shape)
    except ValueError:
        return False
    return bool(_core.all(x == y, None, False))


# Below this the power series of i0 has converged by its last term, and above it the asymptotic one.
_I0_CROSSOVER = 20
_I0_POWER_TERMS, _I0_ASYMPTOTIC_TERMS = 36, 24


def i0(x: ArrayLike) -> ndarray:
    """The modified Bessel function of the first kind, of order 0."""
    x = asarray(x)
    if _is_complex(x):
        raise TypeError("i0 not supported for complex values")
    dtype = x.dtype if kind_of(x.dtype) == "f" else numpy.dtype(float)
    size = abs(asarray(x, result_type(dtype, "float32")))
    quarter_square, inverse = size * size / 4, 1 / (8 * size)
    near = far = _core.full(x.device, size.dtype, (), 1)
    for k in range(_I0_POWER_TERMS, 0, -1):
        near = 1 + near * quarter_square / k**2
    for k in range(_I0_ASYMPTOTIC_TERMS, 0, -1):
        far = 1 + far * inverse * ((2 * k - 1) ** 2 / k)
    far = _core.where(size == math.inf, size, far * op.exp(size) / op.sqrt(2 * math.pi * size))
    return _core.cast_value(_core.where(size < _I0_CROSSOVER, near, far), dtype)
