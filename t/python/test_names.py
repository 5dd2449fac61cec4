"""Each public name of the installed NumPy is implemented with its parameters, or has a reason."""

import importlib
import inspect
import pkgutil

import numpy as np
import pytest

import gpuarray as gp
from gpuarray._missing import REASONS
from outcomes import needs_recent_numpy

pytestmark = pytest.mark.once

COUNTERPARTS = {
    "numpy": (np, gp),
    "numpy.linalg": (np.linalg, gp.linalg),
    "numpy.fft": (np.fft, gp.fft),
    "numpy.lib.stride_tricks": (np.lib.stride_tricks, gp.lib.stride_tricks),
    "numpy.emath": (np.emath, gp.emath),
    "numpy.ndarray": (np.ndarray, gp.ndarray),
    "numpy.ufunc": (np.add, gp.add),
}
each_namespace = pytest.mark.parametrize("space", COUNTERPARTS)

KNOWN_DIFFERENCES = {
    "numpy": {
        # The array API standard has `min` and `max` in these places. NumPy's names work too.
        "clip": ["a_min at 1", "a_max at 2"],
        # NumPy's einsum() passes it, and its documentation does not have it.
        "einsum_path": ["einsum_call by name"],
    }
}

Parameter = inspect.Parameter
EITHER_WAY = Parameter.POSITIONAL_OR_KEYWORD
POSITIONAL = (Parameter.POSITIONAL_ONLY, EITHER_WAY)


def public_names(owner):
    """The small modules of NumPy 1 also have what they imported, so their `__all__` decides."""
    names = set(getattr(owner, "__all__", ()))
    if owner in (np, np.linalg, np.fft) or not names:
        names.update(dir(owner))
    return sorted(name for name in names if not name.startswith("_"))


@each_namespace
def test_each_name_is_implemented_or_has_a_reason(space):
    theirs, ours = COUNTERPARTS[space]
    unexplained = set(public_names(theirs)) - set(REASONS.get(space, ()))
    assert sorted(name for name in unexplained if not hasattr(ours, name)) == []


@pytest.mark.parametrize("space", REASONS)
def test_no_name_with_a_reason_is_implemented(space):
    assert [name for name in REASONS[space] if hasattr(COUNTERPARTS[space][1], name)] == []


@pytest.mark.parametrize("space", ["numpy", "numpy.ndarray", "numpy.ufunc"])
def test_a_missing_name_raises_its_reason(space):
    owner = gp.zeros(1) if space == "numpy.ndarray" else COUNTERPARTS[space][1]
    for name, reason in REASONS[space].items():
        with pytest.raises(AttributeError) as raised:
            getattr(owner, name)
        assert str(raised.value).endswith(f"{name!r}: {reason}")


def test_no_function_on_arrays_is_numpys_own():
    """That would run on the host, or dispatch to itself."""
    dispatching = (np.ufunc, type(np.concatenate))
    borrowed = [
        f"{space}.{name}"
        for space, (_, ours) in COUNTERPARTS.items()
        for name in public_names(ours)
        if isinstance(found := getattr(ours, name, None), dispatching)
        and (isinstance(found, np.ufunc) or hasattr(found, "_implementation"))
    ]
    assert borrowed == []


def parameters_of(function):
    try:
        return list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return None


def differences(theirs, ours):
    """The parameters of NumPy's that a caller could not pass in the same way."""
    kinds = {parameter.kind for parameter in ours}
    by_position = [parameter.name for parameter in ours if parameter.kind in POSITIONAL]
    by_name = {parameter.name for parameter in ours if parameter.kind != Parameter.POSITIONAL_ONLY}
    for place, parameter in enumerate(theirs):
        if parameter.kind in POSITIONAL and place >= len(by_position):
            if Parameter.VAR_POSITIONAL not in kinds:
                yield f"{parameter.name} by position"
        elif parameter.kind == EITHER_WAY and by_position[place] != parameter.name:
            yield f"{parameter.name} at {place}"
        named = parameter.kind in (EITHER_WAY, Parameter.KEYWORD_ONLY)
        if named and parameter.name not in by_name and Parameter.VAR_KEYWORD not in kinds:
            yield f"{parameter.name} by name"


def implementation(owner, name):
    """What takes the arguments in the end, where a ufunc or a method only passes them on."""
    function = getattr(owner, name, None)
    if isinstance(function, gp.ufunc):
        return function._call
    kinds = [parameter.kind for parameter in parameters_of(function) or ()]
    if owner is gp.ndarray and kinds[1:] == [Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD]:
        return getattr(gp, name)
    return function


@needs_recent_numpy
@each_namespace
def test_functions_take_numpys_parameters_in_numpys_order(space):
    theirs, ours = COUNTERPARTS[space]
    wrong = {}
    for name in public_names(theirs):
        expected = parameters_of(getattr(theirs, name))
        actual = parameters_of(implementation(ours, name))
        if None not in (expected, actual) and (found := list(differences(expected, actual))):
            wrong[name] = found
    assert wrong == KNOWN_DIFFERENCES.get(space, {})


def public_callables(owner, path):
    for name in public_names(owner):
        found = getattr(owner, name, None)
        home = str(getattr(found, "__module__", None))
        if (callable(found) and home.startswith("gpuarray")) or isinstance(found, property):
            yield f"{path}.{name}", found
            if isinstance(found, type) and not isinstance(owner, type):
                yield from public_callables(found, f"{path}.{name}")


def public_modules():
    """One that serves another package cannot be imported without that."""
    for module in pkgutil.walk_packages(gp.__path__, "gpuarray."):
        try:
            if "._" not in module.name:
                yield importlib.import_module(module.name)
        except ModuleNotFoundError as error:
            if error.name.startswith("gpuarray"):
                raise


def test_each_public_callable_has_a_docstring():
    found = {}
    for module in (gp, *public_modules()):
        found.update(public_callables(module, module.__name__))
    assert {"gpuarray.zeros", "gpuarray.linalg.svd", "gpuarray.ndarray.sum"} <= set(found)
    undocumented = [path for path, function in found.items() if not inspect.getdoc(function)]
    assert not undocumented, " ".join(undocumented)
