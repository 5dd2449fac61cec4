"""NumPy's assertions, for arrays on any device. They copy the arrays to the host to compare them.

Whatever else numpy.testing has, such as assert_raises(), is here unchanged.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy.testing

from gpuarray._convert import asnumpy, is_array

__all__ = [
    "assert_allclose",
    "assert_almost_equal",
    "assert_approx_equal",
    "assert_array_almost_equal",
    "assert_array_almost_equal_nulp",
    "assert_array_equal",
    "assert_array_less",
    "assert_array_max_ulp",
    "assert_equal",
]


def _to_host(x: Any) -> Any:
    if is_array(x):
        return asnumpy(x)[()] if x._is_scalar else asnumpy(x)
    if isinstance(x, dict):
        return {key: _to_host(item) for key, item in x.items()}
    if isinstance(x, list):
        return [_to_host(item) for item in x]
    return tuple(map(_to_host, x)) if isinstance(x, tuple) else x


def _on_host(assertion: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(assertion, assigned=("__name__", "__qualname__"))
    def check(*arguments: Any, **keywords: Any) -> Any:
        __tracebackhide__ = True
        return assertion(*_to_host(arguments), **_to_host(keywords))

    check.__doc__ = f"numpy.testing.{assertion.__name__}() on host copies of the arrays."
    return check


assert_allclose = _on_host(numpy.testing.assert_allclose)
assert_almost_equal = _on_host(numpy.testing.assert_almost_equal)
assert_approx_equal = _on_host(numpy.testing.assert_approx_equal)
assert_array_almost_equal = _on_host(numpy.testing.assert_array_almost_equal)
assert_array_almost_equal_nulp = _on_host(numpy.testing.assert_array_almost_equal_nulp)
assert_array_equal = _on_host(numpy.testing.assert_array_equal)
assert_array_less = _on_host(numpy.testing.assert_array_less)
assert_array_max_ulp = _on_host(numpy.testing.assert_array_max_ulp)
assert_equal = _on_host(numpy.testing.assert_equal)


def __getattr__(name: str) -> Any:
    if name not in numpy.testing.__all__:
        raise AttributeError(f"module 'gpuarray.testing' has no attribute {name!r}")
    return getattr(numpy.testing, name)
