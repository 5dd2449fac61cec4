"""Making, copying and reshaping arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

import numpy

import gpuarray as gp
from cudarray._array import call, deliver, inputs, ndarray, plain, uploaded
from cudarray._dtypes import stored
from gpuarray._convert import device_of

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from gpuarray._typing import ArrayLike, DTypeLike, ShapeLike

__all__ = [
    "array",
    "asarray",
    "ascontiguousarray",
    "copyto",
    "empty",
    "empty_like",
    "ones",
    "ones_like",
    "reshape",
    "transpose",
    "zeros",
    "zeros_like",
]


def array(
    object: ArrayLike, dtype: DTypeLike = None, copy: bool | None = True, **keywords: Any
) -> ndarray:
    """A new array with these elements. As in NumPy 1, `copy=False` still copies if it has to."""
    reusable = not copy and not keywords and isinstance(object, ndarray)
    if reusable and (dtype is None or stored(dtype, object.device) == object.dtype):
        return cast("ndarray", object)
    x = uploaded(object, dtype, _device(keywords), True if copy else None)
    return deliver(gp.array(x, copy=None, **keywords) if keywords else x)


def asarray(
    a: ArrayLike, dtype: DTypeLike = None, order: str | None = None, **keywords: Any
) -> ndarray:
    """`a` as an array, copied only if it has to be."""
    if order is not None:
        keywords["order"] = order
    return array(a, dtype, keywords.pop("copy", None), **keywords)


def ascontiguousarray(a: ArrayLike, dtype: DTypeLike = None) -> ndarray:
    """`a` with its elements in C order, copied only if they are not."""
    return deliver(gp.ascontiguousarray(uploaded(a, dtype)))


def _device(keywords: dict[str, Any]) -> gp.Device | None:
    return None if keywords.get("device") is None else gp.Device(keywords["device"])


def _new(
    make: Callable[..., gp.ndarray], shape: ShapeLike, dtype: DTypeLike, order: str, **keywords: Any
) -> ndarray:
    return deliver(make(shape, stored(dtype, _device(keywords)), order, **keywords))


def empty(shape: ShapeLike, dtype: DTypeLike = None, order: str = "C", **keywords: Any) -> ndarray:
    """An array whose elements are not set. The dtype defaults to `float_`."""
    return _new(gp.empty, shape, dtype, order, **keywords)


def zeros(shape: ShapeLike, dtype: DTypeLike = None, order: str = "C", **keywords: Any) -> ndarray:
    """An array of 0. The dtype defaults to `float_`."""
    return _new(gp.zeros, shape, dtype, order, **keywords)


def ones(shape: ShapeLike, dtype: DTypeLike = None, order: str = "C", **keywords: Any) -> ndarray:
    """An array of 1. The dtype defaults to `float_`."""
    return _new(gp.ones, shape, dtype, order, **keywords)


def _new_like(
    make: Callable[..., gp.ndarray], a: ArrayLike, dtype: DTypeLike, **keywords: Any
) -> ndarray:
    model = plain(a) if isinstance(a, gp.ndarray | numpy.ndarray) else uploaded(a)
    device = _device(keywords) or device_of(model)
    return deliver(make(model, stored(model.dtype if dtype is None else dtype, device), **keywords))


def empty_like(a: ArrayLike, dtype: DTypeLike = None, **keywords: Any) -> ndarray:
    """`empty` with the shape and dtype of `a`."""
    return _new_like(gp.empty_like, a, dtype, **keywords)


def zeros_like(a: ArrayLike, dtype: DTypeLike = None, **keywords: Any) -> ndarray:
    """`zeros` with the shape and dtype of `a`."""
    return _new_like(gp.zeros_like, a, dtype, **keywords)


def ones_like(a: ArrayLike, dtype: DTypeLike = None, **keywords: Any) -> ndarray:
    """`ones` with the shape and dtype of `a`."""
    return _new_like(gp.ones_like, a, dtype, **keywords)


def copyto(
    dst: gp.ndarray | numpy.ndarray, src: ArrayLike, casting: Any = "same_kind", where: Any = True
) -> None:
    """Writes `src` into `dst`. Either may be a NumPy array."""
    if isinstance(dst, numpy.ndarray):
        src, where = (x.get() if isinstance(x, gp.ndarray) else x for x in (src, where))
        numpy.copyto(dst, src, casting, where)
    else:
        call(gp.copyto, (dst, src, casting, where), {})


def reshape(
    a: ArrayLike,
    newshape: ShapeLike | None = None,
    order: str = "C",
    *,
    shape: ShapeLike | None = None,
) -> ndarray:
    """The elements in another shape; a view if their layout allows. One length may be -1."""
    given = [lengths for lengths in (newshape, shape) if lengths is not None]
    if len(given) != 1:
        raise TypeError("reshape: give either `newshape` or `shape`, which is NumPy 2's name")
    return deliver(gp.reshape(inputs(a)[0], given[0], order))


def transpose(a: ArrayLike, axes: Sequence[int] | None = None) -> ndarray:
    """A view with the axes reversed, or in the order given."""
    return deliver(gp.transpose(inputs(a)[0], axes))
