/* The kinds of argument that a row of the table can have. */
#include "call.h"

#define CONVERTER(name)                                                                            \
    static bool name(PyObject *object, __attribute__((unused)) gpa_context *context, gpy_slot *slot)

CONVERTER(to_array)
{
    return (slot->array = gpy_to_array(object, context)) != NULL;
}

CONVERTER(to_operand)
{
    return (slot->array = gpy_to_operand(object, context, GPY_HUGE_FAILS)) != NULL;
}

CONVERTER(to_optional)
{
    return object == Py_None || to_operand(object, context, slot);
}

/* What is written must be the caller's own array, not an upload of something else. */
CONVERTER(to_target)
{
    if (gpy_is_array(object))
        return to_array(object, context, slot);
    return PyErr_Format(PyExc_TypeError, "can write only to a gpuarray.ndarray, not %R",
                        Py_TYPE(object));
}

CONVERTER(to_device)
{
    return (slot->handle = gpy_to_context(object)) != NULL;
}

static void release(gpy_slot *slot)
{
    gpa_release(slot->handle);
}

CONVERTER(to_int)
{
    return gpy_to_int64(object, &slot->integer);
}

CONVERTER(to_optional_int)
{
    slot->integer = GPA_NONE;
    return object == Py_None || to_int(object, context, slot);
}

CONVERTER(to_uint)
{
    gpy_auto PyObject *number = PyNumber_Index(object);

    if (number)
        slot->integer = (int64_t)PyLong_AsUnsignedLongLong(number);
    return !PyErr_Occurred();
}

CONVERTER(to_float)
{
    slot->real = PyFloat_AsDouble(object);
    return !PyErr_Occurred();
}

CONVERTER(to_bool)
{
    return (slot->integer = PyObject_IsTrue(object)) >= 0;
}

CONVERTER(to_dtype)
{
    gpa_dtype dtype = GPA_NO_DTYPE;
    bool converted = gpy_to_dtype(object, &dtype);

    slot->integer = dtype;
    return converted;
}

/* An axis too large for an int stays out of range, and is not taken for GPA_FLAT. */
CONVERTER(to_axis)
{
    if (PyBool_Check(object))
        return PyErr_Format(PyExc_TypeError, "an axis is an integer, not a bool");
    if (!to_int(object, context, slot))
        return false;
    slot->integer = Py_MAX(-INT_MAX, Py_MIN(slot->integer, INT_MAX));
    return true;
}

CONVERTER(to_optional_axis)
{
    slot->integer = GPA_FLAT;
    return object == Py_None || to_axis(object, context, slot);
}

CONVERTER(to_str)
{
    return PyArg_Parse(object, "z", &slot->text);
}

CONVERTER(to_bytes)
{
    Py_ssize_t size = 0;
    char *bytes = NULL;

    if (PyBytes_AsStringAndSize(object, &bytes, &size) < 0)
        return false;
    slot->text = bytes;
    slot->count = (int)Py_MIN(size, INT_MAX);
    return true;
}

CONVERTER(to_path)
{
    gpy_auto PyObject *bytes = NULL;

    if (!PyUnicode_FSConverter(object, (void *)&bytes))
        return false;
    slot->text = slot->items = strdup(PyBytes_AsString(bytes));
    return slot->items || PyErr_NoMemory();
}

CONVERTER(to_index)
{
    gpy_index *index = slot->items = calloc(1, sizeof *index);
    return index ? gpy_to_index(object, context, index) : PyErr_NoMemory() != NULL;
}

static void clear_index(gpy_slot *slot)
{
    if (slot->items)
        gpy_clear_index(slot->items);
}

/* Converts each item, and keeps the first `size` bytes of its slot. */
static bool to_list(PyObject *object, gpa_context *context, gpy_slot *slot, size_t size,
                    bool (*convert)(PyObject *, gpa_context *, gpy_slot *))
{
    gpy_auto PyObject *tuple = PySequence_Tuple(object);
    Py_ssize_t count = tuple ? PyTuple_Size(tuple) : 0;

    if (!tuple)
        return false;
    if (count > INT_MAX || !(slot->items = malloc((size_t)count * size + 1)))
        return PyErr_NoMemory();
    for (; slot->count < count; slot->count++) {
        gpy_slot item = {0};
        char *place = (char *)slot->items + (size_t)slot->count * size;
        if (!convert(PyTuple_GetItem(tuple, slot->count), context, &item))
            return false;
        int narrow = (int)item.integer;
        memcpy(place, size == sizeof narrow ? (void *)&narrow : (void *)&item, size);
    }
    return true;
}

/* A list, or one integer for a list of one. */
static bool to_numbers(PyObject *object, gpy_slot *slot, size_t size,
                       bool (*convert)(PyObject *, gpa_context *, gpy_slot *))
{
    if (PyTuple_Check(object) || PyList_Check(object))
        return to_list(object, NULL, slot, size, convert);
    bool several = !PyLong_Check(object) && PyObject_Size(object) >= 0;
    PyErr_Clear();
    gpy_auto PyObject *list = several ? Py_NewRef(object) : PyTuple_Pack(1, object);
    return list && to_list(list, NULL, slot, size, convert);
}

CONVERTER(to_ints)
{
    return to_numbers(object, slot, sizeof(int64_t), to_int);
}

CONVERTER(to_axes)
{
    if (object != Py_None)
        return to_numbers(object, slot, sizeof(int), to_axis);
    slot->count = -1;
    return true;
}

CONVERTER(to_arrays)
{
    return to_list(object, context, slot, sizeof(gpa_array *), to_array);
}

CONVERTER(to_operands)
{
    return to_list(object, context, slot, sizeof(gpa_array *), to_operand);
}

static void release_each(gpy_slot *slot)
{
    for (int i = 0; i < slot->count; i++)
        gpa_release(((gpa_array **)slot->items)[i]);
}

/* The text belongs to the strings, so only a tuple, which keeps them, will do. */
CONVERTER(to_strs)
{
    if (!PyTuple_Check(object))
        return PyErr_Format(PyExc_TypeError, "expected a tuple of strings");
    return to_list(object, context, slot, sizeof(char *), to_str);
}

const gpy_argument_kind gpy_argument_kinds[] = {
    {"array", to_array, release},
    {"operand", to_operand, release},
    {"operand?", to_optional, release},
    {"target", to_target, release},
    {"arrays", to_arrays, release_each},
    {"operands", to_operands, release_each},
    {"device", to_device, release},
    {"dtype", to_dtype, NULL},
    {"index", to_index, clear_index},
    {"axis", to_axis, NULL},
    {"axis?", to_optional_axis, NULL},
    {"axes", to_axes, NULL},
    {"int", to_int, NULL},
    {"int?", to_optional_int, NULL},
    {"uint", to_uint, NULL},
    {"ints", to_ints, NULL},
    {"float", to_float, NULL},
    {"bool", to_bool, NULL},
    {"str", to_str, NULL},
    {"strs", to_strs, NULL},
    {"bytes", to_bytes, NULL},
    {"path", to_path, NULL},
    {0},
};
