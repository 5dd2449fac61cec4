#!/usr/bin/env python3
"""Classifies images with a pretrained ResNet-18, and prints their likeliest ImageNet classes.

An image is a picture file, which needs Pillow, or a .npy file of normalized images in the shape
(count, 3, height, width). Without --weights, huggingface_hub fetches timm/resnet18.a1_in1k.
"""

import argparse
import json
import sys
from pathlib import Path

import numpy

import gpuarray as gp
from gpuarray import nn

Weights = dict[str, gp.ndarray]

REPOSITORY, FILE = "timm/resnet18.a1_in1k", "model.safetensors"

# How that model's pictures were prepared.
SIDE, CROP = 224, 0.95
MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def find_weights(given: Path | None) -> Path:
    if given:
        return given / FILE if given.is_dir() else given
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(REPOSITORY, FILE))


def load_weights(path: Path) -> Weights:
    """The float32 tensors of a safetensors file: a length, that much JSON, and then the bytes."""
    content = path.read_bytes()
    start = 8 + int.from_bytes(content[:8], "little")
    if content[8:9] != b"{" or start > len(content):
        raise ValueError(f"{path} is not a safetensors file")
    data, weights = memoryview(content)[start:], {}
    for name, tensor in json.loads(content[8:start]).items():
        if tensor.get("dtype") == "F32":
            values = numpy.frombuffer(data[slice(*tensor["data_offsets"])], "<f4")
            weights[name] = gp.asarray(values.reshape(tensor["shape"]))
    return weights


def load_images(path: Path) -> gp.ndarray:
    if path.suffix == ".npy":
        return gp.asarray(numpy.load(path), gp.float32)
    from PIL import Image, ImageOps

    with Image.open(path) as picture:
        side = int(SIDE / CROP)
        square = ImageOps.fit(picture.convert("RGB"), (side, side), Image.Resampling.BICUBIC)
    middle = slice((side - SIDE) // 2, (side + SIDE) // 2)
    pixels = gp.asarray(numpy.asarray(square)[middle, middle], gp.float32) / 255
    pixels = (pixels - gp.asarray(MEAN, gp.float32)) / gp.asarray(DEVIATION, gp.float32)
    return pixels[None].transpose(0, 3, 1, 2)


def convolve(
    weights: Weights, x: gp.ndarray, convolution: str, norm: str, stride: int = 1
) -> gp.ndarray:
    """A convolution and its batch norm, which then fuses with the sum and the relu that follow."""
    filters = weights[f"{convolution}.weight"]
    x = nn.conv2d(x, filters, stride=stride, padding=filters.shape[-1] // 2)
    parts = "running_mean", "running_var", "weight", "bias"
    mean, variance, gain, bias = (weights[f"{norm}.{part}"] for part in parts)
    return nn.batch_norm(x, mean, variance, gain, bias)


def residual_block(weights: Weights, x: gp.ndarray, name: str, stride: int) -> gp.ndarray:
    y = nn.relu(convolve(weights, x, f"{name}.conv1", f"{name}.bn1", stride))
    if stride > 1:
        x = convolve(weights, x, f"{name}.downsample.0", f"{name}.downsample.1", stride)
    return nn.relu(convolve(weights, y, f"{name}.conv2", f"{name}.bn2") + x)


def resnet18(weights: Weights, images: gp.ndarray) -> gp.ndarray:
    """The logits of each image."""
    x = nn.relu(convolve(weights, images, "conv1", "bn1", stride=2))
    x = nn.max_pool2d(x, 3, stride=2, padding=1)
    for layer in range(1, 5):
        x = residual_block(weights, x, f"layer{layer}.0", 1 if layer == 1 else 2)
        x = residual_block(weights, x, f"layer{layer}.1", 1)
    return x.mean(axis=(2, 3)) @ weights["fc.weight"].T + weights["fc.bias"]


def classify(options: argparse.Namespace) -> None:
    weights = load_weights(find_weights(options.weights))
    found = [resnet18(weights, load_images(path)) for path in options.images]
    for path, logits in zip(options.images, found, strict=True):
        for chances in gp.asnumpy(nn.softmax(logits)):
            best = chances.argsort()[:-6:-1]
            print(f"{path}:", ", ".join(f"class {i} ({chances[i]:.1%})" for i in best))
    if options.logits:
        gp.save(options.logits, gp.concatenate(found))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("images", type=Path, nargs="+", metavar="IMAGE")
    parser.add_argument("--weights", type=Path, help=f"{FILE}, or its folder")
    parser.add_argument("--logits", type=Path, help="a .npy file to save all the logits to")
    parser.add_argument("--device", help="such as cpu, cuda or opencl")
    options = parser.parse_args()
    try:
        with gp.Device(options.device) as device:
            print("device:", device.name)
            classify(options)
    except KeyError as error:
        sys.exit(f"resnet.py: the weights have no float32 tensor {error}")
    except (ImportError, OSError, ValueError, gp.DeviceUnavailableError) as error:
        sys.exit(f"resnet.py: {error}")


if __name__ == "__main__":
    main()
