"""An array's `flags` and `flat`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

import numpy

from gpuarray import _core
from gpuarray._convert import asarray, asnumpy

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, DTypeLike

__all__ = ["flatiter"]

_FLAGS = ("C_CONTIGUOUS", "F_CONTIGUOUS", "OWNDATA", "WRITEABLE", "ALIGNED", "WRITEBACKIFCOPY")
_SHORT_NAMES = {name[0]: name for name in _FLAGS[:-1]} | {
    "CONTIGUOUS": "C_CONTIGUOUS",
    "FORTRAN": "F_CONTIGUOUS",
}


class Flags:
    """How an array lies in memory. Only `writeable` can be set."""

    __slots__ = ("_array",)

    aligned = True
    writebackifcopy = False

    def __init__(self, array: ndarray) -> None:
        self._array = array

    @property
    def c_contiguous(self) -> bool:
        return _core.is_contiguous(self._array)

    @property
    def f_contiguous(self) -> bool:
        return _core.is_fortran(self._array)

    contiguous = c_contiguous
    fortran = f_contiguous

    @property
    def forc(self) -> bool:
        return self.c_contiguous or self.f_contiguous

    @property
    def fnc(self) -> bool:
        return self.f_contiguous and not self.c_contiguous

    @property
    def owndata(self) -> bool:
        return self._array.base is None

    @property
    def writeable(self) -> bool:
        return _core.is_writable(self._array)

    @writeable.setter
    def writeable(self, wanted: bool) -> None:
        self._array._set_writable(bool(wanted))

    def __getitem__(self, name: str) -> bool:
        try:
            return bool(getattr(self, _SHORT_NAMES.get(name, name).lower()))
        except AttributeError:
            raise KeyError(name) from None

    def __setitem__(self, name: str, value: bool) -> None:
        if _SHORT_NAMES.get(name, name) != "WRITEABLE":
            raise KeyError(name)
        self.writeable = value

    def __repr__(self) -> str:
        return "".join(f"  {name} : {self[name]}\n" for name in _FLAGS)


class flatiter:
    """An array's elements in C order, to iterate over, index or assign to, whatever its strides."""

    def __init__(self, base: ndarray) -> None:
        self.base = base
        self.index = 0

    @property
    def coords(self) -> tuple[int, ...]:
        """The position of the next element."""
        return tuple(map(int, numpy.unravel_index(self.index, self.base.shape)))

    def copy(self) -> ndarray:
        """The elements as a new vector."""
        return self.base.flatten()

    def __len__(self) -> int:
        return self.base.size

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> ndarray:
        if self.index >= self.base.size:
            raise StopIteration
        element = self.base[self.coords]
        self.index += 1
        return element

    def __getitem__(self, key: Any) -> ndarray:
        picked = _core.reshape(self.base, -1)[key]
        return picked if picked.base is None else _core.copy(picked)

    def __setitem__(self, key: Any, value: ArrayLike) -> None:
        """Too few values are repeated."""
        vector = _core.reshape(self.base, -1)
        values = _core.reshape(asarray(value, vector.dtype, device=vector.device), -1)
        shape = vector[key].shape
        count = int(numpy.prod(shape))
        if values.size == 0 or count == 0:
            return
        repeated = _core.broadcast_to(values, (-(-count // values.size), values.size))
        vector[key] = _core.reshape(_core.reshape(repeated, -1)[:count], shape)
        if not _core.shares_storage(vector, self.base):
            self.base[...] = _core.reshape(vector, self.base.shape)

    def __array__(self, dtype: DTypeLike = None, copy: bool | None = None) -> numpy.ndarray:
        return numpy.asarray(asnumpy(self.base).ravel(), dtype)
