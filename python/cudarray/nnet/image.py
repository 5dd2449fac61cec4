"""Rescaling and normalizing images."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy

import gpuarray as gp
from cudarray._array import deliver, ndarray
from cudarray.nnet.math import floats
from gpuarray import nn

if TYPE_CHECKING:
    from gpuarray._typing import ArrayLike

__all__ = ["lrnorm_bc01", "rescale"]


def _places(length: int, factor: float) -> numpy.ndarray:
    """Those of the rescaled axis. Its length is rounded towards the old one."""
    return numpy.arange((math.floor if factor > 1 else math.ceil)(length * factor))


def _nearest(x: gp.ndarray, axis: int, factor: float) -> gp.ndarray:
    length = x.shape[axis]
    # In float32, as CUDArray divides, so that a place on a boundary falls on the same side.
    sources = _places(length, factor).astype("float32") / numpy.float32(factor)
    return gp.take(x, sources.astype("int32"), axis, mode="clip")


def _linear(x: gp.ndarray, axis: int, factor: float) -> gp.ndarray:
    """CUDArray's samples lie where neither setting of `interpolate`'s align_corners puts them."""
    length = x.shape[axis]
    sources = (_places(length, factor) + 0.5) * (length - 1) / (length * factor)
    before = numpy.floor(sources).astype("int32")
    fractions = (sources - before).astype(x.dtype).reshape((-1, 1) if axis == -2 else -1)
    weights = gp.asarray(fractions, device=x.device)
    low, high = (gp.take(x, before + step, axis, mode="clip") for step in (0, 1))
    return low * (1 - weights) + high * weights


def _perforate(x: gp.ndarray, factor: float) -> gp.ndarray:
    if factor != int(factor):
        raise ValueError(f"rescale: 'perforated' enlarges by a whole factor, not {factor}")
    images = x.reshape(math.prod(x.shape[:-2]), 1, *x.shape[-2:])
    larger = nn.interpolate(images, scale_factor=factor, mode="perforated")
    return larger.reshape(x.shape[:-2] + larger.shape[-2:])


def rescale(imgs: ArrayLike, factor: float, method: str, out: ndarray | None = None) -> ndarray:
    """Resamples the last two axes by "bilinear", "nearest" or "perforated".

    "perforated" enlarges by putting 0 between the pixels, and shrinks as "nearest" does.
    """
    (x,) = floats(imgs)
    if method not in ("bilinear", "nearest", "perforated"):
        raise ValueError(f"rescale: method is {method!r}; use 'bilinear', 'nearest', 'perforated'")
    if x.ndim < 2 or not 0 < factor < math.inf:
        raise ValueError(f"rescale: images of shape {x.shape} cannot be scaled by {factor}")
    if method == "perforated" and factor > 1:
        return deliver(_perforate(x, factor), out)
    along = _linear if method == "bilinear" else _nearest
    return deliver(along(along(x, -2, factor), -1, factor), out)


def lrnorm_bc01(imgs: ndarray, N: int, alpha: float, beta: float, k: float) -> ndarray:
    """Divides by `(k + alpha * s) ** beta` in place, where `s` sums `N` channels' squares."""
    return deliver(nn.local_response_norm(floats(imgs)[0], N, alpha * N, beta, k), imgs)
