"""Libraries written for the array API standard compute on our arrays, and get NumPy's answers."""

import os

import numpy as np
import pytest

import gpuarray as gp
from support import assert_same, sweep

# SciPy reads it when first imported, and scikit-learn refuses to dispatch without it.
os.environ["SCIPY_ARRAY_API"] = "1"

RNG = np.random.default_rng(6)
LABELS = RNG.integers(0, 3, 60)
FEATURES = RNG.normal(size=(60, 5)) * [5, 3, 2, 1, 0.5] + LABELS[:, None]
TARGETS = FEATURES @ [1, -2, 0, 3, 1] + RNG.normal(size=60)
CLOSE = {"rtol": 1e-7, "atol": 1e-9}


def like_numpy_in_sklearn(program, *inputs):
    sklearn = pytest.importorskip("sklearn", minversion="1.8")
    expected = program(*inputs)
    with sklearn.config_context(array_api_dispatch=True):
        assert_same(program(*map(gp.asarray, inputs)), expected, **CLOSE)


@sweep
@pytest.mark.parametrize("solver", ["full", "covariance_eigh"])
def test_pca(solver):
    def program(x):
        from sklearn.decomposition import PCA

        pca = PCA(3, svd_solver=solver, whiten=True)
        reduced = pca.fit_transform(x)
        restored = pca.inverse_transform(reduced)
        return (
            reduced,
            restored,
            pca.components_,
            pca.explained_variance_ratio_,
            pca.score_samples(x),
        )

    like_numpy_in_sklearn(program, FEATURES)


@sweep
def test_ridge():
    def program(x, y):
        from sklearn.linear_model import Ridge

        ridge = Ridge(0.5, solver="svd").fit(x, y)
        return ridge.coef_, ridge.intercept_, ridge.predict(x)

    like_numpy_in_sklearn(program, FEATURES, TARGETS)


@sweep
def test_linear_discriminant_analysis():
    def program(x, labels):
        from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

        analysis = LinearDiscriminantAnalysis().fit(x, labels)
        # The sign of a singular vector is the solver's choice.
        projected = abs(analysis.transform(x))
        return analysis.coef_, analysis.predict(x), analysis.predict_proba(x), projected

    like_numpy_in_sklearn(program, FEATURES, LABELS)


@sweep
def test_standard_scaler():
    def program(x):
        from sklearn.preprocessing import StandardScaler

        scaler = StandardScaler().partial_fit(x[:25]).partial_fit(x[25:])
        scaled = scaler.transform(x)
        return scaler.mean_, scaler.scale_, scaled, scaler.inverse_transform(scaled)

    like_numpy_in_sklearn(program, np.where(FEATURES > 9, np.nan, FEATURES))


@sweep
@pytest.mark.parametrize("name", ["fft", "irfft", "hfft", "rfftn", "ifftn", "fftshift"])
def test_scipy_fft_runs_on_the_device(name):
    pytest.importorskip("scipy", minversion="1.14")
    import scipy.fft

    x = gp.asarray(FEATURES)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(gp.ndarray, "__array__", lambda *_, **__: pytest.fail("copied to the host"))
        result = getattr(scipy.fft, name)(x)
    assert_same(result, getattr(np.fft, name)(FEATURES), **CLOSE)
