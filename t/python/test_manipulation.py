"""The functions that reshape, join, split, pad and edit arrays."""

import numpy as np
import pytest

import gpuarray as gp
from outcomes import assert_agrees, assert_fails_alike, lines, needs_recent_numpy
from support import assert_same, sweep


@lines("""
    xp.reshape(m, (2, 6), "F"), xp.rot90(m)
    xp.concatenate([m, m[::-1]], 1), xp.stack([v, v])
    xp.tile(v, 2), xp.repeat(v, v), xp.roll(m, 1, 1)
    xp.pad(m, 2, "reflect"), xp.pad(m, 1, constant_values=9)
    xp.insert(v, 2, 9), xp.delete(v, [0, 2])
    xp.lib.stride_tricks.sliding_window_view(v, 3)
""")
def test_each_device_rearranges_as_numpy_does(line):
    assert_agrees(line)


@sweep
@needs_recent_numpy
@lines("""
    xp.shape(m), xp.shape([[1, 2]]), xp.shape(3), xp.shape([v, v]), xp.ndim(c), xp.ndim(2.0)
    xp.size(c), xp.size(c, -1), xp.size(c, (0, 1)), xp.size([1, 2]), xp.size(s)
    xp.reshape(m, -1), xp.reshape([1, 2], [2, 1]), xp.reshape(s, (1, 1)), xp.reshape(e, (3, -1))
    xp.reshape(m.T, (2, -1), "A"), xp.reshape(m, (2, -1), "A"), xp.reshape(c, (4, 6), order="f")
    xp.reshape(m, shape=v[:3:2]), xp.reshape(m.T, 12, copy=True), xp.reshape(e, 0, copy=False)
    [xp.ravel(x, o) for x in (s, c, c.T, xp.moveaxis(c, 0, 2)[:, ::-1]) for o in "CFAK"]
    xp.transpose(c), xp.transpose(c, (1, -1, 0)), xp.permute_dims(m, [1, 0]), xp.matrix_transpose(c)
    xp.moveaxis(c, [0, 1], [-1, 0]), xp.swapaxes(c, 0, -1), xp.swapaxes([[1, 2]], 0, 1)
    [xp.rollaxis(c, axis, start) for axis in range(-3, 3) for start in range(-3, 4)]
    xp.squeeze(c[:1, :, :1]), xp.squeeze(c[:1, :, :1], -1), xp.squeeze(s), xp.squeeze(s, 0)
    xp.expand_dims(m, -1), xp.expand_dims(m, (0, 3)), xp.expand_dims(1, 0), xp.expand_dims(v, ())
    xp.atleast_1d(1), xp.atleast_1d(s, v), xp.atleast_2d(s, v, m, c), xp.atleast_3d(s, v, m, c)
    xp.broadcast_to(v, (2, 5)), xp.broadcast_to(1, 3), xp.broadcast_to(s, ()), xp.broadcast_arrays()
    xp.broadcast_arrays(m, f, 1), xp.broadcast_shapes((3, 1), 4, ()), xp.broadcast_shapes()
    xp.flip(c), xp.flip(c, (0, -1)), xp.flip(s), xp.flipud(v), xp.fliplr(c)
    [xp.rot90(c, k, axes) for k in range(-1, 5) for axes in ((0, 1), (-1, 0))]
    xp.concatenate([v, f]), xp.concatenate(c)
    xp.concatenate((m, [1], s), None), xp.concat([e, m.T])
    xp.concatenate([v, v], dtype="float32"), xp.concatenate([f, v], dtype=int, casting="unsafe")
    xp.concatenate([f, 1.5, 2], axis=None), xp.concatenate([[], [1]])
    x = xp.zeros(10); xp.concatenate([v, v], out=x) is x, x
    x = xp.zeros((5, 2), "int8"); xp.stack([v, v], -1, x) is x, x
    xp.stack(m, 1), xp.stack([1, s]), xp.stack([f, m[0]], dtype=complex)
    xp.hstack([v, 1, f]), xp.hstack([m, m]), xp.vstack([f, m]), xp.vstack([1, 2], dtype=float)
    xp.dstack([v, v]), xp.dstack([m, c.T.mT[:, 0].T[:, :, None]]), xp.column_stack([m.T, f])
    xp.append(m, 1), xp.append(m, [f], 0), xp.append([], v), xp.append(f, 1.0)
    xp.block([[m, m], [xp.ones(8)]]), xp.block([1, v]), xp.block(m), xp.block([[[1]], [[s]]])
    xp.block([c, c]), xp.block([[c], [c]]), xp.block(3)
    xp.unstack(m), xp.unstack(c, axis=-1), xp.unstack(v), xp.unstack(e)
    xp.split(m, 2, 1), xp.split(v, [1, 9]), xp.split(v, [3, 1, -1]), xp.split(v, []), xp.split(v, v)
    xp.array_split(v, 3), xp.array_split(m, 5, -1), xp.array_split(e, 2), xp.split(v, v[1])
    xp.hsplit(v, 5), xp.hsplit(c, [1]), xp.vsplit(m, 3), xp.dsplit(c, 2)
    xp.tile(v, (2, 1, 2)), xp.tile(m, 2), xp.tile(s, 3), xp.tile(v, 0), xp.tile(v, ())
    xp.repeat(m, 2), xp.repeat(m, [1, 0, 2], 0), xp.repeat(m, [2], -1), xp.repeat(3, 2, 0)
    xp.repeat(v, s), xp.repeat(v, v > 2), xp.repeat(e, [], 0), xp.repeat([1, 2], v[:2])
    xp.roll(m, 5), xp.roll(m, (1, -1), (0, 1)), xp.roll(m, (1, 2), 1), xp.roll(e, 1), xp.roll(s, 1)
    xp.resize(v, (3, 4)), xp.resize(m.T, 5), xp.resize(e, 2), xp.resize(v, ()), xp.resize(v, (0, 2))
    xp.delete(m, 1), xp.delete(m, -1, 1), xp.delete(v, slice(None, None, -2)), xp.delete(v, [])
    xp.delete(v, v > 2), xp.delete(m, [[0], [0]], 0)
    xp.delete(v, slice(3, 1)), xp.delete(c, v[1], 2)
    xp.insert(m, 1, 9), xp.insert(m, 1, [7, 8, 9], 1), xp.insert(m, [1], [[7], [8], [9]], 1)
    xp.insert(v, [3, 0, 3, -1, 5], [6, 7, 8, 9, 10]), xp.insert(v, slice(1, 4), 0.5)
    xp.insert(v, [], 1)
    xp.insert(m, -1, m[:2], 0), xp.insert(m, v[1], f, 0)
    xp.insert(v, v > 2, 0), xp.insert(e, 0, 1, 0)
    x = xp.pad(v, (2, 1)); xp.trim_zeros(x), xp.trim_zeros(x, "f"), xp.trim_zeros(x, "B")
    x = xp.pad(m, 1); xp.trim_zeros(x), xp.trim_zeros(x, axis=1), xp.trim_zeros(x, "b", (0,))
    xp.trim_zeros(v * 0), xp.trim_zeros(m * 0, "f"), xp.trim_zeros(m * 0, "b", 1), xp.trim_zeros(e)
    xp.pad(m, (1, 2)), xp.pad(m, ((1, 0), (0, 2)), constant_values=((1, 2), (3, 4.5))), xp.pad(s, 1)
    xp.pad(m, [[1], [2]], constant_values=(8, 9)), xp.pad(m, {-1: (1, 2)})
    xp.pad(e, ((0,), (1,)), "mean")
    xp.pad(m, 1, "empty")[1:-1, 1:-1], xp.pad([1, 2], v[:2], "edge")
    xp.pad(v, 1, constant_values=s)
    [xp.pad(m, (9, 2), mode) for mode in ("edge", "wrap", "reflect", "symmetric")]
    [xp.pad(x, (11, 2), "reflect", reflect_type="odd") for x in (v, m[:1])]
    [xp.pad(x, (11, 2), "symmetric", reflect_type="odd") for x in (v, m[:1])]
    xp.pad(m, (2, 4), "linear_ramp", end_values=(8, -4)), xp.pad(f, (4, 0), "linear_ramp")
    [xp.pad(x, (1, 2), o) for x in (m, c) for o in ("maximum", "minimum", "mean", "median")]
    xp.pad(v, 2, "mean", stat_length=(2, 9)), xp.pad(m, 1, "maximum", stat_length=[[1], [2]])
    fill = lambda line, widths, axis, options: line[: widths[0]].fill(options["k"] + axis); \
        xp.pad(m, 1, fill, k=5)
    xp.lib.stride_tricks.as_strided(m, (3, 2), (16, 8)), xp.lib.stride_tricks.as_strided(m, (2, 6))
    xp.lib.stride_tricks.as_strided(v[3:], (4,), (-8,)), xp.lib.stride_tricks.as_strided(m.T)
    view = xp.lib.stride_tricks.sliding_window_view; \
        view(m, (2, 3)), view(m.T, 2, -1), view(v, (2, 3), (0, 0))
""")
def test_arguments_mean_what_they_do_in_numpy(line):
    assert_agrees(line)


@sweep
@needs_recent_numpy
@lines("""
    xp.reshape(m, 12), xp.reshape(m.T, 12), xp.reshape(m, 12, copy=True), xp.reshape(m.T, 12, "F")
    xp.ravel(m), xp.ravel(m.T), xp.ravel(m.T, "K"), xp.ravel(m[:, ::2]), xp.ravel(m[:, 0])
    xp.flip(m), xp.rot90(m), xp.squeeze(m[:1]), xp.atleast_3d(m), xp.expand_dims(m, 0)
    *xp.split(m, 3), *xp.unstack(m), xp.trim_zeros(m), xp.broadcast_arrays(m, f)[0]
    xp.concatenate([m]), xp.block(m), xp.tile(m, 1), xp.repeat(m, 1, 0), xp.roll(m, 0), xp.pad(m, 0)
    xp.resize(m, (3, 4)), xp.delete(m, [], 0), xp.insert(m, [], 0, 0), xp.append(m, m[:0], 0)
""")
def test_a_result_is_a_view_just_where_numpys_is(line):
    assert_agrees(f"results = {line}; m[...] = -1; results")


@pytest.mark.once
@needs_recent_numpy
@lines("""
    xp.size(m, 2)
    xp.reshape(m, 5)
    xp.reshape(m, (-1, -1))
    xp.reshape(m, 12, "K")
    xp.reshape(m.T, 12, copy=False)
    xp.transpose(m, (0,))
    xp.transpose(m, (0, 0))
    xp.transpose(m, (0, 2))
    xp.matrix_transpose(v)
    xp.moveaxis(m, (0, 1), 0)
    xp.rollaxis(m, 0, 3)
    xp.swapaxes(m, 0, 2)
    xp.squeeze(m, 0)
    xp.expand_dims(m, 3)
    xp.broadcast_to(v, 4)
    xp.broadcast_to(v, (2, 5))[0] = 1; v
    xp.broadcast_arrays(v, f)
    xp.fliplr(v)
    xp.rot90(v)
    xp.rot90(m, axes=(0, -2))
    xp.concatenate([])
    xp.concatenate([s, s])
    xp.concatenate([m, v])
    xp.concatenate([m, m], 2)
    xp.concatenate(x for x in (v, v))
    xp.concatenate([f, f], dtype=int)
    xp.concatenate([f, v], casting="no")
    xp.concatenate([v, v], out=v)
    xp.concatenate([v], out=v, dtype=int)
    xp.stack([v, f])
    xp.hstack([])
    xp.block([[v], v])
    xp.block([(v, v)])
    xp.block([[]])
    xp.unstack(s)
    xp.split(v, 2)
    xp.array_split(v, 0)
    xp.vsplit(v, 1)
    xp.tile(v, -1)
    xp.repeat(v, -1)
    xp.repeat(v, [1, 2])
    xp.repeat(v, -v)
    xp.repeat(f, f)
    xp.roll(m, 1, 2)
    xp.resize(v, -1)
    xp.delete(v, 5)
    xp.delete(v, [0, -6])
    xp.delete(v, [True])
    xp.delete(v, [0.5, 1])
    xp.insert(v, 6, 0)
    xp.insert(v, [0, 6], 0)
    xp.insert(v, [[0]], 0)
    xp.insert(m, 0, v, 0)
    xp.trim_zeros(v, "x")
    xp.pad(v, -1)
    xp.pad(v, 1.0)
    xp.pad(v, (1, 2, 3))
    xp.pad(v, 1, "nearest")
    xp.pad(v, 1, "edge", constant_values=1)
    xp.pad(v, 1, "maximum", stat_length=0)
    xp.pad(e, 1, "wrap")
    xp.lib.stride_tricks.sliding_window_view(v, 6)
    xp.lib.stride_tricks.sliding_window_view(m, 2)
    xp.lib.stride_tricks.sliding_window_view(v, 2)[0] = 1; v
""")
def test_bad_arguments_raise_numpys_errors(line):
    assert_fails_alike(line)


def test_a_strided_view_cannot_leave_its_memory_or_write_an_element_twice():
    tricks, x = gp.lib.stride_tricks, gp.arange(6)
    with pytest.raises(ValueError, match="as_strided"):
        tricks.as_strided(x, (4,), (16,))
    with pytest.raises(gp.UnsupportedError, match="multiples of 8"):
        tricks.as_strided(x, (2,), (4,))
    with pytest.raises(ValueError, match="read-only"):
        tricks.as_strided(x, (2, 2), (8, 8))[...] = 0
    with pytest.raises(gp.UnsupportedError, match="overlapping"):
        tricks.sliding_window_view(x, 2, writeable=True)
    tricks.as_strided(x, (2,), (24,))[...] = -1
    assert_same(x, np.array([-1, 1, 2, -1, 4, 5]))


@pytest.mark.once
def test_host_operands_go_to_the_device_of_the_arrays():
    other = gp.Device.new("cpu")
    x = gp.ones(2, int, device=other)
    made = [
        *(gp.concatenate([[1], x]), gp.vstack([[1, 2], x]), gp.block([1, x]), gp.append(1, x)),
        *(gp.repeat([1, 2], x), gp.insert([1, 2], x, 0), gp.insert(x, [0, 1], [5, 6])),
        *(gp.delete([1, 2], x), gp.pad(x, 1, constant_values=(1, 2)), gp.pad(x, 1, "linear_ramp")),
        *(*gp.broadcast_arrays(1, x), *gp.atleast_2d([1], x), gp.r_[0, 1:3, [4], x]),
    ]
    assert [array.device for array in made] == [other] * len(made)
