"""Anything as an array, and arrays as NumPy's."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any, TypeGuard

import numpy

from gpuarray import _core
from gpuarray._device import Device, as_device
from gpuarray._dtypes import as_dtype, kind_of, native
from gpuarray._foreign import share
from gpuarray._layout import as_order

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, DeviceLike, DTypeLike

__all__ = ["array", "asanyarray", "asarray", "asnumpy"]

_MAX_DIMS = 32
_WEAK = (bool, int, float, complex)
_LISTS = (list, tuple)
_HOST = (*_LISTS, range, numpy.ndarray, numpy.generic, *_WEAK)


def is_array(x: object) -> TypeGuard[ndarray]:
    return isinstance(x, _core.Array)


def is_weak(x: object) -> bool:
    """Whether it is a Python number, which takes its dtype from the arrays beside it."""
    return type(x) in _WEAK


def device_of(*objects: object, _depth: int = 0) -> Device | None:
    """The device of the first array among the objects, or in lists among them."""
    for x in objects:
        if is_array(x):
            return x.device
    for x in objects:
        if isinstance(x, _LISTS) and _depth <= _MAX_DIMS and not _holds_only_numbers(x):
            device = device_of(*x, _depth=_depth + 1)
            if device is not None:
                return device
    return None


def _holds_only_numbers(items: list[Any] | tuple[Any, ...]) -> bool:
    return set(map(type, items)).issubset(_WEAK)


def chosen_device(device: DeviceLike, like: ArrayLike) -> DeviceLike:
    """The device that the keywords `device` and `like` ask for; None if neither does."""
    if like is None:
        return device
    if not hasattr(like, "__array_function__") and not is_array(like):
        raise TypeError(f"`like` must be an array, not {type(like).__name__}")
    return device_of(like) if device is None else device


def asarrays(*objects: ArrayLike) -> tuple[ndarray, ...]:
    """Each as an array. Those from the host go to the device of the first that is on one."""
    device = device_of(*objects)
    return tuple(placed(x, device) for x in objects)


def placed(x: ArrayLike, device: DeviceLike, dtype: DTypeLike = None) -> ndarray:
    """An array as it is, wherever that is; anything else copied to `device`, as `dtype`."""
    return x if is_array(x) else asarray(x, dtype, device=device)


def _upload(x: ArrayLike, dtype: DTypeLike, device: DeviceLike) -> ndarray:
    if type(x).__name__ == "MaskedArray" and isinstance(x, numpy.ma.MaskedArray):
        raise TypeError("gpuarray has no masked arrays: pass x.filled() or x.data")
    if type(x) is int and dtype is not None and as_dtype(dtype).kind in "iu":
        # NumPy 1 would wrap one that is out of range.
        return _core.full(device, dtype, (), x)
    # An array is cast on the device, whose rule for floats out of range is the same everywhere.
    typed = isinstance(x, numpy.ndarray) and x.dtype.kind in "biufc" and x.itemsize <= 8
    host = numpy.asarray(x, None if typed or dtype is None else as_dtype(dtype))
    dtype = native(host.dtype)
    if host.ndim == 0:
        number = float(host) if kind_of(dtype) == "f" else host.item()
        # A fill is an argument of the kernel that uses it, and needs no copy. A NaN keeps its bits.
        if number == number:
            return _core.full(device, dtype, (), number)
    if host.dtype != dtype or not host.flags.aligned:
        host = host.astype(dtype)
    return _core.upload(host, dtype, device)


def _from_other(x: ArrayLike, dtype: DTypeLike, device: DeviceLike) -> ndarray:
    if isinstance(x, _LISTS) and not _holds_only_numbers(x) and (home := device_of(x)) is not None:
        device = home if device is None else device
        return _core.stack([asarray(item, dtype, device=device) for item in x], 0)
    return _upload(x, dtype, device)


def with_order(x: ndarray, order: str | None) -> ndarray:
    """`x`, or a copy if its elements are not in that order: C, F, or A or K for either."""
    order = as_order(order, "K")
    if order == "C":
        return x if _core.is_contiguous(x) else _core.ascontiguous(x)
    if order == "F":
        return x if _core.is_fortran(x) else _core.ascontiguous(x.T).T
    return x


def asarray(
    a: ArrayLike,
    dtype: DTypeLike = None,
    order: str | None = None,
    *,
    device: DeviceLike = None,
    copy: bool | None = None,
    like: ArrayLike = None,
) -> ndarray:
    """`a` as an array, copied only if it has to be or `copy` is true.

    An array stays on its device unless `device` is given, and so does another library's array on
    a GPU, whose memory is shared. Anything from the host is copied, to the current device. With
    `copy=False`, "cpu" shares the host's memory too, and needing a copy raises ValueError.
    """
    if like is not None:
        device = chosen_device(device, like)
    elif dtype is None and order is None and device is None and not copy and is_array(a):
        return a
    source = a if is_array(a) else share(a, device, copy)
    if source is None and copy is False:
        raise ValueError("Unable to avoid copy while creating an array as requested.")
    a = _from_other(a, dtype, device) if source is None else source
    x: ndarray = a
    if device is not None and (target := as_device(device)) != x.device:
        x = _core.to_device(x, target)
    if dtype is not None and as_dtype(dtype) != x.dtype:
        x = _core.astype(x, dtype)
    if order is not None:
        x = with_order(x, order)
    if x is source:
        return _core.copy(x) if copy else x
    if copy is False:
        raise ValueError("Unable to avoid copy while creating an array as requested.")
    return x


asanyarray = asarray


def array(
    object: ArrayLike,
    dtype: DTypeLike = None,
    *,
    copy: bool | None = True,
    order: str | None = "K",
    subok: bool = False,
    ndmin: int = 0,
    ndmax: int = _MAX_DIMS,
    device: DeviceLike = None,
    like: ArrayLike = None,
) -> ndarray:
    """A new array with the elements of `object`, and from `ndmin` to `ndmax` axes."""
    x = asarray(object, dtype, order, device=device, copy=copy, like=like)
    if max(x.ndim, ndmin) > ndmax:
        raise ValueError(f"array: the result would have over {ndmax} axes")
    return x[(None,) * (ndmin - x.ndim)] if x.ndim < ndmin else x


def asnumpy(a: ArrayLike, order: str = "K", out: numpy.ndarray | None = None) -> numpy.ndarray:
    """A copy of an array on the host, as a numpy.ndarray. It waits for the array.

    `out`, if given, is a NumPy array of the same shape and dtype, which is filled and returned.
    """
    if not is_array(a):
        if out is not None:
            raise TypeError("asnumpy: `out` is only for copying from a gpuarray.ndarray")
        return numpy.asarray(a, order=order)  # type: ignore[call-overload,no-any-return]
    if out is None:
        fortran = order == "F" or (order in ("A", "K") and _core.is_fortran(a))
        out = numpy.empty(a.shape, a.dtype, "F" if fortran else "C")
    elif (out.shape, out.dtype) != (a.shape, a.dtype):
        raise ValueError(
            f"asnumpy: `out` is {out.dtype} of shape {out.shape}, not {a.dtype} of shape {a.shape}"
        )
    _core.download(a, out)
    return out


def _is_operand(x: object) -> bool:
    """Whether an operator takes `x`. Any other class gets to handle the operation itself."""
    return isinstance(x, _HOST) and getattr(type(x), "__array_ufunc__", True) is not None


def _index_item(item: Any, device: Device) -> int | ndarray:
    """An integer or an array, for whatever the extension does not know between square brackets."""
    if not isinstance(item, bool | numpy.bool_ | numpy.ndarray) and not is_array(item):
        try:
            return int(operator.index(item))
        except TypeError:
            pass
    if isinstance(item, list | tuple | range | bool | numpy.bool_ | numpy.ndarray):
        try:
            indices = asarray(item, device=device)
        except TypeError:
            pass
        else:
            if indices.dtype.kind in "biu":
                return indices
            if indices.size == 0 and not isinstance(item, numpy.ndarray):
                return _core.astype(indices, numpy.int64)
    raise IndexError(
        "only integers, slices (`:`), ellipsis (`...`), numpy.newaxis (`None`) and integer or "
        "boolean arrays are valid indices"
    )


_core.hooks["asarray"] = placed
_core.hooks["index_item"] = _index_item
_core.hooks["is_operand"] = _is_operand
