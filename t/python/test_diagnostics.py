"""show_config(), the kernel cache's controls, and the log."""

import logging
import signal
import threading

import numpy as np
import pytest

import gpuarray as gp
from support import run_python

pytestmark = pytest.mark.once

# A product without a BLAS module logs one warning.
WARN = "import gpuarray as gp; gp.evaluate(gp.ones((9, 9)) @ gp.ones((9, 9)) + 1)"
NO_MODULES = {"GPUARRAY_MODULE_PATH": "/nonexistent", "GPUARRAY_LOG": ""}


@pytest.fixture
def debug_log():
    gp.set_log_level("debug")
    yield
    gp.set_log_level(None)


def test_show_config_names_versions_devices_and_modules(capsys):
    config = gp.show_config("dicts")
    assert (config["version"], config["numpy"]) == (gp.__version__, np.__version__)
    assert [info["name"] for info in config["devices"]] == [info.name for info in gp.devices()]
    assert all((m["state"] == "usable") == (m["problem"] is None) for m in config["modules"])
    gp.show_config()
    text = capsys.readouterr().out
    assert all(item["name"] in text for item in config["devices"] + config["modules"])
    assert "Current device: cpu" in text


def test_show_config_explains_a_device_that_does_not_open():
    program = "import gpuarray; gpuarray.show_config()"
    text = run_python(program, GPUARRAY_DEVICE="cuda", **NO_MODULES).stdout
    assert "Current device: none: " in text and "absent: " in text and "not installed" in text


def test_the_cache_can_be_moved_counted_cleared_and_turned_off(tmp_path):
    default = gp.cache.get_path()
    try:
        gp.cache.set_path(tmp_path)
        assert gp.cache.get_path() == str(tmp_path) and gp.cache.usage()[:2] == (0, 0)
        if any(info.backend == "cuda" for info in gp.devices()):
            gp.evaluate(gp.ones(9, device=gp.Device.new("cuda")) + 1)
            assert 0 < gp.cache.usage().nbytes < gp.cache.usage().limit
        (tmp_path / "other").touch()
        gp.cache.clear()
        assert [path.name for path in tmp_path.iterdir()] == ["other"]
        gp.cache.set_path("")
        assert gp.cache.get_path() is None
    finally:
        gp.cache.set_path(None)
    assert gp.cache.get_path() == default


@pytest.mark.parametrize("start", ["pass", "import logging"])
def test_warnings_and_nothing_else_show_by_default(start):
    (line,) = run_python(f"{start}; {WARN}", **NO_MODULES).stderr.splitlines()
    assert line.startswith("gpuarray: warning: ") and "host-blas" in line


@pytest.mark.parametrize("start", ["pass", "import logging; logging.basicConfig()"])
def test_the_environment_chooses_the_level(start):
    def log(level):
        return run_python(f"{start}; {WARN}", **NO_MODULES | {"GPUARRAY_LOG": level}).stderr.lower()

    assert log("off") == "" and "debug:" in log("debug")


def test_logging_gets_the_records_and_can_ask_for_more_or_fewer():
    def log(level):
        start = f"import logging; logging.basicConfig(level='{level}')"
        return run_python(f"{start}; {WARN}", **NO_MODULES).stderr

    assert log("ERROR") == ""
    assert "INFO:gpuarray:" in (text := log("INFO")) and "WARNING:gpuarray:" in text


def test_threads_log_at_once(debug_log, caplog):
    def work():
        for _ in range(50):
            gp.evaluate(gp.ones(5000) + 1)

    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len([r for r in caplog.records if r.levelno == logging.DEBUG]) >= 200


def test_ctrl_c_inside_a_log_handler_is_not_lost(debug_log):
    def interrupt(record):
        logger.removeFilter(interrupt)
        raise KeyboardInterrupt

    logger = logging.getLogger("gpuarray")
    logger.addFilter(interrupt)
    # A job in the background starts with the signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            for _ in range(10):
                gp.evaluate(gp.ones(9) + 1)
    finally:
        signal.signal(signal.SIGINT, before)


def test_the_log_is_safe_while_the_interpreter_ends():
    program = """if True:
        import atexit, threading
        atexit.register(lambda: gp.evaluate(gp.ones(12345) + 1))
        import gpuarray as gp
        def work():
            while True:
                gp.evaluate(gp.ones(9) + 1)
        threading.Thread(target=work, daemon=True).start()
    """
    done = run_python(program, GPUARRAY_LOG="debug")
    assert done.returncode == 0 and "12345" in done.stderr and "Traceback" not in done.stderr
