"""Large arrays, for which OpenCL on a CPU takes many points in each step, and small ones do not."""

import numpy as np
import pytest

import gpuarray as gp
from support import assert_same

LARGE = 20011
SPECIAL = [0.0, -0.0, np.inf, -np.inf, np.nan, 1.0, -1.0, 1e-40, 1e30, -1e6]
# Those on a line share a kernel.
FUNCTIONS = [
    "sin cos tan arcsin arccos arctan sqrt cbrt",
    "exp exp2 expm1 log log1p log2 log10",
    "sinh cosh tanh arcsinh arccosh arctanh",
]


def numbers(*shape, dtype="float32"):
    return np.random.default_rng(0).uniform(-3, 3, shape).astype(dtype)


def same_bits(ours, expected):
    assert_same(ours, expected)
    ours, expected = np.asarray(ours.get()), np.asarray(expected)
    numeric = expected == expected
    np.testing.assert_array_equal(np.signbit(ours[numeric]), np.signbit(expected[numeric]))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("names", FUNCTIONS)
def test_a_result_depends_on_neither_its_neighbours_nor_their_number(names, dtype):
    host = numbers(LARGE, dtype=dtype)
    host[::3] *= 10.0 ** np.random.default_rng(1).uniform(-37, 37, len(host[::3]))
    host[: len(SPECIAL)] = host[-len(SPECIAL) :] = SPECIAL
    some = np.r_[0:10, 11:LARGE:5, LARGE - 20 : LARGE]
    large, small = (
        [getattr(gp, name)(x) for name in names.split()]
        for x in (gp.asarray(host), gp.asarray(host[some]))
    )
    gp.evaluate(*large, *small)
    for whole, part in zip(large, small, strict=True):
        same_bits(part, whole.get()[some])


def test_sines_and_cosines_are_accurate_beside_their_zeros():
    host = (np.arange(-50000, 50000) * (np.pi / 2)).astype("float32")
    for name in ("sin", "cos"):
        exact = getattr(np, name)(host.astype("float64"))
        ours = getattr(gp, name)(gp.asarray(host)).get()
        np.testing.assert_array_max_ulp(ours, exact.astype("float32"), 4)


def test_every_float16_converts_both_ways():
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    wide = gp.asarray(halves).astype("float32")
    same_bits(wide, halves.astype("float32"))
    np.testing.assert_array_equal(np.signbit(wide.get()), np.signbit(halves))
    finite = halves[np.isfinite(halves)].astype("float32")
    between = (finite[:-1] + finite[1:]) / 2
    same_bits(gp.asarray(between).astype("float16"), between.astype("float16"))


@pytest.mark.parametrize(
    "expression",
    [
        "a[1:, 3:] * a[:-1, :-3]",
        "a[::-1, ::-2] - 1",
        "a[:, :131] + a[:, :131].T",
        "a.reshape(131, 3, 701)[:, ::2, 1:] + a[:, :1, None]",
    ],
)
def test_maps_over_lines_that_end_within_a_step(expression):
    a = numbers(131, 2103)
    same_bits(eval(expression, {"a": gp.asarray(a)}), eval(expression, {"a": a}))


def test_an_update_in_place_reaches_each_element_once():
    a = numbers(131, 2103)
    ours = gp.asarray(a)
    ours[1:, 2:] += 1
    a[1:, 2:] += 1
    same_bits(ours, a)


@pytest.mark.parametrize(("shape", "axis"), [((70, 301), 1), ((301, 128), 0), ((100003,), 0)])
def test_the_first_extreme_and_the_first_nan_win(shape, axis):
    a = np.round(numbers(*shape))
    for host in (a, np.where(numbers(*shape) > 2.99, np.nan, a), np.full_like(a, -np.inf)):
        same_bits(gp.asarray(host).argmax(axis), host.argmax(axis))


@pytest.mark.parametrize(("shape", "axis"), [((70, 301), 1), ((301, 128), 0), ((100003,), 0)])
def test_sums_are_accurate_and_keep_an_infinity(shape, axis):
    a = abs(numbers(*shape))
    exact = a.sum(axis, dtype="float64")
    np.testing.assert_allclose(gp.asarray(a).sum(axis).get(), exact, rtol=3e-7)
    a.flat[5] = np.inf
    np.testing.assert_array_equal(np.isposinf(gp.asarray(a).sum(axis).get()), a.sum(axis) == np.inf)


def test_a_row_kernel_whose_rows_end_within_a_step():
    def softmax(xp, x):
        e = xp.exp(x - x.max(axis=1, keepdims=True))
        return e / e.sum(axis=1, keepdims=True)

    a = numbers(70, 301)
    np.testing.assert_allclose(softmax(gp, gp.asarray(a)).get(), softmax(np, a), rtol=2e-6)
