"""The manual's Python samples."""

import re
from pathlib import Path

import numpy as np
import pytest

import gpuarray as gp
from support import run_python

DOCS = Path(__file__).resolve().parents[2] / "docs"
PAGES = sorted(page.name for page in DOCS.glob("*.md") if "```python" in page.read_text())


def samples_of(page):
    return re.findall(r"^```python\n(.*?)^```", (DOCS / page).read_text(), re.M | re.S)


def run(samples, page, **names):
    for sample in samples:
        exec(compile(sample, page, "exec"), names)
    return names


def test_convolution():
    x, w, bias, dy = map(gp.ones, [(1, 1, 2, 2), (1, 1, 3, 3), 1, (1, 1, 1, 1)])
    found = run(samples_of("convolution.md"), "convolution.md", gp=gp, x=x, w=w, bias=bias, dy=dy)
    assert [found[name].sum() for name in ("y", "dx", "dw", "dbias", "w")] == [5, 4, 4, 1, 9]


def test_nn():
    x, dy = gp.arange(4.0).reshape(1, 1, 2, 2), gp.ones((1, 1, 1, 1))
    assert run(samples_of("nn.md"), "nn.md", x=x, dy=dy)["dx"].ravel().tolist() == [0, 0, 0, 1]


def test_array_api(device, capsys):
    first, with_sklearn = samples_of("array-api.md")
    run([first], "array-api.md")
    assert capsys.readouterr().out == "[1.38196601 3.61803399]\n"
    pytest.importorskip("sklearn", "1.6")
    done = run_python(with_sklearn + "print(reduced.shape, reduced.device)", SCIPY_ARRAY_API="1")
    assert done.stdout == f"(100000, 3) {device}\n", done.stderr


def test_collectives(device):
    if device.backend != "cuda":
        pytest.skip("the sample chooses a CUDA device")
    done = run_python(samples_of("distributed.md")[0] + "print(total)")
    assert done.stdout == "[0 0 0]\n", done.stderr


@pytest.mark.once
def test_dask():
    pytest.importorskip("dask.array")
    found = run(samples_of("distributed.md")[1:], "distributed.md", host=np.ones((8, 3)))
    assert isinstance(found["y"].blocks[0].compute(), gp.ndarray)


@pytest.mark.parametrize(
    "page", sorted({*PAGES} - {"convolution.md", "nn.md", "array-api.md", "distributed.md"})
)
def test_a_pages_samples_run_in_order(page, device, tmp_path, monkeypatch):
    """These check themselves."""
    if page == "kernels.md" and device.backend == "cpu":
        pytest.skip("cpu has no compiler")
    monkeypatch.chdir(tmp_path)
    chosen = [sample for sample in samples_of(page) if "torch" not in sample]
    assert chosen and all("assert" in sample for sample in chosen)
    run(chosen, page)


def test_the_sample_with_pytorch_runs(device):
    if device.backend != "cuda" or not pytest.importorskip("torch").cuda.is_available():
        pytest.skip("needs PyTorch on CUDA")
    (sample,) = (sample for sample in samples_of("python-interop.md") if "torch" in sample)
    assert "assert" in sample
    run([sample], "python-interop.md")
