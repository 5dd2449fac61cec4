"""Arrays on the memory of other libraries' objects."""

from __future__ import annotations

import atexit
from typing import TYPE_CHECKING, Any

import numpy

from gpuarray import _core
from gpuarray._device import Device, as_device, devices, local_device
from gpuarray._dtypes import native
from gpuarray._errors import DeviceUnavailableError, UnsupportedError

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import DeviceLike

__all__ = ["from_dlpack"]

# Members of DLDeviceType.
DL_CPU, DL_CUDA, DL_CUDA_HOST = 1, 2, 3
# CUDA's legacy default stream, as both protocols number it.
DEFAULT_STREAM = 1

_PLAIN = (list, tuple, range, bool, int, float, complex, numpy.generic)


def _import_tensor(x: Any, home: Device, **options: object) -> ndarray:
    stream = home.stream if home.backend == "cuda" else None
    try:
        capsule = x.__dlpack__(stream=stream, max_version=(1, 0), **options)
    except TypeError:
        # A producer from before DLPack 1.0 never copies, and cannot be asked to.
        if any(options.values()):
            raise
        capsule = x.__dlpack__(stream=stream)
    return _core.from_dlpack(capsule, home)


def _import_dlpack(x: Any, device: DeviceLike, copy: bool | None) -> ndarray:
    """An array on the device that holds `x`, or on "cpu" if we have no such device."""
    kind, number = map(int, x.__dlpack_device__())
    try:
        home = local_device(_core.dlpack_context(kind, number).name, device)
    except (UnsupportedError, DeviceUnavailableError) as error:
        if device is None or copy is False:
            raise BufferError(f"{error}; pass `device` to have the array copied") from error
        return _import_tensor(x, local_device("cpu", device), dl_device=(DL_CPU, 0))
    return _import_tensor(x, home, **({"copy": False} if copy is False else {}))


def from_dlpack(x: Any, /, *, device: DeviceLike = None, copy: bool | None = None) -> ndarray:
    """An array on the memory of any object that has `__dlpack__`.

    Its operations wait for the work that the other library has queued so far. It is a copy if
    `copy` is true or `device` is another; needing one with `copy=False` raises ValueError.
    """
    if isinstance(x, _core.Array):
        shared = x[...]
    elif isinstance(x, numpy.ndarray) and copy is not False and not _is_shareable(x):
        shared = _import_dlpack(x.astype(native(x.dtype)), device, None)
    else:
        shared = _import_dlpack(x, device, copy)
    if device is None or (target := as_device(device)) == shared.device:
        return _core.copy(shared) if copy else shared
    if copy is False:
        raise ValueError(f"from_dlpack: going from {shared.device} to {target} needs a copy")
    return _core.to_device(shared, target)


def _is_shareable(x: numpy.ndarray) -> bool:
    """Complex numbers need twice the alignment that NumPy gives them."""
    address = x.__array_interface__["data"][0]
    return x.dtype.isnative and not any(n % (x.itemsize or 1) for n in (address, *x.strides))


def _wrap(owner: object, interface: dict[str, Any], dtype: Any, device: Device) -> ndarray:
    """For the keys that `__array_interface__` and `__cuda_array_interface__` have in common."""
    if interface.get("mask") is not None:
        raise TypeError("gpuarray has no masked arrays")
    if native(dtype) != dtype:
        raise ValueError(f"memory of dtype {dtype} cannot be shared: its byte order is not native")
    strides = interface.get("strides")
    if strides is not None:
        if any(stride % dtype.itemsize for stride in strides):
            raise ValueError(f"the strides {strides} are not multiples of the size of {dtype}")
        strides = tuple(stride // dtype.itemsize for stride in strides)
    address, read_only = interface["data"]
    shape = tuple(interface["shape"])
    return _core.wrap_memory(owner, device, dtype, shape, strides, address, read_only)


def _import_cuda_array(x: object, interface: dict[str, Any], device: DeviceLike) -> ndarray:
    # The interface does not name its GPU, and a device refuses the memory of another.
    wanted = as_device(device).name
    names = [info.name for info in devices() if info.backend == "cuda"] or ["cuda"]
    *likely, last = sorted(names, key=lambda name: name != wanted)
    dtype = numpy.dtype(interface["typestr"])
    for name in likely:
        try:
            shared = _wrap(x, interface, dtype, local_device(name, device))
            break
        except ValueError:
            continue
    else:
        shared = _wrap(x, interface, dtype, local_device(last, device))
    # Before version 3 there was no such key, and work was on the default stream.
    if (stream := interface.get("stream", DEFAULT_STREAM)) is not None:
        _core.context_wait_stream(shared.device, stream)
    return shared


def _share_host_memory(x: Any, device: Device) -> ndarray | None:
    if not isinstance(x, numpy.ndarray):
        try:
            x = numpy.asarray(memoryview(x))
        except TypeError:
            return None
    if type(x).__name__ == "MaskedArray":
        return None
    return _wrap(x, x.__array_interface__, x.dtype, device)


def share(x: Any, device: DeviceLike, copy: bool | None) -> ndarray | None:
    """What asarray() can have of `x` without a copy: memory on a GPU, or on request, the host's."""
    if isinstance(x, _PLAIN):
        return None
    if not isinstance(x, numpy.ndarray):
        # DLPack comes first, as PyTorch's other interface says nothing of streams.
        if hasattr(type(x), "__dlpack_device__"):
            on_host = int(x.__dlpack_device__()[0]) in (DL_CPU, DL_CUDA_HOST)
            if not on_host or copy is False:
                return _import_dlpack(x, as_device(device) if on_host else device, copy)
        elif (interface := getattr(x, "__cuda_array_interface__", None)) is not None:
            return _import_cuda_array(x, interface, device)
    if copy is False and (target := as_device(device)).backend == "cpu":
        return _share_host_memory(x, target)
    return None


atexit.register(_core.close_gate)
