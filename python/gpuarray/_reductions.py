"""Reductions over any axes. They are deferred, and fuse with what they read and what uses them."""

from __future__ import annotations

import builtins
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from gpuarray import _core
from gpuarray._axes import normalize_axes
from gpuarray._convert import asarray
from gpuarray._dtypes import as_dtype, kind_of
from gpuarray._out import loop_dtype, store

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, Axes, DTypeLike

__all__ = [
    "all",
    "amax",
    "amin",
    "any",
    "argmax",
    "argmin",
    "count_nonzero",
    "max",
    "mean",
    "min",
    "prod",
    "ptp",
    "std",
    "sum",
    "var",
]

_maximum = _core.Elementwise("maximum")
_minimum = _core.Elementwise("minimum")


def masked(x: ndarray, where: ArrayLike, filler: ArrayLike) -> ndarray:
    """`x`, with `filler` wherever the mask is false."""
    return x if where is True else _core.where(as_mask(where, x), x, filler)


def as_mask(where: ArrayLike, x: ndarray) -> ndarray:
    """A `where=` argument in the shape of `x`."""
    mask = asarray(where, device=x.device)
    if mask.dtype != bool and hasattr(where, "dtype"):
        raise TypeError(f"where must be an array of bools, not of {mask.dtype}")
    return _core.broadcast_to(asarray(mask, bool), x.shape)


def _as(x: ndarray, dtype: DTypeLike) -> ndarray:
    return x if dtype is None or x.dtype == dtype else _core.cast_value(x, as_dtype(dtype))


def _accumulate(
    reduce: Callable[..., ndarray],
    identity: bool,
    a: ArrayLike,
    axis: Axes,
    dtype: DTypeLike,
    out: Any,
    keepdims: bool,
    initial: ArrayLike,
    where: ArrayLike,
) -> ndarray:
    x = asarray(a, dtype)
    x = asarray(x, loop_dtype(x, dtype, out))
    result = _as(reduce(masked(x, where, identity), axis, keepdims), dtype)
    if initial is not None:
        start = asarray(initial, result.dtype, device=x.device)
        result = result * start if identity else result + start
    return store(result, out, "unsafe")


def sum(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: ndarray | None = None,
    keepdims: bool = False,
    initial: ArrayLike = None,
    where: ArrayLike = True,
) -> ndarray:
    """The sum over the axes, at least as accurate as pairwise summation along any of them."""
    if dtype is None and out is None and initial is None and where is True:
        return _core.sum(a, axis, keepdims)
    return _accumulate(_core.sum, False, a, axis, dtype, out, keepdims, initial, where)


def prod(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: ndarray | None = None,
    keepdims: bool = False,
    initial: ArrayLike = None,
    where: ArrayLike = True,
) -> ndarray:
    """The product over the axes."""
    return _accumulate(_core.prod, True, a, axis, dtype, out, keepdims, initial, where)


def _extreme(
    reduce: Callable[..., ndarray],
    combine: _core.Elementwise,
    a: ArrayLike,
    axis: Axes,
    keepdims: bool,
    initial: ArrayLike,
    where: ArrayLike,
) -> ndarray:
    if initial is None:
        if where is not True:
            raise ValueError("a maximum or minimum has no identity, so `where` needs `initial`")
        return reduce(a, axis, keepdims)
    x = asarray(a)
    start = asarray(initial, x.dtype, device=x.device)
    if x.size == 0:
        return _core.cast_value(
            _core.broadcast_to(start, _core.any(x, axis, keepdims).shape), x.dtype
        )
    return combine(reduce(masked(x, where, start), axis, keepdims), start)


def max(
    a: ArrayLike,
    axis: Axes = None,
    out: ndarray | None = None,
    keepdims: bool = False,
    initial: ArrayLike = None,
    where: ArrayLike = True,
) -> ndarray:
    """The largest element over the axes; NaN if any is."""
    return store(_extreme(_core.max, _maximum, a, axis, keepdims, initial, where), out, "unsafe")


def min(
    a: ArrayLike,
    axis: Axes = None,
    out: ndarray | None = None,
    keepdims: bool = False,
    initial: ArrayLike = None,
    where: ArrayLike = True,
) -> ndarray:
    """The smallest element over the axes; NaN if any is."""
    return store(_extreme(_core.min, _minimum, a, axis, keepdims, initial, where), out, "unsafe")


amax = max
amin = min


def ptp(
    a: ArrayLike, axis: Axes = None, out: ndarray | None = None, keepdims: bool = False
) -> ndarray:
    """The largest element less the smallest."""
    x = asarray(a)
    return store(_core.max(x, axis, keepdims) - _core.min(x, axis, keepdims), out)


def _one_axis(axis: int | None) -> int | None:
    if isinstance(axis, tuple | list):
        raise TypeError(f"{type(axis).__name__!r} object cannot be interpreted as an integer")
    return axis


def argmax(
    a: ArrayLike, axis: int | None = None, out: ndarray | None = None, *, keepdims: bool = False
) -> ndarray:
    """The position of the first largest element, or of the first NaN."""
    return store(_core.argmax(a, _one_axis(axis), keepdims), out)


def argmin(
    a: ArrayLike, axis: int | None = None, out: ndarray | None = None, *, keepdims: bool = False
) -> ndarray:
    """The position of the first smallest element, or of the first NaN."""
    return store(_core.argmin(a, _one_axis(axis), keepdims), out)


def any(
    a: ArrayLike,
    axis: Axes = None,
    out: ndarray | None = None,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
) -> ndarray:
    """Whether some element is not zero."""
    return store(_core.any(masked(asarray(a), where, False), axis, keepdims), out, "unsafe")


def all(
    a: ArrayLike,
    axis: Axes = None,
    out: ndarray | None = None,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
) -> ndarray:
    """Whether no element is zero."""
    return store(_core.all(masked(asarray(a), where, True), axis, keepdims), out, "unsafe")


def count_nonzero(a: ArrayLike, axis: Axes = None, *, keepdims: bool = False) -> ndarray:
    """How many elements are not zero."""
    return _core.count_nonzero(a, axis, keepdims)


def _count(x: ndarray, axis: Axes, keepdims: bool, where: ArrayLike) -> ndarray | int:
    if where is True:
        return math.prod(x.shape[i] for i in normalize_axes(axis, x.ndim))
    return _core.count_nonzero(as_mask(where, x), axis, keepdims)


def _to_average(x: ndarray) -> tuple[ndarray, DTypeLike]:
    """`x` in the dtype that its sums need, and the dtype of its mean."""
    if kind_of(x.dtype) in "biu":
        return _as(x, float), float
    return _as(x, _core.promote_types(x.dtype, "float32")), x.dtype


def mean(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: ndarray | None = None,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
) -> ndarray:
    """The mean over the axes. Integers give float64."""
    x = asarray(a, dtype)
    if where is True:
        return store(_as(_core.mean(x, axis, keepdims), dtype), out, "unsafe")
    x, natural = _to_average(x)
    result = _core.sum(masked(x, where, 0), axis, keepdims) / _count(x, axis, keepdims, where)
    return store(_as(result, natural if dtype is None else dtype), out, "unsafe")


def _variance(
    a: ArrayLike,
    axis: Axes,
    dtype: DTypeLike,
    ddof: float,
    keepdims: bool,
    where: ArrayLike,
    centre: ArrayLike,
    root: bool,
) -> ndarray:
    x = asarray(a)
    if dtype is not None:
        x = _as(x, _core.promote_types(x.dtype, as_dtype(dtype)))
    if where is True and centre is None:
        return _as((_core.std if root else _core.var)(x, axis, ddof, keepdims), dtype)
    x, natural = _to_average(x)
    deviation = abs(x - (mean(x, axis, keepdims=True, where=where) if centre is None else centre))
    squares = _core.sum(masked(deviation * deviation, where, 0), axis, keepdims)
    freedom = _count(x, axis, keepdims, where) - ddof
    result = squares / (builtins.max(freedom, 0) if where is True else _maximum(freedom, 0))
    if dtype is None:
        dtype = squares.dtype if kind_of(x.dtype) == "c" else natural
    return _as(_sqrt(result) if root else result, dtype)


_sqrt = _core.Elementwise("sqrt")


def chosen_ddof(ddof: float, correction: float | None) -> float:
    if correction is not None and ddof != 0:
        raise ValueError("ddof and correction can't be provided simultaneously.")
    return ddof if correction is None else correction


def var(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: ndarray | None = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
    mean: ArrayLike = None,
    correction: float | None = None,
) -> ndarray:
    """The sum of squared deviations over `n - ddof`. `correction` is another name for `ddof`."""
    ddof = chosen_ddof(ddof, correction)
    return store(_variance(a, axis, dtype, ddof, keepdims, where, mean, False), out, "unsafe")


def std(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: ndarray | None = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
    mean: ArrayLike = None,
    correction: float | None = None,
) -> ndarray:
    """The square root of var()."""
    ddof = chosen_ddof(ddof, correction)
    return store(_variance(a, axis, dtype, ddof, keepdims, where, mean, True), out, "unsafe")
