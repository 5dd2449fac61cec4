"""Distributions of real numbers. Each is a formula of standard variates, which fuses."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy

import gpuarray as gp
from gpuarray._convert import is_array
from gpuarray._dtypes import as_dtype, kind_of
from gpuarray._out import store
from gpuarray.random._draw import (
    ANY,
    MOST_POISSON_MEAN,
    NOT_NEGATIVE,
    POSITIVE,
    Draw,
    Sampler,
    any_of,
    checked,
    finished,
    refuse,
)

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, DTypeLike, ShapeLike

    Size = ShapeLike | None

# Outside these concentrations, von Mises's method loses its digits, and the distribution is as
# near to a uniform or a normal one.
_FLAT, _SHARP = 1e-8, 1e7


def log_gamma_variate(draw: Draw, k: ndarray) -> ndarray:
    """For a small `k`, the variate itself would underflow."""
    return gp.log(draw.gamma(k + 1)) - draw.exponential() / k


def _noncentral_chisquare(draw: Draw, df: ndarray, nonc: ndarray) -> ndarray:
    """A Poisson mixture of central ones, while a count can hold the Poisson variate."""
    mixed = 2 * draw.gamma(df / 2 + draw.poisson(nonc / 2))
    return finished(gp.where(nonc < MOST_POISSON_MEAN, mixed, _far_chisquare(draw, df, nonc)))


def _far_chisquare(draw: Draw, df: ndarray, nonc: ndarray) -> ndarray:
    return df + gp.square(gp.sqrt(nonc) + draw.normal())


def together(*parameters: Any) -> list[Any]:
    """Checked parameters that can be compared: if one is on a device, all are."""
    device = next((x.device for x in parameters if is_array(x)), None)
    return [x if device is None else gp.asarray(x, device=device) for x in parameters]


class Continuous(Sampler):
    def _standard(
        self, variate: Callable[..., ndarray], size: Size, dtype: DTypeLike, out: Any, *rest: Any
    ) -> ndarray:
        dtype = as_dtype(dtype)
        if kind_of(dtype) != "f":
            raise TypeError(f"Unsupported dtype {dtype}: it must be a real float")
        if out is not None and out.dtype != dtype:
            raise TypeError(f"out has dtype {out.dtype}, not {dtype}")
        draw = self._start(size, *rest, *([] if out is None else [out]))._replace(dtype=dtype)
        return store(variate(draw, *(x if type(x) is float else draw.array(x) for x in rest)), out)

    def random(self, size: Size = None, dtype: DTypeLike = float, out: Any = None) -> ndarray:
        """Uniform in [0, 1)."""
        return self._standard(Draw.uniform, size, dtype, out)

    def standard_normal(
        self, size: Size = None, dtype: DTypeLike = float, out: Any = None
    ) -> ndarray:
        """Normal, with mean 0 and deviation 1."""
        return self._standard(Draw.normal, size, dtype, out)

    def standard_exponential(
        self, size: Size = None, dtype: DTypeLike = float, method: str = "zig", out: Any = None
    ) -> ndarray:
        """Exponential, with mean 1. Both methods, "zig" and "inv", give the same values."""
        if method not in ("zig", "inv"):
            raise ValueError(f"method is 'zig' or 'inv', not {method!r}")
        return self._standard(Draw.exponential, size, dtype, out)

    def standard_gamma(
        self, shape: ArrayLike, size: Size = None, dtype: DTypeLike = float, out: Any = None
    ) -> ndarray:
        """Gamma, with scale 1."""
        return self._standard(Draw.gamma, size, dtype, out, checked("shape", shape, NOT_NEGATIVE))

    def _uniform(self, low: ArrayLike, high: ArrayLike, size: Size, ordered: bool) -> ndarray:
        start, stop = together(checked("low", low, ANY), checked("high", high, ANY))
        with numpy.errstate(all="ignore"):
            span = stop - start
            if any_of(span - span != 0):
                raise OverflowError("high - low range exceeds valid bounds")
        refuse(ordered and span < 0, "high - low < 0")
        draw, (start, span) = self._begin(size, start, span)
        return draw.uniform() * span + start

    def uniform(self, low: ArrayLike = 0.0, high: ArrayLike = 1.0, size: Size = None) -> ndarray:
        """Uniform in [low, high). Rounding can give `high`."""
        return self._uniform(low, high, size, True)

    def normal(self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Size = None) -> ndarray:
        """Normal, with mean `loc` and deviation `scale`."""
        draw, (mean, deviation) = self._prepare(size, loc=(loc, ANY), scale=(scale, NOT_NEGATIVE))
        return draw.normal() * deviation + mean

    def lognormal(
        self, mean: ArrayLike = 0.0, sigma: ArrayLike = 1.0, size: Size = None
    ) -> ndarray:
        """The exponential of a normal variate with that mean and deviation."""
        draw, (mu, deviation) = self._prepare(size, mean=(mean, ANY), sigma=(sigma, NOT_NEGATIVE))
        return gp.exp(draw.normal() * deviation + mu)

    def exponential(self, scale: ArrayLike = 1.0, size: Size = None) -> ndarray:
        """Exponential, with mean `scale`."""
        draw, (mean,) = self._prepare(size, scale=(scale, NOT_NEGATIVE))
        return draw.exponential() * mean

    def gamma(self, shape: ArrayLike, scale: ArrayLike = 1.0, size: Size = None) -> ndarray:
        """Gamma, with mean `shape * scale`."""
        draw, (k, theta) = self._prepare(
            size, shape=(shape, NOT_NEGATIVE), scale=(scale, NOT_NEGATIVE)
        )
        return draw.gamma(k) * theta

    def beta(self, a: ArrayLike, b: ArrayLike, size: Size = None) -> ndarray:
        """Beta, in [0, 1] with mean `a / (a + b)`."""
        draw, (first, second) = self._prepare(size, a=(a, POSITIVE), b=(b, POSITIVE))
        return 1 / (1 + gp.exp(log_gamma_variate(draw, second) - log_gamma_variate(draw, first)))

    def chisquare(self, df: ArrayLike, size: Size = None) -> ndarray:
        """Chi-squared, with `df` degrees of freedom."""
        draw, (k,) = self._prepare(size, df=(df, POSITIVE))
        return 2 * draw.gamma(k / 2)

    def noncentral_chisquare(self, df: ArrayLike, nonc: ArrayLike, size: Size = None) -> ndarray:
        """Chi-squared, of normal variates whose means' squares sum to `nonc`."""
        draw, (k, shift) = self._prepare(size, df=(df, POSITIVE), nonc=(nonc, NOT_NEGATIVE))
        return _noncentral_chisquare(draw, k, shift)

    def f(self, dfnum: ArrayLike, dfden: ArrayLike, size: Size = None) -> ndarray:
        """Fisher's F, with those degrees of freedom above and below."""
        draw, (m, n) = self._prepare(size, dfnum=(dfnum, POSITIVE), dfden=(dfden, POSITIVE))
        return draw.gamma(m / 2) * n / (draw.gamma(n / 2) * m)

    def noncentral_f(
        self, dfnum: ArrayLike, dfden: ArrayLike, nonc: ArrayLike, size: Size = None
    ) -> ndarray:
        """Fisher's F, with a noncentral numerator."""
        draw, (m, n, shift) = self._prepare(
            size, dfnum=(dfnum, POSITIVE), dfden=(dfden, POSITIVE), nonc=(nonc, NOT_NEGATIVE)
        )
        return _noncentral_chisquare(draw, m, shift) * n / (2 * draw.gamma(n / 2) * m)

    def standard_t(self, df: ArrayLike, size: Size = None) -> ndarray:
        """Student's t, with `df` degrees of freedom."""
        draw, (k,) = self._prepare(size, df=(df, POSITIVE))
        return draw.normal() * gp.sqrt(k / 2 / draw.gamma(k / 2))

    def standard_cauchy(self, size: Size = None) -> ndarray:
        """Cauchy's, with median 0 and quartiles at -1 and 1."""
        return gp.tan((self._start(size).uniform() - 0.5) * math.pi)

    def laplace(self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Size = None) -> ndarray:
        """Exponential on both sides of `loc`."""
        draw, (centre, width) = self._prepare(size, loc=(loc, ANY), scale=(scale, NOT_NEGATIVE))
        return (draw.exponential() - draw.exponential()) * width + centre

    def logistic(self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Size = None) -> ndarray:
        """Logistic, with mean `loc`."""
        draw, (centre, width) = self._prepare(size, loc=(loc, ANY), scale=(scale, NOT_NEGATIVE))
        return gp.log(draw.exponential() / draw.exponential()) * width + centre

    def gumbel(self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Size = None) -> ndarray:
        """Gumbel's distribution of maxima, with mode `loc`."""
        draw, (mode, width) = self._prepare(size, loc=(loc, ANY), scale=(scale, NOT_NEGATIVE))
        return mode - gp.log(draw.exponential()) * width

    def pareto(self, a: ArrayLike, size: Size = None) -> ndarray:
        """Pareto's of the second kind, which starts at 0."""
        draw, (index,) = self._prepare(size, a=(a, POSITIVE))
        return gp.expm1(draw.exponential() / index)

    def power(self, a: ArrayLike, size: Size = None) -> ndarray:
        """In [0, 1], with a density that goes as `x ** (a - 1)`."""
        draw, (exponent,) = self._prepare(size, a=(a, POSITIVE))
        return gp.exp(-draw.exponential() / exponent)

    def rayleigh(self, scale: ArrayLike = 1.0, size: Size = None) -> ndarray:
        """Rayleigh's, with mode `scale`."""
        draw, (mode,) = self._prepare(size, scale=(scale, NOT_NEGATIVE))
        return gp.sqrt(2 * draw.exponential()) * mode

    def weibull(self, a: ArrayLike, size: Size = None) -> ndarray:
        """Weibull's, with scale 1."""
        draw, (k,) = self._prepare(size, a=(a, NOT_NEGATIVE))
        return finished(gp.where(k == 0, 0.0, draw.exponential() ** (1 / k)))

    def triangular(
        self, left: ArrayLike, mode: ArrayLike, right: ArrayLike, size: Size = None
    ) -> ndarray:
        """With a density that rises straight from `left` to `mode`, and falls to `right`."""
        a, c, b = together(
            checked("left", left, ANY), checked("mode", mode, ANY), checked("right", right, ANY)
        )
        refuse(a > c, "left > mode")
        refuse(c > b, "mode > right")
        refuse(a == b, "left == right")
        draw, (a, c, b) = self._begin(size, a, c, b)
        reach = draw.uniform() * (b - a)
        rising, falling = a + gp.sqrt(reach * (c - a)), b - gp.sqrt((b - a - reach) * (b - c))
        return finished(gp.where(reach < c - a, rising, falling))

    def wald(self, mean: ArrayLike, scale: ArrayLike, size: Size = None) -> ndarray:
        """The inverse Gaussian distribution."""
        draw, (mu, shape) = self._prepare(size, mean=(mean, POSITIVE), scale=(scale, POSITIVE))
        # Michael, Schucany and Haas. The two roots are mu * ratio and mu / ratio.
        half = mu * gp.square(draw.normal()) / (2 * shape)
        ratio = 1 + half + gp.sqrt(half * (half + 2))
        return finished(gp.where(draw.uniform() * (1 + ratio) < 1, mu * ratio, mu / ratio))

    def vonmises(self, mu: ArrayLike, kappa: ArrayLike, size: Size = None) -> ndarray:
        """Angles in [-pi, pi] about `mu`, with concentration `kappa`. It waits."""
        draw, (centre, given) = self._prepare(size, mu=(mu, ANY), kappa=(kappa, NOT_NEGATIVE))
        # Best and Fisher, with r = (1 + rho^2) / (2 rho) worked out.
        k = gp.clip(given, _FLAT, _SHARP)
        r = 0.5 / k + gp.sqrt(1 + 0.25 / (k * k))

        def attempt() -> tuple[ndarray, ndarray]:
            turn = (2 * draw.uniform() - 1) * math.pi
            cosine = (1 + r * gp.cos(turn)) / (r + gp.cos(turn))
            c = k * (r - cosine)
            angle = gp.copysign(gp.acos(gp.clip(cosine, -1, 1)), turn)
            return angle, ~(gp.log(c) + draw.exponential() + 1 < c)

        angle = draw.until_accepted(attempt)
        angle = gp.where(given > _SHARP, draw.normal() / gp.sqrt(given), angle)
        return (angle + centre + math.pi) % (2 * math.pi) - math.pi
