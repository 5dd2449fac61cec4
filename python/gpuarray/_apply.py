"""Calling a Python function on parts of an array."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy

from gpuarray import _core
from gpuarray._axes import normalize_axis
from gpuarray._convert import asarray, device_of
from gpuarray._creation import zeros_like
from gpuarray._layout import as_ints
from gpuarray._math import isscalar

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, ShapeLike

__all__ = ["apply_along_axis", "apply_over_axes", "piecewise"]


def apply_along_axis(
    func1d: Callable[..., ArrayLike], axis: int, arr: ArrayLike, *args: Any, **kwargs: Any
) -> ndarray:
    """`func1d(line, *args, **kwargs)` for each line along an axis, whose place the results take.

    It is a Python loop, with at least one kernel for each line. Prefer a function's own `axis`.
    """
    x = asarray(arr)
    axis = normalize_axis(axis, x.ndim)
    lines = _core.moveaxis(x, axis, -1)
    outer, results = lines.shape[:-1], None
    for place in numpy.ndindex(outer):
        one = asarray(func1d(lines[(*place, ...)], *args, **kwargs), device=x.device)
        if results is None:
            results = _core.empty(x.device, one.dtype, outer + one.shape)
        results[(*place, ...)] = one
    if results is None:
        raise ValueError(f"apply_along_axis: the shape {x.shape} has no lines along axis {axis}")
    inner = results.ndim - len(outer)
    return _core.moveaxis(results, range(-inner, 0), range(axis, axis + inner))


def apply_over_axes(
    func: Callable[[ndarray, int], ArrayLike], a: ArrayLike, axes: ShapeLike
) -> ndarray:
    """`func(a, axis)` for each axis in turn. An axis that it removes comes back with length 1."""
    x = asarray(a)
    for axis in as_ints(axes):
        result = asarray(func(x, axis := normalize_axis(axis, x.ndim)), device=x.device)
        if x.ndim - result.ndim not in (0, 1):
            raise ValueError(f"apply_over_axes: the function made {x.shape} into {result.shape}")
        x = result if result.ndim == x.ndim else _core.expand_dims(result, axis)
    return x


def piecewise(
    x: ArrayLike, condlist: ArrayLike, funclist: Sequence[Any], *args: Any, **kw: Any
) -> ndarray:
    """At each place, the function or constant of the last condition that holds there.

    A function gets only the elements for which its condition holds, and so waits for that. One
    more than there are conditions serves the remaining places, which are otherwise 0.
    """
    x = asarray(x, device=device_of(x, condlist))
    single = isscalar(condlist) or (x.ndim > 0 and isscalar(condlist[0]))
    masks = [asarray(one, bool, device=x.device) for one in ([condlist] if single else condlist)]
    if len(funclist) == len(masks) + 1:
        masks.append(~_core.any(_core.stack(masks, 0), 0, False))
    if len(funclist) != len(masks):
        raise ValueError(f"piecewise: has {len(masks)} conditions and {len(funclist)} functions")
    result = zeros_like(x)
    for mask, function in zip(masks, funclist, strict=True):
        if not callable(function):
            result[mask] = function
        elif (chosen := x[mask]).size:
            result[mask] = function(chosen, *args, **kw)
    return result
