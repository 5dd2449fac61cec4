"""Views with any strides."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gpuarray import _core
from gpuarray._axes import normalize_axis
from gpuarray._convert import asarray
from gpuarray._errors import UnsupportedError
from gpuarray._layout import as_ints, read_only
from gpuarray._manipulation import broadcast_arrays, broadcast_shapes, broadcast_to

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, Axes, ShapeLike

# NumPy 1 also has the broadcasts here.
__all__ = [
    "as_strided",
    "broadcast_arrays",
    "broadcast_shapes",
    "broadcast_to",
    "sliding_window_view",
]


def as_strided(
    x: ArrayLike,
    shape: ShapeLike | None = None,
    strides: ShapeLike | None = None,
    subok: bool = False,
    writeable: bool = True,
    *,
    check_bounds: bool | None = None,
) -> ndarray:
    """A view that starts at the first element of `x`, with this shape and these strides in bytes.

    Whatever `check_bounds` is, reaching outside the memory of which `x` is a view raises
    ValueError. Unlike NumPy's, the view is read-only if its elements may overlap.
    """
    x = asarray(x)
    lengths = x.shape if shape is None else as_ints(shape)
    if strides is None and _core.is_contiguous(x):
        strides = _core.full(x.device, x.dtype, lengths, False).strides
    steps = x.strides if strides is None else as_ints(strides)
    if len(steps) != len(lengths):
        raise ValueError(f"as_strided: the shape {lengths} and the strides {steps} do not match")
    if any(step % x.itemsize for step in steps):
        raise UnsupportedError(f"as_strided: the strides {steps} are not multiples of {x.itemsize}")
    try:
        view = _core.as_strided(x, lengths, [step // x.itemsize for step in steps])
    except IndexError as error:
        raise ValueError(*error.args) from None
    return view if writeable else read_only(view)


def sliding_window_view(
    x: ArrayLike,
    window_shape: ShapeLike,
    axis: Axes = None,
    *,
    subok: bool = False,
    writeable: bool = False,
) -> ndarray:
    """A view of every window of that shape along the given axes, by default along all.

    The old axes say where a window starts, and new last ones run through it. Windows that overlap
    cannot be `writeable`.
    """
    x, window = asarray(x), as_ints(window_shape)
    axes = range(x.ndim) if axis is None else [normalize_axis(one, x.ndim) for one in as_ints(axis)]
    if len(axes) != len(window):
        raise ValueError(f"sliding_window_view: the window {window} is not for {len(axes)} axes")
    starts = list(x.shape)
    for one, length in zip(axes, window, strict=True):
        if not 0 <= length <= starts[one]:
            raise ValueError(f"sliding_window_view: the window {window} does not fit {x.shape}")
        starts[one] -= length - 1
    strides = (*x.strides, *(x.strides[one] for one in axes))
    view = as_strided(x, (*starts, *window), strides, writeable=writeable)
    if writeable and not _core.is_writable(view):
        raise UnsupportedError(
            "sliding_window_view: overlapping or read-only windows are not writeable"
        )
    return view
