"""Joining arrays, and splitting them into views."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from gpuarray import _core
from gpuarray._axes import normalize_axis
from gpuarray._convert import asarray, asarrays, device_of, is_array, is_weak, placed
from gpuarray._layout import along, as_ints
from gpuarray._manipulation import ndim, with_axes
from gpuarray._out import store
from gpuarray._promotion import check_cast, result_type

if TYPE_CHECKING:
    from gpuarray._device import Device
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, DTypeLike, ShapeLike

__all__ = [
    "append",
    "array_split",
    "block",
    "column_stack",
    "concat",
    "concatenate",
    "dsplit",
    "dstack",
    "hsplit",
    "hstack",
    "split",
    "stack",
    "unstack",
    "vsplit",
    "vstack",
]


def promoted(objects: Sequence[ArrayLike], device: Device | None) -> list[ndarray]:
    """Arrays of one dtype, which Python numbers do not widen."""
    operands = [x if is_weak(x) else placed(x, device) for x in objects]
    dtype = result_type(*(x.dtype if is_array(x) else x for x in operands))
    return [asarray(x, dtype, device=None if is_array(x) else device) for x in operands]


def _parts(arrays: ArrayLike, out: ndarray | None = None) -> tuple[ndarray, ...]:
    if not hasattr(arrays, "__getitem__"):
        raise TypeError(f"arrays to join must be in a list or a tuple, not {type(arrays).__name__}")
    if is_array(arrays):
        return tuple(arrays[i, ...] for i in range(len(arrays)))
    return asarrays(*arrays, out)[:-1] if is_array(out) else asarrays(*arrays)


def _cast_parts(
    parts: Sequence[ndarray], out: ndarray | None, dtype: DTypeLike, casting: str
) -> Sequence[ndarray]:
    if out is not None and dtype is not None:
        raise TypeError("joining arrays takes `out` or `dtype`, not both")
    if out is not None:
        dtype = out.dtype
    if not parts or (dtype is None and casting == "same_kind"):
        return parts
    if dtype is None:
        dtype = result_type(*(x.dtype for x in parts))
    for x in parts:
        check_cast(x.dtype, dtype, casting)
    return [asarray(x, dtype) for x in parts]


def concatenate(
    arrays: ArrayLike,
    /,
    axis: int | None = 0,
    out: ndarray | None = None,
    *,
    dtype: DTypeLike = None,
    casting: str = "same_kind",
) -> ndarray:
    """The arrays end to end along an axis that they have. With `axis=None` they are flattened."""
    if axis is None and isinstance(arrays, list | tuple) and any(map(is_weak, arrays)):
        arrays = promoted(arrays, device_of(arrays, out))
    parts = _cast_parts(_parts(arrays, out), out, dtype, casting)
    return store(_core.concat(parts, axis), out)


concat = concatenate


def stack(
    arrays: ArrayLike,
    axis: int = 0,
    out: ndarray | None = None,
    *,
    dtype: DTypeLike = None,
    casting: str = "same_kind",
) -> ndarray:
    """Arrays of one shape along a new axis, at position `axis` of the result."""
    parts = _cast_parts(_parts(arrays, out), out, dtype, casting)
    return store(_core.stack(parts, axis), out)


def hstack(tup: ArrayLike, *, dtype: DTypeLike = None, casting: str = "same_kind") -> ndarray:
    """The arrays side by side, along the second axis. Vectors go end to end."""
    parts = with_axes(1, _parts(tup))
    return concatenate(parts, int(bool(parts) and parts[0].ndim > 1), dtype=dtype, casting=casting)


def vstack(tup: ArrayLike, *, dtype: DTypeLike = None, casting: str = "same_kind") -> ndarray:
    """The arrays along the first axis. A vector is a row."""
    return concatenate(with_axes(2, _parts(tup)), 0, dtype=dtype, casting=casting)


def dstack(tup: ArrayLike) -> ndarray:
    """The arrays along the third axis, after atleast_3d()."""
    return _core.concat(with_axes(3, _parts(tup)), 2)


def column_stack(tup: ArrayLike) -> ndarray:
    """The arrays side by side. A vector is a column."""
    return _core.concat(
        [_core.reshape(x, (x.size, 1)) if x.ndim < 2 else x for x in _parts(tup)], 1
    )


def append(arr: ArrayLike, values: ArrayLike, axis: int | None = None) -> ndarray:
    """A copy of `arr` with `values` at the end of an axis. By default both are flattened."""
    return concatenate(asarrays(arr, values), axis)


def _measure_blocks(blocks: Any) -> tuple[int, int]:
    """How deep the lists go, and the most axes that an array in them has."""
    if isinstance(blocks, tuple):
        raise TypeError("block: blocks are arranged in lists, and a tuple is not taken for either")
    if not isinstance(blocks, list):
        return 0, ndim(blocks)
    if not blocks:
        raise ValueError("block: a list is empty")
    depths, ndims = zip(*map(_measure_blocks, blocks), strict=True)
    if len(set(depths)) > 1:
        raise ValueError(f"block: the lists are nested to different depths, {sorted(set(depths))}")
    return depths[0] + 1, max(ndims)


def _assemble(blocks: Any, depth: int, axes: int, device: Device | None) -> ndarray:
    if depth > 0:
        return _core.concat([_assemble(item, depth - 1, axes, device) for item in blocks], -depth)
    x = placed(blocks, device)
    return _core.expand_dims(x, range(axes - x.ndim))


def block(arrays: ArrayLike) -> ndarray:
    """One array from nested lists of blocks. The innermost lists run along the last axis."""
    depth, axes = _measure_blocks(arrays)
    whole = _assemble(arrays, depth, max(depth, axes), device_of(arrays))
    return whole if depth else _core.copy(whole)


def unstack(x: ArrayLike, /, *, axis: int = 0) -> tuple[ndarray, ...]:
    """The views at each position along an axis, without that axis."""
    x = asarray(x)
    if x.ndim == 0:
        raise ValueError("unstack: the array has no axes")
    return _parts(_core.moveaxis(x, operator.index(axis), 0))


def _is_count(indices_or_sections: Any) -> bool:
    return getattr(indices_or_sections, "ndim", int(hasattr(indices_or_sections, "__len__"))) == 0


def array_split(ary: ArrayLike, indices_or_sections: Any, axis: int = 0) -> list[ndarray]:
    """split(), except that a remainder makes the first views one longer."""
    x = asarray(ary)
    axis = normalize_axis(axis, x.ndim)
    length = x.shape[axis]
    if not _is_count(indices_or_sections):
        cuts = [0, *as_ints(indices_or_sections), length]
    elif (sections := int(indices_or_sections)) > 0:
        each, longer = divmod(length, sections)
        cuts = [i * each + min(i, longer) for i in range(sections + 1)]
    else:
        raise ValueError(f"cannot split an array into {sections} sections")
    return [x[along(axis, slice(*bounds))] for bounds in itertools.pairwise(cuts)]


def split(ary: ArrayLike, indices_or_sections: ShapeLike, axis: int = 0) -> list[ndarray]:
    """Views along an axis: a number of equal ones, or those between the given positions."""
    x = asarray(ary)
    if _is_count(indices_or_sections):
        sections: Any = indices_or_sections
        if x.shape[normalize_axis(axis, x.ndim)] % int(sections):
            raise ValueError("array split does not result in an equal division")
    return array_split(x, indices_or_sections, axis)


def _with_axis(name: str, ary: ArrayLike, axis: int) -> ndarray:
    x = asarray(ary)
    if x.ndim <= axis:
        raise ValueError(f"{name} only works on arrays of {axis + 1} or more dimensions")
    return x


def hsplit(ary: ArrayLike, indices_or_sections: ShapeLike) -> list[ndarray]:
    """split() along the second axis, or along a vector."""
    x = _with_axis("hsplit", ary, 0)
    return split(x, indices_or_sections, min(x.ndim - 1, 1))


def vsplit(ary: ArrayLike, indices_or_sections: ShapeLike) -> list[ndarray]:
    """split() along the first of at least two axes."""
    return split(_with_axis("vsplit", ary, 1), indices_or_sections, 0)


def dsplit(ary: ArrayLike, indices_or_sections: ShapeLike) -> list[ndarray]:
    """split() along the third axis."""
    return split(_with_axis("dsplit", ary, 2), indices_or_sections, 2)
