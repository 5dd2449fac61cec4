"""The methods of an array that are functions of the package, called with the array first."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import gpuarray
from gpuarray import _core, _math, _operations, _reductions

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike


def _method(name: str) -> Callable[..., ndarray]:
    """It finds the function when it is called, since most modules import the array's class."""

    def method(self: ndarray, /, *arguments: Any, **keywords: Any) -> ndarray:
        function: Callable[..., ndarray] = getattr(gpuarray, name)
        return function(self, *arguments, **keywords)

    method.__name__, method.__qualname__ = name, f"ndarray.{name}"
    method.__doc__ = f"gpuarray.{name}() of this array."
    return method


class Methods(_core.Array):
    __slots__ = ()

    all = _reductions.all
    any = _reductions.any
    argmax = _reductions.argmax
    argmin = _reductions.argmin
    max = _reductions.max
    mean = _reductions.mean
    min = _reductions.min
    prod = _reductions.prod
    round = _math.round
    std = _reductions.std
    sum = _reductions.sum
    var = _reductions.var

    argpartition = _method("argpartition")
    argsort = _method("argsort")
    choose = _method("choose")
    cumprod = _method("cumprod")
    cumsum = _method("cumsum")
    diagonal = _method("diagonal")
    dot = _method("dot")
    put = _method("put")
    ravel = _method("ravel")
    repeat = _method("repeat")
    searchsorted = _method("searchsorted")
    squeeze = _method("squeeze")
    swapaxes = _method("swapaxes")
    take = _method("take")
    trace = _method("trace")

    def clip(
        self,
        min: ArrayLike = None,
        max: ArrayLike = None,
        out: ndarray | None = None,
        **keywords: Any,
    ) -> ndarray:
        """gpuarray.clip() of this array."""
        return _math.clip(self, min, max, out, **keywords)

    def compress(
        self, condition: ArrayLike, axis: int | None = None, out: ndarray | None = None
    ) -> ndarray:
        """gpuarray.compress() of this array."""
        return gpuarray.compress(condition, self, axis, out)

    def conjugate(self, out: ndarray | None = None, /) -> ndarray:
        """The complex conjugate; of a real array, a view."""
        if self.dtype.kind != "c" and out is None:
            return self[()] if self._is_scalar else self[...]
        return _operations.conjugate(self, out=out)

    conj = conjugate

    def nonzero(self) -> tuple[ndarray, ...]:
        """gpuarray.nonzero() of this array."""
        return gpuarray.nonzero(self)

    def partition(self, *arguments: Any, **keywords: Any) -> None:
        """gpuarray.partition(), in place."""
        self[...] = gpuarray.partition(self, *arguments, **keywords)

    def reshape(self, *shape: Any, order: str = "C", copy: bool | None = None) -> ndarray:
        """gpuarray.reshape() of this array. The lengths may be separate arguments."""
        if not shape:
            raise TypeError("reshape() takes a shape")
        return gpuarray.reshape(self, shape[0] if len(shape) == 1 else shape, order, copy=copy)

    def sort(self, axis: int = -1, *arguments: Any, **keywords: Any) -> None:
        """gpuarray.sort(), in place."""
        if axis is None:
            raise TypeError("an array is sorted in place along one axis, not None")
        self[...] = gpuarray.sort(self, axis, *arguments, **keywords)

    def transpose(self, *axes: Any) -> ndarray:
        """gpuarray.transpose() of this array. The axes may be separate arguments."""
        return gpuarray.transpose(self, axes[0] if len(axes) == 1 else axes or None)
