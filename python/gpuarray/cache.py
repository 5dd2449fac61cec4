"""The folder in which compiled kernels are kept for later processes."""

from __future__ import annotations

import os
from typing import NamedTuple

from gpuarray import _core

__all__ = ["Usage", "clear", "get_path", "set_path", "usage"]


class Usage(NamedTuple):
    """Once `nbytes` passes `limit`, the least recently used kernels are removed."""

    kernels: int
    nbytes: int
    limit: int


def get_path() -> str | None:
    """The folder, or None if the cache is off."""
    return _core.cache_path()


def set_path(path: str | os.PathLike[str] | None) -> None:
    """Use another folder in this process. "" turns the cache off, and None restores the default."""
    _core.cache_set_path(path or "", path is not None)


def usage() -> Usage:
    """How many kernels the folder holds, and their size."""
    return Usage(*_core.cache_usage(), _core.cache_limit())


def clear() -> None:
    """Remove the kernels from the folder. Those that this process has loaded stay loaded."""
    _core.cache_clear()
