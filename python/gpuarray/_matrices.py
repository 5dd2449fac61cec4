"""Diagonals and triangles."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING

import numpy

import gpuarray as gp
from gpuarray import _core
from gpuarray._convert import asarray, chosen_device
from gpuarray._dtypes import as_dtype
from gpuarray._indexing import writable
from gpuarray._layout import as_order, read_only
from gpuarray._promotion import promote_types
from gpuarray._ranges import positions

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, DeviceLike, DTypeLike

__all__ = [
    "diag",
    "diagflat",
    "diagonal",
    "eye",
    "fill_diagonal",
    "identity",
    "tri",
    "tril",
    "triu",
    "vander",
]


def eye(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: DTypeLike = float,
    order: str | None = "C",
    *,
    device: DeviceLike = None,
    like: ArrayLike = None,
) -> ndarray:
    """A matrix of zeros with ones on diagonal `k`. The main diagonal is 0, and 1 is above it."""
    columns = N if M is None else M
    offset = max(-int(N), min(k, int(columns)))  # `k` need not fit 64 bits.
    x = _core.eye(chosen_device(device, like), as_dtype(dtype), N, columns, offset)
    return x if as_order(order, "C", "CF") == "C" else gp.copy(x, "F")


def identity(
    n: int, dtype: DTypeLike = None, *, device: DeviceLike = None, like: ArrayLike = None
) -> ndarray:
    """The identity matrix of `n` rows."""
    return eye(n, dtype=dtype, device=device, like=like)


def tri(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: DTypeLike = float,
    *,
    device: DeviceLike = None,
    like: ArrayLike = None,
) -> ndarray:
    """A matrix with ones on and below diagonal `k`, and zeros above it."""
    shape = (max(N, 0), max(N if M is None else M, 0))
    return _core.tril(gp.ones(shape, dtype, device=device, like=like), k)


def tril(m: ArrayLike, k: int = 0) -> ndarray:
    """A copy of the matrices in the last two axes, with zeros above diagonal `k`."""
    return _core.tril(m, k)


def triu(m: ArrayLike, k: int = 0) -> ndarray:
    """A copy of the matrices in the last two axes, with zeros below diagonal `k`."""
    return _core.triu(m, k)


def diagonal(a: ArrayLike, offset: int = 0, axis1: int = 0, axis2: int = 1) -> ndarray:
    """A read-only view of the elements at `i` on `axis1` and `i + offset` on `axis2`.

    Those two axes go, and `i` runs along a new last one.
    """
    x = asarray(a)
    if x.ndim < 2:
        raise ValueError(f"diagonal: needs at least two axes, not the shape {x.shape}")
    return read_only(_core.diagonal(x, offset, axis1, axis2))


def diag(v: ArrayLike, k: int = 0) -> ndarray:
    """For a vector, a matrix with it on diagonal `k`. For a matrix, a view of that diagonal."""
    x = asarray(v)
    return diagonal(x, k) if x.ndim == 2 else _core.diag(x, k)


def diagflat(v: ArrayLike, k: int = 0) -> ndarray:
    """A matrix with all the elements of `v` on diagonal `k`."""
    return _core.diag(_core.reshape(v, -1), k)


def fill_diagonal(a: ndarray, val: ArrayLike, wrap: bool = False) -> None:
    """Write `val`, repeated as needed, to the elements of `a` whose coordinates are all equal.

    With `wrap`, the diagonal of a tall matrix starts again one row after it ends.
    """
    a = writable("fill_diagonal", a)
    if a.ndim < 2:
        raise ValueError("array must be at least 2-d")
    if a.ndim > 2 and len(set(a.shape)) > 1:
        raise ValueError("All dimensions of input must be of equal length")
    values = _core.reshape(asarray(val, a.dtype, device=a.device), -1)
    if values.size == 0 or a.size == 0:
        return
    if wrap and a.ndim == 2 and a.shape[0] > a.shape[1]:
        gp.put(a, gp.arange(0, a.size, a.shape[1] + 1, device=a.device), values)
        return
    while a.ndim > 1:
        a = _core.diagonal(a, 0, 0, 1)
    _core.assign(a, gp.resize(values, a.size))


def vander(x: ArrayLike, N: int | None = None, increasing: bool = False) -> ndarray:
    """A matrix whose `N` columns are the powers of a vector, by default the highest first."""
    x = asarray(x)
    if x.ndim != 1:
        raise ValueError(f"vander: takes a vector, not the shape {x.shape}")
    count = x.size if N is None else operator.index(N)
    if count < 0:
        raise ValueError(f"vander: the number of columns, {count}, is negative")
    column = _core.astype(x, promote_types(x.dtype, numpy.int64))[:, None]
    factors = _core.where(positions(count, x.device) == 0, 1, column)
    powers = _core.cumulative_prod(factors, 1, None, False)
    return powers if increasing else gp.copy(powers[:, ::-1], "C")
