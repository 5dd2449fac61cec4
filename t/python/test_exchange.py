"""DLPack, the CUDA Array Interface and shared host memory, with NumPy as the other library."""

import array
import ctypes
import gc
import sys
import threading
import weakref

import numpy as np
import pytest

import gpuarray as gp
from support import assert_same, needs_numpy2, run_python

DTYPES = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]
has_dlpack_1 = pytest.mark.skipif(
    np.lib.NumpyVersion(np.__version__) < "2.1.0", reason="needs NumPy 2.1"
)


class Producer:
    """Another library's array, as far as gpuarray can tell."""

    def __init__(self, x):
        self.x, self.requests = x, []

    def __dlpack_device__(self):
        return self.x.__dlpack_device__()

    def __dlpack__(self, **request):
        self.requests.append(request)
        return self.x.__dlpack__(**request)


class OldProducer(Producer):
    def __dlpack__(self, stream=None):
        return self.x.__dlpack__(stream=stream)


class Interface:
    def __init__(self, x, **changes):
        self.x = x
        self.__cuda_array_interface__ = x.__cuda_array_interface__ | changes


def capsule_function(name, result, *arguments):
    return ctypes.PYFUNCTYPE(result, ctypes.py_object, *arguments)((name, ctypes.pythonapi))


def tensor_of(capsule):
    """The words of a DLManagedTensorVersioned: version, manager, deleter and flags."""
    get = capsule_function("PyCapsule_GetPointer", ctypes.c_void_p, ctypes.c_char_p)
    return (ctypes.c_uint64 * 4).from_address(get(capsule, b"dltensor_versioned"))


@pytest.fixture
def cuda(device):
    if device.backend != "cuda":
        pytest.skip("needs CUDA")


@pytest.mark.parametrize("producer", [Producer, OldProducer, lambda x: x])
def test_dlpack_shares_a_strided_view(producer, device):
    x = gp.asarray(np.arange(12).reshape(3, 4))
    shared = gp.from_dlpack(producer(x[::-1, 1::2]))
    assert shared.device == device
    shared[...] = 0
    assert_same(x, np.arange(12).reshape(3, 4) * [1, 0, 1, 0])


@pytest.mark.once
@needs_numpy2
@pytest.mark.parametrize("dtype", DTYPES)
def test_numpy_shares_memory_both_ways(dtype):
    for host in (np.arange(6).reshape(2, 3).astype(dtype).T, np.ones((), dtype)):
        ours = gp.from_dlpack(host)
        assert_same(ours, host)
        back = np.from_dlpack(ours)
        assert (back.ctypes.data, back.strides) == (host.ctypes.data, host.strides)
    assert np.from_dlpack(gp.from_dlpack(np.empty((0, 3), dtype))).shape == (0, 3)


def test_a_pending_reader_keeps_the_value_from_before_an_export():
    x = gp.asarray(np.arange(4))
    y = x + 1
    gp.from_dlpack(Producer(x))[...] = 9
    assert_same(y, np.arange(4) + 1)
    assert_same(x, np.full(4, 9))


def test_a_copy_is_made_on_request_and_flagged():
    x = gp.asarray(np.arange(4))
    gp.from_dlpack(Producer(x), copy=True)[...] = 9
    gp.from_dlpack(x, copy=True)[...] = 9
    assert_same(x, np.arange(4))
    for copy, flags in [(None, 0), (False, 0), (True, 2)]:
        capsule = x.__dlpack__(max_version=(1, 0), copy=copy)
        assert tensor_of(capsule)[3] == flags


@has_dlpack_1
def test_dlpack_crosses_devices_only_by_a_copy(device):
    host = np.arange(4)
    x = gp.from_dlpack(host, device=device)
    assert x.device == device
    np.testing.assert_array_equal(np.from_dlpack(x, device="cpu"), host)
    with pytest.raises(BufferError, match="type 99"):
        x.__dlpack__(dl_device=(99, 0))
    if device.backend != "cpu":
        with pytest.raises(BufferError, match="needs a copy"):
            x.__dlpack__(dl_device=(1, 0), copy=False)
        with pytest.raises(ValueError, match="needs a copy"):
            gp.from_dlpack(host, device=device, copy=False)


@pytest.mark.once
@has_dlpack_1
def test_a_device_that_we_lack_is_read_through_the_host():
    class Metal(Producer):
        def __dlpack_device__(self):
            return 8, 0

    x = Metal(np.arange(3))
    with pytest.raises(BufferError, match="pass `device`"):
        gp.from_dlpack(x)
    assert_same(gp.from_dlpack(x, device="cpu"), np.arange(3))
    assert x.requests[-1]["dl_device"] == (1, 0)


@pytest.mark.once
@has_dlpack_1
def test_read_only_memory_stays_read_only():
    host = np.arange(3)
    host.flags.writeable = False
    for x in (gp.from_dlpack(host), gp.asarray(host, copy=False)):
        with pytest.raises(ValueError, match="read-only"):
            x[0] = 1
        assert not np.from_dlpack(x).flags.writeable
        with pytest.raises(BufferError, match="read-only"):
            x.__dlpack__(copy=False)
        gp.from_dlpack(OldProducer(x))[...] = 9
        assert host.tolist() == [0, 1, 2]


@pytest.mark.once
def test_a_capsule_is_taken_only_once():
    class Stale(Producer):
        def __dlpack__(self, **request):
            return self.capsule

    x = Stale(np.arange(3))
    x.capsule = x.x.__dlpack__()
    gp.from_dlpack(x)
    with pytest.raises(ValueError, match="no unused DLPack capsule"):
        gp.from_dlpack(x)
    with pytest.raises(AttributeError):
        gp.from_dlpack([1, 2])


@pytest.mark.once
def test_a_refused_tensor_goes_back_to_its_producer():
    host = np.zeros(33, "u1")[1:].view("f8")
    references = sys.getrefcount(host)
    with pytest.raises(ValueError, match="not aligned"):
        gp.from_dlpack(host, copy=False)
    with pytest.raises(ValueError, match="not aligned"):
        gp.asarray(host, copy=False)
    assert sys.getrefcount(host) == references
    assert_same(gp.from_dlpack(host), host)


def test_a_capsule_holds_memory_until_it_goes():
    with gp.Device.new():
        capsules = [gp.asarray(np.ones(999)).__dlpack__(max_version=v) for v in (None, (1, 0))]
        assert gp.stats()["bytes_in_use"] >= 2 * 999 * 8
        del capsules
        assert gp.stats()["bytes_in_use"] == 0


def test_an_import_joins_the_current_context_of_its_device(device):
    if device.backend == "opencl":
        pytest.skip("a new context may have another cl_context")
    x = gp.asarray(np.arange(3))
    with gp.Device.new() as other:
        assert gp.from_dlpack(Producer(x)).device == other


@pytest.mark.once
@pytest.mark.parametrize("share", [gp.from_dlpack, lambda x: gp.asarray(x, copy=False)])
def test_an_owner_lasts_until_a_deleter_on_another_thread(share):
    host = np.arange(4.0)
    alive = weakref.ref(host)
    capsule = share(host)[1:].__dlpack__(max_version=(1, 0))
    del host
    gc.collect()
    assert alive() is not None
    tensor = tensor_of(capsule)
    capsule_function("PyCapsule_SetName", ctypes.c_int, ctypes.c_char_p)(capsule, None)
    # A thread that Python has never seen runs it.
    libc, thread = ctypes.CDLL(None), ctypes.c_ulong()
    libc.pthread_create(ctypes.byref(thread), None, ctypes.c_void_p(tensor[2]), tensor)
    libc.pthread_join(thread, None)
    assert alive() is None


def test_a_deleter_may_run_after_the_interpreter_has_ended():
    done = run_python("""if True:
        import ctypes, numpy, gpuarray as gp
        api, libc = ctypes.pythonapi, ctypes.CDLL(None)
        api.PyCapsule_GetPointer.restype = ctypes.POINTER(ctypes.c_void_p)
        kept = gp.asarray(numpy.ones(9), device="cpu", copy=False), gp.from_dlpack(numpy.ones(9))
        for x in (gp.asarray(numpy.ones(9), device="cpu", copy=False), gp.asarray([1, 2])):
            capsule = ctypes.py_object(x.__dlpack__(max_version=(1, 0)))
            tensor = api.PyCapsule_GetPointer(capsule, b"dltensor_versioned")
            api.PyCapsule_SetName(capsule, None)
            libc["__cxa_atexit"](ctypes.c_void_p(tensor[2]), tensor, None)
    """)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.once
def test_threads_share_and_release_host_memory():
    host = np.zeros((4, 8))
    references = sys.getrefcount(host)

    def work(row):
        for _ in range(200):
            gp.asarray(host, device="cpu", copy=False)[row] += 1

    threads = [threading.Thread(target=work, args=(row,)) for row in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (host == 200).all() and sys.getrefcount(host) == references


def test_asarray_shares_host_memory_only_on_request_and_on_cpu(device):
    host = np.arange(6).reshape(2, 3)
    gp.asarray(host)[...] = 9
    gp.asarray(Producer(host), device="cpu", copy=False)[0, 0] = 7
    if device.backend == "cpu":
        gp.asarray(host.T, copy=False)[2] = 8
        assert host.tolist() == [[7, 1, 8], [3, 4, 8]]
    else:
        with pytest.raises(ValueError, match="avoid copy"):
            gp.asarray(host, copy=False)


@pytest.mark.once
def test_asarray_shares_any_buffer_and_refuses_what_needs_a_copy():
    numbers = array.array("f", [1, 2])
    gp.asarray(numbers, copy=False)[0] = 5
    assert numbers.tolist() == [5, 2]
    record = np.zeros(3, "i4,i1")
    for x, dtype in [([1], None), (1, None), (np.ones(2), "f4"), (np.ones(2, ">f8"), None)]:
        with pytest.raises(ValueError, match=r"avoid copy|byte order"):
            gp.asarray(x, dtype, copy=False)
    with pytest.raises(ValueError, match="not multiples"):
        gp.asarray(record["f0"], copy=False)


def test_asarray_shares_a_tensor_on_a_device_unless_told_to_copy(device):
    if device.backend == "cpu":
        pytest.skip("the host's memory is copied")
    x = gp.asarray(np.arange(3))
    gp.array(Producer(x))[...] = 9
    with gp.Device("cpu"):
        gp.asarray(Producer(x))[0] = 7
    assert_same(x, np.array([7, 1, 2]))
    assert gp.asarray(Producer(x), device="cpu").device == gp.Device("cpu")


def test_only_cuda_has_the_cuda_array_interface(device):
    assert hasattr(gp.asarray([1]), "__cuda_array_interface__") == (device.backend == "cuda")


def test_the_cuda_array_interface_describes_a_view(cuda, device):
    x = gp.asarray(np.arange(12, dtype="f4").reshape(3, 4))
    whole, part = x.__cuda_array_interface__, x[1:, ::-2].__cuda_array_interface__
    assert (whole["version"], whole["typestr"], whole["strides"]) == (3, "<f4", None)
    assert (part["shape"], part["strides"], part["stream"]) == ((2, 2), (16, -8), device.stream)
    assert part["data"] == (whole["data"][0] + 28, False)
    assert x[:0].__cuda_array_interface__["data"][0] == 0
    gp.asarray(Interface(x[1:, ::-2]))[...] = 0
    assert_same(x[2], np.array([8, 0, 10, 0], "f4"))


def test_the_cuda_array_interface_keeps_its_owner_and_is_checked(cuda):
    with gp.Device.new():
        owner = Interface(gp.asarray(np.arange(3)))
        alive, shared = weakref.ref(owner), gp.asarray(owner)
        with pytest.raises(TypeError, match="masked"):
            gp.asarray(Interface(shared, mask=owner))
        with pytest.raises(ValueError, match="not in the memory of a GPU"):
            gp.asarray(Interface(shared, data=(np.ones(3).ctypes.data, False)))
        del owner
        assert alive() is not None
        del shared
        gc.collect()
        assert alive() is None and gp.stats()["bytes_in_use"] == 0
