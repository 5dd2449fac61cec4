"""Discrete Fourier transforms, through cuFFT, VkFFT or FFTW.

float32, complex64 and the 16-bit floats are transformed in single precision, and all else in
double. `norm` names the direction that divides by the number of points: "backward" (the default),
"forward", or "ortho" for each by its square root.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, SupportsIndex

from gpuarray import _core
from gpuarray._axes import normalize_axis
from gpuarray._convert import asarray
from gpuarray._out import store

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, Axes, DeviceLike, DTypeLike

__all__ = [
    "fft",
    "fft2",
    "fftfreq",
    "fftn",
    "fftshift",
    "hfft",
    "ifft",
    "ifft2",
    "ifftn",
    "ifftshift",
    "ihfft",
    "irfft",
    "irfft2",
    "irfftn",
    "rfft",
    "rfft2",
    "rfftfreq",
    "rfftn",
]

_NORMS = {None: 0, "backward": 0, "ortho": 1, "forward": 2}  # As gpa_fft_norm.


def _norm_code(norm: str | None) -> int:
    if norm not in _NORMS:
        raise ValueError(f'Invalid norm value {norm}; should be "backward", "ortho" or "forward".')
    return _NORMS[norm]


def _over_axes(
    transform: Callable[..., ndarray],
    a: ArrayLike,
    s: Sequence[int] | None,
    axes: Sequence[int] | None,
    norm: str | None,
) -> ndarray:
    x, code = asarray(a), _norm_code(norm)
    if axes is None:
        return transform(x, () if s is None else s, None, code)
    listed = [normalize_axis(axis, x.ndim) for axis in axes]
    if s is not None and len(s) != len(listed):
        raise ValueError("Shape and axes have different lengths.")
    if len(set(listed)) == len(listed):
        return transform(x, () if s is None else s, listed, code)
    # The library takes an axis once. NumPy transforms it as often as it is named.
    lengths = [x.shape[axis] for axis in listed]
    if transform is _core.irfftn:
        lengths[-1] = 2 * (lengths[-1] - 1)
    if s is not None:
        lengths = [x.shape[axis] if n == -1 else n for n, axis in zip(s, listed, strict=True)]
    *others, last = zip(lengths, listed, strict=True)
    if transform is _core.irfftn:
        steps = [*((_core.ifftn, step) for step in others), (transform, last)]
    else:
        rest = _core.fftn if transform is _core.rfftn else transform
        steps = [(transform, last), *((rest, step) for step in reversed(others))]
    for function, (length, axis) in steps:
        x = function(x, length, axis, code)
    return x


def fft(
    a: ArrayLike,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: str | None = None,
    out: ndarray | None = None,
) -> ndarray:
    """The transform along the axis, of `a` cut or padded with zeros to length `n`."""
    return store(_core.fft(a, n, axis, _norm_code(norm)), out)


def ifft(
    a: ArrayLike,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: str | None = None,
    out: ndarray | None = None,
) -> ndarray:
    """The inverse of fft()."""
    return store(_core.ifft(a, n, axis, _norm_code(norm)), out)


def rfft(
    a: ArrayLike,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: str | None = None,
    out: ndarray | None = None,
) -> ndarray:
    """The first `n // 2 + 1` terms of fft() of a real array, which determine the rest."""
    return store(_core.rfft(a, n, axis, _norm_code(norm)), out)


def irfft(
    a: ArrayLike,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: str | None = None,
    out: ndarray | None = None,
) -> ndarray:
    """The `n` real points whose rfft() is `a`. By default `n` is even."""
    return store(_core.irfft(a, n, axis, _norm_code(norm)), out)


def hfft(
    a: ArrayLike,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: str | None = None,
    out: ndarray | None = None,
) -> ndarray:
    """The real spectrum, of length `n`, of a Hermitian signal whose first half is `a`."""
    return store(_core.hfft(a, n, axis, _norm_code(norm)), out)


def ihfft(
    a: ArrayLike,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: str | None = None,
    out: ndarray | None = None,
) -> ndarray:
    """The inverse of hfft()."""
    return store(_core.ihfft(a, n, axis, _norm_code(norm)), out)


def fftn(
    a: ArrayLike,
    s: Sequence[int] | None = None,
    axes: Sequence[int] | None = None,
    norm: str | None = None,
    out: ndarray | None = None,
) -> ndarray:
    """The transform along several axes, cut or padded to the lengths `s`."""
    return store(_over_axes(_core.fftn, a, s, axes, norm), out)


def fft2(
    a: ArrayLike,
    s: Sequence[int] | None = None,
    axes: Sequence[int] | None = (-2, -1),
    norm: str | None = None,
    out: ndarray | None = None,
) -> ndarray:
    """fftn(), by default along the last two axes."""
    return fftn(a, s, axes, norm, out)


def ifftn(
    a: ArrayLike,
    s: Sequence[int] | None = None,
    axes: Sequence[int] | None = None,
    norm: str | None = None,
    out: ndarray | None = None,
) -> ndarray:
    """The inverse of fftn()."""
    return store(_over_axes(_core.ifftn, a, s, axes, norm), out)


def ifft2(
    a: ArrayLike,
    s: Sequence[int] | None = None,
    axes: Sequence[int] | None = (-2, -1),
    norm: str | None = None,
    out: ndarray | None = None,
) -> ndarray:
    """ifftn(), by default along the last two axes."""
    return ifftn(a, s, axes, norm, out)


def rfftn(
    a: ArrayLike,
    s: Sequence[int] | None = None,
    axes: Sequence[int] | None = None,
    norm: str | None = None,
    out: ndarray | None = None,
) -> ndarray:
    """fftn() of a real array, with the last of the axes halved as in rfft()."""
    return store(_over_axes(_core.rfftn, a, s, axes, norm), out)


def rfft2(
    a: ArrayLike,
    s: Sequence[int] | None = None,
    axes: Sequence[int] | None = (-2, -1),
    norm: str | None = None,
    out: ndarray | None = None,
) -> ndarray:
    """rfftn(), by default along the last two axes."""
    return rfftn(a, s, axes, norm, out)


def irfftn(
    a: ArrayLike,
    s: Sequence[int] | None = None,
    axes: Sequence[int] | None = None,
    norm: str | None = None,
    out: ndarray | None = None,
) -> ndarray:
    """The inverse of rfftn(). `s` gives the result's lengths."""
    return store(_over_axes(_core.irfftn, a, s, axes, norm), out)


def irfft2(
    a: ArrayLike,
    s: Sequence[int] | None = None,
    axes: Sequence[int] | None = (-2, -1),
    norm: str | None = None,
    out: ndarray | None = None,
) -> ndarray:
    """irfftn(), by default along the last two axes."""
    return irfftn(a, s, axes, norm, out)


def _frequencies(
    make: Callable[..., ndarray], n: int, d: float, device: DeviceLike, dtype: DTypeLike
) -> ndarray:
    if not isinstance(n, SupportsIndex):
        raise ValueError("n should be an integer")
    return make(device, float if dtype is None else dtype, n, d)


def fftfreq(
    n: int, d: float = 1.0, device: DeviceLike = None, *, dtype: DTypeLike = None
) -> ndarray:
    """The frequency of each term of fft(), for `n` points at a spacing of `d`."""
    return _frequencies(_core.fftfreq, n, d, device, dtype)


def rfftfreq(
    n: int, d: float = 1.0, device: DeviceLike = None, *, dtype: DTypeLike = None
) -> ndarray:
    """The frequency of each term of rfft(), for `n` points at a spacing of `d`."""
    return _frequencies(_core.rfftfreq, n, d, device, dtype)


def fftshift(x: ArrayLike, axes: Axes = None) -> ndarray:
    """A copy with frequency 0 rolled to the middle of the axes."""
    return _core.fftshift(x, axes)


def ifftshift(x: ArrayLike, axes: Axes = None) -> ndarray:
    """The inverse of fftshift()."""
    return _core.ifftshift(x, axes)
