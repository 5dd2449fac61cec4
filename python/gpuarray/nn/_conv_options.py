"""From the keywords of convolutions to the members of the library's gpa_conv_options."""

from __future__ import annotations

import functools
import operator
from collections.abc import Sequence
from typing import Any, Literal, SupportsIndex, TypeAlias, TypedDict

PerAxis: TypeAlias = SupportsIndex | Sequence[SupportsIndex]
Padding: TypeAlias = SupportsIndex | Sequence[PerAxis] | Literal["same", "valid"]

MAX_AXES = 3
CHANNELS_LAST, TF32, TUNE, NONDETERMINISTIC = 1, 2, 4, 8


class Settings(TypedDict, total=False):
    """The keywords that every convolution takes beside PyTorch's; `conv` describes them."""

    channels_last: bool
    tf32: bool
    tune: bool
    deterministic: bool
    workspace_limit: int | None


def limit_and_flags(name: str, settings: Settings) -> tuple[int, int]:
    if not settings:
        return 0, 0
    for keyword in settings.keys() - Settings.__optional_keys__:
        raise TypeError(f"{name}() got an unexpected keyword argument {keyword!r}")
    limit = settings.get("workspace_limit")
    if limit is not None and operator.index(limit) < 0:
        raise ValueError(f"{name}: workspace_limit is {limit}, which is negative")
    flags = (
        (CHANNELS_LAST if settings.get("channels_last") else 0)
        | (TF32 if settings.get("tf32") else 0)
        | (TUNE if settings.get("tune") else 0)
        | (0 if settings.get("deterministic", True) else NONDETERMINISTIC)
    )
    # To the library, 0 is the default.
    return 0 if limit is None else max(limit, 1), flags


def _items(name: str, keyword: str, value: Any, count: int) -> list[Any]:
    items = (
        list(value) if hasattr(value, "__len__") and getattr(value, "ndim", None) != 0 else [value]
    )
    if len(items) not in (1, count):
        raise ValueError(f"{name}: {keyword} {value!r} needs 1 or {count} items")
    return items * (count // len(items))


def _integers(name: str, keyword: str, value: Any, count: int, least: int) -> list[int]:
    items = [operator.index(item) for item in _items(name, keyword, value, count)]
    if min(items) < least:
        raise ValueError(f"{name}: {keyword} is {value!r}, but must be at least {least}")
    return items


def _ends(name: str, padding: Any, reaches: list[int], strides: list[int]) -> list[list[int]]:
    """The zeros before and after each axis, along which a window reaches so far past its start."""
    if not isinstance(padding, str):
        items = _items(name, "padding", padding, len(reaches))
        return [_integers(name, "padding", item, 2, 0) for item in items]
    if padding not in ("same", "valid"):
        raise ValueError(f"{name}: padding is {padding!r}; use numbers, 'same' or 'valid'")
    if padding == "same" and max(strides) > 1:
        raise ValueError(f"{name}: padding='same' needs a stride of 1, not {tuple(strides)}")
    return [[r // 2, r - r // 2] if padding == "same" else [0, 0] for r in reaches]


@functools.lru_cache(maxsize=1024, typed=True)
def _lists(
    name: str, window: tuple[int, ...], stride: Any, padding: Any, dilation: Any, extra: Any
) -> tuple[int, ...]:
    rank = len(window)
    if not 1 <= rank <= MAX_AXES:
        return ()  # The library refuses the weight, and names both shapes.
    strides = _integers(name, "stride", stride, rank, 1)
    dilations = _integers(name, "dilation", dilation, rank, 1)
    reaches = [step * max(length - 1, 0) for step, length in zip(dilations, window, strict=True)]
    ends = _ends(name, padding, reaches, strides)
    members = (
        strides,
        [before for before, _ in ends],
        [after - before for before, after in ends],
        dilations,
        _integers(name, "output_padding", extra, rank, 0),
    )
    return tuple(item for items in members for item in items + [0] * (MAX_AXES - rank))


def lists(name: str, window: tuple[int, ...], *keywords: Any) -> tuple[int, ...]:
    """The lists of the options, end to end, for stride, padding, dilation and output_padding."""
    try:
        return _lists(name, window, *keywords)
    except TypeError:  # Perhaps only because one cannot be hashed.
        pass
    return _lists.__wrapped__(name, window, *keywords)
