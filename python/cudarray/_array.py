"""The array class, and the passage of arguments and results to and from gpuarray.

gpuarray's functions count on NumPy's rules from the arrays that they are given. So those go in as
plain gpuarray.ndarray, and only what comes out is narrowed.
"""

from __future__ import annotations

import functools
import inspect
import types
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex, cast

import numpy

import gpuarray as gp
from cudarray._dtypes import NARROWER, narrows, stored
from gpuarray import _core
from gpuarray._convert import device_of
from gpuarray._dtypes import kind_of
from gpuarray._out import store

if TYPE_CHECKING:
    from gpuarray._typing import ArrayLike, DTypeLike, ShapeLike


class ndarray(gp.ndarray):
    """A gpuarray.ndarray whose operators and methods give CUDArray's dtypes."""

    __slots__ = ()
    __module__ = "cudarray"

    def __new__(
        cls, shape: ShapeLike, dtype: DTypeLike = None, np_data: ArrayLike = None
    ) -> ndarray:
        if np_data is None:
            return _as_class(cls, gp.empty(shape, stored(dtype)))  # type: ignore[no-any-return]
        data = uploaded(np_data, dtype, copy=True).reshape(shape)
        return _as_class(cls, data)  # type: ignore[no-any-return]

    def view(self, dtype: DTypeLike = None, type: type[gp.ndarray] | None = None) -> gp.ndarray:
        """Another view of the elements. `x.view(gpuarray.ndarray)` has NumPy's rules again."""
        view: gp.ndarray = plain(self).view(dtype, type)
        return view if type is not None or dtype is gp.ndarray else _as_class(ndarray, view)

    def __getitem__(self, index: Any) -> ndarray:
        return cast("ndarray", _as_class(ndarray, super().__getitem__(index)))

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        return adopt, (plain(self),)

    def __array_ufunc__(
        self, function: numpy.ufunc, method: str, /, *inputs: Any, **keywords: Any
    ) -> Any:
        if method == "__call__":
            inputs = tuple(operands(function.__name__, inputs))
        return call(gp.ndarray.__array_ufunc__, (self, function, method, *inputs), keywords)

    def __array_function__(
        self,
        function: Callable[..., Any],
        kinds: Iterable[type],
        arguments: Iterable[Any],
        keywords: Mapping[str, Any],
        /,
    ) -> Any:
        # CUDArray's programs call numpy.copy() and its like to get a result on the host.
        return getattr(function, "__wrapped__", function)(*arguments, **keywords)


def _as_class(cls: type[gp.ndarray], x: gp.ndarray) -> Any:
    return _core.Array.__new__(cls, x)


def plain(x: Any) -> Any:
    """`x` with a gpuarray.ndarray for each of our arrays, which shares its elements."""
    if isinstance(x, ndarray):
        return _as_class(gp.ndarray, x)
    if type(x) in (list, tuple) and not set(map(type, x)) <= {bool, int, float}:
        return type(x)(map(plain, x))
    return x


def adopt(x: Any) -> Any:
    """`x` with one of our arrays, narrowed, for each gpuarray.ndarray."""
    if type(x) is gp.ndarray:
        if x.dtype in NARROWER and narrows(x.device):
            x = x.astype(NARROWER[x.dtype])
        return _as_class(ndarray, x)
    if type(x) in (list, tuple):
        return type(x)(map(adopt, x))
    return x._make(map(adopt, x)) if isinstance(x, tuple) and hasattr(x, "_make") else x


def uploaded(
    x: ArrayLike, dtype: DTypeLike = None, device: gp.Device | None = None, copy: bool | None = None
) -> gp.ndarray:
    """A plain array of a narrow dtype. Host data is narrowed first, which halves the transfer."""
    device = device_of(x) or device or gp.get_device()
    if dtype is None and not hasattr(x, "dtype") and device_of(x) is None:
        x = numpy.asarray(x)
    if dtype is None and not isinstance(x, gp.ndarray | numpy.ndarray | numpy.generic):
        x = gp.asarray(plain(x), device=device)
    dtype = stored(x.dtype if dtype is None else dtype, device)
    if type(x) is numpy.ndarray and x.dtype in NARROWER and NARROWER[x.dtype] == dtype:
        x = x.astype(dtype)
    return gp.asarray(plain(x), dtype, device=device, copy=copy)


def inputs(*arrays: ArrayLike) -> list[gp.ndarray]:
    """Plain arrays on one device."""
    device = device_of(*arrays)
    return [plain(x) if isinstance(x, gp.ndarray) else uploaded(x, None, device) for x in arrays]


def deliver(result: gp.ndarray, out: ndarray | None = None) -> ndarray:
    """The result as one of our arrays, or `out` with the result in it."""
    if out is None:
        return cast("ndarray", adopt(result))
    # CUDArray has no arrays without axes, so its programs keep a total in a vector of one.
    total = result.ndim == 0 and getattr(out, "shape", None) == (1,)
    store(result[None] if total else result, plain(out))
    return out


def call(
    function: Callable[..., Any], arguments: Sequence[Any], keywords: Mapping[str, Any]
) -> Any:
    """Calls gpuarray. An argument that comes back, as `out` does, is the caller's own object."""
    given = [*arguments, *keywords.values()]
    passed = list(map(plain, given))
    count = len(arguments)
    result = function(*passed[:count], **dict(zip(keywords, passed[count:], strict=True)))
    for ours, theirs in zip(given, passed, strict=True):
        if theirs is result and isinstance(ours, ndarray):
            return ours
    return adopt(result)


def adapted(function: Callable[..., Any]) -> Callable[..., Any]:
    """One of gpuarray's functions or methods, for our arrays."""

    @functools.wraps(function)
    def adapter(*arguments: Any, **keywords: Any) -> Any:
        return call(function, arguments, keywords)

    return adapter


# CUDArray's arithmetic. To it a bool is an int32, and an integer that meets a float is a float32.
_EXACT = {"add", "subtract", "multiply", "power", "maximum", "minimum", "negative", "clip"}
_INEXACT = {"divide", "true_divide", "cos", "exp", "fabs", "log", "log1p", "sin", "sqrt", "tanh"}
# On bools alone these give 0 or 1 either way, so a mask stays a mask.
_LOGICAL = {"multiply", "maximum", "minimum"}


def operands(name: str, given: Sequence[Any]) -> list[Any]:
    """The inputs of an elementwise function, such that no float32 is widened to compute it."""
    values = [x.item() if isinstance(x, numpy.generic) else plain(x) for x in given]
    device = device_of(*values)
    if not narrows(device):
        return values
    values = [uploaded(x, None, device) if type(x) is numpy.ndarray else x for x in values]
    if name not in _EXACT and name not in _INEXACT:
        return values
    kinds = [kind_of(x.dtype) if isinstance(x, gp.ndarray) else type(x) for x in values]
    if name in _LOGICAL and set(kinds) <= {"b", bool}:
        return values
    floats = name in _INEXACT or "f" in kinds or float in kinds
    changed, dtype = (("b", "i", "u"), "float32") if floats else (("b",), "int32")
    return [x.astype(dtype) if k in changed else x for x, k in zip(values, kinds, strict=True)]


class Elementwise:
    """One of gpuarray's ufuncs, for our arrays. `out` may follow the inputs."""

    def __init__(self, function: gp.ufunc) -> None:
        self._function = function
        self.__name__, self.__doc__ = function.__name__, function.__doc__

    def __call__(self, *arguments: ArrayLike, **keywords: Any) -> ndarray:
        count = self._function.nin
        arguments = (*operands(self.__name__, arguments[:count]), *arguments[count:])
        return cast("ndarray", call(self._function, arguments, keywords))

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._function, name)
        return adapted(found) if inspect.ismethod(found) else found

    def __reduce__(self) -> tuple[Any, ...]:
        return Elementwise, (self._function,)

    def __repr__(self) -> str:
        return repr(self._function)


def public_names(module: types.ModuleType) -> list[str]:
    return [name for name in dir(module) if not name.startswith("_") and name != "TYPE_CHECKING"]


def borrow(module: types.ModuleType, name: str, namespace: dict[str, Any]) -> Any:
    """For a module's __getattr__: that name of gpuarray's module, adapted and kept."""
    missing = f"module {namespace['__name__']!r} has no attribute {name!r}"
    if name.startswith("_"):
        raise AttributeError(missing)
    try:
        found = getattr(module, name)
    except AttributeError as error:
        reason = str(error).partition(": ")[2]
        raise AttributeError(f"{missing}: {reason}" if reason else missing) from None
    if isinstance(found, gp.ufunc):
        found = Elementwise(found)
    elif inspect.isroutine(found):
        found = adapted(found)
    elif inspect.ismodule(found):
        found = _adapted_module(found, f"{namespace['__name__']}.{name}")
    namespace[name] = found
    return found


def _adapted_module(module: types.ModuleType, name: str) -> types.ModuleType:
    ours = types.ModuleType(name, module.__doc__)
    vars(ours)["__getattr__"] = functools.partial(borrow, module, namespace=vars(ours))
    vars(ours)["__dir__"] = functools.partial(public_names, module)
    return ours


def _operator(slot: str, name: str) -> Callable[..., Any]:
    function = getattr(gp.ndarray, slot)
    return lambda *arguments: adopt(function(*operands(name, arguments)))


def _in_place(slot: str, name: str) -> Callable[..., Any]:
    function = getattr(gp.ndarray, slot)
    return lambda self, other: call(function, (self, operands(name, (self, other))[1]), {})


_BINARY = {
    **{"add": "add", "sub": "subtract", "mul": "multiply", "truediv": "divide", "pow": "power"},
    **dict.fromkeys(("floordiv", "mod", "lshift", "rshift", "and", "or", "xor", "matmul"), ""),
}
_OTHER_OPERATORS = ("eq", "ne", "lt", "le", "gt", "ge", "abs", "pos", "invert", "divmod", "rdivmod")


def _adapt_members() -> None:
    members: dict[str, Any] = {"__neg__": _operator("__neg__", "negative")}
    for short, name in _BINARY.items():
        members |= {slot: _operator(slot, name) for slot in (f"__{short}__", f"__r{short}__")}
        members[f"__i{short}__"] = _in_place(f"__i{short}__", name)
    members |= {f"__{short}__": _operator(f"__{short}__", "") for short in _OTHER_OPERATORS}
    for name in ("T", "mT", "real", "imag"):
        inherited = inspect.getattr_static(gp.ndarray, name)
        members[name] = property(adapted(inherited.__get__), adapted(inherited.__set__))
    names = [name for name in dir(gp.ndarray) if name[0] != "_" and name not in vars(ndarray)]
    for name in (*names, "__copy__", "__deepcopy__", "__repr__", "__str__"):
        if callable(method := getattr(gp.ndarray, name, None)):
            members[name] = adapted(method)
    for name, member in members.items():
        setattr(ndarray, name, member)


_adapt_members()
