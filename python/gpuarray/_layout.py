"""Shapes, axes and orders in memory, as arguments give them."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from gpuarray import _core

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray


def as_ints(numbers: Any) -> tuple[int, ...]:
    """One integer or several, as a tuple."""
    if isinstance(numbers, Sequence) or getattr(numbers, "ndim", 0) > 0:
        return tuple(map(operator.index, numbers))
    return (operator.index(numbers),)


def along(axis: int, item: object) -> tuple[object, ...]:
    """The index that applies `item` to one axis, counted from the first, and gives an array."""
    return (*(slice(None),) * axis, item, ...)


def spread(vector: ndarray, axis: int, ndim: int) -> ndarray:
    """A vector as an array of `ndim` axes, all but one of length 1."""
    return _core.reshape(vector, [vector.size if i == axis else 1 for i in range(ndim)])


def as_lines(x: ndarray, axes: tuple[int, ...]) -> ndarray:
    """`x` with the axes merged into a last one."""
    kept = [i for i in range(x.ndim) if i not in axes]
    shape = [*(x.shape[i] for i in kept), math.prod(x.shape[i] for i in axes)]
    return _core.reshape(_core.permute_dims(x, [*kept, *axes]), shape)


def as_order(order: str | None, default: str, allowed: str = "CFAK") -> str:
    """One of the letters in `allowed`."""
    if order is None or order == default:
        return default
    if not isinstance(order, str):
        raise TypeError(f"order must be str, not {type(order).__name__}")
    if len(order) != 1 or order.upper() not in allowed:
        raise ValueError(f"order must be one of {', '.join(map(repr, allowed))} (got {order!r})")
    return order.upper()


def axes_in_order(x: ndarray, order: str) -> list[int]:
    """The axes of `x`, from the slowest to the fastest in that order."""
    axes = list(range(x.ndim))
    if order == "C" or (order != "F" and _core.is_contiguous(x)):
        return axes
    if order == "F" or _core.is_fortran(x):
        return axes[::-1]
    return sorted(axes, key=lambda axis: -abs(x.strides[axis])) if order == "K" else axes


def read_only(x: ndarray) -> ndarray:
    """A view of all of `x` that refuses writes."""
    return _core.broadcast_to(x, x.shape)
