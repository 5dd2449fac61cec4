"""NumPy 2's rules for mixing dtypes, whichever NumPy is installed, and what dtypes can hold."""

from __future__ import annotations

import dataclasses
import functools
from typing import TYPE_CHECKING, Any

import numpy

from gpuarray import _core
from gpuarray._convert import asarray, is_array, is_weak
from gpuarray._dtypes import as_dtype, kind_of, native

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, DeviceLike, DTypeLike

__all__ = [
    "astype",
    "can_cast",
    "common_type",
    "finfo",
    "iinfo",
    "isdtype",
    "issubdtype",
    "min_scalar_type",
    "promote_types",
    "result_type",
]

_RANKS = {"b": 0, "u": 1, "i": 1, "f": 2, "c": 3}
_KINDS = {
    "bool": "b",
    "signed integer": "i",
    "unsigned integer": "u",
    "integral": "iu",
    "real floating": "f",
    "complex floating": "c",
    "numeric": "iufc",
}


def dtype_of(x: ArrayLike | DTypeLike) -> numpy.dtype[Any]:
    """The dtype of an array or a NumPy scalar, or the one that a dtype argument names."""
    if is_array(x):
        return x.dtype
    return native(x.dtype) if isinstance(x, numpy.ndarray | numpy.generic) else as_dtype(x)


def promote_types(type1: DTypeLike, type2: DTypeLike, /) -> numpy.dtype[Any]:
    """The smallest dtype that both cast to safely."""
    return _core.promote_types(as_dtype(type1), as_dtype(type2))


def result_type(*arrays_and_dtypes: ArrayLike | DTypeLike) -> numpy.dtype[Any]:
    """The dtype that they promote to together. A Python number counts only by its kind."""
    if not arrays_and_dtypes:
        raise ValueError("at least one array or dtype is required")
    numbers = [as_dtype(type(x)) for x in arrays_and_dtypes if is_weak(x)]
    dtypes = [dtype_of(x) for x in arrays_and_dtypes if not is_weak(x)]
    # Promotion is not associative: int8 and uint8 each fit float16, but int16 does not.
    dtypes.sort(key=lambda dtype: -_RANKS[kind_of(dtype)])
    result = functools.reduce(_core.promote_types, dtypes or numbers)
    for number in numbers:
        if number.kind == "c" and kind_of(result) == "f":
            result = _core.promote_types(result, numpy.complex64)
        elif _RANKS[number.kind] > _RANKS[kind_of(result)]:
            result = number
    return result


def can_cast(from_: ArrayLike | DTypeLike, to: DTypeLike, casting: str = "safe") -> bool:
    """Whether the rule `casting` (no, equiv, safe, same_kind or unsafe) allows the cast."""
    if is_weak(from_):
        raise TypeError("can_cast() does not take Python numbers, as their value is not used")
    source, target = dtype_of(from_), as_dtype(to)
    if casting in ("no", "equiv"):
        return source == target
    if casting == "safe":
        return _core.can_cast(source, target)
    if casting == "same_kind":
        return "buifc".index(kind_of(source)) <= "buifc".index(kind_of(target))
    if casting == "unsafe":
        return True
    raise ValueError("casting must be one of 'no', 'equiv', 'safe', 'same_kind', or 'unsafe'")


def check_cast(
    source: DTypeLike, target: DTypeLike, casting: str, what: str = "array data"
) -> None:
    if not can_cast(source, target, casting):
        raise TypeError(
            f"Cannot cast {what} from {dtype_of(source)!r} to {as_dtype(target)!r} "
            f"according to the rule {casting!r}"
        )


def astype(
    x: ndarray, dtype: DTypeLike, /, *, copy: bool = True, device: DeviceLike = None
) -> ndarray:
    """`x` cast to `dtype`. With `copy=False` it is `x` itself if nothing changes."""
    result = asarray(x, as_dtype(dtype), device=device, copy=copy or None)
    return result[()] if result is not x and is_array(x) and x._is_scalar else result


def isdtype(dtype: DTypeLike, kind: DTypeLike | str | tuple[DTypeLike | str, ...]) -> bool:
    """Whether `dtype` is the given one, or of a kind such as "integral", or any in a tuple."""
    if isinstance(kind, tuple):
        return any([isdtype(dtype, one) for one in kind])  # noqa: C419 (each is checked)
    if not isinstance(dtype, numpy.dtype | type):
        raise TypeError(f"dtype argument must be a NumPy dtype, but it is a {type(dtype)}")
    if not isinstance(kind, str):
        return bool(numpy.dtype(dtype) == numpy.dtype(kind))
    if kind not in _KINDS:
        raise ValueError(f"kind argument is a string, but {kind!r} is not a known kind name")
    known: numpy.dtype[Any] = numpy.dtype(dtype)
    return ("f" if known.name == "bfloat16" else known.kind) in _KINDS[kind]


def issubdtype(arg1: DTypeLike, arg2: DTypeLike) -> bool:
    """Whether the first is the second, or below it among NumPy's types. bfloat16 is floating."""
    if arg2 in (numpy.floating, numpy.inexact, numpy.number) and "bfloat16" in str(arg1):
        return True
    return bool(numpy.issubdtype(arg1, arg2))


def min_scalar_type(a: ArrayLike, /) -> numpy.dtype[Any]:
    """The smallest dtype that holds a scalar's value; for any other array, its dtype."""
    if is_array(a) and a.ndim > 0:
        return a.dtype
    return numpy.min_scalar_type(numpy.asarray(a))


def common_type(*arrays: ArrayLike) -> type:
    """The floating or complex scalar type that suits all the arrays. Integers need float64."""
    dtypes = [dtype_of(x) for x in arrays]
    if any(dtype.kind == "b" for dtype in dtypes):
        raise TypeError("can't get common type for non-numeric array")
    widened: list[DTypeLike] = [numpy.float64 if dtype.kind in "iu" else dtype for dtype in dtypes]
    return result_type(*widened or [numpy.float16]).type


@dataclasses.dataclass(init=False)
class finfo:
    """The limits of a floating-point dtype, or of the parts of a complex one, as Python numbers."""

    dtype: numpy.dtype[Any]
    bits: int
    eps: float
    min: float
    max: float
    smallest_normal: float

    def __init__(self, dtype: ArrayLike | DTypeLike) -> None:
        known = as_dtype(type(dtype)) if is_weak(dtype) else dtype_of(dtype)
        limits: Any = numpy.finfo(known) if known.kind != "V" else _bfloat16_limits()
        self.dtype = numpy.dtype(limits.dtype)
        self.bits, self.precision = int(limits.bits), int(limits.precision)
        self.nmant, self.nexp, self.iexp = int(limits.nmant), int(limits.nexp), int(limits.iexp)
        self.minexp, self.maxexp = int(limits.minexp), int(limits.maxexp)
        self.machep, self.negep = int(limits.machep), int(limits.negep)
        self.eps, self.epsneg = float(limits.eps), float(limits.epsneg)
        self.min, self.max = float(limits.min), float(limits.max)
        self.resolution = float(limits.resolution)
        self.smallest_normal = self.tiny = float(limits.smallest_normal)
        self.smallest_subnormal = float(limits.smallest_subnormal)


def _bfloat16_limits() -> Any:
    import ml_dtypes

    return ml_dtypes.finfo(ml_dtypes.bfloat16)  # type: ignore[no-untyped-call]


def iinfo(int_type: ArrayLike | DTypeLike) -> numpy.iinfo[Any]:
    """The limits of an integer dtype: min, max, bits and dtype."""
    return numpy.iinfo(as_dtype(type(int_type)) if is_weak(int_type) else dtype_of(int_type))
