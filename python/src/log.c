/* The library's log, passed to the package's hook from whichever thread writes to it. */
#include "binding.h"

#include <stdatomic.h>

/* The most detailed level that still goes to stderr once the interpreter is ending. */
static atomic_int late_level;

static void call_hook(gpa_log_level level, const char *message)
{
    PyObject *text = PyUnicode_DecodeUTF8(message, (Py_ssize_t)strlen(message), "backslashreplace");
    gpy_auto PyObject *result = gpy_call_hook("log", "(iN)", (int)level, text);

    if (result)
        return;
    /* No exception can pass through the library, but Ctrl-C must not be lost. */
    if (PyErr_ExceptionMatches(PyExc_KeyboardInterrupt)) {
        PyErr_Clear();
        PyErr_SetInterrupt();
    } else {
        PyErr_WriteUnraisable(NULL);
    }
}

static void forward(void *Py_UNUSED(user), gpa_log_level level, const char *message)
{
    PyObject *type = NULL, *value = NULL, *traceback = NULL;
    PyGILState_STATE state;

    if (!gpy_enter(&state)) {
        if ((int)level <= late_level)
            fprintf(stderr, "gpuarray: %s\n", message);
        return;
    }
    PyErr_Fetch(&type, &value, &traceback);
    call_hook(level, message);
    PyErr_Restore(type, value, traceback);
    gpy_leave(state);
}

static PyObject *route_log(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    int level = 0, late = 0;

    if (!PyArg_ParseTuple(arguments, "ii", &level, &late))
        return NULL;
    late_level = late;
    gpa_log_set_function(forward, NULL);
    return PyLong_FromLong(gpa_log_set_level((gpa_log_level)level));
}

PyMethodDef gpy_log_functions[] = {
    {"route_log", route_log, METH_VARARGS, "route_log(level, level at exit) -> previous level"},
    {0},
};
