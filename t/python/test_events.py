"""Events, waits between streams, and pinned memory."""

import types

import numpy as np
import pytest

import gpuarray as gp
from support import assert_same

HOST = np.arange(1 << 20, dtype="i4").reshape(1024, -1)


def test_an_event_follows_pending_arrays_and_times_them(device):
    with gp.Device.new():
        x = gp.asarray(HOST)
        start = gp.Event()
        y = x + 1
        gp.Event(timing=False).synchronize()
        assert gp.stats()["kernels_launched"] == 0
        end = gp.Event()
        assert gp.stats()["kernels_launched"] == 1
    assert end.seconds_since(start) > 0 > start.seconds_since(end)
    assert end.done and (end.native == 0) == (device.backend == "cpu")
    assert_same(y, HOST + 1)


def test_an_event_without_timing_refuses_to_be_timed():
    with pytest.raises(ValueError, match="time"):
        gp.Event(timing=False).seconds_since(gp.Event())


def test_pinned_memory_goes_both_ways_and_numpy_sees_it():
    pinned, x = gp.empty_pinned(HOST.shape, "i4"), gp.empty(HOST.shape, "i4")
    assert pinned.device == gp.Device("cpu") and gp.is_pinned(pinned[1:])
    assert not gp.is_pinned(x) and not gp.is_pinned(HOST)
    view = np.from_dlpack(pinned)
    pinned[...] = HOST
    gp.copy_async(x, pinned)
    gp.copy_async(pinned, x + 1)
    gp.Event(timing=False).synchronize()
    np.testing.assert_array_equal(view, HOST + 1)


def test_copy_async_refuses_memory_that_is_not_pinned():
    x = gp.asarray(HOST)
    with pytest.raises(ValueError, match="pinned"):
        gp.copy_async(x, gp.asarray(HOST, device="cpu"))
    with pytest.raises(TypeError, match=r"gpuarray\.ndarray"):
        gp.copy_async(x, HOST)


@pytest.mark.parametrize("way", ["event", "wait_stream", "make_stream_wait"])
def test_one_context_waits_for_another(way, device):
    if way != "event" and device.backend != "cuda":
        pytest.skip("needs two streams that can wait for each other")
    first, second = gp.Device.new(), gp.Device.new()
    pinned = gp.empty_pinned(HOST.shape, "i4")
    x, y = gp.asarray(HOST, device=first), gp.empty(HOST.shape, "i4", device=second)
    ballast = gp.zeros(1 << (26 if device.info.is_gpu else 16), "i4", device=first)
    for turn in range(1, 4):
        for _ in range(50):
            ballast += 1
            gp.evaluate(ballast)
        gp.copy_async(pinned, x + turn)
        if way == "event":
            second.wait_event(gp.Event(first, timing=False))
        elif way == "wait_stream":
            second.wait_stream(types.SimpleNamespace(cuda_stream=first.stream))
        else:
            first.make_stream_wait(second.stream)
        gp.copy_async(y, pinned)
        assert_same(y, HOST + turn)


def test_cpu_waits_for_an_event_of_any_device():
    x = gp.asarray(HOST) + 1
    event = gp.Event(x.device)
    gp.Device("cpu").wait_event(event)
    assert event.done
