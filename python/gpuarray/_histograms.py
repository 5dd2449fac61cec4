"""Counting elements by value and by bin. All wait for the device, for a length or a check."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import gpuarray as gp
from gpuarray import _core
from gpuarray._convert import asarray, asarrays, device_of, placed
from gpuarray._numeric import flat, is_inexact

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike

__all__ = ["bincount", "histogram", "histogram2d", "histogram_bin_edges", "histogramdd"]


def bincount(x: ArrayLike, /, weights: ArrayLike = None, minlength: int = 0) -> ndarray:
    """How often each integer from 0 to the largest occurs in a vector, or its total weight."""
    if isinstance(x, list | tuple) and not x:
        x = asarray(x, int, device=device_of(weights))
    return _core.bincount(x, weights, minlength)


def _extent(x: ndarray) -> float:
    return float(gp.max(x)) - float(gp.min(x))


def _freedman_diaconis(x: ndarray) -> float:
    low, high = gp.quantile(asarray(x, float), [0.25, 0.75])
    return 2 * float(high - low) * math.pow(x.size, -1 / 3)


def _sturges(x: ndarray) -> float:
    return _extent(x) / (math.log2(x.size) + 1)


def _square_root(x: ndarray) -> float:
    return _extent(x) / math.sqrt(x.size)


def _doane(x: ndarray) -> float:
    n, deviation = x.size, float(gp.std(x))
    if n <= 2 or not deviation > 0:
        return 0
    skew = float(gp.mean(((x - gp.mean(x)) / deviation) ** 3))
    skew_error = math.sqrt(6 * (n - 2) / ((n + 1) * (n + 3)))
    return _extent(x) / (1 + math.log2(n) + math.log2(1 + abs(skew) / skew_error))


def _stone(x: ndarray, ends: tuple[float, float]) -> float:
    """The width with the least error under leave-one-out cross-validation."""
    n, extent = x.size, _extent(x)
    if n <= 1 or extent == 0:
        return 0

    def risk(bins: int) -> float:
        shares = histogram(x, bins, ends)[0] / n
        return (2 - (n + 1) * float(shares @ shares)) / (extent / bins)

    return extent / min(range(1, max(100, math.isqrt(n)) + 1), key=risk)


# The width of a bin by each rule, for a vector that is not empty.
_WIDTHS: dict[str, Callable[[ndarray], float]] = {
    "auto": lambda x: min(max(_freedman_diaconis(x), _square_root(x) / 2), _sturges(x)),
    "doane": _doane,
    "fd": _freedman_diaconis,
    "rice": lambda x: _extent(x) / (2 * math.pow(x.size, 1 / 3)),
    "scott": lambda x: math.pow(24 * math.sqrt(math.pi) / x.size, 1 / 3) * float(gp.std(x)),
    "sqrt": _square_root,
    "sturges": _sturges,
}


def _ends(x: ndarray, given: Sequence[float] | None) -> tuple[float, float]:
    if given is not None:
        low, high = map(float, given)
    else:
        low, high = (float(gp.min(x)), float(gp.max(x))) if x.size else (0.0, 1.0)
    if low > high:
        raise ValueError("max must be larger than min in range parameter.")
    if not (math.isfinite(low) and math.isfinite(high)):
        raise ValueError(f"the range [{low}, {high}] of the histogram is not finite")
    return (low - 0.5, high + 0.5) if low == high else (low, high)


def _estimate_bins(x: ndarray, rule: str, ends: tuple[float, float]) -> int:
    if rule != "stone" and rule not in _WIDTHS:
        raise ValueError(f"{rule!r} is not a valid estimator for `bins`")
    x = x[(x >= ends[0]) & (x <= ends[1])]
    if x.size == 0:
        return 1
    width = _stone(x, ends) if rule == "stone" else _WIDTHS[rule](x)
    if not width:
        return 1
    return math.ceil((ends[1] - ends[0]) / (width if is_inexact(x) else max(width, 1)))


def _edges(x: ndarray, bins: ArrayLike, given: Sequence[float] | None) -> ndarray:
    if given is not None and is_inexact(x):
        x = asarray(x, gp.result_type(x, *given))
    if isinstance(bins, str):
        ends = _ends(x, given)
        return _core.histogram_bin_edges(x, _estimate_bins(x, bins, ends), *ends)
    if gp.ndim(bins) == 0:
        return _core.histogram_bin_edges(x, operator.index(bins), *_ends(x, given))
    edges = asarrays(x, bins)[1]
    if edges.ndim != 1:
        raise ValueError("`bins` must be 1d, when an array")
    if gp.any(edges[1:] < edges[:-1]):
        raise ValueError("`bins` must increase monotonically, when an array")
    return edges


def _sample(a: ArrayLike, bins: ArrayLike, weights: ArrayLike) -> ndarray:
    x = placed(a, device_of(bins, weights))
    if weights is not None and isinstance(bins, str):
        raise TypeError("the number of bins cannot be estimated for weighted data")
    if weights is not None and gp.shape(weights) != x.shape:
        raise ValueError("weights should have the same shape as a.")
    return _core.astype(x, "uint8") if x.dtype.kind == "b" else x


def histogram_bin_edges(
    a: ArrayLike,
    bins: ArrayLike = 10,
    range: Sequence[float] | None = None,
    weights: ArrayLike = None,
) -> ndarray:
    """The edges that histogram() would use."""
    return _edges(flat(_sample(a, bins, weights)), bins, range)


def histogram(
    a: ArrayLike,
    bins: ArrayLike = 10,
    range: Sequence[float] | None = None,
    density: bool | None = None,
    weights: ArrayLike = None,
) -> tuple[ndarray, ndarray]:
    """The count or total weight in each bin, and the bins' edges.

    `bins` is the edges, a number of equal bins over `range`, or the name of a rule for that
    number, such as "auto". A bin includes its left edge, and the last its right one too.
    """
    x = _sample(a, bins, weights)
    edges = _edges(flat(x), bins, range)
    return _core.histogram(x, edges, weights, density), edges


def _coordinates(sample: ArrayLike) -> ndarray:
    """A row for each dimension, from an array of points or a sequence of coordinates."""
    x = asarray(sample)
    if x.ndim > 2:
        raise ValueError(f"histogramdd: a sample of shape {x.shape} has more than 2 dimensions")
    if x.ndim < 2:
        return flat(x)[None]
    return x.T if hasattr(sample, "shape") else x


def histogramdd(
    sample: ArrayLike,
    bins: ArrayLike = 10,
    range: Sequence[Any] | None = None,
    density: bool | None = None,
    weights: ArrayLike = None,
) -> tuple[ndarray, list[ndarray]]:
    """histogram() of N points in D dimensions, as float64, with a list of the edges along each.

    `sample` is an array of shape (N, D), or a sequence of D vectors.
    """
    rows = _coordinates(sample)
    if not isinstance(bins, list | tuple) and gp.ndim(bins) == 0:
        bins = [bins] * len(rows)
    ranges = [None] * len(rows) if range is None else range
    if len(bins) != len(rows) or len(ranges) != len(rows):
        raise ValueError(
            f"histogramdd: bins and range need an entry for each of {len(rows)} dimensions"
        )
    # Edges have the sample's dtype only if they come from its extremes.
    all_edges = [
        _edges(row if ends is None and row.size else asarray(row[:0], float), count, ends)
        for row, count, ends in zip(rows, bins, ranges, strict=True)
    ]
    shape = [edges.size - 1 for edges in all_edges]
    cells = math.prod(shape)
    cell: ArrayLike = 0
    inside: ArrayLike = True
    for row, edges in zip(rows, all_edges, strict=True):
        cell = cell * (edges.size - 1) + gp.searchsorted(edges[1:-1], row, "right")
        inside = inside & (row >= edges[0]) & (row <= edges[-1])
    # One more cell takes the points outside.
    counts = bincount(_core.where(inside, cell, cells), weights, cells + 1)[:cells]
    totals = _core.reshape(_core.astype(counts, float), shape)
    if density:
        whole = gp.sum(totals)
        for axis, edges in enumerate(all_edges):
            totals = totals / gp.diff(edges)[(..., *[None] * (len(shape) - 1 - axis))]
        totals = totals / whole
    return totals, all_edges


def histogram2d(
    x: ArrayLike,
    y: ArrayLike,
    bins: ArrayLike = 10,
    range: Sequence[Any] | None = None,
    density: bool | None = None,
    weights: ArrayLike = None,
) -> tuple[ndarray, ndarray, ndarray]:
    """histogramdd() of the points (`x`, `y`), and the edges along each of the two."""
    if len(x) != len(y):
        raise ValueError("x and y must have the same length.")
    if (isinstance(bins, list | tuple) or gp.ndim(bins) > 0) and len(bins) > 2:
        bins = [bins, bins]
    totals, (x_edges, y_edges) = histogramdd([x, y], bins, range, density, weights)
    return totals, x_edges, y_edges
