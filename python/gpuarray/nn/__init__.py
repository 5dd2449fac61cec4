"""Neural-network operations, forward and backward."""

from gpuarray.nn._conv import *
