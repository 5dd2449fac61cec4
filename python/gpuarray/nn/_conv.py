"""Convolutions and their gradients, with the arguments of torch.nn.functional's."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from gpuarray import _core
from gpuarray._convert import asarrays
from gpuarray._ndarray import ndarray
from gpuarray.nn._conv_options import CHANNELS_LAST, limit_and_flags, lists

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Unpack

    from gpuarray._typing import ArrayLike
    from gpuarray.nn._conv_options import Padding, PerAxis, Settings

__all__ = [
    "conv",
    "conv1d",
    "conv2d",
    "conv3d",
    "conv_backward_bias",
    "conv_backward_input",
    "conv_backward_weight",
    "conv_transpose",
    "conv_transpose1d",
    "conv_transpose2d",
    "conv_transpose3d",
    "conv_transpose_backward_input",
    "conv_transpose_backward_weight",
]


def _run(
    function: Callable[..., ndarray],
    images: ArrayLike,
    other: ArrayLike,
    third: Any,
    keywords: tuple[PerAxis, Padding, PerAxis, PerAxis],
    groups: int,
    settings: Settings,
) -> ndarray:
    """Calls a row of conv.def, whose `third` argument is a bias or a shape."""
    name = function.__name__
    if not (isinstance(images, ndarray) and isinstance(other, ndarray)):
        images, other = asarrays(images, other)
    if groups < 1:
        raise ValueError(f"{name}: groups is {groups}, but must be at least 1")
    to_weight = name.endswith("weight")
    weight_shape = tuple(third) if to_weight else other.shape
    options = lists(name, weight_shape[2:], *keywords), groups, *limit_and_flags(name, settings)
    if images.ndim != len(weight_shape) - 1 or images.ndim < 2:
        return function(images, other, third, *options)
    # One image, without an axis for the batch.
    if to_weight:
        return function(images[None], other[None], third, *options)
    third = (1, *third) if name.endswith("input") else third
    return function(images[None], other, third, *options)[0]


def conv(
    x: ArrayLike,
    weight: ArrayLike,
    bias: ArrayLike | None = None,
    stride: PerAxis = 1,
    padding: Padding = 0,
    dilation: PerAxis = 1,
    groups: int = 1,
    **settings: Unpack[Settings],
) -> ndarray:
    """Slides `weight`, unflipped, over the images `x`, of shape (batch, channels, lengths...).

    `weight` has the shape (output channels, channels / groups, window...), with one to three axes
    for the window. `x` may lack the batch. `stride`, `padding` and `dilation` are one number, or
    one for each axis; a padding may also be a (before, after) pair for each, "valid" or "same".
    The result's channels lie first or last in memory, as those of `x` do. Further keywords:

    channels_last: images have the shape (batch, lengths..., channels). The weight's is unchanged.
    tf32: cuDNN may round float32 to TF32.
    tune: time cuDNN's algorithms on the first call with these shapes, and keep the fastest.
    deterministic: if False, cuDNN may sum in a different order on each call.
    workspace_limit: the bytes of scratch memory to stay within.
    """
    keywords = stride, padding, dilation, 0
    return _run(_core.conv, x, weight, bias, keywords, groups, settings)


def conv_backward_input(
    dy: ArrayLike,
    weight: ArrayLike,
    input_shape: Sequence[int],
    stride: PerAxis = 1,
    padding: Padding = 0,
    dilation: PerAxis = 1,
    groups: int = 1,
    **settings: Unpack[Settings],
) -> ndarray:
    """The gradient of the input of `conv`, from that of its result and its own arguments."""
    keywords = stride, padding, dilation, 0
    return _run(_core.conv_backward_input, dy, weight, input_shape, keywords, groups, settings)


def conv_backward_weight(
    dy: ArrayLike,
    x: ArrayLike,
    weight_shape: Sequence[int],
    stride: PerAxis = 1,
    padding: Padding = 0,
    dilation: PerAxis = 1,
    groups: int = 1,
    **settings: Unpack[Settings],
) -> ndarray:
    """The gradient of the weight of `conv`, from that of its result and its own arguments."""
    keywords = stride, padding, dilation, 0
    return _run(_core.conv_backward_weight, dy, x, weight_shape, keywords, groups, settings)


def conv_backward_bias(dy: ArrayLike, *, channels_last: bool = False) -> ndarray:
    """The gradient of the bias of `conv` or `conv_transpose`. `dy` must have the batch's axis."""
    return _core.conv_backward_bias(dy, CHANNELS_LAST if channels_last else 0)


def conv_transpose(
    x: ArrayLike,
    weight: ArrayLike,
    bias: ArrayLike | None = None,
    stride: PerAxis = 1,
    padding: Padding = 0,
    output_padding: PerAxis = 0,
    groups: int = 1,
    dilation: PerAxis = 1,
    **settings: Unpack[Settings],
) -> ndarray:
    """`conv_backward_input` as a layer, which spreads each element of `x` over a window.

    `weight` has the shape (channels, output channels / groups, window...). `padding` crops the
    result, and `output_padding` lengthens its far end. The rest is as for `conv`.
    """
    keywords = stride, padding, dilation, output_padding
    return _run(_core.conv_transpose, x, weight, bias, keywords, groups, settings)


def conv_transpose_backward_input(
    dy: ArrayLike,
    weight: ArrayLike,
    input_shape: Sequence[int],
    stride: PerAxis = 1,
    padding: Padding = 0,
    output_padding: PerAxis = 0,
    groups: int = 1,
    dilation: PerAxis = 1,
    **settings: Unpack[Settings],
) -> ndarray:
    """The gradient of the input of `conv_transpose`."""
    keywords = stride, padding, dilation, output_padding
    return _run(
        _core.conv_transpose_backward_input, dy, weight, input_shape, keywords, groups, settings
    )


def conv_transpose_backward_weight(
    dy: ArrayLike,
    x: ArrayLike,
    weight_shape: Sequence[int],
    stride: PerAxis = 1,
    padding: Padding = 0,
    output_padding: PerAxis = 0,
    groups: int = 1,
    dilation: PerAxis = 1,
    **settings: Unpack[Settings],
) -> ndarray:
    """The gradient of the weight of `conv_transpose`."""
    keywords = stride, padding, dilation, output_padding
    return _run(
        _core.conv_transpose_backward_weight, dy, x, weight_shape, keywords, groups, settings
    )


def _with_axes(function: Callable[..., ndarray], count: int) -> Callable[..., ndarray]:
    name = f"{function.__name__}{count}d"

    def checked(x: ArrayLike, weight: ArrayLike, *args: Any, **kwargs: Any) -> ndarray:
        if not isinstance(weight, ndarray):
            x, weight = asarrays(x, weight)
        if weight.ndim != count + 2:
            raise ValueError(f"{name}: the weight {weight.shape} needs {count + 2} dimensions")
        return function(x, weight, *args, **kwargs)

    checked.__name__ = checked.__qualname__ = name
    checked.__doc__ = f"`{function.__name__}`, for a {count}-dimensional window only."
    return checked


conv1d, conv2d, conv3d = (_with_axes(conv, count) for count in (1, 2, 3))
conv_transpose1d, conv_transpose2d, conv_transpose3d = (
    _with_axes(conv_transpose, count) for count in (1, 2, 3)
)
