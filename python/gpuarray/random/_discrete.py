"""Distributions of counts, which are int64."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy

import gpuarray as gp
from gpuarray import _core
from gpuarray._convert import is_array
from gpuarray.random._continuous import together
from gpuarray.random._draw import (
    CHANCE,
    COUNT,
    MOST_POISSON_MEAN,
    PROBABILITY,
    Draw,
    Rule,
    Sampler,
    any_of,
    checked,
    finished,
    refuse,
)

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, ShapeLike

    Size = ShapeLike | None

_MEAN = Rule(
    lambda x: (x < 0) | (x > MOST_POISSON_MEAN) | (x != x), "{0} < 0, {0} is too large or is NaN"
)
_SUCCESSES = Rule(lambda x: (x <= 0) | (x != x), "{0} <= 0 or {0} is NaN")
_BELOW_ONE = Rule(lambda x: (x < 0) | (x >= 1) | (x != x), "{0} < 0, {0} >= 1 or {0} is NaN")
_ABOVE_ONE = Rule(lambda x: (x <= 1) | (x != x), "{0} <= 1 or {0} is NaN")
_BEYOND_INT64 = 2.0**63


def as_counts(x: ndarray) -> ndarray:
    """The cast saturates."""
    return finished(_core.astype(x, numpy.int64))


def largest(counts: Any) -> int:
    """Of a checked parameter. It waits if that is on a device."""
    if is_array(counts):
        return int(gp.max(counts)) if counts.size else 0
    return int(numpy.max(counts, initial=0))


def binomial(draw: Draw, n: ndarray, p: ndarray, most: int) -> ndarray:
    """How many of `n` uniform points lie below `p`, where no `n` is above `most`.

    The middle point is a beta variate, and settles half of them (Devroye, "Non-uniform random
    variate generation", X.4). So it is exact, in as many passes as `most` has bits.
    """
    count = gp.zeros((), numpy.int64, device=draw.device)
    for _ in range(most.bit_length() - 1):
        rank = n - (n >> 1)
        below = draw.gamma(_core.astype(rank, float))
        middle = below / (below + draw.gamma(_core.astype(n - rank + 1, float)))
        counted = middle < p
        count = count + gp.where(counted, rank, 0)
        n = gp.where(counted, n - rank, gp.maximum(rank - 1, 0))
        p = gp.where(counted, (p - middle) / (1 - middle), p / middle)
        _core.evaluate(count, n, p)
    return count + ((draw.uniform() < p) & (n > 0))


def hypergeometric(draw: Draw, good: ndarray, bad: ndarray, wanted: ndarray, most: int) -> ndarray:
    """How many of the `wanted` lowest of uniform points are good, where `most` bounds their number.

    Those below a guess at the last one's place are all taken, or else hold all that are. What is
    left to settle shrinks to about its root in each round, which waits.
    """
    count = gp.zeros(draw.shape, numpy.int64, device=draw.device)
    while any_of(unsettled := (wanted > 0) & (count >= 0)):
        guess = gp.where(unsettled, wanted / (good + bad), 0.0)
        low_good, low_bad = binomial(draw, good, guess, most), binomial(draw, bad, guess, most)
        taken = low_good + low_bad <= wanted
        count = count + gp.where(taken, low_good, 0)
        wanted = wanted - gp.where(taken, low_good + low_bad, 0)
        good = gp.where(taken, good - low_good, low_good)
        bad = gp.where(taken, bad - low_bad, low_bad)
        _core.evaluate(count, wanted, good, bad)
    return finished(count)


class Discrete(Sampler):
    def poisson(self, lam: ArrayLike = 1.0, size: Size = None) -> ndarray:
        """Poisson's, with mean `lam`."""
        draw, (mean,) = self._prepare(size, lam=(lam, _MEAN))
        return draw.poisson(mean)

    def binomial(self, n: ArrayLike, p: ArrayLike, size: Size = None) -> ndarray:
        """The successes in `n` trials of chance `p`. It takes a pass for each bit of `n`."""
        trials = checked("n", n, COUNT)
        draw, (count, chance) = self._begin(size, trials, checked("p", p, PROBABILITY))
        return binomial(draw, count, chance, largest(trials))

    def negative_binomial(self, n: ArrayLike, p: ArrayLike, size: Size = None) -> ndarray:
        """The failures before the `n`th success, in trials of chance `p`."""
        k, chance = together(checked("n", n, _SUCCESSES), checked("p", p, CHANCE))
        # The gamma variate is within ten deviations of its mean.
        too_large = (1 - chance) * (k + 10 * k**0.5) > MOST_POISSON_MEAN * chance
        refuse(too_large, "n too large or p too small: the count may not fit int64")
        draw, (k, chance) = self._begin(size, k, chance)
        return draw.poisson(draw.gamma(k) * ((1 - chance) / chance))

    def geometric(self, p: ArrayLike, size: Size = None) -> ndarray:
        """The trials of chance `p` up to and including the first success."""
        draw, (chance,) = self._prepare(size, p=(p, CHANCE))
        return as_counts(gp.floor(draw.exponential() / -gp.log1p(-chance)) + 1)

    def logseries(self, p: ArrayLike, size: Size = None) -> ndarray:
        """From 1, with chances that go as `p ** k / k`."""
        draw, (base,) = self._prepare(size, p=(p, _BELOW_ONE))
        # Kemp: it is geometric, with a chance of success of (1 - p) ** uniform.
        failure = -gp.expm1(draw.uniform() * gp.log1p(-base))
        return as_counts(gp.floor(draw.exponential() / -gp.log(failure)) + 1)

    def zipf(self, a: ArrayLike, size: Size = None) -> ndarray:
        """From 1, with chances that go as `k ** -a`, as far as int64 reaches. It waits."""
        draw, (exponent,) = self._prepare(size, a=(a, _ABOVE_ONE))
        # Devroye's rejection from a Pareto variate, which is cut where counts end. Past 1000, all
        # variates are 1.
        tail = gp.minimum(exponent - 1, 1000)
        reach = gp.expm1(-tail * numpy.log(_BEYOND_INT64).item())
        bound = gp.expm1(-tail * numpy.log(2).item())

        def attempt() -> tuple[ndarray, ndarray]:
            k = gp.floor(gp.exp(-gp.log1p(draw.uniform() * reach) / tail))
            ratio = k * gp.expm1(-tail * gp.log1p(1 / k)) / bound
            return as_counts(k), (draw.uniform() * ratio <= 1) & (k < _BEYOND_INT64)

        return draw.until_accepted(attempt)

    def hypergeometric(
        self, ngood: ArrayLike, nbad: ArrayLike, nsample: ArrayLike, size: Size = None
    ) -> ndarray:
        """The good items among `nsample` that are drawn without replacement. It waits."""
        named = {"ngood": ngood, "nbad": nbad, "nsample": nsample}
        good, bad, wanted = together(*(checked(name, x, COUNT) for name, x in named.items()))
        most = max(largest(good), largest(bad))
        refuse(most >= 2**52, "ngood and nbad must be less than 2**52")
        refuse(good + bad < wanted, "ngood + nbad < nsample")
        draw, (good, bad, wanted) = self._begin(size, good, bad, wanted)
        return hypergeometric(draw, good, bad, wanted, most)
