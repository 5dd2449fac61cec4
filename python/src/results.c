/* The kinds of result that a row of the table can have. */
#include "call.h"

#define WRAPPER(name)                                                                              \
    static PyObject *name(gpy_slot *slot, __attribute__((unused)) PyObject *parent)

WRAPPER(from_array)
{
    if (!slot->array)
        Py_RETURN_NONE;
    return parent && gpy_is_array(parent) ? gpy_wrap_view(slot->array, parent)
                                          : gpy_wrap(slot->array);
}

WRAPPER(from_value)
{
    return gpa_ndim(slot->array) == 0 ? gpy_wrap_value(slot->array) : from_array(slot, parent);
}

WRAPPER(from_arrays)
{
    PyObject *tuple = PyTuple_New(slot->count);

    for (int i = 0; i < slot->count; i++) {
        gpy_slot item = {.array = ((gpa_array **)slot->items)[i]};
        PyObject *array = tuple ? from_array(&item, parent) : NULL;
        if (!tuple)
            gpa_release(item.array);
        else if (!array || PyTuple_SetItem(tuple, i, array) < 0)
            Py_CLEAR(tuple);
    }
    free(slot->items);
    return tuple;
}

WRAPPER(from_device)
{
    return gpy_wrap_context(slot->handle);
}

WRAPPER(from_dtype)
{
    return gpy_dtype_object((gpa_dtype)slot->integer);
}

WRAPPER(from_int)
{
    return PyLong_FromLongLong(slot->integer);
}

WRAPPER(from_float)
{
    return PyFloat_FromDouble(slot->real);
}

WRAPPER(from_bool)
{
    return PyBool_FromLong(slot->integer != 0);
}

WRAPPER(from_str)
{
    PyObject *text = slot->text ? PyUnicode_DecodeFSDefault(slot->text) : Py_NewRef(Py_None);

    free(slot->items);
    return text;
}

WRAPPER(from_bytes)
{
    PyObject *bytes = PyBytes_FromStringAndSize(slot->items, slot->count);

    free(slot->items);
    return bytes;
}

const gpy_result_kind gpy_result_kinds[] = {
    {"array", from_array},
    {"value", from_value},
    {"arrays", from_arrays},
    {"device", from_device},
    {"dtype", from_dtype},
    {"int", from_int},
    {"float", from_float},
    {"bool", from_bool},
    {"str", from_str},
    {"bytes", from_bytes},
    {0},
};
