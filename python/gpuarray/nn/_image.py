"""Rescaling signals, images and volumes."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from gpuarray import _core
from gpuarray._convert import asarray
from gpuarray._errors import UnsupportedError
from gpuarray.nn._arguments import from_first, one_of, shape_to_first, to_first
from gpuarray.nn._conv_options import MAX_AXES, _integers, _items

if TYPE_CHECKING:
    from collections.abc import Sequence

    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike
    from gpuarray.nn._conv_options import PerAxis

__all__ = ["interpolate", "interpolate_backward"]

_LINEAR, _LINEAR_CORNERS = 2, 3

# Each mode's gpa_rescale_method, and how many axes it needs.
_MODES = {
    "nearest": (0, None),
    "nearest-exact": (1, None),
    "linear": (_LINEAR, 1),
    "bilinear": (_LINEAR, 2),
    "trilinear": (_LINEAR, 3),
    "perforated": (4, None),
}


def _method(name: str, shape: Sequence[int], mode: str, align_corners: bool | None) -> int:
    if mode in ("area", "bicubic"):
        raise UnsupportedError(f"{name}: there is no mode {mode!r}")
    method, axes = one_of(name, "mode", mode, _MODES)
    if not 1 <= len(shape) - 2 <= MAX_AXES or axes not in (None, len(shape) - 2):
        lengths = axes or f"1 to {MAX_AXES}"
        raise ValueError(
            f"{name}: {mode} needs (batch, channels) and {lengths} more axes, not {shape}"
        )
    if align_corners is not None and method != _LINEAR:
        raise ValueError(f"{name}: align_corners is for the linear modes, not {mode!r}")
    return _LINEAR_CORNERS if align_corners else method


def _factors(name: str, scale_factor: Any, count: int) -> list[float]:
    factors = [] if scale_factor is None else _items(name, "scale_factor", scale_factor, count)
    if not all(0 < factor < math.inf for factor in factors):
        raise ValueError(f"{name}: scale_factor is {scale_factor}, but must be positive and finite")
    return [float(factor) for factor in factors]


def _packed(factors: list[float]) -> tuple[float, ...]:
    return bool(factors), *factors, *[1.0] * (MAX_AXES - len(factors))


def interpolate(
    x: ArrayLike,
    size: PerAxis | None = None,
    scale_factor: float | Sequence[float] | None = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
    *,
    channels_last: bool = False,
) -> ndarray:
    """Resamples the axes after (batch, channels) to a `size`, or by a `scale_factor`.

    `mode` is "nearest", "nearest-exact", "linear", "bilinear" or "trilinear"; or "perforated":
    "nearest" with 0 for every copy of an element but the first.
    """
    name, x = "interpolate", to_first(asarray(x), channels_last)
    method = _method(name, x.shape, mode, align_corners)
    factors = _factors(name, scale_factor, x.ndim - 2)
    if (size is None) == (scale_factor is None):
        raise ValueError(f"{name}: give either size or scale_factor")
    if size is None:
        lengths = [math.floor(n * factor) for n, factor in zip(x.shape[2:], factors, strict=True)]
    else:
        lengths = _integers(name, "size", size, x.ndim - 2, 1)
    return from_first(_core.rescale(x, lengths, method, *_packed(factors)), channels_last)


def interpolate_backward(
    dy: ArrayLike,
    input_shape: Sequence[int],
    scale_factor: float | Sequence[float] | None = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
    *,
    channels_last: bool = False,
) -> ndarray:
    """The gradient of `interpolate`. It needs the `scale_factor` if that had one."""
    name, dy = "interpolate_backward", to_first(asarray(dy), channels_last)
    shape = tuple(shape_to_first(input_shape, channels_last))
    method = _method(name, shape, mode, align_corners)
    if len(shape) != dy.ndim or shape[:2] != dy.shape[:2]:
        raise ValueError(f"{name}: shape {shape} cannot have been rescaled to {dy.shape}")
    factors = _packed(_factors(name, scale_factor, dy.ndim - 2))
    return from_first(_core.rescale_backward(dy, shape[2:], method, *factors), channels_last)
