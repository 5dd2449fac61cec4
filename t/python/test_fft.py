"""gpuarray.fft."""

import numpy as np
import pytest

import gpuarray as gp
from support import assert_same, like_numpy, needs_numpy2, sweep

CUBE = np.random.default_rng(5).normal(size=(4, 5, 6))
CLOSE = {"rtol": 1e-10, "atol": 1e-11}


def test_a_transform_stays_in_single_precision():
    spectrum = gp.fft.rfft(gp.asarray(CUBE, "float32"))
    assert_same(spectrum, np.fft.rfft(CUBE).astype("complex64"), atol=1e-5)


@sweep
@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"])
@pytest.mark.parametrize("arguments", [(), (7, 0), (3, 1, "ortho"), (None, -1, "forward")])
def test_transforms_along_one_axis(name, arguments):
    like_numpy(lambda xp, x: getattr(xp.fft, name)(x, *arguments), CUBE, **CLOSE)


@sweep
@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft"])
@pytest.mark.parametrize("suffix", ["2", "n"])
@pytest.mark.parametrize("arguments", [(), ((3, 8), (2, 0), "ortho"), (None, (1, 0, 1))])
def test_transforms_along_several_axes(name, suffix, arguments):
    like_numpy(lambda xp, x: getattr(xp.fft, name + suffix)(x, *arguments), CUBE, **CLOSE)


@sweep
@needs_numpy2
def test_a_transform_can_overwrite_its_input():
    like_numpy(lambda xp, x: (xp.fft.fft(x, out=x), x), CUBE * 1j, **CLOSE)


@sweep
@pytest.mark.parametrize("n", [1, 6, 7])
def test_frequencies_and_shifts(n):
    like_numpy(lambda xp: (xp.fft.fftfreq(n, 0.1), xp.fft.rfftfreq(n)), **CLOSE)
    like_numpy(lambda xp, x: (xp.fft.fftshift(x), xp.fft.ifftshift(x, 1)), CUBE[:, :n])
    assert gp.fft.fftfreq(n, dtype="float32").dtype == np.float32


@pytest.mark.once
@pytest.mark.parametrize(
    ("error", "call"),
    [
        (ValueError, lambda: gp.fft.fft(CUBE, 0)),
        (ValueError, lambda: gp.fft.fft(CUBE, norm="unit")),
        (IndexError, lambda: gp.fft.fft(CUBE, axis=3)),
        (TypeError, lambda: gp.fft.rfft(CUBE * 1j)),
        (ValueError, lambda: gp.fft.fftn(CUBE, (2, 2), (0,))),
        (ValueError, lambda: gp.fft.fftfreq(2.5)),
    ],
)
def test_bad_arguments_raise(error, call):
    with pytest.raises(error):
        call()


@pytest.mark.parametrize(("dtype", "tolerance"), [("complex64", 1e-6), ("complex128", 1e-14)])
def test_long_columns_far_apart(dtype, tolerance):
    """The CPU copies these out in strips, of which the last is narrower."""
    parts = np.random.default_rng(0).standard_normal((2, 2, 128, 131))
    x = (parts[0] + 1j * parts[1]).astype(dtype)
    for name, axes in (("fftn", [1]), ("ifftn", [1, 2]), ("irfftn", [1, 2])):
        expected = getattr(np.fft, name)(x.astype("complex128"), axes=axes)
        error = getattr(gp.fft, name)(gp.asarray(x), axes=axes).get() - expected
        assert np.linalg.norm(error) < tolerance * np.linalg.norm(expected)
