"""gpuarray.nn, but for convolution, against PyTorch's functions and their autograd.

PyTorch runs on the CPU in float64, on the values that our dtype holds.
"""

import itertools
from functools import partial

import numpy as np
import pytest

import gpuarray as gp
from gpuarray import nn
from support import IN_FULL

torch = pytest.importorskip("torch")
F = torch.nn.functional

IMAGES = 3, 8, 9, 12
CASES = {}


def case(name, theirs, ours, backward, shapes=(IMAGES,)):
    """`backward(dy, y, *inputs)` gives the gradient of the input, or of each."""
    CASES[name] = theirs, ours, backward, shapes


def like_torch(name, given, *args, shape=IMAGES, **keywords):
    """It has PyTorch's name and arguments, and its backward is `given` "x", "y" or "shape"."""

    def call(module, suffix, *first):
        return getattr(module, name + suffix)(*first, *args, **keywords)

    def backward(dy, y, x):
        return call(nn, "_backward", dy, {"x": x, "y": y, "shape": x.shape}[given])

    label = f"{name}{args or ''}{keywords or ''}"
    case(label, partial(call, F, ""), partial(call, nn, ""), backward, [shape])


def add_activations():
    like_torch("relu", "x")
    like_torch("sigmoid", "y")
    like_torch("tanh", "y")
    like_torch("softplus", "x")
    like_torch("softplus", "x", 2.0, 1.0)
    like_torch("gelu", "x")
    like_torch("gelu", "x", approximate="tanh")
    for axis in 1, -1:
        like_torch("softmax", "y", axis)
        like_torch("log_softmax", "y", axis)


def add_pooling(shape, size, stride, padding, dilation, ceil):
    rank, window = f"{len(shape) - 2}d", (size, stride, padding)

    def max_backward(dy, y, x):
        _, choices = nn.max_pool(x, *window, dilation, ceil, return_choices=True)
        return nn.max_pool_backward(dy, choices, x.shape, *window, dilation, ceil)

    def both(name, *rest):
        return [lambda x, m=m: getattr(m, name + rank)(x, *window, *rest) for m in (F, nn)]

    label = f"{rank}{(*window, dilation, ceil)}"
    case(f"max_pool{label}", *both("max_pool", dilation, ceil), max_backward, [shape])
    for rest in [(ceil, True), (ceil, False), *([(ceil, True, 3)] if rank == "2d" else [])]:
        case(
            f"avg_pool{label}{rest}",
            *both("avg_pool", *rest),
            lambda dy, y, x, rest=rest: nn.avg_pool_backward(dy, x.shape, *window, *rest),
            [shape],
        )


def add_rescaling(shape, mode, corners, size, factor):
    case(
        f"interpolate{mode, corners, size, factor}",
        lambda x: F.interpolate(x, size, factor, mode, corners),
        lambda x: nn.interpolate(x, size, factor, mode, corners),
        lambda dy, y, x: nn.interpolate_backward(dy, x.shape, factor, mode, corners),
        [shape],
    )


def add_norms():
    def fixed(xp, x):
        steps = xp.arange(8, dtype=x.dtype)
        return steps / 8 - 0.5, steps / 4 + 0.5

    def train_backward(dy, y, x, weight, bias):
        return nn.batch_norm_train_backward(dy, x, *nn.batch_norm_train(x)[1:], weight)

    case(
        "batch_norm",
        lambda x, *affine: F.batch_norm(x, *fixed(torch, x), *affine),
        lambda x, *affine: nn.batch_norm(x, *fixed(gp, x), *affine),
        lambda dy, y, x, weight, bias: nn.batch_norm_backward(dy, x, *fixed(gp, x), weight),
        [IMAGES, (8,), (8,)],
    )
    case(
        "batch_norm_train",
        *(lambda x, *affine, m=m: m.batch_norm(x, None, None, *affine, True) for m in (F, nn)),
        train_backward,
        [IMAGES, (8,), (8,)],
    )
    case(
        "layer_norm",
        *(lambda x, *affine, m=m: m.layer_norm(x, (9, 12), *affine) for m in (F, nn)),
        lambda dy, y, x, weight, bias: nn.layer_norm_backward(dy, x, (9, 12), weight),
        [IMAGES, (9, 12), (9, 12)],
    )
    like_torch("local_response_norm", "x", 5)
    like_torch("local_response_norm", "x", 4, 0.5, 0.6, 2.0)


def add_cross_entropy(soft, weighted, **keywords):
    def targets(xp, x):
        labels = np.arange(15).reshape(3, 5) * 5 % 8
        labels[1, 2] = -100
        chances = np.arange(120).reshape(3, 8, 5) % 7 / 16
        target = xp.asarray(chances, dtype=x.dtype) if soft else xp.asarray(labels)
        return target, xp.arange(1, 9, dtype=x.dtype) / 8 if weighted else None

    case(
        f"cross_entropy{soft, weighted}{keywords}",
        lambda x: F.cross_entropy(x, *targets(torch, x), **keywords),
        lambda x: nn.cross_entropy(x, *targets(gp, x), **keywords),
        lambda dy, y, x: nn.cross_entropy_backward(dy, x, *targets(gp, x), **keywords),
        [(3, 8, 5)],
    )


add_activations()
add_norms()
add_pooling(IMAGES, 2, None, 0, 1, False)
add_pooling(IMAGES, 3, 2, 1, 1, True)
add_pooling(IMAGES, (3, 2), (1, 5), (1, 0), (2, 3), True)
add_pooling((2, 4, 30), 7, 6, 3, 2, True)
add_pooling((2, 4, 5, 6, 7), (2, 3, 2), 2, 1, 1, True)
for mode, corners in (
    ("nearest", None),
    ("nearest-exact", None),
    ("bilinear", False),
    ("bilinear", True),
):
    for size, factor in ((5, 29), None), (None, 2), (None, (1.7, 0.6)):
        add_rescaling(IMAGES, mode, corners, size, factor)
add_rescaling((2, 4, 10), "linear", False, 23, None)
add_rescaling(IMAGES, "bilinear", False, None, (1.05, 2))
add_rescaling((2, 4, 3, 4, 5), "trilinear", True, (5, 1, 7), None)
for soft, weighted, reduction in itertools.product((0, 1), (0, 1), ("mean", "sum", "none")):
    add_cross_entropy(
        soft, weighted, reduction=reduction, label_smoothing=0.1 * (reduction != "sum")
    )

# A gradient may start from a rounded result, so it gets a few of its dtype's roundings.
TOLERANCES = {"float64": 1e-12, "float32": 2e-5, "float16": 4 * 2**-11, "bfloat16": 4 * 2**-8}


def upload(values, dtype, channels_last):
    """An array of the dtype, and a float64 tensor of the values that it then has."""
    rounded = torch.from_numpy(np.asarray(values)).to(getattr(torch, dtype)).double()
    host = rounded.numpy()
    if channels_last and host.ndim > 2:
        host = np.moveaxis(np.moveaxis(host, 1, -1).copy(), -1, 1)
    with gp.Device("cpu"):
        x = gp.asarray(host).astype(getattr(gp, dtype))
    return x.to_device(gp.get_device()), rounded


def assert_near(ours, theirs, dtype):
    assert ours.dtype == np.dtype(getattr(gp, dtype))
    assert ours.shape == theirs.shape
    values = gp.asnumpy(ours).astype(float)
    np.testing.assert_allclose(
        values, theirs.detach(), rtol=TOLERANCES[dtype], atol=TOLERANCES[dtype]
    )


@pytest.mark.parametrize("channels_last", [False, True])
@pytest.mark.parametrize("dtype", TOLERANCES)
@pytest.mark.parametrize("name", CASES)
def test_agrees_with_pytorch(device, name, dtype, channels_last):
    sampled = list(CASES).index(name) % 6 == 0 and dtype == "float32" and channels_last
    if not (IN_FULL or sampled or device.backend == "cpu"):
        pytest.skip("only in make check-full")
    if dtype == "bfloat16":
        pytest.importorskip("ml_dtypes")
    theirs, ours, backward, shapes = CASES[name]
    rng = np.random.default_rng(0)
    inputs, tensors = zip(
        *(upload(rng.normal(size=s), dtype, channels_last) for s in shapes), strict=True
    )

    y, expected = ours(*inputs), theirs(*(tensor.requires_grad_() for tensor in tensors))
    assert_near(y, expected, dtype)
    dy, tensor_dy = upload(rng.normal(size=y.shape), dtype, channels_last)
    gradients = backward(dy, y, *inputs)
    wanted = torch.autograd.grad(expected, tensors, tensor_dy)
    for found, right in zip(gradients if len(shapes) > 1 else [gradients], wanted, strict=True):
        assert_near(found, right, dtype)


def test_running_statistics_agree():
    x, tensor = upload(np.random.default_rng(0).normal(3, 2, IMAGES), "float32", False)
    ours, theirs = (
        [xp.ones(8, dtype=images.dtype) for _ in "mv"] for xp, images in [(gp, x), (torch, tensor)]
    )
    for _ in range(3):
        nn.batch_norm(x, *ours, training=True)
        F.batch_norm(tensor, *theirs, training=True)
    for found, right in zip(ours, theirs, strict=True):
        assert_near(found, right, "float32")


def test_one_hot_agrees():
    labels = np.array([[3, 0], [1, 3]])
    np.testing.assert_array_equal(
        gp.asnumpy(nn.one_hot(labels)), F.one_hot(torch.tensor(labels)), strict=True
    )


def test_dropout_scales_what_it_keeps_alike():
    x = np.array([1, -2, np.nan] * 50, np.float32)
    for p in 0, 0.3, 1:
        ours, theirs = gp.asnumpy(nn.dropout(x, p, rng=0)), F.dropout(torch.tensor(x), p)
        np.testing.assert_allclose(np.unique(ours), np.unique(theirs), rtol=2e-7)
