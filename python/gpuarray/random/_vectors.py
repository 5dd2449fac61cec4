"""Distributions of vectors, which lie along the result's last axis."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy

import gpuarray as gp
from gpuarray import _core
from gpuarray._layout import as_ints
from gpuarray.random._continuous import log_gamma_variate
from gpuarray.random._discrete import MOST_ITEMS, binomial, hypergeometric, largest
from gpuarray.random._draw import (
    ANY,
    COUNT,
    NOT_NEGATIVE,
    PROBABILITY,
    Draw,
    Sampler,
    any_of,
    checked,
    refuse,
)

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, ShapeLike

    Size = ShapeLike | None
    Split = Callable[[Draw, ndarray, ndarray, ndarray], ndarray]

# What NumPy lets the probabilities' sum pass 1 by.
_SLACK = 1e-12


def _with_axis(size: Size, length: int) -> tuple[int, ...]:
    return (*(() if size is None else as_ints(size)), length)


def _share_out(draw: Draw, total: ndarray, weights: ndarray, split: Split) -> ndarray:
    """Divides each total among the weights' last axis, by halves, so in few passes.

    `split(draw, totals, left weights, right weights)` gives the left halves' shares.
    """
    *batch, length = weights.shape
    levels = (length - 1).bit_length()
    padded = gp.zeros((*batch, 1 << levels), weights.dtype, device=draw.device)
    padded[..., :length] = weights
    shares = _core.broadcast_to(total[..., None], (*draw.shape, 1))
    for level in range(levels):
        groups = 1 << level
        halves = gp.sum(gp.reshape(padded, (*batch, groups, 2, 1 << (levels - level - 1))), -1)
        left = split(draw.of_shape(shares.shape), shares, halves[..., 0], halves[..., 1])
        shares = gp.reshape(gp.stack([left, shares - left], -1), (*draw.shape, 2 * groups))
    return _core.copy(shares[..., :length])


def _square_root(cov: ndarray, method: str) -> ndarray:
    """A matrix whose product with its transpose is `cov`, if that is positive semidefinite."""
    from gpuarray import linalg

    if method == "cholesky":
        return linalg.cholesky(cov)
    if method == "eigh":
        values, vectors = linalg.eigh(cov)
    else:
        vectors, values, _ = linalg.svd(cov)
    return vectors * gp.sqrt(abs(values))


class Vectors(Sampler):
    def dirichlet(self, alpha: ArrayLike, size: Size = None) -> ndarray:
        """Vectors that sum to 1, with means in proportion to `alpha`."""
        weights = checked("alpha", alpha, NOT_NEGATIVE)
        if getattr(weights, "ndim", 0) != 1:
            raise ValueError("alpha must be a vector")
        draw, (weights,) = self._begin(_with_axis(size, len(weights)), weights)
        logarithms = log_gamma_variate(draw, weights)
        if len(weights) == 0:
            return logarithms
        parts = gp.exp(logarithms - gp.max(logarithms, -1, keepdims=True))
        return gp.where(weights == 0, 0.0, parts / gp.sum(parts, -1, keepdims=True))

    def multinomial(self, n: ArrayLike, pvals: ArrayLike, size: Size = None) -> ndarray:
        """How often each outcome comes in `n` trials. The last has the chance that is left."""
        trials, chances = checked("n", n, COUNT), checked("pvals", pvals, PROBABILITY)
        if getattr(chances, "ndim", 0) == 0 or chances.shape[-1] == 0:
            raise ValueError("pvals must have a last axis, which is not empty")
        others = chances[..., :-1].sum(-1)
        refuse(others > 1 + _SLACK, "sum(pvals[:-1]) > 1.0")
        draw, (total, others) = self._begin(size, trials, others)
        weights = _core.copy(draw.array(chances))
        weights[..., -1] = gp.maximum(1 - others, 0)
        most = largest(trials)

        def split(part: Draw, shares: ndarray, left: ndarray, right: ndarray) -> ndarray:
            return gp.where(right == 0, shares, binomial(part, shares, left / (left + right), most))

        return _share_out(draw, total, weights, split)

    def multivariate_hypergeometric(
        self, colors: ArrayLike, nsample: int, size: Size = None, method: str = "marginals"
    ) -> ndarray:
        """The items of each colour among `nsample` that are drawn without replacement. It waits.

        Both methods, "marginals" and "count", give the same values.
        """
        if method not in ("marginals", "count"):
            raise ValueError(f"method is 'marginals' or 'count', not {method!r}")
        counts = checked("colors", colors, COUNT)
        wanted = checked("nsample", as_ints([nsample])[0], COUNT)
        if getattr(counts, "ndim", 0) != 1 or len(counts) == 0:
            raise ValueError("colors must be a vector, which is not empty")
        items = float(counts.sum(dtype=float))
        refuse(items >= MOST_ITEMS, f"sum(colors) must be less than {MOST_ITEMS}")
        refuse(wanted > items, "nsample > sum(colors)")
        draw, (weights, total) = self._begin(_with_axis(size, len(counts)), counts, wanted)

        def split(part: Draw, shares: ndarray, left: ndarray, right: ndarray) -> ndarray:
            return hypergeometric(part, left, right, shares)

        return _share_out(draw.of_shape(draw.shape[:-1]), total, weights, split)

    def multivariate_normal(
        self,
        mean: ArrayLike,
        cov: ArrayLike,
        size: Size = None,
        check_valid: str = "warn",
        tol: float = 1e-8,
        *,
        method: str = "svd",
    ) -> ndarray:
        """Normal vectors with that mean and covariance matrix, which `method` factors.

        `check_valid` says what to do if the matrix is not positive semidefinite, within `tol`.
        """
        if method not in ("svd", "eigh", "cholesky"):
            raise ValueError(f"method is 'svd', 'eigh' or 'cholesky', not {method!r}")
        if check_valid not in ("warn", "raise", "ignore"):
            raise ValueError(f"check_valid is 'warn', 'raise' or 'ignore', not {check_valid!r}")
        given: list[Any] = [checked("mean", mean, ANY), checked("cov", cov, ANY)]
        shapes = [numpy.shape(x) if type(x) is float else x.shape for x in given]
        if len(shapes[0]) != 1 or shapes[1] != shapes[0] * 2:
            raise ValueError(f"mean and cov have shapes {shapes}, not (n,) and (n, n)")
        draw, (centre, matrix) = self._begin(None, *given)
        root = _square_root(matrix, method)
        if check_valid != "ignore" and method != "cholesky":
            message = "covariance is not symmetric positive-semidefinite."
            if any_of(~(abs(root @ root.T - matrix) <= tol * (1 + abs(matrix)))):
                refuse(check_valid == "raise", message)
                warnings.warn(message, RuntimeWarning, stacklevel=2)
        return draw.of_shape(_with_axis(size, len(centre))).normal() @ root.T + centre
