/* The base of gpuarray.Device. Two objects are equal if they stand for one context. */
#include "binding.h"

typedef struct gpy_context {
    PyObject_HEAD
    gpa_context *handle;
} gpy_context;

PyTypeObject *gpy_context_base, *gpy_context_class;

static gpa_context *handle_of(PyObject *self)
{
    return ((gpy_context *)self)->handle;
}

PyObject *gpy_wrap_context(gpa_context *context)
{
    if (!context)
        return gpy_raise();
    gpy_context *self = (gpy_context *)PyType_GenericAlloc(gpy_context_class, 0);
    if (self)
        self->handle = context;
    else
        gpa_release(context);
    return (PyObject *)self;
}

gpa_context *gpy_to_context(PyObject *object)
{
    if (PyObject_TypeCheck(object, gpy_context_base))
        return gpa_retain(handle_of(object));
    gpy_auto PyObject *device = gpy_call_hook("device", "(O)", object);
    return device ? gpa_retain(handle_of(device)) : NULL;
}

static void context_dealloc(PyObject *self)
{
    PyTypeObject *type = Py_TYPE(self);
    freefunc free_object = (freefunc)PyType_GetSlot(type, Py_tp_free);

    gpa_release(handle_of(self));
    free_object(self);
    Py_DECREF(type);
}

static PyObject *context_compare(PyObject *self, PyObject *other, int comparison)
{
    if ((comparison != Py_EQ && comparison != Py_NE) ||
        !PyObject_TypeCheck(other, gpy_context_base))
        Py_RETURN_NOTIMPLEMENTED;
    return PyBool_FromLong((handle_of(self) == handle_of(other)) == (comparison == Py_EQ));
}

static Py_hash_t context_hash(PyObject *self)
{
    return (Py_hash_t)((uintptr_t)handle_of(self) / sizeof(void *));
}

static PyObject *describe(const gpa_device_info *info)
{
    if (!info)
        Py_RETURN_NONE;
    return Py_BuildValue("(sssszzKiI)", info->name, info->backend, info->product, info->driver,
                         info->pci_id, info->uuid, (unsigned long long)info->memory,
                         info->compute_units, info->features);
}

static PyObject *context_info(PyObject *self, PyObject *Py_UNUSED(unused))
{
    return describe(gpa_context_device(handle_of(self)));
}

static PyObject *device_at(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const gpa_device_info *info = NULL;
    int index = 0;

    if (!PyArg_ParseTuple(arguments, "i", &index))
        return NULL;
    GPY_UNLOCKED(info = gpa_device_at(index));
    return describe(info);
}

static PyObject *module_at(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const gpa_module_info *info = NULL;
    int index = 0;

    if (!PyArg_ParseTuple(arguments, "i", &index))
        return NULL;
    GPY_UNLOCKED(info = gpa_module_at(index));
    if (!info)
        Py_RETURN_NONE;
    return Py_BuildValue("(szzzzzzi)", info->name, info->path, info->built_against,
                         info->running_with, info->problem, info->backend, info->package,
                         (int)info->state);
}

static PyMethodDef methods[] = {
    {"_info", context_info, METH_NOARGS, "The members of its gpa_device_info."},
    {0},
};

static PyMethodDef functions[] = {
    {"device_at", device_at, METH_VARARGS, "The members of a gpa_device_info, or None."},
    {"module_at", module_at, METH_VARARGS, "The members of a gpa_module_info, or None."},
    {0},
};

int gpy_add_context_type(PyObject *module)
{
    PyType_Slot slots[] = {
        {Py_tp_dealloc, context_dealloc},
        {Py_tp_richcompare, context_compare},
        {Py_tp_hash, context_hash},
        {Py_tp_methods, methods},
        {0},
    };
    PyType_Spec spec = {
        "gpuarray._core.Context", sizeof(gpy_context), 0,
        Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};

    gpy_context_class = gpy_context_base = gpy_add_type(module, &spec);
    return gpy_context_base ? PyModule_AddFunctions(module, functions) : -1;
}
