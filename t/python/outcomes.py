"""Comparing what a line of source does in NumPy and in gpuarray: its value, writes or error."""

import re
import warnings

import numpy as np
import pytest

import gpuarray as gp

NUMPY = tuple(int(part) for part in np.__version__.split(".")[:2])

# For tables of cases in which some use a keyword, a function or a rule of a recent NumPy.
needs_recent_numpy = pytest.mark.skipif(NUMPY < (2, 4), reason="needs NumPy 2.4")

ERRORS = (ValueError, TypeError, IndexError, OverflowError, ZeroDivisionError, KeyError)

# What a line can name, besides `xp`.
INPUTS = {
    "s": "xp.array(7)",
    "v": "xp.array([3, 1, 4, 1, 5])",
    "f": "xp.array([0.5, -1.5, 2.0, 0.0], 'float32')",
    "m": "xp.reshape(xp.array(range(12)), (3, 4))",
    "c": "xp.reshape(xp.array(range(24), 'float64'), (2, 3, 4))",
    "e": "xp.zeros((0, 3))",
}


def lines(text):
    """Runs a test on each line of a text."""
    return pytest.mark.parametrize("line", [line.strip() for line in text.strip().splitlines()])


def run(xp, line):
    """The value of the last of the statements, which semicolons separate."""
    *statements, expression = re.split(r"; +", line)
    names = {"xp": xp, "np": np}
    names |= {name: eval(source, names) for name, source in INPUTS.items()}
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        exec("\n".join(statements), names)
        return eval(expression, names)


def assert_equal(actual, expected, ulps):
    if isinstance(expected, tuple | list):
        assert type(actual) is type(expected)
        assert len(actual) == len(expected)
        for one, other in zip(actual, expected, strict=True):
            assert_equal(one, other, ulps)
    elif isinstance(expected, np.ndarray | np.generic):
        assert isinstance(actual, gp.ndarray), f"got {type(actual)}"
        assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
        if ulps and expected.dtype.kind in "fc":
            error = ulps * np.finfo(expected.dtype).eps
            scale = np.abs(expected).max(initial=0, where=np.isfinite(expected))
            np.testing.assert_allclose(gp.asnumpy(actual), expected, 0, float(error * scale))
        else:
            np.testing.assert_array_equal(gp.asnumpy(actual), expected)
    else:
        assert type(actual) is type(expected)
        np.testing.assert_equal(actual, expected)


def assert_agrees(line, ulps=0):
    """The line has the same value with either library, within `ulps` of the largest element."""
    assert_equal(run(gp, line), run(np, line), ulps)


def assert_fails_alike(line):
    """The line raises in NumPy, and in gpuarray what a handler of that error catches."""
    with pytest.raises(ERRORS) as expected:
        run(np, line)
    with pytest.raises(expected.type):
        run(gp, line)
