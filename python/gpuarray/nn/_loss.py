"""Cross-entropy and one-hot codes. A label out of range raises IndexError when a result is read."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gpuarray import _core
from gpuarray._convert import asarray, asarrays
from gpuarray.nn._arguments import one_of

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, DTypeLike

__all__ = ["cross_entropy", "cross_entropy_backward", "one_hot"]

_REDUCTIONS = {"mean": 0, "sum": 1, "none": 2}


def _ignored(target: ndarray, ignore_index: int | None) -> int | None:
    """Probabilities have no labels, so for them the negative default means none."""
    unused = ignore_index is not None and ignore_index < 0 and target.dtype.kind not in "iu"
    return None if unused else ignore_index


def cross_entropy(
    logits: ArrayLike,
    target: ArrayLike,
    weight: ArrayLike | None = None,
    *,
    ignore_index: int | None = -100,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> ndarray:
    """The loss of logits, whose classes are axis 1, against integer labels or probabilities.

    `weight` has a factor for each class. `reduction` is "mean", "sum" or "none". An `ignore_index`
    of None saves a mean the kernel that counts its labels.
    """
    logits, target = asarrays(logits, target)
    how = one_of("cross_entropy", "reduction", reduction, _REDUCTIONS)
    return _core.cross_entropy(
        logits, target, weight, _ignored(target, ignore_index), label_smoothing, how
    )


def cross_entropy_backward(
    dy: ArrayLike,
    logits: ArrayLike,
    target: ArrayLike,
    weight: ArrayLike | None = None,
    *,
    ignore_index: int | None = -100,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> ndarray:
    """The gradient of the logits of `cross_entropy`. `dy` may be a number, usually 1."""
    logits, target = asarrays(logits, target)
    how = one_of("cross_entropy_backward", "reduction", reduction, _REDUCTIONS)
    ignored = _ignored(target, ignore_index)
    return _core.cross_entropy_backward(dy, logits, target, weight, ignored, label_smoothing, how)


def one_hot(labels: ArrayLike, num_classes: int = -1, dtype: DTypeLike = "int64") -> ndarray:
    """Adds a last axis that is 1 at each label and 0 elsewhere.

    For -1 classes it waits, to find the largest label.
    """
    labels = asarray(labels)
    if num_classes == -1:
        num_classes = int(labels.max()) + 1
    return _core.one_hot(labels, num_classes, dtype)
