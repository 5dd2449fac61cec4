"""Arrays without axes, where NumPy has scalars."""

import math

import numpy as np
import pytest

import gpuarray as gp
from support import assert_same, like_numpy, sweep

M = np.arange(6.0).reshape(2, 3)


def test_a_scalar_index_selects_a_view():
    def program(xp, m):
        for i in xp.arange(2):
            m[i][0] = 7
        column = m[:, m[1, 1:].argmax()]
        column += 10
        m[i, i, ...][...] = -1
        m[xp.array(0)][:] = 99  # An array without axes is no scalar, and copies.
        return m

    like_numpy(program, M)
    with pytest.raises(IndexError):
        gp.asarray(M)[gp.arange(5)[4]]


def test_an_element_at_scalar_indices_does_not_wait():
    m = gp.asarray(M)
    outside = gp.asarray([9]).max()
    element = m[0, outside]
    with pytest.raises(IndexError):
        float(element)


@sweep
@pytest.mark.parametrize(
    "source",
    [
        "s.T",
        "s.squeeze()",
        "s.reshape(())",
        "s.reshape(1)",
        "s.ravel()",
        "s[None]",
        "s[...]",
        "s.conj()",
        "s.imag",
        "xp.atleast_2d(s)",
        "xp.expand_dims(s,0)",
    ],
)
def test_nothing_made_from_a_scalar_changes_it(source):
    def program(xp, m):
        s = m.sum()
        made = before = eval(source, {"xp": xp, "s": s})
        made += 1
        return s, made, before

    like_numpy(program, M)


@sweep
def test_a_cast_scalar_is_a_scalar():
    n = gp.astype(gp.arange(3).sum(), "int32")
    n /= 2
    assert_same(n, 1.5)


@sweep
def test_an_integer_scalar_repeats_a_list():
    n = gp.arange(3).max()
    items = [5]
    items *= n
    assert ([0] * n, n * (1,), items) == ([0, 0], (1, 1), [5, 5])
    assert_same([1, 2] * gp.array(2), np.array([2, 4]))


@sweep
def test_pythons_functions_take_scalars_and_arrays():
    s = gp.asarray(M).mean()
    assert (math.trunc(-s), s.is_integer(), (2 * s).is_integer()) == (-2, False, True)
    like_numpy(lambda xp, m: list(reversed(m)), M)
