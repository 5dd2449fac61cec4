"""What is installed, and whether it works."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Iterator
from typing import Any

import numpy

from gpuarray import _core
from gpuarray._device import devices, get_device

__all__ = ["show_config"]

_MEMBERS = ("name", "path", "built_against", "running_with", "problem", "backend", "package")
# In the order of gpa_module_state.
_STATES = ("usable", "absent", "no device", "broken")


def _modules() -> Iterator[dict[str, Any]]:
    for index in itertools.count():
        if (members := _core.module_at(index)) is None:
            return
        yield dict(zip(_MEMBERS, members[:-1], strict=True), state=_STATES[members[-1]])


def _gather() -> dict[str, Any]:
    try:
        current, problem = get_device().name, None
    except (RuntimeError, ValueError) as error:
        current, problem = None, str(error)
    return {
        "version": _core.version(),
        "extension": _core.__file__,
        "python": sys.version.split()[0],
        "numpy": numpy.__version__,
        "device": current,
        "device_problem": problem,
        "devices": [info._asdict() for info in devices()],
        "modules": list(_modules()),
        "cache": _core.cache_path(),
    }


def _lines(config: dict[str, Any]) -> Iterator[str]:
    yield "gpuarray {version}, with Python {python} and NumPy {numpy}".format(**config)
    yield f"Extension: {config['extension']}"
    yield f"Kernel cache: {config['cache'] or 'off'}"
    yield f"Current device: {config['device'] or 'none: ' + config['device_problem']}"
    yield "Devices:"
    for info in config["devices"]:
        lacks = "" if info["has_float64"] else ", no float64"
        yield f"  {info['name']:12} {info['product']}, {info['memory'] / 2**30:.1f} GiB{lacks}"
    yield "Modules:"
    for module in config["modules"]:
        detail = (module["problem"] or module["running_with"] or "").replace("\n", "\n    ")
        yield f"  {module['name']:12} {module['state']}: {detail}"


def show_config(mode: str = "stdout") -> dict[str, Any] | None:
    """Print the versions, the devices, each module with its problem, and the cache's folder.

    With `mode="dicts"`, return them instead. It loads every module, to see whether it works.
    """
    if mode not in ("stdout", "dicts"):
        raise ValueError(f"mode is 'stdout' or 'dicts', not {mode!r}")
    if mode == "dicts":
        return _gather()
    print("\n".join(_lines(_gather())))
    return None
