"""Activations. `NAME_d(x)` is the slope of `NAME` at the input `x`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import gpuarray as gp
from cudarray._array import deliver, inputs, ndarray
from cudarray._dtypes import default
from gpuarray import nn

if TYPE_CHECKING:
    from gpuarray._typing import ArrayLike

__all__ = ["relu", "relu_d", "sigmoid", "sigmoid_d", "softplus", "softplus_d", "tanh_d"]

# Above it, CUDArray takes softplus(x) for x.
_SOFTPLUS_THRESHOLD = 25.0


def floats(*arrays: ArrayLike) -> list[gp.ndarray]:
    """Plain arrays on one device, with `float_` in place of integers and bools."""
    return [
        x.astype(default("float_", x.device)) if x.dtype.kind in "biu" else x
        for x in inputs(*arrays)
    ]


def relu(x: ArrayLike, out: ndarray | None = None) -> ndarray:
    """The larger of `x` and 0."""
    return deliver(gp.maximum(inputs(x)[0], 0), out)


def relu_d(x: ArrayLike, out: ndarray | None = None) -> ndarray:
    """1 where `x` is 0 or more, and 0 elsewhere."""
    (x,) = inputs(x)
    return deliver((x >= 0).astype(x.dtype), out)


def sigmoid(x: ArrayLike, out: ndarray | None = None) -> ndarray:
    """`1 / (1 + exp(-x))`."""
    return deliver(nn.sigmoid(*floats(x)), out)


def sigmoid_d(x: ArrayLike, out: ndarray | None = None) -> ndarray:
    """`sigmoid(x) * (1 - sigmoid(x))`."""
    y = nn.sigmoid(*floats(x))
    y = y * (1 - y)
    return deliver(y, out)


def softplus(x: ArrayLike, out: ndarray | None = None) -> ndarray:
    """`log(1 + exp(x))`."""
    return deliver(nn.softplus(floats(x)[0], threshold=_SOFTPLUS_THRESHOLD), out)


def softplus_d(x: ArrayLike, out: ndarray | None = None) -> ndarray:
    """`sigmoid(x)`."""
    return sigmoid(x, out)


def tanh_d(x: ArrayLike, out: ndarray | None = None) -> ndarray:
    """`1 - tanh(x) ** 2`."""
    return deliver(1 - gp.square(gp.tanh(*floats(x))), out)
