"""Imports the extension, or says why it cannot."""

import importlib
import os

_PACKAGE = os.path.dirname(__file__)
_BUNDLE = f"{_PACKAGE}/_bundle"  # Where a wheel that bundles the library has it.


def _explain(error: ImportError) -> str:
    if isinstance(error, ModuleNotFoundError) and error.name == "numpy":
        return "It needs NumPy 1.24 or later: run `pip install numpy`."
    if not os.path.exists(f"{_PACKAGE}/_core.abi3.so"):
        return (
            f"{_PACKAGE} has no compiled extension. If it is the source folder, leave it and run "
            "`pip install ./python`, or put python/ of the build folder on PYTHONPATH."
        )
    if os.path.exists(_BUNDLE):
        return (
            "The wheel is damaged or was built for a later system, or this process has already "
            "loaded another libgpuarray. Reinstall it with pip, from the source if need be."
        )
    return (
        "This package needs the libgpuarray.so.3 that it was built with, or a later one. Install "
        "that (libgpuarray3), and take any older one off LD_LIBRARY_PATH; or reinstall with "
        "`pip install --config-settings library=bundled`, for a package that has its own."
    )


def _load() -> None:
    try:
        importlib.import_module("numpy")
        core = importlib.import_module("gpuarray._core")
    except ImportError as error:
        raise ImportError(f"gpuarray cannot be imported: {error}\n{_explain(error)}") from error
    if os.path.exists(_BUNDLE):
        from gpuarray._nvidia import choose_libraries

        choose_libraries(_BUNDLE, str(core.__file__))


_load()
