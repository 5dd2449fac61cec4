"""Sharing GPU memory with PyTorch, CuPy and JAX, in one process.

In the tests of order, one side queues far more work than it takes the other to start, on kernels
that are already compiled. The last test shows that this exposes a missing wait.
"""

import contextlib
import os

import numpy as np
import pytest

import gpuarray as gp
from support import assert_same

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

DTYPES = ["?", "i1", "i2", "i4", "i8", "u1", "f2", "f4", "f8", "c8", "c16"]
LONG = 1 << 26
STEPS = 100


class Torch:
    def __init__(self):
        self.xp = pytest.importorskip("torch")
        if not self.xp.cuda.is_available():
            pytest.skip("this PyTorch cannot use the GPU")

    def put(self, host):
        return self.xp.from_numpy(host).cuda()

    def get(self, x):
        return x.cpu().numpy()

    def address(self, x):
        return x.data_ptr()

    def by_asarray(self, x):
        return self.xp.as_tensor(x, device="cuda")

    def new_stream(self):
        return self.xp.cuda.stream(self.xp.cuda.Stream())

    def current_stream(self):
        return self.xp.cuda.current_stream()


class CuPy:
    def __init__(self):
        self.xp = pytest.importorskip("cupy")
        self.put = self.by_asarray = self.xp.asarray
        self.get = self.xp.asnumpy

    def address(self, x):
        return x.data.ptr

    def new_stream(self):
        return self.xp.cuda.Stream(non_blocking=True)

    def current_stream(self):
        return self.xp.cuda.get_current_stream()


class Jax:
    def __init__(self):
        jax = pytest.importorskip("jax")
        if jax.default_backend() != "gpu":
            pytest.skip("this JAX cannot use the GPU")
        jax.config.update("jax_enable_x64", True)
        self.xp = jax.numpy
        self.put = self.by_asarray = self.xp.asarray
        self.get = np.asarray

    def address(self, x):
        return x.unsafe_buffer_pointer()


class Interface:
    """Offers an array through the CUDA Array Interface alone."""

    def __init__(self, x):
        self.x, self.__cuda_array_interface__ = x, x.__cuda_array_interface__


@pytest.fixture(params=[Torch, CuPy, Jax])
def peer(request, device):
    if device.backend != "cuda":
        pytest.skip("needs CUDA")
    return request.param()


@pytest.fixture(params=["default stream", "own stream"])
def stream(request, peer):
    if request.param == "own stream" and isinstance(peer, Jax):
        pytest.skip("JAX chooses its streams")
    with peer.new_stream() if request.param == "own stream" else contextlib.nullcontext():
        yield request.param


def address(x):
    return x.__cuda_array_interface__["data"][0]


def long_zeros():
    x = gp.ndarray(LONG, "i4")
    x[...] = 0
    return x


def keep_us_busy(x):
    for _ in range(STEPS):
        x += 1
        gp.evaluate(x)


def keep_busy(theirs):
    for _ in range(STEPS):
        theirs += 1
    return theirs


def ends(x):
    return int(x[0]), int(x[-1])


def test_memory_is_shared_both_ways(peer):
    for dtype in DTYPES:
        host = np.arange(24).reshape(2, 3, 4).astype(dtype)
        theirs, ours = peer.put(host), gp.asarray(host)
        for imported in (gp.from_dlpack(theirs), gp.asarray(theirs)):
            assert_same(imported, host)
            assert address(imported) == peer.address(theirs)
        for exported in (peer.xp.from_dlpack(ours), peer.by_asarray(ours)):
            np.testing.assert_array_equal(peer.get(exported), host, strict=True)
        assert peer.address(peer.xp.from_dlpack(ours)) == address(ours)


def test_transposed_and_empty_arrays_travel(peer):
    host = np.arange(12, dtype="f4").reshape(3, 4)
    assert_same(gp.from_dlpack(peer.put(host).T), host.T)
    # JAX's interface neither waits for its array nor names a stream.
    if not isinstance(peer, Jax):
        assert_same(gp.asarray(Interface(peer.put(host).T)), host.T)
    assert_same(gp.from_dlpack(peer.put(host[:0])), host[:0])
    for view in (lambda x: x.T, lambda x: x[:0]):
        found = peer.get(peer.xp.from_dlpack(view(gp.asarray(host))))
        np.testing.assert_array_equal(found, view(host), strict=True)


def test_jax_takes_a_copy_of_any_view_through_asarray():
    jnp, host = pytest.importorskip("jax.numpy"), np.arange(12, dtype="f4").reshape(3, 4)
    ours = gp.asarray(host)
    if ours.device.backend == "cuda":
        Jax()
    theirs = jnp.asarray(ours[::-1, 1:]), jnp.asarray(ours)
    ours[...] = 0
    for found, expected in zip(theirs, (host[::-1, 1:], host), strict=True):
        np.testing.assert_array_equal(np.asarray(found), expected, strict=True)


def test_we_wait_for_their_queued_work(peer, stream):
    theirs = peer.put(np.zeros(1, "i4")) + peer.xp.from_dlpack(long_zeros())
    routes = [gp.from_dlpack, gp.asarray]
    if isinstance(peer, CuPy) or (isinstance(peer, Torch) and stream == "default stream"):
        routes.append(lambda x: gp.asarray(Interface(x)))
    for turn, route in enumerate(routes * 2, 1):
        theirs = keep_busy(theirs)
        assert ends(route(theirs)) == (turn * STEPS,) * 2


def test_they_wait_for_our_queued_work(peer, stream):
    routes = [peer.xp.from_dlpack]
    if isinstance(peer, CuPy) or stream == "default stream":
        routes.append(peer.by_asarray)
    for route in routes * 3:
        ours = long_zeros()
        keep_us_busy(ours)
        assert ends(route(ours)) == (STEPS, STEPS)


def test_our_memory_is_not_reused_while_they_have_yet_to_read_it(peer, stream):
    routes = [peer.xp.from_dlpack] + [peer.by_asarray] * (stream == "default stream")
    ballast = peer.xp.from_dlpack(long_zeros()) + 0
    for route in routes:
        tops = []
        for number in range(5):
            ours = long_zeros() + number
            theirs = route(ours)
            ballast = keep_busy(ballast)
            tops.append(theirs.max())
            del ours, theirs
        assert [int(top) for top in tops] == list(range(5))


def test_streams_are_ordered_by_hand_or_shared(peer, stream, device):
    if isinstance(peer, Jax):
        pytest.skip("JAX does not show its streams")
    ours = long_zeros()
    theirs, current = peer.xp.from_dlpack(ours), peer.current_stream()
    for _ in range(3):
        keep_busy(theirs)
        device.wait_stream(current)
        keep_us_busy(ours)
        device.make_stream_wait(current)
    assert ends(theirs) == (6 * STEPS,) * 2
    ours = gp.from_dlpack(theirs, device=gp.Device.new(device, current))
    keep_busy(theirs)
    keep_us_busy(ours)
    assert ends(theirs) == (8 * STEPS,) * 2


def test_an_export_without_a_stream_is_seen_unfinished(peer):
    if isinstance(peer, Jax):
        pytest.skip("PyTorch and CuPy show it")

    class Unordered:
        def __dlpack_device__(self):
            return ours.__dlpack_device__()

        def __dlpack__(self, **request):
            return ours.__dlpack__(**request | {"stream": -1})

    seen = []
    for _ in range(5):
        ours = long_zeros()
        gp.synchronize()
        keep_us_busy(ours)
        seen.append(int(peer.xp.from_dlpack(Unordered())[-1]))
        gp.synchronize()
    assert min(seen) < STEPS
