"""Running sums and products."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, SupportsIndex

from gpuarray import _core
from gpuarray._convert import asarray
from gpuarray._numeric import vector
from gpuarray._out import loop_dtype, store

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, DTypeLike

__all__ = ["cumprod", "cumsum", "cumulative_prod", "cumulative_sum", "nancumprod", "nancumsum"]


def _scan(
    scan: Callable[..., ndarray],
    a: ArrayLike,
    axis: SupportsIndex | None,
    dtype: DTypeLike,
    out: ndarray | None,
    include_initial: bool = False,
) -> ndarray:
    x = vector(asarray(a))
    return store(scan(x, axis, loop_dtype(x, dtype, out), include_initial), out, "unsafe")


def _with_axis(x: ArrayLike, axis: SupportsIndex | None) -> ndarray:
    array = asarray(x)
    if axis is None and array.ndim > 1:
        raise ValueError(f"an array of shape {array.shape} needs an `axis` to accumulate along")
    return array


def cumsum(
    a: ArrayLike,
    axis: SupportsIndex | None = None,
    dtype: DTypeLike = None,
    out: ndarray | None = None,
) -> ndarray:
    """Running sums along the axis, or of all elements in C order."""
    return _scan(_core.cumulative_sum, a, axis, dtype, out)


def cumprod(
    a: ArrayLike,
    axis: SupportsIndex | None = None,
    dtype: DTypeLike = None,
    out: ndarray | None = None,
) -> ndarray:
    """Running products along the axis, or of all elements in C order."""
    return _scan(_core.cumulative_prod, a, axis, dtype, out)


def nancumsum(
    a: ArrayLike,
    axis: SupportsIndex | None = None,
    dtype: DTypeLike = None,
    out: ndarray | None = None,
) -> ndarray:
    """cumsum(), with each NaN taken as 0."""
    return _scan(_core.nancumsum, a, axis, dtype, out)


def nancumprod(
    a: ArrayLike,
    axis: SupportsIndex | None = None,
    dtype: DTypeLike = None,
    out: ndarray | None = None,
) -> ndarray:
    """cumprod(), with each NaN taken as 1."""
    return _scan(_core.nancumprod, a, axis, dtype, out)


def cumulative_sum(
    x: ArrayLike,
    /,
    *,
    axis: SupportsIndex | None = None,
    dtype: DTypeLike = None,
    out: ndarray | None = None,
    include_initial: bool = False,
) -> ndarray:
    """Running sums along the axis, after a 0 with `include_initial`."""
    return _scan(_core.cumulative_sum, _with_axis(x, axis), axis, dtype, out, include_initial)


def cumulative_prod(
    x: ArrayLike,
    /,
    *,
    axis: SupportsIndex | None = None,
    dtype: DTypeLike = None,
    out: ndarray | None = None,
    include_initial: bool = False,
) -> ndarray:
    """Running products along the axis, after a 1 with `include_initial`."""
    return _scan(_core.cumulative_prod, _with_axis(x, axis), axis, dtype, out, include_initial)
