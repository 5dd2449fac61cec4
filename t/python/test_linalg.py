"""Products, einsum and gpuarray.linalg."""

import numpy as np
import pytest

import gpuarray as gp
from support import assert_same, like_numpy, needs_numpy2, sweep

RNG = np.random.default_rng(4)
STACK = RNG.normal(size=(2, 3, 3))
COMPLEX = STACK + 1j * RNG.normal(size=STACK.shape)
HERMITIAN = COMPLEX + COMPLEX.conj().swapaxes(1, 2)
TALL = RNG.normal(size=(5, 3))
SIDES = RNG.normal(size=(5, 2))
CLOSE = {"rtol": 1e-9, "atol": 1e-11}


def whole(*shape):
    return RNG.integers(-5, 5, shape)


@sweep
@pytest.mark.parametrize("name", ["dot", "inner", "outer", "kron"])
@pytest.mark.parametrize("left", [(), (3,), (2, 3), (2, 4, 3)])
@pytest.mark.parametrize("right", [(), (3,), (3, 3), (2, 3, 3)])
def test_products_of_any_ranks(name, left, right):
    like_numpy(lambda xp, a, b: getattr(xp, name)(a, b), whole(*left), whole(*right))


@sweep
@pytest.mark.parametrize("axes", [0, 1, 2, (0, 0), ([2, 1], [1, -1])])
def test_tensordot(axes):
    like_numpy(lambda xp, a, b: xp.tensordot(a, b, axes), whole(3, 3, 3), whole(3, 3, 3))


@sweep
def test_products_of_vectors_conjugate_the_first():
    x = gp.asarray(COMPLEX)
    assert_same(gp.vdot(x, x.mT), np.vdot(COMPLEX, COMPLEX.swapaxes(1, 2)), **CLOSE)
    assert_same(gp.vecdot(x, x[0], axis=-2), (COMPLEX.conj() * COMPLEX[0]).sum(-2), **CLOSE)
    assert_same(
        gp.vecmat(x[:, 0], x), np.einsum("bi,bij->bj", COMPLEX[:, 0].conj(), COMPLEX), **CLOSE
    )
    assert_same(gp.matvec(x, x[:, 0]), np.einsum("bij,bj->bi", COMPLEX, COMPLEX[:, 0]), **CLOSE)


@sweep
@needs_numpy2
def test_products_take_the_keywords_of_generalized_ufuncs():
    x = whole(3, 3, 3)
    like_numpy(lambda xp, x: xp.matmul(x, x, axes=[(0, 1), (2, 0), (1, 0)], dtype="float32"), x)
    like_numpy(lambda xp, x: xp.matmul(x, x[0, 0], out=xp.empty((3, 3))), x)
    like_numpy(lambda xp, x: xp.vecdot(x, x[0], axis=0, keepdims=True), x)


@sweep
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_cross_and_trace_take_any_axes():
    like_numpy(lambda xp, a, b: xp.cross(a, b, axisa=0, axisc=0), whole(3, 4), whole(4, 3))
    like_numpy(lambda xp, x: (xp.trace(x), xp.trace(x, -1, 2, 0, "float32")), whole(3, 4, 5))
    assert_same(gp.cross([1, 2], [3, 4]), np.int64(-2))
    assert_same(gp.cross([1, 2], [3, 4, 5]), np.array([10, -5, -2]))


@sweep
def test_einsum_takes_subscripts_or_lists():
    a, b = whole(2, 3, 4), whole(4, 3)
    like_numpy(lambda xp, a, b: xp.einsum("...ij,jk", a, b, optimize=True), a, b)
    like_numpy(lambda xp, a, b: xp.einsum(a, [..., 30, 1], b, [1, 2]), a, b)
    like_numpy(lambda xp, a, b: xp.einsum(a, [0, 1, 2], b, [2, 1], [1, 0], dtype=float), a, b)
    like_numpy(lambda xp, b: xp.einsum(",ij->j", 2, b, out=xp.empty(3)), b)


@pytest.mark.once
def test_einsum_path_is_numpys():
    operands = [TALL, TALL.T, TALL]
    assert gp.einsum_path("ij,jk,kl", *map(gp.asarray, operands)) == np.einsum_path(
        "ij,jk,kl", *operands
    )


def test_solvers_work_on_stacks():
    like_numpy(lambda xp, a: (xp.linalg.solve(a, a[::-1]), xp.linalg.inv(a)), STACK, **CLOSE)
    like_numpy(lambda xp, a: (xp.linalg.det(a), *xp.linalg.slogdet(a)), STACK, **CLOSE)


@sweep
def test_factors_have_names_and_multiply_back():
    qr, svd = gp.linalg.qr(TALL, "complete"), gp.linalg.svd(TALL)
    assert_same(qr.Q @ qr.R, TALL, **CLOSE)
    assert_same(gp.linalg.qr(TALL, "r"), gp.asnumpy(qr.R[:3]), **CLOSE)
    assert_same(svd.U[:, :3] * svd.S @ svd.Vh, TALL, **CLOSE)
    assert (qr.Q.shape, svd.U.shape) == ((5, 5), (5, 5))
    for result in (gp.linalg.eig(HERMITIAN), gp.linalg.eigh(np.triu(HERMITIAN), "U")):
        scaled = result.eigenvectors * result.eigenvalues[:, None]
        assert_same(scaled, HERMITIAN @ gp.asnumpy(result.eigenvectors), **CLOSE)
    upper = gp.linalg.cholesky(TALL.T @ TALL, upper=True)
    assert_same(upper, np.linalg.cholesky(TALL.T @ TALL).T, **CLOSE)


@sweep
def test_hermitian_svd_orders_by_magnitude():
    u, s, vh = gp.linalg.svd(HERMITIAN, hermitian=True)
    assert_same(u * s[:, None] @ vh, HERMITIAN, **CLOSE)
    assert_same(s, np.linalg.svd(HERMITIAN)[1], **CLOSE)
    like_numpy(lambda xp, a: xp.linalg.svd(a, compute_uv=False, hermitian=True), HERMITIAN, **CLOSE)


@sweep
@pytest.mark.parametrize("a", [TALL, TALL[:, [0, 0, 1]], TALL.T])
def test_lstsq_gives_residuals_only_for_full_rank(a):
    like_numpy(lambda xp, a, b: xp.linalg.lstsq(a, b, None), a, SIDES[: len(a)], **CLOSE)
    like_numpy(lambda xp, a, b: xp.linalg.lstsq(a, b[:, 0], 0.5), a, SIDES[: len(a)], **CLOSE)


@sweep
def test_tolerances_of_rank_and_pinv():
    a = np.diag([10, 1, 0.01])
    like_numpy(lambda xp, a: (xp.linalg.pinv(a), xp.linalg.pinv(a, 0.05, True)), a, **CLOSE)
    like_numpy(lambda xp, a: (xp.linalg.matrix_rank(a), xp.linalg.matrix_rank(a, 0.5)), a)
    assert gp.linalg.matrix_rank(a, rtol=0.5) == 1


@sweep
@pytest.mark.parametrize("order", [None, "fro", "nuc", 1, -1, 2, -2, np.inf, -np.inf])
def test_matrix_norms_and_condition_numbers(order):
    like_numpy(lambda xp, a: xp.linalg.norm(a, order, (2, 0), True), COMPLEX, **CLOSE)
    like_numpy(lambda xp, a: xp.linalg.cond(a, order), STACK, **CLOSE)
    singular, not_a_number = np.zeros((3, 3)), np.full((3, 3), np.nan)
    assert_same(gp.linalg.cond([singular, not_a_number], order), np.array([np.inf, np.nan]))


@sweep
@pytest.mark.parametrize("order", [None, 0, 1, 2, 3, -1.5, np.inf, -np.inf])
def test_vector_norms(order):
    like_numpy(
        lambda xp, a: (xp.linalg.norm(a, order, 1), xp.linalg.norm(a[0, 0], order)),
        COMPLEX,
        **CLOSE,
    )


@sweep
def test_tensors_are_solved_and_inverted_as_matrices():
    a, b = RNG.normal(size=(6, 2, 3)), RNG.normal(size=(2, 3))
    like_numpy(
        lambda xp, a, b: (xp.linalg.tensorinv(a, 1), xp.linalg.tensorsolve(a, b, [0])),
        a,
        b,
        **CLOSE,
    )


@sweep
def test_chains_and_powers():
    chain = [whole(4), whole(4, 9), whole(9, 2), whole(2, 7), whole(7)]
    for part in (chain, chain[1:], chain[:-1], chain[1:3]):
        like_numpy(lambda xp, *factors: xp.linalg.multi_dot(factors), *part)
    like_numpy(lambda xp, a: [xp.linalg.matrix_power(a, n) for n in (0, 5, -2)], STACK, **CLOSE)


@pytest.mark.once
@pytest.mark.parametrize(
    ("error", "call"),
    [
        (np.linalg.LinAlgError, lambda: gp.linalg.inv(np.zeros((2, 2)))),
        (np.linalg.LinAlgError, lambda: gp.linalg.cholesky(-np.eye(2))),
        (np.linalg.LinAlgError, lambda: gp.linalg.det(TALL)),
        (np.linalg.LinAlgError, lambda: gp.linalg.svd([1, 2])),
        (np.linalg.LinAlgError, lambda: gp.linalg.lstsq(TALL, [1, 2])),
        (gp.UnsupportedError, lambda: gp.linalg.qr(TALL, "raw")),
        (ValueError, lambda: gp.linalg.norm(STACK, 2)),
        (ValueError, lambda: gp.linalg.norm([1], "fro")),
        (ValueError, lambda: gp.linalg.pinv(TALL, 0.1, rtol=0.1)),
        (ValueError, lambda: gp.dot(TALL, TALL)),
        (TypeError, lambda: gp.matmul(STACK, STACK, dtype=int)),
        (TypeError, lambda: gp.einsum("ij", TALL, dtype="float32")),
        (ValueError, lambda: gp.einsum(TALL, [0, 52])),
    ],
)
def test_bad_arguments_raise(error, call):
    with pytest.raises(error):
        call()
