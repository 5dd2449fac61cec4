/* The base of gpuarray.ndarray: its lifetime, and the attributes that must be quick. */
#include "binding.h"

/* Releasing an array can wait, for its context's lock or for work on imported memory. Below this
 * many elements that is unlikely, and giving up the GIL would be much of the cost. */
#define LARGE_ARRAY 4096

#define MOST_SLOTS 64

PyTypeObject *gpy_array_base, *gpy_array_class;

static PyObject *wrap_as(PyTypeObject *type, gpa_array *handle)
{
    if (!handle)
        return gpy_raise();
    gpy_array *self = (gpy_array *)PyType_GenericAlloc(type, 0);
    if (self)
        self->handle = handle;
    else
        gpa_release(handle);
    return (PyObject *)self;
}

PyObject *gpy_wrap(gpa_array *handle)
{
    if (!gpa_is_weak(handle))
        return wrap_as(gpy_array_class, handle);
    gpa_auto gpa_array *weak = handle;
    gpa_auto gpa_context *context = gpy_to_context(Py_None);
    gpa_array *array = NULL;
    if (!context)
        return NULL;
    GPY_UNLOCKED(array = gpa_full(context, gpa_dtype_of(weak), 0, NULL, weak));
    return wrap_as(gpy_array_class, array);
}

PyObject *gpy_wrap_value(gpa_array *handle)
{
    gpy_array *self = (gpy_array *)gpy_wrap(handle);

    if (self)
        self->scalar = gpa_ndim(self->handle) == 0;
    return (PyObject *)self;
}

static PyObject *with_base(PyObject *view, PyObject *parent)
{
    PyObject *base = ((gpy_array *)parent)->base;

    if (view && gpa_shares_storage(gpy_handle(view), gpy_handle(parent)))
        ((gpy_array *)view)->base = Py_NewRef(base ? base : parent);
    return view;
}

/* Nothing changes a NumPy scalar, so what could write to one gets a copy. */
PyObject *gpy_wrap_view(gpa_array *handle, PyObject *parent)
{
    if (!handle || !((gpy_array *)parent)->scalar || !gpa_is_writable(handle) ||
        !gpa_shares_storage(handle, gpy_handle(parent)))
        return with_base(gpy_wrap(handle), parent);
    GPY_UNLOCKED(gpa_replace(&handle, gpa_copy(handle)));
    return gpy_wrap_value(handle);
}

/* Array(x): a view of all of `x`, as an instance of a subclass. */
static PyObject *array_new(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(keywords))
{
    PyObject *source = NULL;

    if (!PyArg_ParseTuple(arguments, "O!", gpy_array_base, &source))
        return NULL;
    return with_base(wrap_as(type, gpa_retain(gpy_handle(source))), source);
}

static void array_dealloc(PyObject *object)
{
    gpy_array *self = (gpy_array *)object;
    PyTypeObject *type = Py_TYPE(object);
    freefunc free_object = (freefunc)PyType_GetSlot(type, Py_tp_free);

    if (self->spare)
        gpa_release(self->spare);
    if (gpa_size(self->handle) >= LARGE_ARRAY)
        GPY_UNLOCKED(gpa_release(self->handle));
    else
        gpa_release(self->handle);
    Py_XDECREF(self->base);
    free_object(object);
    Py_DECREF(type);
}

PyObject *gpy_tuple_of(int count, const int64_t *numbers, int64_t factor)
{
    PyObject *tuple = PyTuple_New(count);

    for (int i = 0; tuple && i < count; i++) {
        PyObject *number = PyLong_FromLongLong(numbers[i] * factor);
        if (!number || PyTuple_SetItem(tuple, i, number) < 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

static int64_t itemsize(const gpa_array *x)
{
    return (int64_t)gpa_dtype_size(gpa_dtype_of(x));
}

#define ATTRIBUTES(X)                                                                              \
    X(shape, gpy_tuple_of(gpa_ndim(x), gpa_shape(x), 1), "The length of each axis.")               \
    X(strides, gpy_tuple_of(gpa_ndim(x), gpa_strides(x), itemsize(x)),                             \
      "The bytes from one element to the next along each axis.")                                   \
    X(ndim, PyLong_FromLong(gpa_ndim(x)), "The number of axes.")                                   \
    X(size, PyLong_FromLongLong(gpa_size(x)), "The number of elements.")                           \
    X(itemsize, PyLong_FromLongLong(itemsize(x)), "The bytes in one element.")                     \
    X(nbytes, PyLong_FromLongLong(gpa_size(x) * itemsize(x)), "The bytes in all elements.")        \
    X(dtype, gpy_dtype_object(gpa_dtype_of(x)), "The type of the elements, as a numpy.dtype.")     \
    X(device, gpy_wrap_context(gpa_retain(gpa_context_of(x))), "The Device that holds it.")        \
    X(T, gpy_wrap_view(gpa_transpose(x), self), "A view with the axes reversed.")                  \
    X(mT, gpy_wrap_view(gpa_matrix_transpose(x), self), "A view with the last two axes swapped.")  \
    X(_is_scalar, PyBool_FromLong(((gpy_array *)self)->scalar), NULL)

#define GETTER(name, expression, doc)                                                              \
    static PyObject *get_##name(PyObject *self, void *Py_UNUSED(closure))                          \
    {                                                                                              \
        __attribute__((unused)) gpa_array *x = gpy_handle(self);                                   \
        return expression;                                                                         \
    }
ATTRIBUTES(GETTER)

static PyObject *get_base(PyObject *self, void *Py_UNUSED(closure))
{
    PyObject *base = ((gpy_array *)self)->base;
    return Py_NewRef(base ? base : Py_None);
}

#define ENTRY(name, expression, doc) {#name, get_##name, NULL, doc, NULL},
static PyGetSetDef attributes[] = {
    ATTRIBUTES(ENTRY){"base", get_base, NULL, "The array that this is a view of, or None.", NULL},
    {0},
};

static Py_ssize_t array_length(PyObject *self)
{
    if (gpa_ndim(gpy_handle(self)) > 0)
        return (Py_ssize_t)gpa_shape(gpy_handle(self))[0];
    PyErr_SetString(PyExc_TypeError, "len() of unsized object");
    return -1;
}

static PyObject *array_item(PyObject *self, PyObject *Py_UNUSED(unused))
{
    return gpy_item(self);
}

static PyObject *array_set_writable(PyObject *object, PyObject *wanted)
{
    gpy_array *self = (gpy_array *)object;
    gpa_array *x = self->handle;

    if ((wanted == Py_True) == gpa_is_writable(x))
        Py_RETURN_NONE;
    if (!self->spare && wanted == Py_True)
        return PyErr_Format(PyExc_ValueError, "cannot set WRITEABLE flag to True of this array");
    if (!self->spare && !(self->spare = gpa_broadcast_to(x, gpa_ndim(x), gpa_shape(x))))
        return gpy_raise();
    self->handle = self->spare;
    self->spare = x;
    Py_RETURN_NONE;
}

static PyMethodDef methods[] = {
    {"_set_writable", array_set_writable, METH_O, "Makes it read-only, or undoes that."},
    {"_item", array_item, METH_NOARGS, "The only element, as a Python number."},
    {0},
};

int gpy_add_array_type(PyObject *module)
{
    PyType_Slot slots[MOST_SLOTS] = {
        {Py_tp_new, array_new},
        {Py_tp_dealloc, array_dealloc},
        {Py_tp_getset, attributes},
        {Py_tp_methods, methods},
        {Py_mp_length, array_length},
        {Py_mp_subscript, gpy_getitem},
        {Py_mp_ass_subscript, gpy_setitem},
    };
    PyType_Spec spec = {"gpuarray._core.Array", sizeof(gpy_array), 0,
                        Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
    PyType_Slot *next = slots;

    while (next->slot)
        next++;
    for (const PyType_Slot *slot = gpy_operator_slots(); slot->slot; slot++)
        *next++ = *slot;
    gpy_array_class = gpy_array_base = gpy_add_type(module, &spec);
    return gpy_array_base ? 0 : -1;
}
