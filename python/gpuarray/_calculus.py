"""Differences, integrals, interpolation and convolution of sampled values."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, SupportsIndex

import gpuarray as gp
from gpuarray import _core
from gpuarray._axes import normalize_axes, normalize_axis
from gpuarray._convert import asarray, asarrays, is_weak, placed
from gpuarray._numeric import flat, inexact, is_inexact, value, vector
from gpuarray._promotion import check_cast

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, Axes

__all__ = ["convolve", "correlate", "diff", "ediff1d", "gradient", "interp", "trapezoid", "unwrap"]


def _beside(x: ndarray, other: ArrayLike) -> ndarray | None:
    return None if other is None else placed(other, x.device)


def diff(
    a: ArrayLike,
    n: int = 1,
    axis: SupportsIndex = -1,
    prepend: ArrayLike = None,
    append: ArrayLike = None,
) -> ndarray:
    """`a[i + 1] - a[i]` along the axis, taken `n` times, after extending `a` at either end."""
    x = asarray(a)
    if x.ndim == 0 and n == 0:
        return x
    return _core.diff(x, n, axis, _beside(x, prepend), _beside(x, append))


def ediff1d(ary: ArrayLike, to_end: ArrayLike = None, to_begin: ArrayLike = None) -> ndarray:
    """The differences of neighbours in C order, between `to_begin` and `to_end`."""
    x = flat(asarray(ary))
    steps = x[1:] - x[:-1]
    parts = [part for part in (_beside(x, to_begin), steps, _beside(x, to_end)) if part is not None]
    for part in parts:
        check_cast(part.dtype, x.dtype, "same_kind", "an end of ediff1d")
    return _core.concat([asarray(part, x.dtype) for part in parts], None) if parts[1:] else steps


def _even_slopes(f: ndarray, step: Any, edge_order: int) -> list[ndarray]:
    """The slopes along the last axis: at its start, inside it, and at its end."""
    inside = (f[..., 2:] - f[..., :-2]) / (2.0 * step)
    if edge_order == 1:
        return [(f[..., 1:2] - f[..., :1]) / step, inside, (f[..., -1:] - f[..., -2:-1]) / step]
    first, last = (
        (2.0 * g[..., 1:2] - 1.5 * g[..., :1] - 0.5 * g[..., 2:3]) / step for g in (f, f[..., ::-1])
    )
    return [first, inside, -last]


def _uneven_slopes(f: ndarray, steps: ndarray, edge_order: int) -> list[ndarray]:
    """The same from the parabola through each three neighbours, by divided differences."""
    chords = (f[..., 1:] - f[..., :-1]) / steps
    bends = (chords[..., 1:] - chords[..., :-1]) / (steps[1:] + steps[:-1])
    first, last = chords[..., :1], chords[..., -1:]
    if edge_order == 2:
        first, last = first - bends[..., :1] * steps[:1], last + bends[..., -1:] * steps[-1:]
    return [first, chords[..., :-1] + bends * steps[:-1], last]


def _slopes(f: ndarray, axis: int, spacing: ArrayLike, edge_order: int) -> ndarray:
    lines = gp.moveaxis(f, axis, -1)
    if lines.shape[-1] <= edge_order:
        raise ValueError(f"gradient: axis {axis} needs at least {edge_order + 1} elements")
    if not is_weak(spacing):
        spacing = inexact(asarrays(f, spacing)[1])
    if is_weak(spacing) or spacing.ndim == 0:
        parts = _even_slopes(lines, spacing, edge_order)
    elif spacing.shape == lines.shape[-1:]:
        parts = _uneven_slopes(lines, diff(spacing), edge_order)
    else:
        raise ValueError(
            f"gradient: coordinates of shape {spacing.shape} do not fit axis {axis} of {f.shape}"
        )
    return _core.concat([gp.moveaxis(asarray(part, f.dtype), -1, axis) for part in parts], axis)


def gradient(f: ArrayLike, *varargs: ArrayLike, axis: Axes = None, edge_order: int = 1) -> Any:
    """The slope along each axis, by central differences; a tuple, unless there is one axis.

    `varargs` is one spacing for all the axes, or for each a spacing or its coordinates.
    """
    x = inexact(asarrays(f, *(v for v in varargs if not is_weak(v)))[0])
    axes = normalize_axes(axis, x.ndim)
    if edge_order not in (1, 2):
        raise ValueError(f"gradient: edge_order must be 1 or 2, not {edge_order}")
    spacings = varargs or (1.0,)
    if len(spacings) == 1 and (is_weak(spacings[0]) or gp.ndim(spacings[0]) == 0):
        spacings *= len(axes)
    if len(spacings) != len(axes):
        raise TypeError(f"gradient: {len(spacings)} spacings do not fit {len(axes)} axes")
    slopes = tuple(_slopes(x, *pair, edge_order) for pair in zip(axes, spacings, strict=True))
    return slopes[0] if len(slopes) == 1 else slopes


def trapezoid(
    y: ArrayLike, x: ArrayLike = None, dx: ArrayLike = 1.0, axis: SupportsIndex = -1
) -> ndarray:
    """The integral along the axis by the trapezoid rule, over the points `x` or steps of `dx`."""
    y, *points = asarrays(y) if x is None else asarrays(y, x)
    index = normalize_axis(axis, y.ndim)
    if points and points[0].ndim == 1:
        dx = diff(points[0])[(..., *[None] * (y.ndim - 1 - index))]
    elif points:
        dx = diff(points[0], axis=axis)
    before = (slice(None),) * index
    heights = y[(*before, slice(1, None))] + y[(*before, slice(-1))]
    return _core.sum(dx * heights / 2.0, axis, False)


def unwrap(
    p: ArrayLike,
    discont: float | None = None,
    axis: SupportsIndex = -1,
    *,
    period: float = 2 * math.pi,
) -> ndarray:
    """`p` with whole periods added, to shrink each jump of `discont` or more to half a period."""
    x = asarray(p)
    index = normalize_axis(axis, x.ndim)
    jumps = diff(x, axis=index)
    dtype = gp.result_type(jumps, period)
    whole = dtype.kind in "iu"
    half = period // 2 if whole else period / 2
    wrapped = (jumps + half) % period - half
    if not whole or period % 2 == 0:
        # A jump of exactly half a period keeps its direction.
        wrapped = _core.where((wrapped == -half) & (jumps > 0), half, wrapped)
    small = abs(jumps) < (period / 2 if discont is None else discont)
    shifts = _core.cumulative_sum(_core.where(small, 0, wrapped - jumps), index, None, True)
    return asarray(x + shifts, dtype)


def _one_period(xp: ndarray, fp: ndarray, period: float) -> tuple[ndarray, ndarray]:
    """The points in order within one period, and one more beyond each end."""
    xp = xp % period
    order = gp.argsort(xp)
    xp, fp = xp[order], fp[order]
    return (
        _core.concat([xp[-1:] - period, xp, xp[:1] + period], 0),
        _core.concat([fp[-1:], fp, fp[:1]], 0),
    )


def _between(x: ndarray, xp: ndarray, fp: ndarray) -> ndarray:
    if xp.size == 1:
        return _core.broadcast_to(fp[0], x.shape)
    start = gp.clip(gp.searchsorted(xp, x, "right") - 1, 0, xp.size - 2)
    x0, x1, y0, y1 = xp[start], xp[start + 1], fp[start], fp[start + 1]
    slope = (y1 - y0) / (x1 - x0)
    y = slope * (x - x0) + y0
    # An infinite end gives NaN from one side, and perhaps not from the other.
    y = _core.where(gp.isnan(y), slope * (x - x1) + y1, y)
    y = _core.where(gp.isnan(y) & (y0 == y1) & (x == x), y0, y)
    return _core.where(x == x1, y1, _core.where(x == x0, y0, y))


def interp(
    x: ArrayLike,
    xp: ArrayLike,
    fp: ArrayLike,
    left: ArrayLike = None,
    right: ArrayLike = None,
    period: float | None = None,
) -> ndarray:
    """The line through the points (`xp`, `fp`) at `x`. `xp` ascends, unless it has a `period`."""
    x, xp, fp = asarrays(x, xp, fp)
    if "c" in (x.dtype.kind, xp.dtype.kind):
        raise TypeError("interp: x and xp may not be complex")
    if xp.ndim != 1 or xp.shape != fp.shape or xp.size == 0:
        raise ValueError(
            f"interp: needs xp and fp of one shape (n,), n > 0, not {xp.shape} and {fp.shape}"
        )
    x, xp = asarray(x, float), asarray(xp, float)
    fp = asarray(fp, complex if fp.dtype.kind == "c" else float)
    if period is not None:
        if period == 0:
            raise ValueError("period must be a non-zero value")
        return value(_between(x % abs(period), *_one_period(xp, fp, abs(period))))
    y = _core.where(x < xp[0], fp[0] if left is None else left, _between(x, xp, fp))
    return value(_core.where(x > xp[-1], fp[-1] if right is None else right, y))


def _vectors(name: str, a: ArrayLike, v: ArrayLike) -> tuple[ndarray, ndarray]:
    a, v = asarrays(a, v)
    if a.ndim > 1 or v.ndim > 1 or 0 in (a.size, v.size):
        raise ValueError(f"{name}: needs two vectors with elements, not {a.shape} and {v.shape}")
    return vector(a), vector(v)


def _slide(long: ndarray, short: ndarray, mode: str | int) -> ndarray:
    """The product of `short` with each window of `long`, as one fused sum."""
    width = short.size
    if mode in ("valid", 0):
        before, count = 0, long.size - width + 1
    elif mode in ("same", 1):
        before, count = width // 2, long.size
    elif mode in ("full", 2):
        before, count = width - 1, long.size + width - 1
    else:
        raise ValueError(f"mode must be one of 'valid', 'same', or 'full' (got {mode!r})")

    def windows(x: ndarray) -> ndarray:
        padded = gp.pad(x, (before, count + width - 1 - before - x.size))
        return _core.as_strided(padded, (count, width), (1, 1))

    terms = windows(long) * short
    if before and is_inexact(short):
        # The padding would turn an infinity in `short` into NaNs at the ends.
        terms = _core.where(windows(gp.ones_like(long, bool)), terms, 0)
    sums = asarray(_core.sum(terms, 1, False), terms.dtype)
    del terms  # A debugger may keep this frame, and an array that is held is stored.
    return sums


def correlate(a: ArrayLike, v: ArrayLike, mode: str = "valid") -> ndarray:
    """The sum of `a[n + k] * conj(v[n])` for each `k`. `mode` is "valid", "same" or "full"."""
    a, v = _vectors("correlate", a, v)
    v = gp.conj(v) if v.dtype.kind == "c" else v
    return _slide(a, v, mode) if a.size >= v.size else _core.copy(_slide(v, a, mode)[::-1])


def convolve(a: ArrayLike, v: ArrayLike, mode: str = "full") -> ndarray:
    """The sum of `a[n] * v[k - n]` for each `k`. `mode` is "valid", "same" or "full"."""
    a, v = _vectors("convolve", a, v)
    return _slide(a, v[::-1], mode) if a.size >= v.size else _slide(v, a[::-1], mode)
