"""Living in a Python process: threads, signals, fork, exit, the environment and leaks."""

import concurrent.futures
import gc
import locale
import sys
import threading
import time

import numpy as np
import pytest

import gpuarray as gp
from support import assert_same, run_python


def test_threads_that_share_pending_arrays_get_the_serial_result():
    shared = gp.arange(1000) * 2

    def work(k):
        total = shared
        for _ in range(50):
            total = total + shared * k
        return total.get()

    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        for k, result in enumerate(pool.map(work, range(8))):
            np.testing.assert_array_equal(result, np.arange(1000) * 2 * (1 + 50 * k))


@pytest.mark.parametrize("wait", [lambda x: gp.synchronize(), gp.asnumpy, float])
def test_other_threads_run_during_a_wait(wait):
    ticks, stop = [], threading.Event()

    def tick():
        while not stop.wait(0.0001):
            ticks.append(None)

    # The interpreter then never takes the GIL from this thread: only a wait can give it up.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    thread = threading.Thread(target=tick)
    thread.start()
    try:
        deadline, during = time.monotonic() + 60, 0
        while not during and time.monotonic() < deadline:
            x = gp.sin(gp.arange(2**22, dtype="float32")).sum()
            before = len(ticks)
            wait(x)
            during = len(ticks) - before
    finally:
        sys.setswitchinterval(interval)
        stop.set()
        thread.join()
    assert during > 0


# The device is given work that never ends in practice, so a wait that is not interrupted hangs.
INTERRUPTED = """
import os, signal, threading
import gpuarray as gp
endless = gp.sin(gp.arange(2**46, dtype="float32")).sum()
gp.evaluate(endless)
threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    {}
except KeyboardInterrupt:
    print("interrupted", flush=True)
os._exit(0)
"""


@pytest.mark.parametrize("wait", ["gp.synchronize()", "float(endless)", "endless.get()"])
def test_ctrl_c_ends_a_wait(device, wait):
    if device.backend == "cpu":
        pytest.skip("the CPU computes in the calling thread, and has no waits")
    # Without the pool, it would first wait to release the sum's scratch memory.
    assert run_python(INTERRUPTED.format(wait), GPUARRAY_POOL="1").stdout == "interrupted\n"


FORKED = """
import os, warnings
import gpuarray as gp
warnings.simplefilter("ignore", DeprecationWarning)
x = gp.arange(10**6)
print(int(x.sum()), flush=True)
if os.fork() == 0:
    try:
        print(int((x * 2).sum()), flush=True)
    except gp.DeviceError as error:
        print("fork" in str(error), flush=True)
    os._exit(0)
os.wait()
print(int((x * 3).sum()))
"""


def test_after_a_fork_the_cpu_works_and_a_driver_is_refused(device):
    total = sum(range(10**6))
    child = 2 * total if device.backend == "cpu" else True
    assert run_python(FORKED).stdout.split() == [str(total), str(child), str(3 * total)]


AT_EXIT = """
import atexit
kept = []
atexit.register(lambda: print(kept.pop().sum()))
import gpuarray as gp
context = gp.Device.new()
kept.append(gp.ones(3, device=context) + 1)
cycle = [gp.ones(10**5) * 2]
cycle.append(cycle)
del context
"""


def test_arrays_outlive_their_context_and_the_interpreter():
    done = run_python(AT_EXIT)
    assert (done.returncode, done.stdout, done.stderr) == (0, "6.0\n", "")


CACHED = "import gpuarray as gp; print((gp.arange(3) * 7 - 1).tolist())"


def test_a_broken_cache_costs_only_time(device, tmp_path):
    if device.backend == "cpu" or "Portable Computing Language" in device.info.driver:
        pytest.skip("this device stores no kernels")

    def run(folder):
        assert run_python(CACHED, GPUARRAY_CACHE_PATH=str(folder)).stdout == "[-1, 6, 13]\n"

    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        list(pool.map(run, [tmp_path / "absent" / "cache"] * 8))
    entries = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert entries
    for entry in entries:
        entry.write_bytes(entry.read_bytes()[:-9] + b"corrupted")
    run(tmp_path / "absent" / "cache")
    run(entries[0] / "below a file")


def test_a_decimal_comma_changes_nothing(tmp_path):
    before = locale.setlocale(locale.LC_NUMERIC)
    try:
        locale.setlocale(locale.LC_NUMERIC, "de_DE.UTF-8")
    except locale.Error:
        pytest.skip("the locale de_DE.UTF-8 is not installed")
    try:
        x = gp.array([1.5]) * 0.25 + 0.125
        gp.save(tmp_path / "x", x)
        assert str(x) == "[0.5]"
    finally:
        locale.setlocale(locale.LC_NUMERIC, before)
    assert_same(x, np.load(tmp_path / "x.npy"))


def test_a_million_small_operations_leak_nothing(device):
    a, b, host = gp.arange(16.0), gp.ones(16), np.ones(16)
    number, key, dtype = 12345.678, (slice(1, None),), np.dtype("float32")

    def fifty_operations():
        for _ in range(3):
            c = gp.tanh(a * b + number)[key].astype(dtype).reshape(3, 5).T
            c += 1
            c = gp.maximum(c, 2).sum(0)
            assert (c.shape, c.dtype, c.device) == ((3,), dtype, device)
        for failure in (lambda: a + c, lambda: a[key, 99], lambda: a.sum(4), lambda: a.astype("U")):
            try:
                failure()
            except (ValueError, IndexError, TypeError):
                continue
            pytest.fail("it raised nothing")
        return gp.concatenate([a, host]), divmod(a, b), gp.add(a, b, out=a.copy())

    def state():
        gc.collect()
        gp.synchronize()
        counts = [sys.getrefcount(x) for x in (a, b, host, number, key, gp.ndarray, gp.Device)]
        return counts, gp.stats()["bytes_in_use"]

    gp.evaluate(*fifty_operations()[1])
    before = state()
    blocks = sys.getallocatedblocks()
    for repeat in range(20000):
        results = fifty_operations()
        if repeat % 20 == 0:
            gp.evaluate(*results[1])
    del results
    assert state() == before
    assert sys.getallocatedblocks() - blocks < 1000
