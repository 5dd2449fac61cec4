"""The class of polynomials in one variable."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, ParamSpec

import numpy

import gpuarray as gp
from gpuarray import _core
from gpuarray._convert import asarray, asnumpy
from gpuarray._numeric import vector

if TYPE_CHECKING:
    from gpuarray._ndarray import ndarray
    from gpuarray._typing import ArrayLike, DTypeLike

__all__ = ["poly1d"]

_Arguments = ParamSpec("_Arguments")


def coefficients(p: ArrayLike) -> ArrayLike:
    return p.coeffs if isinstance(p, poly1d) else p


def keeps_class(function: Callable[_Arguments, Any]) -> Callable[_Arguments, Any]:
    """Lets a function of coefficients take a poly1d, and then give one for each result."""
    plain: Callable[..., Any] = function

    @functools.wraps(function)
    def call(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> Any:
        unwrapped = {name: coefficients(x) for name, x in keywords.items()}
        result = plain(*map(coefficients, arguments), **unwrapped)
        if not any(isinstance(x, poly1d) for x in (*arguments, *keywords.values())):
            return result
        return tuple(map(poly1d, result)) if isinstance(result, tuple) else poly1d(result)

    return call


class poly1d:
    """A polynomial with these coefficients, the highest power first; or with `r`, these roots.

    Calling it evaluates it, and `p[k]` is the coefficient of the power `k`. Making one waits for
    the coefficients, to drop leading zeros.
    """

    def __init__(self, c_or_r: ArrayLike, r: bool = False, variable: str | None = None) -> None:
        given = vector(asarray(gp.poly(c_or_r) if r else coefficients(c_or_r)))
        if given.ndim > 1:
            raise ValueError("Polynomial must be 1d only.")
        present = gp.flatnonzero(given)
        self._coeffs: ndarray = (
            given[int(present[0]) :] if present.size else gp.zeros_like(given, shape=1)
        )
        self.variable: str = variable or (c_or_r.variable if isinstance(c_or_r, poly1d) else "x")

    @property
    def order(self) -> int:
        """The degree."""
        return len(self.coeffs) - 1

    @property
    def roots(self) -> ndarray:
        """Where it is 0."""
        return gp.roots(self.coeffs)

    @property
    def coeffs(self) -> ndarray:
        """The coefficients, the highest power first."""
        return self._coeffs

    @coeffs.setter
    def coeffs(self, same: ndarray) -> None:
        # It is here for `p.coeffs += 1`.
        if same is not self._coeffs:
            raise AttributeError("Cannot set attribute")

    c = coef = coefficients = coeffs
    o = order
    r = roots

    def deriv(self, m: int = 1) -> poly1d:
        """The derivative of order `m`."""
        return poly1d(gp.polyder(self.coeffs, m))

    def integ(self, m: int = 1, k: ArrayLike = 0) -> poly1d:
        """The integral of order `m`, with the constants `k`."""
        return poly1d(gp.polyint(self.coeffs, m, k))

    def __call__(self, val: ArrayLike) -> Any:
        return gp.polyval(self.coeffs, val)

    def __len__(self) -> int:
        return self.order

    def __iter__(self) -> Iterator[ndarray]:
        return iter(self.coeffs)

    def __getitem__(self, power: int) -> ndarray:
        if 0 <= power <= self.order:
            return self.coeffs[self.order - power]
        return gp.zeros_like(self.coeffs)[0]

    def __setitem__(self, power: int, coefficient: ArrayLike) -> None:
        if power < 0:
            raise ValueError("Does not support negative powers.")
        if power > self.order:
            self._coeffs = gp.pad(self.coeffs, (power - self.order, 0))
        self.coeffs[self.order - power] = coefficient

    def __array__(self, dtype: DTypeLike = None, copy: bool | None = None) -> numpy.ndarray:
        return self.coeffs.__array__(dtype, copy)

    def __repr__(self) -> str:
        return repr(numpy.poly1d(asnumpy(self.coeffs)))

    def __str__(self) -> str:
        return str(numpy.poly1d(asnumpy(self.coeffs), variable=self.variable))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, poly1d):
            return NotImplemented
        return self.order == other.order and bool(
            _core.all(self.coeffs == other.coeffs, None, False)
        )

    def __pos__(self) -> poly1d:
        return self

    def __neg__(self) -> poly1d:
        return poly1d(-self.coeffs)

    def __add__(self, other: ArrayLike) -> Any:
        return gp.polyadd(self, other)

    def __sub__(self, other: ArrayLike) -> Any:
        return gp.polysub(self, other)

    def __rsub__(self, other: ArrayLike) -> Any:
        return gp.polysub(other, self)

    def __mul__(self, other: ArrayLike) -> Any:
        return poly1d(self.coeffs * other) if _is_number(other) else gp.polymul(self, other)

    def __truediv__(self, other: ArrayLike) -> Any:
        return poly1d(self.coeffs / other) if _is_number(other) else gp.polydiv(self, other)

    def __rtruediv__(self, other: ArrayLike) -> Any:
        return poly1d(other / self.coeffs) if _is_number(other) else gp.polydiv(other, self)

    def __pow__(self, exponent: int) -> poly1d:
        if exponent < 0 or exponent != int(exponent):
            raise ValueError("Power to non-negative integers only.")
        power = poly1d(asarray(1, device=self.coeffs.device))
        for _ in range(int(exponent)):
            power *= self
        return power

    __radd__ = __add__
    __rmul__ = __mul__


def _is_number(x: ArrayLike) -> bool:
    return gp.ndim(coefficients(x)) == 0
