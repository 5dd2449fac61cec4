"""Exceptions and warnings: NumPy's own classes, so that one handler serves both, and ours."""

import numpy

from gpuarray._errors import (
    AxisError,
    CompileError,
    DeviceError,
    DeviceUnavailableError,
    UnsupportedError,
)

__all__ = [
    "AxisError",
    "CompileError",
    "ComplexWarning",
    "DTypePromotionError",
    "DeviceError",
    "DeviceUnavailableError",
    "ModuleDeprecationWarning",
    "RankWarning",
    "TooHardError",
    "UnsupportedError",
    "VisibleDeprecationWarning",
]


def _of_numpy(name: str) -> type[Exception]:
    """NumPy moved them into a module between 1.25 and 2.0."""
    found: type[Exception] | None = getattr(getattr(numpy, "exceptions", None), name, None)
    return found or getattr(numpy, name, TypeError)


ComplexWarning = _of_numpy("ComplexWarning")
# NumPy 1.24 raises a plain TypeError.
DTypePromotionError = _of_numpy("DTypePromotionError")
ModuleDeprecationWarning = _of_numpy("ModuleDeprecationWarning")
RankWarning = _of_numpy("RankWarning")
TooHardError = _of_numpy("TooHardError")
VisibleDeprecationWarning = _of_numpy("VisibleDeprecationWarning")
