"""Each distribution, against a sample of NumPy's. The seeds are fixed, so nothing is flaky."""

import math

import numpy as np
import pytest

import gpuarray as gp
from support import assert_same, sweep

N = 20_000
# Two samples of one distribution are this far apart about once in 100,000 times.
MOST_DISTANCE = 2.47 * np.sqrt(2 / N)
COV = [[2.0, 0.6, 0.0], [0.6, 1.0, -0.5], [0.0, -0.5, 1.0]]

CASES = {
    "random": [()],
    "uniform": [(-2, 5)],
    "standard_normal": [()],
    "normal": [(3, 2)],
    "lognormal": [(1, 0.5)],
    "standard_exponential": [()],
    "exponential": [(3,)],
    "standard_gamma": [(0.3,)],
    "gamma": [(4, 2)],
    "beta": [(2, 5), (0.5, 0.5), (0.002, 5)],
    "chisquare": [(3,)],
    "noncentral_chisquare": [(3, 4), (0.5, 2), (2, 0), (2, 1e20)],
    "f": [(4, 9)],
    "noncentral_f": [(4, 9, 3)],
    "standard_t": [(3,)],
    "standard_cauchy": [()],
    "laplace": [(1, 2)],
    "logistic": [(1, 2)],
    "gumbel": [(1, 2)],
    "pareto": [(3,)],
    "power": [(3,)],
    "rayleigh": [(2,)],
    "weibull": [(1.5,), (0,)],
    "triangular": [(-1, 0, 3), (0, 0, 1), (0, 1, 1)],
    "wald": [(2, 3), (10, 0.1)],
    "vonmises": [(1, 2), (3, 0.3), (0, 0), (0, 1e5), (0, 1e9)],
    "integers": [(-3, 4), (0, 2**63)],
    "poisson": [(3,), (500,), (0,)],
    "binomial": [(10, 0.3), (1, 0.2), (0, 0.5), (7, 0), (7, 1), (10**9, 0.4), (10**6, 2e-6)],
    "negative_binomial": [(3.5, 0.4), (2, 1)],
    "geometric": [(0.2,), (1,), (1e-9,)],
    "logseries": [(0.9,), (0,)],
    "zipf": [(2,), (1.3,), (900,)],
    "hypergeometric": [
        (7, 12, 9),
        (500, 40, 400),
        (10**8, 9**9, 10**7),
        (1, 2, 1),
        (0, 0, 0),
        (4, 3, 7),
    ],
    "dirichlet": [([1, 2, 0.3],)],
    "multinomial": [(20, [0.1, 0.3, 0, 0.2, 0.4]), (5, [1.0]), (5, [0.25, 0.1])],
    "multivariate_hypergeometric": [([5, 0, 9], 6)],
    "multivariate_normal": [([1, 2, 3], COV)],
}
ALL = [(name, parameters) for name, cases in CASES.items() for parameters in cases]


def distance(a, b):
    """Kolmogorov and Smirnov's: the largest gap between the samples' distribution functions."""
    a, b, points = np.sort(a), np.sort(b), np.concatenate([a, b])
    ranks = [np.searchsorted(x, points, "right") / len(x) for x in (a, b)]
    return abs(ranks[0] - ranks[1]).max()


def assert_alike(ours, theirs):
    assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
    ours, theirs = gp.asnumpy(ours).reshape(N, -1), theirs.reshape(N, -1)
    assert np.isfinite(ours).all()
    for a, b in zip(ours.T, theirs.T, strict=True):
        assert distance(a, b) < MOST_DISTANCE
    # That of a difference shows how two columns depend on each other.
    assert distance(ours[:, 0] - ours[:, -1], theirs[:, 0] - theirs[:, -1]) < MOST_DISTANCE


def draw(xp, name, *parameters, **keywords):
    return getattr(xp.random.default_rng(1), name)(*parameters, **keywords)


@sweep
@pytest.mark.parametrize(("name", "parameters"), ALL, ids=str)
def test_a_sample_is_like_numpys(name, parameters):
    if name == "noncentral_chisquare" and parameters[1] > 1e19:
        expected = np.random.default_rng(1).normal(1e20, 2e10, N)
    else:
        expected = draw(np, name, *parameters, size=N)
    assert_alike(draw(gp, name, *parameters, size=N), expected)


@pytest.mark.once
def test_the_comparison_notices_a_small_error_and_covers_every_distribution():
    with pytest.raises(AssertionError):
        assert_alike(draw(gp, "gamma", 4, 2.1, size=N), draw(np, "gamma", 4, 2, size=N))
    others = {"bit_generator", "bytes", "choice", "permutation", "permuted", "shuffle", "spawn"}
    assert {name for name in dir(np.random.Generator) if name[0] != "_"} - others == set(CASES)


@pytest.mark.parametrize(
    ("name", "parameters", "mean", "variance"),
    [
        ("normal", (3, 2), 3, 4),
        ("beta", (2, 6), 1 / 4, 1 / 48),
        ("poisson", (12,), 12, 12),
    ],
)
def test_moments_are_right_on_each_device(name, parameters, mean, variance):
    size = 200_000
    x = gp.asnumpy(draw(gp, name, *parameters, size=size))
    squares = (x - mean) ** 2
    assert abs(x.mean() - mean) < 4.5 * np.sqrt(variance / size)
    assert abs(squares.mean() - variance) < 4.5 * squares.std() / np.sqrt(size)


@sweep
@pytest.mark.parametrize("place", [np.array, gp.array])
@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("normal", ([0, 9], [[1], [5]])),
        ("uniform", ([0, 9], [[10], [50]])),
        ("standard_gamma", ([[0.5, 9], [1, 2]],)),
        ("triangular", ([0, 1], 2, [[3], [9]])),
        ("vonmises", ([0, 2], [[0], [9]])),
        ("integers", ([0, -9], [[3], [50]])),
        ("binomial", ([0, 37], [[0.1], [0.9]])),
        ("negative_binomial", ([1, 4], [[0.1], [0.9]])),
        ("hypergeometric", ([3, 40], 6, [[2], [9]])),
        ("multinomial", ([3, 40], [[[0.5, 0.2, 0.3]], [[0.1, 0.1, 0.8]]])),
    ],
)
def test_array_parameters_broadcast(name, parameters, place):
    expected = draw(np, name, *parameters, size=(N, 2, 2))
    assert_alike(draw(gp, name, *map(place, parameters), size=(N, 2, 2)), expected)
    assert draw(gp, name, *map(place, parameters)).shape == expected.shape[1:]
    with pytest.raises(ValueError, match=r"shape|size"):
        draw(gp, name, *map(place, parameters), size=2)


@pytest.mark.once
@pytest.mark.parametrize("name", CASES)
def test_no_size_and_an_empty_size_give_numpys_shapes(name):
    for size in (None, (), 0, (2, 0)):
        ours = draw(gp, name, *CASES[name][0], size=size)
        expected = np.asarray(draw(np, name, *CASES[name][0], size=size))
        assert (ours.shape, ours.dtype) == (expected.shape, expected.dtype)


@pytest.mark.once
@pytest.mark.parametrize("place", [lambda x: x, np.array, gp.array])
@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        *[(name, (0, -1)) for name in ("normal", "uniform", "laplace", "lognormal", "vonmises")],
        *[(name, (0,)) for name in ("chisquare", "standard_t", "pareto", "geometric", "integers")],
        *[(name, (-1,)) for name in ("exponential", "standard_gamma", "poisson", "weibull")],
        *[(name, (1,)) for name in ("zipf", "logseries")],
        *[(name, (3, np.nan)) for name in ("binomial", "negative_binomial")],
        ("uniform", (0, np.inf)),
        ("poisson", (1e19,)),
        ("beta", (1, 0)),
        ("binomial", (-1, 0.5)),
        ("negative_binomial", (1e9, 1e-12)),
        ("triangular", (0, 2, 1)),
        ("triangular", (1, 1, 1)),
        ("hypergeometric", (2, 2, 5)),
        ("dirichlet", ([1, -1],)),
        ("multinomial", (3, [0.8, 0.8, 0])),
        ("multivariate_hypergeometric", ([1, 2], 4)),
        ("multivariate_normal", ([0, 0], COV)),
        ("normal", ([1j], 1)),
    ],
    ids=str,
)
def test_a_bad_parameter_raises_as_in_numpy_and_draws_nothing(name, parameters, place):
    with pytest.raises((ValueError, TypeError, OverflowError)) as expected:
        draw(np, name, *parameters)
    rng = gp.random.default_rng(1)
    with pytest.raises(expected.type):
        getattr(rng, name)(*map(place, parameters))
    assert rng.bit_generator.state["state"]["block"] == 0


@pytest.mark.once
def test_hypergeometric_is_exact_for_every_small_urn():
    urns = [(g, b, n) for g in range(5) for b in range(5) for n in range(1, g + b)]
    size = 2000
    counts = gp.asnumpy(draw(gp, "hypergeometric", *np.array(urns).T, size=(size, len(urns))))
    for (good, bad, n), column in zip(urns, counts.T, strict=True):
        ways = np.array([math.comb(good, k) * math.comb(bad, n - k) for k in range(n + 1)])
        p = ways / ways.sum()
        errors = np.bincount(column, minlength=n + 1) - size * p
        assert (abs(errors) <= 4.5 * np.sqrt(size * p * (1 - p))).all()


@pytest.mark.once
def test_tiny_shapes_do_not_underflow_to_nan():
    x = gp.asnumpy(draw(gp, "beta", 1e-5, 3e-5, size=N))
    assert abs(x.mean() - 0.25) < 0.015
    x = gp.asnumpy(draw(gp, "dirichlet", [1e-5, 0, 3e-5], size=N))
    np.testing.assert_allclose(x.sum(1), 1)
    np.testing.assert_allclose(x.mean(0), [0.25, 0, 0.75], atol=0.015)


@pytest.mark.once
@pytest.mark.parametrize("method", ["svd", "eigh", "cholesky"])
def test_multivariate_normal_factors_and_checks_its_covariance(method):
    x = draw(gp, "multivariate_normal", [0, 0, 0], COV, N, method=method)
    np.testing.assert_allclose(np.cov(gp.asnumpy(x).T), COV, atol=0.07)
    bad = [0, 0], [[1, 2], [2, 1]]
    with pytest.raises(np.linalg.LinAlgError if method == "cholesky" else ValueError):
        draw(gp, "multivariate_normal", *bad, check_valid="raise", method=method)
    if method != "cholesky":
        with pytest.warns(RuntimeWarning, match="positive-semidefinite"):
            draw(gp, "multivariate_normal", *bad, method=method)


@sweep
@pytest.mark.parametrize("dtype", ["?", "i1", "u1", "i4", "i8", "u8"])
def test_integers_span_a_whole_dtype_and_no_more(dtype):
    low, high = (0, 1) if dtype == "?" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    expected = draw(np, "integers", low, high, N, dtype, endpoint=True)
    closed = draw(gp, "integers", low, high, N, dtype, endpoint=True)
    assert closed.dtype == dtype and distance(gp.asnumpy(closed), expected) < MOST_DISTANCE
    assert_same(draw(gp, "integers", low, high + 1, N, dtype), gp.asnumpy(closed))
    for place in (np.array, gp.array):
        lows = place([low], "u8" if dtype == "u8" else "i8")
        assert_same(draw(gp, "integers", lows, high + 1, N, dtype), gp.asnumpy(closed))
    for bounds in [(low - 1, high), (low, high + 2), (high, high)]:
        with pytest.raises(ValueError, match=r"out of bounds|low >= high"):
            draw(gp, "integers", *bounds, dtype=dtype)


@pytest.mark.once
def test_a_list_of_bounds_keeps_integers_beyond_int64():
    bounds = [2**63 + 1, 5]
    assert_same(draw(gp, "integers", bounds, bounds, None, "u8", True), np.array(bounds, "u8"))


@sweep
def test_array_bounds_give_the_integers_that_numbers_do():
    for low, high in [(-5, 2**62 + 12345), (3, 10)]:
        expected = gp.asnumpy(draw(gp, "integers", low, high, 999))
        assert_same(draw(gp, "integers", low, gp.full(999, high)), expected)
