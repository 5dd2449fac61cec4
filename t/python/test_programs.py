"""Random programs with views, writes and mixed dtypes give NumPy's arrays, bit for bit.

The operations are those that IEEE 754 or integer arithmetic fixes exactly. Arrays are read only at
the end or at random steps, so most of a program is deferred across its writes.
"""

import operator

import numpy as np
import pytest

import gpuarray as gp
from support import IN_FULL, assert_same, needs_numpy2

hypothesis = pytest.importorskip("hypothesis")
st = hypothesis.strategies

DTYPES = ["bool", "int8", "uint8", "int16", "int32", "int64", "float16", "float32", "float64"]
BINARY = ["add", "subtract", "multiply", "divide", "maximum", "less", "equal", "bitwise_xor"]
UNARY = ["negative", "abs", "square", "floor", "sign", "isnan", "logical_not"]
IN_PLACE = [operator.iadd, operator.isub, operator.imul]
NUMBERS = st.sampled_from([True, 0, 1, 3, -2, 0.5, -1.25])


def slices(length):
    bound = st.none() | st.integers(-length - 1, length + 1)
    return st.builds(slice, bound, bound, st.sampled_from([None, None, 2, -1, -2]))


def keys(shape):
    def item(length):
        return st.just(slice(None)) | slices(length) | st.integers(-length, max(length - 1, 0))

    return st.tuples(*map(item, shape), st.just(...))


class Program:
    """Each step draws an action on the variables, which is then done in both libraries."""

    def __init__(self, draw):
        self.draw = draw
        self.variables = {np: [], gp: []}

    def pick(self, fits=lambda x: True):
        found = [i for i, x in enumerate(self.variables[np]) if fits(x)]
        return self.draw(st.sampled_from(found[::-1]))

    def partner(self, shape):
        """A number, or a variable with some way to fill that shape."""
        if self.draw(st.booleans()) or not any(x.size for x in self.variables[np]):
            number = self.draw(NUMBERS)
            return lambda xp, v: number
        i = self.pick(lambda x: x.size > 0)
        for view in (lambda x: x, lambda x: x.T):
            theirs = view(self.variables[np][i]).shape
            if theirs == shape[len(shape) - len(theirs) :]:
                return lambda xp, v, view=view: view(v[i])
        return lambda xp, v: xp.resize(v[i], shape)

    def create(self):
        shape = self.draw(st.lists(st.sampled_from([3, 1, 2, 4]), min_size=1, max_size=3))
        values = np.random.default_rng(self.draw(st.integers(0, 9))).integers(0, 7, shape)
        host = values.astype(self.draw(st.sampled_from(DTYPES)))
        return lambda xp, v: xp.array(host)

    def view(self):
        i = self.pick()
        key = self.draw(keys(self.variables[np][i].shape))
        turn = self.draw(st.sampled_from([lambda x: x, lambda x: x.T, lambda x: x[None]]))
        return lambda xp, v: turn(v[i][key])

    def unary(self):
        i, name = self.pick(), self.draw(st.sampled_from(UNARY))
        return lambda xp, v: getattr(xp, name)(v[i])

    def binary(self):
        i, name = self.pick(), self.draw(st.sampled_from(BINARY))
        other = self.partner(self.variables[np][i].shape)
        return lambda xp, v: getattr(xp, name)(v[i], other(xp, v))

    def cast(self):
        # A float that an integer cannot hold has no portable cast.
        i = self.pick()
        fitting = DTYPES if self.variables[np][i].dtype.kind != "f" else DTYPES[:1] + DTYPES[-3:]
        dtype = self.draw(st.sampled_from(fitting))
        return lambda xp, v: v[i].astype(dtype)

    def reduce(self):
        i = self.pick()
        x = self.variables[np][i]
        names = ["max", "argmin", "any"] + ["sum", "cumsum"] * (x.dtype.kind != "f")
        name = self.draw(st.sampled_from(names))
        axis = self.draw(st.sampled_from([None, *range(x.ndim)]))
        return lambda xp, v: getattr(xp, name)(v[i], axis)

    def select(self):
        i = self.pick()
        other = self.partner(self.variables[np][i].shape)
        if self.draw(st.booleans()):
            return lambda xp, v: v[i][v[i] > other(xp, v)]
        return lambda xp, v: xp.where(v[i] > 1, v[i], other(xp, v) > 0)

    def update(self):
        i, update = self.pick(), self.draw(st.sampled_from(IN_PLACE))
        other = self.partner(self.variables[np][i].shape)
        return lambda xp, v: update(v[i], other(xp, v))

    def assign(self):
        i = self.pick()
        x = self.variables[np][i]
        key = self.draw(keys(x.shape)) if x.size else ...
        other = self.partner(x[key].shape)
        masked = self.draw(st.booleans())

        def action(xp, v):
            value = other(xp, v)
            if x.dtype.kind in "iu" and xp.result_type(value).kind == "f":
                value = value > 1
            # NumPy's assignment between overlapping views of different strides is undefined.
            v[i][key] = np.copy(value) if xp is np and np.ndim(value) else value
            if masked:
                v[i][v[i] > 2] = 1

        return action

    def read(self):
        i = self.pick()
        assert_same(self.variables[gp][i], self.variables[np][i])

    def drop(self):
        if len(self.variables[np]) > 1:
            i = self.pick()
            del self.variables[np][i], self.variables[gp][i]

    def do(self, action):
        try:
            with np.errstate(all="ignore"):
                expected = action(np, self.variables[np])
        except (TypeError, ValueError, IndexError, OverflowError) as error:
            kind = next(k for k in type(error).__mro__ if k.__module__ == "builtins")
            with pytest.raises(kind):
                action(gp, self.variables[gp])
            return
        actual = action(gp, self.variables[gp])
        if expected is not None:
            # A scalar becomes an array on both sides, so that it can be written.
            scalar = isinstance(expected, np.generic)
            self.variables[np].append(np.array(expected) if scalar else expected)
            self.variables[gp].append(gp.array(actual) if scalar else actual)


STEPS = "binary view update assign unary cast reduce select create read drop".split()  # noqa: SIM905


@needs_numpy2
def test_random_programs_agree_with_numpy(device):
    # Nearly every program needs new kernels, which only the CPU has no need to compile.
    examples = (150 if device.backend == "cpu" else 6) * (10 if IN_FULL else 1)

    @hypothesis.settings(
        max_examples=examples,
        deadline=None,
        derandomize=True,
        database=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(st.data())
    def check(data):
        program = Program(data.draw)
        for step in [
            "create",
            *data.draw(st.lists(st.sampled_from(STEPS), min_size=8, max_size=24)),
        ]:
            if action := getattr(program, step)():
                program.do(action)
        assert_same(program.variables[gp], program.variables[np])

    check()
