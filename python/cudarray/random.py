"""Random arrays of `float_`, and the other names of gpuarray.random, whose state they share."""

from __future__ import annotations

import math
import numbers
from typing import TYPE_CHECKING, Any

import gpuarray.random as _random
from cudarray._array import borrow, call, deliver, public_names
from cudarray._dtypes import narrows

if TYPE_CHECKING:
    from gpuarray._typing import ArrayLike, ShapeLike


def seed(val: Any = None, *, seed: Any = None) -> None:
    """Starts again from a seed, or for None, from the system's entropy. `seed` is NumPy's name."""
    if val is not None and seed is not None:
        raise TypeError("seed: give `val` or `seed`, not both")
    _random.seed(seed if val is None else val)


def _draws_float32(size: ShapeLike | None, *parameters: ArrayLike) -> bool:
    """Whether nothing needs the checks and broadcasting of gpuarray's float64 functions."""
    finite = all(isinstance(x, numbers.Real) and math.isfinite(x) for x in parameters)
    return size is not None and finite and narrows()


def _generator() -> _random.Generator:
    return _random.Generator(_random.get_bit_generator())


def _general(function: Any, first: ArrayLike, second: ArrayLike, size: ShapeLike | None) -> Any:
    drawn = call(function, (first, second, size), {})
    return float(drawn) if size is None and drawn.ndim == 0 else drawn


def normal(loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: ShapeLike | None = None) -> Any:
    """Normal, with mean `loc` and deviation `scale`. Without a size it is a Python float."""
    if not _draws_float32(size, loc, scale) or scale < 0:
        return _general(_random.normal, loc, scale, size)
    return deliver(_generator().standard_normal(size, "float32") * float(scale) + float(loc))


def uniform(low: ArrayLike = 0.0, high: ArrayLike = 1.0, size: ShapeLike | None = None) -> Any:
    """Uniform from `low` to `high`. Without a size it is a Python float."""
    if not _draws_float32(size, low, high):
        return _general(_random.uniform, low, high, size)
    return deliver(_generator().random(size, "float32") * (float(high) - float(low)) + float(low))


def __getattr__(name: str) -> Any:
    return borrow(_random, name, globals())


def __dir__() -> list[str]:
    return public_names(_random)
