"""Max and average pooling."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

from gpuarray import _core
from gpuarray._convert import asarray, asarrays
from gpuarray._layout import as_ints
from gpuarray.nn._arguments import from_first, shape_to_first, to_first
from gpuarray.nn._conv_options import _integers

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike
    from gpuarray.nn._conv_options import PerAxis

__all__ = [
    "avg_pool",
    "avg_pool1d",
    "avg_pool2d",
    "avg_pool3d",
    "avg_pool_backward",
    "max_pool",
    "max_pool1d",
    "max_pool2d",
    "max_pool3d",
    "max_pool_backward",
]

_CEIL, _EXCLUDE_PADDING = 1, 2


def _window(
    name: str,
    shape: Sequence[int],
    lists: tuple[PerAxis, PerAxis | None, PerAxis, PerAxis],
    ceil_mode: bool,
    count_include_pad: bool = True,
    divisor: int | None = None,
) -> tuple[Any, ...]:
    """The members of a gpa_pool_window, from the size, stride, padding and dilation."""
    size, stride, padding, dilation = lists
    rank = len(as_ints(size)) if hasattr(size, "__len__") else len(shape) - 2
    if rank < 1:
        raise ValueError(
            f"{name}: shape {tuple(shape)} needs a kernel_size for each axis, not {size}"
        )
    if divisor is not None and operator.index(divisor) == 0:
        raise ValueError(f"{name}: divisor_override must not be 0")
    return (
        _integers(name, "kernel_size", size, rank, 1),
        _integers(name, "stride", size if stride is None else stride, rank, 1),
        _integers(name, "padding", padding, rank, 0),
        _integers(name, "dilation", dilation, rank, 1),
        (_CEIL if ceil_mode else 0) | (0 if count_include_pad else _EXCLUDE_PADDING),
        divisor or 0,
    )


def max_pool(
    x: ArrayLike,
    kernel_size: PerAxis,
    stride: PerAxis | None = None,
    padding: PerAxis = 0,
    dilation: PerAxis = 1,
    ceil_mode: bool = False,
    *,
    return_choices: bool = False,
    channels_last: bool = False,
) -> Any:
    """The largest element of each window.

    The window slides along as many last axes as `kernel_size` has items, or for one number along
    all but (batch, channels). With `channels_last`, images are (batch, lengths..., channels).
    `return_choices` adds each winner's place within its window, for `max_pool_backward`.
    """
    x = to_first(asarray(x), channels_last)
    window = _window("max_pool", x.shape, (kernel_size, stride, padding, dilation), ceil_mode)
    y, choices = (from_first(r, channels_last) for r in _core.max_pool(x, return_choices, *window))
    return (y, choices) if return_choices else y


def max_pool_backward(
    dy: ArrayLike,
    choices: ArrayLike,
    input_shape: Sequence[int],
    kernel_size: PerAxis,
    stride: PerAxis | None = None,
    padding: PerAxis = 0,
    dilation: PerAxis = 1,
    ceil_mode: bool = False,
    *,
    channels_last: bool = False,
) -> ndarray:
    """The gradient of `max_pool`, given its choices."""
    dy, choices = (to_first(x, channels_last) for x in asarrays(dy, choices))
    shape = shape_to_first(input_shape, channels_last)
    window = _window(
        "max_pool_backward", shape, (kernel_size, stride, padding, dilation), ceil_mode
    )
    return from_first(_core.max_pool_backward(dy, choices, shape, *window), channels_last)


def avg_pool(
    x: ArrayLike,
    kernel_size: PerAxis,
    stride: PerAxis | None = None,
    padding: PerAxis = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
    *,
    dilation: PerAxis = 1,
    channels_last: bool = False,
) -> ndarray:
    """The mean of each window, or its sum over `divisor_override`. See `max_pool`."""
    x = to_first(asarray(x), channels_last)
    lists = kernel_size, stride, padding, dilation
    window = _window("avg_pool", x.shape, lists, ceil_mode, count_include_pad, divisor_override)
    return from_first(_core.avg_pool(x, *window), channels_last)


def avg_pool_backward(
    dy: ArrayLike,
    input_shape: Sequence[int],
    kernel_size: PerAxis,
    stride: PerAxis | None = None,
    padding: PerAxis = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
    *,
    dilation: PerAxis = 1,
    channels_last: bool = False,
) -> ndarray:
    """The gradient of `avg_pool`."""
    dy, shape = to_first(asarray(dy), channels_last), shape_to_first(input_shape, channels_last)
    lists = kernel_size, stride, padding, dilation
    window = _window(
        "avg_pool_backward", shape, lists, ceil_mode, count_include_pad, divisor_override
    )
    return from_first(_core.avg_pool_backward(dy, shape, *window), channels_last)


def _with_axes(function: Callable[..., Any], count: int) -> Callable[..., Any]:
    name = f"{function.__name__}{count}d"

    def fixed(x: ArrayLike, kernel_size: PerAxis, *args: Any, **kwargs: Any) -> Any:
        return function(x, _integers(name, "kernel_size", kernel_size, count, 1), *args, **kwargs)

    fixed.__name__ = fixed.__qualname__ = name
    fixed.__doc__ = f"`{function.__name__}`, with a {count}-dimensional window."
    return fixed


max_pool1d, max_pool2d, max_pool3d = (_with_axes(max_pool, count) for count in (1, 2, 3))
avg_pool1d, avg_pool2d, avg_pool3d = (_with_axes(avg_pool, count) for count in (1, 2, 3))
