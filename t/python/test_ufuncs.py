"""Elementwise functions, their keywords and their methods."""

import itertools
import pickle

import numpy as np
import pytest

import gpuarray as gp
from support import assert_same, like_numpy, needs_numpy2, sweep

DTYPES = ["bool", "int8", "uint8", "int32", "int64", "uint64", "float16", "float32", "float64"]
DTYPES += ["complex64", "complex128"]
UFUNCS = sorted(
    {f.__name__ for f in vars(gp).values() if isinstance(f, gp.ufunc) and hasattr(np, f.__name__)}
)


def samples(dtype):
    kind = np.dtype(dtype).kind
    if kind == "c":
        return np.array([0.25 + 0.5j, -1.5 + 2j, 3 - 0.125j], dtype)
    if kind == "f":
        return np.array([0, -0.0, 0.25, -0.75, 1, 2.5, -3.5, 6, np.inf, -np.inf, np.nan], dtype)
    return np.array([0, 1, 2, 6, 9] + [-4] * (kind == "i")).astype(dtype)


def agrees(name, *dtypes):
    operands = np.ix_(*(np.arange(len(samples(dtype))) for dtype in dtypes))
    operands = [samples(dtype)[index] for dtype, index in zip(dtypes, operands, strict=True)]
    if name == "power" and operands[1].dtype.kind == "i":
        operands[1] = abs(operands[1])
    if name == "reciprocal" and operands[0].dtype.kind in "biu":
        operands[0] = operands[0][1:]
    try:
        with np.errstate(all="ignore"):
            expected = getattr(np, name)(*operands)
    except TypeError:
        with pytest.raises(TypeError):
            getattr(gp, name)(*map(gp.asarray, operands))
        return
    dtype = (expected[0] if isinstance(expected, tuple) else expected).dtype
    ulps = 8 * np.finfo(dtype).eps if dtype.kind in "fc" else 0
    assert_same(getattr(gp, name)(*map(gp.asarray, operands)), expected, ulps, ulps)


@needs_numpy2
@sweep
@pytest.mark.parametrize("name", UFUNCS)
def test_each_ufunc_has_numpys_dtypes_and_values(name):
    for dtypes in itertools.product(DTYPES, repeat=getattr(gp, name).nin):
        if name != "ldexp" or dtypes[1] != "uint64":
            agrees(name, *dtypes)


@needs_numpy2
@pytest.mark.parametrize("name", ["frexp", "ldexp", "lcm", "spacing", "bitwise_count", "modf"])
def test_composed_ufuncs_run_on_each_device(name):
    dtypes = {"ldexp": ["float32", "int32"], "lcm": ["int32"] * 2, "bitwise_count": ["int8"]}
    agrees(name, *dtypes.get(name, ["float32"]))


@pytest.mark.once
def test_ufuncs_have_numpys_attributes_and_pickle_by_name():
    for name in UFUNCS:
        ours, theirs = getattr(gp, name), getattr(np, name)
        assert (ours.nin, ours.nout, ours.identity) == (theirs.nin, theirs.nout, theirs.identity)
        assert pickle.loads(pickle.dumps(ours)) is ours


@needs_numpy2
@sweep
@pytest.mark.parametrize("dtype", DTYPES)
def test_python_numbers_are_weak_and_numpy_scalars_are_not(dtype):
    for scalar in (True, 3, 0.5, 2j, np.float32(2), np.float64(2), np.int16(3), np.array(3)):
        like_numpy(lambda xp, x, s=scalar: (x + s, s * x, xp.fmax(x, s)), samples(dtype)[:3])
        assert gp.result_type(dtype, scalar) == np.result_type(dtype, scalar)


@needs_numpy2
@sweep
def test_numbers_alone_give_numpys_dtype():
    like_numpy(lambda xp: (xp.sqrt(4), xp.add(1, 2), xp.add(1, 2.5), xp.exp([0]), xp.rint(2.5)))


@needs_numpy2
@sweep
def test_an_integer_that_does_not_fit_is_an_error_except_in_comparisons():
    x = gp.arange(3, dtype="uint8")
    for number in (256, -1, 2**70):
        with pytest.raises(OverflowError):
            x + number
    like_numpy(lambda xp, x: (x < 2**70, x == -1, x * 1.0 + 2**70), np.arange(3, dtype="uint8"))


@sweep
def test_out_is_filled_and_returned():
    x, out = gp.arange(3.0), gp.zeros((2, 3), "float32")
    assert gp.add(x, 1, out) is out
    assert_same(out, np.float32([[1, 2, 3]] * 2))
    assert gp.multiply(x, x, out=(out,), where=[True, False, True]) is out
    assert_same(out, np.float32([[0, 2, 4]] * 2))
    quotient, rest = gp.divmod(gp.arange(3), 2, out=(None, gp.empty(3)))
    assert_same((quotient, rest), (np.array([0, 0, 1]), np.array([0.0, 1, 0])))


@sweep
def test_an_unfit_output_is_refused_and_left_alone():
    out = gp.zeros(3, int)
    with pytest.raises(TypeError, match="same_kind"):
        gp.add(gp.ones(3), 0.5, out=out)
    with pytest.raises(ValueError, match="broadcast"):
        gp.add(gp.ones((2, 3), int), 1, out=out)
    with pytest.raises(TypeError, match="array"):
        gp.add(out, 1, out=[0, 0, 0])
    with pytest.raises(TypeError, match="colour"):
        gp.add(out, 1, colour="red")
    assert_same(out, np.zeros(3, int))
    assert_same(gp.add(gp.ones(3), 0.5, out=out, casting="unsafe"), np.ones(3, int))


@sweep
def test_dtype_sets_the_type_of_the_computation():
    x = np.int8([100, -100])
    like_numpy(lambda xp, x: (xp.add(x, x, dtype="int32"), xp.sqrt(x * 0, dtype="float64")), x)
    like_numpy(lambda xp, x: (xp.less(x, 1, dtype=bool), xp.divide(x, 4, dtype="float32")), x)
    with pytest.raises(TypeError):
        gp.add(gp.ones(2), 1, dtype="int32")


FOLDED = "add multiply maximum fmin logical_and logical_xor bitwise_and gcd subtract hypot".split()  # noqa: SIM905


@sweep
@pytest.mark.parametrize("name", FOLDED)
def test_reduce_accumulate_reduceat_and_outer(name):
    x = np.random.default_rng(0).integers(1, 13, (7, 5)).astype(float if name == "hypot" else int)

    def program(xp, x):
        f = getattr(xp, name)
        return (
            *(f.reduce(x), f.reduce(x, 1, keepdims=True), f.reduce(x, -1, initial=1)),
            *(f.accumulate(x), f.accumulate(x, 1), f.outer(x[0], x[:2])),
            *(f.reduceat(x, [0, 4, 2, 3, 6]), f.reduceat(x, [1, 3], axis=1)),
        )

    like_numpy(program, x, rtol=1e-14)
    if name != "subtract":
        like_numpy(lambda xp, x: getattr(xp, name).reduce(x, None), x, rtol=1e-14)


@sweep
def test_reducing_nothing_needs_an_identity():
    like_numpy(lambda xp: xp.bitwise_and.reduce(xp.zeros((0, 2), "uint8")))
    with pytest.raises(ValueError, match="identity"):
        gp.subtract.reduce(gp.zeros(0))
    with pytest.raises(ValueError, match="reorderable"):
        gp.subtract.reduce(gp.zeros((2, 2)), None)


@sweep
@pytest.mark.parametrize("name", ["add", "maximum", "divide", "negative", "power"])
def test_at_applies_once_for_each_pick(name):
    def program(xp, x):
        f = getattr(xp, name)
        f.at(x.T, ([0, 2, 0, 0], [1, 1, 1, 0]), *[xp.asarray([2.0, 4, 2, 8])] * (f.nin - 1))
        return x

    like_numpy(program, np.arange(1.0, 7).reshape(2, 3), rtol=1e-15)


@needs_numpy2
@sweep
@pytest.mark.parametrize("dtype", ["int16", "float32", "float64", "complex128"])
def test_functions_that_are_not_ufuncs(dtype):
    def program(xp, x):
        y = x[:3] * 37
        return (
            *(xp.round(y, 1), xp.round(y, -1), y.round(), xp.nan_to_num(x, posinf=9)),
            *(xp.real(x), xp.imag(x), xp.angle(x), xp.iscomplex(x), xp.isreal(x), xp.sinc(x[:3])),
            *(xp.isclose(x, x[:, None] * 1.000001), xp.isclose(x, 1), xp.isclose(x, x, 0, 0, True)),
            *(xp.clip(x, 1, 2), xp.clip(x, None, 2), x.clip(min=1), xp.clip(x, max=x[:, None])),
        )

    like_numpy(program, samples(dtype), rtol=1e-6, atol=1e-7)


@sweep
def test_i0_is_accurate_on_both_sides_of_its_crossover():
    like_numpy(lambda xp, x: xp.i0(x), np.linspace(-60, 700, 5000), rtol=1e-14)


@sweep
def test_comparisons_of_whole_arrays_are_python_bools():
    x = gp.array([1, np.nan])
    assert gp.array_equal(x, x, equal_nan=True) is True
    assert gp.array_equal(x, x) is False
    assert gp.array_equal(x, [1]) is False
    assert gp.array_equiv(gp.ones((2, 2)), [1, 1]) is True
    assert gp.allclose(x, [1 + 1e-9, np.nan], equal_nan=True) is True


@pytest.mark.once
def test_only_ignoring_floating_point_errors_is_accepted():
    with gp.errstate(divide="ignore"):
        assert float(1 / gp.zeros(())) == np.inf
    with pytest.raises(gp.UnsupportedError, match="isfinite"):
        gp.errstate(invalid="raise")


@sweep
@needs_numpy2
def test_integers_of_over_64_bits_take_part_exactly():
    def program(xp, most, least, real):
        compared = most < 2**64, most == 2**64, least > -(2**63) - 1, least < 10**400
        return *compared, xp.where(real > 1, 2**70, real), xp.clip(least, -(2**70), 2**70)

    like_numpy(program, np.array([2**64 - 1], "u8"), np.array([-(2**63)]), np.array([1, 2], "f4"))
    with pytest.raises(OverflowError):
        gp.where(gp.ones(1, bool), 2**70, gp.arange(1))
