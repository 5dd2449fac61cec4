"""Every name that the last release offered is still there. Run as a program, it lists them."""

import importlib
import inspect
import pkgutil
import types
from pathlib import Path

import pytest

pytestmark = pytest.mark.once

RECORD = Path(__file__).parent / "data" / "names.txt"
PACKAGES = ("gpuarray", "cudarray")
# It imports Dask, which is optional.
OPTIONAL = "gpuarray.dask"
FOR_OWN_USE = ("__future__", "typing", "collections", "cudarray._")


def public_modules():
    for package in PACKAGES:
        yield package
        for module in pkgutil.walk_packages(
            importlib.import_module(package).__path__, f"{package}."
        ):
            if "._" not in module.name and module.name != OPTIONAL:
                yield module.name


def is_ours(value):
    return str(value.__module__).partition(".")[0] in PACKAGES


def exports(module):
    """Without `__all__`, all but what the module imported for its own use."""
    for name in getattr(module, "__all__", None) or vars(module):
        value = getattr(module, name)
        borrowed = str(getattr(value, "__module__", "")).startswith(FOR_OWN_USE)
        is_module = isinstance(value, types.ModuleType)
        if name[0] != "_" and name != "TYPE_CHECKING" and not is_module and not borrowed:
            yield name, value


def offered():
    classes = set()
    for module in public_modules():
        yield module
        for name, value in exports(importlib.import_module(module)):
            yield f"{module}.{name}"
            if not inspect.isclass(value) or value in classes:
                continue
            classes.add(value)
            for base in value.__mro__:
                if is_ours(base):
                    yield from (f"{module}.{name}.{key}" for key in vars(base) if key[0] != "_")


def test_no_name_is_gone():
    assert sorted(set(RECORD.read_text().split()) - set(offered())) == []


def test_each_new_name_is_on_record():
    assert sorted(set(offered()) - set(RECORD.read_text().split())) == [], "make record-interface"


if __name__ == "__main__":
    print(*sorted(set(offered())), sep="\n")
