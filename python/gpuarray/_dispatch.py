"""NumPy's functions, called with our arrays, become ours. None of them falls back to the host."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy

import gpuarray
from gpuarray import _core
from gpuarray._convert import is_array

# Where NumPy keeps a function, and where we do.
_MODULES = {
    "numpy": "gpuarray",
    "numpy.fft": "gpuarray.fft",
    "numpy.linalg": "gpuarray.linalg",
    "numpy.lib.scimath": "gpuarray.emath",
    "numpy.lib.stride_tricks": "gpuarray.lib.stride_tricks",
}


def _missing(name: str) -> TypeError:
    return TypeError(
        f"gpuarray has no counterpart of {name}, and does not run it on the host unasked; "
        "pass it gpuarray.asnumpy(x)"
    )


def _overrides(x: object) -> bool:
    """Whether it is a third library's array, which may know what to do with ours."""
    handler = getattr(type(x), "__array_ufunc__", numpy.ndarray.__array_ufunc__)
    return handler is not numpy.ndarray.__array_ufunc__ and not is_array(x)


def call_ufunc(
    function: numpy.ufunc, method: str, inputs: tuple[Any, ...], keywords: Mapping[str, Any]
) -> Any:
    if any(map(_overrides, inputs + keywords.get("out", ()))):
        return NotImplemented
    ours = getattr(gpuarray, function.__name__, None)
    if method != "__call__":
        ours = getattr(ours, method, None)
    if not callable(ours):
        raise _missing(f"the ufunc {function.__name__!r}")
    if len(keywords.get("out", ())) == 1:
        keywords = {**keywords, "out": keywords["out"][0]}
    return ours(*inputs, **keywords)


def call_function(
    function: Callable[..., Any],
    types: Iterable[type],
    arguments: Iterable[Any],
    keywords: Mapping[str, Any],
) -> Any:
    if not all(issubclass(kind, _core.Array | numpy.ndarray) for kind in types):
        return NotImplemented
    module = _MODULES.get(function.__module__)
    ours = getattr(importlib.import_module(module), function.__name__, None) if module else None
    if ours is None or ours is function:
        raise _missing(f"{function.__module__}.{function.__name__}")
    # NumPy's own callers pass on this marker of an argument that was left out.
    given = {name: x for name, x in keywords.items() if x is not numpy._NoValue}
    return ours(*arguments, **given)
