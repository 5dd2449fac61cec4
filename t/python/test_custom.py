"""Custom kernels."""

import pickle

import numpy as np
import pytest

import gpuarray as gp
from support import assert_same

X = np.arange(12, dtype="f4").reshape(3, 4)
GAP = gp.ElementwiseKernel("T x, T y", "T z", "T gap = x - y; z = gap * gap", "gap")
NORM = gp.ReductionKernel(
    "T x, T floor_",
    "T norm",
    identity="value = 0",
    map="value = x * x",
    combine="value += other",
    post="norm = max(value, floor_)",
)
REVERSE = gp.WholeKernel(
    "const T *x, T *y, T add, local T *tile",
    """tile[LOCAL_INDEX(0)] = x[GLOBAL_INDEX(0)];
       BARRIER();
       y[GLOBAL_INDEX(0)] = tile[GROUP_SIZE(0) - 1 - LOCAL_INDEX(0)] + add;""",
)
PAIR = "typedef struct { float by; int plus; } pair;"
SCALE = {
    "cuda": """extern "C" __global__ void scale(float *x, float by) { x[threadIdx.x] *= by; }""",
    "opencl": "__kernel void scale(__global float *x, float by) { x[get_local_id(0)] *= by; }",
}
AFFINE = {
    "cuda": PAIR + """extern "C" __global__ void f(float *x, pair p, long long n)""",
    "opencl": PAIR + "__kernel void f(__global float *x, pair p, long n)",
}


@pytest.fixture
def compiler(device):
    if device.backend == "cpu":
        pytest.skip("cpu has no compiler")


def test_an_elementwise_kernel_broadcasts_views_host_data_and_numbers(compiler):
    x = gp.asarray(X)
    assert_same(GAP(x[::-1], X[0]), (X[::-1] - X[0]) ** 2)
    assert_same(GAP(2, x), (2 - X) ** 2)
    assert_same(GAP(np.float64(2), x), (2 - X) ** 2)
    assert_same(GAP(x[:0], 1), X[:0])
    assert_same(GAP(5, 2), np.array(9))


def test_a_letter_follows_the_dtype_and_each_choice_is_built_once(compiler):
    with gp.Device.new():
        for _ in range(2):
            for dtype in ("i2", "f2"):
                assert_same(GAP(X.astype(dtype), 1), (X.astype(dtype) - 1) ** 2)
            counters = gp.stats()
            assert counters["kernels_compiled"] + counters["kernels_loaded"] == 2


def test_given_outputs_are_updated_and_new_ones_start_as_zero(compiler):
    kernel = gp.ElementwiseKernel(
        "float32 x",
        "float32 total, int64 at",
        "total += twice(x); at = gpa_index",
        preamble="FN f32 twice(f32 x) { return 2 * x; }",
    )
    total, at = kernel(gp.asarray(X))
    assert_same((total, at), (2 * X, np.arange(12).reshape(3, 4)))
    assert kernel(X, total, at)[0] is total
    assert_same(total, 4 * X)


def test_a_reduction_takes_axes_and_its_post_statement_sees_numbers(compiler):
    x = gp.asarray(X)
    assert_same(NORM(x, 0), (X * X).sum())
    rows = np.maximum((X * X).sum(1, keepdims=True), 20)
    assert_same(NORM(x, 20, axis=-1, keepdims=True), rows)
    out = gp.zeros(4, "f4")
    assert NORM(x, 0, out, axis=0) is out
    assert_same(out, (X * X).sum(0))


def test_a_reduction_carries_a_struct(compiler):
    kernel = gp.ReductionKernel(
        "T x",
        "T low, T high",
        value_type="struct { T low, high; }",
        identity="value.low = INFINITY; value.high = -INFINITY",
        map="value.low = value.high = x",
        combine="value.low = min(value.low, other.low); value.high = max(value.high, other.high)",
        post="low = value.low; high = value.high",
    )
    host = np.random.default_rng(0).random(100_000, "f4")
    assert_same(kernel(host), (host.min(), host.max()))


def test_a_whole_kernel_has_local_memory_and_limits(compiler):
    x, y = gp.asarray(X), gp.zeros((3, 4), "f4")
    REVERSE(3, (4,), (x, y, x[0, 1]), local_bytes=16)
    assert_same(y, X[:, ::-1] + 1)
    limits = REVERSE.limits(T="f4")
    assert limits.group_items >= 4 and len(limits.groups) == 3
    for groups, size in [(1, limits.group_size[0] + 1), ((1, 1, 1, 1), 1)]:
        with pytest.raises(ValueError, match="kernel"):
            REVERSE(groups, size, (x, y, 0))


def test_a_native_kernel_takes_declared_or_inferred_parameters(compiler, device):
    x = gp.asarray(X[1])
    gp.NativeKernel(SCALE, "scale", "float32 *x, float32 by")(1, 4, (x, 2))
    gp.NativeKernel(SCALE[device.backend], "scale")(1, 4, (x, np.float32(3)))
    assert_same(x, X[1] * 6)
    source = AFFINE[device.backend] + "{ x[n] = x[n] * p.by + p.plus; }"
    gp.NativeKernel(source, "f")(1, 1, (x, np.array((0.5, 7), "f4,i4")[()], 1))
    assert float(x[1]) == 22
    with pytest.raises(gp.UnsupportedError, match="no source for"):
        gp.NativeKernel({}, "scale")(1, 1, (x,))


def test_a_kernel_runs_where_its_arrays_are_and_can_be_pickled(compiler, device):
    x = gp.asarray(X)
    GAP(x, 1)
    with gp.Device("cpu"):
        result = pickle.loads(pickle.dumps(GAP))(x, 1)
    assert result.device == device
    assert_same(result, (X - 1) ** 2)


def test_a_build_error_quotes_the_line(compiler):
    kernel = gp.ElementwiseKernel("float32 x", "float32 y", "y = x + missing")
    with pytest.raises(gp.CompileError, match=r"y = x \+ missing"):
        kernel(X)


def test_arguments_that_do_not_fit_are_refused(compiler):
    x = gp.asarray(X)
    with pytest.raises(TypeError, match="float64"):
        GAP(x, X.astype("f8"))
    with pytest.raises(ValueError, match="broadcast"):
        GAP(x, x.T)
    with pytest.raises(TypeError, match="takes 2 arguments, or 3"):
        GAP(x)
    with pytest.raises(TypeError, match="z is written"):
        GAP(x, x, X)
    with pytest.raises(TypeError, match="takes 3 arguments"):
        REVERSE(1, 1, (x,))
    with pytest.raises(TypeError, match="which dtype U"):
        gp.ElementwiseKernel("T x", "U y", "y = x")(x)


@pytest.mark.once
def test_bad_declarations_fail_at_once_and_cpu_refuses_to_run():
    for inputs in ("float32", "float32 *x", "const float32 x", "float32 x,"):
        with pytest.raises(ValueError, match="not of the form"):
            gp.ElementwiseKernel(inputs, "float32 y", "y = x")
    with pytest.raises(TypeError, match="type of x is float"):
        gp.WholeKernel("float *x", "")
    with pytest.raises(ValueError, match="no output"):
        gp.ElementwiseKernel("T x", "", "")
    with pytest.raises(gp.UnsupportedError, match="cpu"):
        GAP(X, 1)
