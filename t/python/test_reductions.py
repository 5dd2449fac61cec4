"""Reductions and their keywords."""

import itertools

import numpy as np
import pytest

import gpuarray as gp
from support import assert_same, like_numpy, needs_numpy2, sweep

X = np.random.default_rng(0).integers(0, 5, (3, 4, 5))
MASK = np.random.default_rng(1).random((4, 5)) < 0.8
NAMES = ["sum", "prod", "max", "min", "mean", "var", "std", "any", "all", "ptp", "count_nonzero"]


@sweep
@pytest.mark.parametrize("name", NAMES)
def test_each_reduction_over_any_axes(name):
    for dtype, axis, keepdims in itertools.product(
        ["uint8", "int32", "float64"], [None, 0, -1, (0, 2), ()], [False, True]
    ):
        like_numpy(
            lambda xp, x, a=axis, k=keepdims: xp.asarray(getattr(xp, name)(x, axis=a, keepdims=k)),
            X.astype(dtype),
            rtol=1e-14,
        )


def test_methods_reduce_on_each_device():
    like_numpy(lambda xp, x: (x.sum(0), x.argmax(1), x.std(ddof=1)), X, rtol=1e-14)


@sweep
@pytest.mark.parametrize("name", ["sum", "prod", "mean", "var", "std", "any", "all"])
def test_where_leaves_elements_out(name):
    like_numpy(lambda xp, x, m: getattr(xp, name)(x, axis=-1, where=m), X, MASK, rtol=1e-14)


@sweep
def test_initial_takes_part():
    def program(xp, x, m):
        return (
            *(x.sum(0, initial=7), x.prod(1, initial=2), x.max(0, initial=3)),
            *(x.min(2, initial=9, where=m), x[:0].max(0, initial=-1), x[:, :0].min(0, initial=1)),
        )

    like_numpy(program, X, MASK)
    with pytest.raises(ValueError, match="initial"):
        gp.max(X, where=MASK)


@sweep
def test_dtype_and_out_set_the_accumulator():
    x = np.full(300, 100, "int8")

    def program(xp, x):
        return (
            *(x.sum(dtype="int8"), x.sum(dtype="float32"), x.mean(dtype="float32")),
            *(x.var(dtype="float32"), x.sum(out=xp.empty((), "float64"))),
        )

    like_numpy(program, x)


@needs_numpy2
@sweep
def test_variance_takes_a_correction_or_a_mean():
    def program(xp, x):
        return xp.var(x, 1, correction=1), xp.std(x, 1, mean=x.mean(1, keepdims=True))

    like_numpy(program, X + 1j * X[::-1], rtol=1e-14)


@sweep
def test_bad_axes_raise_numpys_errors():
    x = gp.asarray(X)
    with pytest.raises(getattr(np, "exceptions", np).AxisError):
        x.sum(3)
    with pytest.raises(ValueError, match="axis"):
        x.sum((0, 0))
    for axis in (1.0, True, "0"):
        with pytest.raises(TypeError):
            x.sum(axis)
    with pytest.raises(TypeError):
        x.argmax((0, 1))
    assert_same(x.sum(np.int8(1)), X.sum(1))


@sweep
@needs_numpy2
def test_an_output_widens_the_accumulation_and_never_narrows_it():
    def program(xp, halves, large):
        return (
            xp.cumsum(halves, out=xp.zeros(4, int)),
            xp.not_equal.accumulate(halves > 0, out=xp.zeros(4, int)),
            xp.add.reduce(large, out=xp.zeros(())),
            xp.add.accumulate(large, out=xp.zeros(2)),
            xp.add.reduceat(large, [0], out=xp.zeros(1)),
        )

    like_numpy(program, np.full(4, 0.5), np.full(2, 3e38, "float32"))


@sweep
def test_an_ellipsis_as_output_asks_for_an_array():
    assert not gp.isscalar(gp.add(1, 2, out=...))
    assert not gp.isscalar(gp.add.reduce([1, 2], out=...))
