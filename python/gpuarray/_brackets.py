"""r_ and c_, which join what stands between square brackets."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from gpuarray import _core
from gpuarray._convert import device_of
from gpuarray._errors import UnsupportedError
from gpuarray._grids import slice_points
from gpuarray._joining import promoted

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray

__all__ = ["c_", "r_"]


def _raise_axes(x: ndarray, least: int, start: int) -> ndarray:
    """`x` with `least` axes, its own from `start` on; or if that is negative, up to there."""
    missing = least - x.ndim
    if missing <= 0:
        return x
    before = min(start, missing) if start >= 0 else max(start + missing + 1, 0)
    return _core.reshape(x, (1,) * before + x.shape + (1,) * (missing - before))


class _Joiner:
    """Joins arrays, numbers and the ranges that slices stand for: `r_[0, 1:4, x, 0:1:5j]`.

    `r_` joins along the first axis, and `c_` along the last, with vectors as columns. A string
    that comes first overrides that: "axis", "axis,least axes" or "axis,least axes,where an item's
    own axes go".
    """

    def __init__(self, axis: int, least: int, start: int) -> None:
        self._settings = (axis, least, start)

    def _read_settings(self, text: str) -> tuple[int, ...]:
        if text in ("r", "c"):
            raise UnsupportedError(f"{text!r} asks for a matrix, a class that gpuarray lacks")
        try:
            given = tuple(map(int, text.split(",")))[:3]
        except ValueError:
            raise ValueError(f"unknown special directive {text!r}") from None
        return given + self._settings[len(given) :]

    def __getitem__(self, key: Any) -> ndarray:
        items = key if isinstance(key, tuple) else (key,)
        axis, least, start = self._settings
        if items and isinstance(items[0], str):
            (axis, least, start), items = self._read_settings(items[0]), items[1:]
        device = device_of(*items)
        if any(isinstance(item, str) for item in items):
            raise ValueError("special directives must be the first entry.")
        parts = [slice_points(x, device=device) if isinstance(x, slice) else x for x in items]
        arrays = promoted(parts, device)
        return _core.concat([_raise_axes(x, least, start) for x in arrays], axis)


r_ = _Joiner(0, 1, -1)
c_ = _Joiner(-1, 2, 0)
