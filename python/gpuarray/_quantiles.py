"""Medians and quantiles. None changes its input, which `overwrite_input` only permits."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import gpuarray as gp
from gpuarray import _core
from gpuarray._axes import normalize_axes
from gpuarray._convert import asarray, asarrays, is_weak
from gpuarray._layout import as_lines
from gpuarray._numeric import is_inexact, value
from gpuarray._out import store
from gpuarray._statistics import spread_weights

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, Axes

__all__ = ["median", "nanmedian", "nanpercentile", "nanquantile", "percentile", "quantile"]

# In the order of gpa_quantile_method.
_METHODS = (
    *("linear", "lower", "higher", "nearest", "midpoint", "inverted_cdf", "averaged_inverted_cdf"),
    *("closest_observation", "interpolated_inverted_cdf", "hazen", "weibull", "median_unbiased"),
    "normal_unbiased",
)


def median(
    a: ArrayLike,
    axis: Axes = None,
    out: ndarray | None = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> ndarray:
    """The middle element over the axes, or the mean of the middle two."""
    return store(_core.median(a, axis, keepdims), out)


def nanmedian(
    a: ArrayLike,
    axis: Axes = None,
    out: ndarray | None = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> ndarray:
    """median() of the elements that are not NaN."""
    return store(_core.nanmedian(a, axis, keepdims), out)


def _weighted(x: ndarray, q: ndarray, weights: ndarray, skip_nan: bool) -> ndarray:
    """The first element of each line at which the running share of the weight reaches `q`."""
    if not gp.all((q >= 0) & (q <= 1)):
        raise ValueError("Quantiles must be in the range [0, 1]")
    if gp.any(weights < 0):
        raise ValueError("Weights must be non-negative.")
    order = gp.argsort(x)
    x, weights = gp.take_along_axis(x, order, -1), gp.take_along_axis(weights, order, -1)
    if skip_nan:
        weights = _core.where(gp.isnan(x), False, weights)
    running = gp.cumsum(weights, -1, float)
    total = running[..., -1:]
    if not gp.all((gp.isfinite(total) & (total > 0)) | gp.isnan(x[..., :1])):
        raise ValueError("Weights included NaN, inf or were all zero.")
    shares = asarray(running / total, q.dtype if is_inexact(q) else float)
    reached = (shares >= q[(..., *[None] * x.ndim)]) & (weights > 0)
    # The running sums are rounded apart, so the last that counts may be a little short of 1.
    last = x.shape[-1] - 1 - gp.argmax(weights[..., ::-1] > 0, -1, keepdims=True)
    first = _core.where(
        gp.any(reached, -1, keepdims=True), gp.argmax(reached, -1, keepdims=True), last
    )
    chosen = gp.take_along_axis(x[(None,) * q.ndim], first, -1)[..., 0]
    return chosen if skip_nan else _core.where(gp.isnan(x[..., -1]), x[..., -1], chosen)


def _quantile(
    find: Callable[..., ndarray],
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes,
    method: str,
    keepdims: bool,
    weights: ArrayLike,
) -> ndarray:
    if method not in _METHODS:
        raise ValueError(f"{method!r} is not a valid method. Use one of: {', '.join(_METHODS)}")
    if weights is None:
        if method == "linear" and not isinstance(q, float):
            # A whole `q` is 0 or 1. It picks an element, whose dtype NumPy then keeps.
            a, fractions = asarrays(a, q)
            method = method if is_inexact(fractions) else "lower"
        return find(a, q, axis, _METHODS.index(method), keepdims)
    if method != "inverted_cdf":
        raise ValueError(f"Only method 'inverted_cdf' supports weights. Got: {method}.")
    x, q, weights = asarrays(a, q, weights)
    if x.dtype.kind == "c":
        raise TypeError("a must be an array of real numbers")
    axes = normalize_axes(axis, x.ndim)
    weights = _core.broadcast_to(spread_weights(weights, x, axis), x.shape)
    result = _weighted(as_lines(x, axes), q, as_lines(weights, axes), find is _core.nanquantile)
    if keepdims:
        kept = (1 if i in axes else length for i, length in enumerate(x.shape))
        result = _core.reshape(result, (*q.shape, *kept))
    return value(result)


def _fractions(a: ArrayLike, q: ArrayLike) -> tuple[ArrayLike, ArrayLike]:
    if is_weak(q):
        return a, q / 100
    x, percent = asarrays(a, q)
    return x, percent / 100


def quantile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes = None,
    out: ndarray | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike = None,
) -> ndarray:
    """The quantiles `q`, from 0 to 1, over the axes. The axes of `q` come first in the result."""
    return store(_quantile(_core.quantile, a, q, axis, method, keepdims, weights), out)


def nanquantile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes = None,
    out: ndarray | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike = None,
) -> ndarray:
    """quantile() of the elements that are not NaN."""
    return store(_quantile(_core.nanquantile, a, q, axis, method, keepdims, weights), out)


def percentile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes = None,
    out: ndarray | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike = None,
) -> ndarray:
    """quantile() with `q` from 0 to 100."""
    return store(_quantile(_core.quantile, *_fractions(a, q), axis, method, keepdims, weights), out)


def nanpercentile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Axes = None,
    out: ndarray | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike = None,
) -> ndarray:
    """percentile() of the elements that are not NaN."""
    return store(
        _quantile(_core.nanquantile, *_fractions(a, q), axis, method, keepdims, weights), out
    )
