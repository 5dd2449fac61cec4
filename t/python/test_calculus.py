"""Scans, differences, integrals, interpolation, convolution and polynomials."""

import sys

import numpy as np
import pytest

import gpuarray as gp
from support import assert_same, like_numpy, needs_numpy2, sweep

RNG = np.random.default_rng(2)
GRID = RNG.normal(size=(5, 6))
COUNTS = RNG.integers(-9, 9, (5, 6)).astype(np.int16)
POINTS = np.cumsum(RNG.uniform(0.1, 1, 6))
CLOSE = {"rtol": 1e-10, "atol": 1e-12}


@sweep
@pytest.mark.parametrize("name", ["cumsum", "cumprod", "nancumsum", "nancumprod"])
@pytest.mark.parametrize("axis", [None, 0, -1])
def test_scans_widen_integers_and_may_skip_nans(name, axis):
    holes = np.where(GRID > 1, np.nan, GRID)
    like_numpy(lambda xp, x: getattr(xp, name)(x, axis), holes, **CLOSE)
    like_numpy(lambda xp, x: getattr(xp, name)(x, axis), COUNTS)
    like_numpy(lambda xp, x: getattr(xp, name)(x, axis, "int8"), COUNTS)


def test_cumulative_sum_can_start_with_zero_and_write_to_out():
    out = gp.empty(4)
    assert gp.cumulative_sum(gp.asarray([1, 2, 3]), include_initial=True, out=out) is out
    assert_same(out, np.array([0.0, 1, 3, 6]))


@sweep
@needs_numpy2
def test_differences_take_ends():
    like_numpy(lambda xp, x: xp.diff(x, 2, 0, prepend=0, append=x[:1]), COUNTS)
    like_numpy(lambda xp, x: xp.diff(x > 0), COUNTS)
    like_numpy(lambda xp, x: xp.ediff1d(x, to_end=[7, 8], to_begin=1), COUNTS)


@sweep
@pytest.mark.parametrize("edge_order", [1, 2])
@pytest.mark.parametrize("spacing", [(), (0.5,), (2, POINTS)])
@pytest.mark.parametrize("f", [GRID, COUNTS])
def test_gradient_takes_steps_or_coordinates(f, spacing, edge_order):
    like_numpy(lambda xp, f, *s: xp.gradient(f, *s, edge_order=edge_order), f, *spacing, **CLOSE)


@sweep
@needs_numpy2
def test_trapezoid_takes_steps_or_coordinates():
    like_numpy(lambda xp, y: xp.trapezoid(y, dx=0.5, axis=0), COUNTS, **CLOSE)
    like_numpy(lambda xp, y, x: xp.trapezoid(y.T, x, axis=0), GRID, POINTS, **CLOSE)
    like_numpy(lambda xp, y, x: xp.trapezoid(y, x), GRID, COUNTS, **CLOSE)


@sweep
def test_unwrap_removes_whole_periods():
    like_numpy(lambda xp, p: (xp.unwrap(p * 9), xp.unwrap(p * 9, 5, axis=0)), GRID, **CLOSE)
    like_numpy(lambda xp, p: (xp.unwrap(p, period=4), xp.unwrap(p, period=5)), COUNTS)


def test_interp_is_exact_at_its_points_even_beside_an_infinity():
    x = np.array([-1, 0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4, 9, np.nan])
    like_numpy(lambda xp, x: xp.interp(x, range(5), [1, 2, np.inf, np.inf, 4]), x)


@sweep
@pytest.mark.parametrize("keywords", [{}, {"left": -7, "right": 7}, {"period": 1.7}])
def test_interp_beyond_its_points(keywords):
    like_numpy(
        lambda xp, x, y: xp.interp(x * 3, POINTS, y * 1j, **keywords), GRID, GRID[0], **CLOSE
    )


@sweep
@pytest.mark.parametrize("name", ["convolve", "correlate"])
@pytest.mark.parametrize("mode", ["valid", "same", "full"])
@pytest.mark.parametrize(("n", "m"), [(6, 3), (6, 4), (3, 6), (4, 5), (4, 4), (1, 2)])
def test_sliding_products_align_as_numpys(name, mode, n, m):
    like_numpy(lambda xp, x: getattr(xp, name)(x[0, :n], x[1, :m], mode), COUNTS)
    like_numpy(lambda xp, x: getattr(xp, name)(x[0, :n], x[1, :m], mode), GRID * (1 + 2j), **CLOSE)


@pytest.fixture(params=[False, True], ids=["plainly", "with frames kept"])
def frames_may_be_kept(request):
    frames, previous = [], sys.getprofile()
    if request.param:
        sys.setprofile(lambda frame, *_: frames.append(frame))
    yield
    sys.setprofile(previous)
    frames.clear()


@pytest.mark.usefixtures("frames_may_be_kept")
def test_convolve_does_not_store_its_windows(device):
    signal, taps = gp.asarray(np.ones(20_000, np.float32)), gp.asarray(np.ones(500, np.float32))
    device.synchronize()
    device.trim()
    before = gp.stats()["bytes_in_use"]
    assert_same(gp.convolve(signal, taps, "same")[1000], np.float32(500))
    assert gp.stats()["peak_bytes"] - before < 20 * signal.nbytes


@sweep
@pytest.mark.parametrize("name", ["polyadd", "polysub", "polymul", "polydiv", "polyval"])
@pytest.mark.parametrize(
    ("p", "q"), [([1, -2, 3, 5], [2, 1]), ([0, 1.5], [3, 1j, 2]), ([1, 0, -1], [1, 1])]
)
def test_arithmetic_of_polynomials(name, p, q):
    like_numpy(lambda xp: getattr(xp, name)(p, q), **CLOSE)


@sweep
def test_a_remainder_is_shorter_than_the_divisor_despite_rounding():
    u, v = GRID[0].astype("float32") * 1e4, GRID[1, :3].astype("float32")
    assert gp.polydiv(u, v)[1].shape == (2,)


@sweep
@pytest.mark.parametrize("m", [0, 1, 2, 7])
def test_derivatives_and_integrals_of_polynomials(m):
    like_numpy(
        lambda xp, p: (xp.polyder(p, m), xp.polyint(p, m), xp.polyint(p, m, 3)), COUNTS[0], **CLOSE
    )


@sweep
@pytest.mark.parametrize("p", [[0, 1, -3, 2, 0], [1, 0, 1], [2j, 1], [5], [0]])
def test_roots_are_real_if_they_can_be(p):
    like_numpy(lambda xp: xp.sort(xp.roots(p)), **CLOSE)


@sweep
@pytest.mark.parametrize("zeros", [[1, 2, 2], [1j, -1j], [1j, 2], GRID[:3, :3]])
def test_poly_has_the_given_roots(zeros):
    like_numpy(lambda xp, zeros: xp.poly(zeros), zeros, **CLOSE)


@sweep
@pytest.mark.parametrize("y", [GRID[0], GRID.T])
@pytest.mark.parametrize("keywords", [{}, {"w": POINTS}, {"cov": True}, {"cov": "unscaled"}])
def test_polyfit(y, keywords):
    like_numpy(lambda xp, x, y: xp.polyfit(x, y, 2, **keywords), POINTS, y, rtol=1e-8)


@sweep
def test_poly1d_has_the_operators_of_a_polynomial():
    def program(xp):
        p, q = xp.poly1d([0, 2, -3, 1]), xp.poly1d([1, 4], r=True)
        q[4] = 2
        made = [p + q, 1 - p, 2 * p * q, p**3, -p / 2, *(q / p), p(q), p.deriv(), q.integ(k=1)]
        assert (p.order, len(q), p == p + 0, p != q) == (2, 4, True, True)
        return [
            p(xp.arange(3)),
            xp.sort(p.r),
            p[1],
            p[9],
            xp.polymul(p, [1, 1]).c,
            *(r.c for r in made),
        ]

    like_numpy(program, **CLOSE)
    assert str(gp.poly1d([1, 0, 2], variable="z")) == str(np.poly1d([1, 0, 2], variable="z"))


def test_an_infinite_tap_leaves_the_ends_of_a_convolution_finite():
    like_numpy(lambda xp, x: xp.convolve(x, [1, np.inf, 2]), POINTS)


@pytest.mark.once
def test_polyfit_warns_of_too_few_points():
    with pytest.warns(Warning, match="poorly conditioned"):
        gp.polyfit([1, 2], [1, 2], 3)


@pytest.mark.once
@pytest.mark.parametrize(
    ("error", "call"),
    [
        (ValueError, lambda: gp.cumulative_sum(GRID)),
        (ValueError, lambda: gp.diff(GRID, -1)),
        (TypeError, lambda: gp.ediff1d(COUNTS, to_end=0.5)),
        (TypeError, lambda: gp.gradient(GRID, 1, 2, 3)),
        (ValueError, lambda: gp.gradient(GRID, POINTS, axis=0)),
        (ValueError, lambda: gp.gradient([1, 2], edge_order=2)),
        (ValueError, lambda: gp.interp(1, [1, 2], [1])),
        (ValueError, lambda: gp.convolve([], [1])),
        (ValueError, lambda: gp.correlate([1], [1], "most")),
        (TypeError, lambda: gp.polyfit([1, 2], [1], 1)),
    ],
)
def test_bad_arguments_raise(error, call):
    with pytest.raises(error):
        call()
