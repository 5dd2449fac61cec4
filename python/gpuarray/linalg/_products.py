"""Products, in the forms that the array API standard gives them, and chains of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from numpy.linalg import LinAlgError

import gpuarray as gp
from gpuarray import _core
from gpuarray._convert import asarray, asarrays
from gpuarray._out import store
from gpuarray.linalg._checks import squares

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, DTypeLike


def matmul(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """`x1 @ x2`."""
    return _core.matmul(x1, x2)


def vecdot(x1: ArrayLike, x2: ArrayLike, /, *, axis: int = -1) -> ndarray:
    """The sum of `conj(x1) * x2` along the axis."""
    return _core.vecdot(x1, x2, axis)


def tensordot(x1: ArrayLike, x2: ArrayLike, /, *, axes: Any = 2) -> ndarray:
    """The same as gpuarray.tensordot()."""
    return gp.tensordot(x1, x2, axes)


def outer(x1: ArrayLike, x2: ArrayLike, /) -> ndarray:
    """The matrix of `x1[i] * x2[j]`, for two vectors."""
    a, b = asarrays(x1, x2)
    if a.ndim != 1 or b.ndim != 1:
        raise ValueError(f"outer: needs two vectors, not shapes {a.shape} and {b.shape}")
    return _core.outer(a, b)


def cross(x1: ArrayLike, x2: ArrayLike, /, *, axis: int = -1) -> ndarray:
    """Cross products of the vectors, of length 3, along the axis."""
    return _core.cross(x1, x2, axis)


def diagonal(x: ArrayLike, /, *, offset: int = 0) -> ndarray:
    """A view of `x[..., i, i + offset]`."""
    return gp.diagonal(x, offset, -2, -1)


def trace(x: ArrayLike, /, *, offset: int = 0, dtype: DTypeLike = None) -> ndarray:
    """The sum of `x[..., i, i + offset]` over `i`."""
    return _core.trace(x, offset, dtype)


def matrix_transpose(x: ArrayLike, /) -> ndarray:
    """A view with the last two axes exchanged."""
    return asarray(x).mT


def matrix_power(a: ArrayLike, n: int) -> ndarray:
    """Each matrix multiplied by itself `n` times; for a negative `n`, its inverse."""
    return _core.matrix_power(squares(a), n)


def _cheapest_splits(lengths: list[int]) -> dict[tuple[int, int], int]:
    """Where best to split each run of matrices. Matrix i is `lengths[i]` by `lengths[i + 1]`."""
    count = len(lengths) - 1
    costs = {(i, i + 1): 0 for i in range(count)}
    splits = {}
    for span in range(2, count + 1):
        for start in range(count - span + 1):
            stop = start + span
            costs[start, stop], splits[start, stop] = min(
                (costs[start, i] + costs[i, stop] + lengths[start] * lengths[i] * lengths[stop], i)
                for i in range(start + 1, stop)
            )
    return splits


def _chain(
    factors: list[ndarray], splits: dict[tuple[int, int], int], start: int, stop: int
) -> ndarray:
    if stop - start == 1:
        return factors[start]
    middle = splits[start, stop]
    return _chain(factors, splits, start, middle) @ _chain(factors, splits, middle, stop)


def multi_dot(arrays: Sequence[ArrayLike], *, out: ndarray | None = None) -> ndarray:
    """The product of matrices, in the cheapest order. The first and the last may be vectors."""
    if len(arrays) < 2:
        raise ValueError("Expecting at least two arrays.")
    first, *middle, last = asarrays(*arrays)
    if not middle:
        return gp.dot(first, last, out)
    if {x.ndim for x in middle} != {2} or not {first.ndim, last.ndim} <= {1, 2}:
        raise LinAlgError("multi_dot: all must be matrices, but for a vector at either end")
    rows = len(first) if first.ndim == 2 else 1
    columns = last.shape[1] if last.ndim == 2 else 1
    splits = _cheapest_splits([rows, *map(len, middle), len(last), columns])
    return store(_chain([first, *middle, last], splits, 0, len(arrays)), out)
