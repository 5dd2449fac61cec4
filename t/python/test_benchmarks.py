"""The comparison in bench/, as a check of results on many shapes and on whole programs."""

import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import gpuarray as gp

BENCH = Path(__file__).resolve().parents[2] / "bench"


@pytest.mark.once
def test_the_workloads_agree_with_numpy_and_are_charted(tmp_path):
    chart = tmp_path / "chart.svg"
    options = ["--small", "--device=cpu", "--peers=NumPy", f"--chart={chart}"]
    groups = ["Streaming", "Ordering", "Fused", "Shapes", "Programs"]
    path = os.pathsep.join([str(BENCH), str(Path(gp.__file__).parents[1])])
    done = subprocess.run(
        [sys.executable, "-m", "compare", *options, *groups],
        env={**os.environ, "PYTHONPATH": path},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert all(f"| {group} |" in done.stdout for group in groups)
    assert "fluid_step" in ElementTree.parse(chart).getroot().itertext()
