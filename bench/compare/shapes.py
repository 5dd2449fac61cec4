"""The same kinds of kernel at awkward sizes, strides and dtypes."""

from .catalogue import Function, Input, Inputs, Size, add_workload, np
from .standard import (
    add,
    black_scholes,
    layernorm,
    matrices,
    softmax,
    squared_error,
    stencil,
    sum_axis0,
    sum_axis1,
    vectors,
)


def shape(name: str, function: Function, inputs: Inputs) -> None:
    add_workload("Shapes", name, function, inputs)


def rows(length: int, dtype: str = "float32", gain: bool = False) -> Inputs:
    return lambda s: [Input((s.n // length, length), dtype), *[Input((length,), dtype)] * gain]


def fixed(count: int, length: int) -> Inputs:
    return lambda _: [(length,)] * count


def cube(s: Size) -> list[tuple[int, ...]]:
    return [(s.n // (250 * 130), 250, 130)]


shape("add_odd", add, lambda s: [(s.n - 12345,)] * 2)
shape("add_misaligned", lambda a, b: a[1:-2] + b[3:], vectors(2))
shape("add_stepped", lambda a, b: a[::2] + b[1::2], vectors(2))
shape("add_column", add, lambda s: [(s.side - 1, s.side - 1), (s.side - 1, 1)])
shape("add_rows_of_3", add, rows(3, gain=True))
shape("add_middle_axis", add, lambda s: [*cube(s), (250, 1)])
shape("add_f64", add, vectors(2, "float64", 2))
shape("sum_misaligned", lambda a: np.sum(a[3:]), vectors(1))
shape("sum_stepped", lambda a: np.sum(a[:, ::3], axis=1), matrices(1))
shape("sum_middle_axis", sum_axis1, cube)
shape("sum_outer_axes", lambda a: np.sum(a, axis=(0, 2)), cube)
shape("sum_f64", lambda a: np.sum(a), vectors(1, "float64", 2))
shape("max_axis0_f16", lambda a: np.max(a, axis=0), matrices(1, "float16"))
shape("argmax_axis0", lambda a: np.argmax(a, axis=0), matrices(1))
shape("cumsum_axis1", lambda a: np.cumsum(a, axis=1), rows(1000))
for length in (3, 37, 1001, 100000):
    shape(f"sum_rows_of_{length}", sum_axis1, rows(length))
for length in (3, 37, 1001):
    shape(f"sum_columns_{length}", sum_axis0, rows(length))
for length in (3, 10, 100, 1001, 10000, 100000):
    shape(f"softmax_rows_of_{length}", softmax, rows(length))
shape("softmax_f16", softmax, rows(1024, "float16"))
shape("layernorm_rows_of_768", layernorm, rows(768, gain=True))
shape("layernorm_f64", layernorm, rows(2048, "float64", gain=True))
shape("black_scholes_f64", black_scholes, vectors(3, "float64", 4))
shape("stencil_odd_f64", stencil, lambda s: [Input((s.side // 2 + 1, s.side - 3), "float64")])
for power in (10, 16, 20):
    shape(f"add_2^{power}", add, fixed(2, 2**power))
    shape(f"black_scholes_2^{power}", black_scholes, fixed(3, 2**power))
    shape(f"squared_error_2^{power}", squared_error, fixed(2, 2**power))
