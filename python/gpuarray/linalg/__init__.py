"""Linear algebra on the last two axes of an array; the others are a stack of matrices.

Solvers and factorizations run in cuSOLVER or LAPACK, and most wait for the device, so that they
can raise LinAlgError. On OpenCL they go through the host, with a warning in the log.
"""

from numpy.linalg import LinAlgError

from gpuarray.linalg._factor import cholesky, eig, eigh, eigvals, eigvalsh, qr, svd, svdvals
from gpuarray.linalg._norms import cond, matrix_norm, norm, vector_norm
from gpuarray.linalg._products import (
    cross,
    diagonal,
    matmul,
    matrix_power,
    matrix_transpose,
    multi_dot,
    outer,
    tensordot,
    trace,
    vecdot,
)
from gpuarray.linalg._solve import (
    det,
    inv,
    lstsq,
    matrix_rank,
    pinv,
    slogdet,
    solve,
    tensorinv,
    tensorsolve,
)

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
