"""The protocols by which an array goes to other libraries, to pickles and to copies."""

from __future__ import annotations

import importlib
import math
import operator
import weakref
from typing import TYPE_CHECKING, Any, Self, SupportsIndex, cast

from gpuarray import _core, _pickle
from gpuarray._convert import asnumpy
from gpuarray._errors import DeviceUnavailableError, UnsupportedError
from gpuarray._foreign import DEFAULT_STREAM, DL_CPU, DL_CUDA_HOST

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray

# By id(), the arrays whose __cuda_array_interface__ has been read, each with an unused tensor.
_loans: dict[int, tuple[weakref.ref[Exchange], object]] = {}


def _lend_to_default_stream(x: Exchange) -> None:
    """Orders the default stream after ours now, and ours after it when `x` goes.

    PyTorch ignores the interface's stream, and any consumer drops `x` with its own work still
    queued, when our pool may reuse the memory. A DLPack tensor has both waits.
    """
    key, forget = id(x), _loans.pop
    if key in _loans:
        _core.stream_wait_context(DEFAULT_STREAM, x.device)
    else:
        tensor = _core.to_dlpack(x, DEFAULT_STREAM, True, False, False)
        _loans[key] = weakref.ref(x, lambda _: forget(key, None)), tensor


def _moved(x: Exchange, wanted: tuple[int, int], copy: bool | None) -> ndarray:
    if copy is False:
        raise BufferError(f"going from {x.device} to DLPack device {wanted} needs a copy")
    try:
        moved = _core.to_device(x, _core.dlpack_context(*wanted))
    except (UnsupportedError, DeviceUnavailableError) as error:
        raise BufferError(str(error)) from error
    if _core.dlpack_device(moved) != wanted:
        raise BufferError(f"an array cannot be exported to DLPack device {wanted}")
    return moved


class Exchange(_core.Array):
    """A base of ndarray."""

    __slots__ = ()

    def __dlpack_device__(self) -> tuple[int, int]:
        """The DLDeviceType and the device's number."""
        return _core.dlpack_device(self)

    def __dlpack__(
        self,
        /,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        """A DLPack capsule on the array's memory. Later work on `stream` waits for the array."""
        number = 0 if stream is None else operator.index(stream)
        if number < -1:
            raise ValueError(f"a stream is None, -1 or an address, not {stream}")
        versioned = max_version is not None and max_version[0] >= 1
        here = _core.dlpack_device(self)
        wanted = here if dl_device is None else (int(dl_device[0]), int(dl_device[1]))
        as_cpu = (here[0], wanted[0]) == (DL_CUDA_HOST, DL_CPU)
        x: _core.Array = self
        if wanted != here and not as_cpu:
            x = _moved(self, wanted, copy)
        elif copy or not (versioned or _core.is_writable(self)):
            if copy is False:
                raise BufferError("a read-only array needs a copy, or a consumer of DLPack 1.0")
            x = _core.copy(self)
        return _core.to_dlpack(x, number, versioned, x is not self, as_cpu)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        """The array's memory, in version 3 of the CUDA Array Interface. Only on CUDA."""
        device = self.device
        if device.backend != "cuda":
            raise AttributeError(f"an array on {device} has no __cuda_array_interface__")
        _lend_to_default_stream(self)
        memory, offset = _core.export_memory(self)
        return {
            "version": 3,
            "shape": self.shape,
            "typestr": self.dtype.str,
            "descr": [("", self.dtype.str)],
            "data": (memory + offset if self.size else 0, not _core.is_writable(self)),
            "strides": None if _core.is_contiguous(self) else self.strides,
            "stream": device.stream,
        }

    def __jax_array__(self) -> Any:
        """A copy for jax.numpy.asarray(), which would else try the CUDA Array Interface.

        There JAX refuses any stream but its own, and does not keep the memory's owner alive.
        """
        jnp = importlib.import_module("jax.numpy")
        if self.device.backend != "cuda":
            return jnp.asarray(asnumpy(self))
        copy = _core.empty(self.device, self.dtype, self.shape)
        _core.assign(copy, self)
        return jnp.from_dlpack(copy)

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        return _pickle.reduce_array(cast("ndarray", self), operator.index(protocol))

    def __reduce__(self) -> tuple[Any, ...]:
        return self.__reduce_ex__(0)

    def __sizeof__(self) -> int:
        """With its elements, by which Dask spills. What a broadcast repeats counts once."""
        lengths = (
            n if step else min(n, 1) for n, step in zip(self.shape, self.strides, strict=True)
        )
        return super().__sizeof__() + math.prod(lengths) * self.dtype.itemsize

    def __dask_tokenize__(self) -> object:
        """What Dask names it by: its device and its elements, which this reads."""
        import hashlib

        host = cast("ndarray", self).get("C")
        digest = hashlib.sha256(host.reshape(-1).view("uint8").data).hexdigest()
        return type(self).__name__, self.device.name, self.dtype.name, self.shape, digest

    def __copy__(self) -> Self:
        return _pickle.copy_array(self, None)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return _pickle.copy_array(self, memo)
