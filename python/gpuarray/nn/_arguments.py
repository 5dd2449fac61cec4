"""Arguments that several of this package's functions read alike."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, TypeVar

from gpuarray import _core

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray

_T = TypeVar("_T")


def one_of(name: str, keyword: str, value: str, known: Mapping[str, _T]) -> _T:
    if value not in known:
        raise ValueError(f"{name}: {keyword} is {value!r}; use {', '.join(map(repr, known))}")
    return known[value]


def to_first(x: ndarray, channels_last: bool) -> ndarray:
    """A view with the channels on axis 1, where the library has them."""
    return _core.moveaxis(x, -1, 1) if channels_last else x


def shape_to_first(shape: Sequence[int], channels_last: bool) -> Sequence[int]:
    return (shape[0], shape[-1], *shape[1:-1]) if channels_last and len(shape) > 1 else shape


def from_first(x: ndarray, channels_last: bool) -> ndarray:
    """The inverse of `to_first`. It passes on the None of a result that was not asked for."""
    return _core.moveaxis(x, 1, -1) if channels_last and x is not None else x
