"""Collectives and messages between the ranks of a group. See docs/distributed.md.

NCCL carries arrays on CUDA, in the order of the device's stream; MPI or TCP carries the others.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, NoReturn, Self

from gpuarray import _core
from gpuarray._convert import asarray
from gpuarray._device import Device, as_device
from gpuarray._errors import PeerError

if TYPE_CHECKING:
    from collections.abc import Callable

    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, DeviceLike

__all__ = ["Communicator", "PeerError", "local_rank", "new_id"]

Op = Literal["sum", "prod", "max", "min"]

# In the order of gpa_comm_op.
_OPS = ("sum", "prod", "max", "min")
_ID_BYTES = 128


def new_id() -> bytes:
    """An id for Communicator.from_id(), which serves one group.

    This process need not be a rank, but listens on a TCP port, and must live, until all have
    joined. $GPUARRAY_COMM_INTERFACE chooses the network interface.
    """
    return _core.comm_id_new()


def local_rank() -> int:
    """This process's number among those that mpirun started on this machine, or else 0."""
    return _core.comm_local_rank()


def _code(op: Op) -> int:
    if op not in _OPS:
        raise ValueError(f"op is {op!r}, not one of {', '.join(map(repr, _OPS))}")
    return _OPS.index(op)


def _seconds(timeout: float | None) -> float:
    if timeout is not None and not timeout > 0:
        raise ValueError(f"timeout is {timeout!r}, not a number of seconds above 0")
    return timeout or 0.0


class Communicator:
    """One rank's place in a group. Make one with world(), from_mpi() or from_id().

    Every rank makes the same collectives in the same order, with the same dtype, shape, op and
    root. A peer that disagrees, has left, or takes longer than `timeout` seconds raises PeerError,
    after which the communicator is of no use. The default is $GPUARRAY_COMM_TIMEOUT, or else 600.

    `out` is an array of exactly the result's dtype and shape, and may be `x` itself.
    """

    __slots__ = ("_handle", "device", "rank", "size", "transport")

    _handle: object
    device: Device
    rank: int
    size: int
    transport: str  # "nccl", "mpi", "tcp", or "none" for a process alone.

    def __init__(self) -> None:
        raise TypeError("use Communicator.world(), from_mpi() or from_id()")

    @classmethod
    def _join(
        cls, make: Callable[..., object], device: DeviceLike, timeout: float | None, *rest: object
    ) -> Self:
        self = cls.__new__(cls)
        self.device = as_device(device)
        self._handle = handle = make(self.device, _seconds(timeout), *rest)
        self.rank, self.size = _core.comm_rank(handle), _core.comm_size(handle)
        self.transport = _core.comm_transport(handle)
        return self

    @classmethod
    def world(cls, device: DeviceLike = None, *, timeout: float | None = None) -> Self:
        """The processes that mpirun started together; or without it, this one alone."""
        return cls._join(_core.comm_world, device, timeout)

    @classmethod
    def from_mpi(
        cls, comm: Any, device: DeviceLike = None, *, timeout: float | None = None
    ) -> Self:
        """The ranks of an intracommunicator of mpi4py, which stays the caller's to use or free."""
        if not hasattr(comm, "py2f"):
            raise TypeError(f"from_mpi takes a communicator of mpi4py, not {type(comm).__name__}")
        return cls._join(_core.comm_from_mpi, device, timeout, comm.py2f())

    @classmethod
    def from_id(
        cls,
        id: bytes,
        size: int,
        rank: int,
        device: DeviceLike = None,
        *,
        timeout: float | None = None,
    ) -> Self:
        """Join as number `rank` of the `size` processes or threads that have one new_id()."""
        if len(id) != _ID_BYTES:
            raise ValueError(f"an id has {_ID_BYTES} bytes, not {len(id)}")
        return cls._join(_core.comm_from_id, device, timeout, id, size, rank)

    def _open(self) -> object:
        if self._handle is None:
            raise ValueError("the communicator is closed")
        return self._handle

    def _operand(self, x: ArrayLike) -> _core.Array:
        return x if isinstance(x, _core.Array) else asarray(x, device=self.device)

    def _run(self, name: str, out: ndarray | None, *arguments: object) -> ndarray:
        if out is None:
            result: ndarray = getattr(_core, f"comm_{name}")(self._open(), *arguments)
            return result
        getattr(_core, f"comm_{name}_into")(self._open(), *arguments, out)
        return out

    def all_reduce(self, x: ArrayLike, op: Op = "sum", *, out: ndarray | None = None) -> ndarray:
        """The ranks' arrays combined element by element, in their own dtype, on every rank."""
        return self._run("all_reduce", out, self._operand(x), _code(op))

    def reduce(
        self, x: ArrayLike, op: Op = "sum", root: int = 0, *, out: ndarray | None = None
    ) -> ndarray | None:
        """all_reduce() on `root` alone. Other ranks get None, and their `out` is left alone."""
        result = self._run("reduce", out, self._operand(x), _code(op), root)
        return result if root == self.rank else None

    def broadcast(
        self, x: ArrayLike | None = None, root: int = 0, *, out: ndarray | None = None
    ) -> ndarray:
        """The `x` of `root`, on every rank. The others' `x` is ignored."""
        if root != self.rank:
            return self._run("broadcast", out, None, root)
        if x is None:
            raise TypeError(f"broadcast: rank {root} is the root, and must pass an array")
        return self._run("broadcast", out, self._operand(x), root)

    def all_gather(self, x: ArrayLike, *, out: ndarray | None = None) -> ndarray:
        """The ranks' arrays stacked along a new first axis, on every rank."""
        return self._run("all_gather", out, self._operand(x))

    def reduce_scatter(
        self, x: ArrayLike, op: Op = "sum", *, out: ndarray | None = None
    ) -> ndarray:
        """On rank `r`, every rank's `x[r]` combined. `len(x)` is the size of the group."""
        return self._run("reduce_scatter", out, self._operand(x), _code(op))

    def send(self, x: ArrayLike, to: int) -> None:
        """Send `x` to another rank, and wait until that asks for it."""
        _core.comm_send(self._open(), self._operand(x), to)

    def receive(self, source: int, *, out: ndarray | None = None) -> ndarray:
        """The next array that another rank sends to this one."""
        return self._run("receive", out, source)

    def send_receive(
        self, x: ArrayLike, to: int, source: int, *, out: ndarray | None = None
    ) -> ndarray:
        """Send and receive at once, so that a ring of ranks cannot deadlock."""
        return self._run("send_receive", out, self._operand(x), to, source)

    def barrier(self) -> None:
        """Wait until every rank is here, and has finished the work that it had started."""
        _core.comm_barrier(self._open())

    def set_timeout(self, timeout: float | None) -> None:
        """Change how many seconds this rank waits for a peer. math.inf is no limit."""
        _core.comm_set_timeout(self._open(), _seconds(timeout))

    def abort(self) -> None:
        """Cancel its work, so that neither another thread nor a peer goes on waiting for it."""
        _core.comm_abort(self._open())

    def close(self) -> None:
        """Wait for its work, and leave the group. A peer that still expects this rank is told."""
        self._handle = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Communicator cannot be pickled or copied; send an id from new_id()")

    def __repr__(self) -> str:
        return f"<Communicator: rank {self.rank} of {self.size} on {self.device}, {self.transport}>"
