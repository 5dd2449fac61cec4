"""The list of workloads, and the namespace that their source calls `np`."""

from __future__ import annotations

import types
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

Function = Callable[..., Any]

# Each process fills it with one library's functions.
np: Any = types.ModuleType("np")


@dataclass(frozen=True)
class Input:
    """Random numbers from 0.5 to 1.5; or with `below`, integers from 0 up to that."""

    shape: tuple[int, ...]
    dtype: str = "float32"
    below: int = 0


@dataclass(frozen=True)
class Size:
    """The elements of a vector, and the side of a matrix."""

    n: int
    side: int
    quick: bool = False  # Time one call.


GPU_SIZE = Size(2**26, 8192)
CPU_SIZE = Size(2**23, 2048)

Inputs = Callable[[Size], Sequence[Input | tuple[int, ...]]]


@dataclass(frozen=True)
class Workload:
    group: str
    name: str
    function: Function
    inputs: Inputs
    # False if the tracing compilers cannot take it, or would have to unroll a long loop.
    traceable: bool = True
    # The same for numexpr, as a function of its `evaluate` and the inputs.
    numexpr: Function | None = None


WORKLOADS: dict[str, Workload] = {}


def add_workload(group: str, name: str, function: Function, inputs: Inputs, **options: Any) -> None:
    WORKLOADS[name] = Workload(group, name, function, inputs, **options)


def workload(group: str, inputs: Inputs, **options: Any) -> Callable[[Function], Function]:
    """Lists a function under its own name."""

    def register(function: Function) -> Function:
        add_workload(group, function.__name__, function, inputs, **options)
        return function

    return register
