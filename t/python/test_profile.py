"""Profiles, their traces, and the log of kernels and cuts."""

import itertools
import json
import os
import subprocess
import sys

import numpy as np
import pytest

import gpuarray as gp


def calls_in(path):
    return [event for event in json.loads(path.read_text())["traceEvents"] if event["ph"] == "X"]


def run(device, source, **settings):
    environment = {**os.environ, "GPUARRAY_DEVICE": device.name, **settings}
    source = f"import numpy, gpuarray as gp; x = gp.asarray(numpy.ones((8, 8), 'f4'))\n{source}"
    command = [sys.executable, "-c", source]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)


def test_a_block_gives_rows_and_a_table(device):
    x = gp.asarray(np.ones(1000, np.float32))
    with gp.Profile() as profile:
        y = x * x + 1
    (row,) = (row for row in profile.rows if row.kind == "fused")
    assert row[:5] == (
        "map over (1000,), 1 read, 1 written: multiply add",
        device.name,
        "fused",
        1,
        8000,
    )
    assert row.bandwidth == 8000 / row.seconds
    assert row.name in str(profile)
    assert y[0] == 2


def test_a_trace_has_the_first_calls_in_order(tmp_path):
    x = gp.asarray(np.ones(1000, np.float32))
    gp.evaluate(-x)
    with gp.Profile(trace_limit=5) as profile:
        for _ in range(8):
            gp.evaluate(-x)
    profile.save(tmp_path / "trace.json")
    calls = calls_in(tmp_path / "trace.json")
    assert [call["args"]["bytes"] for call in calls] == [8000] * 5
    assert all(a["ts"] + a["dur"] <= b["ts"] + 1 for a, b in itertools.pairwise(calls))
    assert json.loads((tmp_path / "trace.json").read_text())["otherData"]["calls_left_out"] == 3
    assert profile.rows[0].calls == 8


@pytest.mark.once
def test_a_profile_is_read_after_its_one_block():
    with gp.Profile() as profile, pytest.raises(ValueError, match="only after"):
        profile.save("unwritten.json")
    assert profile.rows == []
    with pytest.raises(ValueError, match="one block"), profile:
        pass
    with pytest.raises(ValueError, match="negative"), gp.Profile(trace_limit=-1):
        pass


def test_the_environment_profiles_a_whole_program_but_not_its_forks(device, tmp_path):
    source = "import os; (x + x).tolist(); os.fork() and os.wait()"
    run(device, source, GPUARRAY_PROFILE=str(tmp_path / "%p.json"))
    (trace,) = tmp_path.iterdir()
    names = [call["name"] for call in calls_in(trace) if call["cat"] != "compile"]
    assert names == ["upload", "map over (64,), 1 read, 1 written: add", "download"]


def test_the_log_has_each_kernel_and_each_cut_once(device):
    source = "y = x * x; y = y + y.T; y.tolist()"
    lines = run(device, source, GPUARRAY_LOG="debug").stderr.splitlines()
    cut, first, second = (line for line in lines if "debug" in line.lower())
    assert cut.endswith("cut at multiply (64 float32): it is read through several views")
    assert first.endswith("1 read, 1 written: multiply")
    assert second.endswith("2 read, 1 written: add")
