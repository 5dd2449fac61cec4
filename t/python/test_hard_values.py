"""Inputs that other array libraries have got wrong."""

import numpy as np
import pytest

import gpuarray as gp
from support import IN_FULL, assert_same, like_numpy

NAN = np.nan


@pytest.mark.skipif(not IN_FULL, reason="takes 2 GiB; run make check-full")
def test_positions_past_2_to_the_31():
    x = gp.zeros(2**31 + 8, "uint8")
    x[2**31 + 5] = 1
    assert (int(x.argmax()), int(x.sum())) == (2147483653, 1)


def test_a_size_that_overflows_is_an_error():
    with pytest.raises(ValueError, match="too large"):
        gp.empty((2**32, 2**32))


def test_a_batch_past_the_grids_limit():
    x = gp.ones((70000, 2, 2))
    assert_same(x @ x, np.full((70000, 2, 2), 2.0))


def test_negative_strides_and_mixed_orders():
    assert (3 * gp.arange(4)[::-1]).tolist() == [9, 6, 3, 0]
    x = gp.array([[1, 2], [3, 4]])
    assert (x + gp.asfortranarray(x)).tolist() == [[2, 4], [6, 8]]


def test_a_position_is_counted_within_the_view():
    assert int(gp.arange(16).reshape(4, 4)[1:3, 1:3].argmax()) == 3


def test_overlap_is_as_if_the_right_side_were_copied_first():
    def program(xp, x, a):
        x += x.T
        a[1:] = a[:-1]
        return x, a

    like_numpy(program, np.arange(10000).reshape(100, 100), np.arange(10000))


def test_a_bad_output_is_an_error_that_writes_nothing():
    row = gp.ones((1, 4), int)
    with pytest.raises(ValueError, match="broadcast"):
        row += gp.ones((3, 4), int)
    with pytest.raises(ValueError, match="read-only"):
        gp.broadcast_to(row, (3, 4))[...] = 0
    with pytest.raises(TypeError):
        row += 0.5
    assert row.tolist() == [[1, 1, 1, 1]]


def test_nan_wins_and_sorts_last():
    x = gp.array([2, NAN, 7, NAN])
    assert np.isnan(float(x.max()))
    assert int(x.argmax()) == 1
    assert_same(gp.sort(x), np.array([2, 7, NAN, NAN]))


def test_halves_round_to_even_and_keep_their_sign():
    assert (
        gp.round(gp.array([0.5, 1.5, 2.5, -0.5])).tobytes() == np.array([0, 2, 2, -0.0]).tobytes()
    )


def test_whatever_is_not_zero_is_true():
    assert gp.array([NAN, 0.5, 256]).astype(bool).tolist() == [True] * 3


def test_a_float16_sum_does_not_stall():
    assert float(gp.ones(30000, "float16").sum()) == 30000


def test_subnormals_are_kept():
    assert (gp.array([2.0**-126], "float32") / 2).view("uint32").tolist() == [0x00400000]


def test_integer_division_never_traps():
    assert (gp.array([5, -5, 0]) // 0).tolist() == [0, 0, 0]
    assert (gp.array([-(2**31)], "int32") // -1).tolist() == [-(2**31)]
    assert (gp.array([-9]) // 4).tolist() == [-3]


def test_an_integer_power_is_exact():
    assert int(gp.array(3) ** 39) == 4052555153018976267


def test_empty_arrays():
    assert_same(gp.ones((2, 0)) @ gp.ones((0, 3)), np.zeros((2, 3)))
    assert (gp.ones((0, 3)) + gp.ones((1, 3))).shape == (0, 3)
    with pytest.raises(ValueError, match="max"):
        gp.ones(0).max()


def test_a_product_does_not_read_its_stale_output():
    out = gp.full((3, 3), NAN)
    gp.evaluate(out)
    gp.matmul(gp.eye(3), gp.eye(3), out=out)
    assert_same(out, np.eye(3))


def test_an_inverse_real_transform_leaves_its_input_alone():
    host = np.fft.rfft2(np.arange(48.0).reshape(6, 8))
    spectrum = gp.array(host)
    gp.evaluate(gp.fft.irfft2(spectrum))
    assert_same(spectrum, host)


def test_an_index_out_of_range_is_an_error_when_read_or_at_the_next_sync():
    indices = gp.array([7])
    with pytest.raises(IndexError, match="7"):
        gp.take(gp.arange(4), indices).tolist()
    held = gp.take(gp.arange(4), indices)
    with pytest.raises(IndexError, match="7"):
        gp.synchronize()
    del held
    gp.synchronize()
