"""The C library that the extension is built against: one that is installed, or one to bundle."""

import json
import os
import re
import shlex
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from . import source
from .tools import COMPILER, JOBS, fail, require, run

PKG_CONFIG = os.environ.get("PKG_CONFIG") or "pkg-config"
SONAME = "libgpuarray.so.3"

# gpuarray/_loader.py knows this folder too.
BUNDLE = "_bundle"

# The cuda-sort module would bring NVIDIA's static runtime into the wheel. Maintainer mode would run
# Autoconf if unpacking had changed the files' times.
DEFAULT_OPTIONS = ["--without-cub", "--without-python", "--disable-maintainer-mode"]
LIBDIR = "usr/local/lib"
INCLUDEDIR = "usr/local/include"


@dataclass
class Library:
    description: str  # It follows "the wheel".
    compile_flags: list[str]
    link_flags: list[str]
    files: dict[str, Path] = field(default_factory=dict)  # By their names in the wheel.
    modules: list[str] = field(default_factory=list)
    cuda_major: str = ""


def why_not_installed() -> str | None:
    if not shutil.which(PKG_CONFIG):
        return f"there is no {PKG_CONFIG} to find an installed gpuarray"
    asked = subprocess.run([PKG_CONFIG, "--modversion", "gpuarray"], capture_output=True, text=True)
    if asked.returncode != 0:
        return f"{PKG_CONFIG} finds no installed gpuarray"
    if asked.stdout.strip() != source.version():
        return f"{PKG_CONFIG} finds gpuarray {asked.stdout.strip()}, not {source.version()}"
    return None


def _pkg_config(option: str) -> list[str]:
    return shlex.split(run(PKG_CONFIG, option, "gpuarray", capture=True))


def installed() -> Library:
    # pkg-config leaves out the system's own folders, which need no RUNPATH.
    runpath = [f"-Wl,-rpath,{flag[2:]}" for flag in _pkg_config("--libs-only-L")]
    return Library(
        f"uses the library installed in {' '.join(_pkg_config('--variable=libdir'))}",
        _pkg_config("--cflags"),
        [*_pkg_config("--libs"), *runpath],
    )


def _make(build: Path, stage: Path, options: list[str]) -> str:
    """Configures, builds and installs under `stage`. Returns configure's summary."""
    folders = [f"--libdir=/{LIBDIR}", f"--includedir=/{INCLUDEDIR}"]
    output = run(
        "sh", "../configure", *DEFAULT_OPTIONS, *options, *folders, cwd=build, capture=True
    )
    summary = output.partition("with these features:")[2].strip("\n")
    summary = re.sub(r"(?m)^  (python|make html) .*\n?(   .*\n?)*", "", summary).rstrip()
    jobs = [] if "MAKEFLAGS" in os.environ else [f"-j{JOBS}"]
    run("make", *jobs, "install-strip", f"DESTDIR={stage}", cwd=build)
    return summary


def _configured(build: Path, variable: str) -> str:
    return "".join(re.findall(rf"(?m)^{variable} = *(.*)", (build / "Makefile").read_text()))


def bundled(work: Path, options: list[str]) -> Library:
    require("building the library", {COMPILER[0]: "gcc", "make": "make", "readelf": "binutils"})
    build, stage = source.copy(work) / "build", work / "stage"
    build.mkdir()
    summary = _make(build, stage, options)
    libdir = stage / LIBDIR
    if not (libdir / SONAME).exists():
        fail("the wheel needs the shared library, so --disable-shared does not apply")

    modules = sorted(libdir.glob("gpuarray/*.so"))
    cuda_major = _configured(build, "CUDA_MAJOR")
    record = work / "build.json"
    toolkit = re.findall(r"-R (\S+)", _configured(build, "NVRTC_LIBS"))
    record.write_text(json.dumps({"cuda_major": cuda_major, "cuda_folders": toolkit}))
    (work / "features.txt").write_text(summary + "\n")
    files = [libdir / SONAME, record, work / "features.txt"]
    return Library(
        f"bundles the library, with these features:\n\n{summary}\n",
        [f"-I{stage / INCLUDEDIR}"],
        # Unlike a RUNPATH, an RPATH comes before another libgpuarray on LD_LIBRARY_PATH.
        [f"-L{libdir}", "-lgpuarray", f"-Wl,--disable-new-dtags,-rpath,$ORIGIN/{BUNDLE}"],
        {f"gpuarray/{BUNDLE}/{path.name}": path for path in files}
        | {f"gpuarray/{BUNDLE}/gpuarray/{path.name}": path for path in modules},
        [path.stem for path in modules],
        cuda_major,
    )
