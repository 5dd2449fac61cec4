"""Fitting a polynomial to points."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any

import numpy

import gpuarray as gp
from gpuarray import _core
from gpuarray._convert import asarray, asarrays
from gpuarray._numeric import inexact

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike

__all__ = ["polyfit"]


def _fit_system(x: ndarray, y: ndarray, deg: int, w: ArrayLike) -> tuple[ndarray, ndarray]:
    """The matrix of powers and the right sides, weighted."""
    if deg < 0:
        raise ValueError("expected deg >= 0")
    if x.ndim != 1 or x.size == 0 or y.ndim not in (1, 2) or len(x) != len(y):
        raise TypeError(
            f"polyfit: needs x of (n,) and y of (n,) or (n, k), not {x.shape} and {y.shape}"
        )
    powers = gp.vander(asarray(x, gp.result_type(x, "float64")), int(deg) + 1)
    if w is None:
        return powers, y
    weights = asarrays(x, w)[1]
    if weights.shape != x.shape:
        raise TypeError(f"polyfit: w has shape {weights.shape}, not {x.shape}")
    return powers * weights[:, None], y * (weights if y.ndim == 1 else weights[:, None])


def polyfit(
    x: ArrayLike,
    y: ArrayLike,
    deg: int,
    rcond: float | None = None,
    full: bool = False,
    w: ArrayLike = None,
    cov: bool | str = False,
) -> Any:
    """The polynomial of degree `deg` nearest to the points, by least squares with weights `w`.

    `full` adds the residuals, rank, singular values and `rcond`; or else `cov` the covariance.
    """
    from gpuarray.linalg import lstsq  # The package loads on first use.

    x, y = map(inexact, asarrays(x, y))
    powers, targets = _fit_system(x, y, deg, w)
    terms = powers.shape[1]
    rcond = len(x) * float(gp.finfo(x.dtype).eps) if rcond is None else rcond
    # Columns of one length condition the problem far better.
    lengths = _core.vector_norm(powers, 0, 2, False)
    powers = powers / lengths
    solution, residuals, rank, singular_values = lstsq(powers, targets, rcond)
    coefficients = (solution.T / lengths).T
    if full:
        return coefficients, residuals, rank, singular_values, rcond
    if rank != terms:
        category = getattr(getattr(numpy, "exceptions", None), "RankWarning", None)
        warnings.warn(
            "Polyfit may be poorly conditioned",
            category or vars(numpy)["RankWarning"],
            stacklevel=2,
        )
    if not cov:
        return coefficients
    covariance = _core.inv(powers.T @ powers) / _core.outer(lengths, lengths)
    covariance = covariance if y.ndim == 1 else covariance[..., None]
    if cov == "unscaled":
        return coefficients, covariance
    if len(x) <= terms:
        raise ValueError("polyfit: scaling the covariance needs more points than coefficients")
    return coefficients, covariance * (residuals / (len(x) - terms))
