"""NumPy's `out=`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

import numpy

from gpuarray import _core
from gpuarray._convert import asnumpy, is_array
from gpuarray._promotion import check_cast, dtype_of

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import DTypeLike


def loop_dtype(x: ndarray, dtype: DTypeLike, out: Any) -> DTypeLike:
    """The dtype in which to accumulate `x`: unless one is given, a wider output makes it wider."""
    target = out[0] if isinstance(out, tuple) else out
    if dtype is not None or not hasattr(target, "dtype"):
        return dtype
    return _core.promote_types(x.dtype, dtype_of(target))


def store(result: ndarray, out: Any, casting: str = "same_kind") -> ndarray:
    """`result` if `out` is None; or else `out`, of the same shape, with the result cast into it.

    A NumPy array as `out` is a request for a copy to the host, as in `host += x`.
    """
    if isinstance(out, tuple) and len(out) == 1:
        out = out[0]
    if out is None:
        return result
    if out is Ellipsis:
        return result[...] if result._is_scalar else result
    if not is_array(out) and not isinstance(out, numpy.ndarray):
        raise TypeError(f"out must be an array, not {type(out).__name__}")
    if out.shape != result.shape:
        raise ValueError(f"out has shape {out.shape}, but the result has shape {result.shape}")
    check_cast(result.dtype, out.dtype, casting, "the output")
    if is_array(out):
        _core.assign(out, result)
    else:
        out[...] = asnumpy(_core.astype(result, out.dtype))
    return cast("ndarray", out)
