"""The arguments of convolutions in Python. t/conv has the sweeps of their values."""

import numpy as np
import pytest

import gpuarray as gp
from gpuarray import nn
from support import assert_same, sweep


def whole_numbers(*shape):
    return np.random.default_rng(shape).integers(-3, 4, shape).astype(np.float32)


def reference(x, w, stride=1, ends=0, dilation=1, groups=1):
    """A sum over the taps of products with strided slices of the padded images."""
    rank = w.ndim - 2
    stride, dilation = np.broadcast_to(stride, rank), np.broadcast_to(dilation, rank)
    x = np.pad(x, [(0, 0), (0, 0), *np.broadcast_to(ends, (rank, 2))])
    places = x.shape[2:] - dilation * (np.array(w.shape[2:]) - 1)
    x = x.reshape(len(x), groups, -1, *x.shape[2:])
    w = w.reshape(groups, -1, *w.shape[1:])
    y = 0
    for tap in np.ndindex(w.shape[3:]):
        box = map(slice, tap * dilation, tap * dilation + places, stride)
        y = y + np.einsum("ngc...,gkc->ngk...", x[(..., *box)], w[(..., *tap)])
    return y.reshape(len(y), -1, *y.shape[3:])


def inner(a, b):
    return np.vdot(gp.asnumpy(a).astype(np.float64), gp.asnumpy(b))


def test_a_layer_matches_a_sum_over_its_taps():
    x, w, bias = whole_numbers(2, 4, 9, 8), whole_numbers(4, 2, 3, 2), whole_numbers(4)
    y = nn.conv2d(gp.asarray(x), gp.asarray(w), gp.asarray(bias), (2, 1), (1, 2), (1, 3), 2)
    expected = reference(x, w, (2, 1), [(1, 1), (2, 2)], (1, 3), 2) + bias[:, None, None]
    assert_same(y, expected, atol=1e-3)


@sweep
@pytest.mark.parametrize(
    ("padding", "ends"),
    [
        (2, 2),
        ([1, 0], [(1, 1), (0, 0)]),
        (np.array([1]), 1),
        (np.int8(1), 1),
        ("valid", 0),
        ("same", [(2, 2), (1, 2)]),
        (((4, 0), 1), [(4, 0), (1, 1)]),
        ([[0, 3], [2, 1]], [(0, 3), (2, 1)]),
    ],
)
def test_padding_takes_numbers_pairs_and_words(padding, ends):
    x, w = whole_numbers(2, 3, 7, 6), whole_numbers(5, 3, 3, 4)
    y = nn.conv(x, w, padding=padding, dilation=(2, 1))
    assert_same(y, reference(x, w, 1, ends, (2, 1)), atol=1e-3)


@sweep
@pytest.mark.parametrize("rank", [1, 2, 3])
def test_gradients_and_the_transpose_are_adjoints(rank):
    x, w = whole_numbers(2, 4, *(8, 7, 6)[:rank]), whole_numbers(6, 2, *(3, 2, 2)[:rank])
    keywords = {"stride": 2, "padding": 1, "dilation": (2, 1, 3)[:rank], "groups": 2}
    y = getattr(nn, f"conv{rank}d")(x, w, **keywords)
    assert_same(y, reference(x, w, 2, 1, keywords["dilation"], 2), atol=1e-3)

    dy = whole_numbers(*y.shape)
    dx = nn.conv_backward_input(dy, w, x.shape, **keywords)
    dw = nn.conv_backward_weight(dy, x, w.shape, **keywords)
    assert [inner(dx, x), inner(dw, w)] == pytest.approx([inner(y, dy)] * 2, abs=0.1)
    assert_same(nn.conv_backward_bias(dy), dy.sum((0, *range(2, dy.ndim))))

    transposed = 2, 1, (1, 1, 0)[:rank], 2, keywords["dilation"]
    for result, expected in [
        (getattr(nn, f"conv_transpose{rank}d")(dy, w, None, *transposed), dx),
        (nn.conv_transpose_backward_input(x, w, dy.shape, *transposed), y),
        (nn.conv_transpose_backward_weight(x, dy, w.shape, *transposed), dw),
    ]:
        assert_same(result, gp.asnumpy(expected), atol=1e-3)


@sweep
def test_shapes_may_have_the_channels_last():
    x, w = whole_numbers(2, 3, 6, 5), whole_numbers(4, 3, 3, 2)
    last = np.ascontiguousarray(np.moveaxis(x, 1, -1))
    y = nn.conv(last, w, channels_last=True)
    expected = np.moveaxis(reference(x, w), 1, -1)
    assert_same(y, expected, atol=1e-3)
    assert y.strides == np.ascontiguousarray(expected).strides
    assert nn.conv_backward_input(y, w, last.shape, channels_last=True).strides == last.strides
    assert_same(nn.conv_backward_bias(y, channels_last=True), expected.sum((0, 1, 2)), atol=1e-2)


@sweep
def test_one_image_needs_no_batch():
    x, w = whole_numbers(1, 3, 6, 5), whole_numbers(4, 3, 3, 2)
    y = reference(x, w)
    assert_same(nn.conv2d(x[0], w), y[0], atol=1e-3)
    dx = gp.asnumpy(nn.conv_backward_input(y, w, x.shape))
    assert_same(nn.conv_backward_input(y[0], w, x.shape[1:]), dx[0], atol=1e-2)
    dw = gp.asnumpy(nn.conv_backward_weight(y, x, w.shape))
    assert_same(nn.conv_backward_weight(y[0], x[0], w.shape), dw, atol=1e-2)


@sweep
def test_settings_keep_the_values():
    x, w = whole_numbers(2, 3, 9), whole_numbers(4, 3, 3)
    y = nn.conv(x, w, tf32=True, tune=True, deterministic=False, workspace_limit=None)
    assert_same(y, reference(x, w), atol=1e-3)


@pytest.mark.once
def test_the_workspace_limit_reaches_the_library():
    x, w = gp.asarray(whole_numbers(2, 3, 9)), gp.asarray(whole_numbers(4, 3, 3))

    def launches(**settings):
        before = gp.stats()["kernels_launched"]
        gp.evaluate(nn.conv(x, w, **settings))
        return gp.stats()["kernels_launched"] - before

    assert launches(workspace_limit=0) >= 14 > launches()


@pytest.mark.once
@pytest.mark.parametrize(
    ("keywords", "error", "words"),
    [
        ({"groups": 2}, ValueError, r"input \(1, 2, 5, 5\) and weight \(4, 2, 3, 3\) do not fit"),
        ({"dilation": 3}, ValueError, "the window spans 7, but the padded input only 5"),
        ({"groups": 0}, ValueError, "groups is 0"),
        ({"stride": 0}, ValueError, "stride is 0, but must be at least 1"),
        ({"dilation": (1, 0)}, ValueError, r"dilation is \(1, 0\)"),
        ({"stride": (1, 1, 1)}, ValueError, "needs 1 or 2 items"),
        ({"stride": 1.5}, TypeError, "float"),
        ({"padding": -1}, ValueError, "padding is -1"),
        ({"padding": 2**40}, ValueError, "more than 32 bits"),
        ({"padding": "full"}, ValueError, "'same' or 'valid'"),
        ({"padding": "same", "stride": 2}, ValueError, "needs a stride of 1"),
        ({"bias": [1.0, 2.0]}, ValueError, r"the bias has shape \(2,\)"),
        ({"workspace_limit": -1}, ValueError, "negative"),
        ({"output_padding": 1}, TypeError, "unexpected keyword argument 'output_padding'"),
    ],
)
def test_bad_arguments_are_named(keywords, error, words):
    with pytest.raises(error, match=words):
        nn.conv2d(whole_numbers(1, 2, 5, 5), whole_numbers(4, 2, 3, 3), **keywords)


@pytest.mark.once
def test_wrong_dimensions_and_dtypes_are_refused():
    x = whole_numbers(1, 1, 3, 3)
    with pytest.raises(ValueError, match=r"conv1d: the weight \(1, 1, 3, 3\) needs 3 dimensions"):
        nn.conv1d(x, x)
    with pytest.raises(ValueError, match=r"weight \(3, 3\) do not fit"):
        nn.conv(x, x[0, 0])
    with pytest.raises(TypeError, match="not int32"):
        nn.conv(x.astype(np.int32), x.astype(np.int32))
