"""Fails each host allocation of the library and the extension in turn, in short Python programs.

Each must raise MemoryError or give its usual result, and keep no memory and no reference.
"""

import copy
import ctypes
import gc
import io
import itertools
import pickle
import sys

import numpy as np

import gpuarray as gp

FAULTS = ctypes.CDLL(None)
FAULTS.fault_struck.restype = ctypes.c_bool
HOST_MEMORY = 1
ELEMENTS = np.array([[9.0, 1, 2], [3, 8, 1], [0, 2, 7]])


class Fault(ctypes.Structure):
    _fields_ = (("calls", ctypes.c_uint), ("lasts", ctypes.c_bool))


def operators(x):
    y = x * 2 + ELEMENTS
    y[1:] -= y[:-1]
    return divmod(y, 4)[1] @ x.T


def indexing(x):
    y = x.copy()
    y[[0, 2], 1:] = [[1], [2]]
    return y[y > 1][None, ::-1]


def lists_of_arguments_and_results(x):
    rows, columns = gp.broadcast_arrays(*gp.nonzero(x))
    return gp.concatenate([rows, columns, gp.sum(x, axis=(0,))])


def random_state(x):
    rng = copy.deepcopy(gp.random.default_rng(1))
    return x + rng.random(3)


def exchange(x):
    return gp.from_dlpack(np.from_dlpack(pickle.loads(pickle.dumps(x))))


def files_and_text(x):
    file = io.BytesIO()
    gp.save(file, x)
    file.seek(0)
    return gp.load(file) * len(repr(x))


PROGRAMS = (
    operators,
    indexing,
    lists_of_arguments_and_results,
    random_state,
    exchange,
    files_and_text,
)


def holdings(x):
    gc.collect()
    x.device.trim()
    return FAULTS.libc_blocks_held(), gp.stats()["bytes_in_use"], sys.getrefcount(x)


def result_with_fault(program, x, position):
    """None if the program raises MemoryError."""
    fault = Fault(HOST_MEMORY)
    FAULTS.fault_arm(ctypes.byref(fault), position)
    try:
        return program(x).tolist()
    except MemoryError:
        return None
    finally:
        FAULTS.fault_disarm()


def count_trials(program):
    x = gp.asarray(ELEMENTS)
    expected = program(x).tolist()
    before = holdings(x)
    for position in itertools.count(1):
        result = result_with_fault(program, x, position)
        assert result == expected or (result is None and FAULTS.fault_struck()), position
        assert x.tolist() == ELEMENTS.tolist() and holdings(x) == before, position
        if not FAULTS.fault_struck():
            assert position > 1
            return position - 1


def main():
    gp.set_device("cpu")
    FAULTS.libc_watch()
    gc.freeze()
    for number, program in enumerate(PROGRAMS, 1):
        try:
            print(f"# {count_trials(program)} calls failed in turn")
            print(f"ok {number} - {program.__name__}")
        except Exception as error:
            print(f"# {error!r}\nnot ok {number} - {program.__name__}")
    print(f"1..{len(PROGRAMS)}")


main()
