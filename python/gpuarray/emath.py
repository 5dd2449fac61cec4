"""Functions that turn complex when a real argument is outside their real domain.

The dtype of a result depends on the values, so each waits for a real argument.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import gpuarray as gp
from gpuarray._convert import asarrays

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike

__all__ = ["arccos", "arcsin", "arctanh", "log", "log2", "log10", "logn", "power", "sqrt"]


def _complex_if(outside: Callable[[ndarray], ndarray], a: ArrayLike) -> ndarray:
    x = gp.asarray(a)
    if x.dtype.kind == "c" or not outside(x).any():
        return x
    return gp.astype(x, gp.promote_types(x.dtype, gp.complex64))


def _is_negative(x: ndarray) -> ndarray:
    return x < 0


def _exceeds_one(x: ndarray) -> ndarray:
    return abs(x) > 1


def sqrt(x: ArrayLike) -> ndarray:
    """The square root, which is complex if an element is negative."""
    return gp.sqrt(_complex_if(_is_negative, x))


def log(x: ArrayLike) -> ndarray:
    """The natural logarithm, which is complex if an element is negative."""
    return gp.log(_complex_if(_is_negative, x))


def log2(x: ArrayLike) -> ndarray:
    """The logarithm to base 2, which is complex if an element is negative."""
    return gp.log2(_complex_if(_is_negative, x))


def log10(x: ArrayLike) -> ndarray:
    """The logarithm to base 10, which is complex if an element is negative."""
    return gp.log10(_complex_if(_is_negative, x))


def logn(n: ArrayLike, x: ArrayLike) -> ndarray:
    """The logarithm to base `n`, which is complex if an element of either is negative."""
    n, x = asarrays(n, x)
    return log(x) / log(n)


def power(x: ArrayLike, p: ArrayLike) -> ndarray:
    """`x ** p`, which is complex if a base is negative, and not integral if a power is."""
    x, p = asarrays(x, p)
    if p.dtype.kind == "i" and _is_negative(p).any():
        p = p * 1.0
    return gp.power(_complex_if(_is_negative, x), p)


def arccos(x: ArrayLike) -> ndarray:
    """The inverse cosine, which is complex if an element is outside -1 to 1."""
    return gp.arccos(_complex_if(_exceeds_one, x))


def arcsin(x: ArrayLike) -> ndarray:
    """The inverse sine, which is complex if an element is outside -1 to 1."""
    return gp.arcsin(_complex_if(_exceeds_one, x))


def arctanh(x: ArrayLike) -> ndarray:
    """The inverse hyperbolic tangent, which is complex if an element is outside -1 to 1."""
    return gp.arctanh(_complex_if(_exceeds_one, x))
