"""CUDArray's dtypes: 32 bits wide on every device but "cpu", where they are NumPy's."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy

import gpuarray as gp
from gpuarray._dtypes import as_dtype

if TYPE_CHECKING:
    from gpuarray._typing import DTypeLike

# On "cpu", and elsewhere.
DEFAULTS = {
    "float_": ("float64", "float32"),
    "int_": ("int64", "int32"),
    "bool_": ("bool", "int32"),
}

NARROWER: dict[numpy.dtype[Any], numpy.dtype[Any]] = {
    numpy.dtype(wide): numpy.dtype(narrow)
    for wide, narrow in (("float64", "float32"), ("int64", "int32"), ("complex128", "complex64"))
}


def narrows(device: gp.Device | None = None) -> bool:
    return (device or gp.get_device()).backend != "cpu"


def default(name: str, device: gp.Device | None = None) -> numpy.dtype[Any]:
    return numpy.dtype(DEFAULTS[name][narrows(device)])


def stored(dtype: DTypeLike, device: gp.Device | None = None) -> numpy.dtype[Any]:
    """The dtype of an array that is asked to have this one. None is `float_`."""
    asked = as_dtype(float if dtype is None else dtype)
    return NARROWER[asked] if asked in NARROWER and narrows(device) else asked
