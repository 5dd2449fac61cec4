"""Sorting, and searching what is sorted."""

from __future__ import annotations

from typing import TYPE_CHECKING, SupportsIndex

import gpuarray as gp
from gpuarray import _core
from gpuarray._axes import normalize_axis
from gpuarray._convert import asarray, asarrays, asnumpy
from gpuarray._numeric import vector

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike

__all__ = [
    "argpartition",
    "argsort",
    "digitize",
    "lexsort",
    "partition",
    "searchsorted",
    "sort",
    "sort_complex",
    "top_k",
]

_SIDES = ("left", "right")  # In the order of gpa_side.


def _check_method(kind: str | None, order: object, stable: bool | None = None) -> None:
    """The one sort is stable, so it does all that any kind promises."""
    if order is not None:
        raise ValueError("Cannot specify order when the array has no fields.")
    if kind is not None and stable is not None:
        raise ValueError("`kind` and `stable` cannot both be given")
    if kind is not None and str(kind)[:1].lower() not in ("q", "h", "m", "s"):
        raise ValueError(f"sort kind must be one of 'quick', 'heap', or 'stable' (got {kind!r})")


def sort(
    a: ArrayLike,
    axis: SupportsIndex | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
    descending: bool | None = False,
) -> ndarray:
    """A sorted copy. Every kind is stable, and NaNs go last in either direction."""
    _check_method(kind, order, stable)
    return _core.sort(a, axis, descending)


def argsort(
    a: ArrayLike,
    axis: SupportsIndex | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
    descending: bool | None = False,
) -> ndarray:
    """The positions along the axis that put `a` in the order of sort()."""
    _check_method(kind, order, stable)
    return _core.argsort(vector(asarray(a)), axis, descending)


def lexsort(keys: ArrayLike, axis: SupportsIndex = -1) -> ndarray:
    """The positions that sort by the last key, then by the one before it, and so on."""
    columns = asarrays(*keys)
    if not columns:
        raise TypeError("need sequence of keys with len > 0 in lexsort")
    if len({key.shape for key in columns}) > 1:
        raise ValueError("all keys need to be the same shape")
    if columns[0].ndim == 0:
        return _core.argsort(columns[0][None], axis, False)[0]
    index = normalize_axis(axis, columns[0].ndim)
    order = _core.argsort(columns[0], index, False)
    for key in columns[1:]:
        within = _core.argsort(gp.take_along_axis(key, order, index), index, False)
        order = gp.take_along_axis(order, within, index)
    return order


def sort_complex(a: ArrayLike) -> ndarray:
    """sort() along the last axis, as complex numbers."""
    x = sort(a)
    if x.dtype.kind == "c":
        return x
    return _core.astype(x, "complex64" if x.dtype.kind in "iu" and x.itemsize <= 2 else complex)


def _check_partition(
    x: ndarray, kth: ArrayLike, axis: SupportsIndex | None, kind: str, order: None
) -> None:
    _check_method(None, order)
    if kind != "introselect":
        raise ValueError(f"select kind must be 'introselect' (got {kind!r})")
    length = x.size if axis is None else x.shape[normalize_axis(axis, x.ndim)]
    positions = asnumpy(kth)
    if positions.dtype.kind == "b":
        raise ValueError("Booleans unacceptable as partition index")
    if positions.dtype.kind not in "iu":
        raise TypeError("Partition index must be integer")
    if positions.ndim > 1:
        raise ValueError("kth array must have dimension <= 1")
    for position in positions.ravel().tolist():
        if x.size and not -length <= position < length:
            raise ValueError(f"kth(={position}) out of bounds ({length})")


def partition(
    a: ArrayLike,
    kth: ArrayLike,
    axis: SupportsIndex | None = -1,
    kind: str = "introselect",
    order: None = None,
) -> ndarray:
    """A copy with element `kth` in its sorted place and no larger one before it: a full sort."""
    x = asarray(a)
    _check_partition(x, kth, axis, kind, order)
    return _core.sort(x, axis, False)


def argpartition(
    a: ArrayLike,
    kth: ArrayLike,
    axis: SupportsIndex | None = -1,
    kind: str = "introselect",
    order: None = None,
) -> ndarray:
    """The positions along the axis that put `a` in the order of partition()."""
    x = vector(asarray(a))
    _check_partition(x, kth, axis, kind, order)
    return _core.argsort(x, axis, False)


def top_k(
    a: ArrayLike,
    k: SupportsIndex,
    /,
    *,
    axis: SupportsIndex | None = -1,
    mode: str = "largest",
    sorted: bool = True,
) -> tuple[ndarray, ndarray]:
    """The `k` "largest" or "smallest" elements along the axis, and their positions.

    The most extreme comes first, even if `sorted` does not ask for it.
    """
    if mode not in ("largest", "smallest"):
        raise ValueError(f"top_k: mode must be 'largest' or 'smallest' (got {mode!r})")
    values, positions = _core.top_k(a, k, axis, mode == "smallest")
    return values, positions


def searchsorted(
    a: ArrayLike, v: ArrayLike, side: str = "left", sorter: ArrayLike = None
) -> ndarray:
    """Where each of `v` could enter the ascending vector `a`, or `a[sorter]`, keeping its order."""
    if side not in _SIDES:
        raise ValueError(f"search side must be 'left' or 'right' (got {side!r})")
    return _core.searchsorted(a, v, _SIDES.index(side), sorter)


def digitize(x: ArrayLike, bins: ArrayLike, right: bool = False) -> ndarray:
    """The bin of each element. It waits for the edges `bins`, which must ascend or descend."""
    x, edges = asarrays(x, bins)
    if "c" in (x.dtype.kind, edges.dtype.kind):
        raise TypeError("x and bins may not be complex")
    if edges.ndim != 1:
        raise ValueError(f"digitize: bins must be a vector, not of shape {edges.shape}")
    side = "left" if right else "right"
    if not gp.any(edges[1:] < edges[:-1]):
        return searchsorted(edges, x, side)
    if gp.any(edges[1:] > edges[:-1]):
        raise ValueError("bins must be monotonically increasing or decreasing")
    return edges.size - searchsorted(edges[::-1], x, side)
