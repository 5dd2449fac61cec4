"""How to use each library."""

from __future__ import annotations

import importlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy

from .catalogue import Function, Workload

OURS = "gpuarray"
GPU_PEERS = {"CuPy": "cupy", "PyTorch": "torch", "jax.jit": "jax", "torch.compile": "torch"}
CPU_PEERS = {"NumPy": "numpy", "numexpr": "numexpr"}


def _nothing(*_: object) -> None:
    pass


@dataclass
class Library:
    functions: dict[str, Any]
    upload: Function = numpy.array
    download: Function = numpy.asarray
    cast: Callable[[Any, str], Any] = lambda x, dtype: x.astype(dtype)
    # Makes sure that the work for a call's results has started.
    start: Function = _nothing
    # Waits for the device, given the last results.
    drain: Function = _nothing
    # The function to time, or None if it cannot run the workload.
    prepare: Callable[[Workload], Function | None] = lambda workload: workload.function
    # Gives back the memory that it keeps for reuse.
    trim: Function = _nothing
    # The most bytes that a function has in use at once, beyond those in use before it.
    peak: Callable[[Function], int] | None = None
    kernels: Callable[[], int] = lambda: 0


def _gpuarray(gp: Any, device: str) -> Library:
    gp.set_device(device)

    def peak(function: Function) -> int:
        gp.get_device().trim()
        before = gp.stats()["bytes_in_use"]
        function()
        return int(gp.stats()["peak_bytes"] - before)

    return Library(
        {**vars(gp), "fft": gp.fft, "linalg": gp.linalg},
        gp.array,
        gp.asnumpy,
        start=gp.evaluate,
        drain=lambda _: gp.synchronize(),
        trim=gp.get_device().trim,
        peak=peak,
        kernels=lambda: gp.stats()["kernels_launched"],
    )


def _cupy(cupy: Any) -> Library:
    pool = cupy.get_default_memory_pool()

    def peak(function: Function) -> int:
        used = [pool.used_bytes()]
        members = {"malloc_postprocess": lambda self, **_: used.append(pool.used_bytes())}
        with type("Watch", (cupy.cuda.MemoryHook,), {"name": "Watch", **members})():
            function()
        return int(max(used) - used[0])

    return Library(
        vars(cupy),
        cupy.array,
        cupy.asnumpy,
        drain=lambda _: cupy.cuda.Device().synchronize(),
        trim=pool.free_all_blocks,
        peak=peak,
    )


def _torch(torch: Any, compiled: bool) -> Library:
    torch.backends.cuda.matmul.allow_tf32 = False
    library = Library(
        {**vars(torch), "max": torch.amax, "min": torch.amin, "sort": lambda x: torch.sort(x)[0]},
        lambda host: torch.from_numpy(host).cuda(),
        lambda x: x.cpu().numpy(),
        lambda x, dtype: x.to(getattr(torch, dtype), copy=True),
        drain=lambda _: torch.cuda.synchronize(),
        trim=torch.cuda.empty_cache,
    )
    if compiled:
        # Past this limit it would quietly run the workloads uncompiled.
        importlib.import_module("torch._dynamo").config.recompile_limit = 1000
        library.prepare = lambda workload: (
            torch.compile(workload.function, dynamic=False, fullgraph=True)
            if workload.traceable
            else None
        )
    return library


def _jax(jax: Any) -> Library:
    jax.config.update("jax_default_matmul_precision", "highest")
    jax.config.update("jax_enable_x64", True)
    return Library(
        vars(jax.numpy),
        jax.device_put,
        # It keeps the host's copy of an array, which a second download would only look up.
        lambda x: numpy.asarray(x.copy()),
        drain=jax.block_until_ready,
        prepare=lambda workload: jax.jit(workload.function) if workload.traceable else None,
    )


def _numexpr(numexpr: Any) -> Library:
    def evaluate(text: str, **names: Any) -> Any:
        """A Python float would make the whole expression float64."""
        narrow = {k: numpy.float32(x) if isinstance(x, float) else x for k, x in names.items()}
        return numexpr.evaluate(text, narrow)

    def prepare(workload: Workload) -> Function | None:
        function = workload.numexpr
        return None if function is None else lambda *inputs: function(evaluate, *inputs)

    return Library({}, prepare=prepare)


def open_library(name: str, device: str) -> Library:
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    module = importlib.import_module((GPU_PEERS | CPU_PEERS).get(name, OURS))
    openers: dict[str, Callable[[], Library]] = {
        "CuPy": lambda: _cupy(module),
        "PyTorch": lambda: _torch(module, compiled=False),
        "torch.compile": lambda: _torch(module, compiled=True),
        "jax.jit": lambda: _jax(module),
        "NumPy": lambda: Library({**vars(numpy), "fft": numpy.fft, "linalg": numpy.linalg}),
        "numexpr": lambda: _numexpr(module),
    }
    return openers[name]() if name in openers else _gpuarray(module, device)
