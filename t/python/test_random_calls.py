"""Array functions on random arguments, good and bad, give NumPy's result or fail as it does."""

import math
import random

import numpy as np
import pytest

import gpuarray as gp
from outcomes import ERRORS, assert_equal, lines, needs_recent_numpy, run
from support import IN_FULL

CALLS = 300 if IN_FULL else 20
DTYPES = ("bool", "int8", "uint16", "int64", "float32", "float64", "complex64")


class Arguments:
    """Each attribute is new source for an argument. Most suit the shape of `x`, and some do not."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lengths = self._shape()

    def __getitem__(self, name):
        return getattr(self, name)()

    def _one(self, *options):
        return self.random.choice(options)

    def _shape(self):
        return tuple(
            self._one(0, 1, 1, 2, 2, 3, 3, 4, 5) for _ in range(self._one(0, 1, 1, 2, 2, 3))
        )

    def _array(self, shape, dtype, low=-2, high=9):
        """Values in the shape: in a list, or in an array that may be a view of any strides."""
        values = [self.random.randint(low, high) for _ in range(math.prod(shape))]
        form = self._one("plain", "plain", "transposed", "reversed", "strided", "list")
        stored = shape[::-1] if form == "transposed" else shape
        source = f"np.reshape({values}, {stored}).astype({dtype!r})"
        if form == "list" and values:
            return f"{source}.tolist()"
        if form == "strided" and shape:
            return f"xp.array(np.repeat({source}, 2, -1))[..., ::2]"
        views = {"transposed": ".T", "reversed": "[::-1]" if shape else ""}
        return f"xp.array({source}){views.get(form, '')}"

    def _near(self):
        """The shape of `x`, one that broadcasts to it, or any."""
        thin = tuple(self._one(1, length, length) for length in self.lengths)
        return self._one(self.lengths, self.lengths, thin, thin[1:], (), self._shape())

    def x(self):
        return self._array(self.lengths, self._one(*DTYPES))

    def array(self):
        return f"xp.array({self.x()})"

    def real(self):
        return self._array(self.lengths, self._one("int64", "float64"))

    def y(self):
        return self._array(self._near(), self._one(*DTYPES))

    def values(self):
        return self._array(self._near(), self._one("bool", "int8"), 0)

    def mask(self):
        return self._array(self._near(), "bool", 0, 1)

    def indices(self):
        return self._array(
            self._near(), self._one("int8", "int64"), self._one(-2, 0), self._one(0, 1, 3)
        )

    def vector(self):
        return self._array((self._one(0, 1, 2, 3, *self.lengths),), "int64", self._one(-2, 0), 2)

    def shape(self):
        return self._near()

    def n(self):
        return self._one(-2, -1, 0, 1, 1, 2, 2, 3, 7)

    def count(self):
        return self._one(0, 1, 2, 3, 7)

    def axis(self):
        ndim = len(self.lengths)
        return self._one(ndim, *range(-ndim, ndim), *range(-ndim, ndim))

    def axis_or_none(self):
        return self._one(None, self.axis(), self.axis())

    def axes(self):
        return tuple(self.axis() for _ in range(self._one(0, 1, 2, len(self.lengths))))

    def order(self):
        return repr(self._one(*"CFAK"))

    def mode(self):
        return repr(self._one("raise", "wrap", "clip"))

    def slice(self):
        return slice(*(self._one(None, self.n()) for _ in range(2)), self._one(None, 2, -1))

    def widths(self):
        pairs = [(self.count(), self.count()) for _ in self.lengths]
        return self._one(self.count(), (self.count(), self.count()), pairs or 1)


TEMPLATES = """
    xp.full({shape}, {y})
    xp.full_like({x}, {values})
    xp.ones_like({x}, None, {order}, True, {shape})
    xp.copy({x}, {order})
    xp.arange({n}, {n}, {n})
    xp.arange({n}, {n}, {n} / 4)
    xp.eye({n}, {n}, {n})
    xp.linspace({real}, {values}, {n}, axis={axis})
    xp.tri({n}, {n}, {n})
    xp.tril(xp.atleast_1d({x}), {n})
    xp.diag({x}, {n})
    xp.diagflat({x}, {n})
    xp.diagonal({x}, {n}, {axis}, {axis})
    xp.vander({x}, {n})
    xp.meshgrid({x}, {y})
    xp.indices({shape})
    xp.mgrid[{n} : {n}, {n} : {n} : 2]
    xp.reshape({x}, ({n}, -1), {order})
    xp.ravel({x}, {order})
    xp.transpose({x}, {axes})
    xp.moveaxis({x}, {axes}, {axes})
    xp.rollaxis({array}, {axis}, {n})
    xp.squeeze({x}, {axes})
    xp.expand_dims({x}, {axes})
    xp.broadcast_to({y}, {shape})
    xp.broadcast_arrays({x}, {y})
    xp.flip({x}, {axes})
    xp.rot90({x}, {n}, {axes})
    xp.size({x}, {axes})
    xp.atleast_3d({x})
    xp.concatenate([{x}, {y}], {axis_or_none})
    xp.stack([{x}, {y}], {axis})
    xp.hstack([{x}, {y}])
    xp.vstack([{x}, {y}])
    xp.dstack([{x}, {y}])
    xp.column_stack([{x}, {y}])
    xp.r_[{x}, {y}]
    xp.block([[{x}, {y}], [{x}, {x}]])
    xp.append({x}, {y}, {axis_or_none})
    xp.c_[{x}, {y}]
    xp.split({array}, {n}, {axis})
    xp.array_split({array}, {vector}, {axis})
    xp.unstack({array}, axis={axis})
    xp.tile({x}, {shape})
    xp.resize({x}, {shape})
    xp.repeat({x}, {vector}, {axis_or_none})
    xp.repeat({x}, {n}, {axis_or_none})
    xp.roll({x}, {n}, ({axis}, {axis}))
    xp.roll({x}, ({n}, {n}), {axis_or_none})
    xp.delete({x}, {n}, {axis_or_none})
    xp.delete({x}, {slice}, {axis})
    xp.delete({x}, {vector}, {axis})
    xp.insert({x}, {n}, {values}, {axis_or_none})
    xp.insert({x}, {slice}, {values}, {axis})
    xp.insert({x}, xp.abs({vector}), {values}, {axis})
    xp.trim_zeros(xp.array({mask}), "fb", {axis_or_none})
    xp.pad({x}, {widths}, constant_values=({count}, {count}))
    xp.pad({x}, {widths}, "edge")
    xp.pad({x}, {widths}, "wrap")
    xp.pad({x}, {widths}, "reflect")
    xp.pad({x}, {widths}, "symmetric")
    xp.pad({real}, {widths}, "reflect", reflect_type="odd")
    xp.pad({x}, {widths}, "minimum")
    xp.pad({real}, {widths}, "symmetric", reflect_type="odd")
    xp.pad({real}, {widths}, "median")
    xp.pad({real}, {widths}, "mean", stat_length=1 + {count})
    xp.pad({real}, {widths}, "linear_ramp", end_values={n})
    xp.lib.stride_tricks.sliding_window_view({x}, {n}, {axis_or_none})
    xp.take({x}, {indices}, {axis_or_none}, mode={mode})
    xp.choose({indices}, [{x}, {y}], mode={mode})
    xp.take_along_axis({array}, xp.array({indices}), {axis})
    xp.where({mask}, {x}, {y})
    xp.compress({vector}, {x}, {axis_or_none})
    xp.extract({mask}, {x})
    xp.argwhere({x})
    xp.select([{mask}, {mask}], [{x}, {y}], {count})
    xp.piecewise(t := xp.array({real}), [t > {n}, t < {n}], [abs, 3, {n}])
    (xp.put(t := {array}, {indices}, {values}, {mode}), t)
    xp.nonzero({x})
    (xp.put_along_axis(t := {array}, xp.array({indices}), 1, {axis}), t)
    (xp.putmask(t := xp.array({real}), {mask}, {values}), t)
    (xp.place(t := xp.array({real}), {mask}, {values}), t)
    (xp.copyto(t := {array}, {y}, where={mask}), t)
    (xp.fill_diagonal(t := {array}, {values}, {n} > 0), t)
    xp.triu_indices({n}, {n}, {n})
    xp.unravel_index({indices}, {shape}, {order})
    xp.ravel_multi_index(({indices}, {indices}), ({count}, {count}), {mode})
    xp.apply_along_axis(xp.flip, {axis}, {x})
    xp.packbits({mask}, {axis_or_none})
    xp.unpackbits(xp.array({values}, "uint8"), {axis_or_none}, -{count})
"""


def outcome(xp, line):
    """An index on the device that is out of range shows only once the work has been done."""
    try:
        value = run(xp, line)
        gp.synchronize()
    except ERRORS as error:
        return error
    return value


@pytest.mark.once
@needs_recent_numpy
@lines(TEMPLATES)
def test_a_random_call_does_what_numpys_does(line):
    for seed in range(CALLS):
        call = line.format_map(Arguments(f"{line}{seed}"))
        expected, actual = outcome(np, call), outcome(gp, call)
        if isinstance(expected, Exception):
            assert isinstance(actual, type(expected)), f"{call}: {expected!r}"
        elif isinstance(actual, Exception):
            # NumPy does not check an index or a count that it has no use for.
            assert getattr(expected, "size", None) == 0, f"{call}: {actual!r}"
        else:
            assert_equal(actual, expected, ulps=4)
