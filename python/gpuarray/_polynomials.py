"""Polynomials as vectors of coefficients, the highest power first."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import gpuarray as gp
from gpuarray import _core
from gpuarray._convert import asarray, asarrays
from gpuarray._numeric import inexact, vector
from gpuarray._poly1d import coefficients, keeps_class, poly1d

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike

__all__ = [
    "poly",
    "polyadd",
    "polyder",
    "polydiv",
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


def polyval(p: ArrayLike, x: ArrayLike) -> Any:
    """The polynomial at `x`, by Horner's rule. At a poly1d it is their composition."""
    p, points = asarrays(coefficients(p), coefficients(x))
    total: Any = gp.zeros_like(points)
    if isinstance(x, poly1d):
        total = poly1d(total)
    for i in range(len(p)):
        total = total * (x if isinstance(x, poly1d) else points) + p[i, ...]
    return total


def _aligned(a1: ArrayLike, a2: ArrayLike) -> list[ndarray]:
    both = [vector(p) for p in asarrays(a1, a2)]
    length = max(map(len, both))
    return [
        p if len(p) == length else _core.concat([_zeros(p, length - len(p)), p], 0) for p in both
    ]


@keeps_class
def polyadd(a1: ArrayLike, a2: ArrayLike) -> ndarray:
    """The sum of two polynomials."""
    p, q = _aligned(a1, a2)
    return p + q


@keeps_class
def polysub(a1: ArrayLike, a2: ArrayLike) -> ndarray:
    """The difference of two polynomials."""
    p, q = _aligned(a1, a2)
    return p - q


@keeps_class
def polymul(a1: ArrayLike, a2: ArrayLike) -> ndarray:
    """The product of two polynomials. It waits, to drop their leading zeros."""
    p, q = map(poly1d, asarrays(a1, a2))
    return gp.convolve(p.coeffs, q.coeffs)


@keeps_class
def polydiv(u: ArrayLike, v: ArrayLike) -> tuple[ndarray, ndarray]:
    """The quotient and remainder of two polynomials. It waits, to drop the latter's zeros."""
    u, v = (inexact(vector(x)) for x in asarrays(u, v))
    rest = _core.astype(u, gp.result_type(u, v))
    quotient = _zeros(rest, max(len(u) - len(v) + 1, 1))
    for i in range(len(u) - len(v) + 1):
        quotient[i] = factor = rest[i] / v[0]
        rest[i + 1 : i + len(v)] -= factor * v[1:]
        rest[i] = 0
    significant = gp.flatnonzero(~(abs(rest) <= _NEGLIGIBLE))
    return quotient, rest[int(significant[0]) if significant.size else -1 :]


@keeps_class
def polyder(p: ArrayLike, m: int = 1) -> ndarray:
    """The derivative of order `m`."""
    if m < 0:
        raise ValueError("Order of derivative must be positive (see polyint)")
    x = asarray(p)
    for _ in range(int(m)):
        x = x[:-1] * gp.arange(len(x) - 1, 0, -1, device=x.device)
    return x


@keeps_class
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
    x = inexact(vector(asarray(coefficients(p))))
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
    p = _core.full(zeros.device, zeros.dtype if zeros.itemsize > 2 else float, len(zeros) + 1, 0)
    p[0] = 1
    for zero in zeros:
        p[1:] -= zero * p[:-1]
    if p.dtype.kind == "c" and gp.all(gp.sort(zeros) == gp.sort(gp.conj(zeros))):
        return _core.copy(gp.real(p))
    return p
