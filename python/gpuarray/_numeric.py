"""What the modules of sorting, statistics and linear algebra share."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gpuarray import _core
from gpuarray._dtypes import kind_of

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray


def flat(x: ndarray) -> ndarray:
    """The elements as a vector, in C order."""
    return _core.reshape(x, x.size)


def vector(x: ndarray) -> ndarray:
    """`x` with at least one axis."""
    return x if x.ndim else x[None]


def is_inexact(x: ndarray) -> bool:
    return kind_of(x.dtype) in "fc"


def inexact(x: ndarray) -> ndarray:
    """`x`, as float64 if it holds bools or integers."""
    return x if is_inexact(x) else _core.astype(x, float)


def value(x: ndarray) -> ndarray:
    """`x`, marked as what NumPy gives as a scalar if it has no axes."""
    return x if x.ndim else x[()]
