"""Comparing with NumPy, which the tests call `np`; gpuarray is `gp`."""

import os
import subprocess
import sys

import numpy as np
import pytest

import gpuarray as gp

IN_FULL = os.environ.get("GPUARRAY_TEST_FULL") == "1"

# For a test whose reference is a rule or a function that NumPy 1 lacks.
needs_numpy2 = pytest.mark.skipif(np.__version__.startswith("1."), reason="needs NumPy 2")

# Each new kernel takes a compilation, so a wide sweep of argument handling runs on the other
# devices only in `make check-full`.
sweep = (lambda test: test) if IN_FULL else pytest.mark.once


def assert_same(actual, expected, rtol=0, atol=0):
    """`actual` is a gpuarray array, or a sequence of them, with NumPy's shape, dtype and values."""
    if isinstance(expected, tuple | list):
        assert isinstance(actual, tuple | list)
        for one, other in zip(actual, expected, strict=True):
            assert_same(one, other, rtol, atol)
        return
    expected = np.asarray(expected)
    assert isinstance(actual, gp.ndarray), f"got {type(actual)}"
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    if (rtol or atol) and expected.dtype.kind in "fc":
        np.testing.assert_allclose(gp.asnumpy(actual), expected, rtol=rtol, atol=atol)
    else:
        np.testing.assert_array_equal(gp.asnumpy(actual), expected)


def like_numpy(program, *inputs, rtol=0, atol=0):
    """`program(xp, *inputs)` gives the same with either library, on copies of NumPy inputs."""

    def run(xp):
        return program(xp, *(xp.array(x) if isinstance(x, np.ndarray) else x for x in inputs))

    with np.errstate(all="ignore"):
        expected = run(np)
    assert_same(run(gp), expected, rtol, atol)


def run_python(source, **environment):
    """Runs a program in a new interpreter on the current device, and gives the finished process."""
    return subprocess.run(
        [sys.executable, "-c", source],
        env={**os.environ, "GPUARRAY_DEVICE": gp.get_device().name, **environment},
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
