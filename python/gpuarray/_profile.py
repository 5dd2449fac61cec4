"""Where the time goes: each kernel, vendor call, transfer and compilation."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from gpuarray import _core

if TYPE_CHECKING:
    import os

__all__ = ["Profile", "ProfileRow"]

_KINDS = ("fused", "kernel", "vendor", "transfer", "compile")


class ProfileRow(NamedTuple):
    """The totals of all calls with one name on one device. Times are in seconds."""

    name: str
    device: str
    kind: str
    calls: int
    bytes: int
    seconds: float
    shortest: float
    longest: float

    @property
    def bandwidth(self) -> float:
        """Bytes read and written in a second, or 0 if no time passed."""
        return self.bytes / self.seconds if self.seconds else 0.0


class Profile:
    """Records the work of every thread and device inside a `with` block. Print it for a table.

    Arrays that are pending and still held are computed on the way in, uncounted, and on the way
    out. Only the first `trace_limit` calls are kept for `save`; the rows count them all.
    """

    __slots__ = ("_handle", "_running", "_trace_limit")

    def __init__(self, *, trace_limit: int = 1_000_000) -> None:
        self._trace_limit, self._running = trace_limit, False
        self._handle: object = None

    def __enter__(self) -> Profile:
        if self._handle is not None:
            raise ValueError("a Profile records one block; make another")
        self._handle = _core.profile_start(self._trace_limit)
        self._running = True
        return self

    def __exit__(self, *exception: object) -> None:
        self._running = False
        _core.profile_stop(self._handle)

    def _finished(self) -> object:
        if self._handle is None or self._running:
            raise ValueError("a Profile can be read only after its `with` block")
        return self._handle

    @property
    def rows(self) -> list[ProfileRow]:
        """A row for each name and device, from the one that took the most time."""
        handle, rows = self._finished(), []
        for index in range(_core.profile_count(handle)):
            name, device, kind = _core.profile_label(handle, index)
            rows.append(
                ProfileRow(name, device, _KINDS[kind], *_core.profile_totals(handle, index))
            )
        return rows

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the calls in Chrome's trace format, for Perfetto or chrome://tracing."""
        _core.profile_save(self._finished(), path)

    def __repr__(self) -> str:
        if self._handle is None or self._running:
            return f"<gpuarray.Profile, {'running' if self._running else 'not started'}>"
        return _core.profile_table(self._handle)
