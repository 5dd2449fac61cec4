"""The shapes for which NumPy raises LinAlgError, where the library has a plain shape error."""

from __future__ import annotations

from typing import TYPE_CHECKING

from numpy.linalg import LinAlgError

from gpuarray._convert import asarray

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike


def matrices(a: ArrayLike) -> ndarray:
    x = asarray(a)
    if x.ndim < 2:
        raise LinAlgError(
            f"{x.ndim}-dimensional array given. Array must be at least two-dimensional"
        )
    return x


def squares(a: ArrayLike) -> ndarray:
    x = matrices(a)
    if x.shape[-1] != x.shape[-2]:
        raise LinAlgError(f"Last 2 dimensions of the array must be square, not {x.shape[-2:]}")
    return x
