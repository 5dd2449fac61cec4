"""Whether two arrays overlap."""

from __future__ import annotations

from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy

from gpuarray import _core
from gpuarray._convert import is_array

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike

__all__ = ["may_share_memory", "shares_memory"]

# Where a storage is taken to start, since NumPy reads the address 0 as "no data".
_ORIGIN = 4096


def _outline(x: ndarray, address: int) -> numpy.ndarray:
    """A NumPy array that has the layout of `x`, for arithmetic on addresses. Never read it."""
    layout = {"shape": x.shape, "strides": x.strides, "typestr": f"|V{x.itemsize}"}
    interface = {**layout, "data": (_ORIGIN + address, True), "version": 3}
    return numpy.asarray(SimpleNamespace(__array_interface__=interface))


def _overlap(a: ArrayLike, b: ArrayLike, test: Any, max_work: int) -> bool:
    if not is_array(a) and not is_array(b):
        return bool(test(a, b, max_work))
    if not (is_array(a) and is_array(b) and _core.may_share_memory(a, b)):
        return False
    if _core.shares_storage(a, b):
        addresses = [_core.offset(x) * x.itemsize for x in (a, b)]
    else:
        # Other code has had these addresses already, so asking for them changes nothing.
        places = [_core.export_memory(x) for x in (a, b)]
        if a.device.backend == "opencl" and places[0][0] != places[1][0]:
            return True
        addresses = [memory + offset for memory, offset in places]
    return bool(test(*map(_outline, (a, b), addresses), max_work))


def shares_memory(a: ArrayLike, b: ArrayLike, /, max_work: int = -1) -> bool:
    """Whether two arrays have a byte in common.

    A positive `max_work` bounds the search, which then may raise NumPy's TooHardError. Arrays on
    different devices, or on a device and in NumPy, count as apart.
    """
    return _overlap(a, b, numpy.shares_memory, max_work)


def may_share_memory(a: ArrayLike, b: ArrayLike, /, max_work: int = 0) -> bool:
    """Whether the spans of memory of two arrays overlap. Their elements may still interleave."""
    return _overlap(a, b, numpy.may_share_memory, max_work)
