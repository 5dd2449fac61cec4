"""Class probabilities and labels."""

from __future__ import annotations

from typing import TYPE_CHECKING

import gpuarray as gp
from cudarray._array import deliver, inputs, ndarray
from cudarray._dtypes import default
from cudarray.nnet.math import floats
from gpuarray import nn

if TYPE_CHECKING:
    from gpuarray._typing import ArrayLike

__all__ = ["categorical_cross_entropy", "one_hot_decode", "one_hot_encode", "softmax"]


def softmax(x: ArrayLike) -> ndarray:
    """The exponentials of `x`, scaled to sum to 1 along axis 1."""
    return deliver(nn.softmax(floats(x)[0], 1))


def categorical_cross_entropy(y_pred: ArrayLike, y_true: ArrayLike, eps: float = 1e-15) -> ndarray:
    """The loss of each row. The predictions are kept `eps` from 0 and 1, and scaled to sum to 1."""
    predicted, true = floats(y_pred, y_true)
    predicted = gp.clip(predicted, float(eps), 1 - float(eps))
    predicted = predicted / predicted.sum(1, keepdims=True)
    return deliver(-(true * gp.log(predicted)).sum(1))


def one_hot_encode(labels: ArrayLike, n_classes: int, out: ndarray | None = None) -> ndarray:
    """A row for each label, with 1 in that column. A label out of range gets a row of 0."""
    (x,) = inputs(labels)
    if x.dtype.kind not in "iu" or n_classes < 0:
        raise ValueError(f"one_hot_encode: {x.dtype} labels cannot number {n_classes} classes")
    hot = x.reshape(x.size, 1) == gp.arange(n_classes, dtype="int32", device=x.device)
    return deliver(hot.astype(default("float_", x.device)) if out is None else hot, out)


def one_hot_decode(one_hot: ArrayLike, out: ndarray | None = None) -> ndarray:
    """The column of each row's largest element."""
    return deliver(inputs(one_hot)[0].argmax(1), out)
