"""Reductions that skip NaNs. Where nothing is left they give NaN, without NumPy's warning."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, SupportsIndex

import gpuarray as gp
from gpuarray import _core
from gpuarray._convert import asarray
from gpuarray._dtypes import as_dtype, kind_of
from gpuarray._numeric import is_inexact
from gpuarray._out import store
from gpuarray._reductions import chosen_ddof, masked

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, Axes, DTypeLike

__all__ = [
    "nanargmax",
    "nanargmin",
    "nanmax",
    "nanmean",
    "nanmin",
    "nanprod",
    "nanstd",
    "nansum",
    "nanvar",
]


def _without_nan(a: ArrayLike, substitute: int) -> ndarray:
    x = asarray(a)
    return _core.where(gp.isnan(x), substitute, x) if is_inexact(x) else x


def nansum(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: ndarray | None = None,
    keepdims: bool = False,
    initial: ArrayLike = None,
    where: ArrayLike = True,
) -> ndarray:
    """sum(), with each NaN taken as 0."""
    return gp.sum(_without_nan(a, 0), axis, dtype, out, keepdims, initial, where)


def nanprod(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: ndarray | None = None,
    keepdims: bool = False,
    initial: ArrayLike = None,
    where: ArrayLike = True,
) -> ndarray:
    """prod(), with each NaN taken as 1."""
    return gp.prod(_without_nan(a, 1), axis, dtype, out, keepdims, initial, where)


def _extreme(
    plain: Callable[..., ndarray],
    skipping: Callable[..., ndarray],
    x: ndarray,
    axis: Axes,
    keepdims: bool,
    initial: ArrayLike,
    where: ArrayLike,
) -> ndarray:
    if initial is None and where is True:
        return skipping(x, axis, keepdims)
    if initial is None or x.size == 0 or not is_inexact(x):
        return plain(x, axis, None, keepdims, initial, where)
    found = skipping(masked(x, where, math.nan), axis, keepdims)
    start = _core.full(x.device, x.dtype, found.shape, initial)
    return skipping(_core.stack([found, start], 0), 0, False)


def nanmin(
    a: ArrayLike,
    axis: Axes = None,
    out: ndarray | None = None,
    keepdims: bool = False,
    initial: ArrayLike = None,
    where: ArrayLike = True,
) -> ndarray:
    """The least element that is not NaN."""
    return store(_extreme(gp.min, _core.nanmin, asarray(a), axis, keepdims, initial, where), out)


def nanmax(
    a: ArrayLike,
    axis: Axes = None,
    out: ndarray | None = None,
    keepdims: bool = False,
    initial: ArrayLike = None,
    where: ArrayLike = True,
) -> ndarray:
    """The greatest element that is not NaN."""
    return store(_extreme(gp.max, _core.nanmax, asarray(a), axis, keepdims, initial, where), out)


def nanargmin(
    a: ArrayLike,
    axis: SupportsIndex | None = None,
    out: ndarray | None = None,
    *,
    keepdims: bool = False,
) -> ndarray:
    """The position of nanmin(). It waits, and raises ValueError where all are NaN."""
    return store(_core.nanargmin(a, axis, keepdims), out)


def nanargmax(
    a: ArrayLike,
    axis: SupportsIndex | None = None,
    out: ndarray | None = None,
    *,
    keepdims: bool = False,
) -> ndarray:
    """The position of nanmax(). It waits, and raises ValueError where all are NaN."""
    return store(_core.nanargmax(a, axis, keepdims), out)


def _check_inexact(dtype: DTypeLike, out: ndarray | None) -> None:
    if dtype is not None and kind_of(as_dtype(dtype)) not in "fc":
        raise TypeError("If a is inexact, then dtype must be inexact")
    if out is not None and not is_inexact(out):
        raise TypeError("If a is inexact, then out must be inexact")


def nanmean(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike = None,
    out: ndarray | None = None,
    keepdims: bool = False,
    *,
    where: ArrayLike = True,
) -> ndarray:
    """mean() of the elements that are not NaN."""
    x = asarray(a)
    if not is_inexact(x):
        return gp.mean(x, axis, dtype, out, keepdims, where=where)
    _check_inexact(dtype, out)
    return store(_core.nanmean(masked(asarray(x, dtype), where, math.nan), axis, keepdims), out)


def _variance_about(
    x: ndarray, mean: ArrayLike, axis: Axes, ddof: float, keepdims: bool
) -> ndarray:
    counted = ~gp.isnan(x)
    squares = _core.where(counted, abs(asarray(x - mean, x.dtype)) ** 2, 0)
    freedom = _core.sum(counted, axis, keepdims) - ddof
    variance = _core.where(freedom > 0, _core.sum(squares, axis, keepdims) / freedom, math.nan)
    return _core.cast_value(variance, squares.dtype)


def nanvar(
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
    """var() of the elements that are not NaN."""
    ddof = chosen_ddof(ddof, correction)
    x = asarray(a)
    if not is_inexact(x):
        return gp.var(x, axis, dtype, out, ddof, keepdims, where=where, mean=mean)
    _check_inexact(dtype, out)
    x = masked(x if dtype is None else asarray(x, gp.result_type(x, dtype)), where, math.nan)
    variance = (
        _core.nanvar(x, axis, ddof, keepdims)
        if mean is None
        else _variance_about(x, mean, axis, ddof, keepdims)
    )
    return store(variance if dtype is None else _core.cast_value(variance, dtype), out)


def nanstd(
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
    """The square root of nanvar()."""
    variance = nanvar(
        a, axis, dtype, None, ddof, keepdims, where=where, mean=mean, correction=correction
    )
    return store(_core.cast_value(gp.sqrt(variance), variance.dtype), out)
