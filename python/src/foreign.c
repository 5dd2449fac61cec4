/* Entering the interpreter from code that may run on any thread, at any time.
 *
 * A thread that asks for the GIL while the interpreter ends is killed or hangs, and one that asks
 * afterwards crashes. So a gate closes before that, in an atexit handler. */
#include "binding.h"

#include <stdatomic.h>
#include <time.h>

/* How long the gate waits for those inside. After a fork they may not exist. */
#define PATIENCE_MS 1000

static atomic_bool closed;
static atomic_int inside;

bool gpy_enter(PyGILState_STATE *state)
{
    inside++;
    if (closed || !Py_IsInitialized()) {
        inside--;
        return false;
    }
    *state = PyGILState_Ensure();
    return true;
}

void gpy_leave(PyGILState_STATE state)
{
    PyGILState_Release(state);
    inside--;
}

static PyObject *close_gate(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused))
{
    closed = true;
    for (int waited = 0; inside > 0 && waited < PATIENCE_MS; waited++)
        GPY_UNLOCKED(nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL));
    Py_RETURN_NONE;
}

PyMethodDef gpy_foreign_functions[] = {
    {"close_gate", close_gate, METH_NOARGS, "Keeps the library's callbacks out of Python."},
    {0},
};
