"""Pickles and copies of arrays, and pickles of random generators.

Pickles name this module and its load_ functions. Those keep their names and their meaning for each
version of the format in every release. docs/python-interop.md has the format.
"""

from __future__ import annotations

import sys
import warnings
from typing import TYPE_CHECKING, Any, TypeVar

import numpy

from gpuarray import _core
from gpuarray._device import Device, get_device, local_device
from gpuarray._dtypes import as_dtype
from gpuarray._errors import DeviceUnavailableError

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray.random import Philox

_A = TypeVar("_A", bound=_core.Array)

VERSION = 1


def check_version(version: object, what: str) -> None:
    if version != VERSION:
        raise ValueError(
            f"this {what} was pickled in format {version}, and gpuarray {_core.version()} "
            f"reads only format {VERSION}: upgrade it"
        )


def saved_device(name: str) -> Device:
    """The device that a pickle names, or with a warning, the current one."""
    try:
        return local_device(name, None)
    except DeviceUnavailableError as error:
        device = get_device()
        message = f"loading on {device} what was pickled on {name}: {error}"
        warnings.warn(message, RuntimeWarning, stacklevel=3)
        return device


def _little_endian(host: numpy.ndarray) -> numpy.ndarray:
    return host if sys.byteorder == "little" else host.byteswap()


def load_array(version: int, *fields: Any) -> ndarray:
    check_version(version, "array")
    name, shape, fortran, scalar, device, data = fields
    dtype = as_dtype(name)
    host = numpy.frombuffer(data, dtype).reshape(shape, order="F" if fortran else "C")
    host = _little_endian(host if host.flags.aligned else host.copy("K"))
    x = _core.upload(host, dtype, saved_device(device))
    return x[()] if scalar else x


def load_subclass(cls: type[_A], x: ndarray) -> _A:
    return _core.Array.__new__(cls, x)


def load_philox(version: int, *fields: Any) -> Philox:
    from gpuarray.random import Philox, SeedSequence

    check_version(version, "generator")
    state, entropy, spawn_key, pool_size, children, device = fields
    seeds = SeedSequence(
        entropy, spawn_key=spawn_key, pool_size=pool_size, n_children_spawned=children
    )
    philox = Philox(seeds, device=device and saved_device(device))
    philox._restore(state)
    return philox


def reduce_array(x: ndarray, protocol: int) -> tuple[Any, ...]:
    import pickle

    plain = x[...]
    if type(x) is not type(plain):
        return load_subclass, (type(x), plain), x.__getstate__()
    fortran = _core.is_fortran(x) and not _core.is_contiguous(x)
    host = numpy.empty(x.shape, x.dtype, "F" if fortran else "C")
    _core.download(x, host)
    raw = _little_endian(host).ravel("K").view(numpy.uint8)
    data = pickle.PickleBuffer(raw.data) if protocol >= 5 else raw.tobytes()
    return load_array, (VERSION, x.dtype.name, x.shape, fortran, x._is_scalar, x.device.name, data)


def copy_array(x: _A, memo: dict[int, Any] | None) -> _A:
    """A copy on the same device, which for a subclass has its attributes; deep if `memo` is set."""
    import copy

    plain: Any = _core.copy(x)
    if type(x) is type(plain):
        plain = plain[()] if x._is_scalar else plain
    else:
        plain = load_subclass(type(x), plain)
        if memo is not None:
            memo[id(x)] = plain
        if attributes := getattr(x, "__dict__", None):
            vars(plain).update(attributes if memo is None else copy.deepcopy(attributes, memo))
    result: _A = plain
    return result
