"""CUDARRAY_BACKEND and CUDARRAY_DEVICE."""

import logging
import os

import gpuarray as gp


def _cuda_name() -> str:
    number = os.environ.get("CUDARRAY_DEVICE", "").strip() or "0"
    if not number.isdecimal():
        raise ValueError(f"CUDARRAY_DEVICE is {number!r}; use the number of a GPU, such as 0")
    return f"cuda:{int(number)}"


def _try_cuda() -> None:
    """Makes the CUDA device the default, or says why it is not."""
    try:
        gp.set_device(_cuda_name())
    except gp.DeviceError as error:
        device = gp.get_device()
        logging.getLogger("cudarray").warning(
            "cudarray: using %s: %s (set CUDARRAY_BACKEND or GPUARRAY_DEVICE to choose without "
            "this warning)",
            "the CPU" if device.backend == "cpu" else device.name,
            error,
        )


def choose() -> None:
    """Sets gpuarray's default device, if the environment has CUDArray's variables."""
    backend = os.environ.get("CUDARRAY_BACKEND", "").lower()
    if backend not in ("", "cuda", "numpy"):
        raise RuntimeError(f"CUDARRAY_BACKEND is {backend!r}; use 'cuda' or 'numpy'")
    if backend:
        gp.set_device("cpu" if backend == "numpy" else _cuda_name())
    elif os.environ.get("CUDARRAY_DEVICE") or _lacks_a_gpu():
        _try_cuda()


def _lacks_a_gpu() -> bool:
    """Whether the CPU is the default for want of one. The library explains a GPU that fails."""
    named = os.environ.get("GPUARRAY_DEVICE", "") not in ("", "auto")
    return not named and not any(device.is_gpu for device in gp.devices())
