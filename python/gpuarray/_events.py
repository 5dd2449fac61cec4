"""Events, pinned memory, and copies that the host does not wait for."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gpuarray import _core
from gpuarray._device import as_device
from gpuarray._dtypes import as_dtype

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import DeviceLike, DTypeLike, ShapeLike

__all__ = ["Event", "copy_async", "empty_pinned", "is_pinned"]


class Event:
    """The point that a device's work has come to, by default the current device's.

    Making one starts every pending array that is still held, and does not wait. With
    `timing=False` it cannot be timed, and starts nothing.
    """

    __slots__ = ("_handle", "_timing", "device")

    def __init__(self, device: DeviceLike = None, *, timing: bool = True) -> None:
        self.device, self._timing = as_device(device), timing
        self._handle = _core.event_record(self.device, not timing)

    @property
    def done(self) -> bool:
        """Whether the device has got this far. It does not wait."""
        return _core.event_query(self._handle)

    @property
    def native(self) -> int:
        """The address of its CUevent or cl_event, which lasts as long as it does; 0 on "cpu"."""
        return _core.event_native(self._handle)

    def synchronize(self) -> None:
        """Wait until the device has got this far."""
        _core.event_wait(self._handle)

    def seconds_since(self, start: Event) -> float:
        """Wait for both events, and give the time between them on the device's clock."""
        if not (self._timing and start._timing):
            raise ValueError("an event that was made with timing=False has no time")
        start.synchronize()
        self.synchronize()
        return _core.event_elapsed(start._handle, self._handle)


def empty_pinned(
    shape: ShapeLike, dtype: DTypeLike = float, *, device: DeviceLike = None
) -> ndarray:
    """An array on "cpu" whose memory `device` can copy to and from while the host goes on.

    numpy.from_dlpack() gives a view of it. Pinning is slow, so keep and reuse it.
    """
    return _core.empty_pinned(device, as_dtype(dtype), shape)


def is_pinned(x: object) -> bool:
    """Whether it is a view of an array from empty_pinned(), or of another library's like it."""
    return isinstance(x, _core.Array) and _core.is_pinned(x)


def copy_async(target: ndarray, source: ndarray) -> None:
    """Start `target[...] = source`, where one is pinned and has no gaps, and do not wait.

    They have one shape and dtype. Leave the pinned one alone until a later Event is done.
    """
    if not isinstance(source, _core.Array):
        raise TypeError(f"copy_async: the source is {type(source)}, not a gpuarray.ndarray")
    _core.copy_async(target, source)
