"""Weighted means, covariance and correlation."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any

import gpuarray as gp
from gpuarray import _core
from gpuarray._axes import normalize_axes
from gpuarray._convert import asarray, asarrays
from gpuarray._numeric import is_inexact, value

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, Axes, DTypeLike

__all__ = ["average", "corrcoef", "cov"]


def spread_weights(weights: ndarray, x: ndarray, axis: Axes) -> ndarray:
    """Weights in the shape of `x`, or of its given axes, arranged to broadcast against it."""
    if weights.shape == x.shape:
        return weights
    if axis is None:
        raise TypeError("Axis must be specified when shapes of a and weights differ.")
    axes = normalize_axes(axis, x.ndim)
    if weights.shape != tuple(x.shape[i] for i in axes):
        raise ValueError(f"weights of shape {weights.shape} do not fit axis {axis} of {x.shape}")
    ordered = _core.permute_dims(weights, sorted(range(len(axes)), key=axes.__getitem__))
    return _core.reshape(ordered, [n if i in axes else 1 for i, n in enumerate(x.shape)])


def average(
    a: ArrayLike,
    axis: Axes = None,
    weights: ArrayLike = None,
    returned: bool = False,
    *,
    keepdims: bool = False,
) -> Any:
    """The weighted mean over the axes; with `returned`, also the sum of the weights.

    It waits for that sum, and raises ZeroDivisionError if it is 0.
    """
    if weights is None:
        x = asarray(a)
        mean = _core.mean(x, axis, keepdims)
        total: ArrayLike = x.size / max(mean.size, 1)
    else:
        x, weights = asarrays(a, weights)
        dtype = gp.result_type(x, weights, *([] if is_inexact(x) else ["float64"]))
        weights = asarray(spread_weights(weights, x, axis), dtype)
        total = _core.sum(weights, axis, keepdims)
        if gp.any(total == 0):
            raise ZeroDivisionError("Weights sum to zero, can't be normalized")
        mean = _core.sum(x * weights, axis, keepdims) / total
    if returned:
        return mean, value(_core.full(x.device, mean.dtype, mean.shape, total))
    return mean


def _variables(x: ndarray, rowvar: bool) -> ndarray:
    """A row for each variable."""
    if x.ndim > 2:
        raise ValueError(f"cov: an array of shape {x.shape} has more than 2 dimensions")
    if x.ndim < 2:
        return _core.reshape(x, (1, x.size))
    return x if rowvar else x.T


def _observation_weights(name: str, given: ArrayLike, rows: ndarray) -> ndarray:
    weights = asarray(asarrays(rows, given)[1], float)
    if name == "fweights" and not gp.all(weights == gp.floor(weights)):
        raise TypeError("fweights must be integer")
    if weights.shape != rows.shape[1:]:
        raise RuntimeError(f"{name} of shape {weights.shape} do not fit {rows.shape[1]} samples")
    if gp.any(weights < 0):
        raise ValueError(f"{name} cannot be negative")
    return weights


def cov(
    m: ArrayLike,
    y: ArrayLike = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: int | None = None,
    fweights: ArrayLike = None,
    aweights: ArrayLike = None,
    *,
    dtype: DTypeLike = None,
) -> ndarray:
    """The covariance matrix of the rows of `m` and `y`, or of their columns without `rowvar`.

    `fweights` are how often each observation was made, and `aweights` how much it counts.
    """
    if ddof is not None and ddof != int(ddof):
        raise ValueError("ddof must be integer")
    ddof = int(not bias) if ddof is None else ddof
    given = asarrays(m) if y is None else asarrays(m, y)
    dtype = gp.result_type(*given, "float64") if dtype is None else dtype
    # NumPy takes a `y` of one row for one variable, whatever `rowvar` says.
    parts = [
        _variables(given[0], rowvar),
        *(_variables(x, rowvar or x.shape[:1] == (1,)) for x in given[1:]),
    ]
    if len(parts[0]) == 0:
        return _core.empty(given[0].device, float, (0, 0))
    rows = asarray(_core.concat(parts, 0) if parts[1:] else parts[0], dtype)
    weights = None if fweights is None else _observation_weights("fweights", fweights, rows)
    importance: ArrayLike = 1.0
    if aweights is not None:
        importance = _observation_weights("aweights", aweights, rows)
        weights = importance if weights is None else weights * importance
    centred = asarray(rows - average(rows, 1, weights, keepdims=True), dtype)
    freedom: float = rows.shape[1] - ddof
    if weights is not None:
        freedom = float(gp.sum(weights) - ddof * gp.sum(weights * importance) / gp.sum(weights))
    if freedom <= 0:
        warnings.warn("Degrees of freedom <= 0 for slice", RuntimeWarning, stacklevel=2)
    weighted = centred if weights is None else centred * weights
    product = centred @ (gp.conj(weighted) if weighted.dtype.kind == "c" else weighted).T
    return gp.squeeze(product / max(freedom, 0.0))


def corrcoef(
    x: ArrayLike, y: ArrayLike = None, rowvar: bool = True, *, dtype: DTypeLike = None
) -> ndarray:
    """Pearson's correlation coefficients, between the variables of cov()."""
    covariance = cov(x, y, rowvar, dtype=dtype)
    if covariance.ndim == 0:
        return covariance / covariance
    deviations = gp.sqrt(gp.real(gp.diagonal(covariance)))
    r = covariance / deviations[:, None] / deviations
    if r.dtype.kind == "c":
        return gp.clip(gp.real(r), -1, 1) + 1j * gp.clip(gp.imag(r), -1, 1)
    return gp.clip(r, -1, 1)
