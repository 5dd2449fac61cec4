"""Arrays in files.

The library reads and writes .npy and .npz files that have a path, a piece at a time. NumPy does the
host's part for file objects, text and raw data, so there the whole array passes through the host.
"""

from __future__ import annotations

import itertools
import os
import stat
import types
from collections.abc import Iterator, Mapping
from typing import IO, TYPE_CHECKING, Any, Literal, Self, TypeAlias

import numpy

from gpuarray import _core
from gpuarray._convert import asarray, asnumpy, chosen_device, device_of
from gpuarray._device import Device, as_device
from gpuarray._errors import UnsupportedError

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, DeviceLike

__all__ = [
    "NpzFile",
    "fromfile",
    "genfromtxt",
    "load",
    "loadtxt",
    "save",
    "savetxt",
    "savez",
    "savez_compressed",
]

File: TypeAlias = "str | bytes | os.PathLike[Any] | IO[bytes]"

# An archive starts with a member, or if it has none, with its end record.
_ZIP_MARKS = (b"PK\x03\x04", b"PK\x05\x06")


def _path(file: Any, suffix: str) -> str:
    path = os.fsdecode(file)
    return path if path.endswith(suffix) else path + suffix


def _savable(x: ArrayLike) -> ndarray:
    """What is on the host need not visit a GPU to be saved."""
    on_host = isinstance(x, numpy.ndarray | list | tuple) and device_of(x) is None
    return asarray(x, device="cpu" if on_host else None)


def _for_numpy(x: ndarray) -> numpy.ndarray:
    if x.dtype.name == "bfloat16":
        raise TypeError("the .npy format has no bfloat16: cast it to float32, which is exact")
    return asnumpy(x, "A")


def save(file: File, arr: ArrayLike, allow_pickle: bool = True) -> None:
    """Write an array in the .npy format. A path gets that suffix, and is replaced only when done.

    No array needs pickling, so `allow_pickle` makes no difference.
    """
    if hasattr(file, "write"):
        numpy.save(file, _for_numpy(_savable(arr)), allow_pickle=False)
    else:
        _core.save(_path(file, ".npy"), _savable(arr))


def _savez(file: Any, unnamed: tuple[Any, ...], named: dict[str, Any], compress: bool) -> None:
    for index, x in enumerate(unnamed):
        if f"arr_{index}" in named:
            raise ValueError(f"Cannot use un-named variables and keyword arr_{index}")
        named[f"arr_{index}"] = x
    arrays = {name: _savable(x) for name, x in named.items()}
    if hasattr(file, "write"):
        write: Any = numpy.savez_compressed if compress else numpy.savez
        write(file, **{name: _for_numpy(x) for name, x in arrays.items()})
    else:
        _core.savez(_path(file, ".npz"), tuple(arrays.values()), tuple(arrays), compress)


def savez(file: File, *args: ArrayLike, allow_pickle: bool = True, **kwds: ArrayLike) -> None:
    """Write arrays to a .npz archive, under their keywords or as arr_0, arr_1 and so on."""
    _savez(file, args, kwds, False)


def savez_compressed(
    file: File, *args: ArrayLike, allow_pickle: bool = True, **kwds: ArrayLike
) -> None:
    """savez(), with the arrays compressed."""
    _savez(file, args, kwds, True)


class NpzFile(Mapping[str, "ndarray"]):
    """The arrays of a .npz archive, by name, from load(). Each is read when it is asked for."""

    def __init__(self, archive: Any, device: Device) -> None:
        self._archive, self._device = archive, device
        if isinstance(archive, Mapping):
            self.files: list[str] = list(archive)
        else:
            names = (_core.npz_name(archive, index) for index in itertools.count())
            self.files = list(iter(names.__next__, None))
        self._names = frozenset(self.files)

    def __getitem__(self, key: str) -> ndarray:
        if key not in self:
            raise KeyError(f"{key} is not a file in the archive")
        name, archive = key if key in self._names else key.removesuffix(".npy"), self._archive
        if archive is None:
            raise ValueError("the archive is closed")
        if isinstance(archive, Mapping):
            return asarray(archive[name], device=self._device)
        return _core.npz_load(self._device, archive, name)

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and not self._names.isdisjoint([key, key.removesuffix(".npy")])

    def __iter__(self) -> Iterator[str]:
        return iter(self.files)

    def __len__(self) -> int:
        return len(self.files)

    @property
    def f(self) -> Any:
        """The arrays as attributes: `archive.f.weights`."""
        return _Attributes(_archive=self)

    def close(self) -> None:
        """Close the archive. A file object that it was read from stays open."""
        self._archive = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"NpzFile with keys: {', '.join(self.files[:5])}{'...' * (len(self) > 5)}"


class _Attributes(types.SimpleNamespace):
    def __getattr__(self, name: str) -> Any:
        if name not in vars(self).get("_archive", ()):
            raise AttributeError(name)
        return self._archive[name]


def _is_archive(path: Any) -> bool:
    # Looking at the start of a pipe would use it up.
    if not stat.S_ISREG(os.stat(path).st_mode):
        return False
    with open(path, "rb") as file:
        start = file.read(4)
    if not start:
        raise EOFError("No data left in file")
    return start in _ZIP_MARKS


def load(
    file: File,
    mmap_mode: Literal["r", "r+", "c"] | None = None,
    allow_pickle: bool = False,
    fix_imports: bool = True,
    encoding: str = "ASCII",
    *,
    max_header_size: int | None = None,
    device: DeviceLike = None,
) -> Any:
    """The array of a .npy file, or an NpzFile for a .npz archive.

    Nothing is ever unpickled, whatever the three keywords about that say. `mmap_mode` needs "cpu".
    """
    target = as_device(device)
    if mmap_mode is not None and target.backend != "cpu":
        raise UnsupportedError(f"load: a file can be mapped only on cpu, not on {target}")
    if hasattr(file, "read") or mmap_mode is not None or max_header_size is not None:
        limit: Any = {} if max_header_size is None else {"max_header_size": max_header_size}
        found = numpy.load(file, mmap_mode, **limit)
        if isinstance(found, Mapping):
            return NpzFile(found, target)
        return asarray(found, device=target, copy=None if mmap_mode is None else False)
    return NpzFile(_core.npz_open(file), target) if _is_archive(file) else _core.load(target, file)


def savetxt(fname: Any, X: ArrayLike, *args: Any, **kwargs: Any) -> None:
    """Write a vector or a matrix as text. It takes the arguments of numpy.savetxt()."""
    numpy.savetxt(fname, asnumpy(X), *args, **kwargs)


def loadtxt(
    fname: Any, *args: Any, like: ArrayLike = None, device: DeviceLike = None, **kwargs: Any
) -> ndarray:
    """Read a table of numbers from text. It takes the arguments of numpy.loadtxt()."""
    return asarray(numpy.loadtxt(fname, *args, **kwargs), device=chosen_device(device, like))


def genfromtxt(
    fname: Any, *args: Any, like: ArrayLike = None, device: DeviceLike = None, **kwargs: Any
) -> ndarray:
    """Read a table of numbers that has gaps. It takes the arguments of numpy.genfromtxt()."""
    return asarray(numpy.genfromtxt(fname, *args, **kwargs), device=chosen_device(device, like))


def fromfile(
    file: Any, *args: Any, like: ArrayLike = None, device: DeviceLike = None, **kwargs: Any
) -> ndarray:
    """Read a vector from raw bytes or text. It takes the arguments of numpy.fromfile()."""
    return asarray(numpy.fromfile(file, *args, **kwargs), device=chosen_device(device, like))
