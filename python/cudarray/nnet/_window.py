"""What convolution and pooling share."""

from collections.abc import Sequence
from typing import TypeAlias

# For the height and the width.
Pair: TypeAlias = Sequence[int]


def positions(lengths: Pair, window: Pair, padding: Pair, strides: Pair) -> tuple[int, ...]:
    """How many places the window takes along each axis."""
    axes = zip(lengths, window, padding, strides, strict=True)
    return tuple((length + 2 * pad - size) // stride + 1 for length, size, pad, stride in axes)


def check_impl(name: str, impl: str | None) -> None:
    """Both of CUDArray's implementations give the same values, so gpuarray makes the choice."""
    if impl not in (None, "cudarray", "cudnn"):
        raise ValueError(f"{name}: impl is {impl!r}; use 'cudarray', 'cudnn' or None")
