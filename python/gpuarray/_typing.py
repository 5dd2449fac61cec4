"""Names for annotations. Import them under TYPE_CHECKING."""

from collections.abc import Sequence
from typing import Any, SupportsIndex, TypeAlias

from gpuarray._device import Device

# An array, a NumPy array, a number, nested lists of these, or anything with __array__.
ArrayLike: TypeAlias = Any
# Anything that numpy.dtype() takes.
DTypeLike: TypeAlias = Any
DeviceLike: TypeAlias = Device | str | None
ShapeLike: TypeAlias = SupportsIndex | Sequence[SupportsIndex]
Axes: TypeAlias = SupportsIndex | Sequence[SupportsIndex] | None
Number: TypeAlias = bool | int | float | complex
