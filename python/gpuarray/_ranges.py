"""Evenly spaced numbers."""

from __future__ import annotations

import math
import operator
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy

import gpuarray as gp
from gpuarray import _core
from gpuarray._convert import asarray, chosen_device, device_of, is_array, is_weak
from gpuarray._dtypes import as_dtype, kind_of
from gpuarray._promotion import result_type

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, DeviceLike, DTypeLike

__all__ = ["arange", "geomspace", "linspace", "logspace"]

_INT64 = range(-(2**63), 2**63)
_INTEGER, _REAL = as_dtype("int64"), as_dtype("float64")


def positions(count: int, device: DeviceLike) -> ndarray:
    """0, 1, ... `count - 1`, in int64."""
    return _core.arange_int(device, numpy.int64, 0, count, 1)


def _as_number(x: Any) -> Any:
    number = x if is_weak(x) else x._item() if is_array(x) else numpy.asarray(x).item()
    if not is_weak(number):
        raise TypeError(f"arange: takes numbers, not {type(x).__name__}")
    return number


def _is_plain(x: object) -> bool:
    return type(x) is float or (type(x) is int and -(2**63) <= x < 2**63)


def _range_dtype(given: tuple[Any, ...]) -> DTypeLike:
    """Unlike elsewhere, Python numbers count with their full width."""
    dtypes = (x.dtype if is_array(x) else numpy.asarray(x).dtype for x in given)
    return result_type(numpy.int64, *dtypes)


def _wide_range(device: DeviceLike, dtype: DTypeLike, numbers: range) -> ndarray:
    """Integers whose bounds or step no int64 holds."""
    if dtype.kind not in "iu":
        steps = _core.arange_int(device, dtype, 0, len(numbers), 1)
        return _core.astype(steps * float(numbers.step) + float(numbers.start), dtype)
    limits = numpy.iinfo(dtype)
    for number in numbers[:2]:
        if not limits.min <= number <= limits.max:
            raise OverflowError(f"Python integer {number} out of bounds for {dtype}")
    steps = _core.arange_int(device, numpy.uint64, 0, len(numbers), 1)
    return _core.astype(steps * (numbers.step % 2**64) + numbers.start % 2**64, dtype)


def arange(
    start: Any = None,
    stop: Any = None,
    step: Any = 1,
    dtype: DTypeLike = None,
    *,
    device: DeviceLike = None,
    like: ArrayLike = None,
) -> ndarray:
    """`start`, `start + step`, ... up to and without `stop`. `arange(stop)` starts at 0."""
    if stop is None:
        start, stop = None, start
    if stop is None:
        raise TypeError("arange() requires stop to be specified.")
    given = start, stop, step = 0 if start is None else start, stop, 1 if step is None else step
    device = chosen_device(device, like)
    if dtype is None and _is_plain(start) and _is_plain(stop) and _is_plain(step) and step:
        if type(start + stop + step) is int:
            return _core.arange_int(device, _INTEGER, start, stop, step)
        return _core.arange(device, _REAL, start, stop, step)
    device = device or device_of(*given)
    start, stop, step = numbers = [_as_number(x) for x in given]
    dtype = as_dtype(_range_dtype(given) if dtype is None else dtype)
    if step == 0:
        raise ZeroDivisionError("arange: the step is zero")
    if all(isinstance(number, int) for number in numbers):
        if all(int(number) in _INT64 for number in numbers):
            return _core.arange_int(device, dtype, start, stop, step)
        return _wide_range(device, dtype, range(start, stop, step))
    if dtype.kind == "c" and isinstance(steps := (stop - start) / step, complex):
        count = min(math.ceil(steps.real), math.ceil(steps.imag))
        return asarray(_core.arange_int(device, dtype, 0, count, 1) * step + start, dtype)
    return _core.arange(device, dtype, start, stop, step)


def _operands(device: DeviceLike, *objects: ArrayLike) -> tuple[DTypeLike, list[Any]]:
    """The inexact dtype in which they meet, and each as a Python number or an array."""
    operands = [x if is_weak(x) else asarray(x, device=device) for x in objects]
    return result_type(*(x.dtype if is_array(x) else x for x in operands), 1.0), operands


@overload
def linspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = ...,
    endpoint: bool = ...,
    retstep: Literal[False] = ...,
    dtype: DTypeLike = ...,
    axis: int = ...,
    *,
    device: DeviceLike = ...,
) -> ndarray: ...
@overload
def linspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = ...,
    endpoint: bool = ...,
    retstep: bool = ...,
    dtype: DTypeLike = ...,
    axis: int = ...,
    *,
    device: DeviceLike = ...,
) -> Any: ...
def linspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: DTypeLike = None,
    axis: int = 0,
    *,
    device: DeviceLike = None,
) -> Any:
    """`num` evenly spaced numbers from `start` to `stop`, which is left out unless `endpoint`.

    Bounds that are arrays broadcast, and the samples run along a new `axis`. With `retstep` the
    result is the samples and their spacing.
    """
    num = operator.index(num)
    if num < 0:
        raise ValueError(f"Number of samples, {num}, must be non-negative.")
    device = device or device_of(start, stop)
    common, bounds = _operands(device, start, stop)
    start, stop = (float(x) if type(x) is int else x for x in bounds)
    samples = _core.linspace(device, common if dtype is None else dtype, start, stop, num, endpoint)
    if axis != 0:
        samples = _core.moveaxis(samples, 0, axis)
    if not retstep:
        return samples
    intervals = num - 1 if endpoint else num
    span = asarray(stop, common, device=device) - asarray(start, common, device=device)
    return samples, span / intervals if intervals > 0 else math.nan


def logspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    base: ArrayLike = 10.0,
    dtype: DTypeLike = None,
    axis: int = 0,
    *,
    device: DeviceLike = None,
) -> ndarray:
    """`base` to the powers that linspace() gives."""
    device = device or device_of(start, stop, base)
    exponents = linspace(start, stop, num, endpoint, device=device)
    if not is_weak(base):
        base = asarray(base, device=device)
        missing = max(base.ndim + 1 - exponents.ndim, 0)
        exponents = _core.expand_dims(exponents, range(1, 1 + missing))
    powers = base**exponents
    return asarray(_core.moveaxis(powers, 0, axis) if axis else powers, dtype)


def geomspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    dtype: DTypeLike = None,
    axis: int = 0,
    *,
    device: DeviceLike = None,
) -> ndarray:
    """`num` numbers from `start` to `stop`, each a constant multiple of the one before."""
    device = device or device_of(start, stop)
    for bound in (start, stop):
        if not (bound if is_weak(bound) else _core.all(asarray(bound, device=device), None, False)):
            raise ValueError("Geometric sequence cannot include zero")
    first, last = (asarray(x, device=device) for x in (start, stop))
    common = result_type(first.dtype, last.dtype, numpy.float64 if dtype is None else dtype, 1.0)
    first, last = _core.astype(first, common), _core.astype(last, common)
    # Turned so that `first` is positive, the logarithms take the shorter way round the origin.
    direction = first / abs(first) if kind_of(common) == "c" else gp.sign(first)
    exponents = (gp.log10(bound / direction) for bound in (first, last))
    samples = 10.0 ** linspace(next(exponents), next(exponents), num, endpoint) * direction
    place = _core.expand_dims(positions(num, samples.device), range(1, samples.ndim))
    if endpoint:
        samples = _core.where(place == num - 1, last, samples)
    samples = _core.where(place == 0, first, samples)
    return asarray(_core.moveaxis(samples, 0, axis) if axis else samples, dtype)
