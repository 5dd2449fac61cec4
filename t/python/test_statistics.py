"""Quantiles, weighted means, covariance, reductions that skip NaNs, and histograms."""

import numpy as np
import pytest

import gpuarray as gp
from support import assert_same, like_numpy, needs_numpy2, sweep

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

RNG = np.random.default_rng(3)
CUBE = RNG.normal(size=(4, 5, 6))
HOLES = np.where(RNG.random(CUBE.shape) < 0.2, np.nan, CUBE)
COUNTS = RNG.integers(0, 9, CUBE.shape)
SAMPLE = RNG.gamma(2, size=300)
CLOSE = {"rtol": 1e-10, "atol": 1e-12}
METHODS = [
    *("linear", "lower", "higher", "nearest", "midpoint", "inverted_cdf", "averaged_inverted_cdf"),
    *("closest_observation", "interpolated_inverted_cdf", "hazen", "weibull", "median_unbiased"),
    "normal_unbiased",
]


@sweep
def test_medians_pass_on_or_skip_nans():
    like_numpy(lambda xp, x: (xp.median(x, 1), xp.nanmedian(x, 1)), HOLES, **CLOSE)


@sweep
@needs_numpy2
@pytest.mark.parametrize("method", METHODS)
def test_each_method_of_quantile(method):
    like_numpy(lambda xp, x: xp.quantile(x, [0, 0.3, 0.5, 1], (0, 2), method=method), CUBE, **CLOSE)
    like_numpy(
        lambda xp, x: xp.nanpercentile(x, 37, 1, method=method, keepdims=True), HOLES, **CLOSE
    )


@sweep
@needs_numpy2
@pytest.mark.parametrize("name", ["quantile", "nanquantile"])
@pytest.mark.parametrize("q", [0, [0.25, 0.5, 1]])
@pytest.mark.parametrize("axis", [None, 1])
def test_weighted_quantiles_pass_over_weights_of_zero(name, q, axis):
    def program(xp, x, weights):
        return getattr(xp, name)(x, q, axis, method="inverted_cdf", weights=weights)

    like_numpy(program, HOLES, COUNTS)
    like_numpy(program, CUBE, COUNTS)


@sweep
@needs_numpy2
def test_average_takes_weights_for_some_axes():
    like_numpy(lambda xp, x: xp.average(x, 1, returned=True), COUNTS, **CLOSE)
    like_numpy(lambda xp, x, w: xp.average(x, weights=w, keepdims=True), CUBE, COUNTS, **CLOSE)
    like_numpy(lambda xp, x: xp.average(x, (2, 0), x[:, 0].T, True), COUNTS, **CLOSE)


@sweep
@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"bias": True},
        {"ddof": 2},
        {"fweights": [1, 2, 0, 3, 1, 1]},
        {"fweights": [2] * 6, "aweights": SAMPLE[:6]},
    ],
)
def test_cov(keywords):
    like_numpy(lambda xp, x: xp.cov(x[0], x[1, 0], **keywords), CUBE, **CLOSE)
    like_numpy(lambda xp, x: xp.cov((x[0] + 1j * x[1]).T, rowvar=False, **keywords), CUBE, **CLOSE)
    like_numpy(lambda xp, x: xp.cov(x[0, 0], **keywords), COUNTS, **CLOSE)


@sweep
def test_corrcoef():
    like_numpy(lambda xp, x: xp.corrcoef(x[0], x[1]), CUBE, **CLOSE)


@sweep
@pytest.mark.parametrize(
    "name", ["sum", "prod", "min", "max", "argmin", "argmax", "mean", "var", "std"]
)
@pytest.mark.parametrize("keywords", [{}, {"axis": -1, "keepdims": True}])
@pytest.mark.parametrize("x", [HOLES, COUNTS])
def test_nan_reductions(name, keywords, x):
    like_numpy(lambda xp, x: getattr(xp, "nan" + name)(x, **keywords), x, **CLOSE)


@sweep
@pytest.mark.parametrize("name", ["sum", "prod", "min", "max", "mean", "var", "std"])
@pytest.mark.parametrize("x", [HOLES, COUNTS])
def test_nan_reductions_take_a_mask(name, x):
    keywords = {} if name in ("mean", "var", "std") else {"initial": 1}
    like_numpy(
        lambda xp, x, m: getattr(xp, "nan" + name)(x, 1, where=m, **keywords),
        x,
        CUBE[0] > 0,
        **CLOSE,
    )


@sweep
@needs_numpy2
def test_nanvar_takes_a_mean_and_a_correction():
    like_numpy(lambda xp, x, m: xp.nanvar(x, 0, mean=m[:1], correction=2), HOLES, CUBE, **CLOSE)


@sweep
@needs_numpy2
def test_dtypes_of_whole_quantiles_and_complex_variances():
    like_numpy(lambda xp, x: (xp.quantile(x, 1), xp.nanquantile(x, [0, 1], 0)), COUNTS)
    z = HOLES + 1j * CUBE
    assert_same(gp.nanstd(z, dtype=float), np.nanstd(z), **CLOSE)


def test_bincount_counts_or_weighs():
    like_numpy(
        lambda xp, x, w: (xp.bincount(x), xp.bincount(x, w, 12)),
        COUNTS.ravel(),
        CUBE.ravel(),
        **CLOSE,
    )
    assert_same(gp.bincount([], minlength=2), np.array([0, 0]))


@sweep
@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"bins": 4, "range": (1, 3)},
        {"bins": [0, 1, 1, 5]},
        {"density": True},
        {"weights": SAMPLE},
    ],
)
def test_histogram(keywords):
    like_numpy(lambda xp, x: xp.histogram(x, **keywords), SAMPLE, **CLOSE)


@sweep
@needs_numpy2
def test_a_range_with_a_dtype_widens_the_edges():
    ends = np.array([1 + 1e-12, 2])
    like_numpy(lambda xp, x: xp.histogram(x, 1, ends), np.float32([1, 1.5]))


@sweep
@pytest.mark.parametrize(
    "rule", ["auto", "doane", "fd", "rice", "scott", "sqrt", "stone", "sturges"]
)
def test_rules_for_the_number_of_bins(rule):
    like_numpy(lambda xp, x: xp.histogram_bin_edges(x, rule), SAMPLE, **CLOSE)
    like_numpy(lambda xp, x: xp.histogram_bin_edges(x, rule, (1, 4)), SAMPLE, **CLOSE)


@sweep
@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"bins": (2, [0, 1, 4])},
        {"range": [(1, 2), None], "density": True},
        {"weights": SAMPLE[:150]},
    ],
)
def test_histograms_of_points(keywords):
    like_numpy(lambda xp, x: xp.histogramdd(x, **keywords), SAMPLE.reshape(150, 2), **CLOSE)
    like_numpy(lambda xp, x: xp.histogram2d(x[:150], x[150:], **keywords), SAMPLE, **CLOSE)


@pytest.mark.once
@pytest.mark.parametrize(
    ("error", "call"),
    [
        (ValueError, lambda: gp.percentile(CUBE, 101)),
        (ValueError, lambda: gp.quantile(CUBE, 0.5, method="best")),
        (ValueError, lambda: gp.quantile(CUBE, 0.5, weights=COUNTS)),
        (ValueError, lambda: gp.quantile(CUBE, 0.5, method="inverted_cdf", weights=-COUNTS)),
        (ZeroDivisionError, lambda: gp.average([1, 2], weights=[1, -1])),
        (TypeError, lambda: gp.average(CUBE, weights=[1, 2])),
        (TypeError, lambda: gp.cov([1, 2], fweights=[0.5, 1])),
        (ValueError, lambda: gp.nanargmax([np.nan])),
        (TypeError, lambda: gp.nanmean(CUBE, dtype=int)),
        (ValueError, lambda: gp.bincount([-1])),
        (ValueError, lambda: gp.histogram(HOLES)),
        (ValueError, lambda: gp.histogram(CUBE, [2, 1])),
        (TypeError, lambda: gp.histogram(CUBE, "auto", weights=CUBE)),
    ],
)
def test_bad_arguments_raise(error, call):
    with pytest.raises(error):
        call()
