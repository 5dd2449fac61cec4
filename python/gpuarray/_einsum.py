"""Einstein summation."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy

import gpuarray as gp
from gpuarray import _core
from gpuarray._convert import asarray, asarrays, with_order
from gpuarray._out import store
from gpuarray._promotion import check_cast

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import DTypeLike

__all__ = ["einsum", "einsum_path"]

_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"


def _spell(labels: Iterable[Any]) -> str:
    text = ""
    for label in labels:
        if label is not ... and not 0 <= operator.index(label) < len(_LETTERS):
            raise ValueError(f"einsum: subscript {label} is not within [0, {len(_LETTERS)})")
        text += "..." if label is ... else _LETTERS[label]
    return text


def _parse(arguments: tuple[Any, ...]) -> tuple[str, tuple[Any, ...]]:
    """The subscripts and the operands, from either form of call."""
    if len(arguments) < 2:
        raise ValueError("einsum: needs subscripts and at least one operand")
    if isinstance(arguments[0], str):
        return arguments[0], arguments[1:]
    subscripts = ",".join(map(_spell, arguments[1::2]))
    if len(arguments) % 2:
        return f"{subscripts}->{_spell(arguments[-1])}", arguments[:-1:2]
    return subscripts, arguments[::2]


def einsum(
    *operands: Any,
    out: ndarray | None = None,
    optimize: Any = False,
    dtype: DTypeLike = None,
    order: str | None = "K",
    casting: str = "safe",
) -> ndarray:
    """A sum of products: `einsum("ij,jk->ik", a, b)`, or `einsum(a, [0, 1], b, [1, 2], [0, 2])`.

    It always chooses the order of its products greedily, whatever `optimize` suggests.
    """
    subscripts, given = _parse(operands)
    arrays = asarrays(*given)
    if dtype is None:
        dtype = gp.result_type(*arrays, *([] if out is None else [out]))
    for x in arrays:
        check_cast(x.dtype, dtype, casting, "an operand of einsum")
    result = _core.einsum(subscripts, [asarray(x, dtype) for x in arrays])
    if order in ("A", "a"):
        order = "F" if all(map(_core.is_fortran, arrays)) else "C"
    return store(with_order(result, order), out, casting)


def einsum_path(*operands: Any, optimize: Any = "greedy") -> tuple[list[Any], str]:
    """NumPy's order of products for operands of these shapes, and a report of its cost."""
    subscripts, given = _parse(operands)
    shapes_only = [numpy.broadcast_to(0.0, gp.shape(x)) for x in given]
    return numpy.einsum_path(subscripts, *shapes_only, optimize=optimize)
