"""Activations, softmax and dropout. They fuse with the expressions around them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, overload

from gpuarray import _core
from gpuarray._convert import asarray
from gpuarray._operations import tanh
from gpuarray.nn._arguments import one_of

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike

__all__ = [
    "dropout",
    "dropout_backward",
    "gelu",
    "gelu_backward",
    "log_softmax",
    "log_softmax_backward",
    "relu",
    "relu_backward",
    "sigmoid",
    "sigmoid_backward",
    "softmax",
    "softmax_backward",
    "softplus",
    "softplus_backward",
    "tanh",
    "tanh_backward",
]

_USES_TANH = {"none": False, "tanh": True}


def relu(x: ArrayLike) -> ndarray:
    """The larger of `x` and 0."""
    return _core.relu(x)


def relu_backward(dy: ArrayLike, x: ArrayLike) -> ndarray:
    """The gradient of `relu`, whose slope at 0 is 0. Its result will do for `x`."""
    return _core.relu_backward(dy, x)


def sigmoid(x: ArrayLike) -> ndarray:
    """`1 / (1 + exp(-x))`."""
    return _core.sigmoid(x)


def sigmoid_backward(dy: ArrayLike, y: ArrayLike) -> ndarray:
    """The gradient of `sigmoid`, given its result `y`."""
    return _core.sigmoid_backward(dy, y)


def tanh_backward(dy: ArrayLike, y: ArrayLike) -> ndarray:
    """The gradient of `tanh`, given its result `y`."""
    return _core.tanh_backward(dy, y)


def softplus(x: ArrayLike, beta: float = 1.0, threshold: float = 20.0) -> ndarray:
    """`log(1 + exp(beta * x)) / beta`, or `x` where `beta * x` is above the threshold."""
    return _core.softplus(x, beta, threshold)


def softplus_backward(
    dy: ArrayLike, x: ArrayLike, beta: float = 1.0, threshold: float = 20.0
) -> ndarray:
    """The gradient of `softplus`."""
    return _core.softplus_backward(dy, x, beta, threshold)


def gelu(x: ArrayLike, approximate: str = "none") -> ndarray:
    """`x` times its normal distribution function, or for "tanh" an approximation of that."""
    return _core.gelu(x, one_of("gelu", "approximate", approximate, _USES_TANH))


def gelu_backward(dy: ArrayLike, x: ArrayLike, approximate: str = "none") -> ndarray:
    """The gradient of `gelu`."""
    return _core.gelu_backward(
        dy, x, one_of("gelu_backward", "approximate", approximate, _USES_TANH)
    )


def softmax(x: ArrayLike, axis: int = -1) -> ndarray:
    """The exponentials of `x`, scaled to sum to 1 along the axis."""
    return _core.softmax(x, axis)


def softmax_backward(dy: ArrayLike, y: ArrayLike, axis: int = -1) -> ndarray:
    """The gradient of `softmax`, given its result `y`."""
    return _core.softmax_backward(dy, y, axis)


def log_softmax(x: ArrayLike, axis: int = -1) -> ndarray:
    """The logarithm of `softmax`, without its underflow."""
    return _core.log_softmax(x, axis)


def log_softmax_backward(dy: ArrayLike, y: ArrayLike, axis: int = -1) -> ndarray:
    """The gradient of `log_softmax`, given its result `y`."""
    return _core.log_softmax_backward(dy, y, axis)


@overload
def dropout(
    x: ArrayLike,
    p: float = ...,
    training: bool = ...,
    *,
    rng: Any = ...,
    return_mask: Literal[False] = ...,
) -> ndarray: ...
@overload
def dropout(
    x: ArrayLike,
    p: float = ...,
    training: bool = ...,
    *,
    rng: Any = ...,
    return_mask: Literal[True],
) -> tuple[ndarray, ndarray]: ...
def dropout(
    x: ArrayLike,
    p: float = 0.5,
    training: bool = True,
    *,
    rng: Any = None,
    return_mask: bool = False,
) -> ndarray | tuple[ndarray, ndarray]:
    """Zeroes each element with probability `p`, and scales the rest by `1 / (1 - p)`.

    `rng` is a generator or a seed; by default it draws as the functions of gpuarray.random do. With
    `return_mask` it also gives the bools that say what was kept. Unless it is `training`, it gives
    `x` itself, and has no mask.
    """
    from gpuarray import random

    array = asarray(x)
    if not training:
        if return_mask:
            raise ValueError("dropout: there is a mask only in training")
        return array
    source = (random._state if rng is None else random.default_rng(rng))._source(array.device)
    results: tuple[ndarray, ndarray] = source._draw(
        array.device, _core.dropout, array, p, return_mask
    )
    return results if return_mask else results[0]


def dropout_backward(dy: ArrayLike, mask: ArrayLike, p: float = 0.5) -> ndarray:
    """The gradient of `dropout`, given its mask."""
    return _core.dropout_backward(dy, mask, p)
