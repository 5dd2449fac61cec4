"""Making indices: of diagonals and triangles, between flat and full, and for loops."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy
from numpy import index_exp, ndindex, s_

from gpuarray import _core
from gpuarray._convert import asarray, device_of
from gpuarray._indexing import apply_mode, as_indices
from gpuarray._layout import as_ints, as_order
from gpuarray._matrices import tri
from gpuarray._ranges import positions

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, DeviceLike, ShapeLike

__all__ = [
    "diag_indices",
    "diag_indices_from",
    "index_exp",
    "mask_indices",
    "ndenumerate",
    "ndindex",
    "ravel_multi_index",
    "s_",
    "tril_indices",
    "tril_indices_from",
    "triu_indices",
    "triu_indices_from",
    "unravel_index",
]


def diag_indices(n: int, ndim: int = 2, *, device: DeviceLike = None) -> tuple[ndarray, ...]:
    """The index of the main diagonal of an array with `ndim` axes of length `n`."""
    return (positions(n, device),) * ndim


def diag_indices_from(arr: ArrayLike) -> tuple[ndarray, ...]:
    """diag_indices() for an array's shape."""
    x = asarray(arr)
    if x.ndim < 2 or len(set(x.shape)) > 1:
        raise ValueError(f"diag_indices_from: needs two or more equal axes, not {x.shape}")
    return diag_indices(len(x), x.ndim, device=x.device)


def tril_indices(
    n: int, k: int = 0, m: int | None = None, *, device: DeviceLike = None
) -> tuple[ndarray, ...]:
    """The rows and the columns of an `n` by `m` matrix's elements on and below diagonal `k`."""
    return _core.nonzero(tri(n, m, k, bool, device=device))


def triu_indices(
    n: int, k: int = 0, m: int | None = None, *, device: DeviceLike = None
) -> tuple[ndarray, ...]:
    """The rows and the columns of an `n` by `m` matrix's elements on and above diagonal `k`."""
    return _core.nonzero(~tri(n, m, k - 1, bool, device=device))


def _as_matrix(name: str, arr: ArrayLike) -> ndarray:
    x = asarray(arr)
    if x.ndim != 2:
        raise ValueError(f"{name}: takes a matrix, not the shape {x.shape}")
    return x


def tril_indices_from(arr: ArrayLike, k: int = 0) -> tuple[ndarray, ...]:
    """tril_indices() for a matrix's shape."""
    x = _as_matrix("tril_indices_from", arr)
    return tril_indices(x.shape[0], k, x.shape[1], device=x.device)


def triu_indices_from(arr: ArrayLike, k: int = 0) -> tuple[ndarray, ...]:
    """triu_indices() for a matrix's shape."""
    x = _as_matrix("triu_indices_from", arr)
    return triu_indices(x.shape[0], k, x.shape[1], device=x.device)


def mask_indices(
    n: int, mask_func: Callable[[ndarray, int], ArrayLike], k: int = 0, *, device: DeviceLike = None
) -> tuple[ndarray, ...]:
    """The index of what a function such as triu() keeps of a square matrix of `n` rows."""
    return _core.nonzero(mask_func(_core.full(device, numpy.int64, (n, n), 1), k))


def _is_outside(indices: ndarray, length: int) -> ndarray:
    return (indices < 0) | (indices >= length)


def _checked_size(name: str, shape: tuple[int, ...]) -> int:
    if any(length < 0 for length in shape) or math.prod(shape) >= 2**63:
        raise ValueError(f"{name}: no array can have the shape {shape}")
    return math.prod(shape)


def ravel_multi_index(
    multi_index: ArrayLike,
    dims: ShapeLike,
    mode: str | Sequence[str] = "raise",
    order: str | None = "C",
) -> ndarray:
    """The flat places of coordinates, which are an array for each axis of the shape `dims`.

    The modes, one or one for each axis, are take()'s. "raise" waits, and takes no negative index.
    """
    shape, device = as_ints(dims), device_of(multi_index)
    modes = [mode] * len(shape) if isinstance(mode, str) else mode
    if not len(multi_index) == len(modes) == len(shape):
        raise ValueError(f"ravel_multi_index: {shape} needs {len(shape)} coordinates and modes")
    size = _checked_size("ravel_multi_index", shape)
    axes = sorted(range(len(shape)), reverse=as_order(order, "C", "CF") == "F")
    flat, outside = asarray(0, device=device), asarray(size == 0, device=device)
    for axis in axes:
        given = asarray(as_indices("ravel_multi_index", multi_index[axis], device), numpy.int64)
        coordinate = apply_mode(given, shape[axis], modes[axis])
        outside = outside | _is_outside(coordinate, shape[axis])
        flat = flat * shape[axis] + coordinate
    if ("raise" in modes or size == 0) and _core.any(outside, None, False):
        raise ValueError(f"ravel_multi_index: a coordinate is outside the shape {shape}")
    return flat


def unravel_index(
    indices: ArrayLike, shape: ShapeLike, order: str | None = "C"
) -> tuple[ndarray, ...]:
    """The coordinates in a shape of flat places: an array for each axis. It waits to check them."""
    lengths = as_ints(shape)
    rest = asarray(as_indices("unravel_index", indices, device_of(indices)), numpy.int64)
    size = _checked_size("unravel_index", lengths)
    if _core.any(_is_outside(rest, size), None, False) or (rest.ndim and not lengths):
        raise ValueError(f"unravel_index: an index is outside the shape {lengths}")
    step = -1 if as_order(order, "C", "CF") == "C" else 1
    coordinates = []
    for length in lengths[::step]:
        coordinates.append(rest % length)
        rest = rest // length
    return tuple(coordinates[::step])


class ndenumerate:
    """An iterator over (coordinates, element), in C order. Each element is an array of no axes."""

    def __init__(self, arr: ArrayLike) -> None:
        self._array = asarray(arr)
        self._places = ndindex(self._array.shape)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> tuple[tuple[Any, ...], ndarray]:
        place = next(self._places)
        return place, self._array[place]
