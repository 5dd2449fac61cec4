"""CUDArray's products, and the names of gpuarray.linalg."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import gpuarray as gp
import gpuarray.linalg as _linalg
from cudarray._array import borrow, deliver, ndarray, operands, public_names

if TYPE_CHECKING:
    from collections.abc import Sequence

    from gpuarray._typing import ArrayLike


def matmul_shape(a_shape: Sequence[int], b_shape: Sequence[int]) -> tuple[int, ...]:
    """The shape of the product of a matrix with a matrix or a vector, in either order."""
    if (len(a_shape), len(b_shape)) not in ((1, 2), (2, 1), (2, 2)) or a_shape[-1] != b_shape[0]:
        raise ValueError(f"matmul_shape: {a_shape} and {b_shape} do not make a matrix product")
    return (*a_shape[:-1], *b_shape[1:])


def dot(a: ArrayLike, b: ArrayLike, out: ndarray | None = None) -> ndarray:
    """The product of matrices or vectors."""
    return deliver(gp.dot(*operands("multiply", (a, b))), out)


def inner(a: ArrayLike, b: ArrayLike) -> ndarray:
    """The sum of products along the last axes."""
    return deliver(gp.inner(*operands("multiply", (a, b))))


def __getattr__(name: str) -> Any:
    return borrow(_linalg, name, globals())


def __dir__() -> list[str]:
    return sorted({"dot", "inner", "matmul_shape", *public_names(_linalg)})
