"""Polynomials as vectors of coefficients, the highest power first."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any

import numpy

import gpuarray as gp
from gpuarray import _core
from gpuarray._convert import asarray, asarrays
from gpuarray._numeric import inexact, vector

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike

__all__ = [
    "poly",
    "polyadd",
    "polyder",
    "polydiv",
    "polyfit",
    "polyint",
    "polymul",
    "polysub",
    "polyval",
    "roots",
]

# NumPy's polydiv drops leading terms of the remainder up to this size.
_NEGLIGIBLE = 1e-8


def _zeros(like: ndarray, count: int) -> ndarray:
    return _core.full(like.device, like.dtype, count, False)


def _from_first(p: ndarray, significant: ndarray) -> ndarray:
    """The coefficients from the first significant one, or else just the last. It waits."""
    found = gp.flatnonzero(significant)
    return p[int(found[0]) if found.size else -1 :]


def polyval(p: ArrayLike, x: ArrayLike) -> ndarray:
    """The polynomial at `x`, by Horner's rule."""
    p, points = asarrays(p, x)
    total = gp.zeros_like(points)
    for i in range(len(p)):
        total = total * points + p[i, ...]
    return total


def _aligned(a1: ArrayLike, a2: ArrayLike) -> list[ndarray]:
    both = [vector(p) for p in asarrays(a1, a2)]
    length = max(map(len, both))
    return [
        p if len(p) == length else _core.concat([_zeros(p, length - len(p)), p], 0) for p in both
    ]


def polyadd(a1: ArrayLike, a2: ArrayLike) -> ndarray:
    """The sum of two polynomials."""
    p, q = _aligned(a1, a2)
    return p + q


def polysub(a1: ArrayLike, a2: ArrayLike) -> ndarray:
    """The difference of two polynomials."""
    p, q = _aligned(a1, a2)
    return p - q


def polymul(a1: ArrayLike, a2: ArrayLike) -> ndarray:
    """The product of two polynomials. It waits, to drop their leading zeros."""
    p, q = (vector(x) if x.size else _zeros(x, 1) for x in asarrays(a1, a2))
    return gp.convolve(_from_first(p, p), _from_first(q, q))


def polydiv(u: ArrayLike, v: ArrayLike) -> tuple[ndarray, ndarray]:
    """The quotient and remainder of two polynomials. It waits, to drop the latter's zeros."""
    u, v = (inexact(vector(x)) for x in asarrays(u, v))
    rest = _core.astype(u, gp.result_type(u, v))
    quotient = _zeros(rest, max(len(u) - len(v) + 1, 1))
    for i in range(len(u) - len(v) + 1):
        quotient[i] = factor = rest[i] / v[0]
        rest[i : i + len(v)] -= factor * v
    return quotient, _from_first(rest, ~(abs(rest) <= _NEGLIGIBLE))


def polyder(p: ArrayLike, m: int = 1) -> ndarray:
    """The derivative of order `m`."""
    if m < 0:
        raise ValueError("Order of derivative must be positive (see polyint)")
    x = asarray(p)
    for _ in range(int(m)):
        x = x[:-1] * gp.arange(len(x) - 1, 0, -1, device=x.device)
    return x


def polyint(p: ArrayLike, m: int = 1, k: ArrayLike = None) -> ndarray:
    """The integral of order `m`. `k` is the constant of every integration, or of each in turn."""
    if m < 0:
        raise ValueError("Order of integral must be positive (see polyder)")
    x, constants = asarrays(p, 0.0 if k is None else k)
    constants = vector(constants)
    if len(constants) == 1 and m > 1:
        constants = constants * gp.ones(int(m), device=x.device)
    if len(constants) < m:
        raise ValueError("k must be a scalar or a rank-1 array of length 1 or >m.")
    for i in range(int(m)):
        x = _core.concat([x / gp.arange(len(x), 0, -1, device=x.device), constants[i : i + 1]], 0)
    return x


def roots(p: ArrayLike) -> ndarray:
    """The roots, in no fixed order: real if the coefficients and all the roots are."""
    x = inexact(vector(asarray(p)))
    if x.ndim != 1:
        raise ValueError("Input must be a rank-1 array.")
    present = gp.flatnonzero(x)
    if present.size == 0:
        return _core.empty(x.device, float, 0)
    first, last = int(present[0]), int(present[-1])
    if first == last:
        return _core.full(x.device, float, len(x) - 1 - last, 0)
    companion = gp.eye(last - first, k=-1, dtype=x.dtype, device=x.device)
    companion[0] = -x[first + 1 : last + 1] / x[first]
    found = _core.eigvals(companion)
    if x.dtype.kind != "c" and not gp.any(gp.imag(found)):
        found = gp.real(found)
    return _core.concat([found, _zeros(found, len(x) - 1 - last)], 0)


def poly(seq_of_zeros: ArrayLike) -> ndarray:
    """The monic polynomial with these roots, or a square matrix's characteristic polynomial."""
    zeros = inexact(vector(asarray(seq_of_zeros)))
    if zeros.ndim == 2 and zeros.shape[0] == zeros.shape[1] != 0:
        zeros = _core.eigvals(zeros)
    elif zeros.ndim != 1:
        raise ValueError("input must be 1d or non-empty square 2d array.")
    if zeros.size == 0:
        return asarray(1.0, device=zeros.device)
    p = _zeros(zeros, len(zeros) + 1)
    p[0] = 1
    for zero in zeros:
        p[1:] -= zero * p[:-1]
    if p.dtype.kind == "c" and gp.all(gp.sort(zeros) == gp.sort(gp.conj(zeros))):
        return _core.copy(gp.real(p))
    return p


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
    x, y = map(inexact, asarrays(x, y))
    powers, targets = _fit_system(x, y, deg, w)
    terms = powers.shape[1]
    rcond = len(x) * float(gp.finfo(x.dtype).eps) if rcond is None else rcond
    # Columns of one length condition the problem far better.
    lengths = _core.vector_norm(powers, 0, 2, False)
    powers = powers / lengths
    solution, residuals, rank, singular_values = gp.linalg.lstsq(powers, targets, rcond)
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
