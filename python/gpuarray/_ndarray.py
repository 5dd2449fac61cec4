"""The array class. Its operators, indexing and plainest attributes are in the extension."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy

from gpuarray import _core
from gpuarray._convert import asnumpy
from gpuarray._dtypes import as_dtype
from gpuarray._exchange import Exchange

if TYPE_CHECKING:
    from gpuarray._typing import DeviceLike, DTypeLike, ShapeLike

__all__ = ["ndarray"]


@_core.use_class
class ndarray(Exchange):
    """An array on a device. Make one with array(), zeros() and so on."""

    __slots__ = ("__weakref__",)

    def __new__(
        cls, shape: ShapeLike, dtype: DTypeLike = float, *, device: DeviceLike = None
    ) -> ndarray:
        x = _core.empty(device, as_dtype(dtype), shape)
        return x if cls is ndarray else super().__new__(cls, x)

    def __array__(self, dtype: DTypeLike = None, copy: bool | None = None) -> numpy.ndarray:
        if copy is False:
            raise ValueError("a NumPy array can only be a copy of a gpuarray.ndarray")
        return numpy.asarray(asnumpy(self), dtype)

    def __repr__(self) -> str:
        return repr(asnumpy(self))

    def item(self) -> Any:
        """The only element, as a Python number."""
        return self._item()
