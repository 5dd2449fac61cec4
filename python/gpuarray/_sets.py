"""Arrays as sets of their elements. All but isin() wait for the length of their result."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsIndex

import gpuarray as gp
from gpuarray import _core
from gpuarray._axes import normalize_axis
from gpuarray._convert import asarray, asarrays
from gpuarray._ndarray import ndarray
from gpuarray._numeric import flat, is_inexact

if TYPE_CHECKING:
    from gpuarray._typing import ArrayLike

__all__ = [
    "intersect1d",
    "isin",
    "setdiff1d",
    "setxor1d",
    "union1d",
    "unique",
    "unique_all",
    "unique_counts",
    "unique_inverse",
    "unique_values",
]


class UniqueAllResult(NamedTuple):
    values: ndarray
    indices: ndarray
    inverse_indices: ndarray
    counts: ndarray


class UniqueCountsResult(NamedTuple):
    values: ndarray
    counts: ndarray


class UniqueInverseResult(NamedTuple):
    values: ndarray
    inverse_indices: ndarray


def _distinct(x: ArrayLike, equal_nan: bool = True) -> ndarray:
    return _core.unique_all(x, equal_nan, False, False, False)[0]


def _ranks(x: ndarray) -> tuple[ndarray, int]:
    """Integers in the order of the elements, and a bound on them."""
    values, _, inverse, _ = _core.unique_all(x, True, False, True, False)
    return inverse, values.size


def _row_keys(rows: ndarray) -> ndarray:
    """An integer for each row, in the rows' lexical order. Each sort halves the columns."""
    count = len(rows)
    keys, bound = _ranks(rows)
    if is_inexact(rows) or keys.shape[1] == 0:
        # As in NumPy, a row with a NaN equals no other.
        serial = gp.arange(1, count + 1, device=rows.device) * gp.any(gp.isnan(rows), axis=1)
        keys, bound = _core.concat([keys, serial[:, None]], 1), max(bound, count + 1)
    while keys.shape[1] > 1:
        if keys.shape[1] % 2:
            keys = _core.concat([keys, keys[:, -1:]], 1)
        keys, bound = _ranks(keys[:, ::2] * bound + keys[:, 1::2])
    return keys[:, 0]


def unique(
    ar: ArrayLike,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: SupportsIndex | None = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
) -> Any:
    """The distinct elements, or slices along `axis`, in ascending order whatever `sorted` is.

    On request a tuple adds where each is first found, where each element of `ar` is among them,
    and how often each occurs.
    """
    x = asarray(ar)
    wanted = (return_index, return_inverse, return_counts)
    index = None if axis is None else normalize_axis(axis, x.ndim)
    if index is None or x.ndim == 1:
        values, *extras = _core.unique_all(x, equal_nan, *wanted)
    else:
        slices = gp.moveaxis(x, index, 0)
        keys = _row_keys(_core.reshape(slices, (len(slices), math.prod(slices.shape[1:]))))
        _, *extras = _core.unique_all(keys, False, True, *wanted[1:])
        values = gp.take(x, extras[0], axis=index)
    chosen = [extra for extra, asked in zip(extras, wanted, strict=True) if asked]
    return (values, *chosen) if chosen else values


def unique_values(x: ArrayLike) -> ndarray:
    """The distinct elements, ascending. In all the unique_ functions, NaNs all differ."""
    return _distinct(x, equal_nan=False)


def unique_counts(x: ArrayLike) -> UniqueCountsResult:
    """The distinct elements, and how often each occurs."""
    return UniqueCountsResult(*unique(x, return_counts=True, equal_nan=False))


def unique_inverse(x: ArrayLike) -> UniqueInverseResult:
    """The distinct elements, and where each element of `x` is among them."""
    return UniqueInverseResult(*unique(x, return_inverse=True, equal_nan=False))


def unique_all(x: ArrayLike) -> UniqueAllResult:
    """The distinct elements, their first positions, the inverse and the counts."""
    return UniqueAllResult(*unique(x, True, True, True, equal_nan=False))


def isin(
    element: ArrayLike,
    test_elements: ArrayLike,
    assume_unique: bool = False,
    invert: bool = False,
    *,
    kind: str | None = None,
) -> ndarray:
    """Whether each element is among `test_elements`. Every kind is a binary search."""
    if kind not in (None, "sort", "table"):
        raise ValueError(f"Invalid kind: '{kind}'. Please use None, 'sort' or 'table'.")
    return _core.isin(element, test_elements, invert)


def intersect1d(
    ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False, return_indices: bool = False
) -> Any:
    """The distinct elements that both have, ascending; on request, with their first positions."""
    first, second = asarrays(ar1, ar2)
    dtype = gp.result_type(first, second)
    values, positions, _, _ = _core.unique_all(
        asarray(first, dtype), True, return_indices, False, False
    )
    shared = isin(values, second)
    if not return_indices:
        return values[shared]
    others, other_positions = unique(second, return_index=True)
    common = values[shared]
    return common, positions[shared], other_positions[gp.searchsorted(others, common)]


def union1d(ar1: ArrayLike, ar2: ArrayLike) -> ndarray:
    """The distinct elements that either has, ascending."""
    return _distinct(_core.concat([ar1, ar2], None))


def setdiff1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> ndarray:
    """The distinct elements that only `ar1` has: ascending, or in order with `assume_unique`."""
    first, second = asarrays(ar1, ar2)
    values = flat(first) if assume_unique else _distinct(first)
    return values[isin(values, second, invert=True)]


def setxor1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> ndarray:
    """The distinct elements that just one of the two has, ascending."""
    parts = [x if assume_unique else _distinct(x) for x in asarrays(ar1, ar2)]
    values, counts = unique_counts(_core.concat(parts, None))
    return values[counts == 1]
