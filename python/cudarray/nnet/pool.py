"""Pooling over the last two axes."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import gpuarray as gp
from cudarray._array import deliver, ndarray
from cudarray.nnet._window import Pair, check_impl, positions
from cudarray.nnet.math import floats
from gpuarray import nn

if TYPE_CHECKING:
    from collections.abc import Sequence

    from gpuarray._typing import ArrayLike

__all__ = ["PoolB01"]


class PoolB01:
    """The "max" or the "avg" of each window. An average counts the padding, as zeros."""

    def __init__(
        self,
        win_shape: Pair,
        padding: Pair,
        strides: Pair,
        method: str = "max",
        impl: str | None = None,
    ) -> None:
        check_impl("PoolB01", impl)
        if method not in ("max", "avg"):
            raise ValueError(f"PoolB01: method is {method!r}; use 'max' or 'avg'")
        self.win_shape, self.padding, self.strides = win_shape, padding, strides
        self.method, self.impl = method, impl
        self.mask: gp.ndarray | None = None

    def _window(self) -> tuple[tuple[Pair, Pair, Pair], list[int]]:
        """gpuarray.nn's arguments, and the padding beyond the half window that it allows."""
        inner = [
            min(pad, size // 2) for pad, size in zip(self.padding, self.win_shape, strict=True)
        ]
        outer = [pad - part for pad, part in zip(self.padding, inner, strict=True)]
        return (self.win_shape, self.strides, inner), outer

    def fprop(self, imgs: ArrayLike, poolout: ndarray | None = None) -> ndarray:
        """Pools, and for "max" remembers where each winner was."""
        (x,) = floats(imgs)
        window, outer = self._window()
        if any(outer):
            widths = [(pad, pad) for pad in (*[0] * (x.ndim - 2), *outer)]
            x = gp.pad(x, widths, constant_values=-math.inf if self.method == "max" else 0)
        if self.method == "avg":
            return deliver(nn.avg_pool2d(x, *window), poolout)
        y, mask = nn.max_pool2d(x, *window, return_choices=True)
        poolout = deliver(y, poolout)
        self.mask = mask
        return poolout

    def bprop(
        self, img_shape: Pair, poolout_d: ArrayLike, imgs_d: ndarray | None = None
    ) -> ndarray:
        """The gradient of the images of the last `fprop`, whose height and width are given."""
        (dy,) = floats(poolout_d)
        window, (top, left) = self._window()
        height, width = img_shape
        shape = (*dy.shape[:-2], height + 2 * top, width + 2 * left)
        if self.method == "avg":
            dx = nn.avg_pool_backward(dy, shape, *window)
        elif self.mask is None:
            raise ValueError("PoolB01.bprop: there has been no fprop")
        else:
            dx = nn.max_pool_backward(dy, self.mask, shape, *window)
        if top or left:
            dx = dx[..., top : top + height, left : left + width].copy()
        return deliver(dx, imgs_d)

    def output_shape(self, imgs_shape: Sequence[int]) -> tuple[int, ...]:
        """The shape that `fprop` gives."""
        lengths = positions(imgs_shape[-2:], self.win_shape, self.padding, self.strides)
        return (*imgs_shape[:-2], *lengths)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "mask": None}
