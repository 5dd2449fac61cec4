"""Sorts, searches and sets."""

import numpy as np
import pytest

import gpuarray as gp
from support import assert_same, like_numpy, needs_numpy2, sweep

RNG = np.random.default_rng(1)
CUBE = RNG.integers(0, 4, (5, 6, 3))
ODD = np.array([2, np.nan, -0.0, np.inf, 0.0, np.nan, -np.inf, 2], np.float32)


def test_sort_puts_nans_last_and_keeps_ties_in_order():
    like_numpy(lambda xp, x: (xp.sort(x), xp.argsort(x, kind="stable")), ODD)
    assert_same(gp.argsort(ODD, descending=True), np.array([3, 0, 7, 2, 4, 6, 1, 5]))


@sweep
@pytest.mark.parametrize("axis", [None, 0, 1, -1])
def test_sort_takes_any_axis(axis):
    like_numpy(lambda xp, x: (xp.sort(x, axis), xp.argsort(x, axis, "stable")), CUBE)


@sweep
def test_lexsort_orders_by_the_last_key_first():
    like_numpy(lambda xp, x: (xp.lexsort(x), xp.lexsort((x[0], x[1] / 2), axis=0)), CUBE)


@sweep
@pytest.mark.parametrize("dtype", ["int8", "int32", "float32", "complex64"])
def test_sort_complex_has_numpys_dtype(dtype):
    like_numpy(lambda xp, x: xp.sort_complex(x), CUBE.astype(dtype))


@sweep
def test_partition_puts_the_kth_element_in_its_place():
    like_numpy(lambda xp, x: xp.partition(x, (1, -2), axis=1)[:, [1, -2]], CUBE)
    like_numpy(lambda xp, x: x.ravel()[xp.argpartition(x, 40, axis=None)[40]], CUBE)


def test_top_k_gives_the_most_extreme_first():
    x = [[3.0, 9, 1, 7], [4, 4, 8, 0]]
    assert_same(gp.top_k(x, 2), (np.array([[9.0, 7], [8, 4]]), np.array([[1, 3], [2, 0]])))
    assert_same(gp.top_k(x, 1, axis=0, mode="smallest")[1], np.array([[0, 1, 0, 1]]))


@sweep
@pytest.mark.parametrize("side", ["left", "right"])
def test_searchsorted_takes_numbers_and_a_sorter(side):
    like_numpy(lambda xp, x: xp.searchsorted(x, x, side, xp.argsort(x)), ODD)
    like_numpy(lambda xp, x: xp.searchsorted(x, 0.1, side), np.float32([0, 0.1, 1]))
    like_numpy(lambda xp, x: xp.searchsorted(x, 1000, side), np.int8([0, 5]))


@sweep
@pytest.mark.parametrize("right", [False, True])
@pytest.mark.parametrize("bins", [[0, 1, 1, 2.5], [2, 2, 1, 0], [1], []])
def test_digitize_takes_edges_in_either_direction(bins, right):
    like_numpy(lambda xp, x: xp.digitize(x, bins, right), ODD)


@sweep
@needs_numpy2
def test_unique_merges_nans_and_the_standards_functions_do_not():
    like_numpy(lambda xp, x: xp.unique(x, True, True, True), ODD)
    like_numpy(lambda xp, x: xp.unique_all(x), ODD)
    assert gp.unique_counts(ODD)._fields == ("values", "counts")
    assert gp.unique_inverse(CUBE).inverse_indices.shape == CUBE.shape


@sweep
@pytest.mark.parametrize("axis", [0, 1, -1])
@pytest.mark.parametrize(
    "x",
    [
        CUBE // 3,
        CUBE[:, :1] // 2,
        np.zeros((3, 0)),
        np.array([[np.nan, 1], [np.nan, 0], [0, 0]] * 2),
    ],
)
def test_unique_along_an_axis_compares_whole_slices(x, axis):
    def program(xp, x):
        values, first, inverse, counts = xp.unique(x, True, True, True, axis)
        return values, first, inverse.ravel(), counts

    like_numpy(program, x)


@sweep
@pytest.mark.parametrize("name", ["isin", "intersect1d", "union1d", "setdiff1d", "setxor1d"])
@pytest.mark.parametrize("other", [[3, 2, 2, 7], [0.5, np.nan, 0], []])
def test_set_operations_promote_and_keep_nans_apart(name, other):
    like_numpy(lambda xp, x, y: [getattr(xp, name)(z, other) for z in (x, y)], CUBE, ODD)


@sweep
def test_intersect1d_gives_first_positions():
    like_numpy(lambda xp, x: xp.intersect1d(x, [9, 3, 1, 3], return_indices=True), CUBE)


@pytest.mark.once
@pytest.mark.parametrize(
    ("error", "call"),
    [
        (ValueError, lambda: gp.sort([1], kind="bubble")),
        (ValueError, lambda: gp.sort([1], kind="stable", stable=True)),
        (ValueError, lambda: gp.argsort([1], order="field")),
        (IndexError, lambda: gp.sort([1], axis=1)),
        (ValueError, lambda: gp.lexsort([[1, 2], [1]])),
        (ValueError, lambda: gp.partition([1, 2], 2)),
        (TypeError, lambda: gp.partition([1, 2], 0.0)),
        (ValueError, lambda: gp.top_k([1], 1, mode="most")),
        (ValueError, lambda: gp.searchsorted([1], 1, "middle")),
        (ValueError, lambda: gp.digitize([1], [0, 2, 1])),
        (ValueError, lambda: gp.isin([1], [1], kind="hash")),
    ],
)
def test_bad_arguments_raise(error, call):
    with pytest.raises(error):
        call()
