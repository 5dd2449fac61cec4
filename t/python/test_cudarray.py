"""The cudarray package, against NumPy and plain loops."""

import copy
import itertools
import math
import operator
import pickle

import numpy as np
import pytest

import cudarray as ca
import gpuarray as gp
from support import run_python, sweep


def normal(*shape, seed=0):
    """Values that float32 holds exactly."""
    return np.random.default_rng(seed).normal(size=shape).astype("float32").astype("float64")


def check(actual, expected, dtype=None):
    """`actual` is a cudarray array with those values, of `float_` unless a dtype is given."""
    assert type(actual) is ca.ndarray
    assert (actual.shape, actual.dtype) == (np.shape(expected), dtype or ca.float_)
    tolerance = 1e-12 if actual.dtype == "float64" else 1e-5
    np.testing.assert_allclose(np.array(actual), expected, tolerance, tolerance)


def check_with_out(function, arguments, expected, dtype=None, keyword="out"):
    check(function(*arguments), expected, dtype)
    first, second = (ca.zeros(np.shape(expected), dtype) for _ in range(2))
    assert function(*arguments, first) is first
    assert function(*arguments, **{keyword: second}) is second
    check(first, expected, dtype)
    check(second, expected, dtype)


def test_dtypes_are_32_bits_wide_except_on_the_cpu(device):
    on_cpu = device.backend == "cpu"
    expected = (np.float64, np.int64, np.bool_) if on_cpu else (np.float32, np.int32, np.int32)
    assert (ca.float_, ca.int_, ca.bool_) == expected
    assert ca._backend == ("numpy" if on_cpu else device.backend)


def test_creation_defaults_to_float_and_narrows():
    host = normal(2, 3)
    for source in (host, host.tolist(), gp.asarray(host), [ca.array(row) for row in host]):
        check(ca.array(source), host)
    check(ca.array(2.5), 2.5)
    check(ca.array([1, 2]), [1, 2], ca.int_)
    check(ca.array([1, 2], float), [1, 2])
    check(ca.array(np.uint8([1, 2])), [1, 2], np.uint8)
    check(ca.ndarray((3, 2), np_data=host), host.reshape(3, 2))
    check(ca.zeros(3), np.zeros(3))
    check(ca.ones((2, 3), np.int64), np.ones((2, 3)), ca.int_)
    check(ca.ones_like(host), np.ones((2, 3)))
    check(ca.zeros_like(ca.array(host), int), np.zeros((2, 3)), ca.int_)
    for made in (ca.empty((2, 3)), ca.empty_like(host), ca.ndarray((2, 3))):
        made.fill(4)
        check(made, np.full((2, 3), 4))


def test_array_copies_unless_it_is_told_not_to():
    x = ca.zeros(2)
    assert ca.array(x, copy=False) is x and ca.asarray(x, float) is x
    ca.array(x).fill(1)
    check(x, [0, 0])
    check(ca.array(np.ones(2), copy=False), [1, 1])


def test_arithmetic_does_not_widen_floats():
    host, labels = normal(4), np.arange(1, 5)
    x, n = ca.array(host), ca.array(labels)
    check(x * n, host * labels)
    check((1 - n) * 0.5, (1 - labels) * 0.5)
    check(n / n, np.ones(4))
    check(np.float64(3) * x, 3 * host)
    check(host + x, 2 * host)
    check(n * n, labels**2, ca.int_)
    check(ca.array(host, "float32") * np.float64(3), np.float32(host) * 3, np.float32)


def test_comparisons_are_numbers_off_the_cpu(device):
    if device.backend == "cpu":
        pytest.skip("cpu has NumPy's bools")
    x = ca.array([-2.0, 0.0, 3.0])
    check((x > 0) - (x < 0), [-1, 0, 1], np.int32)


def test_a_product_of_masks_is_a_mask():
    x = ca.array([-2.0, 0.0, 3.0])
    mask = x > -1
    mask *= x < 1
    check(mask, [False, True, False], bool)


@sweep
@pytest.mark.parametrize("name", sorted(set(ca.elementwise.__all__) - {"clip"}))
def test_an_elementwise_function_is_numpys(name):
    inputs = [abs(normal(3, 1)), normal(3, 4).round()][: getattr(np, name).nin]
    with np.errstate(all="ignore"):
        expected = getattr(np, name)(*inputs)
    dtype = bool if expected.dtype == bool else None
    check_with_out(getattr(ca, name), [ca.array(x) for x in inputs], expected, dtype)


@sweep
@pytest.mark.parametrize("name", ["add", "sub", "mul", "truediv", "pow"])
def test_an_operator_works_reflected_and_in_place(name):
    host = abs(normal(3))
    apply, x = getattr(operator, name), ca.array(host)
    check(apply(x, 2), apply(host, 2))
    check(apply(2, x), apply(2, host))
    view = x[1:]
    assert getattr(operator, f"i{name}")(x, x) is x
    check(view, apply(host, host)[1:])


def test_out_may_be_an_input_or_hold_a_comparison_as_numbers():
    host = normal(5)
    x, mask = ca.array(host), ca.zeros(5, ca.int_)
    ca.less(0.1, x, mask)
    check(mask, host > 0.1, ca.int_)
    assert ca.clip(x, -0.5, 0.5, x) is x
    check(x, host.clip(-0.5, 0.5))
    ca.equal(x, 0.5, x)
    check(x, host >= 0.5)


@sweep
@pytest.mark.parametrize("name", ca.reduction.__all__)
def test_a_reduction_takes_dtype_before_out(name):
    host, dtype = normal(3, 4, 5), ca.int_ if name.startswith("arg") else None
    function, reference, x = getattr(ca, name), getattr(np, name), ca.array(host)
    check_with_out(function, (x, 1, None), reference(host, 1), dtype)
    check(function(x, axis=0, keepdims=True), reference(host, 0, keepdims=True), dtype)
    check(function(x), reference(host), dtype)


@sweep
def test_reductions_take_numpys_out_and_a_vector_for_a_total():
    host = normal(3, 4)
    x = ca.array(host)
    check_with_out(ca.amax, (x, 0), host.max(0))
    check(ca.sum(x, out=ca.empty(1)), [host.sum()])
    check(ca.sum(x > 0), (host > 0).sum(), ca.int_)


def test_views_and_methods_give_cudarrays_arrays():
    host = normal(4, 6)
    x = ca.array(host)
    for program in (lambda a: a.T, lambda a: a[1:, 2], lambda a: a.view(), lambda a: -a.max(0)):
        check(program(x), program(host))
    check(ca.ascontiguousarray(ca.transpose(x)), host.T)
    check(ca.reshape(x, shape=24), host.ravel())
    check(x.argmax(1), host.argmax(1), ca.int_)
    ca.reshape(x, (2, -1))[1] = ca.zeros(12)
    check(x, host * [[1], [1], [0], [0]])
    assert type(x.view(gp.ndarray)) is gp.ndarray
    assert str(ca.array([1, 2])) == "[1 2]"


def test_data_goes_to_and_from_the_host():
    host, back, x = normal(2, 3), np.zeros((2, 3)), ca.empty((2, 3))
    ca.copyto(x, host)
    ca.copyto(back, x)
    np.testing.assert_array_equal(back, host)
    assert type(np.copy(x)) is np.ndarray and np.allclose(x, host) is True
    for duplicate in (copy.copy(x), copy.deepcopy(x), pickle.loads(pickle.dumps(x))):
        duplicate += 1
        check(duplicate, host + 1)
    check(x, host)


def test_expressions_still_fuse(device):
    x = ca.array(normal(100))
    gp.synchronize()
    before = gp.stats()["kernels_launched"]
    y = ca.exp(ca.nnet.relu(x * 2 + 1))
    gp.synchronize()
    assert gp.stats()["kernels_launched"] == before + 1
    check(y, np.exp(np.maximum(normal(100) * 2 + 1, 0)))


def test_the_rest_of_numpys_names_are_there_and_narrow():
    host = normal(3, 3)
    x = ca.array(host)
    check(ca.linspace(0, 1, 3), [0, 0.5, 1])
    check(ca.arange(3), [0, 1, 2], ca.int_)
    check(ca.concatenate([x, x]), np.concatenate([host, host]))
    check(ca.add.reduce(x), host.sum(0))
    check(ca.linalg.norm(x), np.linalg.norm(host))
    check(ca.fft.fftshift(x), np.fft.fftshift(host))
    check_with_out(ca.floor, [x], np.floor(host))
    assert ca.pi == math.pi and ca.float32 is np.float32


@pytest.mark.once
def test_every_listed_name_imports_and_a_missing_one_is_explained():
    names = {}
    exec("from cudarray import *", names)
    assert {"float_", "nnet", "lrnorm_bc01", "where", "sum"} <= set(names)
    assert "math" not in names
    with pytest.raises(AttributeError, match="'cudarray' has no attribute 'ma': there are no mask"):
        _ = ca.ma


def test_products():
    a, b, v = normal(3, 4), normal(5, 4, seed=1), normal(4)
    check_with_out(ca.dot, (ca.array(a), ca.array(b).T), a @ b.T)
    check(ca.dot(ca.array(a), ca.array(v)), a @ v)
    check(ca.inner(ca.array(v), ca.array(v)), v @ v)
    assert ca.linalg.matmul_shape((4,), (4, 5)) == (5,)


@sweep
def test_a_bound_batch_product_sees_new_elements():
    a, b = normal(2, 3, 4), normal(2, 4, 5, seed=1)
    x, y = ca.array(a), ca.array(b)
    check_with_out(ca.batch.dot, (x, y), a @ b)
    bound = ca.batch.Dot(x, y)
    x *= 2
    assert bound.perform() is bound.out
    check(bound.out, 2 * a @ b)


@pytest.mark.parametrize("axis", [0, -1])
def test_split_undoes_concatenate_with_copies(axis):
    a, b = normal(2, 3), normal(2, 3, seed=1)
    expected, out_b = np.concatenate([a, b], axis), ca.empty((2, 3))
    check_with_out(ca.extra.concatenate, (ca.array(a), ca.array(b), axis), expected)
    joined = ca.array(expected)
    first, second = ca.extra.split(joined, a.shape[axis], axis, out_b=out_b)
    joined.fill(0)
    check(first, a)
    check(out_b, b)
    assert second is out_b


def test_random_draws_have_their_moments_and_follow_the_seed():
    ca.random.seed(5)
    gaussian, flat = ca.random.normal(3, 2, (201, 199)), ca.random.uniform(-1, 3, 40_001)
    assert (gaussian.shape, gaussian.dtype, flat.dtype) == ((201, 199), ca.float_, ca.float_)
    gaussian, flat = np.array(gaussian), np.array(flat)
    # Five standard errors, or more.
    assert abs(gaussian.mean() - 3) < 0.05 and abs(gaussian.std() - 2) < 0.05
    assert abs(flat.mean() - 1) < 0.03 and -1 <= flat.min() < -0.99 and 2.99 < flat.max() <= 3
    assert not np.array_equal(ca.random.normal(3, 2, (201, 199)), gaussian)
    ca.random.seed(5)
    check(ca.random.normal(3, 2, (201, 199)), gaussian)
    assert type(ca.random.uniform()) is float


def logistic(x):
    return 1 / (1 + np.exp(-x))


ACTIVATIONS = {
    "relu": lambda x: np.maximum(x, 0),
    "relu_d": lambda x: x >= 0,
    "sigmoid": logistic,
    "sigmoid_d": lambda x: logistic(x) * logistic(-x),
    "softplus": lambda x: np.logaddexp(x, 0),
    "softplus_d": logistic,
    "tanh_d": lambda x: np.cosh(x) ** -2.0,
}


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_an_activation_takes_the_layers_input(name):
    host = np.array([-200, -3, -0.5, 0, 0.5, 3, 200])
    x = ca.array(host)
    assert getattr(ca.nnet, name)(x, x) is x
    check(x, ACTIVATIONS[name](host))


def test_classification():
    host, labels = normal(4, 3), np.array([2, 0, 1, 2])
    powers, hot = np.exp(host), np.eye(3)[labels]
    expected = powers / powers.sum(1, keepdims=True)
    check(ca.nnet.softmax(ca.array(host)), expected)
    check_with_out(ca.nnet.one_hot_encode, (ca.array(labels), 3), hot)
    check_with_out(ca.nnet.one_hot_decode, [ca.array(hot)], labels, ca.int_)
    loss = ca.nnet.categorical_cross_entropy
    check(loss(ca.array(expected / 2), ca.array(hot)), -np.log(expected[range(4), labels]))
    check(loss(ca.array([[0.0, 1.0]]), ca.array([[1.0, 0.0]]), 0.25), [math.log(4)])


def windows(shape, size, strides):
    """Each place of a window in padded images, and the index that selects it."""
    starts = [range(0, n - k + 1, s) for n, k, s in zip(shape[-2:], size, strides, strict=True)]
    for (i, top), (j, left) in itertools.product(*map(enumerate, starts)):
        yield np.s_[..., i, j], np.s_[..., top : top + size[0], left : left + size[1]]


def test_convolution_and_its_gradients():
    images, filters, dy = normal(2, 3, 6, 5), normal(4, 3, 3, 2, seed=1), normal(2, 4, 3, 4, seed=2)
    padded = np.pad(images, [(0, 0), (0, 0), (1, 1), (0, 0)])
    y, dx, dw = np.zeros_like(dy), np.zeros_like(padded), np.zeros_like(filters)
    for place, window in windows(padded.shape, (3, 2), (2, 1)):
        y[place] = np.einsum("bchw,fchw->bf", padded[window], filters)
        dx[window] += np.einsum("bf,fchw->bchw", dy[place], filters)
        dw += np.einsum("bf,bchw->fchw", dy[place], padded[window])
    conv = ca.nnet.ConvBC01((1, 0), (2, 1))
    x, w, g = map(ca.array, (images, filters, dy))
    assert conv.output_shape(x.shape, 4, (3, 2)) == y.shape
    check_with_out(conv.fprop, (x, w), y, keyword="convout")
    filters_d, imgs_d = conv.bprop(None, w, g)
    check(filters_d, dw)
    check(imgs_d, dx[:, :, 1:-1])
    assert conv.bprop(x, w, g, to_filters=False)[0] is None
    assert conv.bprop(x, w, g, to_imgs=False)[1] is None
    assert pickle.loads(pickle.dumps(conv)).last_imgs is None
    conv.bprop(x, w, g, filters_d=w, imgs_d=x)
    check(w, dw)
    check(x, dx[:, :, 1:-1])


@pytest.mark.parametrize("method", ["max", "avg"])
@pytest.mark.parametrize("pad", [1, 2])
def test_pooling_and_its_gradient(method, pad):
    images = normal(2, 6, 5)
    pool = ca.nnet.PoolB01((3, 2), (pad, 0), (2, 1), method)
    dy, outside = normal(*pool.output_shape(images.shape)), -np.inf if method == "max" else 0
    padded = np.pad(images, [(0, 0), (pad, pad), (0, 0)], constant_values=outside)
    y, dx = np.zeros_like(dy), np.zeros_like(padded)
    for place, window in windows(padded.shape, (3, 2), (2, 1)):
        y[place] = (np.max if method == "max" else np.mean)(padded[window], (1, 2))
        share = padded[window] == y[place][:, None, None] if method == "max" else 1 / 6
        dx[window] += dy[place][:, None, None] * share
    check_with_out(pool.fprop, [ca.array(images)], y, keyword="poolout")
    check_with_out(pool.bprop, ((6, 5), ca.array(dy)), dx[:, pad:-pad], keyword="imgs_d")


@pytest.mark.parametrize(("factor", "shape"), [(1.5, (7, 6)), (0.5, (3, 2))])
def test_rescaling_rounds_the_lengths_towards_the_old_ones(factor, shape):
    images = normal(2, 5, 4)
    rows, columns = (np.arange(length) for length in shape)
    nearest = images[:, (rows / factor).astype(int)][:, :, (columns / factor).astype(int)]
    check_with_out(ca.nnet.rescale, (ca.array(images), factor, "nearest"), nearest)
    for axis, places in ((1, rows), (2, columns)):
        old = np.arange(images.shape[axis])
        new = (places + 0.5) / (old.size * factor) * old[-1]
        images = np.apply_along_axis(
            lambda v, new=new, old=old: np.interp(new, old, v), axis, images
        )
    check(ca.nnet.rescale(ca.array(normal(2, 5, 4)), factor, "bilinear"), images)


def test_perforation_is_undone_by_the_inverse_factor():
    images, expected = normal(3, 4), np.zeros((9, 12))
    expected[::3, ::3] = images
    larger = ca.nnet.rescale(ca.array(images), 3, "perforated")
    check(larger, expected)
    check(ca.nnet.rescale(larger, 1 / 3, "perforated"), images)


def test_response_normalization_sums_squares_in_place():
    host = normal(2, 5, 2, 2)
    sums = np.stack([(host[:, max(c - 1, 0) : c + 2] ** 2).sum(1) for c in range(5)], 1)
    x = ca.array(host)
    assert ca.lrnorm_bc01(x, N=3, alpha=0.3, beta=0.75, k=2) is x
    check(x, host / (2 + 0.3 * sums) ** 0.75)


MISTAKES = {
    r"out has shape \(2,\)": lambda x: ca.nnet.relu(x, ca.empty(2)),
    r"\(1, 2, 4, 4\) and \(1, 2, 4, 4\)": lambda x: ca.batch.dot(x, x),
    "cannot be cut at 3": lambda x: ca.extra.split(x, 3, 1),
    "out_b has shape": lambda x: ca.extra.split(x, 1, 1, x[:, 1:], x),
    "labels cannot number": lambda x: ca.nnet.one_hot_encode(x, 3),
    "whole factor, not 1.5": lambda x: ca.nnet.rescale(x, 1.5, "perforated"),
    "cannot be scaled by 0": lambda x: ca.nnet.rescale(x, 0, "nearest"),
    "method is 'cubic'": lambda x: ca.nnet.rescale(x, 2, "cubic"),
    "method is 'min'": lambda x: ca.nnet.PoolB01((2, 2), (0, 0), (1, 1), "min"),
    "impl is 'fft'": lambda x: ca.nnet.ConvBC01((0, 0), (1, 1), "fft"),
    "channel": lambda x: ca.nnet.ConvBC01((0, 0), (1, 1)).fprop(x, ca.ones((1, 3, 1, 1))),
    "ConvBC01.*no fprop": lambda x: ca.nnet.ConvBC01((0, 0), (1, 1)).bprop(None, x, x),
    "PoolB01.*no fprop": lambda x: ca.nnet.PoolB01((1, 1), (0, 0), (1, 1)).bprop((4, 4), x),
    "scale": lambda x: ca.random.normal(0, -1, 3),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named_and_changes_nothing(message):
    host = normal(1, 2, 4, 4)
    x = ca.array(host)
    with pytest.raises(ValueError, match=message):
        MISTAKES[message](x)
    check(x, host)


def start(**environment):
    unset = dict.fromkeys(("CUDARRAY_BACKEND", "CUDARRAY_DEVICE", "GPUARRAY_DEVICE"), "")
    return run_python("import cudarray; print(cudarray.zeros(1).device)", **unset | environment)


def test_the_environment_chooses_the_device_quietly(device):
    chosen = {
        "cpu": {"CUDARRAY_BACKEND": "NumPy", "GPUARRAY_DEVICE": "opencl"},
        "cuda": {"CUDARRAY_BACKEND": "cuda", "CUDARRAY_DEVICE": device.name.removeprefix("cuda")},
        "opencl": {"GPUARRAY_DEVICE": device.name},
    }
    process = start(**chosen[device.backend])
    assert (process.stdout, process.stderr) == (f"{device.name}\n", "")


@pytest.mark.once
def test_it_says_why_it_is_not_on_cuda():
    process = start(CUDA_VISIBLE_DEVICES="-1", GPUARRAY_DEVICE="cpu", CUDARRAY_DEVICE="0")
    assert process.stdout == "cpu\n"
    assert "cudarray: using the CPU: " in process.stderr and "cuda0" in process.stderr


@pytest.mark.once
def test_it_says_why_it_is_on_the_cpu_unasked():
    process = start(CUDA_VISIBLE_DEVICES="-1")
    if process.stdout.startswith("opencl"):
        pytest.skip("OpenCL has a GPU")
    assert process.stdout == "cpu\n" and "cudarray: using the CPU: " in process.stderr


@pytest.mark.once
@pytest.mark.parametrize(
    ("backend", "number", "message"),
    [("cuda", "99", "cuda99"), ("cuda", "first", "CUDARRAY_DEVICE"), ("gl", "", "'gl'; use")],
)
def test_a_device_that_is_asked_for_opens_or_fails_the_import(backend, number, message):
    process = start(CUDARRAY_BACKEND=backend, CUDARRAY_DEVICE=number)
    assert process.returncode == 1 and message in process.stderr.splitlines()[-1]
