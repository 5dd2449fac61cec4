"""Neural-network operations, with the names and values of torch.nn.functional.

There is no autograd. `NAME_backward(dy, ...)` takes the gradient of the result of `NAME`, and gives
that of its input.
"""

from gpuarray.nn._activation import *
from gpuarray.nn._conv import *
from gpuarray.nn._image import *
from gpuarray.nn._loss import *
from gpuarray.nn._normalization import *
from gpuarray.nn._pooling import *
