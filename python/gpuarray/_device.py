"""Devices, and the choice of the current one."""

from __future__ import annotations

import contextlib
import contextvars
import itertools
import operator
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from gpuarray import _core
from gpuarray._core import evaluate

if TYPE_CHECKING:
    from gpuarray._events import Event
    from gpuarray._typing import DeviceLike

__all__ = [
    "Device",
    "DeviceInfo",
    "devices",
    "evaluate",
    "fusion",
    "get_device",
    "set_device",
    "stats",
    "synchronize",
]

# In the order of gpa_stat.
_STATS = (
    *("kernels_launched", "kernels_compiled", "kernels_loaded"),
    *("bytes_in_use", "peak_bytes", "bytes_cached"),
)


class DeviceInfo(NamedTuple):
    """What a device is. `memory` is in bytes."""

    name: str
    backend: str
    product: str
    driver: str
    pci_id: str | None
    uuid: str | None
    memory: int
    compute_units: int
    is_gpu: bool
    has_float64: bool
    has_subnormals: bool
    has_exact_division: bool


def _describe(members: tuple[Any, ...]) -> DeviceInfo:
    *rest, features = members
    return DeviceInfo._make([*rest, *(bool(features >> bit & 1) for bit in range(4))])


def _stream_address(stream: Any) -> int:
    """That of a stream of cuda.core, PyTorch or CuPy, or of a queue of PyOpenCL; or the number."""
    if hasattr(stream, "__cuda_stream__"):
        return int(stream.__cuda_stream__()[1])
    for name in ("cuda_stream", "ptr", "int_ptr"):
        if hasattr(stream, name):
            return int(getattr(stream, name))
    return operator.index(stream)


@_core.use_class
class Device(_core.Context):
    """Where arrays live, with one in-order stream of work.

    `name` is "cpu", "cuda", "cuda:N", "opencl", "openclP:D" or "auto"; None is the current
    device. A device asked for by name opens, or raises DeviceUnavailableError with the reason.

    Inside `with device:`, new arrays go to it. That holds for this thread or asyncio task alone.
    """

    __slots__ = ()

    def __new__(cls, name: DeviceLike = None) -> Device:
        return as_device(name)

    @staticmethod
    def new(name: DeviceLike = None, stream: Any = None) -> Device:
        """A context of its own on a device, with its own stream, memory pool and counters.

        Its work overlaps that of others, and its arrays do not mix with theirs. `stream` is another
        library's stream or queue, or its address, and must outlive the context.
        """
        address = 0 if stream is None else _stream_address(stream)
        if address == 0 and stream is not None and not isinstance(stream, int):
            address = 1  # It is CUDA's default stream, and 0 would ask for a new one.
        return _core.context_new(name if isinstance(name, str) else as_device(name).name, address)

    @property
    def info(self) -> DeviceInfo:
        """What the device is, and what it can do."""
        return _describe(self._info())

    @property
    def name(self) -> str:
        """Such as "cpu", "cuda0" or "opencl0:1"."""
        return str(self._info()[0])

    @property
    def backend(self) -> str:
        """One of "cpu", "cuda" and "opencl"."""
        return str(self._info()[1])

    @property
    def stream(self) -> int:
        """The address of its CUstream or cl_command_queue; 0 on "cpu"."""
        return _core.context_stream(self)

    def synchronize(self) -> None:
        """Compute every array of this device that is still held, and wait."""
        _core.synchronize(self)

    def wait_event(self, event: Event) -> None:
        """Make its later work wait for an event. Between back ends, the host does the waiting."""
        if event.device.backend != self.backend:
            event.synchronize()
        _core.context_wait_event(self, event._handle)

    def wait_stream(self, stream: Any) -> None:
        """Make its later work wait for what is now on another library's stream or queue."""
        _core.context_wait_stream(self, _stream_address(stream))

    def make_stream_wait(self, stream: Any) -> None:
        """Make later work on another library's stream wait for the work that has started here.

        That includes every operation on memory that the other library can see.
        """
        _core.stream_wait_context(_stream_address(stream), self)

    def set_memory_limit(self, nbytes: int | None) -> None:
        """Raise MemoryError instead of using more device memory than this."""
        _core.context_set_memory_limit(self, nbytes or 0)

    def trim(self) -> None:
        """Give the memory that is kept for reuse back to the device, and restart `peak_bytes`."""
        _core.context_trim(self)

    def __enter__(self) -> Self:
        _entered.set((*_entered.get(), self))
        return self

    def __exit__(self, *exception: object) -> None:
        _entered.set(_entered.get()[:-1])

    def __reduce__(self) -> tuple[type[Device], tuple[str]]:
        return Device, (self.name,)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __copy__(self) -> Self:
        return self

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        shared = self == Device(self.name)
        return f"Device{'' if shared else '.new'}({self.name!r})"


_entered: contextvars.ContextVar[tuple[Device, ...]] = contextvars.ContextVar("device", default=())
_default: Device | None = None


def get_device() -> Device:
    """The device that new arrays go to.

    It is that of the innermost `with` block, or else of set_device(), or else $GPUARRAY_DEVICE,
    or else the best that there is: a CUDA GPU, an OpenCL GPU, the CPU.
    """
    global _default
    if entered := _entered.get():
        return entered[-1]
    if _default is None:
        _default = _core.context_open(None)
    return _default


def set_device(device: DeviceLike) -> None:
    """Choose the device for all threads, outside `with` blocks. None restores the first choice."""
    global _default
    _default = None if device is None else as_device(device)


def as_device(device: DeviceLike) -> Device:
    if device is None:
        return get_device()
    if isinstance(device, Device):
        return device
    if isinstance(device, str):
        return _core.context_open(device)
    raise TypeError(f"a device is a Device or a name such as 'cuda', not {device!r}")


def local_device(name: str, wanted: DeviceLike) -> Device:
    """A context on the device of that full name: `wanted` if it is there, or the shared one."""
    device = as_device(wanted)
    return device if device.name == name else as_device(name)


def devices() -> list[DeviceInfo]:
    """The devices that can be used, GPUs first. It opens none of them."""
    found = map(_core.device_at, itertools.count())
    return [_describe(members) for members in itertools.takewhile(bool, found) if members]


def synchronize(device: DeviceLike = None) -> None:
    """Compute every array of a device that is still held, and wait. The default is the current."""
    _core.synchronize(device)


def stats(device: DeviceLike = None) -> dict[str, int]:
    """A device's counters, by default the current one's.

    They are kernels_launched, kernels_compiled, kernels_loaded (from the disk cache),
    bytes_in_use, peak_bytes and bytes_cached (free, and kept for reuse).
    """
    return {name: _core.context_stat(device, code) for code, name in enumerate(_STATS)}


@contextlib.contextmanager
def fusion(enabled: bool, device: DeviceLike = None) -> Iterator[None]:
    """Inside `with fusion(False):`, each operation on the device starts at once, in any thread."""
    device = as_device(device)
    before = _core.context_set_fusion(device, enabled)
    try:
        yield
    finally:
        _core.context_set_fusion(device, before)


_core.hooks["device"] = as_device
