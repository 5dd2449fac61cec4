"""What runs in a library's own process: preparing workloads, and timing them."""

from __future__ import annotations

import importlib
import math
import statistics
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy

from . import catalogue
from .catalogue import WORKLOADS, Function, Input, Size
from .libraries import OURS, Library, open_library

BATCHES = 7
BATCH_SECONDS = 0.01
SAMPLES = 1000
# Each input starts this much further into the random numbers than the one before.
INPUT_SHIFT = 100003
MOST_INPUTS = 8
LARGEST_FIXED_INPUT = 2**20
TRANSFERS = ("upload", "download")


@dataclass
class Result:
    microseconds: float
    # Of each output: its shape, and some of its elements.
    samples: list[tuple[tuple[int, ...], numpy.ndarray]] = field(default_factory=list)
    kernels: int = 0
    peak_bytes: int | None = None


class Worker:
    def __init__(self, name: str, device: str, size: Size) -> None:
        self.library: Library = open_library(name, device)
        self.size = size
        self.functions: dict[str, Function] = {}
        vars(catalogue.np).update({k: f for k, f in self.library.functions.items() if k[0] != "_"})
        count = max(size.n, size.side**2, LARGEST_FIXED_INPUT) + MOST_INPUTS * INPUT_SHIFT
        self.host = numpy.random.default_rng(0).random(count, numpy.float32) + numpy.float32(0.5)
        self.numbers = self.library.upload(self.host)

    def inputs(self, name: str) -> list[Any]:
        made = []
        for i, given in enumerate(WORKLOADS[name].inputs(self.size)):
            wanted = given if isinstance(given, Input) else Input(given)
            x = self.numbers[i * INPUT_SHIFT :][: math.prod(wanted.shape)].reshape(wanted.shape)
            if wanted.below:
                x = (x - 0.5) * (wanted.below - 2)
            made.append(self.library.cast(x, wanted.dtype))
        self.library.start(*made)
        return made

    def call(self, function: Function, inputs: Sequence[Any]) -> tuple[Any, ...]:
        result = function(*inputs)
        results = result if isinstance(result, tuple) else (result,)
        self.library.start(*results)
        self.library.drain(results)
        return results

    def batch(self, function: Function, inputs: Sequence[Any], several: bool, calls: int) -> float:
        start, began = self.library.start, time.perf_counter()
        if several:
            for _ in range(calls - 1):
                start(*function(*inputs))
        else:
            for _ in range(calls - 1):
                start(function(*inputs))
        self.call(function, inputs)
        return (time.perf_counter() - began) / calls

    def prepare(self, name: str) -> None:
        if function := self.library.prepare(WORKLOADS[name]):
            self.call(function, self.inputs(name))
            self.functions[name] = function
            self.library.trim()

    def sample(self, x: Any) -> tuple[tuple[int, ...], numpy.ndarray]:
        step = math.prod(x.shape) // SAMPLES | 1
        return tuple(x.shape), self.library.download(x.reshape(-1)[::step])

    def measure(self, name: str) -> Result | None:
        if not (function := self.functions.get(name)):
            return None
        inputs, library = self.inputs(name), self.library
        peak = library.peak(lambda: self.call(function, inputs)) if library.peak else None
        before = library.kernels()
        outputs = self.call(function, inputs)
        kernels, samples = library.kernels() - before, [self.sample(x) for x in outputs]
        several = len(outputs) > 1
        del outputs
        if self.size.quick:
            return Result(1e6 * self.batch(function, inputs, several, 1), samples, kernels, peak)
        calls = 1
        while (seconds := self.batch(function, inputs, several, calls)) * calls < BATCH_SECONDS / 8:
            calls *= 8
        calls = math.ceil(BATCH_SECONDS / seconds)
        times = [self.batch(function, inputs, several, calls) for _ in range(BATCHES)]
        inputs.clear()
        library.trim()
        return Result(1e6 * statistics.median(times), samples, kernels, peak)

    def transfer(self, name: str) -> Result:
        """Between the device and ordinary, pageable memory of the host."""
        host = self.host[: self.size.n]
        x = self.library.upload(host)
        times = []
        for _ in range(BATCHES):
            began = time.perf_counter()
            if name == "upload":
                self.library.drain(copy := self.library.upload(host))
            else:
                copy = self.library.download(x)
            times.append(time.perf_counter() - began)
        ours = self.library.download(copy) if name == "upload" else copy
        return Result(1e6 * statistics.median(times), [(ours.shape, ours[::INPUT_SHIFT].copy())])


_worker: Worker


def describe(device: str | None) -> Any:
    """Asking opens the device, which the main process had better not hold."""
    return importlib.import_module(OURS).Device(device).info


def prepare(library: str, device: str, size: Size, names: list[str]) -> None:
    global _worker
    _worker = Worker(library, device, size)
    for name in names:
        if name not in TRANSFERS:
            _worker.prepare(name)


def measure(name: str) -> Result | None:
    return _worker.transfer(name) if name in TRANSFERS else _worker.measure(name)
