"""Eight truth values to a byte, and back."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING

import numpy

from gpuarray import _core
from gpuarray._axes import normalize_axis
from gpuarray._convert import asarray
from gpuarray._layout import along, spread

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike

__all__ = ["packbits", "unpackbits"]


def _prepare(x: ndarray, axis: int | None, bitorder: str) -> tuple[ndarray, int, ndarray]:
    """The array, its axis, and each bit's shift along a new axis after that one."""
    if bitorder not in ("big", "little"):
        raise ValueError(f"bitorder is 'big' or 'little', not {bitorder!r}")
    if axis is None or x.ndim == 0:
        x = _core.reshape(x, -1)
    axis = normalize_axis(axis or 0, x.ndim)
    bounds = (7, -1, -1) if bitorder == "big" else (0, 8, 1)
    return x, axis, spread(_core.arange_int(x.device, numpy.uint8, *bounds), axis + 1, x.ndim + 1)


def _with_length(x: ndarray, axis: int, length: int) -> ndarray:
    """`x` cut, or extended with zeros, along an axis."""
    if length <= x.shape[axis]:
        return x[along(axis, slice(length))]
    widths = [0] * (2 * x.ndim)
    widths[2 * axis + 1] = length - x.shape[axis]
    return _core.pad_constant(x, widths, False)


def packbits(a: ArrayLike, /, axis: int | None = None, bitorder: str = "big") -> ndarray:
    """A uint8 for each eight elements along an axis, with a bit set for each that is not zero.

    By default the array is flattened first. With "big", the first element is the highest bit.
    """
    x = asarray(a)
    if x.dtype.kind not in "biu":
        raise TypeError(f"packbits: takes integers or booleans, not {x.dtype}")
    x, axis, shifts = _prepare(x, axis, bitorder)
    count = -(-x.shape[axis] // 8)
    shape = (*x.shape[:axis], count, 8, *x.shape[axis + 1 :])
    bits = _core.reshape(_with_length(x != 0, axis, 8 * count), shape)
    return _core.astype(_core.sum(bits << shifts, axis + 1, False), numpy.uint8)


def unpackbits(
    a: ArrayLike, /, axis: int | None = None, count: int | None = None, bitorder: str = "big"
) -> ndarray:
    """The reverse of packbits(). It keeps `count` bits, or if that is negative, drops as many."""
    x = asarray(a)
    if x.dtype != numpy.uint8:
        raise TypeError(f"unpackbits: takes uint8, not {x.dtype}")
    x, axis, shifts = _prepare(x, axis, bitorder)
    total = 8 * x.shape[axis]
    length = total if count is None else operator.index(count)
    if length < -total:
        raise ValueError(f"unpackbits: cannot drop {-length} of {total} bits")
    bits = _core.ascontiguous(_core.expand_dims(x, axis + 1) >> shifts & 1)
    bits = _core.reshape(bits, (*x.shape[:axis], total, *x.shape[axis + 1 :]))
    return _with_length(bits, axis, length + total if length < 0 else length)
