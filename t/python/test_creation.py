"""The functions that make arrays."""

import numpy as np
import pytest

import gpuarray as gp
from outcomes import assert_agrees, assert_fails_alike, lines, needs_recent_numpy
from support import sweep


@lines("""
    xp.zeros((2, 3)), xp.ones((2, 3)), xp.full((2, 3), 1.5)
    xp.arange(2, 11, 3)
    xp.eye(3, 4, 1), xp.tri(3, 4, -1)
    xp.triu(m, 1), xp.diag(v, -1)
    tuple(xp.meshgrid(v, v[:2]))
    xp.indices((2, 3))
""")
def test_each_device_makes_numpys_arrays(line):
    assert_agrees(line)


@lines("""
    xp.linspace(-1, 2, 7)
    xp.geomspace(1, 1000, 4)
    xp.hamming(8)
""")
def test_each_device_spaces_numbers_as_numpy_does(line):
    assert_agrees(line, ulps=16)


@sweep
@needs_recent_numpy
@lines("""
    xp.zeros(3), xp.zeros(()), xp.zeros([0, 2], bool), xp.ones(np.int8(2), complex)
    xp.zeros(v[:2], "uint8"), xp.ones(s, None), xp.ones(np.array([1, 2]), int)
    xp.full(2, True), xp.full(2, 3), xp.full(2, 1j), xp.full(2, np.float32(1)), xp.full(2, 2**63)
    xp.full((2, 4), f), xp.full((2, 2), [1, 2], "int8"), xp.full(2, 2.7, int), xp.full(2, 2, bool)
    xp.full(2, 10**30, float), xp.full(2, float("nan")), xp.full(2, s, "float16")
    xp.full(5, v[None]), xp.full((), [3])
    xp.zeros_like(f), xp.ones_like([[1, 2]]), xp.full_like(v, 2.5), xp.full_like(m, f, float)
    xp.zeros_like(m, shape=(2,)), xp.ones_like(3.0), xp.empty_like(m, "int8", shape=4).shape
    xp.copy([1, 2]), xp.copy(m.T, "C"), xp.ascontiguousarray(s), xp.asfortranarray(2, float)
    xp.require(m.T, "float32", ["C", "W"]), xp.require(v) is v, xp.require(m, None, "CA") is m
    x = xp.require(xp.broadcast_to(v, (2, 5)), requirements="W"); x[0] = 0; x, v
    x = xp.require(m[1:], requirements=["OWNDATA"]); x[0] = 0; x, m
    x = xp.copy(v); x[0] = 9; x, v
    xp.asarray_chkfinite(f), xp.asarray_chkfinite([1, 2], "int8")
    xp.fromiter(range(4), "int16"), xp.fromiter(iter([1.5, 2, 3]), float, 2)
    xp.frombuffer(b"abcdef", "uint8", 3, 1), xp.frombuffer(bytes(16))
    xp.frombuffer(b"abcd", ">i2") + 0
    xp.fromstring("1, 2, 3", int, sep=","), xp.fromstring("1 2 3", count=2, sep=" ")
    xp.fromfunction(lambda i, j, k: i * k + j, (2, 3), k=10), xp.fromfunction(abs, (3,), dtype=int)
    xp.arange(4), xp.arange(3.0), xp.arange(5, 1), xp.arange(5, 1, -1), xp.arange(stop=3)
    xp.arange(start=1, stop=4, step=2), xp.arange(s), xp.arange(np.int8(3)), xp.arange(0, 3, None)
    xp.arange(np.float32(3)), xp.arange(np.uint64(3)), xp.arange(True), xp.arange(2, dtype=bool)
    xp.arange(1, 2, 0.1), xp.arange(0, 5, 0.5, int), xp.arange(-3, 3, 1.5, "int8")
    xp.arange(3, dtype=complex), xp.arange(0, 4 + 4j, 1 + 0.5j)
    xp.arange(2**63, 2**63 + 2), xp.arange(0, -(2**70), -(2**68), float)
    xp.arange(2**60, 2**60 + 3), xp.arange(2**64 - 1, 2**64 - 6, -2, dtype="uint64")
    xp.eye(2), xp.eye(2, 3, -1, bool), xp.eye(0)
    xp.eye(2, k=5), xp.eye(2, k=2**70), xp.identity(3, "int8")
    xp.tri(3), xp.tri(2, 4, 1, int), xp.tri(-1)
    xp.tril(v), xp.triu(c, -1), xp.tril([[1, 2], [3, 4]])
    xp.diag(m), xp.diag(m, 2), xp.diag(m, -9), xp.diag([1, 2], 1), xp.diagflat(m[:2, :2], -1)
    xp.diagonal(c, 1, 2, 0), xp.diagonal(e), xp.diagflat(3), xp.diag(v[:0], 1)
    xp.vander(v), xp.vander(f, 3, True), xp.vander([True, False]), xp.vander(v, 0), xp.vander([])
    xp.fill_diagonal(m, 9); m
    xp.fill_diagonal(m.T, [7, 8.5]); m
    x = xp.zeros((7, 2), int); xp.fill_diagonal(x, [1, 2, 3], wrap=True); x
    x = xp.zeros((2, 2, 2)); xp.fill_diagonal(x, v); x
    xp.meshgrid(), xp.meshgrid(v), xp.meshgrid(v, f, [1, 2]), xp.meshgrid(m, 3, indexing="ij")
    xp.meshgrid(v, f, sparse=True), xp.meshgrid(v, f, copy=False)
    x, y = xp.meshgrid(v, f); x[0] = 0; x, v
    xp.indices((2, 1, 3), "int8"), xp.indices((2, 3), sparse=True), xp.indices(()), xp.indices([0])
    xp.mgrid[:3], xp.mgrid[0:2, 1:6:2], xp.mgrid[0:1:3j, -1:1], xp.mgrid[0:1:0.25], xp.mgrid[:2,]
    xp.ogrid[:3], xp.ogrid[0:2, 0:1:5j], xp.ogrid[1:2:1j], xp.ogrid[3:1, 0:1:0.5]
""")
def test_arguments_mean_what_they_do_in_numpy(line):
    assert_agrees(line)


@sweep
@needs_recent_numpy
@lines("""
    xp.linspace(0, 1), xp.linspace(0, 1, 0), xp.linspace(2, 3, 1), xp.linspace(0, 1, 4, False)
    xp.linspace(0, 1j, 3), xp.linspace(-1, 10, 5, dtype=int), xp.linspace(np.float32(0), 1, 3)
    xp.linspace(v, 9, 3), xp.linspace(f, m, 3, axis=-1), xp.linspace([0, 1], [[2], [3]], 3, axis=1)
    xp.linspace(0, 1, 5, retstep=True), xp.linspace(f, 1, 2, False, True)
    xp.linspace(False, True, 3)
    xp.linspace(0, 1, 1, retstep=True)
    xp.logspace(0, 3, 4), xp.logspace(0, 3, 3, False, 2, "float32"), xp.logspace(f, 2, 3, axis=1)
    xp.logspace(0, 2, 3, base=[2, 3]), xp.logspace([0, 1], 2, 3, base=[[2], [3]], axis=-1)
    xp.geomspace(-1, -8, 4), xp.geomspace(1j, 1000j, 4), xp.geomspace(-1 + 0j, 1 + 0j, 5)
    xp.geomspace(v, 100, 3, axis=1), xp.geomspace(1, 16, 4, False), xp.geomspace(2, 3, 1)
    xp.geomspace(1, 9, 3, dtype="float32"), xp.geomspace(f[:1], f[2], 3), xp.geomspace(1, 2, 0)
    [w(n) for w in (xp.bartlett, xp.blackman, xp.hamming, xp.hanning) for n in (-1, 0, 1, 3, 12)]
    xp.kaiser(9, 14), xp.kaiser(4, 0), xp.kaiser(1, 3), xp.kaiser(0, 1)
""")
def test_spacing_arguments_mean_what_they_do_in_numpy(line):
    assert_agrees(line, ulps=16)


@sweep
@lines("""
    xp.zeros((2, 3, 4), order="F"), xp.empty((2, 3), order="f"), xp.full((2, 4), f, order="F")
    xp.eye(2, 3, order="F"), xp.asfortranarray(m)
    xp.ascontiguousarray(m.T), xp.require(m, None, "F")
    [xp.zeros_like(x, order=o) for x in (c, c.T, xp.moveaxis(c, 0, 2)) for o in "CFAK"]
    [xp.empty_like(x, shape=n) for x in (c.T, xp.moveaxis(c, 0, 2)) for n in ((5, 6), (5, 6, 7))]
    [xp.copy(x, o) for x in (c, c.T, xp.moveaxis(c, 0, 2)[::-1]) for o in "CFAK"]
""")
def test_elements_lie_in_the_order_asked_for(line):
    assert_agrees(f"[x.strides for x in ({line})]")


@pytest.mark.once
@needs_recent_numpy
@lines("""
    xp.zeros(-1)
    xp.zeros(2.0)
    xp.zeros(2, order="K")
    xp.zeros(2, like=[1])
    xp.zeros_like(v, order="X")
    xp.empty((2**32, 2**32))
    xp.full(2, 300, "int8")
    xp.full(2, v)
    xp.require(v, requirements="CF")
    xp.require(v, requirements="Q")
    xp.asarray_chkfinite([1, float("inf")])
    xp.fromiter(range(2), int, 3)
    xp.frombuffer(b"abc", "int16")
    xp.arange()
    xp.arange(0, 3, 0)
    xp.arange(float("nan"))
    xp.arange(3, dtype=bool)
    xp.linspace(0, 1, -1)
    xp.linspace(0, 1, 2.0)
    xp.linspace(v, f)
    xp.linspace(0, 1, axis=1)
    xp.geomspace(0, 1)
    xp.geomspace(1, f)
    xp.eye(-1)
    xp.diag(c)
    xp.diagonal(v)
    xp.diagonal(m, 0, 1, 1)
    xp.diagonal(m, 0, 0, 2)
    xp.diagonal(m)[0] = 1; m
    xp.vander(m)
    xp.fill_diagonal(v, 0)
    xp.fill_diagonal(c, 0)
    xp.meshgrid(v, indexing="yx")
    xp.indices((-1,))
""")
def test_bad_arguments_raise_numpys_errors(line):
    assert_fails_alike(line)


@pytest.mark.once
def test_an_array_goes_to_the_device_asked_for_or_else_to_that_of_its_operands():
    other = gp.Device.new("cpu")
    x = gp.ones(3, device=other)
    made = [
        *(x, gp.zeros(2, like=x), gp.zeros_like(x), gp.zeros_like([1], device=other)),
        *(
            gp.full(3, x),
            gp.full(2, [1, 2], device=other),
            gp.full_like(gp.ones(3), 1, device=other),
        ),
        *(gp.arange(3, device=other), gp.arange(x[0]), gp.eye(2, like=x), gp.tri(2, device=other)),
        *(gp.linspace(0, x), gp.linspace([0], 1, device=other), gp.logspace(0, 1, base=x)),
        *(gp.geomspace(x, 2), gp.hanning(3, device=other), gp.indices((2,), device=other)),
        *(*gp.meshgrid([1], x), gp.vander(x), gp.fromiter([1], int, device=other)),
    ]
    assert [array.device for array in made] == [other] * len(made)


def test_a_fill_takes_no_memory_until_it_is_needed():
    before = gp.stats()["bytes_in_use"]
    x = gp.zeros_like(gp.ones((1 << 20, 1 << 10), order="F"))
    assert gp.stats()["bytes_in_use"] <= before
    assert x.strides == (8, 8 << 20)


@pytest.mark.once
def test_arange_refuses_to_wrap_round():
    with pytest.raises(OverflowError, match="259 does not fit uint8"):
        gp.arange(250, 260, dtype="uint8")


@pytest.mark.once
def test_frombuffer_copies():
    buffer = bytearray(b"ab")
    x = gp.frombuffer(buffer, np.uint8)
    buffer[0] = 0
    assert gp.asnumpy(x).tolist() == [97, 98]


@sweep
@pytest.mark.parametrize(
    "bounds", [(3,), (-2,), (2.5,), (1, 2, 0.25), (5, 0, -2), (0.5, 3), (True,)]
)
def test_a_range_of_plain_numbers_is_that_of_numpys_scalars(bounds):
    for given in (bounds, [np.array(bound)[()] for bound in bounds]):
        made, expected = gp.arange(*given), np.arange(*bounds)
        assert (made.dtype, made.tolist()) == (expected.dtype, expected.tolist())
