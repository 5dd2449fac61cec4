"""Products of stacks of matrices."""

from __future__ import annotations

from typing import TYPE_CHECKING

import gpuarray as gp
from cudarray._array import deliver, ndarray, operands

if TYPE_CHECKING:
    from gpuarray._typing import ArrayLike

__all__ = ["Dot", "dot"]


def _product_shape(a: ArrayLike, b: ArrayLike) -> tuple[int, ...]:
    if not (a.ndim == b.ndim == 3 and a.shape[::2] == b.shape[:2]):
        raise ValueError(f"batch.dot: {a.shape} and {b.shape} are not (b, m, k) and (b, k, n)")
    return (*a.shape[:2], b.shape[2])


def dot(a: ArrayLike, b: ArrayLike, out: ndarray | None = None) -> ndarray:
    """The product of each matrix of `a` with that of `b`."""
    _product_shape(a, b)
    return deliver(gp.matmul(*operands("multiply", (a, b))), out)


class Dot:
    """`dot` bound to its arrays, to be run again whenever their elements have changed."""

    def __init__(self, a: ndarray, b: ndarray, out: ndarray | None = None) -> None:
        shape = _product_shape(a, b)
        if out is None:
            out = deliver(gp.empty(shape, gp.result_type(a, b), device=a.device))
        elif out.shape != shape:
            raise ValueError(f"batch.Dot: out has shape {out.shape}, but the product has {shape}")
        self.a, self.b, self.out, self.batch_size = a, b, out, shape[0]

    def perform(self) -> ndarray:
        """Multiplies into `out`, and returns that."""
        return dot(self.a, self.b, self.out)
