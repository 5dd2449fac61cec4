"""Arrays as text, laid out by NumPy under its print options. Only what is shown is downloaded."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy

from gpuarray import _core
from gpuarray._convert import asarray, asnumpy

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike

__all__ = ["array2string", "array_repr", "array_str"]

_IMPLIED_DTYPES = ("bool", "int64", "float64", "complex128")


def _edges(x: ndarray, count: int) -> ndarray:
    """`count` elements at either end of each axis, and one between them for NumPy to leave out."""
    for axis, length in enumerate(x.shape):
        if length > 2 * count + 1:
            whole = (slice(None),) * axis
            x = _core.concat((x[*whole, : count + 1], x[*whole, length - count :]), axis)
    return x


def array2string(
    a: ArrayLike,
    max_line_width: int | None = None,
    precision: int | None = None,
    suppress_small: bool | None = None,
    separator: str = " ",
    prefix: str = "",
    **options: Any,
) -> str:
    """The text of an array. The options are those of numpy.array2string."""
    x = asarray(a)
    settings: dict[str, Any] = dict(numpy.get_printoptions())
    settings |= {name: value for name, value in options.items() if value is not None}
    if x.size > settings["threshold"]:
        x = _edges(x, settings["edgeitems"])
        options["threshold"] = 0
    host = asnumpy(asarray(x, "float32") if x.dtype.kind == "V" else x)
    return numpy.array2string(
        host, max_line_width, precision, suppress_small, separator, prefix, **options
    )


def array_str(
    a: ArrayLike,
    max_line_width: int | None = None,
    precision: int | None = None,
    suppress_small: bool | None = None,
) -> str:
    """What str() gives."""
    x = asarray(a)
    if x.ndim == 0:
        return str(asnumpy(x)[()])
    return array2string(x, max_line_width, precision, suppress_small)


def array_repr(
    arr: ArrayLike,
    max_line_width: int | None = None,
    precision: int | None = None,
    suppress_small: bool | None = None,
) -> str:
    """What repr() gives."""
    x, prefix = asarray(arr), "array("
    settings = numpy.get_printoptions()
    width = settings["linewidth"] if max_line_width is None else max_line_width
    text = prefix + array2string(x, width, precision, suppress_small, ", ", prefix, suffix=")")
    extras = []
    if (x.size == 0 and x.shape != (0,)) or x.size > settings["threshold"]:
        extras.append(f"shape={x.shape}")
    if x.size == 0 or x.dtype.name not in _IMPLIED_DTYPES:
        extras.append(f"dtype={x.dtype.name}")
    if not extras:
        return text + ")"
    tail = ", ".join(extras) + ")"
    fits = len(text.rsplit("\n", 1)[-1]) + len(", ") + len(tail) <= width
    return text + (", " if fits else ",\n" + " " * len(prefix)) + tail
