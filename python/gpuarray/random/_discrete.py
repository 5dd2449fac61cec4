"""Distributions of counts, which are int64."""

from __future__ import annotations

import math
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
# NumPy's limit too. Here, logarithms of factorials still have five digits after the point.
MOST_ITEMS = 10**9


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


def _log_factorial(k: ndarray) -> ndarray:
    """Plus a constant. Stirling's series is good to 1e-10 from 9 on, so it starts 8 further up."""
    z, skipped = k + 9, (k + 1) * (k + 8)
    skipped = skipped * (skipped + 6) * (skipped + 10) * (skipped + 12)
    series = (1 / 12 - (1 / 360 - 1 / 1260 / (z * z)) / (z * z)) / z
    return (z - 0.5) * gp.log(z) - z + series - gp.log(skipped)


def hypergeometric(draw: Draw, ngood: ndarray, nbad: ndarray, nsample: ndarray) -> ndarray:
    """Stadlober's ratio of uniforms, for the rarer kind in the smaller part of the items."""
    total = _core.astype(ngood + nbad, float)
    rare, n = gp.minimum(ngood, total - ngood), gp.minimum(nsample, total - nsample)
    share = rare / gp.maximum(total, 1)
    variance = n * share * (1 - share) * (total - n) / gp.maximum(total - 1, 1)
    width = math.sqrt(8 / math.e) * gp.sqrt(variance + 0.5) + (3 - math.sqrt(12 / math.e))

    def rarity(k: ndarray) -> ndarray:
        """Minus the logarithm of its probability, plus a constant."""
        first, *others = map(_log_factorial, (k, rare - k, n - k, total - rare - n + k))
        return sum(others, first)

    least = rarity(gp.floor((n + 1) * (rare + 1) / (total + 2)))
    centre, top = n * share + 0.5, gp.minimum(n, rare)
    _core.evaluate(width, least, centre, top)

    def attempt() -> tuple[ndarray, ndarray]:
        depth = draw.exponential()
        k = gp.floor(centre + width * (draw.uniform() - 0.5) * gp.exp(depth))
        return as_counts(k), (k >= 0) & (k <= top) & (rarity(k) - least <= 2 * depth)

    count = draw.until_accepted(attempt)
    count = gp.where(ngood > nbad, as_counts(n) - count, count)
    return finished(gp.where(n < nsample, ngood - count, count))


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
        reach = gp.expm1(-tail * math.log(_BEYOND_INT64))
        bound = gp.expm1(-tail * math.log(2))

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
        for x in (good, bad):
            refuse(x >= MOST_ITEMS, f"both ngood and nbad must be less than {MOST_ITEMS}")
        refuse(good + bad < wanted, "ngood + nbad < nsample")
        draw, (good, bad, wanted) = self._begin(size, good, bad, wanted)
        return hypergeometric(draw, good, bad, wanted)
