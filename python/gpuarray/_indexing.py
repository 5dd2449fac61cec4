"""Reading and writing elements by position."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy

from gpuarray import _core
from gpuarray._axes import normalize_axis
from gpuarray._convert import asarray, asnumpy, device_of, is_array, is_weak, placed
from gpuarray._out import store
from gpuarray._repeating import resize

if TYPE_CHECKING:
    from gpuarray._device import Device
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike

__all__ = ["put", "put_along_axis", "take", "take_along_axis"]


def as_indices(name: str, indices: ArrayLike, device: Device | None) -> ndarray:
    """An array of integers. Booleans are 0 and 1, and a list without elements has no floats."""
    x = placed(indices, device)
    if x.dtype.kind in "iu":
        return x
    if x.dtype == bool or (x.size == 0 and not hasattr(indices, "dtype")):
        return _core.astype(x, numpy.int64)
    raise TypeError(f"{name}: indices must be integers, not {x.dtype}")


def apply_mode(indices: ndarray, length: int, mode: str) -> ndarray:
    """The indices wrapped round an axis, or clipped to it. For "raise" they stay as they are."""
    if mode not in ("raise", "wrap", "clip"):
        raise ValueError(f"mode is 'raise', 'wrap' or 'clip', not {mode!r}")
    if mode == "raise" or length == 0:
        return indices
    wide = asarray(indices, numpy.int64)
    if mode == "wrap":
        return wide % length
    return _core.where(wide < 0, 0, _core.where(wide < length, wide, length - 1))


def writable(name: str, a: object) -> ndarray:
    """`a`, which must be an array of ours: a write to an upload of it would be lost."""
    if not is_array(a):
        raise TypeError(f"{name}: can write only to a gpuarray.ndarray, not {type(a).__name__}")
    if not _core.is_writable(a):
        raise ValueError(f"{name}: the array is read-only")
    return a


def _check_on_host(indices: ArrayLike, axis: int, length: int) -> None:
    """Indices that start on the host need not wait for their error."""
    host = asnumpy(indices)
    for index in (int(host.min()), int(host.max())) if host.size else ():
        if not -length <= index < length:
            raise IndexError(f"index {index} is out of bounds for axis {axis} with size {length}")


def take(
    a: ArrayLike,
    indices: ArrayLike,
    axis: int | None = None,
    out: ndarray | None = None,
    mode: str = "raise",
) -> ndarray:
    """The slices at `indices` along an axis, or by default the elements at those places in C order.

    An index out of range is wrapped or clipped if `mode` says "wrap" or "clip". If not, it raises
    IndexError: at once for indices from the host, and else when the result is read.
    """
    x = placed(a, device_of(a, indices, out))
    if x.ndim == 0:
        x = x[None]
    length = x.size if axis is None else x.shape[axis := normalize_axis(axis, x.ndim)]
    places = apply_mode(as_indices("take", indices, x.device), length, mode)
    if mode == "raise" and device_of(indices) is None:
        _check_on_host(indices, axis or 0, length)
    return store(_core.take(x, places, axis), out)


def _along_axis(
    name: str, x: ndarray, indices: ArrayLike, axis: int | None
) -> tuple[ndarray, int | None]:
    places = placed(indices, x.device)
    if axis is not None:
        axis = normalize_axis(axis, x.ndim)
    if places.dtype.kind not in "iu":
        raise IndexError(f"{name}: indices must be integers, not {places.dtype}")
    if places.ndim != (1 if axis is None else x.ndim):
        raise ValueError(f"{name}: indices of shape {places.shape} do not suit the shape {x.shape}")
    pairs = () if axis is None else enumerate(zip(x.shape, places.shape, strict=True))
    if any(i != axis and one != other and 1 not in (one, other) for i, (one, other) in pairs):
        raise IndexError(f"{name}: indices of shape {places.shape} do not fit the shape {x.shape}")
    return places, axis


def take_along_axis(arr: ArrayLike, indices: ArrayLike, axis: int | None = -1) -> ndarray:
    """For each line of `arr` along an axis, its elements at the same line of `indices`."""
    x = placed(arr, device_of(arr, indices))
    places, axis = _along_axis("take_along_axis", x, indices, axis)
    return _core.take(x, places, None) if axis is None else _core.take_along_axis(x, places, axis)


def _put_flat(x: ndarray, places: ndarray, values: Any) -> None:
    if _core.is_contiguous(x):
        _core.reshape(x, -1)[places] = values
        return
    # The first coordinate is left unbounded, so that an index out of range stays so.
    rest, coordinates = asarray(places, numpy.int64), []
    for length in x.shape[:0:-1]:
        coordinates.append(rest % length)
        rest = rest // length
    x[(rest, *coordinates[::-1])] = values


def put_along_axis(arr: ndarray, indices: ArrayLike, values: ArrayLike, axis: int | None) -> None:
    """Write `values` to the elements that take_along_axis() would read."""
    x = writable("put_along_axis", arr)
    places, axis = _along_axis("put_along_axis", x, indices, axis)
    if not is_weak(values):
        values = asarray(values, x.dtype, device=x.device)
    if axis is None:
        _put_flat(x, places, values)
    else:
        _core.put_along_axis(x, places, values, axis)


def put(a: ndarray, ind: ArrayLike, v: ArrayLike, mode: str = "raise") -> None:
    """Write `v`, repeated as needed, at the places `ind` in C order. The modes are take()'s.

    With an index out of range it writes nothing.
    """
    x = writable("put", a)
    places = apply_mode(_core.reshape(as_indices("put", ind, x.device), -1), x.size, mode)
    values = asarray(v, x.dtype, device=x.device)
    if places.size and x.size == 0:
        raise IndexError("put: the array has no elements")
    if places.size and values.size:
        _put_flat(x, places, resize(values, places.size))
