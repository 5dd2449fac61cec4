"""Runs the same Python source on gpuarray and its peers: `python3 -m compare --help`."""

from . import standard  # noqa: F401, I001 (each lists its workloads, in this order)
from . import shapes, programs  # noqa: F401
