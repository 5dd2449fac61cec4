"""The parameters of custom kernels: reading their text, and fitting them to a call's arguments."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy

from gpuarray import _core
from gpuarray._convert import asarray, is_array, is_weak
from gpuarray._device import Device
from gpuarray._dtypes import NAMES, code_of

# In the order of gpa_parameter_kind.
IN, OUT, INOUT, SCALAR, LOCAL, BYTES = range(6)
NO_DTYPE = -1
MAX_PARAMETERS = 96

# What a kernel calls each dtype, in the order of NAMES: in memory, and in a variable.
IN_MEMORY = (
    *("b8", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"),
    *("f16", "bf16", "f32", "f64", "c64", "c128"),
)
IN_VARIABLES = tuple({"b8": "bool", "f16": "f32", "bf16": "f32"}.get(t, t) for t in IN_MEMORY)

_WEAK_CODES = {bool: "bool", int: "int64", float: "float64", complex: "complex128"}
_DECLARATION = r"\s*(?:(const|local)\s+)?(\w+)(\s*\*\s*|\s+)(\w+)\s*"


class Parameter(NamedTuple):
    """`type` is the name of a dtype, or a capital letter that stands for any."""

    name: str
    type: str
    kind: int


def parse(text: str, kind: int | None) -> tuple[Parameter, ...]:
    """Parameters of one kind, or for None, of the kinds that they declare as C would."""
    found = []
    for item in text.split(",") if text.strip() else ():
        match = re.fullmatch(_DECLARATION, item)
        qualifier, type_name, gap, name = match.groups() if match else ("", "", "", "")
        pointer = "*" in gap
        if not match or (kind is not None and (qualifier or pointer)):
            form = "float32 x" if kind is not None else "const float32 *x, float32 *y, int64 n"
            raise ValueError(f"the parameter {item.strip()!r} is not of the form {form!r}")
        if type_name not in NAMES and not re.fullmatch("[A-Z]", type_name):
            raise TypeError(f"the type of {name} is {type_name}: use a dtype or a capital letter")
        if qualifier == "local" and not pointer:
            raise ValueError(f"the local parameter {name} must be a pointer")
        declared = {"const": IN, "local": LOCAL}.get(qualifier, INOUT) if pointer else SCALAR
        found.append(Parameter(name, type_name, declared if kind is None else kind))
    return tuple(found)


def is_number(x: object) -> bool:
    return is_weak(x) or isinstance(x, numpy.generic)


def code_for(x: Any) -> int:
    """The gpa_dtype of an array or a number."""
    return code_of(_WEAK_CODES.get(type(x)) or x.dtype)


def convert(parameter: Parameter, x: Any, device: Device) -> Any:
    """An array, or a number where the parameter takes one."""
    if parameter.kind in (OUT, INOUT) and not is_array(x):
        raise TypeError(f"{parameter.name} is written, so it must be a gpuarray.ndarray")
    if is_array(x):
        # A number that was computed on the device has to come back to be an argument.
        return x.dtype.type(x._item()) if parameter.kind == SCALAR and x.ndim == 0 else x
    return x if is_number(x) else asarray(x, device=device)


def resolve(parameters: Sequence[Parameter], arguments: Sequence[Any]) -> dict[str, int]:
    """The gpa_dtype for each letter: its first array's, or failing that, its first number's."""
    letters: dict[str, int] = {}
    pairs = list(zip(parameters, arguments, strict=False))
    for parameter, x in sorted(pairs, key=lambda pair: (is_weak(pair[1]), not is_array(pair[1]))):
        if len(parameter.type) == 1 and parameter.type not in letters:
            letters[parameter.type] = code_for(x)
    return letters


def dtypes_of(parameters: Sequence[Parameter], letters: dict[str, int]) -> tuple[int, ...]:
    for parameter in parameters:
        if len(parameter.type) == 1 and parameter.type not in letters:
            raise TypeError(f"no argument says which dtype {parameter.type} is")
    return tuple(letters[p.type] if len(p.type) == 1 else NAMES.index(p.type) for p in parameters)


def spell(text: str, letters: dict[str, int], types: Sequence[str]) -> str:
    """The text with each letter as the type that it stands for."""
    return re.sub(
        r"(?<![\w.'])[A-Z]\b", lambda m: types[letters[m[0]]] if m[0] in letters else m[0], text
    )


def as_operands(arguments: Sequence[Any]) -> list[Any]:
    """The library takes numbers only as weak scalars."""
    return [x.item() if isinstance(x, numpy.generic) else x for x in arguments]


def infer(x: Any) -> tuple[int, int, Any]:
    """The dtype, the kind and the operand for an argument of a kernel without declarations."""
    if is_array(x):
        return NO_DTYPE, INOUT if _core.is_writable(x) else IN, x
    if isinstance(x, bytes | numpy.void):
        raw = x if isinstance(x, bytes) else x.tobytes()
        return NO_DTYPE, BYTES, asarray(numpy.frombuffer(raw, numpy.uint8), device="cpu")
    if is_number(x):
        return code_for(x), SCALAR, x
    raise TypeError(f"an argument is a gpuarray.ndarray, a number or bytes, not {type(x)}")
