"""Batch, layer and local response normalization."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from gpuarray import _core
from gpuarray._convert import asarray, asarrays, is_array
from gpuarray._layout import as_ints
from gpuarray.nn._arguments import from_first, to_first

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, ShapeLike

    # For the input, the weight and the bias. A gradient that is not needed is None.
    Needed = tuple[bool, bool, bool]
    Gradients = tuple[Any, Any, Any]

__all__ = [
    "batch_norm",
    "batch_norm_backward",
    "batch_norm_train",
    "batch_norm_train_backward",
    "layer_norm",
    "layer_norm_backward",
    "local_response_norm",
    "local_response_norm_backward",
]

_ALL = True, True, True


def batch_norm(
    x: ArrayLike,
    running_mean: ArrayLike | None,
    running_var: ArrayLike | None,
    weight: ArrayLike | None = None,
    bias: ArrayLike | None = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
    *,
    channels_last: bool = False,
) -> ndarray:
    """`(x - running_mean) / sqrt(running_var + eps) * weight + bias` for each channel.

    The channels are axis 1, or with `channels_last` the last. In `training` it gives the first
    result of `batch_norm_train`.
    """
    vectors = running_mean, running_var, weight, bias
    if training:
        return batch_norm_train(x, *vectors, momentum, eps, channels_last=channels_last)[0]
    if running_mean is None or running_var is None:
        raise ValueError("batch_norm: outside training it needs running_mean and running_var")
    y = _core.batch_norm(to_first(asarrays(x, running_mean)[0], channels_last), *vectors, eps)
    return from_first(y, channels_last)


def batch_norm_backward(
    dy: ArrayLike,
    x: ArrayLike,
    running_mean: ArrayLike,
    running_var: ArrayLike,
    weight: ArrayLike | None = None,
    eps: float = 1e-5,
    *,
    needed: Needed = _ALL,
    channels_last: bool = False,
) -> Gradients:
    """The gradients of the input, weight and bias of `batch_norm` outside training."""
    dy, x = (to_first(images, channels_last) for images in asarrays(dy, x))
    dx, dw, db = _core.batch_norm_backward(dy, x, running_mean, running_var, weight, eps, *needed)
    return from_first(dx, channels_last), dw, db


def batch_norm_train(
    x: ArrayLike,
    running_mean: ndarray | None = None,
    running_var: ndarray | None = None,
    weight: ArrayLike | None = None,
    bias: ArrayLike | None = None,
    momentum: float = 0.1,
    eps: float = 1e-5,
    *,
    channels_last: bool = False,
) -> tuple[ndarray, ndarray, ndarray]:
    """Normalizes by the batch's own statistics, and moves the running ones towards them, in place.

    It gives the result, and the mean and inverse deviation that the backward function takes.
    """
    running = [vector for vector in (running_mean, running_var) if vector is not None]
    if not all(map(is_array, running)):
        raise TypeError(
            "batch_norm_train: a running statistic must be a gpuarray.ndarray, to be updated"
        )
    x = to_first(asarrays(x, *running)[0], channels_last)
    y, mean, inverse_std = _core.batch_norm_train(
        x, running_mean, running_var, weight, bias, momentum, eps
    )
    return from_first(y, channels_last), mean, inverse_std


def batch_norm_train_backward(
    dy: ArrayLike,
    x: ArrayLike,
    mean: ArrayLike,
    inverse_std: ArrayLike,
    weight: ArrayLike | None = None,
    *,
    needed: Needed = _ALL,
    channels_last: bool = False,
) -> Gradients:
    """The gradients of the input, weight and bias of `batch_norm_train`."""
    dy, x = (to_first(images, channels_last) for images in asarrays(dy, x))
    dx, dw, db = _core.batch_norm_train_backward(dy, x, mean, inverse_std, weight, *needed)
    return from_first(dx, channels_last), dw, db


def _count_axes(name: str, x: ndarray, normalized_shape: ShapeLike) -> int:
    shape = as_ints(normalized_shape)
    if not shape or x.shape[-len(shape) :] != shape:
        raise ValueError(f"{name}: shape {x.shape} does not end with {shape}")
    return len(shape)


def layer_norm(
    x: ArrayLike,
    normalized_shape: ShapeLike,
    weight: ArrayLike | None = None,
    bias: ArrayLike | None = None,
    eps: float = 1e-5,
) -> ndarray:
    """Gives the last axes, which have this shape, mean 0 and variance 1; then scales and shifts."""
    x = asarray(x)
    return _core.layer_norm(x, _count_axes("layer_norm", x, normalized_shape), weight, bias, eps)


def layer_norm_backward(
    dy: ArrayLike,
    x: ArrayLike,
    normalized_shape: ShapeLike,
    weight: ArrayLike | None = None,
    eps: float = 1e-5,
    *,
    needed: Needed = _ALL,
) -> Gradients:
    """The gradients of the input, weight and bias of `layer_norm`."""
    dy, x = asarrays(dy, x)
    count = _count_axes("layer_norm_backward", x, normalized_shape)
    return _core.layer_norm_backward(dy, x, count, weight, eps, *needed)


def local_response_norm(
    x: ArrayLike,
    size: int,
    alpha: float = 1e-4,
    beta: float = 0.75,
    k: float = 1.0,
    *,
    channels_last: bool = False,
) -> ndarray:
    """`x / (k + alpha * m) ** beta`, where `m` is the mean square of `size` nearby channels."""
    y = _core.local_response_norm(to_first(asarray(x), channels_last), size, alpha, beta, k)
    return from_first(y, channels_last)


def local_response_norm_backward(
    dy: ArrayLike,
    x: ArrayLike,
    size: int,
    alpha: float = 1e-4,
    beta: float = 0.75,
    k: float = 1.0,
    *,
    channels_last: bool = False,
) -> ndarray:
    """The gradient of `local_response_norm`."""
    dy, x = (to_first(images, channels_last) for images in asarrays(dy, x))
    return from_first(
        _core.local_response_norm_backward(dy, x, size, alpha, beta, k), channels_last
    )
