"""The array API standard's inspection functions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy

from gpuarray._device import Device, as_device, devices, get_device
from gpuarray._dtypes import NAMES
from gpuarray._errors import DeviceError
from gpuarray._promotion import isdtype

if TYPE_CHECKING:
    from gpuarray._typing import DeviceLike

API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")


class __array_namespace_info__:
    """What the namespace can do, and on which devices."""

    def capabilities(self) -> dict[str, bool | int]:
        """The optional features that it has."""
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": 32}

    def default_device(self) -> Device:
        """The current device."""
        return get_device()

    def devices(self) -> tuple[Device, ...]:
        """Every device that opens."""
        opened = []
        for info in devices():
            try:
                opened.append(Device(info.name))
            except DeviceError:  # Such as a GPU that another process has in exclusive mode.
                continue
        return tuple(opened)

    def default_dtypes(self, *, device: DeviceLike = None) -> dict[str, numpy.dtype[Any]]:
        """The dtypes of arrays that are made without one. They are the same on every device."""
        as_device(device)
        kinds = {
            "real floating": float,
            "complex floating": complex,
            "integral": int,
            "indexing": int,
        }
        return {kind: numpy.dtype(dtype) for kind, dtype in kinds.items()}

    def dtypes(
        self, *, device: DeviceLike = None, kind: str | tuple[str, ...] | None = None
    ) -> dict[str, numpy.dtype[Any]]:
        """The standard's dtypes that a device has, by name; with `kind`, as for isdtype()."""
        absent = ["float16", "bfloat16"]
        if not as_device(device).info.has_float64:
            absent += ["float64", "complex128"]
        dtypes = {name: numpy.dtype(name) for name in NAMES if name not in absent}
        return {name: d for name, d in dtypes.items() if kind is None or isdtype(d, kind)}
