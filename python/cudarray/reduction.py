"""CUDArray's reductions, which all take `(a, axis, dtype, out, keepdims)`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy

import gpuarray as gp
from cudarray._array import deliver, inputs, ndarray, plain
from cudarray._dtypes import stored

if TYPE_CHECKING:
    from collections.abc import Callable

    from gpuarray._typing import ArrayLike, Axes, DTypeLike

__all__ = ["amax", "amin", "argmax", "argmin", "mean", "sum"]


def _reduction(
    name: str, function: Callable[..., gp.ndarray], has_dtype: bool = False
) -> Callable[..., ndarray]:
    def reduce(
        a: ArrayLike,
        axis: Axes = None,
        dtype: DTypeLike = None,
        out: Any = None,
        keepdims: bool = False,
        **keywords: Any,
    ) -> ndarray:
        if not has_dtype and (isinstance(dtype, gp.ndarray | numpy.ndarray) or type(out) is bool):
            # NumPy's order, which has no dtype.
            dtype, out, keepdims = None, dtype, keepdims or bool(out)
        (x,) = inputs(a)
        keywords = {keyword: plain(value) for keyword, value in keywords.items()}
        dtype = None if dtype is None else stored(dtype, x.device)
        if has_dtype:
            keywords["dtype"] = dtype
        result = function(x, axis, keepdims=keepdims, **keywords)
        return deliver(result if dtype is None else result.astype(dtype, copy=False), out)

    reduce.__name__ = reduce.__qualname__ = name
    reduce.__doc__ = function.__doc__
    return reduce


amax = _reduction("amax", gp.amax)
amin = _reduction("amin", gp.amin)
argmax = _reduction("argmax", gp.argmax)
argmin = _reduction("argmin", gp.argmin)
mean = _reduction("mean", gp.mean, has_dtype=True)
sum = _reduction("sum", gp.sum, has_dtype=True)
