"""Choosing devices, and using several at once."""

import asyncio
import re
import threading

import numpy as np
import pytest

import gpuarray as gp
from support import assert_same, run_python


def test_a_with_block_chooses_where_new_arrays_go(device):
    other = gp.Device.new(device)
    with other:
        assert gp.zeros(1).device == gp.get_device() == other != device
        with device:
            assert gp.zeros(1).device == device
        assert gp.ones(1, device=device.name).device == device
    assert gp.zeros(1).device == device


def test_results_stay_beside_their_operands(device):
    x = gp.arange(3)
    with gp.Device.new("cpu"):
        results = [x + np.arange(3), gp.concatenate([[1], x]), x[[0]], gp.where([True], x, 0)]
    assert {result.device for result in results} == {device}


def test_arrays_of_two_devices_mix_only_after_a_copy(device):
    here, there = gp.arange(3), gp.arange(3, device=gp.Device.new("cpu"))
    with pytest.raises(ValueError, match=r"different contexts.* to_device"):
        here + there
    gp.evaluate(here, there, here + 1)
    assert here.to_device(device) is here
    assert_same(here + there.to_device(device), np.array([0, 2, 4]))


@pytest.mark.once
def test_a_block_holds_for_its_own_thread_and_task_alone():
    other, seen = gp.Device.new("cpu"), []

    async def inside():
        with other:
            await asyncio.sleep(0)

    async def outside():
        seen.append(gp.get_device())

    async def both():
        await asyncio.gather(inside(), outside())

    asyncio.run(both())
    with other:
        thread = threading.Thread(target=lambda: seen.append(gp.get_device()))
        thread.start()
        thread.join()
    assert len(seen) == 2
    assert other not in seen


def test_devices_are_listed_and_described(device):
    assert device.info in gp.devices()
    assert gp.Device(device.name) == device
    assert repr(device) == f"Device({device.name!r})"
    assert device in gp.__array_namespace_info__().devices()


@pytest.mark.once
def test_a_device_that_does_not_open_says_why():
    with pytest.raises(gp.DeviceUnavailableError, match="cuda"):
        gp.Device("cuda:999")
    with pytest.raises(ValueError, match="tpu"):
        gp.zeros(1, device="tpu")
    done = run_python("import gpuarray; gpuarray.zeros(1)", GPUARRAY_DEVICE="opencl9:9")
    assert re.search(r"DeviceUnavailableError: .*opencl9:9", done.stderr)


@pytest.mark.once
def test_set_device_overrides_the_environment():
    source = "import gpuarray as gp; gp.set_device('cpu'); print(gp.zeros(1).device)"
    assert run_python(source, GPUARRAY_DEVICE="opencl9:9").stdout == "cpu\n"


def test_stats_count_memory_and_kernels(device):
    with gp.Device.new(device):
        x = gp.ones(2**20, "int8")
        gp.synchronize()
        assert gp.stats()["kernels_launched"] == 1
        assert gp.stats()["bytes_in_use"] >= x.nbytes
        del x
        assert gp.stats()["bytes_in_use"] == 0
        assert gp.stats()["peak_bytes"] >= 2**20
        assert "kernels_compiled" in gp.stats()
