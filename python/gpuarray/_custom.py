"""Your own kernels. docs/kernels.md describes their language."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from gpuarray import _core, _signature
from gpuarray._convert import is_array
from gpuarray._device import Device, as_device, get_device
from gpuarray._dtypes import NAMES, code_of
from gpuarray._errors import UnsupportedError
from gpuarray._layout import as_ints
from gpuarray._signature import IN, INOUT, LOCAL, OUT, SCALAR, Parameter

if TYPE_CHECKING:
    from gpuarray._typing import ArrayLike, Axes, DeviceLike, DTypeLike, ShapeLike

__all__ = ["ElementwiseKernel", "KernelLimits", "NativeKernel", "ReductionKernel", "WholeKernel"]


class KernelLimits(NamedTuple):
    """The largest launch of a kernel on a device."""

    groups: tuple[int, ...]
    group_size: tuple[int, ...]
    group_items: int  # The most that a group's sizes may multiply to.
    group_multiple: int  # What that product is best a multiple of.
    local_bytes: int


def _device_for(arguments: Sequence[object]) -> Device:
    return next((x.device for x in arguments if is_array(x)), None) or get_device()


class _Kernel:
    """Text that is compiled on first use, for each device and choice of dtypes."""

    _types = _signature.IN_VARIABLES
    _make: Callable[..., object]

    def __init__(self, name: str, parameters: tuple[Parameter, ...], *texts: str) -> None:
        self.name, self._parameters, self._texts = name, parameters, texts
        self._built: dict[object, object] = {}

    def _source(self, device: Device, letters: dict[str, int]) -> list[str]:
        return [_signature.spell(text, letters, self._types) for text in self._texts]

    def _build(
        self,
        device: Device,
        letters: dict[str, int],
        kinds: tuple[int, ...],
        dtypes: tuple[int, ...] | None = None,
    ) -> object:
        """With `dtypes`, the parameters were not declared, and have no names."""
        key = device, kinds, dtypes, *sorted(letters.items())
        if key not in self._built:
            if len(kinds) > _signature.MAX_PARAMETERS:
                raise ValueError(f"{self.name} has over {_signature.MAX_PARAMETERS} parameters")
            names: tuple[str | None, ...] = (None,) * len(kinds)
            if dtypes is None:
                names = tuple(parameter.name for parameter in self._parameters)
                dtypes = _signature.dtypes_of(self._parameters, letters)
            source = self._source(device, letters)
            self._built[key] = self._make(device, self.name, names, dtypes, kinds, *source)
        return self._built[key]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_built": {}}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"


class _Broadcasting(_Kernel):
    def __init__(self, name: str, inputs: str, outputs: str, *texts: str) -> None:
        read = _signature.parse(inputs, IN)
        super().__init__(name, read + _signature.parse(outputs, OUT), *texts)
        self._inputs = len(read)
        if len(self._parameters) == len(read):
            raise ValueError(f"{name} has no output")

    def _run(self, run: Callable[..., Any], arguments: Sequence[Any], *options: object) -> Any:
        parameters, inputs = self._parameters, self._inputs
        if len(arguments) not in (inputs, len(parameters)):
            raise TypeError(
                f"{self.name} takes {inputs} arguments, or {len(parameters)} with its outputs, "
                f"not {len(arguments)}"
            )
        device = _device_for(arguments)
        values = [
            _signature.convert(*pair, device) for pair in zip(parameters, arguments, strict=False)
        ]
        missing = len(parameters) - len(values)
        kinds = [IN if is_array(x) else SCALAR for x in values[:inputs]]
        kinds += [OUT] * missing or [INOUT] * (len(parameters) - inputs)
        kernel = self._build(device, _signature.resolve(parameters, values), tuple(kinds))
        made = run(kernel, _signature.as_operands(values), missing, *options)
        outputs = made or tuple(values[inputs:])
        return outputs[0] if len(outputs) == 1 else outputs


class ElementwiseKernel(_Broadcasting):
    """A statement that runs for each element, on CUDA and OpenCL.

    ElementwiseKernel("float32 x, float32 y", "float32 z", "z = (x - y) * (x - y)")

    A capital letter in place of a dtype stands for that of the argument, there and in the text.
    `preamble` holds functions and macros, and `name` is for messages.
    """

    _make = staticmethod(_core.elementwise_kernel)

    def __init__(
        self, inputs: str, outputs: str, statement: str, name: str = "kernel", *, preamble: str = ""
    ) -> None:
        super().__init__(name, inputs, outputs, statement, preamble)

    def __call__(self, *arguments: ArrayLike) -> Any:
        """Run it on inputs that broadcast together, and return the output or a tuple of them.

        Outputs that follow the inputs are updated in place. Without them, each starts as zero.
        """
        return self._run(_core.kernel_map, arguments)


class ReductionKernel(_Broadcasting):
    """A reduction in four statements about `value`, on CUDA and OpenCL.

    ReductionKernel("T x", "T norm", identity="value = 0", map="value = x * x",
                    combine="value += other", post="norm = sqrt(value)")

    `value_type` is a type of the kernel language, by default that of the first output. The rest is
    as for ElementwiseKernel.
    """

    _make = staticmethod(_core.reduction_kernel)

    def __init__(
        self,
        inputs: str,
        outputs: str,
        *,
        identity: str,
        map: str,
        combine: str,
        post: str,
        value_type: str | None = None,
        name: str = "kernel",
        preamble: str = "",
    ) -> None:
        super().__init__(name, inputs, outputs)
        first = self._parameters[self._inputs].type
        default = first if len(first) == 1 else self._types[NAMES.index(first)]
        self._texts = value_type or default, identity, map, combine, post, preamble

    def __call__(self, *arguments: ArrayLike, axis: Axes = None, keepdims: bool = False) -> Any:
        """Reduce axes of the shape that the inputs broadcast to, by default all of them."""
        return self._run(_core.kernel_reduce, arguments, axis, keepdims)


class _Launched(_Kernel):
    _types = _signature.IN_MEMORY

    def _kinds(self) -> tuple[int, ...]:
        return tuple(parameter.kind for parameter in self._parameters)

    def _fit(self, arguments: Sequence[Any]) -> tuple[object, Sequence[Any]]:
        passed = [parameter for parameter in self._parameters if parameter.kind != LOCAL]
        if len(arguments) != len(passed):
            raise TypeError(f"{self.name} takes {len(passed)} arguments, not {len(arguments)}")
        device = _device_for(arguments)
        values = [_signature.convert(*pair, device) for pair in zip(passed, arguments, strict=True)]
        return self._build(device, _signature.resolve(passed, values), self._kinds()), values

    def __call__(
        self,
        groups: ShapeLike,
        group_size: ShapeLike,
        arguments: Sequence[ArrayLike],
        *,
        local_bytes: int = 0,
    ) -> None:
        """Start `groups` groups (CUDA's blocks) of `group_size` items, in up to three dimensions.

        Nothing checks which elements it touches. `local_bytes` is each group's local memory.
        """
        counts, sizes = as_ints(groups), as_ints(group_size)
        ndim = max(len(counts), len(sizes))
        if not isinstance(arguments, tuple | list):
            raise TypeError(f"{self.name} takes its arguments as a tuple")
        kernel, values = self._fit(arguments)
        grid = *(*counts, 1, 1, 1)[:3], *(*sizes, 1, 1, 1)[:3]
        _core.kernel_launch(kernel, _signature.as_operands(values), ndim, *grid, local_bytes)

    def limits(self, device: DeviceLike = None, **dtypes: DTypeLike) -> KernelLimits:
        """The largest launch on a device. Keywords give the letters' dtypes: `limits(T="f4")`."""
        letters = {letter: code_of(dtype) for letter, dtype in dtypes.items()}
        kernel = self._build(as_device(device), letters, self._kinds())
        found = tuple(_core.kernel_limit(kernel, limit) for limit in range(9))
        return KernelLimits(found[:3], found[3:6], *found[6:])


class WholeKernel(_Launched):
    """The body of a kernel, which every work item runs, on CUDA and OpenCL.

    WholeKernel("const T *x, T *y, int64 n, local T *tile", "...")

    A pointer is an array, which is written unless it is const, and a local one is the launch's
    local memory. The rest is as for ElementwiseKernel.
    """

    _make = staticmethod(_core.whole_kernel)

    def __init__(
        self, parameters: str, body: str, name: str = "kernel", *, preamble: str = ""
    ) -> None:
        super().__init__(name, _signature.parse(parameters, None), body, preamble)


class NativeKernel(_Launched):
    """The function `name` in plain CUDA C++ or OpenCL C.

    `source` is the text, or a text for each back end: {"cuda": ..., "opencl": ...}. `parameters`
    are declared as for WholeKernel. Without them an array is a pointer that may be written, a NumPy
    number has its own type, a Python number has 64 bits, and bytes or a record are a struct.
    """

    _make = staticmethod(_core.native_kernel)

    def __init__(
        self, source: str | Mapping[str, str], name: str, parameters: str | None = None
    ) -> None:
        super().__init__(name, _signature.parse(parameters or "", None))
        self._declared = parameters is not None
        self._sources = source if isinstance(source, str) else dict(source)

    def _source(self, device: Device, letters: dict[str, int]) -> list[str]:
        if isinstance(self._sources, str):
            return [self._sources]
        if device.backend not in self._sources:
            raise UnsupportedError(f"{self.name} has no source for {device.backend}")
        return [self._sources[device.backend]]

    def _fit(self, arguments: Sequence[Any]) -> tuple[object, Sequence[Any]]:
        if self._declared or not arguments:
            return super()._fit(arguments)
        dtypes, kinds, values = zip(*map(_signature.infer, arguments), strict=True)
        return self._build(_device_for(arguments), {}, kinds, dtypes), values

    def limits(self, device: DeviceLike = None, **dtypes: DTypeLike) -> KernelLimits:
        """The largest launch on a device. It needs the parameters to have been declared."""
        if not self._declared:
            raise TypeError(f"declare the parameters of {self.name} to ask for its limits")
        return super().limits(device, **dtypes)
