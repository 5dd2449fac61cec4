"""The class of elementwise functions, and their keywords."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from gpuarray import _core, _folding
from gpuarray._convert import asarray, asarrays, device_of, is_array, is_weak, placed, with_order
from gpuarray._dtypes import as_dtype, kind_of
from gpuarray._errors import UnsupportedError
from gpuarray._out import loop_dtype, store
from gpuarray._promotion import check_cast, result_type
from gpuarray._reductions import as_mask

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, Axes, DTypeLike

__all__ = ["ufunc"]


class ufunc(_core.Elementwise):
    """An elementwise function, whose operands broadcast.

    Beside them it takes NumPy's `out`, `where`, `dtype`, `casting` and `order`.
    """

    # Only generalized ufuncs have one.
    signature = None

    def __init__(
        self,
        name: str,
        nin: int,
        doc: str,
        operation: str | Callable[..., Any] | None = None,
        *,
        nout: int = 1,
        identity: Any = None,
        reorderable: bool = False,
    ) -> None:
        """`operation` is the library's name for it, if not `name`; or a function that composes it.

        A reduction can take the elements in any order if it is `reorderable` or has an identity.
        """
        self._operation = None if callable(operation) else operation or name
        self._composed = operation if callable(operation) else None
        self._reorderable = reorderable or identity is not None
        super().__init__(self._operation)
        self.__name__ = self.__qualname__ = name
        self.__doc__ = doc
        self.nin, self.nout, self.nargs = nin, nout, nin + nout
        self.identity = identity

    def __repr__(self) -> str:
        return f"<ufunc {self.__name__!r}>"

    def __reduce__(self) -> str:
        return self.__name__

    @property
    def __module__(self) -> str:  # type: ignore[override]
        return "gpuarray"

    def _compute(self, *operands: Any) -> Any:
        return self._composed(*operands) if self._composed else self._apply(None, *operands)

    def _call(
        self,
        *arguments: Any,
        out: Any = None,
        where: ArrayLike = True,
        dtype: DTypeLike = None,
        casting: str = "same_kind",
        order: str | None = "K",
        subok: bool = True,
        signature: object = None,
    ) -> Any:
        """Whatever the extension leaves: keywords, outputs, host arrays and composed functions."""
        if signature is not None:
            raise UnsupportedError(f"{self.__name__}: give `dtype` instead of `signature`")
        targets = self._targets(arguments, out)
        operands = _operands(arguments[: self.nin], targets)
        plain = where is True and dtype is None and casting == "same_kind" and order == "K"
        if plain and self._operation and is_array(targets[0]):
            try:
                return self._apply(targets[0], *operands)
            except TypeError:
                pass  # The general way fails too, and names NumPy's casting rule.
        if dtype is not None:
            results = self._compute_in(as_dtype(dtype), operands, casting)
        else:
            _check_promotion(operands, casting)
            results = self._compute(*operands)
        if self.nout == 1:
            return _deliver(results, targets[0], where, casting, order)
        return tuple(
            _deliver(result, target, where, casting, order)
            for result, target in zip(results, targets, strict=True)
        )

    def _targets(self, arguments: tuple[Any, ...], out: Any) -> tuple[Any, ...]:
        if not self.nin <= len(arguments) <= self.nargs:
            raise TypeError(
                f"{self.__name__}() takes from {self.nin} to {self.nargs} positional arguments "
                f"but {len(arguments)} were given"
            )
        if out is None or out is Ellipsis:
            return arguments[self.nin :] + (out,) * (self.nargs - len(arguments))
        if len(arguments) > self.nin:
            raise TypeError("cannot specify 'out' as both a positional and keyword argument")
        targets = out if isinstance(out, tuple) else (out,)
        if len(targets) != self.nout:
            raise ValueError("The 'out' tuple must have exactly one entry per ufunc output")
        return targets

    def _compute_in(self, dtype: DTypeLike, operands: Sequence[Any], casting: str) -> Any:
        """NumPy's `dtype` is that of the result, which for most functions is the operands' too."""
        natural = self._compute(*operands) if dtype.kind == "b" or self.nin == 1 else None
        if is_array(natural) and natural.dtype == dtype:
            return natural
        device = device_of(*operands)
        for x in operands:
            check_cast(result_type(x, dtype) if is_weak(x) else x.dtype, dtype, casting, "an input")
        results = self._compute(*(asarray(x, dtype, device=device) for x in operands))
        if (results[0] if self.nout > 1 else results).dtype != dtype:
            raise TypeError(f"ufunc {self.__name__!r} has no loop that gives {dtype}")
        return results

    def _to_fold(
        self, method: str, array: ArrayLike, dtype: DTypeLike, out: Any
    ) -> tuple[ndarray, DTypeLike]:
        if (self.nin, self.nout) != (2, 1):
            raise ValueError(f"{method} only supported for binary functions with one output")
        x = asarray(array)
        return x, loop_dtype(x, dtype, out)

    def reduce(
        self,
        array: ArrayLike,
        axis: Axes = 0,
        dtype: DTypeLike = None,
        out: ndarray | None = None,
        keepdims: bool = False,
        initial: ArrayLike = None,
        where: ArrayLike = True,
    ) -> ndarray:
        """Combine the elements along the axes with this function."""
        x, dtype = self._to_fold("reduce", array, dtype, out)
        result = _folding.reduce(self, x, axis, dtype, keepdims, initial, where)
        return store(result, out, "unsafe")

    def accumulate(
        self, array: ArrayLike, axis: int = 0, dtype: DTypeLike = None, out: ndarray | None = None
    ) -> ndarray:
        """The reduction of each prefix along the axis."""
        x, dtype = self._to_fold("accumulate", array, dtype, out)
        return store(_folding.accumulate(self, x, axis, dtype), out, "unsafe")

    def reduceat(
        self,
        array: ArrayLike,
        indices: ArrayLike,
        axis: int = 0,
        dtype: DTypeLike = None,
        out: ndarray | None = None,
    ) -> ndarray:
        """The reduction of the slice from each index to the next. It waits for the indices."""
        x, dtype = self._to_fold("reduceat", array, dtype, out)
        return store(_folding.reduceat(self, x, indices, axis, dtype), out, "unsafe")

    def outer(self, A: ArrayLike, B: ArrayLike, /, **keywords: Any) -> ndarray:
        """This function of each element of `A` with each of `B`."""
        if self.nin != 2:
            raise ValueError("outer product only supported for binary functions")
        a, b = asarrays(A, B)
        return self(a[(...,) + (None,) * b.ndim], b, **keywords)

    def at(self, a: ndarray, indices: Any, b: ArrayLike = None, /) -> None:
        """`a[indices] = self(a[indices], b)`, once for each time that an element is picked."""
        if self.nout != 1 or (b is None) != (self.nin == 1):
            raise ValueError(f"{self.__name__}.at needs one output, and {self.nin} operands")
        if not is_array(a):
            raise TypeError("first operand must be a gpuarray.ndarray")
        _folding.at(self, a, indices, b)


def _operands(inputs: Sequence[Any], targets: Sequence[Any]) -> list[Any]:
    """Arrays on one device, and Python numbers; at least one of them an array."""
    device = device_of(*inputs, *targets)
    operands = [x if is_weak(x) else placed(x, device) for x in inputs]
    if all(map(is_weak, operands)):
        operands[0] = asarray(operands[0], device=device)
    return operands


def _check_promotion(operands: Sequence[Any], casting: str) -> None:
    if casting in ("no", "equiv"):
        common = result_type(*operands)
        for x in filter(is_array, operands):
            check_cast(x.dtype, common, casting, "an input")


def _deliver(
    result: ndarray, target: Any, where: ArrayLike, casting: str, order: str | None
) -> ndarray:
    if target is None or target is Ellipsis:
        if where is not True:
            # NumPy leaves the other elements undefined.
            result, _ = _core.broadcast_arrays((result, asarray(where, device=result.device)))
            result = _core.where(as_mask(where, result), result, False)
        return store(with_order(result, order), target)
    if not hasattr(target, "shape"):
        raise TypeError(f"out must be an array, not {type(target).__name__}")
    if target.shape != result.shape:
        result = _core.broadcast_to(result, target.shape)
    if where is not True:
        check_cast(result.dtype, target.dtype, casting, "the output")
        result = _core.where(as_mask(where, result), asarray(result, target.dtype), target)
    return store(result, target, casting)


def real_floats(*operands: Any) -> list[Any]:
    """The operands in the dtype that sin() or hypot() computes in. Complex ones are refused."""
    common = result_type(*operands)
    if common.kind == "c":
        raise TypeError(f"this function is not defined for {common}")
    if kind_of(common) != "f":
        arrays = [x.dtype for x in operands if is_array(x) and x.dtype.kind != "b"]
        common = result_type("float16", *(arrays or [common]))
    device = device_of(*operands)
    return [asarray(x, common, device=device) for x in operands]
