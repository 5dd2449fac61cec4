"""vectorize(), broadcast(), emath, testing, exceptions, and an array's methods for files."""

import io
import pickle

import numpy as np
import pytest

import gpuarray as gp
from outcomes import assert_agrees, assert_fails_alike, lines, needs_recent_numpy
from support import assert_same, sweep


@sweep
@needs_recent_numpy
@lines("""
    xp.vectorize(lambda a, b: a - b if a > b else a + b)(v, [[2], [4]]), xp.vectorize(abs)(-3)
    xp.vectorize(divmod)(m, 5), xp.vectorize(float, otypes="f")(v), xp.vectorize(int, [bool])(e)
    xp.vectorize(lambda x: 1 if x > 2 else 0.5)(v), xp.vectorize(lambda: 3)()
    g = xp.vectorize(lambda p, x, k: p[x] * k, excluded=[0, "k"]); g([5, 6], x=v % 2, k=2)
    xp.vectorize(otypes=[float])(abs)(v), xp.vectorize(abs, doc="Size.").__doc__
    xp.vectorize(xp.dot, signature="(n),(n)->()")(c, f), xp.vectorize(abs).__name__
    xp.vectorize(lambda x: (xp.diag(x), x[0]), signature="(n) -> (k,k), ()")(m)
    xp.vectorize(xp.flip, [int], signature="(n)->(n)")(e)
    b = xp.broadcast(m, f, 1); b.shape, b.ndim, b.size, b.numiter, len(b.iters)
    b = xp.broadcast([[1], [2]], v[:2]); list(b), b.index, b.reset(), next(b), list(xp.broadcast(s))
    xp.array(v, ndmax=1), xp.asarray([1], like=v)
    xp.ndarray((2, 3), int, None, 0, None, "F").strides
""")
def test_loops_give_numpys_results(line):
    assert_agrees(line)


@pytest.mark.once
@needs_recent_numpy
@lines("""
    xp.vectorize(abs)(e)
    xp.vectorize(3)
    xp.vectorize(max)(v, f)
    xp.vectorize(abs, signature="(n)")
    xp.vectorize(abs, signature="(n)->()")(m)
    xp.vectorize(abs, signature="(m,n)->(m,n)")(v)
    xp.vectorize(xp.add, signature="(n),(n)->(n)")(v, f)
    xp.vectorize(abs, signature="(n),(n)->(n)")(v)
    xp.broadcast(v, f)
    xp.array([[1]], ndmax=1)
""")
def test_bad_arguments_raise_numpys_errors(line):
    assert_fails_alike(line)


@sweep
@needs_recent_numpy
@lines("""
    xp.emath.sqrt(v), xp.emath.sqrt(-v), xp.emath.sqrt(f), xp.emath.sqrt(-4), xp.emath.sqrt(-1j)
    xp.emath.log(-v), xp.emath.log2(v), xp.emath.log10(f[:3]), xp.emath.logn(2, [-4, 8])
    xp.emath.power(v, 2), xp.emath.power(v, -2), xp.emath.power(-v, 0.5)
    xp.emath.arccos(f), xp.emath.arcsin(f / 2), xp.emath.arcsin(f), xp.emath.arctanh(f)
""")
def test_emath_is_complex_only_outside_the_real_domain(line):
    assert_agrees(line, ulps=8)


@pytest.mark.once
def test_numpys_emath_dispatches_to_ours():
    assert_same(np.emath.sqrt(gp.array([-4.0])), np.array([2j]))


def test_assertions_compare_arrays_of_the_device():
    x = gp.arange(3)
    gp.testing.assert_allclose(x, desired=[0, 1, 2 + 1e-9])
    gp.testing.assert_equal({"x": [x, x[1]]}, {"x": [np.arange(3), 1]})
    with gp.testing.assert_raises_regex(AssertionError, "Mismatched elements: 2 / 3"):
        gp.testing.assert_array_equal(x, x[::-1])


@pytest.mark.once
def test_the_exceptions_are_those_that_functions_raise():
    with pytest.raises(gp.exceptions.AxisError):
        gp.flip([1], 1)
    with pytest.warns(gp.exceptions.RankWarning):
        gp.polyfit([1, 1], [1, 2], 1)
    assert issubclass(gp.exceptions.ComplexWarning, RuntimeWarning)


@pytest.mark.once
def test_annotations_can_be_evaluated():
    assert gp.typing.NDArray[gp.float32].__origin__ is gp.ndarray


def test_an_array_writes_itself_to_a_file(tmp_path):
    expected = np.arange(6).reshape(2, 3).T
    x, stream = gp.array(expected), io.BytesIO()
    x.tofile(tmp_path / "raw")
    x.tofile(tmp_path / "text", sep=",", format="%02d")
    x.dump(tmp_path / "pickle")
    x.dump(stream)
    assert (tmp_path / "raw").read_bytes() == expected.tobytes()
    assert (tmp_path / "text").read_text() == "00,03,01,04,02,05"
    for data in (x.dumps(), stream.getvalue(), (tmp_path / "pickle").read_bytes()):
        assert_same(pickle.loads(data), expected)
