"""Convolution, with filters of shape (filters, channels, height, width) that are not flipped."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from cudarray._array import deliver, ndarray
from cudarray.nnet._window import Pair, check_impl, positions
from cudarray.nnet.math import floats
from gpuarray import nn

if TYPE_CHECKING:
    from collections.abc import Sequence

    from gpuarray._typing import ArrayLike

__all__ = ["ConvBC01", "conv_bc01", "conv_bc01_bprop_filters", "conv_bc01_bprop_imgs"]


def conv_bc01(
    imgs: ArrayLike,
    filters: ArrayLike,
    padding: Pair,
    strides: Pair,
    convout: ndarray | None = None,
) -> ndarray:
    """Slides each filter over each image."""
    x, weight = floats(imgs, filters)
    return deliver(nn.conv2d(x, weight, None, strides, padding), convout)


def conv_bc01_bprop_imgs(
    filters: ArrayLike,
    convout_d: ArrayLike,
    img_shape: Pair,
    padding: Pair,
    strides: Pair,
    imgs_d: ndarray | None = None,
) -> ndarray:
    """The gradient of the images of `conv_bc01`, whose height and width are `img_shape`."""
    weight, dy = floats(filters, convout_d)
    shape = (*dy.shape[:1], *weight.shape[1:2], *img_shape)
    return deliver(nn.conv_backward_input(dy, weight, shape, strides, padding), imgs_d)


def conv_bc01_bprop_filters(
    imgs: ArrayLike,
    convout_d: ArrayLike,
    filter_shape: Pair,
    padding: Pair,
    strides: Pair,
    filters_d: ndarray | None = None,
) -> ndarray:
    """The gradient of the filters of `conv_bc01`, whose height and width are `filter_shape`."""
    x, dy = floats(imgs, convout_d)
    shape = (*dy.shape[1:2], *x.shape[1:2], *filter_shape)
    return deliver(nn.conv_backward_weight(dy, x, shape, strides, padding), filters_d)


class ConvBC01:
    """A convolution's settings, and the images of its last `fprop`."""

    def __init__(self, padding: Pair, strides: Pair, impl: str | None = None) -> None:
        check_impl("ConvBC01", impl)
        self.padding, self.strides, self.impl = padding, strides, impl
        self.last_imgs: ArrayLike = None
        self.imgs_shape: tuple[int, ...] | None = None

    def fprop(self, imgs: ArrayLike, filters: ArrayLike, convout: ndarray | None = None) -> ndarray:
        """Slides each filter over each image."""
        convout = conv_bc01(imgs, filters, self.padding, self.strides, convout)
        self.last_imgs, self.imgs_shape = imgs, imgs.shape
        return convout

    def bprop(
        self,
        imgs: ArrayLike,
        filters: ArrayLike,
        convout_d: ArrayLike,
        to_filters: bool = True,
        to_imgs: bool = True,
        filters_d: ndarray | None = None,
        imgs_d: ndarray | None = None,
    ) -> tuple[Any, Any]:
        """`(filters_d, imgs_d)`. One that is not asked for comes back as it was passed.

        `imgs` may be None for those of the last `fprop`.
        """
        imgs = self.last_imgs if imgs is None else imgs
        shape = self.imgs_shape if imgs is None else imgs.shape
        if shape is None or (to_filters and imgs is None):
            raise ValueError("ConvBC01.bprop: imgs is None, and there has been no fprop")
        settings = self.padding, self.strides
        # Both are made before either is stored, as an output may be an input too.
        if to_filters:
            new_filters_d = conv_bc01_bprop_filters(imgs, convout_d, filters.shape[2:], *settings)
        if to_imgs:
            imgs_d = conv_bc01_bprop_imgs(filters, convout_d, shape[2:], *settings, imgs_d)
        if to_filters:
            filters_d = deliver(new_filters_d, filters_d)
        return filters_d, imgs_d

    def output_shape(
        self, imgs_shape: Sequence[int], n_filters: int, filter_shape: Pair
    ) -> tuple[int, ...]:
        """The shape that `fprop` gives."""
        lengths = positions(imgs_shape[2:], filter_shape, self.padding, self.strides)
        return (imgs_shape[0], n_filters, *lengths)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "last_imgs": None}
