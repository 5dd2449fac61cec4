/* Python objects as integers, dtypes, weak scalars and arrays. */
#include "binding.h"

#include <math.h>

bool gpy_to_int64(PyObject *object, int64_t *value)
{
    long long number = PyLong_AsLongLong(object);

    if (number == -1 && PyErr_Occurred())
        return false;
    *value = number;
    return true;
}

/* NumPy's object for each dtype that has been needed. It has one for each of its own. */
static PyObject *known[GPA_DTYPE_COUNT];

bool gpy_to_dtype(PyObject *object, gpa_dtype *dtype)
{
    int64_t code = GPA_NO_DTYPE;

    for (int i = 0; i < GPA_DTYPE_COUNT; i++)
        if (known[i] == object) {
            *dtype = (gpa_dtype)i;
            return true;
        }
    if (object != Py_None) {
        gpy_auto PyObject *number = gpy_call_hook("dtype_code", "(O)", object);
        if (!number || !gpy_to_int64(number, &code))
            return false;
    }
    *dtype = (gpa_dtype)code;
    return true;
}

PyObject *gpy_dtype_object(gpa_dtype dtype)
{
    if (dtype == GPA_NO_DTYPE)
        return gpy_raise();
    if (!known[dtype])
        known[dtype] = gpy_call_hook("dtype", "(s)", gpa_dtype_name(dtype));
    return Py_XNewRef(known[dtype]);
}

bool gpy_is_weak(PyObject *object)
{
    return PyFloat_CheckExact(object) || PyLong_CheckExact(object) || PyBool_Check(object) ||
           PyComplex_CheckExact(object);
}

gpa_context *gpy_find_context(Py_ssize_t count, PyObject *const *objects)
{
    for (Py_ssize_t i = 0; i < count; i++)
        if (gpy_is_array(objects[i]))
            return gpa_context_of(gpy_handle(objects[i]));
    return NULL;
}

gpa_array *gpy_to_array(PyObject *object, gpa_context *context)
{
    if (gpy_is_array(object))
        return gpa_retain(gpy_handle(object));
    PyObject *device = context ? gpy_wrap_context(gpa_retain(context)) : Py_NewRef(Py_None);
    gpy_auto PyObject *array = gpy_call_hook("asarray", "(ON)", object, device);
    return array ? gpa_retain(gpy_handle(array)) : NULL;
}

static gpa_array *checked(gpa_array *weak)
{
    if (!weak)
        gpy_raise();
    return weak;
}

static gpa_array *weak_integer(PyObject *object, gpy_huge huge)
{
    int beyond = 0;
    long long number = PyLong_AsLongLongAndOverflow(object, &beyond);

    if (!beyond)
        return checked(gpa_int(number));
    unsigned long long natural = PyLong_AsUnsignedLongLong(object);
    if (!PyErr_Occurred())
        return checked(gpa_uint(natural));
    PyErr_Clear();
    if (huge == GPY_HUGE_IS_INFINITE)
        return checked(gpa_float(beyond * HUGE_VAL));
    if (huge == GPY_HUGE_FAILS) {
        PyErr_SetString(PyExc_OverflowError, "Python integer out of bounds for 64 bits");
        return NULL;
    }
    double real = PyLong_AsDouble(object);
    return PyErr_Occurred() ? NULL : checked(gpa_float(real));
}

gpa_array *gpy_to_operand(PyObject *object, gpa_context *context, gpy_huge huge)
{
    if (PyFloat_CheckExact(object))
        return checked(gpa_float(PyFloat_AsDouble(object)));
    if (PyLong_CheckExact(object))
        return weak_integer(object, huge);
    if (PyBool_Check(object))
        return checked(gpa_bool(object == Py_True));
    if (PyComplex_CheckExact(object))
        return checked(gpa_complex(PyComplex_RealAsDouble(object), PyComplex_ImagAsDouble(object)));
    return gpy_to_array(object, context);
}
