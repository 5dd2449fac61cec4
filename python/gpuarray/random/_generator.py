"""Generator, and what it has in common with RandomState."""

from __future__ import annotations

import builtins
import operator
from collections.abc import MutableSequence
from typing import TYPE_CHECKING, Any, Self

import numpy

from gpuarray import _core
from gpuarray._convert import asarray, asnumpy, device_of, is_array, placed
from gpuarray._errors import UnsupportedError
from gpuarray._layout import as_ints
from gpuarray._out import store
from gpuarray.random._continuous import Continuous
from gpuarray.random._discrete import Discrete
from gpuarray.random._draw import Draw
from gpuarray.random._integers import integers
from gpuarray.random._philox import Philox
from gpuarray.random._vectors import Vectors

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, DeviceLike, DTypeLike, ShapeLike

    Size = ShapeLike | None


class Distributions(Continuous, Discrete, Vectors):
    def _near(self, *objects: ArrayLike) -> Draw:
        """A draw on the device of the first array, whatever the objects' shapes."""
        device = device_of(*objects)
        return self._start(None, *([] if device is None else [_core.empty(device, bool, 0)]))

    @staticmethod
    def _population(draw: Draw, x: ArrayLike) -> int | ndarray:
        """An array, or the number that stands for a range."""
        if not isinstance(x, int | numpy.integer):
            x = asarray(x, device=None if is_array(x) else draw.device)
            if x.ndim > 0:
                return asarray(x)
            if x.dtype.kind not in "iu":
                raise ValueError(f"the population must be an integer or have axes, not {x}")
        return int(x)

    def bytes(self, length: int) -> builtins.bytes:
        """Random bytes, on the host."""
        if operator.index(length) < 0:
            raise ValueError("negative dimensions are not allowed")
        words = self._start(None).call(_core.random_bits, numpy.uint32, (length + 3) // 4)
        return asnumpy(words).astype("<u4").tobytes()[:length]

    def choice(
        self,
        a: ArrayLike,
        size: Size = None,
        replace: bool = True,
        p: ArrayLike = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> ndarray:
        """Slices of `a` along `axis`, or integers below it, with the chances `p` or equal ones.

        It waits for `p`. They come in a random order even without `shuffle`, at no cost.
        """
        draw = self._near(a, p)
        shape = () if size is None else as_ints(size)
        chances = p if p is None else placed(p, draw.device)
        return draw.call(
            _core.random_choice, self._population(draw, a), shape, replace, chances, axis
        )

    def permutation(self, x: ArrayLike, axis: int = 0) -> ndarray:
        """A copy with the slices along `axis` in a random order; for an integer, of its range."""
        draw = self._near(x)
        population = self._population(draw, x)
        population = max(population, 0) if isinstance(population, int) else population
        return draw.call(_core.random_permutation, population, axis)

    def shuffle(self, x: ArrayLike, axis: int = 0) -> None:
        """Put the slices along `axis` in a random order, in place. It takes a list too."""
        if is_array(x):
            self._near(x).call(_core.random_shuffle, x, axis)
        elif isinstance(x, numpy.ndarray):
            x[...] = x.take(asnumpy(self.permutation(x.swapaxes(0, axis).shape[0])), axis)
        elif not isinstance(x, MutableSequence):
            raise TypeError(f"shuffle takes an array or a list, not {type(x)}")
        elif axis != 0:
            raise UnsupportedError("shuffle: only arrays take an axis")
        else:
            items = list(x)
            for place, source in enumerate(asnumpy(self.permutation(len(x))).tolist()):
                x[place] = items[source]


class Generator(Distributions):
    """NumPy's distributions, drawn on a device. default_rng() makes one.

    Array parameters broadcast with `size`. Without either, the result is an array of no axes.
    """

    __module__ = "gpuarray.random"

    def __init__(self, bit_generator: Philox) -> None:
        if not isinstance(bit_generator, Philox):
            raise TypeError(f"a Generator needs gpuarray.random.Philox, not {type(bit_generator)}")
        self._bit_generator = bit_generator

    @property
    def bit_generator(self) -> Philox:
        """The source of its bits, which has the `state`."""
        return self._bit_generator

    def spawn(self, n_children: int) -> list[Self]:
        """New generators, independent of this one and of each other."""
        return [type(self)(source) for source in self._bit_generator.spawn(n_children)]

    def integers(
        self,
        low: ArrayLike,
        high: ArrayLike = None,
        size: Size = None,
        dtype: DTypeLike = numpy.int64,
        endpoint: bool = False,
    ) -> ndarray:
        """Uniform in [low, high), or in [0, low) without `high`. `endpoint` closes the range."""
        return integers(self, low, high, size, dtype, bool(endpoint))

    def permuted(self, x: ArrayLike, *, axis: int | None = None, out: Any = None) -> ndarray:
        """A copy in which each line along `axis` has its own order; by default, all of it."""
        draw = self._near(x, out)
        items = asarray(x, device=None if is_array(x) else draw.device)
        if axis is not None:
            return store(draw.call(_core.random_permuted, items, axis), out, "safe")
        flat = draw.call(_core.random_permutation, _core.reshape(items, -1), 0)
        return store(_core.reshape(flat, items.shape), out, "safe")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._bit_generator,)

    def __repr__(self) -> str:
        return "Generator(Philox)"


def default_rng(seed: Any = None, *, device: DeviceLike = None) -> Generator:
    """A Generator from None, integers, a SeedSequence, a Philox, or another generator.

    It draws on `device`, or by default on whichever is current at each call.
    """
    if not isinstance(seed, Distributions | Philox):
        return Generator(Philox(seed, device=device))
    if device is not None:
        raise TypeError("`device` goes with a seed, not with a generator that has its own")
    if isinstance(seed, Generator):
        return seed
    return Generator(seed if isinstance(seed, Philox) else seed._source(None))
