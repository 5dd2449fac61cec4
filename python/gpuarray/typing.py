"""Names for annotations, as in numpy.typing. Type checkers do not follow an array's dtype."""

from typing import TYPE_CHECKING, TypeVar

from gpuarray._ndarray import ndarray
from gpuarray._typing import ArrayLike, DeviceLike, DTypeLike

__all__ = ["ArrayLike", "DTypeLike", "DeviceLike", "NDArray"]

if TYPE_CHECKING:
    from typing_extensions import TypeAliasType

    _Scalar = TypeVar("_Scalar")
    NDArray = TypeAliasType("NDArray", ndarray, type_params=(_Scalar,))
else:
    NDArray = ndarray
