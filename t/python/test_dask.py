"""Dask arrays with our chunks, on two worker processes that listen on the loopback interface."""

import os
import sys

import numpy as np
import pytest

import gpuarray as gp
from support import assert_same, sweep

dask = pytest.importorskip("dask")
da = pytest.importorskip("dask.array")
distributed = pytest.importorskip("distributed")
pytest.importorskip("gpuarray.dask")

A = np.random.default_rng(0).normal(size=(37, 29))
B = np.random.default_rng(1).normal(size=(29, 23))


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 2}
    folder = str(tmp_path_factory.mktemp("workers"))
    with (
        distributed.LocalCluster(n_workers=2, local_directory=folder, **options) as workers,
        distributed.Client(workers, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def client(cluster, device):
    if not device.info.has_float64:
        pytest.skip("the device has no float64")
    cluster.run(gp.set_device, device.name)
    with cluster.as_current(), dask.config.set(scheduler=cluster):
        yield cluster


def chunked(host, chunks):
    return da.from_array(gp.asarray(host), chunks=chunks)


def where_is(chunk):
    return type(chunk), chunk.device.name, os.getpid()


@sweep
def test_a_computation_on_two_workers_gives_numpys_answer(client, device):
    def program(xp, a, b, rechunk):
        centred = xp.tanh(a) * 2 - a.mean(axis=0)
        product = rechunk(centred) @ b
        return product / xp.abs(product).max(), product.sum(axis=1), product.std()

    a, b = chunked(A, (10, 8)), chunked(B, (11, 12))
    results = client.persist(program(np, a, b, lambda x: x.rechunk((19, 11))))
    assert_same(dask.compute(*results), program(np, A, B, lambda x: x), rtol=1e-12, atol=1e-12)

    places = client.gather(client.map(where_is, distributed.futures_of(results)))
    assert {place[:2] for place in places} == {(gp.ndarray, device.name)}
    assert os.getpid() not in {place[2] for place in places}


@sweep
def test_chunks_move_between_workers(client):
    first, second = client.nthreads()
    parts = [client.persist(chunked(A, 20) * k, workers=w) for k, w in ((1, first), (2, second))]
    distributed.wait(parts)
    assert all(client.has_what().values())
    assert_same((parts[0] + parts[1].rechunk(9)).compute(), A + A * 2)


def test_a_worker_spills_chunks_by_their_size_and_reads_them_back(client, device):
    worker = next(iter(client.nthreads()))

    def set_target(nbytes, dask_worker):
        before, dask_worker.data.fast.n = dask_worker.data.fast.n, nbytes
        return before

    def on_disk(dask_worker):
        return len(dask_worker.data.slow)

    before = client.run(set_target, 2_500_000, workers=[worker])[worker]
    try:
        make = [client.submit(gp.full, 10**6, k, "uint8", workers=worker) for k in range(6)]
        distributed.wait(make)
        assert client.run(on_disk, workers=[worker])[worker] >= 4
        places = client.gather(client.map(where_is, make, workers=worker))
        assert {place[:2] for place in places} == {(gp.ndarray, device.name)}
        assert_same(client.gather(make), [np.full(10**6, k, "uint8") for k in range(6)])
    finally:
        client.run(set_target, before, workers=[worker])


def recording(method, shapes):
    def call(x, *arguments, **keywords):
        shapes.extend([x.shape] if x.size else [])
        return method(x, *arguments, **keywords)

    return call


PROGRAMS = {
    "rechunk": lambda x: x.rechunk((19, 5)) if isinstance(x, da.Array) else x,
    "matmul": lambda x: x @ x.T,
    "where": lambda x: np.where(x > 0, x, -1),
    "astype": lambda x: (x * 10).astype("int16"),
    "sum": lambda x: x.sum(),
    "prod": lambda x: x.prod(axis=1),
    "min": lambda x: x.min(axis=0),
    "mean": lambda x: x.mean(),
    "var": lambda x: x.var(axis=0, ddof=1),
    "any": lambda x: (x > 2).any(axis=0),
    "argmax": lambda x: x.argmax(axis=1),
    "flat argmin": lambda x: x.argmin(),
    "nanmean": lambda x: np.nanmean(np.where(x > 1, np.nan, x), axis=0),
    "nanmax": lambda x: np.nanmax(np.where(x > 1, np.nan, x)),
    "cumsum": lambda x: x.cumsum(axis=0),
    "tensordot": lambda x: np.tensordot(x, x, axes=(0, 0)),
    "einsum": lambda x: np.einsum("ij,kj->ik", x, x),
    "dot": lambda x: x.dot(x[0]),
    "norm": lambda x: np.linalg.norm(x),
    "slice": lambda x: x[3:30:2, ::-1],
    "list index": lambda x: x[[30, 2, 11]],
    "mask": lambda x: x[:, 0][x[:, 0] > 0],
    "reshape": lambda x: x[:36].reshape(6, 6, 29).T,
    "concatenate": lambda x: np.concatenate([x, x], axis=1),
    "stack": lambda x: np.stack([x, -x]),
    "roll": lambda x: np.roll(x, 5, axis=0),
    "diff": lambda x: np.diff(x, axis=1),
    "tril": lambda x: np.tril(x),
    "bincount": lambda x: np.bincount((x[:, 0] > 0).astype("int64"), minlength=2),
}


@pytest.mark.parametrize("name", PROGRAMS)
@sweep
def test_results_equal_numpys_and_never_visit_the_host(name, monkeypatch):
    downloads = []
    monkeypatch.setattr(gp.ndarray, "__array__", recording(gp.ndarray.__array__, downloads))
    result = PROGRAMS[name](chunked(A, (10, 8))).compute(scheduler="sync")
    assert not downloads
    assert_same(result, PROGRAMS[name](A), rtol=1e-12, atol=1e-12)


@pytest.mark.once
def test_an_array_of_ours_mixes_with_a_dask_array():
    x, row = chunked(A, 10), gp.asarray(A[0])
    for lazy in (x + row, row + x, np.add(row, x)):
        assert isinstance(lazy, da.Array)
        assert_same(lazy.compute(scheduler="sync"), A + A[0])


@pytest.mark.once
def test_percentiles_of_one_chunk_are_exact():
    result = da.percentile(chunked(A[0], -1), [25, 50]).compute(scheduler="sync")
    assert_same(result, np.percentile(A[0], [25, 50]), rtol=1e-12)


@sweep
def test_the_back_end_creates_chunks_on_the_workers(client):
    with dask.config.set({"array.backend": "gpuarray"}):
        made = da.ones(5, chunks=2), da.zeros(5, chunks=2), da.full(5, 7, chunks=2)
        steps = da.arange(1, 9, chunks=3)
        drawn = da.random.default_rng(0).random(4000, chunks=1000), da.random.random(9, chunks=4)
        assert isinstance(da.empty(5, chunks=2).compute(), gp.ndarray)
    assert_same(
        dask.compute(*made, steps), (np.ones(5), np.zeros(5), np.full(5, 7), np.arange(1, 9))
    )
    uniform, legacy = dask.compute(*drawn)
    assert isinstance(uniform, gp.ndarray) and isinstance(legacy, gp.ndarray)
    assert len(np.unique(uniform.get())) == 4000 and abs(uniform.get().mean() - 0.5) < 0.03


def test_an_array_goes_to_the_back_end_and_returns(client):
    ours = da.from_array(A, chunks=10).to_backend("gpuarray")
    assert_same(ours.compute(), A)
    back = ours.to_backend("numpy").compute()
    assert type(back) is np.ndarray and np.array_equal(back, A)


def test_the_size_counts_the_elements_that_it_holds():
    x = gp.zeros((100, 100), "float32")
    overhead = sys.getsizeof(x[:0])
    assert dask.sizeof.sizeof(x) == overhead + 40000
    assert dask.sizeof.sizeof(x[::2]) == overhead + 20000
    assert dask.sizeof.sizeof(gp.broadcast_to(x[0], (1000, 100))) == overhead + 400


def test_the_token_follows_the_contents():
    x = gp.arange(6, dtype="int32").reshape(2, 3)
    token = dask.base.tokenize
    assert token(x) == token(x.copy("F"))
    others = x + 1, x.reshape(3, 2), x.astype("uint32"), x.get(), x[0, 0], x[:0]
    assert len({token(x), *map(token, others)}) == 1 + len(others)
    before = token(x)
    x[0, 0] = 9
    assert token(x) != before
