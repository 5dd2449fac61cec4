"""The standard workloads. bench/workloads.c has the same ones for C."""

from typing import Any

from .catalogue import Input, Inputs, Size, add_workload, np, workload

Array = Any


def vectors(count: int, dtype: str = "float32", share: int = 1) -> Inputs:
    return lambda s: [Input((s.n // share,), dtype)] * count


def matrices(count: int, dtype: str = "float32", share: int = 1) -> Inputs:
    return lambda s: [Input((s.side // share,) * 2, dtype)] * count


def fours(s: Size) -> list[tuple[int, ...]]:
    return [(s.n // 4, 4)]


def add(a: Array, b: Array) -> Array:
    return a + b


def sum_axis0(a: Array) -> Array:
    return np.sum(a, axis=0)


def sum_axis1(a: Array) -> Array:
    return np.sum(a, axis=1)


add_workload("Streaming", "add", add, vectors(2))
add_workload("Streaming", "add_f16", add, vectors(2, "float16"))
add_workload("Streaming", "add_i8", add, vectors(2, "int8"))
add_workload("Streaming", "add_row", add, lambda s: [(s.side, s.side), (s.side,)])
add_workload("Streaming", "add_transposed", lambda a, b: a + b.T, matrices(2))
add_workload("Streaming", "sum", lambda a: np.sum(a), vectors(1))
add_workload("Streaming", "sum_axis0", sum_axis0, matrices(1))
add_workload("Streaming", "sum_axis1", sum_axis1, matrices(1))
add_workload("Streaming", "sum_short_rows", sum_axis1, fours)
add_workload("Streaming", "sum_narrow_cols", sum_axis0, fours)
add_workload("Streaming", "argmax_axis1", lambda a: np.argmax(a, axis=1), matrices(1))

add_workload("Ordering", "cumsum", lambda a: np.cumsum(a, axis=0), vectors(1))
add_workload("Ordering", "sort", lambda a: np.sort(a), vectors(1, share=4))
add_workload("Ordering", "mask", lambda a: a[a > 1], vectors(1), traceable=False)


def _cdf_text(x: str) -> str:
    return f"(h * (1 + tanh(k * ({x} + g * {x} * {x} * {x}))))"


def _black_scholes_numexpr(evaluate: Any, a: Array, b: Array, c: Array) -> Array:
    constants = {"h": 0.5, "k": 0.7978845608, "g": 0.044715, "v": 0.3, "m": 0.065, "r": 0.02}
    p = evaluate("(log(a / b) + m * c) / (v * sqrt(c))", a=a, b=b, c=c, **constants)
    text = f"a * {_cdf_text('p')} - b * exp(-r * c) * {_cdf_text('(p - v * sqrt(c))')}"
    return evaluate(text, a=a, b=b, c=c, p=p, **constants)


@workload("Fused", vectors(3), numexpr=_black_scholes_numexpr)
def black_scholes(spot: Array, strike: Array, years: Array) -> Array:
    def cdf(x: Array) -> Array:
        return 0.5 * (1 + np.tanh(0.7978845608 * (x + 0.044715 * x * x * x)))

    spread = 0.3 * np.sqrt(years)
    d = (np.log(spot / strike) + 0.065 * years) / spread
    return spot * cdf(d) - strike * np.exp(-0.02 * years) * cdf(d - spread)


def _haversine_numexpr(evaluate: Any, a: Array, b: Array, c: Array, d: Array) -> Array:
    text = "sqrt(sin((c - a) / 2) ** 2 + cos(a) * cos(c) * sin((d - b) / 2) ** 2)"
    return evaluate(text, a=a, b=b, c=c, d=d)


@workload("Fused", vectors(4), numexpr=_haversine_numexpr)
def haversine(a: Array, b: Array, c: Array, d: Array) -> Array:
    return np.sqrt(np.sin((c - a) / 2) ** 2 + np.cos(a) * np.cos(c) * np.sin((d - b) / 2) ** 2)


def _adam_numexpr(evaluate: Any, w: Array, g: Array, m: Array, v: Array) -> Array:
    m = evaluate("p * m + q * g", m=m, g=g, p=0.9, q=0.1)
    v = evaluate("p * v + q * g * g", v=v, g=g, p=0.999, q=0.001)
    return evaluate("w - p * m / (sqrt(v) + q)", w=w, m=m, v=v, p=0.001, q=1e-8), m, v


@workload("Fused", vectors(4), numexpr=_adam_numexpr)
def adam(w: Array, g: Array, m: Array, v: Array) -> Array:
    m = 0.9 * m + 0.1 * g
    v = 0.999 * v + 0.001 * g * g
    return w - 0.001 * m / (np.sqrt(v) + 1e-8), m, v


def _stencil_numexpr(evaluate: Any, a: Array) -> Array:
    sides = {"n": a[:-2, 1:-1], "s": a[2:, 1:-1], "w": a[1:-1, :-2], "e": a[1:-1, 2:]}
    return evaluate("(n + s + w + e) / 4", **sides)


@workload("Fused", matrices(1), numexpr=_stencil_numexpr)
def stencil(a: Array) -> Array:
    return (a[:-2, 1:-1] + a[2:, 1:-1] + a[1:-1, :-2] + a[1:-1, 2:]) / 4


@workload(
    "Fused", vectors(2), numexpr=lambda evaluate, a, b: evaluate("(a - b) ** 2", a=a, b=b).mean()
)
def squared_error(a: Array, b: Array) -> Array:
    return np.mean((a - b) ** 2)


@workload("Fused", lambda s: [(s.n // 1024, 1024)])
def softmax(a: Array) -> Array:
    e = np.exp(a - np.max(a, axis=1, keepdims=True))
    return e / np.sum(e, axis=1, keepdims=True)


@workload("Fused", lambda s: [(s.n // 1024, 1024), (1024,)])
def layernorm(a: Array, gain: Array) -> Array:
    d = a - np.mean(a, axis=1, keepdims=True)
    return d / np.sqrt(np.mean(d * d, axis=1, keepdims=True) + 1e-5) * gain


@workload("Fused", lambda s: [(s.n // 256, 16), (64, 16)])
def nearest_centre(points: Array, centres: Array) -> Array:
    return np.argmin(np.sum((points[:, None] - centres) ** 2, axis=2), axis=1)


add_workload("Matrix", "matmul", lambda a, b: a @ b, matrices(2, share=2))

add_workload("Overhead", "tiny_add", add, lambda _: [(16,), (16,)])


@workload("Overhead", lambda _: [(16,), (16,)])
def tiny_chain(a: Array, b: Array) -> Array:
    return np.tanh(a * b + 1) * 0.5 - a


add_workload(
    "Other",
    "take",
    lambda a, i: a[i],
    lambda s: [(s.n // 4,), Input((s.n // 4,), "int64", s.n // 4)],
)
add_workload("Other", "matmul_f16", lambda a, b: a @ b, matrices(2, "float16", 2))
add_workload("Other", "fft2", lambda a: np.fft.fft2(a), matrices(1, "complex64", 2))


@workload("Other", lambda s: [(s.side // 2,) * 2, (s.side // 2,)])
def solve(a: Array, b: Array) -> Array:
    """The heavy diagonal makes the libraries' solutions close enough to compare."""
    return np.linalg.solve(a + np.diag(b * len(b)), b)
