"""NumPy's own functions, given our arrays."""

import numpy as np
import pytest

import gpuarray as gp
from support import assert_same, sweep

X = np.arange(6.0).reshape(2, 3)


def test_numpys_functions_stay_on_the_device(device):
    x = gp.array(X)
    for result in (np.exp(x), X + x, np.sum(x, axis=0), np.concatenate([x, X]), np.add.reduce(x)):
        assert result.device == device


@sweep
@pytest.mark.parametrize(
    "call",
    [
        lambda x: np.where(x > 2, x, 0),
        lambda x: np.mean(x, axis=1, keepdims=True),
        lambda x: np.matmul(x, X.T),
        lambda x: np.linalg.norm(x),
        lambda x: np.fft.fftshift(x),
        lambda x: np.multiply(x, 2, out=x),
        lambda x: np.multiply.outer(x, x),
        lambda x: np.zeros(3, like=x),
        lambda x: np.divmod(x, 4),
    ],
)
def test_dispatched_calls_give_numpys_answer(call):
    assert_same(call(gp.array(X)), call(X.copy()), rtol=1e-15)


@sweep
def test_numpy_asarray_and_a_host_output_copy_to_the_host():
    x, host = gp.array(X), X.copy()
    assert type(np.asarray(x)) is np.ndarray
    np.testing.assert_array_equal(np.asarray(x.T, "int8"), X.T)
    host += x
    np.testing.assert_array_equal(host, 2 * X)


@pytest.mark.once
def test_what_is_missing_raises_instead_of_running_on_the_host():
    with pytest.raises(TypeError, match=r"numpy\.is_busday.*asnumpy"):
        np.is_busday(gp.arange(3))
    with pytest.raises(TypeError, match=r"isnat.*asnumpy"):
        np.isnat(gp.arange(3))


@pytest.mark.once
def test_a_third_librarys_array_gets_its_turn():
    class Third:
        def __array_ufunc__(self, *arguments, **keywords):
            return "third's"

        __array_function__ = __array_ufunc__

    assert np.add(gp.ones(2), Third()) == "third's"
    assert np.concatenate([gp.ones(2), Third()]) == "third's"
