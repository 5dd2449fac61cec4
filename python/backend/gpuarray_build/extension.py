"""Compiling gpuarray._core. python/local.mk does the same for make."""

import os
import shlex
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import source
from .library import Library
from .tools import COMPILER, JOBS, fail, require, run

INCLUDE = Path(sysconfig.get_path("include"))
FLAGS = ["-std=gnu11", "-O2", "-fPIC", "-fvisibility=hidden", "-ffp-contract=off"]
LIMITED_API = "-DPy_LIMITED_API=0x030B0000"


def _from_environment(*names: str) -> list[str]:
    return [flag for name in names for flag in shlex.split(os.environ.get(name, ""))]


def check_python() -> None:
    """Fails at once on what would otherwise stop the build after the library's."""
    if sys.platform != "linux":
        fail(f"gpuarray runs on Linux only, not on {sys.platform}")
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        fail(f"{sys.executable} is free-threaded, and so lacks the stable ABI")
    if not (INCLUDE / "Python.h").exists():
        fail(f"{INCLUDE} has no Python.h. Install python3-dev (Debian) or python3-devel (Fedora)")
    require("building the extension", {COMPILER[0]: "gcc"})


def build(work: Path, library: Library) -> Path:
    folder, built = source.PYTHON / "src", work / "_core.abi3.so"
    flags = [*FLAGS, LIMITED_API, *library.compile_flags, f"-I{folder}", f"-I{INCLUDE}"]
    flags += _from_environment("CPPFLAGS", "CFLAGS")

    def compile_file(path: Path) -> Path:
        output = work / "objects" / path.relative_to(folder).with_suffix(".o")
        output.parent.mkdir(parents=True, exist_ok=True)
        run(*COMPILER, *flags, "-c", "-o", output, path)
        return output

    with ThreadPoolExecutor(JOBS) as pool:
        objects = list(pool.map(compile_file, sorted(folder.rglob("*.c"))))
    link_flags = [*_from_environment("CFLAGS", "LDFLAGS"), *library.link_flags, "-lm"]
    run(*COMPILER, "-shared", "-o", built, *objects, *link_flags)
    return built
