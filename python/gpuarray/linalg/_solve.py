"""Linear systems, inverses, determinants and ranks."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from numpy.linalg import LinAlgError

import gpuarray as gp
from gpuarray import _core
from gpuarray._convert import asarray, asarrays
from gpuarray._ndarray import ndarray
from gpuarray._numeric import flat
from gpuarray.linalg._checks import matrices, squares

if TYPE_CHECKING:
    from gpuarray._typing import ArrayLike


class SlogdetResult(NamedTuple):
    sign: ndarray
    logabsdet: ndarray


def solve(a: ArrayLike, b: ArrayLike) -> ndarray:
    """The x for which `a @ x` is `b`, which is one vector or a stack of matrices."""
    a, b = asarrays(a, b)
    return _core.solve(squares(a), b)


def inv(a: ArrayLike) -> ndarray:
    """The inverse of each matrix."""
    return _core.inv(squares(a))


def det(a: ArrayLike) -> ndarray:
    """The determinant of each matrix."""
    return _core.det(squares(a))


def slogdet(a: ArrayLike) -> SlogdetResult:
    """The determinant as `sign * exp(logabsdet)`, which does not overflow."""
    return SlogdetResult(*_core.slogdet(squares(a)))


def pinv(
    a: ArrayLike, rcond: ArrayLike = None, hermitian: bool = False, *, rtol: ArrayLike = ...
) -> ndarray:
    """The pseudo-inverse. Singular values up to `rcond` or `rtol` times the largest count as 0.

    That factor is 1e-15 by default; `rtol=None` makes it `max(m, n)` times the dtype's epsilon.
    """
    if rcond is not None and rtol is not ...:
        raise ValueError("`rtol` and `rcond` can't be both set.")
    if rtol is ...:
        rtol = 1e-15 if rcond is None else rcond
    return _core.pinv(matrices(a), rtol, False, hermitian)


def matrix_rank(
    A: ArrayLike, tol: ArrayLike = None, hermitian: bool = False, *, rtol: ArrayLike = None
) -> ndarray:
    """How many singular values exceed `tol`, or `rtol` times the largest."""
    if tol is not None and rtol is not None:
        raise ValueError("`tol` and `rtol` can't be both set.")
    x = asarray(A)
    if x.ndim < 2:
        return _core.count_nonzero(gp.any(x), None, False)
    return _core.matrix_rank(x, rtol if tol is None else tol, tol is not None, hermitian)


def lstsq(
    a: ArrayLike, b: ArrayLike, rcond: float | None = None
) -> tuple[ndarray, ndarray, ndarray, ndarray]:
    """The least-squares x for `a @ x = b`, its residuals, and a's rank and singular values.

    The residuals are empty unless `a` has full rank and more rows than columns.
    """
    a, b = asarrays(a, b)
    if a.ndim != 2 or b.ndim not in (1, 2) or len(a) != len(b):
        raise LinAlgError(
            f"lstsq: needs a of (m, n) and b of (m,) or (m, k), not {a.shape} and {b.shape}"
        )
    if rcond is not None and not 0 < rcond < 1:
        # LAPACK's rule, on which `rcond=-1` relies.
        rcond = float(gp.finfo(gp.result_type(a, b, 1.0)).eps) / 2
    x, residuals, rank, singular_values = _core.lstsq(a, b, rcond, False)
    if a.shape[0] <= a.shape[1] or rank != a.shape[1]:
        residuals = residuals[:0]
    return x, residuals, _core.astype(rank, "int32")[()], singular_values


def tensorsolve(a: ArrayLike, b: ArrayLike, axes: Sequence[int] | None = None) -> ndarray:
    """The x for which `tensordot(a, x, x.ndim)` is `b`, once `axes` of `a` are moved to its end."""
    a, b = asarrays(a, b)
    if axes is not None:
        a = gp.moveaxis(a, axes, tuple(range(-len(axes), 0)))
    shape = a.shape[b.ndim :]
    order = math.prod(shape)
    if a.size != order**2:
        raise LinAlgError(f"tensorsolve: a of shape {a.shape} is not square for b of {b.shape}")
    return _core.reshape(solve(_core.reshape(a, (order, order)), flat(b)), shape)


def tensorinv(a: ArrayLike, ind: int = 2) -> ndarray:
    """The inverse under tensordot(), taking the first `ind` axes for the rows."""
    if ind <= 0:
        raise ValueError("Invalid ind argument.")
    x = asarray(a)
    rows, columns = x.shape[:ind], x.shape[ind:]
    return _core.reshape(
        inv(_core.reshape(x, (math.prod(rows), math.prod(columns)))), columns + rows
    )
