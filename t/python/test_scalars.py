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
