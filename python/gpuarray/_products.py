"""Products of vectors, matrices and tensors."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex

import gpuarray as gp
from gpuarray import _core
from gpuarray._convert import asarray, asarrays, with_order
from gpuarray._errors import UnsupportedError
from gpuarray._numeric import flat, value
from gpuarray._out import store
from gpuarray._promotion import check_cast

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, DTypeLike

__all__ = [
    "cross",
    "dot",
    "inner",
    "kron",
    "matmul",
    "matvec",
    "outer",
    "tensordot",
    "trace",
    "vdot",
    "vecdot",
    "vecmat",
]


def _last(count: int) -> tuple[int, ...]:
    return tuple(range(-count, 0))


def _core_axes(
    name: str, ranks: tuple[int, int, int], axes: Sequence[Any] | None, axis: int | None
) -> list[tuple[int, ...]]:
    """Where the axes that the product works on are, in each operand and in the result."""
    if axis is not None:
        if axes is not None or name != "vecdot":
            raise TypeError(f"{name}: `axis` is for vecdot alone, and does not go with `axes`")
        return [(axis,) * rank for rank in ranks]
    if axes is None:
        return [_last(rank) for rank in ranks]
    listed = [entry if isinstance(entry, tuple) else (entry,) for entry in axes]
    if len(listed) == 2 and name == "vecdot":
        listed.append(_last(ranks[2]))
    if tuple(map(len, listed)) != ranks:
        raise ValueError(f"{name}: `axes` must have entries of lengths {ranks}, not {axes}")
    return listed


def _generalized(
    name: str,
    multiply: Callable[[ndarray, ndarray], ndarray],
    ranks: tuple[int, int, int],
    operands: Sequence[ndarray],
    out: Any,
    *,
    axes: Sequence[Any] | None = None,
    axis: int | None = None,
    keepdims: bool = False,
    casting: str = "same_kind",
    order: str | None = "K",
    dtype: DTypeLike = None,
    subok: bool = True,
    signature: object = None,
) -> ndarray:
    """A product with the keywords of a generalized ufunc. `ranks` counts the core axes."""
    if signature is not None:
        raise UnsupportedError(f"{name}: `signature` is not supported: use `dtype`")
    if keepdims and name != "vecdot":
        raise TypeError(f"{name} does not support keepdims")
    ranks = (*ranks[:2], 1) if keepdims else ranks
    places = _core_axes(name, ranks, axes, axis)
    dtype = gp.result_type(*operands) if dtype is None else dtype
    arranged = []
    for x, rank, place in zip(operands, ranks, places, strict=False):
        if x.ndim < rank:
            raise ValueError(f"{name}: an operand of shape {x.shape} has fewer than {rank} axes")
        check_cast(x.dtype, dtype, casting, f"an operand of {name}")
        arranged.append(gp.moveaxis(asarray(x, dtype), place, _last(rank)))
    result = multiply(*arranged)
    result = gp.moveaxis(result[..., None] if keepdims else result, _last(ranks[2]), places[2])
    return store(value(with_order(result, order)), out, casting)


def _conjugate(x: ndarray) -> ndarray:
    return gp.conj(x) if x.dtype.kind == "c" else x


def matmul(x1: ArrayLike, x2: ArrayLike, /, out: ndarray | None = None, **keywords: Any) -> ndarray:
    """`x1 @ x2`. Like the three products below, it takes the keywords of a generalized ufunc."""
    if out is None and not keywords:
        return _core.matmul(x1, x2)
    operands = asarrays(x1, x2)
    left, right = (1 if x.ndim == 1 else 2 for x in operands)
    return _generalized(
        "matmul", _core.matmul, (left, right, left + right - 2), operands, out, **keywords
    )


def vecdot(
    x1: ArrayLike,
    x2: ArrayLike,
    /,
    out: ndarray | None = None,
    *,
    axis: int | None = None,
    **keywords: Any,
) -> ndarray:
    """The sum of `conj(x1) * x2` along the axis, by default the last."""
    if out is None and not keywords:
        return _core.vecdot(x1, x2, -1 if axis is None else axis)
    return _generalized("vecdot", vecdot, (1, 1, 0), asarrays(x1, x2), out, axis=axis, **keywords)


def matvec(x1: ArrayLike, x2: ArrayLike, /, out: ndarray | None = None, **keywords: Any) -> ndarray:
    """Each matrix of `x1` times each vector of `x2`."""

    def multiply(matrices: ndarray, vectors: ndarray) -> ndarray:
        return (matrices @ vectors[..., None])[..., 0]

    return _generalized("matvec", multiply, (2, 1, 1), asarrays(x1, x2), out, **keywords)


def vecmat(x1: ArrayLike, x2: ArrayLike, /, out: ndarray | None = None, **keywords: Any) -> ndarray:
    """The conjugate of each vector of `x1` times each matrix of `x2`."""

    def multiply(vectors: ndarray, matrices: ndarray) -> ndarray:
        return (_conjugate(vectors)[..., None, :] @ matrices)[..., 0, :]

    return _generalized("vecmat", multiply, (1, 2, 1), asarrays(x1, x2), out, **keywords)


def dot(a: ArrayLike, b: ArrayLike, out: ndarray | None = None) -> ndarray:
    """The sum of products over the last axis of `a` and the last but one, or only, axis of `b`."""
    a, b = asarrays(a, b)
    if a.ndim == 0 or b.ndim == 0:
        product: ndarray = a * b
    else:
        product = a @ b if b.ndim <= 2 else _core.tensordot(a, b, -1, -2)
    if out is not None and out.dtype != product.dtype:
        raise ValueError(f"dot: `out` must be {product.dtype}, not {out.dtype}")
    return store(product, out)


def vdot(a: ArrayLike, b: ArrayLike, /) -> ndarray:
    """The sum of `conj(a) * b` over all elements, in C order."""
    return _core.vecdot(*map(flat, asarrays(a, b)), -1)


def inner(a: ArrayLike, b: ArrayLike, /) -> ndarray:
    """The sum of products over the last axis of each."""
    x, y = asarrays(a, b)
    return x * y if x.ndim == 0 or y.ndim == 0 else value(_core.tensordot(x, y, -1, -1))


def outer(a: ArrayLike, b: ArrayLike, out: ndarray | None = None) -> ndarray:
    """The matrix of `a[i] * b[j]`, with each taken as a vector."""
    return store(_core.outer(a, b), out)


def tensordot(a: ArrayLike, b: ArrayLike, axes: Any = 2) -> ndarray:
    """The sum of products over the last `axes` of `a` and the first of `b`, or two lists."""
    if isinstance(axes, SupportsIndex) and gp.ndim(axes) == 0:
        count = operator.index(axes)
        axes = (_last(count), tuple(range(count)))
    of_a, of_b = axes
    return _core.tensordot(a, b, of_a, of_b)


def kron(a: ArrayLike, b: ArrayLike) -> ndarray:
    """The Kronecker product: a block `a[i] * b` for each element of `a`."""
    x, y = asarrays(a, b)
    ndim = max(x.ndim, y.ndim)
    lengths = list(zip(*((1,) * (ndim - z.ndim) + z.shape for z in (x, y)), strict=True))
    blocks = _core.reshape(x, [n for outside, _ in lengths for n in (outside, 1)])
    within = _core.reshape(y, [n for _, inside in lengths for n in (1, inside)])
    return value(_core.reshape(blocks * within, [outside * inside for outside, inside in lengths]))


def cross(
    a: ArrayLike,
    b: ArrayLike,
    axisa: int = -1,
    axisb: int = -1,
    axisc: int = -1,
    axis: int | None = None,
) -> ndarray:
    """Cross products of vectors of length 3, or of 2, which lack the third component."""
    if axis is not None:
        axisa = axisb = axisc = axis
    x, y = asarrays(a, b)
    x, y = gp.moveaxis(x, axisa, -1), gp.moveaxis(y, axisb, -1)
    if x.shape[-1] == y.shape[-1] == 2:
        return x[..., 0] * y[..., 1] - x[..., 1] * y[..., 0]
    x, y = (
        _core.concat([z, gp.zeros_like(z[..., :1])], -1) if z.shape[-1] == 2 else z for z in (x, y)
    )
    return gp.moveaxis(_core.cross(x, y, -1), -1, axisc)


def trace(
    a: ArrayLike,
    offset: int = 0,
    axis1: int = 0,
    axis2: int = 1,
    dtype: DTypeLike = None,
    out: ndarray | None = None,
) -> ndarray:
    """The sum along a diagonal of two axes, by default the first two."""
    return store(_core.trace(gp.moveaxis(asarray(a), (axis1, axis2), (-2, -1)), offset, dtype), out)
