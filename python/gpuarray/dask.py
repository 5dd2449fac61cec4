"""Dask arrays whose chunks are gpuarray arrays. Importing this adds Dask's back end "gpuarray".

Chunks are computed, measured, named and moved between workers without it, through NumPy's
protocols, __sizeof__, __dask_tokenize__ and pickle. See docs/distributed.md.
"""

from __future__ import annotations

import importlib
from typing import Any

import numpy

import gpuarray

__all__ = ["Backend"]

# Dask is no dependency of the package, and has few types to check against.
_dask: Any = importlib.import_module("dask")
_array: Any = importlib.import_module("dask.array")
_backends: Any = importlib.import_module("dask.array.backends")
_dispatch: Any = importlib.import_module("dask.array.dispatch")


def _creation(name: str, keyword: str) -> Any:
    """Dask's own function, given an array of ours to make its chunks like."""

    def create(*arguments: Any, **keywords: Any) -> Any:
        if keywords.get(keyword) is None:
            keywords[keyword] = gpuarray.empty((), bool)
        with _dask.config.set({"array.backend": "numpy"}):
            return getattr(_array, name)(*arguments, **keywords)

    create.__doc__ = f"dask.array.{name}() with chunks on the current device."
    return staticmethod(create)


def _upload(chunk: Any, **keywords: Any) -> gpuarray.ndarray:
    return gpuarray.asarray(chunk, **keywords)


def _download(chunk: gpuarray.ndarray, **keywords: Any) -> numpy.ndarray:
    return gpuarray.asnumpy(chunk, **keywords)


class Backend(_backends.ArrayBackendEntrypoint):  # type: ignore[misc]
    """What `dask.config.set({"array.backend": "gpuarray"})` and `to_backend("gpuarray")` use."""

    empty = _creation("empty", "meta")
    full = _creation("full", "meta")
    ones = _creation("ones", "meta")
    zeros = _creation("zeros", "meta")
    arange = _creation("arange", "like")

    @classmethod
    def to_backend_dispatch(cls) -> Any:
        """The function that makes a chunk one of ours."""
        return _upload

    @classmethod
    def to_backend(cls, data: Any, **keywords: Any) -> Any:
        """A Dask array with the same elements, on each worker's current device."""
        if isinstance(data._meta, gpuarray.ndarray) and not keywords:
            return data
        return data.map_blocks(_upload, meta=_upload(data._meta, **keywords), **keywords)

    @property
    def RandomState(self) -> Any:
        """The class behind dask.array.random's functions."""
        return importlib.import_module("gpuarray.random").RandomState

    @property
    def default_bit_generator(self) -> Any:
        """The class behind dask.array.random.default_rng()."""
        return importlib.import_module("gpuarray.random").Philox


_array.register_chunk_type(gpuarray.ndarray)
_backends.array_creation_dispatch.register_backend("gpuarray", Backend())
_dispatch.to_numpy_dispatch.register(gpuarray.ndarray, _download)
_dispatch.percentile_lookup.register(gpuarray.ndarray, _backends.percentile)
