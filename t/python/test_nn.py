"""What gpuarray.nn adds to the C functions, whose values t/nn checks: keywords and their errors."""

import numpy as np
import pytest

import gpuarray as gp
from gpuarray import nn
from support import assert_same, sweep

X = np.random.default_rng(0).normal(size=(2, 3, 4, 6))
VECTOR = np.array([0.5, 2.0, -1.0])


def test_pooling_takes_its_rank_from_the_kernel_or_the_images():
    blocks = X.reshape(2, 3, 2, 2, 3, 2)
    assert_same(nn.max_pool(X, 2), blocks.max(axis=(3, 5)))
    assert_same(nn.max_pool2d(X[0], 2), blocks[0].max(axis=(2, 4)))
    assert_same(nn.avg_pool(X, [3]), X.reshape(2, 3, 4, 2, 3).mean(axis=-1), atol=1e-15)


def test_choices_route_the_gradient():
    y, choices = nn.max_pool1d([[1.0, 5, 2, 7, 3]], 3, 2, return_choices=True)
    assert_same((y, choices), (np.array([[5.0, 7]]), np.array([[1, 1]], np.uint8)))
    dx = nn.max_pool_backward([[10.0, 20]], choices, (1, 5), [3], 2)
    assert_same(dx, np.array([[0.0, 10, 0, 20, 0]]))


def max_pool_both_ways(x, **last):
    y, choices = nn.max_pool(x, 2, return_choices=True, **last)
    return nn.max_pool_backward(y, choices, x.shape, 2, **last)


def batch_norm_both_ways(x, **last):
    y, *statistics = nn.batch_norm_train(x, weight=VECTOR, **last)
    return nn.batch_norm_train_backward(y * y, x, *statistics, VECTOR, **last)[0]


@sweep
@pytest.mark.parametrize(
    "layer",
    [
        max_pool_both_ways,
        batch_norm_both_ways,
        lambda x, **last: nn.avg_pool_backward(nn.avg_pool2d(x, 2, **last), x.shape, 2, **last),
        lambda x, **last: nn.batch_norm(x, VECTOR, VECTOR**2, **last),
        lambda x, **last: nn.batch_norm_backward(x, x, VECTOR, VECTOR**2, **last)[0],
        lambda x, **last: nn.local_response_norm(x, 2, 1, **last),
        lambda x, **last: nn.local_response_norm_backward(x, x, 2, 1, **last),
        lambda x, **last: nn.interpolate_backward(
            nn.interpolate(x, (3, 7), **last), x.shape, **last
        ),
    ],
)
def test_channels_last_moves_the_axis(layer):
    moved = layer(gp.asarray(np.moveaxis(X, 1, -1).copy()), channels_last=True)
    assert moved.flags.c_contiguous
    assert_same(moved, np.moveaxis(gp.asnumpy(layer(gp.asarray(X))), 1, -1), atol=1e-12)


def test_training_updates_the_running_statistics_in_place():
    mean, variance = gp.zeros(3), gp.ones(3)
    nn.batch_norm(X, mean, variance, training=True, momentum=0.25)
    assert_same(mean, 0.25 * X.mean(axis=(0, 2, 3)), atol=1e-15)
    assert_same(variance, 0.75 + 0.25 * X.var(axis=(0, 2, 3), ddof=1), atol=1e-14)


@sweep
def test_gradients_that_are_not_needed_are_none():
    dx, dweight, dbias = nn.layer_norm_backward(X, X, 6, needed=(False, False, True))
    assert dx is dweight is None
    assert_same(dbias, X.sum(axis=(0, 1, 2)), atol=1e-14)


def test_dropout_follows_its_generator():
    x = gp.ones(4000, gp.float32)
    y, mask = nn.dropout(x, 0.25, rng=3, return_mask=True)
    assert 2850 < gp.asnumpy(mask).sum() < 3150
    assert_same(y, gp.asnumpy(mask) * np.float32(1 / 0.75))
    assert_same(nn.dropout_backward(x, mask, 0.25), gp.asnumpy(y))
    rng = gp.random.default_rng(3)
    assert_same(nn.dropout(x, 0.25, rng=rng), gp.asnumpy(y))
    assert (gp.asnumpy(nn.dropout(x, 0.25, rng=rng)) != gp.asnumpy(y)).any()
    gp.random.seed(3)
    assert_same(nn.dropout(x, 0.25), gp.asnumpy(y))
    assert nn.dropout(x, training=False) is x


@sweep
def test_labels_and_probabilities_give_one_loss():
    logits, labels = X[0, 0], np.array([5, -100, 0, 2])
    kept = labels >= 0
    chances = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    expected = -np.log(chances[kept, labels[kept]]).mean()
    assert_same(nn.cross_entropy(logits, labels), expected, atol=1e-14)
    hot = nn.one_hot(labels[kept], dtype=float)
    assert_same(nn.cross_entropy(logits[kept], hot), expected, atol=1e-14)
    with pytest.raises(IndexError, match="label -100 is out of range for 6 classes"):
        float(nn.cross_entropy(logits, labels, ignore_index=None))


@sweep
def test_perforating_spreads_elements_apart():
    expected = np.zeros((2, 3, 8, 12))
    expected[..., ::2, ::2] = X
    assert_same(nn.interpolate(X, scale_factor=2, mode="perforated"), expected)
    assert_same(nn.interpolate(expected, scale_factor=0.5, mode="perforated"), X)


@pytest.mark.once
@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: nn.max_pool2d(X, 5), ValueError, r"\(5, 5\) does not fit in shape \(2, 3, 4, 6\)"),
        (lambda: nn.max_pool2d(X, (2, 2, 2)), ValueError, "needs 1 or 2 items"),
        (lambda: nn.max_pool(X, (1, 1, 1, 1)), ValueError, "1 to 3 axes, not 4"),
        (lambda: nn.max_pool(X[0, 0], 2), ValueError, "a kernel_size for each axis"),
        (lambda: nn.max_pool(X, 2, stride=0), ValueError, "stride is 0"),
        (lambda: nn.avg_pool(X, 2, divisor_override=0), ValueError, "must not be 0"),
        (lambda: nn.relu([1, 2]), TypeError, "needs real floats, not int64"),
        (lambda: nn.gelu(X, "erf"), ValueError, "use 'none', 'tanh'"),
        (lambda: nn.dropout(X, training=False, return_mask=True), ValueError, "only in training"),
        (lambda: nn.batch_norm(X, None, None), ValueError, "needs running_mean"),
        (lambda: nn.batch_norm(X, VECTOR, VECTOR, training=True), TypeError, "to be updated"),
        (lambda: nn.layer_norm(X, (3, 6)), ValueError, r"does not end with \(3, 6\)"),
        (lambda: nn.cross_entropy(X, X, reduction="max"), ValueError, "reduction is 'max'"),
        (lambda: nn.interpolate(X), ValueError, "either size or scale_factor"),
        (lambda: nn.interpolate(X, 2, mode="linear"), ValueError, "and 1 more"),
        (lambda: nn.interpolate(X, 2, align_corners=True), ValueError, "for the linear modes"),
        (lambda: nn.interpolate(X, scale_factor=np.nan), ValueError, "positive and finite"),
        (lambda: nn.interpolate(X, 2, mode="bicubic"), gp.UnsupportedError, "no mode 'bicubic'"),
        (lambda: nn.interpolate_backward(X, (2, 5, 1, 1)), ValueError, "cannot have been rescaled"),
    ],
)
def test_bad_arguments_are_named(call, error, words):
    with pytest.raises(error, match=words):
        call()
