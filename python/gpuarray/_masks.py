"""Finding, choosing and writing elements by conditions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, overload

import numpy

from gpuarray import _core
from gpuarray._axes import normalize_axis
from gpuarray._convert import asarray, asarrays, device_of, is_array, is_weak
from gpuarray._indexing import apply_mode, as_indices, writable
from gpuarray._joining import promoted
from gpuarray._out import store
from gpuarray._promotion import check_cast, result_type
from gpuarray._reductions import as_mask
from gpuarray._repeating import resize

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike

__all__ = [
    "argwhere",
    "choose",
    "compress",
    "copyto",
    "extract",
    "flatnonzero",
    "nonzero",
    "place",
    "putmask",
    "select",
    "where",
]


def nonzero(a: ArrayLike) -> tuple[ndarray, ...]:
    """The coordinates of the elements that are not zero: a vector for each axis. It waits."""
    return _core.nonzero(a)


def flatnonzero(a: ArrayLike) -> ndarray:
    """The places, in C order, of the elements that are not zero. It waits."""
    return _core.flatnonzero(a)


def argwhere(a: ArrayLike) -> ndarray:
    """The coordinates of the elements that are not zero: a row for each element. It waits."""
    x = asarray(a)
    if x.ndim == 0:
        return _core.empty(x.device, numpy.int64, (int(bool(x)), 0))
    return _core.stack(_core.nonzero(x), 1)


@overload
def where(condition: ArrayLike, /) -> tuple[ndarray, ...]: ...
@overload
def where(condition: ArrayLike, x: ArrayLike, y: ArrayLike, /) -> ndarray: ...
def where(
    condition: ArrayLike, x: ArrayLike = None, y: ArrayLike = None, /
) -> ndarray | tuple[ndarray, ...]:
    """`x` where the condition holds, and `y` elsewhere. Without those two it is nonzero()."""
    if x is None and y is None:
        return _core.nonzero(condition)
    if x is None or y is None:
        raise ValueError("either both or neither of x and y should be given")
    try:
        return _core.where(condition, x, y)
    except OverflowError:
        # An integer of over 64 bits may still fit the float that it meets.
        return _core.where(condition, *promoted((x, y), device_of(condition, x, y)))


def compress(
    condition: ArrayLike, a: ArrayLike, axis: int | None = None, out: ndarray | None = None
) -> ndarray:
    """The slices along an axis for which a vector is true. By default `a` is flat. It waits."""
    x, mask = asarrays(a, condition)
    if mask.ndim != 1:
        raise ValueError(f"compress: the condition must be a vector, not of shape {mask.shape}")
    if x.ndim == 0:
        x = x[None]
    length = x.size if axis is None else x.shape[normalize_axis(axis, x.ndim)]
    if mask.size > length and _core.any(mask[length:], None, False):
        raise IndexError(f"compress: the condition is true beyond the axis's length, {length}")
    return store(_core.take(x, _core.flatnonzero(mask), axis), out)


def extract(condition: ArrayLike, arr: ArrayLike) -> ndarray:
    """The elements for which the condition is true, both read in C order. It waits."""
    x, mask = asarrays(arr, condition)
    return compress(_core.reshape(mask, -1), x)


def select(
    condlist: Sequence[ArrayLike], choicelist: Sequence[ArrayLike], default: ArrayLike = 0
) -> ndarray:
    """At each place, the choice of the first condition that holds there, or else `default`."""
    if len(condlist) != len(choicelist) or len(condlist) == 0:
        raise ValueError(f"select: has {len(condlist)} conditions and {len(choicelist)} choices")
    device = device_of(condlist, choicelist, default)
    *choices, result = promoted([*choicelist, default], device)
    for i in reversed(range(len(choices))):
        condition = asarray(condlist[i], device=device)
        if condition.dtype != bool:
            raise TypeError(f"select: condition {i} is of {condition.dtype}, not of bool")
        result = _core.where(condition, choices[i], result)
    return result


def choose(
    a: ArrayLike, choices: ArrayLike, out: ndarray | None = None, mode: str = "raise"
) -> ndarray:
    """At each place, the element of the choice whose number `a` has there.

    A number out of range is wrapped or clipped if `mode` says "wrap" or "clip". If not, this waits
    for `a`, and raises ValueError for one.
    """
    device, count = device_of(a, choices, out), len(choices)
    if count == 0:
        raise ValueError("choose: there are no choices")
    numbers = apply_mode(asarray(as_indices("choose", a, device), numpy.int64), count, mode)
    if mode == "raise" and _core.any((numbers < 0) | (numbers >= count), None, False):
        raise ValueError(f"choose: an index is not from 0 to {count - 1}")
    if is_array(choices):
        last = _core.moveaxis(choices, 0, -1)
        table = _core.expand_dims(last, range(numbers.ndim + 1 - last.ndim))
        picks = _core.expand_dims(numbers, (*range(table.ndim - 1 - numbers.ndim), -1))
        return store(_core.squeeze(_core.take_along_axis(table, picks, -1), -1), out)
    options = promoted(choices, device)
    result = options[0]
    for number, option in enumerate(options):
        result = _core.where(numbers == number, option, result)
    return store(result, out)


def copyto(
    dst: ndarray, src: ArrayLike, casting: str = "same_kind", where: ArrayLike = True
) -> None:
    """Write `src`, which broadcasts, into `dst`, at the places where `where` is true."""
    x = writable("copyto", dst)
    # A Python number has the dtype that it would have in an operation with `dst`.
    dtype = result_type(x.dtype, src) if is_weak(src) else None
    values = asarray(src, dtype, device=x.device)
    check_cast(values.dtype, x.dtype, casting)
    if where is not True:
        values = _core.where(as_mask(where, x), asarray(values, x.dtype), x)
    x[...] = values


def _masked_write(name: str, a: ndarray, mask: ArrayLike, values: ArrayLike) -> tuple[Any, ...]:
    """The target, the mask in its shape, and the values as a vector of its dtype."""
    x = writable(name, a)
    chosen = asarray(mask, bool, device=x.device)
    if chosen.size != x.size:
        raise ValueError(f"{name}: the mask has {chosen.size} elements, and the array {x.size}")
    if is_array(values) or isinstance(values, numpy.ndarray):
        check_cast(values.dtype, x.dtype, "safe")
    vector = _core.reshape(asarray(values, x.dtype, device=x.device), -1)
    return x, _core.reshape(chosen, x.shape), vector


def putmask(a: ndarray, /, mask: ArrayLike, values: ArrayLike) -> None:
    """Where the mask is true, write the element that `values`, repeated to fill `a`, has there."""
    x, chosen, vector = _masked_write("putmask", a, mask, values)
    if vector.size:
        _core.assign(x, _core.where(chosen, resize(vector, x.shape), x))


def place(arr: ndarray, mask: ArrayLike, vals: ArrayLike) -> None:
    """Write `vals` one after another, and again as needed, to the places where the mask is true."""
    x, chosen, vector = _masked_write("place", arr, mask, vals)
    if vector.size:
        turns = (_core.cumulative_sum(chosen, None, numpy.int64, False) - 1) % vector.size
        _core.assign(x, _core.where(chosen, vector[_core.reshape(turns, x.shape)], x))
    elif _core.any(chosen, None, False):
        raise ValueError("place: there are no values to write")
