"""Norms and condition numbers."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from numpy.linalg import LinAlgError

import gpuarray as gp
from gpuarray import _core
from gpuarray._axes import normalize_axes
from gpuarray._convert import asarray
from gpuarray._numeric import inexact, value
from gpuarray.linalg._checks import matrices, squares

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, Axes


# As gpa_norm_kind.
_MATRIX_NORMS = {
    None: 0,
    "fro": 0,
    "f": 0,
    "nuc": 1,
    1: 2,
    -1: 3,
    2: 4,
    -2: 5,
    math.inf: 6,
    -math.inf: 7,
}


def vector_norm(
    x: ArrayLike, /, *, axis: Axes = None, keepdims: bool = False, ord: float | str | None = 2
) -> ndarray:
    """`sum(abs(x) ** ord) ** (1 / ord)` over the axes, or its limit for an infinite `ord`.

    An `ord` of 0 counts the elements that are not 0.
    """
    if isinstance(ord, str):
        raise ValueError(f"Invalid norm order '{ord}' for vectors")
    return _core.vector_norm(x, axis, 2 if ord is None else ord, keepdims)


def matrix_norm(
    x: ArrayLike, /, *, keepdims: bool = False, ord: float | str | None = "fro"
) -> ndarray:
    """A norm of each matrix: "fro", "nuc", or 1, 2 or inf with either sign."""
    if ord not in _MATRIX_NORMS:
        raise ValueError(f"Invalid norm order {ord!r} for matrices.")
    return _core.matrix_norm(x, _MATRIX_NORMS[ord], keepdims)


def norm(
    x: ArrayLike, ord: float | str | None = None, axis: Axes = None, keepdims: bool = False
) -> ndarray:
    """vector_norm() over one axis or matrix_norm() over two; by default, the 2-norm of all."""
    array = asarray(x)
    if ord is None and axis is None:
        return vector_norm(array, keepdims=keepdims)
    axes = normalize_axes(axis, array.ndim)
    if len(axes) == 1:
        return vector_norm(array, axis=axes, keepdims=keepdims, ord=ord)
    if len(axes) != 2:
        raise ValueError("Improper number of dimensions to norm.")
    result = matrix_norm(gp.moveaxis(array, axes, (-2, -1)), keepdims=keepdims, ord=ord)
    return gp.moveaxis(result, (-2, -1), axes) if keepdims else result


def cond(x: ArrayLike, p: float | str | None = None) -> ndarray:
    """The norm `p`, by default 2, of each matrix times that of its inverse; inf if it has none."""
    a = inexact(matrices(x))
    if 0 in a.shape[-2:]:
        raise LinAlgError("cond is not defined on empty arrays")
    # What would make a solver fail is replaced by the identity, and answered apart.
    usable = gp.all(gp.isfinite(a), axis=(-2, -1))
    by_singular_values = p in (None, 2, -2)
    if not by_singular_values:
        usable = usable & (_core.slogdet(squares(a))[0] != 0)
    identity = gp.eye(a.shape[-2], a.shape[-1], dtype=a.dtype, device=a.device)
    safe = _core.where(usable[..., None, None], a, identity)
    if by_singular_values:
        s = _core.svdvals(safe)
        ratio = s[..., -1] / s[..., 0] if p == -2 else s[..., 0] / s[..., -1]
    else:
        ratio = matrix_norm(safe, ord=p) * matrix_norm(_core.inv(safe), ord=p)
    ratio = _core.where(usable & ~gp.isnan(ratio), ratio, math.inf)
    return value(_core.where(gp.any(gp.isnan(a), axis=(-2, -1)), math.nan, ratio))
