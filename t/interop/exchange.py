"""Exchanges arrays with other libraries through ctypes, as a binding would, and prints TAP.

The argument is the path of libgpuarray.so.
"""

import ctypes
import importlib
import os
import subprocess
import sys
import tempfile
import traceback
import zipfile
from ctypes import c_char_p, c_int, c_int64, c_size_t, c_uint, c_void_p, py_object
from pathlib import Path

import numpy as np

LIBRARY = ctypes.CDLL(sys.argv[1])
DTYPES = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]
VERSIONED, LEGACY = b"dltensor_versioned", b"dltensor"
USED = {VERSIONED: b"used_dltensor_versioned", LEGACY: b"used_dltensor"}
SHARE_COPY = 8
DL_CUDA = 2


class Skip(Exception):
    pass


def call(name, result, *arguments):
    """Calls gpa_NAME. A `result` of None stands for a status."""
    function = LIBRARY["gpa_" + name]
    function.restype = result or c_int
    value = function(*(a.handle if isinstance(a, Handle) else a for a in arguments))
    if value is None or (result is None and value != 0):
        raise RuntimeError(call("error_message", c_char_p).decode())
    return value


def capsule_call(name, result, *arguments):
    function = ctypes.pythonapi["PyCapsule_" + name]
    function.restype = result
    return function(*arguments)


class Handle:
    def __init__(self, name, *arguments):
        self.handle = c_void_p(call(name, c_void_p, *arguments))

    def __del__(self, release=LIBRARY.gpa_release):
        release(getattr(self, "handle", None))


class Array(Handle):
    def __dlpack_device__(self):
        kind, number = c_int(), c_int()
        call("dlpack_device", None, self, ctypes.byref(kind), ctypes.byref(number))
        return kind.value, number.value

    def __dlpack__(self, *, stream=None, max_version=None, dl_device=None, copy=None):
        name, kind = ("to_dlpack", VERSIONED) if max_version else ("to_dlpack_legacy", LEGACY)
        tensor = call(name, c_void_p, self, c_void_p(stream), c_uint(SHARE_COPY if copy else 0))
        return capsule_call("New", py_object, c_void_p(tensor), kind, None)

    def numpy(self):
        return np.from_dlpack(Array("to_device", self, Handle("context_open", b"cpu")))


def from_dlpack(x, versioned=True):
    kind, number = x.__dlpack_device__()
    context = Handle("dlpack_context", int(kind), number)
    stream = call("context_stream", c_void_p, context) if kind == DL_CUDA else None
    capsule = py_object(x.__dlpack__(stream=stream, max_version=(1, 0) if versioned else None))
    found = capsule_call("GetName", c_char_p, capsule)
    tensor = c_void_p(capsule_call("GetPointer", c_void_p, capsule, found))
    array = Array("from_dlpack" if found == VERSIONED else "from_dlpack_legacy", context, tensor, 0)
    capsule_call("SetName", c_int, capsule, USED[found])
    return array


def samples():
    arrays = {np.dtype(d).name: np.arange(24).reshape(2, 3, 4).astype(d) for d in DTYPES}
    x = np.random.default_rng(0).normal(size=(300, 200))
    x[5, 5] = np.nan
    return arrays | {"t": x.T, "é/view": x[::-3, 1::2], "none": x[:0], "one": np.array(2.5)}


def check_same(found, expected):
    np.testing.assert_array_equal(found, expected, strict=True)


def savez(name, path, arrays):
    ours = [from_dlpack(x) for x in arrays.values()]
    handles = (c_void_p * len(ours))(*(x.handle for x in ours))
    names = (c_char_p * len(ours))(*(key.encode() for key in arrays))
    try:
        call(name, None, os.fsencode(path), len(ours), handles, names)
    except RuntimeError as error:
        raise (
            Skip(error) if "host-zlib module is not installed" in str(error) else error
        ) from None


def numpy_shares_memory_both_ways():
    for versioned in (True, False):
        for x in samples().values():
            references = sys.getrefcount(x)
            back = np.from_dlpack(from_dlpack(x, versioned))
            check_same(back, x)
            assert x.size == 0 or (back.ctypes.data, back.strides) == (x.ctypes.data, x.strides)
            del back
            assert sys.getrefcount(x) == references
        x = np.arange(1001, dtype="f4")
        call("add_assign", None, from_dlpack(x[1:], versioned), from_dlpack(x[:-1], versioned))
        check_same(x[1:], np.arange(1, 2000, 2, dtype="f4"))


def numpy_keeps_the_read_only_flag():
    x = np.arange(3)
    x.flags.writeable = False
    assert not call("is_writable", ctypes.c_bool, from_dlpack(x))
    assert not np.from_dlpack(from_dlpack(x)).flags.writeable


def check_archives(name, folder):
    arrays = samples()
    with (folder / "piped.npz").open("wb") as piped:
        savez(name, f"/dev/fd/{piped.fileno()}", arrays)
    savez(name, folder / "ours.npz", arrays)
    for path in (folder / "ours.npz", folder / "piped.npz"):
        with np.load(path) as loaded, zipfile.ZipFile(path) as archive:
            assert loaded.files == list(arrays) and archive.testzip() is None
            for key, x in arrays.items():
                check_same(loaded[key], x)

    getattr(np, name)(folder / "theirs.npz", **arrays)
    archive = Handle("npz_open", os.fsencode(folder / "theirs.npz"))
    for index, (key, x) in enumerate(arrays.items()):
        assert call("npz_name", c_char_p, archive, index) == key.encode()
        check_same(
            Array("npz_load", Handle("context_open", b"cpu"), archive, key.encode()).numpy(), x
        )


def numpy_exchanges_stored_archives():
    with tempfile.TemporaryDirectory() as folder:
        check_archives("savez", Path(folder))


def numpy_exchanges_compressed_archives():
    with tempfile.TemporaryDirectory() as folder:
        check_archives("savez_compressed", Path(folder))


def only_compression_needs_the_zlib_module():
    program = """if True:
        import ctypes, sys
        library = ctypes.CDLL(sys.argv[1])
        library.gpa_error_message.restype = ctypes.c_char_p
        assert library.gpa_savez(b"/dev/null", 0, None, None) == 0
        library.gpa_savez_compressed(b"/dev/null", 0, None, None)
        assert b"host-zlib module is not installed" in library.gpa_error_message()
    """
    environment = os.environ | {"GPUARRAY_MODULE_PATH": "/nonexistent"}
    subprocess.run([sys.executable, "-c", program, sys.argv[1]], env=environment, check=True)


def gpu_peer(name):
    try:
        Handle("context_open", b"cuda")
        return importlib.import_module(name)
    except (RuntimeError, ImportError) as error:
        raise Skip(f"it needs {name} and a CUDA GPU") from error


def check_gpu_peer(peer, put, get):
    for versioned in (True, False):
        for x in samples().values():
            theirs = put(x.copy(order="K"))
            check_same(from_dlpack(theirs, versioned).numpy(), x)
            check_same(get(peer.from_dlpack(from_dlpack(theirs, versioned))), x)

    # Each side queues far more than it takes the other to start, so a missing wait would show.
    theirs = put(np.zeros(1 << 26, "i4"))[1:]
    one = Array("int", c_int64(1))
    for _ in range(3):
        for _ in range(20):
            theirs += 1
        ours = from_dlpack(theirs)
        for _ in range(20):
            call("add_assign", None, ours, one)
        theirs = peer.from_dlpack(ours)
    assert (int(theirs.min()), int(theirs.max())) == (120, 120)

    # The memory of a tensor is back in our pool while the peer has yet to read it.
    totals = []
    for number in range(5):
        ours = Array("full_like", ours, Array("int", c_int64(number)))
        for _ in range(20):
            theirs += 1
        totals.append(peer.from_dlpack(Array("copy", ours)).max())
    assert [int(total) for total in totals] == list(range(5))


def pytorch_exchanges_tensors_on_any_stream():
    torch = gpu_peer("torch")
    if not torch.cuda.is_available():
        raise Skip("this PyTorch cannot use the GPU")
    for stream in (torch.cuda.default_stream(), torch.cuda.Stream()):
        with torch.cuda.stream(stream):
            check_gpu_peer(torch, lambda x: torch.from_numpy(x).cuda(), lambda x: x.cpu().numpy())
    half = torch.tensor([1.5, -2], dtype=torch.bfloat16, device="cuda")
    assert torch.from_dlpack(Array("negative", from_dlpack(half))).tolist() == [-1.5, 2]


def cupy_exchanges_arrays_on_any_stream():
    cupy = gpu_peer("cupy")
    for stream in (cupy.cuda.Stream.null, cupy.cuda.Stream(non_blocking=True)):
        with stream:
            check_gpu_peer(cupy, cupy.asarray, cupy.asnumpy)

    managed = cupy.ndarray(4, "i4", cupy.cuda.malloc_managed(16))
    managed[:] = 3
    cupy.cuda.Device().synchronize()
    check_same(Array("negative", from_dlpack(managed)).numpy(), np.full(4, -3, "i4"))


def a_context_shares_cupys_default_stream():
    cupy = gpu_peer("cupy")
    context = Handle("context_new", b"cuda", c_void_p(1))
    theirs = cupy.zeros(1 << 26, "i4")
    shape, memory = (c_int64 * 1)(theirs.size), c_void_p(theirs.data.ptr)
    dtype = call("dtype_from_name", c_int, b"int32")
    ours = Array("wrap_memory", context, dtype, 1, shape, None, memory, c_size_t(0), 0, None, None)
    for _ in range(10):
        theirs += 1
        call("add_assign", None, ours, ours)
    assert (int(theirs.min()), int(theirs.max())) == (2046, 2046)


TESTS = [
    numpy_shares_memory_both_ways,
    numpy_keeps_the_read_only_flag,
    numpy_exchanges_stored_archives,
    numpy_exchanges_compressed_archives,
    only_compression_needs_the_zlib_module,
    pytorch_exchanges_tensors_on_any_stream,
    cupy_exchanges_arrays_on_any_stream,
    a_context_shares_cupys_default_stream,
]


def main():
    for number, test in enumerate(TESTS, 1):
        try:
            test()
            print(f"ok {number} - {test.__name__}", flush=True)
        except Skip as reason:
            print(f"ok {number} - {test.__name__} # SKIP {reason}", flush=True)
        except Exception:
            print("# " + traceback.format_exc().replace("\n", "\n# "))
            print(f"not ok {number} - {test.__name__}", flush=True)
    print(f"1..{len(TESTS)}")


if __name__ == "__main__":
    main()
