"""Uniform integers, for any bounds of any integer dtype."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy

import gpuarray as gp
from gpuarray import _core
from gpuarray._convert import asarray, device_of, is_array
from gpuarray._dtypes import as_dtype
from gpuarray.random._draw import Draw, Sampler, finished, refuse

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, DTypeLike, ShapeLike

_HALF = (1 << 32) - 1


def _high_product(a: ndarray, b: ndarray) -> ndarray:
    """The upper 64 bits of the product of two uint64."""
    a1, a0, b1, b0 = a >> 32, a & _HALF, b >> 32, b & _HALF
    middle = a1 * b0 + (a0 * b0 >> 32)
    return a1 * b1 + (middle >> 32) + (a0 * b1 + (middle & _HALF) >> 32)


def _below(draw: Draw, span: ndarray) -> ndarray:
    """below() of docs/random.md, for an array of ranges. A range of 0 stands for 2^64."""
    words = draw.call(_core.random_bits, numpy.uint64, (*draw.shape, 2))
    a, b = words[..., 0], words[..., 1]
    lower = a * span
    carry = lower + _high_product(b, span) < lower
    return gp.where(span == 0, a, _high_product(a, span) + carry)


def _bound(x: ArrayLike) -> Any:
    """A Python integer, or an array of 64-bit integers on either side. Floats are truncated."""
    if type(x) is int:
        return x
    given, x = x, numpy.asarray(x) if device_of(x) is None else asarray(x)
    if x.ndim == 0 and not is_array(x):
        return int(x)
    # NumPy makes floats of a list that has both small integers and some beyond int64.
    if not is_array(x) and x.dtype.kind == "f" and (x >= 2.0**63).any():
        return numpy.asarray(given, numpy.uint64)
    if x.dtype.kind not in "biuf":
        raise TypeError(f"bounds of dtype {x.dtype} are not integers of up to 64 bits")
    return x.astype(numpy.uint64 if x.dtype.kind == "u" else numpy.int64)


def _as_words(draw: Draw, x: Any) -> ndarray:
    if type(x) is int:
        return _core.full(draw.device, numpy.uint64, (), x % 2**64)
    return _core.astype(draw.array(x), numpy.uint64)


def _check(draw: Draw, low: Any, high: Any, endpoint: bool, dtype: numpy.dtype[Any]) -> None:
    limits = (0, 1) if dtype.kind == "b" else (numpy.iinfo(dtype).min, numpy.iinfo(dtype).max)
    # Exact comparisons of any two integers are Python's on the host, and the library's elsewhere.
    if is_array(low) or is_array(high):
        low, high = (x if type(x) is int else draw.array(x) for x in (low, high))
    else:
        low, high = (x if type(x) is int else x.astype(object) for x in (low, high))
    refuse(low < limits[0], f"low is out of bounds for {dtype}")
    if type(high) is int or limits[1] + (not endpoint) < 2**64:
        refuse(high > limits[1] + (not endpoint), f"high is out of bounds for {dtype}")
    if type(high) is int:
        empty = low > high - (not endpoint)
    else:
        empty = low > high if endpoint else low >= high
    refuse(empty, "low > high" if endpoint else "low >= high")


def integers(
    sampler: Sampler,
    low: ArrayLike,
    high: ArrayLike,
    size: ShapeLike | None,
    dtype: DTypeLike,
    endpoint: bool,
) -> ndarray:
    dtype = as_dtype(dtype)
    if dtype.kind not in "biu":
        raise TypeError(f"Unsupported dtype {dtype} for integers")
    low, high = (0, _bound(low)) if high is None else (_bound(low), _bound(high))
    draw = sampler._start(size, low, high)
    if math.prod(draw.shape) == 0:
        return _core.empty(draw.device, dtype, draw.shape)
    _check(draw, low, high, endpoint, dtype)
    if type(low) is type(high) is int and high + endpoint < 2**63:
        return draw.call(_core.random_integers, dtype, draw.shape, low, high + endpoint)
    first = _as_words(draw, low)
    span = _as_words(draw, high) - first + int(endpoint)
    return finished(_core.astype(first + _below(draw, span), dtype))
