"""Linear algebra on the last two axes of an array; the others are a stack of matrices.

Solvers and factorizations run in cuSOLVER or LAPACK, and most wait for the device, so that they
can raise LinAlgError. On OpenCL they go through the host, with a warning in the log.
"""

from numpy.linalg import LinAlgError

from gpuarray.linalg._factor import *
from gpuarray.linalg._norms import *
from gpuarray.linalg._products import *
from gpuarray.linalg._solve import *

__all__ = [
    "LinAlgError",
    "cholesky",
    "cond",
    "cross",
    "det",
    "diagonal",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "inv",
    "lstsq",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "matrix_transpose",
    "multi_dot",
    "norm",
    "outer",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "svd",
    "svdvals",
    "tensordot",
    "tensorinv",
    "tensorsolve",
    "trace",
    "vecdot",
    "vector_norm",
]
