"""Pickles and copies. The files in data/ are as 1.0.0 wrote them: never write them again."""

import copy
import pickle
import pickletools
from pathlib import Path

import numpy as np
import pytest

import gpuarray as gp
from support import assert_same

DATA = Path(__file__).parent / "data"
DTYPES = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]
PROTOCOLS = range(pickle.HIGHEST_PROTOCOL + 1)
TABLE = np.arange(6).reshape(2, 3)
# What the files hold.
SAMPLES = {dtype: TABLE.astype(dtype) for dtype in DTYPES} | {
    "fortran": np.asfortranarray(TABLE),
    "empty": np.empty((0, 3), "f4"),
    "no axes": np.array(-2.5),
}


class Tagged(gp.ndarray):
    pass


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_every_protocol_keeps_values_layout_and_device(protocol, device):
    for host in SAMPLES.values():
        x = gp.asarray(host)
        loaded = pickle.loads(pickle.dumps(x, protocol))
        assert_same(loaded, host)
        assert loaded.device == device and (x.size == 0 or loaded.strides == x.strides)


def test_a_view_is_pickled_without_the_rest_and_loads_writable():
    view = gp.asarray(np.arange(100000))[::-25000]
    data = pickle.dumps(view)
    loaded = pickle.loads(data)
    loaded[0] = 1
    assert len(data) < 300
    assert_same(loaded, np.array([1, 74999, 49999, 24999]))


def test_protocol_5_sends_the_elements_out_of_band():
    host, buffers = np.arange(10000.0), []
    data = pickle.dumps(gp.asarray(host), 5, buffer_callback=buffers.append)
    assert len(data) < 300 and [b.raw().nbytes for b in buffers] == [host.nbytes]
    unaligned = memoryview(b"." + bytes(buffers[0]))[1:]
    assert_same(pickle.loads(data, buffers=[unaligned]), host)


@pytest.mark.once
def test_bfloat16_is_pickled():
    bfloat16 = pytest.importorskip("ml_dtypes").bfloat16
    loaded = pickle.loads(pickle.dumps(gp.asarray([1.5, -2], bfloat16), 5))
    assert loaded.dtype == bfloat16 and gp.asnumpy(loaded).tolist() == [1.5, -2]


@pytest.mark.once
def test_a_pickle_names_only_the_promised_function():
    data = pickle.dumps(gp.asarray(TABLE), 3)
    names = [text for code, text, _ in pickletools.genops(data) if code.name == "GLOBAL"]
    assert names == ["gpuarray._pickle load_array"]


@pytest.mark.parametrize("protocol", [0, 2, 5])
def test_pickles_of_format_1_open(protocol):
    loaded = pickle.loads((DATA / f"arrays-1-protocol-{protocol}.pickle").read_bytes())
    assert list(loaded) == list(SAMPLES)
    assert_same(list(loaded.values()), list(SAMPLES.values()))
    assert loaded["fortran"].strides == (8, 16)
    assert {x.device for x in loaded.values()} == {gp.Device("cpu")}


def test_without_its_device_a_pickle_loads_on_the_current_one_with_a_warning(device):
    with pytest.warns(RuntimeWarning, match=f"loading on {device} what was pickled on cuda99"):
        loaded = pickle.loads((DATA / "array-1-cuda99.pickle").read_bytes())
    assert loaded.device == device
    assert_same(loaded, TABLE)


def test_a_pickle_loads_in_the_current_context_of_its_device():
    with gp.Device.new() as private:
        assert pickle.loads(pickle.dumps(gp.asarray(TABLE))).device == private


@pytest.mark.once
def test_a_newer_or_short_pickle_is_refused():
    load, (version, *fields, data) = gp.asarray(TABLE).__reduce__()
    with pytest.raises(ValueError, match="format 2"):
        load(version + 1, "anything")
    with pytest.raises(ValueError, match="size"):
        load(version, *fields, data[:-8])


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_has_its_own_memory_on_the_same_device(duplicate, device):
    x = gp.asarray(TABLE).T
    with gp.Device("cpu"):
        other = duplicate(x)
    assert (other.device, other.strides, other.base) == (device, x.strides, None)
    other[...] = 0
    assert_same(x, TABLE.T)


@pytest.mark.once
@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_subclasses_and_scalars_stay_what_they_are(duplicate):
    x = Tagged(3, "i4")
    x[...], x.tags = 7, ["a"]
    other = duplicate(x)
    assert type(other) is Tagged and other.tags == ["a"]
    assert (other.tags is x.tags) == (duplicate is copy.copy)
    assert_same(other, np.full(3, 7, "i4"))
    first = total = duplicate(gp.asarray(TABLE)[0, 1])
    total += 1
    assert (int(first), int(total)) == (1, 2)
