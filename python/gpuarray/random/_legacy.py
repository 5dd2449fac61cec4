"""RandomState, and the state behind the module's functions."""

from __future__ import annotations

import zlib
from typing import TYPE_CHECKING, Any

from numpy.random import SeedSequence

from gpuarray._device import Device, get_device
from gpuarray.random._generator import Distributions
from gpuarray.random._integers import integers
from gpuarray.random._philox import Philox

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, DeviceLike, DTypeLike, ShapeLike

    Size = ShapeLike | None


class RandomState(Distributions):
    """NumPy's older spelling of the distributions. For a seed, it draws what a Generator does."""

    __module__ = "gpuarray.random"

    def __init__(self, seed: Any = None, *, device: DeviceLike = None) -> None:
        if isinstance(seed, Philox) and device is not None:
            raise TypeError("`device` goes with a seed, not with a generator that has its own")
        self._bit_generator = seed if isinstance(seed, Philox) else Philox(seed, device=device)

    def seed(self, seed: Any = None) -> None:
        """Start again from a seed, or for None, from the system's entropy."""
        self._bit_generator = Philox(seed, device=self._bit_generator.device)

    def get_state(self, legacy: bool = True) -> dict[str, Any]:
        """The state, for set_state(). NumPy's tuple is for its MT19937 alone, so it is a dict."""
        return self._source(None).state

    def set_state(self, state: dict[str, Any]) -> None:
        """Go back to a state from get_state()."""
        self._source(None).state = state

    def random_sample(self, size: Size = None) -> ndarray:
        """Uniform in [0, 1)."""
        return self.random(size)

    def rand(self, *shape: int) -> ndarray:
        """Uniform in [0, 1), with an argument for each axis."""
        return self.random(shape)

    def randn(self, *shape: int) -> ndarray:
        """Standard normal, with an argument for each axis."""
        return self.standard_normal(shape)

    def randint(
        self, low: ArrayLike, high: ArrayLike = None, size: Size = None, dtype: DTypeLike = int
    ) -> ndarray:
        """Uniform integers in [low, high), or in [0, low) without `high`."""
        return integers(self, low, high, size, dtype, False)

    def random_integers(self, low: ArrayLike, high: ArrayLike = None, size: Size = None) -> ndarray:
        """Uniform integers in [low, high], or in [1, low] without `high`."""
        low, high = (1, low) if high is None else (low, high)
        return integers(self, low, high, size, int, True)

    def tomaxint(self, size: Size = None) -> ndarray:
        """Uniform among all int64 that are not negative."""
        return integers(self, 0, 2**63, size, int, False)

    def uniform(self, low: ArrayLike = 0.0, high: ArrayLike = 1.0, size: Size = None) -> ndarray:
        """Uniform from `low` to `high`, in either order."""
        return self._uniform(low, high, size, False)

    def __reduce__(self) -> tuple[Any, ...]:
        return RandomState, (self._source(None),)

    def __repr__(self) -> str:
        return "RandomState(Philox)"


class GlobalState(RandomState):
    """A stream for each device, so that work on one does not move the draws on another."""

    def __init__(self) -> None:
        self._streams: tuple[SeedSequence, dict[str, Philox]] = SeedSequence(), {}

    def _source(self, device: Device | None) -> Philox:
        seeds, sources = self._streams
        name = (device or get_device()).name
        if name not in sources:
            key = *seeds.spawn_key, zlib.crc32(name.encode())
            sources.setdefault(name, Philox(SeedSequence(seeds.entropy, spawn_key=key)))
        return sources[name]

    def seed(self, seed: Any = None) -> None:
        """Seed the module's functions on every device.

        The current device gets the seed's own stream. Each other gets an independent one, which
        follows from the seed and the device's name.
        """
        source = Philox(seed)
        self._streams = source.seed_seq, {get_device().name: source}

    def get_bit_generator(self) -> Philox:
        """The source of the module's functions on the current device."""
        return self._source(None)

    def set_bit_generator(self, bitgen: Philox) -> None:
        """Replace the source of the module's functions on the current device."""
        if not isinstance(bitgen, Philox):
            raise TypeError(f"it must be a gpuarray.random.Philox, not {type(bitgen)}")
        self._streams[1][get_device().name] = bitgen

    def __reduce__(self) -> tuple[Any, ...]:
        # A module function that is sent to another process draws from that process's state.
        return getattr, (GlobalState, "instance")

    instance: GlobalState


GlobalState.instance = GlobalState()
