"""shares_memory() and may_share_memory()."""

import itertools

import numpy as np
import pytest

import gpuarray as gp


def test_overlap_is_decided_by_the_elements():
    keys = [np.s_[:], np.s_[:2], np.s_[2:], np.s_[::2], np.s_[::-2], np.s_[:, 1], np.s_[:0]]
    host, x = np.zeros((4, 3)), gp.zeros((4, 3))
    for one, other in itertools.product(keys, repeat=2):
        for name in ("shares_memory", "may_share_memory"):
            expected = getattr(np, name)(host[one], host[other])
            assert getattr(gp, name)(x[one], x[other]) == expected, (name, one, other)
    assert not gp.shares_memory(x, gp.copy(x))
    assert not gp.may_share_memory(x, host)
    assert gp.shares_memory(x[1:], x.view("uint8")[1, :1])
    assert not gp.shares_memory(x[1:], x.view("uint8")[0, -1:])


@pytest.mark.once
def test_overlap_is_seen_between_two_imports_of_the_same_memory():
    host = np.zeros(8)
    assert gp.shares_memory(gp.from_dlpack(host[:5]), gp.from_dlpack(host[4:]))
    assert not gp.shares_memory(gp.from_dlpack(host[::2]), gp.from_dlpack(host[1::2]))
