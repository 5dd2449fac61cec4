"""Python loops over broadcast arrays."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy

from gpuarray import _core
from gpuarray._convert import asarray, asarrays
from gpuarray._manipulation import broadcast_arrays, broadcast_shapes

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, DTypeLike

__all__ = ["broadcast", "vectorize"]

# For each operand, the names of its last axes.
_Cores = list[tuple[str, ...]]


class broadcast:
    """The shape to which arrays broadcast, and an iterator over tuples of their elements."""

    def __init__(self, *arrays: ArrayLike) -> None:
        self._arrays = broadcast_arrays(*arrays)
        self.shape = broadcast_shapes(*(x.shape for x in self._arrays))
        self.ndim = self.nd = len(self.shape)
        self.size, self.numiter, self.index = math.prod(self.shape), len(arrays), 0
        self.iters = tuple(x.flat for x in self._arrays)

    def reset(self) -> None:
        """Start again at the first element."""
        self.index = 0

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> tuple[ndarray, ...]:
        if self.index == self.size:
            raise StopIteration
        place = numpy.unravel_index(self.index, self.shape)
        self.index += 1
        return tuple(x[place] for x in self._arrays)


def _parse(signature: str) -> tuple[_Cores, _Cores]:
    """The inputs and the outputs of a signature such as "(m,n),(n)->(m)"."""
    operand = r"\((\w+(,\w+)*)?\)"
    text = "".join(signature.split())
    if not re.fullmatch(rf"{operand}(,{operand})*->{operand}(,{operand})*", text):
        raise ValueError(f"vectorize: {signature!r} is not a signature such as '(m,n),(n)->(m)'")
    inputs, outputs = (
        [tuple(re.findall(r"\w+", names)) for names in re.findall(r"\(.*?\)", side)]
        for side in text.split("->")
    )
    return inputs, outputs


def _bind(lengths: dict[str, int], core: Sequence[str], shape: tuple[int, ...]) -> tuple[int, ...]:
    """Records the lengths of the named last axes, and gives the shape of the others."""
    outer = len(shape) - len(core)
    if outer < 0:
        raise ValueError(f"vectorize: the shape {shape} is too short for ({','.join(core)})")
    for name, length in zip(core, shape[outer:], strict=True):
        if lengths.setdefault(name, length) != length:
            raise ValueError(f"vectorize: axis {name} has the lengths {lengths[name]} and {length}")
    return shape[:outer]


class vectorize:
    """A function of numbers, or of the last axes that `signature` names, as one of arrays.

    As in NumPy it is a Python loop, here over arrays without axes, and far slower than array
    operations or an ElementwiseKernel. `otypes` are the dtypes of the results, by default those of
    the first call's. Arguments whose names or positions are `excluded` are passed on whole. No
    element is computed twice, whatever `cache` is. Without `pyfunc`, it is a decorator.
    """

    def __init__(
        self,
        pyfunc: Callable[..., Any] | None = None,
        otypes: Iterable[DTypeLike] | None = None,
        doc: str | None = None,
        excluded: Iterable[int | str] | None = None,
        cache: bool = False,
        signature: str | None = None,
    ) -> None:
        if pyfunc is not None and not callable(pyfunc):
            raise TypeError(f"vectorize: takes a function, not {type(pyfunc).__name__}")
        self.otypes = None if otypes is None else list(otypes)
        self.excluded, self.cache, self.signature = set(excluded or ()), cache, signature
        self._cores = None if signature is None else _parse(signature)
        self._doc = doc
        self._adopt(pyfunc)

    def _adopt(self, pyfunc: Callable[..., Any] | None) -> None:
        self.pyfunc = pyfunc
        if pyfunc is not None:
            functools.update_wrapper(self, pyfunc, updated=())
            self.__doc__ = self._doc or pyfunc.__doc__

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if (pyfunc := self.pyfunc) is None:
            self._adopt(*args)
            return self
        given: dict[int | str, Any] = dict((*enumerate(args), *kwargs.items()))
        keys = [key for key in given if key not in self.excluded]
        if not keys:
            return pyfunc(*args, **kwargs)

        def call(*elements: ndarray) -> Any:
            each = given | dict(zip(keys, elements, strict=True))
            return pyfunc(*(each[i] for i in range(len(args))), **{k: each[k] for k in kwargs})

        return self._loop(call, asarrays(*(given[key] for key in keys)))

    def _loop(self, call: Callable[..., Any], arrays: Sequence[ndarray]) -> Any:
        cores = self._cores[0] if self._cores else [()] * len(arrays)
        if len(cores) != len(arrays):
            raise TypeError(f"vectorize: {self.signature} does not take {len(arrays)} arguments")
        lengths: dict[str, int] = {}
        operands = list(zip(arrays, cores, strict=True))
        shape = broadcast_shapes(*(_bind(lengths, core, x.shape) for x, core in operands))
        views = [_core.broadcast_to(x, (*shape, *map(lengths.get, core))) for x, core in operands]
        results = (call(*(x[place] for x in views)) for place in numpy.ndindex(shape))
        rows = [result if isinstance(result, tuple) else (result,) for result in results]
        if not rows and self.otypes is None:
            raise ValueError("vectorize: without elements, the dtypes must be given as `otypes`")
        columns = list(zip(*rows, strict=True)) or [()] * len(self.otypes or ())
        dtypes = self.otypes or [asarray(column[0]).dtype for column in columns]
        cores = self._cores[1] if self._cores else [()] * len(columns)
        outputs = []
        for column, dtype, core in zip(columns, dtypes, cores, strict=True):
            x = asarray(column, dtype, device=arrays[0].device)
            if (rows and _bind(lengths, core, x.shape[1:])) or not lengths.keys() >= set(core):
                raise ValueError(f"vectorize: a result does not have the axes ({','.join(core)})")
            outputs.append(_core.reshape(x, (*shape, *map(lengths.get, core))))
        return outputs[0] if len(outputs) == 1 else tuple(outputs)
