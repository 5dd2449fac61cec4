"""Changes of shape and of the order of axes. Most give views, and cost no device work."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy

from gpuarray import _core
from gpuarray._axes import normalize_axes, normalize_axis
from gpuarray._convert import asarray, asarrays, device_of, is_array
from gpuarray._creation import copy as copy_of
from gpuarray._errors import AxisError
from gpuarray._layout import as_ints, as_order, axes_in_order

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, Axes, ShapeLike

__all__ = [
    "atleast_1d",
    "atleast_2d",
    "atleast_3d",
    "broadcast_arrays",
    "broadcast_shapes",
    "broadcast_to",
    "expand_dims",
    "flip",
    "fliplr",
    "flipud",
    "matrix_transpose",
    "moveaxis",
    "ndim",
    "permute_dims",
    "ravel",
    "reshape",
    "rollaxis",
    "rot90",
    "shape",
    "size",
    "squeeze",
    "swapaxes",
    "transpose",
]


def shape(a: ArrayLike) -> tuple[int, ...]:
    """The length of each axis. Host data is not copied to a device for this."""
    if is_array(a):
        return a.shape
    return numpy.shape(a) if device_of(a) is None else asarray(a).shape


def ndim(a: ArrayLike) -> int:
    """The number of axes."""
    return len(shape(a))


def size(a: ArrayLike, axis: Axes = None) -> int:
    """The number of elements, in all or along the given axes."""
    lengths = shape(a)
    return math.prod(lengths[one] for one in normalize_axes(axis, len(lengths)))


def reshape(
    a: ArrayLike, /, shape: ShapeLike, order: str | None = "C", *, copy: bool | None = None
) -> ndarray:
    """The elements of `a`, read and placed in that order, under a shape that may have one -1.

    It is a view if the strides allow one and `copy` is not true. With `copy=False`, needing a
    copy raises ValueError.
    """
    if order != "C":
        a = asarray(a)
        axes = axes_in_order(a, as_order(order, "C", "CFA"))
        if order in ("F", "f") or axes != sorted(axes):
            return reshape(a.T, as_ints(shape)[::-1], copy=copy).T
    if copy is None:
        return _core.reshape(a, shape)
    return _core.reshape_view(copy_of(a, "C") if copy else a, shape)


def ravel(a: ArrayLike, order: str | None = "C") -> ndarray:
    """The elements as a contiguous vector, which is a view if they already lie in that order."""
    x = asarray(a)
    if order != "C":
        x = _core.permute_dims(x, axes_in_order(x, as_order(order, "C")))
    return _core.reshape(_core.ascontiguous(x), -1)


def transpose(a: ArrayLike, axes: Axes = None) -> ndarray:
    """A view whose axis `i` is axis `axes[i]` of `a`. By default the axes are reversed."""
    return asarray(a).T if axes is None else _core.permute_dims(a, axes)


permute_dims = transpose


def matrix_transpose(x: ArrayLike, /) -> ndarray:
    """A view with the last two axes exchanged."""
    return asarray(x).mT


def moveaxis(a: ArrayLike, source: ShapeLike, destination: ShapeLike) -> ndarray:
    """A view with the axes `source` at the positions `destination`, and the rest in order."""
    return _core.moveaxis(a, as_ints(source), as_ints(destination))


def rollaxis(a: ArrayLike, axis: int, start: int = 0) -> ndarray:
    """A view with `axis` moved to just before the axis that is now at `start`."""
    x = asarray(a)
    axis = normalize_axis(axis, x.ndim)
    if not -x.ndim <= start <= x.ndim:
        raise AxisError(f"rollaxis: start is {start}, and must be from {-x.ndim} to {x.ndim}")
    before = start + x.ndim if start < 0 else start
    return _core.moveaxis(x, axis, before - (axis < before))


def swapaxes(a: ArrayLike, axis1: int, axis2: int) -> ndarray:
    """A view with two axes exchanged."""
    return _core.swapaxes(a, axis1, axis2)


def squeeze(a: ArrayLike, axis: Axes = None) -> ndarray:
    """A view without the given axes of length 1, by default without all of them."""
    x = asarray(a)
    return _core.squeeze(x, None if x.ndim == 0 and axis in (0, -1) else axis)


def expand_dims(a: ArrayLike, axis: ShapeLike) -> ndarray:
    """A view with a new axis of length 1 at each given position of the result."""
    return _core.expand_dims(a, as_ints(axis))


# The index that raises an array from the number of axes that is the inner position to the key.
_RAISING: dict[int, tuple[Any, ...]] = {
    1: (None,),
    2: ((None, None), None),
    3: ((None, None, None), (None, ..., None), (..., None)),
}


def with_axes(least: int, objects: Sequence[ArrayLike]) -> tuple[ndarray, ...]:
    """Each object as an array of at least 1, 2 or 3 axes."""
    return tuple(x[_RAISING[least][x.ndim]] if x.ndim < least else x for x in asarrays(*objects))


def _one_or_all(arrays: tuple[ndarray, ...]) -> ndarray | tuple[ndarray, ...]:
    return arrays[0] if len(arrays) == 1 else arrays


def atleast_1d(*arys: ArrayLike) -> Any:
    """Each argument with at least one axis: an array for one, and a tuple for several."""
    return _one_or_all(with_axes(1, arys))


def atleast_2d(*arys: ArrayLike) -> Any:
    """atleast_1d() for two axes. A vector becomes a row."""
    return _one_or_all(with_axes(2, arys))


def atleast_3d(*arys: ArrayLike) -> Any:
    """atleast_1d() for three axes. The shapes (n,) and (m, n) become (1, n, 1) and (m, n, 1)."""
    return _one_or_all(with_axes(3, arys))


def broadcast_to(array: ArrayLike, shape: ShapeLike, subok: bool = False) -> ndarray:
    """A read-only view that repeats `array` to fill `shape`."""
    return _core.broadcast_to(array, shape)


def broadcast_shapes(*args: ShapeLike) -> tuple[int, ...]:
    """The shape to which the given shapes broadcast."""
    return numpy.broadcast_shapes(*map(as_ints, args))


def broadcast_arrays(*args: ArrayLike, subok: bool = False) -> tuple[ndarray, ...]:
    """The arrays in their common shape. Those that had another become read-only views."""
    arrays = asarrays(*args)
    common = broadcast_shapes(*(x.shape for x in arrays))
    return tuple(x if x.shape == common else _core.broadcast_to(x, common) for x in arrays)


def flip(m: ArrayLike, axis: Axes = None) -> ndarray:
    """A view that runs backwards along the given axes, by default along all."""
    return _core.flip(m, axis)


def _flip_existing(name: str, m: ArrayLike, axis: int) -> ndarray:
    x = asarray(m)
    if x.ndim <= axis:
        raise ValueError(f"{name}: an array of shape {x.shape} has no axis {axis}")
    return _core.flip(x, axis)


def flipud(m: ArrayLike) -> ndarray:
    """A view that runs backwards along the first axis."""
    return _flip_existing("flipud", m, 0)


def fliplr(m: ArrayLike) -> ndarray:
    """A view that runs backwards along the second axis."""
    return _flip_existing("fliplr", m, 1)


def rot90(m: ArrayLike, k: int = 1, axes: Sequence[int] = (0, 1)) -> ndarray:
    """A view turned by `k` right angles, from the first of two axes towards the second."""
    x = asarray(m)
    plane = {axis % x.ndim for axis in axes if -x.ndim <= axis < x.ndim}
    if len(axes) != 2 or len(plane) != 2:
        raise ValueError(f"rot90: {tuple(axes)} are not two different axes of the shape {x.shape}")
    first, second = axes
    turns = operator.index(k) % 4
    flipped = _core.flip(x, ((), second, (first, second), first)[turns])
    return _core.swapaxes(flipped, first, second) if turns % 2 else flipped
