"""Arrays with a border."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy

import gpuarray as gp
from gpuarray import _core
from gpuarray._axes import normalize_axis
from gpuarray._convert import asarray, asnumpy, device_of, is_weak
from gpuarray._layout import along

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike

__all__ = ["pad"]

# The modes that copy elements, with their gpa_pad_mode.
_COPYING = {"edge": 1, "reflect": 2, "symmetric": 3, "wrap": 4}
_STATISTICS = {"maximum": "max", "mean": "mean", "median": "median", "minimum": "min"}
# The keyword that each mode takes.
_KEYWORDS = {
    **dict.fromkeys(("edge", "empty", "wrap")),
    **dict.fromkeys(("reflect", "symmetric"), "reflect_type"),
    **dict.fromkeys(_STATISTICS, "stat_length"),
    "constant": "constant_values",
    "linear_ramp": "end_values",
}


def _length_pairs(name: str, lengths: numpy.ndarray, ndim: int) -> list[list[int]]:
    """A length before and one after each axis."""
    if (lengths < 0).any():
        raise ValueError(f"pad: {name} cannot be negative, and is {lengths.tolist()}")
    pairs: list[list[int]] = numpy.broadcast_to(lengths, (ndim, 2)).tolist()
    return pairs


def _widths(pad_width: Any, ndim: int) -> list[list[int]]:
    if isinstance(pad_width, dict):
        by_axis = {normalize_axis(axis, ndim): width for axis, width in pad_width.items()}
        pad_width = [numpy.broadcast_to(by_axis.get(axis, 0), 2) for axis in range(ndim)]
    widths = asnumpy(pad_width)
    if widths.dtype.kind not in "iu":
        raise TypeError(f"pad: pad_width must be integers, not {widths.dtype}")
    return _length_pairs("pad_width", widths, ndim)


def _with_ramps(x: ndarray, axis: int, widths: list[int], ends: ndarray) -> ndarray:
    before, after = (
        gp.linspace(ends[side], x[along(axis, -side)], width, False, dtype=x.dtype, axis=axis)
        for side, width in enumerate(widths)
    )
    return _core.concat((before, x, _core.flip(after, axis)), axis)


def _with_statistic(
    x: ndarray, axis: int, widths: list[int], name: str, lengths: list[int]
) -> ndarray:
    borders = []
    regions = (slice(lengths[0]), slice(max(x.shape[axis] - lengths[1], 0), None))
    for width, region in zip(widths, regions, strict=True):
        value = getattr(gp, name)(x[along(axis, region)], axis=axis, keepdims=True)
        if x.dtype.kind in "iu" and value.dtype != x.dtype:
            value = gp.rint(value)
        borders.append(_core.repeat(asarray(value, x.dtype), width, axis))
    return _core.concat((borders[0], x, borders[1]), axis)


def _with_odd_reflections(x: ndarray, axis: int, widths: list[int], repeats_edge: bool) -> ndarray:
    """Each border is the array turned through half a circle about its last element."""
    skipped = int(not repeats_edge and x.shape[axis] > 1)
    period = x.shape[axis] - skipped
    before, after = widths
    while before or after:
        # Only the end of a whole period is again a centre of the pattern.
        reach = (x.shape[axis] - skipped) // period * period
        parts = []
        for width, side in ((before, x), (after, _core.flip(x, axis))):
            near = side[along(axis, slice(skipped, skipped + min(width, reach)))]
            parts.append(asarray(2 * side[along(axis, slice(1))] - near, x.dtype))
        x = _core.concat((_core.flip(parts[0], axis), x, parts[1]), axis)
        before, after = max(before - reach, 0), max(after - reach, 0)
    return x


def _pad_each_axis(x: ndarray, widths: list[list[int]], mode: str, option: Any) -> ndarray:
    if mode == "linear_ramp":
        ends = _core.broadcast_to(
            asarray(0 if option is None else option, device=x.device), (x.ndim, 2)
        )
    elif mode in _STATISTICS:
        given = numpy.array(x.shape)[:, None] if option is None else asnumpy(option).round()
        lengths = _length_pairs("stat_length", given.astype(int), x.ndim)
    for axis, pair in enumerate(widths):
        if mode == "linear_ramp":
            x = _with_ramps(x, axis, pair, ends[axis])
        elif mode in _STATISTICS:
            x = _with_statistic(x, axis, pair, _STATISTICS[mode], lengths[axis])
        else:
            x = _with_odd_reflections(x, axis, pair, mode == "symmetric")
    return x


def _pad_by_function(
    x: ndarray, widths: list[list[int]], function: Callable[..., object], options: dict[str, Any]
) -> ndarray:
    padded = _core.pad_constant(x, [width for pair in widths for width in pair], False)
    for axis, pair in enumerate(widths):
        lines = _core.moveaxis(padded, axis, -1)
        for place in numpy.ndindex(lines.shape[:-1]):
            function(lines[(*place, ...)], tuple(pair), axis, options)
    return padded


def pad(
    array: ArrayLike, pad_width: Any, mode: str | Callable[..., object] = "constant", **kwargs: Any
) -> ndarray:
    """A copy of an array with a border.

    `pad_width` is one width, a pair (before, after), a pair for each axis, or a dict of those by
    axis. The modes, with the keyword that each takes in the same forms, are "constant"
    (`constant_values`), "linear_ramp" (`end_values`), "maximum", "mean", "median" and "minimum"
    (`stat_length`), "reflect" and "symmetric" (`reflect_type`, "even" or "odd"), "edge", "wrap"
    and "empty". A function is called as `mode(line, widths, axis, kwargs)` for each line, to fill
    in its ends.
    """
    x = asarray(array, device=device_of(array, *kwargs.values()))
    widths = _widths(pad_width, x.ndim)
    if callable(mode):
        return _pad_by_function(x, widths, mode, kwargs)
    if mode not in _KEYWORDS:
        raise ValueError(f"pad: mode {mode!r} is none of {', '.join(sorted(_KEYWORDS))}")
    if unknown := set(kwargs) - {_KEYWORDS[mode]}:
        raise ValueError(f"pad: mode {mode!r} takes no {', '.join(sorted(unknown))}")
    option = next(iter(kwargs.values()), None)
    flat = [width for pair in widths for width in pair]
    if not any(flat):
        return _core.copy(x)
    if mode in ("constant", "empty"):
        if option is not None and not is_weak(option):
            option = asarray(option, device=x.device)
        return _core.pad_constant(x, flat, False if option is None else option)
    if mode in _COPYING and option not in (None, "even", "odd"):
        raise ValueError(f"pad: reflect_type is 'even' or 'odd', not {option!r}")
    if x.size == 0 or (mode in _COPYING and option != "odd"):
        return _core.pad(x, flat, _COPYING.get(mode, _COPYING["edge"]))
    return _pad_each_axis(x, widths, mode, option)
