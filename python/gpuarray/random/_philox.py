"""The source of random bits: a position in one of the library's streams."""

from __future__ import annotations

import copy
import os
import struct
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self

import numpy
from numpy.random import SeedSequence

from gpuarray import _core, _pickle
from gpuarray._convert import asnumpy, is_array
from gpuarray._device import Device, as_device

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import DeviceLike, ShapeLike

# Version 1 of the saved state, which docs/random.md defines.
_STATE = struct.Struct("<6sHQQQ")
_MARK = b"GPARNG", 1
_FIELDS = ("seed", "stream", "block")
_NAME = "Philox4x32-10"


def _seed_and_stream(seeds: SeedSequence) -> tuple[int, ...]:
    """A plain 64-bit seed is used as it is, so that it gives what it gives in C."""
    if isinstance(seeds.entropy, int) and seeds.entropy < 2**64 and not seeds.spawn_key:
        return seeds.entropy, 0
    return tuple(seeds.generate_state(2, numpy.uint64).tolist())


class Philox:
    """The bit generator Philox4x32-10. Its values are not those of numpy.random.Philox.

    `seed` is None, integers or a SeedSequence. Draws go to the device of their array parameters,
    or else to `device`, or else to the current one; the stream goes on wherever they go.
    """

    __module__ = "gpuarray.random"

    def __init__(self, seed: Any = None, *, device: DeviceLike = None) -> None:
        if not isinstance(seed, SeedSequence):
            host = asnumpy(seed) if is_array(seed) else seed
            seed = SeedSequence(host.tolist() if hasattr(host, "tolist") else host)
        self.seed_seq: SeedSequence = seed
        self.device = None if device is None else as_device(device)
        self._process, self._lock = os.getpid(), threading.RLock()
        self._restore(_STATE.pack(*_MARK, *_seed_and_stream(seed), 0))

    @property
    def lock(self) -> threading.RLock:
        """It is held during each of the library's draws."""
        # In a forked child, its holder does not exist.
        if self._process != os.getpid():
            self._process, self._lock = os.getpid(), threading.RLock()
        return self._lock

    def _restore(self, state: bytes, device: DeviceLike = "cpu") -> None:
        with self.lock:
            self._home = as_device(device)
            self._handle = _core.rng_load(self._home, state)

    def _save(self) -> bytes:
        with self.lock:
            return _core.rng_save(self._handle)

    def _draw(self, device: Device, function: Callable[..., Any], *arguments: object) -> Any:
        """Calls one of the library's functions with this stream, moved to `device`."""
        with self.lock:
            if device != self._home:
                self._restore(self._save(), device)
            return function(self._handle, *arguments)

    @property
    def state(self) -> dict[str, Any]:
        """The seed, the stream's number and the position in it. Assign it to go back there."""
        numbers = _STATE.unpack(self._save())[len(_MARK) :]
        return {"bit_generator": _NAME, "state": dict(zip(_FIELDS, numbers, strict=True))}

    @state.setter
    def state(self, state: dict[str, Any]) -> None:
        if not isinstance(state, dict):
            raise TypeError("state must be a dict from gpuarray; NumPy's states do not carry over")
        if state.get("bit_generator") != _NAME:
            raise ValueError(f"state must be for {_NAME}, not {state.get('bit_generator')}")
        try:
            packed = _STATE.pack(*_MARK, *(state["state"][field] for field in _FIELDS))
        except struct.error as error:
            raise ValueError(f"the state {state['state']} is not of 64-bit integers") from error
        self._restore(packed)

    @property
    def _seed_seq(self) -> SeedSequence:
        """NumPy's older name, which Dask reads."""
        return self.seed_seq

    def spawn(self, n_children: int) -> list[Self]:
        """New bit generators, independent of this one and of each other."""
        return [type(self)(seeds, device=self.device) for seeds in self.seed_seq.spawn(n_children)]

    def random_raw(self, size: ShapeLike | None = None) -> ndarray:
        """The stream's next words, as uint64."""
        shape = () if size is None else size
        words: ndarray = self._draw(as_device(self.device), _core.random_bits, numpy.uint64, shape)
        return words

    def __reduce__(self) -> tuple[Any, ...]:
        seeds: Any = self.seed_seq
        entropy = numpy.asarray(seeds.entropy, object).tolist()
        spawning = tuple(map(int, seeds.spawn_key)), seeds.pool_size, seeds.n_children_spawned
        device = self.device and self.device.name
        return _pickle.load_philox, (_pickle.VERSION, self._save(), entropy, *spawning, device)

    def __deepcopy__(self, memo: object) -> Self:
        twin = type(self)(copy.copy(self.seed_seq), device=self.device)
        twin._restore(self._save())
        return twin
