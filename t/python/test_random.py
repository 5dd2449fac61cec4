"""Generators: seeds, states, pickles, orders and the module's functions."""

import collections
import copy
import json
import pickle
import threading
from pathlib import Path

import numpy as np
import pytest

import gpuarray as gp
from gpuarray.random import Generator, Philox, RandomState, default_rng
from support import assert_same

DATA = Path(__file__).parent / "data"


def words(rng, size=4):
    return gp.asnumpy(rng.integers(2**62, size=size)).tolist()


def test_a_plain_seed_gives_philoxs_published_block():
    # Random123's known answer for a counter and a key of zeros.
    assert_same(Philox(0).random_raw(2), np.array([0xE169C58D6627E8D5, 0x9B00DBD8BC57AC4C], "u8"))


@pytest.mark.once
def test_seeds_of_every_kind_repeat_and_differ():
    seeds = [7, 8, 2**64 + 7, [7], [7, 1], np.random.SeedSequence(7, spawn_key=(0,))]
    draws = [tuple(words(default_rng(seed))) for seed in seeds]
    assert draws == [tuple(words(default_rng(seed))) for seed in seeds]
    assert len(set(draws)) == len(seeds) and words(default_rng()) != words(default_rng())
    for same in (np.int8(7), gp.array(7), np.random.SeedSequence(7), Philox(7), RandomState(7)):
        assert tuple(words(default_rng(same))) == draws[0]
    assert default_rng(rng := default_rng()) is rng
    with pytest.raises(ValueError, match="negative"):
        default_rng(-1)
    for other in (1.5, np.random.default_rng()):
        with pytest.raises(TypeError):
            default_rng(other)
    with pytest.raises(TypeError, match="Philox"):
        Generator(np.random.PCG64())


def test_a_stream_goes_on_across_devices(device):
    cpu = gp.Device("cpu")
    rng, fixed = default_rng(3), default_rng(3, device=cpu)
    for here in (device, cpu, device):
        with here:
            x, y = rng.random(5), fixed.random(5)
        assert (x.device, y.device) == (here, cpu)
        assert_same(x, gp.asnumpy(y))
    assert fixed.normal(gp.zeros(2)).device == fixed.permutation(gp.zeros(2)).device == device


def test_a_draw_fuses_and_does_not_wait():
    with gp.Device.new():
        x = default_rng(1).normal(1, 2, 1000) * 3
        assert gp.stats()["kernels_launched"] == 0
        gp.evaluate(x)
        assert gp.stats()["kernels_launched"] == 1


@pytest.mark.once
def test_a_state_can_be_stored_and_restored():
    rng = default_rng([1, 2])
    rng.normal(size=3)
    state, expected = json.dumps(rng.bit_generator.state), words(rng)
    other = default_rng()
    other.bit_generator.state = json.loads(state)
    assert words(other) == expected
    for bad in (np.random.PCG64().state, json.loads(state) | {"state": {"seed": -1}}):
        with pytest.raises((ValueError, KeyError)):
            other.bit_generator.state = bad


@pytest.mark.once
def test_children_are_repeatable_and_all_differ():
    def family():
        rng = default_rng(5)
        first = rng.spawn(2)
        return [tuple(words(g)) for g in (rng, *first, *rng.spawn(1), *first[0].spawn(1))]

    assert family() == family() and len(set(family())) == 5


@pytest.mark.parametrize(
    "duplicate",
    [copy.deepcopy, *(lambda x, p=p: pickle.loads(pickle.dumps(x, p)) for p in (0, 5))],
)
def test_a_duplicate_goes_on_as_the_original_does(duplicate, device):
    rng, legacy = default_rng([5, 6], device=device), RandomState(5)
    rng.random(3), rng.spawn(2), legacy.rand(3)
    twin, legacy_twin = duplicate((rng, legacy))
    assert words(twin) == words(rng) and words(twin.spawn(1)[0]) == words(rng.spawn(1)[0])
    assert twin.bit_generator.device == device
    assert_same(legacy_twin.rand(3), gp.asnumpy(legacy.rand(3)))


def test_generators_pickled_in_format_1_open(device):
    """The file is as 1.0.0 wrote it: never write it again."""
    with pytest.warns(RuntimeWarning, match="pickled on cuda99"):
        rng, legacy = pickle.loads((DATA / "generators-1.pickle").read_bytes())
    assert rng.bit_generator.state["state"] == {"seed": 42, "stream": 0, "block": 3}
    assert rng.bit_generator.device == device
    assert words(rng.spawn(1)[0]) == words(default_rng(42).spawn(3)[2])
    assert_same(legacy.rand(3), gp.asnumpy(RandomState([1, 2]).rand(3)))


@pytest.mark.once
def test_threads_get_distinct_parts_of_the_stream_on_any_context():
    rng, drawn = default_rng(1), []

    def work():
        with gp.Device.new("cpu"):
            for _ in range(100):
                drawn.extend(words(rng, 2))

    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(drawn) == sorted(words(default_rng(1), 800))


@pytest.mark.once
def test_dtype_and_out():
    out = gp.empty((2, 3), "f4")
    assert default_rng(1).random(dtype="f4", out=out) is out
    assert_same(out, gp.asnumpy(default_rng(1).random((2, 3), "f4")))
    assert default_rng(1).standard_gamma([1, 2, 3], dtype="f4", out=out) is out
    for keywords in ({"dtype": "i4"}, {"out": out}):
        with pytest.raises(TypeError, match="dtype"):
            default_rng(1).standard_normal(**keywords)
    with pytest.raises(ValueError, match="shape"):
        default_rng(1).random((4, 2, 3), "f4", out)


@pytest.mark.once
def test_a_single_variate_acts_as_a_number():
    rng = default_rng(1)
    for x in (rng.random(), rng.wald(1, 1), rng.geometric(0.5), rng.choice(5), rng.integers(5)):
        total, before = x, float(x)
        total += 1
        assert float(x) == before
    assert len(range(rng.integers(3, 4))) == 3
    assert len(rng.bytes(5)) == 5 and rng.bytes(0) == b"" and rng.bytes(9) != rng.bytes(9)


@pytest.mark.once
def test_choice_follows_its_probabilities_axis_and_replacement():
    rng, table = default_rng(1), np.arange(12).reshape(3, 4)
    counts = np.bincount(gp.asnumpy(rng.choice(3, 20000, p=[0.2, 0, 0.8])))
    assert counts[1] == 0 and abs(counts[0] - 4000) < 250
    columns = gp.asnumpy(rng.choice(table, (2, 2), replace=False, axis=1))
    np.testing.assert_array_equal(np.sort(columns.reshape(3, 4)), table)
    assert rng.choice(table).shape == (4,) and int(rng.choice(gp.array(1))) == 0
    for arguments in [(3, 4, False), (0,), (2, 1, True, [0.5, 0.6]), (1.5,), ([], 1)]:
        with pytest.raises(ValueError):
            rng.choice(*arguments)


@pytest.mark.once
def test_every_order_is_as_likely():
    rows = gp.asnumpy(default_rng(1).permuted(gp.broadcast_to(gp.arange(3), (6000, 3)), axis=1))
    counts = collections.Counter(map(tuple, rows))
    assert len(counts) == 6 and all(abs(count - 1000) < 130 for count in counts.values())
    whole = gp.asnumpy(default_rng(1).permuted(rows))
    assert whole.shape == rows.shape and whole.sum() == rows.sum() and whole.sum(1).std() > 1


def test_shuffle_gives_arrays_and_lists_the_order_of_permutation():
    order, table = gp.asnumpy(default_rng(1).permutation(9)), np.arange(18).reshape(2, 9)
    assert sorted(order) == list(range(9)) != order.tolist()
    assert_same(default_rng(1).permutation(table, 1), table[:, order])
    for x in (gp.array(table), table.copy()):
        default_rng(1).shuffle(x, 1)
        assert_same(gp.asarray(x), table[:, order])
    letters = list("abcdefghi")
    default_rng(1).shuffle(letters)
    assert letters == ["abcdefghi"[i] for i in order]


@pytest.mark.once
def test_the_module_has_numpys_names_or_says_why_not():
    missing = {name for name in np.random.__all__ if not hasattr(gp.random, name)}
    assert missing == {"MT19937", "PCG64", "PCG64DXSM", "SFC64"}
    with pytest.raises(AttributeError, match="use Philox"):
        _ = gp.random.PCG64
    assert all(hasattr(RandomState, n) for n in dir(np.random.RandomState) if n[0] != "_")


@pytest.mark.once
def test_the_module_functions_follow_a_seed_and_a_state():
    gp.random.seed(4)
    rng = default_rng(4)
    assert_same(gp.random.rand(2, 3), gp.asnumpy(rng.random((2, 3))))
    assert_same(gp.random.randn(), gp.asnumpy(rng.standard_normal()))
    assert_same(gp.random.randint(2, 9, 5), gp.asnumpy(rng.integers(2, 9, 5)))
    state, expected = gp.random.get_state(), gp.asnumpy(gp.random.uniform(5, 3, 99))
    gp.random.set_state(state)
    assert_same(pickle.loads(pickle.dumps(gp.random.uniform))(5, 3, 99), expected)
    assert 3 < expected.min() < expected.max() <= 5
    assert set(gp.asnumpy(gp.random.random_integers(2, size=99))) == {1, 2}


def test_one_seed_gives_each_device_its_own_repeatable_stream(device):
    if device.backend == "cpu":
        pytest.skip("needs a second device")

    def run(extra):
        gp.random.seed(4)
        with gp.Device("cpu"):
            other = gp.asnumpy(gp.random.rand(3 + extra))[:3]
        return other.tolist(), gp.asnumpy(gp.random.rand(3)).tolist()

    assert run(0) == run(50) and run(0)[0] != run(0)[1]
