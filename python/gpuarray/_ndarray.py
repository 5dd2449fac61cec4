"""The array class. Its operators, indexing and plainest attributes are in the extension."""

from __future__ import annotations

import builtins
import contextlib
import types
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Self

import numpy

import gpuarray
from gpuarray import _core, _dispatch, _math, _printing
from gpuarray._convert import asarray, asnumpy, with_order
from gpuarray._dtypes import as_dtype
from gpuarray._errors import UnsupportedError
from gpuarray._exchange import Exchange
from gpuarray._flat import Flags, flatiter
from gpuarray._inspection import API_VERSIONS
from gpuarray._methods import Methods
from gpuarray._promotion import check_cast

if TYPE_CHECKING:
    from gpuarray._typing import ArrayLike, DeviceLike, DTypeLike, ShapeLike

__all__ = ["ndarray"]


@_core.use_class
class ndarray(Methods, Exchange):
    """An array on a device. Make one with array(), zeros() and so on.

    Operations on it start when a result is needed, and then run fused. Its shape, strides and
    dtype never change. Where NumPy gives a scalar, the result is an array without axes.
    """

    __slots__ = ("__weakref__",)
    __module__ = "gpuarray"

    # Above numpy.ndarray's and numpy.matrix's.
    __array_priority__ = 100

    def __new__(
        cls,
        shape: ShapeLike,
        dtype: DTypeLike = float,
        buffer: object = None,
        offset: int = 0,
        strides: ShapeLike | None = None,
        order: str | None = None,
        *,
        device: DeviceLike = None,
    ) -> ndarray:
        if buffer is not None or offset or strides is not None:
            raise UnsupportedError(
                "ndarray() takes no buffer, offset or strides; use frombuffer(), from_dlpack() or "
                "lib.stride_tricks.as_strided()"
            )
        x = gpuarray.empty(shape, dtype, order or "C", device=device)
        return x if cls is ndarray else super().__new__(cls, x)

    def __class_getitem__(cls, parameters: Any) -> types.GenericAlias:
        return types.GenericAlias(cls, parameters)

    @property
    def flags(self) -> Flags:
        """How it lies in memory, and whether it can be written."""
        return Flags(self)

    def setflags(
        self, write: bool | None = None, align: bool | None = None, uic: bool | None = None
    ) -> None:
        """Make it read-only, or undo that. The other flags are fixed."""
        if align not in (None, True) or uic:
            raise UnsupportedError("of an array's flags, only WRITEABLE can be set")
        if write is not None:
            self._set_writable(bool(write))

    @property
    def flat(self) -> flatiter:
        """The elements in C order, to iterate over, index or assign to."""
        return flatiter(self)

    @flat.setter
    def flat(self, value: ArrayLike) -> None:
        flatiter(self)[:] = value

    @property
    def real(self) -> ndarray:
        """A view of the real parts."""
        return _math.real(self)

    @real.setter
    def real(self, value: ArrayLike) -> None:
        _math.real(self)[...] = value

    @property
    def imag(self) -> ndarray:
        """A view of the imaginary parts."""
        return _math.imag(self)

    @imag.setter
    def imag(self, value: ArrayLike) -> None:
        if self.dtype.kind != "c":
            raise TypeError("array does not have imaginary part to set")
        _math.imag(self)[...] = value

    def astype(
        self,
        dtype: DTypeLike,
        order: str = "K",
        casting: str = "unsafe",
        subok: bool = True,
        copy: bool = True,
    ) -> ndarray:
        """The elements cast to `dtype`. With `copy=False` it is this array if nothing changes."""
        dtype = as_dtype(dtype)
        if casting != "unsafe":
            check_cast(self.dtype, dtype, casting)
        if self._is_scalar:
            return _core.cast_value(self, dtype)
        return asarray(self, dtype, order, copy=copy or None)

    def copy(self, order: str = "C") -> ndarray:
        """A copy on the same device."""
        return self.astype(self.dtype, order)

    def flatten(self, order: str = "C") -> ndarray:
        """A copy, as a vector."""
        vector = self.ravel(order)
        return _core.copy(vector) if _core.shares_storage(vector, self) else vector

    def view(self, dtype: DTypeLike = None, type: type[ndarray] | None = None) -> ndarray:
        """Another view of the elements, or of their bytes as `dtype`, or in a subclass `type`."""
        if isinstance(dtype, builtins.type) and issubclass(dtype, ndarray):
            dtype, type = None, dtype
        same = dtype is None or as_dtype(dtype) == self.dtype
        x = self[...] if same else _core.view_as(self, dtype)
        return x if type is None else _core.Array.__new__(type, x)

    def byteswap(self, inplace: bool = False) -> ndarray:
        """The elements, or each part of a complex one, with their bytes reversed."""
        width = self.itemsize // (2 if self.dtype.kind == "c" else 1)
        parts = _core.view_as(self.flatten(), "uint8").reshape(-1, width)
        swapped = _core.view_as(parts[:, ::-1].flatten(), self.dtype).reshape(self.shape)
        if inplace:
            self[...] = swapped
        return self if inplace else swapped

    def fill(self, value: ArrayLike) -> None:
        """Set every element to one value."""
        if gpuarray.ndim(value) != 0:
            raise ValueError("setting an array element with a sequence.")
        self[...] = value

    def to_device(self, device: DeviceLike, /, *, stream: object = None) -> ndarray:
        """A copy on another device; this array if it is there already."""
        if stream is not None:
            raise UnsupportedError("to_device takes no stream; see Device.new()")
        return asarray(self, device=device)

    def get(self, order: str = "K", out: numpy.ndarray | None = None) -> numpy.ndarray:
        """gpuarray.asnumpy() of this array."""
        return asnumpy(self, order, out)

    def item(self, *position: Any) -> Any:
        """One element as a Python number: the only one, or that at a flat or full index."""
        index = position[0] if len(position) == 1 else position
        if not position:
            return self._item()
        return (self[index] if isinstance(index, tuple) else self.flat[index])._item()

    def tolist(self) -> Any:
        """The elements as nested lists of Python numbers."""
        return asnumpy(self).tolist()

    def tobytes(self, order: str = "C") -> bytes:
        """The bytes of the elements."""
        return asnumpy(with_order(self, order)).tobytes(order)  # type: ignore[arg-type]

    def tofile(self, fid: Any, /, sep: str = "", format: str = "%s") -> None:
        """Write the elements in C order to a path or a file: raw, or as text if `sep` is given."""
        asnumpy(self).tofile(fid, sep, format)

    def dumps(self) -> bytes:
        """Its pickle."""
        import pickle

        return pickle.dumps(self)

    def dump(self, file: Any) -> None:
        """Write its pickle to a path or a file."""
        data = self.dumps()
        with contextlib.nullcontext(file) if hasattr(file, "write") else open(file, "wb") as stream:
            stream.write(data)

    def __iter__(self) -> Iterator[ndarray]:
        if self.ndim == 0:
            raise TypeError("iteration over a 0-d array")
        return map(self.__getitem__, range(len(self)))

    def __reversed__(self) -> Iterator[ndarray]:
        return map(self.__getitem__, reversed(range(len(self))))

    def __contains__(self, value: ArrayLike) -> bool:
        return bool(_core.any(self == value, None, False))

    def __imatmul__(self, other: ArrayLike) -> Self:
        product = self @ other
        if product.shape != self.shape:
            raise ValueError(f"matmul: a product of {product.shape} does not fit {self.shape}")
        check_cast(product.dtype, self.dtype, "same_kind", "the output")
        self[...] = product
        return self

    def _number(self) -> Any:
        if self.ndim != 0:
            raise TypeError("only 0-dimensional arrays can be converted to Python scalars")
        return self._item()

    def __complex__(self) -> complex:
        return complex(self._number())

    def __trunc__(self) -> int:
        return int(self)

    def is_integer(self) -> bool:
        """Whether an array without axes is a whole number. It waits."""
        return float(self).is_integer()

    def __round__(self, ndigits: int | None = None) -> Any:
        if self.ndim != 0:
            raise TypeError("round() takes a scalar; use the method round() of an array")
        return round(self._item()) if ndigits is None else self.round(ndigits)

    def __hash__(self) -> int:
        if not self._is_scalar:
            raise TypeError("unhashable type: 'gpuarray.ndarray'")
        return hash(self._item())

    def __format__(self, specification: str) -> str:
        return format(self._number(), specification) if specification else str(self)

    def __repr__(self) -> str:
        return _printing.array_repr(self)

    def __str__(self) -> str:
        return _printing.array_str(self)

    def __array__(self, dtype: DTypeLike = None, copy: bool | None = None) -> numpy.ndarray:
        if copy is False:
            raise ValueError("a NumPy array can only be a copy of a gpuarray.ndarray")
        return numpy.asarray(asnumpy(self), dtype)

    def __array_namespace__(self, *, api_version: str | None = None) -> types.ModuleType:
        if api_version is not None and api_version not in API_VERSIONS:
            raise ValueError(f"version {api_version!r} of the array API standard is not supported")
        return gpuarray

    def __array_ufunc__(
        self, function: numpy.ufunc, method: str, /, *inputs: Any, **keywords: Any
    ) -> Any:
        return _dispatch.call_ufunc(function, method, inputs, keywords)

    def __array_function__(
        self,
        function: Callable[..., Any],
        kinds: Iterable[type],
        arguments: Iterable[Any],
        keywords: Mapping[str, Any],
        /,
    ) -> Any:
        # For `like=`, whose array is not among the arguments.
        with self.device:
            return _dispatch.call_function(function, kinds, arguments, keywords)
