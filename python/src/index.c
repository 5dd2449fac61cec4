/* What stands between square brackets, and reading and writing through it. */
#include "binding.h"

/* Python clamps bounds to Py_ssize_t, whose lowest value would read as GPA_NONE. */
static int64_t bound(Py_ssize_t value)
{
    return value == GPA_NONE ? GPA_NONE + 1 : value;
}

static bool to_item(PyObject *object, gpa_context *context, gpa_index *item)
{
    Py_ssize_t start = 0, stop = 0, step = 0;

    if (PySlice_Check(object)) {
        if (PySlice_Unpack(object, &start, &stop, &step) < 0)
            return false;
        *item = (gpa_index)GPA_STEP(bound(start), bound(stop), step);
    } else if (object == Py_None || object == Py_Ellipsis) {
        *item = (gpa_index){.kind = object == Py_None ? GPA_INDEX_NEWAXIS : GPA_INDEX_ELLIPSIS};
    } else if (PyLong_CheckExact(object)) {
        start = PyNumber_AsSsize_t(object, PyExc_IndexError);
        if (start == -1 && PyErr_Occurred())
            return false;
        *item = (gpa_index)GPA_AT(start);
    } else if (gpy_is_array(object) &&
               gpa_isdtype(gpa_dtype_of(gpy_handle(object)), GPA_KIND_INTEGRAL | GPA_KIND_BOOL)) {
        *item = (gpa_index)GPA_PICK(gpa_retain(gpy_handle(object)));
    } else {
        /* The hook gives one of the kinds above. */
        PyObject *device = gpy_wrap_context(gpa_retain(context));
        gpy_auto PyObject *plain = gpy_call_hook("index_item", "(ON)", object, device);
        return plain && to_item(plain, context, item);
    }
    return true;
}

static PyObject *item_of(PyObject *key, int i)
{
    return PyTuple_Check(key) ? PyTuple_GetItem(key, i) : key;
}

bool gpy_to_index(PyObject *key, gpa_context *context, gpy_index *index)
{
    Py_ssize_t count = PyTuple_Check(key) ? PyTuple_Size(key) : 1;

    index->count = 0;
    if (count > GPY_MAX_INDEX_ITEMS) {
        PyErr_SetString(PyExc_IndexError, "too many indices for array");
        return false;
    }
    for (; index->count < count; index->count++) {
        if (!to_item(item_of(key, index->count), context, &index->items[index->count])) {
            gpy_clear_index(index);
            return false;
        }
    }
    return true;
}

void gpy_clear_index(gpy_index *index)
{
    while (index->count > 0)
        gpa_release(index->items[--index->count].array);
}

static bool has(const gpy_index *index, gpa_index_kind kind)
{
    for (int i = 0; i < index->count; i++)
        if (index->items[i].kind == kind)
            return true;
    return false;
}

/* Whether NumPy, to which its scalars are integers, would give a view. */
static bool selects_view(PyObject *key, const gpy_index *index, int ndim)
{
    int fixed = 0;

    for (int i = 0; i < index->count; i++) {
        gpa_index_kind kind = index->items[i].kind;
        if (kind == GPA_INDEX_ARRAY && !gpy_is_integer_scalar(item_of(key, i)))
            return false;
        fixed += kind == GPA_INDEX_ARRAY || PyIndex_Check(item_of(key, i));
    }
    return fixed < ndim || fixed < index->count;
}

/* A view needs its offset now, so this waits for the scalars. One element, or a copy, does not. */
static bool read_scalars(PyObject *key, gpa_array *x, gpy_index *index)
{
    if (!has(index, GPA_INDEX_ARRAY) || !selects_view(key, index, gpa_ndim(x)))
        return true;
    for (int i = 0; i < index->count; i++) {
        if (index->items[i].kind != GPA_INDEX_ARRAY)
            continue;
        gpa_array *scalar = index->items[i].array;
        gpy_auto PyObject *number = gpy_item(item_of(key, i));
        if (!number || !to_item(number, gpa_context_of(x), &index->items[i])) {
            gpy_clear_index(index);
            return false;
        }
        gpa_release(scalar);
    }
    return true;
}

PyObject *gpy_getitem(PyObject *self, PyObject *key)
{
    gpa_array *x = gpy_handle(self), *result = NULL;
    gpy_index index;

    if (!gpy_to_index(key, gpa_context_of(x), &index) || !read_scalars(key, x, &index))
        return NULL;
    if (has(&index, GPA_INDEX_ARRAY))
        GPY_UNLOCKED(result = gpa_getitem(x, index.count, index.items));
    else
        result = gpa_slice(x, index.count, index.items);
    bool element = gpa_ndim(result) == 0 && !has(&index, GPA_INDEX_ELLIPSIS);
    gpy_clear_index(&index);
    if (!element && !((gpy_array *)self)->scalar)
        return gpy_wrap_view(result, self);
    /* As NumPy's scalar is, one element is a copy: `a[0], a[1] = a[1], a[0]` has to swap. */
    if (result)
        GPY_UNLOCKED(gpa_replace(&result, gpa_copy(result)));
    return element ? gpy_wrap_value(result) : gpy_wrap(result);
}

/* NumPy converts Python's numbers, also those in lists, as int() or float() would: straight to the
 * dtype, and with an error if they do not fit. An array is just cast. */
static PyObject *convert_value(PyObject *value, gpa_array *x)
{
    gpa_dtype dtype = gpa_dtype_of(x);

    if (PyFloat_CheckExact(value) && gpa_isdtype(dtype, GPA_KIND_INTEGRAL))
        return PyNumber_Long(value);
    if (PyComplex_CheckExact(value) &&
        gpa_isdtype(dtype, GPA_KIND_INTEGRAL | GPA_KIND_REAL_FLOATING))
        return PyNumber_Float(value);
    if (gpy_is_array(value) || gpy_is_weak(value))
        return Py_NewRef(value);
    PyObject *device = gpy_wrap_context(gpa_retain(gpa_context_of(x)));
    return gpy_call_hook("asarray", "(ONs)", value, device, gpa_dtype_name(dtype));
}

int gpy_setitem(PyObject *self, PyObject *key, PyObject *value)
{
    gpa_array *x = gpy_handle(self);
    gpa_dtype dtype = gpa_dtype_of(x);
    gpa_status status = GPA_OK;
    gpy_index index;

    if (!value) {
        PyErr_SetString(PyExc_ValueError, "cannot delete array elements");
        return -1;
    }
    gpy_auto PyObject *converted = convert_value(value, x);
    if (!converted)
        return -1;
    gpy_huge huge = gpa_isdtype(dtype, GPA_KIND_INTEGRAL) ? GPY_HUGE_FAILS : GPY_HUGE_ROUNDS;
    gpa_auto gpa_array *source = gpy_to_operand(converted, gpa_context_of(x), huge);
    if (!source || !gpy_to_index(key, gpa_context_of(x), &index))
        return -1;
    GPY_UNLOCKED(status = gpa_setitem(x, index.count, index.items, source));
    gpy_clear_index(&index);
    if (status != GPA_OK)
        gpy_raise();
    return status == GPA_OK ? 0 : -1;
}
