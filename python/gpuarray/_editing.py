"""Copies with elements added or left out."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

import numpy

import gpuarray as gp
from gpuarray import _core
from gpuarray._axes import normalize_axes, normalize_axis
from gpuarray._convert import asarray, device_of, is_array
from gpuarray._layout import along
from gpuarray._ranges import positions

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, Axes

__all__ = ["delete", "insert", "trim_zeros"]


def _along_one_axis(axis: int | None, arr: ArrayLike, *others: object) -> tuple[ndarray, int]:
    x = asarray(arr, device=device_of(arr, *others))
    return (_core.reshape(x, -1), 0) if axis is None else (x, normalize_axis(axis, x.ndim))


def _as_places(name: str, obj: Any, x: ndarray) -> ndarray:
    """Integers or a mask."""
    places = asarray(obj, device=x.device)
    if places.size == 0 and not (is_array(obj) or isinstance(obj, numpy.ndarray)):
        return _core.astype(places, numpy.int64)
    if places.dtype.kind not in "biu":
        raise IndexError(f"{name}: positions must be integers or a mask, not {places.dtype}")
    return places


def _is_integer(obj: object) -> bool:
    return isinstance(obj, int | numpy.integer) and not isinstance(obj, bool)


def _check_place(place: int, axis: int, length: int, end: int) -> None:
    if not -length <= place < end:
        raise IndexError(f"index {place} is out of bounds for axis {axis} with size {length}")


def _splice(x: ndarray, axis: int, start: int, stop: int, *new: ndarray) -> ndarray:
    parts = (x[along(axis, slice(start))], *new, x[along(axis, slice(stop, None))])
    return _core.concat(parts, axis)


def delete(arr: ArrayLike, obj: Any, axis: int | None = None) -> ndarray:
    """A copy without the slices at `obj`: a position, a slice, positions or a mask.

    By default the array is flattened first.
    """
    x, axis = _along_one_axis(axis, arr, obj)
    length = x.shape[axis]
    if _is_integer(obj):
        _check_place(obj, axis, length, length)
        obj = slice(int(obj) % length, int(obj) % length + 1)
    if not isinstance(obj, slice):
        obj = _as_places("delete", obj, x)
        if obj.dtype == bool and obj.shape != (length,):
            raise ValueError(f"delete: the mask has the shape {obj.shape}, not ({length},)")
    elif (gone := range(length)[obj]).step == 1:
        return _splice(x, axis, gone.start, gone.start + len(gone))
    kept = _core.full(x.device, bool, length, True)
    kept[obj] = False
    return _core.take(x, _core.flatnonzero(kept), axis)


def _insert_at(x: ndarray, axis: int, place: int, values: ndarray) -> ndarray:
    length = x.shape[axis]
    _check_place(place, axis, length, length + 1)
    place += length if place < 0 else 0
    shape = (*x.shape[:axis], values.shape[axis], *x.shape[axis + 1 :])
    return _splice(x, axis, place, place, _core.full(x.device, x.dtype, shape, values))


def _insert_each(x: ndarray, axis: int, places: ndarray, values: ndarray) -> ndarray:
    length = x.shape[axis]
    places = asarray(places, numpy.int64)
    if (outside := places[(places < -length) | (places > length)]).size:
        _check_place(int(outside[0]), axis, length, length + 1)
    places = _core.where(places < 0, places + length, places)
    # Each moves up by the number that go in before it.
    places[gp.argsort(places, kind="stable")] += positions(places.size, x.device)
    old = _core.full(x.device, bool, length + places.size, True)
    old[places] = False
    result = _core.empty(x.device, x.dtype, (*x.shape[:axis], old.size, *x.shape[axis + 1 :]))
    result[along(axis, places)] = values
    result[along(axis, old)] = x
    return result


def insert(arr: ArrayLike, obj: Any, values: ArrayLike, axis: int | None = None) -> ndarray:
    """A copy with `values` before the slices at `obj`: a position, a slice, positions or a mask.

    By default the array is flattened first.
    """
    x, axis = _along_one_axis(axis, arr, obj, values)
    new = gp.array(values, x.dtype, copy=None, ndmin=x.ndim, device=x.device)
    if _is_integer(obj):
        return _insert_at(x, axis, int(obj), _core.moveaxis(new, 0, axis))
    if isinstance(obj, slice):
        obj = gp.arange(*obj.indices(x.shape[axis]), device=x.device)
    places = _as_places("insert", obj, x)
    if places.ndim > 1 or (places.dtype == bool and places.ndim == 0):
        raise ValueError(f"insert: positions are a number or a vector, not of shape {places.shape}")
    if places.dtype == bool:
        places = _core.flatnonzero(places)
    if places.ndim == 0:
        return _insert_at(x, axis, operator.index(places), _core.moveaxis(new, 0, axis))
    if places.size == 1:
        return _insert_at(x, axis, places._item(), new)
    return _insert_each(x, axis, places, new)


def trim_zeros(filt: ArrayLike, trim: str = "fb", axis: Axes = None) -> ndarray:
    """A view without the slices of zeros at the front ("f") and the back ("b") of the given axes.

    It waits for the array.
    """
    x, sides = asarray(filt), trim.lower()
    if sides not in ("f", "b", "fb", "bf"):
        raise ValueError(f"trim_zeros: trim is 'f', 'b' or 'fb', not {trim!r}")
    bounds = [slice(None)] * x.ndim
    for one in normalize_axes(axis, x.ndim):
        used = _core.flatnonzero(_core.any(x, [i for i in range(x.ndim) if i != one], False))
        first, last = (int(used[0]), int(used[-1])) if used.size else (x.shape[one], -1)
        bounds[one] = slice(first if "f" in sides else None, last + 1 if "b" in sides else None)
    return x[(*bounds, ...)]
