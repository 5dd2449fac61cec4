"""Leads the CUDA modules of a wheel to NVIDIA's libraries, wherever those are installed."""

import ctypes
import json
import os
import sys
from pathlib import Path

# What each module needs, directly or not, with a library after those that it needs in turn.
# Otherwise LD_LIBRARY_PATH could pair one wheel's cuBLAS with another release's cuBLASLt.
_NEEDS = {
    "cuda": ["nvrtc"],
    "cuda-blas": ["cublasLt", "cublas"],
    "cuda-dnn": ["nvrtc", "cublasLt", "cudnn"],
    "cuda-fft": ["nvJitLink", "cufft"],
    "cuda-nccl": ["nccl"],
    "cuda-solver": ["nvJitLink", "cublasLt", "cublas", "cusparse", "cusolver"],
}


def _wheel_folders(major: str) -> list[Path]:
    """The library folders of NVIDIA's wheels for that CUDA. Apart from cuNN/, a folder has one name
    for every CUDA, and only the wheel's own name tells which it holds."""
    folders = []
    for site in map(Path, sys.path):
        if os.path.isdir(site / "nvidia"):
            wheels = sorted(site.glob(f"nvidia_*_cu{major}-*.dist-info"))
            parts = [wheel.name.removeprefix("nvidia_").rpartition("_cu")[0] for wheel in wheels]
            folders += [site.absolute() / "nvidia" / p / "lib" for p in [f"cu{major}", *parts]]
    return folders


def _toolkit_folders(major: str, built_with: list[str]) -> list[Path]:
    """The library folder of the first toolkit with that major version, if there is one."""
    named = [os.environ.get(name) for name in ("CUDA_PREFIX", "CUDA_HOME", "CUDA_PATH")]
    usual = [sys.base_prefix, f"/usr/local/cuda-{major}", "/usr/local/cuda", "/opt/cuda"]
    folders = [Path(root, lib) for root in named if root for lib in ("lib64", "lib")]
    folders += map(Path, built_with)
    folders += [Path(root, lib) for root in usual for lib in ("lib64", "lib")]
    return [folder for folder in folders if os.path.exists(folder / f"libnvrtc.so.{major}")][:1]


def find_libraries(major: str, built_with: list[str]) -> dict[str, Path]:
    """The first libNAME.so.N of each NAME, for that major version of CUDA."""
    found: dict[str, Path] = {}
    for folder in _wheel_folders(major) + _toolkit_folders(major, built_with):
        for path in sorted(folder.glob("lib*.so.*")):
            name, _, version = path.name.removeprefix("lib").partition(".so.")
            if version.isdigit():
                found.setdefault(name, path)
    return found


def choose_libraries(bundle: str, extension: str) -> None:
    """A process has one library of each name. The wheels come first because PyTorch, imported
    later, would fail on other copies than its own. Nothing is loaded until a module is."""
    build = json.loads(Path(bundle, "build.json").read_text())
    if not (major := build["cuda_major"]):
        return
    found = find_libraries(major, build["cuda_folders"])
    preload = ctypes.CDLL(extension).gpa_module_preload
    for module, names in _NEEDS.items():
        for name in filter(found.__contains__, names):
            if preload(module.encode(), bytes(found[name])) != 0:
                raise ImportError(f"gpuarray could not set {found[name]} aside for {module}")
