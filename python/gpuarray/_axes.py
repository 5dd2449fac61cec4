"""Checking axes that Python code has to use itself."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import TYPE_CHECKING, SupportsIndex

from gpuarray._errors import AxisError

if TYPE_CHECKING:
    from gpuarray._typing import Axes


def normalize_axis(axis: SupportsIndex, ndim: int) -> int:
    """The axis, counted from the first."""
    index = operator.index(axis)
    if not -ndim <= index < ndim:
        raise AxisError(index, ndim)
    return index % ndim


def normalize_axes(axes: Axes, ndim: int) -> tuple[int, ...]:
    """One axis, several or None for all, as distinct axes counted from the first."""
    if axes is None:
        return tuple(range(ndim))
    if not isinstance(axes, Iterable) or getattr(axes, "ndim", 1) == 0:
        return (normalize_axis(axes, ndim),)  # type: ignore[arg-type]
    found = tuple(normalize_axis(axis, ndim) for axis in axes)
    if len(set(found)) < len(found):
        raise ValueError(f"repeated axis in {axes}")
    return found
