"""Dtypes are NumPy's own objects. bfloat16, which NumPy lacks, is that of ml_dtypes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy

from gpuarray import _core

if TYPE_CHECKING:
    from gpuarray._typing import DTypeLike

# In the order of gpa_dtype.
NAMES = (
    *("bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"),
    *("float16", "bfloat16", "float32", "float64", "complex64", "complex128"),
)


def by_name(name: str) -> numpy.dtype[Any]:
    if name != "bfloat16":
        return numpy.dtype(name)
    try:
        import ml_dtypes
    except ImportError as error:
        raise ImportError("bfloat16 needs the package ml_dtypes: pip install ml_dtypes") from error
    dtype: numpy.dtype[Any] = numpy.dtype(ml_dtypes.bfloat16)
    return dtype


def host_dtype(dtype: DTypeLike) -> numpy.dtype[Any]:
    """For data on the host, which may have either byte order."""
    return by_name(dtype) if isinstance(dtype, str) else numpy.dtype(dtype)


# What has been passed as a dtype so far, with its gpa_dtype. Finding a dtype's name is slow.
_codes: dict[object, int] = {}
_HASHABLE = (str, type, numpy.dtype, type(None))


def code_of(dtype: DTypeLike) -> int:
    """The gpa_dtype. It raises TypeError for a dtype that devices lack."""
    try:
        return _codes[dtype]
    except (KeyError, TypeError):
        pass
    known = host_dtype(dtype)
    if known.name not in NAMES:
        raise TypeError(f"gpuarray has no dtype {known}: it has {', '.join(NAMES)}")
    if not known.isnative:
        raise TypeError(f"gpuarray has no dtype {known}: arrays have the native byte order")
    code = NAMES.index(known.name)
    if isinstance(dtype, _HASHABLE):
        _codes[dtype] = code
    return code


_dtypes: dict[object, numpy.dtype[Any]] = {}


def as_dtype(dtype: DTypeLike) -> numpy.dtype[Any]:
    """The dtype that an array made with this argument has. None is float64, as in NumPy."""
    try:
        return _dtypes[dtype]
    except (KeyError, TypeError):
        known = by_name(NAMES[code_of(dtype)])
    if isinstance(dtype, _HASHABLE):
        _dtypes[dtype] = known
    return known


def native(dtype: numpy.dtype[Any]) -> numpy.dtype[Any]:
    """The dtype that host data has once it is on a device."""
    return as_dtype(dtype if dtype.isnative else dtype.newbyteorder())


def kind_of(dtype: numpy.dtype[Any]) -> str:
    """One of b, i, u, f and c. Use it for `dtype.kind`, which is V for bfloat16."""
    return "f" if dtype.kind == "V" else dtype.kind


_core.hooks["dtype"] = by_name
_core.hooks["dtype_code"] = code_of
