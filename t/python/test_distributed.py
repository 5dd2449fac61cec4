"""Communicators. t/comm checks the collectives in depth; this checks their Python side."""

import copy
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gpuarray as gp
from gpuarray.distributed import Communicator, PeerError, local_rank, new_id
from support import assert_same

# Ranks on this machine alone, as any user and on any number of cores.
LOCAL_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_plm_rsh_agent": "false",
    "OMPI_MCA_pml": "ob1",
    "HWLOC_COMPONENTS": "-gl,-opencl",
}


@pytest.fixture(autouse=True)
def loopback(monkeypatch):
    monkeypatch.setenv("GPUARRAY_COMM_INTERFACE", "lo")
    monkeypatch.setenv("NCCL_SOCKET_IFNAME", "lo")


def as_ranks(size, program):
    """Runs `program(comm)` on a thread for each rank. A GPU on CUDA has room for only one."""
    name, group = gp.get_device().name, new_id()
    size = 1 if name.startswith("cuda") else size

    def rank(number):
        with Communicator.from_id(group, size, number, gp.Device.new(name), timeout=120) as comm:
            program(comm)

    with ThreadPoolExecutor(size) as pool:
        list(pool.map(rank, range(size)))


def by_mpirun(source, count):
    mpirun = shutil.which("mpirun")
    if not mpirun or b"Open" not in subprocess.check_output([mpirun, "--version"]):
        pytest.skip("needs Open MPI's mpirun")
    done = subprocess.run(
        [
            mpirun,
            "--oversubscribe",
            "--bind-to",
            "none",
            "-n",
            str(count),
            sys.executable,
            "-c",
            source,
        ],
        env={**os.environ, **LOCAL_MPI, "GPUARRAY_DEVICE": "cpu"},
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    if "host-mpi module is not installed" in done.stderr:
        pytest.skip("the host-mpi module was not built")
    return done


def test_collectives_give_the_serial_answer():
    def program(comm):
        every = np.arange(comm.size**2 * 2, dtype="int32").reshape(comm.size, comm.size, 2) % 5
        x, last = gp.asarray(every[comm.rank], device=comm.device), comm.size - 1
        for op in ("sum", "prod", "max", "min"):
            whole = getattr(every, op)(axis=0).astype("int32")
            assert_same(comm.all_reduce(x, op), whole)
            assert_same(comm.reduce_scatter(x, op), whole[comm.rank])
            reduced = comm.reduce(x, op, root=last)
            if comm.rank == last:
                assert_same(reduced, whole)
            else:
                assert reduced is None
        assert_same(comm.all_gather(x), every)
        assert_same(comm.broadcast(x if comm.rank == last else None, last), every[last])
        left = (comm.rank - 1) % comm.size
        assert_same(comm.send_receive(x, (comm.rank + 1) % comm.size, left), every[left])
        comm.barrier()

    as_ranks(3, program)


def test_out_gets_the_result_and_is_returned():
    def program(comm):
        n, x = comm.size, gp.ones(2, "float32", device=comm.device)
        stack = gp.zeros((n, 2), "float32", device=comm.device)
        assert comm.all_reduce(x, out=x) is x
        assert comm.all_gather(x, out=stack) is stack
        assert comm.reduce_scatter(stack, out=x) is x
        assert comm.reduce(x, out=x) is (x if comm.rank == 0 else None)
        assert comm.broadcast(x, out=x) is x
        assert comm.send_receive(x, comm.rank, comm.rank, out=stack[0]).base is stack
        assert_same(stack[0], np.full(2, n**3, "float32"))

    as_ranks(2, program)


@pytest.mark.once
def test_host_data_is_sent_from_the_communicators_device():
    def program(comm):
        assert_same(comm.all_reduce(comm.rank + 0.5), np.float64(2))
        if comm.rank == 0:
            comm.send([1, 2], 1)
            comm.send(np.float32([3]), 1)
        else:
            assert_same(comm.receive(0), np.array([1, 2]))
            out = gp.zeros(1, "float32", device=comm.device)
            assert_same(comm.receive(0, out=out), np.float32([3]))

    as_ranks(2, program)


@pytest.mark.once
def test_ranks_that_disagree_both_raise():
    def program(comm):
        with pytest.raises(PeerError, match=r"rank 1 calls all_reduce \(sum\) of float64 \(2,\)"):
            comm.all_reduce(np.zeros(comm.rank + 1))
        with pytest.raises(PeerError, match="broken"):
            comm.barrier()

    as_ranks(2, program)


@pytest.mark.once
def test_a_rank_that_closes_is_missed():
    def program(comm):
        if comm.rank == 0:
            with pytest.raises(PeerError, match="rank 1 has left"):
                comm.receive(1)

    as_ranks(2, program)


@pytest.mark.once
def test_a_process_without_mpirun_is_alone():
    comm = Communicator.world()
    assert repr(comm) == "<Communicator: rank 0 of 1 on cpu, none>"
    assert local_rank() == 0
    comm.abort()
    with pytest.raises(PeerError, match="aborted"):
        comm.barrier()
    comm.close()
    with pytest.raises(ValueError, match="closed"):
        comm.barrier()


@pytest.mark.once
@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda comm: comm.all_reduce(1, "mean"), ValueError, "'mean'"),
        (lambda comm: comm.reduce(1, root=2**32), ValueError, "the root is"),
        (lambda comm: comm.broadcast(), TypeError, "must pass an array"),
        (lambda comm: comm.all_reduce(1, out=np.zeros(())), TypeError, "gpuarray.ndarray"),
        (lambda comm: comm.all_reduce([1.0], out=gp.zeros(2)), ValueError, "the target is"),
        (lambda comm: comm.all_gather(gp.ones(1, device=gp.Device.new())), ValueError, "context"),
        (lambda comm: comm.set_timeout(0), ValueError, "timeout is 0"),
        (lambda comm: Communicator.from_id(b"short", 1, 0), ValueError, "128 bytes"),
        (lambda comm: Communicator.from_mpi(0), TypeError, "mpi4py"),
        (lambda comm: Communicator(), TypeError, "world"),
        (copy.copy, TypeError, "cannot be pickled"),
    ],
)
def test_a_bad_argument_raises_and_breaks_nothing(call, error, words):
    comm = Communicator.world()
    with pytest.raises(error, match=words):
        call(comm)
    assert_same(comm.all_reduce([1]), np.array([1]))


WORLD = """
import gpuarray as gp
comm = gp.distributed.Communicator.world()
assert comm.transport == "mpi" and comm.rank == gp.distributed.local_rank()
assert comm.all_gather(comm.rank).tolist() == [0, 1]
"""

MPI4PY = """
from mpi4py import MPI
import gpuarray as gp
backwards = MPI.COMM_WORLD.Split(0, -MPI.COMM_WORLD.rank)
own = gp.distributed.Communicator.from_mpi(backwards)
assert own.all_gather(MPI.COMM_WORLD.rank).tolist() == [1, 0]
assert backwards.allreduce(1) == 2
"""


@pytest.mark.once
@pytest.mark.parametrize(
    "source", [WORLD, WORLD + MPI4PY, MPI4PY + WORLD], ids=["alone", "mpi4py after", "mpi4py first"]
)
def test_ranks_start_under_mpirun(source):
    if "mpi4py" in source:
        pytest.importorskip("mpi4py")
    done = by_mpirun(source, 2)
    assert done.returncode == 0, done.stderr


@pytest.mark.once
def test_an_exception_on_one_rank_ends_the_job():
    done = by_mpirun(WORLD + "1 / comm.rank\nimport time\ntime.sleep(1000)", 2)
    assert done.returncode != 0 and "ZeroDivisionError" in done.stderr
