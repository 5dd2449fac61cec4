"""The part of numpy.lib that is about arrays on a device."""

from gpuarray.lib import stride_tricks

__all__ = ["stride_tricks"]
