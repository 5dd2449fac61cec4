"""New arrays: filled with one value, copied, or read from host data."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy

import gpuarray as gp
from gpuarray import _core
from gpuarray._convert import (
    asarray,
    chosen_device,
    device_of,
    is_weak,
    placed,
    with_order,
)
from gpuarray._dtypes import as_dtype, host_dtype
from gpuarray._layout import as_ints, as_order, axes_in_order

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, DeviceLike, DTypeLike, ShapeLike

__all__ = [
    "asarray_chkfinite",
    "ascontiguousarray",
    "asfortranarray",
    "copy",
    "empty",
    "empty_like",
    "frombuffer",
    "fromiter",
    "fromstring",
    "full",
    "full_like",
    "ones",
    "ones_like",
    "require",
    "zeros",
    "zeros_like",
]

_UNFILLED = object()


def _make(
    device: DeviceLike, dtype: DTypeLike, shape: ShapeLike, value: Any, axes: Sequence[int] = ()
) -> ndarray:
    """An array whose axes lie in memory in the order of `axes`, by default C's."""
    dtype = as_dtype(dtype)
    if type(value) is int and dtype.kind not in "iu" and value.bit_length() > 63:
        value = float(value)
    elif value is not _UNFILLED and not is_weak(value):
        value = asarray(value, dtype, device=device or gp.get_device())
    if not axes or list(axes) == sorted(axes):
        if value is _UNFILLED:
            return _core.empty(device, dtype, shape)
        return _core.full(device, dtype, shape, value)
    # This fill is never computed: it only carries the layout.
    lengths = as_ints(shape)
    model = _core.full(device, dtype, [lengths[axis] for axis in axes], False)
    model = _core.moveaxis(model, range(len(axes)), axes)
    return _core.empty_like(model) if value is _UNFILLED else _core.full_like(model, value)


def _new(
    shape: ShapeLike, value: Any, dtype: DTypeLike, order: str | None, device: DeviceLike
) -> ndarray:
    if order == "C" and type(value) is bool:
        return _core.full(device, as_dtype(dtype), shape, value)
    if as_order(order, "C", "CF") == "C":
        return _make(device, dtype, shape, value)
    return _make(device, dtype, shape, value, range(len(as_ints(shape)))[::-1])


def _new_like(
    a: ArrayLike,
    value: Any,
    dtype: DTypeLike,
    order: str | None,
    shape: ShapeLike | None,
    device: DeviceLike,
) -> ndarray:
    x = placed(a, device)
    order = as_order(order, "K")
    lengths = x.shape if shape is None else as_ints(shape)
    axes = axes_in_order(x, order)
    if len(lengths) != x.ndim:
        fortran = order == "F" or (order == "A" and axes != sorted(axes))
        axes = sorted(range(len(lengths)), reverse=fortran)
    return _make(device or x.device, x.dtype if dtype is None else dtype, lengths, value, axes)


def empty(
    shape: ShapeLike,
    dtype: DTypeLike = None,
    order: str | None = "C",
    *,
    device: DeviceLike = None,
    like: ArrayLike = None,
) -> ndarray:
    """An array whose elements are undefined. Its memory is taken at once."""
    return _new(shape, _UNFILLED, dtype, order, chosen_device(device, like))


def zeros(
    shape: ShapeLike,
    dtype: DTypeLike = None,
    order: str | None = "C",
    *,
    device: DeviceLike = None,
    like: ArrayLike = None,
) -> ndarray:
    """An array of zeros, by default of float64."""
    return _new(shape, False, dtype, order, chosen_device(device, like))


def ones(
    shape: ShapeLike,
    dtype: DTypeLike = None,
    order: str | None = "C",
    *,
    device: DeviceLike = None,
    like: ArrayLike = None,
) -> ndarray:
    """An array of ones, by default of float64."""
    return _new(shape, True, dtype, order, chosen_device(device, like))


def full(
    shape: ShapeLike,
    fill_value: ArrayLike,
    dtype: DTypeLike = None,
    order: str | None = "C",
    *,
    device: DeviceLike = None,
    like: ArrayLike = None,
) -> ndarray:
    """An array of `fill_value`, which broadcasts to the shape and by default gives the dtype."""
    device = chosen_device(device, like) or device_of(fill_value)
    if dtype is None and is_weak(fill_value):
        dtype = numpy.asarray(fill_value).dtype
    elif dtype is None:
        fill_value = asarray(fill_value, device=device)
        dtype = fill_value.dtype
    return _new(shape, fill_value, dtype, order, device)


def empty_like(
    prototype: ArrayLike,
    dtype: DTypeLike = None,
    order: str | None = "K",
    subok: bool = True,
    shape: ShapeLike | None = None,
    *,
    device: DeviceLike = None,
) -> ndarray:
    """empty() with the dtype, order, shape and device of `prototype`, unless those are given."""
    return _new_like(prototype, _UNFILLED, dtype, order, shape, device)


def zeros_like(
    a: ArrayLike,
    dtype: DTypeLike = None,
    order: str | None = "K",
    subok: bool = True,
    shape: ShapeLike | None = None,
    *,
    device: DeviceLike = None,
) -> ndarray:
    """zeros() with the dtype, order, shape and device of `a`, unless those are given."""
    return _new_like(a, False, dtype, order, shape, device)


def ones_like(
    a: ArrayLike,
    dtype: DTypeLike = None,
    order: str | None = "K",
    subok: bool = True,
    shape: ShapeLike | None = None,
    *,
    device: DeviceLike = None,
) -> ndarray:
    """ones() with the dtype, order, shape and device of `a`, unless those are given."""
    return _new_like(a, True, dtype, order, shape, device)


def full_like(
    a: ArrayLike,
    fill_value: ArrayLike,
    dtype: DTypeLike = None,
    order: str | None = "K",
    subok: bool = True,
    shape: ShapeLike | None = None,
    *,
    device: DeviceLike = None,
) -> ndarray:
    """full() with the dtype, order, shape and device of `a`, unless those are given."""
    return _new_like(a, fill_value, dtype, order, shape, device or device_of(a, fill_value))


def copy(a: ArrayLike, order: str | None = "K", subok: bool = False) -> ndarray:
    """A new array with the elements of `a`, by default in the same order in memory."""
    x = asarray(a)
    order = as_order(order, "K")
    return _core.copy(x) if order == "K" else _new_like(x, x, None, order, None, None)


def ascontiguousarray(
    a: ArrayLike, dtype: DTypeLike = None, *, device: DeviceLike = None, like: ArrayLike = None
) -> ndarray:
    """`a` in C order and with at least one axis, copied only if it has to be."""
    x = asarray(a, dtype, "C", device=chosen_device(device, like))
    return x if x.ndim else x[None]


def asfortranarray(
    a: ArrayLike, dtype: DTypeLike = None, *, device: DeviceLike = None, like: ArrayLike = None
) -> ndarray:
    """`a` in Fortran order and with at least one axis, copied only if it has to be."""
    x = asarray(a, dtype, "F", device=chosen_device(device, like))
    return x if x.ndim else x[None]


_REQUIREMENTS = {
    **dict.fromkeys(("C", "C_CONTIGUOUS", "CONTIGUOUS"), "C"),
    **dict.fromkeys(("F", "F_CONTIGUOUS", "FORTRAN"), "F"),
    **dict.fromkeys(("A", "ALIGNED"), "A"),
    **dict.fromkeys(("W", "WRITEABLE"), "W"),
    **dict.fromkeys(("O", "OWNDATA"), "O"),
    **dict.fromkeys(("E", "ENSUREARRAY"), "E"),
}


def require(
    a: ArrayLike,
    dtype: DTypeLike = None,
    requirements: Iterable[str] | None = None,
    *,
    like: ArrayLike = None,
) -> ndarray:
    """`a`, or a copy if it lacks one of these flags: C, F, ALIGNED, WRITEABLE, OWNDATA."""
    wanted = {_REQUIREMENTS[flag.upper()] for flag in requirements or ()}
    if wanted >= {"C", "F"}:
        raise ValueError("require: an array cannot be asked to be in both C and Fortran order")
    x = asarray(a, dtype, device=chosen_device(None, like))
    x = with_order(x, "C" if "C" in wanted else "F" if "F" in wanted else None)
    if ("W" in wanted and not _core.is_writable(x)) or ("O" in wanted and x.base is not None):
        return _core.copy(x)
    return x[...] if "E" in wanted and type(x) is not gp.ndarray else x


def asarray_chkfinite(a: ArrayLike, dtype: DTypeLike = None, order: str | None = None) -> ndarray:
    """asarray() that raises ValueError for a NaN or an infinity. It waits for the array."""
    x = asarray(a, dtype, order)
    if x.dtype.kind not in "biu" and not _core.all(gp.isfinite(x), None, False):
        raise ValueError("array must not contain infs or NaNs")
    return x


def fromiter(
    iter: Iterable[Any],
    dtype: DTypeLike,
    count: int = -1,
    *,
    device: DeviceLike = None,
    like: ArrayLike = None,
) -> ndarray:
    """An array of the first `count` numbers that an iterable yields, by default of all."""
    return asarray(
        numpy.fromiter(iter, host_dtype(dtype), count), device=chosen_device(device, like)
    )


def frombuffer(
    buffer: Any,
    dtype: DTypeLike = None,
    count: int = -1,
    offset: int = 0,
    *,
    device: DeviceLike = None,
    like: ArrayLike = None,
) -> ndarray:
    """A vector with a copy of a host buffer's bytes. Unlike NumPy's, it does not share them."""
    host = numpy.frombuffer(buffer, host_dtype(dtype), count, offset)
    return asarray(host, device=chosen_device(device, like))


def fromstring(
    string: str | bytes,
    dtype: DTypeLike = float,
    count: int = -1,
    *,
    sep: str,
    device: DeviceLike = None,
    like: ArrayLike = None,
) -> ndarray:
    """A vector of the numbers in a text, which has `sep` between them."""
    if not sep:
        raise ValueError("fromstring: `sep` is empty; use frombuffer() for binary data")
    host = numpy.fromstring(string, dtype, count, sep=sep)
    return asarray(host, device=chosen_device(device, like))
