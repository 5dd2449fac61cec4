"""reduce, accumulate, reduceat and at for any ufunc.

The common ones are single calls of the library. The others are built from the function itself: in
a logarithmic number of steps if it is reorderable, and else with a step for each position.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy

import gpuarray
from gpuarray import _core, _reductions
from gpuarray._axes import normalize_axes, normalize_axis
from gpuarray._convert import asarray, asnumpy, is_weak
from gpuarray._layout import as_lines

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, Axes, DTypeLike
    from gpuarray._ufunc import ufunc

_WIDENING: dict[str, Callable[..., ndarray]] = {
    "add": _reductions.sum,
    "multiply": _reductions.prod,
}
_EXTREMES: dict[str, Callable[..., ndarray]] = {
    "maximum": _reductions.max,
    "minimum": _reductions.min,
}
_TRUTHS = {"logical_and": _core.all, "logical_or": _core.any}
_SCANS = {"add": _core.cumulative_sum, "multiply": _core.cumulative_prod}
_SCATTERS = {"add", "subtract", "multiply", "maximum", "minimum"} | {
    f"{kind}_{name}" for kind in ("bitwise", "logical") for name in ("and", "or", "xor")
}


def _in_loop_dtype(function: ufunc, x: ndarray, dtype: DTypeLike) -> ndarray:
    """`x` in the dtype that the function gives for it, as results become operands."""
    nothing = _core.empty(x.device, x.dtype if dtype is None else dtype, 0)
    result = function(nothing, nothing).dtype
    compares = result.kind == "b" and not function.__name__.startswith("logical")
    if compares and result not in (x.dtype, nothing.dtype):
        raise TypeError(f"ufunc {function.__name__!r} cannot reduce {x.dtype}, as it gives bools")
    return asarray(x, result)


def _fold(function: ufunc, x: ndarray) -> ndarray:
    """The reduction along the first axis, which is not empty."""
    if not function._reorderable:
        result = x[0]
        for position in range(1, len(x)):
            result = function(result, x[position])
        return result
    while (half := len(x) // 2) > 0:
        pairs = function(x[:half], x[half : 2 * half])
        x = pairs if len(x) % 2 == 0 else _core.concat((pairs, x[-1:]), 0)
    return x[0]


def _start(function: ufunc, x: ndarray, initial: ArrayLike) -> ndarray | None:
    if initial is not None:
        return asarray(initial, x.dtype, device=x.device)
    if function.identity is None:
        return None
    return _core.astype(asarray(function.identity, device=x.device), x.dtype)


def reduce(
    function: ufunc,
    x: ndarray,
    axis: Axes,
    dtype: DTypeLike,
    keepdims: bool,
    initial: ArrayLike,
    where: ArrayLike,
) -> ndarray:
    name = function.__name__
    axes = () if x.ndim == 0 and axis in (0, -1) else normalize_axes(axis, x.ndim)
    if name in _WIDENING:
        return _WIDENING[name](x, axes, dtype, None, keepdims, initial, where)
    x = _in_loop_dtype(function, x, dtype)
    if name in _EXTREMES:
        return _EXTREMES[name](x, axes, None, keepdims, initial, where)
    if len(axes) > 1 and not function._reorderable:
        raise ValueError(f"reduction operation {name!r} is not reorderable, so it takes one axis")
    start = _start(function, x, initial)
    if where is not True:
        neutral = start if function.identity is None else _start(function, x, None)
        if neutral is None or not function._reorderable:
            raise ValueError(f"reduction operation {name!r} has no identity to put for `where`")
        x = _reductions.masked(x, where, neutral)
    if name in _TRUTHS:
        result = _TRUTHS[name](x, axes, keepdims)
        return result if start is None else function(result, start)

    lines = _core.moveaxis(as_lines(x, axes), -1, 0)
    if start is not None:
        lines = _core.concat((_core.broadcast_to(start, (1, *lines.shape[1:])), lines), 0)
    if len(lines) == 0:
        raise ValueError(f"zero-size array to reduction operation {name} which has no identity")
    result = _core.cast_value(_fold(function, lines), x.dtype)
    kept = [1 if i in axes else length for i, length in enumerate(x.shape)]
    return _core.reshape(result, kept) if keepdims else result


def accumulate(function: ufunc, x: ndarray, axis: int, dtype: DTypeLike) -> ndarray:
    if x.ndim == 0:
        raise TypeError("cannot accumulate on a scalar")
    axis = normalize_axis(axis, x.ndim)
    if function.__name__ in _SCANS:
        return _SCANS[function.__name__](x, axis, dtype, False)
    lines = _core.copy(_in_loop_dtype(function, x, dtype).swapaxes(0, axis))
    if function._reorderable:
        for step in range(max(len(lines) - 1, 0).bit_length()):
            lines[1 << step :] = function(lines[: -(1 << step)], lines[1 << step :])
    else:
        for position in range(1, len(lines)):
            lines[position] = function(lines[position - 1], lines[position])
    return lines.swapaxes(0, axis)


def reduceat(
    function: ufunc, x: ndarray, indices: ArrayLike, axis: int, dtype: DTypeLike
) -> ndarray:
    axis = normalize_axis(axis, x.ndim)
    starts = asnumpy(indices).astype(numpy.int64, casting="same_kind" if len(indices) else "unsafe")
    if starts.ndim != 1:
        raise ValueError("reduceat needs a vector of indices")
    length = x.shape[axis]
    if (outside := starts[(starts < 0) | (starts >= length)]).size:
        raise IndexError(
            f"index {outside[0]} out-of-bounds in {function.__name__}.reduceat [0, {length})"
        )
    counts = numpy.maximum(numpy.diff(starts, append=length), 1)
    lines = x.swapaxes(0, axis)
    # Slices of one length reduce together, and n elements make few different lengths.
    result = function.reduce(lines[starts[:, None]], 1, dtype)
    for count in numpy.unique(counts[counts > 1]):
        (chosen,) = numpy.nonzero(counts == count)
        result[chosen] = function.reduce(
            lines[starts[chosen, None] + numpy.arange(count)], 1, dtype
        )
    return result.swapaxes(0, axis)


def at(function: ufunc, a: ndarray, index: Any, b: ArrayLike) -> None:
    if b is not None and not is_weak(b):
        b = asarray(b, device=a.device)
    if function.__name__ in _SCATTERS and gpuarray.can_cast(
        gpuarray.result_type(a, b), a.dtype, "same_kind"
    ):
        _core.apply_at(function.__name__, a, index, b)
        return
    positions = gpuarray.arange(a.size, device=a.device).reshape(a.shape)[index]
    others = [] if b is None else [_core.broadcast_to(asarray(b, device=a.device), positions.shape)]
    positions, others = positions.ravel(), [other.ravel() for other in others]
    flat = a.flatten()
    # Each round takes the first remaining pick of every element.
    while positions.size:
        chosen, first = gpuarray.unique_all(positions)[:2]
        flat[chosen] = function(flat[chosen], *(other[first] for other in others))
        left = _core.full(a.device, bool, positions.shape, True)
        left[first] = False
        positions, others = positions[left], [other[left] for other in others]
    a[...] = flat.reshape(a.shape)
