"""Deferred evaluation gives eager answers, in few kernels and bounded memory."""

import ctypes

import numpy as np
import pytest

import gpuarray as gp
from support import assert_same

MIB = 2**20


@pytest.fixture
def fresh(device):
    """A context whose counters are the test's own."""
    with gp.Device.new(device) as context:
        yield context


def kernels_built():
    return gp.stats()["kernels_compiled"] + gp.stats()["kernels_loaded"]


def test_an_expression_is_one_kernel(fresh):
    x = gp.array(np.random.default_rng(0).random((8, 100), "float32"))
    e = gp.exp(x - x.max(axis=1, keepdims=True))
    softmax = e / e.sum(axis=1, keepdims=True)
    del e
    assert gp.stats()["kernels_launched"] == 0
    gp.evaluate(softmax)
    assert gp.stats()["kernels_launched"] == 1
    assert_same(softmax.sum(1), np.ones(8, "float32"), rtol=1e-6)


def test_a_later_write_does_not_reach_an_earlier_result():
    x = gp.array([1, 2])
    y = x + 1
    x[0] = 9
    assert y.tolist() == [2, 3]


def test_a_write_through_a_later_export_does_not_either(device):
    x = gp.array([1, 2])
    y = x + 1
    if device.backend == "cpu":
        ctypes.memset(np.from_dlpack(x).ctypes.data, 0, x.nbytes)
    else:
        gp.from_dlpack(x)[...] = 0
    assert (x.tolist(), y.tolist()) == ([0, 0], [2, 3])


def test_wiring_is_part_of_a_kernels_key():
    d, e = gp.array([2.0]), gp.array([3.0])
    assert ((d * e - e).item(), (d * e - d).item()) == (3, 4)


def test_scalars_and_sizes_are_not(fresh):
    a = gp.array(np.arange(1000.0))
    for k in range(1, 1001):
        assert (a[:k] * k).get()[-1] == (k - 1) * k
    assert kernels_built() <= 4


def test_a_value_carried_round_a_loop_settles(fresh):
    b, c = gp.array([0, 0]), gp.array([1, 2])
    for step in range(1, 100001):
        b = b + c
        if step % 7 == 0:
            assert b.get()[0] == step
    assert b.tolist() == [100000, 200000]
    assert kernels_built() <= 12
    assert gp.stats()["peak_bytes"] < MIB


def test_a_long_sum_does_not_keep_its_operands_alive(fresh):
    total = gp.zeros(16 * MIB, "float32")
    for _ in range(200):
        term = gp.empty_like(total)
        term[1:] = term[:1] = 1
        total = total + term
    assert float(total[-1]) == 200
    assert gp.stats()["peak_bytes"] < 1024 * MIB


def test_more_operands_than_a_kernel_has_parameters():
    hosts = [np.arange(12.0).reshape(3, 4) * i for i in range(300)]
    assert_same(sum(gp.array(x)[:, ::2] for x in hosts), sum(x[:, ::2] for x in hosts))


def test_fusion_changes_no_bit():
    a, b = map(gp.array, np.random.default_rng(0).random((2, 1000)))

    def results():
        both = (a * b - a * b, a * 0.1 + b, gp.minimum(a, np.inf), a.astype("float16") + b)
        return [x.tobytes() for x in both]

    fused = results()
    with gp.fusion(False):
        assert results() == fused


def test_without_fusion_each_operation_is_a_kernel(fresh):
    x = gp.array([1.0, 2])
    with gp.fusion(False):
        x = x * 2 + 1
        assert gp.stats()["kernels_launched"] == 2


def test_running_out_of_memory_leaves_the_array_to_be_tried_again(fresh):
    x = gp.arange(MIB) + 1
    fresh.set_memory_limit(MIB)
    with pytest.raises(MemoryError):
        gp.evaluate(x)
    fresh.set_memory_limit(None)
    assert x.get()[-1] == MIB
