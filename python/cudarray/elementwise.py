"""CUDArray's elementwise functions. Each takes `out` after its inputs, or by keyword."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

import gpuarray as gp
from cudarray._array import Elementwise, call, ndarray, operands

if TYPE_CHECKING:
    from gpuarray._typing import ArrayLike

__all__ = [
    "absolute",
    "add",
    "clip",
    "cos",
    "divide",
    "equal",
    "exp",
    "fabs",
    "greater",
    "greater_equal",
    "less",
    "less_equal",
    "log",
    "log1p",
    "maximum",
    "minimum",
    "multiply",
    "negative",
    "not_equal",
    "power",
    "sin",
    "sqrt",
    "subtract",
    "tanh",
]

absolute = Elementwise(gp.absolute)
add = Elementwise(gp.add)
cos = Elementwise(gp.cos)
divide = Elementwise(gp.divide)
equal = Elementwise(gp.equal)
exp = Elementwise(gp.exp)
fabs = Elementwise(gp.fabs)
greater = Elementwise(gp.greater)
greater_equal = Elementwise(gp.greater_equal)
less = Elementwise(gp.less)
less_equal = Elementwise(gp.less_equal)
log = Elementwise(gp.log)
log1p = Elementwise(gp.log1p)
maximum = Elementwise(gp.maximum)
minimum = Elementwise(gp.minimum)
multiply = Elementwise(gp.multiply)
negative = Elementwise(gp.negative)
not_equal = Elementwise(gp.not_equal)
power = Elementwise(gp.power)
sin = Elementwise(gp.sin)
sqrt = Elementwise(gp.sqrt)
subtract = Elementwise(gp.subtract)
tanh = Elementwise(gp.tanh)


def clip(
    a: ArrayLike, a_min: ArrayLike, a_max: ArrayLike, out: ndarray | None = None, **keywords: Any
) -> ndarray:
    """Each element, or the bound that it is beyond."""
    return cast("ndarray", call(gp.clip, (*operands("clip", (a, a_min, a_max)), out), keywords))
