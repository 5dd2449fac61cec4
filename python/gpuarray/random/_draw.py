"""One call of a distribution: its checked parameters, its shape, and the standard variates."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy

from gpuarray import _core
from gpuarray._convert import asarray, device_of, is_array
from gpuarray._device import Device, get_device
from gpuarray._dtypes import kind_of
from gpuarray._layout import as_ints

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, DTypeLike, ShapeLike
    from gpuarray.random._philox import Philox

MOST_POISSON_MEAN = 9.2e18


class Rule(NamedTuple):
    """`breaks` takes a number or an array of either library, and `message` the parameter's name."""

    breaks: Callable[[Any], Any]
    message: str
    dtype: str = "float64"


ANY = Rule(lambda x: False, "")
NOT_NEGATIVE = Rule(lambda x: x < 0, "{0} < 0")
POSITIVE = Rule(lambda x: x <= 0, "{0} <= 0")
COUNT = Rule(lambda x: x < 0, "{0} < 0", "int64")
PROBABILITY = Rule(lambda x: (x < 0) | (x > 1) | (x != x), "{0} < 0, {0} > 1 or {0} is NaN")
CHANCE = Rule(lambda x: (x <= 0) | (x > 1) | (x != x), "{0} <= 0, {0} > 1 or {0} is NaN")


def any_of(flags: Any) -> bool:
    """It waits if they are on a device."""
    if is_array(flags):
        return bool(_core.any(flags, None, False))
    return flags if isinstance(flags, bool) else bool(flags.any())


def refuse(flags: Any, message: str) -> None:
    if any_of(flags):
        raise ValueError(message)


def checked(name: str, x: ArrayLike, rule: Rule) -> Any:
    """A parameter in the rule's dtype, still on the host if it was there: that needs no wait."""
    if type(x) not in (int, float):
        x = numpy.asarray(x) if device_of(x) is None else asarray(x)
        whole = rule.dtype == "int64" and x.ndim > 0
        if kind_of(x.dtype) not in ("biu" if whole else "biuf"):
            raise TypeError(f"{name} has dtype {x.dtype}, which cannot be cast to {rule.dtype}")
        x = asarray(x, rule.dtype) if is_array(x) else x.astype(rule.dtype)
    else:
        x = int(x) if rule.dtype == "int64" else float(x)
    refuse(rule.breaks(x), rule.message.format(name))
    return x


def shape_for(size: ShapeLike | None, *parameters: Any) -> tuple[int, ...]:
    shapes = [shape for x in parameters if (shape := getattr(x, "shape", ()))]
    if size is None:
        return numpy.broadcast_shapes(*shapes) if shapes else ()
    shape = as_ints(size)
    if shapes and numpy.broadcast_shapes(shape, *shapes) != shape:
        raise ValueError(f"size {shape} is too small for parameters of shapes {shapes}")
    return shape


class Draw(NamedTuple):
    """Each variate has the draw's shape, and takes the next part of the stream."""

    source: Philox
    device: Device
    shape: tuple[int, ...]
    dtype: DTypeLike = numpy.float64

    def call(self, function: Callable[..., Any], *arguments: object) -> ndarray:
        result: ndarray = self.source._draw(self.device, function, *arguments)
        return result

    def array(self, x: Any) -> ndarray:
        """A checked parameter on the device. A number is an argument of the kernel."""
        if type(x) in (int, float):
            return _core.full(self.device, type(x), (), x)
        return asarray(x, device=None if is_array(x) else self.device)

    def of_shape(self, shape: tuple[int, ...]) -> Draw:
        return self._replace(shape=shape)

    def uniform(self) -> ndarray:
        return self.call(_core.random_uniform, self.dtype, self.shape)

    def normal(self) -> ndarray:
        return self.call(_core.random_normal, self.dtype, self.shape)

    def exponential(self) -> ndarray:
        return self.call(_core.random_exponential, self.dtype, self.shape)

    def gamma(self, k: ArrayLike) -> ndarray:
        return self.call(_core.random_gamma, self.dtype, self.shape, k)

    def poisson(self, mean: ArrayLike) -> ndarray:
        return self.call(_core.random_poisson, self.shape, mean)

    def until_accepted(self, attempt: Callable[[], tuple[ndarray, ndarray]]) -> ndarray:
        """For each element, the first of its proposals that is accepted. Each round waits."""
        result, done = attempt()
        while math.prod(self.shape):
            _core.evaluate(result, done)
            if not any_of(~done):
                break
            proposal, accepted = attempt()
            result, done = _core.where(done, result, proposal), done | accepted
        return finished(result)


def finished(x: ndarray) -> ndarray:
    """Without axes, it is what NumPy would give as a number."""
    return x if x.ndim else x[()]


class Sampler:
    """What has a stream to draw from."""

    _bit_generator: Philox

    def _source(self, device: Device | None) -> Philox:
        return self._bit_generator

    def _start(self, size: ShapeLike | None, *parameters: Any) -> Draw:
        device = next((x.device for x in parameters if is_array(x)), None)
        source = self._source(device)
        device = device or source.device or get_device()
        return Draw(source, device, shape_for(size, *parameters))

    def _begin(self, size: ShapeLike | None, *parameters: Any) -> tuple[Draw, list[ndarray]]:
        """The draw, and its checked parameters as arrays."""
        draw = self._start(size, *parameters)
        return draw, [draw.array(x) for x in parameters]

    def _prepare(
        self, size: ShapeLike | None, **parameters: tuple[ArrayLike, Rule]
    ) -> tuple[Draw, list[ndarray]]:
        return self._begin(size, *(checked(name, *pair) for name, pair in parameters.items()))
