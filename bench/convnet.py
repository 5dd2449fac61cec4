#!/usr/bin/env python3
"""Times a training step of examples/convnet against the same step in eager PyTorch.

Usage: convnet.py BUILD/examples/convnet [--device cuda] [--batch N]...

Both train in float32 without TF32, on random 28x28 images that are already on the device. A time is
the median over epochs, without the first. Memory is the peak beside the data, and beside cuBLAS's
workspace, which only PyTorch would count.
"""

import argparse
import gc
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

Host: TypeAlias = NDArray[Any]

EPOCHS = 6
CLASSES = 10


def run_example(
    program: str, device: str, batch: int, images: Host, labels: Host
) -> tuple[float, int]:
    """Milliseconds a step and peak bytes, as the example prints them."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.npy") for number in range(4)]
        for file, array in zip(
            files, [images, labels, images[:batch], labels[:batch]], strict=True
        ):
            np.save(file, array)
        command = [program, "--device", device, "--batch", str(batch), "--epochs", str(EPOCHS)]
        output = subprocess.run([*command, *files], stdout=subprocess.PIPE, text=True, check=True)
    epochs = re.findall(r"([\d.]+) ms a step, peak of (\d+) bytes", output.stdout)
    return statistics.median(float(ms) for ms, _ in epochs[1:]), int(epochs[-1][1])


def network() -> nn.Module:
    """The example's. Pooling before relu gives the same values, and is the quicker order here."""

    def block(inputs: int, outputs: int) -> list[nn.Module]:
        convolution = nn.Conv2d(inputs, outputs, 3, padding=1, bias=False)
        return [convolution, nn.BatchNorm2d(outputs), nn.MaxPool2d(2), nn.ReLU(inplace=True)]

    hidden = [nn.Linear(64 * 7 * 7, 128), nn.ReLU(inplace=True), nn.Dropout(0.25)]
    return nn.Sequential(
        *block(1, 32), *block(32, 64), nn.Flatten(), *hidden, nn.Linear(128, CLASSES)
    )


def train_pytorch(batch: int, x: torch.Tensor, y: torch.Tensor) -> float:
    model = network().to(x.device)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.002, fused=True)
    times = []
    for epoch in range(EPOCHS):
        # The first epoch's peak has cuDNN's search in it.
        if epoch == 1 and x.is_cuda:
            torch.cuda.reset_peak_memory_stats()
        start, total = time.perf_counter(), torch.zeros((), device=x.device)
        for first in range(0, len(x), batch):
            loss = nn.functional.cross_entropy(
                model(x[first : first + batch]), y[first : first + batch]
            )
            loss.backward()
            optimizer.step()
            optimizer.zero_grad()
            total += loss.detach()
        total.item()
        times.append(1e3 * (time.perf_counter() - start) / (len(x) // batch))
    return statistics.median(times[1:])


def run_pytorch(device: str, batch: int, images: Host, labels: Host) -> tuple[float, int | None]:
    """The same two figures. On a CPU, PyTorch counts no memory."""
    x = torch.from_numpy(images).to(device).float().div(255).unsqueeze(1)
    y = torch.from_numpy(labels).to(device)
    milliseconds = train_pytorch(batch, x, y)
    gc.collect()
    peak = torch.cuda.max_memory_allocated() - torch.cuda.memory_allocated() if x.is_cuda else None
    return milliseconds, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("program", help="the built example")
    parser.add_argument("--device", default="cuda", choices=["cuda", "cpu"])
    parser.add_argument("--batch", type=int, action="append", help="128 and 1024 unless given")
    parser.add_argument("--steps", type=int, default=20, help="in an epoch")
    parser.add_argument("--tune", action="store_true", help="let only PyTorch time cuDNN's choices")
    options = parser.parse_args()
    torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = False
    torch.backends.cudnn.benchmark = options.tune

    print("| Batch | gpuarray, ms | PyTorch, ms | Ratio | gpuarray, MiB | PyTorch, MiB | Ratio |")
    print("|--:" * 7 + "|")
    for batch in options.batch or [128, 1024]:
        count = batch * options.steps
        images = np.random.default_rng(0).integers(0, 256, (count, 28, 28), dtype=np.uint8)
        data = (options.device, batch, images, np.arange(count) % CLASSES)
        (ours, our_peak), (theirs, peak) = run_example(options.program, *data), run_pytorch(*data)
        memory = f"{peak / 2**20:.1f} | {our_peak / peak:.2f}" if peak else "- | -"
        times = f"{ours:.3f} | {theirs:.3f} | {ours / theirs:.2f}"
        print(f"| {batch} | {times} | {our_peak / 2**20:.1f} | {memory} |", flush=True)


if __name__ == "__main__":
    main()
