"""The manual's Python samples."""

import re
from pathlib import Path

import pytest

DOCS = Path(__file__).resolve().parents[2] / "docs"


def run_samples(page, wanted):
    samples = re.findall(r"^```python\n(.*?)^```", (DOCS / page).read_text(), re.M | re.S)
    chosen, names = list(filter(wanted, samples)), {}
    assert chosen and all("assert" in sample for sample in chosen)
    for sample in chosen:
        exec(compile(sample, page, "exec"), names)


@pytest.mark.parametrize(
    "page",
    [
        "python.md",
        "python-interop.md",
        "kernels.md",
        "random.md",
        "files.md",
        "cudarray.md",
        "profiling.md",
    ],
)
def test_a_pages_samples_run_in_order(page, device, tmp_path, monkeypatch):
    if page == "kernels.md" and device.backend == "cpu":
        pytest.skip("cpu has no compiler")
    monkeypatch.chdir(tmp_path)
    run_samples(page, lambda sample: "torch" not in sample)


def test_the_sample_with_pytorch_runs(device):
    if device.backend != "cuda" or not pytest.importorskip("torch").cuda.is_available():
        pytest.skip("needs PyTorch on CUDA")
    run_samples("python-interop.md", lambda sample: "torch" in sample)
