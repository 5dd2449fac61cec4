"""Arrays of coordinates."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy

import gpuarray as gp
from gpuarray import _core
from gpuarray._convert import asarray, asarrays, chosen_device, is_array
from gpuarray._layout import as_ints, spread
from gpuarray._promotion import result_type
from gpuarray._ranges import arange

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, DeviceLike, DTypeLike

__all__ = ["fromfunction", "indices", "ix_", "meshgrid", "mgrid", "ogrid"]

_T = TypeVar("_T")


def _open_grid(vectors: Sequence[ndarray]) -> tuple[ndarray, ...]:
    return tuple(spread(vector, axis, len(vectors)) for axis, vector in enumerate(vectors))


def meshgrid(
    *xi: ArrayLike, copy: bool = True, sparse: bool = False, indexing: str = "xy"
) -> tuple[ndarray, ...]:
    """For each vector, an array that has its elements along one axis and repeats them on the rest.

    With "xy" indexing the first vector runs along axis 1 and the second along axis 0; with "ij"
    they keep their order. `sparse` leaves the other axes at length 1.
    """
    if indexing not in ("xy", "ij"):
        raise ValueError(f"meshgrid: indexing is 'xy' or 'ij', not {indexing!r}")
    grids = _open_grid(asarrays(*xi))
    if indexing == "xy" and len(grids) > 1:
        grids = tuple(_core.swapaxes(grid, 0, 1) for grid in grids)
    if not sparse:
        grids = gp.broadcast_arrays(*grids)
    return tuple(gp.copy(grid, "C") for grid in grids) if copy else grids


def indices(
    dimensions: Iterable[int],
    dtype: DTypeLike = int,
    sparse: bool = False,
    *,
    device: DeviceLike = None,
) -> Any:
    """The coordinates of each place in a shape: one array for each axis, stacked along a first.

    With `sparse`, they are a tuple of arrays that broadcast to that.
    """
    shape = as_ints(tuple(dimensions))
    if not sparse and any(length < 0 for length in shape):
        raise ValueError(f"indices: the shape {shape} has a negative length")
    grids = _open_grid([_core.arange_int(device, dtype or float, 0, n, 1) for n in shape])
    if sparse:
        return grids
    if not grids:
        return gp.empty(0, dtype, device=device)
    return _core.stack(_core.broadcast_arrays(grids), 0)


def fromfunction(
    function: Callable[..., _T],
    shape: Iterable[int],
    *,
    dtype: DTypeLike = float,
    device: DeviceLike = None,
    like: ArrayLike = None,
    **kwargs: Any,
) -> _T:
    """`function(i, j, ..., **kwargs)`, called once, with an array of coordinates for each axis."""
    grids = indices(shape, dtype, sparse=True, device=chosen_device(device, like))
    return function(*(gp.copy(grid, "C") for grid in gp.broadcast_arrays(*grids)), **kwargs)


def ix_(*args: ArrayLike) -> tuple[ndarray, ...]:
    """Indices that pick every combination of the given positions, or masks, one for each axis."""
    vectors = []
    for given, vector in zip(args, asarrays(*args), strict=True):
        if vector.ndim != 1:
            raise ValueError("Cross index must be 1 dimensional")
        if vector.size == 0 and not (is_array(given) or isinstance(given, numpy.ndarray)):
            vector = _core.astype(vector, numpy.int64)
        vectors.append(_core.flatnonzero(vector) if vector.dtype == bool else vector)
    return _open_grid(vectors)


def _counts_points(item: slice) -> bool:
    return isinstance(item.step, complex | numpy.complexfloating)


def slice_points(item: slice, dtype: DTypeLike = None, device: DeviceLike = None) -> ndarray:
    """The numbers that a slice stands for. An imaginary step is their count, with the end."""
    start = 0 if item.start is None else item.start
    if _counts_points(item):
        return gp.linspace(start, item.stop, int(abs(item.step)), dtype=dtype, device=device)
    return arange(start, item.stop, item.step, dtype, device=device)


class _Grid:
    """Coordinates from slices, as in `mgrid[0:4, -1:1:5j]`. An imaginary step counts points.

    `mgrid` stacks full arrays. `ogrid` gives a tuple of arrays that broadcast to those.
    """

    def __init__(self, sparse: bool) -> None:
        self.sparse = sparse

    def __getitem__(self, key: slice | Sequence[slice]) -> Any:
        if isinstance(key, slice):
            return slice_points(key)
        bounds = [(item.start or 0, item.stop, item.step or 1) for item in key]
        steps = [float(abs(s.step)) if _counts_points(s) else s.step or 1 for s in key]
        dtype = result_type(0, *(bound for both in bounds for bound in both[:2]), *steps)
        vectors = []
        for item, (start, stop, step) in zip(key, bounds, strict=True):
            if _counts_points(item):
                count = int(abs(step))
                step = (stop - start) / (count - 1) if count != 1 else 1
            else:
                count = math.ceil((stop - start) / step)
            if count < 0 and not self.sparse:
                raise ValueError(f"mgrid: the step of {item} leads away from its end")
            vectors.append(asarray(arange(count, dtype=dtype) * step + start, dtype))
        grids = _open_grid(vectors)
        return grids if self.sparse else _core.stack(_core.broadcast_arrays(grids), 0)


mgrid = _Grid(sparse=False)
ogrid = _Grid(sparse=True)
