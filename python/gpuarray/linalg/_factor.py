"""Factorizations. The signs or phases of their vectors may differ from NumPy's."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import gpuarray as gp
from gpuarray import _core
from gpuarray._errors import UnsupportedError
from gpuarray._ndarray import ndarray
from gpuarray.linalg._checks import matrices, squares

if TYPE_CHECKING:
    from gpuarray._typing import ArrayLike


class EigResult(NamedTuple):
    eigenvalues: ndarray
    eigenvectors: ndarray


class EighResult(NamedTuple):
    eigenvalues: ndarray
    eigenvectors: ndarray


class QRResult(NamedTuple):
    Q: ndarray
    R: ndarray


class SVDResult(NamedTuple):
    U: ndarray
    S: ndarray
    Vh: ndarray


def cholesky(a: ArrayLike, /, *, upper: bool = False) -> ndarray:
    """The lower triangular L for which `L @ conj(L.mT)` is `a`; with `upper`, its adjoint."""
    return _core.cholesky(squares(a), upper)


def qr(a: ArrayLike, mode: str = "reduced") -> Any:
    """Orthonormal columns Q and an upper triangle R whose product is `a`.

    With `mode` "complete" Q is square, and with "r" the result is R alone.
    """
    if mode == "raw":
        raise UnsupportedError("qr: the mode 'raw' is not supported: use 'reduced'")
    if mode not in ("reduced", "complete", "r"):
        raise ValueError(f"Unrecognized mode '{mode}'")
    x = matrices(a)
    return _core.qr_r(x) if mode == "r" else QRResult(*_core.qr(x, mode == "complete"))


def _is_upper(triangle: str) -> bool:
    if triangle.upper() not in ("L", "U"):
        raise ValueError("UPLO argument must be 'L' or 'U'")
    return triangle.upper() == "U"


def eigh(a: ArrayLike, UPLO: str = "L") -> EighResult:
    """A Hermitian matrix's ascending eigenvalues and its eigenvectors, from one triangle."""
    return EighResult(*_core.eigh(squares(a), _is_upper(UPLO)))


def eigvalsh(a: ArrayLike, UPLO: str = "L") -> ndarray:
    """The eigenvalues of eigh()."""
    return _core.eigvalsh(squares(a), _is_upper(UPLO))


def eig(a: ArrayLike) -> EigResult:
    """A square matrix's eigenvalues and right eigenvectors. Both are always complex."""
    return EigResult(*_core.eig(squares(a)))


def eigvals(a: ArrayLike) -> ndarray:
    """The eigenvalues of eig()."""
    return _core.eigvals(squares(a))


def _hermitian_svd(a: ArrayLike) -> SVDResult:
    values, vectors = eigh(a)
    order = gp.argsort(abs(values), descending=True)
    values = gp.take_along_axis(values, order, -1)
    u = gp.take_along_axis(vectors, order[..., None, :], -1)
    return SVDResult(u, abs(values), gp.conj(_core.where(values[..., None, :] < 0, -u, u)).mT)


def svd(
    a: ArrayLike, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False
) -> Any:
    """U, descending S and Vh for which `(U * S) @ Vh` is `a`; without `compute_uv`, S alone.

    `full_matrices` extends U and Vh to squares. `hermitian` reads only the lower triangle.
    """
    if not compute_uv:
        return gp.sort(abs(eigvalsh(a)), descending=True) if hermitian else svdvals(a)
    return _hermitian_svd(a) if hermitian else SVDResult(*_core.svd(matrices(a), full_matrices))


def svdvals(x: ArrayLike, /) -> ndarray:
    """The singular values, descending."""
    return _core.svdvals(matrices(x))
