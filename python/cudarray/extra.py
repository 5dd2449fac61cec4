"""Joining two arrays, and parting them again."""

from __future__ import annotations

from typing import TYPE_CHECKING

import gpuarray as gp
from cudarray._array import deliver, inputs, ndarray
from gpuarray._axes import normalize_axis

if TYPE_CHECKING:
    from gpuarray._typing import ArrayLike

__all__ = ["concatenate", "split"]


def concatenate(a: ArrayLike, b: ArrayLike, axis: int = 0, out: ndarray | None = None) -> ndarray:
    """`a` and then `b`, along the axis."""
    return deliver(gp.concatenate(inputs(a, b), axis), out)


def split(
    arr: ArrayLike,
    a_size: int,
    axis: int = 0,
    out_a: ndarray | None = None,
    out_b: ndarray | None = None,
) -> tuple[ndarray, ndarray]:
    """Copies of the first `a_size` places along the axis, and of the rest."""
    (x,) = inputs(arr)
    if not 0 <= a_size <= x.shape[normalize_axis(axis, x.ndim)]:
        raise ValueError(f"split: axis {axis} of {x.shape} cannot be cut at {a_size}")
    a, b = (part.copy() for part in gp.split(x, [a_size], axis))
    if out_b is not None and out_b.shape != b.shape:
        raise ValueError(f"split: out_b has shape {out_b.shape}, but the rest has {b.shape}")
    return deliver(a, out_a), deliver(b, out_b)
