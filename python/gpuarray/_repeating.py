"""Repeating and rolling elements."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy

from gpuarray import _core
from gpuarray._convert import asarray, asarrays, device_of, placed
from gpuarray._layout import as_ints

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, Axes, ShapeLike

__all__ = ["repeat", "resize", "roll", "tile"]


def tile(A: ArrayLike, reps: ShapeLike) -> ndarray:
    """The whole array, `reps[i]` times along axis `i`. The shorter list gains leading ones."""
    return _core.tile(A, reps)


def repeat(a: ArrayLike, repeats: ArrayLike, axis: int | None = None) -> ndarray:
    """Each element, or each slice along `axis`, some times in a row.

    `repeats` is one count for all, or a count for each, whose total this waits for.
    """
    x = placed(a, device_of(a, repeats))
    if x.ndim == 0:
        x = x[None]
    if device_of(repeats) is None:
        if not isinstance(repeats, numpy.ndarray):
            repeats = numpy.asarray(repeats, numpy.int64)
        if repeats.size == 1 and repeats.ndim <= 1:
            return _core.repeat(x, repeats.item(), axis)
    x, counts = asarrays(x, repeats)
    return _core.repeat_each(
        x, asarray(counts, numpy.int64 if counts.dtype == bool else None), axis
    )


def resize(a: ArrayLike, new_shape: ShapeLike) -> ndarray:
    """A new array of that shape, filled in C order with the elements of `a`, again and again."""
    x, shape = _core.reshape(a, -1), as_ints(new_shape)
    if any(length < 0 for length in shape):
        raise ValueError(f"resize: the shape {shape} has a negative length")
    count = math.prod(shape)
    if x.size == 0 or count == 0:
        return _core.full(x.device, x.dtype, shape, False)
    return _core.reshape(_core.tile(x[:count], -(-count // x.size))[:count], shape)


def roll(a: ArrayLike, shift: ShapeLike, axis: Axes = None) -> ndarray:
    """A copy moved `shift` places along each given axis; what leaves one end enters the other.

    By default the elements move in C order.
    """
    return _core.roll(a, shift, axis)
