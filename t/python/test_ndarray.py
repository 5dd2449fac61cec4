"""The array class: attributes, indexing, operators and conversions."""

import operator
import weakref

import numpy as np
import pytest

import gpuarray as gp
from support import assert_same, like_numpy, needs_numpy2, sweep

X = np.arange(24).reshape(2, 3, 4)
S = np.s_
KEYS = [
    *(1, -1, (), ..., None, S[::-1], S[1, ..., None], S[:, 5:0:-2], S[-(2**70) : 2**70], (1, 2, 3)),
    *([1, 0, 1], ([0, 1], slice(None), [3, 0]), np.array([[1], [0]]), [], range(2), np.int8(1)),
    *(X > 10, (slice(None), [True, False, True]), True, (0, np.array(1))),
]


@sweep
def test_attributes_are_numpys():
    for view in (lambda x: x, lambda x: x.T, lambda x: x[::-1, 1:, ::2]):
        ours, theirs = view(gp.array(X)), view(X.copy())
        for name in ("shape", "strides", "ndim", "size", "itemsize", "nbytes", "dtype"):
            assert getattr(ours, name) == getattr(theirs, name)
        assert repr(ours.flags) == repr(theirs.flags)


@sweep
@pytest.mark.parametrize("key", KEYS, ids=range(len(KEYS)))
def test_reading_and_writing_through_an_index(key):
    def program(xp, x):
        picked = x[key].copy()
        x[key] *= -2
        return picked, x

    like_numpy(program, X)


@sweep
@pytest.mark.parametrize("key", [2, 2**70, 1.0, "a", [0.5], (0, 0, 0, 0), (..., ...), [True]])
def test_a_bad_index_is_an_index_error(key):
    with pytest.raises(IndexError):
        gp.array(X)[key]


def test_a_view_shares_its_elements_and_knows_its_base():
    x = gp.zeros(6)
    view = x.reshape(2, 3)[:, 1]
    view += 1
    assert view.base is x
    assert x.base is None
    assert_same(x, np.array([0.0, 1, 0, 0, 1, 0]))


def test_an_element_is_a_copy_so_that_swapping_works():
    x = gp.arange(3)
    x[0], x[2] = x[2], x[0]
    assert x.tolist() == [2, 1, 0]


@sweep
def test_a_scalar_result_is_immutable_and_hashable():
    total = best = gp.arange(4).sum()
    total += 0.5
    assert (total, best) == (6.5, 6)
    assert {6: "found"}[best] == "found"
    assert (f"{total:.2f}", round(total), str(best), "abcdefg"[best]) == ("6.50", 6, "6", "g")
    assert gp.isscalar(best)
    with pytest.raises(TypeError):
        hash(gp.zeros(()))


OPERATORS = "add sub mul truediv floordiv mod pow lshift rshift and_ or_ xor lt le eq ne gt ge"


@sweep
@pytest.mark.parametrize("name", OPERATORS.split())
def test_operators_take_arrays_numbers_and_lists_on_either_side(name):
    f = getattr(operator, name)
    for other in (2, [1, 2, 3, 4], np.arange(1, 5), np.int64(3)):
        like_numpy(lambda xp, x, o=other: (f(x, o), f(o, x)), X % 5 + 1, rtol=1e-15)


@sweep
def test_in_place_operators_keep_the_array():
    x = same = gp.arange(4.0).reshape(2, 2)
    x += 1
    x **= 2
    x @= gp.eye(2)[::-1]
    assert x is same
    assert_same(x, np.array([[4.0, 1], [16, 9]]))
    assert_same(divmod(-x, 3), divmod(-x.get(), 3))


@pytest.mark.once
def test_operators_leave_unknown_classes_their_turn():
    class Other:
        def __radd__(self, left):
            return "other's"

    assert gp.ones(2) + Other() == "other's"
    assert (gp.ones(2) == None) is False  # noqa: E711
    with pytest.raises(TypeError):
        gp.ones(2) + "text"


@sweep
@pytest.mark.parametrize(
    "value", [True, np.int8(-3), np.uint64(2**64 - 1), np.float16(0.1), 0.1, np.complex64(1 - 2j)]
)
def test_item_is_the_python_number(value):
    item = gp.array([value]).item()
    assert (item, type(item)) == (np.array(value).item(), type(np.array(value).item()))


@sweep
def test_conversions_to_numbers_need_one_element():
    assert (int(gp.array(2.9)), float(gp.array(2)), complex(gp.array(1j))) == (2, 2.0, 1j)
    assert gp.array(X).item(5) == gp.array(X).item(0, 1, 1) == 5
    for x in (gp.ones(2), gp.ones(0)):
        with pytest.raises(ValueError, match="ambiguous"):
            bool(x)
        with pytest.raises(TypeError):
            float(x)
    with pytest.raises(TypeError):
        range(gp.array(1.0))


@sweep
def test_assigning_a_number_that_the_dtype_cannot_hold_is_an_error():
    x = gp.zeros(2, "int8")
    for value, error in ((300, OverflowError), (np.nan, ValueError), (1j, TypeError)):
        with pytest.raises(error):
            x[0] = value
    assert not x.any()


@sweep
def test_methods():
    def program(xp, x):
        y, z = x.copy(), x.T.copy("F")
        y.fill(3)
        z.flat[::5] = [-1, -2]
        x[:, ::-1].sort(1)
        return (
            *(y, z, x, x.flatten("F"), x.transpose(1, 0, 2), x.reshape(4, -1), x.T.flat[[1, 7]]),
            *(x.astype("float32"), x.view("int32"), x.byteswap(), x.conj(), x.cumsum(1)),
        )

    like_numpy(program, X)
    x = gp.array(X).T
    assert (x.tolist(), x.tobytes(), x.tobytes("F")) == (X.T.tolist(), X.T.tobytes(), X.tobytes())
    assert [row.tolist() for row in x] == X.T.tolist()
    assert (5 in x, 99 in x, len(x), list(x.flat)[1]) == (True, False, 4, 12)


def test_real_and_imag_are_views():
    def program(xp, z):
        z.real[0] = 7
        z[::-1].imag = [1, 2, 3]
        return z

    like_numpy(program, np.array([1 + 1j, 2 + 2j, 3 + 3j]))


@sweep
def test_an_array_can_be_made_read_only_and_back():
    x = gp.zeros(3)
    x.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        x[1:] = 1
    x.setflags(write=True)
    x[0] = 1
    assert x.tolist() == [1, 0, 0]
    with pytest.raises(ValueError, match="WRITEABLE"):
        gp.broadcast_to(x, (2, 3)).flags.writeable = True


@sweep
def test_host_arrays_of_any_layout_are_copied_in():
    unaligned = np.zeros(25, "uint8")[1:].view("float64")
    for host in (X.T, X[::-1, :, ::2], np.broadcast_to(X[0, 0], (2, 4)), unaligned, X[:0]):
        assert_same(gp.asarray(host), host)
    assert_same(gp.asarray(X.astype(">i4")), X.astype("int32"))
    assert_same(gp.array([[gp.array(1), 2.5], gp.arange(2)]), np.array([[1, 2.5], [0, 1]]))
    for bad in (["a"], [None], np.ma.masked_array([1])):
        with pytest.raises(TypeError):
            gp.asarray(bad)


@sweep
def test_asarray_copies_only_when_it_must():
    x = gp.array(X)
    assert gp.asarray(x) is x
    assert x.astype(x.dtype, copy=False) is x
    assert not gp.shares_memory(gp.array(x), x)
    with pytest.raises(ValueError, match="copy"):
        gp.asarray(x, float, copy=False)


@needs_numpy2
@sweep
@pytest.mark.parametrize(
    "host",
    [
        *(X, X / 7, X > 3, np.float32(1.5), X.astype("uint8"), X * 1j, np.zeros((0, 3))),
        *(np.zeros(0), np.arange(3000.0) / 3, np.arange(6000, dtype="int16").reshape(3, 200, 10)),
    ],
    ids=range(10),
)
def test_text_is_numpys(host):
    host = np.asarray(host)
    assert str(gp.array(host)) == str(host)
    if np.lib.NumpyVersion(np.__version__) >= "2.2.0":
        assert repr(gp.array(host)) == repr(host)
        with gp.printoptions(precision=2, edgeitems=1, linewidth=30):
            assert repr(gp.array(host)) == repr(host)


def test_printing_a_huge_array_reads_only_its_edges():
    assert str(gp.broadcast_to(gp.ones(1, "int8"), (2**50,))) == "[1 1 1 ... 1 1 1]"


@pytest.mark.once
def test_subclasses_and_weak_references():
    class Tagged(gp.ndarray):
        pass

    x = gp.ones(2).view(Tagged)
    x.tag = 1
    reference = weakref.ref(x)
    assert_same(x + x, np.array([2.0, 2]))
    del x
    assert reference() is None


def test_bfloat16_is_that_of_ml_dtypes():
    ml_dtypes = pytest.importorskip("ml_dtypes")
    x = gp.array([1, 2.5], gp.bfloat16)
    assert_same(x * 3, np.array([3, 7.5], ml_dtypes.bfloat16))
    assert repr(x) == "array([1. , 2.5], dtype=bfloat16)"
    assert gp.isdtype(x.dtype, "real floating")
    assert gp.finfo(x.dtype).eps == 2**-7


@sweep
def test_a_foreign_byte_order_is_refused():
    x, swapped = gp.ones(2), np.dtype(float).newbyteorder()
    for attempt in (x.view, x.astype, lambda dtype: gp.array([1], dtype)):
        with pytest.raises(TypeError, match="byte order"):
            attempt(swapped)
    assert gp.result_type(np.ones(1, swapped), x) == x.dtype


@sweep
@needs_numpy2
def test_assigned_numbers_are_converted_straight_to_the_dtype():
    for dtype, value in [
        ("uint64", [2**63 + 1, 1]),
        ("int64", [2**60 + 1, 1.0]),
        ("f4", [2**70, 1]),
    ]:
        x = gp.zeros(2, dtype)
        x[:] = value
        assert_same(x, np.array(value, dtype))
    x = gp.zeros(2, "uint8")
    for value, error in [([1, 300], OverflowError), (300.5, OverflowError), ([np.nan], ValueError)]:
        with pytest.raises(error):
            x[:] = value
    assert not x.any()
