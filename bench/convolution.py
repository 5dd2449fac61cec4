#!/usr/bin/env python3
"""Times a network's convolutions, forward and backward, in gpuarray and in eager PyTorch.

Both get the same arrays in the same order in memory, never use TF32, and take turns on the device.
Every result is first checked against PyTorch's. As in training, the first layer has no gradient of
its input. PyTorch keeps its default, which allows nondeterministic algorithms.
"""

from __future__ import annotations

import argparse
import statistics
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import torch

import gpuarray as gp
from gpuarray import nn

ROUNDS = 7
ROUND_SECONDS = 0.02
# Of the largest element. Long sums in another order differ by more than one rounding.
TOLERANCES = {"float16": 4e-3, "bfloat16": 3e-2, "float32": 1e-3, "float64": 1e-10}
ORDERS = {"first": torch.contiguous_format, "last": torch.channels_last}


class Layer(NamedTuple):
    """A convolution over square images, and how often the network has it."""

    repeats: int
    side: int
    inputs: int
    outputs: int
    window: int
    stride: int = 1
    groups: int = 1


NETWORKS = {
    "resnet18": [
        Layer(1, 224, 3, 64, 7, 2),
        Layer(4, 56, 64, 64, 3),
        *(
            layer
            for side, n in [(28, 128), (14, 256), (7, 512)]
            for layer in [
                Layer(1, 2 * side, n // 2, n, 3, 2),
                Layer(1, 2 * side, n // 2, n, 1, 2),
                Layer(3, side, n, n, 3),
            ]
        ),
    ],
    # Some of MobileNet's.
    "depthwise": [
        Layer(1, side, n, n, 3, stride, n)
        for side, n, stride in [(112, 32, 1), (112, 64, 2), (56, 128, 1), (14, 512, 1)]
    ],
    # So small that only the host's time counts.
    "tiny": [Layer(1, 4, 8, 8, 3), Layer(19, 4, 8, 16, 3)],
}

Step = Callable[[], list[Any]]


def to_ours(x: torch.Tensor) -> gp.ndarray:
    """A copy on the current device, in the same order in memory."""
    return gp.array(gp.from_dlpack(x), order="K", device=gp.get_device())


def to_theirs(x: gp.ndarray) -> torch.Tensor:
    shareable = gp.get_device().name.startswith("cuda")
    return torch.from_dlpack(x if shareable else gp.asarray(x, device="cpu"))


def make_steps(layer: Layer, first: bool, dtype: str, order: str, o: Any) -> tuple[Step, Step]:
    """Each library's forward and backward pass through a layer."""

    def random(*shape: int) -> torch.Tensor:
        x = torch.randn(shape, dtype=getattr(torch, dtype), device=o.peer_device)
        return x.contiguous(memory_format=ORDERS[order])

    _, side, inputs, outputs, window, stride, groups = layer
    x = random(o.batch, inputs, side, side)
    w = random(outputs, inputs // groups, window, window)
    dy = random(o.batch, outputs, side // stride, side // stride)
    our_x, our_w, our_dy = to_ours(x), to_ours(w), to_ours(dy)
    x_shape, w_shape = our_x.shape, our_w.shape
    shared = (stride, stride), (window // 2, window // 2), (1, 1)
    settings: Any = {"tune": True} if o.tune else {}
    if o.nondeterministic:
        settings["deterministic"] = False

    def ours() -> list[Any]:
        y = nn.conv(our_x, our_w, None, *shared, groups, **settings)
        results = [y, nn.conv_backward_weight(our_dy, our_x, w_shape, *shared, groups, **settings)]
        if not first:
            dx = nn.conv_backward_input(our_dy, our_w, x_shape, *shared, groups, **settings)
            results.append(dx)
        return results

    def theirs() -> list[Any]:
        y = torch.conv2d(x, w, None, *shared, groups)
        dx, dw, _ = torch.ops.aten.convolution_backward.default(
            dy, x, w, None, *shared, False, (0, 0), groups, (not first, True, False)
        )
        return [y, dw] if first else [y, dw, dx]

    for got, expected in zip(ours(), theirs(), strict=True):
        error = float((to_theirs(got) - expected).abs().max() / expected.abs().max())
        if not error <= TOLERANCES[dtype]:
            raise SystemExit(f"{layer} in {dtype}: {got.shape} differs from PyTorch's by {error}")
    return ours, theirs


def time_round(steps: list[Step], calls: int, wait: Callable[[], object]) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        for step in steps:
            results = step()
            if isinstance(results[0], gp.ndarray):
                gp.evaluate(*results)
    wait()
    return (time.perf_counter() - start) / calls


def compare(title: str, pairs: list[tuple[Step, Step]], o: Any) -> None:
    waits = gp.synchronize, getattr(torch, o.peer_device).synchronize
    sides = [([pair[i] for pair in pairs], waits[i]) for i in range(2)]
    slowest = max(time_round(steps, 1, wait) for steps, wait in sides)
    calls = max(round(ROUND_SECONDS / slowest), 1)
    rounds = [[time_round(steps, calls, wait) for steps, wait in sides] for _ in range(ROUNDS)]
    ours, theirs = (statistics.median(times) * 1e3 for times in zip(*rounds, strict=True))
    print(f"{title:48}{ours:12.3f}{theirs:12.3f}{ours / theirs:8.2f}", flush=True)


def measure(network: str, dtype: str, order: str, o: Any) -> None:
    pairs = []
    for i, layer in enumerate(NETWORKS[network]):
        pair = make_steps(layer, i == 0, dtype, order, o)
        pairs += [pair] * layer.repeats
        if o.layers:
            title = "  side {}, {} to {}, window {}, stride {}".format(*layer[1:6])
            compare(title, [pair], o)
    compare(f"{network}, {dtype}, channels {order}", pairs, o)


def parse(arguments: list[str] | None = None) -> Any:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--networks", nargs="+", choices=NETWORKS, default=["resnet18"])
    parser.add_argument("--dtypes", nargs="+", choices=TOLERANCES, default=["float32", "float16"])
    parser.add_argument("--orders", nargs="+", choices=ORDERS, default=list(ORDERS))
    parser.add_argument("--batch", type=int, default=64)
    parser.add_argument("--layers", action="store_true", help="also time each layer")
    parser.add_argument("--tune", action="store_true", help="both time cuDNN's algorithms")
    parser.add_argument("--nondeterministic", action="store_true", help="allow it in gpuarray too")
    o = parser.parse_args(arguments)
    on_gpu = gp.get_device().name != "cpu" and torch.cuda.is_available()
    o.peer_device = "cuda" if on_gpu else "cpu"
    return o


def main(o: Any) -> None:
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cudnn.benchmark = o.tune
    print(f"{gp.get_device()} against PyTorch {torch.__version__} on {o.peer_device}")
    print(f"{f'batch {o.batch}, ms':48}{'gpuarray':>12}{'PyTorch':>12}{'ratio':>8}")
    for network in o.networks:
        for dtype in o.dtypes:
            for order in o.orders:
                measure(network, dtype, order, o)


if __name__ == "__main__":
    main(parse())
