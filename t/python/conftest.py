"""Runs each test on each device, as the current one. `@pytest.mark.once` runs it on "cpu" alone.

The devices are those of $GPUARRAY_TEST_DEVICES, which must open; or else one of each back end,
with a visible skip for a back end that has none. A test that needs a module which was not built
is skipped too.
"""

import os

import pytest

import gpuarray

REQUIRED = os.environ.get("GPUARRAY_TEST_DEVICES", "").replace(",", " ").split()


def pytest_configure(config):
    config.addinivalue_line("markers", "once: no device affects the test")


def pytest_generate_tests(metafunc):
    if not metafunc.definition.get_closest_marker("once"):
        metafunc.parametrize("device", REQUIRED or ["cpu", "opencl", "cuda"], indirect=True)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item, call):
    report = (yield).get_result()
    error = call.excinfo and call.excinfo.value
    while error and not isinstance(error, gpuarray.UnsupportedError):
        error = error.__context__  # As under pytest.warns, which fails in its turn.
    if error and "module is not installed" in str(error):
        report.outcome = "skipped"
        report.longrepr = (*item.location[:2], str(error).split(" (")[0])


@pytest.fixture(autouse=True)
def device(request):
    try:
        opened = gpuarray.Device(getattr(request, "param", "cpu"))
    except gpuarray.DeviceUnavailableError as error:
        if REQUIRED:
            raise
        pytest.skip(str(error).splitlines()[0])
    with opened:
        yield opened
