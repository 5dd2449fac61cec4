"""Windows for tapering signals. Each is a symmetric float64 vector that peaks at 1."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy

import gpuarray as gp

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import DeviceLike

__all__ = ["bartlett", "blackman", "hamming", "hanning", "kaiser"]


def _abscissae(count: float, device: DeviceLike) -> ndarray:
    """Points from -1 to 1. A single one lies in the middle."""
    if count <= 1:
        return gp.zeros(int(count == 1), device=device)
    return gp.arange(1 - count, count, 2, numpy.float64, device=device) / float(count - 1)


def _cosine_sum(count: float, device: DeviceLike, mean: float, *weights: float) -> ndarray:
    x = _abscissae(count, device)
    if count <= 1:
        return gp.ones_like(x)
    total = gp.full_like(x, mean)
    for harmonic, weight in enumerate(weights, 1):
        total = total + weight * gp.cos(harmonic * math.pi * x)
    return total


def bartlett(M: float, *, device: DeviceLike = None) -> ndarray:
    """The triangular window of `M` points, which is zero at both ends."""
    return 1 - abs(_abscissae(M, device))


def blackman(M: float, *, device: DeviceLike = None) -> ndarray:
    """The Blackman window of `M` points."""
    return _cosine_sum(M, device, 0.42, 0.5, 0.08)


def hamming(M: float, *, device: DeviceLike = None) -> ndarray:
    """The Hamming window of `M` points."""
    return _cosine_sum(M, device, 0.54, 0.46)


def hanning(M: float, *, device: DeviceLike = None) -> ndarray:
    """The Hann window of `M` points."""
    return _cosine_sum(M, device, 0.5, 0.5)


def kaiser(M: float, beta: float, *, device: DeviceLike = None) -> ndarray:
    """The Kaiser window of `M` points. It narrows as `beta` grows."""
    x = _abscissae(M, device)
    peak = gp.asarray(beta, numpy.float64, device=x.device)
    return gp.i0(peak * gp.sqrt(1 - x * x)) / gp.i0(peak)
