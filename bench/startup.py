"""What a fresh process waits for: the import, the device, and the first calls of new expressions.

    python3 bench/startup.py [--device cuda] [--runs 5]

Each figure is the median over new processes. An empty cache is empty for the drivers too.
Python has the package's bytecode, as it does once that is installed.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any


def seconds(function: Callable[[], object]) -> float:
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def expressions(gp: Any, x: Any) -> list[Callable[[], Any]]:
    """Functions that each need one kernel. Their results differ in size, so that none share it."""
    return [
        lambda: gp.tanh(x * 0.5 + 1) * x,
        lambda: gp.sqrt(x[1:] * x[1:] + 2),
        lambda: gp.exp(-x[2:]).sum(axis=1),
        lambda: gp.where(x[3:] > 0, gp.log1p(x[3:]), 0),
        lambda: abs(x[4:] - 3).max(axis=1),
        lambda: gp.sin(x[5:]) / (x[5:] + 4),
    ]


def measure(case: str) -> dict[str, float]:
    """Runs in a process of its own, and gives seconds by name."""
    import numpy as np

    times = {"import": seconds(lambda: __import__("gpuarray"))}
    import gpuarray as gp

    times["open"] = seconds(gp.synchronize)
    x = gp.asarray(np.ones((256, 256), np.float32))
    first, *others = expressions(gp, x)

    def compute(*functions: Callable[[], Any]) -> None:
        gp.evaluate(*[function() for function in functions])
        gp.synchronize()

    times["first"] = seconds(lambda: compute(first))
    if case == "together":
        times["together"] = seconds(lambda: compute(*others))
    else:
        each = [seconds(partial(compute, function)) for function in others]
        times |= {"later": statistics.median(each), "in turn": sum(each)}
        generator = gp.random.default_rng(0)
        times["normal"] = seconds(lambda: compute(lambda: generator.standard_normal(1000)))
    return times


def in_new_process(case: str, device: str, cache: str, bytecode: str) -> dict[str, float]:
    environment = {
        **os.environ,
        **{name: f"{cache}/{name}" for name in ("GPUARRAY_CACHE_PATH", "POCL_CACHE_DIR")},
        "CUDA_CACHE_PATH": f"{cache}/driver",
        "GPUARRAY_DEVICE": device,
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": bytecode,
    }
    command = [sys.executable, __file__, "--case", case]
    output = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout
    return dict(json.loads(output))


def one_run(device: str, bytecode: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        empty, warm = (in_new_process("in turn", device, one, bytecode) for _ in range(2))
        together = in_new_process("together", device, other, bytecode)
    return {
        "import gpuarray, after NumPy": warm["import"],
        "opening the device": empty["open"],
        "the process's first expression, empty cache": empty["first"],
        "a later new expression, empty cache": empty["later"],
        "random normals, empty cache": empty["normal"],
        "the process's first expression, warm disk cache": warm["first"],
        "a later new expression, warm disk cache": warm["later"],
        "five new kernels in turn": empty["in turn"],
        "the same five, needed together": together["together"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--device", default=os.environ.get("GPUARRAY_DEVICE", "auto"))
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--case", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.case:
        print(json.dumps(measure(options.case)))
        return

    with tempfile.TemporaryDirectory() as bytecode:
        runs = [one_run(options.device, bytecode) for _ in range(options.runs)]
    print(f"{'ms on ' + options.device:48} {'median':>8} {'least':>8} {'most':>8}")
    for name in runs[0]:
        times = [1e3 * run[name] for run in runs]
        print(f"{name:48} {statistics.median(times):8.1f} {min(times):8.1f} {max(times):8.1f}")


if __name__ == "__main__":
    main()
