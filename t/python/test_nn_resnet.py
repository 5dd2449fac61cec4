"""examples/resnet.py. Only `make check-full` downloads the pretrained weights."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from support import IN_FULL, sweep

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "resnet.py"


def run(device, *arguments):
    command = [sys.executable, EXAMPLE, "--device", device.name, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)


def save_safetensors(path, tensors):
    header, data = {"__metadata__": {"format": "pt"}}, b""
    for name, values in tensors.items():
        offsets = [len(data), len(data) + values.nbytes]
        header[name] = {"dtype": "F32", "shape": values.shape, "data_offsets": offsets}
        data += values.tobytes()
    text = json.dumps(header).encode()
    path.write_bytes(len(text).to_bytes(8, "little") + text + data)


def narrow_network():
    """One channel wide. Each convolution passes its centre on, and each norm its input."""
    layers = {"conv1": ("bn1", 3, 7)}
    for name in (f"layer{layer}.{block}" for layer in range(1, 5) for block in range(2)):
        layers |= {f"{name}.conv{i}": (f"{name}.bn{i}", 1, 3) for i in (1, 2)}
        layers[f"{name}.downsample.0"] = f"{name}.downsample.1", 1, 1
    tensors = {"fc.weight": [[1], [-1]], "fc.bias": [0, 0.5]}
    for convolution, (norm, channels, side) in layers.items():
        tensors[f"{convolution}.weight"] = filters = np.zeros((1, channels, side, side))
        filters[0, 0, side // 2, side // 2] = 1
        parts = {"running_mean": 0, "running_var": 1 - 1e-5, "weight": 1, "bias": 0}
        tensors |= {f"{norm}.{part}": [value] for part, value in parts.items()}
    return {name: np.asarray(values, "<f4") for name, values in tensors.items()}


@sweep
def test_each_of_eight_blocks_adds_its_input(device, tmp_path):
    save_safetensors(tmp_path / "model.safetensors", narrow_network())
    np.save(tmp_path / "x.npy", np.ones((1, 3, 64, 64)))
    done = run(device, tmp_path / "x.npy", "--weights", tmp_path, "--logits", tmp_path / "y.npy")
    assert "class 0 (100.0%)" in done.stdout, done.stderr
    np.testing.assert_allclose(np.load(tmp_path / "y.npy"), [[256, -255.5]], rtol=1e-5)


@pytest.mark.once
def test_bad_weights_are_named(device, tmp_path):
    np.save(tmp_path / "x.npy", np.ones((1, 3, 8, 8)))
    save_safetensors(tmp_path / "empty", {})
    for weights, words in ("x.npy", "not a safetensors file"), ("empty", "tensor 'conv1.weight'"):
        done = run(device, tmp_path / "x.npy", "--weights", tmp_path / weights)
        assert done.returncode == 1
        assert words in done.stderr


@pytest.mark.skipif(not IN_FULL, reason="only in make check-full")
def test_pretrained_logits_are_those_of_pytorch(device, tmp_path):
    timm, torch = pytest.importorskip("timm"), pytest.importorskip("torch")
    images = np.random.default_rng(0).normal(size=(2, 3, 224, 224)).astype(np.float32)
    try:
        model = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
    except FileNotFoundError:
        pytest.skip("the weights are not cached, and cannot be downloaded")
    with torch.no_grad():
        expected = model(torch.tensor(images))
    np.save(tmp_path / "x.npy", images)
    done = run(device, tmp_path / "x.npy", "--logits", tmp_path / "y.npy")
    assert done.returncode == 0, done.stderr
    np.testing.assert_allclose(np.load(tmp_path / "y.npy"), expected, rtol=0, atol=1e-3)
