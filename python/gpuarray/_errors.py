"""The exception for each status of the C library."""

import errno
import os

import numpy

from gpuarray import _core

__all__ = ["CompileError", "DeviceError", "DeviceUnavailableError", "PeerError", "UnsupportedError"]

# NumPy 1.25 moved it.
AxisError: type[Exception] = getattr(numpy, "exceptions", numpy).AxisError


class DeviceError(RuntimeError):
    """A driver or a vendor library reported a failure."""


class DeviceUnavailableError(DeviceError):
    """A device, or the software that it needs, is not there."""


class CompileError(RuntimeError):
    """A kernel did not compile."""


class PeerError(RuntimeError):
    """Another rank of a communicator disagrees, has left, or does not answer."""


class UnsupportedError(NotImplementedError):
    """gpuarray, or this device, cannot do it."""


def _file_error(message: str) -> OSError:
    """The library ends its message with strerror(), which tells FileNotFoundError and its kin."""
    for number in errno.errorcode:
        if message.endswith(f": {os.strerror(number)}"):
            return OSError(number, message)
    return OSError(message)


# In the order of gpa_status.
_BY_STATUS = (
    SystemError,
    ValueError,
    ValueError,
    TypeError,
    AxisError,
    IndexError,
    OverflowError,
    ValueError,
    MemoryError,
    _file_error,
    ValueError,
    DeviceUnavailableError,
    DeviceError,
    CompileError,
    UnsupportedError,
    numpy.linalg.LinAlgError,
    PeerError,
)


def _error(status: int, message: str) -> Exception:
    make = _BY_STATUS[status] if status < len(_BY_STATUS) else RuntimeError
    return make(message.replace("gpa_to_device", "to_device"))


_core.hooks["error"] = _error
