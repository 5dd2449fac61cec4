"""The functions that read and write elements by position or by condition, or make indices."""

import numpy as np
import pytest

import gpuarray as gp
from outcomes import assert_agrees, assert_fails_alike, lines, needs_recent_numpy
from support import assert_same, sweep


@lines("""
    xp.take(m, v, 1, mode="wrap"), xp.take_along_axis(m, m[::-1] % 4, 1)
    xp.put(m.T, v, [7, 8]); m
    xp.place(m, m > 6, [1, 2]); m
    xp.where(m > 4, m, 0), xp.argwhere(m > 8)
    xp.unpackbits(xp.packbits(m > 4))
""")
def test_each_device_selects_as_numpy_does(line):
    assert_agrees(line)


@sweep
@needs_recent_numpy
@lines("""
    xp.take(m, 5), xp.take(m, [[0, -1]], 1), xp.take([7, 8], v % 2)
    xp.take(s, 0), xp.take(m, [], 0)
    xp.take(v, [-7, 9], mode="clip"), xp.take(m, [-7, 9], 0, mode="wrap"), xp.take(v, [True, False])
    xp.take(c, np.uint8(2), -1), xp.take(e, [1], 1)
    xp.take(xp.arange(300), np.int8([-1]), mode="wrap")
    x = xp.zeros(2, int); xp.take(v, [2, 0], out=x) is x, x
    xp.take_along_axis(m, xp.array([[3], [0], [-1]])), xp.take_along_axis(m, v, None)
    xp.take_along_axis(m, np.array([[2, 0, 1, 1]]), 0), xp.take_along_axis(m[:1], m % 4, 1)
    xp.put(m, [0, -1, 5], [7.5, 8]); xp.put(v, 1, 9); xp.put(f, [], 1); xp.put(s, 0, 1); m, v, f, s
    xp.put(m[:, ::2], [-6, 5], f); xp.put(v, [-9, 9], [7, 8], "clip"); xp.put(f, 9, 3, "wrap"); \
        m, v, f
    xp.put_along_axis(m, xp.array([[3], [0], [-1]]), 99, 1); xp.put_along_axis(c, v, v, None); m, c
    xp.putmask(m, m % 3 == 0, [-1, -2]); xp.putmask(f, [[1, 0], [0, 1]], 9); \
        xp.putmask(v, v, []); m, f, v
    xp.place(m.T, m.T % 2, [-1, -2, -3, -4]); xp.place(v, v > 9, []); xp.place(e, e, 1); m, v, e
    xp.copyto(m, 1); xp.copyto(c, f); xp.copyto(f, 2.5, where=f > 0); \
        xp.copyto(v, v[None, ::-1]); m, c, f, v
    xp.copyto(m, f, "unsafe", [True, False, True, False]); xp.copyto(f, 3, "safe"); \
        xp.copyto(v, 0, where=False); m, f, v
    xp.choose(v % 2, [v, -1]), xp.choose([0, 1, 2, 0], m)
    xp.choose(m % 2, c), xp.choose(1, [f, 2.5])
    xp.choose(v, [0, 10, 20], mode="wrap"), xp.choose(v - 2, v[:3], mode="clip")
    xp.choose(v > 2, [1, 2])
    xp.choose(m % 5, v), xp.choose([[0], [0]], [v]), xp.choose(m[:, :1] % 3, m)
    xp.compress([0, 1], m, 0), xp.compress(v > 2, m)
    xp.compress([1, 0, 0, 0], m, 0), xp.compress([], v)
    xp.extract(m % 2, m), xp.extract([1, 1], c.T), xp.extract(True, s)
    xp.select([v < 2, v < 5], [v, -v]), xp.select([f > 0], [f], 1.5)
    xp.select([[True], m > 3], [1, 2.0], f)
    xp.where(f), xp.where([[0, 1]]), xp.where(True, 1, 2.0)
    xp.where(f, f, 1), xp.where(m > 3, [1.5], m)
    xp.nonzero(c % 5), xp.flatnonzero(m.T % 3), xp.flatnonzero(s), xp.nonzero(e)
    xp.argwhere(c > 20), xp.argwhere(s), xp.argwhere(0), xp.argwhere(e), xp.argwhere([0, 2])
    xp.ix_([0, 2], v), xp.ix_(v > 2, []), m[xp.ix_([0, 2], [1, 3])], xp.ix_()
    xp.r_[v, 0, 1:4], xp.r_[0:1:5j, f], xp.r_[f, 1.5], xp.r_[m, m], xp.r_["-1", m, m], xp.r_[3]
    xp.r_["0,2", v, v], xp.r_["1,2,0", v, 0:5], xp.r_["0,3,1", v, v], xp.r_["0,3,-2", m, m]
    xp.c_[v, v], xp.c_[m, 0:3], xp.c_[1, 2.0], xp.c_[[[1, 2]], 0, s], xp.c_["0", v, v]
    m[xp.s_[1:, ::2]], m[xp.index_exp[0]], list(xp.ndindex(2, 1)), list(xp.ndenumerate(m[:2, :2].T))
    xp.diag_indices(3), xp.diag_indices(2, 3)
    xp.diag_indices_from(m[:, :3]), xp.mask_indices(3, xp.triu, 1)
    xp.tril_indices(3), xp.triu_indices(3, 1, 5)
    xp.tril_indices_from(m, -1), xp.triu_indices_from(e)
    xp.ravel_multi_index((1, 2), (3, 4)), xp.ravel_multi_index((v, [[0], [1]]), (6, 2), order="F")
    xp.ravel_multi_index(m[:2], (3, 5), ("clip", "wrap")), xp.ravel_multi_index([v], 3, "wrap")
    xp.unravel_index(7, (3, 4)), xp.unravel_index(m, (2, 3, 2), "F"), xp.unravel_index(0, ())
    xp.unravel_index(v[:0], (0, 2)), xp.unravel_index(np.int8([100]), (2, 300))
    xp.unravel_index(v, 6)
    xp.apply_along_axis(xp.sum, 1, c), xp.apply_along_axis(xp.diag, 0, m)
    xp.apply_along_axis(len, 0, v)
    xp.apply_along_axis(xp.roll, -2, c, 1), xp.apply_along_axis(lambda x, k: [x[0], k], 1, m, k=2)
    xp.apply_over_axes(xp.sum, c, [0, -1]), xp.apply_over_axes(xp.flip, m, 1)
    xp.piecewise(f, [f < 0, f > 1], [-1, lambda x: 2 * x]), xp.piecewise(v, v > 3, [abs, 0.5])
    xp.piecewise(s, [False, True], [1, 2]), xp.piecewise(2.0, True, [lambda x, k: x * k], 3)
    xp.packbits(m % 3), xp.packbits(c > 9, 1), xp.packbits(v - 1, bitorder="little"), xp.packbits(s)
    x = xp.array(m * 21, "uint8"); \
        xp.unpackbits(x), xp.unpackbits(x, 0, 5), xp.unpackbits(x, -1, -3, "little")
    x = xp.array(200, "uint8"); \
        xp.unpackbits(x, count=11), xp.packbits(e > 0, 0), xp.packbits(e > 0, 1)
""")
def test_arguments_mean_what_they_do_in_numpy(line):
    assert_agrees(line)


@pytest.mark.once
@needs_recent_numpy
@lines("""
    xp.take(v, 5)
    xp.take(v, [0, -6])
    xp.take(v, f)
    xp.take(v, 0, 1)
    xp.take(v, 0, mode="fold")
    xp.take(e, [0], 0, mode="wrap")
    xp.take(v, [0], out=v)
    xp.take_along_axis(m, v, 0)
    xp.take_along_axis(f, f, 0)
    xp.take_along_axis(m, m[:2] % 4, 1)
    xp.put(v, 5, 0)
    xp.put(m.T, [-13], 0)
    xp.put(e, 0, 0)
    xp.put([1], 0, 0)
    xp.put(xp.broadcast_to(v, 5), 0, 0)
    xp.put_along_axis(m, m, 0, 1)
    xp.putmask(v, [True], 0)
    xp.putmask(v, v, f)
    xp.place(v, v, [])
    xp.copyto(v, 1.5)
    xp.copyto(f, c[0, 0], "safe")
    xp.copyto(v, f[:1])
    xp.copyto(v, m)
    xp.copyto(v, 0, where=v)
    xp.copyto(xp.zeros(1, "int8"), 300)
    xp.choose(v, [1, 2])
    xp.choose(-1, [1, 2])
    xp.choose(f, [1, 2])
    xp.choose(0, [])
    xp.compress(m, m)
    xp.compress(v, f)
    xp.select([v], [v])
    xp.select([], [])
    xp.select([v > 0], [1, 2])
    xp.where(v, 1)
    xp.where(v, f, 1)
    xp.nonzero(s)
    xp.ix_(m)
    xp.r_[v, "0"]
    xp.r_["x", v]
    xp.diag_indices_from(m)
    xp.tril_indices_from(c)
    xp.ravel_multi_index((3, 0), (3, 4))
    xp.ravel_multi_index((-1, 0), (3, 4))
    xp.ravel_multi_index((0,), (3, 4))
    xp.ravel_multi_index((f,), (3,))
    xp.ravel_multi_index((0, 0), (2**40, 2**40))
    xp.unravel_index(12, (3, 4))
    xp.unravel_index([-1], (3, 4))
    xp.unravel_index(1.0, (3, 4))
    xp.apply_along_axis(xp.sum, 1, e)
    xp.apply_over_axes(lambda x, axis: s, m, 0)
    xp.piecewise(v, [v > 0], [1, 2, 3])
    xp.packbits(f)
    xp.packbits(v, bitorder="middle")
    xp.unpackbits(v)
    xp.unpackbits(xp.zeros(1, "uint8"), count=-9)
""")
def test_bad_arguments_raise_numpys_errors(line):
    assert_fails_alike(line)


def test_an_index_on_the_device_that_is_out_of_range_raises_when_the_result_is_read():
    taken = gp.take(gp.arange(4), gp.array([7]))
    with pytest.raises(IndexError):
        gp.asnumpy(taken)


@pytest.mark.once
def test_an_integer_that_does_not_fit_is_refused_whichever_numpy_is_installed():
    with pytest.raises(OverflowError):
        gp.copyto(gp.zeros(1, "int8"), 300)


def test_put_with_a_bad_index_writes_nothing():
    x = gp.arange(4)
    with pytest.raises(IndexError):
        gp.put(x, [0, 4], 9)
    assert_same(x, np.arange(4))


@pytest.mark.once
@pytest.mark.parametrize("name", ["put", "putmask", "place", "copyto", "fill_diagonal"])
def test_a_write_to_a_numpy_array_is_refused_and_not_lost(name):
    arguments = (0,) if name in ("copyto", "fill_diagonal") else (0, 0)
    with pytest.raises(TypeError, match=f"{name}: can write only to a gpuarray.ndarray"):
        getattr(gp, name)(np.zeros((1, 1)), *arguments)
